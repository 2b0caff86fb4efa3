#include "vm/outside/system_call.h"

#include "base/descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { FIRST_FILE = STDERR_FILENO + 1 };

bool system_call_changes(const SystemCall *call) {
    return call->kind >= CALL_WRITE || (call->kind == CALL_OPEN && call->flags & (O_CREAT | O_TRUNC));
}

/* ---- Descriptors ---- */

void descriptors_init(Descriptors *descriptors) {
    descriptors->real = g_array_new(false, false, sizeof(int));
    for (int file = 0; file < FIRST_FILE; file++) descriptors_set(descriptors, file, file);
}

static int close_file(Descriptors *descriptors, int file) {
    int real = descriptors_get(descriptors, file);
    if (file < FIRST_FILE || real < 0) return 0;
    descriptors_set(descriptors, file, -1);
    return close(real);
}

void descriptors_clear(Descriptors *descriptors) {
    for (guint file = 0; file < descriptors->real->len; file++) close_file(descriptors, (int)file);
    g_array_unref(descriptors->real);
}

int descriptors_get(const Descriptors *descriptors, int file) {
    return (guint)file < descriptors->real->len ? g_array_index(descriptors->real, int, file) : -1;
}

void descriptors_set(Descriptors *descriptors, int file, int real) {
    while (descriptors->real->len <= (guint)file) g_array_append_vals(descriptors->real, &(int){-1}, 1);
    g_array_index(descriptors->real, int, file) = real;
}

int descriptors_first_free(const Descriptors *descriptors) {
    int file = FIRST_FILE;
    while (descriptors_get(descriptors, file) >= 0) file++;
    return file;
}

static int add_file(Descriptors *descriptors, int real) {
    if (real < 0) return -1;
    int file = descriptors_first_free(descriptors);
    descriptors_set(descriptors, file, real);
    return file;
}

/* ---- The calls ---- */

static int64_t answer_with(const SystemCall *call, const void *data, size_t size) {
    if (size > call->room) {
        errno = ERANGE;
        return -1;
    }
    if (size) memcpy(call->answer, data, size);
    return (int64_t)size;
}

/* For a call that has filled in a struct, or has failed. */
static int64_t whole_answer(const SystemCall *call, int outcome) {
    return outcome == 0 ? (int64_t)call->room : -1;
}

static int64_t find_real_path(const SystemCall *call) {
    char path[PATH_MAX];
    return realpath(call->path, path) ? answer_with(call, path, strlen(path)) : -1;
}

static int64_t read_link(const SystemCall *call) {
    char target[PATH_MAX];
    ssize_t size = readlink(call->path, target, sizeof target);
    return size < 0 ? -1 : answer_with(call, target, (size_t)size);
}

static gint compare_names(gconstpointer a, gconstpointer b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Sorted, so that a program does the same on every file system. */
static int64_t list_folder(const SystemCall *call) {
    g_autoptr(GDir) folder = g_dir_open(call->path, 0, NULL);
    if (!folder) return -1;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(folder));) g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, compare_names);
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < names->len; i++) g_string_append_c(g_string_append(list, names->pdata[i]), '\0');
    return answer_with(call, list->str, list->len);
}

static int64_t count_available(int real) {
    int count;
    return ioctl(real, FIONREAD, &count) == 0 ? MAX(count, 0) : -1;
}

/* It belongs to the open file. One of the process's would go when any other descriptor of the file is closed.
 */
static int set_lock(const SystemCall *call, int real) {
    struct flock range = {
        .l_type = (short)call->flags, .l_whence = SEEK_SET, .l_start = call->offset, .l_len = call->length};
    return fcntl(real, F_OFD_SETLK, &range);
}

static int change_owner(const SystemCall *call, int real) {
    const Owner *owner = (const Owner *)call->data.data;
    return call->path ? chown(call->path, owner->user, owner->group)
                      : fchown(real, owner->user, owner->group);
}

static int change_times(const SystemCall *call, int real) {
    const struct timespec *times = (const struct timespec *)call->data.data;
    return call->path ? utimensat(AT_FDCWD, call->path, times, call->flags) : futimens(real, times);
}

int64_t system_call_make(const SystemCall *call, Descriptors *descriptors) {
    int real = descriptors_get(descriptors, call->file);
    const char *path = call->path;
    switch (call->kind) {
    case CALL_FACT: return answer_with(call, call->data.data, call->data.size);
    case CALL_END: return 0;
    case CALL_OPEN: return add_file(descriptors, open(path, call->flags | O_CLOEXEC, call->mode));
    case CALL_DUPLICATE: return add_file(descriptors, fcntl(real, F_DUPFD_CLOEXEC, 0));
    case CALL_CLOSE: return close_file(descriptors, call->file);
    case CALL_READ: return read(real, call->answer, call->room);
    case CALL_READ_AT: return pread(real, call->answer, call->room, call->offset);
    case CALL_SEEK: return lseek(real, call->offset, call->flags);
    case CALL_AVAILABLE: return count_available(real);
    case CALL_SYNC: return fsync(real);
    case CALL_LOCK: return set_lock(call, real);
    case CALL_STATUS:
        return whole_answer(call, path ? fstatat(AT_FDCWD, path, call->answer, call->flags)
                                       : fstat(real, call->answer));
    case CALL_STORE_STATUS: return whole_answer(call, statvfs(path, call->answer));
    case CALL_ACCESS: return access(path, (int)call->mode);
    case CALL_REAL_PATH: return find_real_path(call);
    case CALL_READ_LINK: return read_link(call);
    case CALL_LIST: return list_folder(call);
    case CALL_WRITE: return write_fully(real, call->data) ? (int64_t)call->data.size : -1;
    case CALL_WRITE_AT: return pwrite(real, call->data.data, call->data.size, call->offset);
    case CALL_TRUNCATE: return ftruncate(real, call->length);
    case CALL_MAKE_FOLDER: return mkdir(path, call->mode);
    case CALL_REMOVE: return unlinkat(AT_FDCWD, path, call->flags);
    case CALL_RENAME: return rename(path, call->target);
    case CALL_LINK: return link(call->target, path);
    case CALL_SYMBOLIC_LINK: return symlink(call->target, path);
    case CALL_CHANGE_MODE: return path ? chmod(path, call->mode) : fchmod(real, call->mode);
    case CALL_CHANGE_OWNER: return change_owner(call, real);
    case CALL_CHANGE_TIMES: return change_times(call, real);
    }
    g_assert_not_reached();
}
