/* The transitions of one run, and the order that their conflicts impose on them. */
#pragma once

#include "vm/schedule/strategy.h"

/* A bit for each, by its number. */
typedef uint64_t ThreadSet;

static inline ThreadSet thread_set_of(uint32_t thread) {
    return UINT64_C(1) << thread;
}

typedef struct {
    uint32_t first_touch;
    uint8_t thread;
    bool is_barrier; /* it could happen only once all the others waited, so it comes after all that they have
                        done */
    bool is_pending; /* it never happened: the run ended while it waited for a monitor */
} Transition;

typedef struct {
    GArray *transitions, *touches;
} RunLog;

static inline uint32_t log_touches_end(const RunLog *log, uint32_t index) {
    return index + 1 < log->transitions->len
               ? g_array_index(log->transitions, Transition, index + 1).first_touch
               : log->touches->len;
}

/* A later transition of `thread` conflicts with the one at `index`, and nothing else orders the two. Each of
 * the `initials` can begin a run from there in which the later one comes first, if that one can. */
typedef void ReversalVisitor(void *context, uint32_t index, uint32_t thread, ThreadSet initials);

/* Only for later transitions from `first` on. */
void conflicts_find_reversals(const RunLog *log, uint32_t thread_count, uint32_t first,
                              ReversalVisitor *visit, void *context);
