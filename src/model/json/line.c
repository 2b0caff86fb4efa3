/* What the Objects view says about a step. */
#include "model/json/parts.h"
#include "model/lines/line_stops.h"
#include "model/lines/phrases.h"

enum { MOST_CALLS = 1000 };

static void add_calls(cJSON *array, const Model *model, const CallLog *calls) {
    const ModelThread *thread = model_current_thread(model);
    for (uint32_t i = 1; thread && i <= MIN(thread->depth, MOST_CALLS); i++) {
        const ModelFrame *frame = &thread->frames[thread->depth - i];
        if (!frame_has_lines(frame)) continue;
        g_autofree char *name = phrase_method(frame->method),
                        *arguments = frame_arguments(calls, model, frame);
        g_autofree char *call = g_strdup_printf("%s(%s)", name, arguments);
        cJSON_AddItemToArray(array, cJSON_CreateString(call));
    }
}

cJSON *json_of_line(const Model *model, const Line *line, const CallLog *calls) {
    cJSON *item = cJSON_CreateObject();
    cJSON_AddItemToObject(item, "file", line->file ? cJSON_CreateString(line->file) : cJSON_CreateNull());
    json_add_index(item, "number", line->number ? line->number : -1);
    json_add_count(item, "first_step", line->first_step);
    cJSON_AddStringToObject(item, "sentence", line->sentence ? line->sentence : "");
    cJSON *values = cJSON_AddArrayToObject(item, "values");
    for (uint32_t i = 0; i < line->values->len; i++) {
        cJSON *value = json_append_object(values);
        cJSON_AddStringToObject(value, "expression", g_array_index(line->values, LineValue, i).expression);
        cJSON_AddStringToObject(value, "value", g_array_index(line->values, LineValue, i).value);
    }
    add_calls(cJSON_AddArrayToObject(item, "calls"), model, calls);
    return item;
}
