/* The objects of a snapshot: a Part for each page of the table, in the order of their numbers. A page that
 * has not changed is still as `base` has it, the pages that were last saved from the table or restored to it.
 */
#pragma once

#include "model/model.h"

GPtrArray *objects_save(ObjectTable *table, const GPtrArray *base, size_t *tally);

/* With `has_new_classes`, the objects that stay are pointed from their old classes to those of `metaspace`.
 */
void objects_restore(Model *model, const GPtrArray *base, const GPtrArray *pages, bool has_new_classes);
