#include "vm/threads/lifecycle.h"

#include "vm/gc/collector.h"
#include "vm/heap/allocate.h"
#include "vm/interpreter/call.h"
#include "vm/loading/load.h"
#include "vm/memory_model/synchronization.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/fields.h"
#include "vm/runtime/strings.h"
#include "vm/schedule/control.h"
#include "vm/threads/monitor.h"

enum { NORM_PRIORITY = 5 };

static void run_java_thread(Thread *thread) {
    ignore_failure(call_virtual(thread, NULL, &thread->object, "run", "()V"));
    thread_end(thread);
}

/* Otherwise a thread's roots change only in its own turns, and a collector that counts them goes by that. */
static void note_new_root(Thread *target) {
    target->vm->scheduler.turn_count++;
}

bool thread_start(Thread *starter, Ref object) {
    Vm *vm = starter->vm;
    int64_t asked_size = field_get(vm, thread_settings(vm, object), "stackSize").l;
    bool is_daemon = field_get(vm, thread_settings(vm, object), "daemon").i;
    bool is_system = is_daemon && starter->frame->mode == MODE_HOUSEKEEPING && vm->phase != PHASE_SHUTDOWN;
    Thread *thread = thread_new(vm, asked_size > 0 ? (size_t)asked_size : vm->options.stack_size, is_daemon,
                                is_system, run_java_thread);
    if (!thread) {
        return throw_out_of_memory(
            starter,
            "unable to create native thread: possibly out of memory or process/resource limits reached");
    }
    thread_bind(thread, object);
    note_new_root(thread);
    thread_set_state(thread, THREAD_RUNNABLE);
    memory_note_start(starter, thread);
    return true;
}

bool thread_attach(Thread *thread, Handle group, const char *name) {
    Vm *vm = thread->vm;
    OPEN_SCOPE(thread);
    Class *class = class_ready(thread, "java/lang/Thread");
    Handle java_name = handle_new(thread, class ? string_new(thread, name) : 0);
    Ref object = *java_name ? instance_new(thread, class) : 0;
    if (!object) return false;
    /* The constructor copies the priority from the current thread, which is this very one. */
    thread_bind(thread, object);
    if (!vm->jdk->has_thread_holder) field_set(vm, object, "priority", slot_int(NORM_PRIORITY));
    field_set(vm, object, "name", slot_ref(*java_name));
    if (!call_special(thread, &thread->object, class, "<init>",
                      "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V", group, java_name))
        return false;
    thread_set_state(thread, THREAD_RUNNABLE);
    return true;
}

bool thread_attach_to_system(Thread *thread, const char *name) {
    Vm *vm = thread->vm;
    OPEN_SCOPE(thread);
    if (!thread_attach(thread, handle_new(thread, field_get(vm, vm->known.main_group, "parent").ref), name))
        return false;
    field_set(vm, thread_settings(vm, thread->object), "daemon", slot_int(true));
    return true;
}

/* Runs the shutdown hooks. */
static void run_shutdown(Thread *thread) {
    BEGIN_HOUSEKEEPING(thread);
    ignore_failure(thread_attach(thread, &thread->vm->known.main_group, "DestroyJavaVM") &&
                   call_static(thread, NULL, "java/lang/Shutdown", "shutdown", "()V"));
    vm_halt(thread, END_FINISHED, thread->vm->end.exit_status);
}

static void announce_end(Thread *thread) {
    control_before_end(thread);
    monitor_enter(thread, thread->object);
    control_note_end(thread);
    memory_note_end(thread);
    thread_set_state(thread, THREAD_TERMINATED);
    field_set(thread->vm, thread->object, "eetop", slot_long(0));
    ignore_failure(monitor_notify(thread, thread->object, true) && monitor_exit(thread, thread->object));
}

void thread_end(Thread *thread) {
    Vm *vm = thread->vm;
    gc_catch_up(thread);
    OPEN_SCOPE(thread);
    BEGIN_HOUSEKEEPING(thread);
    Handle uncaught = handle_new(thread, exception_take(thread));
    Class *class = class_of(vm, thread->object)->ancestors[1];
    if (*uncaught) control_note_uncaught(thread, *uncaught);
    if (*uncaught && !call_special(thread, &thread->object, class, "dispatchUncaughtException",
                                   "(Ljava/lang/Throwable;)V", uncaught)) {
        exception_take(thread);
    }
    if (!call_special(thread, &thread->object, class, "exit", "()V")) exception_take(thread);
    *uncaught = 0;
    gc_before_step(thread, true);

    announce_end(thread);

    if (thread->is_daemon || vm->scheduler.non_daemon_count > 1 || vm->phase == PHASE_SHUTDOWN) return;
    vm->phase = PHASE_SHUTDOWN;
    if (!thread_new(vm, vm->options.stack_size, false, true, run_shutdown))
        vm_halt(thread, END_FINISHED, vm->end.exit_status);
}

/* ---- Stopping and suspending ---- */

void thread_order_stop(Thread *target, Ref error) {
    target->stop_error = error;
    note_new_root(target);
    thread_order_resume(target);
    scheduler_interrupt(target);
}

void thread_order_suspend(Thread *target) {
    target->is_suspended = true;
}

void thread_order_resume(Thread *target) {
    target->is_suspended = false;
    if (target->awaited.kind == AWAITS_RESUME) scheduler_wake(target);
}

bool thread_obey(Thread *thread) {
    if (!thread_has_orders(thread)) return true;
    while (thread->is_suspended) scheduler_wait(thread, (Awaited){.kind = AWAITS_RESUME}, NULL, WAIT_FOREVER);
    thread->exception = thread->stop_error;
    thread->stop_error = 0;
    return !thread->exception;
}
