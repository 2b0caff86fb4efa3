#include "app/page/content.h"

const ContentType *content_for(const cJSON *request) {
    static const ContentType *const contents[] = {&class_content, &run_content, &lesson_content};
    for (size_t i = 0; i < G_N_ELEMENTS(contents); i++) {
        const ContentType *content = contents[i];
        if (g_str_equal(content->name, message_text(request, "content")) &&
            (!content->claims || content->claims(request)))
            return content;
    }
    return NULL;
}
