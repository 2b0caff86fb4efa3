/* Which objects are alive, and which belong to another. Both are worked out on the first question after a
 * change that can affect them, so they cost nothing while nobody looks. */
#pragma once

#include "model/model.h"

typedef enum {
    REACH_GARBAGE,
    REACH_WEAK, /* only through a soft, weak or phantom reference */
    REACH_STRONG,
} Reach;

Reach model_reach(const Model *model, const ModelObject *object);

/* The library object of which this one is an internal part, as a byte[] is of its String; otherwise 0. An
 * owner never has an owner itself, and neither is in the runtime region. */
ObjectId model_owner(const Model *model, const ModelObject *object);

Analysis *analysis_new(void);
void analysis_free(Analysis *analysis);
