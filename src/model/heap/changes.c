#include "model/heap/changes.h"

#include "model/heap/graph.h"
#include "model/heap/variables.h"

enum {
    EPOCH = 4096, /* steps; the changes are those of the present one and the one before */
    MOST_RELINKS = 1024,
    MOST_OVERWRITES = 256,
    MOST_BYTES_RELINKED = 256, /* by one write; more is a bulk copy */
    LONGEST_SETTER = 8,        /* bytes of code */
};

static Relink *relink_at(Changes *changes, size_t index) {
    return &g_array_index(changes->relinks, Relink, index);
}

static void take_over(Changes *changes, const Changes *known) {
    changes->step = MIN(known->step, changes->line_start);
    changes->deepest = UINT32_MAX;
    for (size_t i = 0; i < known->relinks->len; i++) {
        Relink relink = *changes_relink(known, i);
        if (relink.returned_at > changes->step) relink.returned_at = UINT64_MAX;
        if (relink.step >= changes->first_step && relink.step < changes->step)
            g_array_append_val(changes->relinks, relink);
    }
}

Changes *changes_new(const Changes *known, uint64_t run_start, uint64_t line_start, uint64_t step) {
    uint64_t first = MAX(run_start, MAX(align_down(step, EPOCH), EPOCH) - EPOCH);
    Changes *changes = g_new(Changes, 1);
    *changes = (Changes){.first_step = first,
                         .line_start = CLAMP(line_start, first, step),
                         .step = first,
                         .relinks = g_array_new(false, false, sizeof(Relink)),
                         .overwrites = g_array_new(false, false, sizeof(Overwrite)),
                         .held_before = g_array_new(false, false, sizeof(ObjectId))};
    if (known && !known->has_dropped_relinks && known->first_step <= first && first <= known->step)
        take_over(changes, known);
    return changes;
}

void changes_free(Changes *changes) {
    if (!changes) return;
    g_array_unref(changes->relinks);
    g_array_unref(changes->overwrites);
    g_array_unref(changes->held_before);
    g_free(changes);
}

/* ---- Events ---- */

/* A setter or a constructor acts for its caller. */
static uint32_t acting_depth(const ModelThread *thread) {
    uint32_t depth = thread->depth;
    for (; depth > 1; depth--) {
        const ModelMethod *method = thread->frames[depth - 1].method;
        const Code *code = model_method_code(method);
        if (code && code->bytes.size > LONGEST_SETTER && !g_str_equal(method->name, "<init>")) break;
    }
    return depth;
}

static bool holds_reference_at(const Model *model, const ModelObject *object, uint64_t offset) {
    const ModelClass *class = object->class;
    if (class->element) return descriptor_is_reference(class->element) && offset >= ARRAY_HEADER_SIZE;
    const ModelField *field = field_at(model, object, offset);
    return field && descriptor_is_reference(*field->descriptor);
}

static void keep_latest(Changes *changes) {
    if (changes->relinks->len <= MOST_RELINKS) return;
    g_array_remove_range(changes->relinks, 0, changes->relinks->len - MOST_RELINKS);
    changes->has_dropped_relinks = true;
}

static void note_relinks(Changes *changes, const Model *model, const ModelObject *holder, uint64_t offset,
                         Bytes bytes) {
    const ModelThread *thread = model_current_thread(model);
    for (size_t at = 0; thread && at + REFERENCE_SIZE <= bytes.size; at += REFERENCE_SIZE) {
        if (memcmp(holder->bytes + offset + at, bytes.data + at, REFERENCE_SIZE) == 0 ||
            !holds_reference_at(model, holder, offset + at))
            continue;
        Relink relink = {model->step, holder->id,           0,         offset + at,
                         thread->id,  acting_depth(thread), UINT64_MAX};
        memcpy(&relink.old_target, holder->bytes + relink.offset, REFERENCE_SIZE);
        changes->deepest = MAX(changes->deepest, relink.depth);
        g_array_append_val(changes->relinks, relink);
    }
    if (changes->relinks->len > 2 * MOST_RELINKS) keep_latest(changes);
}

void changes_note_event(Changes *changes, const Model *model, const Event *event) {
    if (event->type != EVENT_WRITE || object_id_is_runtime(event->write.id) || model->phase == MODEL_KEYFRAME)
        return;
    const ModelObject *object = model_object(model, event->write.id);
    if (!object) return;
    Overwrite overwrite = {object->id, event->write.offset, event->tail.size};
    if (model->step >= changes->line_start && changes->overwrites->len < MOST_OVERWRITES)
        g_array_append_val(changes->overwrites, overwrite);
    if (overwrite.size <= MOST_BYTES_RELINKED)
        note_relinks(changes, model, object, overwrite.offset, event->tail);
}

/* ---- Steps ---- */

static void note_returns(Changes *changes, const ModelThread *thread) {
    changes->deepest = 0;
    for (size_t i = 0; i < changes->relinks->len; i++) {
        Relink *relink = relink_at(changes, i);
        if (relink->returned_at != UINT64_MAX) continue;
        if (relink->thread == thread->id && thread->depth < relink->depth)
            relink->returned_at = changes->step;
        else
            changes->deepest = MAX(changes->deepest, relink->depth);
    }
}

void changes_note_step(Changes *changes, const Model *model) {
    const ModelThread *thread = model_current_thread(model);
    changes->step = model->step;
    keep_latest(changes);
    if (thread && thread->depth < changes->deepest) note_returns(changes, thread);
    if (model->step != changes->line_start) return;

    g_autoptr(GArray) held = model_held_references(model);
    for (size_t i = 0; i < held->len; i++)
        g_array_append_val(changes->held_before, g_array_index(held, HeldReference, i).target);
}

bool changes_have_written(const Changes *changes, ObjectId object, uint64_t offset) {
    for (size_t i = 0; i < changes->overwrites->len; i++) {
        const Overwrite *overwrite = &g_array_index(changes->overwrites, Overwrite, i);
        if (overwrite->object == object && offset - overwrite->offset < overwrite->size) return true;
    }
    return false;
}
