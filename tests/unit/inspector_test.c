/* The page of a class file, with made-up input; and its model on bytes that are spoilt at random. */
#include "model/class_file/meaning.h"
#include "replay/program/program.h"
#include "support/workbench_desk.h"

#include <glib/gstdio.h>

/* The last text that holds `part`, or NULL. */
static const Item *text_with(const Desk *desk, const char *part) {
    const DrawList *list = workbench_front(desk->workbench).picture->list;
    for (guint i = list->items->len; i-- > 0;)
        if (draw_list_item(list, i)->text && strstr(draw_list_item(list, i)->text, part))
            return draw_list_item(list, i);
    return NULL;
}

static void click(Desk *desk, const char *part) {
    assert_non_null(text_with(desk, part));
    give(desk, (Input){.kind = INPUT_PRESS, .position = rect_center(text_with(desk, part)->rect)});
    give(desk, (Input){.kind = INPUT_LEAVE});
}

static void expect_title(const Desk *desk, const char *title) {
    assert_text(workbench_title(desk->workbench), title);
}

TEST(bytes_and_items_select_each_other_and_an_index_is_a_link) {
    g_auto(Desk) desk;
    start(&desk, "class classes/Frames.java");
    expect_title(&desk, "Frames.class - magic - jvmscope");
    for (int i = 0; i < 10; i++) press(&desk, KEY_RIGHT);
    expect_title(&desk, "Frames.class - tag - jvmscope");
    press(&desk, KEY_DOWN);
    assert_non_null(text_with(&desk, "0x000b of "));
    assert_non_null(text_with(&desk, "Here it is #2: java/lang/Object."));
    press(&desk, KEY_ENTER);
    expect_title(&desk, "Frames.class - #2 Class - jvmscope");
    press(&desk, KEY_BACKSPACE);
    expect_title(&desk, "Frames.class - class_index - jvmscope");
    click(&desk, "major_version");
    assert_non_null(text_with(&desk, "0x0006 of "));
}

TEST(a_changed_byte_is_refused_until_it_is_undone) {
    g_auto(Desk) desk;
    start(&desk, "class --verify main@0 classes/Frames.java");
    assert_non_null(text_with(&desk, "The verifier starts with"));
    press(&desk, KEY_END);
    assert_non_null(text_with(&desk, "the method is safe to run"));
    press(&desk, 'v');
    press(&desk, 'a');
    press(&desk, 'c');
    assert_non_null(text_with(&desk, "0xac: ireturn"));
    press(&desk, KEY_HOME);
    click(&desk, "The verifier refuses it with VerifyError");
    assert_non_null(text_with(&desk, "max_locals"));
    assert_non_null(text_with(&desk, ": ireturn"));
    press(&desk, 'u');
    assert_non_null(text_with(&desk, "accept it."));
}

TEST(a_run_leads_to_its_class_files_and_back) {
    g_auto(Desk) desk;
    start(&desk, "classes/Frames.java");
    press(&desk, KEY_END);
    press(&desk, KEY_CONTROL | 'b');
    expect_title(&desk, "Frames.class - magic - jvmscope");
    press(&desk, KEY_CONTROL | 'f');
    give(&desk, (Input){.kind = INPUT_TEXT, .text = "uSeR"});
    press(&desk, KEY_ENTER);
    assert_non_null(text_with(&desk, "User"));
    press(&desk, KEY_ESCAPE);
    expect_title(&desk, "Frames.java - ended - jvmscope");
}

static ClassSet *open_sample(RunOptions *options) {
    g_auto(Error) error = {0};
    assert_true(run_options_parse(options, (char *[]){"tests/samples/Attributes.java", NULL}, &error));
    ClassSet *classes = class_set_open(options, &error);
    assert_non_null(classes);
    return classes;
}

TEST(a_class_without_main_opens_and_its_copy_is_saved_apart) {
    g_auto(RunOptions) options = {0};
    g_autoptr(ClassSet) classes = open_sample(&options);
    g_auto(Error) error = {0};
    g_autoptr(GBytes) bytes = class_set_read(classes, "Outer", &error);
    g_autofree char *home = g_get_current_dir(), *folder = g_dir_make_tmp(NULL, NULL), *saved = NULL;
    assert_true(g_chdir(folder) == 0 && g_file_set_contents("Outer.class", g_bytes_get_data(bytes, NULL),
                                                            (gssize)g_bytes_get_size(bytes), NULL));
    g_auto(Desk) desk;
    start(&desk, "Outer.class");
    expect_title(&desk, "Outer.class - magic - jvmscope");
    for (int i = 0; i < 2; i++) {
        click(&desk, "+1");
        click(&desk, "Save a copy");
    }
    assert_true(g_file_get_contents("changed-2/Outer.class", &saved, NULL, NULL));
    assert_int_equal((uint8_t)saved[0], 0xcc);
    g_autoptr(GBytes) original = files_read("Outer.class", &error);
    assert_true(g_bytes_equal(original, bytes) && g_chdir(home) == 0);
    files_remove_tree(folder);
}

static void check_text(char *text) {
    assert_true(g_utf8_validate(text, -1, NULL));
    g_free(text);
}

static void check_inspection(Inspection *inspection, GRand *random) {
    const Structure *structure = &inspection->structure;
    uint32_t end = 0;
    for (uint32_t i = 1; i < structure->items->len; i++) {
        const ClassItem *item = structure_item(structure, i);
        assert_int_equal(item->offset, end);
        if (!form_has_parts(item->format->form)) end += item->size;
        if (item->size && !form_has_parts(item->format->form))
            assert_ptr_equal(structure_leaf_at(structure, item->offset), item);
        if (g_rand_int_range(random, 0, 8) && !item_is_wrong(structure, item)) continue;
        check_text(item_title(structure, item));
        check_text(item_sentence(structure, item, item->offset));
    }
    assert_int_equal(end, structure->bytes.size);
    check_text(class_verdict_sentence(&inspection->verdict));
    int method = inspection->verdict.method;
    if (method < 0) return;
    inspection_verify(inspection, method, UINT32_MAX);
    assert_non_null(inspection->verification.fault);
    check_text(inspection_sentence(inspection));
}

TEST(any_bytes_have_a_structure_that_covers_each_once) {
    g_auto(RunOptions) options = {0};
    g_autoptr(ClassSet) classes = open_sample(&options);
    g_auto(Error) error = {0};
    g_autoptr(Inspection) inspection = inspection_open(classes, &(InspectorOptions){0}, &error);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    uint32_t size = (uint32_t)inspection->structure.bytes.size, refused = 0;
    for (int round = 0; round < 600; round++) {
        inspection_select_byte(inspection,
                               (uint32_t)g_rand_int_range(random, round % 4 ? (int)size / 2 : 0, (int)size));
        inspection_change(inspection, (uint8_t)g_rand_int(random));
        check_inspection(inspection, random);
        refused += inspection->verdict.method >= 0;
        while (round % 2 && inspection->changes->len) inspection_undo(inspection);
    }
    assert_true(refused > 50);
    assert_null(inspection->verdict.error);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bytes_and_items_select_each_other_and_an_index_is_a_link),
        cmocka_unit_test(a_changed_byte_is_refused_until_it_is_undone),
        cmocka_unit_test(a_run_leads_to_its_class_files_and_back),
        cmocka_unit_test(a_class_without_main_opens_and_its_copy_is_saved_apart),
        cmocka_unit_test(any_bytes_have_a_structure_that_covers_each_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
