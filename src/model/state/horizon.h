/* As much of a run as is known, wherever the viewer stands in it. */
#pragma once

#include "model/state/model.h"

typedef struct {
    uint64_t first_step;                /* 0, unless it is a recording that starts later */
    uint64_t last_step;                 /* that has been reached; after the end, how many there are */
    ObjectId first_object, next_object; /* those from the first up to the next are allocated within it */
    uint32_t collections_begun;
    bool has_begun, has_ended;
    Timeline timeline;
} Horizon;

void horizon_init(Horizon *horizon);
void horizon_clear(Horizon *horizon);

/* Widens it to where the model has come. */
void horizon_widen(Horizon *horizon, const Model *model);

/* Narrows it to where the model stands, when the future is to be another. */
void horizon_narrow(Horizon *horizon, const Model *model);

static inline bool horizon_has_collection(const Horizon *horizon, uint32_t number) {
    return number < horizon->collections_begun;
}
