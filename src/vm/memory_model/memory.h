/* What threads see of each other's writes (JLS 17.4), and the data races between them.
 *
 * While a program has one thread, none of this runs. From its second on the VM may be *watching*: every
 * access to a field or an element then comes through shared_access.h, and all synchronisation through
 * synchronization.h.
 *
 * The heap always has the value that was written last, so the collectors and the natives need not know of
 * models. */
#pragma once

#include "events/events.h"
#include "vm/types.h"

/* For a search that makes all choices itself. With one, neither the seed nor time decides anything. */
typedef struct {
    /* Before each read, write and update outside housekeeping. It may let other threads run. */
    void (*before_access)(Thread *thread, Ref object, size_t offset, size_t size, SyncKind kind,
                          AccessOrder order);

    /* One of `count`, which is at least 2. With 0 every time, the run is sequentially consistent. */
    uint32_t (*choose)(Thread *thread, uint32_t count);

    /* Under x86 a buffered store has reached memory, at an access or a barrier of the running thread. */
    void (*store_drained)(Thread *running, ObjectId object, size_t offset, size_t size);
} MemoryControl;

/* What is known of a run's threads and locations: see state.h. */
typedef struct MemoryState MemoryState;

typedef struct {
    bool is_watching;
    const MemoryControl *control; /* or NULL */
    MemoryState *state;           /* NULL until it first watches */
} Memory;

/* Watches from now on, with all that has happened so far visible to every thread. If it has watched before,
 * it forgets all of that, races too, and gives up its roots. `control` may be NULL. */
void memory_start(Vm *vm, const MemoryControl *control);

/* Between two accesses: it stops while the program is back to one thread, and for good when a sequential run
 * has looked for races long enough. */
void memory_stop_if_spent(Vm *vm);

void memory_clear(Vm *vm);

/* Its part of a keyframe. */
void memory_describe(Vm *vm);

/* Puts them into the tail of the next event. */
void memory_describe_versions(Vm *vm, Version *versions, uint32_t count);

/* Whether a read has been denied a value that the model allows, because only so much is remembered. */
bool memory_has_cut_corners(const Vm *vm);

typedef struct {
    RaceEvent event;
    char *class_name, *field_name, *thread_names[2]; /* as in that event's tail */
} Race;

/* Those found so far, in that order. */
const Race *memory_races(const Vm *vm, size_t *count);

/* The same in words, with what would order each. It may be empty. Free it with g_free. */
char *memory_report_races(const Vm *vm);
