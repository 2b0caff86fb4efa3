#include "model/heap/object_layout.h"

enum { FIRST_ELEMENTS = 64 };

static void add(GArray *parts, ObjectPart part) {
    g_array_append_val(parts, part);
}

static GArray *start_with_header(void) {
    GArray *parts = g_array_new(false, false, sizeof(ObjectPart));
    add(parts, (ObjectPart){.kind = PART_MARK_WORD, .size = MARK_WORD_SIZE});
    add(parts, (ObjectPart){.kind = PART_CLASS_POINTER, .offset = MARK_WORD_SIZE, .size = REFERENCE_SIZE});
    return parts;
}

static bool is_the_vms(const ModelField *field) {
    return field->owner->loader->kind == LOADER_BOOTSTRAP && field->access == (ACC_PRIVATE | ACC_SYNTHETIC) &&
           !descriptor_is_reference(*field->descriptor);
}

static void add_fields(GArray *parts, const GPtrArray *fields) {
    for (uint32_t i = 0; i < fields->len; i++) {
        const ModelField *field = fields->pdata[i];
        add(parts, (ObjectPart){is_the_vms(field) ? PART_VM_FIELD : PART_FIELD, field->offset,
                                model_size_in(field->owner, *field->descriptor), .field = field});
    }
}

static void add_elements(GArray *parts, const ModelObject *array, int32_t wanted_index) {
    uint64_t size = model_size_in(array->class, array->class->element);
    add(parts, (ObjectPart){.kind = PART_LENGTH, .offset = OBJECT_HEADER_SIZE, .size = sizeof(int32_t)});
    for (int32_t index = 0, count; index < array->length; index += count) {
        int32_t next_listed = index < FIRST_ELEMENTS                                  ? index
                              : index <= wanted_index && wanted_index < array->length ? wanted_index
                                                                                      : array->length - 1;
        count = MAX(1, next_listed - index);
        add(parts,
            (ObjectPart){count > 1 ? PART_MORE_ELEMENTS : PART_ELEMENT,
                         ARRAY_HEADER_SIZE + size * (uint64_t)index, size * (uint64_t)count, .index = index});
    }
}

static int compare_offsets(const void *left, const void *right) {
    const ObjectPart *a = left, *b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static GArray *sort_and_pad(GArray *parts, uint64_t size) {
    g_array_sort(parts, compare_offsets);
    for (uint32_t i = 0, count = parts->len; i < count; i++) {
        ObjectPart part = g_array_index(parts, ObjectPart, i);
        uint64_t end = part.offset + part.size;
        uint64_t next = i + 1 < count ? g_array_index(parts, ObjectPart, i + 1).offset : size;
        if (next > end) add(parts, (ObjectPart){.kind = PART_PADDING, .offset = end, .size = next - end});
    }
    g_array_sort(parts, compare_offsets);
    return parts;
}

GArray *object_layout_of_class(const ModelClass *class) {
    GArray *parts = start_with_header();
    add_fields(parts, class->fields);
    return sort_and_pad(parts, class->instance_size);
}

GArray *object_layout(const Model *model, const ModelObject *object, int32_t wanted_index) {
    const ModelClass *mirrored = model_mirrored_class(model, object);
    GArray *parts = start_with_header();
    add_fields(parts, object->class->fields);
    if (mirrored) add_fields(parts, mirrored->statics);
    if (object->length >= 0) add_elements(parts, object, wanted_index);
    return sort_and_pad(parts, object->size);
}

/* ---- The mark word ---- */

MarkWord mark_word_of(const Model *model, const ModelObject *object) {
    const MonitorEvent *monitor = g_hash_table_lookup(model->monitors, GUINT_TO_POINTER(object->id));
    MarkLayout layout = model->mark_layout;
    MarkWord word = {
        .lock = LOCK_NONE, .hash_shift = layout.hash_shift, .owner = monitor ? monitor->owner : 0};
    bool is_settled = model->collecting.phase == GC_PHASE_MOVE; /* unless it has yet to move */
    if (object->is_forwarded || (object->is_marked && !is_settled)) {
        word.lock = LOCK_COLLECTOR;
    } else if (object->is_inflated) {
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
