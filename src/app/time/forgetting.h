/* How the history stays within its limit. Snapshots get half of it, and beyond that they are thinned out.
 * Then the steps go that are furthest from the viewer. */
#pragma once

#include "app/time/history.h"

/* Spares the way from the last snapshot before `busy` to where that stands. */
void forget_to_fit(History *history, const Footing *busy);

/* Each VM has a heap of its own, so only two stay: that of `newest`, and the one that has come furthest. */
void forget_spare_sources(History *history, const Stretch *newest);

void forget_stretch(History *history, Stretch *stretch);

/* The stretch then ends at the chunk's first step. It must have no source. */
void forget_after_start_of(History *history, Stretch *stretch, Chunk *chunk);
