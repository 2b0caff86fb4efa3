#include "vm/outside/mappings.h"

#include "base/pages.h"
#include "vm/machine.h"
#include "vm/outside/tape.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define BLOCK_SIZE (64 * KB)

typedef struct {
    dev_t device;
    ino_t inode;
} FileKey;

typedef struct {
    uint8_t *start;
    size_t size;
    int64_t offset;
    FileKey key;
    int file;             /* one of its own, since the program may close the other; -1 if it is read-only */
    uint32_t checksums[]; /* of each block as the file has it */
} Copy;

static FileKey key_of(Vm *vm, int file) {
    struct stat status = {0};
    outside_call(vm, (SystemCall){CALL_STATUS, file, .answer = &status, .room = sizeof status});
    return (FileKey){status.st_dev, status.st_ino};
}

static bool is_copy_of(const Copy *copy, FileKey key) {
    return copy->key.device == key.device && copy->key.inode == key.inode;
}

static Bytes block_at(const Copy *copy, size_t at) {
    return (Bytes){copy->start + at, MIN(BLOCK_SIZE, copy->size - at)};
}

/* Brings the block's checksum up to date, and tells whether that was needed. */
static bool has_changed(Copy *copy, size_t at) {
    Bytes block = block_at(copy, at);
    uint32_t *noted = &copy->checksums[at / BLOCK_SIZE], before = *noted;
    *noted = (uint32_t)crc32_z(0, block.data, block.size);
    return *noted != before;
}

static bool store(Vm *vm, Copy *copy) {
    for (size_t at = 0; copy->file >= 0 && at < copy->size; at += BLOCK_SIZE) {
        SystemCall write = {CALL_WRITE_AT, copy->file, .offset = copy->offset + (int64_t)at,
                            .data = block_at(copy, at)};
        if (has_changed(copy, at) && outside_call(vm, write) < 0) return false;
    }
    return true;
}

static bool load(Vm *vm, Copy *copy, int file) {
    for (size_t at = 0; at < copy->size; at += BLOCK_SIZE) {
        SystemCall read = {CALL_READ_AT, file, .offset = copy->offset + (int64_t)at,
                           .answer = copy->start + at, .room = block_at(copy, at).size};
        if (outside_call(vm, read) < 0) return false;
        has_changed(copy, at);
    }
    return true;
}

static uint8_t *map(int descriptor, int64_t offset, size_t size, MappingMode mode) {
    void *start = mmap(NULL, size, mode == MAPPING_READ_ONLY ? PROT_READ : PROT_READ | PROT_WRITE,
                       mode == MAPPING_PRIVATE ? MAP_PRIVATE : MAP_SHARED, descriptor, offset);
    return start == MAP_FAILED ? NULL : start;
}

/* Pages that the system can write out and forget, since a copy may be larger than the memory. */
static uint8_t *map_temporary_file(size_t size) {
    int descriptor = nameless_file_open();
    if (descriptor < 0) return NULL;
    errno = posix_fallocate(descriptor, 0, (off_t)size);
    uint8_t *start = errno ? NULL : map(descriptor, 0, size, MAPPING_READ_WRITE);
    close(descriptor);
    return start;
}

static uint8_t *open_copy(Vm *vm, int file, int64_t offset, size_t size, MappingMode mode) {
    mappings_before_read(vm, file);
    g_autofree Copy *copy = g_malloc0(sizeof(Copy) + (size / BLOCK_SIZE + 1) * sizeof(uint32_t));
    uint8_t *start = map_temporary_file(size);
    if (!start) return NULL;
    *copy = (Copy){start, size, offset, key_of(vm, file), .file = -1};
    if (!load(vm, copy, file)) {
        pages_release(start, size);
        return NULL;
    }
    if (mode == MAPPING_READ_WRITE)
        copy->file = (int)outside_call(vm, (SystemCall){CALL_DUPLICATE, .file = file});
    if (mode != MAPPING_PRIVATE) g_ptr_array_add(vm->outside.mappings, g_steal_pointer(&copy));
    return start;
}

uint8_t *mapping_open(Vm *vm, int file, int64_t offset, size_t size, MappingMode mode) {
    if (vm->options.journal) return open_copy(vm, file, offset, size, mode);
    if (mode == MAPPING_READ_WRITE && !tracer_await_viewer(vm)) return NULL;
    return map(descriptors_get(&vm->outside.descriptors, file), offset, size, mode);
}

static Copy *copy_around(const Vm *vm, const uint8_t *address) {
    for (guint i = 0; i < vm->outside.mappings->len; i++) {
        Copy *copy = vm->outside.mappings->pdata[i];
        if ((uintptr_t)address - (uintptr_t)copy->start < copy->size) return copy;
    }
    return NULL;
}

void mapping_close(Vm *vm, const uint8_t *start) {
    Copy *copy = copy_around(vm, start);
    if (!copy) return;
    store(vm, copy);
    outside_call(vm, (SystemCall){CALL_CLOSE, .file = copy->file});
    g_ptr_array_remove(vm->outside.mappings, copy);
}

bool mapping_force(Vm *vm, uint8_t *start, size_t size) {
    Copy *copy = copy_around(vm, start);
    if (copy) return store(vm, copy);
    return vm->options.journal || msync(start, size, MS_SYNC) == 0;
}

void mappings_before_read(Vm *vm, int file) {
    const GPtrArray *copies = vm->outside.mappings;
    if (copies->len == 0) return;
    FileKey key = key_of(vm, file);
    for (guint i = 0; i < copies->len; i++) {
        if (is_copy_of(copies->pdata[i], key)) store(vm, copies->pdata[i]);
    }
}

void mappings_after_write(Vm *vm, int file, int64_t offset, Bytes bytes) {
    const GPtrArray *copies = vm->outside.mappings;
    if (copies->len == 0) return;
    FileKey key = key_of(vm, file);
    if (offset < 0)
        offset = outside_call(vm, (SystemCall){CALL_SEEK, file, .flags = SEEK_CUR}) - (int64_t)bytes.size;
    for (guint i = 0; i < copies->len; i++) {
        const Copy *copy = copies->pdata[i];
        int64_t first = MAX(offset, copy->offset),
                end = MIN(offset + (int64_t)bytes.size, copy->offset + (int64_t)copy->size);
        if (is_copy_of(copy, key) && first < end)
            memmove(copy->start + (first - copy->offset), bytes.data + (first - offset),
                    (size_t)(end - first));
    }
}

void mappings_store_all(Vm *vm) {
    for (guint i = 0; i < vm->outside.mappings->len; i++) store(vm, vm->outside.mappings->pdata[i]);
}
