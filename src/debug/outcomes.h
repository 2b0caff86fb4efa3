/* What a search of all the runs of a threaded program has found. The VM fills it in, and the viewer shows it.
 */
#pragma once

#include "events/events.h"

typedef enum {
    FINDING_OUTPUT,
    FINDING_EXCEPTION, /* that nothing catches */
    FINDING_DEADLOCK,
    FINDING_ENDLESS, /* a run that does not end, though no thread waits for another */
    FINDING_RACE,
    FINDING_KIND_COUNT
} FindingKind;

typedef enum {
    DOES_READ,
    DOES_WRITE,
    DOES_THROW,
    DOES_LOCK, /* waits for a monitor or a lock, which the other holds */
    DOES_JOIN, /* the other */
    DOES_AWAIT_CLASS,
    DOES_WAIT, /* in wait() */
    DOES_PARK,
    DOES_SLEEP,
    DOES_IDLE, /* waits for a task of its pool or its timer */
    DOES_SPIN,
    DOES_RUN, /* when the run was cut off */
    THREAD_DOING_COUNT
} ThreadDoing;

/* A thread's part in a finding. */
typedef struct {
    char *name;
    ThreadDoing doing;
    char *place; /* the program's line, as in "Main.java:12"; or NULL */
    char *other; /* the thread that it waits for, or NULL */
} ThreadNote;

/* It does not change once it has been listed. All its text is valid UTF-8. */
typedef struct {
    FindingKind kind;
    char *schedule;
    uint32_t decision_count; /* in that */
    char *output;            /* what the run has printed to System.out */
    int32_t exit_status;
    bool has_failed;  /* the run has an uncaught exception, or does not end */
    char *class_name; /* of an exception; of a race, the field's or the array's */
    char *detail;     /* an exception's message, or a race's field; or NULL */
    GArray *threads;  /* of ThreadNote */
} SearchFinding;

SearchFinding *finding_new(FindingKind kind);
void finding_unref(gpointer finding);

/* Why runs may have been left out. */
typedef enum {
    BOUND_TIME,
    BOUND_USER, /* who has stopped the search */
    BOUND_LENGTH,
    BOUND_THREADS,
    BOUND_LIST,
    BOUND_VALUES,  /* that the memory model remembers */
    BOUND_REPEATS, /* the program does not do the same twice under one schedule */
    BOUND_COUNT
} SearchBound;

enum {
    DEFAULT_SEARCH_SECONDS = 20,
    MOST_FINDINGS = 5000, /* of one kind */
    MOST_SEARCHED_THREADS = 64,
};

typedef struct {
    MemoryModelId memory_model;
    GPtrArray *findings[FINDING_KIND_COUNT]; /* outputs by their text, the others as they were found */
    uint64_t run_count;
    double seconds, most_seconds;
    bool is_over;
    bool meets[BOUND_COUNT];
    bool has_read_clock;  /* as Random does */
    bool has_waited_long; /* with a timeout that was not tried */
} Outcomes;

Outcomes *outcomes_new(MemoryModelId memory_model, double most_seconds);
Outcomes *outcomes_copy(const Outcomes *outcomes); /* it shares the findings */
void outcomes_free(Outcomes *outcomes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outcomes, outcomes_free)

bool outcomes_are_complete(const Outcomes *outcomes);
