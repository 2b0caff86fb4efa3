/* The part of a journal that has the system calls, each with its outcome, and the files that are really open.
 *
 * A call that equals the noted one gets the noted outcome. After a thread has been chosen, the run may make
 * another one. All later calls are then taken back and dropped, and the run goes on for real. */
#pragma once

#include "vm/outside/system_call.h"
#include "vm/outside/tape.h"

typedef struct {
    GMutex lock;
    Tape entries;
    Tape undo_notes;
    Descriptors descriptors;
    _Atomic uint64_t branch_step; /* from this step on, the entries may be those of another future */
} CallLog;

/* One VM's try at one call. */
typedef struct {
    const SystemCall *call;
    uint64_t *cursor;
    uint64_t step;
    int input;       /* the descriptor behind System.in */
    bool may_change; /* the viewer has come this far */
    int64_t result;
    int error;
} Attempt;

typedef enum {
    ATTEMPT_DONE,
    ATTEMPT_WOULD_CHANGE,
    ATTEMPT_WOULD_WAIT, /* for a pipe or a terminal */
    ATTEMPT_HAS_NO_ROOM,
    ATTEMPT_STRAYS, /* it is not the noted call, though nothing has been chosen */
} AttemptOutcome;

void call_log_init(CallLog *log);
void call_log_clear(CallLog *log);
void call_log_branch(CallLog *log, uint64_t step);
AttemptOutcome call_log_try(CallLog *log, Attempt *attempt);
