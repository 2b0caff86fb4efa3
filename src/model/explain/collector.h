/* What the explanations of the two kinds of collection share. */
#pragma once

#include "model/explain/draft.h"

static inline const ModelSpace *space_of(const Draft *draft, SpaceId space) {
    return &draft->model->heap.spaces[space];
}

static inline SpaceId from_space(const Draft *draft) {
    return model_from_space(&draft->model->heap);
}

static inline SpaceId to_space(const Draft *draft) {
    return model_to_space(&draft->model->heap);
}

/* A size that is needed, and the room that there is. They are given in bytes if rounding would hide the
 * difference. */
typedef struct {
    const char *needed, *left;
} Fit;

Fit draft_fit(Draft *draft, uint64_t needed, uint64_t left);
Fit draft_fit_in(Draft *draft, uint64_t needed, SpaceId id);

/* Marks the object as touched, and gives its number: "#34". */
const char *draft_subject(Draft *draft, ObjectId id);

void draft_say_why_alive(Draft *draft, ObjectId id, ObjectId referrer);

/* Every step but the first, and those about references. */
void explain_young_step(Draft *draft, const Event *step);
void explain_full_step(Draft *draft, const Event *step);
