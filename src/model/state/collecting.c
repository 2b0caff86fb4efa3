#include "model/state/collecting.h"

static void carry_out(ModelCollection *collecting, ModelHeap *heap, const Event *step) {
    if (step->type == EVENT_GC_MARK) {
        ModelObject *object = object_table_edit(&heap->objects, step->gc_mark.object);
        object->is_marked = true;
        collecting->marked_count++;
        collecting->marked_bytes += object->size;
    } else if (step->type == EVENT_GC_FORWARD) {
        ModelObject *object = object_table_edit(&heap->objects, step->gc_forward.object);
        object->is_forwarded = true;
        collecting->forwarded_count++;
        object->other = (Address){step->gc_forward.to, step->gc_forward.offset};
    } else if (step->type == EVENT_GC_ADJUST && step->gc_adjust.object) {
        object_table_edit(&heap->objects, step->gc_adjust.object)->is_adjusted = true;
        collecting->adjusted_count++;
    } else if (step->type == EVENT_GC_MOVE && step->gc_move.reason == PLACED_STRANDED) {
        ModelObject *object = object_table_edit(&heap->objects, step->gc_move.object);
        object->is_marked = true;
        collecting->stranded_bytes += object->size;
    } else if (step->type == EVENT_GC_SWEEP) {
        collecting->swept_count += step->gc_sweep.count;
    }
}

/* The sweep takes the marks off what it passes. */
static void sweep_to(ModelCollection *collecting, ModelHeap *heap, uint64_t offset) {
    const GPtrArray *objects = model_space_with(heap, ROLE_WHOLE)->objects;
    for (size_t i = objects_search(objects, collecting->swept_to, false); i < objects->len; i++) {
        const ModelObject *object = objects->pdata[i];
        if (object->offset >= offset) break;
        object_table_edit(&heap->objects, object->id)->is_marked = false;
    }
    collecting->swept_to = offset;
}

static void count_step(ModelCollection *collecting, const Event *done, const Event *next) {
    bool is_landmark = next->type == EVENT_GC_PHASE || next->type == EVENT_GC_FINISH;
    bool is_like = done->type == next->type &&
                   (next->type != EVENT_GC_MOVE || done->gc_move.reason == next->gc_move.reason);
    collecting->phase_steps = is_landmark ? 0 : collecting->phase_steps + 1;
    collecting->like_steps = is_like && !is_landmark ? collecting->like_steps + 1 : 0;
}

static bool ends_tracing(const Event *step) {
    enum {
        TRACING =
            PHASE_BIT(ROOTS) | PHASE_BIT(CARDS) | PHASE_BIT(COPIES) | PHASE_BIT(MARK) | PHASE_BIT(REFERENCES)
    };
    return step->type == EVENT_GC_FINISH || step->type == EVENT_GC_UNLOAD ||
           (step->type == EVENT_GC_PHASE && !(TRACING & 1U << step->gc_phase.phase));
}

static void follow_tracing(ModelCollection *collecting, ModelHeap *heap, const Event *next) {
    bool is_of_cycle = next->type == EVENT_GC_MARK && collecting->collection.kind != COLLECTION_FULL;
    collecting->has_traced |= ends_tracing(next);
    if (collecting->has_traced || next->type == EVENT_GC_REFERENCE)
        work_list_drain(&collecting->work, heap);
    else if (step_follows(next).target && !is_of_cycle)
        work_list_add(&collecting->work, heap, next);
}

void collecting_fold_step(ModelCollection *collecting, ModelHeap *heap, const Event *done,
                          const Event *next) {
    if (collecting->is_active) {
        carry_out(collecting, heap, done);
        count_step(collecting, done, next);
        follow_tracing(collecting, heap, next);
    }
    if (next->type == EVENT_GC_BEGIN) {
        *collecting = (ModelCollection){.is_active = true,
                                        .collection = next->gc_begin.collection,
                                        .first_step = next->step.number,
                                        .before = model_heap_usage(heap)};
        model_heap_begin_collection(heap);
    } else if (next->type == EVENT_GC_PHASE) {
        collecting->has_phase = true;
        collecting->phases_begun |= 1U << next->gc_phase.phase;
        collecting->phase = next->gc_phase.phase;
        collecting->marked_bytes += next->gc_phase.folded_bytes;
    } else if (next->type == EVENT_GC_SWEEP) {
        sweep_to(collecting, heap, next->gc_sweep.offset);
    } else if (next->type == EVENT_GC_FINISH) {
        if (collecting->phase == GC_PHASE_SWEEP) sweep_to(collecting, heap, UINT64_MAX);
        collecting->stranded_bytes += next->gc_finish.folded_bytes;
        collecting->moved_bytes += next->gc_finish.summarised_moved_bytes;
        collecting->freed_bytes += next->gc_finish.summarised_freed_bytes;
    }
}

void collecting_count_moved(ModelCollection *collecting, const ModelHeap *heap, const MovedEvent *moved) {
    if (!collecting->is_active || moved->space == SPACE_RUNTIME) return;
    const ModelObject *object = model_heap_find(heap, moved->id);
    if (moved->space == object->space && moved->offset == object->offset) return;
    collecting->moved_count += !object_id_is_runtime(object->id);
    collecting->moved_bytes += object->size;
}

void collecting_count_freed(ModelCollection *collecting, const ModelHeap *heap, const Event *freed) {
    if (!collecting->is_active || freed->freed.space == SPACE_RUNTIME) return;
    const ObjectId *ids = (const ObjectId *)freed->tail.data;
    for (size_t i = 0; i < freed->tail.size / sizeof *ids; i++)
        collecting->freed_bytes += model_heap_find(heap, ids[i])->size;
}

void collecting_end(ModelCollection *collecting, ModelHeap *heap) {
    work_list_drain(&collecting->work, heap);
    model_heap_end_collection(heap);
    model_heap_tidy(heap, false);
    collecting->is_active = false;
}
