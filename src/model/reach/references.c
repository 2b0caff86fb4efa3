#include "model/reach/references.h"

#include "model/values.h"

ObjectId root_owner(const Model *model, const RootEvent *root) {
    const ModelLoader *loader = model_loader(model, root->loader);
    return loader && model_object(model, loader->object) ? loader->object : 0;
}

Scanner scanner_for(const Model *model) {
    Scanner scanner = {model, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref)};
    for (uint32_t index = 0; index < model->heap.roots->len; index++) {
        void *owner =
            GUINT_TO_POINTER(root_owner(model, &g_array_index(model->heap.roots, RootEvent, index)));
        if (!owner) continue;
        if (!g_hash_table_contains(scanner.owned_roots, owner))
            g_hash_table_insert(scanner.owned_roots, owner, g_array_new(false, false, sizeof index));
        g_array_append_val(g_hash_table_lookup(scanner.owned_roots, owner), index);
    }
    return scanner;
}

void scanner_clear(Scanner *scanner) {
    g_hash_table_unref(scanner->owned_roots);
}

ObjectId reference_at(const Model *model, const ModelObject *holder, uint32_t word) {
    if (word == WORD_OF_LOADER) return holder->class->loader->object;
    if (word >= WORD_OF_ROOT) return g_array_index(model->heap.roots, RootEvent, word - WORD_OF_ROOT).object;
    ObjectId id = 0;
    uint64_t offset = (uint64_t)word * REFERENCE_SIZE;
    if (offset + sizeof id <= object_known_size(holder)) memcpy(&id, holder->bytes + offset, sizeof id);
    return id;
}

static const GPtrArray *statics_in(const Model *model, const ModelObject *object) {
    const ModelClass *mirrored =
        object_id_is_runtime(object->id) ? model_mirrored_class(model, object) : NULL;
    return mirrored ? mirrored->statics : NULL;
}

const ModelField *field_at(const Model *model, const ModelObject *holder, uint64_t offset) {
    const GPtrArray *lists[] = {holder->class->fields, statics_in(model, holder)};
    for (size_t list = 0; list < G_N_ELEMENTS(lists) && lists[list]; list++)
        for (uint32_t i = 0; i < lists[list]->len; i++)
            if (((const ModelField *)lists[list]->pdata[i])->offset == offset) return lists[list]->pdata[i];
    return NULL;
}

/* ---- Scanning ---- */

typedef struct {
    const Model *model;
    const ModelObject *object;
    uint64_t start, end;
    ReferenceVisitor visit;
    void *context;
} Scan;

static void visit_word(const Scan *scan, uint32_t word, bool is_weak) {
    ObjectId target = reference_at(scan->model, scan->object, word);
    if (target) scan->visit(scan->context, (Reference){word, target, is_weak});
}

static void scan_fields(const Scan *scan, const GPtrArray *fields) {
    for (uint32_t i = 0; fields && i < fields->len; i++) {
        const ModelField *field = fields->pdata[i];
        bool is_within = field->offset < scan->end && field->offset + REFERENCE_SIZE > scan->start;
        if (is_within && descriptor_is_reference(*field->descriptor))
            visit_word(scan, field->offset / REFERENCE_SIZE, field->is_weak);
    }
}

static void scan_elements(const Scan *scan) {
    const ModelClass *class = scan->object->class;
    uint64_t end = MIN(scan->end, model_element_offset(class, (uint64_t)model_known_length(scan->object)));
    for (uint64_t offset = MAX(align_down(scan->start, class->reference_size), ARRAY_HEADER_SIZE);
         offset < end; offset += class->reference_size)
        visit_word(scan, (uint32_t)(offset / REFERENCE_SIZE), false);
}

void scan_bytes(const Scanner *scanner, const ModelObject *object, uint64_t offset, uint64_t size,
                ReferenceVisitor visit, void *context) {
    Scan scan = {scanner->model, object, offset, offset + size, visit, context};
    if (descriptor_is_reference(object->class->element)) scan_elements(&scan);
    scan_fields(&scan, object->class->fields);
    if (object->length < 0 && object->size > object->class->instance_size)
        scan_fields(&scan, statics_in(scanner->model, object));
}

void scan_object(const Scanner *scanner, const ModelObject *object, ReferenceVisitor visit, void *context) {
    scan_bytes(scanner, object, 0, object->size, visit, context);
    Scan scan = {scanner->model, object, .visit = visit, .context = context};
    if (object->class->loader->kind == LOADER_CUSTOM) visit_word(&scan, WORD_OF_LOADER, false);
    if (g_hash_table_size(scanner->owned_roots) == 0) return;
    const GArray *roots = g_hash_table_lookup(scanner->owned_roots, GUINT_TO_POINTER(object->id));
    for (uint32_t i = 0; roots && i < roots->len; i++)
        visit_word(&scan, WORD_OF_ROOT + g_array_index(roots, uint32_t, i), false);
}
