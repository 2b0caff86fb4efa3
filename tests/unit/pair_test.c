/* Two runs side by side stay at the same instruction, whatever the user does. */
#include "app/cli/options.h"
#include "replay/program/files.h"
#include "support/check.h"
#include "viewer/pair.h"

#include <glib/gstdio.h>

typedef struct {
    Options options;
    Perspective *perspective;
    double now;
} Desk;

static void desk_clear(Desk *desk) {
    desk->perspective->type->free(desk->perspective);
    options_clear(&desk->options);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Desk, desk_clear)

static const Model *model_of(const Desk *desk, size_t side) {
    return player_model(pair_player(desk->perspective, side));
}

static void settle(Desk *desk) {
    do desk->perspective->type->update(desk->perspective, desk->now += 1);
    while (!isinf(desk->perspective->type->next_update(desk->perspective)) &&
           model_of(desk, 0)->phase != MODEL_AWAITING_INPUT);
}

#define BY_FORM "serial" /* as after the key V */

static void start(Desk *desk, char *versus, char *program) {
    g_auto(Error) error = {0};
    char *words[] = {"--size",   "640x480", "-Xmn2k", "-Xmx8k", "-XX:SurvivorRatio=2",
                     "--versus", versus,    program,  NULL};
    *desk = (Desk){0};
    assert_true(options_parse(&desk->options, words, &error));
    if (g_str_equal(versus, BY_FORM)) desk->options.run.versus = "";
    desk->perspective = pair_new(&desk->options.run, &desk->options.picture, &error);
    settle(desk);
}

static void press(Desk *desk, uint32_t key) {
    desk->perspective->type->handle(desk->perspective, (Input){.kind = INPUT_KEY, .key = key}, desk->now);
    settle(desk);
}

TEST(the_earlier_collection_comes_first_and_the_other_run_waits) {
    g_auto(Desk) desk;
    start(&desk, "-Xmn1k", "classes/Ageing.java");
    const Model *left = model_of(&desk, 0), *right = model_of(&desk, 1);
    press(&desk, 'g');
    uint64_t step = left->step;
    assert_true(right->collecting.is_active && !left->collecting.is_active && right->step == step);
    while (right->collecting.is_active) {
        assert_int_equal(left->step, step);
        press(&desk, KEY_RIGHT);
    }
    press(&desk, KEY_RIGHT);
    assert_int_equal(left->step, step + 1);
    press(&desk, KEY_END);
    assert_true(left->phase == MODEL_ENDED && right->phase == MODEL_ENDED);
    assert_true(right->timeline.collection_count > left->timeline.collection_count);
}

TEST(playing_passes_from_one_run_to_the_other_and_back) {
    g_auto(Desk) desk;
    start(&desk, "-Xmn1k", "classes/CardTable.java");
    const Model *left = model_of(&desk, 0), *right = model_of(&desk, 1);
    desk.perspective->type->handle(desk.perspective, (Input){.kind = INPUT_KEY, .key = ' '}, desk.now);
    unsigned waits = 0;
    while (left->phase != MODEL_ENDED || right->phase != MODEL_ENDED) {
        double next = desk.perspective->type->next_update(desk.perspective);
        assert_false(isinf(next));
        desk.now = next > desk.now ? MAX(next, desk.now + 0.3) : desk.now;
        desk.perspective->type->update(desk.perspective, desk.now);
        waits +=
            right->collecting.moved_count > 0 && right->collecting.is_active && !left->collecting.is_active;
    }
    assert_true(waits > 0);
}

TEST(a_random_walk_keeps_them_at_the_same_instruction) {
    static const uint32_t keys[] = {KEY_RIGHT, KEY_RIGHT, KEY_LEFT, KEY_LEFT,        KEY_DOWN, KEY_UP,  'o',
                                    'g',       'g',       'f',      KEY_SHIFT | 'g', KEY_END,  KEY_HOME};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_auto(Desk) desk;
    start(&desk, "-Xmn1k", "classes/Ageing.java");
    for (int i = 0; i < 80; i++) {
        press(&desk, keys[g_rand_int_range(random, 0, G_N_ELEMENTS(keys))]);
        const Model *left = model_of(&desk, 0), *right = model_of(&desk, 1);
        assert_int_equal(model_program_steps(left), model_program_steps(right));
        if (left->phase != MODEL_ENDED && !left->collecting.is_active && !right->collecting.is_active)
            assert_int_equal(model_current_frame(left)->pc, model_current_frame(right)->pc);
    }
}

TEST(a_run_that_dies_early_lets_the_other_go_on) {
    g_auto(Desk) desk;
    start(&desk, "-Xmx4k", "classes/OutOfMemory.java");
    for (int i = 0; i < 2; i++) press(&desk, KEY_END);
    const Model *left = model_of(&desk, 0), *right = model_of(&desk, 1);
    assert_true(left->phase == MODEL_ENDED && right->phase == MODEL_ENDED);
    assert_true(model_program_steps(left) > model_program_steps(right));
}

TEST(a_line_is_typed_once_for_both) {
    g_auto(Desk) desk;
    start(&desk, "-Xmn1k", "tests/samples/EchoByte.java");
    press(&desk, KEY_END);
    desk.perspective->type->handle(desk.perspective, (Input){.kind = INPUT_TEXT, .text = "汉\n"}, desk.now);
    while (model_of(&desk, 0)->phase != MODEL_ENDED) settle(&desk);
    for (size_t side = 0; side < 2; side++) assert_contains(model_of(&desk, side)->console.text->str, "230");
}

static void choose_collector(Desk *desk, const char *name) {
    const HeapForm *form = &player_screen(pair_player(desk->perspective, 1))->view.heap_form;
    while (form->chosen != SETTING_COLLECTOR) press(desk, KEY_UP);
    while (!g_str_equal(form->collectors[form->collector], name)) press(desk, KEY_RIGHT);
    press(desk, KEY_ENTER);
    assert_string_equal(model_of(desk, 0)->heap.shape.collector, "serial");
    assert_string_equal(model_of(desk, 1)->heap.shape.collector, name);
}

TEST(the_form_gives_the_second_run_another_collector) {
    const char *const names[] = {"g1", "copying"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_auto(Desk) desk;
        start(&desk, BY_FORM, "classes/Ageing.java");
        choose_collector(&desk, names[i]);
    }
}

static const Zone *pause_in_chart(const Desk *desk, int side) {
    const GArray *zones = desk->perspective->type->front(desk->perspective).picture->zones;
    for (guint i = 0; i < zones->len; i++) {
        const Zone *zone = &g_array_index(zones, Zone, i);
        if (zone->action.kind == ACTION_GO_TO_STEP && zone->action.index == side) return zone;
    }
    return NULL;
}

TEST(a_click_on_a_pause_in_the_chart_takes_both_runs_there) {
    g_auto(Desk) desk;
    start(&desk, "-Xmn1k", "classes/Ageing.java");
    assert_null(pause_in_chart(&desk, 1));
    desk.perspective->type->resize(desk.perspective, 1024, 768);
    press(&desk, KEY_END);
    const Zone *pause = pause_in_chart(&desk, 1);
    assert_non_null(pause);
    desk.perspective->type->handle(
        desk.perspective, (Input){.kind = INPUT_PRESS, .position = rect_center(pause->rect)}, desk.now);
    settle(&desk);
    assert_true(model_is_at(model_of(&desk, 1), EVENT_GC_BEGIN));
    assert_int_equal(model_program_steps(model_of(&desk, 0)), model_program_steps(model_of(&desk, 1)));
}

TEST(record_takes_in_both_runs) {
    g_autofree char *root = g_get_current_dir(), *folder = g_dir_make_tmp(NULL, NULL), *still = NULL;
    g_autofree char *program = g_build_filename(root, "classes/Ageing.java", NULL);
    assert_int_equal(g_chdir(folder), 0);
    Desk desk;
    start(&desk, "-Xmn1k", program);
    press(&desk, 'g');
    press(&desk, 'r');
    press(&desk, '1' + FORMAT_SVG);
    desk_clear(&desk);
    assert_true(g_file_get_contents("Ageing-1.svg", &still, NULL, NULL));
    assert_int_equal(g_chdir(root), 0);
    files_remove_tree(folder);
    assert_contains(still, "GC(0)");
    assert_contains(still, "Pops #");
    assert_contains(still, "-Xmn1k");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_earlier_collection_comes_first_and_the_other_run_waits),
        cmocka_unit_test(playing_passes_from_one_run_to_the_other_and_back),
        cmocka_unit_test(a_random_walk_keeps_them_at_the_same_instruction),
        cmocka_unit_test(a_run_that_dies_early_lets_the_other_go_on),
        cmocka_unit_test(a_line_is_typed_once_for_both),
        cmocka_unit_test(the_form_gives_the_second_run_another_collector),
        cmocka_unit_test(a_click_on_a_pause_in_the_chart_takes_both_runs_there),
        cmocka_unit_test(record_takes_in_both_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
