#include "platform/task.h"

#include "platform/fiber.h"

#define STACK_SIZE (8 * MB)

enum { SLICE = 500 }; /* about how much later than its deadline a thread is back from its tasks */

struct Task {
    GThread *thread;
    Fiber *fiber;
    GThreadFunc body;
    void *data, *result;
    _Atomic bool is_done;
    const void *awaited; /* a condition or a task */
    int64_t wake_time;   /* when it goes on even without that */
};

static _Thread_local struct {
    bool is_cooperative;
    GQueue tasks;  /* in the order of their next turns */
    Task own;      /* stands for the thread itself */
    Task *running; /* NULL for that */
    int64_t slice_end;
} scheduler;

void tasks_set_cooperative(bool is_on) {
    assert(g_queue_is_empty(&scheduler.tasks));
    scheduler.is_cooperative = is_on;
}

bool tasks_are_cooperative(void) {
    return scheduler.is_cooperative;
}

/* ---- Taking turns ---- */

/* Gives a slice to the first task that is ready. If none is, sleeps until one is, or the thread itself. */
static void run_next(void) {
    int64_t now = g_get_monotonic_time(), earliest = scheduler.own.wake_time;
    for (GList *link = scheduler.tasks.head; link; link = link->next) {
        Task *task = link->data;
        earliest = MIN(earliest, task->wake_time);
        if (task->wake_time > now) continue;
        g_queue_unlink(&scheduler.tasks, link);
        g_queue_push_tail_link(&scheduler.tasks, link);
        scheduler.slice_end = now + SLICE;
        scheduler.running = task;
        fiber_enter(task->fiber);
        scheduler.running = NULL;
        return;
    }
    assert(earliest != NO_DEADLINE); /* a deadlock */
    if (earliest > now) g_usleep((gulong)(earliest - now));
}

static void suspend(const void *awaited, int64_t deadline) {
    Task *self = scheduler.running ? scheduler.running : &scheduler.own;
    self->awaited = awaited;
    self->wake_time = deadline;
    if (scheduler.running) {
        fiber_leave(self->fiber);
    } else {
        do run_next();
        while (g_get_monotonic_time() < self->wake_time);
    }
}

static void wake(const void *awaited) {
    if (scheduler.own.awaited == awaited) scheduler.own.wake_time = 0;
    for (const GList *link = scheduler.tasks.head; link; link = link->next) {
        Task *task = link->data;
        if (task->awaited == awaited) task->wake_time = 0;
    }
}

static void *run_body(void *data) {
    Task *task = data;
    task->result = task->body(task->data);
    task->is_done = true;
    return NULL;
}

static void run_on_fiber(void *task) {
    run_body(task);
    wake(task);
    suspend(NULL, NO_DEADLINE);
}

/* ---- Either kind ---- */

Task *task_start(const char *name, GThreadFunc body, void *data) {
    Task *task = g_new(Task, 1);
    *task = (Task){.body = body, .data = data};
    if (scheduler.is_cooperative) {
        task->fiber = fiber_new(STACK_SIZE, run_on_fiber, task);
        if (!task->fiber) g_error("There is no memory for the stack of the task '%s'", name);
        g_queue_push_tail(&scheduler.tasks, task);
    } else {
        task->thread = g_thread_new(name, run_body, task);
    }
    return task;
}

bool task_poll(Task *task) {
    task_yield();
    return task->is_done;
}

void *task_join(Task *task) {
    while (task->fiber && !task->is_done) suspend(task, NO_DEADLINE);
    if (task->thread) g_thread_join(task->thread);
    void *result = task->result;
    g_queue_remove(&scheduler.tasks, task);
    fiber_free(task->fiber);
    g_free(task);
    return result;
}

bool task_wait(GCond *condition, GMutex *lock, int64_t deadline) {
    if (scheduler.is_cooperative) {
        g_mutex_unlock(lock);
        suspend(condition, deadline);
        g_mutex_lock(lock);
        return g_get_monotonic_time() < deadline;
    }
    if (deadline != NO_DEADLINE) return g_cond_wait_until(condition, lock, deadline);
    g_cond_wait(condition, lock);
    return true;
}

void task_notify(GCond *condition) {
    if (scheduler.is_cooperative)
        wake(condition);
    else
        g_cond_broadcast(condition);
}

void task_sleep(int64_t duration) {
    if (scheduler.is_cooperative)
        suspend(NULL, g_get_monotonic_time() + duration);
    else
        g_usleep((gulong)duration);
}

void task_yield(void) {
    if (scheduler.is_cooperative && (!scheduler.running || g_get_monotonic_time() >= scheduler.slice_end))
        suspend(NULL, 0);
}
