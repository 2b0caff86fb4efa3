/* A leak is found in one of HotSpot's heap dumps, with the pointer and with the keys. */
#include "events/hprof.h"
#include "inspector/dump_browser.h"
#include "platform/task.h"
#include "replay/program/files.h"
#include "support/picture_checks.h"
#include "support/workbench_desk.h"

static char *folder, *dump;

static int dump_with_hotspot(G_GNUC_UNUSED void **state) {
    folder = g_dir_make_tmp("dump-XXXXXX", NULL);
    dump = g_build_filename(folder, "leak.hprof", NULL);
    const char *script = "\"$(scripts/find-jdk 17)/bin/java\" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 "
                         "-Dfile.encoding=UTF-8 tests/samples/Hoard.java \"$0\"";
    int status = -1;
    g_spawn_sync(NULL, (char *[]){"sh", "-c", (char *)script, dump, NULL}, NULL,
                 G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, NULL, &status, NULL);
    return status;
}

static int remove_dump(G_GNUC_UNUSED void **state) {
    files_remove_tree(folder);
    g_free(folder);
    g_free(dump);
    return 0;
}

static const Item *find(const Desk *desk, const char *text) {
    return picture_find_text(workbench_front(desk->workbench).picture, text);
}

static void assert_shown(const Desk *desk, const char *text) {
    if (!find(desk, text)) fail_msg("\"%s\" is not shown", text);
    g_autofree char *flaw = picture_find_flaw(workbench_front(desk->workbench).picture);
    if (flaw) fail_msg("%s", flaw);
}

static void click_on(Desk *desk, const char *text) {
    assert_shown(desk, text);
    Position position = rect_center(find(desk, text)->rect);
    give(desk, (Input){.kind = INPUT_PRESS, .position = position});
    give(desk, (Input){.kind = INPUT_RELEASE, .position = position});
}

TEST(test_one_click_on_a_class_shows_what_holds_it) {
    g_auto(Desk) desk;
    start(&desk, dump);
    assert_true(title_has(&desk, "leak.hprof"));
    click_on(&desk, "byte[]");
    assert_shown(&desk, "Why it is alive");
    assert_shown(&desk, "This byte[");
    click_on(&desk, "Dominator tree");
    assert_shown(&desk, "Memory piles up");
}

/* From the class that takes the most room, up the path of one instance, to the list that holds them all. */
TEST(test_a_leak_is_found_in_three_clicks) {
    g_auto(Desk) desk;
    start(&desk, dump);
    press(&desk, KEY_DOWN);
    assert_null(find(&desk, "size 500"));
    click_on(&desk, "Retained");
    click_on(&desk, "Hoard$Session");
    click_on(&desk, "ArrayList");
    assert_shown(&desk, "This ArrayList keeps 1.9");
    assert_shown(&desk, "Hoard.sessions.");
    assert_shown(&desk, "ArrayList · size 500");
}

TEST(test_the_diagram_unfolds_selects_and_zooms) {
    g_auto(Desk) desk;
    start(&desk, dump);
    for (int i = 0; i < 3; i++) press(&desk, '[');
    assert_true(workbench_front(desk.workbench).view->diagram.is_held);
    click_on(&desk, "492 more");
    assert_null(find(&desk, "492 more"));
    press(&desk, KEY_ESCAPE);
    click_on(&desk, "serial");
    assert_shown(&desk, "This Hoard$Session");
    assert_shown(&desk, "size 500");
    click_on(&desk, "serial");
    assert_null(find(&desk, "size 500"));
    assert_shown(&desk, "3,992 more");
}

TEST(test_a_phone_has_one_panel_at_a_time) {
    g_auto(Desk) desk;
    start(&desk, dump);
    PictureOptions looks = desk.options.picture;
    Display phone = *looks.display;
    phone.is_compact = phone.has_controls = true;
    phone.scale = 1;
    looks.display = &phone;
    looks.width = 390;
    looks.height = 600;
    g_auto(Error) error = {0};
    Perspective *browser = dump_browser_new(dump, &looks, &error);
    for (DumpPanel shown = 0; shown < DUMP_ALL_PANELS; shown++) {
        dump_browser_choose_panel(browser, shown);
        browser->type->update(browser, 0);
        const Picture *picture = browser->type->front(browser).picture;
        for (DumpPanel panel = 0; panel < DUMP_ALL_PANELS; panel++)
            assert_int_equal(
                picture_find_text(picture, dump_panel_title(dump_browser_browsing(browser), panel)) != NULL,
                panel == shown);
        g_autofree char *flaw = picture_find_flaw(picture);
        assert_null(flaw);
    }
    browser->type->free(browser);
}

/* The dump with so many empty records that it is not read at once, and without its last `lack` bytes. */
static char *write_long_dump(size_t lack) {
    enum { HEAD_SIZE = sizeof HPROF_SIGNATURE + 12, RECORD_SIZE = 9, PADDING = 2000000 * RECORD_SIZE };
    g_autofree char *bytes = NULL;
    size_t size;
    assert_true(g_file_get_contents(dump, &bytes, &size, NULL));
    g_autofree char *padded = memcpy(g_malloc0(size + PADDING), bytes, HEAD_SIZE);
    for (size_t at = 0; at < PADDING; at += RECORD_SIZE) padded[HEAD_SIZE + at] = HPROF_HEAP_DUMP_END;
    memcpy(padded + HEAD_SIZE + PADDING, bytes + HEAD_SIZE, size - HEAD_SIZE);
    char *path = g_build_filename(folder, "long.hprof", NULL);
    assert_true(g_file_set_contents(path, padded, (gssize)(size + PADDING - lack), NULL));
    return path;
}

/* A cooperative reader stands still between two updates. */
static void begin_reading(Desk *desk, size_t lack) {
    g_autofree char *path = write_long_dump(lack);
    workbench_open(desk->workbench, path);
    workbench_handle(desk->workbench, (Input){.kind = INPUT_MOVE}, desk->now);
    assert_shown(desk, "Reading the classes");
    assert_shown(desk, "%");
}

TEST(test_a_long_one_shows_its_progress_and_then_its_objects_or_its_fault) {
    tasks_set_cooperative(true);
    Desk desk;
    start(&desk, dump);
    begin_reading(&desk, 0);
    settle(&desk);
    assert_shown(&desk, "Memory piles up");
    begin_reading(&desk, 100);
    settle(&desk);
    assert_shown(&desk, "The heap dump long.hprof is");
    begin_reading(&desk, 0);
    assert_shown(&desk, "Cancel");
    desk_clear(&desk);
    tasks_set_cooperative(false);
}

static void *read_dump(void *progress) {
    g_auto(Error) error = {0};
    Dump *opened = dump_open(dump, progress, &error);
    assert_null(error.message);
    return opened;
}

TEST(test_reading_can_be_cancelled_at_any_stage) {
    tasks_set_cooperative(true);
    for (int stage = DUMP_LISTING; stage < DUMP_STAGE_COUNT; stage++) {
        DumpProgress progress = {0};
        Task *task = task_start("dump", read_dump, &progress);
        while (!task_poll(task)) progress.is_cancelled = progress.stage >= stage;
        g_autoptr(Dump) opened = task_join(task);
        assert_int_equal(opened == NULL, progress.is_cancelled);
    }
    tasks_set_cooperative(false);
}

TEST(test_keys_find_a_class_and_walk_its_objects) {
    g_auto(Desk) desk;
    start(&desk, dump);
    press(&desk, KEY_CONTROL | 'f');
    give(&desk, (Input){.kind = INPUT_TEXT, .text = "hoard$sess"});
    press(&desk, KEY_ENTER);
    assert_shown(&desk, "This Hoard$Session");
    assert_shown(&desk, "elementData");
    assert_shown(&desk, "用户");
    assert_shown(&desk, "-5000000000");
    press(&desk, KEY_RIGHT);
    press(&desk, KEY_DOWN);
    assert_shown(&desk, "This byte[4000]");
    press(&desk, KEY_BACKSPACE);
    assert_shown(&desk, "This Hoard$Session");
}

TEST(test_a_cut_one_leaves_the_open_one_in_place) {
    g_auto(Desk) desk;
    start(&desk, dump);
    g_autofree char *cut = g_build_filename(folder, "cut.hprof", NULL);
    assert_true(g_file_set_contents(cut, "JAVA PROF", -1, NULL));
    workbench_open(desk.workbench, cut);
    settle(&desk);
    assert_true(title_has(&desk, "leak.hprof"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_one_click_on_a_class_shows_what_holds_it),
        cmocka_unit_test(test_a_leak_is_found_in_three_clicks),
        cmocka_unit_test(test_the_diagram_unfolds_selects_and_zooms),
        cmocka_unit_test(test_a_phone_has_one_panel_at_a_time),
        cmocka_unit_test(test_a_long_one_shows_its_progress_and_then_its_objects_or_its_fault),
        cmocka_unit_test(test_reading_can_be_cancelled_at_any_stage),
        cmocka_unit_test(test_keys_find_a_class_and_walk_its_objects),
        cmocka_unit_test(test_a_cut_one_leaves_the_open_one_in_place),
    };
    return cmocka_run_group_tests(tests, dump_with_hotspot, remove_dump);
}
