#include "vm/runtime/native_memory.h"

#include "base/pages.h"
#include "vm/machine.h"

#include <stdlib.h>

static gint compare_addresses(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer unused) {
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

static void block_free(gpointer data) {
    MemoryBlock *block = data;
    if (block->kind == MEMORY_ALLOCATED) free(block->start);
    if (block->kind == MEMORY_MAPPED) pages_release(block->start, block->size);
    g_free(block);
}

GTree *native_memory_new(void) {
    return g_tree_new_full(compare_addresses, NULL, NULL, block_free);
}

void native_memory_add(Vm *vm, MemoryBlock block) {
    g_tree_replace(vm->native_memory, block.start, g_memdup2(&block, sizeof block));
    if (block.buffer && vm->tracer.is_on) trace_native_block(vm, &block, false);
}

MemoryBlock *native_memory_find(const Vm *vm, const void *address, size_t size) {
    GTreeNode *above = g_tree_upper_bound(vm->native_memory, address);
    GTreeNode *node = above ? g_tree_node_previous(above) : g_tree_node_last(vm->native_memory);
    MemoryBlock *block = node ? g_tree_node_value(node) : NULL;
    size_t offset = block ? (uintptr_t)address - (uintptr_t)block->start : 0;
    return block && offset <= block->size && size <= block->size - offset ? block : NULL;
}

void native_memory_release(Vm *vm, const void *start, MemoryKind kind) {
    const MemoryBlock *block = g_tree_lookup(vm->native_memory, start);
    if (!block || block->kind != kind) return;
    if (block->buffer && vm->tracer.is_on) trace_native_block(vm, block, true);
    g_tree_remove(vm->native_memory, start);
}
