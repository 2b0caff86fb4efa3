/* A model as it was at one moment. Snapshots share all that is the same in them, so taking one costs as much
 * as has changed since the model's last, and restoring one as much as it differs from the model. */
#pragma once

#include "model/state/model.h"

/* Lets other work go on in the middle of a large model, which nobody may look at meanwhile. It may be all
 * zero. */
typedef struct {
    void (*call)(void *context);
    void *context;
} Yield;

/* Its memory stays added to `*tally` until the last snapshot or model that shares it is gone. */
Snapshot *snapshot_take(Model *model, size_t *tally, Yield yield);
void snapshot_restore(const Snapshot *snapshot, Model *model, Yield yield);
void snapshot_release(Snapshot *snapshot);

/* A model that has had no snapshot yet will share with this one what it can. Both are to have the same tally.
 */
void snapshot_suggest(const Snapshot *snapshot, Model *model);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Snapshot, snapshot_release)

/* Roughly what taking one now would cost, in bytes copied; and what it would take if it shared nothing. */
size_t snapshot_cost(const Model *model);
size_t snapshot_whole_size(const Model *model);
