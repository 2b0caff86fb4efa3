/* Where an object goes when Eden's fast path will not do, and when to collect. */
#pragma once

#include "events/events.h"
#include "vm/types.h"

/* Each may collect, and gives NULL when even that does not help. */
uint8_t *policy_find_room(Thread *thread, size_t size, Placement *placement);
uint8_t *policy_find_runtime_room(Thread *thread, size_t size, Placement *placement);

/* System.gc() */
void policy_collect_on_request(Thread *thread);

/* Only a full collection unloads classes, and so makes room for `size` more bytes of them. */
void policy_collect_for_metaspace(Thread *thread, size_t size, bool is_last_resort);
