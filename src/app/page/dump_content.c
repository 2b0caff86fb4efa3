/* A heap dump in the page. */
#include "app/page/content.h"
#include "inspector/dump_browser.h"
#include "model/json/parts.h"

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
    DumpPanel shown = dump_browser_panel(perspective);
    for (DumpPanel panel = 0; shown != DUMP_ALL_PANELS && panel < DUMP_ALL_PANELS; panel++) {
        cJSON *tab = json_append_object(cJSON_GetObjectItem(state, "panels"));
        cJSON_AddStringToObject(tab, "label", dump_panel_title(dump_browser_browsing(perspective), panel));
        cJSON_AddBoolToObject(tab, "isChosen", panel == shown);
    }
}

static void receive(Perspective *perspective, const char *type, const cJSON *message,
                    G_GNUC_UNUSED double now) {
    if (g_str_equal(type, "panel"))
        dump_browser_choose_panel(perspective,
                                  (DumpPanel)CLAMP(message_number(message, "index"), 0, DUMP_VALUES));
}

const ContentType dump_content = {"run", open_dump, describe, receive, claims};
