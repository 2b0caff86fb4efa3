#include "model/object_table.h"

void object_table_init(ObjectTable *table) {
    *table = (ObjectTable){.volumes = g_new0(ObjectVolume *, VOLUME_COUNT)};
}

void object_table_clear(ObjectTable *table) {
    for (uint32_t number = 0; number < VOLUME_COUNT; number++) {
        g_autofree ObjectVolume *volume = table->volumes[number];
        for (uint32_t i = 0; volume && i < PAGES_PER_VOLUME; i++) {
            g_autofree ObjectPage *page = volume->pages[i];
            for (uint32_t j = 0; page && j < OBJECTS_PER_PAGE; j++) g_free(page->objects[j]);
        }
    }
    g_free(table->volumes);
}

ObjectPage *object_table_next_page(const ObjectTable *table, uint32_t number) {
    uint32_t first = number % PAGES_PER_VOLUME;
    for (uint32_t index = number / PAGES_PER_VOLUME; index < VOLUME_COUNT; index++, first = 0) {
        const ObjectVolume *volume = table->volumes[index];
        for (uint32_t i = first; volume && i < PAGES_PER_VOLUME; i++)
            if (volume->pages[i]) return volume->pages[i];
    }
    return NULL;
}

static ObjectPage *edit_page(ObjectTable *table, ObjectId id) {
    uint32_t number = id / OBJECTS_PER_PAGE;
    ObjectVolume **volume = &table->volumes[number / PAGES_PER_VOLUME];
    if (!*volume) *volume = g_new0(ObjectVolume, 1);
    ObjectPage **page = &(*volume)->pages[number % PAGES_PER_VOLUME];
    if (!*page) {
        *page = g_new0(ObjectPage, 1);
        (*page)->number = number;
        (*volume)->page_count++;
    }
    if (!(*page)->is_changed) table->changed_bytes += (*page)->bytes;
    (*page)->is_changed = true;
    return *page;
}

ModelObject *object_table_edit(ObjectTable *table, ObjectId id) {
    ModelObject *object = edit_page(table, id)->objects[id % OBJECTS_PER_PAGE];
    assert(object);
    return object;
}

ModelObject *object_table_add(ObjectTable *table, ObjectId id, uint64_t size) {
    size_t bytes = object_footprint(size);
    ModelObject *object = g_malloc0(bytes);
    object->id = id;
    object->size = size;
    ObjectPage *page = edit_page(table, id);
    assert(!page->objects[id % OBJECTS_PER_PAGE]);
    page->objects[id % OBJECTS_PER_PAGE] = object;
    page->bytes += bytes;
    table->bytes += bytes;
    table->changed_bytes += bytes;
    table->count++;
    return object;
}

void object_table_remove(ObjectTable *table, ObjectId id) {
    ObjectPage *page = edit_page(table, id);
    g_autofree ModelObject *object = g_steal_pointer(&page->objects[id % OBJECTS_PER_PAGE]);
    size_t bytes = object_footprint(object->size);
    page->bytes -= bytes;
    table->bytes -= bytes;
    table->changed_bytes -= MIN(bytes, table->changed_bytes);
    table->count--;
    if (page->bytes) return;

    ObjectVolume **volume = &table->volumes[page->number / PAGES_PER_VOLUME];
    g_clear_pointer(&(*volume)->pages[page->number % PAGES_PER_VOLUME], g_free);
    if (--(*volume)->page_count == 0) g_clear_pointer(volume, g_free);
}
