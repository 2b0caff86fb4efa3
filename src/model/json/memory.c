/* The memory model and the data races, as docs/visibility.md describes them. */
#include "model/json/parts.h"
#include "model/threads/races.h"

static void add_text(cJSON *parent, const char *key, char *text) {
    cJSON_AddStringToObject(parent, key, text);
    g_free(text);
}

static void add_variable(cJSON *item, const Model *model, const SharedVariable *variable) {
    add_text(item, "variable", spell_variable(model, variable));
    if (!variable_is(variable, ACC_STATIC))
        cJSON_AddItemToObject(item, "object", json_of_object_id(variable->location.object));
}

static void add_site(cJSON *item, const Model *model, const ActionSite *site, const char *thread) {
    const ModelMethod *method = site_method(model, site);
    cJSON_AddStringToObject(item, "thread", thread);
    json_add_count(item, "step", site->step);
    if (!method) return;
    cJSON_AddStringToObject(item, "class", method->owner->name);
    cJSON_AddStringToObject(item, "method", method->name);
    json_add_index(item, "line", site_line(model, site));
}

static void add_version(cJSON *array, const Model *model, const SharedVariable *variable,
                        const Version *version) {
    cJSON *item = json_append_object(array);
    cJSON_AddItemToObject(item, "value", json_of_value(variable_value(variable, version->value)));
    if (version->site.thread)
        add_site(item, model, &version->site, model_name_of_thread(model, version->site.thread));
    if (version->buffer_position) cJSON_AddTrueToObject(item, "buffered");
}

static void add_views(cJSON *array, const Model *model, const SharedVariable *variable) {
    for (ThreadId id = 0; id < model->threads->len; id++) {
        if (!model_thread_is_listed(model_thread(model, id))) continue;
        cJSON *view = json_append_object(array);
        cJSON_AddStringToObject(view, "thread", model_name_of_thread(model, id));
        cJSON *values = cJSON_AddArrayToObject(view, "values");
        Versions seen = variable_seen_by(model, variable, id);
        for (uint32_t i = 0; i < seen.count; i++)
            cJSON_AddItemToArray(values, json_of_value(variable_value(variable, seen.items[i].value)));
    }
}

static void add_history(cJSON *item, const Model *model, const WriteHistory *history) {
    SharedVariable variable = shared_variable_at(model, history->location);
    add_variable(item, model, &variable);
    cJSON *writes = cJSON_AddArrayToObject(item, "writes");
    for (uint32_t i = 0; i < history->versions.count; i++)
        add_version(writes, model, &variable, &history->versions.items[i]);
    add_views(cJSON_AddArrayToObject(item, "seen"), model, &variable);
}

static void add_edges(cJSON *array, const Model *model) {
    g_autoptr(GArray) graph = model_action_graph(model);
    for (int i = 0; i < (int)graph->len; i++) {
        if (graph_node(graph, i)->source == NO_NODE) continue;
        cJSON *edge = json_append_object(array);
        for (int end = 0; end < 2; end++) {
            const ActionNode *node = graph_node(graph, end ? i : graph_node(graph, i)->source);
            cJSON *item = cJSON_AddObjectToObject(edge, end ? "to" : "from");
            add_text(item, "explanation", spell_action(model, node));
            add_site(item, model, &node->action.site, model_name_of_thread(model, node->action.site.thread));
        }
    }
}

static void add_race(cJSON *item, const Model *model, const ModelRace *race) {
    const RaceEvent *event = &race->event;
    const char *field = memory_race_name(&model->memory, race, RACE_FIELD);
    cJSON_AddStringToObject(item, "class", memory_race_name(&model->memory, race, RACE_CLASS));
    if (*field)
        cJSON_AddStringToObject(item, "field", field);
    else
        json_add_count(item, "index", event->index);
    cJSON *accesses = cJSON_AddArrayToObject(item, "accesses");
    for (int is_second = 0; is_second < 2; is_second++) {
        cJSON *access = json_append_object(accesses);
        cJSON_AddBoolToObject(access, "writes", is_second ? event->second_writes : event->first_writes);
        add_site(access, model, is_second ? &event->second : &event->first,
                 memory_race_name(&model->memory, race, is_second ? RACE_SECOND_THREAD : RACE_FIRST_THREAD));
    }
    add_text(item, "remedy", spell_race_remedy(model, race));
}

void json_add_memory(cJSON *parent, const Model *model) {
    const ModelMemory *memory = &model->memory;
    if (memory->state.model == MEMORY_SEQUENTIAL && memory->state.search == RACES_NOT_SOUGHT_YET) return;
    cJSON *item = cJSON_AddObjectToObject(parent, "memory");
    cJSON_AddStringToObject(item, "model", memory_model_name(memory->state.model));
    if (memory->state.search == RACES_SOUGHT_NO_MORE)
        json_add_count(item, "races_sought_until", memory->state.last_step);
    cJSON *array = cJSON_AddArrayToObject(item, "variables");
    for (uint32_t i = 0; i < memory->histories->len; i++)
        if (model_object(model, memory_history_at(memory, i)->location.object))
            add_history(json_append_object(array), model, memory_history_at(memory, i));
    add_edges(cJSON_AddArrayToObject(item, "edges"), model);
    if (model_is_at(model, EVENT_READ)) json_add_read(cJSON_AddObjectToObject(item, "read"), model);

    g_autoptr(GPtrArray) races = model_distinct_races(model);
    array = cJSON_AddArrayToObject(parent, "races");
    for (uint32_t i = 0; i < races->len; i++) add_race(json_append_object(array), model, races->pdata[i]);
}

void json_add_read(cJSON *parent, const Model *model) {
    SharedVariable variable = shared_variable_being_read(model);
    add_variable(parent, model, &variable);
    cJSON *choices = cJSON_AddArrayToObject(parent, "choices");
    for (uint32_t i = 0; i < model->memory.choices->len; i++)
        add_version(choices, model, &variable, memory_choice(&model->memory, i));
    json_add_count(parent, "chosen", model->current.read.chosen);
}
