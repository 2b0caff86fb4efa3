/* java.lang.Thread, and Object.wait, which has much in common with sleep */
#include "vm/loading/define.h"
#include "vm/loading/load.h"
#include "vm/memory_model/synchronization.h"
#include "vm/natives/tables.h"
#include "vm/runtime/backtrace.h"
#include "vm/schedule/control.h"
#include "vm/threads/lifecycle.h"
#include "vm/threads/monitor.h"

static bool timeout_from_milliseconds(Thread *thread, int64_t milliseconds, int64_t *nanoseconds) {
    *nanoseconds =
        CLAMP(milliseconds, 0, INT64_MAX / 2 / NANOSECONDS_PER_MILLISECOND) * NANOSECONDS_PER_MILLISECOND;
    return milliseconds >= 0 || throw_new(thread, ILLEGAL_ARGUMENT, "timeout value is negative");
}

/* Throwing InterruptedException clears the flag. Thread.stop goes first. The message may be NULL. */
static bool check_not_interrupted(Thread *thread, const char *message) {
    if (!thread_obey(thread)) return false;
    control_note_interrupt_check(thread);
    if (!field_get(thread->vm, thread->object, "interrupted").i) return true;
    memory_note_volatile_read(thread, thread->object, "interrupted");
    field_set(thread->vm, thread->object, "interrupted", slot_int(false));
    return throw_new(thread, "java/lang/InterruptedException", message ? "%s" : NULL, message);
}

static bool current_thread(NativeCall *call) {
    return return_ref(call, call->thread->object);
}

static bool start(NativeCall *call) {
    return thread_start(call->thread, call->args[0].ref);
}

static bool yield(NativeCall *call) {
    memory_note_pause(call->thread);
    scheduler_yield(call->thread, TURN_YIELDS);
    return true;
}

static bool sleep_for(Thread *thread, int64_t nanoseconds) {
    if (!check_not_interrupted(thread, "sleep interrupted")) return false;
    memory_note_pause(thread);
    scheduler_wait(thread, (Awaited){.kind = AWAITS_TIME}, NULL, nanoseconds);
    memory_note_pause(thread);
    return check_not_interrupted(thread, "sleep interrupted");
}

static bool sleep_milliseconds(NativeCall *call) {
    int64_t nanoseconds;
    return timeout_from_milliseconds(call->thread, call->args[0].l, &nanoseconds) &&
           sleep_for(call->thread, nanoseconds);
}

static bool sleep_nanoseconds(NativeCall *call) {
    return sleep_for(call->thread, call->args[0].l);
}

bool native_wait(NativeCall *call) {
    Thread *thread = call->thread;
    int64_t nanoseconds;
    if (!timeout_from_milliseconds(thread, call->args[1].l, &nanoseconds)) return false;
    if (monitor_is_held(thread, call->args[0].ref) && !check_not_interrupted(thread, NULL)) return false;
    return monitor_wait(thread, call->args[0].ref, nanoseconds ? nanoseconds : WAIT_FOREVER) &&
           check_not_interrupted(thread, NULL);
}

/* The flag is a Java field, and has been set already. */
static bool interrupt(NativeCall *call) {
    Thread *target = thread_of(call->vm, call->args[0].ref);
    if (!target) return true;
    control_note_interrupt(call->thread, target);
    target->has_permit = true; /* as in HotSpot, an interrupt is an unpark as well */
    scheduler_interrupt(target);
    return true;
}

static bool stop(NativeCall *call) {
    Thread *target = thread_of(call->vm, call->args[0].ref);
    if (target) thread_order_stop(target, call->args[1].ref);
    return thread_obey(call->thread);
}

static bool suspend(NativeCall *call) {
    Thread *target = thread_of(call->vm, call->args[0].ref);
    if (target) thread_order_suspend(target);
    return thread_obey(call->thread);
}

static bool resume(NativeCall *call) {
    Thread *target = thread_of(call->vm, call->args[0].ref);
    if (target) thread_order_resume(target);
    return true;
}

static bool holds_lock(NativeCall *call) {
    return require_arg(call, 0) && return_int(call, monitor_is_held(call->thread, call->args[0].ref));
}

static bool rename_thread(NativeCall *call) {
    Thread *target = thread_of(call->vm, call->args[0].ref);
    if (target) tracer_note_stale(target);
    return true;
}

/* A thread of the VM's that has yet to get its java.lang.Thread is left out. */
bool native_all_threads(NativeCall *call) {
    Vm *vm = call->vm;
    const GQueue *threads = &vm->scheduler.threads;
    int32_t count = 0, index = 0;
    for (GList *link = threads->head; link; link = link->next) count += ((Thread *)link->data)->object != 0;
    Ref array = array_of_new(call->thread, class_of(vm, call->thread->object)->ancestors[1], count);
    for (GList *link = threads->head; array && link && index < count; link = link->next) {
        Ref object = ((Thread *)link->data)->object;
        if (object) array_set_ref(vm, array, index++, object);
    }
    scheduler_charge_work(call->thread, WORK_WALK, (uint64_t)count);
    return return_ref(call, array);
}

static bool dump_threads(NativeCall *call) {
    Thread *thread = call->thread;
    Class *element_class = class_ready(thread, "java/lang/StackTraceElement");
    Class *trace_class = element_class ? class_array_of(thread, element_class) : NULL;
    int32_t count = array_length(call->vm, call->args[0].ref);
    Handle traces = handle_new(thread, trace_class ? array_of_new(thread, trace_class, count) : 0);
    for (int32_t i = 0; i < count && !thread->exception; i++) {
        const Thread *target = thread_of(call->vm, array_get_ref(call->vm, call->args[0].ref, i));
        Ref trace = target ? stack_trace_new(thread, target, INT32_MAX) : 0;
        array_set_ref(call->vm, *traces, i, trace);
    }
    return return_ref(call, *traces);
}

static bool get_stack_trace(NativeCall *call) {
    Class *element_class = class_ready(call->thread, "java/lang/StackTraceElement");
    const Thread *target = thread_of(call->vm, call->args[0].ref);
    return return_ref(call, element_class && target ? stack_trace_new(call->thread, target, INT32_MAX) : 0);
}

static bool next_id_address(NativeCall *call) {
    int64_t *counter = &call->vm->scheduler.next_java_id;
    return return_block(
        call, (MemoryBlock){(uint8_t *)counter, sizeof *counter, MEMORY_OF_VM, .is_writable = true});
}

static bool get_scoped_values(NativeCall *call) {
    return return_ref(call, call->thread->scoped_values);
}

static bool set_scoped_values(NativeCall *call) {
    call->thread->scoped_values = call->args[0].ref;
    return true;
}

/* Without continuations, the JDK gives each virtual thread a thread of its own. Here that is green anyway. */
const Native continuation_natives[] = {
    {"isSupported0()Z", native_nothing},
    {"pin()V", native_nothing},
    {"unpin()V", native_nothing},
    {0},
};

const Native thread_natives[] = {
    {"currentCarrierThread()Ljava/lang/Thread;", current_thread},
    {"sleepNanos0(J)V", sleep_nanoseconds},
    {"getStackTrace0()" OBJECT, get_stack_trace},
    {"getNextThreadIdOffset()J", next_id_address},
    {"scopedValueCache()[" OBJECT, get_scoped_values},
    {"setScopedValueCache([" OBJECT ")V", set_scoped_values},
    {"findScopedValueBindings()" OBJECT, native_nothing},
    {"ensureMaterializedForStackWalk(" OBJECT ")V", native_nothing},
    {"currentThread()Ljava/lang/Thread;", current_thread},
    {"start0()V", start},
    {"yield()V", yield},
    {"sleep(J)V", sleep_milliseconds},
    {"sleep0(J)V", sleep_nanoseconds},
    {"interrupt0()V", interrupt},
    {"stop0(" OBJECT ")V", stop},
    {"suspend0()V", suspend},
    {"resume0()V", resume},
    {"holdsLock(" OBJECT ")Z", holds_lock},
    {"setNativeName(" STRING ")V", rename_thread},
    {"getThreads()[Ljava/lang/Thread;", native_all_threads},
    {"dumpThreads([Ljava/lang/Thread;)[[Ljava/lang/StackTraceElement;", dump_threads},
    {"clearInterruptEvent()V", native_nothing},
    {"setPriority0(I)V", native_nothing},
    {0},
};
