/* An object borrows a Monitor from a table while any thread holds or wants it, and keeps the index in its
 * header. */
#include "vm/threads/monitor.h"

#include "vm/runtime/exceptions.h"

typedef struct {
    ThreadId owner;
    uint32_t entry_count; /* how many times the owner has entered */
    uint32_t user_count;  /* the threads that own it, want it or wait in it */
    GQueue entering, waiting;
} Monitor;

static Monitor *monitor_at(const Vm *vm, Ref object) {
    return vm->scheduler.monitors->pdata[object_at(vm, object)->monitor];
}

static Monitor *borrow(Vm *vm, Ref object) {
    Scheduler *scheduler = &vm->scheduler;
    if (scheduler->free_monitors->len > 0) {
        object_at(vm, object)->monitor =
            g_array_index(scheduler->free_monitors, uint32_t, --scheduler->free_monitors->len);
    } else {
        object_at(vm, object)->monitor = scheduler->monitors->len;
        g_ptr_array_add(scheduler->monitors, g_new0(Monitor, 1));
    }
    return monitor_at(vm, object);
}

static void give_back(Vm *vm, Ref object) {
    uint32_t index = object_at(vm, object)->monitor;
    g_array_append_val(vm->scheduler.free_monitors, index);
    object_at(vm, object)->monitor = 0;
}

static void acquire(Thread *thread, Monitor *monitor, uint32_t entry_count) {
    while (monitor->owner) scheduler_wait(thread, THREAD_BLOCKED, &monitor->entering, WAIT_FOREVER);
    monitor->owner = thread->id;
    monitor->entry_count = entry_count;
}

static void release(Monitor *monitor) {
    monitor->owner = 0;
    scheduler_wake_first(&monitor->entering);
}

void monitor_enter(Thread *thread, Ref object) {
    Monitor *monitor = monitor_at(thread->vm, object);
    if (!monitor) monitor = borrow(thread->vm, object);
    if (monitor->owner == thread->id) {
        monitor->entry_count++;
    } else {
        monitor->user_count++;
        acquire(thread, monitor, 1);
    }
}

bool monitor_is_held(const Thread *thread, Ref object) {
    const Monitor *monitor = monitor_at(thread->vm, object);
    return monitor && monitor->owner == thread->id;
}

static Monitor *owned(Thread *thread, Ref object) {
    if (monitor_is_held(thread, object)) return monitor_at(thread->vm, object);
    throw_new(thread, "java/lang/IllegalMonitorStateException", "current thread is not owner");
    return NULL;
}

bool monitor_exit(Thread *thread, Ref object) {
    Monitor *monitor = owned(thread, object);
    if (!monitor) return false;
    if (--monitor->entry_count > 0) return true;
    release(monitor);
    if (--monitor->user_count == 0) give_back(thread->vm, object);
    return true;
}

bool monitor_wait(Thread *thread, Ref object, int64_t nanoseconds) {
    Monitor *monitor = owned(thread, object);
    if (!monitor) return false;
    uint32_t entry_count = monitor->entry_count;
    release(monitor);
    thread->is_interruptible = true;
    scheduler_wait(thread, nanoseconds == WAIT_FOREVER ? THREAD_WAITING : THREAD_TIMED_WAITING,
                   &monitor->waiting, nanoseconds);
    acquire(thread, monitor, entry_count);
    return true;
}

bool monitor_notify(Thread *thread, Ref object, bool wakes_all) {
    Monitor *monitor = owned(thread, object);
    if (monitor) (wakes_all ? scheduler_wake_all : scheduler_wake_first)(&monitor->waiting);
    return monitor;
}
