/* Finds the word that a mistyped one was meant to be. */
#pragma once

#include "base/common.h"

typedef struct {
    const char *typed;
    const char *word; /* the nearest so far; NULL while none is near enough */
    size_t distance;
} Nearest;

/* Case does not count, and two letters that have changed places are one mistake. */
void nearest_consider(Nearest *nearest, const char *word);
