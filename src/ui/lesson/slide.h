/* One picture of a lesson: a few panels, enlarged for the back row, with a caption below them. */
#pragma once

#include "ui/lesson/arrangement.h"
#include "ui/lesson/highlight.h"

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

    /* What would give away the answer to the question: */
    bool hides_garbage;
    Concealment concealment;

    const char *versus_flags;      /* NULL unless there are two sides */
    const Model *versus_model;     /* likewise */
    Side side;                     /* the picture of the second has nothing but its half of the panels, */
    const Picture *versus_picture; /* and that of the first takes it in */

    bool has_controls, shows_keys;
    size_t chosen_key; /* a row of the list of keys */
    bool is_bare;      /* only the panels, for a page that sets the text itself */
    float part_width;  /* if not 0, only one panel of one side, laid out in this width and enlarged to fit */
    bool is_still;     /* nobody can scroll it */
};

void slide_draw(const Slide *slide, Scene *scene, Rect bounds);

/* The lines, which end with NULL, keep their numbers. */
const char *const *source_without_comments(const char *const *source, Arena *arena);
