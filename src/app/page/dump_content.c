/* A heap dump in the page. */
#include "app/page/content.h"
#include "inspector/dump_browser.h"

/* The request's only file, if that is a dump; or NULL. */
static const char *dump_of(const cJSON *request) {
    const cJSON *files = cJSON_GetObjectItem(request, "files");
    bool is_alone = cJSON_GetArraySize(files) == 1;
    const char *name = is_alone ? cJSON_GetStringValue(files->child) : NULL;
    return name && dump_is_named(name) ? name : NULL;
}

static bool claims(const cJSON *request) {
    return dump_of(request);
}

static Perspective *open_dump(const cJSON *request, const PictureOptions *picture, Error *error) {
    return dump_browser_new(dump_of(request), picture, error);
}

static void describe(Perspective *perspective, cJSON *state) {
    g_autofree char *sentence = dump_browser_sentence(perspective);
    describe_without_run(state, dump_browser_name(perspective), "HPROF", sentence);
}

const ContentType dump_content = {"run", open_dump, describe, .claims = claims};
