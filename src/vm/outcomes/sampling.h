/* Runs that depart from the usual policy at random. A search that is depth first stays near the end of a
 * program that is too large for it, and these look everywhere else. */
#pragma once

#include "vm/schedule/strategy.h"

typedef struct {
    Strategy strategy;
    uint64_t state;      /* of its random numbers */
    uint64_t first, gap; /* the transition from which on it preempts, and how many lie between two of those */
    uint32_t most_decisions;
} Sampler;

/* `length` is about how many transitions a run has. */
Sampler sampler_new(uint64_t seed, uint64_t length);
