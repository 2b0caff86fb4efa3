/* The steps of a collection, each with its reason and its numbers. */
#include "model/explain/draft.h"
#include "model/reachability.h"

#include <inttypes.h>

static const ModelSpace *space_of(const Draft *draft, SpaceId space) {
    return &draft->model->heap.spaces[space];
}

static SpaceId from_space(const Draft *draft) {
    return space_of(draft, SPACE_S0)->is_from ? SPACE_S0 : SPACE_S1;
}

static SpaceId to_space(const Draft *draft) {
    return from_space(draft) == SPACE_S0 ? SPACE_S1 : SPACE_S0;
}

/* A size that is needed, and the room that a space has. */
typedef struct {
    const char *needed, *left;
} Fit;

static const char *exact_size(Draft *draft, uint64_t bytes) {
    return draft_keep(draft, g_strdup_printf("%" PRIu64 " B", bytes));
}

/* In bytes if rounding would hide the difference. */
static Fit fit_in(Draft *draft, SpaceId id, uint64_t needed) {
    const ModelSpace *space = space_of(draft, id);
    uint64_t left = space->capacity - MIN(space->used, space->capacity);
    Fit fit = {draft_size(draft, needed), draft_size(draft, left)};
    return g_str_equal(fit.needed, fit.left) ? (Fit){exact_size(draft, needed), exact_size(draft, left)}
                                             : fit;
}

/* ---- The start ---- */

/* A young collection that is too risky is called off after its first step. */
static bool follows_cancelled_collection(const Draft *draft) {
    const GArray *past = draft->model->timeline.collections;
    const CollectedEvent *last = past->len ? &g_array_index(past, CollectedEvent, past->len - 1) : NULL;
    return last && last->next_step == draft->model->step && last->first_step + 1 == last->next_step;
}

static void say_cause(Draft *draft, const Collection *collection) {
    Fit fit =
        fit_in(draft, collection->kind == COLLECTION_YOUNG ? SPACE_EDEN : SPACE_OLD, collection->requested);
    if (collection->cause == CAUSE_SYSTEM_GC) {
        draft_say(draft, _("The program has called System.gc()."));
    } else if (collection->cause == CAUSE_STRESS) {
        draft_say(draft, _("With --gc-stress, every allocation starts a collection."));
    } else if (collection->kind == COLLECTION_YOUNG) {
        draft_say(draft, _("A new object needs %s, but Eden has only %s left."), fit.needed, fit.left);
    } else if (follows_cancelled_collection(draft)) {
        draft_say(draft,
                  _("The young collection is called off: Old has only %s left for what it would promote."),
                  fit.left);
    } else {
        draft_say(draft, _("A new object needs %s, and with %s left in Old a young collection will not do."),
                  fit.needed, fit.left);
    }
}

static void explain_begin(Draft *draft, const Collection *collection) {
    const ModelSpace *old = space_of(draft, SPACE_OLD);
    uint64_t young_used = space_of(draft, SPACE_EDEN)->used + space_of(draft, from_space(draft))->used;
    draft_badge(draft, "GC(%u)", collection->number);
    say_cause(draft, collection);
    if (collection->kind == COLLECTION_FULL) {
        draft_say(draft,
                  _("All threads stop, and a full collection marks what is alive and frees the rest."));
    } else if (old->used + young_used > old->max_capacity) {
        draft_say(draft, _("All threads stop for a young collection, which goes ahead if Old is likely to "
                           "hold what it promotes."));
    } else {
        draft_say(draft,
                  _("All threads stop, and a young collection copies what is alive out of Eden and %s."),
                  spell_space(from_space(draft)));
    }
}

/* ---- Why an object is alive ---- */

static bool say_slot_holds(Draft *draft, const ModelThread *thread, const ModelFrame *frame, ObjectId id) {
    for (uint32_t slot = 0; slot < (uint32_t)frame->local_count + frame->operand_count; slot++) {
        if (model_slot_type(frame, slot) != SLOT_REF || (ObjectId)frame->slots[slot] != id) continue;
        bool is_local = slot < frame->local_count, is_in_scope = false;
        const char *name = is_local ? draft_keep(draft, model_local_name(frame, slot, &is_in_scope)) : NULL;
        const char *method = draft_keep(draft, spell_frame(thread, model_folded_base(thread, frame)));
        if (frame->is_stepped && is_in_scope) {
            draft_say(draft, _("The variable %s of %s keeps %s alive."), name, method,
                      draft_object(draft, id));
        } else if (frame->is_stepped && !is_local) {
            draft_say(draft, _("The operand stack of %s keeps %s alive."), method, draft_object(draft, id));
        } else {
            draft_say(draft, _("The frame of %s keeps %s alive."), method, draft_object(draft, id));
        }
        if (frame->is_stepped && thread == draft->thread) {
            draft_touch(draft, is_local ? place_of_local(frame->depth, slot)
                                        : place_of_operand(frame, slot - frame->local_count));
        }
        return true;
    }
    return false;
}

static void say_root_holds(Draft *draft, ObjectId id) {
    for (ThreadId each = 0; each < draft->model->threads->len; each++) {
        const ModelThread *thread = model_thread(draft->model, each);
        for (uint32_t depth = 0; thread && depth < thread->depth; depth++) {
            if (say_slot_holds(draft, thread, &thread->frames[depth], id)) return;
        }
    }
    draft_say(draft,
              _("The JVM itself keeps %s alive, as it does a string literal or an exception in flight."),
              draft_object(draft, id));
}

static const ModelField *static_holding(const Draft *draft, const ModelObject *mirror, ObjectId id) {
    const ModelClass *class = model_mirrored_class(draft->model, mirror);
    for (uint32_t i = 0; class && i < class->statics->len; i++) {
        const ModelField *field = class->statics->pdata[i];
        if (value_object(model_field(mirror, field)) == id) return field;
    }
    return NULL;
}

static void say_why_alive(Draft *draft, const GcMoveEvent *move) {
    const ModelObject *referrer = model_object(draft->model, move->referrer);
    if (!referrer) {
        say_root_holds(draft, move->object);
        return;
    }
    const ModelField *field = static_holding(draft, referrer, move->object);
    const char *object = draft_object(draft, move->object);
    draft_touch(draft, field ? place_of_field(0, field) : place_of_object(referrer->id));
    if (field) {
        draft_say(draft, _("The static field %s.%s keeps %s alive."), field->owner->short_name, field->name,
                  object);
    } else if (referrer->space == SPACE_RUNTIME) {
        draft_say(draft, _("One of the JDK's own objects keeps %s alive."), object);
    } else {
        draft_say(draft, _("%s in %s points to %s."), draft_object(draft, referrer->id),
                  spell_space(referrer->space), object);
    }
}

/* ---- Moves ---- */

static void explain_compaction(Draft *draft, const GcMoveEvent *move, const ModelObject *object,
                               const char *id) {
    draft_badge(draft, _("slide %s"), id);
    if (move->to == object->space) {
        draft_say(draft, _("%s is alive, and slides down in %s to close the gap below it."),
                  draft_object(draft, object->id), spell_space(move->to));
    } else {
        draft_say(draft,
                  _("%s is alive, and moves from %s to %s whatever its age: a full collection packs "
                    "everything together."),
                  draft_object(draft, object->id), spell_space(object->space), spell_space(move->to));
    }
}

static void explain_move(Draft *draft, const GcMoveEvent *move) {
    const ModelObject *object = model_object(draft->model, move->object);
    const char *id = draft_brief(draft, value_of_object(object->id));
    draft_touch(draft, place_of_object(object->id));
    if (move->reason == MOVE_COMPACTED) {
        explain_compaction(draft, move, object, id);
        return;
    }
    say_why_alive(draft, move);
    draft_badge(draft, move->reason == MOVE_SURVIVES ? _("copy %s") : _("promote %s"), id);
    if (move->reason == MOVE_SURVIVES) {
        draft_formula(draft, _("age %u → %u"), object->age, move->new_age);
        draft_say(draft, _("%s is copied from %s to %s, and its age becomes %u."), id,
                  spell_space(object->space), spell_space(move->to), move->new_age);
    } else if (move->reason == MOVE_PROMOTED_BY_AGE) {
        uint32_t threshold = draft->model->collecting.collection.tenuring_threshold;
        draft_formula(draft, _("age %u ≥ %u"), object->age, threshold);
        draft_say(draft, _("%s has age %u and the tenuring threshold is %u, so it is promoted to Old."), id,
                  object->age, threshold);
    } else {
        Fit fit = fit_in(draft, to_space(draft), object->size);
        draft_formula(draft, "%s > %s", fit.needed, fit.left);
        draft_say(draft, _("%s needs %s and %s has only %s left, so it is promoted to Old early."), id,
                  fit.needed, spell_space(to_space(draft)), fit.left);
    }
}

/* ---- The finish ---- */

/* Adds up, by Reach, what has not moved out of a space. */
static void count_left_behind(const Draft *draft, SpaceId space, uint64_t bytes[]) {
    const GPtrArray *objects = space_of(draft, space)->objects;
    for (uint32_t i = 0; i < objects->len; i++) {
        const ModelObject *object = objects->pdata[i];
        if (object->space == space) bytes[model_reach(draft->model, object)] += object->size;
    }
}

static void explain_finish(Draft *draft, const ModelCollection *collecting) {
    const char *moved = draft_size(draft, collecting->moved_bytes);
    draft_badge(draft, _("end of GC(%u)"), collecting->collection.number);
    if (collecting->collection.kind == COLLECTION_FULL) {
        draft_say(
            draft,
            _("The full collection has freed %s and moved %s, and what is alive now lies packed together."),
            draft_size(draft, collecting->freed_bytes), moved);
        return;
    }
    uint64_t left[REACH_STRONG + 1] = {0};
    count_left_behind(draft, SPACE_EDEN, left);
    count_left_behind(draft, from_space(draft), left);
    if (left[REACH_STRONG]) {
        draft_say(draft,
                  _("Promotion has failed: Old has no room for %s that is still alive, so nothing is freed "
                    "and a full collection must follow."),
                  draft_size(draft, left[REACH_STRONG]));
    } else if (left[REACH_GARBAGE] + left[REACH_WEAK] == 0) {
        draft_say(
            draft,
            _("All %s survived, so there is no garbage. Eden is empty again, and From and To swap roles."),
            moved);
    } else {
        draft_say(draft,
                  _("%s survived. The %s left in Eden and %s is garbage and is freed at once, and From and "
                    "To swap roles."),
                  moved, draft_size(draft, left[REACH_GARBAGE] + left[REACH_WEAK]),
                  spell_space(from_space(draft)));
    }
}

void explain_collection(Draft *draft) {
    const Model *model = draft->model;
    bool is_young = model->collecting.collection.kind == COLLECTION_YOUNG;
    draft->out->caption = is_young ? _("young collection") : _("full collection");
    if (model->current.type == EVENT_GC_BEGIN) {
        explain_begin(draft, &model->collecting.collection);
    } else if (model->current.type == EVENT_GC_MOVE) {
        explain_move(draft, &model->current.gc_move);
    } else {
        explain_finish(draft, &model->collecting);
    }
}
