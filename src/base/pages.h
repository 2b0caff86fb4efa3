/* Large stretches of zeroed address space, which cost memory only where they are touched. */
#pragma once

#include "base/common.h"

/* NULL if the system has no room. */
MUST_CHECK void *pages_reserve(size_t size);
void pages_release(void *pages, size_t size);
