/* java.io.FileInputStream, FileOutputStream, RandomAccessFile and FileDescriptor */
#include "vm/natives/files.h"
#include "vm/natives/tables.h"

enum { NEW_FILE_MODE = 0666 };
enum { RANDOM_ACCESS_READ_ONLY = 1, RANDOM_ACCESS_SYNC = 4, RANDOM_ACCESS_DATA_SYNC = 8 };

static int own_descriptor(const NativeCall *call) {
    return file_number(call->vm, field_get(call->vm, call->args[0].ref, "fd").ref);
}

static bool require_open(const NativeCall *call) {
    return own_descriptor(call) != -1 || throw_new(call->thread, "java/io/IOException", "Stream Closed");
}

static bool open_stream(NativeCall *call, int flags) {
    Thread *thread = call->thread;
    int descriptor = file_open(thread, string_for_outside(thread, call->args[1].ref), flags, NEW_FILE_MODE),
        cause = errno;
    struct stat status;
    if (descriptor >= 0 && file_status(thread, descriptor, &status) && S_ISDIR(status.st_mode)) {
        file_close(call->thread, descriptor);
        descriptor = -1;
        cause = EISDIR;
    }
    if (descriptor < 0)
        return throw_new(thread, "java/io/FileNotFoundException", "%s (%s)",
                         string_text(thread, call->args[1].ref), g_strerror(cause));
    Ref file_descriptor = field_get(call->vm, call->args[0].ref, "fd").ref;
    field_set(call->vm, file_descriptor, "fd", slot_int(descriptor));
    field_set(call->vm, file_descriptor, "append", slot_int((flags & O_APPEND) != 0));
    return true;
}

static bool open_for_reading(NativeCall *call) {
    return open_stream(call, O_RDONLY);
}

static bool open_for_writing(NativeCall *call) {
    return open_stream(call, O_WRONLY | O_CREAT | (call->args[2].i ? O_APPEND : O_TRUNC));
}

static bool open_for_random_access(NativeCall *call) {
    int mode = call->args[2].i, sync = mode & RANDOM_ACCESS_SYNC        ? O_SYNC
                                       : mode & RANDOM_ACCESS_DATA_SYNC ? O_DSYNC
                                                                        : 0;
    return open_stream(call, mode & RANDOM_ACCESS_READ_ONLY ? O_RDONLY : O_RDWR | O_CREAT | sync);
}

static bool check_range(NativeCall *call) {
    return require_arg(call, 1) &&
           (array_has_range(call->vm, call->args[1].ref, call->args[2].i, call->args[3].i) ||
            throw_new(call->thread, "java/lang/IndexOutOfBoundsException", NULL));
}

static bool read_byte(NativeCall *call) {
    if (!require_open(call)) return false;
    uint8_t byte;
    ssize_t count = file_read(call->thread, own_descriptor(call), &byte, 1);
    return count < 0 ? throw_io_error(call->thread) : return_int(call, count ? byte : -1);
}

static bool read_into_array(NativeCall *call) {
    if (!check_range(call)) return false;
    size_t size = (size_t)call->args[3].i;
    if (size == 0) return true;
    if (!require_open(call)) return false;
    uint8_t *buffer = scope_keep(call->thread, g_malloc(size));
    ssize_t count = file_read(call->thread, own_descriptor(call), buffer, size);
    if (count < 0) return throw_io_error(call->thread);
    array_fill(call->vm, call->args[1].ref, (size_t)call->args[2].i, (Bytes){buffer, (size_t)count});
    return return_int(call, count ? (int32_t)count : -1);
}

static bool write_all(NativeCall *call, const uint8_t *bytes, size_t size) {
    if (size == 0) return true;
    return require_open(call) && (file_write_all(call->thread, own_descriptor(call), (Bytes){bytes, size}) ||
                                  throw_io_error(call->thread));
}

static bool write_byte(NativeCall *call) {
    return write_all(call, &(uint8_t){(uint8_t)call->args[1].i}, 1);
}

static bool write_from_array(NativeCall *call) {
    return check_range(call) &&
           write_all(call, (uint8_t *)array_data(call->vm, call->args[1].ref) + call->args[2].i,
                     (size_t)call->args[3].i);
}

static int64_t seek_own(const NativeCall *call, int64_t offset, int whence) {
    return file_seek(call->thread, own_descriptor(call), offset, whence);
}

static bool get_length(NativeCall *call) {
    return require_open(call) && return_io_result(call, file_size(call->thread, own_descriptor(call)));
}

/* Standard input passes for a pipe here even if it is a file, whose readAllBytes must not fail for that. */
static bool get_position(NativeCall *call) {
    if (!require_open(call)) return false;
    int64_t position = seek_own(call, 0, SEEK_CUR);
    return return_io_result(call, own_descriptor(call) == STDIN_FILENO ? MAX(position, 0) : position);
}

static bool seek(NativeCall *call) {
    return require_open(call) && return_io_result(call, seek_own(call, call->args[1].l, SEEK_SET));
}

static bool skip(NativeCall *call) {
    if (!require_open(call)) return false;
    int64_t start = seek_own(call, 0, SEEK_CUR),
            end = start < 0 ? -1 : seek_own(call, call->args[1].l, SEEK_CUR);
    return end < 0 ? throw_io_error(call->thread) : return_long(call, end - start);
}

static bool get_available(NativeCall *call) {
    if (!require_open(call)) return false;
    int64_t count = file_available(call->thread, own_descriptor(call));
    return return_io_result(call, MIN(count, INT32_MAX));
}

static bool is_regular_file(NativeCall *call) {
    struct stat status;
    return return_int(call,
                      file_status(call->thread, own_descriptor(call), &status) && S_ISREG(status.st_mode));
}

static bool set_length(NativeCall *call) {
    if (!require_open(call)) return false;
    int64_t length = call->args[1].l;
    if (file_call(call->thread, (SystemCall){CALL_TRUNCATE, own_descriptor(call), .length = length}) < 0)
        return throw_io_error(call->thread);
    return seek_own(call, 0, SEEK_CUR) <= length || return_io_result(call, seek_own(call, length, SEEK_SET));
}

const Native file_stream_natives[] = {
    {"open0(" STRING ")V", open_for_reading},
    {"read0()I", read_byte},
    {"readBytes([BII)I", read_into_array},
    {"position0()J", get_position},
    {"skip0(J)J", skip},
    {"isRegularFile0(Ljava/io/FileDescriptor;)Z", is_regular_file},
    {"available0()I", get_available},
    {"open0(" STRING "Z)V", open_for_writing},
    {"write(IZ)V", write_byte},
    {"writeBytes([BIIZ)V", write_from_array},
    {"open0(" STRING "I)V", open_for_random_access},
    {"write0(I)V", write_byte},
    {"writeBytes([BII)V", write_from_array},
    {"getFilePointer()J", get_position},
    {"seek0(J)V", seek},
    {"length()J", get_length},
    {"setLength(J)V", set_length},
    {0},
};

static bool close_number(NativeCall *call, int file) {
    return file == -1 || file_close(call->thread, file) || throw_io_error(call->thread);
}

static bool close_own(NativeCall *call) {
    int file = file_number(call->vm, call->args[0].ref);
    field_set(call->vm, call->args[0].ref, "fd", slot_int(-1));
    return close_number(call, file);
}

static bool is_appending(NativeCall *call) {
    int64_t flags = file_call(call->thread, (SystemCall){CALL_OPEN_FLAGS, .file = call->args[0].i});
    return return_int(call, flags >= 0 && flags & O_APPEND);
}

static bool sync_file(NativeCall *call) {
    return file_call(call->thread,
                     (SystemCall){CALL_SYNC, .file = file_number(call->vm, call->args[0].ref)}) == 0 ||
           throw_new(call->thread, "java/io/SyncFailedException", "sync failed");
}

static bool close_forgotten(NativeCall *call) {
    return close_number(call, call->args[0].i);
}

const Native file_descriptor_natives[] = {
    {"close0()V", close_own},
    {"sync()V", sync_file},
    {"getHandle(I)J", native_minus_one},
    {"getAppend(I)Z", is_appending},
    {"cleanupClose0(IJ)V", close_forgotten},
    {0},
};
