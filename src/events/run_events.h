/* The events of a run as a whole: its keyframes, its console and its end. */
#pragma once

#include "events/event_parts.h"
#include "events/mark_layout.h"

/* Forget loaders, classes, methods, objects, roots and threads: a description of them all follows, up to the
 * next step or the end. What has been printed and what has happened so far still holds. */
typedef struct {
    uint64_t step;
    MarkLayout mark_layout;
    ObjectId next_object;    /* the number that the program's next object will get */
    uint64_t unpaused_steps; /* of those so far: see event_is_unpaused */
} KeyframeEvent;

/* The VM runs without tracing, and has come this far. Until the next keyframe it sends only this, `output`,
 * `landmark`, `gate`, `input`, `turn`, `wait` and `collected`. */
typedef struct {
    uint64_t step;
    ObjectId next_object;
} SkippingEvent;

typedef enum {
    LANDMARK_CLASS_LOAD, /* STAGE_LOAD */
    LANDMARK_EXCEPTION,  /* an `unwind` step with THROW_NEW */
    LANDMARK_FAILURE,    /* or with a graver kind */
} Landmark;

/* The next step is one that a timeline marks. This is said whether or not the step is traced. */
typedef struct {
    uint64_t step;
    Landmark kind;
} LandmarkEvent;

/* The VM is about to change something outside itself, and waits for channel_open_gate. */
typedef struct {
    uint64_t step;
} GateEvent;

typedef enum { STREAM_IN, STREAM_OUT, STREAM_ERR } Stream;

/* Tail: the bytes that the program wrote or, for STREAM_IN, read. They may end in mid-character. */
typedef struct {
    uint64_t step;
    Stream stream;
} OutputEvent;

/* No thread can go on until something is typed, or that wait is over. The stacks are up to date. */
typedef struct {
    bool is_awaited;
} InputEvent;

typedef enum {
    END_FINISHED,    /* the last thread that is no daemon has ended */
    END_EXITED,      /* System.exit or Runtime.halt */
    END_STEP_LIMIT,  /* --max-steps */
    END_DEADLOCK,    /* every thread waits for another */
    END_FAILED,      /* the program could not be started, or its recording is damaged; the tail says why */
    END_RECORDED,    /* a recording stops here, though the program went on */
    END_CUT_OFF,     /* the rest of a recording's file is missing */
    END_OBJECT_LOST, /* for lack of its barrier, the cycle would free an object that is alive */
} EndReason;

typedef struct {
    uint64_t step_count;
    EndReason reason;
    int32_t exit_status;
    ObjectId next_object;
} EndEvent;

/* ---- Their fields: see event_parts.h ---- */

/* clang-format off */
#define FIELDS_OF_KEYFRAME(F) \
    F(step, MOST_STEPS) F(mark_layout.hash_shift, 64 - HASH_BITS) F(mark_layout.locks_in_place, true) \
    F(next_object, ANY_VALUE) F(unpaused_steps, MOST_STEPS)
#define FIELDS_OF_SKIPPING(F) F(step, MOST_STEPS) F(next_object, ANY_VALUE)
#define FIELDS_OF_LANDMARK(F) F(step, MOST_STEPS) F(kind, LANDMARK_FAILURE)
#define FIELDS_OF_GATE(F) F(step, MOST_STEPS)
#define FIELDS_OF_OUTPUT(F) F(step, MOST_STEPS) F(stream, STREAM_ERR)
#define FIELDS_OF_INPUT(F) F(is_awaited, true)
#define FIELDS_OF_END(F) \
    F(step_count, MOST_STEPS) F(reason, END_OBJECT_LOST) F(exit_status, ANY_VALUE) F(next_object, ANY_VALUE)
/* clang-format on */
