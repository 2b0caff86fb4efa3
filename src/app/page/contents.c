#include "app/page/content.h"

extern const ContentType run_content, lesson_content;

const ContentType *content_named(const char *name) {
    static const ContentType *const contents[] = {&run_content, &lesson_content};
    for (size_t i = 0; i < G_N_ELEMENTS(contents); i++)
        if (g_str_equal(contents[i]->name, name)) return contents[i];
    return NULL;
}
