/* How many references there are to each of the program's objects: in fields and elements, in variables and
 * operands, and in the VM. Weak, final and phantom references do not count, and runtime objects have no
 * count.
 *
 * A store into the heap is counted as it happens. The stacks are compared with a copy before each step, so
 * the interpreter knows nothing of counts, and library code runs at full speed. The counts are exact only
 * after that, which is why an object whose count is 0 is first put on a list. This is Deutsch and Bobrow's
 * deferred counting, but nothing is deferred beyond a step where anybody could tell. */
#pragma once

#include "vm/gc/mark_sweep/free_list.h"

/* An object whose count has been 0. */
typedef struct {
    Ref object;
    ObjectId referrer; /* see GcReleaseEvent */
} Zero;

typedef struct {
    FreeList free_list;
    GArray *table; /* a uint32_t for every place where an object can begin */
    GArray *zeros;
    GTree *weak;        /* the references that do not count, by their referents */
    bool is_stale;      /* objects have moved or been swept, so everything has to be counted again */
    ObjectId last_seen; /* the newest object at the last step */
    ObjectId dying;     /* the one whose references are being dropped */

    bool is_deferring;           /* steps go by uncounted: see reference_counting.c */
    bool program_has_references; /* its own code has made a Reference */
    uint64_t caught_up_at;       /* the step count */

    /* What lay outside the heap when it was last counted: */
    GPtrArray *stacks; /* by ThreadId */
    GArray *roots;
    Ref pending_references;
    uint32_t root_changes, pooled_count;
    uint64_t turn_count;

    GArray *found, *seen; /* these three are room for working in */
    GPtrArray *frames;
} Counts;

static inline Counts *counts_of(const Vm *vm) {
    return vm->heap.collector_state;
}

void counts_init(Heap *heap, const HeapOptions *options);
void counts_clear(Heap *heap);

uint32_t counts_get(const Vm *vm, Ref object);

/* For the room that an object is about to get. */
void counts_add_new(Vm *vm, const uint8_t *room);

/* Makes the counts exact. Objects must be allowed to move. */
void counts_update(Thread *thread);

/* Counts everything again, and tells whether all counts were right. */
bool counts_recount(Vm *vm);

/* Takes the latest object off the list that still has the count 0. False if there is none. */
bool counts_take_zero(Vm *vm, Zero *zero);

/* Puts one back. */
void counts_put_zero(Vm *vm, Ref object);

/* Of the References to it that do not count, one of the strongest; or 0. */
Ref counts_find_weak(const Vm *vm, Ref object);

/* The object is about to be freed, so its references count no more. */
void counts_drop_references(Vm *vm, Ref object);
