/* The memory outside the heap that Java code knows the address of, so that a wild access can be refused. */
#pragma once

#include "events/events.h"
#include "vm/types.h"

typedef enum { MEMORY_ALLOCATED, MEMORY_MAPPED, MEMORY_LENT } MemoryKind;

typedef struct {
    uint8_t *start;
    size_t size;
    MemoryKind kind; /* what is lent belongs to the VM, and is not released with the block */
    bool is_writable;
    ObjectId buffer; /* the DirectByteBuffer that it was allocated for, or 0 */
} MemoryBlock;

/* A tree of blocks, by address. Destroying it releases them. */
GTree *native_memory_new(void);

void native_memory_add(Vm *vm, MemoryBlock block);

/* The block that holds all of these bytes, or NULL. */
MemoryBlock *native_memory_find(const Vm *vm, const void *address, size_t size);

/* Does nothing unless a block of that kind starts there. */
void native_memory_release(Vm *vm, const void *start, MemoryKind kind);
