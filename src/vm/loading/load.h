/* Loading (JVMS 5.3): from a name to a class. Names are in internal form, such as java/lang/String or [I. */
#pragma once

#include "vm/loading/class.h"

/* Asks `loader` for the class. NULL with a ClassNotFoundException, or with a LinkageError. */
MUST_CHECK Class *class_find(Thread *thread, Loader *loader, const char *name);

/* The same for a class that code refers to, whose absence is a NoClassDefFoundError. */
MUST_CHECK Class *class_load(Thread *thread, Loader *loader, const char *name);

/* The class of a type in a descriptor, primitive or not. */
MUST_CHECK Class *class_load_type(Thread *thread, Loader *loader, const char *type);

/* Only the bootstrap loader's own. NULL with no exception if it has none of that name. */
MUST_CHECK Class *class_find_in_jdk(Thread *thread, const char *name);

/* A class of the JDK, loaded and initialised. */
MUST_CHECK Class *class_ready(Thread *thread, const char *name);

/* ---- Delegation ---- */

/* Parent delegation is the library's own Java code. Watching the methods that do it turns a request for one
 * of the program's classes into steps: each loader that is asked, and each that comes back with nothing. */

bool delegation_watches(const Method *method);

/* The top frame, of such a method, has just been pushed, or is about to be popped. */
void delegation_note_request(Thread *thread);
void delegation_note_answer(Thread *thread);

/* ---- The size of a class file ---- */

/* Refuses a class file of more than LARGEST_CLASS_FILE bytes, with a ClassFormatError. */

/* `name` may be NULL. */
MUST_CHECK bool size_limit_check_class(Thread *thread, const char *name, size_t size);

/* The JDK's loaders read a file or a jar's entry into an array that they keep doubling, however large the
 * entry claims or turns out to be. So they are stopped when they ask for too long an array. */
MUST_CHECK bool size_limit_check_array(Thread *thread, size_t length);
