/* Throwing from C. A Java exception is `false` (or 0, or NULL) plus a throwable pending on the thread, so
 * each of these returns false. If making the exception fails, that failure is pending in its place. */
#pragma once

#include "vm/heap/object.h"
#include "vm/threads/thread.h"

/* The message is modified UTF-8. With a NULL format there is none. */
bool throw_new(Thread *thread, const char *class_name, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The same, with the exception that is pending now as its cause. */
bool throw_caused(Thread *thread, const char *class_name, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* With 0, what is pending stays so. */
bool throw_object(Thread *thread, Ref throwable);

bool throw_null_pointer(Thread *thread);
bool throw_array_index(Thread *thread, int32_t index, int32_t length);
bool throw_class_cast(Thread *thread, const Class *class, const Class *target);
bool throw_array_store(Thread *thread, const Class *class);
bool throw_missing_field(Thread *thread, const Class *class, MemberRef field);
bool throw_wrong_staticness(Thread *thread, const Method *method);
bool throw_stack_overflow(Thread *thread);
bool throw_out_of_memory(Thread *thread, const char *message);

/* Whether an instance of that class of the JDK is pending. */
bool exception_is(const Thread *thread, const char *class_name);

/* Gives the pending exception, which then is pending no more. */
Ref exception_take(Thread *thread);

/* Says that a failure needs no answer here: its exception stays pending, or no longer matters. */
static inline void ignore_failure(G_GNUC_UNUSED bool has_worked) {}

/* For messages: `java.lang.String`, and `int Main.add(int, int)` or, with no holder, `int add(int, int)`.
 * Each lasts until the scope closes. */
const char *java_name(Thread *thread, const Class *class);
const char *java_signature(Thread *thread, const Class *holder, const char *name, const char *descriptor);

/* ---- Phrases ---- */

/* The phrases with which HotSpot's messages say which class is meant. Each lasts until the scope closes. */

/* `class`, `abstract class` or `interface` */
const char *wording_of_kind(const Class *class);

/* `'app'`, or `Plugins @1b6d3586` */
const char *wording_of_loader(Thread *thread, const Loader *loader);

/* `A is in unnamed module of loader 'app'`. The second adds the parent of a loader that is the program's. */
const char *wording_of_home(Thread *thread, const Class *class);
const char *wording_of_lineage(Thread *thread, const Class *class);

/* `A and B are in module ...` or, if they are apart, `A is in ...; B is in ...` */
const char *wording_of_homes(Thread *thread, const Class *a, const Class *b);
