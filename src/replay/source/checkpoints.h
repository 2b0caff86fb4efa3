/* The places in a run from which a VM can go on, so that going far back need not begin at the start.
 *
 * A checkpoint is a copy of the process that sleeps: see relay.h. Its VM was skipping, so a model that is to
 * follow it needs only what has happened so far, and gets all else from the next keyframe. */
#pragma once

#include "events/channel.h"
#include "model/state/model.h"
#include "platform/fork.h"

typedef struct {
    ProcessLink link;
    Footprint footprint;   /* of the process that it is a copy of, at that time */
    uint64_t instructions; /* so far. Unlike steps, they tell how long it takes to get there. */

    uint64_t step; /* these are filled in when it is added */
    uint32_t collection_count;
    ObjectId next_object;
    Snapshot *past;
} Checkpoint;

typedef struct {
    GArray *all;         /* of Checkpoint, the oldest first */
    uint32_t most;       /* 0 takes none */
    uint64_t most_bytes; /* that they can come to hold together */
    uint64_t spacing;    /* in instructions; or 0 for as closely as costs a tenth of the time at most */
    size_t past_bytes;
} Checkpoints;

enum { MOST_CHECKPOINTS = 64 };

static inline uint64_t checkpoints_spacing(const Checkpoints *checkpoints) {
    enum { LEAST_USUAL_SPACING = 32 * 1000 * 1000 };
    return checkpoints->spacing ? checkpoints->spacing : LEAST_USUAL_SPACING;
}

/* It takes none until it is given limits. */
void checkpoints_init(Checkpoints *checkpoints);
void checkpoints_clear(Checkpoints *checkpoints);

/* Whether there is room for such a one, and no other near it. */
bool checkpoints_want(const Checkpoints *checkpoints, const Checkpoint *checkpoint);

/* Takes over its link. The model has folded all that its VM has sent. The links of those that have to make
 * room are added to `evicted`. */
void checkpoints_add(Checkpoints *checkpoints, Checkpoint checkpoint, const Model *model, GArray *evicted);

/* The latest from which a VM can skip to the target, or NULL. It lasts until a source is read again. */
const Checkpoint *checkpoints_find(const Checkpoints *checkpoints, SkipTarget target);

/* Has it make a copy of itself that goes on. One that cannot, since it has been killed, is removed. */
MUST_CHECK bool checkpoints_resume(Checkpoints *checkpoints, const Checkpoint *checkpoint, ProcessLink *vm);

/* Removes those from that step on. */
void checkpoints_truncate(Checkpoints *checkpoints, uint64_t step);

/* The most that they can come to hold, if the processes that they are copies of change all they have. */
uint64_t checkpoints_size(const Checkpoints *checkpoints);
