#include "platform/files.h"

#include "platform/task.h"

#include <dirent.h>
#include <glib-unix.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/sysmacros.h>
#include <sys/xattr.h>

#define OWN_DESCRIPTORS "/proc/self/fd/"

/* Through this link an open file can be reached even if it has no name. */
static char *link_to_file(int file) {
    return g_strdup_printf(OWN_DESCRIPTORS "%d", file);
}

static int reopen(const SystemCall *call) {
    g_autofree char *link = link_to_file(call->file);
    return open(link, call->flags | O_CLOEXEC);
}

static struct timespec time_of(struct statx_timestamp time) {
    return (struct timespec){time.tv_sec, time.tv_nsec};
}

static int64_t find_status(const SystemCall *call) {
    struct statx found;
    if ((call->path ? statx(AT_FDCWD, call->path, call->flags, STATX_ALL, &found)
                    : statx(call->file, "", AT_EMPTY_PATH, STATX_ALL, &found)) != 0)
        return -1;
    FileStatus status = {{.st_dev = makedev(found.stx_dev_major, found.stx_dev_minor),
                          .st_rdev = makedev(found.stx_rdev_major, found.stx_rdev_minor),
                          .st_ino = found.stx_ino,
                          .st_mode = found.stx_mode,
                          .st_nlink = found.stx_nlink,
                          .st_uid = found.stx_uid,
                          .st_gid = found.stx_gid,
                          .st_size = (off_t)found.stx_size,
                          .st_atim = time_of(found.stx_atime),
                          .st_mtim = time_of(found.stx_mtime),
                          .st_ctim = time_of(found.stx_ctime)},
                         time_of(found.stx_mask & STATX_BTIME ? found.stx_btime : found.stx_mtime)};
    return system_call_answer_status(call, &status);
}

static int64_t find_real_path(const SystemCall *call) {
    g_autofree char *link = call->path ? NULL : link_to_file(call->file);
    char path[PATH_MAX];
    return realpath(link ? link : call->path, path) ? system_call_answer(call, path, strlen(path)) : -1;
}

static int64_t read_link(const SystemCall *call) {
    char target[PATH_MAX];
    ssize_t size = readlink(call->path, target, sizeof target);
    return size < 0 ? -1 : system_call_answer(call, target, (size_t)size);
}

static int64_t list_folder(const SystemCall *call) {
    DIR *folder = opendir(call->path);
    if (!folder) return -1;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (!g_str_equal(entry->d_name, ".") && !g_str_equal(entry->d_name, ".."))
            g_ptr_array_add(names, g_strdup(entry->d_name));
    }
    closedir(folder);
    return system_call_answer_names(call, names);
}

static int64_t count_available(int file) {
    int count;
    return ioctl(file, FIONREAD, &count) == 0 ? MAX(count, 0) : -1;
}

/* It belongs to the open file. One of the process's would go when any descriptor of the file is closed. */
static int set_lock(const SystemCall *call) {
    struct flock range = {
        .l_type = (short)call->flags, .l_whence = SEEK_SET, .l_start = call->offset, .l_len = call->length};
    return fcntl(call->file, F_OFD_SETLK, &range);
}

static int change_owner(const SystemCall *call) {
    const Owner *owner = (const Owner *)call->data.data;
    return call->path ? fchownat(AT_FDCWD, call->path, owner->user, owner->group, call->flags)
                      : fchown(call->file, owner->user, owner->group);
}

static int change_times(const SystemCall *call) {
    const struct timespec *times = (const struct timespec *)call->data.data;
    return call->path ? utimensat(AT_FDCWD, call->path, times, call->flags) : futimens(call->file, times);
}

static int64_t make(G_GNUC_UNUSED FileSystem *system, const SystemCall *call) {
    int file = call->file;
    const char *path = call->path;
    switch (call->kind) {
    case CALL_FACT:
    case CALL_END: break;
    case CALL_OPEN: return open(path, call->flags | O_CLOEXEC, call->mode);
    case CALL_DUPLICATE: return fcntl(file, F_DUPFD_CLOEXEC, 0);
    case CALL_REOPEN: return reopen(call);
    case CALL_OPEN_FLAGS: return fcntl(file, F_GETFL);
    case CALL_CLOSE: return close(file);
    case CALL_READ: return read(file, call->answer, call->room);
    case CALL_READ_AT: return pread(file, call->answer, call->room, call->offset);
    case CALL_SEEK: return lseek(file, call->offset, call->flags);
    case CALL_AVAILABLE: return count_available(file);
    case CALL_SYNC: return fsync(file);
    case CALL_LOCK: return set_lock(call);
    case CALL_STATUS: return find_status(call);
    case CALL_STORE_STATUS: return statvfs(path, call->answer) == 0 ? (int64_t)call->room : -1;
    case CALL_ACCESS: return access(path, (int)call->mode);
    case CALL_REAL_PATH: return find_real_path(call);
    case CALL_READ_LINK: return read_link(call);
    case CALL_LIST: return list_folder(call);
    case CALL_GET_ATTRIBUTE: return fgetxattr(file, call->target, call->answer, call->room);
    case CALL_LIST_ATTRIBUTES: return flistxattr(file, call->answer, call->room);
    case CALL_WRITE: return write(file, call->data.data, call->data.size);
    case CALL_WRITE_AT: return pwrite(file, call->data.data, call->data.size, call->offset);
    case CALL_TRUNCATE: return ftruncate(file, call->length);
    case CALL_MAKE_FOLDER: return mkdir(path, call->mode);
    case CALL_MAKE_NODE: return mknod(path, call->mode, (dev_t)call->offset);
    case CALL_REMOVE: return unlinkat(AT_FDCWD, path, call->flags);
    case CALL_RENAME: return rename(path, call->target);
    case CALL_LINK: return link(call->target, path);
    case CALL_SYMBOLIC_LINK: return symlink(call->target, path);
    case CALL_CHANGE_MODE:
        return path ? fchmodat(AT_FDCWD, path, call->mode, call->flags) : fchmod(file, call->mode);
    case CALL_CHANGE_OWNER: return change_owner(call);
    case CALL_CHANGE_TIMES: return change_times(call);
    case CALL_SET_ATTRIBUTE: return fsetxattr(file, call->target, call->data.data, call->data.size, 0);
    case CALL_REMOVE_ATTRIBUTE: return fremovexattr(file, call->target);
    }
    g_assert_not_reached();
}

static bool is_named_pipe(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
}

/* Opening a named pipe waits for its other end. Here a reader gets it at once, and waits when it reads. */
static int64_t make_without_waiting(FileSystem *system, const SystemCall *call) {
    if (call->kind == CALL_READ && !can_read(call->file, 0)) return fail_with(EAGAIN);
    if (call->kind != CALL_OPEN) return make(system, call);
    int file = open(call->path, call->flags | O_CLOEXEC | O_NONBLOCK, call->mode);
    return file < 0 && errno == ENXIO && is_named_pipe(call->path) ? fail_with(EAGAIN) : file;
}

static void keep(G_GNUC_UNUSED FileSystem *system) {}

FileSystem *host_files(void) {
    static FileSystem system = {make, keep};
    return &system;
}

FileSystem *host_files_without_waiting(void) {
    static FileSystem system = {make_without_waiting, keep};
    return &system;
}

/* ---- Descriptors ---- */

void host_close(int descriptor) {
    if (descriptor >= 0) close(descriptor);
}

bool host_status(int descriptor, struct stat *status) {
    return fstat(descriptor, status) == 0;
}

bool write_fully(int descriptor, Bytes bytes) {
    for (size_t done = 0; done < bytes.size;) {
        ssize_t count = write(descriptor, bytes.data + done, bytes.size - done);
        if (count < 0 && errno != EINTR) return false;
        done += (size_t)MAX(count, 0);
    }
    return true;
}

bool can_read(int descriptor, int timeout_milliseconds) {
    struct pollfd wanted = {.fd = descriptor, .events = POLLIN};
    if (descriptor < 0) return true;
    if (timeout_milliseconds <= 0 || !tasks_are_cooperative())
        return poll(&wanted, 1, timeout_milliseconds) > 0;
    if (!can_read(descriptor, 0)) task_sleep(timeout_milliseconds * G_TIME_SPAN_MILLISECOND);
    return can_read(descriptor, 0);
}

char *host_real_path(const char *path) {
    return realpath(path, NULL);
}

bool is_terminal(int descriptor) {
    return isatty(descriptor);
}

bool pipe_open(int ends[2]) {
    return g_unix_open_pipe(ends, FD_CLOEXEC, NULL) && g_unix_set_fd_nonblocking(ends[1], true, NULL);
}

int descriptor_named(const char *path) {
    g_autofree char *last = g_path_get_basename(path);
    guint64 number;
    bool is_one = (g_str_has_prefix(path, "/dev/fd/") || g_str_has_prefix(path, OWN_DESCRIPTORS)) &&
                  g_ascii_string_to_unsigned(last, 10, 0, INT_MAX, &number, NULL);
    return is_one ? (int)number : -1;
}

int temporary_file_open(void) {
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "jvmscope-XXXXXX", NULL);
    int file = mkostemp(path, O_CLOEXEC);
    if (file >= 0) unlink(path);
    return file;
}

int nameless_file_open(const char *folder, mode_t mode) {
    return open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
}

bool nameless_file_link(int descriptor, const char *path) {
    g_autofree char *link = link_to_file(descriptor);
    return linkat(AT_FDCWD, link, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

bool file_try_lock(int descriptor) {
    return flock(descriptor, LOCK_EX | LOCK_NB) == 0;
}
