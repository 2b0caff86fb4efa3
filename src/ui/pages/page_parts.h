/* What the pages that show no run have in common: the gallery, the file chooser and a banner. Their scene has
 * no model, so they may use the widgets but no panel. */
#pragma once

#include "ui/panels/panels.h"

#define PAGE_MARGIN 24.0F

/* Begins a picture. Close it with page_end. */
Scene page_begin(const View *view, const Theme *theme, const Ruler *ruler, Rect bounds);
Picture *page_end(Scene *scene);

/* Each of these cuts its room off `rest`. The header also paints the ground of the page. */
void take_page_header(Scene *scene, Rect *rest, const char *title);
Rect take_page_sidebar(Scene *scene, Rect *rest);

typedef struct {
    const char *keys, *meaning;
} KeyHint;

/* As many as fit, in the middle of the row. */
void take_page_footer(Scene *scene, Rect *rest, const KeyHint *hints, size_t count);

void take_sidebar_heading(Scene *scene, Rect *rest, const char *text);

/* A sentence in a font of that size, after a badge if there is room. */
void draw_page_strip(Scene *scene, Rect area, const char *badge, Tone tone, const char *sentence, float size);

/* The ground of a row that can be clicked. Returns the room inside. */
Rect draw_choice_row(Scene *scene, Rect row, bool is_chosen, Action action);

/* What a page means by a click: `verb` is its own business. */
static inline Action page_action(uint64_t verb, size_t index) {
    return (Action){ACTION_PAGE, verb, (int64_t)index};
}

/* ---- A banner ---- */

/* A word from the workbench to the user, over whatever the window shows. */

/* The first keys to know, for someone who has never run a program here. */
void banner_of_first_keys(Scene *scene, Rect window);

void banner_of_problem(Scene *scene, Rect window, const char *problem);

/* ---- Above two runs ---- */

/* The top of a window with two runs: one header for both, and each run's flags above its half. */

float pair_bar_height(const View *view);

enum { BOTH_SIDES = -1 };

typedef struct {
    const char *flags[2];
    const Model *models[2];
    int shown; /* the run that a small screen has room for, or BOTH_SIDES */
} PairBar;

/* The verbs of its clicks, whose index is a run's. */
enum { PAIR_CHANGE_FLAGS, PAIR_SHOW };

void pair_bar_draw(Scene *scene, Rect area, const PairBar *bar);
