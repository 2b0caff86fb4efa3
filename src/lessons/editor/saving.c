/* A lesson is saved as a folder, or in a browser downloaded as a zip of that. Whatever fails, the draft
 * stays. */
#include "lessons/editor/editor_state.h"

#include "export/output_file.h"
#include "platform/files.h"
#include "platform/task.h"

#define NO_ACTION ((Action){.kind = ACTION_NONE})
#define ENDING ".json"

bool editor_is_unsaved(const Perspective *perspective) {
    const Editor *editor = (const Editor *)perspective;
    return draft_count(editor->draft) && !editor->is_given_up &&
           g_strcmp0(editor->draft->text, editor->saved_text) != 0;
}

const char *editor_path(const Perspective *perspective) {
    return ((const Editor *)perspective)->path;
}

/* ---- Names ---- */

static char *name_for_folder(const Editor *editor) {
    if (!editor->origin.program) return files_stem(editor->draft->path);
    g_autofree char *title = draft_text(editor->draft, NO_STOP, (TextPlace){.kind = TEXT_TITLE});
    g_autoptr(GRegex) others = g_regex_new("[^\\p{L}\\p{N}]+", 0, 0, NULL);
    g_autofree char *words = g_regex_replace_literal(others, title, -1, 0, " ", 0, NULL);
    g_autofree char *name = g_utf8_substring(words, 0, MIN(g_utf8_strlen(words, -1), 40));
    return *g_strstrip(name) ? g_strdup(g_strdelimit(name, " ", '-')) : g_strdup("lesson");
}

/* One that is not there yet. */
static char *free_folder(const char *parent, const char *name) {
    char *path = g_build_filename(parent, name, NULL);
    for (unsigned number = 2; g_file_test(path, G_FILE_TEST_EXISTS); number++) {
        g_free(path);
        path = g_strdup_printf("%s" G_DIR_SEPARATOR_S "%s-%u", parent, name, number);
    }
    return path;
}

static char *path_in(const char *folder) {
    g_autofree char *name = g_path_get_basename(folder);
    return g_strconcat(folder, G_DIR_SEPARATOR_S, name, ENDING, NULL);
}

/* ---- Writing ---- */

static void copy_file(void *name, void *bytes, void *bundle) {
    g_hash_table_insert(bundle, g_strdup(name), g_bytes_ref(bytes));
}

/* All that has to be written for it to be at that path. */
static Bundle *bundle_for(const Editor *editor, const char *path, Error *error) {
    g_autoptr(GHashTable) bundle = bundle_new();
    g_autofree char *home = g_path_get_dirname(editor->draft->path), *folder = g_path_get_dirname(path),
                    *name = g_path_get_basename(path);
    g_hash_table_foreach(editor->files, copy_file, bundle);
    bool moves = !editor->origin.program && !g_str_equal(home, folder);
    if (moves && !bundle_add_named(bundle, editor->draft->now.root, home, error)) return NULL;
    bundle_put_text(bundle, name, editor->draft->text);
    return g_steal_pointer(&bundle);
}

static bool write_to(Editor *editor, const char *path, Error *error) {
    g_autoptr(GHashTable) bundle = bundle_for(editor, path, error);
    g_autoptr(GHashTable) written =
        g_strcmp0(path, editor->path) == 0 ? g_hash_table_ref(editor->saved) : bundle_new();
    g_autofree char *folder = g_path_get_dirname(path), *own = g_strdup(path);
    if (!bundle || !bundle_write(bundle, folder, written, error)) return false;
    g_hash_table_unref(editor->saved);
    editor->saved = g_steal_pointer(&written);
    g_free(editor->path);
    editor->path = g_steal_pointer(&own);
    return true;
}

static bool download(const Editor *editor, char **name, Error *error) {
    g_autofree char *stem = name_for_folder(editor), *file = g_strconcat(stem, ".zip", NULL);
    g_autofree char *folder = g_build_filename(g_get_tmp_dir(), stem, NULL), *path = path_in(folder);
    g_autofree char *zip = g_build_filename(g_get_tmp_dir(), file, NULL);
    g_autoptr(GHashTable) bundle = bundle_for(editor, path, error);
    g_autoptr(GBytes) bytes = bundle ? bundle_zip(bundle, stem) : NULL;
    if (!bytes || !output_file_save(zip, bytes, error)) return false;
    editor->screen->options.download(zip);
    *name = g_steal_pointer(&file);
    return true;
}

/* `path` does not count for a download. */
static bool save_as(Editor *editor, const char *path, bool is_unasked) {
    g_auto(Error) error = {0};
    g_autofree char *downloaded = NULL;
    if (!(editor->screen->options.download ? download(editor, &downloaded, &error)
                                           : write_to(editor, path, &error))) {
        editor_tell(editor, error.message, true);
        return false;
    }
    g_free(editor->saved_text);
    editor->saved_text = g_strdup(editor->draft->text);
    g_autofree char *name = g_filename_display_name(downloaded ? downloaded : editor->path);
    g_autofree char *notice = g_strdup_printf(
        is_unasked ? _("The lesson had not been saved, so it is kept as %s") : _("Saved as %s"), name);
    editor_tell(editor, notice, false);
    return true;
}

static void finish_naming(Editor *editor) {
    for (editor_rehearse(editor); draft_needs_naming(editor->draft) && editor->rehearsal;
         editor_rehearse(editor))
        task_sleep(G_TIME_SPAN_MILLISECOND);
}

/* ---- Asking ---- */

void editor_close_sheet(Editor *editor) {
    editor->sheet = SHEET_NONE;
    editor->leaving = ACTION_NONE;
    editor_view(editor)->text_box = NULL;
}

void editor_ask_for_folder(Editor *editor) {
    g_autofree char *parent = HOST_CALL(CALL_ACCESS, .path = ".", .mode = W_OK) == 0
                                  ? g_get_current_dir()
                                  : g_strdup(g_get_home_dir());
    g_autofree char *name = name_for_folder(editor), *folder = free_folder(parent, name),
                    *shown = g_filename_display_name(folder);
    text_box_assign(&editor->box, shown);
    editor->box.label = _("Folder");
    editor_view(editor)->text_box = &editor->box;
    editor->sheet = SHEET_FOLDER;
}

static Action conclude(Editor *editor) {
    Action held = {.kind = editor->leaving};
    editor_close_sheet(editor);
    return held;
}

Action editor_save(Editor *editor) {
    if (editor->leaving) finish_naming(editor);
    bool has_place = editor->path || editor->screen->options.download;
    editor->will_save = has_place && draft_needs_naming(editor->draft);
    if (editor->will_save) return NO_ACTION;
    if (has_place && save_as(editor, editor->path, false)) return conclude(editor);
    if (!editor->screen->options.download) editor_ask_for_folder(editor);
    return NO_ACTION;
}

Action editor_save_in_typed_folder(Editor *editor) {
    g_autofree char *typed = g_strstrip(g_strdup(editor->box.text->str));
    if (!*typed) return NO_ACTION;
    g_autofree char *whole =
        g_str_has_prefix(typed, "~/") ? g_build_filename(g_get_home_dir(), typed + 2, NULL) : g_strdup(typed);
    g_autofree char *place = g_canonicalize_filename(whole, NULL);
    g_autofree char *path = files_has_ending(place, ENDING) ? g_strdup(place) : path_in(place);
    finish_naming(editor);
    return save_as(editor, path, false) ? conclude(editor) : NO_ACTION;
}

Action editor_leave(Editor *editor, ActionKind kind) {
    editor_close_sheet(editor);
    editor_focus(editor, (TextPlace){0}, false);
    if (!editor_is_unsaved(&editor->perspective)) return (Action){.kind = kind};
    g_clear_pointer(&editor_view(editor)->recording.notice, g_free);
    editor->sheet = SHEET_LEAVING;
    editor->leaving = kind;
    return NO_ACTION;
}

const char *editor_rescue(Perspective *perspective) {
    Editor *editor = (Editor *)perspective;
    editor_focus(editor, (TextPlace){0}, false);
    if (!editor_is_unsaved(perspective)) return NULL;
    finish_naming(editor);
    g_autofree char *current = g_get_current_dir(), *stem = name_for_folder(editor),
                    *name = g_strconcat(stem, "-unsaved", NULL);
    const char *const parents[] = {current, g_get_home_dir(), g_get_tmp_dir()};
    for (size_t i = 0; i < G_N_ELEMENTS(parents) && editor_is_unsaved(perspective); i++) {
        g_autofree char *folder = free_folder(parents[i], name), *path = path_in(folder);
        save_as(editor, path, true);
    }
    editor->is_given_up = editor_is_unsaved(perspective);
    fprintf(stderr, "jvmscope: %s\n", editor_view(editor)->recording.notice);
    return editor_view(editor)->recording.notice;
}
