/* The JDK's own use of Unsafe is sound, and goes unchecked. Once a program has got hold of sun.misc.Unsafe,
 * every access is checked, so that a wild one is an InternalError and not a crash. */
#pragma once

#include "vm/types.h"

typedef enum { ACCESS_READ, ACCESS_WRITE, ACCESS_REFERENCE } AccessKind;

/* The place is an object and an offset in it, or null and an address. */
MUST_CHECK bool unsafe_guard(Thread *thread, Ref object, Slot offset, size_t size, AccessKind kind);
