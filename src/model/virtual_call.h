/* How the instruction that is next, if it is an invokevirtual or an invokeinterface, finds its method. */
#pragma once

#include "model/dispatch.h"
#include "model/model.h"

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
