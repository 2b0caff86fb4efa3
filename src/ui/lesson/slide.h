/* One picture of a lesson: a few panels, enlarged for the back row, with a caption below them. */
#pragma once

#include "ui/lesson/highlight.h"
#include "ui/views/tables.h"

/* ---- Arrangements ---- */

/* Which panels a slide shows: columns from left to right, each with its panels from the top. */

/* Unused places are NULL, and come last. */
typedef struct {
    const LonePanel *panels[MOST_SLIDE_COLUMNS][MOST_PANELS_IN_COLUMN];
    float zoom; /* times the size at which they would just fit; 0 for 1 */
} Arrangement;

/* The main panels of a view. */
Arrangement arrangement_of_view(ViewKind kind);

/* Counted column by column; NULL beyond the last. */
const LonePanel *arrangement_panel(const Arrangement *arrangement, size_t index);

bool arrangement_has(const Arrangement *arrangement, const LonePanel *panel);

/* ---- Slide ---- */

typedef enum {
    SLIDE_OPENING,
    SLIDE_STOP,
    SLIDE_CLOSING,
    SLIDE_ASIDE, /* only the bar, which stands above the program while the user explores it */
} SlideKind;

/* A lesson may show a second run of its program beside the first, with more flags. */
typedef enum { SIDE_OWN, SIDE_VERSUS, SIDE_COUNT } Side;

/* Text that it does not have is NULL. In a caption, backticks mark code. */
struct Slide {
    SlideKind kind;
    const char *chapter, *title;
    size_t number, stop_count; /* the opening is number 0, and the closing comes after the last stop */
    const bool *is_corrected;  /* for each stop */

    const char *caption; /* on the opening the summary, and on the closing a line for each point */
    const char *question;
    const char *answer;     /* to the question of the stop before */
    const char *correction; /* how the run differs from what the caption says */
    const char *failure;    /* on the opening, why the lesson cannot be given */
    const char *note;       /* at the foot of the opening and the closing */

    Arrangement arrangement;
    const Highlight *highlights;
    size_t highlight_count;
    bool hides_comments; /* of the source, as it does anyway while a question is open */

    const char *versus_flags;      /* NULL unless there are two sides */
    Side side;                     /* the picture of the second has nothing but its half of the panels, */
    const Picture *versus_picture; /* and that of the first takes it in */

    bool has_controls, shows_keys;
    size_t chosen_key; /* a row of the list of keys */
    bool is_bare;      /* only the panels, for a page that sets the text itself */
};

void slide_draw(const Slide *slide, Scene *scene, Rect bounds);
