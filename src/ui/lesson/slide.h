/* One picture of a lesson: a few panels, enlarged for the back row, with a caption below them. */
#pragma once

#include "ui/lesson/arrangement.h"
#include "ui/lesson/highlight.h"

typedef enum {
    SLIDE_OPENING,
    SLIDE_STOP,
    SLIDE_TEXT, /* a stop without a program */
    SLIDE_CLOSING,
    SLIDE_ASIDE, /* only the bar, which stands above the program while the user explores it */
} SlideKind;

/* A lesson may show a second run of its program beside the first, with more flags. */
typedef enum { SIDE_OWN, SIDE_VERSUS, SIDE_COUNT } Side;

enum { MOST_CHOICES = 8 };

/* What a choice is, in whatever order a language puts them. The wrong ones count on from the last. */
enum { CHOICE_NONE, CHOICE_RIGHT, CHOICE_WRONG };

typedef struct {
    char *text;
    char *why; /* it is wrong; may be NULL */
    size_t id;
} AnswerChoice;

/* What the class has made of a stop's question. */
typedef struct {
    size_t choice; /* its id */
    bool is_answer_seen;
} Vote;

/* Text that it does not have is NULL. In a caption, backticks mark code. */
struct Slide {
    SlideKind kind;
    const char *chapter, *title;
    size_t number, stop_count; /* the opening is number 0, and the closing comes after the last stop */
    const bool *is_corrected;  /* for each stop */

    const char *caption; /* on the opening the summary, and on the closing a line for each point */
    const char *question, *question_label;
    const char *answer;     /* to the question of an earlier stop, */
    const char *asked;      /* which is repeated if that lies far back, or there is room */
    const char *correction; /* how the run differs from what the caption says */
    const char *failure;    /* on the opening, why the lesson cannot be given */
    const char *note;       /* at the foot of the opening and the closing */

    const Vote *votes; /* for each stop; NULL where nobody can vote */
    const AnswerChoice *choices;
    size_t choice_count;
    const AnswerChoice *picked; /* one of those, or NULL */
    bool withholds_verdict;     /* on that, since the answer comes later */
    const AnswerChoice *given;  /* what was picked when `asked` was, or NULL */

    const char *notes; /* the speaker's */
    bool has_any_notes, shows_notes;

    const char *heading, *text, *alt; /* of a slide of text, */
    Image *image;
    bool stacks_choices; /* one to a row */

    Arrangement arrangement;
    const Highlight *highlights;
    size_t highlight_count;
    bool hides_comments; /* of the source, as it does anyway while a question is open */

    /* What would give away the answer to its question, or to an earlier one that is still open: */
    bool is_question_open, hides_garbage;
    const Concealment *concealments;
    size_t concealment_count;

    const char *versus_flags;      /* NULL unless there are two sides */
    const Model *versus_model;     /* likewise */
    Side side;                     /* the picture of the second has nothing but its half of the panels, */
    const Picture *versus_picture; /* and that of the first takes it in */

    bool has_controls, shows_keys;
    size_t chosen_key;   /* a row of the list of keys */
    bool has_small_text; /* it is for no projector: a thumbnail, or a worksheet */
    bool is_bare;        /* only the panels, for a page that sets the text itself */
    float part_width; /* if not 0, only one panel of one side, laid out in this width and enlarged to fit */
    bool is_still;    /* nobody can scroll it */
};

void slide_draw(const Slide *slide, Scene *scene, Rect bounds);

/* The lines, which end with NULL, keep their numbers. */
const char *const *source_without_comments(const char *const *source, Arena *arena);
