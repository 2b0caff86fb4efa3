/* java.io.UnixFileSystem, which stands behind java.io.File */
#include "vm/natives/files.h"
#include "vm/natives/tables.h"

enum { EXISTS = 1, IS_REGULAR = 2, IS_DIRECTORY = 4 };
enum { SPACE_TOTAL, SPACE_FREE, SPACE_USABLE };
enum {
    NEW_FILE_MODE = 0666,
    NEW_DIRECTORY_MODE = 0777,
    ALL_WRITE = 0222,
    FOR_OWNER = 0100,
    FOR_ALL = 0111,
};

static const char *path_of(const NativeCall *call, int slot) {
    return string_for_outside(call->thread, field_get(call->vm, call->args[slot].ref, "path").ref);
}

/* All zeros for a file that is not there. */
static struct stat status_of(const NativeCall *call) {
    struct stat status;
    path_status(call->thread, path_of(call, 1), 0, &status);
    return status;
}

/* Makes the call on the File that is the native's first argument, and gives Java whether it has worked. */
static bool return_success(NativeCall *call, SystemCall request) {
    request.path = path_of(call, 1);
    return return_int(call, file_call(call->thread, request) == 0);
}

/* Resolves the links in as much of the path as exists. NULL if they go in a circle, or a name is too long. */
static const char *canonical(Thread *thread, const char *path) {
    char *start = scope_keep(thread, g_strdup(path));
    const char *real = file_ask(thread, (SystemCall){CALL_REAL_PATH, .path = path}, NULL);
    errno = ENAMETOOLONG;
    if (real || strlen(path) > PATH_MAX) return real;
    for (char *slash; (slash = strrchr(start, '/')) && slash > start;) {
        *slash = '\0';
        real = file_ask(thread, (SystemCall){CALL_REAL_PATH, .path = start}, NULL);
        if (real) return scope_keep(thread, g_canonicalize_filename(path + (slash - start) + 1, real));
        if (errno != ENOENT && errno != ENOTDIR && errno != EACCES) return NULL;
    }
    return scope_keep(thread, g_canonicalize_filename(path, "/"));
}

static bool canonicalize_path(NativeCall *call) {
    Thread *thread = call->thread;
    const char *path = canonical(thread, string_for_outside(thread, call->args[1].ref));
    return path ? return_ref(call, string_from_outside(thread, path)) : throw_io_error(thread);
}

static bool get_attributes(NativeCall *call) {
    mode_t mode = status_of(call).st_mode;
    return return_int(call, (mode ? EXISTS : 0) | (S_ISREG(mode) ? IS_REGULAR : 0) |
                                (S_ISDIR(mode) ? IS_DIRECTORY : 0));
}

/* Java's bits for read, write and execute are those of access(2). */
static bool check_access(NativeCall *call) {
    return return_success(call, (SystemCall){CALL_ACCESS, .mode = (mode_t)call->args[2].i});
}

static bool get_modified_time(NativeCall *call) {
    struct timespec time = status_of(call).st_mtim;
    return return_long(call, time.tv_sec * 1000 + time.tv_nsec / NANOSECONDS_PER_MILLISECOND);
}

static bool get_length(NativeCall *call) {
    return return_long(call, status_of(call).st_size);
}

static bool get_space(NativeCall *call) {
    struct statvfs disk;
    if (!store_status(call->thread, path_of(call, 1), &disk)) return true;
    int32_t kind = call->args[2].i;
    return return_long(call, (int64_t)(disk.f_frsize * (kind == SPACE_TOTAL  ? disk.f_blocks
                                                        : kind == SPACE_FREE ? disk.f_bfree
                                                                             : disk.f_bavail)));
}

static bool get_name_max(NativeCall *call) {
    if (!require_arg(call, 1)) return false;
    struct statvfs disk;
    bool is_known = store_status(call->thread, string_for_outside(call->thread, call->args[1].ref), &disk);
    return return_long(call, is_known ? (int64_t)disk.f_namemax : NAME_MAX);
}

static bool list(NativeCall *call) {
    size_t size, count;
    const char *text = file_ask(call->thread, (SystemCall){CALL_LIST, .path = path_of(call, 1)}, &size);
    if (!text) return true;
    const char **names = split_strings(call->thread, text, size, &count);
    return return_ref(call, string_array_from_outside(call->thread, names, count));
}

static bool create_exclusively(NativeCall *call) {
    int descriptor = file_open(call->thread, string_for_outside(call->thread, call->args[1].ref),
                               O_RDWR | O_CREAT | O_EXCL, NEW_FILE_MODE);
    if (descriptor < 0) return errno == EEXIST || throw_io_error(call->thread);
    return file_close(call->thread, descriptor) ? return_int(call, true) : throw_io_error(call->thread);
}

static bool create_directory(NativeCall *call) {
    return return_success(call, (SystemCall){CALL_MAKE_FOLDER, .mode = NEW_DIRECTORY_MODE});
}

static bool delete_file(NativeCall *call) {
    struct stat status;
    path_status(call->thread, path_of(call, 1), AT_SYMLINK_NOFOLLOW, &status);
    return return_success(call,
                          (SystemCall){CALL_REMOVE, .flags = S_ISDIR(status.st_mode) ? AT_REMOVEDIR : 0});
}

static bool rename_file(NativeCall *call) {
    return return_success(call, (SystemCall){CALL_RENAME, .target = path_of(call, 2)});
}

static bool set_modified_time(NativeCall *call) {
    int64_t milliseconds = call->args[2].l;
    struct timespec times[] = {{.tv_nsec = UTIME_OMIT},
                               {milliseconds / 1000, milliseconds % 1000 * NANOSECONDS_PER_MILLISECOND}};
    return return_success(call, (SystemCall){CALL_CHANGE_TIMES, .data = {(uint8_t *)times, sizeof times}});
}

static bool set_read_only(NativeCall *call) {
    return return_success(
        call, (SystemCall){CALL_CHANGE_MODE, .mode = status_of(call).st_mode & ~(mode_t)ALL_WRITE});
}

static bool set_permission(NativeCall *call) {
    mode_t mode = status_of(call).st_mode,
           bits = (mode_t)call->args[2].i * (call->args[4].i ? FOR_OWNER : FOR_ALL);
    return return_success(
        call, (SystemCall){CALL_CHANGE_MODE, .mode = call->args[3].i ? mode | bits : mode & ~bits});
}

const Native file_system_natives[] = {
    {"canonicalize0(" STRING ")" STRING, canonicalize_path},
    {"getBooleanAttributes0(Ljava/io/File;)I", get_attributes},
    {"checkAccess(Ljava/io/File;I)Z", check_access},
    {"getLastModifiedTime(Ljava/io/File;)J", get_modified_time},
    {"getLength(Ljava/io/File;)J", get_length},
    {"getSpace(Ljava/io/File;I)J", get_space},
    {"getNameMax0(" STRING ")J", get_name_max},
    {"list(Ljava/io/File;)[" STRING, list},
    {"createFileExclusively(" STRING ")Z", create_exclusively},
    {"createDirectory(Ljava/io/File;)Z", create_directory},
    {"delete0(Ljava/io/File;)Z", delete_file},
    {"rename0(Ljava/io/File;Ljava/io/File;)Z", rename_file},
    {"setLastModifiedTime(Ljava/io/File;J)Z", set_modified_time},
    {"setReadOnly(Ljava/io/File;)Z", set_read_only},
    {"setPermission(Ljava/io/File;IZZ)Z", set_permission},
    {0},
};
