#include "model/snapshot/lists.h"

#include "model/snapshot/part.h"

enum { RUN_LENGTH = 2048, LISTS_PER_SPACE = 3, LIST_COUNT = SPACE_COUNT * LISTS_PER_SPACE + 3 };

static GPtrArray **list_at(ModelHeap *heap, uint32_t index) {
    GPtrArray **others[] = {&heap->pooled, &heap->freed, &heap->buried};
    if (index >= SPACE_COUNT * LISTS_PER_SPACE) return others[index - SPACE_COUNT * LISTS_PER_SPACE];
    ModelSpace *space = &heap->spaces[index / LISTS_PER_SPACE];
    GPtrArray **lists[] = {&space->objects, &space->before, &space->settled};
    return lists[index % LISTS_PER_SPACE];
}

static Part *run_at(const GPtrArray *lists, uint32_t list, uint32_t index) {
    const GPtrArray *runs = lists ? lists->pdata[list] : NULL;
    return runs && index < runs->len ? runs->pdata[index] : NULL;
}

static uint32_t length_of(const Part *run) {
    return (uint32_t)(run->size / sizeof(ObjectId));
}

static void free_runs(void *runs) {
    if (runs) g_ptr_array_unref(runs);
}

static Part *save_run(const ModelHeap *heap, void *const *objects, uint32_t length, Part *earlier,
                      size_t *tally) {
    if (earlier && !heap->is_reshuffled && length_of(earlier) == length) return part_share(earlier);
    ObjectId ids[RUN_LENGTH];
    for (uint32_t i = 0; i < length; i++) ids[i] = ((const ModelObject *)objects[i])->id;
    return part_keep(earlier, (Bytes){(const uint8_t *)ids, length * sizeof *ids}, tally);
}

GPtrArray *lists_save(ModelHeap *heap, const GPtrArray *base, size_t *tally) {
    GPtrArray *lists = g_ptr_array_new_with_free_func(free_runs);
    for (uint32_t index = 0; index < LIST_COUNT; index++) {
        const GPtrArray *list = *list_at(heap, index);
        GPtrArray *runs = list ? g_ptr_array_new_with_free_func(part_release) : NULL;
        for (uint32_t first = 0; list && first < list->len; first += RUN_LENGTH) {
            g_ptr_array_add(runs, save_run(heap, list->pdata + first, MIN(list->len - first, RUN_LENGTH),
                                           run_at(base, index, runs->len), tally));
        }
        g_ptr_array_add(lists, runs);
    }
    heap->is_reshuffled = false;
    return lists;
}

static void restore_run(const ModelHeap *heap, void **objects, const Part *run) {
    const ObjectId *ids = (const ObjectId *)run->bytes;
    for (uint32_t i = 0; i < length_of(run); i++) objects[i] = object_table_find(&heap->objects, ids[i]);
}

void lists_restore(ModelHeap *heap, const GPtrArray *base, const GPtrArray *lists) {
    for (uint32_t index = 0; index < LIST_COUNT; index++) {
        GPtrArray **list = list_at(heap, index);
        const GPtrArray *runs = lists->pdata[index];
        if (!runs) g_clear_pointer(list, g_ptr_array_unref);
        if (!runs) continue;
        if (!*list) *list = g_ptr_array_new();
        uint32_t length =
            runs->len ? (runs->len - 1) * RUN_LENGTH + length_of(runs->pdata[runs->len - 1]) : 0;
        g_ptr_array_set_size(*list, (int)length);
        for (uint32_t i = 0; i < runs->len; i++)
            if (heap->is_reshuffled || runs->pdata[i] != run_at(base, index, i))
                restore_run(heap, (*list)->pdata + (size_t)i * RUN_LENGTH, runs->pdata[i]);
    }
    heap->is_reshuffled = false;
}
