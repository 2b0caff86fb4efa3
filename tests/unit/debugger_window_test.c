/* What a debugger's window does, with made-up input on a made-up clock. */
#include "app/cli/options.h"
#include "platform/files.h"
#include "support/check.h"
#include "support/picture_checks.h"
#include "viewer/debugger.h"

typedef struct {
    Options options;
    Player *player;
    const Model *model;
    const View *view;
    char *folder;
    double now;
} Desk;

static char clipboard[4096];

static void copy_text(const char *text) {
    g_strlcpy(clipboard, text, sizeof clipboard);
}

static void desk_clear(Desk *desk) {
    player_free(desk->player);
    options_clear(&desk->options);
    files_remove_tree(desk->folder);
    g_free(desk->folder);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Desk, desk_clear)

static void write_file(Desk *desk, const char *name, const char *text) {
    if (!desk->folder) desk->folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(desk->folder, name, NULL);
    assert_true(g_file_set_contents(path, text, -1, NULL));
}

/* Until all is at rest, or the program waits for input. */
static void settle(Desk *desk) {
    do player_update(desk->player, desk->now += 0.25);
    while (!isinf(player_next_update(desk->player)) && !session_awaits_typing(player_session(desk->player)));
    player_update(desk->player, desk->now += 1);
    desk->model = player_model(desk->player);
}

static void start(Desk *desk, const char *name, RedirectedInput *input) {
    g_auto(Error) error = {0};
    g_autofree char *path = g_build_filename(desk->folder, name, NULL);
    assert_true(options_parse(&desk->options, (char *[]){"--size", "1280x800", path, NULL}, &error));
    desk->options.picture.copy_text = copy_text;
    desk->options.run.input = input;
    desk->player = player_new(&desk->options.run, &desk->options.picture, &error);
    desk->view = &player_screen(desk->player)->view;
    settle(desk);
}

static void give(Desk *desk, Input input) {
    player_handle(desk->player, input, desk->now);
    settle(desk);
}

static void press(Desk *desk, uint32_t key) {
    give(desk, (Input){INPUT_KEY, .key = key});
}

static void type(Desk *desk, const char *text) {
    give(desk, (Input){INPUT_TEXT, .text = text});
}

static const Item *shown(const Desk *desk, const char *text) {
    const Item *item = picture_find_text(player_picture(desk->player), text);
    if (!item) fail_msg("The picture lacks \"%s\"", text);
    return item;
}

static void point_at(Desk *desk, const char *text, InputKind kind) {
    give(desk, (Input){kind, .position = rect_center(shown(desk, text)->rect)});
}

static int line_of(const Desk *desk) {
    return model_frame_line(model_current_frame(desk->model));
}

#define MAIN_START "class Main {\n    public static void main(String[] args) {\n"
#define MAIN_REST                              \
    "        int sum = 0;\n"                   \
    "        for (int i = 0; i < 9; i++)\n"    \
    "            sum += Helper.twice(i);\n"    \
    "        System.out.println(sum * 100);\n" \
    "    }\n}\n"
#define HELPER "class Helper {\n    static int twice(int number) {\n        return number << 1;\n    }\n}\n"

TEST(a_line_is_found_in_another_file_and_its_breakpoint_follows_an_edit) {
    g_auto(Desk) desk = {0};
    write_file(&desk, "Main.java", MAIN_START MAIN_REST);
    write_file(&desk, "Helper.java", HELPER);
    start(&desk, "Main.java", NULL);
    press(&desk, KEY_CONTROL | 'f');
    type(&desk, "number");
    shown(&desk, "1/2");
    shown(&desk, "Helper.java");
    press(&desk, KEY_ENTER);
    shown(&desk, "2/2");
    press(&desk, KEY_ESCAPE);
    press(&desk, KEY_SHIFT | 'k');
    shown(&desk, "Breakpoint at Helper.java:3");
    type(&desk, "number = 4");
    press(&desk, KEY_ENTER);
    shown(&desk, "Write == to compare");
    for (int i = 0; i < 3; i++) press(&desk, KEY_BACKSPACE);
    type(&desk, "> 4");
    press(&desk, KEY_TAB);
    type(&desk, "2");
    press(&desk, KEY_ENTER);
    press(&desk, 'c');
    assert_int_equal(value_int(model_local(model_current_frame(desk.model), 0)), 6);

    write_file(&desk, "Helper.java", "class Helper { does not compile");
    press(&desk, KEY_CONTROL | 'r');
    press(&desk, KEY_CONTROL | 'c');
    assert_contains(clipboard, "does not compile:");
    write_file(&desk, "Helper.java", "// Two\n// more\n" HELPER);
    press(&desk, KEY_CONTROL | 'r');
    press(&desk, 'c');
    assert_int_equal(line_of(&desk), 5);
    assert_int_equal(value_int(model_local(model_current_frame(desk.model), 0)), 6);
}

TEST(the_source_the_console_and_the_sentence_are_copied) {
    g_auto(Desk) desk = {0};
    write_file(&desk, "Main.java", MAIN_START MAIN_REST);
    write_file(&desk, "Helper.java", HELPER);
    start(&desk, "Main.java", NULL);
    point_at(&desk, " sum = ", INPUT_MOVE);
    press(&desk, KEY_CONTROL | 'c');
    assert_string_equal(clipboard, MAIN_START MAIN_REST);
    point_at(&desk, " sum = ", INPUT_PRESS);
    point_at(&desk, "; i++)", INPUT_MOVE);
    give(&desk, (Input){.kind = INPUT_RELEASE});
    press(&desk, KEY_CONTROL | 'c');
    assert_string_equal(clipboard, "        int sum = 0;\n        for (int i = 0; i < 9; i++)\n");
    press(&desk, KEY_END);
    point_at(&desk, "7200", INPUT_MOVE);
    press(&desk, KEY_CONTROL | 'c');
    assert_string_equal(clipboard, "7200\n");
    give(&desk, (Input){.kind = INPUT_LEAVE});
    press(&desk, KEY_CONTROL | 'c');
    assert_contains(clipboard, "the JVM exits with status 0");
}

#define READER                                                                                      \
    MAIN_START "try { for (int c, lines = 0; lines < 3 && (c = System.in.read()) >= 0;) {\n"        \
               "if (c == '\\n') lines++; else if (c != '.') System.out.print((char) (c - 32)); }\n" \
               "} catch (Exception e) {} } }"

static void assert_printed(const Desk *desk, const char *letters) {
    g_autoptr(GString) capitals = g_string_new(NULL);
    for (const char *at = desk->model->console.text->str; *at; at++)
        if (g_ascii_isupper(*at)) g_string_append_c(capitals, *at);
    assert_string_equal(capitals->str, letters);
    assert_int_equal(desk->model->phase, MODEL_ENDED);
}

TEST(what_was_typed_is_offered_again) {
    g_auto(Desk) desk = {0};
    write_file(&desk, "Main.java", READER);
    start(&desk, "Main.java", NULL);
    press(&desk, KEY_END);
    assert_null(desk.view->debugging.earlier_input);
    type(&desk, "a\nb\nc\n");
    assert_printed(&desk, "ABC");
    press(&desk, KEY_CONTROL | 'r');
    press(&desk, KEY_END);
    shown(&desk, "All 3");
    press(&desk, KEY_TAB);
    type(&desk, "x\n");
    assert_string_equal(desk.view->debugging.earlier_input, "c\n");
    press(&desk, KEY_CONTROL | 'r');
    press(&desk, KEY_END);
    press(&desk, KEY_SHIFT | KEY_TAB);
    assert_printed(&desk, "AXC");

    /* The browser's editor makes a new player. */
    Carryover carryover = {0};
    g_auto(Error) error = {0};
    press(&desk, KEY_HOME);
    press(&desk, 'k');
    carryover_take(&carryover, desk.player);
    player_free(desk.player);
    write_file(&desk, "Main.java", "\n" READER);
    desk.player = player_new(&desk.options.run, &desk.options.picture, &error);
    desk.view = &player_screen(desk.player)->view;
    carryover_give(&carryover, desk.player);
    carryover_clear(&carryover);
    settle(&desk);
    assert_string_equal(breakpoint_at(desk.view->transport.breakpoints, 0)->label, "Main.java:4");
    press(&desk, KEY_END);
    assert_string_equal(desk.view->debugging.earlier_input, "a\nx\nc\n");
}

TEST(redirected_input_is_given_to_each_run) {
    g_auto(Desk) desk = {0};
    g_autofree char *dots = g_strnfill(66 * KB, '.'), *text = g_strconcat("a\n", dots, "z", NULL);
    write_file(&desk, "Main.java", READER);
    write_file(&desk, "input", text);
    g_autofree char *path = g_build_filename(desk.folder, "input", NULL);
    int file = (int)HOST_CALL(CALL_OPEN, .path = path);
    g_autoptr(RedirectedInput) input = redirected_input_new(file);
    start(&desk, "Main.java", input);
    for (int run = 0; run < 2; run++) {
        press(&desk, KEY_END);
        while (desk.model->phase != MODEL_ENDED) settle(&desk);
        assert_printed(&desk, "AZ");
        if (run == 0) press(&desk, KEY_CONTROL | 'r');
    }
    host_close(file);
}

TEST(a_folder_with_several_main_methods_asks_which) {
    g_auto(Desk) desk = {0};
    write_file(&desk, "Main.java", MAIN_START MAIN_REST);
    write_file(&desk, "Helper.java", HELPER);
    write_file(&desk, "Other.java", "class Other { public static void main(String[] args) {} }");
    start(&desk, "", NULL);
    shown(&desk, "Choose what to run");
    type(&desk, "oth");
    press(&desk, KEY_ENTER);
    assert_string_equal(model_current_frame(desk.model)->method->owner->name, "Other");
    press(&desk, KEY_CONTROL | 't');
    press(&desk, KEY_ENTER);
    assert_string_equal(model_current_frame(desk.model)->method->owner->name, "Main");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_is_found_in_another_file_and_its_breakpoint_follows_an_edit),
        cmocka_unit_test(the_source_the_console_and_the_sentence_are_copied),
        cmocka_unit_test(what_was_typed_is_offered_again),
        cmocka_unit_test(redirected_input_is_given_to_each_run),
        cmocka_unit_test(a_folder_with_several_main_methods_asks_which),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
