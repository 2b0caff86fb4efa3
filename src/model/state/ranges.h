/* A set of addresses in one space: a GArray of Ranges in address order, of which no two touch. */
#pragma once

#include "base/common.h"

typedef struct {
    uint64_t start, end;
} Range;

GArray *ranges_new(void);
void ranges_add(GArray *ranges, Range added);
void ranges_remove(GArray *ranges, Range removed);

/* How many of the addresses in `within` are in the set. */
uint64_t ranges_overlap(const GArray *ranges, Range within);

/* Where the highest of those ends; `within.start` if there is none. */
uint64_t ranges_top(const GArray *ranges, Range within);
