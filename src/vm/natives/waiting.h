/* What sleep and wait have in common. */
#pragma once

#include "vm/types.h"

/* Throws if it is negative. */
MUST_CHECK bool timeout_from_milliseconds(Thread *thread, int64_t milliseconds, int64_t *nanoseconds);

/* If the thread has been interrupted, clears that and throws InterruptedException. The message may be NULL.
 * Thread.stop goes first. */
MUST_CHECK bool check_not_interrupted(Thread *thread, const char *message);
