/* The moving average with which HotSpot learns from a program's past. */
#pragma once

#include "base/common.h"

#include <math.h>

typedef struct {
    float mean, deviation;
    uint32_t sample_count;
} Average;

/* The first samples count equally. Later each has `least_weight` percent, so old ones fade. */
static inline void average_add(Average *average, float sample, uint32_t least_weight) {
    average->sample_count++;
    uint32_t percent = MAX(least_weight, 100 / average->sample_count);
    float weight = (float)percent / 100;
    average->mean += (sample - average->mean) * weight;
    if (sample != 0) average->deviation += (fabsf(sample - average->mean) - average->deviation) * weight;
}

/* An estimate that errs on the high side. */
static inline size_t average_padded(const Average *average) {
    return (size_t)(average->mean + 3 * average->deviation);
}
