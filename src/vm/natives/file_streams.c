/* java.io.FileInputStream, FileOutputStream, RandomAccessFile and FileDescriptor */
#include "vm/natives/files.h"
#include "vm/natives/tables.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { NEW_FILE_MODE = 0666, RANDOM_ACCESS_READ_ONLY = 1 };

static int own_descriptor(const NativeCall *call) {
    return file_number(call->vm, field_get(call->vm, call->args[0].ref, "fd").ref);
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
    return open_stream(call, call->args[2].i & RANDOM_ACCESS_READ_ONLY ? O_RDONLY : O_RDWR | O_CREAT);
}

static bool check_range(NativeCall *call) {
    return require_arg(call, 1) &&
           (array_has_range(call->vm, call->args[1].ref, call->args[2].i, call->args[3].i) ||
            throw_new(call->thread, "java/lang/IndexOutOfBoundsException", NULL));
}

static bool read_byte(NativeCall *call) {
    uint8_t byte;
    ssize_t count = file_read(call->thread, own_descriptor(call), &byte, 1);
    return count < 0 ? throw_io_error(call->thread) : return_int(call, count ? byte : -1);
}

static bool read_into_array(NativeCall *call) {
    if (!check_range(call)) return false;
    size_t size = (size_t)call->args[3].i;
    if (size == 0) return true;
    uint8_t *buffer = scope_keep(call->thread, g_malloc(size));
    ssize_t count = file_read(call->thread, own_descriptor(call), buffer, size);
    if (count < 0) return throw_io_error(call->thread);
    array_fill(call->vm, call->args[1].ref, (size_t)call->args[2].i, (Bytes){buffer, (size_t)count});
    return return_int(call, count ? (int32_t)count : -1);
}

static bool write_all(NativeCall *call, const uint8_t *bytes, size_t size) {
    return file_write_all(call->thread, own_descriptor(call), (Bytes){bytes, size}) ||
           throw_io_error(call->thread);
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
    return return_io_result(call, file_size(call->thread, own_descriptor(call)));
}

static bool get_position(NativeCall *call) {
    int64_t position = seek_own(call, 0, SEEK_CUR);
    return return_io_result(call, position < 0 && errno == ESPIPE ? 0 : position);
}

static bool seek(NativeCall *call) {
    return return_io_result(call, seek_own(call, call->args[1].l, SEEK_SET));
}

static bool skip(NativeCall *call) {
    return seek_own(call, call->args[1].l, SEEK_CUR) < 0 ? throw_io_error(call->thread)
                                                         : return_slot(call, call->args[1]);
}

static bool get_available(NativeCall *call) {
    int descriptor = own_descriptor(call);
    if (descriptor < 0) return throw_new(call->thread, "java/io/IOException", "Stream Closed");
    int64_t count = descriptor == STDIN_FILENO
                        ? world_available_input(call->vm)
                        : file_call(call->thread, (SystemCall){CALL_AVAILABLE, .file = descriptor});
    return return_int(call, (int32_t)CLAMP(count, 0, INT32_MAX));
}

static bool is_regular_file(NativeCall *call) {
    struct stat status;
    return return_int(call,
                      file_status(call->thread, own_descriptor(call), &status) && S_ISREG(status.st_mode));
}

static bool set_length(NativeCall *call) {
    int64_t length = call->args[1].l;
    if (file_call(call->thread, (SystemCall){CALL_TRUNCATE, own_descriptor(call), .length = length}) < 0)
        return throw_io_error(call->thread);
    return seek_own(call, 0, SEEK_CUR) <= length || return_io_result(call, seek_own(call, length, SEEK_SET));
}

const Native file_input_natives[] = {
    {"open0", open_for_reading},
    {"read0", read_byte},
    {"readBytes", read_into_array},
    {"length0", get_length},
    {"position0", get_position},
    {"skip0", skip},
    {"isRegularFile0", is_regular_file},
    {"available0", get_available},
    {0},
};

const Native file_output_natives[] = {
    {"open0", open_for_writing}, {"write", write_byte}, {"writeBytes", write_from_array}, {0}};

const Native random_access_natives[] = {
    {"open0", open_for_random_access},
    {"read0", read_byte},
    {"readBytes", read_into_array},
    {"write0", write_byte},
    {"writeBytes", write_from_array},
    {"getFilePointer", get_position},
    {"seek0", seek},
    {"length", get_length},
    {"setLength", set_length},
    {0},
};

static bool close_own(NativeCall *call) {
    file_close(call->thread, file_number(call->vm, call->args[0].ref));
    field_set(call->vm, call->args[0].ref, "fd", slot_int(-1));
    return true;
}

static bool sync_file(NativeCall *call) {
    return file_call(call->thread,
                     (SystemCall){CALL_SYNC, .file = file_number(call->vm, call->args[0].ref)}) == 0 ||
           throw_new(call->thread, "java/io/SyncFailedException", "sync failed");
}

static bool close_forgotten(NativeCall *call) {
    file_close(call->thread, call->args[0].i);
    return true;
}

const Native file_descriptor_natives[] = {
    {"close0", close_own},
    {"sync", sync_file},
    {"getHandle", native_minus_one},
    {"getAppend", native_nothing},
    {0},
};
const Native file_cleanable_natives[] = {{"cleanupClose0", close_forgotten}, {0}};
