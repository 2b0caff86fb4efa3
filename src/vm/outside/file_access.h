/* What a run may do with the machine's files. All zeros is what `java` may do. */
#pragma once

#include "base/common.h"

typedef struct {
    bool writes_to_memory; /* its changes are seen by itself alone */
} FileAccess;
