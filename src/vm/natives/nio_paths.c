/* sun.nio.fs.UnixNativeDispatcher, which stands behind java.nio.file.Files. Each native is one system call.
 * Paths arrive as C strings in native memory, and a failure is a UnixException with the errno. */
#include "vm/natives/files.h"
#include "vm/natives/nio_errors.h"
#include "vm/natives/tables.h"

#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define COPY_BUFFER_SIZE (64 * KB)

/* Newer JDKs have given two natives an int result, for the errno. */
static bool fail_with_errno(NativeCall *call) {
    return call->method->result_type == 'I' ? return_int(call, errno) : throw_errno(call);
}

static bool return_or_throw(NativeCall *call, int64_t outcome) {
    return outcome >= 0 ? return_long(call, outcome) : throw_errno(call);
}

static bool return_bytes(NativeCall *call, const char *text) {
    return text ? return_ref(call, byte_array_new(call->thread, (Bytes){(const uint8_t *)text, strlen(text)}))
                : throw_errno(call);
}

static const char *path_to_change(const NativeCall *call) {
    world_before_change(call->thread);
    return arg_pointer(call, 0);
}

static int file_to_change(const NativeCall *call) {
    world_before_change(call->thread);
    return call->args[0].i;
}

static bool get_capabilities(NativeCall *call) {
    const Class *class = call->method->holder;
    return return_int(call, MAX(class_int_constant(class, "SUPPORTS_FUTIMES"), 0) |
                                MAX(class_int_constant(class, "SUPPORTS_FUTIMENS"), 0));
}

static bool get_cwd(NativeCall *call) {
    return return_bytes(call, scope_keep(call->thread, g_get_current_dir()));
}

static bool describe_errno(NativeCall *call) {
    return return_bytes(call, g_strerror(call->args[0].i));
}

static bool open_path(NativeCall *call) {
    return return_or_throw(
        call, file_open(call->thread, arg_pointer(call, 0), call->args[2].i, (mode_t)call->args[3].i));
}

static bool close_file(NativeCall *call) {
    file_close(call->vm, call->args[0].i);
    return true;
}

static bool return_status(NativeCall *call, int outcome, const struct stat *status, Ref attributes) {
    if (outcome != 0) return fail_with_errno(call);
    const struct {
        const char *name;
        int64_t value;
    } fields[] = {
        {"st_mode", status->st_mode},
        {"st_ino", (int64_t)status->st_ino},
        {"st_dev", (int64_t)status->st_dev},
        {"st_rdev", (int64_t)status->st_rdev},
        {"st_nlink", (int64_t)status->st_nlink},
        {"st_uid", status->st_uid},
        {"st_gid", status->st_gid},
        {"st_size", status->st_size},
        {"st_atime_sec", status->st_atim.tv_sec},
        {"st_atime_nsec", status->st_atim.tv_nsec},
        {"st_mtime_sec", status->st_mtim.tv_sec},
        {"st_mtime_nsec", status->st_mtim.tv_nsec},
        {"st_ctime_sec", status->st_ctim.tv_sec},
        {"st_ctime_nsec", status->st_ctim.tv_nsec},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        field_set(call->vm, attributes, fields[i].name, slot_long(fields[i].value));
    return true;
}

static bool stat_path(NativeCall *call) {
    struct stat status;
    return return_status(call, stat(arg_pointer(call, 0), &status), &status, call->args[2].ref);
}

static bool stat_link(NativeCall *call) {
    struct stat status;
    return return_status(call, lstat(arg_pointer(call, 0), &status), &status, call->args[2].ref);
}

static bool stat_file(NativeCall *call) {
    struct stat status;
    return return_status(call, fstat(call->args[0].i, &status), &status, call->args[1].ref);
}

static bool get_mode(NativeCall *call) {
    struct stat status;
    return return_int(call, stat(arg_pointer(call, 0), &status) == 0 ? (int32_t)status.st_mode : 0);
}

static bool check_access(NativeCall *call) {
    return access(arg_pointer(call, 0), call->args[2].i) == 0 || fail_with_errno(call);
}

static bool exists(NativeCall *call) {
    return return_int(call, access(arg_pointer(call, 0), F_OK) == 0);
}

static bool real_path(NativeCall *call) {
    char path[PATH_MAX];
    return return_bytes(call, realpath(arg_pointer(call, 0), path));
}

static bool read_link(NativeCall *call) {
    char target[PATH_MAX + 1] = {0};
    return return_bytes(call, readlink(arg_pointer(call, 0), target, PATH_MAX) < 0 ? NULL : target);
}

static bool make_directory(NativeCall *call) {
    return return_or_throw(call, mkdir(path_to_change(call), (mode_t)call->args[2].i));
}

static bool remove_directory(NativeCall *call) {
    return return_or_throw(call, rmdir(path_to_change(call)));
}

static bool unlink_path(NativeCall *call) {
    return return_or_throw(call, unlink(path_to_change(call)));
}

static bool rename_path(NativeCall *call) {
    return return_or_throw(call, rename(path_to_change(call), arg_pointer(call, 2)));
}

static bool link_path(NativeCall *call) {
    return return_or_throw(call, link(path_to_change(call), arg_pointer(call, 2)));
}

static bool link_symbolically(NativeCall *call) {
    return return_or_throw(call, symlink(path_to_change(call), arg_pointer(call, 2)));
}

static bool change_mode(NativeCall *call) {
    return return_or_throw(call, chmod(path_to_change(call), (mode_t)call->args[2].i));
}

static bool change_file_mode(NativeCall *call) {
    return return_or_throw(call, fchmod(file_to_change(call), (mode_t)call->args[1].i));
}

static bool change_owner(NativeCall *call) {
    return return_or_throw(call, chown(path_to_change(call), (uid_t)call->args[2].i, (gid_t)call->args[3].i));
}

static bool change_file_owner(NativeCall *call) {
    return return_or_throw(call,
                           fchown(file_to_change(call), (uid_t)call->args[1].i, (gid_t)call->args[2].i));
}

/* The times of access and of change start in `slot`. futimes counts in microseconds, and the rest in
 * nanoseconds. */
static void read_times(const NativeCall *call, int slot, struct timespec times[2]) {
    int64_t per_second =
        g_str_has_prefix(call->method->name, "futimes") ? G_USEC_PER_SEC : NANOSECONDS_PER_SECOND;
    for (int i = 0; i < 2; i++) {
        int64_t time = call->args[slot + 2 * i].l;
        times[i] =
            (struct timespec){time / per_second, time % per_second * (NANOSECONDS_PER_SECOND / per_second)};
    }
}

static bool set_file_times(NativeCall *call) {
    struct timespec times[2];
    read_times(call, 1, times);
    return return_or_throw(call, futimens(file_to_change(call), times));
}

static bool set_path_times(NativeCall *call) {
    struct timespec times[2];
    read_times(call, 3, times);
    return return_or_throw(call,
                           utimensat(file_to_change(call), arg_pointer(call, 1), times, call->args[7].i));
}

static bool user_name(NativeCall *call) {
    const struct passwd *user = getpwuid((uid_t)call->args[0].i);
    return return_bytes(call, user ? user->pw_name : NULL);
}

static bool group_name(NativeCall *call) {
    const struct group *group = getgrgid((gid_t)call->args[0].i);
    return return_bytes(call, group ? group->gr_name : NULL);
}

static bool user_id(NativeCall *call) {
    const struct passwd *user = getpwnam(arg_pointer(call, 0));
    return return_int(call, user ? (int32_t)user->pw_uid : -1);
}

static bool group_id(NativeCall *call) {
    const struct group *group = getgrnam(arg_pointer(call, 0));
    return return_int(call, group ? (int32_t)group->gr_gid : -1);
}

/* The JDK copes with a file system that has no extended attributes. */
static bool refuse_attribute(NativeCall *call) {
    errno = g_str_has_prefix(call->method->name, "fset") ? ENOTSUP : ENODATA;
    return throw_errno(call);
}

/* An open directory is the sorted list of its names, and how many of them have been read. */
typedef struct {
    GPtrArray *names;
    guint read_count;
} Listing;

static void listing_free(gpointer data) {
    g_ptr_array_unref(((Listing *)data)->names);
    g_free(data);
}

static bool open_directory(NativeCall *call) {
    GPtrArray *names = file_list(arg_pointer(call, 0));
    if (!names) return throw_errno(call);
    Listing *listing = g_new(Listing, 1);
    *listing = (Listing){names, 0};
    world_own(call->vm, listing, listing_free);
    return return_pointer(call, listing);
}

static bool read_directory(NativeCall *call) {
    Listing *listing = arg_pointer(call, 0);
    return listing->read_count == listing->names->len ||
           return_bytes(call, listing->names->pdata[listing->read_count++]);
}

static bool close_directory(NativeCall *call) {
    world_release(call->vm, arg_pointer(call, 0));
    return true;
}

const Native unix_dispatcher_natives[] = {
    {"init", get_capabilities},
    {"getcwd", get_cwd},
    {"strerror", describe_errno},
    {"open0", open_path},
    {"close0", close_file},
    {"stat0", stat_path},
    {"lstat0", stat_link},
    {"fstat", stat_file},
    {"stat1", get_mode},
    {"access0", check_access},
    {"exists0", exists},
    {"realpath0", real_path},
    {"readlink0", read_link},
    {"mkdir0", make_directory},
    {"rmdir0", remove_directory},
    {"unlink0", unlink_path},
    {"rename0", rename_path},
    {"link0", link_path},
    {"symlink0", link_symbolically},
    {"chmod0", change_mode},
    {"fchmod", change_file_mode},
    {"chown0", change_owner},
    {"fchown", change_file_owner},
    {"futimes", set_file_times},
    {"utimensat0", set_path_times},
    {"fchmodatNoFollowSupported0", native_nothing},
    {"futimens", set_file_times},
    {"getpwuid", user_name},
    {"getgrgid", group_name},
    {"getpwnam0", user_id},
    {"getgrnam0", group_id},
    {"fgetxattr0", refuse_attribute},
    {"fsetxattr0", refuse_attribute},
    {"fremovexattr0", refuse_attribute},
    {"flistxattr", native_nothing},
    {"opendir0", open_directory},
    {"readdir", read_directory},
    {"closedir", close_directory},
    {0},
};

static bool transfer(NativeCall *call) {
    uint8_t *buffer = scope_keep(call->thread, g_malloc(COPY_BUFFER_SIZE));
    ssize_t count;
    while ((count = file_read(call->thread, call->args[1].i, buffer, COPY_BUFFER_SIZE)) > 0) {
        if (!file_write_all(call->thread, call->args[0].i, (Bytes){buffer, (size_t)count}))
            return throw_errno(call);
    }
    return return_or_throw(call, count);
}

const Native unix_copy_natives[] = {{"transfer", transfer}, {"bufferedCopy0", transfer}, {0}};
const Native linux_dispatcher_natives[] = {
    {"directCopy0", transfer}, {"init", native_nothing}, {"posix_fadvise", native_nothing}, {0}};
