/* A player with made-up input on a made-up clock. */
#pragma once

#include "app/cli/options.h"
#include "support/check.h"
#include "support/picture_checks.h"
#include "viewer/player.h"

typedef struct {
    Options options;
    Player *player;
    double now;
} Desk;

static inline void desk_clear(Desk *desk) {
    player_free(desk->player);
    options_clear(&desk->options);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Desk, desk_clear)

static inline const Model *model_of(const Desk *desk) {
    return player_model(desk->player);
}

static inline const View *view_of(const Desk *desk) {
    return &player_screen(desk->player)->view;
}

static inline void tick(Desk *desk) {
    desk->now += 0.25;
    player_update(desk->player, desk->now);
}

static inline void settle(Desk *desk) {
    do tick(desk);
    while (!isinf(player_next_update(desk->player)));
}

/* The clock stands still while a line's sentence is sought, or playing would pass it by on a busy machine. */
static inline void await_text(Desk *desk, const char *text) {
    while (!picture_find_text(player_picture(desk->player), text)) {
        assert_int_not_equal(model_of(desk)->phase, MODEL_ENDED);
        const View *view = view_of(desk);
        if (view_steps_by_lines(view) && !view_line(view, model_of(desk)))
            player_update(desk->player, desk->now);
        else
            tick(desk);
    }
}

static inline void start(Desk *desk, char *program, char *argument) {
    g_auto(Error) error = {0};
    *desk = (Desk){0};
    assert_true(
        options_parse(&desk->options, (char *[]){"--size", "1024x768", program, argument, NULL}, &error));
    desk->player = player_new(&desk->options.run, &desk->options.picture, &error);
    assert_non_null(desk->player);
    settle(desk);
}

static inline void give(Desk *desk, Input input) {
    player_handle(desk->player, input, desk->now);
}

static inline void press(Desk *desk, uint32_t key) {
    give(desk, (Input){.kind = INPUT_KEY, .key = key});
}

static inline void click_on(Desk *desk, const char *text) {
    await_text(desk, text);
    Position center = rect_center(picture_find_text(player_picture(desk->player), text)->rect);
    give(desk, (Input){.kind = INPUT_PRESS, .position = center});
}

static inline void assert_shown(const Desk *desk, const char *text) {
    if (!picture_find_text(player_picture(desk->player), text)) fail_msg("\"%s\" is not shown", text);
    assert_null(picture_find_flaw(player_picture(desk->player)));
}

static inline uint64_t step_after(Desk *desk, uint32_t key) {
    press(desk, key);
    settle(desk);
    return model_of(desk)->step;
}

static inline void type_point(Desk *desk, const char *point) {
    press(desk, 'j');
    give(desk, (Input){.kind = INPUT_TEXT, .text = point});
    step_after(desk, KEY_ENTER);
}
