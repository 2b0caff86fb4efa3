/* sun.management.ThreadImpl, with which a program can look at its threads and find its own deadlocks. */
#include "vm/loading/load.h"
#include "vm/natives/tables.h"
#include "vm/runtime/backtrace.h"
#include "vm/threads/monitor.h"

#define THREAD_INFO "java/lang/management/ThreadInfo"

enum { UNMEASURED = -1 };

/* By Thread.getId(), where 0 means the caller. */
static Thread *thread_with_id(Thread *caller, int64_t id) {
    for (GList *link = caller->vm->scheduler.threads.head; link && id; link = link->next) {
        Thread *thread = link->data;
        if (thread->object && field_get(caller->vm, thread->object, "tid").l == id) return thread;
    }
    return id ? NULL : caller;
}

static Ref lock_awaited_by(const Thread *thread) {
    return thread->awaited.kind == AWAITS_UNPARK ? field_get(thread->vm, thread->object, "parkBlocker").ref
                                                 : thread->contested;
}

static Thread *owner_awaited_by(const Thread *thread, bool with_synchronizers) {
    const Vm *vm = thread->vm;
    Ref lock = lock_awaited_by(thread);
    if (lock && thread->awaited.kind != AWAITS_UNPARK) return monitor_owner(vm, lock);
    const Class *ownable = g_hash_table_lookup(vm->metaspace.bootstrap->classes,
                                               "java/util/concurrent/locks/AbstractOwnableSynchronizer");
    if (!lock || !with_synchronizers || !ownable || !class_extends(class_of(vm, lock), ownable)) return NULL;
    Ref owner = field_get(vm, lock, "exclusiveOwnerThread").ref;
    return owner ? thread_of(vm, owner) : NULL;
}

static bool is_in_cycle(const Thread *thread, bool with_synchronizers) {
    const Thread *next = thread;
    for (guint hops = 0; next && hops < thread->vm->scheduler.threads.length; hops++) {
        next = next->awaited.kind == AWAITS_NOTIFY ? NULL : owner_awaited_by(next, with_synchronizers);
        if (next == thread) return true;
    }
    return false;
}

static bool find_deadlocked(NativeCall *call) {
    Vm *vm = call->vm;
    Handle first = NULL;
    int32_t count = 0;
    for (GList *link = vm->scheduler.threads.head; link; link = link->next) {
        const Thread *thread = link->data;
        if (!is_in_cycle(thread, !strstr(call->method->name, "Monitor"))) continue;
        Handle handle = handle_new(call->thread, thread->object);
        if (count++ == 0) first = handle;
    }
    Ref array =
        count ? array_of_new(call->thread, class_of(vm, call->thread->object)->ancestors[1], count) : 0;
    for (int32_t i = 0; array && i < count; i++) array_set_ref(vm, array, i, first[i]);
    return return_ref(call, array);
}

static Ref info_of(Thread *thread, const Thread *target, int32_t max_depth) {
    OPEN_SCOPE(thread);
    const Thread *owner = owner_awaited_by(target, true);
    Handle object = handle_new(thread, target->object), lock = handle_new(thread, lock_awaited_by(target));
    Handle owner_object = handle_new(thread, owner ? owner->object : 0);
    int32_t status = field_get(thread->vm, thread_settings(thread->vm, target->object), "threadStatus").i;
    Handle trace = handle_new(thread, stack_trace_new(thread, target, max_depth < 0 ? INT32_MAX : max_depth));
    return *trace ? call_new(thread, THREAD_INFO,
                             "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/"
                             "StackTraceElement;)V",
                             object, status, lock, owner_object, (int64_t)0, (int64_t)UNMEASURED, (int64_t)0,
                             (int64_t)UNMEASURED, trace)
                  : 0;
}

static bool get_infos(NativeCall *call) {
    Vm *vm = call->vm;
    if (!class_ready(call->thread, "java/lang/StackTraceElement")) return false;
    for (int32_t i = 0; i < array_length(vm, call->args[0].ref) && !call->thread->exception; i++) {
        const Thread *target =
            thread_with_id(call->thread, ((const int64_t *)array_data(vm, call->args[0].ref))[i]);
        Ref info = target ? info_of(call->thread, target, call->args[1].i) : 0;
        array_set_ref(vm, call->args[2].ref, i, info);
    }
    return !call->thread->exception;
}

static bool get_cpu_time(NativeCall *call) {
    const Thread *thread = thread_with_id(call->thread, call->args[0].l);
    return return_long(call, thread ? thread->run_time + (thread == call->thread ? world_uptime(call->vm) : 0)
                                    : UNMEASURED);
}

const Native thread_bean_natives[] = {
    {"getThreads", native_all_threads},
    {"getThreadInfo1", get_infos},
    {"findDeadlockedThreads0", find_deadlocked},
    {"findMonitorDeadlockedThreads0", find_deadlocked},
    {"getThreadTotalCpuTime0", get_cpu_time},
    {"getThreadUserCpuTime0", get_cpu_time},
    {0},
};
