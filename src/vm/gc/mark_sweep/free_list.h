/* The free blocks of a space whose objects never move, in address order. No two touch, and each looks like an
 * array, so that the space can be walked. What lies above the space's top is the last block.
 *
 * An object goes to the bottom of the first block that it fits: see block_fits. */
#pragma once

#include "vm/heap/object.h"

typedef struct FreeBlock FreeBlock;

typedef struct {
    Space *space;
    FreeBlock *tree;
} FreeList;

void free_list_clear(FreeList *list);

bool free_list_has_room(const FreeList *list, size_t size);

/* NULL if there is no room. */
uint8_t *free_list_take(Vm *vm, FreeList *list, size_t size);

/* Frees the objects in these bytes, and joins them with the blocks that they touch. Gives where that ends. */
uint8_t *free_list_add(Vm *vm, FreeList *list, uint8_t *start, size_t size);
