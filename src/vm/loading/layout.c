/* Inherited fields stay where they are. A class's primitives are placed from the widest to the narrowest,
 * then its references, each in the smallest hole that it fits, or else at the end. */
#include "vm/loading/layout.h"

#include "vm/loading/class.h"
#include "vm/machine.h"

#define CONTENDED "Ljdk/internal/vm/annotation/Contended;"
enum { CONTENDED_PADDING = 128, REFERENCES = 0 };

/* The order of placing: by size, with references as size 0. */
enum { RANK_COUNT = 5 };
static const int references_last[RANK_COUNT] = {8, 4, 2, 1, REFERENCES};
static const int references_first[RANK_COUNT] = {REFERENCES, 8, 4, 2, 1};

static int rank_of(const Field *field) {
    return descriptor_is_reference(*field->descriptor) ? REFERENCES : descriptor_size(*field->descriptor);
}

uint32_t layout_size_of(const Vm *vm, char letter) {
    return descriptor_is_reference(letter) ? (uint32_t)vm->heap.reference_size
                                           : (uint32_t)descriptor_size(letter);
}

static uint32_t size_of(const Vm *vm, const Field *field) {
    return layout_size_of(vm, *field->descriptor);
}

static bool is_static(const Field *field) {
    return field->access & ACC_STATIC;
}

/* `taken` has a byte for each byte of the object so far, which says whether something lies there. */
static void take(GArray *taken, uint32_t offset, uint32_t size) {
    if (taken->len < offset + size) g_array_set_size(taken, offset + size);
    memset(taken->data + offset, true, size);
}

static uint32_t find_place(const GArray *taken, uint32_t size) {
    uint32_t best = (uint32_t)align_up(taken->len, size), best_hole = UINT32_MAX;
    const char *end = taken->data + taken->len;
    for (const char *hole = memchr(taken->data, false, taken->len); hole;) {
        const char *hole_end = memchr(hole, true, (size_t)(end - hole));
        uint32_t offset = (uint32_t)align_up((size_t)(hole - taken->data), size);
        if (taken->data + offset + size <= hole_end && (size_t)(hole_end - hole) <= best_hole) {
            best = offset;
            best_hole = (uint32_t)(hole_end - hole);
        }
        hole = memchr(hole_end, false, (size_t)(end - hole_end));
    }
    return best;
}

/* Fields that different threads write are kept a cache line away from all others. */
static bool is_contended(const Field *field) {
    const Class *holder = field->holder;
    return member_has_annotation(holder, holder->file->attributes, CONTENDED) ||
           (field->member && member_has_annotation(holder, field->member->attributes, CONTENDED));
}

static void pad(GArray *taken) {
    take(taken, 0, taken->len + CONTENDED_PADDING);
}

/* Places either the contended fields or the others, and tells whether there were any. */
static bool place_group(const Vm *vm, Class *class, GArray *taken, const int *ranks, bool contended) {
    bool has_any = false;
    for (size_t rank = 0; rank < RANK_COUNT; rank++) {
        for (Field *field = class->fields; field < class->fields + class->field_count; field++) {
            if (is_static(field) || rank_of(field) != ranks[rank] || is_contended(field) != contended)
                continue;
            if (contended && !has_any) pad(taken);
            has_any = true;
            field->offset = contended ? (uint32_t)align_up(taken->len, size_of(vm, field))
                                      : find_place(taken, size_of(vm, field));
            take(taken, field->offset, size_of(vm, field));
        }
    }
    return has_any;
}

static int compare_offsets(const void *a, const void *b) {
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

static void list_references(Class *class) {
    Arena *arena = &class->loader->arena;
    g_autoptr(GArray) offsets = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (const Class *holder = class; holder; holder = holder->super) {
        for (const Field *field = holder->fields; field < holder->fields + holder->field_count; field++) {
            if (!is_static(field) && rank_of(field) == REFERENCES && !field_is_referent(field))
                g_array_append_val(offsets, field->offset);
        }
    }
    g_array_sort(offsets, compare_offsets);
    class->reference_count = offsets->len;
    class->reference_offsets = arena_copy(arena, offsets->data, offsets->len * sizeof(uint32_t));
}

void layout_fields(const Vm *vm, Class *class) {
    const Field *last = NULL;
    g_autoptr(GArray) taken = g_array_new(FALSE, TRUE, 1);
    take(taken, 0, OBJECT_HEADER_SIZE);
    for (const Class *super = class->super; super; super = super->super) {
        take(taken, 0, super->padded_size);
        for (const Field *field = super->fields; field < super->fields + super->field_count; field++) {
            if (is_static(field)) continue;
            take(taken, field->offset, size_of(vm, field));
            if (!last || field->offset > last->offset) last = field;
        }
    }
    const int *ranks = vm->jdk->keeps_references_close && last && rank_of(last) == REFERENCES
                           ? references_first
                           : references_last;
    place_group(vm, class, taken, ranks, false);
    if (place_group(vm, class, taken, references_last, true)) {
        pad(taken);
        class->padded_size = taken->len;
    }
    class->instance_size = (uint32_t)align_up(taken->len, WORD_SIZE);
    list_references(class);
}

/* References come first here, so that the collector needs only their count. */
void layout_statics(const Vm *vm, Class *class) {
    uint32_t end = vm->known.class_class->instance_size;
    for (size_t rank = 0; rank < RANK_COUNT; rank++) {
        for (uint32_t i = 0; i < class->field_count; i++) {
            Field *field = &class->fields[i];
            if (!is_static(field) || rank_of(field) != references_first[rank]) continue;
            field->offset = (uint32_t)align_up(end, size_of(vm, field));
            end = field->offset + size_of(vm, field);
            class->static_reference_count += references_first[rank] == REFERENCES;
        }
    }
    class->mirror_size = (uint32_t)align_up(end, WORD_SIZE);
}
