/* A saved page is its objects one after another, each with its class's id in place of the pointer. */
#include "model/snapshot/objects.h"

#include "model/reachability.h"
#include "model/snapshot/part.h"

#include <stdlib.h>

/* Is reference-counted. */
typedef struct {
    uint32_t number, page_count;
    Part *pages[]; /* in the order of their numbers; one at least */
} SavedVolume;

static size_t volume_size(uint32_t page_count) {
    return sizeof(SavedVolume) + page_count * sizeof(Part *);
}

static void clear_volume(void *item) {
    SavedVolume *volume = item;
    *volume->pages[0]->tally -= volume_size(volume->page_count);
    for (uint32_t i = 0; i < volume->page_count; i++) part_release(volume->pages[i]);
}

static void release_volume(void *volume) {
    g_rc_box_release_full(volume, clear_volume);
}

static int compare_with_volume(const void *number, const void *volume) {
    return (int)*(const uint32_t *)number - (int)(*(SavedVolume *const *)volume)->number;
}

static SavedVolume *find_volume(const GPtrArray *saved, uint32_t number) {
    if (!saved || saved->len == 0) return NULL;
    void **found = bsearch(&number, saved->pdata, saved->len, sizeof(void *), compare_with_volume);
    return found ? *found : NULL;
}

/* Walks through a saved volume, whose pages are asked for in rising order. */
typedef struct {
    const SavedVolume *volume; /* may be NULL */
    uint32_t index;
} Bookmark;

static Part *turn_to(Bookmark *bookmark, uint32_t number) {
    for (; bookmark->volume && bookmark->index < bookmark->volume->page_count; bookmark->index++) {
        Part *part = bookmark->volume->pages[bookmark->index];
        if (part->number >= number) return part->number == number ? part : NULL;
    }
    return NULL;
}

/* ---- Saving ---- */

static Part *save_page(const ObjectPage *page, size_t *tally) {
    Part *part = part_new(page->bytes, tally);
    part->number = page->number;
    uint8_t *next = part->bytes;
    for (uint32_t i = 0; i < OBJECTS_PER_PAGE; i++) {
        const ModelObject *object = page->objects[i];
        if (!object) continue;
        memcpy(next, object, object_footprint(object));
        ((ModelObject *)next)->class = GUINT_TO_POINTER(object->class->id);
        next += object_footprint(object);
    }
    return part;
}

static SavedVolume *save_volume(ObjectVolume *volume, Bookmark earlier, size_t *tally) {
    SavedVolume *saved = g_rc_box_alloc(volume_size(volume->page_count));
    *saved = (SavedVolume){.number = volume->number};
    *tally += volume_size(volume->page_count);
    for (uint32_t i = 0; i < PAGES_PER_VOLUME; i++) {
        ObjectPage *page = volume->pages[i];
        if (!page) continue;
        saved->pages[saved->page_count++] =
            page->is_changed ? save_page(page, tally) : part_share(turn_to(&earlier, page->number));
        page->is_changed = false;
    }
    volume->is_changed = false;
    return saved;
}

GPtrArray *objects_save(ObjectTable *table, const GPtrArray *base, size_t *tally) {
    GPtrArray *saved = g_ptr_array_new_with_free_func(release_volume);
    for (uint32_t i = 0; i < table->in_use->len; i++) {
        ObjectVolume *volume = table->in_use->pdata[i];
        SavedVolume *earlier = find_volume(base, volume->number);
        g_ptr_array_add(saved, volume->is_changed ? save_volume(volume, (Bookmark){earlier, 0}, tally)
                                                  : g_rc_box_acquire(earlier));
    }
    table->changed_bytes = 0;
    return saved;
}

/* ---- Restoring ---- */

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
        bool stays =
            object && is_saved && object->size == saved->size && object->is_abridged == saved->is_abridged;
        if (object && is_saved && (!stays || object->class->id != GPOINTER_TO_UINT(saved->class)))
            analysis_forget(model);
        if (object || is_saved) analysis_note_restoring(model, object, is_saved ? saved : NULL);
        if (object && !stays) object_table_remove(table, id);
        if (!is_saved) continue;

        uint32_t node = stays ? object->node : 0;
        if (!stays) object = object_table_add(table, saved);
        memcpy(object, saved, object_footprint(saved));
        object->node = node;
        object->class = id_list_get(model->metaspace.classes, GPOINTER_TO_UINT(saved->class));
        offset += object_footprint(saved);
    }
    if (part) object_table_page(table, number)->is_changed = false;
}

static void renew_classes(ObjectPage *page, const ModelMetaspace *metaspace) {
    for (uint32_t i = 0; i < OBJECTS_PER_PAGE; i++) {
        ModelObject *object = page->objects[i];
        if (object) object->class = id_list_get(metaspace->classes, object->class->id);
    }
}

/* Either of the saved volumes may be NULL. */
static void restore_volume(Model *model, uint32_t number, const SavedVolume *was, const SavedVolume *is,
                           bool has_new_classes) {
    ObjectTable *table = &model->heap.objects;
    if (table->volumes[number] && !table->volumes[number]->is_changed && is && was == is && !has_new_classes)
        return;
    Bookmark earlier = {was, 0}, wanted = {is, 0};
    for (uint32_t i = number * PAGES_PER_VOLUME; i < (number + 1) * PAGES_PER_VOLUME; i++) {
        const Part *part = turn_to(&wanted, i);
        ObjectPage *page = object_table_page(table, i);
        if (page && part && !page->is_changed && turn_to(&earlier, i) == part) {
            if (has_new_classes) renew_classes(page, &model->metaspace);
        } else if (page || part) {
            restore_page(model, i, part);
        }
    }
    if (is) table->volumes[number]->is_changed = false;
}

void objects_restore(Model *model, const GPtrArray *base, const GPtrArray *saved, bool has_new_classes) {
    ObjectTable *table = &model->heap.objects;
    for (uint32_t i = table->in_use->len; i-- > 0;) {
        uint32_t number = ((const ObjectVolume *)table->in_use->pdata[i])->number;
        if (!find_volume(saved, number)) restore_volume(model, number, NULL, NULL, false);
    }
    for (uint32_t i = 0; i < saved->len; i++) {
        const SavedVolume *volume = saved->pdata[i];
        restore_volume(model, volume->number, find_volume(base, volume->number), volume, has_new_classes);
    }
    table->changed_bytes = 0;
}
