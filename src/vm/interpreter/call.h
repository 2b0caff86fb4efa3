/* Calls from C into Java. Any of them can collect, and can let other threads run. `result` may be NULL. */
#pragma once

#include "vm/interpreter/frame.h"

/* Whether the thread's C stack has room for another call. */
bool call_has_room(const Thread *thread);

/* Calls exactly this method, with the arguments laid out as its local slots. */
MUST_CHECK bool call_method(Thread *thread, Method *method, const Slot *arguments, Slot *result);

/* The rest call methods of the JDK by name, and take the arguments that the descriptor lists: an int, an
 * int64_t, or for a reference a Handle, which may be NULL. */
MUST_CHECK bool call_static(Thread *thread, Slot *result, const char *class_name, const char *name,
                            const char *descriptor, ...);
MUST_CHECK bool call_virtual(Thread *thread, Slot *result, Handle receiver, const char *name,
                             const char *descriptor, ...);
MUST_CHECK bool call_special(Thread *thread, Handle receiver, Class *class, const char *name,
                             const char *descriptor, ...);

/* Makes an instance and runs a constructor. 0 if that fails. */
MUST_CHECK Ref call_new(Thread *thread, const char *class_name, const char *descriptor, ...);
