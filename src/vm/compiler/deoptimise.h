/* From an optimised frame back to the frames that the interpreter would have had. */
#pragma once

#include "vm/heap/object.h"

static inline bool speculation_holds(const Vm *vm, const Speculation *speculation, Ref receiver) {
    if (speculation->kind == GUARD_PROFILE)
        return object_at(vm, receiver)->class_id == speculation->class->id;
    return receiver && !speculation->target->profile.is_overridden;
}

/* For a call that optimised code has made without a Frame. */
Frame *frame_push_belatedly(Thread *thread, Method *method, Slot *arguments);

/* The top frame stands at a guard that has failed. Afterwards the top frame is about to make the call that
 * was inlined there. It fails, and leaves the frame as it is, if there is no room for the objects that were
 * replaced. */
MUST_CHECK bool deoptimise(Thread *thread);
