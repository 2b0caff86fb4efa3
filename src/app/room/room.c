#include "app/room/room.h"

#include "app/data_path.h"
#include "app/java_options.h"
#include "app/room/chooser.h"
#include "app/room/gallery.h"
#include "app/room/settings.h"
#include "ui/pages/page_parts.h"

#define FILE_POLL_TIME 0.3 /* seconds */

struct Room {
    const Options *first; /* those of the command line */
    Options looks;        /* a shallow copy, with the theme, the zoom and the size as they are now */

    /* Each may be NULL. The last that is not is in front, and the others wait. */
    Show *gallery, *opened, *chooser;
    Options *opened_options;
    Choice choice;

    Error problem; /* a banner tells it, or else perhaps the first keys, until the next key or click */
    bool teaches_keys, knows_keys;
    Screen *banner_screen; /* the show's canvas with the banner on it; NULL until one is needed */

    Canvas *blank; /* while the screen is blanked over a program; a lesson does that itself */
    bool is_stale, wants_to_quit;
    double next_look; /* at the program's files */
};

static Show *in_front(const Room *room) {
    return room->chooser ? room->chooser : room->opened ? room->opened : room->gallery;
}

static Front show_front(const Room *room) {
    return in_front(room)->kind->front(in_front(room));
}

static void close_show(Show **show) {
    if (*show) (*show)->kind->free(*show);
    *show = NULL;
}

static void free_options(Options *options) {
    if (options) options_clear(options);
    g_free(options);
}

static void close_opened(Room *room) {
    close_show(&room->chooser);
    close_show(&room->opened);
    g_clear_pointer(&room->opened_options, free_options);
    room->teaches_keys = false;
}

/* ---- Looks ---- */

static void refresh(Room *room) {
    in_front(room)->kind->resize(in_front(room), room->looks.picture.width, room->looks.picture.height);
    room->is_stale = true;
}

void room_resize(Room *room, int width, int height) {
    room->looks.picture.width = width;
    room->looks.picture.height = height;
    g_clear_pointer(&room->blank, canvas_free);
    refresh(room);
}

/* What the command line says holds for this time, and is not remembered. */
static void recall_looks(Room *room) {
    g_auto(Settings) settings = settings_read(&room->problem);
    PictureOptions *picture = &room->looks.picture;
    if (!picture->has_theme) picture->theme = settings.is_dark ? "dark" : "light";
    if (!picture->has_zoom) picture->zoom = settings.zoom;
    if (!room->first->has_language && settings.language < LANGUAGE_COUNT) language_set(settings.language);
    room->knows_keys = settings.knows_keys;
}

static void note_looks(Room *room) {
    const View *view = show_front(room).view;
    PictureOptions *picture = &room->looks.picture;
    const char *theme = view->is_dark ? "dark" : "light";
    if (!g_str_equal(theme, picture->theme)) settings_remember_theme(view->is_dark);
    if (view->zoom != (float)picture->zoom) settings_remember_zoom(view->zoom);
    picture->theme = theme;
    picture->zoom = view->zoom;
    picture->is_full_screen = view->is_full_screen;
}

static void switch_language(Room *room) {
    language_set((language_current() + 1) % LANGUAGE_COUNT);
    settings_remember_language(language_current());
    refresh(room);
}

/* ---- From one show to the next ---- */

static void remember_file(const Options *options) {
    const char *file = options->lesson.names ? options->lesson.names[0] : options->program;
    g_autofree char *path = g_canonicalize_filename(file, NULL), *demos = data_path("classes");
    g_autofree char *folder = g_path_get_dirname(path);
    if (openable_kind(path) && !options->class_path && !g_str_equal(folder, demos) &&
        g_file_test(path, G_FILE_TEST_IS_REGULAR))
        settings_remember_file(path, options->vm_flags->str);
}

/* It takes over the options. If they cannot be opened, all stays as it is. */
static bool open_options(Room *room, Options *options, Error *error) {
    ViewKind view = options->picture.view;
    options->picture = room->looks.picture;
    options->picture.view = view;
    Show *show = show_open(options, error);
    if (!show) {
        free_options(options);
        return false;
    }
    close_opened(room);
    room->opened = show;
    room->opened_options = options;
    room->teaches_keys = !room->knows_keys && !options->lesson.names;
    room->is_stale = true;
    remember_file(options);
    return true;
}

static void open_arguments(Room *room, char *const *arguments) {
    Options *options = g_new(Options, 1);
    if (options_parse_after(options, arguments, room->first, &room->problem))
        open_options(room, options, &room->problem);
    else
        free_options(options);
}

static bool open_copy(Room *room, const Options *base, const char *versus, ViewKind view, Error *error) {
    Options *options = g_new(Options, 1);
    options_copy(options, base);
    options->versus = versus;
    options->picture.view = view;
    return open_options(room, options, error);
}

static bool open_gallery(Room *room, Error *error) {
    if (room->gallery) {
        take_looks(room->gallery->kind->front(room->gallery).view, show_front(room).view);
        gallery_return(room->gallery);
    } else {
        room->gallery = gallery_new(&room->looks, &room->choice, error);
    }
    if (!room->gallery) return false;
    close_opened(room);
    refresh(room);
    return true;
}

/* Without a folder, it starts in that of the latest file. */
static void open_chooser(Room *room, const char *folder) {
    g_auto(Settings) settings = settings_read(&room->problem);
    g_autofree char *usual =
        settings.recent_count ? g_path_get_dirname(settings.recent[0].path) : g_get_current_dir();
    close_show(&room->chooser);
    room->chooser = chooser_new(&room->looks, folder ? folder : usual, &room->choice, &room->problem);
    room->teaches_keys = false;
}

static void close_chooser(Room *room) {
    Show *chooser = g_steal_pointer(&room->chooser);
    take_looks(show_front(room).view, chooser->kind->front(chooser).view);
    close_show(&chooser);
    refresh(room);
}

static void toggle_side_by_side(Room *room) {
    const Show *show = in_front(room);
    if (!show->kind->options) return;
    const Options *options = show->kind->options(show);
    if (options->program_kind == PROGRAM_RECORDING)
        error_set(&room->problem,
                  _("A recording cannot be run with other flags. Open its program to compare two runs."));
    else if (room->opened_options->versus)
        open_copy(room, options, NULL, show_front(room).view->kind, &room->problem);
    else
        open_copy(room, options, "", VIEW_HEAP, &room->problem);
}

void room_open(Room *room, const char *path) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL),
                    *name = g_filename_display_basename(path);
    error_clear(&room->problem);
    room->is_stale = true;
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        open_chooser(room, absolute);
    else if (openable_kind(path))
        open_arguments(room, (char *[]){absolute, NULL});
    else
        error_set(&room->problem,
                  _("%s cannot be opened. Choose a .java, .class, .jar, .jvms or .json file."), name);
}

/* ---- Input ---- */

static void dismiss_banner(Room *room) {
    if (room->teaches_keys && !room->problem.message) {
        settings_remember_knowing_keys();
        room->knows_keys = true;
        room->teaches_keys = false;
        room->is_stale = true;
    }
    room->is_stale |= room->problem.message != NULL;
    error_clear(&room->problem);
}

/* In a program, a clicker's "blank" button blanks, and its "start" button leads out as it has led in. */
static Action press_clicker(Room *room, uint32_t key) {
    if (key == '.' && !view_takes_text(show_front(room).view)) {
        room->blank = canvas_new(room->looks.picture.width, room->looks.picture.height);
        room->is_stale = true;
    }
    return (Action){.kind = (key & ~(uint32_t)KEY_SHIFT) == KEY_F5 ? ACTION_GALLERY : ACTION_NONE};
}

void room_handle(Room *room, Input input, double now) {
    bool is_press = (input.kind == INPUT_KEY && input.key) || input.kind == INPUT_PRESS;
    if (is_press && room->blank) {
        g_clear_pointer(&room->blank, canvas_free);
        room->is_stale = true;
        return;
    }
    if (is_press) dismiss_banner(room);
    Show *show = in_front(room);
    Action action = show->kind->handle(show, input, now);
    note_looks(room);
    if (input.kind == INPUT_KEY && action.kind == ACTION_NONE && show->kind->options)
        action = press_clicker(room, input.key);

    switch (action.kind) {
    case ACTION_QUIT: room->wants_to_quit = true; break;
    case ACTION_LANGUAGE: switch_language(room); break;
    case ACTION_GALLERY: open_gallery(room, &room->problem); break;
    case ACTION_OPEN_FILE: open_chooser(room, NULL); break;
    case ACTION_SIDE_BY_SIDE: toggle_side_by_side(room); break;
    case ACTION_CLOSE:
        if (room->chooser) close_chooser(room);
        break;
    default: break;
    }
    g_auto(GStrv) arguments = g_steal_pointer(&room->choice.arguments);
    if (arguments) open_arguments(room, arguments);
    room->is_stale |= room->problem.message != NULL;
}

/* ---- Output ---- */

static bool has_banner(const Room *room) {
    return room->problem.message || room->teaches_keys;
}

static void paint_banner(Room *room) {
    g_auto(Error) error = {0};
    if (!room->banner_screen) room->banner_screen = screen_new(&room->looks, &error);
    Screen *screen = room->banner_screen;
    if (!screen) return;
    Front front = show_front(room);
    screen_resize(screen, front.canvas->width, front.canvas->height);
    take_looks(&screen->view, front.view);
    canvas_copy(screen->canvas, front.canvas, 0, 0);
    Scene scene = page_scene(screen);
    if (room->problem.message)
        banner_of_problem(&scene, screen_bounds(screen), room->problem.message);
    else
        banner_of_first_keys(&scene, screen_bounds(screen));
    g_autoptr(Picture) picture = page_end(&scene);
    screen_paint(screen, picture);
}

bool room_update(Room *room, double now) {
    Show *show = in_front(room);
    if (show->kind->look_at_files && now >= room->next_look) {
        show->kind->look_at_files(show, now);
        room->next_look = now + FILE_POLL_TIME;
    }
    bool has_changed = show->kind->update(show, now) || room->is_stale;
    if (has_changed && has_banner(room)) paint_banner(room);
    room->is_stale = false;
    return has_changed;
}

double room_next_update(const Room *room) {
    const Show *show = in_front(room);
    return MIN(show->kind->next_update(show), show->kind->look_at_files ? room->next_look : INFINITY);
}

Front room_front(const Room *room) {
    Front front = show_front(room);
    if (has_banner(room) && room->banner_screen) front.canvas = room->banner_screen->canvas;
    if (room->blank) front.canvas = room->blank;
    return front;
}

char *room_title(const Room *room) {
    return in_front(room)->kind->title(in_front(room));
}

char *room_take_copied(Room *room) {
    Show *show = in_front(room);
    return show->kind->take_copied ? show->kind->take_copied(show) : NULL;
}

bool room_wants_to_quit(const Room *room) {
    return room->wants_to_quit;
}

/* ---- Its life ---- */

Room *room_new(const Options *options, Error *error) {
    g_autoptr(Room) room = g_new0(Room, 1);
    room->first = options;
    room->looks = *options;
    recall_looks(room);
    bool is_open = options->program || options->lesson.names
                       ? open_copy(room, options, options->versus, options->picture.view, error)
                       : open_gallery(room, error);
    return is_open ? g_steal_pointer(&room) : NULL;
}

void room_free(Room *room) {
    if (!room) return;
    close_opened(room);
    close_show(&room->gallery);
    screen_free(room->banner_screen);
    canvas_free(room->blank);
    error_clear(&room->problem);
    g_free(room);
}
