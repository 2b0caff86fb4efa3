/* What the inspector writes: stills, changed copies and JSON. */
#include "export/encode.h"
#include "inspector/inspector.h"
#include "inspector/still.h"
#include "model/class_file/meaning.h"
#include "model/json/json.h"
#include "replay/program/files.h"
#include "ui/class_file/class_file_page.h"

/* It replaces nothing, since what has such a name may be someone's only copy. */
static bool write_copy(const Inspection *inspection, const char *path, Error *error) {
    FILE *file = fopen(path, "wbx");
    bool is_written = file && fwrite(inspection->copy, inspection->structure.bytes.size, 1, file) == 1;
    if (file && fclose(file) == 0 && is_written) return true;
    error_set(error, _("Cannot write %s: %s. Choose another place for it."), path, g_strerror(errno));
    if (file) remove(path);
    return false;
}

/* A JVM finds a class only by the path that its name gives. */
char *inspection_save(const Inspection *inspection, const char *name, Error *error) {
    g_autofree char *folder = NULL, *entry = g_strdelimit(g_strdup(name), ".", '/');
    for (unsigned number = 1; !folder || g_file_test(folder, G_FILE_TEST_EXISTS); number++) {
        g_free(folder);
        folder = g_strdup_printf("changed-%u", number);
    }
    g_autofree char *path = g_strconcat(folder, "/", entry, ".class", NULL),
                    *package = g_path_get_dirname(path);
    g_mkdir_with_parents(package, 0777);
    return write_copy(inspection, path, error) ? g_steal_pointer(&path) : NULL;
}

bool still_write(Screen *screen, Picture *picture, FileFormat format, const char *path, Error *error) {
    g_autoptr(Film) film = film_new(screen, format);
    film_add(film, screen, picture, 0, 0);
    g_autoptr(OutputFile) file = output_file_new(path, NULL, error);
    g_auto(Progress) progress = progress_start();
    return file && export_to_file(film, format, screen, file, &progress, error);
}

static bool write_still(const ClassFilePage *page, const PictureOptions *picture, FileFormat format,
                        const char *path, Error *error) {
    g_autoptr(Screen) screen = screen_new(picture, error);
    if (!screen) return false;
    Scene scene = screen_scene(screen);
    class_file_page_draw(&scene, screen_bounds(screen), page);
    return still_write(screen, page_end(&scene), format, path, error);
}

bool inspector_write(ClassSet *classes, const InspectorOptions *options, const PictureOptions *picture,
                     const char *output, Error *error) {
    bool is_copy = files_has_ending(output, ".class"), is_png = files_has_ending(output, ".png");
    if (!is_copy && !is_png && !files_has_ending(output, ".svg"))
        return error_set_usage(
            error, _("The name %s does not tell a format. End it in .png, .svg or .class."), output);
    g_autoptr(Inspection) inspection = inspection_open(classes, options, error);
    ClassFilePage page = {inspection, options->class_name ? options->class_name : class_set_first(classes),
                          .is_still = true};
    return inspection &&
           (is_copy ? write_copy(inspection, output, error)
                    : write_still(&page, picture, is_png ? FORMAT_PNG : FORMAT_SVG, output, error));
}

/* ---- JSON ---- */

static void add_text(cJSON *object, const char *name, char *text) {
    if (*text) cJSON_AddStringToObject(object, name, text);
    g_free(text);
}

static cJSON *json_of_item(const Structure *structure, const ClassItem *item) {
    cJSON *object = cJSON_CreateObject();
    add_text(object, "name", item_title(structure, item));
    cJSON_AddNumberToObject(object, "offset", item->offset);
    cJSON_AddNumberToObject(object, "size", item->size);
    if (item_is_wrong(structure, item)) cJSON_AddTrueToObject(object, "wrong");
    if (form_has_parts(item->format->form)) {
        cJSON *parts = cJSON_AddArrayToObject(object, "parts");
        for (const ClassItem *part = NULL; (part = item_next_part(structure, item, part));)
            cJSON_AddItemToArray(parts, json_of_item(structure, part));
    } else {
        add_text(object, "value", item_value(structure, item));
        add_text(object, "meaning", item_meaning(structure, item, item->format->form == FORM_TEXT));
    }
    return object;
}

static bool print_class(ClassSet *classes, const InspectorOptions *options, FILE *out, Error *error) {
    g_autoptr(Inspection) inspection = inspection_open(classes, options, error);
    if (!inspection) return false;
    cJSON *class = cJSON_CreateObject();
    cJSON_AddStringToObject(class, "class", options->class_name);
    cJSON_AddItemToObject(class, "error",
                          inspection->verdict.error ? cJSON_CreateString(inspection->verdict.error)
                                                    : cJSON_CreateNull());
    cJSON_AddItemToObject(class, "structure",
                          json_of_item(&inspection->structure, structure_item(&inspection->structure, 0)));
    g_autofree char *text = json_print(class);
    fprintf(out, "%s\n", text);
    return true;
}

bool inspector_print(ClassSet *classes, const InspectorOptions *options, FILE *out, Error *error) {
    InspectorOptions each = *options;
    if (!each.class_name && each.changes) each.class_name = class_set_first(classes);
    if (each.class_name) return print_class(classes, &each, out, error);
    const GPtrArray *names = class_set_names(classes);
    for (guint i = 0; i < names->len; i++) {
        each.class_name = names->pdata[i];
        if (!print_class(classes, &each, out, error)) return false;
    }
    return true;
}
