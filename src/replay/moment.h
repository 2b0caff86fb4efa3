/* Where a model stands in its run, on three scales that only ever rise. A target is a reading on one of them.
 *
 * Each scale counts in halves, so that standing before a thing differs from being past it. */
#pragma once

#include "model/state/model.h"

typedef enum { SCALE_STEPS, SCALE_COLLECTIONS, SCALE_OBJECTS, SCALE_COUNT } Scale;

typedef struct {
    uint64_t readings[SCALE_COUNT];
} Moment;

typedef struct {
    Scale scale;
    uint64_t reading;
    bool is_onward; /* it is of use only if the run can be followed on from there */
} Target;

static inline Moment moment_of(const Model *model) {
    bool is_in_step = model->phase != MODEL_AT_STEP && model->phase != MODEL_ENDED;
    uint64_t begun = (uint64_t)model->timeline.collection_count + model->collecting.is_active;
    return (Moment){{[SCALE_STEPS] = 2 * model->step + is_in_step,
                     [SCALE_COLLECTIONS] = 2 * begun - model_is_at(model, EVENT_GC_BEGIN),
                     [SCALE_OBJECTS] = 2 * (uint64_t)model->heap.next_object}};
}

static inline uint64_t moment_step(Moment moment) {
    return moment.readings[SCALE_STEPS] / 2;
}

static inline Target target_of_step(uint64_t step) {
    return (Target){SCALE_STEPS, 2 * MIN(step, UINT64_MAX / 2), false};
}

/* No step before this one can reach the target. */
static inline uint64_t target_earliest_step(Target target) {
    return target.scale == SCALE_STEPS ? target.reading / 2 : 0;
}

/* Its first step. */
static inline Target target_of_collection(uint32_t number) {
    return (Target){SCALE_COLLECTIONS, 2 * (uint64_t)number + 1, false};
}

/* A step soon after the one that allocates it. */
static inline Target target_of_object(ObjectId object) {
    return (Target){SCALE_OBJECTS, 2 * (uint64_t)object + 1, false};
}

static inline bool moment_reaches(Moment moment, Target target) {
    return moment.readings[target.scale] >= target.reading;
}

static inline bool moment_is_past(Moment moment, Target target) {
    return moment.readings[target.scale] > target.reading;
}
