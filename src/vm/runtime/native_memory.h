/* The memory outside the heap that Java code knows the address of.
 *
 * Real addresses differ from run to run, so Java is given made-up ones: the index of a block, and below it an
 * offset. That also makes it easy to refuse a wild access. */
#pragma once

#include "events/events.h"
#include "vm/outside/mappings.h"

typedef uint64_t NativeAddress;

enum { NATIVE_OFFSET_BITS = 40 };
#define NATIVE_OFFSET_MASK ((UINT64_C(1) << NATIVE_OFFSET_BITS) - 1)

typedef enum {
    MEMORY_UNUSED,
    MEMORY_ALLOCATED,
    MEMORY_MAPPED,
    MEMORY_OF_VM, /* something of the VM's, such as a zip stream, which `release` frees if it is set */
} MemoryKind;

typedef struct {
    uint8_t *start;
    size_t size;
    MemoryKind kind;
    bool is_writable;
    ObjectId buffer; /* the DirectByteBuffer that it was allocated for, or 0 */
    GDestroyNotify release;
    Mapping *mapping;   /* which owns the memory, if it is mapped */
    ConstantFile *file; /* likewise, if it is the JDK's image */
} MemoryBlock;

typedef struct {
    GArray *blocks;       /* of MemoryBlock; the first is unused, so that 0 stays null */
    GArray *free_indexes; /* of guint */
} NativeMemory;

void native_memory_init(NativeMemory *memory);

/* Releases the blocks that the program has not. */
void native_memory_clear(NativeMemory *memory);

NativeAddress native_memory_add(Vm *vm, MemoryBlock block);

/* Does nothing unless a block of that kind starts there. */
void native_memory_release(Vm *vm, NativeAddress start, MemoryKind kind);

/* The block that holds all of these bytes, or NULL. It lasts until the next block is added. */
const MemoryBlock *native_memory_find(const NativeMemory *memory, NativeAddress address, uint64_t size);

/* Where that address really is. Only native_memory_find tells whether anything is there. */
static inline void *native_memory_pointer(const NativeMemory *memory, NativeAddress address) {
    uint64_t index = address >> NATIVE_OFFSET_BITS;
    uint8_t *start =
        index < memory->blocks->len ? g_array_index(memory->blocks, MemoryBlock, index).start : NULL;
    return start ? start + (address & NATIVE_OFFSET_MASK) : NULL;
}
