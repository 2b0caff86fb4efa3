/* The picture of a heap of regions, on real runs, judged by its draw lists. */
#include "support/driving.h"
#include "support/picture_checks.h"
#include "ui/panels/regions/regions.h"
#include "viewer/heap_flags.h"
#include "viewer/screen.h"

#include <setjmp.h>

#include <cmocka.h>

#define SMALL_G1 "--view heap -XX:+UseG1GC -Xmx4k -XX:G1HeapRegionSize=256 "
#define SNAPSHOT SMALL_G1 "-XX:InitiatingHeapOccupancyPercent=5 classes/lessons/Snapshot.java"
#define GARBAGE_FIRST \
    SMALL_G1 "-Xmn768 -XX:InitiatingHeapOccupancyPercent=30 classes/lessons/GarbageFirst.java"

typedef struct {
    Drive *drive;
    Screen *screen;
    Picture *picture;
} Run;

static void run_clear(Run *run) {
    picture_free(run->picture);
    screen_free(run->screen);
    drive_free(run->drive);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

static Run run_new(const char *command_line) {
    g_auto(Error) error = {0};
    Run run = {.drive = drive_new(command_line, (SessionSetup){0})};
    run.screen = screen_new(&run.drive->options.picture, &error);
    assert_non_null(run.screen);
    return run;
}

static const Model *model_of(const Run *run) {
    return session_model(run->drive->session);
}

static const Picture *redraw(Run *run) {
    picture_free(run->picture);
    return run->picture = screen_picture(run->screen, run->drive->session);
}

static const Item *shown(Run *run, const char *text) {
    const Item *item = picture_find_text(redraw(run), text);
    if (!item) fail_msg("\"%s\" is not shown", text);
    return item;
}

static Rect rect_of(Run *run, Key key) {
    const Group *group = draw_list_find(redraw(run)->list, key);
    assert_non_null(group);
    return group->rect;
}

static void step_to(Run *run, EventType type) {
    while (!model_is_at(model_of(run), type)) {
        assert_int_not_equal(model_of(run)->phase, MODEL_ENDED);
        drive_steps(run->drive, 1);
    }
}

static void go(Run *run, Goal goal) {
    session_go(run->drive->session, goal);
    while (!session_work(run->drive->session, G_USEC_PER_SEC)) {
    }
}

static void check_layouts(Run *run) {
    static const int sizes[][2] = {{1600, 900}, {1024, 768}, {700, 520}};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(sizes); i++) {
        screen_resize(run->screen, sizes[i / 2][0], sizes[i / 2][1]);
        run->screen->view.kind = i % 2 ? VIEW_OVERVIEW : VIEW_HEAP;
        g_autofree char *flaw = picture_find_flaw(redraw(run));
        if (flaw) fail_msg("%s at step %u in layout %zu", flaw, (unsigned)model_of(run)->step, i);
    }
}

static void nothing_overlaps_in_any_pause_or_phase(void **state G_GNUC_UNUSED) {
    const char *const programs[] = {SNAPSHOT, GARBAGE_FIRST};
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
        g_auto(Run) run = run_new(programs[i]);
        for (uint32_t count = 0; model_of(&run)->phase != MODEL_ENDED; count++) {
            run.screen->view.opened_region = (OpenedRegion){.is_open = count % 4 == 3, .index = count % 3};
            check_layouts(&run);
            drive_steps(run.drive, model_of(&run)->heap.cycle.is_running  ? 9
                                   : model_of(&run)->collecting.is_active ? 17
                                                                          : 83);
        }
    }
}

static void a_copy_flies_from_its_region_to_another(void **state G_GNUC_UNUSED) {
    g_auto(Run) run = run_new(GARBAGE_FIRST);
    step_to(&run, EVENT_GC_MOVE);
    GcMoveEvent move = model_of(&run)->current.gc_move;
    uint64_t size = model_of(&run)->heap.region_size,
             from = model_object(model_of(&run), move.object)->offset / size;
    assert_true(
        rect_contains(rect_of(&run, region_key(from)), rect_center(rect_of(&run, object_key(move.object)))));
    Position destination = rect_center(rect_of(&run, key_of("destination", move.object)));
    assert_true(rect_contains(rect_of(&run, region_key(move.offset / size)), destination));
    shown(&run, "collection set");
    drive_steps(run.drive, 1);
    assert_true(position_distance(rect_center(rect_of(&run, object_key(move.object))), destination) < 0.5F);
}

static void marking_shows_only_what_the_collector_knows(void **state G_GNUC_UNUSED) {
    g_auto(Run) run = run_new(SNAPSHOT);
    drive_to_point(run.drive, "Snapshot.java:15");
    while (!picture_find_text(redraw(&run), "cut now")) {
        assert_true(model_cycle_is_marking(&model_of(&run)->heap));
        go(&run, GOAL_PROGRAM_STEP);
    }
    assert_null(picture_find_text(run.picture, "queued"));
    go(&run, GOAL_COLLECTOR_STEP);
    assert_true(event_is_unpaused(model_of(&run)->current.type));
    shown(&run, "queued");
    Rect cell = rect_of(&run, region_key(0));
    view_apply(&run.screen->view, picture_action_at(run.picture, (Position){cell.x + 9, cell.y + 9}));
    shown(&run, "Region 0 · Old");
    shown(&run, "white · ");
    assert_null(picture_find_text(run.picture, "garbage"));
}

static void many_regions_share_a_cell(void **state G_GNUC_UNUSED) {
    g_auto(Run) run = run_new(
        "--view heap -XX:+UseG1GC -Xms512k -Xmx512k -XX:G1HeapRegionSize=128 classes/lessons/Regions.java");
    drive_to_point(run.drive, "Regions.java:9");
    shown(&run, "4,096 regions of 128 B");
    shown(&run, "regions to a cell");
    check_layouts(&run);
}

static void the_form_has_the_flags_of_regions(void **state G_GNUC_UNUSED) {
    g_auto(Run) run = run_new(SNAPSHOT);
    HeapForm *form = &run.screen->view.heap_form;
    const RunOptions *options = &run.drive->options.run;
    heap_flags_open(form, options);
    heap_flags_judge(form, options, session_program(run.drive->session));
    shown(&run, "16 regions at the start");
    assert_false(heap_form_offers(form, SETTING_PRETENURE_SIZE));
    heap_form_adjust(form, SETTING_REGION_SIZE, 1);
    heap_flags_judge(form, options, session_program(run.drive->session));
    shown(&run, "8 regions at the start");
    check_layouts(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_overlaps_in_any_pause_or_phase),
        cmocka_unit_test(a_copy_flies_from_its_region_to_another),
        cmocka_unit_test(marking_shows_only_what_the_collector_knows),
        cmocka_unit_test(many_regions_share_a_cell),
        cmocka_unit_test(the_form_has_the_flags_of_regions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
