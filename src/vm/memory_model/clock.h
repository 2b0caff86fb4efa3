/* Vector clocks, which tell what happens before what (JLS 17.4.5).
 *
 * Every action gets the next number of one counter, its *time*. A thread's clock has, for each thread, the
 * time of that one's latest action that happens before this thread's next. A release leaves a copy of the
 * clock behind, and an acquire joins such a copy with its own. */
#pragma once

#include "base/common.h"

/* A thread's place in a clock. Beyond this many, threads share places, which can only make more seem ordered.
 */
enum { MOST_LANES = 64 };

typedef struct {
    uint64_t time; /* 0 is before everything */
    uint32_t lane;
} Epoch;

/* NULL is a clock that knows of nothing. Free one with g_free. */
typedef struct {
    uint32_t lane_count;
    uint64_t times[];
} Clock;

static inline bool clock_knows(const Clock *clock, Epoch epoch) {
    return epoch.time <= (clock && epoch.lane < clock->lane_count ? clock->times[epoch.lane] : 0);
}

static inline bool clock_covers(const Clock *clock, const Clock *other) {
    for (uint32_t lane = 0; other && lane < other->lane_count; lane++)
        if (!clock_knows(clock, (Epoch){other->times[lane], lane})) return false;
    return true;
}

static inline void clock_widen(Clock **clock, uint32_t lane_count) {
    uint32_t old_count = *clock ? (*clock)->lane_count : 0;
    if (*clock && old_count >= lane_count) return;
    *clock = g_realloc(*clock, sizeof(Clock) + lane_count * sizeof(uint64_t));
    memset((*clock)->times + old_count, 0, (lane_count - old_count) * sizeof(uint64_t));
    (*clock)->lane_count = lane_count;
}

/* Tells whether it has learnt anything. */
static inline bool clock_join(Clock **clock, const Clock *other) {
    if (!other || clock_covers(*clock, other)) return false;
    clock_widen(clock, other->lane_count);
    for (uint32_t lane = 0; lane < other->lane_count; lane++)
        (*clock)->times[lane] = MAX((*clock)->times[lane], other->times[lane]);
    return true;
}
