/* A workbench without SDL, with made-up input on a made-up clock. */
#pragma once

#include "app/cli/options.h"
#include "support/check.h"
#include "workbench/workbench.h"

typedef struct {
    Options options;
    Workbench *workbench;
    double now;
} Desk;

static inline void desk_clear(Desk *desk) {
    workbench_free(desk->workbench);
    options_clear(&desk->options);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Desk, desk_clear)

static inline bool title_has(const Desk *desk, const char *part) {
    g_autofree char *title = workbench_title(desk->workbench);
    return strstr(title, part);
}

static inline bool shows_gallery(const Desk *desk) {
    return !title_has(desk, " - ");
}

/* The gallery does not rest until it has all its thumbnails, so that is not waited for. */
static inline void settle(Desk *desk) {
    do {
        desk->now += 0.25;
        workbench_update(desk->workbench, desk->now);
    } while (!shows_gallery(desk) && workbench_next_update(desk->workbench) < desk->now + 0.03);
}

static inline void start(Desk *desk, const char *line) {
    g_auto(Error) error = {0};
    g_auto(GStrv) words = NULL;
    size_t command = g_str_has_prefix(line, "class ") ? strlen("class ") : 0;
    g_autofree char *whole = g_strdup_printf("%.*s--size 1024x768 %s", (int)command, line, line + command);
    *desk = (Desk){0};
    assert_true(g_shell_parse_argv(whole, NULL, &words, NULL) &&
                options_parse(&desk->options, words, &error));
    desk->workbench =
        workbench_new(&desk->options.run, &desk->options.picture, &desk->options.lesson,
                      desk->options.command == COMMAND_CLASS ? &desk->options.inspector : NULL, &error);
    assert_non_null(desk->workbench);
    settle(desk);
}

static inline void give(Desk *desk, Input input) {
    workbench_handle(desk->workbench, input, desk->now);
    settle(desk);
}

static inline void press(Desk *desk, uint32_t key) {
    give(desk, (Input){.kind = INPUT_KEY, .key = key});
}
