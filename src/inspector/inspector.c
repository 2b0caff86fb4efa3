/* The inspector as a perspective: what keys and clicks do to an Inspection. */
#include "inspector/inspector.h"

#include "ui/class_file/class_file_page.h"

#define MOTION_TIME 0.15

typedef struct {
    Perspective perspective;
    Screen *screen;
    Animation shown;
    ClassSet *classes;
    GHashTable *opened; /* Inspections by name, so that no change is lost by looking at another class */
    Inspection *inspection;
    const char *name;
    GPtrArray *matches;
    size_t chosen_match;
    char *notice;
    bool can_close, is_stale, has_moved;
    double last_update;
} Inspector;

static void tell(Inspector *inspector, char *notice) {
    g_free(inspector->notice);
    inspector->notice = notice;
}

/* ---- Choosing a class ---- */

static Finder *finder_of(const Inspector *inspector) {
    return &inspector->screen->view.debugging.finder;
}

static bool open_class(Inspector *inspector, const InspectorOptions *options, Error *error) {
    void *name, *inspection;
    if (!g_hash_table_lookup_extended(inspector->opened, options->class_name, &name, &inspection)) {
        if (!(inspection = inspection_open(inspector->classes, options, error))) return false;
        g_hash_table_insert(inspector->opened, name = g_strdup(options->class_name), inspection);
    }
    inspector->name = name;
    inspector->inspection = inspection;
    return true;
}

static void list_matches(Inspector *inspector) {
    const GPtrArray *names = class_set_names(inspector->classes);
    g_autofree char *part = g_utf8_casefold(finder_of(inspector)->text->str, -1);
    g_ptr_array_set_size(inspector->matches, 0);
    inspector->chosen_match = 0;
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *name = g_utf8_casefold(names->pdata[i], -1);
        if (!strstr(name, part)) continue;
        if (!*part && g_str_equal(names->pdata[i], inspector->name)) inspector->chosen_match = i;
        g_ptr_array_add(inspector->matches, names->pdata[i]);
    }
    view_follow(&inspector->screen->view);
}

static void open_finder(Inspector *inspector) {
    finder_of(inspector)->is_open = true;
    g_string_truncate(finder_of(inspector)->text, 0);
    list_matches(inspector);
}

static void choose_match(Inspector *inspector, size_t index) {
    if (index >= inspector->matches->len) return;
    finder_of(inspector)->is_open = false;
    g_auto(Error) error = {0};
    if (!open_class(inspector, &(InspectorOptions){.class_name = inspector->matches->pdata[index]}, &error))
        tell(inspector, g_strdup(error.message));
}

/* False for a key that edits the text. */
static bool press_in_finder(Inspector *inspector, uint32_t key) {
    size_t next = inspector->chosen_match + (key == KEY_DOWN) - (key == KEY_UP);
    if (next < inspector->matches->len) inspector->chosen_match = next;
    if (key == KEY_ENTER) choose_match(inspector, inspector->chosen_match);
    return key == KEY_DOWN || key == KEY_UP || key == KEY_ENTER;
}

/* ---- Within a class ---- */

static void save(Inspector *inspector) {
    g_auto(Error) error = {0};
    g_autofree char *path = inspection_save(inspector->inspection, inspector->name, &error);
    void (*download)(const char *path) = inspector->screen->options.download;
    if (path && download) download(path);
    g_autofree char *place = !path      ? NULL
                             : download ? g_path_get_basename(path)
                                        : g_canonicalize_filename(path, NULL);
    tell(inspector, path ? g_strdup_printf(_("The copy is saved as %s."), place) : g_strdup(error.message));
}

static void move(Inspection *inspection, int way) {
    if (inspection->method >= 0 && (way > 0 || inspection->verification.step > 0))
        inspection_verify(inspection, inspection->method, inspection->verification.step + (uint32_t)way);
    else if (inspection->method < 0 && (way > 0 || inspection->offset > 0))
        inspection_select_byte(inspection, inspection->offset + (uint32_t)way);
}

static void move_by_row(Inspection *inspection, int way) {
    if (inspection->method < 0) {
        size_t row = inspection_row(inspection) + (size_t)way;
        if (row < inspection->rows->len) inspection_select(inspection, inspection->rows->pdata[row]);
        return;
    }
    const ClassFile *file = inspection->verdict.file;
    int method = inspection->method + way;
    while (method >= 0 && method < file->method_count && !file->methods[method].code) method += way;
    if (method >= 0 && method < file->method_count) inspection_verify(inspection, method, 0);
}

static void move_to_end(Inspection *inspection, uint32_t end) {
    if (inspection->method >= 0)
        inspection_verify(inspection, inspection->method, end);
    else
        inspection_select_byte(inspection, end);
}

static void show_verifier(Inspection *inspection) {
    int method = inspection_likely_method(inspection);
    const ClassItem *instruction = item_enclosing(&inspection->structure, inspection->item, FORM_INSTRUCTION);
    if (method < 0 || inspection->method >= 0) return;
    if (!instruction || !inspection_verify_at(inspection, method, instruction->ordinal))
        inspection_verify(inspection, method, 0);
}

static void carry_out(Inspector *inspector, InspectVerb verb, uint32_t index) {
    Inspection *inspection = inspector->inspection;
    const Structure *structure = &inspection->structure;
    bool has_byte = inspection->method < 0 && item_covers(inspection->item, inspection->offset);
    switch (verb) {
    case INSPECT_BYTE: inspection_select_byte(inspection, index); break;
    case INSPECT_ITEM: inspection_select(inspection, structure_item(structure, index)); break;
    case INSPECT_FOLD: inspection_toggle(inspection, structure_item(structure, index)); break;
    case INSPECT_LINK: inspection_follow(inspection, structure_item(structure, index)); break;
    case INSPECT_METHOD: inspection_verify(inspection, (int)index, 0); break;
    case INSPECT_PC: inspection_verify_at(inspection, inspection->method, index); break;
    case INSPECT_CLASS: choose_match(inspector, index); break;
    case INSPECT_BYTES: inspection_show_bytes(inspection); break;
    case INSPECT_VERIFIER: show_verifier(inspection); break;
    case INSPECT_FAULT: inspection_verify(inspection, inspection->verdict.method, UINT32_MAX); break;
    case INSPECT_UNDO: inspection_undo(inspection); break;
    case INSPECT_LESS:
    case INSPECT_MORE:
        inspection->is_half_typed = false;
        if (has_byte)
            inspection_change(inspection,
                              inspection->copy[inspection->offset] + (verb == INSPECT_MORE ? 1 : -1));
        break;
    case INSPECT_SAVE: save(inspector); break;
    case INSPECT_FIND: open_finder(inspector); break;
    case INSPECT_NEXT: move(inspection, 1); break;
    case INSPECT_PREVIOUS: move(inspection, -1); break;
    }
}

/* What was clicked stays under the pointer, and the other panel follows it. */
static void click(Inspector *inspector, Action action) {
    View *view = &inspector->screen->view;
    Pane clicked = action.subject == INSPECT_BYTE                                     ? PANE_BYTES
                   : action.subject == INSPECT_ITEM || action.subject == INSPECT_FOLD ? PANE_PAGE
                                                                                      : PANE_COUNT;
    carry_out(inspector, (InspectVerb)action.subject, (uint32_t)action.index);
    view_follow(view);
    if (clicked != PANE_COUNT)
        view->scrolls[clicked] = (Scroll){true, inspector->shown.picture->panes[clicked].offset};
}

/* False for a key that means what it does in a run. */
static bool press(Inspector *inspector, uint32_t key) {
    Inspection *inspection = inspector->inspection;
    bool shows_bytes = inspection->method < 0;
    int digit = key < 128 ? g_ascii_xdigit_value((char)key) : -1;
    if (digit >= 0 && shows_bytes)
        inspection_type_digit(inspection, (uint8_t)digit);
    else if (key == 'u' || key == (KEY_CONTROL | 'z'))
        inspection_undo(inspection);
    else if (key == 'v')
        carry_out(inspector, shows_bytes ? INSPECT_VERIFIER : INSPECT_BYTES, 0);
    else if (key == KEY_BACKSPACE && shows_bytes)
        inspection_go_back(inspection);
    else if (key == KEY_ENTER && shows_bytes)
        (inspection_link(inspection, inspection->item) ? inspection_follow
                                                       : inspection_toggle)(inspection, inspection->item);
    else
        return false;
    return true;
}

static void act(Inspector *inspector, Action action) {
    Inspection *inspection = inspector->inspection;
    switch (action.kind) {
    case ACTION_STEP: move(inspection, 1); break;
    case ACTION_BACK: move(inspection, -1); break;
    case ACTION_LINE: move_by_row(inspection, 1); break;
    case ACTION_LINE_BACK: move_by_row(inspection, -1); break;
    case ACTION_START: move_to_end(inspection, 0); break;
    case ACTION_END: move_to_end(inspection, UINT32_MAX); break;
    case ACTION_FASTER: carry_out(inspector, INSPECT_MORE, 0); break;
    case ACTION_SLOWER: carry_out(inspector, INSPECT_LESS, 0); break;
    case ACTION_SAVE: save(inspector); break;
    case ACTION_FIND:
    case ACTION_SOURCES: open_finder(inspector); break;
    case ACTION_THEME:
    case ACTION_ZOOM_IN:
    case ACTION_ZOOM_OUT:
    case ACTION_ZOOM_RESET:
    case ACTION_FULL_SCREEN: screen_apply(inspector->screen, action); break;
    default: return;
    }
    view_follow(&inspector->screen->view);
}

static void draw(Inspector *inspector, double now);

static Action handle(Perspective *perspective, Input input, double now) {
    Inspector *inspector = (Inspector *)perspective;
    View *view = &inspector->screen->view;
    Finder *finder = finder_of(inspector);
    if (inspector->has_moved || !inspector->shown.picture) draw(inspector, now); /* its zones name items */
    screen_note_input(inspector->screen, input.kind, now);
    inspector->is_stale = true;
    inspector->has_moved = input.kind == INPUT_KEY || input.kind == INPUT_PRESS ||
                           input.kind == INPUT_ACTION || input.kind == INPUT_TEXT;
    if (inspector->has_moved) tell(inspector, NULL);
    uint32_t key = input.key & ~KEY_SHIFT;
    if (input.kind == INPUT_KEY && !view->input.composed->len &&
        (finder->is_open ? press_in_finder : press)(inspector, key)) {
        view_follow(view);
        return (Action){ACTION_NONE};
    }

    size_t typed = finder->text->len;
    Action action = input_interpret(input, view, inspector->shown.picture, screen_scale(inspector->screen));
    if (finder->text->len != typed) list_matches(inspector);
    if (action.kind == ACTION_CLOSE && (finder->is_open || !inspector->can_close)) {
        finder->is_open = false;
        return (Action){ACTION_NONE};
    }
    if (action.kind == ACTION_PAGE)
        click(inspector, action);
    else
        act(inspector, action);
    return action.kind == ACTION_CLASS_FILE && inspector->can_close ? (Action){.kind = ACTION_CLOSE} : action;
}

/* ---- The perspective ---- */

/* As the last picture has it, which is only of use while the items are the same. */
static const ClassItem *pointed_item(const Inspector *inspector) {
    const Pointer *pointer = &inspector->screen->view.pointer;
    const Structure *structure = &inspector->inspection->structure;
    if (inspector->has_moved || !inspector->shown.picture || !pointer->is_present) return NULL;
    Action action = picture_action_at(inspector->shown.picture, pointer->position);
    if (action.kind != ACTION_PAGE || action.subject > INSPECT_LINK) return NULL;
    return action.subject == INSPECT_BYTE ? structure_leaf_at(structure, (uint32_t)action.index)
                                          : structure_item(structure, (uint32_t)action.index);
}

static void draw(Inspector *inspector, double now) {
    Screen *screen = inspector->screen;
    ClassFilePage page = {
        inspector->inspection, inspector->name,         class_set_names(inspector->classes)->len,
        inspector->matches,    inspector->chosen_match, pointed_item(inspector),
        inspector->notice,     inspector->can_close,    .is_compact = screen->options.display->is_compact};
    Scene scene = screen_scene(screen);
    class_file_page_draw(&scene, screen_bounds(screen), &page);
    bool glides = inspector->has_moved && inspector->inspection->method >= 0;
    animation_show(&inspector->shown, page_end(&scene), 0, now, glides ? MOTION_TIME : 0);
    inspector->is_stale = inspector->has_moved = false;
}

static bool update(Perspective *perspective, double now) {
    Inspector *inspector = (Inspector *)perspective;
    inspector->last_update = now;
    if (screen_pointer_settles(inspector->screen, now) || inspector->is_stale) draw(inspector, now);
    return screen_animate(inspector->screen, &inspector->shown, now);
}

static double next_update(const Perspective *perspective) {
    const Inspector *inspector = (const Inspector *)perspective;
    if (inspector->is_stale || inspector->shown.needs_paint) return 0;
    return inspector->shown.previous ? inspector->last_update + FRAME_TIME : inspector->screen->help_time;
}

static void resize(Perspective *perspective, int width, int height) {
    Inspector *inspector = (Inspector *)perspective;
    screen_resize(inspector->screen, width, height);
    animation_end_motion(&inspector->shown);
    inspector->is_stale = true;
}

static Front front(const Perspective *perspective) {
    const Inspector *inspector = (const Inspector *)perspective;
    return inspector->shown.picture
               ? front_of(inspector->screen, inspector->shown.picture)
               : (Front){inspector->screen->canvas, &inspector->screen->view, .can_click = false};
}

static char *title(const Perspective *perspective) {
    const Inspector *inspector = (const Inspector *)perspective;
    g_autofree char *badge = inspection_badge(inspector->inspection);
    return g_strdup_printf("%s.class - %s - jvmscope", inspector->name, badge);
}

static void free_inspector(Perspective *perspective) {
    Inspector *inspector = (Inspector *)perspective;
    animation_clear(&inspector->shown);
    screen_free(inspector->screen);
    g_hash_table_unref(inspector->opened);
    g_ptr_array_unref(inspector->matches);
    class_set_free(inspector->classes);
    g_free(inspector->notice);
    g_free(inspector);
}

Perspective *inspector_new(ClassSet *classes, const InspectorOptions *options, const PictureOptions *picture,
                           bool can_close, Error *error) {
    static const PerspectiveType type = {
        resize, handle, update, next_update, front, title, .free = free_inspector};
    PictureOptions plain = *picture;
    plain.panel = 0;
    plain.view = VIEW_OVERVIEW;
    Inspector *inspector = g_new(Inspector, 1);
    *inspector =
        (Inspector){{&type},
                    screen_new(&plain, error),
                    .classes = classes,
                    .opened = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, inspection_free),
                    .matches = g_ptr_array_new(),
                    .can_close = can_close,
                    .is_stale = true};
    InspectorOptions named = *options;
    if (!named.class_name) named.class_name = class_set_first(classes);
    if (inspector->screen && open_class(inspector, &named, error)) return &inspector->perspective;
    free_inspector(&inspector->perspective);
    return NULL;
}

Perspective *inspector_of_run(const Perspective *run, ClassId class, const PictureOptions *picture,
                              Error *error) {
    const Model *model = run->type->model(run);
    const ModelClass *opened = id_list_get(model->metaspace.classes, class);
    ClassSet *classes = class_set_of_run(model, opened && opened->file ? opened : model_source_class(model),
                                         run->type->options(run)->jdk);
    if (!classes) error_set(error, _("No class of the program has been loaded yet."));
    return classes ? inspector_new(classes, &(InspectorOptions){0}, picture, true, error) : NULL;
}

const Inspection *inspector_inspection(const Perspective *perspective) {
    return ((const Inspector *)perspective)->inspection;
}

const char *inspector_class_name(const Perspective *perspective) {
    return ((const Inspector *)perspective)->name;
}
