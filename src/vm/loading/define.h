/* Making classes: from a class file (JVMS 5.3.5), and the arrays and primitive types, which have none. */
#pragma once

#include "vm/loading/class.h"

typedef struct {
    Loader *loader;
    const char *name;   /* what the class must be called, or NULL */
    Bytes bytes;        /* must last as long as the loader */
    const char *source; /* where the bytes came from, or NULL */
    Handle protection_domain, class_data;
    bool is_hidden;
    bool is_generated; /* by the JDK, as a proxy is */
    Class *nest_host;  /* of a hidden class that joins a nest */
} Definition;

MUST_CHECK Class *class_define(Thread *thread, const Definition *definition);
MUST_CHECK Class *class_array_of(Thread *thread, Class *component);
MUST_CHECK Class *class_define_primitive(Thread *thread, char letter);
