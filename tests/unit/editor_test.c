/* Making lessons, through a workbench without SDL. Each test works in a new folder. */
#include "lessons/dry_run.h"
#include "lessons/editor/bundle.h"
#include "model/json/json.h"
#include "platform/task.h"
#include "replay/program/archive.h"
#include "support/picture_checks.h"
#include "support/workbench_desk.h"

#include <glib/gstdio.h>

#define CONTROL(key) (KEY_CONTROL | (key))
#define SHIFTED(key) (KEY_CONTROL | KEY_SHIFT | (key))

static const char shop[] = "public class Shop {\n"
                           "    int price;\n"
                           "    public static void main(String[] args) throws Exception {\n"
                           "        Shop cart = new Shop();\n"
                           "        for (int i = 1; i <= 3; i++) {\n"
                           "            cart.price += i * 10;\n"
                           "        }\n"
                           "        System.out.println(cart.price);\n"
                           "    }\n"
                           "}\n";

static char *root, *folder;

static void write_file(const char *name, const char *text) {
    assert_true(g_file_set_contents(name, text, -1, NULL));
}

static char *read_file(const char *name) {
    char *text = NULL;
    assert_true(g_file_get_contents(name, &text, NULL, NULL));
    return text;
}

static int enter_folder(G_GNUC_UNUSED void **state) {
    folder = g_dir_make_tmp(NULL, NULL);
    assert_int_equal(g_chdir(folder), 0);
    write_file("Shop.java", shop);
    return 0;
}

static int leave_folder(G_GNUC_UNUSED void **state) {
    assert_int_equal(g_chdir(root), 0);
    files_remove_tree(folder);
    g_free(folder);
    return 0;
}

/* ---- What a teacher does ---- */

static const Picture *picture_of(const Desk *desk) {
    return workbench_front(desk->workbench).picture;
}

static void type(Desk *desk, const char *text) {
    give(desk, (Input){.kind = INPUT_TEXT, .text = text});
}

static void click_at(Desk *desk, Rect rect) {
    give(desk, (Input){.kind = INPUT_PRESS, .position = rect_center(rect)});
    give(desk, (Input){.kind = INPUT_RELEASE});
}

static const Item *shown(const Desk *desk, const char *text) {
    const Item *item = picture_find_text(picture_of(desk), text);
    if (!item) fail_msg("\"%s\" is not shown", text);
    return item;
}

static void click_on(Desk *desk, const char *text) {
    click_at(desk, shown(desk, text)->rect);
}

static void go_to(Desk *desk, const char *point) {
    press(desk, 'j');
    type(desk, point);
    press(desk, KEY_ENTER);
}

static void add_stop(Desk *desk, const char *caption) {
    press(desk, CONTROL(KEY_ENTER));
    type(desk, caption);
    press(desk, KEY_ENTER);
}

static void save_in(Desk *desk, const char *name) {
    press(desk, SHIFTED('s'));
    press(desk, CONTROL('a'));
    type(desk, name);
    press(desk, KEY_ENTER);
}

static uint64_t step_of(const Desk *desk) {
    g_autofree char *title = workbench_title(desk->workbench);
    assert_contains(title, " - step ");
    return g_ascii_strtoull(strstr(title, " - step ") + strlen(" - step "), NULL, 10);
}

/* ---- What has been saved ---- */

/* `expected` has single quotes for double ones. A path is of members and indices: "stops/0/at". */
static void assert_member(const char *file, const char *path, const char *expected) {
    g_autofree char *text = read_file(file), *json = g_strdelimit(g_strdup(expected), "'", '"');
    g_autoptr(cJSON) lesson = cJSON_Parse(text), wanted = cJSON_Parse(json);
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    const cJSON *node = lesson;
    for (char **part = parts; *part; part++)
        node = cJSON_IsArray(node) ? cJSON_GetArrayItem(node, **part - '0') : json_member(node, *part);
    if (node ? !cJSON_Compare(node, wanted, true) : !cJSON_IsNull(wanted))
        fail_msg("%s is not %s in %s", path, json, text);
}

static void assert_steps(const char *file, const uint64_t *steps, size_t count) {
    g_auto(Error) error = {0};
    g_autoptr(Lesson) lesson = lesson_read(file, &error);
    assert_null(error.message);
    g_autoptr(Script) script = script_new(lesson, NULL);
    script->is_strict = true;
    if (!dry_run_lesson(&(DryRun){.script = script}, &error)) fail_msg("%s", error.message);
    assert_int_equal(lesson->stop_count, count);
    for (size_t i = 0; i < count; i++) assert_int_equal(script->results[i].steps[SIDE_OWN], steps[i]);
}

TEST(a_stop_keeps_its_point_its_picture_and_its_words) {
    g_auto(Desk) desk;
    start(&desk, "-Xmx64k Shop.java");
    go_to(&desk, "Shop.java:6#2");
    press(&desk, KEY_RIGHT);
    uint64_t step = step_of(&desk);
    press(&desk, '3');
    click_at(&desk, draw_list_find(picture_of(&desk)->list, object_key(2))->rect);
    press(&desk, CONTROL(KEY_ENTER));
    give(&desk, (Input){.kind = INPUT_COMPOSITION, .text = "jiage"});
    press(&desk, KEY_ENTER);
    shown(&desk, "jiage");
    type(&desk, "价格");
    type(&desk, "\uFEFF {value i}\r\nif (x) { y }");
    press(&desk, KEY_TAB);
    type(&desk, "How much?");
    click_on(&desk, "Ask the VM");
    click_on(&desk, "the value of i");
    shown(&desk, "the value of i: 2");
    click_on(&desk, "One more to choose from");
    type(&desk, "7");
    press(&desk, KEY_TAB);
    type(&desk, "Too much.");
    assert_null(picture_find_flaw(picture_of(&desk)));
    press(&desk, KEY_ESCAPE);
    click_on(&desk, "Ring…");
    click_at(&desk,
             draw_list_find(workbench_front(desk.workbench).sides[0].picture->list, object_key(2))->rect);
    click_on(&desk, "Heap ×");
    assert_null(picture_find_text(picture_of(&desk), "object cart"));
    press(&desk, CONTROL('z'));
    save_in(&desk, "class");

    assert_member("class/class.json", "flags", "['-Xmx64k']");
    assert_member(
        "class/class.json", "stops/0",
        "{'at': 'Shop.java:6#2', 'steps': 1, 'view': 'heap', 'object': 'cart', 'highlight': ['object cart'],"
        " 'caption': '价格 {value i}\\nif (x) {{ y }}', 'question': 'How much?', 'answer': 'value i',"
        " 'distractors': [{'text': '7', 'why': 'Too much.'}]}");
    assert_text(read_file("class/Shop.java"), shop);
    press(&desk, KEY_F5);
    while (title_has(&desk, "Shop - jvmscope")) settle(&desk);
    assert_true(title_has(&desk, "Shop - 1/2"));
    press(&desk, KEY_ESCAPE);
    assert_int_equal(step_of(&desk), step);
}

TEST(stops_keep_their_moments_in_any_order) {
    g_auto(Desk) desk;
    start(&desk, "-Xmx64k Shop.java");
    go_to(&desk, "Shop.java:8");
    uint64_t late = step_of(&desk);
    add_stop(&desk, "late");
    go_to(&desk, "Shop.java:6");
    uint64_t early = step_of(&desk);
    add_stop(&desk, "early");
    press(&desk, KEY_RIGHT);
    press(&desk, '2');
    add_stop(&desk, "next");
    save_in(&desk, "class");
    assert_member("class/class.json", "stops/1",
                  "{'at': 'Shop.java:6', 'steps': 1, 'view': 'bytecode', 'caption': 'next'}");
    assert_member("class/class.json", "stops/2/view", "'overview'");
    g_autofree char *first = read_file("class/class.json");

    press(&desk, SHIFTED(KEY_DOWN));
    press(&desk, CONTROL('s'));
    assert_steps("class/class.json", (uint64_t[]){early, late, early + 1}, 3);
    click_on(&desk, "early");
    assert_int_equal(step_of(&desk), early);
    press(&desk, CONTROL(KEY_DELETE));
    assert_true(title_has(&desk, "*Shop 0/2"));
    press(&desk, CONTROL('z'));
    press(&desk, CONTROL('z'));
    press(&desk, CONTROL('s'));
    assert_text(read_file("class/class.json"), first);
}

TEST(a_written_lesson_keeps_what_the_editor_does_not_offer) {
    write_file("old.json",
               "\uFEFF{\"title\": {\"en\": \"Old\", \"zh\": \"旧\"}, \"chapter\": \"One\", \"program\": "
               "\"Shop.java\",\r\n"
               "\"flags\": \"-Xmx64k\", \"comments\": false, \"stops\": [\r\n"
               "{\"at\": \"Shop.java:6\", \"view\": \"heap\", \"zoom\": 1.2, \"caption\": \"first\"},\r\n"
               "{\"until\": {\"opcode\": \"imul\"}, \"play\": false, \"facts\": {\"line\": 6},\r\n"
               " \"caption\": {\"en\": \"second\", \"zh\": \"第二\"}}]}");
    g_auto(Desk) desk;
    start(&desk, "-Xmx64k Shop.java");
    workbench_open(desk.workbench, "old.json");
    press(&desk, KEY_END);
    press(&desk, CONTROL('e'));
    uint64_t step = step_of(&desk);
    assert_false(title_has(&desk, "*"));
    press(&desk, KEY_TAB);
    type(&desk, "other");
    press(&desk, CONTROL('s'));
    assert_member("old.json", "stops/1",
                  "{'until': {'opcode': 'imul'}, 'play': false, 'facts': {'line': 6}, 'caption': {'en': "
                  "'other', 'zh': '第二'}}");
    click_on(&desk, "first");
    press(&desk, CONTROL(KEY_DELETE));
    save_in(&desk, "new");
    assert_member("new/new.json", "flags", "'-Xmx64k'");
    assert_member("new/new.json", "comments", "false");
    assert_member("new/new.json", "stops/0/zoom", "1.2");
    assert_steps("new/new.json", &step, 1);
}

TEST(nothing_is_overwritten_and_nothing_is_lost) {
    Desk desk;
    start(&desk, "-Xmx64k Shop.java");
    go_to(&desk, "Shop.java:6");
    add_stop(&desk, "mine");
    assert_int_equal(g_mkdir("taken", 0700), 0);
    write_file("taken/Shop.java", "theirs");
    save_in(&desk, "taken");
    shown(&desk, "There is another");
    press(&desk, KEY_ESCAPE);
    assert_text(read_file("taken/Shop.java"), "theirs");
    assert_false(g_file_test("taken/taken.json", G_FILE_TEST_EXISTS));
    save_in(&desk, "Shop.java/below");
    shown(&desk, "Cannot write");
    press(&desk, KEY_ESCAPE);
    save_in(&desk, "class");

    g_autofree char *edited = g_strconcat("// One\n// Two\n", shop, NULL);
    write_file("Shop.java", edited);
    while (!title_has(&desk, "*")) settle(&desk);
    write_file("class/class.json", "changed");
    press(&desk, CONTROL('s'));
    shown(&desk, "has been changed");
    press(&desk, KEY_ESCAPE);
    press(&desk, CONTROL('q'));
    shown(&desk, "Save the lesson first?");
    assert_false(workbench_wants_to_quit(desk.workbench));
    desk_clear(&desk);
    assert_text(read_file("class/class.json"), "changed");
    assert_member("Shop-unsaved/Shop-unsaved.json", "stops", "[{'at': 'Shop.java:8', 'caption': 'mine'}]");
    assert_text(read_file("Shop-unsaved/Shop.java"), edited);
}

TEST(input_data_and_a_choice_of_thread_go_with_the_lesson) {
    write_file("data.txt", "x");
    write_file("Pair.java",
               "public class Pair {\n"
               "    static int sum;\n"
               "    public static void main(String[] args) throws Exception {\n"
               "        sum = System.in.read() + new java.io.FileInputStream(\"data.txt\").read();\n"
               "        new Thread(\"Bob\") { public void run() { sum++; } }.start();\n"
               "        sum--;\n"
               "    }\n"
               "}\n");
    g_auto(Desk) desk;
    start(&desk, "Pair.java");
    go_to(&desk, "Pair.java:6");
    while (!title_has(&desk, "waiting for input")) settle(&desk);
    type(&desk, "a\n");
    uint64_t step = step_of(&desk);
    press(&desk, 'n');
    press(&desk, KEY_RIGHT);
    add_stop(&desk, "Bob");
    press(&desk, SHIFTED(KEY_UP));
    shown(&desk, "A later stop depends");
    save_in(&desk, "class");
    assert_member("class/class.json", "input", "'a\\n'");
    assert_member("class/class.json", "stops/1/thread", "'Bob'");
    assert_steps("class/class.json", (uint64_t[]){step, step + 1}, 2);
}

TEST(a_collection_is_named_by_its_number) {
    g_autofree char *line = g_strdup_printf("-Xmn1k -Xmx8k %s/classes/Ageing.java", root);
    g_auto(Desk) desk;
    start(&desk, line);
    go_to(&desk, "gc:1");
    press(&desk, KEY_RIGHT);
    add_stop(&desk, "roots");
    press(&desk, 'f');
    add_stop(&desk, "after");
    press(&desk, SHIFTED(KEY_ENTER));
    type(&desk, "Summary");
    press(&desk, KEY_TAB);
    type(&desk, "```\nclass A { }\n```");
    save_in(&desk, "class");
    assert_member("class/class.json", "stops/0/at", "'gc:1'");
    assert_member("class/class.json", "stops/1/at", "'gc:1:end'");
    assert_member("class/class.json", "stops/2", "{'heading': 'Summary', 'text': '```\\nclass A { }\\n```'}");
}

TEST(a_box_edits_by_characters_and_words) {
    TextBox box = {.text = g_string_new(NULL)};
    text_box_assign(&box, "one two 对象");
    const uint32_t keys[] = {KEY_LEFT,   KEY_BACKSPACE, CONTROL(KEY_LEFT), KEY_SHIFT | KEY_RIGHT,
                             KEY_DELETE, KEY_HOME,      KEY_DELETE};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) assert_true(text_box_press(&box, keys[i]));
    text_box_insert(&box, "a\r\n\xff", false);
    assert_text(g_string_free(box.text, false), "a \uFFFDne wo 象");
}

TEST(a_download_is_a_zip_of_the_folder) {
    g_autoptr(GHashTable) bundle = bundle_new();
    bundle_put_text(bundle, "a/Shop.java", shop);
    bundle_put_text(bundle, "课.json", "{}");
    g_autoptr(GBytes) zip = bundle_zip(bundle, "class");
    assert_true(
        g_file_set_contents("class.zip", g_bytes_get_data(zip, NULL), (gssize)g_bytes_get_size(zip), NULL));
    g_autoptr(Archive) archive = archive_open("class.zip");
    g_autoptr(GBytes) source = archive_read(archive, "class/a/Shop.java", MB);
    assert_true(g_bytes_equal(source, g_hash_table_lookup(bundle, "a/Shop.java")));
    assert_true(archive_has(archive, "class/课.json"));
}

TEST(a_file_that_lies_too_deep_is_not_silently_left_out) {
    const char *deep = "data/1/2/3/4/5/6/7/8/9/10/11/12/13/14/15/16";
    g_autofree char *file = g_build_filename(deep, "words.txt", NULL);
    assert_int_equal(g_mkdir_with_parents(deep, 0700), 0);
    write_file(file, "words");
    g_autoptr(GHashTable) bundle = bundle_new();
    cJSON *lesson = cJSON_Parse("{\"arguments\": \"data\"}");
    g_auto(Error) error = {0};
    assert_false(bundle_add_named(bundle, lesson, folder, &error));
    assert_contains(error.message, "15/16 lies 16 folders deep");
    cJSON_Delete(lesson);
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_stop_keeps_its_point_its_picture_and_its_words),
        IN_FOLDER(stops_keep_their_moments_in_any_order),
        IN_FOLDER(a_written_lesson_keeps_what_the_editor_does_not_offer),
        IN_FOLDER(nothing_is_overwritten_and_nothing_is_lost),
        IN_FOLDER(input_data_and_a_choice_of_thread_go_with_the_lesson),
        IN_FOLDER(a_collection_is_named_by_its_number),
        cmocka_unit_test(a_box_edits_by_characters_and_words),
        IN_FOLDER(a_file_that_lies_too_deep_is_not_silently_left_out),
        IN_FOLDER(a_download_is_a_zip_of_the_folder),
    };
    g_autofree char *current = root = g_get_current_dir();
    g_setenv("XDG_CONFIG_HOME", "/dev/null", true);
    tasks_set_cooperative(true); /* as in a browser; and nothing spins while a rehearsal runs */
    return cmocka_run_group_tests(tests, NULL, NULL);
}
