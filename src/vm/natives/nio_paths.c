/* sun.nio.fs.UnixNativeDispatcher, which stands behind java.nio.file.Files. Each native is one system call.
 * Paths arrive as C strings in native memory, and a failure is a UnixException with the errno. */
#include "vm/natives/files.h"
#include "vm/natives/nio_errors.h"
#include "vm/natives/tables.h"

#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <unistd.h>

#define COPY_BUFFER_SIZE (64 * KB)
#define ACCOUNT_ROOM (64 * KB)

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

/* These two make the call on the native's first argument. */
static bool call_on_path(NativeCall *call, SystemCall request) {
    request.path = arg_pointer(call, 0);
    return return_or_throw(call, file_call(call->thread, request));
}

static bool call_on_file(NativeCall *call, SystemCall request) {
    request.file = call->args[0].i;
    return return_or_throw(call, file_call(call->thread, request));
}

static bool get_capabilities(NativeCall *call) {
    const Class *class = call->method->holder;
    return return_int(call, MAX(class_int_constant(class, "SUPPORTS_FUTIMES"), 0) |
                                MAX(class_int_constant(class, "SUPPORTS_FUTIMENS"), 0));
}

static bool get_cwd(NativeCall *call) {
    const char *folder = scope_keep(call->thread, g_get_current_dir());
    return return_bytes(call, scope_keep(call->thread, outside_text(call->vm, "working directory", folder)));
}

static bool describe_errno(NativeCall *call) {
    return return_bytes(call, g_strerror(call->args[0].i));
}

static bool open_path(NativeCall *call) {
    return return_or_throw(
        call, file_open(call->thread, arg_pointer(call, 0), call->args[2].i, (mode_t)call->args[3].i));
}

static bool close_file(NativeCall *call) {
    file_close(call->thread, call->args[0].i);
    return true;
}

static bool return_status(NativeCall *call, bool has_worked, const struct stat *status, Ref attributes) {
    if (!has_worked) return fail_with_errno(call);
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
    return return_status(call, path_status(call->thread, arg_pointer(call, 0), 0, &status), &status,
                         call->args[2].ref);
}

static bool stat_link(NativeCall *call) {
    struct stat status;
    return return_status(call, path_status(call->thread, arg_pointer(call, 0), AT_SYMLINK_NOFOLLOW, &status),
                         &status, call->args[2].ref);
}

static bool stat_file(NativeCall *call) {
    struct stat status;
    return return_status(call, file_status(call->thread, call->args[0].i, &status), &status,
                         call->args[1].ref);
}

static bool get_mode(NativeCall *call) {
    struct stat status;
    path_status(call->thread, arg_pointer(call, 0), 0, &status);
    return return_int(call, (int32_t)status.st_mode);
}

static bool may_access(const NativeCall *call, int mode) {
    return file_call(call->thread,
                     (SystemCall){CALL_ACCESS, .path = arg_pointer(call, 0), .mode = (mode_t)mode}) == 0;
}

static bool check_access(NativeCall *call) {
    return may_access(call, call->args[2].i) || fail_with_errno(call);
}

static bool exists(NativeCall *call) {
    return return_int(call, may_access(call, F_OK));
}

static bool real_path(NativeCall *call) {
    return return_bytes(
        call, file_ask(call->thread, (SystemCall){CALL_REAL_PATH, .path = arg_pointer(call, 0)}, NULL));
}

static bool read_link(NativeCall *call) {
    return return_bytes(
        call, file_ask(call->thread, (SystemCall){CALL_READ_LINK, .path = arg_pointer(call, 0)}, NULL));
}

static bool make_directory(NativeCall *call) {
    return call_on_path(call, (SystemCall){CALL_MAKE_FOLDER, .mode = (mode_t)call->args[2].i});
}

static bool remove_directory(NativeCall *call) {
    return call_on_path(call, (SystemCall){CALL_REMOVE, .flags = AT_REMOVEDIR});
}

static bool unlink_path(NativeCall *call) {
    return call_on_path(call, (SystemCall){.kind = CALL_REMOVE});
}

static bool rename_path(NativeCall *call) {
    return call_on_path(call, (SystemCall){CALL_RENAME, .target = arg_pointer(call, 2)});
}

static bool make_link(NativeCall *call) {
    CallKind kind = g_str_has_prefix(call->method->name, "sym") ? CALL_SYMBOLIC_LINK : CALL_LINK;
    return return_or_throw(call, file_call(call->thread, (SystemCall){kind, .path = arg_pointer(call, 2),
                                                                      .target = arg_pointer(call, 0)}));
}

static bool change_mode(NativeCall *call) {
    return call_on_path(call, (SystemCall){CALL_CHANGE_MODE, .mode = (mode_t)call->args[2].i});
}

static bool change_file_mode(NativeCall *call) {
    return call_on_file(call, (SystemCall){CALL_CHANGE_MODE, .mode = (mode_t)call->args[1].i});
}

static bool change_owner(NativeCall *call) {
    Owner owner = {(uid_t)call->args[2].i, (gid_t)call->args[3].i};
    return call_on_path(call, (SystemCall){CALL_CHANGE_OWNER, .data = {(uint8_t *)&owner, sizeof owner}});
}

static bool change_file_owner(NativeCall *call) {
    Owner owner = {(uid_t)call->args[1].i, (gid_t)call->args[2].i};
    return call_on_file(call, (SystemCall){CALL_CHANGE_OWNER, .data = {(uint8_t *)&owner, sizeof owner}});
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
    return call_on_file(call, (SystemCall){CALL_CHANGE_TIMES, .data = {(uint8_t *)times, sizeof times}});
}

/* The folder that the path starts from is always the working directory. */
static bool set_path_times(NativeCall *call) {
    struct timespec times[2];
    read_times(call, 3, times);
    SystemCall request = {CALL_CHANGE_TIMES, .path = arg_pointer(call, 1), .flags = call->args[7].i,
                          .data = {(uint8_t *)times, sizeof times}};
    return return_or_throw(call, file_call(call->thread, request));
}

static bool return_account_name(NativeCall *call, const char *name) {
    const char *noted = scope_keep(call->thread, outside_text(call->vm, "account name", name));
    errno = ENOENT;
    return return_bytes(call, *noted ? noted : NULL);
}

static char *account_room(const NativeCall *call) {
    return scope_keep(call->thread, g_malloc(ACCOUNT_ROOM));
}

static bool user_name(NativeCall *call) {
    struct passwd user, *found;
    getpwuid_r((uid_t)call->args[0].i, &user, account_room(call), ACCOUNT_ROOM, &found);
    return return_account_name(call, found ? user.pw_name : "");
}

static bool group_name(NativeCall *call) {
    struct group group, *found;
    getgrgid_r((gid_t)call->args[0].i, &group, account_room(call), ACCOUNT_ROOM, &found);
    return return_account_name(call, found ? group.gr_name : "");
}

static bool user_id(NativeCall *call) {
    struct passwd user, *found;
    getpwnam_r(arg_pointer(call, 0), &user, account_room(call), ACCOUNT_ROOM, &found);
    return return_int(call, (int32_t)outside_figure(call->vm, "user", found ? (int32_t)user.pw_uid : -1));
}

static bool group_id(NativeCall *call) {
    struct group group, *found;
    getgrnam_r(arg_pointer(call, 0), &group, account_room(call), ACCOUNT_ROOM, &found);
    return return_int(call, (int32_t)outside_figure(call->vm, "group", found ? (int32_t)group.gr_gid : -1));
}

/* The JDK copes with a file system that has no extended attributes. */
static bool refuse_attribute(NativeCall *call) {
    errno = g_str_has_prefix(call->method->name, "fset") ? ENOTSUP : ENODATA;
    return throw_errno(call);
}

/* An open directory is the answer to CALL_LIST, and how much of it has been read. */
typedef struct {
    size_t size, read_size;
    char names[];
} Listing;

static bool open_directory(NativeCall *call) {
    size_t size;
    const char *names = file_ask(call->thread, (SystemCall){CALL_LIST, .path = arg_pointer(call, 0)}, &size);
    if (!names) return throw_errno(call);
    Listing *listing = g_malloc(sizeof *listing + size);
    *listing = (Listing){.size = size};
    memcpy(listing->names, names, size);
    return return_resource(call, listing, g_free);
}

static bool read_directory(NativeCall *call) {
    Listing *listing = arg_pointer(call, 0);
    if (listing->read_size == listing->size) return true;
    const char *name = listing->names + listing->read_size;
    listing->read_size += strlen(name) + 1;
    return return_bytes(call, name);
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
    {"link0", make_link},
    {"symlink0", make_link},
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
    {"closedir", native_release_resource},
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
