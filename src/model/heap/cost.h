/* What a run has paid for its collector: in pauses, in work and in memory. */
#pragma once

#include "model/state/model.h"

/* Up to the end of the latest pause. */
CollectorCost model_collector_cost(const Model *model);

/* The memory that the heap has taken from the system. Unlike its capacity, that includes To. */
uint64_t model_footprint(const Model *model);

/* The largest so far, as far as the timeline goes back. */
uint64_t model_peak_footprint(const Model *model);

/* At the start of the running pause, or at the end of the last one while steps are being skipped. */
HeapUsage model_present_usage(const Model *model);

/* "0.35 ms", "1.2 s". Free it with g_free. */
char *spell_duration(uint64_t nanoseconds);
