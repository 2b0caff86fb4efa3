/* sun.nio.fs.UnixNativeDispatcher, which stands behind java.nio.file.Files. Each native is one system call.
 * Paths arrive as C strings in native memory, and a failure is a UnixException with the errno. */
#include "platform/system.h"
#include "vm/natives/files.h"
#include "vm/natives/tables.h"
#include "vm/natives/unsafe_guard.h"

#define COPY_BUFFER_SIZE (64 * KB)

/* Newer JDKs have given two natives an int result, for the errno. */
static bool fail_with_errno(NativeCall *call) {
    return call->method->result_type == 'I' ? return_int(call, errno_to_linux(errno)) : throw_errno(call);
}

static bool return_or_throw(NativeCall *call, int64_t outcome) {
    return outcome >= 0 ? return_long(call, outcome) : throw_errno(call);
}

static bool return_bytes(NativeCall *call, const char *text) {
    return text ? return_ref(call, byte_array_new(call->thread, (Bytes){(const uint8_t *)text, strlen(text)}))
                : throw_errno(call);
}

/* The path that follows the number of a folder in `slot`, from which it starts. NULL if that is gone. */
static const char *path_in_folder(const NativeCall *call, int slot) {
    int folder = call->args[slot].i;
    const char *path = arg_pointer(call, slot + 1);
    if (folder == AT_FDCWD || *path == '/') return path;
    const char *start = file_ask(call->thread, (SystemCall){CALL_REAL_PATH, .file = folder}, NULL);
    return start ? scope_keep(call->thread, g_build_filename(start, path, NULL)) : NULL;
}

/* Most calls come in several forms, as chmod, fchmod and fchmodat do. Their first arguments say which file is
 * meant, and each value here is the number of slots that those take. */
typedef enum { BY_NUMBER = 1, BY_PATH = 2, BY_PATH_IN_FOLDER = 3 } Form;

static Form form_of(const NativeCall *call) {
    const Method *method = call->method;
    if (g_str_has_prefix(method->descriptor, "(J")) return BY_PATH;
    return g_str_has_prefix(method->descriptor, "(IJ") && g_str_has_suffix(method->name, "at0")
               ? BY_PATH_IN_FOLDER
               : BY_NUMBER;
}

static const Slot *other_args(const NativeCall *call) {
    return call->args + form_of(call);
}

/* A call in a folder has its flags among the other arguments. lstat, lchown and lutimes mean a link itself.
 */
static int flags_at(const NativeCall *call, int index) {
    if (form_of(call) == BY_PATH_IN_FOLDER) return other_args(call)[index].i;
    return *call->method->name == 'l' ? AT_SYMLINK_NOFOLLOW : 0;
}

/* Makes the call on the file that the native's first arguments mean. */
static int64_t call_on_file(const NativeCall *call, SystemCall request) {
    Form form = form_of(call);
    if (form == BY_NUMBER) request.file = call->args[0].i;
    if (form == BY_PATH) request.path = arg_pointer(call, 0);
    if (form == BY_PATH_IN_FOLDER && !(request.path = path_in_folder(call, 0))) return -1;
    return file_call(call->thread, request);
}

static bool return_call(NativeCall *call, SystemCall request) {
    return return_or_throw(call, call_on_file(call, request));
}

static bool get_capabilities(NativeCall *call) {
    static const char *const names[] = {"SUPPORTS_OPENAT",  "SUPPORTS_FUTIMES", "SUPPORTS_FUTIMENS",
                                        "SUPPORTS_LUTIMES", "SUPPORTS_XATTR",   "SUPPORTS_BIRTHTIME"};
    int32_t capabilities = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        capabilities |= MAX(class_int_constant(call->method->holder, names[i]), 0);
    return return_int(call, capabilities);
}

static bool get_cwd(NativeCall *call) {
    return return_bytes(call, file_ask(call->thread, (SystemCall){CALL_REAL_PATH, .path = "."}, NULL));
}

static bool describe_errno(NativeCall *call) {
    return return_bytes(call, g_strerror(errno_from_linux(call->args[0].i)));
}

static bool open_path(NativeCall *call) {
    return return_or_throw(
        call, file_open(call->thread, arg_pointer(call, 0), call->args[2].i, (mode_t)call->args[3].i));
}

static bool open_in_folder(NativeCall *call) {
    return return_call(call,
                       (SystemCall){CALL_OPEN, .flags = call->args[3].i, .mode = (mode_t)call->args[4].i});
}

static bool duplicate(NativeCall *call) {
    return return_call(call, (SystemCall){.kind = CALL_DUPLICATE});
}

static bool close_file(NativeCall *call) {
    return file_close(call->thread, call->args[0].i) || throw_errno(call);
}

static bool read_file(NativeCall *call) {
    return return_or_throw(
        call, file_read_to(call->thread, call->args[0].i, call->args[1].bits, (size_t)call->args[3].i, -1));
}

static bool write_file(NativeCall *call) {
    return return_or_throw(call, file_write_from(call->thread, call->args[0].i, call->args[1].bits,
                                                 (size_t)call->args[3].i, -1));
}

/* It goes into the UnixFileAttributes that is the last argument. */
static bool get_status(NativeCall *call) {
    FileStatus found;
    SystemCall request = {CALL_STATUS, .flags = flags_at(call, 0), .answer = &found, .room = sizeof found};
    if (call_on_file(call, request) < 0) return fail_with_errno(call);
    const struct stat *status = &found.stat;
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
        {"st_birthtime_sec", found.birth.tv_sec},
        {"st_birthtime_nsec", found.birth.tv_nsec},
        {"birthtime_available", true},
    };
    Ref attributes = call->args[call->method->argument_slots - 1].ref;
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        /* Older JDKs lack the last few. */
        if (class_declared_field(class_of(call->vm, attributes), fields[i].name, NULL))
            field_set(call->vm, attributes, fields[i].name, slot_long(fields[i].value));
    }
    return true;
}

static bool get_mode(NativeCall *call) {
    struct stat status;
    path_status(call->thread, arg_pointer(call, 0), 0, &status);
    return return_int(call, (int32_t)status.st_mode);
}

static bool check_access(NativeCall *call) {
    return call_on_file(call, (SystemCall){CALL_ACCESS, .mode = (mode_t)call->args[2].i}) == 0 ||
           fail_with_errno(call);
}

static bool exists(NativeCall *call) {
    return return_int(call, call_on_file(call, (SystemCall){CALL_ACCESS, .mode = F_OK}) == 0);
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
    return return_call(call, (SystemCall){CALL_MAKE_FOLDER, .mode = (mode_t)call->args[2].i});
}

static bool make_node(NativeCall *call) {
    return return_call(
        call, (SystemCall){CALL_MAKE_NODE, .mode = (mode_t)call->args[2].i, .offset = call->args[3].l});
}

static bool remove_directory(NativeCall *call) {
    return return_call(call, (SystemCall){CALL_REMOVE, .flags = AT_REMOVEDIR});
}

static bool unlink_path(NativeCall *call) {
    return return_call(call, (SystemCall){CALL_REMOVE, .flags = flags_at(call, 0)});
}

static bool rename_path(NativeCall *call) {
    const char *target = form_of(call) == BY_PATH ? arg_pointer(call, 2) : path_in_folder(call, 3);
    return target ? return_call(call, (SystemCall){CALL_RENAME, .target = target}) : throw_errno(call);
}

static bool make_link(NativeCall *call) {
    CallKind kind = g_str_has_prefix(call->method->name, "sym") ? CALL_SYMBOLIC_LINK : CALL_LINK;
    return return_or_throw(call, file_call(call->thread, (SystemCall){kind, .path = arg_pointer(call, 2),
                                                                      .target = arg_pointer(call, 0)}));
}

static bool change_mode(NativeCall *call) {
    mode_t mode = (mode_t)other_args(call)[0].i;
    return return_call(call, (SystemCall){CALL_CHANGE_MODE, .mode = mode, .flags = flags_at(call, 1)});
}

static bool change_owner(NativeCall *call) {
    Owner owner = {(uid_t)other_args(call)[0].i, (gid_t)other_args(call)[1].i};
    return return_call(call, (SystemCall){CALL_CHANGE_OWNER, .flags = flags_at(call, 2),
                                          .data = {(uint8_t *)&owner, sizeof owner}});
}

/* It is given the times of access and of change. The calls that end in "times" count in microseconds, and
 * the rest in nanoseconds. */
static bool change_times(NativeCall *call) {
    int64_t per_second = strstr(call->method->name, "utimes") ? G_USEC_PER_SEC : NANOSECONDS_PER_SECOND;
    struct timespec times[2];
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++) {
        int64_t time = other_args(call)[2 * i].l;
        times[i] =
            (struct timespec){time / per_second, time % per_second * (NANOSECONDS_PER_SECOND / per_second)};
    }
    return return_call(call, (SystemCall){CALL_CHANGE_TIMES, .flags = flags_at(call, 4),
                                          .data = {(uint8_t *)times, sizeof times}});
}

static bool return_account_name(NativeCall *call, const char *name) {
    const char *noted = scope_keep(call->thread, outside_text(call->vm, "account name", name ? name : ""));
    errno = ENOENT;
    return return_bytes(call, *noted ? noted : NULL);
}

static bool get_user_name(NativeCall *call) {
    return return_account_name(call, scope_keep(call->thread, user_name((uid_t)call->args[0].i)));
}

static bool get_group_name(NativeCall *call) {
    return return_account_name(call, scope_keep(call->thread, group_name((gid_t)call->args[0].i)));
}

static bool user_id(NativeCall *call) {
    return return_int(call, (int32_t)outside_figure(call->vm, "user", user_named(arg_pointer(call, 0))));
}

static bool group_id(NativeCall *call) {
    return return_int(call, (int32_t)outside_figure(call->vm, "group", group_named(arg_pointer(call, 0))));
}

/* The buffer's address is in `slot`, and its size follows. A size of 0 asks only how much room is needed. */
static bool return_attribute_data(NativeCall *call, SystemCall request, int slot) {
    size_t size, room = (size_t)call->args[slot + 2].i;
    request.file = call->args[0].i;
    const char *data = file_ask(call->thread, request, &size);
    if (!data) return throw_errno(call);
    if (room == 0) return return_int(call, (int32_t)size);
    if (size > room) return return_or_throw(call, fail_with(ERANGE));
    if (!native_memory_may_access(call->thread, call->args[slot].bits, size, ACCESS_WRITE))
        return return_or_throw(call, fail_with(EFAULT));
    memcpy(arg_pointer(call, slot), data, size);
    return return_int(call, (int32_t)size);
}

static bool get_attribute(NativeCall *call) {
    return return_attribute_data(call, (SystemCall){CALL_GET_ATTRIBUTE, .target = arg_pointer(call, 1)}, 3);
}

static bool list_attributes(NativeCall *call) {
    return return_attribute_data(call, (SystemCall){.kind = CALL_LIST_ATTRIBUTES}, 1);
}

static bool set_attribute(NativeCall *call) {
    Bytes value = {arg_pointer(call, 3), (size_t)call->args[5].i};
    return native_memory_may_access(call->thread, call->args[3].bits, value.size, ACCESS_READ)
               ? return_call(call,
                             (SystemCall){CALL_SET_ATTRIBUTE, .target = arg_pointer(call, 1), .data = value})
               : return_or_throw(call, fail_with(EFAULT));
}

static bool remove_attribute(NativeCall *call) {
    return return_call(call, (SystemCall){CALL_REMOVE_ATTRIBUTE, .target = arg_pointer(call, 1)});
}

/* An open directory is the answer to CALL_LIST, and how much of it has been read. */
typedef struct {
    int file; /* which is closed with it, or -1 */
    size_t size, read_size;
    char names[];
} Listing;

static bool return_listing(NativeCall *call, const char *path, int file) {
    size_t size;
    const char *names = path ? file_ask(call->thread, (SystemCall){CALL_LIST, .path = path}, &size) : NULL;
    if (!names) return throw_errno(call);
    Listing *listing = g_malloc(sizeof *listing + size);
    *listing = (Listing){file, .size = size};
    memcpy(listing->names, names, size);
    return return_resource(call, listing, g_free);
}

static bool open_directory(NativeCall *call) {
    return return_listing(call, arg_pointer(call, 0), -1);
}

static bool open_directory_of_file(NativeCall *call) {
    int file = call->args[0].i;
    return return_listing(call, file_ask(call->thread, (SystemCall){CALL_REAL_PATH, .file = file}, NULL),
                          file);
}

static bool close_directory(NativeCall *call) {
    int file = ((const Listing *)arg_pointer(call, 0))->file;
    return native_release_resource(call) && (file < 0 || file_close(call->thread, file) || throw_errno(call));
}

static bool read_directory(NativeCall *call) {
    Listing *listing = arg_pointer(call, 0);
    if (listing->read_size == listing->size) return true;
    const char *name = listing->names + listing->read_size;
    listing->read_size += strlen(name) + 1;
    return return_bytes(call, name);
}

const Native unix_dispatcher_natives[] = {
    {"init()I", get_capabilities},
    {"getcwd()[B", get_cwd},
    {"strerror(I)[B", describe_errno},
    {"open0(JII)I", open_path},
    {"openat0(IJII)I", open_in_folder},
    {"dup(I)I", duplicate},
    {"close0(I)V", close_file},
    {"read(IJI)I", read_file},
    {"write(IJI)I", write_file},
    {"stat0(JLsun/nio/fs/UnixFileAttributes;)I", get_status},
    {"stat0(JLsun/nio/fs/UnixFileAttributes;)V", get_status},
    {"lstat0(JLsun/nio/fs/UnixFileAttributes;)V", get_status},
    {"fstat(ILsun/nio/fs/UnixFileAttributes;)V", get_status},
    {"fstatat0(IJILsun/nio/fs/UnixFileAttributes;)V", get_status},
    {"stat1(J)I", get_mode},
    {"access0(JI)I", check_access},
    {"access0(JI)V", check_access},
    {"exists0(J)Z", exists},
    {"realpath0(J)[B", real_path},
    {"readlink0(J)[B", read_link},
    {"mkdir0(JI)V", make_directory},
    {"mknod0(JIJ)V", make_node},
    {"rmdir0(J)V", remove_directory},
    {"unlink0(J)V", unlink_path},
    {"rename0(JJ)V", rename_path},
    {"unlinkat0(IJI)V", unlink_path},
    {"renameat0(IJIJ)V", rename_path},
    {"link0(JJ)V", make_link},
    {"symlink0(JJ)V", make_link},
    {"chmod0(JI)V", change_mode},
    {"fchmod(II)V", change_mode},
    {"fchmodat0(IJII)V", change_mode},
    {"chown0(JII)V", change_owner},
    {"lchown0(JII)V", change_owner},
    {"fchown(III)V", change_owner},
    {"futimes(IJJ)V", change_times},
    {"utimes0(JJJ)V", change_times},
    {"lutimes0(JJJ)V", change_times},
    {"utimensat0(IJJJI)V", change_times},
    {"fchmodatNoFollowSupported0()Z", native_true},
    {"futimens(IJJ)V", change_times},
    {"getpwuid(I)[B", get_user_name},
    {"getgrgid(I)[B", get_group_name},
    {"getpwnam0(J)I", user_id},
    {"getgrnam0(J)I", group_id},
    {"fgetxattr0(IJJI)I", get_attribute},
    {"fsetxattr0(IJJI)V", set_attribute},
    {"fremovexattr0(IJ)V", remove_attribute},
    {"flistxattr(IJI)I", list_attributes},
    {"opendir0(J)J", open_directory},
    {"fdopendir(I)J", open_directory_of_file},
    {"readdir(J)[B", read_directory},
    {"closedir(J)V", close_directory},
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

const Native unix_copy_natives[] = {
    {"transfer(IIJ)V", transfer}, {"bufferedCopy0(IIJIJ)V", transfer},      {"directCopy0(IIJ)I", transfer},
    {"init()V", native_nothing},  {"posix_fadvise(IJJI)I", native_nothing}, {0},
};

/* ---- File stores ---- */

/* The table of mounted file systems and their sizes, which stand behind java.nio.file.FileStore. */

#define LARGEST_TABLE (4 * MB)

/* A copy of the table, in the format of fstab. */
typedef struct {
    size_t position;
    char text[];
} MountTable;

static bool open_mounts(NativeCall *call) {
    Thread *thread = call->thread;
    int file = file_open(thread, arg_pointer(call, 0), O_RDONLY, 0);
    if (file < 0) return throw_errno(call);
    char *text = scope_keep(thread, g_malloc(LARGEST_TABLE));
    size_t size = 0;
    for (ssize_t count; (count = file_read(thread, file, text + size, LARGEST_TABLE - size)) > 0;)
        size += (size_t)count;
    file_close(thread, file);
    MountTable *table = g_malloc0(sizeof *table + size + 1);
    memcpy(table->text, text, size);
    return return_resource(call, table, g_free);
}

/* With its line feed. NULL at the end. */
static char *next_line(const NativeCall *call) {
    MountTable *table = arg_pointer(call, 0);
    const char *line = table->text + table->position;
    size_t length = strcspn(line, "\n");
    length += line[length] == '\n';
    table->position += length;
    return length ? scope_keep(call->thread, g_strndup(line, length)) : NULL;
}

static bool measure_line(NativeCall *call) {
    const char *line = next_line(call);
    return return_int(call, line ? (int32_t)strlen(line) : -1);
}

static bool rewind_mounts(NativeCall *call) {
    ((MountTable *)arg_pointer(call, 0))->position = 0;
    return true;
}

static bool read_mount(NativeCall *call) {
    static const char *const fields[] = {"name", "dir", "fstype", "opts"};
    char *line = next_line(call);
    while (line && strchr("#", *g_strstrip(line))) line = next_line(call); /* a comment, or empty */
    if (!line) return return_int(call, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        size_t length = strcspn(line, " \t");
        char *word =
            scope_keep(call->thread, g_strcompress(scope_keep(call->thread, g_strndup(line, length))));
        line += length + strspn(line + length, " \t");
        Ref bytes = byte_array_new(call->thread, (Bytes){(const uint8_t *)word, strlen(word)});
        if (!bytes) return false;
        field_set(call->vm, call->args[2].ref, fields[i], slot_ref(bytes));
    }
    return true;
}

static bool measure_store(NativeCall *call) {
    struct statvfs store;
    if (!store_status(call->thread, arg_pointer(call, 0), &store)) return throw_errno(call);
    Ref attributes = call->args[2].ref;
    field_set(call->vm, attributes, "f_frsize", slot_long((int64_t)store.f_frsize));
    field_set(call->vm, attributes, "f_blocks", slot_long((int64_t)store.f_blocks));
    field_set(call->vm, attributes, "f_bfree", slot_long((int64_t)store.f_bfree));
    field_set(call->vm, attributes, "f_bavail", slot_long((int64_t)store.f_bavail));
    return true;
}

const Native file_store_natives[] = {
    {"setmntent0(JJ)J", open_mounts},
    {"endmntent(J)V", native_release_resource},
    {"getlinelen(J)I", measure_line},
    {"rewind(J)V", rewind_mounts},
    {"getmntent0(JLsun/nio/fs/UnixMountEntry;JI)I", read_mount},
    {"statvfs0(JLsun/nio/fs/UnixFileStoreAttributes;)V", measure_store},
    {0},
};
