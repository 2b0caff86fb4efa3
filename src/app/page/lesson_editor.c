#include "app/page/lesson_editor.h"

#include "lessons/editor/editor.h"
#include "replay/program/files.h"

static Perspective *editor, *waiting;

Perspective *page_editor(void) {
    return editor;
}

static void close_editor(Perspective **which) {
    if (*which) (*which)->type->free(*which);
    *which = NULL;
}

/* Other JSON is a program's data. */
static const char *find_lesson(const cJSON *request) {
    const cJSON *files = json_member(request, "files");
    for (const cJSON *name = json_first(files); name; name = json_next(files, name)) {
        g_auto(Error) error = {0};
        g_autoptr(JsonFile) file = files_has_ending(name->valuestring, ".json")
                                       ? json_file_read(name->valuestring, LESSON_MOST_BYTES, &error)
                                       : NULL;
        if (file && json_member(file->root, "stops") && json_member(file->root, "title"))
            return name->valuestring;
    }
    return NULL;
}

void page_editor_toggle(ActionKind kind, Perspective **run, const cJSON *request,
                        const PictureOptions *picture) {
    if (editor) {
        close_editor(&editor);
        (*run)->type->resize(*run, picture->width, picture->height);
        return;
    }
    g_auto(Error) error = {0};
    const char *lesson = find_lesson(request);
    editor = lesson ? editor_open(run, lesson, 0, NULL, picture, &error)
                    : editor_new(run, kind == ACTION_ADD_STOP, NULL, picture, &error);
    if (!editor) view_complain((*run)->type->front(*run).view, error.message);
}

void page_editor_leave_run(void) {
    if (!editor) return;
    editor_rescue(editor);
    editor_set_run(editor, NULL);
    waiting = g_steal_pointer(&editor);
}

void page_editor_enter_run(Perspective **run, bool is_edited) {
    if (!is_edited) close_editor(&waiting);
    editor = g_steal_pointer(&waiting);
    if (editor) editor_set_run(editor, run);
}
