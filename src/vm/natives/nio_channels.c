/* The natives of sun.nio.ch that stand behind FileChannel. Their buffers are in native memory. */
#include "vm/natives/files.h"
#include "vm/natives/tables.h"

#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

enum { END_OF_FILE = -1, UNSUPPORTED = -4, PAGE_SIZE = 4096 };

static int descriptor(const NativeCall *call) {
    return file_number(call->vm, call->args[0].ref);
}

static bool return_count_read(NativeCall *call, ssize_t count) {
    return return_io_result(call, count) && (count > 0 || return_long(call, END_OF_FILE));
}

static bool read_next(NativeCall *call) {
    return return_count_read(
        call, file_read(call->thread, descriptor(call), arg_pointer(call, 1), (size_t)call->args[3].i));
}

static bool read_at(NativeCall *call) {
    return return_count_read(
        call, pread(descriptor(call), arg_pointer(call, 1), (size_t)call->args[3].i, call->args[4].l));
}

static bool read_scattered(NativeCall *call) {
    return return_count_read(call, readv(descriptor(call), arg_pointer(call, 1), call->args[3].i));
}

static bool write_next(NativeCall *call) {
    Bytes bytes = {arg_pointer(call, 1), (size_t)call->args[3].i};
    return return_io_result(call,
                            file_write_all(call->thread, descriptor(call), bytes) ? (int64_t)bytes.size : -1);
}

static int descriptor_to_change(const NativeCall *call) {
    world_before_change(call->thread);
    return descriptor(call);
}

static bool write_at(NativeCall *call) {
    return return_io_result(call, pwrite(descriptor_to_change(call), arg_pointer(call, 1),
                                         (size_t)call->args[3].i, call->args[4].l));
}

static bool write_gathered(NativeCall *call) {
    return return_io_result(call, writev(descriptor_to_change(call), arg_pointer(call, 1), call->args[3].i));
}

static bool truncate_file(NativeCall *call) {
    return return_io_result(call, ftruncate(descriptor_to_change(call), call->args[1].l));
}

static bool force(NativeCall *call) {
    return return_io_result(call, fsync(descriptor(call)));
}

/* A negative offset only asks for the position. */
static bool seek(NativeCall *call) {
    off_t offset = call->args[1].l;
    return return_io_result(call, offset < 0 ? lseek(descriptor(call), 0, SEEK_CUR)
                                             : lseek(descriptor(call), offset, SEEK_SET));
}

static bool get_size(NativeCall *call) {
    struct stat status;
    return return_io_result(call, fstat(descriptor(call), &status) == 0 ? status.st_size : -1);
}

static bool close_channel(NativeCall *call) {
    file_close(call->vm, descriptor(call));
    return true;
}

const Native file_dispatcher_natives[] = {
    {"read0", read_next},
    {"pread0", read_at},
    {"readv0", read_scattered},
    {"write0", write_next},
    {"pwrite0", write_at},
    {"writev0", write_gathered},
    {"truncate0", truncate_file},
    {"force0", force},
    {"seek0", seek},
    {"size0", get_size},
    {"close0", close_channel},
    {"init", native_nothing},
    {0},
};

static bool allocation_granularity(NativeCall *call) {
    return return_long(call, PAGE_SIZE);
}

/* The library then copies through a buffer of its own. */
static bool decline_transfer(NativeCall *call) {
    return return_long(call, UNSUPPORTED);
}

static bool largest_count(NativeCall *call) {
    return return_int(call, g_str_equal(call->method->name, "iovMax") ? UIO_MAXIOV : INT32_MAX);
}

const Native file_channel_natives[] = {{"initIDs", allocation_granularity},
                                       {"transferTo0", decline_transfer},
                                       {"maxDirectTransferSize0", largest_count},
                                       {0}};

static bool get_number(NativeCall *call) {
    return return_int(call, descriptor(call));
}

const Native io_util_natives[] = {{"iovMax", largest_count}, {"fdVal", get_number}, {0}};

/* No thread ever blocks in the system for a file, so none has to be signalled out of it. */
const Native native_thread_natives[] = {
    {"current", native_minus_one}, {"init", native_nothing}, {"supportPendingSignals0", native_true}, {0}};
