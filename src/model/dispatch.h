/* Foretells which method a call runs. The model knows the methods only of classes whose file it has. */
#pragma once

#include "model/metaspace.h"

typedef struct {
    const ModelClass *owner; /* NULL if the answer lies somewhere in the library */
    const Member *method;
} Dispatch;

/* The method that `class` declares or inherits under that name and descriptor (JVMS 5.4.3.3). */
Dispatch dispatch_resolve(const ModelClass *class, MemberRef reference);

/* The method that a virtual call of it runs on an instance of `receiver` (JVMS 5.4.6). */
Dispatch model_select_method(const ModelClass *class, MemberRef reference, const ModelClass *receiver);
