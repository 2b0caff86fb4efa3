#include "ui/draw/theme.h"

#include <cJSON.h>

static bool read_color(const cJSON *parent, const char *name, Color *color) {
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(parent, name));
    if (!text || !g_regex_match_simple("^#([[:xdigit:]]{2}){3,4}$", text, 0, 0)) return false;
    uint64_t bits = g_ascii_strtoull(text + 1, NULL, 16);
    if (strlen(text) == strlen("#rrggbb")) bits = bits << 8 | 0xff;
    *color = (Color){(uint8_t)(bits >> 24), (uint8_t)(bits >> 16), (uint8_t)(bits >> 8), (uint8_t)bits};
    return true;
}

static bool read_tone(const cJSON *root, const char *name, Tone *tone) {
    const cJSON *pair = cJSON_GetObjectItemCaseSensitive(root, name);
    return read_color(pair, "ink", &tone->ink) && read_color(pair, "wash", &tone->wash);
}

/* The name of the first entry that is missing or wrong, or NULL. */
static const char *read_entries(const cJSON *root, Theme *theme) {
#define READ_COLOR(name) \
    if (!read_color(root, #name, &theme->name)) return #name;
#define READ_TONE(name) \
    if (!read_tone(root, #name, &theme->name)) return #name;
    THEME_COLORS(READ_COLOR)
    THEME_TONES(READ_TONE)
    return NULL;
}

bool theme_load(const char *path, Theme *theme, Error *error) {
    g_autofree char *text = NULL;
    g_autoptr(GError) failure = NULL;
    if (!g_file_get_contents(path, &text, NULL, &failure))
        return error_set(error, _("A theme is missing: %s. Restore it, or run make if jvmscope was moved."),
                         failure->message);
    cJSON *root = cJSON_Parse(text);
    if (!root) return error_set(error, _("The theme %s is not valid JSON. Correct or restore it."), path);
    const char *wrong = read_entries(root, theme);
    cJSON_Delete(root);
    return !wrong ||
           error_set(error, _("In the theme %s, \"%s\" needs colours written as #rrggbb."), path, wrong);
}
