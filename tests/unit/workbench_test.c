/* The workbench without SDL: made-up input on a made-up clock, with its settings in a folder of the test's
 * own. */
#include "replay/program/files.h"
#include "support/workbench_desk.h"
#include "ui/views/tables.h"
#include "workbench/settings.h"
#include "workbench/thumbnails.h"

#include <glib/gstdio.h>

static void ask_for(Desk *desk, ActionKind kind) {
    press(desk, action_info(kind)->keys[0]);
}

static void type(Desk *desk, const char *text) {
    give(desk, (Input){.kind = INPUT_TEXT, .text = text});
}

static const View *view_of(const Desk *desk) {
    return workbench_front(desk->workbench).view;
}

static char *own_path(const char *name) {
    return g_build_filename(g_get_user_config_dir(), "jvmscope", name, NULL);
}

static void write_own(const char *name, const char *text) {
    g_autofree char *path = own_path(name), *folder = g_path_get_dirname(path);
    assert_true(g_mkdir_with_parents(folder, 0700) == 0 && g_file_set_contents(path, text, -1, NULL));
}

static char *read_own(const char *name) {
    g_autofree char *path = own_path(name);
    char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static int forget_all(G_GNUC_UNUSED void **state) {
    files_remove_tree(g_get_user_config_dir());
    language_set(LANGUAGE_ENGLISH);
    return 0;
}

/* ---- The gallery ---- */

TEST(a_clicker_leads_into_a_demo_and_back_to_its_card) {
    g_auto(Desk) desk;
    start(&desk, "");
    for (int i = 0; i < 2; i++) press(&desk, KEY_PAGE_UP); /* past Open, and round to the last card */
    press(&desk, '.');
    assert_text(workbench_title(desk.workbench), "Algorithms.java - step 0 - jvmscope");
    assert_int_equal(view_of(&desk)->kind, VIEW_HEAP);
    press(&desk, '.');
    assert_int_equal(workbench_front(desk.workbench).canvas->pixels[0], 0);
    for (int i = 0; i < 2; i++) press(&desk, KEY_PAGE_DOWN); /* the first only brings the picture back */
    assert_true(title_has(&desk, "step 1"));
    press(&desk, KEY_F5);
    assert_true(shows_gallery(&desk));
    press(&desk, KEY_PAGE_UP);
    press(&desk, KEY_F5);
    assert_true(title_has(&desk, "MarkCompact.java") && view_of(&desk)->is_full_screen);
}

TEST(the_gallery_remembers_its_course_and_a_lesson_goes_on_along_it) {
    g_auto(Desk) first, second;
    start(&first, "");
    press(&first, 'c');
    start(&second, "");
    for (int i = 0; i < 2; i++) press(&second, KEY_RIGHT);
    press(&second, KEY_ENTER);
    assert_true(title_has(&second, "linked list"));
    press(&second, KEY_PAGE_DOWN);
    while (title_has(&second, "list - jvmscope")) settle(&second); /* until it has had its dry run */
    press(&second, KEY_END);
    press(&second, KEY_PAGE_DOWN);
    assert_true(title_has(&second, "A map of the JVM"));
}

TEST(every_demo_has_a_card) {
    g_autoptr(GPtrArray) files = files_list("classes");
    size_t sources = 0;
    for (size_t i = 0; i < files->len; i++) sources += g_str_has_suffix(files->pdata[i], ".java");
    assert_int_equal(sources, demo_count());
    for (size_t i = 0; i < demo_count(); i++) {
        g_autofree char *path = demo_path(demo_at(i));
        assert_true(g_file_test(path, G_FILE_TEST_EXISTS) && lone_panel_named(demo_at(i)->panel));
    }
}

static bool has_color(const Canvas *canvas, uint32_t color) {
    for (int i = 0; i < canvas->width * canvas->height; i++)
        if (canvas->pixels[i] == color) return true;
    return false;
}

TEST(a_thumbnail_is_made_from_a_run_and_made_again_if_it_is_damaged) {
    g_autofree char *path =
        g_build_filename(g_get_user_cache_dir(), "jvmscope/thumbnails/demo-Frames-light-en.png", NULL);
    g_auto(Options) options = {0};
    g_auto(Error) error = {0};
    assert_true(options_parse(&options, (char *[]){NULL}, &error));
    ThumbnailSubject frames = {.demo = demo_at(0)};
    g_remove(path);
    for (int round = 0; round < 2; round++) {
        Thumbnails *thumbnails = thumbnails_new(NULL, &options.picture, &error);
        assert_null(thumbnails_get(thumbnails, frames, false, 320, 200));
        assert_false(thumbnails_is_settled(thumbnails, frames, false));
        thumbnails_start(thumbnails, frames, false);
        while (!thumbnails_collect(thumbnails, &error)) g_usleep(1000);
        assert_true(has_color(thumbnails_get(thumbnails, frames, false, 320, 200), 0xffe2f5ec)); /* Eden's */
        thumbnails_free(thumbnails);
        assert_true(g_file_test(path, G_FILE_TEST_EXISTS) && g_file_set_contents(path, "\x89PNG", -1, NULL));
    }
    g_remove(path);
}

TEST(a_chosen_file_opens_and_is_listed_as_recent) {
    write_own("作业/Main.java", "class Main { public static void main(String[] args) {} }");
    write_own("作业/Domain.java", "");
    write_own("作业/Main.txt", "");
    g_autofree char *path = own_path("作业/Main.java");
    g_auto(Desk) desk;
    start(&desk, "");
    ask_for(&desk, ACTION_OPEN_FILE);
    type(&desk, path);
    press(&desk, KEY_ENTER);
    assert_text(workbench_title(desk.workbench), "Main.java - step 0 - jvmscope");

    ask_for(&desk, ACTION_OPEN_FILE);
    ask_for(&desk, ACTION_CLOSE);
    assert_true(title_has(&desk, "Main.java"));
    ask_for(&desk, ACTION_GALLERY);
    press(&desk, KEY_LEFT);
    press(&desk, KEY_ENTER);
    assert_true(title_has(&desk, "Main.java"));
}

TEST(what_cannot_be_opened_leaves_the_run_as_it_is) {
    write_own("broken.json", "{");
    g_autofree char *lesson = own_path("broken.json");
    g_auto(Desk) desk;
    start(&desk, "classes/Call.java");
    press(&desk, KEY_RIGHT);
    const Canvas *plain = workbench_front(desk.workbench).canvas;
    const char *paths[] = {lesson, "README.md"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        workbench_open(desk.workbench, paths[i]);
        settle(&desk);
        assert_true(title_has(&desk, "Call.java - step 1"));
        assert_ptr_not_equal(workbench_front(desk.workbench).canvas, plain); /* it has a banner on it */
        press(&desk, KEY_ESCAPE);
        assert_ptr_equal(workbench_front(desk.workbench).canvas, plain);
    }
}

/* ---- Settings ---- */

TEST(looks_are_remembered_unless_the_command_line_gave_them) {
    g_auto(Desk) first, second, third;
    start(&first, "--zoom 1.25");
    ask_for(&first, ACTION_THEME);
    ask_for(&first, ACTION_LANGUAGE);
    language_set(LANGUAGE_ENGLISH);

    start(&second, "classes/Call.java");
    assert_true(view_of(&second)->is_dark && view_of(&second)->zoom == 1);
    assert_text(workbench_title(second.workbench), "Call.java - 第 0 步 - jvmscope");
    ask_for(&second, ACTION_ZOOM_IN);

    start(&third, "--theme light --lang en");
    assert_true(!view_of(&third)->is_dark && view_of(&third)->zoom > 1);
    assert_int_equal(language_current(), LANGUAGE_ENGLISH);
}

TEST(settings_of_version_1_are_read_whole) {
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents("tests/version1/settings.json", &text, NULL, NULL));
    write_own("settings.json", text);
    g_auto(Error) notice = {0};
    g_auto(Settings) settings = settings_read(&notice);
    assert_null(notice.message);
    assert_true(settings.is_dark && settings.zoom == 1.25 && settings.knows_keys);
    assert_int_equal(settings.language, LANGUAGE_CHINESE);
    assert_int_equal(settings.recent_count, 1);
    assert_text(g_strdup(settings.recent[0].flags), "-Xmn2k -Xmx4k");
}

TEST(settings_that_are_damaged_or_unknown_are_kept) {
    g_auto(Error) notice = {0};
    const char *damaged[] = {"{\"theme\": \"dark\",", "[]"};
    for (size_t i = 0; i < G_N_ELEMENTS(damaged); i++) {
        write_own("settings.json", damaged[i]);
        g_auto(Settings) settings = settings_read(&notice);
        assert_contains(notice.message, "settings.json.damaged");
        settings_remember_zoom(2);
    }
    assert_text(read_own("settings.json.damaged"), damaged[0]);
    assert_text(read_own("settings.json.damaged-2"), damaged[1]);

    write_own("settings.json",
              "\xef\xbb\xbf{\"version\": 9,\r\n\"zoom\": 1e9, \"recent\": [3, {}], \"pen\": \"red\"}");
    settings_remember_theme(true);
    g_auto(Settings) settings = settings_read(&notice);
    assert_true(settings.is_dark && settings.zoom == 1 && settings.recent_count == 0);
    g_autofree char *text = read_own("settings.json");
    assert_contains(text, "\"red\"");
    assert_contains(text, "\"version\":\t9");
}

int main(void) {
    g_autofree char *folder = g_dir_make_tmp("jvmscope-XXXXXX", NULL);
    g_setenv("XDG_CONFIG_HOME", folder, true);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_clicker_leads_into_a_demo_and_back_to_its_card, forget_all),
        cmocka_unit_test_teardown(the_gallery_remembers_its_course_and_a_lesson_goes_on_along_it, forget_all),
        cmocka_unit_test_teardown(every_demo_has_a_card, forget_all),
        cmocka_unit_test(a_thumbnail_is_made_from_a_run_and_made_again_if_it_is_damaged),
        cmocka_unit_test_teardown(a_chosen_file_opens_and_is_listed_as_recent, forget_all),
        cmocka_unit_test_teardown(what_cannot_be_opened_leaves_the_run_as_it_is, forget_all),
        cmocka_unit_test_teardown(looks_are_remembered_unless_the_command_line_gave_them, forget_all),
        cmocka_unit_test_teardown(settings_of_version_1_are_read_whole, forget_all),
        cmocka_unit_test_teardown(settings_that_are_damaged_or_unknown_are_kept, forget_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
