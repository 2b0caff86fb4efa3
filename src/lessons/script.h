/* What a run-through of a lesson has found: the step of each stop, and the VM's answers there. Runs repeat
 * exactly, so that is all it takes to go to any stop later, in any order. */
#pragma once

#include "lessons/lesson.h"
#include "lessons/probe.h"

/* A recording that holds a stop, in a script that has been packed. */
typedef struct {
    char *path;
    uint64_t first_step;
} StopRecording;

typedef struct {
    uint64_t steps[SIDE_COUNT];
    uint32_t chosen;      /* on leaving the stop before, or 0: see model_offers_choice */
    GHashTable *findings; /* by probe, the Findings that the stop's text needs */
    GArray *discrepancies;
    bool is_missed; /* the run does not get there, so it stands where the stop before did */
    StopRecording recordings[SIDE_COUNT];
} StopResult;

typedef struct {
    const Lesson *lesson;
    const char *jdk;     /* that it is run on; NULL for the usual one */
    StopResult *results; /* one for each stop */
    bool is_strict; /* its dry run fails at the first discrepancy, and tells the author what to correct */
} Script;

/* It borrows both, and is blank until its dry run. */
Script *script_new(const Lesson *lesson, const char *jdk);
void script_free(Script *script);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Script, script_free)

static inline StopResult *script_result(const Script *script, const Stop *stop) {
    return &script->results[stop_index(script->lesson, stop)];
}

/* The options of what leads to a stop: its recording if it has one, or else its run. Clear them even after a
 * failure. */
MUST_CHECK bool script_run_options(const Script *script, size_t stop, Side side, RunOptions *options,
                                   Error *error);

/* The VM's answer to a stop's question. NULL if it is not asked, or has not given one. */
const Finding *script_answer_to(const Script *script, size_t stop);

/* That or the lesson's own, in the current language; or NULL. Free it with g_free. */
char *script_answer_text(const Script *script, size_t stop);

/* A stop's text in the current language, with the VM's values; NULL where it has none. */
typedef struct {
    char *asked, *answer; /* the question of an earlier stop, and its answer */
    char *heading, *text, *caption, *question, *notes;
    char *correction; /* how the run differs from the stop. If it does, the caption may be false. */
} Words;

Words script_words(const Script *script, size_t stop);
void words_clear(Words *words);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Words, words_clear)

/* The warning that the recap needs if any stop has a correction, or NULL. Free it with g_free. */
char *script_closing_correction(const Script *script);

/* A moment of a presentation. Slide 0 is the opening, the stops count from 1, and the closing follows. */
typedef struct {
    size_t slide;
    size_t ahead; /* how many pictures of the way there are still to come; 0 once it is reached */
} Beat;

static inline bool script_is_stop(const Script *script, size_t slide) {
    return slide > 0 && slide <= script->lesson->stop_count;
}

/* The first picture of the way from the slide before, which is the slide itself if the way is not played. */
Beat script_first_beat(const Script *script, size_t slide);

/* How long each picture of that way lasts. */
double script_beat_seconds(const Script *script, size_t slide);

/* Of a stop. */
uint64_t script_step_at(const Script *script, Beat beat, Side side);
