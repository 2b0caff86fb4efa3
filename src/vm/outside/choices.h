/* The part of a journal that says where the viewer has picked the thread to run. */
#pragma once

#include "events/events.h"

#include <stdatomic.h>

typedef struct {
    uint64_t step;
    ThreadId thread;
} Choice;

typedef struct {
    GMutex lock;
    GArray *list; /* of Choice, in the order of their steps */
    atomic_bool has_any;
} Choices;

void choices_init(Choices *choices);
void choices_clear(Choices *choices);

/* Drops those at later steps. */
void choices_add(Choices *choices, Choice choice);

/* The first choice from `*index` on that is not before `step`, with the index brought up to it. If there is
 * none, its step is UINT64_MAX. */
Choice choices_next(Choices *choices, uint32_t *index, uint64_t step);
