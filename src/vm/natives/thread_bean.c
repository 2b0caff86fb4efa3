/* sun.management.ThreadImpl, with which a program can look at its threads and find its own deadlocks. */
#include "vm/loading/load.h"
#include "vm/natives/tables.h"
#include "vm/runtime/backtrace.h"
#include "vm/threads/monitor.h"

#define THREAD_INFO "java/lang/management/ThreadInfo"

enum { UNMEASURED = -1, STATUS_SUSPENDED = 0x100000 };

static bool has_id(const Thread *thread, int64_t id) {
    return thread->object && field_get(thread->vm, thread->object, "tid").l == id;
}

/* By Thread.getId(), where 0 means the caller. */
static Thread *thread_with_id(Thread *caller, int64_t id) {
    for (GList *link = caller->vm->scheduler.threads.head; link && id; link = link->next) {
        if (has_id(link->data, id)) return link->data;
    }
    return id ? NULL : caller;
}

static Ref lock_awaited_by(const Thread *thread) {
    return thread->awaited.kind == AWAITS_UNPARK ? field_get(thread->vm, thread->object, "parkBlocker").ref
                                                 : thread->contested;
}

static Thread *owner_awaited_by(const Thread *thread, bool with_synchronizers) {
    Ref lock = lock_awaited_by(thread);
    if (!lock) return NULL;
    if (thread->awaited.kind != AWAITS_UNPARK) return monitor_owner(thread->vm, lock);
    return with_synchronizers ? synchronizer_owner(thread->vm, lock) : NULL;
}

static bool is_in_cycle(const Thread *thread, bool with_synchronizers) {
    const Thread *next = thread;
    for (guint hops = 0; next && hops < thread->vm->scheduler.threads.length; hops++) {
        next = next->awaited.kind == AWAITS_NOTIFY ? NULL : owner_awaited_by(next, with_synchronizers);
        if (next == thread) return true;
    }
    return false;
}

static bool find_deadlocked(NativeCall *call, bool with_synchronizers) {
    Vm *vm = call->vm;
    Handle first = NULL;
    int32_t count = 0;
    for (GList *link = vm->scheduler.threads.head; link; link = link->next) {
        const Thread *thread = link->data;
        if (!is_in_cycle(thread, with_synchronizers)) continue;
        Handle handle = handle_new(call->thread, thread->object);
        if (count++ == 0) first = handle;
    }
    Ref array =
        count ? array_of_new(call->thread, class_of(vm, call->thread->object)->ancestors[1], count) : 0;
    for (int32_t i = 0; array && i < count; i++) array_set_ref(vm, array, i, first[i]);
    return return_ref(call, array);
}

static bool find_any_deadlocked(NativeCall *call) {
    return find_deadlocked(call, true);
}

static bool find_monitor_deadlocked(NativeCall *call) {
    return find_deadlocked(call, false);
}

typedef GArray *LockSearch(const Thread *thread);

/* What is wanted of each thread. Without a search, no such locks are listed. */
typedef struct {
    int32_t max_depth;
    LockSearch *monitors, *synchronizers;
} Detail;

static GArray *find_locks(const Thread *target, LockSearch *search, int32_t max_depth) {
    GArray *locks = search ? search(target) : g_array_new(false, false, sizeof(HeldLock));
    while (locks->len > 0 && g_array_index(locks, HeldLock, locks->len - 1).depth >= max_depth)
        g_array_set_size(locks, locks->len - 1);
    return locks;
}

/* Making the arrays may move locks and free others, so the search is repeated until they fit. */
static bool list_locks(Thread *thread, const Thread *target, LockSearch *search, int32_t max_depth,
                       Handle objects, Handle depths) {
    Vm *vm = thread->vm;
    for (int32_t count = 0;;) {
        *objects = array_of_new(thread, vm->known.object, count);
        *depths = *objects ? array_new(thread, known_array(vm, 'I'), count) : 0;
        if (!*depths) return false;
        g_autoptr(GArray) locks = find_locks(target, search, max_depth);
        if (count != (int32_t)locks->len) {
            count = (int32_t)locks->len;
            continue;
        }
        for (int32_t i = 0; i < count; i++) {
            HeldLock lock = g_array_index(locks, HeldLock, i);
            array_set_ref(vm, *objects, i, lock.object);
            array_fill(vm, *depths, (size_t)i * sizeof lock.depth,
                       (Bytes){(uint8_t *)&lock.depth, sizeof lock.depth});
        }
        return true;
    }
}

static int64_t milliseconds_of(const Vm *vm, Delays delays) {
    return vm->management.monitors_contention ? delays.time / NANOSECONDS_PER_MILLISECOND : UNMEASURED;
}

static Ref info_of(Thread *thread, Thread *target, Detail detail) {
    thread_count_delay(target);
    Delays blocked = target->blocked, waited = target->waited;
    OPEN_SCOPE(thread);
    const Thread *owner = owner_awaited_by(target, true);
    Handle object = handle_new(thread, target->object), lock = handle_new(thread, lock_awaited_by(target));
    Handle owner_object = handle_new(thread, owner ? owner->object : 0);
    int32_t status = field_get(thread->vm, thread_settings(thread->vm, target->object), "threadStatus").i;
    if (target->is_suspended) status |= STATUS_SUSPENDED;
    int32_t max_depth = detail.max_depth < 0 ? INT32_MAX : detail.max_depth;
    Handle trace = handle_new(thread, stack_trace_new(thread, target, max_depth));
    Handle monitors = handle_new(thread, 0), depths = handle_new(thread, 0),
           synchronizers = handle_new(thread, 0);
    if (!*trace || !list_locks(thread, target, detail.synchronizers, INT32_MAX, synchronizers, depths) ||
        !list_locks(thread, target, detail.monitors, array_length(thread->vm, *trace), monitors, depths))
        return 0;
    return call_new(
        thread, THREAD_INFO,
        "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;"
        "[Ljava/lang/Object;[I[Ljava/lang/Object;)V",
        object, status, lock, owner_object, blocked.count, milliseconds_of(thread->vm, blocked), waited.count,
        milliseconds_of(thread->vm, waited), trace, monitors, depths, synchronizers);
}

/* A thread that has ended leaves its place null. */
static bool fill_infos(Thread *thread, Handle ids, Handle infos, Detail detail) {
    Vm *vm = thread->vm;
    if (!class_ready(thread, "java/lang/StackTraceElement")) return false;
    for (int32_t i = 0; i < array_length(vm, *ids) && !thread->exception; i++) {
        Thread *target = thread_with_id(thread, ((const int64_t *)array_data(vm, *ids))[i]);
        Ref info = target ? info_of(thread, target, detail) : 0;
        array_set_ref(vm, *infos, i, info);
    }
    scheduler_charge_work(thread, WORK_WALK, (uint64_t)array_length(vm, *ids));
    return !thread->exception;
}

static bool get_infos(NativeCall *call) {
    return fill_infos(call->thread, arg_handle(call, 0), arg_handle(call, 2),
                      (Detail){.max_depth = call->args[1].i});
}

/* A thread of the VM's that has yet to get its java.lang.Thread is left out. */
static Ref all_ids(Thread *thread) {
    Vm *vm = thread->vm;
    int64_t *ids = scope_keep(thread, g_new(int64_t, vm->scheduler.threads.length));
    size_t count = 0;
    for (GList *link = vm->scheduler.threads.head; link; link = link->next) {
        Ref object = ((Thread *)link->data)->object;
        if (object) ids[count++] = field_get(vm, object, "tid").l;
    }
    Ref array = array_new(thread, known_array(vm, 'J'), (int32_t)count);
    if (array) array_fill(vm, array, 0, (Bytes){(uint8_t *)ids, count * sizeof *ids});
    return array;
}

static bool dump_threads(NativeCall *call) {
    Thread *thread = call->thread;
    Detail detail = {call->args[3].i, call->args[1].i ? held_monitors : NULL,
                     call->args[2].i ? held_synchronizers : NULL};
    Class *class = class_ready(thread, THREAD_INFO);
    if (!class) return false;
    Handle ids = call->args[0].ref ? arg_handle(call, 0) : handle_new(thread, all_ids(thread));
    Handle infos = handle_new(thread, *ids ? array_of_new(thread, class, array_length(call->vm, *ids)) : 0);
    return *infos && fill_infos(thread, ids, infos, detail) && return_ref(call, *infos);
}

static int64_t cpu_time(const Thread *thread) {
    bool is_running = thread->id == thread->vm->scheduler.turn.thread;
    return thread->run_time + (is_running ? os_uptime(thread->vm) : 0);
}

static int64_t allocated_bytes(const Thread *thread) {
    return (int64_t)tlab_total_allocated(&thread->tlab);
}

static int64_t measure(const NativeCall *call, const Thread *thread) {
    return strstr(call->method->name, "CpuTime") ? cpu_time(thread) : allocated_bytes(thread);
}

static bool measure_one(NativeCall *call) {
    const Thread *thread = thread_with_id(call->thread, call->args[0].l);
    return return_long(call, thread ? measure(call, thread) : UNMEASURED);
}

/* For an array of ids, into an array that Java has filled with -1. */
static bool measure_each(NativeCall *call) {
    Vm *vm = call->vm;
    for (int32_t i = 0; i < array_length(vm, call->args[0].ref); i++) {
        const Thread *thread =
            thread_with_id(call->thread, ((const int64_t *)array_data(vm, call->args[0].ref))[i]);
        if (thread)
            object_store(vm, call->args[1].ref, array_offset(sizeof(int64_t), i), 'J',
                         slot_long(measure(call, thread)));
    }
    return true;
}

static bool get_allocated_by_all(NativeCall *call) {
    int64_t total = (int64_t)call->vm->management.allocated_by_ended_threads;
    for (GList *link = call->vm->scheduler.threads.head; link; link = link->next)
        total += allocated_bytes(link->data);
    return return_long(call, total);
}

static bool switch_cpu_time(NativeCall *call) {
    call->vm->management.is_cpu_time_off = !call->args[0].i;
    return true;
}

static bool switch_allocated_memory(NativeCall *call) {
    call->vm->management.is_allocated_memory_off = !call->args[0].i;
    return true;
}

static bool switch_contention_monitoring(NativeCall *call) {
    call->vm->management.monitors_contention = call->args[0].i;
    return true;
}

/* Of one thread, or with 0 of all. */
static bool reset_contention_times(NativeCall *call) {
    int64_t id = call->args[0].l;
    for (GList *link = call->vm->scheduler.threads.head; link; link = link->next) {
        Thread *thread = link->data;
        if (id && !has_id(thread, id)) continue;
        thread_count_delay(thread);
        thread->blocked.time = thread->waited.time = 0;
    }
    return true;
}

static bool reset_peak(NativeCall *call) {
    call->vm->scheduler.peak_count = call->vm->scheduler.threads.length;
    return true;
}

const Native thread_bean_natives[] = {
    {"resetPeakThreadCount0()V", reset_peak},
    {"getThreads()[Ljava/lang/Thread;", native_all_threads},
    {"getThreadInfo1([JI[Ljava/lang/management/ThreadInfo;)V", get_infos},
    {"dumpThreads0([JZZI)[Ljava/lang/management/ThreadInfo;", dump_threads},
    {"findDeadlockedThreads0()[Ljava/lang/Thread;", find_any_deadlocked},
    {"findMonitorDeadlockedThreads0()[Ljava/lang/Thread;", find_monitor_deadlocked},
    {"getThreadTotalCpuTime0(J)J", measure_one},
    {"getThreadUserCpuTime0(J)J", measure_one},
    {"getThreadTotalCpuTime1([J[J)V", measure_each},
    {"getThreadUserCpuTime1([J[J)V", measure_each},
    {"getThreadAllocatedMemory0(J)J", measure_one},
    {"getThreadAllocatedMemory1([J[J)V", measure_each},
    {"getTotalThreadAllocatedMemory()J", get_allocated_by_all},
    {"setThreadCpuTimeEnabled0(Z)V", switch_cpu_time},
    {"setThreadAllocatedMemoryEnabled0(Z)V", switch_allocated_memory},
    {"setThreadContentionMonitoringEnabled0(Z)V", switch_contention_monitoring},
    {"resetContentionTimes0(J)V", reset_contention_times},
    {0},
};
