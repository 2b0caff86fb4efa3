/* The process's own stdin, where that is a file or a pipe. It is kept as it is read, so that each run of the
 * program in the window gets all of it. */
#pragma once

#include "base/common.h"

typedef struct RedirectedInput RedirectedInput;

/* NULL for a terminal and for /dev/null, with which the user types into the window. */
RedirectedInput *redirected_input_new(int descriptor);
void redirected_input_free(RedirectedInput *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RedirectedInput, redirected_input_free)

/* Some of what follows `offset`, without waiting. It lasts until the next call. */
Bytes redirected_input_read(RedirectedInput *input, size_t offset, bool *has_ended);
