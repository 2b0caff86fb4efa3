/* The natives of sun.nio.ch that stand behind FileChannel. Their buffers are in native memory. */
#include "vm/natives/files.h"
#include "vm/natives/tables.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

enum { END_OF_FILE = -1, UNSUPPORTED = -4, PAGE_SIZE = 4096, NO_LOCK = -1, LOCK_INTERRUPTED = 2 };
enum { MAP_READ_ONLY, MAP_READ_WRITE, MAP_COPY };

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
    struct stat status;
    off_t position = lseek(descriptor(call), 0, SEEK_CUR);
    return fstat(descriptor(call), &status) != 0 || position < 0 ||
           return_int(call, (int32_t)CLAMP(status.st_size - position, 0, INT32_MAX));
}

static bool is_special_file(NativeCall *call) {
    struct stat status;
    return return_int(call, fstat(descriptor(call), &status) == 0 && !S_ISREG(status.st_mode) &&
                                !S_ISDIR(status.st_mode));
}

/* It is an instance method of the channel, or else a static one that is given the FileDescriptor. */
static bool map_file(NativeCall *call) {
    Ref file = call->method->access & ACC_STATIC ? call->args[0].ref
                                                 : field_get(call->vm, call->args[0].ref, "fd").ref;
    int32_t mode = call->args[1].i;
    size_t size = call->args[4].bits;
    if (mode == MAP_READ_WRITE) world_before_change(call->thread);
    void *start =
        mmap(NULL, size, mode == MAP_READ_ONLY ? PROT_READ : PROT_READ | PROT_WRITE,
             mode == MAP_COPY ? MAP_PRIVATE : MAP_SHARED, file_number(call->vm, file), call->args[2].l);
    if (start == MAP_FAILED) return throw_io_error(call->thread);
    native_memory_add(call->vm,
                      (MemoryBlock){start, size, MEMORY_MAPPED, .is_writable = mode != MAP_READ_ONLY});
    return return_pointer(call, start);
}

static bool unmap_file(NativeCall *call) {
    native_memory_release(call->vm, arg_pointer(call, 0), MEMORY_MAPPED);
    return true;
}

static bool set_lock(int file, short type, int64_t start, int64_t size) {
    struct flock range = {
        .l_type = type, .l_whence = SEEK_SET, .l_start = start, .l_len = size == INT64_MAX ? 0 : size};
    return fcntl(file, F_SETLK, &range) == 0;
}

/* It never waits, since that would stop every thread. The library tries again if it has to. */
static bool lock_range(NativeCall *call) {
    bool is_blocking = call->args[1].i, is_shared = call->args[6].i;
    if (set_lock(descriptor(call), is_shared ? F_RDLCK : F_WRLCK, call->args[2].l, call->args[4].l))
        return true;
    return errno == EAGAIN || errno == EACCES ? return_int(call, is_blocking ? LOCK_INTERRUPTED : NO_LOCK)
                                              : throw_io_error(call->thread);
}

static bool release_range(NativeCall *call) {
    return set_lock(descriptor(call), F_UNLCK, call->args[1].l, call->args[3].l) ||
           throw_io_error(call->thread);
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
    return return_io_result(call, msync(arg_pointer(call, 1), call->args[3].bits, MS_SYNC));
}

const Native mapped_memory_natives[] = {
    {"force0", sync_mapping}, {"load0", native_nothing}, {"isLoaded0", native_true}, {0}};

/* The device and the inode go into the key's fields, or else into an array that follows the FileDescriptor.
 */
static bool identify_file(NativeCall *call) {
    bool is_static = call->method->access & ACC_STATIC;
    struct stat status;
    if (fstat(file_number(call->vm, call->args[!is_static].ref), &status) != 0)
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
