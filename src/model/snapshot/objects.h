/* The objects of a snapshot, in volumes and pages as the table has them. What has not changed is shared with
 * `base`, which was last saved from the table or restored to it. */
#pragma once

#include "model/model.h"

GPtrArray *objects_save(ObjectTable *table, const GPtrArray *base, size_t *tally);

/* With `has_new_classes`, the objects that stay are pointed from their old classes to those of `metaspace`.
 */
void objects_restore(Model *model, const GPtrArray *base, const GPtrArray *saved, bool has_new_classes);
