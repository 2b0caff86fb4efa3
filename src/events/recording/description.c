#include "events/recording/description.h"

#include <cJSON.h>

void description_clear(Description *description) {
    g_free(description->title);
    g_free(description->flags);
    g_free(description->java_command);
}

Description description_copy(const Description *description) {
    Description copy = *description;
    copy.title = g_strdup(copy.title);
    copy.flags = g_strdup(copy.flags);
    copy.java_command = g_strdup(copy.java_command);
    return copy;
}

char *description_to_json(const Description *description) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "title", description->title);
    cJSON_AddStringToObject(json, "flags", description->flags);
    cJSON_AddStringToObject(json, "java_command", description->java_command);
    cJSON_AddBoolToObject(json, "scale_model", description->is_scale_model);
    cJSON_AddBoolToObject(json, "into_library", description->is_into_library);
    char *printed = cJSON_PrintUnformatted(json), *text = g_strdup(printed);
    cJSON_free(printed);
    cJSON_Delete(json);
    return text;
}

/* The command is meant to be pasted into a terminal, where a control character could run it unread. */
static char *one_line(const cJSON *json, const char *name) {
    const char *value = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(json, name));
    char *line = g_utf8_make_valid(value ? value : "", -1);
    for (char *letter = line; *letter; letter++) {
        if (g_ascii_iscntrl(*letter)) *letter = ' ';
    }
    return line;
}

bool description_from_json(Bytes text, Description *description) {
    cJSON *json = cJSON_ParseWithLength((const char *)text.data, text.size);
    bool is_object = cJSON_IsObject(json);
    if (is_object)
        *description =
            (Description){one_line(json, "title"), one_line(json, "flags"), one_line(json, "java_command"),
                          cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(json, "scale_model")),
                          cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(json, "into_library"))};
    cJSON_Delete(json);
    return is_object;
}
