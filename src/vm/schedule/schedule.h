/* A schedule: where a run under control departs from the usual policy. Its text is the memory model, and then
 * the decisions, as in "java:1.2-2,2.1=1".
 *
 *     1.2-2      at its point 2, thread 1 is followed by thread 2
 *     1.2.5-2    the same, 5 operations of the library later
 *     2.1=1      after its point 1, thread 2 takes choice 1: an older value, or another waiter
 *
 * Threads count from 0, in the order in which they start. */
#pragma once

#include "vm/vm.h"

/* How far a thread has come. The library is counted apart, so that a schedule that never stops inside it fits
 * every JDK. */
typedef struct {
    uint32_t point;         /* the program's own operations, and waits */
    uint32_t library_point; /* the library's operations since */
} ThreadPosition;

static inline uint64_t position_order(ThreadPosition position) {
    return (uint64_t)position.point << 32 | position.library_point;
}

typedef struct {
    uint32_t thread;
    ThreadPosition at;
    bool is_choice;
    uint32_t value; /* the choice, or the thread that goes on */
} Decision;

/* Gives its Decisions in the order of the run, or NULL. */
MUST_CHECK GArray *schedule_parse(const char *text, MemoryModelId *memory_model, Error *error);

/* Whether the text, which may be NULL, names that model. */
bool schedule_is_for(const char *text, MemoryModelId memory_model);

/* Free it with g_free. */
char *schedule_text(MemoryModelId memory_model, const GArray *decisions);

/* Whether a run has made all the decisions of its options' schedule, if it has one. */
bool schedule_has_fitted(const Vm *vm);
