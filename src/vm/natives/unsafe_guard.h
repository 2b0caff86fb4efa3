/* The JDK's own use of Unsafe on the heap is sound, and goes unchecked until a program has got hold of
 * sun.misc.Unsafe. Native memory is always checked, so a wild address is an InternalError, not a crash. */
#pragma once

#include "vm/runtime/native_memory.h"

typedef enum { ACCESS_READ, ACCESS_WRITE, ACCESS_REFERENCE } AccessKind;

/* The place is an object and an offset in it, or null and an address. */
MUST_CHECK bool unsafe_guard(Thread *thread, Ref object, Slot offset, uint64_t size, AccessKind kind);

/* The same for native memory alone, without the exception. Whatever touches a buffer's memory must call one
 * of the two, since that may be a mapped file. */
MUST_CHECK bool native_memory_may_access(Thread *thread, NativeAddress address, uint64_t size,
                                         AccessKind kind);
