#include "workbench/workbench.h"

#include "base/data_path.h"
#include "inspector/dump_browser.h"
#include "lessons/editor/editor.h"
#include "replay/program/project.h"
#include "viewer/pair.h"
#include "workbench/chooser.h"
#include "workbench/gallery.h"
#include "workbench/settings.h"

#define FILE_POLL_TIME 0.3 /* seconds */

struct Workbench {
    const RunOptions *first; /* those of the command line */
    LessonOptions asked;     /* likewise */
    PictureOptions looks;    /* with the theme, the zoom and the size as they are now */

    /* Each may be NULL. The last that is not is in front, and the others wait. */
    Perspective *gallery, *opened, *editor, *inspector, *chooser;
    bool is_presenting; /* what has been opened is a lesson */
    Choice choice;

    Error problem; /* a banner tells it, or else perhaps the first keys, until the next key or click */
    bool teaches_keys, knows_keys;
    Screen *banner_screen; /* the perspective's canvas with the banner on it; NULL until one is needed */

    Canvas *blank; /* while the screen is blanked over a program; a lesson does that itself */
    bool is_stale, wants_to_quit;
    double next_look; /* at the program's files */
};

static Perspective *in_front(const Workbench *workbench) {
    return workbench->chooser     ? workbench->chooser
           : workbench->inspector ? workbench->inspector
           : workbench->editor    ? workbench->editor
           : workbench->opened    ? workbench->opened
                                  : workbench->gallery;
}

static Front front_now(const Workbench *workbench) {
    return in_front(workbench)->type->front(in_front(workbench));
}

static void close_perspective(Perspective **perspective) {
    if (*perspective) (*perspective)->type->free(*perspective);
    *perspective = NULL;
}

static void remember_file(const char *file, const char *flags) {
    g_autofree char *path = g_canonicalize_filename(file, NULL), *demos = data_path("classes");
    g_autofree char *folder = g_path_get_dirname(path);
    if (openable_kind(path) && !g_str_equal(folder, demos) && g_file_test(path, G_FILE_TEST_IS_REGULAR))
        settings_remember_file(path, flags);
}

static void close_editor(Workbench *workbench) {
    if (!workbench->editor) return;
    const char *rescue = editor_rescue(workbench->editor);
    if (rescue) error_set(&workbench->problem, "%s", rescue);
    if (editor_path(workbench->editor)) remember_file(editor_path(workbench->editor), "");
    close_perspective(&workbench->editor);
}

static void close_opened(Workbench *workbench) {
    close_perspective(&workbench->chooser);
    close_perspective(&workbench->inspector);
    close_editor(workbench);
    close_perspective(&workbench->opened);
    workbench->teaches_keys = workbench->is_presenting = false;
}

/* ---- Looks ---- */

static void refresh(Workbench *workbench) {
    in_front(workbench)->type->resize(in_front(workbench), workbench->looks.width, workbench->looks.height);
    workbench->is_stale = true;
}

void workbench_resize(Workbench *workbench, int width, int height) {
    workbench->looks.width = width;
    workbench->looks.height = height;
    g_clear_pointer(&workbench->blank, canvas_free);
    refresh(workbench);
}

/* What the command line says holds for this time, and is not remembered. */
static void recall_looks(Workbench *workbench) {
    g_auto(Settings) settings = settings_read(&workbench->problem);
    PictureOptions *picture = &workbench->looks;
    if (!picture->has_theme) picture->theme = settings.is_dark ? "dark" : "light";
    if (!picture->has_zoom) picture->zoom = settings.zoom;
    if (!picture->has_language && settings.language < LANGUAGE_COUNT) language_set(settings.language);
    workbench->knows_keys = settings.knows_keys;
}

static void note_looks(Workbench *workbench) {
    const View *view = front_now(workbench).view;
    PictureOptions *picture = &workbench->looks;
    const char *theme = view->is_dark ? "dark" : "light";
    if (!g_str_equal(theme, picture->theme)) settings_remember_theme(view->is_dark);
    if (view->zoom != (float)picture->zoom) settings_remember_zoom(view->zoom);
    picture->theme = theme;
    picture->zoom = view->zoom;
    picture->is_full_screen = view->is_full_screen;
}

static void switch_language(Workbench *workbench) {
    language_set((language_current() + 1) % LANGUAGE_COUNT);
    settings_remember_language(language_current());
    refresh(workbench);
}

/* ---- From one perspective to the next ---- */

/* With NULL, for one that could not be opened, all stays as it is. */
static bool replace_opened(Workbench *workbench, Perspective *perspective) {
    if (!perspective) return false;
    close_opened(workbench);
    workbench->opened = perspective;
    workbench->is_stale = true;
    return true;
}

static bool open_classes(Workbench *workbench, const RunOptions *run, const InspectorOptions *options,
                         Error *error) {
    ClassSet *classes = class_set_open(run, error);
    return classes &&
           replace_opened(workbench, inspector_new(classes, options, &workbench->looks, false, error));
}

static bool open_dump(Workbench *workbench, const char *path, Error *error) {
    if (!replace_opened(workbench, dump_browser_new(path, &workbench->looks, error))) return false;
    remember_file(path, "");
    return true;
}

static bool open_program(Workbench *workbench, const RunOptions *run, ViewKind view, Error *error) {
    g_auto(RunOptions) own = {0}; /* the given ones may go with what is closed */
    run_options_copy(&own, run);
    workbench->looks.view = view;
    if (dump_is_named(own.program)) return open_dump(workbench, own.program, error);
    if (is_only_for_inspection(&own)) return open_classes(workbench, &own, &(InspectorOptions){0}, error);
    if (!replace_opened(workbench,
                        (own.versus ? pair_new : player_perspective_new)(&own, &workbench->looks, error)))
        return false;
    workbench->teaches_keys = !workbench->knows_keys;
    if (!own.class_path) remember_file(own.program, own.vm_flags->str);
    return true;
}

static bool open_lesson(Workbench *workbench, const LessonOptions *lesson, Error *error) {
    workbench->looks.view = VIEW_OVERVIEW;
    if (!replace_opened(workbench, presenter_new(lesson, workbench->first->jdk, &workbench->looks, error)))
        return false;
    workbench->is_presenting = true;
    remember_file(lesson->names[0], "");
    return true;
}

bool run_options_parse_after(RunOptions *options, char *const *words, const RunOptions *first, Error *error) {
    if (!run_options_parse(options, words, error)) return false;
    options->jdk = first->jdk;
    options->encoding = first->encoding;
    options->vm.seed = first->vm.seed;
    options->history_size = first->history_size;
    options->vm.max_objects = first->vm.max_objects;
    if (!first->program) option_list_extend(&options->vm.flags, first->vm.flags);
    return run_options_settle(options, error);
}

static void open_choice(Workbench *workbench, Choice choice) {
    char **last = choice.arguments + g_strv_length(choice.arguments) - 1;
    g_auto(RunOptions) run = {0};
    if (choice.is_lesson_name || files_has_ending(*last, ".json"))
        open_lesson(workbench, &(LessonOptions){.names = last, .course = choice.course}, &workbench->problem);
    else if (run_options_parse_after(&run, choice.arguments, workbench->first, &workbench->problem))
        open_program(workbench, &run, choice.view, &workbench->problem);
}

static bool open_gallery(Workbench *workbench, Error *error) {
    if (workbench->gallery) {
        take_looks(workbench->gallery->type->front(workbench->gallery).view, front_now(workbench).view);
        gallery_return(workbench->gallery);
    } else {
        workbench->gallery = gallery_new(workbench->first->jdk, &workbench->looks, &workbench->choice, error);
        if (workbench->gallery && workbench->asked.has_course)
            gallery_show_course(workbench->gallery, workbench->asked.course);
    }
    if (!workbench->gallery) return false;
    close_opened(workbench);
    refresh(workbench);
    return true;
}

/* Without a folder, it starts in that of the latest file. */
static void open_chooser(Workbench *workbench, const char *folder) {
    g_auto(Settings) settings = settings_read(&workbench->problem);
    g_autofree char *usual =
        settings.recent_count ? g_path_get_dirname(settings.recent[0].path) : g_get_current_dir();
    close_perspective(&workbench->chooser);
    workbench->chooser =
        chooser_new(&workbench->looks, folder ? folder : usual, &workbench->choice, &workbench->problem);
    workbench->teaches_keys = false;
}

static void open_inspector(Workbench *workbench, ClassId class) {
    const Perspective *run =
        in_front(workbench) == workbench->editor ? workbench->opened : in_front(workbench);
    if (run->type->model)
        workbench->inspector = inspector_of_run(run, class, &workbench->looks, &workbench->problem);
}

/* The chooser, or else the inspector that stands in front of a run. */
static void close_front(Workbench *workbench) {
    Perspective *front =
        workbench->chooser ? g_steal_pointer(&workbench->chooser) : g_steal_pointer(&workbench->inspector);
    if (!front) return;
    take_looks(front_now(workbench).view, front->type->front(front).view);
    close_perspective(&front);
    refresh(workbench);
}

/* Of the run that is open, or else of the lesson that is being presented. */
static void toggle_editor(Workbench *workbench, ActionKind kind) {
    Perspective **opened = &workbench->opened;
    const char *jdk = workbench->first->jdk;
    if (in_front(workbench) == workbench->editor) {
        close_editor(workbench);
        refresh(workbench);
    } else if (in_front(workbench) == *opened && (*opened)->type->options) {
        workbench->editor =
            editor_new(opened, kind == ACTION_ADD_STOP, jdk, &workbench->looks, &workbench->problem);
    } else if (in_front(workbench) == *opened && workbench->is_presenting && kind == ACTION_LESSON) {
        size_t slide = 0;
        const char *path = presenter_lesson(*opened, &slide)->file->path;
        workbench->editor = editor_open(opened, path, slide, jdk, &workbench->looks, &workbench->problem);
    }
}

static void toggle_side_by_side(Workbench *workbench) {
    const Perspective *perspective = in_front(workbench);
    if (!perspective->type->options) return;
    RunOptions run = *perspective->type->options(perspective);
    run.versus = run.versus ? NULL : "";
    if (run.program_kind == PROGRAM_RECORDING)
        error_set(&workbench->problem,
                  _("A recording cannot be run with other flags. Open its program to compare two runs."));
    else
        open_program(workbench, &run, run.versus ? VIEW_HEAP : front_now(workbench).view->kind,
                     &workbench->problem);
}

void workbench_open(Workbench *workbench, const char *path) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL),
                    *name = g_filename_display_basename(path);
    error_clear(&workbench->problem);
    workbench->is_stale = true;
    if (g_file_test(path, G_FILE_TEST_IS_DIR) && !project_is_at(path))
        open_chooser(workbench, absolute);
    else if (openable_kind(path) || project_is_at(path))
        open_choice(workbench, (Choice){.arguments = (char *[]){absolute, NULL}});
    else
        error_set(&workbench->problem,
                  _("%s cannot be opened. Choose a .java, .class, .jar, .jvms, .hprof or .json file."), name);
}

/* ---- Input ---- */

static void dismiss_banner(Workbench *workbench) {
    if (workbench->teaches_keys && !workbench->problem.message) {
        settings_remember_knowing_keys();
        workbench->knows_keys = true;
        workbench->teaches_keys = false;
        workbench->is_stale = true;
    }
    workbench->is_stale |= workbench->problem.message != NULL;
    error_clear(&workbench->problem);
}

/* In a program, a clicker's "blank" button blanks, and its "start" button leads out as it has led in. */
static Action press_clicker(Workbench *workbench, uint32_t key) {
    if (key == '.' && !view_takes_text(front_now(workbench).view)) {
        workbench->blank = canvas_new(workbench->looks.width, workbench->looks.height);
        workbench->is_stale = true;
    }
    return (Action){.kind = (key & ~(uint32_t)KEY_SHIFT) == KEY_F5 ? ACTION_GALLERY : ACTION_NONE};
}

void workbench_handle(Workbench *workbench, Input input, double now) {
    bool is_press = (input.kind == INPUT_KEY && input.key) || input.kind == INPUT_PRESS;
    if (is_press && workbench->blank) {
        g_clear_pointer(&workbench->blank, canvas_free);
        workbench->is_stale = true;
        return;
    }
    if (is_press) dismiss_banner(workbench);
    Perspective *perspective = in_front(workbench);
    Action action = perspective->type->handle(perspective, input, now);
    note_looks(workbench);
    if (input.kind == INPUT_KEY && action.kind == ACTION_NONE && perspective->type->options)
        action = press_clicker(workbench, input.key);

    switch (action.kind) {
    case ACTION_QUIT: workbench->wants_to_quit = true; break;
    case ACTION_LANGUAGE: switch_language(workbench); break;
    case ACTION_GALLERY: open_gallery(workbench, &workbench->problem); break;
    case ACTION_OPEN_FILE: open_chooser(workbench, NULL); break;
    case ACTION_SIDE_BY_SIDE: toggle_side_by_side(workbench); break;
    case ACTION_CLASS_FILE: open_inspector(workbench, (ClassId)action.subject); break;
    case ACTION_LESSON:
    case ACTION_ADD_STOP: toggle_editor(workbench, action.kind); break;
    case ACTION_CLOSE: close_front(workbench); break;
    default: break;
    }
    if (workbench->choice.arguments) open_choice(workbench, workbench->choice);
    g_strfreev(workbench->choice.arguments);
    workbench->choice = (Choice){0};
    workbench->is_stale |= workbench->problem.message != NULL;
}

/* ---- Output ---- */

static bool has_banner(const Workbench *workbench) {
    return workbench->problem.message || workbench->teaches_keys;
}

static void paint_banner(Workbench *workbench) {
    g_auto(Error) error = {0};
    if (!workbench->banner_screen) workbench->banner_screen = screen_new(&workbench->looks, &error);
    Screen *screen = workbench->banner_screen;
    if (!screen) return;
    Front front = front_now(workbench);
    screen_resize(screen, front.canvas->width, front.canvas->height);
    take_looks(&screen->view, front.view);
    canvas_copy(screen->canvas, front.canvas, 0, 0);
    Scene scene = screen_scene(screen);
    if (workbench->problem.message)
        banner_of_problem(&scene, screen_bounds(screen), workbench->problem.message);
    else
        banner_of_first_keys(&scene, screen_bounds(screen));
    g_autoptr(Picture) picture = page_end(&scene);
    screen_paint(screen, picture);
}

bool workbench_update(Workbench *workbench, double now) {
    Perspective *perspective = in_front(workbench);
    if (perspective->type->look_at_files && now >= workbench->next_look) {
        perspective->type->look_at_files(perspective, now);
        workbench->next_look = now + FILE_POLL_TIME;
    }
    bool has_changed = perspective->type->update(perspective, now) || workbench->is_stale;
    if (has_changed && has_banner(workbench)) paint_banner(workbench);
    workbench->is_stale = false;
    return has_changed;
}

double workbench_next_update(const Workbench *workbench) {
    const Perspective *perspective = in_front(workbench);
    return MIN(perspective->type->next_update(perspective),
               perspective->type->look_at_files ? workbench->next_look : INFINITY);
}

Front workbench_front(const Workbench *workbench) {
    Front front = front_now(workbench);
    if (has_banner(workbench) && workbench->banner_screen) front.canvas = workbench->banner_screen->canvas;
    if (workbench->blank) front.canvas = workbench->blank;
    return front;
}

char *workbench_title(const Workbench *workbench) {
    return in_front(workbench)->type->title(in_front(workbench));
}

void workbench_ask_to_quit(Workbench *workbench) {
    workbench->wants_to_quit = !workbench->editor || editor_may_close(workbench->editor);
    while (!workbench->wants_to_quit && in_front(workbench) != workbench->editor) close_front(workbench);
}

bool workbench_wants_to_quit(const Workbench *workbench) {
    return workbench->wants_to_quit;
}

/* ---- Its life ---- */

Workbench *workbench_new(const RunOptions *run, const PictureOptions *picture, const LessonOptions *lesson,
                         const InspectorOptions *inspector, Error *error) {
    g_autoptr(Workbench) workbench = g_new0(Workbench, 1);
    workbench->first = run;
    workbench->asked = *lesson;
    workbench->looks = *picture;
    recall_looks(workbench);
    bool is_open = lesson->names  ? open_lesson(workbench, lesson, error)
                   : inspector    ? open_classes(workbench, run, inspector, error)
                   : run->program ? open_program(workbench, run, picture->view, error)
                                  : open_gallery(workbench, error);
    return is_open ? g_steal_pointer(&workbench) : NULL;
}

void workbench_free(Workbench *workbench) {
    if (!workbench) return;
    close_opened(workbench);
    close_perspective(&workbench->gallery);
    screen_free(workbench->banner_screen);
    canvas_free(workbench->blank);
    error_clear(&workbench->problem);
    g_free(workbench);
}
