#include "workbench/settings.h"

#include "export/output_file.h"
#include "platform/files.h"

#include <cJSON.h>
#include <glib/gstdio.h>

#define MOST_SETTINGS_BYTES (1 * MB)

enum { SETTINGS_VERSION = 1 };

/* ---- The file ---- */

/* A link, as to a folder of dotfiles, is followed and not replaced. */
static char *settings_path(void) {
    g_autofree char *path = g_build_filename(g_get_user_config_dir(), "jvmscope", "settings.json", NULL);
    char *target = host_real_path(path);
    return target ? target : g_steal_pointer(&path);
}

static bool set_aside(const char *path, Error *notice) {
    g_autofree char *kept = g_strconcat(path, ".damaged", NULL);
    for (int number = 2; g_file_test(kept, G_FILE_TEST_EXISTS); number++) {
        g_free(kept);
        kept = g_strdup_printf("%s.damaged-%d", path, number);
    }
    if (g_rename(path, kept) != 0) return false;
    error_set(notice, _("The settings were damaged, so the defaults are used. The old file is kept as %s."),
              kept);
    return true;
}

/* NULL if there is a file that must be left alone. */
static cJSON *read_tree(const char *path, Error *notice) {
    GStatBuf status;
    g_autofree char *text = NULL;
    if (g_stat(path, &status) != 0) return cJSON_CreateObject();
    if (!S_ISREG(status.st_mode) || (size_t)status.st_size > MOST_SETTINGS_BYTES ||
        !g_file_get_contents(path, &text, NULL, NULL))
        return NULL;
    cJSON *root = cJSON_ParseWithOpts(text, NULL, true);
    if (cJSON_IsObject(root)) return root;
    cJSON_Delete(root);
    return set_aside(path, notice) ? cJSON_CreateObject() : NULL;
}

/* It takes over the value. */
static void remember(const char *name, cJSON *value) {
    g_auto(Error) notice = {0};
    g_autofree char *path = settings_path();
    cJSON *root = read_tree(path, &notice);
    if (!root) {
        cJSON_Delete(value);
        return;
    }
    if (!cJSON_HasObjectItem(root, "version")) cJSON_AddNumberToObject(root, "version", SETTINGS_VERSION);
    cJSON_DeleteItemFromObject(root, name);
    cJSON_AddItemToObject(root, name, value);
    char *text = cJSON_Print(root);
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));
    output_file_save_private(path, bytes);
    cJSON_Delete(root);
}

/* ---- Its entries ---- */

static const char *text_of(const cJSON *parent, const char *name) {
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItem(parent, name));
    return text ? text : "";
}

Settings settings_read(Error *notice) {
    g_autofree char *path = settings_path();
    cJSON *root = read_tree(path, notice);
    double zoom = cJSON_GetNumberValue(cJSON_GetObjectItem(root, "zoom"));
    Settings settings = {.is_dark = g_str_equal(text_of(root, "theme"), "dark"),
                         .knows_keys = cJSON_IsTrue(cJSON_GetObjectItem(root, "knows_keys")),
                         .zoom = zoom >= LEAST_WINDOW_ZOOM && zoom <= MOST_WINDOW_ZOOM ? zoom : 1,
                         .language = language_named(text_of(root, "language"))};
    for (Course course = 0; course < COURSE_COUNT; course++)
        if (g_str_equal(text_of(root, "course"), course_info(course)->name)) settings.course = course;
    const cJSON *recent = cJSON_GetObjectItem(root, "recent"), *file;
    cJSON_ArrayForEach(file, recent) {
        if (settings.recent_count < MOST_RECENT_FILES &&
            g_file_test(text_of(file, "path"), G_FILE_TEST_IS_REGULAR))
            settings.recent[settings.recent_count++] =
                (RecentFile){g_strdup(text_of(file, "path")), g_strdup(text_of(file, "flags"))};
    }
    cJSON_Delete(root);
    return settings;
}

void settings_clear(Settings *settings) {
    for (size_t i = 0; i < settings->recent_count; i++) {
        g_free(settings->recent[i].path);
        g_free(settings->recent[i].flags);
    }
    settings->recent_count = 0;
}

void settings_remember_theme(bool is_dark) {
    remember("theme", cJSON_CreateString(is_dark ? "dark" : "light"));
}

void settings_remember_zoom(double zoom) {
    remember("zoom", cJSON_CreateNumber(zoom));
}

void settings_remember_language(Language language) {
    remember("language", cJSON_CreateString(language_code(language)));
}

void settings_remember_course(Course course) {
    remember("course", cJSON_CreateString(course_info(course)->name));
}

void settings_remember_knowing_keys(void) {
    remember("knows_keys", cJSON_CreateTrue());
}

static void add_file(cJSON *list, const char *path, const char *flags) {
    cJSON *file = cJSON_CreateObject();
    cJSON_AddStringToObject(file, "path", path);
    cJSON_AddStringToObject(file, "flags", flags);
    cJSON_AddItemToArray(list, file);
}

void settings_remember_file(const char *path, const char *flags) {
    g_auto(Error) notice = {0};
    g_auto(Settings) settings = settings_read(&notice);
    cJSON *list = cJSON_CreateArray();
    add_file(list, path, flags);
    for (size_t i = 0; i < settings.recent_count && cJSON_GetArraySize(list) < MOST_RECENT_FILES; i++)
        if (!g_str_equal(settings.recent[i].path, path))
            add_file(list, settings.recent[i].path, settings.recent[i].flags);
    remember("recent", list);
}
