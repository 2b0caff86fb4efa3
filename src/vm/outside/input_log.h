/* The part of a journal that has System.in: the bytes, and when each lot of them arrived.
 *
 * A VM learns of input only when it looks, so the moment of an arrival is a look. A look that finds nothing
 * needs no note: it is enough to know how far the run has come. The input is kept apart from the system
 * calls, so that a run that has branched gets it again. */
#pragma once

#include "vm/outside/tape.h"

typedef struct {
    uint64_t step, look;
} Moment;

typedef struct {
    Moment moment;
    uint64_t total; /* the bytes that have come so far */
    bool is_last;
    int error; /* if that is why it is the last */
} Arrival;

typedef struct {
    GMutex lock;
    Tape bytes;
    Tape arrivals;
    Moment settled; /* some VM has taken each look up to this one */
} InputLog;

/* What one VM knows. It starts as zeros. */
typedef struct {
    Moment now;
    uint64_t arrival_count;
    Arrival latest;
    uint64_t read_count;
} InputCursor;

static inline uint64_t input_cursor_unread(const InputCursor *cursor) {
    return cursor->latest.total - cursor->read_count;
}

void input_log_init(InputLog *log);
void input_log_clear(InputLog *log);
void input_log_branch(InputLog *log, uint64_t step);

/* Takes in what has arrived by this look. A look that is new is taken at `descriptor`. */
void input_log_look(InputLog *log, InputCursor *cursor, uint64_t step, int descriptor);

/* For a VM that has looked in vain and has nothing else to do: takes the next arrival, whenever that was.
 * False if there is none yet. */
bool input_log_take_next(InputLog *log, InputCursor *cursor, int descriptor);

/* Like read(2), on what has been taken in. */
ssize_t input_log_read(InputLog *log, InputCursor *cursor, void *buffer, size_t size);
