/* The natives of sun.management behind the memory, collector, class-loading and runtime beans. */
#include "vm/heap/roots.h"
#include "vm/loading/load.h"
#include "vm/loading/metaspace_size.h"
#include "vm/natives/tables.h"

#include <unistd.h>

#define HELPER "sun/management/ManagementFactoryHelper"
#define POOL "java/lang/management/MemoryPoolMXBean"
#define MANAGER "java/lang/management/MemoryManagerMXBean"

enum { UNDEFINED = -1 };

typedef enum {
    METASPACE,
    CLASS_SPACE,
    EDEN,
    SURVIVOR,
    TENURED,
    METASPACE_MANAGER,
    COPY,
    MARK_SWEEP_COMPACT,
    BEAN_COUNT
} Bean;
static_assert(BEAN_COUNT == G_N_ELEMENTS(((Known *)NULL)->memory_beans), "each bean has a root");

static const char *const bean_names[] = {
    "Metaspace",   "Compressed Class Space", "Eden Space", "Survivor Space",
    "Tenured Gen", "Metaspace Manager",      "Copy",       "MarkSweepCompact"};

static bool manages(Bean manager, Bean pool) {
    return manager == METASPACE_MANAGER ? pool <= CLASS_SPACE
                                        : pool >= EDEN && (pool != TENURED || manager == MARK_SWEEP_COMPACT);
}

static bool make_bean(Thread *thread, Bean bean) {
    Vm *vm = thread->vm;
    BEGIN_HOUSEKEEPING(thread);
    Handle name = handle_new(thread, string_new(thread, bean_names[bean]));
    Slot made;
    bool has_worked =
        *name &&
        (bean <= TENURED
             ? call_static(thread, &made, HELPER, "createMemoryPool", "(Ljava/lang/String;ZJJ)L" POOL ";",
                           name, bean >= EDEN, (int64_t)UNDEFINED, (int64_t)UNDEFINED)
         : bean == METASPACE_MANAGER
             ? call_static(thread, &made, HELPER, "createMemoryManager", "(Ljava/lang/String;)L" MANAGER ";",
                           name)
             : call_static(
                   thread, &made, HELPER, "createGarbageCollector",
                   "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/management/GarbageCollectorMXBean;",
                   name, NULL));
    if (has_worked && !vm->known.memory_beans[bean])
        roots_add(vm, NULL, &vm->known.memory_beans[bean], made.ref);
    return has_worked;
}

/* BEAN_COUNT for a static method. */
static Bean own_bean(const NativeCall *call) {
    Bean bean = call->method->access & ACC_STATIC ? BEAN_COUNT : 0;
    while (bean < BEAN_COUNT && call->vm->known.memory_beans[bean] != call->args[0].ref) bean++;
    return bean;
}

/* All the pools or all the managers, or those that go with the bean that is asked. */
static bool get_beans(NativeCall *call) {
    Thread *thread = call->thread;
    bool are_pools = strstr(call->method->name, "Pools");
    Bean own = own_bean(call), chosen[BEAN_COUNT];
    int32_t count = 0;
    for (Bean bean = are_pools ? METASPACE : METASPACE_MANAGER;
         bean <= (are_pools ? TENURED : MARK_SWEEP_COMPACT); bean++) {
        if (own != BEAN_COUNT && !(are_pools ? manages(own, bean) : manages(bean, own))) continue;
        if (!call->vm->known.memory_beans[bean] && !make_bean(thread, bean)) return false;
        chosen[count++] = bean;
    }
    Class *element = class_ready(thread, are_pools ? POOL : MANAGER);
    Ref array = element ? array_of_new(thread, element, count) : 0;
    for (int32_t i = 0; array && i < count; i++)
        array_set_ref(call->vm, array, i, call->vm->known.memory_beans[chosen[i]]);
    return return_ref(call, array);
}

static bool return_usage(NativeCall *call, size_t initial, Usage usage, int64_t max) {
    return return_ref(call, call_new(call->thread, "java/lang/management/MemoryUsage", "(JJJJ)V",
                                     (int64_t)initial, (int64_t)usage.used, (int64_t)usage.capacity, max));
}

static bool return_pool_usage(NativeCall *call, const HeapUsage *usage) {
    const Heap *heap = &call->vm->heap;
    const HeapOptions *options = &call->vm->options.heap;
    const MetaspaceUsage *metaspace = &call->vm->metaspace.usage;
    size_t survivor = heap_sizes_survivor(&heap->sizes, heap->sizes.initial_young);
    switch (own_bean(call)) {
    case EDEN:
        return return_usage(call, heap->sizes.initial_young - 2 * survivor, usage->eden,
                            (int64_t)space_max_capacity(&heap->spaces[SPACE_EDEN]));
    case SURVIVOR: return return_usage(call, survivor, usage->from, (int64_t)space_max_capacity(heap->from));
    case TENURED:
        return return_usage(call, heap->sizes.initial_old, usage->old, (int64_t)heap->sizes.max_old);
    case CLASS_SPACE:
        return return_usage(call, 0,
                            (Usage){metaspace->class_space, metaspace_commit(metaspace->class_space)},
                            (int64_t)metaspace_class_space_limit(options));
    default:
        return return_usage(call, 0, (Usage){metaspace_used(metaspace), metaspace_committed(metaspace)},
                            options->max_metaspace_size ? (int64_t)options->max_metaspace_size : UNDEFINED);
    }
}

static bool get_usage(NativeCall *call) {
    HeapUsage usage = heap_usage(&call->vm->heap);
    return return_pool_usage(call, &usage);
}

static bool get_peak_usage(NativeCall *call) {
    heap_note_peak(&call->vm->heap);
    return return_pool_usage(call, &call->vm->heap.peak);
}

static bool reset_peak_usage(NativeCall *call) {
    HeapUsage *peak = &call->vm->heap.peak;
    Bean pool = own_bean(call);
    if (pool >= EDEN)
        *(pool == EDEN ? &peak->eden : pool == SURVIVOR ? &peak->from : &peak->old) = (Usage){0};
    return true;
}

static bool get_collection_usage(NativeCall *call) {
    return own_bean(call) < EDEN || return_pool_usage(call, &call->vm->heap.after_collection);
}

static bool get_total_usage(NativeCall *call) {
    const Heap *heap = &call->vm->heap;
    const MetaspaceUsage *metaspace = &call->vm->metaspace.usage;
    bool is_heap = call->args[1].i;
    if (!is_heap)
        return return_usage(call, 0, (Usage){metaspace_used(metaspace), metaspace_committed(metaspace)},
                            UNDEFINED);
    return return_usage(call, heap->sizes.initial_young + heap->sizes.initial_old,
                        (Usage){heap_used(heap), heap_capacity(heap)}, (int64_t)heap_max_capacity(heap));
}

static bool get_collection_count(NativeCall *call) {
    const Heap *heap = &call->vm->heap;
    return return_long(call,
                       own_bean(call) == COPY ? heap->collection_count - heap->full_count : heap->full_count);
}

static bool get_collection_time(NativeCall *call) {
    return return_long(
        call, call->vm->heap.pause_time[own_bean(call) == COPY ? COLLECTION_YOUNG : COLLECTION_FULL] /
                  NANOSECONDS_PER_MILLISECOND);
}

const Native memory_bean_natives[] = {
    {"getMemoryPools0()[Ljava/lang/management/MemoryPoolMXBean;", get_beans},
    {"getMemoryManagers0()[Ljava/lang/management/MemoryManagerMXBean;", get_beans},
    {"getMemoryUsage0(Z)Ljava/lang/management/MemoryUsage;", get_total_usage},
    {"getUsage0()Ljava/lang/management/MemoryUsage;", get_usage},
    {"getPeakUsage0()Ljava/lang/management/MemoryUsage;", get_peak_usage},
    {"resetPeakUsage0()V", reset_peak_usage},
    {"getCollectionUsage0()Ljava/lang/management/MemoryUsage;", get_collection_usage},
    {"getCollectionCount()J", get_collection_count},
    {"getCollectionTime()J", get_collection_time},
    {0},
};

static bool get_version(NativeCall *call) {
    return return_text(call, "4.0");
}

static bool declare_support(NativeCall *call) {
    static const char *const supported[] = {"currentThreadCpuTimeSupport", "otherThreadCpuTimeSupport",
                                            "objectMonitorUsageSupport", "synchronizerUsageSupport"};
    for (size_t i = 0; i < G_N_ELEMENTS(supported); i++)
        static_set(call->vm, call->method->holder, supported[i], slot_int(true));
    return true;
}

static bool count_classes(NativeCall *call) {
    const GPtrArray *classes = call->vm->metaspace.classes;
    bool only_unloaded = strstr(call->method->name, "Unloaded");
    int64_t count = 0;
    for (ClassId id = 1; id < classes->len; id++)
        count += !class_by_id(call->vm, id) || (!only_unloaded && class_by_id(call->vm, id)->file);
    return return_long(call, count);
}

static bool get_start_date(NativeCall *call) {
    return return_long(call, call->vm->world.start_date / NANOSECONDS_PER_MILLISECOND);
}

static bool get_uptime(NativeCall *call) {
    return return_long(call, world_uptime(call->vm) / NANOSECONDS_PER_MILLISECOND);
}

static bool get_process_id(NativeCall *call) {
    return return_long(call, getpid());
}

/* Its bytecode would ask the network for the name of this host. */
static bool get_vm_name(NativeCall *call) {
    g_autofree char *name = g_strdup_printf("%d@%s", getpid(), g_get_host_name());
    return return_text(call, name);
}

static bool count_threads(NativeCall *call) {
    const Scheduler *scheduler = &call->vm->scheduler;
    const char *name = call->method->name;
    return return_long(call, strstr(name, "Total")
                                 ? scheduler->by_id->len - 1
                                 : scheduler->threads.length -
                                       (strstr(name, "Daemon") ? scheduler->non_daemon_count : 0));
}

static bool get_peak_thread_count(NativeCall *call) {
    return return_long(call, call->vm->scheduler.peak_count);
}

static bool logs_classes(NativeCall *call) {
    return return_int(call, log_is_on(&call->vm->log, "class,load", LOG_INFO));
}

static bool logs_collections(NativeCall *call) {
    return return_int(call, log_is_on(&call->vm->log, "gc", LOG_INFO));
}

const Native vm_management_natives[] = {
    {"getVersion0()" STRING, get_version},
    {"initOptionalSupportFields()V", declare_support},
    {"getAvailableProcessors()I", native_processor_count},
    {"isThreadCpuTimeEnabled()Z", native_true},
    {"isThreadAllocatedMemoryEnabled()Z", native_nothing},
    {"isThreadContentionMonitoringEnabled()Z", native_nothing},
    {"getTotalClassCount()J", count_classes},
    {"getUnloadedClassCount()J", count_classes},
    {"getStartupTime()J", get_start_date},
    {"getUptime0()J", get_uptime},
    {"getProcessId()I", get_process_id},
    {"getVmId()" STRING, get_vm_name},
    {"getTotalThreadCount()J", count_threads},
    {"getLiveThreadCount()I", count_threads},
    {"getDaemonThreadCount()I", count_threads},
    {"getPeakThreadCount()I", get_peak_thread_count},
    {"getVerboseClass()Z", logs_classes},
    {"getVerboseGC()Z", logs_collections},
    {"getVmArguments0()[" STRING, native_vm_arguments},
    {0},
};

static bool count_memory(NativeCall *call) {
    long pages = sysconf(strstr(call->method->name, "Free") ? _SC_AVPHYS_PAGES : _SC_PHYS_PAGES);
    return return_long(call, outside_figure(call->vm, "memory", pages * sysconf(_SC_PAGESIZE)));
}

/* By the bean's contract, a negative load is one that is not known. */
static bool get_unknown_load(NativeCall *call) {
    return return_slot(call, slot_double(UNDEFINED));
}

const Native operating_system_natives[] = {
    {"initialize0()V", native_nothing},
    {"isUseContainerSupport()Z", native_nothing},
    {"getTotalMemorySize0()J", count_memory},
    {"getFreeMemorySize0()J", count_memory},
    {"getCommittedVirtualMemorySize0()J", native_minus_one},
    {"getProcessCpuTime0()J", native_minus_one},
    {"getProcessCpuLoad0()D", get_unknown_load},
    {"getCpuLoad0()D", get_unknown_load},
    {0},
};
const Native process_handle_natives[] = {
    {"getCurrentPid0()J", get_process_id},
    {"isAlive0(J)J", native_nothing},
    {0},
};
