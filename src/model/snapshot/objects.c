/* A saved page is its objects one after another, each with its class's id in place of the pointer. */
#include "model/snapshot/objects.h"

#include "model/reachability.h"
#include "model/snapshot/part.h"

/* Walks through saved pages, which are asked for in rising order. */
typedef struct {
    const GPtrArray *pages; /* may be NULL */
    uint32_t index;
} Bookmark;

static Part *turn_to(Bookmark *bookmark, uint32_t number) {
    for (; bookmark->pages && bookmark->index < bookmark->pages->len; bookmark->index++) {
        Part *part = bookmark->pages->pdata[bookmark->index];
        if (part->number >= number) return part->number == number ? part : NULL;
    }
    return NULL;
}

static Part *save_page(const ObjectPage *page, size_t *tally) {
    Part *part = part_new(page->bytes, tally);
    part->number = page->number;
    uint8_t *next = part->bytes;
    for (uint32_t i = 0; i < OBJECTS_PER_PAGE; i++) {
        const ModelObject *object = page->objects[i];
        if (!object) continue;
        memcpy(next, object, object_footprint(object->size));
        ((ModelObject *)next)->class = GUINT_TO_POINTER(object->class->id);
        next += object_footprint(object->size);
    }
    return part;
}

GPtrArray *objects_save(ObjectTable *table, const GPtrArray *base, size_t *tally) {
    GPtrArray *pages = g_ptr_array_new_with_free_func(part_release);
    Bookmark earlier = {base, 0};
    for (ObjectPage *page = object_table_next_page(table, 0); page;
         page = object_table_next_page(table, page->number + 1)) {
        g_ptr_array_add(pages, page->is_changed ? save_page(page, tally)
                                                : part_share(turn_to(&earlier, page->number)));
        page->is_changed = false;
    }
    table->changed_bytes = 0;
    return pages;
}

/* `part` may be NULL, for a page that is to go. An object that exists in both keeps its memory. */
static void restore_page(Model *model, uint32_t number, const Part *part) {
    ObjectTable *table = &model->heap.objects;
    size_t offset = 0;
    for (uint32_t i = 0; i < OBJECTS_PER_PAGE; i++) {
        ObjectId id = number * OBJECTS_PER_PAGE + i;
        const ModelObject *saved =
            part && offset < part->size ? (const ModelObject *)(part->bytes + offset) : NULL;
        bool is_saved = saved && saved->id == id;
        ModelObject *object = object_table_find(table, id);
        bool stays = object && is_saved && object->size == saved->size;
        if (object && is_saved && (!stays || object->class->id != GPOINTER_TO_UINT(saved->class)))
            analysis_forget(model);
        if (object || is_saved) analysis_note_restoring(model, object, is_saved ? saved : NULL);
        if (object && !stays) object_table_remove(table, id);
        if (!is_saved) continue;

        if (!stays) object = object_table_add(table, id, saved->size);
        uint32_t node = object->node;
        memcpy(object, saved, object_footprint(saved->size));
        object->node = node;
        object->class = id_list_get(model->metaspace.classes, GPOINTER_TO_UINT(saved->class));
        offset += object_footprint(saved->size);
    }
    if (part) object_table_page(table, number)->is_changed = false;
}

static void renew_classes(ObjectPage *page, const ModelMetaspace *metaspace) {
    for (uint32_t i = 0; i < OBJECTS_PER_PAGE; i++) {
        ModelObject *object = page->objects[i];
        if (object) object->class = id_list_get(metaspace->classes, object->class->id);
    }
}

void objects_restore(Model *model, const GPtrArray *base, const GPtrArray *pages, bool has_new_classes) {
    ObjectTable *table = &model->heap.objects;
    Bookmark wanted = {pages, 0}, earlier = {base, 0};
    for (const ObjectPage *page = object_table_next_page(table, 0); page;) {
        uint32_t number = page->number;
        if (!turn_to(&wanted, number)) restore_page(model, number, NULL);
        page = object_table_next_page(table, number + 1);
    }
    for (uint32_t i = 0; i < pages->len; i++) {
        const Part *part = pages->pdata[i];
        ObjectPage *page = object_table_page(table, part->number);
        if (!page || page->is_changed || turn_to(&earlier, part->number) != part)
            restore_page(model, part->number, part);
        else if (has_new_classes)
            renew_classes(page, &model->metaspace);
    }
    table->changed_bytes = 0;
}
