/* Marking while the program runs, by the "snapshot at the beginning" (SATB).
 *
 * Whatever was reachable when the cycle began gets a mark, and whatever is newer counts as alive without one:
 * each region has a `mark_top`, HotSpot's TAMS, that parts the two. An object is white until it is marked,
 * grey while its references have yet to be followed, and then black. The program could hide a white object
 * from the marker, by moving its last reference into a black one. So a barrier queues every white object
 * whose reference is overwritten.
 *
 * The marked objects are old, and do not move while a cycle runs. */
#pragma once

#include "vm/gc/g1/g1.h"

struct Marking {
    Vm *vm;
    Thread *thread;       /* that takes its steps */
    uint8_t *bits;        /* one for each Ref */
    uint8_t *runtime_top; /* the `mark_top` of the runtime region */
    GArray *grey;         /* of Ref, a stack */
    GArray *queue;        /* of Ref, from the barriers */
    GArray *root_regions; /* of Bytes: what the Concurrent Start pause has copied */
    Object *holder;       /* the object being scanned, or NULL */
    References references;

    uint64_t work;   /* in instructions of the program, since it last slept */
    bool is_awaited; /* a pause cannot begin until the root regions are done */

    /* With the barrier off: what it would have queued, and whether a reference has been stored since the last
     * look. */
    GArray *unqueued;
    bool has_stored;
};

Marking *g1_marking_new(Vm *vm);

static inline bool bit_is_set(const uint8_t *bits, Ref ref) {
    return bits[ref / CHAR_BIT] & 1 << ref % CHAR_BIT;
}

static inline void bit_set(uint8_t *bits, Ref ref) {
    bits[ref / CHAR_BIT] |= 1 << ref % CHAR_BIT;
}

static inline uint8_t *bits_new(const Vm *vm) {
    return g_malloc0(vm->heap.reserved / WORD_SIZE / CHAR_BIT + 1);
}

/* Whether it lay in an old region when the cycle began. */
static inline bool marking_judges(const Marking *marking, Ref ref) {
    const uint8_t *address = (uint8_t *)object_at(marking->vm, ref);
    const HeapRegion *region = regions_find(&marking->vm->heap.regions, address);
    return ref && address < (region ? region->mark_top : marking->runtime_top);
}

static inline bool marking_is_white(const Marking *marking, Ref ref) {
    return marking_judges(marking, ref) && !bit_is_set(marking->bits, ref);
}

void marking_set_barriers(Heap *heap, bool are_on);

/* Outside a pause, the program runs during these two: for as long as work on an object takes, and before a
 * step. */
void marking_spend(Marking *marking, const Object *object, uint64_t cost);
void marking_await_step(Marking *marking);

/* Marks what the roots refer to, and no more. */
void marking_mark_roots(Marking *marking);

void marking_scan_root_regions(Marking *marking);

/* Goes on until no object is grey. The queue is left for Remark, unless it grows long. */
void marking_trace(Marking *marking);

/* In the Remark pause. Afterwards all that is still white is garbage. */
void marking_finish(Marking *marking);

/* With the barrier off: ends the run if a live object can no longer be found. One that only a root holds may
 * yet be dropped in time, so it counts only when marking `is_over`. */
void marking_check_for_loss(Marking *marking, bool is_over);
