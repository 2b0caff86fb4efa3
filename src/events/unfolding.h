/* Makes events of hops. Private to the channel. */
#pragma once

#include "events/hop.h"

typedef struct {
    Stride stride;    /* its events are the latest of their kinds */
    uint64_t *values; /* that frame's tail */
    uint8_t *types;   /* a copy of that tail's end, which stays put as the operands come and go */
} Unfolding;

void unfolding_init(Unfolding *unfolding);
void unfolding_clear(Unfolding *unfolding);

/* Must see each `frame` event. */
void unfolding_note_frame(Unfolding *unfolding, const Event *frame);

/* Makes these the stride. */
void unfolding_apply(Unfolding *unfolding, const Hop *hops, uint32_t count);
