/* java.lang.Thread */
#include "vm/loading/define.h"
#include "vm/loading/load.h"
#include "vm/natives/tables.h"
#include "vm/natives/waiting.h"
#include "vm/runtime/backtrace.h"
#include "vm/threads/lifecycle.h"
#include "vm/threads/monitor.h"

bool timeout_from_milliseconds(Thread *thread, int64_t milliseconds, int64_t *nanoseconds) {
    *nanoseconds =
        CLAMP(milliseconds, 0, INT64_MAX / 2 / NANOSECONDS_PER_MILLISECOND) * NANOSECONDS_PER_MILLISECOND;
    return milliseconds >= 0 ||
           throw_new(thread, "java/lang/IllegalArgumentException", "timeout value is negative");
}

bool check_not_interrupted(Thread *thread, const char *message) {
    if (!field_get(thread->vm, thread->object, "interrupted").i) return true;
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
    scheduler_yield(call->thread);
    return true;
}

static bool sleep_for(NativeCall *call) {
    Thread *thread = call->thread;
    int64_t nanoseconds;
    if (!timeout_from_milliseconds(thread, call->args[0].l, &nanoseconds) ||
        !check_not_interrupted(thread, "sleep interrupted"))
        return false;
    thread->is_interruptible = true;
    scheduler_wait(thread, THREAD_TIMED_WAITING, NULL, nanoseconds);
    return check_not_interrupted(thread, "sleep interrupted");
}

/* The flag is a Java field, and has been set already. */
static bool interrupt(NativeCall *call) {
    Thread *target = thread_of(call->vm, call->args[0].ref);
    if (target && target->is_interruptible) scheduler_wake(target);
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

static bool get_threads(NativeCall *call) {
    Vm *vm = call->vm;
    const GQueue *threads = &vm->scheduler.threads;
    Ref array = array_of_new(call->thread, class_of(vm, call->thread->object)->ancestors[1],
                             (int32_t)threads->length);
    int32_t index = 0;
    for (GList *link = threads->head; array && link; link = link->next)
        array_set_ref(vm, array, index++, ((Thread *)link->data)->object);
    return return_ref(call, array);
}

static Ref stack_trace_of(Thread *thread, const Thread *target, Class *element_class) {
    Vm *vm = thread->vm;
    OPEN_SCOPE(thread);
    Handle backtrace = handle_new(thread, backtrace_new(thread, target->frame));
    Handle elements = handle_new(
        thread, *backtrace ? array_of_new(thread, element_class, backtrace_depth(vm, *backtrace)) : 0);
    for (int32_t i = 0; *elements && i < array_length(vm, *elements); i++) {
        Ref element = instance_new(thread, element_class);
        if (!element) return 0;
        array_set_ref(vm, *elements, i, element);
    }
    return *elements && backtrace_describe(thread, backtrace, elements) ? *elements : 0;
}

static bool dump_threads(NativeCall *call) {
    Thread *thread = call->thread;
    Class *element_class = class_ready(thread, "java/lang/StackTraceElement");
    Class *trace_class = element_class ? class_array_of(thread, element_class) : NULL;
    int32_t count = array_length(call->vm, call->args[0].ref);
    Handle traces = handle_new(thread, trace_class ? array_of_new(thread, trace_class, count) : 0);
    for (int32_t i = 0; i < count && !thread->exception; i++) {
        const Thread *target = thread_of(call->vm, array_get_ref(call->vm, call->args[0].ref, i));
        Ref trace = target ? stack_trace_of(thread, target, element_class) : 0;
        array_set_ref(call->vm, *traces, i, trace);
    }
    return return_ref(call, *traces);
}

const Native thread_natives[] = {
    {"currentThread", current_thread},
    {"start0", start},
    {"yield", yield},
    {"sleep", sleep_for},
    {"interrupt0", interrupt},
    {"holdsLock", holds_lock},
    {"setNativeName", rename_thread},
    {"getThreads", get_threads},
    {"dumpThreads", dump_threads},
    {"clearInterruptEvent", native_nothing},
    {"setPriority0", native_nothing},
    {0},
};
