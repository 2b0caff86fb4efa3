/* What happens to a thrown exception (JVMS 2.10). */
#pragma once

#include "vm/types.h"

/* Pops frames until one has a handler for the pending exception, and sets that frame up to run it. False if a
 * frame that was called from C is popped first; the exception then stays pending. */
MUST_CHECK bool unwind(Thread *thread);
