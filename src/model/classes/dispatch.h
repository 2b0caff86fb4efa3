/* Foretells which method a call runs. The model knows the methods only of classes whose file it has. */
#pragma once

#include "model/state/model.h"

typedef struct {
    const ModelClass *owner; /* NULL if the answer lies somewhere in the library */
    const Member *method;
} Dispatch;

/* The method that `class` declares or inherits under that name and descriptor (JVMS 5.4.3.3). */
Dispatch dispatch_resolve(const ModelClass *class, MemberRef reference);

/* The method that a virtual call of it runs on an instance of `receiver` (JVMS 5.4.6). */
Dispatch model_select_method(const ModelClass *class, MemberRef reference, const ModelClass *receiver);

/* ---- The next call ---- */

/* How the instruction that is next, if it is an invokevirtual or an invokeinterface, finds its method. */

typedef enum {
    ROUTE_NONE, /* there is no such call, or the receiver's tables are not known, as for the JDK's classes */
    ROUTE_DIRECT, /* nothing can override the method, so no table is needed */
    ROUTE_VTABLE,
    ROUTE_ITABLE,
} CallRoute;

typedef struct {
    CallRoute route;
    const ModelClass *receiver;
    MemberRef reference;
    Dispatch chosen;
    uint32_t entry;              /* of the receiver's vtable */
    const ModelClass *interface; /* whose itable it is */
} VirtualCall;

VirtualCall virtual_call_find(const Model *model);
