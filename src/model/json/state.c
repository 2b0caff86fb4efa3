/* The whole model as one JSON object. */
#include "model/json/parts.h"
#include "model/spelling.h"

#include <stdlib.h>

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
    json_add_awaited(parent, model, thread);
    g_autoptr(GString) frames = g_string_new("["); /* one at a time, since there may be a million */
    for (uint32_t depth = thread->depth; depth > 0; depth--) {
        const ModelFrame *frame = model_folded_base(thread, &thread->frames[depth - 1]);
        cJSON *item = cJSON_CreateObject();
        json_add_frame(item, frame);
        if (!frame->is_stepped) json_add_count(item, "folded", depth - frame->depth);
        g_autofree char *text = json_print(item);
        g_string_append(g_string_append(frames, frames->len > 1 ? "," : ""), text);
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

static void add_collector(cJSON *parent, const Model *model) {
    const ModelHeap *heap = &model->heap;
    json_add_count(parent, "tenuring_threshold", heap->limits.tenuring_threshold);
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
    if (model->phase == PHASE_ENDED) json_add_end(cJSON_AddObjectToObject(state, "end"), &model->end);
    add_console(state, &model->console);
    add_threads(state, model);
    json_add_locks(state, model);
    json_add_count(state, "collections", model->timeline.collection_count);
    if (model->collecting.is_active) {
        cJSON *collecting = cJSON_AddObjectToObject(state, "collecting");
        json_add_collection(collecting, &model->collecting.collection);
        if (model->collecting.has_phase)
            cJSON_AddStringToObject(collecting, "phase", json_phase_name(model->collecting.phase));
    }
    add_collector(cJSON_AddObjectToObject(state, "collector"), model);
    add_metaspace(cJSON_AddObjectToObject(state, "metaspace"), model);
    if (model->compiler.is_on) json_add_code_cache(cJSON_AddObjectToObject(state, "code_cache"), model);
    return state;
}

/* Leaves the object open for one more member, which is to follow. Takes over `object`, which must not be
 * empty. */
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

static void write_space(FILE *file, const Model *model, SpaceId id) {
    const ModelSpace *space = &model->heap.spaces[id];
    cJSON *item = cJSON_CreateObject();
    json_add_count(item, "capacity", space->capacity);
    json_add_count(item, "used", space->used);
    if (id == SPACE_S0 || id == SPACE_S1)
        cJSON_AddStringToObject(item, "role", space->is_from ? "from" : "to");
    add_tally(item, "jdk", space->runtime);
    if (model->heap.is_summarised) add_tally(item, "summarised", space->summarised);
    write_opening(file, item, "objects");
    json_write_objects(file, model, id);
    fputc('}', file);
}

void json_write_state(FILE *file, const Model *model, cJSON *life) {
    cJSON *state = json_of_all_but_heap(model);
    if (life) cJSON_AddItemToObject(state, "object", life);
    write_opening(file, state, "heap");
    for (SpaceId id = 0; id < SPACE_RUNTIME; id++) {
        fprintf(file, "%c\"%s\":", id ? ',' : '{', json_space_name(id));
        write_space(file, model, id);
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
