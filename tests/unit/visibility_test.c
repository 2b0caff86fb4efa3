/* The memory model in the window, and what a recording may say of it. */
#include "app/page/request.h"
#include "model/folding/fold.h"
#include "model/threads/races.h"
#include "model/validation/rules.h"
#include "support/desk.h"

static void go_to_read(Desk *desk, const char *line) {
    type_point(desk, line);
    step_after(desk, KEY_RIGHT);
    assert_true(model_is_at(model_of(desk), EVENT_READ));
}

static void click_and_settle(Desk *desk, const char *text) {
    assert_shown(desk, text);
    click_on(desk, text);
    settle(desk);
}

static void act(Desk *desk, Action action) {
    player_act(desk->player, action, desk->now);
    settle(desk);
}

/* What the address of a page would say, had it opened the program with --memory x86. */
static char *in_address(Desk *desk, const char *member) {
    cJSON *request = cJSON_Parse("{\"flags\": \"--memory x86\"}");
    Session *session = player_session(desk->player);
    cJSON *place = request_of_place(request, session, session, view_of(desk));
    char *text = g_strdup(cJSON_GetStringValue(cJSON_GetObjectItem(place, member)));
    cJSON_Delete(request);
    cJSON_Delete(place);
    return text;
}

/* Takes a step, and tells whether that value travels in it. */
static bool travels(Desk *desk, const char *value) {
    const Screen *screen = player_screen(desk->player);
    g_autoptr(Picture) before = screen_picture(screen, player_session(desk->player));
    step_after(desk, KEY_RIGHT);
    g_autoptr(DrawList) moving = picture_between(before, player_picture(desk->player), 0.5F,
                                                 screen_theme(screen), &screen->fonts->ruler);
    for (size_t i = 0; i < moving->items->len; i++) {
        const Item *item = draw_list_item(moving, i);
        if (item->layer == LAYER_FLYING && item->kind == ITEM_TEXT && g_str_equal(item->text, value))
            return true;
    }
    return false;
}

TEST(a_value_is_picked_and_the_model_is_changed) {
    g_auto(Desk) desk;
    start(&desk, "classes/lessons/Message.java", NULL);
    press(&desk, '5');
    step_after(&desk, KEY_SHIFT | 'm');
    assert_shown(&desk, "Main memory");
    press(&desk, 'h');
    press(&desk, KEY_UP);
    press(&desk, KEY_LEFT);
    step_after(&desk, KEY_ENTER);
    assert_int_equal(model_of(&desk)->memory.state.model, MEMORY_JAVA);
    go_to_read(&desk, "Message.java:11");
    uint64_t read = model_of(&desk)->step;
    assert_shown(&desk, "reader sees false: nothing orders writer's ready = true before this read.");
    click_and_settle(&desk, "writer, line 7");
    assert_int_equal(model_of(&desk)->step, read);
    assert_shown(&desk, "reader sees true, by luck");
    assert_text(in_address(&desk, "flags"), "--memory=java");
    g_autofree char *choice = g_strdup_printf("%" PRIu64 ":1", read);
    assert_text(in_address(&desk, "threads"), choice);
    assert_true(travels(&desk, "true"));
    assert_shown(&desk, "if (ready) {");

    go_to_read(&desk, "Message.java:12");
    assert_shown(&desk, "reader sees 0: nothing orders writer's data = 42 before this read.");
    step_after(&desk, 'n');
    assert_shown(&desk, "reader sees 42");
    step_after(&desk, 'n');
    step_after(&desk, KEY_RIGHT);
    assert_shown(&desk, "data → 0");
    assert_shown(&desk, "2 found");
    press(&desk, '6');
    step_after(&desk, KEY_RIGHT);
    assert_shown(&desk, "reader sees 0: nothing orders");

    press(&desk, '5');
    act(&desk, (Action){.kind = ACTION_GO_TO_STEP, .subject = read});
    assert_shown(&desk, "reader sees true, by luck");
    assert_null(picture_find_text(player_picture(desk.player), "Data races"));

    click_and_settle(&desk, "x86");
    type_point(&desk, "Message.java:7");
    assert_shown(&desk, "Store buffer");
    bool has_drained = false;
    while (!has_drained && model_of(&desk)->phase != MODEL_ENDED) has_drained = travels(&desk, "42");
    assert_true(has_drained);
}

TEST(an_edge_brings_a_value_and_lights_what_is_before) {
    g_auto(Desk) desk;
    start(&desk, "--memory=java", "classes/lessons/Handoff.java");
    press(&desk, '5');
    type_point(&desk, "Handoff.read");
    assert_int_equal(picture_count_arrows(player_picture(desk.player)), 2);
    assert_true(travels(&desk, "42"));
    assert_int_equal(picture_count_arrows(player_picture(desk.player)), 3);

    g_autoptr(GArray) graph = model_action_graph(model_of(&desk));
    g_autofree bool *is_before = graph_nodes_before(graph, (int)graph->len - 1);
    for (int i = 0; i + 1 < (int)graph->len; i++)
        assert_int_equal(is_before[i], graph_node(graph, i)->action.kind != SYNC_END);
}

TEST(eight_threads_leave_no_flaw) {
    enum { STRIDE = 37 };
    g_auto(Desk) desk;
    start(&desk, "tests/scenes/Workers.java", NULL);
    press(&desk, '5');
    for (MemoryModelId model = 0; model < MEMORY_MODEL_COUNT; model++) {
        act(&desk, (Action){.kind = ACTION_MEMORY_MODEL, .subject = model});
        player_resize(desk.player, model == MEMORY_X86 ? 680 : 1024, model == MEMORY_X86 ? 500 : 768);
        for (uint64_t step = STRIDE; model_of(&desk)->phase != MODEL_ENDED; step += STRIDE) {
            act(&desk, (Action){.kind = ACTION_GO_TO_STEP, .subject = step});
            g_autofree char *flaw = picture_find_flaw(player_picture(desk.player));
            if (flaw) fail_msg("%s, step %" PRIu64 ": %s", memory_model_name(model), step, flaw);
        }
        g_autoptr(GPtrArray) races = model_distinct_races(model_of(&desk));
        assert_int_equal(races->len, 3);
    }
}

TEST(a_recording_is_held_to_the_bounds_and_may_name_what_is_gone) {
    g_autoptr(Model) model = model_new();
    g_autoptr(Validator) validator = validator_new(SIZE_MAX);
    validator->model = model;
    static const Version versions[MOST_VERSIONS + 1];
    const uint8_t *bytes = (const uint8_t *)versions, names[] = "Main\0x\0Ann\0Bob";
    const Event unsound[] = {
        {EVENT_VERSIONS, {bytes, sizeof versions}, .versions = {1, 12, 'I'}},
        {EVENT_VERSIONS, {bytes, sizeof *versions - 1}, .versions = {1, 12, 'I'}},
        {EVENT_VERSIONS, {bytes, sizeof *versions}, .versions = {1, 12, 'V'}},
        {EVENT_READ, {bytes, sizeof *versions}, .read = {.type = 'I'}},
        {EVENT_READ, {bytes, 2 * sizeof *versions}, .read = {.type = 'I', .chosen = 2}},
        {EVENT_ACTION, .action = {.kind = SYNC_READ}},
        {EVENT_RACE, {names, sizeof names - 1}, .race = {0}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(unsound); i++)
        assert_false(memory_event_is_sound(validator, &unsound[i]));

    ActionSite nowhere = {5, 99, 12345, .pc = 77};
    const Event sound[] = {
        {EVENT_ACTION,
         .action = {nowhere, SYNC_WRITE, .object = 7, .type = 'J', .value = 3, .has_edge = true}},
        {EVENT_RACE, {names, sizeof names}, .race = {.object = 7, .first = nowhere, .second = nowhere}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(sound); i++) {
        assert_true(memory_event_is_sound(validator, &sound[i]));
        model_fold(model, &sound[i]);
    }
    g_autoptr(GArray) graph = model_action_graph(model);
    assert_text(spell_action(model, graph_node(graph, 0)), "#7.? = 3");
    assert_text(spell_race(model, memory_race(&model->memory, 0)),
                "A data race on x: nothing orders Ann's read and Bob's read.");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_value_is_picked_and_the_model_is_changed),
        cmocka_unit_test(an_edge_brings_a_value_and_lights_what_is_before),
        cmocka_unit_test(eight_threads_leave_no_flaw),
        cmocka_unit_test(a_recording_is_held_to_the_bounds_and_may_name_what_is_gone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
