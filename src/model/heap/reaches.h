/* What model_traced_reach says of every object, for whoever asks only once. It reads no garbage and keeps
 * nothing for following the events, and so takes a fraction of the time. Any thread may read the result. */
#pragma once

#include "model/heap/reachability.h"

typedef struct Reaches Reaches;

/* It is good until the next event is folded. */
Reaches *reaches_new(const Model *model);
void reaches_free(Reaches *reaches);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reaches, reaches_free)

Reach reaches_get(const Reaches *reaches, const ModelObject *object);
