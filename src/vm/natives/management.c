/* sun.management.VMManagementImpl, which is behind the runtime and class-loading beans, and says what the
 * others can do. */
#include "vm/natives/tables.h"

static bool get_version(NativeCall *call) {
    return return_text(call, "4.0");
}

static bool declare_support(NativeCall *call) {
    static const char *const supported[] = {"currentThreadCpuTimeSupport", "otherThreadCpuTimeSupport",
                                            "objectMonitorUsageSupport", "synchronizerUsageSupport",
                                            "threadContentionMonitoringSupport"};
    for (size_t i = 0; i < G_N_ELEMENTS(supported); i++)
        static_set(call->vm, call->method->holder, supported[i], slot_int(true));
    /* Without TLABs, the fast path does not note which thread allocates. */
    static_set(call->vm, call->method->holder, "threadAllocatedMemorySupport",
               slot_int(call->vm->heap.uses_tlabs));
    return true;
}

static bool is_cpu_time_on(NativeCall *call) {
    return return_int(call, !call->vm->management.is_cpu_time_off);
}

static bool is_allocated_memory_on(NativeCall *call) {
    return return_int(call, !call->vm->management.is_allocated_memory_off);
}

static bool monitors_contention(NativeCall *call) {
    return return_int(call, call->vm->management.monitors_contention);
}

static bool count_classes(NativeCall *call, bool counts_loaded) {
    int64_t count = 0;
    for (ClassId id = 1; id < call->vm->metaspace.classes->len; id++)
        count += !class_by_id(call->vm, id) || (counts_loaded && class_by_id(call->vm, id)->file);
    return return_long(call, count);
}

static bool count_all_classes(NativeCall *call) {
    return count_classes(call, true);
}

static bool count_unloaded_classes(NativeCall *call) {
    return count_classes(call, false);
}

static bool get_start_date(NativeCall *call) {
    return return_long(call, call->vm->os.start_date / NANOSECONDS_PER_MILLISECOND);
}

static bool get_uptime(NativeCall *call) {
    return return_long(call, os_uptime(call->vm) / NANOSECONDS_PER_MILLISECOND);
}

static bool count_started_threads(NativeCall *call) {
    return return_long(call, call->vm->scheduler.by_id->len - 1);
}

static bool count_live_threads(NativeCall *call) {
    return return_long(call, call->vm->scheduler.threads.length);
}

static bool count_daemons(NativeCall *call) {
    return return_long(call, call->vm->scheduler.threads.length - call->vm->scheduler.non_daemon_count);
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

static bool set_verbose_classes(NativeCall *call) {
    log_select(call->vm, call->args[0].i ? "class+load=info" : "class+load=off");
    return true;
}

static bool set_verbose_collections(NativeCall *call) {
    log_select(call->vm, call->args[1].i ? "gc=info" : "gc=off");
    return true;
}

const Native vm_management_natives[] = {
    {"getVersion0()" STRING, get_version},
    {"initOptionalSupportFields()V", declare_support},
    {"getAvailableProcessors()I", native_processor_count},
    {"isThreadCpuTimeEnabled()Z", is_cpu_time_on},
    {"isThreadAllocatedMemoryEnabled()Z", is_allocated_memory_on},
    {"isThreadContentionMonitoringEnabled()Z", monitors_contention},
    {"getTotalClassCount()J", count_all_classes},
    {"getUnloadedClassCount()J", count_unloaded_classes},
    {"getStartupTime()J", get_start_date},
    {"getUptime0()J", get_uptime},
    {"getTotalThreadCount()J", count_started_threads},
    {"getLiveThreadCount()I", count_live_threads},
    {"getDaemonThreadCount()I", count_daemons},
    {"getPeakThreadCount()I", get_peak_thread_count},
    {"getVerboseClass()Z", logs_classes},
    {"getVerboseGC()Z", logs_collections},
    {"getVmArguments0()[" STRING, native_vm_arguments},
    {"setVerboseClass(Z)V", set_verbose_classes},
    {"setVerboseGC(Z)V", set_verbose_collections},
    {0},
};
