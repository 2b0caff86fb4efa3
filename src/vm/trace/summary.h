/* A heap with more of the program's objects than --max-objects is summarised, so that the viewer need not
 * copy it.
 *
 * A keyframe then describes the JDK's objects and those of the program that lie nearest to the roots, and
 * counts the rest. From there on new objects are described as always, and an older one is revealed when it
 * comes into a frame. A fresh keyframe follows each collection, and whenever the viewer has been told of too
 * many again. */
#pragma once

#include "events/events.h"
#include "vm/types.h"

typedef struct {
    bool is_on;
    bool has_overflowed;   /* nothing more is said of the program's objects until the next keyframe */
    int64_t room;          /* for how many more of them */
    ObjectId last_old;     /* the newest at the last keyframe */
    GHashTable *described; /* the set of ObjectIds up to that one which the viewer knows */
    uint64_t moved_bytes, freed_bytes; /* by the running collection, of summarised objects */
} Summary;

void summary_clear(Summary *summary);

/* Decides whether this keyframe summarises, and if so describes the objects. False if it does not. */
bool summary_describe_objects(Vm *vm);

bool summary_hides_slowly(const Vm *vm, ObjectId id);

/* Whether the viewer is not to hear of the object. */
static inline bool summary_hides(const Summary *summary, const Vm *vm, ObjectId id) {
    return G_UNLIKELY(summary->is_on) && summary_hides_slowly(vm, id);
}

/* One of the program's objects has been allocated, or with -1 freed, before the viewer's eyes. */
void summary_count(Vm *vm, int change);

/* Describes the object and what its fields refer to, if they are summarised. Not during a collection. */
void summary_reveal(Vm *vm, Ref ref);

/* Takes a step of the collector's, in the form that a viewer with a summary can follow. */
void summary_take_step(Thread *thread, Event event);
