/* A class file in the page: one that cannot be run, one that the address asks for, or that of a run. */
#include "app/page/content.h"
#include "app/page/request.h"
#include "inspector/inspector.h"

#define VIEW_NAME "class"

static bool claims(const cJSON *request) {
    g_auto(RunOptions) options = {0};
    g_auto(Error) error = {0};
    return request_read_options(request, &options, &error) &&
           (g_str_equal(message_text(request, "view"), VIEW_NAME) || is_only_for_inspection(&options));
}

static Perspective *open_classes(const cJSON *request, const PictureOptions *picture, Error *error) {
    g_auto(RunOptions) options = {0};
    ClassSet *classes =
        request_read_options(request, &options, error) ? class_set_open(&options, error) : NULL;
    return classes ? inspector_new(classes, &(InspectorOptions){0}, picture, false, error) : NULL;
}

/* Its buttons are in the picture, so the page has none of a run's. */
static void describe(Perspective *perspective, cJSON *state) {
    static const char *const lists[] = {"views", "transport", "menu", "panels", "formats", "outline"};
    const Inspection *inspection = inspector_inspection(perspective);
    g_autofree char *badge = inspection_badge(inspection), *sentence = inspection_sentence(inspection),
                    *verdict = class_verdict_sentence(&inspection->verdict);
    cJSON_AddStringToObject(state, "name", inspector_class_name(perspective));
    cJSON_AddStringToObject(state, "flags", "");
    cJSON_AddStringToObject(state, "badge", badge);
    cJSON_AddStringToObject(state, "sentence", sentence);
    cJSON_ReplaceItemInObject(state, "notice", cJSON_CreateString(verdict));
    cJSON_AddFalseToObject(state, "isRunning");
    cJSON_AddNullToObject(state, "timeline");
    cJSON_AddNullToObject(state, "record");
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) cJSON_AddArrayToObject(state, lists[i]);
}

const ContentType class_content = {"run", open_classes, describe, .claims = claims};
