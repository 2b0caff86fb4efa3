/* The workers that share a pause. Each has a stack of tasks and a clock of its own, and it is always the turn
 * of the one whose clock is furthest behind. So they take their steps in the order in which real processors
 * would, and a run repeats itself. One that has nothing left steals from the bottom of the highest stack. */
#pragma once

#include "vm/gc/generations.h"

/* To follow one reference of `holder`; or else to scan it, or the first `length` elements of an array. */
typedef struct {
    Ref *place;
    Ref holder;
    int32_t length;
} GcTask;

typedef struct Worker {
    GcTask *tasks;
    size_t oldest, end, capacity;
    uint64_t clock; /* in work, since the workers last waited for each other */
    uint64_t work;  /* in this pause */
    uint64_t steal_count;
    const struct Worker *victim; /* from which it has stolen the task at hand, or NULL */
    Space plabs[PLAB_COUNT];
    bool is_refused[PLAB_COUNT]; /* that space has had no room for a PLAB, and it does not ask again */
    uint64_t told_work;
    size_t told_task_count;
} Worker;

typedef struct {
    Vm *vm;
    Worker list[MOST_WORKERS];
    uint32_t count; /* of those that take part in this pause */
    Worker *current;
    uint64_t joined_work;  /* the heap's `gc_work` when they last waited for each other, */
    uint64_t counted_work; /* and up to which it is on somebody's clock */
    uint64_t turn_count;
} Workers;

void workers_clear(Workers *workers);

/* For one pause, and with the first for the current one. */
void workers_begin(Workers *workers, Vm *vm, uint32_t count);

/* All work that is charged from now on is this one's. */
void workers_switch(Workers *workers, Worker *worker);

/* The same for the one that is free first. */
void workers_claim(Workers *workers);

/* What has been charged since the last of these calls was the work of all, in equal parts. */
void workers_share_evenly(Workers *workers);

/* They wait for the slowest, and only its time counts towards the pause. */
void workers_join(Workers *workers);

void workers_describe(Workers *workers);

void worker_grow_stack(Worker *worker);

static inline void worker_push(Worker *worker, GcTask task) {
    if (worker->end == worker->capacity) worker_grow_stack(worker);
    worker->tasks[worker->end++] = task;
}

/* Makes current the one whose turn it is, and says up to which `gc_work` that lasts. False if all are idle.
 */
bool workers_next_turn(Workers *workers, uint64_t *deadline);

/* Until no task is left. `perform` may push more, onto the stack of the current worker. */
static ALWAYS_INLINE void workers_run(Workers *workers, void (*perform)(void *context, GcTask task),
                                      void *context) {
    const Heap *heap = &workers->vm->heap;
    for (uint64_t deadline; workers_next_turn(workers, &deadline);) {
        Worker *worker = workers->current;
        do {
            perform(context, worker->tasks[--worker->end]);
            worker->victim = NULL;
        } while (worker->end > worker->oldest && heap->gc_work < deadline);
    }
}
