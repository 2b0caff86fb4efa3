#include "model/state/object_table.h"

void object_table_init(ObjectTable *table) {
    *table = (ObjectTable){.volumes = g_new0(ObjectVolume *, VOLUME_COUNT),
                           .in_use = g_ptr_array_new_with_free_func(g_free)};
}

void object_table_clear(ObjectTable *table) {
    g_ptr_array_unref(table->in_use);
    g_free(table->volumes);
    free_lists_clear(&table->memory);
}

static ObjectVolume *add_volume(ObjectTable *table, uint32_t number) {
    ObjectVolume *volume = g_new0(ObjectVolume, 1);
    volume->number = number;
    uint32_t index = table->in_use->len;
    while (index > 0 && ((const ObjectVolume *)table->in_use->pdata[index - 1])->number > number) index--;
    g_ptr_array_insert(table->in_use, (int)index, volume);
    return volume;
}

static ALWAYS_INLINE ObjectPage *edit_page(ObjectTable *table, ObjectId id) {
    uint32_t number = id / OBJECTS_PER_PAGE;
    ObjectVolume **volume = &table->volumes[number / PAGES_PER_VOLUME];
    if (!*volume) *volume = add_volume(table, number / PAGES_PER_VOLUME);
    ObjectPage **page = &(*volume)->pages[number % PAGES_PER_VOLUME];
    if (!*page) {
        *page = free_lists_alloc(&table->memory, sizeof **page);
        (*page)->number = number;
        (*volume)->page_count++;
    }
    if (!(*page)->is_changed) table->changed_bytes += (*page)->bytes;
    (*page)->is_changed = (*volume)->is_changed = true;
    return *page;
}

ModelObject *object_table_edit(ObjectTable *table, ObjectId id) {
    ModelObject *object = edit_page(table, id)->objects[id % OBJECTS_PER_PAGE];
    assert(object);
    return object;
}

ModelObject *object_table_add_blank(ObjectTable *table, ObjectId id, uint64_t known_size) {
    size_t bytes = sizeof(ModelObject) + align_up(known_size, 8);
    ObjectPage *page = edit_page(table, id);
    ModelObject *object = free_lists_alloc(&table->memory, bytes);
    assert(!page->objects[id % OBJECTS_PER_PAGE]);
    page->objects[id % OBJECTS_PER_PAGE] = object;
    page->bytes += bytes;
    table->bytes += bytes;
    table->changed_bytes += bytes;
    table->count++;
    return object;
}

ModelObject *object_table_add(ObjectTable *table, const ModelObject *like) {
    return memcpy(object_table_add_blank(table, like->id, object_known_size(like)), like,
                  offsetof(ModelObject, bytes));
}

void object_table_remove(ObjectTable *table, ObjectId id) {
    ObjectPage *page = edit_page(table, id);
    ModelObject *object = g_steal_pointer(&page->objects[id % OBJECTS_PER_PAGE]);
    size_t bytes = object_footprint(object);
    free_lists_release(&table->memory, object, bytes);
    page->bytes -= bytes;
    table->bytes -= bytes;
    table->changed_bytes -= MIN(bytes, table->changed_bytes);
    table->count--;
    if (page->bytes) return;

    ObjectVolume **volume = &table->volumes[page->number / PAGES_PER_VOLUME];
    (*volume)->pages[page->number % PAGES_PER_VOLUME] = NULL;
    free_lists_release(&table->memory, page, sizeof *page);
    if (--(*volume)->page_count == 0) g_ptr_array_remove(table->in_use, g_steal_pointer(volume));
}

ModelObject *object_table_next(const ObjectTable *table, ObjectId id) {
    enum { OBJECTS_PER_VOLUME = OBJECTS_PER_PAGE * PAGES_PER_VOLUME };
    const ObjectVolume *last = table->in_use->len ? table->in_use->pdata[table->in_use->len - 1] : NULL;
    for (uint64_t next = (uint64_t)id + 1; last && next / OBJECTS_PER_VOLUME <= last->number;) {
        const ObjectPage *page = object_table_page(table, (uint32_t)(next / OBJECTS_PER_PAGE));
        if (page && page->objects[next % OBJECTS_PER_PAGE]) return page->objects[next % OBJECTS_PER_PAGE];
        uint64_t leap = page                                        ? 1
                        : table->volumes[next / OBJECTS_PER_VOLUME] ? OBJECTS_PER_PAGE
                                                                    : OBJECTS_PER_VOLUME;
        next = (next / leap + 1) * leap;
    }
    return NULL;
}
