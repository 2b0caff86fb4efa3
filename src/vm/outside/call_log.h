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
    uint64_t noted_undo_size;     /* the notes beyond this are of early writes */
    uint64_t early_count;         /* of the mapped writes that those have stored */
    _Atomic uint64_t agreed_size; /* of the entries that a future has repeated since it branched off */
    Descriptors descriptors;
    _Atomic uint64_t branch_step; /* from this step on, the entries may be those of another future */
} CallLog;

/* One VM's try at one call. */
typedef struct {
    const SystemCall *call;
    uint64_t *cursor;
    uint64_t step;
    bool may_read, may_change; /* the viewer has come this far, or need not have */
    int64_t result;
    int error;
} Attempt;

typedef enum {
    ATTEMPT_DONE,
    ATTEMPT_IS_AHEAD,   /* of the viewer */
    ATTEMPT_WOULD_WAIT, /* for a pipe or a terminal */
    ATTEMPT_HAS_NO_ROOM,
    ATTEMPT_STRAYS, /* it is not the noted call, though nothing has been chosen */
} AttemptOutcome;

void call_log_init(CallLog *log, FileSystem *files);
void call_log_clear(CallLog *log);
void call_log_branch(CallLog *log, uint64_t step);
AttemptOutcome call_log_try(CallLog *log, Attempt *attempt);

/* ---- Early writes ----
 *
 * Writes to mapped files are noted in batches, so a VM may have to store some of them early, with calls that
 * the other VMs will not make. That is right only for the VM that has come furthest. */

typedef struct {
    uint64_t cursor, step;
    uint64_t write_count; /* of mapped writes */
} RunPosition;

bool call_log_is_furthest(CallLog *log, RunPosition position);

/* If that is so, this gives true, and the log is the caller's until it ends the early calls. If the VM is the
 * first of its future to write, the other future is taken back, with all that was stored early. */
MUST_CHECK bool call_log_begin_early(CallLog *log, RunPosition position, bool *has_branched);
int64_t call_log_make_early(CallLog *log, const SystemCall *call);
void call_log_end_early(CallLog *log);
