/* The natives of sun.nio.ch that stand behind FileChannel. Their buffers are in native memory. */
#include "vm/natives/files.h"
#include "vm/natives/tables.h"

enum { END_OF_FILE = -1, UNSUPPORTED = -4, NO_LOCK = -1, LOCK_INTERRUPTED = 2 };
enum { LARGEST_TRANSFER = 0x7ffff000, MOST_SEGMENTS = 1024 }; /* Linux's, for one system call */

/* A struct iovec, as Java fills it in. */
typedef struct {
    NativeAddress address;
    uint64_t size;
} Segment;

static int descriptor(const NativeCall *call) {
    return file_number(call->vm, call->args[0].ref);
}

static bool return_count_read(NativeCall *call, ssize_t count) {
    return return_io_result(call, count) && (count > 0 || return_long(call, END_OF_FILE));
}

/* pread and pwrite have one more argument than read and write, which go by the file's position. */
static int64_t offset_of(const NativeCall *call) {
    return call->method->argument_slots > 4 ? call->args[4].l : -1;
}

static bool read_file(NativeCall *call) {
    return return_count_read(call, file_read_to(call->thread, descriptor(call), call->args[1].bits,
                                                (size_t)call->args[3].i, offset_of(call)));
}

static bool write_file(NativeCall *call) {
    return return_io_result(call, file_write_from(call->thread, descriptor(call), call->args[1].bits,
                                                  (size_t)call->args[3].i, offset_of(call)));
}

/* Like readv and writev, it stops at the first segment that is not done whole. */
static ssize_t transfer_segments(NativeCall *call,
                                 ssize_t (*transfer)(Thread *, int, NativeAddress, size_t, int64_t)) {
    ssize_t total = 0;
    for (int32_t i = 0; i < call->args[3].i; i++) {
        Segment segment = ((const Segment *)arg_pointer(call, 1))[i];
        ssize_t count = transfer(call->thread, descriptor(call), segment.address, (size_t)segment.size, -1);
        if (count < 0 && total == 0) return -1;
        total += MAX(count, 0);
        if (count != (ssize_t)segment.size) break;
    }
    return total;
}

static bool read_scattered(NativeCall *call) {
    return return_count_read(call, transfer_segments(call, file_read_to));
}

static bool write_gathered(NativeCall *call) {
    return return_io_result(call, transfer_segments(call, file_write_from));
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
    return file_close(call->thread, descriptor(call)) || throw_io_error(call->thread);
}

static bool close_number(NativeCall *call) {
    return file_close(call->thread, call->args[0].i) || throw_io_error(call->thread);
}

/* The size that direct transfers must be multiples of. */
static bool get_block_size(NativeCall *call) {
    const char *path = file_ask(call->thread, (SystemCall){CALL_REAL_PATH, .file = descriptor(call)}, NULL);
    struct statvfs store;
    return return_io_result(call,
                            path && store_status(call->thread, path, &store) ? (int64_t)store.f_frsize : -1);
}

static bool allocation_granularity(NativeCall *call) {
    return return_long(call, (int64_t)page_size());
}

/* The library then copies through a buffer of its own. */
static bool decline_transfer(NativeCall *call) {
    return return_long(call, UNSUPPORTED);
}

static bool largest_transfer(NativeCall *call) {
    return return_int(call, LARGEST_TRANSFER);
}

static bool get_available(NativeCall *call) {
    int64_t count = file_available(call->thread, descriptor(call));
    return return_io_result(call, count < 0 && errno == ESPIPE ? 0 : MIN(count, INT32_MAX));
}

static bool is_special_file(NativeCall *call) {
    struct stat status;
    return file_status(call->thread, descriptor(call), &status)
               ? return_int(call,
                            !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode) && !S_ISLNK(status.st_mode))
               : throw_io_error(call->thread);
}

/* It is an instance method of the channel, or else a static one that is given the FileDescriptor. Java
 * numbers the modes as MappingMode does. */
static bool map_file(NativeCall *call) {
    Ref file = call->method->access & ACC_STATIC ? call->args[0].ref
                                                 : field_get(call->vm, call->args[0].ref, "fd").ref;
    MappingMode mode = (MappingMode)call->args[1].i;
    uint64_t size = call->args[4].bits;
    bool is_synchronous = call->args[6].i; /* which only persistent memory can be */
    errno = is_synchronous ? ENOTSUP : ENOMEM;
    Mapping *mapping =
        !is_synchronous && size <= MIN(NATIVE_OFFSET_MASK, SIZE_MAX)
            ? mapping_open(call->thread, file_number(call->vm, file), call->args[2].l, (size_t)size, mode)
            : NULL;
    if (mapping) {
        return return_block(call,
                            (MemoryBlock){mapping->pages->start, mapping->pages->size, MEMORY_MAPPED,
                                          .is_writable = mode != MAPPING_READ_ONLY, .mapping = mapping});
    }
    file_halt_if_cut_off(call->thread);
    return errno == ENOMEM ? throw_new(call->thread, "java/lang/OutOfMemoryError", "Map failed")
                           : throw_io_error(call->thread);
}

static Mapping *mapping_at(const NativeCall *call, int slot) {
    const MemoryBlock *block = native_memory_find(&call->vm->native_memory, call->args[slot].bits, 0);
    return block ? block->mapping : NULL;
}

static bool unmap_file(NativeCall *call) {
    Mapping *mapping = call->args[0].bits & NATIVE_OFFSET_MASK ? NULL : mapping_at(call, 0);
    if (!mapping) return return_io_result(call, fail_with(EINVAL));
    native_memory_release(call->vm, call->args[0].bits, MEMORY_MAPPED);
    mapping_close(call->vm, mapping);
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
    {"read0(Ljava/io/FileDescriptor;JI)I", read_file},
    {"pread0(Ljava/io/FileDescriptor;JIJ)I", read_file},
    {"readv0(Ljava/io/FileDescriptor;JI)J", read_scattered},
    {"write0(Ljava/io/FileDescriptor;JI)I", write_file},
    {"pwrite0(Ljava/io/FileDescriptor;JIJ)I", write_file},
    {"writev0(Ljava/io/FileDescriptor;JI)J", write_gathered},
    {"truncate0(Ljava/io/FileDescriptor;J)I", truncate_file},
    {"force0(Ljava/io/FileDescriptor;Z)I", force},
    {"seek0(Ljava/io/FileDescriptor;J)J", seek},
    {"size0(Ljava/io/FileDescriptor;)J", get_size},
    {"close0(Ljava/io/FileDescriptor;)V", close_channel},
    {"init()V", native_nothing},
    {"initIDs()J", allocation_granularity},
    {"allocationGranularity0()J", allocation_granularity},
    {"transferTo0(Ljava/io/FileDescriptor;JJLjava/io/FileDescriptor;)J", decline_transfer},
    {"transferTo0(Ljava/io/FileDescriptor;JJLjava/io/FileDescriptor;Z)J", decline_transfer},
    {"transferFrom0(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;JJZ)J", decline_transfer},
    {"maxDirectTransferSize0()I", largest_transfer},
    {"canTransferToFromOverlappedMap0()Z", native_true},
    {"setDirect0(Ljava/io/FileDescriptor;)I", get_block_size},
    {"closeIntFD(I)V", close_number},
    {"available0(Ljava/io/FileDescriptor;)I", get_available},
    {"isOther0(Ljava/io/FileDescriptor;)Z", is_special_file},
    {"map0(IJJZ)J", map_file},
    {"map0(Ljava/io/FileDescriptor;IJJZ)J", map_file},
    {"unmap0(JJ)I", unmap_file},
    {"lock0(Ljava/io/FileDescriptor;ZJJZ)I", lock_range},
    {"release0(Ljava/io/FileDescriptor;JJ)V", release_range},
    {0},
};

static bool sync_mapping(NativeCall *call) {
    const Mapping *mapping = mapping_at(call, 1);
    errno = ENOMEM;
    if (mapping && mapping_force(call->vm, mapping, (size_t)(call->args[1].bits & NATIVE_OFFSET_MASK),
                                 (size_t)call->args[3].bits))
        return true;
    file_halt_if_cut_off(call->thread);
    return throw_new(call->thread, "java/io/IOException", "%s (msync with parameter MS_SYNC failed)",
                     g_strerror(errno));
}

/* Which pages are in memory is up to the system, and differs from run to run. These three are only hints. */
const Native mapped_memory_natives[] = {
    {"force0(Ljava/io/FileDescriptor;JJ)V", sync_mapping},
    {"load0(JJ)V", native_nothing},
    {"unload0(JJ)V", native_nothing},
    {"isLoaded0(JJJ)Z", native_true},
    {0},
};

/* The device and the inode go into the key's fields, or else into an array after the FileDescriptor. */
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

const Native file_key_natives[] = {
    {"init(Ljava/io/FileDescriptor;)V", identify_file},
    {"init(Ljava/io/FileDescriptor;[J)V", identify_file},
    {0},
};

static bool get_number(NativeCall *call) {
    return return_int(call, descriptor(call));
}

static bool set_number(NativeCall *call) {
    field_set(call->vm, call->args[0].ref, "fd", call->args[1]);
    return true;
}

static bool most_segments(NativeCall *call) {
    return return_int(call, MOST_SEGMENTS);
}

static bool largest_gathered_write(NativeCall *call) {
    return return_long(call, INT32_MAX);
}

const Native io_util_natives[] = {
    {"iovMax()I", most_segments},
    {"writevMax()J", largest_gathered_write},
    {"fdVal(Ljava/io/FileDescriptor;)I", get_number},
    {"setfdVal(Ljava/io/FileDescriptor;I)V", set_number},
    {0},
};

/* No thread ever blocks in the system for a file, so none has to be signalled out of it. */
const Native native_thread_natives[] = {
    {"current()J", native_minus_one},
    {"init()V", native_nothing},
    {"supportPendingSignals0()Z", native_true},
    {0},
};
