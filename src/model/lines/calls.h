/* The calls of the program's methods in a stretch of a run, with their arguments and results. A frame forgets
 * an argument once its parameter is assigned to, so only the past can tell it.
 *
 * A step's stretch is its own era and the one before. So the memory is bounded, and what is known at a step
 * does not depend on the way there. */
#pragma once

#include "model/state/values.h"

enum { CALL_ERA = 256 * 1024 };

#define NO_CALL UINT32_MAX

typedef struct {
    uint64_t first_step; /* of its frame; or of the stretch, if it `is_older` */
    uint64_t last_step;  /* its return, or its unwinding; UINT64_MAX if it has not been seen to end */
    ThreadId thread;
    uint32_t depth;
    uint32_t parent, previous, last_child; /* indexes, or NO_CALL; `previous` is the sibling before it */
    uint32_t position;                     /* how many siblings came before it */
    bool is_older, throws;
    const char *name;
    const char *arguments, *labels; /* the same values: "3, #2" and "3, Node 9" */
    const char *result;             /* the value or the exception; NULL for void */
} Call;

typedef struct {
    uint32_t run;             /* see session_run_number */
    uint64_t first_step, end; /* it has seen the steps from the first up to, but not at, the end */
    uint64_t limit;           /* the end of its stretch */
    GArray *calls;            /* in the order of their first steps */
    GHashTable *open; /* by ThreadId, one more than the index of the innermost call that has not ended */
    GStringChunk *texts;
} CallLog;

static inline uint64_t call_stretch_end(uint64_t step) {
    return MAX(align_down(step, CALL_ERA), CALL_ERA) + CALL_ERA;
}

/* An empty one for the stretch of `step`. These count references, and the last takes NULL too. */
CallLog *call_log_new(uint64_t step, uint64_t run_start, uint32_t run);
CallLog *call_log_keep(CallLog *log);
void call_log_release(CallLog *log);

/* The model stands at the log's end. */
void call_log_see(CallLog *log, const Model *model);

/* `log` may be NULL. */
static inline bool call_log_covers(const CallLog *log, uint64_t step) {
    return log && step < log->end && log->limit == call_stretch_end(step);
}

static inline const Call *call_at(const CallLog *log, uint32_t index) {
    return &g_array_index(log->calls, Call, index);
}

/* The last call that the thread has begun by that step, or NO_CALL. With thread 0, of any. */
uint32_t call_log_latest(const CallLog *log, ThreadId thread, uint64_t step);

/* Whether a frame of the current thread may have lost an argument, so that it takes a log to tell them. */
bool model_needs_call_log(const Model *model);

/* What a frame of the current thread was called with: "3, #2". One that is not known is an ellipsis. `log`
 * may be NULL. Free it with g_free. */
char *frame_arguments(const CallLog *log, const Model *model, const ModelFrame *frame);
