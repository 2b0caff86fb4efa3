/* Asking why with the mouse, and the panels that answer. */
#include "app/cli/options.h"
#include "support/check.h"
#include "support/picture_checks.h"
#include "viewer/player.h"

typedef struct {
    Options options;
    Player *player;
    double now;
} Lectern;

static void lectern_free(Lectern *lectern) {
    player_free(lectern->player);
    options_clear(&lectern->options);
    g_free(lectern);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lectern, lectern_free)

static void settle(Lectern *lectern) {
    do player_update(lectern->player, lectern->now += 1);
    while (!isinf(player_next_update(lectern->player)));
}

static Lectern *open_at(const char *command_line, const char *point) {
    Lectern *lectern = g_new0(Lectern, 1);
    g_auto(GStrv) words = g_strsplit(command_line, " ", 0);
    g_auto(Error) error = {0};
    assert_true(options_parse(&lectern->options, words, &error));
    lectern->player = player_new(&lectern->options.run, &lectern->options.picture, &error);
    settle(lectern);
    assert_true(player_go_to_point(lectern->player, point, &error));
    settle(lectern);
    return lectern;
}

static const Item *shown(const Lectern *lectern, const char *text) {
    const Item *item = picture_find_text(player_picture(lectern->player), text);
    if (!item) fail_msg("\"%s\" is not shown", text);
    return item;
}

static void give(Lectern *lectern, Input input) {
    player_handle(lectern->player, input, lectern->now);
    settle(lectern);
}

static void click_at(Lectern *lectern, Position position) {
    float scale = screen_scale(player_screen(lectern->player));
    give(lectern, (Input){.kind = INPUT_PRESS, .position = {position.x * scale, position.y * scale}});
}

static void click_on(Lectern *lectern, const char *text) {
    click_at(lectern, rect_center(shown(lectern, text)->rect));
}

/* The last of the frame's cells that shows this value. */
static Rect cell_with(const Lectern *lectern, const char *value) {
    const DrawList *list = player_picture(lectern->player)->list;
    Rect stack = draw_list_find(list, key_of("pane", PANE_STACK))->rect;
    for (size_t i = list->groups->len; i-- > 0;) {
        const Group *group = draw_list_group(list, i);
        if (g_strcmp0(group->value, value) == 0 && rect_overlaps(group->rect, stack)) return group->rect;
    }
    fail_msg("no slot holds %s", value);
    return stack;
}

static void follow(Lectern *lectern, const char *value, const char *sentence) {
    click_at(lectern, rect_center(cell_with(lectern, value)));
    shown(lectern, sentence);
}

TEST(clicks_follow_a_value_to_its_source_and_back) {
    g_autoptr(Lectern) lectern = open_at("classes/Frames.java", "Frames.compute@12");
    uint64_t start = player_model(lectern->player)->step;
    follow(lectern, "30", "Copies 30 from local slot 3");
    follow(lectern, "30", "Pops 30 and stores it");
    follow(lectern, "30", "3 × 10 = 30");
    follow(lectern, "10", "Pushes the constant 10");
    shown(lectern, "10 comes from this step.");
    click_on(lectern, "Return to step");
    assert_int_equal(player_model(lectern->player)->step, start);
    assert_null(picture_find_text(player_picture(lectern->player), "comes from"));

    Rect reference = cell_with(lectern, "#3");
    click_at(lectern, (Position){rect_right(reference) - 2, rect_center(reference).y});
    assert_int_equal(player_screen(lectern->player)->view.selected, 3);
    assert_int_equal(player_model(lectern->player)->step, start);
    shown(lectern, "Local variable of Frames.main");
}

static size_t count_path_arrows(const Lectern *lectern) {
    const DrawList *list = player_picture(lectern->player)->list;
    size_t count = 0;
    for (size_t i = 0; i < list->items->len; i++) {
        const Item *item = draw_list_item(list, i);
        count += item->layer == LAYER_ARROWS && item->style.stroke_width > 2.5F;
    }
    return count;
}

static void check_layouts(Lectern *lectern) {
    static const int sizes[][2] = {{680, 500}, {1024, 768}, {1600, 900}};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        player_resize(lectern->player, sizes[i][0], sizes[i][1]);
        for (const char *key = "13"; *key; key++) {
            give(lectern, (Input){.kind = INPUT_KEY, .key = (uint32_t)*key});
            g_autofree char *flaw = picture_find_flaw(player_picture(lectern->player));
            if (flaw) fail_msg("%s in view %c at %d", flaw, *key, sizes[i][0]);
        }
    }
}

TEST(the_table_leads_to_a_leak_and_its_story_to_each_step) {
    g_autoptr(Lectern) lectern =
        open_at("--view threads -Xmn16k -Xmx1m tests/scenes/Leak.java 100", "Leak.java:29");
    give(lectern, (Input){.kind = INPUT_KEY, .key = 'a'});
    click_on(lectern, "By allocation site");
    assert_true(shown(lectern, "Leak.java:10")->rect.y < shown(lectern, "Leak.java:22")->rect.y);
    click_on(lectern, "Leak.java:10");
    check_layouts(lectern);
    click_at(lectern,
             (Position){shown(lectern, "oldest")->rect.x + 100, shown(lectern, "oldest")->rect.y + 4});
    shown(lectern, "Static field of the class Leak");
    assert_int_equal(count_path_arrows(lectern), 5);
    check_layouts(lectern);

    click_on(lectern, "GC(0), young");
    const Model *model = player_model(lectern->player);
    assert_true(model_is_at(model, EVENT_GC_MOVE));
    assert_int_equal(model->current.gc_move.object, player_screen(lectern->player)->view.selected);
    click_on(lectern, "Allocated in Eden");
    shown(lectern, "allocates a new byte[200]");
    shown(lectern, "not allocated yet");
    shown(lectern, "Promoted to Old");
    give(lectern, (Input){.kind = INPUT_KEY, .key = KEY_ESCAPE});
    assert_null(picture_find_text(player_picture(lectern->player), "Life story"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clicks_follow_a_value_to_its_source_and_back),
        cmocka_unit_test(the_table_leads_to_a_leak_and_its_story_to_each_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
