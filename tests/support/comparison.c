#include "support/comparison.h"

#include "model/heap/regions.h"
#include "model/state/values.h"

/* Each gives NULL if the two agree. */

static const char *compare_classes(const ModelClass *a, const ModelClass *b) {
    if (!a || !b) return a || b ? "existence" : NULL;
    if (!g_str_equal(a->name, b->name) || a->loader->id != b->loader->id) return "name or loader";
    if (a->state != b->state || a->mirror != b->mirror) return "state or mirror";
    if (a->fields->len != b->fields->len || a->statics->len != b->statics->len) return "fields";
    if (a->vtable_length != b->vtable_length) return "vtable";
    for (uint32_t i = 0; i < a->vtable_length; i++) {
        if (a->vtable[i]->id != b->vtable[i]->id) return "vtable";
    }
    if (!a->file || !b->file) return a->file != b->file ? "class file" : NULL;
    for (uint16_t i = 0; i < a->file->constant_count; i++) {
        if (a->is_resolved[i] != b->is_resolved[i] || a->resolved_object[i] != b->resolved_object[i])
            return "resolved entries";
    }
    return NULL;
}

const char *objects_difference(const ModelObject *a, const ModelObject *b) {
    if (a->id != b->id) return "order";
    if (a->class->id != b->class->id || a->size != b->size || a->length != b->length) return "class or size";
    if (a->space != b->space || a->offset != b->offset || a->age != b->age) return "place or age";
    if (a->placement != b->placement || a->is_pooled != b->is_pooled) return "placement or pool";
    if (a->is_marked_by_cycle != b->is_marked_by_cycle || a->is_grey != b->is_grey ||
        a->is_queued != b->is_queued)
        return "the cycle's mark";
    if (a->reference_count != b->reference_count) return "reference count";
    if (a->hash != b->hash || a->is_inflated != b->is_inflated) return "identity hash or monitor";
    size_t header = a->length < 0 ? OBJECT_HEADER_SIZE : ARRAY_HEADER_SIZE;
    size_t known = MIN(object_known_size(a), object_known_size(b));
    return memcmp(a->bytes + header, b->bytes + header, known - header) == 0 ? NULL : "contents";
}

static const char *compare_frames(const ModelFrame *a, const ModelFrame *b) {
    if (a->method->id != b->method->id || a->pc != b->pc || a->is_stepped != b->is_stepped)
        return "method or pc";
    if (a->local_count != b->local_count || a->operand_count != b->operand_count) return "slot count";
    for (uint32_t slot = 0; slot < MAX(a->local_count, a->operand_count); slot++) {
        Value values[] = {model_local(a, slot), model_local(b, slot), model_operand(a, slot),
                          model_operand(b, slot)};
        if (values[0].type != values[1].type || values[0].bits != values[1].bits) return "locals";
        if (values[2].type != values[3].type || values[2].bits != values[3].bits) return "operands";
    }
    return NULL;
}

static bool have_same_ids(const GArray *a, const GArray *b) {
    for (uint32_t i = 0; i < MAX(a->len, b->len); i++) {
        if ((i < a->len ? g_array_index(a, ObjectId, i) : 0) !=
            (i < b->len ? g_array_index(b, ObjectId, i) : 0))
            return false;
    }
    return true;
}

static const char *compare_threads(const ModelThread *a, const ModelThread *b) {
    if (!a || !b)
        return (a && a->state != THREAD_TERMINATED) || (b && b->state != THREAD_TERMINATED) ? "existence"
                                                                                            : NULL;
    if (!g_str_equal(a->name, b->name) || a->state != b->state || a->object != b->object)
        return "name, state or object";
    if (memcmp(&a->awaited, &b->awaited, sizeof a->awaited) != 0) return "what it waits for";
    if (!have_same_ids(a->held, b->held)) return "held objects";
    if (a->depth != b->depth) return "depth";
    const char *what = NULL;
    for (uint32_t depth = 0; depth < a->depth && !what; depth++)
        what = compare_frames(&a->frames[depth], &b->frames[depth]);
    return what;
}

static gboolean is_other_monitor(void *object, void *monitor, void *others) {
    const MonitorEvent *other = g_hash_table_lookup(others, object);
    return !other || memcmp(monitor, other, sizeof *other) != 0;
}

static bool have_same_bytes(Bytes a, Bytes b) {
    for (size_t i = 0; i < MAX(a.size, b.size); i++) {
        if ((i < a.size ? a.data[i] : 0) != (i < b.size ? b.data[i] : 0)) return false;
    }
    return true;
}

static Bytes bytes_of(GArray *array) {
    return (Bytes){(const uint8_t *)array->data, (size_t)array->len * g_array_get_element_size(array)};
}

static char *runtime_difference(const ModelHeap *a, const ModelHeap *b) {
    for (const ModelObject *x = NULL, *y = NULL; (x = model_heap_next_runtime(a, x));) {
        y = model_heap_next_runtime(b, y);
        const char *what = y ? objects_difference(x, y) : "existence";
        if (what) return g_strdup_printf("object %x (%s): %s", x->id, x->class->name, what);
    }
    return NULL;
}

static char *space_difference(const ModelSpace *a, const ModelSpace *b, SpaceId space) {
    for (uint32_t i = 0; i < MIN(a->objects->len, b->objects->len); i++) {
        const ModelObject *object = a->objects->pdata[i];
        const char *what = objects_difference(object, b->objects->pdata[i]);
        if (what) return g_strdup_printf("object %x (%s): %s", object->id, object->class->name, what);
    }
    if (a->objects->len != b->objects->len) {
        return g_strdup_printf("space %d: %u objects against %u", space, a->objects->len, b->objects->len);
    }
    if (memcmp(a->bytes_by_age, b->bytes_by_age, sizeof a->bytes_by_age) != 0) return g_strdup("ages");
    if (a->runtime.count != b->runtime.count || a->runtime.bytes != b->runtime.bytes ||
        !have_same_bytes(bytes_of(a->runtime_ranges), bytes_of(b->runtime_ranges)))
        return g_strdup_printf("space %d: runtime objects", space);
    bool is_same = a->capacity == b->capacity && a->used == b->used && a->is_from == b->is_from;
    return is_same ? NULL : g_strdup_printf("space %d: capacity, use or role", space);
}

static bool have_same_regions(const ModelHeap *a, const ModelHeap *b) {
    for (uint32_t i = 0; i < MIN(a->regions->len, b->regions->len); i++) {
        const RegionEvent *x = &model_region(a, i)->state, *y = &model_region(b, i)->state;
        if (x->kind != y->kind || x->used != y->used || x->marked != y->marked ||
            x->mark_top != y->mark_top || x->is_chosen != y->is_chosen ||
            x->is_candidate != y->is_candidate || x->has_remembered_set != y->has_remembered_set ||
            x->remembered_count != y->remembered_count ||
            memcmp(model_region(a, i)->cards, model_region(b, i)->cards, sizeof model_region(a, i)->cards) !=
                0)
            return false;
    }
    return a->regions->len == b->regions->len;
}

static const char *compare_side_tables(const ModelHeap *a, const ModelHeap *b) {
    if (!have_same_regions(a, b)) return "regions";
    if (!have_same_bytes(bytes_of(a->roots), bytes_of(b->roots))) return "roots";
    if (!have_same_bytes((Bytes){a->cards->data, a->cards->len}, (Bytes){b->cards->data, b->cards->len}))
        return "cards";
    if (memcmp(&a->shape, &b->shape, sizeof a->shape) != 0) return "shape";
    if (a->cycle.is_running != b->cycle.is_running || a->cycle.phase != b->cycle.phase)
        return "concurrent cycle";
    if (a->limits.tenuring_threshold != b->limits.tenuring_threshold) return "tenuring threshold";
    if (a->pooled->len != b->pooled->len) return "string pool";
    if (a->native_blocks->len != b->native_blocks->len) return "native blocks";
    for (uint32_t i = 0; i < MIN(a->tlabs->len, b->tlabs->len); i++) {
        TlabEvent x = g_array_index(a->tlabs, TlabEvent, i), y = g_array_index(b->tlabs, TlabEvent, i);
        if (x.thread != y.thread || x.offset != y.offset || x.size != y.size) return "TLABs";
    }
    return a->tlabs->len == b->tlabs->len ? NULL : "TLABs";
}

static bool is_same_site(const ActionSite *a, const ActionSite *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

static bool is_same_action(const ActionEvent *a, const ActionEvent *b) {
    return is_same_site(&a->site, &b->site) && is_same_site(&a->source, &b->source) && a->kind == b->kind &&
           a->object == b->object && a->offset == b->offset && a->value == b->value &&
           a->has_edge == b->has_edge;
}

static const char *compare_memory(const ModelMemory *a, const ModelMemory *b) {
    if (a->state.model != b->state.model || a->state.search != b->state.search) return "memory model";
    if (a->races->len != b->races->len || !g_string_equal(a->race_names, b->race_names)) return "races";
    if (a->actions->len != b->actions->len) return "number of actions";
    for (uint32_t i = 0; i < a->actions->len; i++)
        if (!is_same_action(memory_action(a, i), memory_action(b, i))) return "actions";
    for (uint32_t i = 0; i < a->histories->len; i++) {
        const WriteHistory *x = memory_history_at(a, i),
                           *y = memory_find_history(b, x->location.object, x->location.offset);
        if (!y || x->versions.count != y->versions.count ||
            memcmp(x->versions.items, y->versions.items, sizeof x->versions.items) != 0)
            return "versions";
    }
    return a->histories->len == b->histories->len ? NULL : "number of locations with versions";
}

char *models_difference(const Model *a, const Model *b) {
    for (ClassId id = 0; id < MAX(a->metaspace.classes->len, b->metaspace.classes->len); id++) {
        const ModelClass *class = model_class(a, id);
        const char *what = compare_classes(class, model_class(b, id));
        if (what) return g_strdup_printf("class %u (%s): %s", id, class ? class->name : "?", what);
    }
    char *difference = runtime_difference(&a->heap, &b->heap);
    for (SpaceId space = 0; space < SPACE_COUNT && !difference; space++)
        difference = space_difference(&a->heap.spaces[space], &b->heap.spaces[space], space);
    if (difference) return difference;
    for (ThreadId id = 0; id < MAX(a->threads->len, b->threads->len); id++) {
        const char *what = compare_threads(model_thread(a, id), model_thread(b, id));
        if (what) return g_strdup_printf("thread %u: %s", id, what);
    }
    if (g_hash_table_size(a->monitors) != g_hash_table_size(b->monitors) ||
        g_hash_table_find(a->monitors, is_other_monitor, b->monitors))
        return g_strdup("monitors");
    if (a->metaspace.used != b->metaspace.used) return g_strdup("metaspace");
    const char *memory = compare_memory(&a->memory, &b->memory);
    return g_strdup(memory ? memory : compare_side_tables(&a->heap, &b->heap));
}
