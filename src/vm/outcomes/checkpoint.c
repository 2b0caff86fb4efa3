/* The collector's own statistics are not put back. They decide only when it next runs. */
#include "vm/outcomes/checkpoint.h"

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

struct Checkpoint {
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

static void save_stretch(Checkpoint *checkpoint, void *address, size_t size) {
    g_array_append_vals(checkpoint->stretches, &(Stretch){address, size}, 1);
    g_byte_array_append(checkpoint->bytes, address, (guint)size);
}

static const GArray *save_array(Checkpoint *checkpoint, GArray *array) {
    SavedArray saved = {array, g_array_copy(array)};
    g_array_append_val(checkpoint->arrays, saved);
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

static void save_table(Checkpoint *checkpoint, GHashTable *table) {
    SavedTable saved = copy_table(table);
    g_array_append_val(checkpoint->tables, saved);
}

static void save_heap(Checkpoint *checkpoint, Heap *heap) {
    for (const Space *space = NULL; (space = heap_next_part(heap, space));) {
        if (space->top == space->bottom) continue;
        save_stretch(checkpoint, space->bottom, space_used(space));
        size_t first = card_of(&heap->cards, space->bottom),
               count = card_of(&heap->cards, space->top - 1) - first + 1;
        save_stretch(checkpoint, heap->cards.is_dirty + first, count * sizeof *heap->cards.is_dirty);
        save_stretch(checkpoint, heap->cards.first_objects + first,
                     count * sizeof *heap->cards.first_objects);
    }
    for (guint i = 0; i < heap->roots->len; i++) {
        const Ref *place = g_array_index(heap->roots, Root, i).place;
        g_array_append_vals(checkpoint->root_values, &(Ref){place ? *place : 0}, 1);
    }
    checkpoint->roots = save_array(checkpoint, heap->roots);
    save_array(checkpoint, heap->free_roots);
    save_array(checkpoint, heap->sites.list);
    save_array(checkpoint, heap->sites.displaced);
}

static bool has_begun_initializing(const Class *class) {
    return class && class->state >= CLASS_INITIALIZING;
}

static void save_metaspace(Checkpoint *checkpoint, Metaspace *metaspace) {
    for (LoaderId id = 1; id < metaspace->loaders->len; id++) {
        Loader *loader = metaspace->loaders->pdata[id];
        if (!loader) continue;
        g_array_append_vals(checkpoint->loaders, &(SavedLoader){loader, arena_save(&loader->arena)}, 1);
        save_stretch(checkpoint, &loader->usage, sizeof loader->usage);
        save_table(checkpoint, loader->classes);
        save_table(checkpoint, loader->exports);
        save_table(checkpoint, loader->packages);
    }
    for (ClassId id = 0; id < metaspace->classes->len; id++)
        g_byte_array_append(checkpoint->initialized,
                            &(uint8_t){has_begun_initializing(metaspace->classes->pdata[id])}, 1);
    checkpoint->loader_count = metaspace->loaders->len;
    checkpoint->method_count = metaspace->methods->len;
    checkpoint->polymorphic_methods = copy_table(metaspace->polymorphic_methods);
}

/* They all wait, so their C stacks stay as they are. A collection changes the rest. */
static void save_threads(Checkpoint *checkpoint, Scheduler *scheduler) {
    for (const GList *link = scheduler->threads.head; link; link = link->next) {
        Thread *thread = link->data;
        g_array_append_vals(checkpoint->threads, &(SavedThread){thread, thread->turn_count, thread->timer},
                            1);
        save_stretch(checkpoint, thread, sizeof *thread);
        save_stretch(checkpoint, thread->memory,
                     (size_t)((char *)thread->frame->top - (char *)thread->memory));
        save_stretch(checkpoint, thread->handles, thread->handle_count * sizeof *thread->handles);
    }
    for (guint i = 1; i < scheduler->monitors->len; i++)
        save_stretch(checkpoint, scheduler->monitors->pdata[i], sizeof(Monitor));
    save_array(checkpoint, scheduler->free_monitors);
    checkpoint->thread_count = scheduler->by_id->len;
    checkpoint->monitor_count = scheduler->monitors->len;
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

Checkpoint *checkpoint_new(Vm *vm) {
    control_watch_memory(vm);
    Checkpoint *checkpoint = g_new(Checkpoint, 1);
    *checkpoint = (Checkpoint){.vm = vm,
                               .saved = *vm,
                               .stretches = list_new(sizeof(Stretch), NULL),
                               .bytes = g_byte_array_new(),
                               .arrays = list_new(sizeof(SavedArray), clear_saved_array),
                               .tables = list_new(sizeof(SavedTable), clear_saved_table),
                               .loaders = list_new(sizeof(SavedLoader), clear_saved_loader),
                               .threads = list_new(sizeof(SavedThread), NULL),
                               .root_values = list_new(sizeof(Ref), NULL),
                               .initialized = g_byte_array_new(),
                               .native_blocks = g_array_copy(vm->native_memory.blocks)};
    save_heap(checkpoint, &vm->heap);
    save_metaspace(checkpoint, &vm->metaspace);
    save_threads(checkpoint, &vm->scheduler);
    save_array(checkpoint, vm->string_pool.entries);
    save_array(checkpoint, vm->string_pool.buckets);
    save_table(checkpoint, vm->identities.hashes);
    save_table(checkpoint, vm->identities.counts);
    return checkpoint;
}

void checkpoint_free(Checkpoint *checkpoint) {
    if (!checkpoint) return;
    GArray *lists[] = {checkpoint->stretches,    checkpoint->arrays,  checkpoint->tables,
                       checkpoint->loaders,      checkpoint->threads, checkpoint->root_values,
                       checkpoint->native_blocks};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) g_array_unref(lists[i]);
    clear_saved_table(&checkpoint->polymorphic_methods);
    g_byte_array_unref(checkpoint->bytes);
    g_byte_array_unref(checkpoint->initialized);
    g_free(checkpoint);
}

/* ---- What has changed ---- */

static bool is_jdks(const Loader *loader) {
    return loader->kind < LOADER_APP;
}

static bool has_new_root_of_jdk(const Checkpoint *checkpoint) {
    const GArray *roots = checkpoint->vm->heap.roots, *saved = checkpoint->roots;
    for (guint i = 0; i < roots->len; i++) {
        const Ref *place = g_array_index(roots, Root, i).place;
        if (i < saved->len && place == g_array_index(saved, Root, i).place) continue;
        for (guint k = 0; k < checkpoint->loaders->len; k++) {
            const Loader *loader = g_array_index(checkpoint->loaders, SavedLoader, k).loader;
            if (is_jdks(loader) && arena_holds(&loader->arena, place)) return true;
        }
    }
    return false;
}

bool checkpoint_is_outgrown(const Checkpoint *checkpoint) {
    const Metaspace *metaspace = &checkpoint->vm->metaspace;
    if (metaspace->classes->len != checkpoint->initialized->len) return true;
    for (ClassId id = 1; id < metaspace->classes->len; id++) {
        const Class *class = metaspace->classes->pdata[id];
        if (!checkpoint->initialized->data[id] && has_begun_initializing(class) && is_jdks(class->loader))
            return true;
    }
    return has_new_root_of_jdk(checkpoint);
}

static bool has_same_native_memory(const Checkpoint *checkpoint) {
    const GArray *blocks = checkpoint->vm->native_memory.blocks, *saved = checkpoint->native_blocks;
    for (guint i = 0; i < blocks->len; i++) {
        const uint8_t *start = i < saved->len ? g_array_index(saved, MemoryBlock, i).start : NULL;
        if (g_array_index(blocks, MemoryBlock, i).start != start) return false;
    }
    return true;
}

static bool can_restore(const Checkpoint *checkpoint) {
    const Vm *vm = checkpoint->vm, *saved = &checkpoint->saved;
    for (guint i = 0; i < checkpoint->threads->len; i++) {
        const SavedThread *was = &g_array_index(checkpoint->threads, SavedThread, i);
        if (!g_ptr_array_find(vm->scheduler.by_id, was->thread, NULL) ||
            was->thread->turn_count != was->turn_count || was->thread->timer != was->timer)
            return false;
    }
    return vm->outside.cursor == saved->outside.cursor && vm->metaspace.custom_loaders->len == 0 &&
           vm->metaspace.loaders->len == checkpoint->loader_count &&
           vm->identities.hashes == saved->identities.hashes &&
           vm->management.notices == saved->management.notices && has_same_native_memory(checkpoint);
}

/* ---- Restoring ---- */

static void free_new_threads(const Checkpoint *checkpoint, Scheduler *scheduler) {
    for (ThreadId id = checkpoint->thread_count; id < scheduler->by_id->len; id++) {
        Thread *thread = scheduler->by_id->pdata[id];
        if (thread && thread->timer) g_sequence_remove(thread->timer);
        if (thread) thread_free(thread);
    }
    g_ptr_array_set_size(scheduler->by_id, (gint)checkpoint->thread_count);
    g_ptr_array_set_size(scheduler->monitors, (gint)checkpoint->monitor_count);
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

static void restore_tables(const Checkpoint *checkpoint) {
    for (guint i = 0; i < checkpoint->tables->len; i++) {
        const SavedTable *saved = &g_array_index(checkpoint->tables, SavedTable, i);
        remove_new_entries(saved);
        if (saved->table == checkpoint->vm->identities.counts)
            g_hash_table_foreach(saved->copy, restore_value, saved->table);
    }
}

static void restore_metaspace(const Checkpoint *checkpoint, Metaspace *metaspace, bool is_outgrown) {
    for (guint i = 0; i < checkpoint->loaders->len; i++) {
        const SavedLoader *saved = &g_array_index(checkpoint->loaders, SavedLoader, i);
        if (is_outgrown || !is_jdks(saved->loader)) arena_restore(&saved->loader->arena, &saved->image);
    }
    if (!is_outgrown) return;
    remove_new_entries(&checkpoint->polymorphic_methods);
    g_ptr_array_set_size(metaspace->classes, (gint)checkpoint->initialized->len);
    g_ptr_array_set_size(metaspace->methods, (gint)checkpoint->method_count);
}

static void restore_contents(const Checkpoint *checkpoint) {
    const uint8_t *bytes = checkpoint->bytes->data;
    for (guint i = 0; i < checkpoint->stretches->len; i++) {
        const Stretch *stretch = &g_array_index(checkpoint->stretches, Stretch, i);
        memcpy(stretch->address, bytes, stretch->size);
        bytes += stretch->size;
    }
    for (guint i = 0; i < checkpoint->arrays->len; i++) {
        const SavedArray *saved = &g_array_index(checkpoint->arrays, SavedArray, i);
        g_array_append_vals(g_array_set_size(saved->array, 0), saved->copy->data, saved->copy->len);
    }
}

bool checkpoint_restore(Checkpoint *checkpoint) {
    Vm *vm = checkpoint->vm;
    if (!can_restore(checkpoint)) return false;
    bool is_outgrown = checkpoint_is_outgrown(checkpoint);
    if (is_outgrown) memory_clear(vm); /* which keeps what it knows of methods by their ids */
    control_watch_memory(vm);
    free_new_threads(checkpoint, &vm->scheduler);
    restore_tables(checkpoint);
    restore_metaspace(checkpoint, &vm->metaspace, is_outgrown);
    restore_contents(checkpoint);
    checkpoint->saved.memory = vm->memory;
    *vm = checkpoint->saved;
    for (guint i = 0; i < vm->heap.roots->len; i++) {
        Ref *place = g_array_index(vm->heap.roots, Root, i).place;
        if (place) *place = g_array_index(checkpoint->root_values, Ref, i);
    }
    return true;
}
