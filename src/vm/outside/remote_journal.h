/* The journal as a VM in a copy of the process reaches it. Each function is that of journal.h, made in the
 * original. Private to journal.c. */
#pragma once

#include "base/remote.h"
#include "vm/outside/journal.h"

typedef struct {
    Remote *remote; /* NULL in the original */
    Journal *journal;

    /* The last answer about choices, which are asked for at every traced step. */
    bool knows_choice;
    uint32_t choice_index;
    ThreadChoice choice;
} RemoteJournal;

ThreadChoice remote_next_choice(RemoteJournal *proxy, uint32_t *index, uint64_t step);
AttemptOutcome remote_try_call(const RemoteJournal *proxy, CallAttempt *attempt);
int64_t remote_make_early(const RemoteJournal *proxy, const struct SystemCall *call);
gssize remote_read_input(const RemoteJournal *proxy, InputCursor *cursor, void *buffer, size_t size);

/* The others have only plain values for arguments. Those that a function does not have are left out. */
typedef struct {
    enum { HAS_OVERFLOWED, IS_FURTHEST, BEGIN_EARLY, END_EARLY, POLL_INPUT, TAKE_NEXT_INPUT } function;
    RunPosition position;
    InputCursor cursor;
    uint64_t step;
    int descriptor;
    bool has_branched, result;
    Journal *journal;
} JournalCall;

JournalCall remote_journal_call(const RemoteJournal *proxy, JournalCall call);
