/* A lesson that is packed, read back, and given without its program. */
#include "app/cli/options.h"
#include "lessons/slides.h"
#include "lessons/slideshow.h"
#include "replay/program/files.h"
#include "support/check.h"

#include <glib/gstdio.h>

/* Its last two stops are far from the start, and the first of them is inside a collection. */
static const char PROGRAM[] = "class Far { public static void main(String[] args) {\n"
                              "long sum = 0;\n"
                              "for (int i = 0; i < 200000; i++) sum += i;\n"
                              "System.gc();\n"
                              "System.out.println(sum);\n"
                              "} }\n";
static const char LESSON[] =
    "{\"title\": \"t\", \"program\": \"Far.java\", \"flags\": \"-Xmx4k --max-steps 9000000\", \"stops\": ["
    "{\"at\": \"Far.java:3\", \"panels\": [\"source\", \"thread\"], \"caption\": \"c\"},"
    "{\"at\": \"gc:0\", \"steps\": 2, \"play\": true, \"question\": \"q\", \"answer\": \"output\"},"
    "{\"at\": \"Far.java:6\", \"play\": true, \"caption\": \"c\"}]}";

static char *put(const char *folder, const char *name, const char *text) {
    char *path = g_build_filename(folder, name, NULL);
    assert_true(g_file_set_contents(path, text, -1, NULL));
    return path;
}

static const Model *go(Slideshow *slideshow, size_t slide) {
    slideshow_go(slideshow, slide);
    while (!slideshow->is_there) slideshow_update(slideshow, 0);
    assert_null(slideshow->failure.message);
    return session_model(slideshow->routes.sessions[SIDE_OWN]);
}

TEST(far_stops_have_a_short_recording_of_their_own) {
    g_auto(Error) error = {0};
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *program = put(folder, "Far.java", PROGRAM), *path = put(folder, "far.json", LESSON);
    g_autoptr(Lesson) lesson = lesson_read(path, &error);
    g_autoptr(Script) script = script_new(lesson, NULL);
    g_auto(GStrv) files = pack_write(script, folder, &error);
    assert_int_equal(g_strv_length(files), 3);
    assert_false(files_is_larger(files[2], 200 * KB));
    assert_int_equal(g_remove(program), 0);

    Pack pack = {0};
    assert_true(pack_read(files[0], &pack, &error));
    assert_string_equal(script_answer_to(pack.script, 1)->text, "19999900000");
    assert_int_equal(script_first_beat(pack.script, 2).ahead, 0);
    assert_int_not_equal(script_first_beat(pack.script, 3).ahead, 0);

    g_auto(Options) options = {0};
    assert_true(options_parse(&options, (char *[]){"--size", "640x480", NULL}, &error));
    g_autoptr(Screen) screen = screen_new(&options.picture, &error);
    Slideshow *slideshow = slideshow_new_packed(pack, screen);
    assert_string_equal(go(slideshow, 3)->console.text->str, "19999900000\n");
    assert_int_equal(go(slideshow, 1)->step, script->results[0].steps[SIDE_OWN]);
    assert_true(go(slideshow, 2)->collecting.is_active);
    slideshow_free(slideshow);
    files_remove_tree(folder);
}

TEST(slides_of_text_are_packed_before_a_program_and_within_its_run) {
    g_auto(Error) error = {0};
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = put(
        folder, "a.json",
        "{\"title\": \"t\", \"stops\": [{\"question\": \"q\", \"answer\": \"frames\", \"answer_at\": \"a\"},"
        "{\"program\": \"Call.java\", \"at\": \"Call.add\", \"caption\": \"c\"},"
        "{\"text\": \"t\", \"id\": \"a\"}, {\"steps\": 1, \"caption\": \"c\"}]}");
    g_autoptr(Lesson) lesson = lesson_read(path, &error);
    g_autoptr(Script) script = script_new(lesson, NULL);
    g_auto(GStrv) files = pack_write(script, folder, &error);
    Pack pack = {0};
    assert_true(pack_read(files[0], &pack, &error));
    assert_string_equal(script_answer_to(pack.script, 0)->text, "2");

    g_auto(Options) options = {0};
    assert_true(options_parse(&options, (char *[]){"--size", "640x480", NULL}, &error));
    g_autoptr(Screen) screen = screen_new(&options.picture, &error);
    Slideshow *slideshow = slideshow_new_packed(pack, screen);
    assert_int_equal(go(slideshow, 4)->step, script->results[1].steps[SIDE_OWN] + 1);
    slideshow_free(slideshow);
    files_remove_tree(folder);
}

TEST(a_damaged_pack_is_refused) {
    static const char *const scripts[] = {
        "null",
        "[{\"sides\": [{\"step\": -1, \"first_step\": 0, \"recording\": \"1.jvms\"}]}]",
        "[{\"sides\": [{\"step\": 1, \"first_step\": 0, \"recording\": \"../1.jvms\"}]}]",
        "[{\"sides\": [{\"step\": 1, \"first_step\": 0, \"recording\": \"Main.java\"}]}]",
        "[{\"sides\":[{\"step\":1,\"first_step\":0,\"recording\":\"1.jvms\"}],\"findings\":{\"pc\":1}}]",
    };
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++) {
        g_autofree char *text = g_strdup_printf("{\"title\": \"t\", \"program\": \"recorded\", \"stops\": "
                                                "[{\"caption\": \"c\"}], \"script\": %s}",
                                                scripts[i]);
        g_autofree char *path = put(folder, PACK_FILE, text);
        g_auto(Error) error = {0};
        g_auto(Pack) pack = {0};
        assert_false(pack_read(path, &pack, &error));
        assert_contains(error.message, "is damaged");
    }
    files_remove_tree(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(far_stops_have_a_short_recording_of_their_own),
        cmocka_unit_test(slides_of_text_are_packed_before_a_program_and_within_its_run),
        cmocka_unit_test(a_damaged_pack_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
