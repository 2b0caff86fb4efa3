#include "model/mark_word.h"

/* Waiting takes queues, which only a real monitor has. A recording of version 1 does not say so. */
static bool is_awaited(const Model *model, ObjectId id) {
    for (ThreadId i = 0; i < model->threads->len; i++) {
        const ModelThread *thread = model_thread(model, i);
        if (!thread || thread->awaited.object != id) continue;
        if (thread->awaited.kind == AWAITS_MONITOR || thread->awaited.kind == AWAITS_NOTIFY) return true;
    }
    return false;
}

MarkWord mark_word_of(const Model *model, const ModelObject *object) {
    const MonitorEvent *monitor = g_hash_table_lookup(model->monitors, GUINT_TO_POINTER(object->id));
    MarkLayout layout = model->mark_layout;
    MarkWord word = {
        .lock = LOCK_NONE, .hash_shift = layout.hash_shift, .owner = monitor ? monitor->owner : 0};
    bool is_settled = model->collecting.phase == GC_PHASE_MOVE; /* unless it has yet to move */
    if (object->is_forwarded || (object->is_marked && !is_settled)) {
        word.lock = LOCK_COLLECTOR;
    } else if (object->is_inflated || is_awaited(model, object->id)) {
        word.lock = LOCK_INFLATED;
    } else if (word.owner) {
        word.lock = LOCK_THIN;
    }
    word.is_displaced = word.lock != LOCK_NONE && !(word.lock == LOCK_THIN && layout.locks_in_place);
    word.bits = word.lock;
    if (!word.is_displaced)
        word.bits |= (uint64_t)object->age << AGE_SHIFT | (uint64_t)object->hash << layout.hash_shift;
    return word;
}
