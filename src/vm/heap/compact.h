/* The full collection: mark, compute new addresses, adjust pointers, move. Live objects keep their order. */
#pragma once

#include "vm/types.h"

/* Slides the program's live objects into Old, as far as they fit, and tidies the runtime region too. The last
 * resort before OutOfMemoryError clears every soft reference and leaves no dead space. */
void full_collect(Thread *thread, bool is_last_resort);

/* Compacts only the runtime region. HotSpot has no such thing, so it takes no step and leaves no log line. */
void runtime_region_collect(Thread *thread);
