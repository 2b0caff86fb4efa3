/* One question of a worksheet. It is posed at a step of a run, and then follows the run until the VM has
 * answered it. Its text is in the current language, with backticks around code. */
#pragma once

#include "lessons/probe.h"
#include "ui/views/tables.h"

/* A step of the run, as the questions see it. */
typedef struct {
    const Model *model;
    const ModelFrame *frame;   /* NULL unless the program's own bytecode is running, or calls the JDK */
    const char *const *source; /* of that frame; may be NULL */
} RunState;

typedef struct ExerciseKind ExerciseKind;

typedef struct {
    const ExerciseKind *kind;
    uint64_t site;            /* the instruction that it is posed at; a loop has one site for many steps */
    uint64_t random;          /* drawn from the seed */
    uint64_t asked, answered; /* the steps of its two pictures */

    char *question;
    char **choices;     /* NULL if the answer is typed */
    char **answers;     /* the right choices; or the answer, and then the other ways of writing it */
    char **explanation; /* its paragraphs */
    char *rings[2];     /* a highlight for each picture, or NULL */

    /* All questions are on one page, so a later picture could answer this one. Any does up to the first of
     * these steps. Up to the second, one does if the facts that it has `shown` include all that are
     * `telling`. */
    uint64_t in_sight_until, tells_until;
    GPtrArray *shown, *telling;

    /* Where it was posed: */
    ThreadId thread;
    uint32_t depth, pc, collections;
    int line;

    /* What its kind notes on the way: */
    char **locals;
    uint32_t frames_at_first, most_frames;
    uint64_t console_start;
    bool is_worked_out;
    GArray *objects;
} Exercise;

typedef enum { EXERCISE_OPEN, EXERCISE_ANSWERED, EXERCISE_DROPPED } ExerciseState;

typedef enum {
    REPLY_VALUES, /* typed; only its words and numbers count */
    REPLY_TEXT,   /* typed; its signs count too */
    REPLY_ONE,
    REPLY_SOME,
} Reply;

struct ExerciseKind {
    const char *name;
    Reply reply;

    bool (*pose)(Exercise *exercise, const RunState *now); /* false if it does not suit this step */
    ExerciseState (*follow)(Exercise *exercise, const RunState *now); /* at each later one */
    uint64_t most_steps; /* of the program's, that a student can be asked to think through */

    ViewKind view;
    const char *panels[MOST_SLIDE_COLUMNS][MOST_PANELS_IN_COLUMN];
    const char *answer_panel; /* joins the first column in the answer's picture; may be NULL */
    bool shows_heap;
    bool is_last_resort; /* only for a program that gives too few others */
};

extern const ExerciseKind operands_exercise, jump_exercise, height_exercise; /* instructions.c */
extern const ExerciseKind value_exercise, output_exercise, frames_exercise;  /* lines.c */
extern const ExerciseKind survivors_exercise, reachable_exercise, promotion_exercise,
    allocation_exercise;                  /* heap.c */
extern const ExerciseKind catch_exercise; /* exceptions.c */

void exercise_clear(Exercise *exercise);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Exercise, exercise_clear)

/* ---- For the kinds ---- */

/* Adds to a list that ends with NULL, or is NULL. */
void text_list_add(char ***list, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Sets the answers to what a probe finds, and gives the first. NULL if it finds nothing. */
const char *exercise_ask(Exercise *exercise, const RunState *now, const char *probe);

/* Whether the frame that it was posed in stands before an instruction. */
bool exercise_is_back(const Exercise *exercise, const RunState *now);

bool is_at_return(const RunState *now); /* it must have a frame */

/* Whether a whole line of the source is next, and is one that the code goes through in one piece. */
bool is_at_line_start(const RunState *now);

/* Whether a student can tell what this step does: it is not another thread's, and no call that may give
 * anything. */
bool exercise_can_foresee(const Exercise *exercise, const RunState *now);

/* For a question about the line that it was posed at. It is answered once that has run, in the same frame. */
ExerciseState exercise_follow_line(const Exercise *exercise, const RunState *now);

/* ---- Facts ---- */

/* Notes what the question's picture shows: "sum=55" and "55" for a variable, "frames=3", and with the heap
 * also "heap", "#12" and "#12 Eden". */
void exercise_note_shown(Exercise *exercise, const RunState *now);
bool exercise_shows(const Exercise *exercise, const char *fact);
void exercise_add_telling(Exercise *exercise, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool exercise_gives_away(const Exercise *later, const Exercise *earlier);

/* The words and the numbers in a text. Free them with g_strfreev. */
char **words_in(const char *text);

/* How many of its frames run the program's own methods. */
uint32_t own_frame_count(const ModelThread *thread);
