#include "model/heap/roots.h"

#include "model/heap/regions.h"

enum { MOST_CARDS_READ = 256 };

typedef struct {
    const Model *model;
    GArray *roots;
    size_t left; /* how many more of the present kind are wanted */
} Search;

static void add(Search *search, Root root) {
    if (search->left == 0) return;
    search->left--;
    g_array_append_val(search->roots, root);
}

static bool is_programs(ObjectId id) {
    return id && !object_id_is_runtime(id);
}

static bool is_listed(const Search *search, RootKind kind, ObjectId target) {
    for (uint32_t i = 0; i < search->roots->len; i++) {
        const Root *root = &g_array_index(search->roots, Root, i);
        if (root->kind == kind && root->target == target) return true;
    }
    return false;
}

/* ---- Stacks, statics and the JVM ---- */

/* The library passes one object through many slots, and once is enough for the list. */
static void add_frame(Search *search, const ModelThread *thread, const ModelFrame *frame) {
    for (uint32_t slot = 0; slot < (uint32_t)frame->local_count + frame->operand_count; slot++) {
        if (model_slot_type(frame, slot) != SLOT_REF) continue;
        bool is_local = slot < frame->local_count;
        ObjectId target = (ObjectId)frame->slots[slot];
        Location place = {.kind = is_local ? LOCATION_LOCAL : LOCATION_OPERAND,
                          .depth = frame->depth,
                          .index = is_local ? slot : slot - frame->local_count};
        bool is_repeated = !frame->is_stepped && is_listed(search, ROOT_SLOT, target);
        if ((is_programs(target) && !is_repeated) || (!target && is_local && frame->is_stepped))
            add(search, (Root){ROOT_SLOT, place, thread, frame, .target = target});
    }
}

static void add_slots(Search *search) {
    for (ThreadId id = 0; id < search->model->threads->len; id++) {
        const ModelThread *thread = model_thread(search->model, id);
        for (uint32_t depth = thread ? thread->depth : 0; search->left && depth-- > 0;)
            add_frame(search, thread, &thread->frames[depth]);
    }
}

static void add_statics(Search *search) {
    const GPtrArray *classes = search->model->metaspace.classes;
    for (uint32_t i = 0; i < classes->len; i++) {
        const ModelClass *class = classes->pdata[i];
        for (uint32_t j = 0; class && class->is_user && j < class->statics->len; j++) {
            const ModelField *field = class->statics->pdata[j];
            Value value = model_static(search->model, field);
            Location place = location_of_field(0, field);
            if (value.type == SLOT_REF && !object_id_is_runtime(value_object(value)))
                add(search, (Root){ROOT_STATIC, place, .field = field, .target = value_object(value)});
        }
    }
}

static void add_held(Search *search, ObjectId id) {
    if (is_programs(id) && search->left && !is_listed(search, ROOT_VM, id))
        add(search, (Root){ROOT_VM, .target = id});
}

static void add_vm_roots(Search *search) {
    const GArray *roots = search->model->heap.roots;
    for (uint32_t i = 0; i < roots->len; i++) add_held(search, g_array_index(roots, RootEvent, i).object);
    for (ThreadId id = 0; id < search->model->threads->len; id++) {
        const ModelThread *thread = model_thread(search->model, id);
        for (uint32_t i = 0; thread && i < thread->held->len; i++)
            add_held(search, g_array_index(thread->held, ObjectId, i));
    }
}

/* ---- Cards ---- */

size_t model_dirty_cards(const Model *model, size_t first, size_t count) {
    const GByteArray *cards = model->heap.cards;
    size_t dirty = 0;
    for (size_t card = first; card < cards->len && card - first < count; card++) dirty += cards->data[card];
    return dirty;
}

/* What the running collection has just promoted stays listed, so that the list holds still. */
static void add_if_young(Search *search, Location place, const ModelField *field, Value value) {
    const ModelObject *target = model_object(search->model, value_object(value));
    if (!target || !is_programs(target->id)) return;
    const ModelRegion *region = model_region_at(&search->model->heap, object_origin(target));
    if (model_space_role(&search->model->heap, object_origin(target).space) < ROLE_OLD ||
        (region && region->state.is_chosen))
        add(search, (Root){ROOT_CARD, place, .field = field, .target = target->id});
}

/* A store into a field dirties the card of the object's header, and one into an array that of the element. */
static void add_from_object(Search *search, const ModelObject *object, uint64_t card_start) {
    for (uint32_t i = 0; object->offset >= card_start && i < object->class->fields->len; i++) {
        const ModelField *field = object->class->fields->pdata[i];
        add_if_young(search, location_of_field(object->id, field), field, model_field(object, field));
    }
    if (!descriptor_is_reference(object->class->element)) return;
    int64_t size = object->class->reference_size;
    int64_t first = ((int64_t)card_start - (int64_t)object->offset - ARRAY_HEADER_SIZE) / size;
    for (int64_t i = MAX(first, 0); i < MIN(first + CARD_SIZE / size, object->length); i++) {
        add_if_young(search, (Location){.kind = LOCATION_ELEMENT, .index = (uint32_t)i, .object = object->id},
                     NULL, model_element(object, (int32_t)i));
    }
}

static void add_card_roots(Search *search) {
    const Model *model = search->model;
    if (model->collecting.is_active && model->collecting.collection.kind == COLLECTION_FULL) return;
    const GPtrArray *objects = model_space_residents(model_space_with(&model->heap, ROLE_OLD));
    for (uint64_t card = 0, read = 0; card < model->heap.cards->len && read < MOST_CARDS_READ; card++) {
        if (!model->heap.cards->data[card]) continue;
        read++;
        uint64_t start = card * CARD_SIZE;
        for (size_t i = objects_search(objects, start, true); i < objects->len; i++) {
            const ModelObject *object = objects->pdata[i];
            if (object->offset >= start + CARD_SIZE) break;
            add_from_object(search, object, start);
        }
    }
}

GArray *model_roots(const Model *model, size_t limit) {
    static void (*const kinds[])(Search *) = {add_slots, add_statics, add_vm_roots, add_card_roots};
    GArray *roots = g_array_new(false, false, sizeof(Root));
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) kinds[i](&(Search){model, roots, limit});
    return roots;
}
