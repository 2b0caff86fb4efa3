#include "model/folding/snapshot.h"

#include "model/folding/saved_page.h"
#include "model/heap/reachability.h"
#include "model/threads/sharing.h"

static void give_way(Yield yield) {
    if (yield.call) yield.call(yield.context);
}

/* ---- Parts ---- */

/* What a snapshot is made of. Snapshots share the parts that are the same in them, and keep a tally of their
 * bytes. */
typedef struct {
    size_t size;
    size_t *tally;
    uint32_t holders;
    uint32_t number; /* of the page of objects, if it is one */
    _Alignas(8) uint8_t bytes[];
} Part;

static Part *part_share(Part *part) {
    part->holders++;
    return part;
}

static bool part_equals(const Part *part, Bytes bytes) {
    return part->size == bytes.size && (bytes.size == 0 || memcmp(part->bytes, bytes.data, bytes.size) == 0);
}

static Part *part_new(size_t size, size_t *tally) {
    Part *part = g_malloc(sizeof *part + size);
    *part = (Part){.size = size, .tally = tally, .holders = 1};
    *tally += sizeof *part + size;
    return part;
}

static void part_release(void *part) {
    Part *shared = part;
    if (--shared->holders) return;
    *shared->tally -= sizeof *shared + shared->size;
    g_free(shared);
}

/* `earlier` itself if it has these very bytes, and otherwise a copy of them. `earlier` may be NULL. */
static Part *part_keep(Part *earlier, Bytes bytes, size_t *tally) {
    if (earlier && part_equals(earlier, bytes)) return part_share(earlier);
    Part *part = part_new(bytes.size, tally);
    if (bytes.size) memcpy(part->bytes, bytes.data, bytes.size);
    return part;
}

/* ---- Objects ---- */

/* The objects of a snapshot, in volumes and pages as the table has them. What has not changed is shared with
 * `base`, which was last saved from the table or restored to it. */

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
} PageReader;

static Part *turn_to(PageReader *reader, uint32_t number) {
    for (; reader->volume && reader->index < reader->volume->page_count; reader->index++) {
        Part *part = reader->volume->pages[reader->index];
        if (part->number >= number) return part->number == number ? part : NULL;
    }
    return NULL;
}

/* ---- Saving ---- */

/* After a keyframe all pages count as changed, though most are as they were. `earlier` may be NULL. */
static Part *save_page(const ObjectPage *page, Part *earlier, size_t *tally) {
    uint64_t usual_room[KB];
    Part *part;
    if (saved_page_room(page) <= sizeof usual_room) {
        part = part_keep(
            earlier, (Bytes){(uint8_t *)usual_room, saved_page_write(page, (uint8_t *)usual_room)}, tally);
    } else {
        part = part_new(saved_page_room(page), tally);
        size_t size = saved_page_write(page, part->bytes);
        *tally -= part->size - size;
        part->size = size;
        part = g_realloc(part, sizeof *part + size);
    }
    part->number = page->number;
    return part;
}

/* So that memory is read while the page before them is being saved. Either may be NULL. */
static void fetch_pages(const ObjectPage *next, const ObjectPage *after) {
    enum { CACHE_LINE = 64 };
    if (!next || !next->is_changed) return;
    for (uint32_t i = 0; i < OBJECTS_PER_PAGE; i++) {
        __builtin_prefetch(next->objects[i]);
        __builtin_prefetch((void *)((uintptr_t)next->objects[i] + CACHE_LINE));
    }
    for (size_t at = 0; after && at < sizeof *after; at += CACHE_LINE)
        __builtin_prefetch((const char *)after + at);
}

static SavedVolume *save_volume(ObjectVolume *volume, PageReader earlier, size_t *tally) {
    SavedVolume *saved = g_rc_box_alloc(volume_size(volume->page_count));
    *saved = (SavedVolume){.number = volume->number};
    *tally += volume_size(volume->page_count);
    for (uint32_t i = 0; i < PAGES_PER_VOLUME; i++) {
        ObjectPage *page = volume->pages[i];
        if (!page) continue;
        if (i + 2 < PAGES_PER_VOLUME) fetch_pages(volume->pages[i + 1], volume->pages[i + 2]);
        Part *was = turn_to(&earlier, page->number);
        saved->pages[saved->page_count++] = page->is_changed ? save_page(page, was, tally) : part_share(was);
        page->is_changed = false;
    }
    volume->is_changed = false;
    return saved;
}

static GPtrArray *objects_save(ObjectTable *table, const GPtrArray *base, size_t *tally, Yield yield) {
    GPtrArray *saved = g_ptr_array_new_with_free_func(release_volume);
    for (uint32_t i = 0; i < table->in_use->len; i++) {
        ObjectVolume *volume = table->in_use->pdata[i];
        SavedVolume *earlier = find_volume(base, volume->number);
        g_ptr_array_add(saved, volume->is_changed ? save_volume(volume, (PageReader){earlier, 0}, tally)
                                                  : g_rc_box_acquire(earlier));
        give_way(yield);
    }
    table->changed_bytes = 0;
    return saved;
}

/* ---- Restoring ---- */

/* `part` may be NULL, for a page that is to go. An object that exists in both keeps its memory. */
static void restore_page(Model *model, uint32_t number, const Part *part) {
    ObjectTable *table = &model->heap.objects;
    SavedPageReader reader = {.rest = part ? (Bytes){part->bytes, part->size} : (Bytes){0}};
    const ModelObject *saved = saved_page_next(&reader);
    for (uint32_t i = 0; i < OBJECTS_PER_PAGE; i++) {
        ObjectId id = number * OBJECTS_PER_PAGE + i;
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
        if (!stays) object = object_table_add_blank(table, id, object_known_size(saved));
        memcpy(object, saved, object_footprint(saved));
        object->node = node;
        object->class = id_list_get(model->metaspace.classes, GPOINTER_TO_UINT(saved->class));
        saved = saved_page_next(&reader);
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
    PageReader earlier = {was, 0}, wanted = {is, 0};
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

/* With `has_new_classes`, objects that stay are pointed from their old classes to those of `metaspace`. */
static void objects_restore(Model *model, const GPtrArray *base, const GPtrArray *saved, bool has_new_classes,
                            Yield yield) {
    ObjectTable *table = &model->heap.objects;
    for (uint32_t i = table->in_use->len; i-- > 0;) {
        uint32_t number = ((const ObjectVolume *)table->in_use->pdata[i])->number;
        if (!find_volume(saved, number)) restore_volume(model, number, NULL, NULL, false);
        give_way(yield);
    }
    for (uint32_t i = 0; i < saved->len; i++) {
        const SavedVolume *volume = saved->pdata[i];
        restore_volume(model, volume->number, find_volume(base, volume->number), volume, has_new_classes);
        give_way(yield);
    }
    table->changed_bytes = 0;
}

/* ---- Lists ---- */

/* The heap's lists of objects in a snapshot. Each is cut into runs of ids, a Part for each. Between
 * collections a list only grows at its end, so all its runs but the last are still those of `base`: the lists
 * that were last saved from the heap or restored to it, or NULL. */

enum { RUN_LENGTH = 2048, LISTS_PER_SPACE = 3, LIST_COUNT = SPACE_COUNT * LISTS_PER_SPACE + 3 };

static GPtrArray **list_at(ModelHeap *heap, uint32_t index) {
    GPtrArray **others[] = {&heap->pooled, &heap->freed, &heap->buried};
    if (index >= SPACE_COUNT * LISTS_PER_SPACE) return others[index - SPACE_COUNT * LISTS_PER_SPACE];
    ModelSpace *space = &heap->spaces[index / LISTS_PER_SPACE];
    GPtrArray **lists[] = {&space->objects, &space->before, &space->settled};
    return lists[index % LISTS_PER_SPACE];
}

static Part *run_at(const GPtrArray *lists, uint32_t list, uint32_t index) {
    const GPtrArray *runs = lists ? lists->pdata[list] : NULL;
    return runs && index < runs->len ? runs->pdata[index] : NULL;
}

static uint32_t length_of(const Part *run) {
    return (uint32_t)(run->size / sizeof(ObjectId));
}

static void free_runs(void *runs) {
    if (runs) g_ptr_array_unref(runs);
}

static Part *save_run(const ModelHeap *heap, const GPtrArray *list, uint32_t first, Part *earlier,
                      size_t *tally) {
    uint32_t length = MIN(list->len - first, RUN_LENGTH);
    if (earlier && !heap->is_reshuffled && length_of(earlier) == length) return part_share(earlier);
    ObjectId ids[RUN_LENGTH];
    for (uint32_t i = 0; i < length; i++) ids[i] = objects_read(list, first + i)->id;
    return part_keep(earlier, (Bytes){(const uint8_t *)ids, length * sizeof *ids}, tally);
}

/* For each list, its Parts; or NULL if the heap does not have it now. */
static GPtrArray *lists_save(ModelHeap *heap, const GPtrArray *base, size_t *tally, Yield yield) {
    GPtrArray *lists = g_ptr_array_new_with_free_func(free_runs);
    for (uint32_t index = 0; index < LIST_COUNT; index++) {
        const GPtrArray *list = *list_at(heap, index);
        GPtrArray *runs = list ? g_ptr_array_new_with_free_func(part_release) : NULL;
        for (uint32_t first = 0; list && first < list->len; first += RUN_LENGTH) {
            g_ptr_array_add(runs, save_run(heap, list, first, run_at(base, index, runs->len), tally));
            give_way(yield);
        }
        g_ptr_array_add(lists, runs);
    }
    heap->is_reshuffled = false;
    return lists;
}

static void restore_run(const ModelHeap *heap, void **objects, const Part *run) {
    const ObjectId *ids = (const ObjectId *)run->bytes;
    for (uint32_t i = 0; i < length_of(run); i++) objects[i] = object_table_find(&heap->objects, ids[i]);
}

/* The objects must have been restored already. */
static void lists_restore(ModelHeap *heap, const GPtrArray *base, const GPtrArray *lists, Yield yield) {
    for (uint32_t index = 0; index < LIST_COUNT; index++) {
        GPtrArray **list = list_at(heap, index);
        const GPtrArray *runs = lists->pdata[index];
        if (!runs) g_clear_pointer(list, g_ptr_array_unref);
        if (!runs) continue;
        if (!*list) *list = g_ptr_array_new();
        uint32_t length =
            runs->len ? (runs->len - 1) * RUN_LENGTH + length_of(runs->pdata[runs->len - 1]) : 0;
        g_ptr_array_set_size(*list, (int)length);
        for (uint32_t i = 0; i < runs->len; i++) {
            if (!heap->is_reshuffled && runs->pdata[i] == run_at(base, index, i)) continue;
            restore_run(heap, (*list)->pdata + (size_t)i * RUN_LENGTH, runs->pdata[i]);
            give_way(yield);
        }
    }
    heap->is_reshuffled = false;
}

/* ---- All the rest ---- */

/* All of a model but its metaspace, its objects and their lists, which have ways of their own. One walk
 * serves for saving and for restoring, so the two cannot disagree. */
typedef struct {
    Model *model;
    bool is_saving;
    uint32_t part_count; /* how many are done */

    GByteArray *written; /* these four while saving */
    GPtrArray *saved;
    const GPtrArray *base;
    size_t *tally;

    const GPtrArray *parts; /* these two while restoring */
    size_t read;
} Copier;

/* ---- Copying, one way or the other ---- */

static void copy(Copier *copier, void *data, size_t size) {
    if (size == 0) return;
    if (copier->is_saving) {
        g_byte_array_append(copier->written, data, size);
    } else {
        memcpy(data, ((const Part *)copier->parts->pdata[copier->part_count])->bytes + copier->read, size);
        copier->read += size;
    }
}

#define COPY(copier, value) copy(copier, &(value), sizeof(value))

/* Gives the number as it was saved. */
static uint32_t copy_number(Copier *copier, size_t number) {
    uint32_t copied = (uint32_t)number;
    COPY(copier, copied);
    return copied;
}

/* What changes together belongs in one part. */
static void end_part(Copier *copier) {
    if (copier->is_saving) {
        Part *earlier = copier->base ? copier->base->pdata[copier->part_count] : NULL;
        g_ptr_array_add(
            copier->saved,
            part_keep(earlier, (Bytes){copier->written->data, copier->written->len}, copier->tally));
        g_byte_array_set_size(copier->written, 0);
    }
    copier->part_count++;
    copier->read = 0;
}

static void copy_array(Copier *copier, GArray *array) {
    g_array_set_size(array, copy_number(copier, array->len));
    copy(copier, array->data, (size_t)array->len * g_array_get_element_size(array));
}

static void copy_string(Copier *copier, GString *string) {
    g_string_set_size(string, copy_number(copier, string->len));
    copy(copier, string->str, string->len);
}

/* The text may be NULL. */
static void copy_text(Copier *copier, char **text) {
    uint32_t size = copy_number(copier, *text ? strlen(*text) + 1 : 0);
    if (!copier->is_saving) *text = g_realloc(*text, size);
    copy(copier, *text, size);
}

/* ---- The parts of the model ---- */

static void copy_position(Copier *copier, Model *model) {
    COPY(copier, model->phase);
    COPY(copier, model->is_skipping);
    COPY(copier, model->step);
    COPY(copier, model->settled_from);
    COPY(copier, model->current);
    copy_text(copier, &model->stage_class);
    COPY(copier, model->born_old);
    COPY(copier, model->end);
    copy_text(copier, &model->failure);
    COPY(copier, model->mark_layout);
    COPY(copier, model->compiler.is_on);
    COPY(copier, model->compiler.cache);
    copy_array(copier, model->compiler.heat);
    COPY(copier, model->collecting);
    copy_array(copier, model->workers.list);
    COPY(copier, model->workers.pause);
    copy_array(copier, model->sharing->places);
    COPY(copier, model->sharing->next);
    end_part(copier);
}

static void copy_compiler(Copier *copier, ModelCompiler *compiler) {
    COPY(copier, compiler->samples);
    end_part(copier);
    copy_array(copier, compiler->machine_codes);
    copy_string(copier, compiler->listings);
    end_part(copier);
}

static void copy_space(Copier *copier, ModelSpace *space) {
    COPY(copier, space->capacity);
    COPY(copier, space->max_capacity);
    COPY(copier, space->used);
    COPY(copier, space->is_from);
    COPY(copier, space->bytes_by_age);
    COPY(copier, space->runtime);
    COPY(copier, space->runtime_before);
    COPY(copier, space->summarised);
    COPY(copier, space->summarised_before);
    COPY(copier, space->summarised_by_age);
}

static void copy_heap(Copier *copier, ModelHeap *heap) {
    for (SpaceId space = 0; space < SPACE_COUNT; space++) copy_space(copier, &heap->spaces[space]);
    end_part(copier);
    for (SpaceId space = 0; space < SPACE_COUNT; space++)
        copy_array(copier, heap->spaces[space].runtime_ranges);
    end_part(copier);
    copy_array(copier, heap->roots);
    COPY(copier, heap->shape);
    COPY(copier, heap->region_size);
    COPY(copier, heap->is_summarised);
    copy_array(copier, heap->census);
    end_part(copier);
    g_byte_array_set_size(heap->cards, copy_number(copier, heap->cards->len));
    copy(copier, heap->cards->data, heap->cards->len);
    copy_array(copier, heap->native_blocks);
    end_part(copier);
    copy_array(copier, heap->regions);
    end_part(copier);
    COPY(copier, heap->next_object);
    COPY(copier, heap->limits);
    COPY(copier, heap->cycle);
    copy_array(copier, heap->tlabs);
    COPY(copier, heap->newest_in_old);
    COPY(copier, heap->is_untidy);
    COPY(copier, heap->has_runtime_changed);
    end_part(copier);
}

static void copy_frame(Copier *copier, ModelFrame *frame) {
    MethodId method = copy_number(copier, frame->method ? frame->method->id : 0);
    frame->method = id_list_get(copier->model->metaspace.methods, method);
    COPY(copier, frame->depth);
    COPY(copier, frame->pc);
    COPY(copier, frame->local_count);
    COPY(copier, frame->operand_count);
    COPY(copier, frame->is_stepped);
    size_t size = (size_t)(frame->local_count + frame->operand_count) * (sizeof *frame->slots + 1);
    model_frame_reserve(frame, size);
    copy(copier, frame->slots, size);
}

static void copy_thread(Copier *copier, ModelThread *thread) {
    COPY(copier, thread->object);
    copy_text(copier, &thread->name);
    COPY(copier, thread->state);
    COPY(copier, thread->awaited);
    COPY(copier, thread->is_daemon);
    COPY(copier, thread->is_system);
    copy_array(copier, thread->held);
    COPY(copier, thread->depth);
    model_thread_reserve(thread, thread->depth);
    for (uint32_t depth = 0; depth < thread->depth; depth++) copy_frame(copier, &thread->frames[depth]);
}

static void copy_threads(Copier *copier, GPtrArray *threads) {
    if (!copier->is_saving) g_ptr_array_set_size(threads, 0);
    g_ptr_array_set_size(threads, (int)copy_number(copier, threads->len));
    for (ThreadId id = 0; id < threads->len; id++)
        if (copy_number(copier, threads->pdata[id] != NULL))
            copy_thread(copier, model_thread_for(threads, id));
    end_part(copier);
}

static void copy_monitors(Copier *copier, GHashTable *monitors) {
    g_autoptr(GList) held = g_hash_table_get_values(monitors);
    uint32_t count = copy_number(copier, g_hash_table_size(monitors));
    for (GList *item = held; copier->is_saving && item; item = item->next)
        copy(copier, item->data, sizeof(MonitorEvent));
    if (!copier->is_saving) g_hash_table_remove_all(monitors);
    for (MonitorEvent monitor; !copier->is_saving && count-- > 0; model_monitors_fold(monitors, &monitor))
        COPY(copier, monitor);
    end_part(copier);
}

static void copy_schedule(Copier *copier, Schedule *schedule) {
    copy_array(copier, schedule->slices);
    COPY(copier, schedule->slice_count);
    COPY(copier, schedule->turn_count);
    COPY(copier, schedule->is_system_running);
    COPY(copier, schedule->has_company);
    COPY(copier, schedule->handover);
    if (!copier->is_saving) g_hash_table_remove_all(schedule->lanes);
    g_autofree void **threads = g_hash_table_get_keys_as_array(schedule->lanes, NULL);
    uint32_t count = copy_number(copier, g_hash_table_size(schedule->lanes));
    for (uint32_t i = 0; i < count; i++) {
        ThreadId thread = copy_number(copier, copier->is_saving ? GPOINTER_TO_UINT(threads[i]) : 0);
        Lane *lane = schedule_lane_for(schedule, thread, 0);
        copy_text(copier, &lane->name);
        copy_array(copier, lane->changes);
    }
    end_part(copier);
}

static void copy_memory(Copier *copier, ModelMemory *memory) {
    COPY(copier, memory->state);
    copy_array(copier, memory->races);
    copy_string(copier, memory->race_names);
    end_part(copier);
    copy_array(copier, memory->histories);
    copy_array(copier, memory->choices);
    end_part(copier);
    copy_array(copier, memory->actions);
    COPY(copier, memory->first_action);
    end_part(copier);
}

static void copy_console(Copier *copier, Console *console) {
    copy_string(copier, console->text);
    copy_array(copier, console->runs);
    COPY(copier, console->dropped);
    for (Stream stream = 0; stream <= STREAM_ERR; stream++) copy_string(copier, console->unfinished[stream]);
    end_part(copier);
}

static void copy_timeline(Copier *copier, Timeline *timeline) {
    for (MarkKind kind = 0; kind < MARK_KIND_COUNT; kind++) {
        copy_array(copier, timeline->marks[kind]);
        COPY(copier, timeline->grain[kind]);
        end_part(copier);
    }
    copy_array(copier, timeline->collections);
    COPY(copier, timeline->collector_steps);
    COPY(copier, timeline->unpaused_steps);
    COPY(copier, timeline->collection_count);
    end_part(copier);
}

static void copy_model(Copier *copier, Model *model) {
    copy_position(copier, model);
    copy_compiler(copier, &model->compiler);
    copy_heap(copier, &model->heap);
    copy_threads(copier, model->threads);
    copy_monitors(copier, model->monitors);
    copy_schedule(copier, &model->schedule);
    copy_memory(copier, &model->memory);
    copy_console(copier, &model->console);
    copy_timeline(copier, &model->timeline);
}

/* A list of Parts. Each that is the same as in `base`, which may be NULL, is shared with it. */
static GPtrArray *rest_save(Model *model, const GPtrArray *base, size_t *tally) {
    g_autoptr(GByteArray) written = g_byte_array_new();
    Copier copier = {.model = model,
                     .is_saving = true,
                     .written = written,
                     .saved = g_ptr_array_new_with_free_func(part_release),
                     .base = base,
                     .tally = tally};
    copy_model(&copier, model);
    return copier.saved;
}

/* The model's metaspace must have been restored already. */
static void rest_restore(Model *model, const GPtrArray *parts) {
    copy_model(&(Copier){.model = model, .parts = parts}, model);
}

/* ---- Whole snapshots ---- */

/* Passing an unchanged object, or copying a frame, takes about as long as copying so many bytes. */
enum { OBJECT_COST = 2, FRAME_COST = 64 };

struct Snapshot {
    Part *metaspace; /* the events that it was folded from */
    GPtrArray *objects, *lists, *rest;
};

static size_t own_size(const Snapshot *snapshot) {
    return (snapshot->objects->len + snapshot->rest->len) * sizeof(void *);
}

static void clear(void *item) {
    Snapshot *snapshot = item;
    *snapshot->metaspace->tally -= own_size(snapshot);
    part_release(snapshot->metaspace);
    g_ptr_array_unref(snapshot->objects);
    g_ptr_array_unref(snapshot->lists);
    g_ptr_array_unref(snapshot->rest);
}

void snapshot_release(Snapshot *snapshot) {
    if (snapshot) g_rc_box_release_full(snapshot, clear);
}

static void set_base(Model *model, const Snapshot *snapshot) {
    g_autoptr(Snapshot) old = model->base;
    model->base = g_rc_box_acquire((Snapshot *)snapshot);
}

void snapshot_suggest(const Snapshot *snapshot, Model *model) {
    if (!model->base) set_base(model, snapshot);
}

Snapshot *snapshot_take(Model *model, size_t *tally, Yield yield) {
    Snapshot base = model->base ? *model->base : (Snapshot){0};
    Snapshot *snapshot = g_rc_box_new(Snapshot);
    snapshot->metaspace = part_keep(base.metaspace, encoder_bytes(model->metaspace.story), tally);
    snapshot->objects = objects_save(&model->heap.objects, base.objects, tally, yield);
    snapshot->lists = lists_save(&model->heap, base.lists, tally, yield);
    snapshot->rest = rest_save(model, base.rest, tally);
    *tally += own_size(snapshot);
    set_base(model, snapshot);
    return snapshot;
}

static void refold_metaspace(ModelMetaspace *metaspace, const Part *story) {
    model_metaspace_init(metaspace);
    g_autoptr(Decoder) decoder = decoder_new();
    Event event;
    while (decoder_next(decoder, (Bytes){story->bytes, story->size}, &event) == DECODED_EVENT)
        model_metaspace_fold(metaspace, &event);
}

static bool are_same_roots(const GArray *a, const GArray *b) {
    return a->len == b->len && (a->len == 0 || memcmp(a->data, b->data, a->len * sizeof(RootEvent)) == 0);
}

void snapshot_restore(const Snapshot *snapshot, Model *model, Yield yield) {
    G_GNUC_UNUSED g_autoptr(Snapshot) held =
        g_rc_box_acquire((Snapshot *)snapshot); /* while others have their turn */
    Snapshot base = model->base ? *model->base : (Snapshot){0};
    ModelMetaspace old = model->metaspace;
    bool has_new_classes = !part_equals(snapshot->metaspace, encoder_bytes(old.story));
    g_autoptr(GArray) roots = g_array_copy(model->heap.roots);
    if (has_new_classes) analysis_forget(model);
    if (has_new_classes) refold_metaspace(&model->metaspace, snapshot->metaspace);
    objects_restore(model, base.objects, snapshot->objects, has_new_classes, yield);
    if (has_new_classes) model_metaspace_clear(&old);
    lists_restore(&model->heap, base.lists, snapshot->lists, yield);
    rest_restore(model, snapshot->rest);
    set_base(model, snapshot);

    if (!are_same_roots(roots, model->heap.roots)) analysis_forget(model);
    analysis_note_restored(model);
    model->revision++;
    model->heap.graph_revision++;
}

static size_t rest_cost(const Model *model) {
    size_t cost = model->heap.objects.count * OBJECT_COST + model->compiler.listings->len +
                  model->console.text->len + model->console.runs->len * sizeof(ConsoleRun);
    for (ThreadId id = 0; id < model->threads->len; id++)
        cost += model_thread(model, id) ? (size_t)model_thread(model, id)->depth * FRAME_COST : 0;
    return cost;
}

size_t snapshot_cost(const Model *model) {
    return model->heap.objects.changed_bytes + rest_cost(model);
}

size_t snapshot_whole_size(const Model *model) {
    return model->heap.objects.bytes + encoder_bytes(model->metaspace.story).size + rest_cost(model);
}
