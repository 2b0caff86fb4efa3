/* Hands each event to the part of the model that it concerns, and keeps track of where the run stands. */
#pragma once

#include "model/state/model.h"

Model *model_new(void);
void model_free(Model *model);
void model_fold(Model *model, const Event *event);

/* The same as folding the events of each hop. With several threads a stride must end before each step that
 * they could share something at: the first tells where, of the `most` records that start with a hop. */
uint64_t model_longest_stride(const Model *model, const Hop *hops, uint64_t most);
void model_fold_stride(Model *model, const Stride *stride);

/* A snapshot of only what no keyframe tells, such as the console, for a model that is skipping. Restoring it
 * leaves the model with nothing else. */
Snapshot *model_take_past(const Model *model, size_t *tally);
void model_restore_past(Model *model, const Snapshot *past);

/* Exchanges all that they hold. */
void model_swap(Model *model, Model *other);

/* Makes it as it was when new. */
void model_reset(Model *model);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_free)

/* The last step at which a keyframe leaves time to settle by `step`. */
uint64_t model_last_keyframe_for(uint64_t step);
