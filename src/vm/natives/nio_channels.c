/* The natives of sun.nio.ch that stand behind FileChannel. Their buffers are in native memory. */
#include "vm/natives/files.h"
#include "vm/natives/tables.h"
#include "vm/outside/mappings.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/uio.h>
#include <unistd.h>

enum { END_OF_FILE = -1, UNSUPPORTED = -4, PAGE_SIZE = 4096, NO_LOCK = -1, LOCK_INTERRUPTED = 2 };

/* A struct iovec, as Java fills it in. */
typedef struct {
    NativeAddress address;
    size_t size;
} Segment;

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
    return return_count_read(call, file_read_at(call->thread, descriptor(call), arg_pointer(call, 1),
                                                (size_t)call->args[3].i, call->args[4].l));
}

/* Like readv, it stops at the first segment that is not filled. */
static bool read_scattered(NativeCall *call) {
    const Segment *segments = arg_pointer(call, 1);
    ssize_t total = 0;
    for (int32_t i = 0; i < call->args[3].i; i++) {
        void *buffer = native_memory_pointer(&call->vm->native_memory, segments[i].address);
        ssize_t count = file_read(call->thread, descriptor(call), buffer, segments[i].size);
        if (count < 0 && total == 0) return throw_io_error(call->thread);
        total += MAX(count, 0);
        if (count != (ssize_t)segments[i].size) break;
    }
    return return_count_read(call, total);
}

static Bytes bytes_to_write(const NativeCall *call) {
    return (Bytes){arg_pointer(call, 1), (size_t)call->args[3].i};
}

static bool write_next(NativeCall *call) {
    return return_io_result(
        call, file_write_all(call->thread, descriptor(call), bytes_to_write(call)) ? call->args[3].i : -1);
}

static bool write_at(NativeCall *call) {
    return return_io_result(
        call, file_write_at(call->thread, descriptor(call), bytes_to_write(call), call->args[4].l));
}

static bool write_gathered(NativeCall *call) {
    const Segment *segments = arg_pointer(call, 1);
    int64_t total = 0;
    for (int32_t i = 0; i < call->args[3].i; i++) {
        Bytes bytes = {native_memory_pointer(&call->vm->native_memory, segments[i].address),
                       segments[i].size};
        if (!file_write_all(call->thread, descriptor(call), bytes)) return throw_io_error(call->thread);
        total += (int64_t)bytes.size;
    }
    return return_long(call, total);
}

static bool truncate_file(NativeCall *call) {
    return return_io_result(call, file_call(call->thread, (SystemCall){CALL_TRUNCATE, descriptor(call),
                                                                       .length = call->args[1].l}));
}

static bool force(NativeCall *call) {
    return return_io_result(call, file_call(call->thread, (SystemCall){CALL_SYNC, .file = descriptor(call)}));
}

/* A negative offset only asks for the position. */
static bool seek(NativeCall *call) {
    int64_t offset = call->args[1].l;
    return return_io_result(
        call, file_seek(call->thread, descriptor(call), MAX(offset, 0), offset < 0 ? SEEK_CUR : SEEK_SET));
}

static bool get_size(NativeCall *call) {
    return return_io_result(call, file_size(call->thread, descriptor(call)));
}

static bool close_channel(NativeCall *call) {
    file_close(call->thread, descriptor(call));
    return true;
}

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

static bool get_available(NativeCall *call) {
    int64_t position = file_seek(call->thread, descriptor(call), 0, SEEK_CUR);
    int64_t size = file_size(call->thread, descriptor(call));
    return position < 0 || return_int(call, (int32_t)CLAMP(size - position, 0, INT32_MAX));
}

static bool is_special_file(NativeCall *call) {
    struct stat status;
    return return_int(call, file_status(call->thread, descriptor(call), &status) &&
                                !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

/* It is an instance method of the channel, or else a static one that is given the FileDescriptor. Java
 * numbers the modes as MappingMode does. */
static bool map_file(NativeCall *call) {
    Ref file = call->method->access & ACC_STATIC ? call->args[0].ref
                                                 : field_get(call->vm, call->args[0].ref, "fd").ref;
    MappingMode mode = (MappingMode)call->args[1].i;
    size_t size = call->args[4].bits;
    errno = ENOMEM;
    uint8_t *start = size <= NATIVE_OFFSET_MASK
                         ? mapping_open(call->vm, file_number(call->vm, file), call->args[2].l, size, mode)
                         : NULL;
    if (!start) return throw_io_error(call->thread);
    return return_block(call,
                        (MemoryBlock){start, size, MEMORY_MAPPED, .is_writable = mode != MAPPING_READ_ONLY});
}

static bool unmap_file(NativeCall *call) {
    mapping_close(call->vm, arg_pointer(call, 0));
    native_memory_release(call->vm, call->args[0].bits, MEMORY_MAPPED);
    return true;
}

static bool set_lock(const NativeCall *call, int type, int64_t start, int64_t size) {
    SystemCall request = {CALL_LOCK, descriptor(call), .flags = type, .offset = start,
                          .length = size == INT64_MAX ? 0 : size};
    return file_call(call->thread, request) == 0;
}

/* It never waits, since that would stop every thread. The library tries again if it has to. */
static bool lock_range(NativeCall *call) {
    bool is_blocking = call->args[1].i, is_shared = call->args[6].i;
    if (set_lock(call, is_shared ? F_RDLCK : F_WRLCK, call->args[2].l, call->args[4].l)) return true;
    return errno == EAGAIN || errno == EACCES ? return_int(call, is_blocking ? LOCK_INTERRUPTED : NO_LOCK)
                                              : throw_io_error(call->thread);
}

static bool release_range(NativeCall *call) {
    return set_lock(call, F_UNLCK, call->args[1].l, call->args[3].l) || throw_io_error(call->thread);
}

/* These natives have moved between FileChannelImpl and the dispatchers, so one table serves them all. */
const Native file_channel_natives[] = {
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
    {"initIDs", allocation_granularity},
    {"allocationGranularity0", allocation_granularity},
    {"transferTo0", decline_transfer},
    {"transferFrom0", decline_transfer},
    {"maxDirectTransferSize0", largest_count},
    {"available0", get_available},
    {"isOther0", is_special_file},
    {"map0", map_file},
    {"unmap0", unmap_file},
    {"lock0", lock_range},
    {"release0", release_range},
    {0},
};

static bool sync_mapping(NativeCall *call) {
    return mapping_force(call->vm, arg_pointer(call, 1), call->args[3].bits) || throw_io_error(call->thread);
}

const Native mapped_memory_natives[] = {
    {"force0", sync_mapping}, {"load0", native_nothing}, {"isLoaded0", native_true}, {0}};

/* The device and the inode go into the key's fields, or else into an array that follows the FileDescriptor.
 */
static bool identify_file(NativeCall *call) {
    bool is_static = call->method->access & ACC_STATIC;
    struct stat status;
    if (!file_status(call->thread, file_number(call->vm, call->args[!is_static].ref), &status))
        return throw_io_error(call->thread);
    int64_t key[] = {(int64_t)status.st_dev, (int64_t)status.st_ino};
    if (is_static) {
        array_fill(call->vm, call->args[1].ref, 0, (Bytes){(uint8_t *)key, sizeof key});
    } else {
        field_set(call->vm, call->args[0].ref, "st_dev", slot_long(key[0]));
        field_set(call->vm, call->args[0].ref, "st_ino", slot_long(key[1]));
    }
    return true;
}

const Native file_key_natives[] = {{"init", identify_file}, {0}};

static bool get_number(NativeCall *call) {
    return return_int(call, descriptor(call));
}

const Native io_util_natives[] = {
    {"iovMax", largest_count}, {"writevMax", largest_count}, {"fdVal", get_number}, {0}};

/* No thread ever blocks in the system for a file, so none has to be signalled out of it. */
const Native native_thread_natives[] = {
    {"current", native_minus_one}, {"init", native_nothing}, {"supportPendingSignals0", native_true}, {0}};
