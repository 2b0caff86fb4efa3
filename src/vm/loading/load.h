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
