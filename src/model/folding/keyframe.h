/* A model told back as the keyframe that would make it, so that a recording can begin at any step. */
#pragma once

#include "model/state/model.h"

/* Whether it tells of something that has happened, which a keyframe does not repeat. */
static inline bool event_outlasts_keyframes(EventType type) {
    return type == EVENT_OUTPUT || type == EVENT_LANDMARK || type == EVENT_COLLECTED || type == EVENT_TURN ||
           type == EVENT_WAIT;
}

/* It must stand before a step or at the end, and no collection may have got beyond its first step. */
bool model_can_be_told(const Model *model);

/* Tells the keyframe, and then that step or the end. */
void model_tell(const Model *model, void (*listener)(void *context, const Event *event), void *context);
