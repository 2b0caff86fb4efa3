/* A leak is found in one of HotSpot's heap dumps, with the pointer and with the keys. */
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
    give(desk, (Input){.kind = INPUT_PRESS, .position = rect_center(find(desk, text)->rect)});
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
        cmocka_unit_test(test_keys_find_a_class_and_walk_its_objects),
        cmocka_unit_test(test_a_cut_one_leaves_the_open_one_in_place),
    };
    return cmocka_run_group_tests(tests, dump_with_hotspot, remove_dump);
}
