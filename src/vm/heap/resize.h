/* How the generations grow and shrink between -Xms and -Xmx after a collection. */
#pragma once

#include "vm/heap/heap.h"

/* After a full collection, which began with Old at `capacity_before`. Aims at a share of free room between
 * MinHeapFreeRatio and MaxHeapFreeRatio. */
void resize_old(Heap *heap, size_t capacity_before);

/* Keeps the young generation in proportion to Old, if the survivor spaces are empty and so can be moved. */
void resize_young(Vm *vm);
