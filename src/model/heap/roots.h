/* The references from which a collector starts, as far as they concern the program's objects. */
#pragma once

#include "model/state/values.h"

typedef enum {
    ROOT_SLOT,   /* a local variable or an operand */
    ROOT_STATIC, /* of one of the program's classes */
    ROOT_VM,     /* what the JVM itself holds: a string literal, an exception in flight */
    ROOT_CARD,   /* a reference from Old to a young object, which is a root for a young collection only */
} RootKind;

typedef struct {
    RootKind kind;
    Location place;            /* a slot's is that within its own thread; LOCATION_NONE for the JVM's */
    const ModelThread *thread; /* these two for a slot */
    const ModelFrame *frame;
    const ModelField *field; /* for a static, and for a card's reference unless it is an element */
    ObjectId target;         /* 0 in a variable of the program that is null */
} Root;

/* The Roots by kind, and at most `limit` of each kind. A stack is listed from its top, as the collector takes
 * it. Free them with g_array_unref. */
GArray *model_roots(const Model *model, size_t limit);

/* How many of `count` cards of Old are dirty, from `first` on. */
size_t model_dirty_cards(const Model *model, size_t first, size_t count);
