/* Processes and the machine: ProcessHandle, the operating system's bean, and who the VM's own process is.
 * What can change is read through outside/, so that it is the same when the run is repeated. */
#include "platform/system.h"
#include "vm/natives/files.h"
#include "vm/natives/tables.h"

enum { NOT_A_CHILD = -2 };

#define FILES_OF(call) outside_files(&(OutsideFiles){.vm = (call)->vm, .thread = (call)->thread})

/* The VM's own goes by the VM's clocks. */
static Process process_with_id(const NativeCall *call, int64_t id) {
    Process process = process_find(FILES_OF(call), id);
    file_halt_if_cut_off(call->thread);
    if (id == process_own_id()) {
        process.start = call->vm->os.start_date / NANOSECONDS_PER_MILLISECOND;
        process.cpu_time = scheduler_busy_time(&call->vm->scheduler);
    }
    return process;
}

/* ---- java.lang.ProcessHandleImpl ---- */

static bool get_own_id(NativeCall *call) {
    return return_long(call, process_own_id());
}

/* The start tells a process from an earlier one that has had the same id. The class asks for the VM's own as
 * it is initialised, which must not open files. */
static bool get_start(NativeCall *call) {
    return return_long(call, call->args[0].l == process_own_id()
                                 ? call->vm->os.start_date / NANOSECONDS_PER_MILLISECOND
                                 : process_with_id(call, call->args[0].l).start);
}

static bool get_parent(NativeCall *call) {
    Process process = process_with_id(call, call->args[0].l);
    int64_t expected_start = call->args[2].l;
    return return_long(call, !expected_start || process.start == expected_start ? process.parent : NOT_KNOWN);
}

/* The program has no children. For other processes, Java then asks now and then whether they are alive. */
static bool wait_for_exit(NativeCall *call) {
    return return_int(call, NOT_A_CHILD);
}

static void store_if_room(Vm *vm, Ref array, int32_t index, int64_t value) {
    if (array && index < array_length(vm, array))
        object_store(vm, array, array_offset(sizeof value, index), 'J', slot_long(value));
}

/* The children of a process, or with 0 all processes. It gives their count even if the arrays are too short.
 * jvmscope's own children, such as the compiler, are none of the program's. */
static bool list_processes(NativeCall *call) {
    int64_t parent = call->args[0].l;
    GArray *list = process_list(FILES_OF(call));
    size_t id_count = list->len;
    const int64_t *ids = scope_keep(call->thread, g_array_free(list, false));
    int32_t count = 0;
    for (size_t i = 0; i < id_count; i++) {
        Process process = process_with_id(call, ids[i]);
        if (process.start == NOT_KNOWN || process.parent == process_own_id() ||
            (parent && process.parent != parent))
            continue;
        store_if_room(call->vm, call->args[2].ref, count, process.id);
        store_if_room(call->vm, call->args[3].ref, count, process.parent);
        store_if_room(call->vm, call->args[4].ref, count++, process.start);
    }
    return return_int(call, count);
}

static bool set_info_text(NativeCall *call, const char *field, const char *text) {
    Ref string = text ? string_from_outside(call->thread, text) : 0;
    field_set(call->vm, call->args[0].ref, field, slot_ref(string));
    return !call->thread->exception;
}

static bool describe_command(NativeCall *call, int64_t id) {
    Thread *thread = call->thread;
    bool has_executable;
    char **words = process_command(FILES_OF(call), id, &has_executable);
    if (!words) return true;
    size_t count = g_strv_length(scope_keep(thread, words));
    for (size_t i = 0; i < count; i++) scope_keep(thread, words[i]);
    if (!set_info_text(call, "command", has_executable ? words[0] : NULL) ||
        !set_info_text(call, "commandLine", scope_keep(thread, g_strjoinv(" ", words))))
        return false;
    Ref arguments =
        count > 1 ? string_array_from_outside(thread, (const char *const *)words + 1, count - 1) : 0;
    field_set(call->vm, call->args[0].ref, "arguments", slot_ref(arguments));
    return !thread->exception;
}

static bool fill_info(NativeCall *call) {
    Process process = process_with_id(call, call->args[1].l);
    if (process.start == NOT_KNOWN) return true;
    field_set(call->vm, call->args[0].ref, "startTime", slot_long(process.start));
    field_set(call->vm, call->args[0].ref, "totalTime", slot_long(process.cpu_time));
    return describe_command(call, process.id) &&
           set_info_text(call, "user",
                         scope_keep(call->thread, process_user_name(FILES_OF(call), process.id)));
}

const Native process_handle_natives[] = {
    {"getCurrentPid0()J", get_own_id},
    {"isAlive0(J)J", get_start},
    {"parent0(JJ)J", get_parent},
    {"waitForProcessExit0(JZ)I", wait_for_exit},
    {"getProcessPids0(J[J[J[J)I", list_processes},
    {"info0(J)V", fill_info},
    {0},
};

/* ---- The VM's own process ---- */

static bool get_user(NativeCall *call) {
    return return_long(call, user_real().user);
}

static bool get_effective_user(NativeCall *call) {
    return return_long(call, user_effective().user);
}

static bool get_group(NativeCall *call) {
    return return_long(call, user_real().group);
}

static bool get_effective_group(NativeCall *call) {
    return return_long(call, user_effective().group);
}

/* Its bytecode would ask the network for the name of this host. */
static bool get_vm_name(NativeCall *call) {
    return return_text(
        call, scope_keep(call->thread, g_strdup_printf("%d@%s", process_own_id(), g_get_host_name())));
}

const Native own_process_natives[] = {
    {"getuid()J", get_user},
    {"geteuid()J", get_effective_user},
    {"getgid()J", get_group},
    {"getegid()J", get_effective_group},
    {"getProcessId()I", get_own_id},
    {"getVmId()" STRING, get_vm_name},
    {0},
};

/* ---- OperatingSystemMXBean ---- */

static bool return_figure(NativeCall *call, SystemFigure which) {
    int64_t figure = system_figure(FILES_OF(call), which);
    file_halt_if_cut_off(call->thread);
    return return_long(call, figure);
}

static bool get_total_memory(NativeCall *call) {
    return return_figure(call, FIGURE_TOTAL_MEMORY);
}

static bool get_free_memory(NativeCall *call) {
    return return_figure(call, FIGURE_FREE_MEMORY);
}

static bool get_total_swap(NativeCall *call) {
    return return_figure(call, FIGURE_TOTAL_SWAP);
}

static bool get_free_swap(NativeCall *call) {
    return return_figure(call, FIGURE_FREE_SWAP);
}

static bool get_virtual_size(NativeCall *call) {
    return return_long(call, process_with_id(call, process_own_id()).virtual_size);
}

static bool get_cpu_time(NativeCall *call) {
    return return_long(call, scheduler_busy_time(&call->vm->scheduler));
}

static bool count_open_files(NativeCall *call) {
    return return_figure(call, FIGURE_OPEN_FILES);
}

static bool get_file_limit(NativeCall *call) {
    return return_figure(call, FIGURE_MAX_OPEN_FILES);
}

/* By the bean's contract, a negative load is one that is not known. */
static bool get_unknown_load(NativeCall *call) {
    return return_slot(call, slot_double(NOT_KNOWN));
}

bool native_load_average(NativeCall *call) {
    double averages[3];
    if (!system_load_averages(FILES_OF(call), averages)) return return_int(call, NOT_KNOWN);
    for (int32_t i = 0; i < MIN(call->args[2].i, 3); i++)
        object_store(call->vm, call->args[1].ref, array_offset(sizeof(double), i), 'D',
                     slot_double(averages[i]));
    return return_int(call, call->args[2].i);
}

const Native operating_system_natives[] = {
    {"initialize0()V", native_nothing},
    {"isUseContainerSupport()Z", native_nothing},
    {"getTotalMemorySize0()J", get_total_memory},
    {"getFreeMemorySize0()J", get_free_memory},
    {"getTotalSwapSpaceSize0()J", get_total_swap},
    {"getFreeSwapSpaceSize0()J", get_free_swap},
    {"getCommittedVirtualMemorySize0()J", get_virtual_size},
    {"getProcessCpuTime0()J", get_cpu_time},
    {"getOpenFileDescriptorCount0()J", count_open_files},
    {"getMaxFileDescriptorCount0()J", get_file_limit},
    {"getProcessCpuLoad0()D", get_unknown_load},
    {"getCpuLoad0()D", get_unknown_load},
    {0},
};
