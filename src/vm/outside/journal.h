/* All that a run has been told by the world outside, and the threads that its viewer has chosen. A VM is
 * deterministic otherwise, so with the same options and the same journal it repeats the run exactly.
 *
 * Any number of VMs may share a journal at once, each in its own task. Each reads it from the start. The
 * one that comes to its end goes on for real and adds to it, so nothing is asked for or written twice. They
 * must all have the same descriptor for `input`, and the journal must outlive them. */
#pragma once

#include "events/events.h"

/* Two runs of one program, of which one writes the real files and the other to memory. Each finds the files
 * as they were, whichever is ahead. It must outlive their journals. */
typedef struct TwinRuns TwinRuns;

TwinRuns *twin_runs_new(void);
void twin_runs_free(TwinRuns *twins);

/* What a run may do with the machine's files. All zeros is what `java` may do. The rest needs a journal. */
typedef struct {
    bool writes_to_memory; /* its changes are seen by itself alone */

    /* For code that is not trusted, or NULL. The run works in this folder, and sees no other files but the
     * JDK and its own classes, and no environment variables. It writes to memory. */
    const char *folder;

    TwinRuns *twins;  /* shared with a run beside this one, or NULL */
    bool reads_ahead; /* its viewer never pauses, so a read need not wait for its step */
} FileAccess;

/* ---- For the viewer ---- */

typedef struct Journal Journal;

Journal *journal_new(void);
Journal *journal_new_with(const FileAccess *access);
void journal_free(Journal *journal);

/* Lets a run that is confined to a folder read this file or folder too. One that is trusted may hold devices,
 * and links to anywhere. */
void journal_expose(Journal *journal, const char *path, bool is_trusted);

/* For a copy of the process: from now on, what its VM asks of the journal is asked of the original's. */
struct Remote;
void journal_make_remote(Journal *journal, struct Remote *remote);

/* The memory that it takes, which is bounded: what does not fit goes to a temporary file. */
size_t journal_size(Journal *journal);

/* Has that thread take the step, if the step offers a choice and the thread is ready then. Choices at later
 * steps are dropped, and those at the same step come first. No VM may be, or be skipping, beyond it. */
void journal_choose(Journal *journal, uint64_t step, ThreadId thread);

/* ---- For the VM: the threads that have been chosen ---- */

typedef struct {
    uint64_t step;
    ThreadId thread;
} ThreadChoice;

/* The first choice from `*index` on that is not before `step`, with the index brought up to it. If there is
 * none, its step is UINT64_MAX. */
ThreadChoice journal_next_choice(Journal *journal, uint32_t *index, uint64_t step);

/* ---- For the VM: system calls, each with its outcome ----
 *
 * A call that equals the noted one gets the noted outcome. After a thread has been chosen, the run may make
 * another one. All later calls are then taken back and dropped, and the run goes on for real. */

struct SystemCall;

/* One VM's try at one call. */
typedef struct {
    const struct SystemCall *call;
    uint64_t *cursor;
    uint64_t step;
    bool may_read, may_change; /* the viewer has come this far, or need not have */
    int64_t result;
    int error;
} CallAttempt;

typedef enum {
    ATTEMPT_DONE,
    ATTEMPT_IS_AHEAD,   /* of the viewer */
    ATTEMPT_WOULD_WAIT, /* for a pipe or a terminal */
    ATTEMPT_HAS_NO_ROOM,
    ATTEMPT_STRAYS, /* it is not the noted call, though nothing has been chosen */
} AttemptOutcome;

AttemptOutcome journal_try_call(Journal *journal, CallAttempt *attempt);

/* Whether the files that it keeps in memory have run out of room. */
bool journal_has_overflowed(Journal *journal);

/* ---- Early writes ----
 *
 * Writes to mapped files are noted in batches, so a VM may have to store some of them early, with calls that
 * the other VMs will not make. That is right only for the VM that has come furthest. */

typedef struct {
    uint64_t cursor, step;
    uint64_t write_count; /* of mapped writes */
} RunPosition;

bool journal_is_furthest(Journal *journal, RunPosition position);

/* If that is so, this gives true, and the log is the caller's until it ends the early calls. If the VM is the
 * first of its future to write, the other future is taken back, with all that was stored early. */
MUST_CHECK bool journal_begin_early(Journal *journal, RunPosition position, bool *has_branched);
int64_t journal_make_early(Journal *journal, const struct SystemCall *call);
void journal_end_early(Journal *journal);

/* ---- For the VM: the bytes of System.in, and when they arrived ----
 *
 * A VM learns of input only when it polls, so the time of an arrival is a poll. A poll that finds nothing
 * needs no note: it is enough to know how far the run has come. The input is kept apart from the system
 * calls, so that a run that has branched gets it again. */

typedef struct {
    uint64_t step, poll;
} PollTime;

typedef struct {
    PollTime time;
    uint64_t total; /* the bytes that have come so far */
    bool is_last;
    int error; /* if that is why it is the last */
} InputArrival;

/* What one VM knows. It starts as zeros. */
typedef struct {
    PollTime now;
    uint64_t arrival_count;
    InputArrival latest;
    uint64_t read_count;
} InputCursor;

static inline uint64_t input_cursor_unread(const InputCursor *cursor) {
    return cursor->latest.total - cursor->read_count;
}

/* Takes in what has arrived by this poll. A poll that is new is taken at `descriptor`. */
void journal_poll_input(Journal *journal, InputCursor *cursor, uint64_t step, int descriptor);

/* For a VM that has looked in vain and has nothing else to do: takes the next arrival, whenever that was.
 * False if there is none yet. */
bool journal_take_next_input(Journal *journal, InputCursor *cursor, int descriptor);

/* Waits until the descriptor may have something to say, or for that long. The journal may be NULL. */
void journal_await_input(Journal *journal, int descriptor, int milliseconds);

/* Like read(2), on what has been taken in. */
gssize journal_read_input(Journal *journal, InputCursor *cursor, void *buffer, size_t size);
