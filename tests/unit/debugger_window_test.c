/* What a debugger's window does. */
#include "platform/files.h"
#include "support/desk.h"
#include "viewer/debugger.h"

static char *folder;
static char clipboard[4096];

static int make_folder(G_GNUC_UNUSED void **state) {
    folder = g_dir_make_tmp(NULL, NULL);
    return !folder;
}

static int remove_folder(G_GNUC_UNUSED void **state) {
    files_remove_tree(folder);
    g_free(folder);
    return 0;
}

static void write_file(const char *name, const char *text) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    assert_true(g_file_set_contents(path, text, -1, NULL));
}

static void copy_text(const char *text) {
    g_strlcpy(clipboard, text, sizeof clipboard);
}

/* As settle, or until the program waits for input. */
static void rest(Desk *desk) {
    do tick(desk);
    while (!isinf(player_next_update(desk->player)) && !session_awaits_typing(player_session(desk->player)));
    player_update(desk->player, desk->now += 1);
}

static void open_program(Desk *desk, const char *name, RedirectedInput *input) {
    g_auto(Error) error = {0};
    g_autofree char *path = g_build_filename(folder, name, NULL);
    *desk = (Desk){0};
    assert_true(options_parse(&desk->options, (char *[]){"--size", "1280x800", path, NULL}, &error));
    desk->options.picture.copy_text = copy_text;
    desk->options.run.input = input;
    desk->player = player_new(&desk->options.run, &desk->options.picture, &error);
    rest(desk);
}

static void perform(Desk *desk, Input input) {
    give(desk, input);
    rest(desk);
}

static void strike(Desk *desk, uint32_t key) {
    perform(desk, (Input){INPUT_KEY, .key = key});
}

static void type(Desk *desk, const char *text) {
    perform(desk, (Input){INPUT_TEXT, .text = text});
}

static void point_at(Desk *desk, const char *text, InputKind kind) {
    assert_shown(desk, text);
    perform(desk, (Input){kind, .position = rect_center(
                                    picture_find_text(player_picture(desk->player), text)->rect)});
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
    g_auto(Desk) desk;
    write_file("Main.java", MAIN_START MAIN_REST);
    write_file("Helper.java", HELPER);
    open_program(&desk, "Main.java", NULL);
    strike(&desk, KEY_CONTROL | 'f');
    type(&desk, "number");
    assert_shown(&desk, "1/2");
    assert_shown(&desk, "Helper.java");
    strike(&desk, KEY_ENTER);
    assert_shown(&desk, "2/2");
    strike(&desk, KEY_ESCAPE);
    strike(&desk, KEY_SHIFT | 'k');
    assert_shown(&desk, "Breakpoint at Helper.java:3");
    type(&desk, "number = 4");
    strike(&desk, KEY_ENTER);
    assert_shown(&desk, "Write == to compare");
    for (int i = 0; i < 3; i++) strike(&desk, KEY_BACKSPACE);
    type(&desk, "> 4");
    strike(&desk, KEY_TAB);
    type(&desk, "2");
    strike(&desk, KEY_ENTER);
    strike(&desk, 'c');
    assert_int_equal(value_int(model_local(model_current_frame(model_of(&desk)), 0)), 6);

    write_file("Helper.java", "class Helper { does not compile");
    strike(&desk, KEY_CONTROL | 'r');
    strike(&desk, KEY_CONTROL | 'c');
    assert_contains(clipboard, "does not compile:");
    write_file("Helper.java", "// Two\n// more\n" HELPER);
    strike(&desk, KEY_CONTROL | 'r');
    strike(&desk, 'c');
    assert_int_equal(model_frame_line(model_current_frame(model_of(&desk))), 5);
    assert_int_equal(value_int(model_local(model_current_frame(model_of(&desk)), 0)), 6);
}

TEST(the_source_the_console_and_the_sentence_are_copied) {
    g_auto(Desk) desk;
    write_file("Main.java", MAIN_START MAIN_REST);
    write_file("Helper.java", HELPER);
    open_program(&desk, "Main.java", NULL);
    point_at(&desk, " sum = ", INPUT_MOVE);
    strike(&desk, KEY_CONTROL | 'c');
    assert_string_equal(clipboard, MAIN_START MAIN_REST);
    point_at(&desk, " sum = ", INPUT_PRESS);
    point_at(&desk, "; i++)", INPUT_MOVE);
    perform(&desk, (Input){.kind = INPUT_RELEASE});
    strike(&desk, KEY_CONTROL | 'c');
    assert_string_equal(clipboard, "        int sum = 0;\n        for (int i = 0; i < 9; i++)\n");
    strike(&desk, KEY_END);
    point_at(&desk, "7200", INPUT_MOVE);
    strike(&desk, KEY_CONTROL | 'c');
    assert_string_equal(clipboard, "7200\n");
    perform(&desk, (Input){.kind = INPUT_LEAVE});
    strike(&desk, KEY_CONTROL | 'c');
    assert_contains(clipboard, "the JVM exits with status 0");
}

#define READER                                                                                      \
    MAIN_START "try { for (int c, lines = 0; lines < 3 && (c = System.in.read()) >= 0;) {\n"        \
               "if (c == '\\n') lines++; else if (c != '.') System.out.print((char) (c - 32)); }\n" \
               "} catch (Exception e) {} } }"

static void assert_printed(const Desk *desk, const char *letters) {
    g_autoptr(GString) capitals = g_string_new(NULL);
    for (const char *at = model_of(desk)->console.text->str; *at; at++)
        if (g_ascii_isupper(*at)) g_string_append_c(capitals, *at);
    assert_string_equal(capitals->str, letters);
    assert_int_equal(model_of(desk)->phase, MODEL_ENDED);
}

TEST(what_was_typed_is_offered_again) {
    g_auto(Desk) desk;
    write_file("Main.java", READER);
    open_program(&desk, "Main.java", NULL);
    strike(&desk, KEY_END);
    assert_null(view_of(&desk)->debugging.earlier_input);
    type(&desk, "a\nb\nc\n");
    assert_printed(&desk, "ABC");
    strike(&desk, KEY_CONTROL | 'r');
    strike(&desk, KEY_END);
    assert_shown(&desk, "All 3");
    strike(&desk, KEY_TAB);
    type(&desk, "x\n");
    assert_string_equal(view_of(&desk)->debugging.earlier_input, "c\n");
    strike(&desk, KEY_CONTROL | 'r');
    strike(&desk, KEY_END);
    strike(&desk, KEY_SHIFT | KEY_TAB);
    assert_printed(&desk, "AXC");

    /* The browser's editor makes a new player. */
    Carryover carryover = {0};
    g_auto(Error) error = {0};
    strike(&desk, KEY_HOME);
    strike(&desk, 'k');
    carryover_take(&carryover, desk.player);
    player_free(desk.player);
    write_file("Main.java", "\n" READER);
    desk.player = player_new(&desk.options.run, &desk.options.picture, &error);
    carryover_give(&carryover, desk.player);
    carryover_clear(&carryover);
    rest(&desk);
    assert_string_equal(breakpoint_at(view_of(&desk)->transport.breakpoints, 0)->label, "Main.java:4");
    strike(&desk, KEY_END);
    assert_string_equal(view_of(&desk)->debugging.earlier_input, "a\nx\nc\n");
}

TEST(redirected_input_is_given_to_each_run) {
    g_auto(Desk) desk;
    g_autofree char *dots = g_strnfill(66 * KB, '.'), *text = g_strconcat("a\n", dots, "z", NULL);
    write_file("Main.java", READER);
    write_file("input", text);
    g_autofree char *path = g_build_filename(folder, "input", NULL);
    int file = (int)HOST_CALL(CALL_OPEN, .path = path);
    g_autoptr(RedirectedInput) input = redirected_input_new(file);
    open_program(&desk, "Main.java", input);
    for (int run = 0; run < 2; run++) {
        strike(&desk, KEY_END);
        while (model_of(&desk)->phase != MODEL_ENDED) rest(&desk);
        assert_printed(&desk, "AZ");
        if (run == 0) strike(&desk, KEY_CONTROL | 'r');
    }
    host_close(file);
}

TEST(a_folder_with_several_main_methods_asks_which) {
    g_auto(Desk) desk;
    write_file("Main.java", MAIN_START MAIN_REST);
    write_file("Helper.java", HELPER);
    write_file("Other.java", "class Other { public static void main(String[] args) {} }");
    open_program(&desk, "", NULL);
    assert_shown(&desk, "Choose what to run");
    type(&desk, "oth");
    strike(&desk, KEY_ENTER);
    assert_string_equal(model_current_frame(model_of(&desk))->method->owner->name, "Other");
    strike(&desk, KEY_CONTROL | 't');
    strike(&desk, KEY_ENTER);
    assert_string_equal(model_current_frame(model_of(&desk))->method->owner->name, "Main");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_is_found_in_another_file_and_its_breakpoint_follows_an_edit),
        cmocka_unit_test(the_source_the_console_and_the_sentence_are_copied),
        cmocka_unit_test(what_was_typed_is_offered_again),
        cmocka_unit_test(redirected_input_is_given_to_each_run),
        cmocka_unit_test(a_folder_with_several_main_methods_asks_which),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
