/* Finds the threads that wait in a loop, such as `while (!ready) Thread.yield();`.
 *
 * A thread *spins* if it comes back to a point with the same stack, and all that it has touched on the way
 * has the value that it had. Another round would change nothing, so it need not run until one of these values
 * does. That makes the runs of such a program finite. */
#pragma once

#include "events/events.h"
#include "vm/types.h"

enum { SPIN_POINTS = 32, SPIN_ACCESSES = 128 }; /* in the longest loop that is found */

typedef struct {
    Ref object;
    uint32_t offset, size;
    uint32_t choice; /* that a load has taken */
    uint64_t value;  /* before the access */
} SpinAccess;

typedef struct {
    uint64_t stack_hash;
    uint32_t access_count;
    ObjectId newest_object;
} SpinPoint;

/* The two arrays are rings. */
typedef struct {
    SpinPoint points[SPIN_POINTS];
    SpinAccess accesses[SPIN_ACCESSES];
    uint32_t point_count, access_count;
    uint32_t collection_count;

    uint32_t length; /* of the loop, in points; 0 unless the thread spins */
    SpinAccess watched[SPIN_ACCESSES];
    uint32_t watched_count;
} Spin;

/* The thread has done something that another round would do again. */
void spin_forget(Spin *spin);

/* Before the access. */
void spin_note_access(Spin *spin, const Vm *vm, Ref object, size_t offset, size_t size, bool writes);

/* At each point: sets `length`. */
void spin_arrive(Spin *spin, const Thread *thread);

/* At a point where the stack says nothing, since it holds a deadline: a thread that spins goes on doing so.
 */
void spin_pause(Spin *spin, const Vm *vm);

/* Whether another thread has changed what this one spins on. */
bool spin_is_over(const Spin *spin, const Vm *vm);

/* The choice that the latest access takes, and the one that it took in the round before. */
void spin_note_choice(Spin *spin, uint32_t choice);
uint32_t spin_earlier_choice(const Spin *spin);
