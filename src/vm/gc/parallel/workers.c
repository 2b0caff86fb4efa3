#include "vm/gc/parallel/workers.h"

#include "vm/trace/describe.h"

enum { COST_OF_STEAL = 10 };

/* To change turns after every task is slow, and worth it only for as long as somebody may be watching. */
enum { SHORT_TURNS = 20000, LONG_TURN = 10000 };

#define FOR_EACH_WORKER(workers, name) \
    for (Worker * (name) = (workers)->list; (name) < (workers)->list + (workers)->count; (name)++)

void workers_clear(Workers *workers) {
    for (size_t i = 0; i < MOST_WORKERS; i++) g_free(workers->list[i].tasks);
}

void workers_begin(Workers *workers, Vm *vm, uint32_t count) {
    workers->vm = vm;
    workers->count = count;
    workers->current = workers->list;
    workers->joined_work = workers->counted_work = vm->heap.gc_work;
    workers->turn_count = 0;
    FOR_EACH_WORKER(workers, worker) *worker = (Worker){worker->tasks, .capacity = worker->capacity};
}

/* ---- Clocks ---- */

static uint64_t take_uncounted_work(Workers *workers) {
    uint64_t work = workers->vm->heap.gc_work - workers->counted_work;
    workers->counted_work += work;
    return work;
}

static void spend(Worker *worker, uint64_t work) {
    worker->clock += work;
    worker->work += work;
}

static void count_work(Workers *workers) {
    spend(workers->current, take_uncounted_work(workers));
}

void workers_switch(Workers *workers, Worker *worker) {
    count_work(workers);
    workers->current = worker;
}

void workers_claim(Workers *workers) {
    workers_switch(workers, workers->list);
    FOR_EACH_WORKER(workers, worker) {
        if (worker->clock < workers->current->clock) workers->current = worker;
    }
}

void workers_share_evenly(Workers *workers) {
    uint64_t work = take_uncounted_work(workers);
    FOR_EACH_WORKER(workers, worker) spend(worker, work / workers->count);
}

void workers_join(Workers *workers) {
    Vm *vm = workers->vm;
    uint64_t slowest = 0;
    workers_switch(workers, workers->list);
    FOR_EACH_WORKER(workers, worker) {
        slowest = MAX(slowest, worker->clock);
        worker->clock = 0;
    }
    gc_overlap(vm, vm->heap.gc_work - workers->joined_work - slowest);
    workers->joined_work = workers->counted_work = vm->heap.gc_work;
}

/* ---- Tasks ---- */

static size_t task_count(const Worker *worker) {
    return worker->end - worker->oldest;
}

void worker_grow_stack(Worker *worker) {
    worker->capacity = 2 * worker->capacity + 1;
    worker->tasks = g_renew(GcTask, worker->tasks, worker->capacity);
}

/* A worker that has only one task takes that itself, before any thief can. */
static Worker *find_victim(Workers *workers) {
    Worker *richest = workers->list;
    FOR_EACH_WORKER(workers, worker) {
        if (task_count(worker) > task_count(richest)) richest = worker;
    }
    return task_count(richest) > 1 ? richest : NULL;
}

/* The task was not there any earlier than its owner's clock says. */
static void steal(Workers *workers, Worker *victim) {
    Worker *thief = workers->current;
    thief->clock = MAX(thief->clock, victim->clock);
    thief->steal_count++;
    thief->oldest = thief->end = 0;
    worker_push(thief, victim->tasks[victim->oldest++]);
    thief->victim = victim;
    gc_charge(workers->vm, COST_OF_STEAL);
}

bool workers_next_turn(Workers *workers, uint64_t *deadline) {
    for (;;) {
        count_work(workers);
        Worker *victim = find_victim(workers), *next = NULL;
        FOR_EACH_WORKER(workers, worker) {
            if ((task_count(worker) || victim) && (!next || worker->clock < next->clock)) next = worker;
        }
        if (!next) return false;
        workers->current = next;
        if (task_count(next)) break;
        steal(workers, victim);
    }
    bool is_short = workers->count > 1 && workers->turn_count++ < SHORT_TURNS;
    *deadline = workers->vm->heap.gc_work + (is_short ? 0 : LONG_TURN);
    return true;
}

/* ---- For the viewer ---- */

static Plab describe_plab(const Heap *heap, const Space *plab) {
    if (!plab->bottom) return (Plab){0};
    return (Plab){space_offset(&heap->spaces[plab->id], plab->bottom), space_used(plab),
                  space_max_capacity(plab)};
}

static void describe(Workers *workers, Worker *worker) {
    const Heap *heap = &workers->vm->heap;
    uint64_t uncounted = worker == workers->current ? heap->gc_work - workers->counted_work : 0;
    WorkerEvent event = {.index = (uint32_t)(worker - workers->list),
                         .busy_time = (uint64_t)gc_time_for(heap, worker->work + uncounted),
                         .task_count = task_count(worker),
                         .steal_count = worker->steal_count,
                         .has_stolen = worker->victim,
                         .victim = worker->victim ? (uint32_t)(worker->victim - workers->list) : 0};
    for (size_t i = 0; i < PLAB_COUNT; i++) event.plabs[i] = describe_plab(heap, &worker->plabs[i]);
    worker->told_work = worker->work;
    worker->told_task_count = task_count(worker);
    describe_send(workers->vm, (Event){EVENT_WORKER, .worker = event});
}

/* The clocks are left alone, or else a run would depend on whether it is watched. */
void workers_describe(Workers *workers) {
    FOR_EACH_WORKER(workers, worker) {
        bool has_changed = worker->told_work != worker->work || worker->told_task_count != task_count(worker);
        if (has_changed && worker != workers->current) describe(workers, worker);
    }
    describe(workers, workers->current);
}
