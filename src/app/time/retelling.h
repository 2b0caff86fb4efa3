/* Every event of a run from its start, in a pass of its own that leaves the viewer free to move. */
#pragma once

#include "app/time/observer.h"
#include "app/time/source.h"

typedef struct Retelling Retelling;

/* It ends with the event of that step, or with `end`. */
Retelling *retelling_new(Origin *origin, uint64_t last_step, Listener listener);

/* Tells the listener that it is over. Takes NULL too. */
void retelling_free(Retelling *retelling);

/* Goes on until about that time. True if it is whole. */
bool retelling_work(Retelling *retelling, int64_t deadline);
