/* The whole model as one JSON object. */
#include "model/explain/textbook.h"
#include "model/json/parts.h"
#include "model/state/spelling.h"
#include "model/threads/locks.h"
#include "platform/task.h"

enum { LARGE_HEAP = 100 * 1000 }; /* objects */

/* ---- Locks ---- */

/* The part of a state that tells who waits for whom. */

static void add_name(cJSON *parent, const char *key, const ModelThread *thread) {
    cJSON_AddItemToObject(parent, key, thread ? cJSON_CreateString(thread->name) : cJSON_CreateNull());
}

static void add_names(cJSON *parent, const char *key, const GPtrArray *threads) {
    cJSON *names = cJSON_AddArrayToObject(parent, key);
    for (uint32_t i = 0; i < threads->len; i++)
        cJSON_AddItemToArray(names, cJSON_CreateString(((const ModelThread *)threads->pdata[i])->name));
}

static void add_lock_object(cJSON *parent, const Model *model, const ModelObject *object) {
    const ModelObject *facade = model_lock_facade(model, object);
    cJSON_AddItemToObject(parent, "object", json_of_object_id(facade->id));
    cJSON_AddStringToObject(parent, "class", facade->class->name);
}

static void add_awaited(cJSON *parent, const Model *model, const ModelThread *thread) {
    static const char *const kinds[] = {
        [WAIT_MONITOR] = "monitor", [WAIT_NOTIFY] = "notify",        [WAIT_JOIN] = "join",
        [WAIT_LOCK] = "lock",       [WAIT_SIGNAL] = "signal",        [WAIT_PARK] = "park",
        [WAIT_SLEEP] = "sleep",     [WAIT_INPUT] = "input",          [WAIT_RESUME] = "resume",
        [WAIT_CLASS] = "class",     [WAIT_COLLECTION] = "collection"};
    Wait wait = model_wait_of(model, thread);
    if (wait.kind == WAIT_NONE) return;
    cJSON *item = cJSON_AddObjectToObject(parent, "waits_for");
    cJSON_AddStringToObject(item, "kind", kinds[wait.kind]);
    if (wait.object) add_lock_object(item, model, wait.object);
    if (wait.holder) add_name(item, "thread", wait.holder);
}

static void add_lock(cJSON *item, const Model *model, const Lock *lock) {
    cJSON_AddStringToObject(item, "kind", lock->is_monitor ? "monitor" : "lock");
    add_lock_object(item, model, lock->object);
    add_name(item, "owner", lock->owner);
    json_add_count(item, "entries", lock->entry_count);
    add_names(item, "entering", lock->entering);
    add_names(item, "waiting", lock->waiting);
}

static void add_deadlock(cJSON *item, const Model *model, const GPtrArray *cycle) {
    g_autofree char *explanation = spell_deadlock(model, cycle);
    add_names(item, "threads", cycle);
    cJSON_AddStringToObject(item, "explanation", explanation);
}

static void add_locks(cJSON *parent, const Model *model) {
    g_autoptr(GPtrArray) locks = model_locks(model), deadlocks = model_deadlocks(model);
    cJSON *array = cJSON_AddArrayToObject(parent, "locks");
    for (uint32_t i = 0; i < locks->len; i++) add_lock(json_append_object(array), model, locks->pdata[i]);
    array = cJSON_AddArrayToObject(parent, "deadlocks");
    for (uint32_t i = 0; i < deadlocks->len; i++)
        add_deadlock(json_append_object(array), model, deadlocks->pdata[i]);
}

/* ---- The state ---- */

static void add_console(cJSON *state, const Console *console) {
    g_autoptr(GString) printed = g_string_new(NULL);
    for (uint32_t i = 0; i < console->runs->len; i++) {
        const ConsoleRun *run = &g_array_index(console->runs, ConsoleRun, i);
        if (run->stream == STREAM_IN) continue;
        g_string_append_len(printed, console->text->str + run->start,
                            (gssize)(console_run_end(console, i) - run->start));
    }
    cJSON_AddStringToObject(state, "console", printed->str);
    if (console->dropped) json_add_count(state, "console_dropped", console->dropped);
}

static void add_thread(cJSON *parent, const Model *model, const ModelThread *thread) {
    cJSON_AddStringToObject(parent, "name", thread->name);
    cJSON_AddStringToObject(parent, "state", spell_thread_state(thread->state));
    add_awaited(parent, model, thread);
    g_autoptr(GString) frames = g_string_new("["); /* one at a time, since there may be a million */
    for (uint32_t depth = thread->depth; depth > 0; depth--) {
        const ModelFrame *frame = model_folded_base(thread, &thread->frames[depth - 1]);
        cJSON *item = cJSON_CreateObject();
        json_add_frame(item, frame);
        if (!frame->is_stepped) json_add_count(item, "folded", depth - frame->depth);
        json_print_onto(frames, frames->len > 1 ? "," : "", item);
        depth = frame->depth + 1;
    }
    cJSON_AddRawToObject(parent, "frames", g_string_append_c(frames, ']')->str);
}

static void add_threads(cJSON *state, const Model *model) {
    cJSON *threads = cJSON_AddArrayToObject(state, "threads");
    for (ThreadId id = 0; id < model->threads->len; id++) {
        const ModelThread *thread = model_thread(model, id);
        if (!thread || thread->state == THREAD_TERMINATED) continue;
        if (thread->is_system && thread != model_current_thread(model)) continue;
        add_thread(json_append_object(threads), model, thread);
    }
}

static void add_fields(cJSON *array, const ModelObject *object, const GPtrArray *fields) {
    for (uint32_t i = 0; i < fields->len; i++) {
        const ModelField *field = fields->pdata[i];
        cJSON *item = json_of_slot(model_field(object, field), field->name);
        json_add_count(item, "offset", field->offset);
        cJSON_AddItemToArray(array, item);
    }
}

static void add_free_list(cJSON *parent, const Model *model) {
    g_auto(FreeMemory) memory = model_free_memory(model);
    cJSON *array = memory.blocks ? cJSON_AddArrayToObject(parent, "free_list") : NULL;
    for (guint i = 0; array && i < memory.blocks->len; i++) {
        Range block = free_block_at(&memory, i);
        cJSON *item = json_append_object(array);
        json_add_count(item, "offset", block.start);
        json_add_count(item, "size", block.end - block.start);
    }
}

static void add_collector(cJSON *parent, const Model *model) {
    const ModelHeap *heap = &model->heap;
    if (collector_texts(model)->has_free_list) add_free_list(parent, model);
    if (shape_has(&heap->shape, ROLE_SURVIVOR))
        json_add_count(parent, "tenuring_threshold", heap->limits.tenuring_threshold);
    json_add_regions(parent, model);
    json_add_sizing_policy(parent, model);
    cJSON *tlabs = cJSON_AddArrayToObject(parent, "tlabs");
    for (uint32_t i = 0; i < heap->tlabs->len; i++) {
        const TlabEvent *tlab = &g_array_index(heap->tlabs, TlabEvent, i);
        cJSON *item = json_append_object(tlabs);
        cJSON_AddStringToObject(item, "thread", model_name_of_thread(model, tlab->thread));
        json_add_count(item, "offset", tlab->offset);
        json_add_count(item, "size", tlab->size);
    }
    cJSON *cards = cJSON_AddArrayToObject(parent, "dirty_cards");
    for (uint32_t card = 0; card < heap->cards->len; card++) {
        if (heap->cards->data[card]) cJSON_AddItemToArray(cards, cJSON_CreateNumber(card));
    }
    cJSON *blocks = cJSON_AddArrayToObject(parent, "direct_memory");
    for (uint32_t i = 0; i < heap->native_blocks->len; i++) {
        const NativeBlockEvent *block = &g_array_index(heap->native_blocks, NativeBlockEvent, i);
        cJSON *item = json_append_object(blocks);
        cJSON_AddItemToObject(item, "buffer", json_of_object_id(block->buffer));
        json_add_count(item, "size", block->size);
    }
}

static void add_vtable(cJSON *array, const ModelClass *class) {
    for (uint32_t i = 0; i < class->vtable_length; i++) {
        cJSON *item = json_append_object(array);
        cJSON_AddStringToObject(item, "class", class->vtable[i]->owner->name);
        cJSON_AddStringToObject(item, "method", class->vtable[i]->name);
        cJSON_AddStringToObject(item, "descriptor", class->vtable[i]->descriptor);
    }
}

static void add_loader(cJSON *parent, const Model *model, const ModelLoader *loader) {
    cJSON_AddStringToObject(parent, "name", loader->name);
    json_add_count(parent, "used", loader->metaspace_used);
    cJSON *classes = cJSON_AddArrayToObject(parent, "classes");
    for (uint32_t i = 0; i < loader->classes->len; i++) {
        const ModelClass *class = loader->classes->pdata[i];
        if (class->element) continue;
        cJSON *item = json_append_object(classes);
        cJSON_AddStringToObject(item, "name", class->name);
        cJSON_AddStringToObject(item, "state", spell_class_state(class->state));
        if (class->is_user)
            add_fields(cJSON_AddArrayToObject(item, "statics"), model_object(model, class->mirror),
                       class->statics);
        if (class->vtable) add_vtable(cJSON_AddArrayToObject(item, "vtable"), class);
    }
}

static void add_metaspace(cJSON *metaspace, const Model *model) {
    cJSON *loaders = cJSON_AddArrayToObject(metaspace, "loaders");
    for (LoaderId id = 0; id < model->metaspace.loaders->len; id++) {
        if (model_loader(model, id)) add_loader(json_append_object(loaders), model, model_loader(model, id));
    }
}

static cJSON *json_of_all_but_heap(const Model *model) {
    cJSON *state = cJSON_CreateObject();
    json_add_count(state, "step", model->step);
    json_add_explanation(state, model);
    if (model->phase == MODEL_ENDED) json_add_end(cJSON_AddObjectToObject(state, "end"), &model->end);
    add_console(state, &model->console);
    add_threads(state, model);
    add_locks(state, model);
    json_add_memory(state, model);
    json_add_count(state, "collections", model->timeline.collection_count);
    if (model->collecting.is_active) {
        cJSON *collecting = cJSON_AddObjectToObject(state, "collecting");
        json_add_collection(collecting, &model->collecting.collection);
        if (model->collecting.has_phase)
            cJSON_AddStringToObject(collecting, "phase", json_phase_name(model->collecting.phase));
        json_add_workers(collecting, model);
    }
    add_collector(cJSON_AddObjectToObject(state, "collector"), model);
    add_metaspace(cJSON_AddObjectToObject(state, "metaspace"), model);
    if (model->compiler.is_on) json_add_code_cache(cJSON_AddObjectToObject(state, "code_cache"), model);
    return state;
}

/* Leaves the object open for one more member. Takes over `object`, which must not be empty. */
static void write_opening(FILE *file, cJSON *object, const char *next_key) {
    g_autofree char *text = json_print(object);
    fwrite(text, 1, strlen(text) - 1, file);
    fprintf(file, ",\"%s\":", next_key);
}

static void add_tally(cJSON *parent, const char *key, Tally tally) {
    cJSON *item = cJSON_AddObjectToObject(parent, key);
    json_add_count(item, "count", tally.count);
    json_add_count(item, "size", tally.bytes);
}

static void write_space(FILE *file, const Model *model, const Reaches *reaches, SpaceId id) {
    const ModelSpace *space = &model->heap.spaces[id];
    cJSON *item = cJSON_CreateObject();
    json_add_count(item, "capacity", space->capacity);
    json_add_count(item, "used", space->used);
    if (role_is_paired(model_space_role(&model->heap, id)) && !model->heap.region_size)
        cJSON_AddStringToObject(item, "role", space->is_from ? "from" : "to");
    add_tally(item, "jdk", space->runtime);
    if (model->heap.is_summarised) add_tally(item, "summarised", space->summarised);
    write_opening(file, item, "objects");
    json_write_objects(file, model, reaches, id);
    fputc('}', file);
}

static void *find_reaches(void *model) {
    return reaches_new(model);
}

void json_write_state(FILE *file, const Model *model, cJSON *members) {
    /* Both the marking and the search for locks go through all of a large heap. */
    bool is_large = model->heap.objects.count > LARGE_HEAP;
    Task *marking = is_large ? task_start("marking", find_reaches, (void *)model) : NULL;
    cJSON *state = json_of_all_but_heap(model);
    g_autoptr(Reaches) reaches = marking ? task_join(marking) : reaches_new(model);
    for (cJSON *member; (member = cJSON_DetachItemFromArray(members, 0));)
        cJSON_AddItemToObject(state, member->string, member);
    cJSON_Delete(members);
    write_opening(file, state, "heap");
    fputc('{', file);
    for (SpaceId id = 0; id < model->heap.shape.space_count; id++) {
        g_autofree char *key = model_space_key(model, id);
        fprintf(file, "%s\"%s\":", id ? "," : "", key);
        write_space(file, model, reaches, id);
    }
    fputs("}}\n", file);
}

cJSON *json_of_state(const Model *model) {
    char *text = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    json_write_state(file, model, NULL);
    fclose(file);
    cJSON *state = cJSON_CreateRaw(text);
    free(text);
    return state;
}
