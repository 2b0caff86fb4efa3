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

static void describe(Perspective *perspective, cJSON *state) {
    const Inspection *inspection = inspector_inspection(perspective);
    g_autofree char *badge = inspection_badge(inspection), *sentence = inspection_sentence(inspection),
                    *verdict = class_verdict_sentence(&inspection->verdict);
    describe_without_run(state, inspector_class_name(perspective), badge, sentence);
    cJSON_ReplaceItemInObject(state, "notice", cJSON_CreateString(verdict));
}

const ContentType class_content = {"run", open_classes, describe, .claims = claims};
