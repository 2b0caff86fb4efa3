/* A lesson as its file describes it: runs of programs, and stops along them. docs/lessons.md has the format.
 * The nodes of the file are kept, so that what goes wrong in a run can be blamed on its place too. */
#pragma once

#include "lessons/phrase.h"
#include "model/debugger/point.h"
#include "replay/program/run_options.h"
#include "ui/lesson/slide.h"

#define LESSON_MOST_BYTES (1 * MB)

enum {
    LESSON_MOST_STOPS = 200,
    LESSON_MOST_RUNS = 20,
    LESSON_MOST_STEPS = 2000000,
    STOP_MOST_HIGHLIGHTS = 8,
    STOP_MOST_DISTRACTORS = 7,
    STOP_MOST_PHRASES = 6 + 2 * STOP_MOST_DISTRACTORS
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

/* A wrong answer that is offered. */
typedef struct {
    Phrase text;
    Phrase why; /* it is wrong; may be absent */
} Distractor;

/* A node that the file lacks is NULL. */
typedef struct Stop Stop;
struct Stop {
    const cJSON *node;
    const LessonRun *run; /* NULL as long as no program has been named */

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

    /* A slide of text shows these in place of the panels, and stays where the stop before it was. */
    bool is_text;
    Phrase heading, text;
    Phrase picture, alt;           /* the name of its file, and what it shows */
    Image *images[LANGUAGE_COUNT]; /* by the language of that name; a packed lesson has none */

    Phrase caption, question, notes;
    const cJSON *answer;   /* the probe that answers the question, */
    Phrase written_answer; /* unless the lesson does that itself */
    const Stop *answering; /* the later stop that gives the answer; NULL without a question */
    const Stop *asking;    /* the earlier one whose answer this gives, or NULL */
    Distractor distractors[STOP_MOST_DISTRACTORS];
    size_t distractor_count;
    Highlight concealed[STOP_MOST_HIGHLIGHTS]; /* parts of the picture that would show the answer */
    size_t concealed_count;
    const cJSON *facts;
};

typedef struct {
    JsonFile *file;
    char *name;
    Phrase chapter, title, summary, recap;
    Phrase notes; /* of the opening */
    bool hides_comments;
    bool is_packed; /* its runs have been recorded, and cannot be started */
    LessonRun runs[LESSON_MOST_RUNS];
    size_t run_count;
    Stop *stops;
    size_t stop_count;
    GHashTable *images; /* of its stops, by their files' paths */
    size_t cover;       /* the stop that stands for it in the gallery */
} Lesson;

/* Finds every mistake that can be found without running anything. */
MUST_CHECK Lesson *lesson_read(const char *path, Error *error);

/* The same for a file that has been parsed, and for the lesson in a pack. They take over the file. */
MUST_CHECK Lesson *lesson_of_file(JsonFile *file, Error *error);
MUST_CHECK Lesson *lesson_read_packed(JsonFile *file, Error *error);

void lesson_free(Lesson *lesson);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lesson, lesson_free)

/* The member with which the object of a lesson or a stop begins a run, or NULL. */
const cJSON *lesson_new_run(const cJSON *node);

/* The options of a run, on that JDK. Clear them even after a failure. */
MUST_CHECK bool lesson_run_options(const LessonRun *run, Side side, const char *jdk, RunOptions *options,
                                   Error *error);

/* Whether the way to it begins with a choice: see model_offers_choice. */
static inline bool stop_makes_choice(const Stop *stop) {
    return stop->thread || stop->read;
}

/* `run` may be NULL. */
static inline Side run_side_count(const LessonRun *run) {
    return !run ? SIDE_OWN : run->versus ? SIDE_COUNT : SIDE_VERSUS;
}

static inline size_t stop_index(const Lesson *lesson, const Stop *stop) {
    return (size_t)(stop - lesson->stops);
}

/* Whether other stops come between its question and the answer. */
static inline bool stop_is_answered_later(const Stop *stop) {
    return stop->answering && stop->answering != stop + 1;
}

bool lesson_has_notes(const Lesson *lesson);

/* All that is filled in with what the VM answers at this stop. Gives their count. */
size_t stop_phrases(const Stop *stop, Phrase phrases[STOP_MOST_PHRASES]);

/* The first text, answer or facts for which the VM is asked at this stop; or NULL. */
const cJSON *stop_first_probe(const Stop *stop);

/* In the current language; or NULL. */
static inline Image *stop_image(const Stop *stop) {
    return stop->images[phrase_language(stop->picture)];
}
