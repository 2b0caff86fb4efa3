/* Processes and the machine: ProcessHandle, the operating system's bean, and who the VM's own process is.
 * What can change is read from /proc through outside/, so that it is the same when the run is repeated. */
#include "vm/natives/files.h"
#include "vm/natives/tables.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#define LARGEST_FILE (256 * KB)

enum { UNKNOWN = -1, NOT_A_CHILD = -2, TICKS_PER_SECOND = 100, ACCOUNT_ROOM = 4096 };

/* Fields of /proc/PID/stat, counted from the one after the command's name. */
enum {
    STAT_PARENT = 1,
    STAT_USER_TICKS = 11,
    STAT_SYSTEM_TICKS = 12,
    STAT_START_TICKS = 19,
    STAT_VIRTUAL_SIZE = 20
};

/* The contents, with a NUL after them, until the scope closes. Empty if the file cannot be read. */
static Bytes read_file(Thread *thread, const char *path) {
    uint8_t *text = scope_keep(thread, g_malloc(LARGEST_FILE + 1));
    size_t size = 0;
    int file = file_open(thread, path, O_RDONLY, 0);
    for (int64_t count = file >= 0; count > 0 && size < LARGEST_FILE; size += (size_t)MAX(count, 0))
        count = file_call(thread,
                          (SystemCall){CALL_READ, file, .answer = text + size, .room = LARGEST_FILE - size});
    if (file >= 0) file_close(thread, file);
    text[size] = '\0';
    return (Bytes){text, size};
}

/* The number that follows `label` in a file. */
static int64_t read_figure(Thread *thread, const char *path, const char *label) {
    const char *found = strstr((const char *)read_file(thread, path).data, label);
    return found ? g_ascii_strtoll(found + strlen(label), NULL, 10) : UNKNOWN;
}

/* The numbers among the names in a folder, until the scope closes. */
static const int64_t *list_numbers(Thread *thread, const char *path, size_t *count) {
    size_t size = 0;
    const char *names = file_ask(thread, (SystemCall){CALL_LIST, .path = path}, &size);
    int64_t *numbers = scope_keep(thread, g_new(int64_t, names ? size : 0));
    *count = 0;
    for (const char *name = names; names && name < names + size; name += strlen(name) + 1) {
        if (g_ascii_isdigit(*name)) numbers[(*count)++] = g_ascii_strtoll(name, NULL, 10);
    }
    return numbers;
}

static const char *process_file(Thread *thread, int64_t id, const char *name) {
    return scope_keep(thread, g_strdup_printf("/proc/%" PRId64 "/%s", id, name));
}

typedef struct {
    int64_t id, parent;
    int64_t start;    /* in milliseconds since 1970 */
    int64_t cpu_time; /* in nanoseconds */
    int64_t virtual_size;
} Process;

/* All but the id is UNKNOWN if there is no such process. The VM's own goes by the VM's clocks. */
static Process process_with_id(Thread *thread, int64_t id) {
    OPEN_SCOPE(thread);
    Process process = {id, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN};
    const char *name_end =
        strrchr((const char *)read_file(thread, process_file(thread, id, "stat")).data, ')');
    int64_t boot = name_end ? read_figure(thread, "/proc/stat", "\nbtime") : UNKNOWN;
    g_auto(GStrv) fields = g_strsplit(name_end ? name_end + strlen(") ") : "", " ", -1);
    if (g_strv_length(fields) > STAT_VIRTUAL_SIZE) {
        int64_t figures[STAT_VIRTUAL_SIZE + 1];
        for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) figures[i] = g_ascii_strtoll(fields[i], NULL, 10);
        process.parent = figures[STAT_PARENT];
        process.start = MAX(boot, 0) * 1000 + figures[STAT_START_TICKS] * 1000 / TICKS_PER_SECOND;
        process.cpu_time = (figures[STAT_USER_TICKS] + figures[STAT_SYSTEM_TICKS]) *
                           (NANOSECONDS_PER_SECOND / TICKS_PER_SECOND);
        process.virtual_size = figures[STAT_VIRTUAL_SIZE];
    }
    if (id == getpid()) {
        process.start = thread->vm->world.start_date / NANOSECONDS_PER_MILLISECOND;
        process.cpu_time = scheduler_busy_time(&thread->vm->scheduler);
    }
    return process;
}

/* ---- java.lang.ProcessHandleImpl ---- */

static bool get_own_id(NativeCall *call) {
    return return_long(call, getpid());
}

/* The start tells a process from an earlier one that has had the same id. The class asks for the VM's own as
 * it is initialised, which must not open files. */
static bool get_start(NativeCall *call) {
    return return_long(call, call->args[0].l == getpid()
                                 ? call->vm->world.start_date / NANOSECONDS_PER_MILLISECOND
                                 : process_with_id(call->thread, call->args[0].l).start);
}

static bool get_parent(NativeCall *call) {
    Process process = process_with_id(call->thread, call->args[0].l);
    int64_t expected_start = call->args[2].l;
    return return_long(call, !expected_start || process.start == expected_start ? process.parent : UNKNOWN);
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
    size_t id_count;
    const int64_t *ids = list_numbers(call->thread, "/proc", &id_count);
    int32_t count = 0;
    for (size_t i = 0; i < id_count; i++) {
        Process process = process_with_id(call->thread, ids[i]);
        if (process.start == UNKNOWN || process.parent == getpid() || (parent && process.parent != parent))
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
    Bytes line = read_file(thread, process_file(thread, id, "cmdline"));
    if (line.size == 0) return true;
    size_t size, count = 0;
    const char *command =
        file_ask(thread, (SystemCall){CALL_READ_LINK, .path = process_file(thread, id, "exe")}, &size);
    char **words = scope_keep(thread, g_new0(char *, line.size + 1));
    for (size_t at = 0; at < line.size; at += strlen(words[count++]) + 1)
        words[count] = (char *)line.data + at;
    if (command) words[0] = (char *)command;
    if (!set_info_text(call, "command", command) ||
        !set_info_text(call, "commandLine", scope_keep(thread, g_strjoinv(" ", words))))
        return false;
    Ref arguments =
        count > 1 ? string_array_from_outside(thread, (const char *const *)words + 1, count - 1) : 0;
    field_set(call->vm, call->args[0].ref, "arguments", slot_ref(arguments));
    return !thread->exception;
}

static bool describe_user(NativeCall *call, int64_t id) {
    struct stat status;
    struct passwd account, *found = NULL;
    char room[ACCOUNT_ROOM];
    if (file_call(call->thread, (SystemCall){CALL_STATUS, .path = process_file(call->thread, id, ""),
                                             .answer = &status, .room = sizeof status}) >= 0)
        getpwuid_r(status.st_uid, &account, room, sizeof room, &found);
    return set_info_text(call, "user", found ? found->pw_name : NULL);
}

static bool fill_info(NativeCall *call) {
    Process process = process_with_id(call->thread, call->args[1].l);
    if (process.start == UNKNOWN) return true;
    field_set(call->vm, call->args[0].ref, "startTime", slot_long(process.start));
    field_set(call->vm, call->args[0].ref, "totalTime", slot_long(process.cpu_time));
    return describe_command(call, process.id) && describe_user(call, process.id);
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
    return return_long(call, getuid());
}

static bool get_effective_user(NativeCall *call) {
    return return_long(call, geteuid());
}

static bool get_group(NativeCall *call) {
    return return_long(call, getgid());
}

static bool get_effective_group(NativeCall *call) {
    return return_long(call, getegid());
}

/* Its bytecode would ask the network for the name of this host. */
static bool get_vm_name(NativeCall *call) {
    return return_text(call, scope_keep(call->thread, g_strdup_printf("%d@%s", getpid(), g_get_host_name())));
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

static bool return_memory(NativeCall *call, const char *label) {
    int64_t kilobytes = read_figure(call->thread, "/proc/meminfo", label);
    return return_long(call, kilobytes == UNKNOWN ? UNKNOWN : kilobytes * (int64_t)KB);
}

static bool get_total_memory(NativeCall *call) {
    return return_memory(call, "MemTotal:");
}

static bool get_free_memory(NativeCall *call) {
    return return_memory(call, "MemFree:");
}

static bool get_total_swap(NativeCall *call) {
    return return_memory(call, "SwapTotal:");
}

static bool get_free_swap(NativeCall *call) {
    return return_memory(call, "SwapFree:");
}

static bool get_virtual_size(NativeCall *call) {
    return return_long(call, process_with_id(call->thread, getpid()).virtual_size);
}

static bool get_cpu_time(NativeCall *call) {
    return return_long(call, scheduler_busy_time(&call->vm->scheduler));
}

static bool count_open_files(NativeCall *call) {
    size_t count;
    list_numbers(call->thread, process_file(call->thread, getpid(), "fd"), &count);
    return return_long(call, count ? (int64_t)count : UNKNOWN);
}

static bool get_file_limit(NativeCall *call) {
    return return_long(
        call, read_figure(call->thread, process_file(call->thread, getpid(), "limits"), "Max open files"));
}

/* By the bean's contract, a negative load is one that is not known. */
static bool get_unknown_load(NativeCall *call) {
    return return_slot(call, slot_double(UNKNOWN));
}

bool native_load_average(NativeCall *call) {
    char *text = (char *)read_file(call->thread, "/proc/loadavg").data;
    if (!*text) return return_int(call, UNKNOWN);
    for (int32_t i = 0; i < call->args[2].i; i++)
        object_store(call->vm, call->args[1].ref, array_offset(sizeof(double), i), 'D',
                     slot_double(g_ascii_strtod(text, &text)));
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
