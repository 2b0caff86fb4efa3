/* A walk along a list would take too long in a heap of real size. So the blocks are a search tree by address,
 * a treap, in which each knows the largest beneath it. That finds the block that the walk would. */
#include "vm/gc/mark_sweep/free_list.h"

#include "base/scramble.h"
#include "events/block_fits.h"

struct FreeBlock {
    uint8_t *start;
    size_t size;
    /* In its subtree, of those with an even and an odd number of words. Within either kind, if an object fits
     * any block then it fits the largest. */
    size_t largest[2];
    uint32_t priority; /* no child has a higher one */
    FreeBlock *lower, *higher;
};

/* ---- The tree ---- */

static FreeBlock *updated(FreeBlock *block) {
    for (size_t kind = 0; kind < 2; kind++) {
        size_t largest = block->size / WORD_SIZE % 2 == kind ? block->size : 0;
        if (block->lower) largest = MAX(largest, block->lower->largest[kind]);
        if (block->higher) largest = MAX(largest, block->higher->largest[kind]);
        block->largest[kind] = largest;
    }
    return block;
}

static FreeBlock *join(FreeBlock *lower, FreeBlock *higher) {
    if (!lower || !higher) return lower ? lower : higher;
    if (lower->priority > higher->priority) {
        lower->higher = join(lower->higher, higher);
        return updated(lower);
    }
    higher->lower = join(lower, higher->lower);
    return updated(higher);
}

/* Splits the tree where the bytes from `*start` to `*end` lie. A block that touches them becomes part of
 * them. */
static void split_around(FreeBlock *tree, uint8_t **start, uint8_t **end, FreeBlock **lower,
                         FreeBlock **higher) {
    if (!tree) {
        *lower = *higher = NULL;
    } else if (tree->start + tree->size < *start) {
        split_around(tree->higher, start, end, &tree->higher, higher);
        *lower = updated(tree);
    } else if (tree->start > *end) {
        split_around(tree->lower, start, end, lower, &tree->lower);
        *higher = updated(tree);
    } else {
        *start = MIN(*start, tree->start);
        *end = MAX(*end, tree->start + tree->size);
        split_around(join(tree->lower, tree->higher), start, end, lower, higher);
        g_free(tree);
    }
}

static bool has_fitting(const FreeBlock *tree, size_t size) {
    return tree && (block_fits(tree->largest[0], size) || block_fits(tree->largest[1], size));
}

/* Cuts the room off the first block that fits, of which there must be one. Gives the tree as it then is. */
static FreeBlock *cut_first(FreeBlock *tree, size_t size, Bytes *block) {
    if (has_fitting(tree->lower, size)) {
        tree->lower = cut_first(tree->lower, size, block);
    } else if (!block_fits(tree->size, size)) {
        tree->higher = cut_first(tree->higher, size, block);
    } else {
        *block = (Bytes){tree->start, tree->size};
        tree->start += size;
        tree->size -= size;
    }
    if (tree->size > 0) return updated(tree);
    FreeBlock *rest = join(tree->lower, tree->higher);
    g_free(tree);
    return rest;
}

static void free_tree(FreeBlock *tree) {
    if (!tree) return;
    free_tree(tree->lower);
    free_tree(tree->higher);
    g_free(tree);
}

/* ---- The list ---- */

/* One array cannot be as long as a heap can. */
static void fill(const Vm *vm, uint8_t *start, size_t size) {
    for (size_t part; size > 0; start += part, size -= part) {
        part = size > 2 * GB ? GB : size;
        object_make_filler(vm, start, part);
    }
}

void free_list_clear(FreeList *list) {
    free_tree(g_steal_pointer(&list->tree));
}

bool free_list_has_room(const FreeList *list, size_t size) {
    return size <= space_free(list->space) || has_fitting(list->tree, size);
}

uint8_t *free_list_take(Vm *vm, FreeList *list, size_t size) {
    if (!has_fitting(list->tree, size)) return heap_take(&vm->heap, list->space, size);
    Bytes block;
    list->tree = cut_first(list->tree, size, &block);
    list->space->free_below -= size;
    fill(vm, (uint8_t *)block.data + size, block.size - size);
    return (uint8_t *)block.data;
}

uint8_t *free_list_add(Vm *vm, FreeList *list, uint8_t *start, size_t size) {
    enum { POISON = 0xBD };
    Space *space = list->space;
    uint8_t *end = start + size;
    if (vm->tracer.is_on) trace_freed(vm, &(Space){space->id, .bottom = start, .top = end});
    if (vm->options.heap.collect_at_every_allocation) memset(start, POISON, size);
    space->free_below += size;

    FreeBlock *lower, *higher, *block = NULL;
    split_around(list->tree, &start, &end, &lower, &higher);
    if (end == space->top) {
        space->top = start;
        space->free_below -= (size_t)(end - start);
    } else {
        block = g_new(FreeBlock, 1);
        *block =
            (FreeBlock){start, (size_t)(end - start), .priority = (uint32_t)scramble(object_ref(vm, end))};
        fill(vm, start, updated(block)->size);
    }
    list->tree = join(join(lower, block), higher);
    return end;
}
