/* What is typed narrows the list. Up to its last slash it is a path, from the folder that is shown. */
#include "workbench/chooser.h"

#include "model/dump/dump.h"
#include "replay/program/project.h"
#include "ui/pages/chooser_page.h"

enum { MOST_NAMES = 20000 };

typedef struct {
    Page page;
    char *folder;
    GArray *places, *rows; /* of FileRow */
    size_t chosen;
    Language language; /* that of the rows */
    Error problem;
} Chooser;

const char *openable_kind(const char *path) {
    if (project_is_at(path) && !g_file_test(path, G_FILE_TEST_IS_DIR)) return _("project");
    if (dump_is_named(path)) return _("heap dump");
    static const char *const kinds[][2] = {{".java", N_("Java source")},
                                           {".class", N_("class file")},
                                           {".jar", N_("jar")},
                                           {".jvms", N_("recording")},
                                           {".json", N_("lesson")}};
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < G_N_ELEMENTS(kinds); i++)
        if (g_ascii_strcasecmp(ending, kinds[i][0]) == 0) return _(kinds[i][1]);
    return NULL;
}

/* ---- Rows ---- */

static void clear_row(void *pointer) {
    FileRow *row = pointer;
    g_free(row->path);
    g_free(row->name);
}

static GArray *rows_new(void) {
    GArray *rows = g_array_new(false, false, sizeof(FileRow));
    g_array_set_clear_func(rows, clear_row);
    return rows;
}

static int folders_first(const void *a, const void *b) {
    const FileRow *first = a, *second = b;
    return !first->kind != !second->kind ? !second->kind - !first->kind
                                         : g_ascii_strcasecmp(first->name, second->name);
}

static bool holds(const char *name, const char *part) {
    g_autofree char *folded_name = g_utf8_casefold(name, -1), *folded_part = g_utf8_casefold(part, -1);
    return strstr(folded_name, folded_part);
}

static void add_rows(GArray *rows, const char *folder, const char *part, Error *problem) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (!listing) error_set(problem, _("This folder cannot be read: %s."), g_strerror(errno));
    for (const char *name; listing && rows->len < MOST_NAMES && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL), *shown = g_filename_display_name(name);
        if ((*name == '.' && *part != '.') || !holds(shown, part)) continue;
        bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
        const char *kind = is_folder ? NULL : openable_kind(path);
        if (!is_folder && !kind) continue;
        FileRow row = {g_steal_pointer(&path), g_steal_pointer(&shown), kind};
        g_array_append_val(rows, row);
    }
    g_array_sort(rows, folders_first);
}

static void add_place(GArray *places, const char *path, const char *name) {
    if (!path || !g_file_test(path, G_FILE_TEST_IS_DIR)) return;
    for (size_t i = 0; i < places->len; i++)
        if (g_str_equal(g_array_index(places, FileRow, i).path, path)) return;
    FileRow place = {g_strdup(path), name ? g_strdup(name) : g_filename_display_basename(path), NULL};
    g_array_append_val(places, place);
}

static void list_places(GArray *places) {
    static const char *const mount_points[] = {"/media", "/run/media"};
    g_autofree char *current = g_get_current_dir();
    g_array_set_size(places, 0);
    add_place(places, g_get_home_dir(), _("Home folder"));
    add_place(places, g_get_user_special_dir(G_USER_DIRECTORY_DESKTOP), NULL);
    add_place(places, g_get_user_special_dir(G_USER_DIRECTORY_DOCUMENTS), NULL);
    add_place(places, g_get_user_special_dir(G_USER_DIRECTORY_DOWNLOAD), NULL);
    add_place(places, current, _("Current folder"));
    add_place(places, "/", _("Computer"));
    for (size_t i = 0; i < G_N_ELEMENTS(mount_points); i++) {
        g_autofree char *drives = g_build_filename(mount_points[i], g_get_user_name(), NULL);
        add_place(places, drives, _("Drives"));
    }
}

/* ---- Moving about ---- */

static GString *typed_of(const Chooser *chooser) {
    return chooser->page.screen->view.input.typed;
}

/* Lists the folder anew, and chooses the first row that has the name, or else starts with it. */
static void list_rows(Chooser *chooser, const char *name) {
    error_clear(&chooser->problem);
    g_array_set_size(chooser->rows, 0);
    add_rows(chooser->rows, chooser->folder, typed_of(chooser)->str, &chooser->problem);
    list_places(chooser->places);
    chooser->language = language_current();
    chooser->chosen = 0;
    for (size_t i = chooser->rows->len; i-- > 0;) {
        const char *own = g_array_index(chooser->rows, FileRow, i).name;
        if (g_ascii_strncasecmp(own, name, strlen(name)) == 0) chooser->chosen = i;
        if (g_str_equal(own, name)) break;
    }
    view_follow(&chooser->page.screen->view);
}

/* The path may be relative to the folder that is shown. */
static void move_to(Chooser *chooser, const char *path) {
    g_autofree char *old = chooser->folder;
    chooser->folder = g_canonicalize_filename(path, old);
}

static void enter(Chooser *chooser, const char *path) {
    g_autofree char *left = g_filename_display_basename(chooser->folder);
    move_to(chooser, path);
    g_string_truncate(typed_of(chooser), 0);
    list_rows(chooser, left);
}

static void follow_typed_text(Chooser *chooser) {
    GString *typed = typed_of(chooser);
    g_string_replace(typed, "\n", "", 0);
    g_string_replace(typed, "\r", "", 0);
    const char *slash = strrchr(typed->str, '/');
    if (slash) {
        g_autofree char *path = g_strndup(typed->str, (size_t)(slash + 1 - typed->str));
        g_autofree char *in_home =
            g_str_has_prefix(path, "~/") ? g_strconcat(g_get_home_dir(), path + 1, NULL) : NULL;
        move_to(chooser, in_home ? in_home : path);
        g_string_erase(typed, 0, (gssize)strlen(path));
    }
    list_rows(chooser, typed->str);
}

static void open_row(Chooser *chooser, size_t index) {
    if (index >= chooser->rows->len) return;
    const FileRow *row = &g_array_index(chooser->rows, FileRow, index);
    if (row->kind)
        option_list_add(&chooser->page.choice->arguments, row->path);
    else
        enter(chooser, row->path);
}

static void move_choice(Chooser *chooser, size_t index) {
    if (index < chooser->rows->len) chooser->chosen = index;
    view_follow(&chooser->page.screen->view);
}

/* False for a key that means what it does on any page. */
static bool press_key(Chooser *chooser, uint32_t key) {
    if (key == KEY_PAGE_UP && chooser->chosen == 0) key = KEY_LEFT; /* which a clicker may lack */
    if (key == KEY_DOWN || key == KEY_PAGE_DOWN)
        move_choice(chooser, chooser->chosen + 1);
    else if (key == KEY_UP || key == KEY_PAGE_UP)
        move_choice(chooser, chooser->chosen - 1);
    else if (key == KEY_HOME || key == KEY_END)
        move_choice(chooser, key == KEY_HOME ? 0 : chooser->rows->len - 1);
    else if (key == KEY_LEFT || (key == KEY_BACKSPACE && !typed_of(chooser)->len))
        enter(chooser, "..");
    else if (key == KEY_RIGHT || (key >= KEY_RIGHT && is_start_key(key)))
        open_row(chooser, chooser->chosen);
    else
        return false;
    return true;
}

static Action handle(Perspective *perspective, Input input, double now) {
    Chooser *chooser = (Chooser *)perspective;
    View *view = &chooser->page.screen->view;
    chooser->page.is_stale = true;
    if (input.kind == INPUT_KEY && !view->input.composed->len && press_key(chooser, input.key))
        return (Action){ACTION_NONE};

    size_t typed_length = view->input.typed->len;
    Action action = page_handle(&chooser->page, input, now);
    view->input.is_typing = true;
    if (view->input.typed->len != typed_length) follow_typed_text(chooser);
    if (action.kind != ACTION_PAGE) return action;
    if (action.subject == CHOOSER_ROW)
        open_row(chooser, (size_t)action.index);
    else if (action.subject == CHOOSER_UP)
        enter(chooser, "..");
    else if ((size_t)action.index < chooser->places->len)
        enter(chooser, g_array_index(chooser->places, FileRow, action.index).path);
    return action;
}

/* ---- The perspective ---- */

static bool update(Perspective *perspective, double now) {
    Chooser *chooser = (Chooser *)perspective;
    if (!page_is_due(&chooser->page, now)) return false;
    if (chooser->language != language_current()) list_rows(chooser, "");
    g_autofree char *folder = g_filename_display_name(chooser->folder);
    ChooserPage page = {folder, chooser->places, chooser->rows, chooser->chosen, chooser->problem.message};
    Scene scene = screen_scene(chooser->page.screen);
    chooser_page_draw(&scene, screen_bounds(chooser->page.screen), &page);
    page_keep(&chooser->page, &scene);
    screen_paint(chooser->page.screen, chooser->page.picture);
    return true;
}

static char *title(G_GNUC_UNUSED const Perspective *perspective) {
    return g_strdup(_("Open - jvmscope"));
}

static void free_chooser(Perspective *perspective) {
    Chooser *chooser = (Chooser *)perspective;
    g_array_unref(chooser->places);
    g_array_unref(chooser->rows);
    g_free(chooser->folder);
    error_clear(&chooser->problem);
    page_clear(&chooser->page);
    g_free(chooser);
}

Perspective *chooser_new(const PictureOptions *options, const char *folder, Choice *choice, Error *error) {
    static const PerspectiveType type = {
        page_resize, handle, update, page_next_update, page_front, title, .free = free_chooser};
    Page page;
    if (!page_init(&page, &type, options, choice, error)) return NULL;
    page.screen->view.input.is_typing = true;
    Chooser *chooser = g_new(Chooser, 1);
    *chooser = (Chooser){page, g_canonicalize_filename(folder, NULL), rows_new(), rows_new(), .chosen = 0};
    list_rows(chooser, "");
    return &chooser->page.perspective;
}
