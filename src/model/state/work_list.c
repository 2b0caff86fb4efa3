#include "model/state/work_list.h"

enum { MOST_LINKS_READ = 4096 };

/* NULL if there is no such object, as a damaged recording may have it. */
static ModelObject *edit(ModelHeap *heap, ObjectId id) {
    return object_table_find(&heap->objects, id) ? object_table_edit(&heap->objects, id) : NULL;
}

static void take_off(WorkList *list, ModelHeap *heap, ObjectId id) {
    ModelObject *object = edit(heap, id);
    if (object && object->is_unscanned) {
        object->is_unscanned = false;
        list->count--;
    }
    while (list->first) {
        ModelObject *first = edit(heap, list->first);
        if (first && first->is_unscanned) return;
        list->first = first ? first->next_in_work : 0;
        if (first) first->next_in_work = 0;
    }
}

void work_list_drain(WorkList *list, ModelHeap *heap) {
    while (list->first) take_off(list, heap, list->first);
}

/* Where scans are not told, a new holder shows that the last is done, and so is all that lay ahead of it. A
 * marker empties its stack before it takes the next root. */
static void infer_scans(WorkList *list, ModelHeap *heap, ObjectId holder, bool is_stack) {
    const ModelObject *object = object_table_find(&heap->objects, holder);
    if (holder != list->holder) take_off(list, heap, list->holder);
    bool is_next = object && object->is_unscanned ? holder != list->holder : is_stack && !holder;
    while (is_next && list->first && list->first != holder) take_off(list, heap, list->first);
}

void work_list_add(WorkList *list, ModelHeap *heap, const Event *step) {
    Followed followed = step_follows(step);
    bool is_stack = list->order == WORK_UNTOLD ? step->type == EVENT_GC_MARK : list->order == WORK_STACK;
    if (list->order == WORK_UNTOLD) infer_scans(list, heap, followed.holder, is_stack);
    ModelObject *object = edit(heap, followed.target), *last = list->first ? edit(heap, list->last) : NULL;
    if (!object || object->is_unscanned) return;
    object->is_unscanned = true;
    if (is_stack || !last) {
        object->next_in_work = list->first;
        list->first = object->id;
    } else {
        last->next_in_work = object->id;
    }
    list->last = object->id;
    list->count++;
    list->holder = followed.holder;
    memmove(list->lately + 1, list->lately, sizeof list->lately - sizeof *list->lately);
    list->lately[0] = object->id;
}

void work_list_fold(WorkList *list, ModelHeap *heap, const Event *event) {
    if (event->type == EVENT_WORK_LIST)
        list->order = event->work_list.order;
    else
        take_off(list, heap, event->scanned.object);
}

void work_list_read(const WorkList *list, const ModelHeap *heap, GPtrArray *objects, size_t most) {
    ModelObject *object = object_table_find(&heap->objects, list->first);
    for (int read = 0; object && objects->len < most && read < MOST_LINKS_READ; read++) {
        if (object->is_unscanned) g_ptr_array_add(objects, object);
        object = object_table_find(&heap->objects, object->next_in_work);
    }
}
