#include "app/page/content.h"

const ContentType *content_for(const cJSON *request) {
    static const ContentType *const contents[] = {&dump_content, &class_content, &run_content,
                                                  &lesson_content};
    for (size_t i = 0; i < G_N_ELEMENTS(contents); i++) {
        const ContentType *content = contents[i];
        if (g_str_equal(content->name, message_text(request, "content")) &&
            (!content->claims || content->claims(request)))
            return content;
    }
    return NULL;
}

void describe_without_run(cJSON *state, const char *name, const char *badge, const char *sentence) {
    static const char *const lists[] = {"views", "transport", "menu", "panels", "formats", "outline"};
    cJSON_AddStringToObject(state, "name", name);
    cJSON_AddStringToObject(state, "flags", "");
    cJSON_AddStringToObject(state, "badge", badge);
    cJSON_AddStringToObject(state, "sentence", sentence);
    cJSON_AddFalseToObject(state, "isRunning");
    cJSON_AddNullToObject(state, "timeline");
    cJSON_AddNullToObject(state, "record");
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) cJSON_AddArrayToObject(state, lists[i]);
}
