/* The collector's own statistics are not put back. They decide only when it next runs. */
#include "vm/outcomes/rewind_point.h"

#include "vm/heap/object.h"
#include "vm/interpreter/frame.h"
#include "vm/schedule/control.h"
#include "vm/threads/monitor.h"

typedef struct {
    void *address;
    size_t size;
} Stretch;

typedef struct {
    GArray *array;
    GArray *copy;
} SavedArray;

/* Entries may be added to it, but none is removed. */
typedef struct {
    GHashTable *table;
    GHashTable *copy; /* by the address of the key */
} SavedTable;

typedef struct {
    Loader *loader;
    ArenaImage image;
} SavedLoader;

typedef struct {
    Thread *thread;
    uint64_t turn_count;
    const GSequenceIter *timer;
} SavedThread;

struct RewindPoint {
    Vm *vm;
    Vm saved;
    GArray *stretches; /* of Stretch */
    GByteArray *bytes; /* theirs, one after another */
    GArray *arrays, *tables, *loaders, *threads;
    const GArray *roots; /* among the arrays */
    GArray *root_values;
    GByteArray *initialized; /* by the id of a class */
    GArray *native_blocks;
    SavedTable polymorphic_methods;
    guint loader_count, method_count, thread_count, monitor_count;
};

/* ---- Saving ---- */

static void save_stretch(RewindPoint *point, void *address, size_t size) {
    g_array_append_vals(point->stretches, &(Stretch){address, size}, 1);
    g_byte_array_append(point->bytes, address, (guint)size);
}

static const GArray *save_array(RewindPoint *point, GArray *array) {
    SavedArray saved = {array, g_array_copy(array)};
    g_array_append_val(point->arrays, saved);
    return saved.copy;
}

static SavedTable copy_table(GHashTable *table) {
    SavedTable saved = {table, g_hash_table_new(NULL, NULL)};
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, table);
    for (gpointer key, value; g_hash_table_iter_next(&entries, &key, &value);)
        g_hash_table_insert(saved.copy, key, value);
    return saved;
}

static void save_table(RewindPoint *point, GHashTable *table) {
    SavedTable saved = copy_table(table);
    g_array_append_val(point->tables, saved);
}

static void save_heap(RewindPoint *point, Heap *heap) {
    for (const Space *space = NULL; (space = heap_next_part(heap, space));) {
        if (space->top == space->bottom) continue;
        save_stretch(point, space->bottom, space_used(space));
        size_t first = card_of(&heap->cards, space->bottom),
               count = card_of(&heap->cards, space->top - 1) - first + 1;
        save_stretch(point, heap->cards.is_dirty + first, count * sizeof *heap->cards.is_dirty);
        save_stretch(point, heap->cards.first_objects + first, count * sizeof *heap->cards.first_objects);
    }
    for (guint i = 0; i < heap->roots->len; i++) {
        const Ref *place = g_array_index(heap->roots, Root, i).place;
        g_array_append_vals(point->root_values, &(Ref){place ? *place : 0}, 1);
    }
    point->roots = save_array(point, heap->roots);
    save_array(point, heap->free_roots);
    save_array(point, heap->sites.list);
    save_array(point, heap->sites.displaced);
}

static bool has_begun_initializing(const Class *class) {
    return class && class->state >= CLASS_INITIALIZING;
}

static void save_metaspace(RewindPoint *point, Metaspace *metaspace) {
    for (LoaderId id = 1; id < metaspace->loaders->len; id++) {
        Loader *loader = metaspace->loaders->pdata[id];
        if (!loader) continue;
        g_array_append_vals(point->loaders, &(SavedLoader){loader, arena_save(&loader->arena)}, 1);
        save_stretch(point, &loader->usage, sizeof loader->usage);
        save_table(point, loader->classes);
        save_table(point, loader->exports);
        save_table(point, loader->packages);
    }
    for (ClassId id = 0; id < metaspace->classes->len; id++)
        g_byte_array_append(point->initialized,
                            &(uint8_t){has_begun_initializing(metaspace->classes->pdata[id])}, 1);
    point->loader_count = metaspace->loaders->len;
    point->method_count = metaspace->methods->len;
    point->polymorphic_methods = copy_table(metaspace->polymorphic_methods);
}

/* They all wait, so their C stacks stay as they are. A collection changes the rest. */
static void save_threads(RewindPoint *point, Scheduler *scheduler) {
    for (const GList *link = scheduler->threads.head; link; link = link->next) {
        Thread *thread = link->data;
        g_array_append_vals(point->threads, &(SavedThread){thread, thread->turn_count, thread->timer}, 1);
        save_stretch(point, thread, sizeof *thread);
        save_stretch(point, thread->memory, (size_t)((char *)thread->frame->top - (char *)thread->memory));
        save_stretch(point, thread->handles, thread->handle_count * sizeof *thread->handles);
    }
    for (guint i = 1; i < scheduler->monitors->len; i++)
        save_stretch(point, scheduler->monitors->pdata[i], sizeof(Monitor));
    point->thread_count = scheduler->by_id->len;
    point->monitor_count = scheduler->monitors->len;
}

static void clear_saved_array(gpointer saved) {
    g_array_unref(((SavedArray *)saved)->copy);
}

static void clear_saved_table(gpointer saved) {
    g_hash_table_unref(((SavedTable *)saved)->copy);
}

static void clear_saved_loader(gpointer saved) {
    arena_image_clear(&((SavedLoader *)saved)->image);
}

static GArray *list_new(size_t element_size, GDestroyNotify clear) {
    GArray *list = g_array_new(false, false, (guint)element_size);
    g_array_set_clear_func(list, clear);
    return list;
}

RewindPoint *rewind_point_new(Vm *vm) {
    control_watch_memory(vm);
    RewindPoint *point = g_new0(RewindPoint, 1); /* too large for a literal on a browser's stack */
    point->vm = vm;
    point->saved = *vm;
    point->stretches = list_new(sizeof(Stretch), NULL);
    point->bytes = g_byte_array_new();
    point->arrays = list_new(sizeof(SavedArray), clear_saved_array);
    point->tables = list_new(sizeof(SavedTable), clear_saved_table);
    point->loaders = list_new(sizeof(SavedLoader), clear_saved_loader);
    point->threads = list_new(sizeof(SavedThread), NULL);
    point->root_values = list_new(sizeof(Ref), NULL);
    point->initialized = g_byte_array_new();
    point->native_blocks = g_array_copy(vm->native_memory.blocks);
    save_heap(point, &vm->heap);
    save_metaspace(point, &vm->metaspace);
    save_threads(point, &vm->scheduler);
    save_array(point, vm->string_pool.entries);
    save_array(point, vm->string_pool.buckets);
    save_table(point, vm->identities.hashes);
    save_table(point, vm->identities.counts);
    return point;
}

void rewind_point_free(RewindPoint *point) {
    if (!point) return;
    GArray *lists[] = {point->stretches, point->arrays,      point->tables,       point->loaders,
                       point->threads,   point->root_values, point->native_blocks};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) g_array_unref(lists[i]);
    clear_saved_table(&point->polymorphic_methods);
    g_byte_array_unref(point->bytes);
    g_byte_array_unref(point->initialized);
    g_free(point);
}

/* ---- What has changed ---- */

static bool is_jdks(const Loader *loader) {
    return loader->kind < LOADER_APP;
}

static bool has_new_root_of_jdk(const RewindPoint *point) {
    const GArray *roots = point->vm->heap.roots, *saved = point->roots;
    for (guint i = 0; i < roots->len; i++) {
        const Ref *place = g_array_index(roots, Root, i).place;
        if (i < saved->len && place == g_array_index(saved, Root, i).place) continue;
        for (guint k = 0; k < point->loaders->len; k++) {
            const Loader *loader = g_array_index(point->loaders, SavedLoader, k).loader;
            if (is_jdks(loader) && arena_holds(&loader->arena, place)) return true;
        }
    }
    return false;
}

bool rewind_point_is_outgrown(const RewindPoint *point) {
    const Metaspace *metaspace = &point->vm->metaspace;
    if (metaspace->classes->len != point->initialized->len) return true;
    for (ClassId id = 1; id < metaspace->classes->len; id++) {
        const Class *class = metaspace->classes->pdata[id];
        if (!point->initialized->data[id] && has_begun_initializing(class) && is_jdks(class->loader))
            return true;
    }
    return has_new_root_of_jdk(point);
}

static bool has_same_native_memory(const RewindPoint *point) {
    const GArray *blocks = point->vm->native_memory.blocks, *saved = point->native_blocks;
    for (guint i = 0; i < blocks->len; i++) {
        const uint8_t *start = i < saved->len ? g_array_index(saved, MemoryBlock, i).start : NULL;
        if (g_array_index(blocks, MemoryBlock, i).start != start) return false;
    }
    return true;
}

static bool can_restore(const RewindPoint *point) {
    const Vm *vm = point->vm, *saved = &point->saved;
    for (guint i = 0; i < point->threads->len; i++) {
        const SavedThread *was = &g_array_index(point->threads, SavedThread, i);
        if (!g_ptr_array_find(vm->scheduler.by_id, was->thread, NULL) ||
            was->thread->turn_count != was->turn_count || was->thread->timer != was->timer)
            return false;
    }
    return vm->outside.cursor == saved->outside.cursor && vm->metaspace.custom_loaders->len == 0 &&
           vm->metaspace.loaders->len == point->loader_count &&
           vm->identities.hashes == saved->identities.hashes &&
           vm->management.notices == saved->management.notices && has_same_native_memory(point);
}

/* ---- Restoring ---- */

static void free_new_threads(const RewindPoint *point, Scheduler *scheduler) {
    for (ThreadId id = point->thread_count; id < scheduler->by_id->len; id++) {
        Thread *thread = scheduler->by_id->pdata[id];
        if (thread && thread->timer) g_sequence_remove(thread->timer);
        if (thread) thread_free(thread);
    }
    g_ptr_array_set_size(scheduler->by_id, (gint)point->thread_count);
    g_ptr_array_set_size(scheduler->monitors, (gint)point->monitor_count);
    control_free(scheduler->control);
}

static void remove_new_entries(const SavedTable *saved) {
    if (g_hash_table_size(saved->table) == g_hash_table_size(saved->copy)) return;
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, saved->table);
    for (gpointer key; g_hash_table_iter_next(&entries, &key, NULL);)
        if (!g_hash_table_contains(saved->copy, key)) g_hash_table_iter_remove(&entries);
}

static void restore_value(gpointer key, gpointer value, gpointer table) {
    g_hash_table_insert(table, key, value);
}

static void restore_tables(const RewindPoint *point) {
    for (guint i = 0; i < point->tables->len; i++) {
        const SavedTable *saved = &g_array_index(point->tables, SavedTable, i);
        remove_new_entries(saved);
        if (saved->table == point->vm->identities.counts)
            g_hash_table_foreach(saved->copy, restore_value, saved->table);
    }
}

static void restore_metaspace(const RewindPoint *point, Metaspace *metaspace, bool is_outgrown) {
    for (guint i = 0; i < point->loaders->len; i++) {
        const SavedLoader *saved = &g_array_index(point->loaders, SavedLoader, i);
        if (is_outgrown || !is_jdks(saved->loader)) arena_restore(&saved->loader->arena, &saved->image);
    }
    if (!is_outgrown) return;
    remove_new_entries(&point->polymorphic_methods);
    g_ptr_array_set_size(metaspace->classes, (gint)point->initialized->len);
    g_ptr_array_set_size(metaspace->methods, (gint)point->method_count);
}

static void restore_contents(const RewindPoint *point) {
    const uint8_t *bytes = point->bytes->data;
    for (guint i = 0; i < point->stretches->len; i++) {
        const Stretch *stretch = &g_array_index(point->stretches, Stretch, i);
        memcpy(stretch->address, bytes, stretch->size);
        bytes += stretch->size;
    }
    for (guint i = 0; i < point->arrays->len; i++) {
        const SavedArray *saved = &g_array_index(point->arrays, SavedArray, i);
        g_array_append_vals(g_array_set_size(saved->array, 0), saved->copy->data, saved->copy->len);
    }
}

bool rewind_point_restore(RewindPoint *point) {
    Vm *vm = point->vm;
    if (!can_restore(point)) return false;
    bool is_outgrown = rewind_point_is_outgrown(point);
    if (is_outgrown) memory_clear(vm); /* which keeps what it knows of methods by their ids */
    control_watch_memory(vm);
    free_new_threads(point, &vm->scheduler);
    restore_tables(point);
    restore_metaspace(point, &vm->metaspace, is_outgrown);
    restore_contents(point);
    point->saved.memory = vm->memory;
    *vm = point->saved;
    for (guint i = 0; i < vm->heap.roots->len; i++) {
        Ref *place = g_array_index(vm->heap.roots, Root, i).place;
        if (place) *place = g_array_index(point->root_values, Ref, i);
    }
    return true;
}
