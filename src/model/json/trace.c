/* A trace has every step, and those effects that concern the program: the JDK's housekeeping is left out. */
#include "model/json/parts.h"
#include "model/state/spelling.h"

static cJSON *new_line(const Model *model, const Event *event) {
    cJSON *line = cJSON_CreateObject();
    cJSON_AddStringToObject(line, "event", event_name(event->type));
    json_add_count(line, "step", event->type == EVENT_END ? event->end.step_count : model->step);
    return line;
}

/* ---- Steps ---- */

static void add_move(cJSON *line, const Model *model, const GcMoveEvent *move) {
    json_add_object(line, model, move->object);
    json_add_space(line, "from", model, model_object(model, move->object)->space);
    json_add_space(line, "to", model, move->to);
    cJSON_AddStringToObject(line, "reason", json_placement_name(move->reason));
}

static void add_unwind(cJSON *line, const ModelFrame *frame, const UnwindEvent *unwind) {
    json_add_frame(line, frame);
    cJSON_AddItemToObject(line, "exception", json_of_object_id(unwind->exception));
    json_add_index(line, "handler", unwind->handler);
    static const char *const kinds[] = {NULL, "new", "out_of_memory", "leaves_test", "uncaught"};
    if (kinds[unwind->kind]) cJSON_AddStringToObject(line, "thrown", kinds[unwind->kind]);
}

static cJSON *json_of_step(const Model *model, const Event *event) {
    static const char *const stages[] = {"ask", "miss", "load", "verify", "prepare", "resolve", "initialize"};
    const ModelThread *thread = model_current_thread(model);
    cJSON *line = new_line(model, event);
    cJSON_AddStringToObject(line, "thread", thread->name);
    switch (event->type) {
    case EVENT_INSTRUCTION:
    case EVENT_CALL: json_add_frame(line, model_top_frame(thread)); break;
    case EVENT_READ: json_add_read(line, model); break;
    case EVENT_UNWIND: add_unwind(line, model_top_frame(thread), &event->unwind); break;
    case EVENT_CLASS_STAGE:
        cJSON_AddStringToObject(line, "class", model->stage_class);
        cJSON_AddStringToObject(line, "stage", stages[event->class_stage.stage]);
        break;
    case EVENT_COMPILE:
        json_add_version(line, id_list_get(model->metaspace.methods, event->compile.method));
        break;
    case EVENT_DEOPTIMISE:
        json_add_frame(line, model_top_frame(thread));
        json_add_invalidation(line, "reason", event->deoptimise.reason);
        json_add_count(line, "objects", event->deoptimise.object_count);
        break;
    case EVENT_GC_MOVE: add_move(line, model, &event->gc_move); break;
    case EVENT_GC_PHASE:
        cJSON_AddStringToObject(line, "phase", json_phase_name(event->gc_phase.phase));
        break;
    case EVENT_GC_SUMMARISED:
        cJSON_AddItemToObject(line, "id", json_of_object_id(event->gc_summarised.object));
        break;
    case EVENT_GC_REGION: json_add_region_step(line, &event->gc_region); break;
    case EVENT_GC_MARK: json_add_object(line, model, event->gc_mark.object); break;
    case EVENT_GC_FORWARD: json_add_object(line, model, event->gc_forward.object); break;
    case EVENT_GC_REFERENCE: json_add_object(line, model, event->gc_reference.reference); break;
    case EVENT_GC_RELEASE: json_add_object(line, model, event->gc_release.object); break;
    case EVENT_GC_SWEEP:
        json_add_count(line, "offset", event->gc_sweep.offset);
        json_add_count(line, "size", event->gc_sweep.size);
        break;
    default: json_add_collection(line, &model->collecting.collection);
    }
    json_add_acting_worker(line, model);
    json_add_explanation(line, model);
    return line;
}

/* ---- Effects ---- */

static void add_allocation(cJSON *line, const Model *model, const AllocateEvent *allocate) {
    cJSON_AddItemToObject(line, "id", json_of_object_id(allocate->id));
    cJSON_AddStringToObject(line, "class", model_class(model, allocate->class_id)->name);
    json_add_count(line, "size", allocate->size);
    json_add_space(line, "space", model, allocate->space);
}

static void add_freed(cJSON *line, const Model *model, const Event *event) {
    json_add_space(line, "space", model, event->freed.space);
    cJSON *array = cJSON_AddArrayToObject(line, "ids");
    const ObjectId *ids = (const ObjectId *)event->tail.data;
    for (size_t i = 0; i < event->tail.size / sizeof *ids; i++)
        if (!object_id_is_runtime(ids[i])) cJSON_AddItemToArray(array, json_of_object_id(ids[i]));
}

static bool frees_any_of_program(const Event *event) {
    const ObjectId *ids = (const ObjectId *)event->tail.data;
    for (size_t i = 0; i < event->tail.size / sizeof *ids; i++)
        if (!object_id_is_runtime(ids[i])) return true;
    return false;
}

static void add_collected(cJSON *line, const CollectedEvent *collected) {
    json_add_collection(line, &collected->collection);
    json_add_count(line, "used_before", heap_usage_total(&collected->before).used);
    json_add_count(line, "used_after", heap_usage_total(&collected->after).used);
    json_add_count(line, "capacity", heap_usage_total(&collected->after).capacity);
}

static void add_output(cJSON *line, const Model *model, const Event *event) {
    static const char *const streams[] = {"in", "out", "err"};
    const GString *before = model->console.unfinished[event->output.stream];
    g_autoptr(GString) bytes = g_string_new_len(before->str, (gssize)before->len), text = g_string_new(NULL);
    g_string_append_len(bytes, (const char *)event->tail.data, (gssize)event->tail.size);
    console_move_characters(bytes, text);
    cJSON_AddStringToObject(line, "stream", streams[event->output.stream]);
    cJSON_AddStringToObject(line, "text", text->str);
}

static bool is_traced_effect(const Model *model, const Event *event) {
    switch (event->type) {
    case EVENT_ALLOCATE: return !object_id_is_runtime(event->allocate.id) && model->phase != MODEL_KEYFRAME;
    case EVENT_FREED: return frees_any_of_program(event);
    case EVENT_HEAT:
    case EVENT_CODE_CACHE: return model->phase != MODEL_KEYFRAME;
    case EVENT_COLLECTED:
    case EVENT_OUTPUT:
    case EVENT_END: return true;
    default: return false;
    }
}

cJSON *json_of_event(const Model *model, const Event *event) {
    if (event_is_step(event->type)) return json_of_step(model, event);
    if (!is_traced_effect(model, event)) return NULL;
    cJSON *line = new_line(model, event);
    switch (event->type) {
    case EVENT_ALLOCATE: add_allocation(line, model, &event->allocate); break;
    case EVENT_FREED: add_freed(line, model, event); break;
    case EVENT_COLLECTED: add_collected(line, &event->collected); break;
    case EVENT_OUTPUT: add_output(line, model, event); break;
    case EVENT_HEAT: json_add_heat(line, model, event->heat); break;
    case EVENT_CODE_CACHE: json_add_cache_totals(line, &event->code_cache); break;
    default: json_add_end(line, &event->end);
    }
    return line;
}
