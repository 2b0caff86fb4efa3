/* gc:N is the log's GC(N), also where a concurrent cycle has taken a number and its two pauses share it. */
#include "support/check.h"
#include "support/driving.h"

#define GRAPH \
    "-XX:+UseG1GC -Xmx24k -XX:InitiatingHeapOccupancyPercent=10 tests/samples/RandomGraph.java 5 250"

static void go_to(Drive *drive, uint32_t id, const char *suffix) {
    g_auto(Error) error = {0};
    g_autofree char *text = g_strdup_printf("gc:%u%s", id, suffix);
    assert_true(session_go_to_point(drive->session, text, &error));
    assert_true(session_finish(drive->session, &error));
    assert_true(session_has_found_point(drive->session, &error));
}

static void visit(Drive *drive, const CollectedEvent *pause) {
    const Model *model = session_model(drive->session);
    const Collection *collection = &pause->collection;
    go_to(drive, collection->id, collection->kind == COLLECTION_CLEANUP ? "#2" : "");
    assert_int_equal(model->step, pause->first_step);
    if (collection->kind == COLLECTION_REMARK) return;
    go_to(drive, collection->id, ":end");
    assert_int_equal(model->step, pause->next_step);
}

TEST(each_pause_is_found_by_its_number_in_the_log) {
    g_autoptr(Drive) whole = drive_new(GRAPH, (SessionSetup){.skips_at_once = true});
    drive_to_point(whole, "end");
    const GArray *pauses = session_model(whole->session)->timeline.collections;
    const CollectedEvent *first = (CollectedEvent *)pauses->data, *last = first + pauses->len - 1;
    assert_true(last->collection.number > last->collection.id + 1);

    g_autoptr(Drive) drive = drive_new(GRAPH, (SessionSetup){.skips_at_once = true});
    const CollectedEvent *cleanup = last;
    while (cleanup->collection.kind != COLLECTION_CLEANUP) cleanup--;
    visit(drive, cleanup);
    visit(drive, last);
    for (const CollectedEvent *pause = cleanup; pause > cleanup - 4; pause--) visit(drive, pause);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_pause_is_found_by_its_number_in_the_log)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
