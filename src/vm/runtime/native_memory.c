#include "vm/runtime/native_memory.h"

#include "vm/machine.h"

static MemoryBlock *block_at(const NativeMemory *memory, uint64_t index) {
    return &g_array_index(memory->blocks, MemoryBlock, index);
}

static void block_clear(MemoryBlock *block) {
    if (block->kind == MEMORY_ALLOCATED) free(block->start);
    if (block->release) block->release(block->start);
    *block = (MemoryBlock){0};
}

void native_memory_init(NativeMemory *memory) {
    memory->blocks = g_array_set_size(g_array_new(false, true, sizeof(MemoryBlock)), 1);
    memory->free_indexes = g_array_new(false, false, sizeof(guint));
}

void native_memory_clear(NativeMemory *memory) {
    for (guint index = 0; index < memory->blocks->len; index++) block_clear(block_at(memory, index));
    g_array_unref(memory->blocks);
    g_array_unref(memory->free_indexes);
}

NativeAddress native_memory_add(Vm *vm, MemoryBlock block) {
    NativeMemory *memory = &vm->native_memory;
    GArray *spare = memory->free_indexes;
    guint index = spare->len ? g_array_index(spare, guint, --spare->len) : memory->blocks->len;
    if (index == memory->blocks->len) g_array_set_size(memory->blocks, index + 1);
    *block_at(memory, index) = block;
    if (block.buffer && vm->tracer.is_on) trace_native_block(vm, &block, false);
    return (NativeAddress)index << NATIVE_OFFSET_BITS;
}

const MemoryBlock *native_memory_find(const NativeMemory *memory, NativeAddress address, uint64_t size) {
    uint64_t index = address >> NATIVE_OFFSET_BITS, offset = address & NATIVE_OFFSET_MASK;
    if (index >= memory->blocks->len) return NULL;
    const MemoryBlock *block = block_at(memory, index);
    return block->kind != MEMORY_UNUSED && offset <= block->size && size <= block->size - offset ? block
                                                                                                 : NULL;
}

void native_memory_release(Vm *vm, NativeAddress start, MemoryKind kind) {
    NativeMemory *memory = &vm->native_memory;
    const MemoryBlock *block = native_memory_find(memory, start, 0);
    if (!block || block->kind != kind || start & NATIVE_OFFSET_MASK) return;
    if (block->buffer && vm->tracer.is_on) trace_native_block(vm, block, true);
    guint index = (guint)(start >> NATIVE_OFFSET_BITS);
    block_clear(block_at(memory, index));
    g_array_append_val(memory->free_indexes, index);
}
