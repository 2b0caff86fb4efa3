/* All of a model but its metaspace, its objects and their lists, which have ways of their own. One walk
 * serves for saving and for restoring, so the two cannot disagree. */
#pragma once

#include "model/model.h"

/* A list of Parts. Each that is the same as in `base`, which may be NULL, is shared with it. */
GPtrArray *ledger_save(Model *model, const GPtrArray *base, size_t *tally);

/* The model's metaspace must have been restored already. */
void ledger_restore(Model *model, const GPtrArray *parts);
