#include "model/class_file/inspection.h"

#include "model/class_file/meaning.h"

typedef struct {
    uint32_t offset;
    uint8_t old_value;
} Change;

/* ---- Rows ---- */

/* It outlasts a change of the bytes, after which there are other items. */
static void *fold_key(const ClassItem *item) {
    return GUINT_TO_POINTER(item->offset << 8 | item->depth);
}

bool inspection_is_unfolded(const Inspection *inspection, const ClassItem *item) {
    return g_hash_table_contains(inspection->unfolded, fold_key(item));
}

static void list_rows(Inspection *inspection) {
    const Structure *structure = &inspection->structure;
    g_ptr_array_set_size(inspection->rows, 0);
    for (uint32_t index = 1; index < structure->items->len;) {
        const ClassItem *item = structure_item(structure, index);
        g_ptr_array_add(inspection->rows, (void *)item);
        index = inspection_is_unfolded(inspection, item) ? index + 1 : item->end;
    }
}

size_t inspection_row(const Inspection *inspection) {
    guint row = 0;
    g_ptr_array_find(inspection->rows, inspection->item, &row);
    return row;
}

void inspection_select(Inspection *inspection, const ClassItem *item) {
    inspection->item = item;
    inspection->offset = item->offset;
    inspection->is_half_typed = false;
    while ((item = item_parent(&inspection->structure, item)))
        g_hash_table_add(inspection->unfolded, fold_key(item));
    list_rows(inspection);
}

void inspection_select_byte(Inspection *inspection, uint32_t offset) {
    offset = MIN(offset, (uint32_t)inspection->structure.bytes.size - 1);
    inspection_select(inspection, structure_leaf_at(&inspection->structure, offset));
    inspection->offset = offset;
}

void inspection_toggle(Inspection *inspection, const ClassItem *item) {
    if (!g_hash_table_remove(inspection->unfolded, fold_key(item)))
        g_hash_table_add(inspection->unfolded, fold_key(item));
    inspection_select(inspection, item);
}

/* ---- Links ---- */

const ClassItem *inspection_link(const Inspection *inspection, const ClassItem *item) {
    const Structure *structure = &inspection->structure;
    const ClassItem *link = item_link(structure, item);
    for (const ClassItem *part = NULL;
         !link && item->format->form == FORM_INSTRUCTION && (part = item_next_part(structure, item, part));)
        link = item_link(structure, part);
    return link;
}

void inspection_follow(Inspection *inspection, const ClassItem *item) {
    const ClassItem *link = inspection_link(inspection, item);
    if (!link) return;
    g_array_append_val(inspection->trail, item->offset);
    g_hash_table_add(inspection->unfolded, fold_key(link));
    inspection_select(inspection, link);
}

void inspection_go_back(Inspection *inspection) {
    GArray *trail = inspection->trail;
    if (!trail->len) return;
    inspection_select_byte(inspection, g_array_index(trail, uint32_t, trail->len - 1));
    g_array_set_size(trail, trail->len - 1);
}

/* ---- Changing ---- */

static void read_copy(Inspection *inspection, uint32_t offset) {
    Bytes bytes = {inspection->copy, g_bytes_get_size(inspection->original)};
    inspection_show_bytes(inspection);
    structure_clear(&inspection->structure);
    class_verdict_clear(&inspection->verdict);
    inspection->structure = structure_read(bytes);
    inspection->verdict = class_verdict_on(bytes, &inspection->finder);
    inspection_select_byte(inspection, offset);
}

void inspection_change(Inspection *inspection, uint8_t value) {
    uint32_t offset = inspection->offset;
    if (!item_covers(inspection->item, offset)) return;
    Change change = {offset, inspection->copy[offset]};
    if (!inspection->is_half_typed) g_array_append_val(inspection->changes, change);
    inspection->copy[offset] = value;
    read_copy(inspection, offset);
}

void inspection_type_digit(Inspection *inspection, uint8_t digit) {
    if (!item_covers(inspection->item, inspection->offset)) return;
    bool is_low = inspection->is_half_typed;
    uint8_t old = inspection->copy[inspection->offset];
    inspection_change(inspection, is_low ? (old & 0xf0) | digit : digit << 4 | (old & 0x0f));
    inspection->is_half_typed = !is_low;
}

void inspection_undo(Inspection *inspection) {
    GArray *changes = inspection->changes;
    if (!changes->len) return;
    Change change = g_array_index(changes, Change, changes->len - 1);
    g_array_set_size(changes, changes->len - 1);
    inspection->copy[change.offset] = change.old_value;
    read_copy(inspection, change.offset);
}

/* ---- The verifier ---- */

const ClassItem *inspection_method_item(const Inspection *inspection, int method) {
    const Structure *structure = &inspection->structure;
    return item_row(structure, item_part(structure, structure_item(structure, 0), "methods"),
                    (uint64_t)method);
}

int inspection_likely_method(const Inspection *inspection) {
    const ClassFile *file = inspection->verdict.file;
    const ClassItem *member = item_enclosing(&inspection->structure, inspection->item, FORM_MEMBER);
    if (!file) return -1;
    if (member && member == inspection_method_item(inspection, (int)member->ordinal) &&
        file->methods[member->ordinal].code)
        return (int)member->ordinal;
    if (inspection->verdict.method >= 0) return inspection->verdict.method;
    for (int i = 0; i < file->method_count; i++)
        if (file->methods[i].code) return i;
    return -1;
}

void inspection_verify(Inspection *inspection, int method, uint32_t step) {
    const Structure *structure = &inspection->structure;
    const ClassFile *file = inspection->verdict.file;
    Verification *verification = &inspection->verification;
    verification_clear(verification);
    *verification = verification_at(file, &file->methods[method], &inspection->finder, step);
    inspection->method = method;
    const ClassItem *member = inspection_method_item(inspection, method);
    int64_t pc = verification->step_count
                     ? (int64_t)g_array_index(verification->pcs, uint32_t, verification->step)
                     : -1;
    const ClassItem *instruction = code_instruction_at(structure, item_code(structure, member), pc);
    inspection_select(inspection, instruction ? instruction : member);
}

bool inspection_verify_at(Inspection *inspection, int method, uint32_t pc) {
    if (method != inspection->method) inspection_verify(inspection, method, 0);
    for (uint32_t step = 0; step < inspection->verification.step_count; step++) {
        if (g_array_index(inspection->verification.pcs, uint32_t, step) != pc) continue;
        inspection_verify(inspection, method, step);
        return true;
    }
    return false;
}

void inspection_show_bytes(Inspection *inspection) {
    verification_clear(&inspection->verification);
    inspection->method = -1;
}

char *inspection_badge(const Inspection *inspection) {
    const ClassItem *item = inspection->item;
    return item->format->form == FORM_MEMBER ? item_meaning(&inspection->structure, item, false)
                                             : item_title(&inspection->structure, item);
}

char *inspection_sentence(const Inspection *inspection) {
    return inspection->method >= 0
               ? g_strdup(inspection->verification.sentence)
               : item_sentence(&inspection->structure, inspection->item, inspection->offset);
}

/* ---- Its life ---- */

Inspection *inspection_new(GBytes *bytes, ClassFinder finder) {
    size_t size;
    const void *data = g_bytes_get_data(bytes, &size);
    assert(size > 0 && size <= LARGEST_STRUCTURE);
    Inspection *inspection = g_new(Inspection, 1);
    *inspection = (Inspection){g_bytes_ref(bytes),
                               g_memdup2(data, size),
                               g_array_new(false, false, sizeof(Change)),
                               finder,
                               .unfolded = g_hash_table_new(NULL, NULL),
                               .rows = g_ptr_array_new(),
                               .trail = g_array_new(false, false, sizeof(uint32_t))};
    read_copy(inspection, 0);
    return inspection;
}

void inspection_free(void *pointer) {
    Inspection *inspection = pointer;
    verification_clear(&inspection->verification);
    class_verdict_clear(&inspection->verdict);
    structure_clear(&inspection->structure);
    g_bytes_unref(inspection->original);
    g_free(inspection->copy);
    g_array_unref(inspection->changes);
    g_hash_table_unref(inspection->unfolded);
    g_ptr_array_unref(inspection->rows);
    g_array_unref(inspection->trail);
    g_free(inspection);
}
