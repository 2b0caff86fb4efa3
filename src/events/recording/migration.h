/* Turns the events of an older recording into today's, so nothing beyond the reader knows of versions. */
#pragma once

#include "events/events.h"

/* What it remembers from one event to the next. It starts as all zero. */
typedef struct {
    bool is_throw_announced;
} Migration;

/* Rewrites the event. Gives true if that version has left out another after it, which is then in `sequel`. */
static inline bool migrate_event(Migration *migration, uint32_t version, Event *event, Event *sequel) {
    /* Version 1 knew only Serial, and took its spaces, its phases and one pause to a collection for granted.
     */
    static const HeapShape serial = {
        "serial", 4, {{"Eden", ROLE_EDEN}, {"S0", ROLE_SURVIVOR}, {"S1", ROLE_SURVIVOR}, {"Old", ROLE_OLD}}};
    static const uint32_t phases[] = {
        [COLLECTION_YOUNG] = PHASE_BIT(ROOTS) | PHASE_BIT(CARDS) | PHASE_BIT(COPIES),
        [COLLECTION_FULL] = PHASE_BIT(MARK) | PHASE_BIT(ADDRESSES) | PHASE_BIT(ADJUST) | PHASE_BIT(MOVE)};
    if (version > 1) return false;
    SpaceId *space = NULL;
    Collection *collection = NULL;
    bool is_thrown = migration->is_throw_announced;
    if (event_is_step(event->type) || event->type == EVENT_KEYFRAME) migration->is_throw_announced = false;
    switch (event->type) {
    case EVENT_LANDMARK: migration->is_throw_announced = event->landmark.kind == LANDMARK_EXCEPTION; break;
    case EVENT_UNWIND: event->unwind.kind = is_thrown ? THROW_NEW : THROW_GOES_ON; break;
    case EVENT_SPACE: space = &event->space.space; break;
    case EVENT_ALLOCATE: space = &event->allocate.space; break;
    case EVENT_MOVED: space = &event->moved.space; break;
    case EVENT_FREED: space = &event->freed.space; break;
    case EVENT_GC_BEGIN: collection = &event->gc_begin.collection; break;
    case EVENT_COLLECTED: collection = &event->collected.collection; break;
    case EVENT_KEYFRAME:
        *sequel = (Event){EVENT_SHAPE, shape_bytes(&serial), .shape = {.space_count = serial.space_count}};
        return true;
    case EVENT_THREAD: /* Waiting takes queues, which only an inflated monitor has. */
        *sequel = (Event){EVENT_INFLATED, .inflated = {event->thread.awaited.object}};
        return sequel->inflated.id &&
               (event->thread.awaited.kind == AWAITS_MONITOR || event->thread.awaited.kind == AWAITS_NOTIFY);
    default: break;
    }
    if (space && *space == serial.space_count) *space = SPACE_RUNTIME;
    if (collection) collection->phases = phases[collection->kind];
    if (collection) collection->id = collection->number;
    return false;
}
