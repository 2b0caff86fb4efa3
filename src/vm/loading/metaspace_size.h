/* How much of HotSpot's metaspace the classes would take, and its limits. This VM's own structures differ, so
 * the figures are an estimate from each class file. */
#pragma once

#include "vm/loading/metaspace.h"

size_t metaspace_used(const MetaspaceUsage *usage);
size_t metaspace_committed(const MetaspaceUsage *usage);
size_t metaspace_commit(size_t used); /* for one of the two parts */

size_t metaspace_class_space_limit(const HeapOptions *options);
size_t metaspace_first_trigger(const HeapOptions *options);

/* Makes room for a class whose supertypes are loaded. May collect, and may throw OutOfMemoryError. */
MUST_CHECK bool metaspace_reserve(Thread *thread, const Class *class);

void metaspace_release(Vm *vm, Loader *loader);

/* After a full collection: leaves the classes room to grow before they cause the next. */
void metaspace_raise_trigger(Vm *vm);
