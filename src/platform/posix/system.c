#include "platform/system.h"

#include <dlfcn.h>
#include <grp.h>
#include <locale.h>
#include <pwd.h>
#include <sys/utsname.h>
#include <time.h>

#define ACCOUNT_ROOM (64 * KB)
#define LARGEST_FILE (256 * KB)
#define BILLION INT64_C(1000000000)

SystemName system_name(void) {
    struct utsname system;
    uname(&system);
    SystemName name;
    g_strlcpy(name.name, system.sysname, sizeof name.name);
    g_strlcpy(name.release, system.release, sizeof name.release);
    g_strlcpy(name.architecture, system.machine, sizeof name.architecture);
    return name;
}

bool system_has_locales(void) {
    locale_t locale = newlocale(LC_ALL_MASK, "", NULL);
    if (!locale) return false;
    freelocale(locale);
    return true;
}

bool system_sleep(int64_t nanoseconds) {
    return nanosleep(&(struct timespec){nanoseconds / BILLION, (long)(nanoseconds % BILLION)}, NULL) == 0;
}

void *library_find(const char *path, const char *name) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    return library && name ? dlsym(library, name) : library;
}

/* ---- Users ---- */

Owner user_real(void) {
    return (Owner){getuid(), getgid()};
}

Owner user_effective(void) {
    return (Owner){geteuid(), getegid()};
}

bool user_is_in_group(gid_t group) {
    return group == getegid() || group_member(group);
}

/* It cannot be read without being set. What another thread creates meanwhile is at worst too private. */
mode_t user_file_mask(void) {
    G_LOCK_DEFINE_STATIC(reading);
    G_LOCK(reading);
    mode_t mask = umask(S_IRWXG | S_IRWXO);
    umask(mask);
    G_UNLOCK(reading);
    return mask;
}

/* Declares `found`, which is NULL if the database has no such entry. */
#define LOOK_UP(Entry, function, key)               \
    g_autofree char *room = g_malloc(ACCOUNT_ROOM); \
    struct Entry entry, *found;                     \
    function(key, &entry, room, ACCOUNT_ROOM, &found)

char *user_name(uid_t user) {
    LOOK_UP(passwd, getpwuid_r, user);
    return found ? g_strdup(found->pw_name) : NULL;
}

char *user_home(uid_t user) {
    LOOK_UP(passwd, getpwuid_r, user);
    return found ? g_strdup(found->pw_dir) : NULL;
}

char *group_name(gid_t group) {
    LOOK_UP(group, getgrgid_r, group);
    return found ? g_strdup(found->gr_name) : NULL;
}

int32_t user_named(const char *name) {
    LOOK_UP(passwd, getpwnam_r, name);
    return found ? (int32_t)found->pw_uid : NOT_KNOWN;
}

int32_t group_named(const char *name) {
    LOOK_UP(group, getgrnam_r, name);
    return found ? (int32_t)found->gr_gid : NOT_KNOWN;
}

/* ---- What /proc says ---- */

/* Empty if the file cannot be read. */
static GString *read_file(FileSystem *files, const char *path) {
    GString *text = g_string_sized_new(LARGEST_FILE);
    size_t size = 0;
    int file = (int)FILE_SYSTEM_CALL(files, CALL_OPEN, .path = path, .flags = O_RDONLY);
    for (int64_t count = file >= 0; count > 0 && size < LARGEST_FILE; size += (size_t)MAX(count, 0))
        count =
            FILE_SYSTEM_CALL(files, CALL_READ, file, .answer = text->str + size, .room = LARGEST_FILE - size);
    if (file >= 0) FILE_SYSTEM_CALL(files, CALL_CLOSE, .file = file);
    return g_string_set_size(text, size);
}

/* The number that follows `label` in a file, times `unit`. */
static int64_t read_figure(FileSystem *files, const char *path, const char *label, int64_t unit) {
    g_autoptr(GString) text = read_file(files, path);
    const char *found = strstr(text->str, label);
    return found ? g_ascii_strtoll(found + strlen(label), NULL, 10) * unit : NOT_KNOWN;
}

/* The numbers among the names in a folder. */
static GArray *list_numbers(FileSystem *files, const char *path) {
    size_t size = 0;
    g_autofree char *names = file_system_ask(files, (SystemCall){CALL_LIST, .path = path}, &size);
    GArray *numbers = g_array_new(false, false, sizeof(int64_t));
    for (size_t at = 0; at < size; at += strlen(names + at) + 1) {
        int64_t number = g_ascii_strtoll(names + at, NULL, 10);
        if (g_ascii_isdigit(names[at])) g_array_append_val(numbers, number);
    }
    return numbers;
}

static char *process_file(int64_t id, const char *name) {
    return g_strdup_printf("/proc/%" PRId64 "/%s", id, name);
}

int64_t system_figure(FileSystem *files, SystemFigure figure) {
    static const char *const labels[] = {"MemTotal:", "MemFree:", "SwapTotal:", "SwapFree:"};
    if (figure <= FIGURE_FREE_SWAP) return read_figure(files, "/proc/meminfo", labels[figure], KB);
    g_autofree char *path = process_file(getpid(), figure == FIGURE_OPEN_FILES ? "fd" : "limits");
    if (figure == FIGURE_MAX_OPEN_FILES) return read_figure(files, path, "Max open files", 1);
    g_autoptr(GArray) open = list_numbers(files, path);
    return open->len ? (int64_t)open->len : NOT_KNOWN;
}

bool system_load_averages(FileSystem *files, double averages[3]) {
    g_autoptr(GString) text = read_file(files, "/proc/loadavg");
    char *next = text->str;
    for (int i = 0; i < 3; i++) averages[i] = g_ascii_strtod(next, &next);
    return text->len;
}

int process_own_id(void) {
    return getpid();
}

Process process_find(FileSystem *files, int64_t id) {
    /* Fields of its stat, counted from the one after the command's name. */
    enum { PARENT = 1, USER_TICKS = 11, SYSTEM_TICKS = 12, START_TICKS = 19, VIRTUAL_SIZE = 20 };
    enum { TICKS_PER_SECOND = 100 };
    g_autofree char *path = process_file(id, "stat");
    g_autoptr(GString) text = read_file(files, path);
    const char *name_end = strrchr(text->str, ')');
    g_auto(GStrv) fields = g_strsplit(name_end ? name_end + strlen(") ") : "", " ", -1);
    if (g_strv_length(fields) <= VIRTUAL_SIZE)
        return (Process){id, NOT_KNOWN, NOT_KNOWN, NOT_KNOWN, NOT_KNOWN};
    int64_t boot = read_figure(files, "/proc/stat", "\nbtime", 1000), figures[VIRTUAL_SIZE + 1];
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) figures[i] = g_ascii_strtoll(fields[i], NULL, 10);
    return (Process){id, figures[PARENT], MAX(boot, 0) + figures[START_TICKS] * 1000 / TICKS_PER_SECOND,
                     (figures[USER_TICKS] + figures[SYSTEM_TICKS]) * (BILLION / TICKS_PER_SECOND),
                     figures[VIRTUAL_SIZE]};
}

GArray *process_list(FileSystem *files) {
    return list_numbers(files, "/proc");
}

char **process_command(FileSystem *files, int64_t id, bool *has_executable) {
    g_autofree char *path = process_file(id, "cmdline"), *link = process_file(id, "exe");
    g_autoptr(GString) line = read_file(files, path);
    if (line->len == 0) return NULL;
    g_autofree char *executable = file_system_ask(files, (SystemCall){CALL_READ_LINK, .path = link}, NULL);
    *has_executable = executable;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (size_t at = 0; at < line->len; at += strlen(line->str + at) + 1)
        g_strv_builder_add(words, at == 0 && executable ? executable : line->str + at);
    return g_strv_builder_end(words);
}

char *process_user_name(FileSystem *files, int64_t id) {
    g_autofree char *path = process_file(id, "");
    struct stat status;
    int64_t result =
        FILE_SYSTEM_CALL(files, CALL_STATUS, .path = path, .answer = &status, .room = sizeof status);
    return result < 0 ? NULL : user_name(status.st_uid);
}
