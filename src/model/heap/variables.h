/* The references that the program itself holds: in its static fields, and in the frames of its methods. */
#pragma once

#include "model/state/values.h"

typedef struct {
    ObjectId target;
    const char *name; /* in modified UTF-8; NULL for an operand, or a local that the compiler has made */
    Location place;   /* a slot's is that within its own thread */
    const ModelThread *thread; /* these two are NULL for a static */
    const ModelFrame *frame;
} HeldReference;

/* The statics, and then each stack from its bottom. Left out are nulls, locals whose scope has ended, and
 * the middle of a very deep stack. Free them with g_array_unref. */
GArray *model_held_references(const Model *model);
