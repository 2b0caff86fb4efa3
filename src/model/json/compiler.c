/* Mixed mode: the code cache, and what the optimiser has decided for each method in it. */
#include "model/json/parts.h"
#include "model/mixed/versions.h"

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
    cJSON_AddItemToObject(parent, "loop_pc",
                          provenance->loop_pc < 0 ? cJSON_CreateNull()
                                                  : cJSON_CreateNumber(provenance->loop_pc));
    json_add_count(parent, "size", model_method_code(version)->bytes.size);
    cJSON *inlined = cJSON_AddArrayToObject(parent, "inlined");
    for (uint32_t scope = 1; scope < provenance->scope_count; scope++)
        add_method(json_append_object(inlined), version->compiled->scopes[scope]);
    cJSON *allocations = cJSON_AddArrayToObject(parent, "allocations");
    for (uint32_t i = 0; i < provenance->allocation_count; i++)
        add_allocation(json_append_object(allocations), version, &provenance->allocations[i]);
    json_add_count(parent, "locks_removed", version_count_removed_locks(version));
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
    cJSON *methods = cJSON_AddArrayToObject(parent, "methods"),
          *heats = cJSON_AddArrayToObject(parent, "heat");
    for (uint32_t i = 0; i < model->metaspace.compiled->len; i++) {
        const ModelMethod *version = model->metaspace.compiled->pdata[i];
        if (model_version_is_listed(model, version)) json_add_version(json_append_object(methods), version);
    }
    for (uint32_t i = 0; i < model->compiler.heat->len; i++) {
        HeatEvent heat = g_array_index(model->compiler.heat, HeatEvent, i);
        if (model_heated_method(model, heat)) json_add_heat(json_append_object(heats), model, heat);
    }
}
