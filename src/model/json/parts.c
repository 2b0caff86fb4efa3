#include "model/json/parts.h"

#include "classfile/modified_utf8.h"
#include "model/code/versions.h"
#include "model/explain/explanation.h"
#include "model/state/spelling.h"

static cJSON *json_of_integer(int64_t number) {
    char text[24];
    g_snprintf(text, sizeof text, "%" PRId64, number);
    return cJSON_CreateRaw(text);
}

void json_add_count(cJSON *parent, const char *key, uint64_t count) {
    cJSON_AddItemToObject(parent, key, json_of_integer((int64_t)count));
}

void json_add_index(cJSON *parent, const char *key, int index) {
    cJSON_AddItemToObject(parent, key, index < 0 ? cJSON_CreateNull() : json_of_integer(index));
}

cJSON *json_append_object(cJSON *array) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

char *json_print(cJSON *item) {
    char *printed = cJSON_PrintUnformatted(item), *text = g_strdup(printed);
    cJSON_free(printed);
    cJSON_Delete(item);
    return text;
}

void json_print_onto(GString *out, const char *before, cJSON *item) {
    g_autofree char *text = json_print(item);
    g_string_append(g_string_append(out, before), text);
}

cJSON *json_of_object_id(ObjectId id) {
    if (!id) return cJSON_CreateNull();
    return json_of_integer(json_object_number(id));
}

cJSON *json_of_value(Value value) {
    if (value.type == SLOT_REF) return json_of_object_id(value_object(value));
    if (value.type == SLOT_INT || value.type == SLOT_RETURN_ADDRESS) return json_of_integer(value_int(value));

    /* JSON's numbers cannot hold every long, nor NaN and the infinities. */
    g_autofree char *text = spell_value(value);
    return value.type != SLOT_LONG && isfinite(value_real(value)) ? cJSON_CreateRaw(text)
                                                                  : cJSON_CreateString(text);
}

cJSON *json_of_slot(Value value, const char *name) {
    static const char *const types[] = {
        [SLOT_INT] = "int",       [SLOT_FLOAT] = "float", [SLOT_LONG] = "long",
        [SLOT_DOUBLE] = "double", [SLOT_REF] = "ref",     [SLOT_RETURN_ADDRESS] = "returnAddress"};
    if (value.type == SLOT_UNSET) return cJSON_CreateNull();
    cJSON *slot = cJSON_CreateObject();
    if (name) cJSON_AddStringToObject(slot, "name", name);
    cJSON_AddStringToObject(slot, "type", types[value.type]);
    cJSON_AddItemToObject(slot, "value", json_of_value(value));
    return slot;
}

void json_add_space(cJSON *parent, const char *key, const Model *model, SpaceId space) {
    g_autofree char *name = model_space_key(model, space);
    cJSON_AddStringToObject(parent, key, name);
}

void json_add_object(cJSON *parent, const Model *model, ObjectId id) {
    const ModelObject *object = model_object(model, id);
    cJSON_AddItemToObject(parent, "id", json_of_object_id(id));
    cJSON_AddStringToObject(parent, "class", object->class->name);
    json_add_count(parent, "size", object->size);
    json_add_count(parent, "age", object->age);
}

void json_add_frame(cJSON *parent, const ModelFrame *frame) {
    const Code *code = model_method_code(frame->method);
    cJSON_AddStringToObject(parent, "class", frame->method->owner->name);
    cJSON_AddStringToObject(parent, "method", frame->method->name);
    if (frame->method->compiled) cJSON_AddTrueToObject(parent, "optimised");
    json_add_index(parent, "pc", model_frame_is_native(frame) ? -1 : frame->pc);
    if (code) cJSON_AddStringToObject(parent, "op", opcode_info[bytecode_at(code, frame->pc).opcode].name);
    json_add_index(parent, "line", model_frame_line(frame));

    cJSON *locals = cJSON_AddArrayToObject(parent, "locals"),
          *stack = cJSON_AddArrayToObject(parent, "stack");
    for (uint32_t slot = 0; slot < frame->local_count; slot++) {
        const LocalVariable *variable = model_local_variable(frame, slot);
        g_autofree char *name = variable ? modified_utf8_to_utf8(variable->name) : NULL;
        cJSON_AddItemToArray(locals, json_of_slot(model_local(frame, slot), name));
    }
    for (uint32_t slot = 0; slot < frame->operand_count; slot++)
        cJSON_AddItemToArray(stack, json_of_slot(model_operand(frame, slot), NULL));
}

const char *json_placement_name(Placement placement) {
    static const char *const names[] = {
        "new",       "survives",   "promoted_by_age",  "promoted_early", "promoted_no_room",
        "compacted", "pretenured", "bigger_than_eden", "eden_full",      "stranded",
        "copied",    "humongous",  "evacuated",        "half_of_eden"};
    return names[placement];
}

const char *json_phase_name(GcPhase phase) {
    static const char *const names[] = {"roots",     "cards",  "copies", "mark", "references",
                                        "addresses", "adjust", "move",   "sweep"};
    return names[phase];
}

void json_add_collection(cJSON *parent, const Collection *collection) {
    static const char *const kinds[] = {"young",         "full",  "young",  "concurrent_start",
                                        "prepare_mixed", "mixed", "remark", "cleanup"};
    json_add_count(parent, "number", collection->id);
    cJSON_AddStringToObject(parent, "kind", kinds[collection->kind]);
    if (collection->cause != CAUSE_NONE)
        cJSON_AddStringToObject(parent, "cause", collection_cause_name(collection->cause));
}

void json_add_end(cJSON *parent, const EndEvent *end) {
    static const char *const reasons[] = {"finished", "exited",   "step_limit", "deadlock",
                                          "failed",   "recorded", "cut_off",    "object_lost"};
    cJSON_AddStringToObject(parent, "reason", reasons[end->reason]);
    cJSON_AddNumberToObject(parent, "status", end->exit_status);
}

void json_add_explanation(cJSON *parent, const Model *model) {
    g_autoptr(Explanation) explanation = explanation_new(model);
    cJSON_AddStringToObject(parent, "explanation", explanation->sentence);
}

/* ---- Mixed mode: the code cache, and what the optimiser has decided for each method in it ---- */

static const char *const escapes[] = {"none", "argument", "global"};

static const char *const reasons[REASON_COUNT] = {
    "stays_local",      "elimination_off",  "locked",       "too_large",      "needed",
    "merged",           "contained",        "passed",       "unseen",         "passed_to_uncertain",
    "passed_to_native", "passed_on",        "known_to_jvm", "stored_in_heap", "thrown",
    "returned",         "stored_in_static", "analysis_off"};

static void add_method(cJSON *parent, const ModelMethod *method) {
    cJSON_AddStringToObject(parent, "class", method->owner->name);
    cJSON_AddStringToObject(parent, "method", method->name);
}

static void add_spot(cJSON *parent, const ModelMethod *version, SourceSpot spot) {
    add_method(parent, version->compiled->scopes[spot.scope]);
    json_add_count(parent, "pc", spot.at);
}

static void add_allocation(cJSON *item, const ModelMethod *version, const JudgedAllocation *allocation) {
    g_autofree char *type = version_allocated_type(version, allocation);
    add_spot(item, version, allocation->spot);
    cJSON_AddItemToObject(item, "type", type ? cJSON_CreateString(type) : cJSON_CreateNull());
    cJSON_AddStringToObject(item, "escape", escapes[escape_of(allocation->verdict.reason)]);
    cJSON_AddStringToObject(item, "reason", reasons[allocation->verdict.reason]);
    cJSON_AddBoolToObject(item, "replaced", allocation_is_replaced(allocation));
    add_spot(cJSON_AddObjectToObject(item, "decided_at"), version, allocation->verdict.decider);
}

void json_add_version(cJSON *parent, const ModelMethod *version) {
    const Provenance *provenance = version_provenance(version);
    add_method(parent, version);
    json_add_count(parent, "number", version->compiled->number);
    json_add_index(parent, "loop_pc", provenance->loop_pc);
    json_add_count(parent, "size", model_method_code(version)->bytes.size);
    cJSON *inlined = cJSON_AddArrayToObject(parent, "inlined");
    for (uint32_t scope = 1; scope < provenance->scope_count; scope++)
        add_method(json_append_object(inlined), version->compiled->scopes[scope]);
    cJSON *allocations = cJSON_AddArrayToObject(parent, "allocations");
    for (uint32_t i = 0; i < provenance->allocation_count; i++)
        add_allocation(json_append_object(allocations), version, &provenance->allocations[i]);
    json_add_count(parent, "locks_removed", version_count_removed_locks(version));
}

void json_add_invalidation(cJSON *parent, const char *name, Invalidation reason) {
    static const char *const names[] = {NULL, "class_loaded", "other_class", "null"};
    cJSON_AddItemToObject(parent, name, reason ? cJSON_CreateString(names[reason]) : cJSON_CreateNull());
}

static void add_cached_version(cJSON *item, const Model *model, const ModelMethod *version) {
    MachineCodeEvent code = model_machine_code(&model->compiler, version->id).event;
    json_add_version(item, version);
    json_add_count(item, "machine_code_size", code.size);
    json_add_invalidation(item, "not_entrant", code.invalidation);
}

static void add_samples(cJSON *parent, const ModelSamples *samples) {
    json_add_count(parent, "stretch_steps", samples->stretch_steps);
    cJSON *stretches = cJSON_AddArrayToObject(parent, "stretches");
    for (uint32_t i = 0; i < samples->count; i++) {
        cJSON *item = json_append_object(stretches);
        json_add_count(item, "samples", samples->stretches[i].samples);
        json_add_count(item, "compiled", samples->stretches[i].compiled_samples);
    }
}

void json_add_heat(cJSON *parent, const Model *model, HeatEvent heat) {
    add_method(parent, id_list_get(model->metaspace.methods, heat.method));
    json_add_count(parent, "calls", heat.calls);
    json_add_count(parent, "loops", heat.loops);
}

void json_add_cache_totals(cJSON *parent, const CodeCacheEvent *cache) {
    json_add_count(parent, "threshold", cache->threshold);
    json_add_count(parent, "count", cache->method_count);
    json_add_count(parent, "size", cache->code_size);
}

void json_add_code_cache(cJSON *parent, const Model *model) {
    json_add_cache_totals(parent, &model->compiler.cache);
    add_samples(parent, &model->compiler.samples);
    cJSON *methods = cJSON_AddArrayToObject(parent, "methods"),
          *heats = cJSON_AddArrayToObject(parent, "heat");
    for (uint32_t i = 0; i < model->metaspace.compiled->len; i++) {
        const ModelMethod *version = model->metaspace.compiled->pdata[i];
        if (model_version_is_listed(model, version))
            add_cached_version(json_append_object(methods), model, version);
    }
    for (uint32_t i = 0; i < model->compiler.heat->len; i++) {
        HeatEvent heat = g_array_index(model->compiler.heat, HeatEvent, i);
        if (model_heated_method(model, heat)) json_add_heat(json_append_object(heats), model, heat);
    }
}
