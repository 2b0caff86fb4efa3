/* Large stretches of zeroed address space, which cost memory only where they are touched. */
#pragma once

#include "base/common.h"

/* NULL if the system has no room. */
MUST_CHECK void *pages_reserve(size_t size);

/* For memory that is filled from one end: the system may back it with huge pages, and so fault less often. */
MUST_CHECK void *pages_reserve_densely(size_t size);

bool pages_have_room(size_t size);
void pages_release(void *pages, size_t size);
