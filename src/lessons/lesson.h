/* A lesson as its file describes it: runs of programs, and stops along them. docs/lessons.md has the format.
 * The nodes of the file are kept, so that what goes wrong in a run can be blamed on its place too. */
#pragma once

#include "lessons/json_file.h"
#include "model/debugger/point.h"
#include "replay/program/run_options.h"
#include "ui/lesson/slide.h"

/* ---- Phrases ---- */

/* Text of a lesson, in each language that it has. In a stop's text, a probe in braces stands for what the VM
 * answers there: "Eden holds {used eden}." A brace that is meant as one is doubled. */

enum { PHRASE_MOST_CHARACTERS = 600 };

/* The strings of the file. All are NULL if it is absent. */
typedef struct {
    const cJSON *in[LANGUAGE_COUNT];
} Phrase;

/* In the current language if it has that, and otherwise in the other; NULL if it is absent. */
const char *phrase_text(Phrase phrase);

/* The probes in a text. Free them with g_strfreev. */
char **phrase_probes(const char *text);

/* `findings` holds the Findings by probe, and a question mark stands for one that it lacks. NULL if the
 * phrase is absent. Free it with g_free. */
char *phrase_fill(Phrase phrase, GHashTable *findings);

/* ---- Lessons ---- */

#define LESSON_MOST_BYTES (1 * MB)

enum {
    LESSON_MOST_STOPS = 200,
    LESSON_MOST_RUNS = 20,
    LESSON_MOST_STEPS = 2000000,
    STOP_MOST_HIGHLIGHTS = 8,
    STOP_MOST_DISTRACTORS = 7
};

typedef struct {
    const cJSON *node;  /* the program's or, if it is the one before, what has changed */
    char *program;      /* its path */
    const char *folder; /* the lesson's, to which it is confined */
    char **words;       /* its command line, from the flags to the arguments */
    const char *versus; /* the further flags of a second run beside it, or NULL */
    const char *input;  /* NULL if it has none */
} LessonRun;

typedef enum { PLAY_IF_NEAR, PLAY_ALWAYS, PLAY_NEVER } Play;

/* A wrong answer that a page offers. */
typedef struct {
    Phrase text;
    Phrase why; /* it is wrong; may be absent */
} Distractor;

/* A node that the file lacks is NULL. */
typedef struct {
    const cJSON *node;
    const LessonRun *run;

    /* The way here from the stop before, in this order: */
    const cJSON *thread; /* this thread is made to run */
    const cJSON *read;   /* or the read that is next is made to return this value */
    Point at;
    const cJSON *until; /* facts */
    uint64_t steps;
    Play play;

    ViewKind view;
    Arrangement arrangement;
    const cJSON *object, *class; /* to open in the panels that show one */
    bool follows_specification;
    Highlight highlights[STOP_MOST_HIGHLIGHTS];
    size_t highlight_count;

    Phrase caption, question;
    const cJSON *answer; /* the probe that answers the question at the next stop */
    Distractor distractors[STOP_MOST_DISTRACTORS];
    size_t distractor_count;
    Highlight concealed[STOP_MOST_HIGHLIGHTS]; /* parts of the picture that would show the answer */
    size_t concealed_count;
    const cJSON *facts;
} Stop;

typedef struct {
    JsonFile *file;
    char *name;
    Phrase chapter, title, summary, recap;
    bool hides_comments;
    bool is_packed; /* its runs have been recorded, and cannot be started */
    LessonRun runs[LESSON_MOST_RUNS];
    size_t run_count;
    Stop *stops;
    size_t stop_count;
    size_t cover; /* the stop that stands for it in the gallery */
} Lesson;

/* Finds every mistake that can be found without running anything. */
MUST_CHECK Lesson *lesson_read(const char *path, Error *error);

/* The same for the lesson in a pack. It takes over the file. */
MUST_CHECK Lesson *lesson_read_packed(JsonFile *file, Error *error);

void lesson_free(Lesson *lesson);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lesson, lesson_free)

/* The options of a run, on that JDK. Clear them even after a failure. */
MUST_CHECK bool lesson_run_options(const LessonRun *run, Side side, const char *jdk, RunOptions *options,
                                   Error *error);

/* Whether the way to it begins with a choice: see model_offers_choice. */
static inline bool stop_makes_choice(const Stop *stop) {
    return stop->thread || stop->read;
}

static inline Side run_side_count(const LessonRun *run) {
    return run->versus ? SIDE_COUNT : SIDE_VERSUS;
}

/* The probe whose finding at this stop answers the question of the stop before; or NULL. */
static inline const cJSON *lesson_answer_at(const Lesson *lesson, size_t stop) {
    return stop ? lesson->stops[stop - 1].answer : NULL;
}
