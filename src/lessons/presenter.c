#include "lessons/presenter.h"

#include "lessons/printout.h"
#include "lessons/slides.h"
#include "lessons/slideshow.h"
#include "platform/files.h"
#include "ui/lesson/controls.h"
#include "ui/lesson/prose.h"
#include "viewer/player.h"

/* ---- Exploring ---- */

/* The whole program, free to be stepped and clicked, below a bar that leads back to the lesson. It is a run
 * of its own, so nothing that the teacher does there disturbs the script. */

enum { WORK_MICROSECONDS = 8000 };

typedef struct {
    Screen *screen;
    Player *player;
    Route route;
    bool has_arrived;
    Picture *bar;
    bool is_bar_stale;
} Explorer;

static View *view_of(const Explorer *explorer) {
    return &player_screen(explorer->player)->view;
}

static int bar_height(const Explorer *explorer) {
    return (int)(CONTROLS_HEIGHT * screen_scale(explorer->screen));
}

/* After the screen's size or the language has changed. */
static void explorer_fit(Explorer *explorer) {
    const Canvas *canvas = explorer->screen->canvas;
    player_resize(explorer->player, canvas->width, canvas->height - bar_height(explorer));
    explorer->is_bar_stale = true;
}

/* It starts at that slide, which is a stop, and paints the presenter's screen. It borrows all. */
static Explorer *explorer_new(const Script *script, size_t slide, Screen *screen, Error *error) {
    g_auto(RunOptions) run = {0};
    if (!lesson_run_options(script->lesson->stops[slide - 1].run, SIDE_OWN, script->jdk, &run, error))
        return NULL;
    Player *player = player_new(&run, &screen->options, error);
    if (!player) return NULL;
    Explorer *explorer = g_new(Explorer, 1);
    *explorer = (Explorer){screen, player, .has_arrived = false};
    take_looks(view_of(explorer), &screen->view);
    explorer->route = route_start(script, player_session(explorer->player), SIDE_OWN, (Beat){slide, 0});
    explorer_fit(explorer);
    return explorer;
}

static void explorer_free(Explorer *explorer) {
    if (!explorer) return;
    player_free(explorer->player);
    picture_free(explorer->bar);
    g_free(explorer);
}

static bool has_something_open(const View *view) {
    return view->shows_keys || view->lone_panel || view->selected || view->opened_class ||
           view->recording.state == RECORDING_CHOOSING || view->recording.notice;
}

static Presenting own_command(const Explorer *explorer, uint32_t key) {
    const View *view = view_of(explorer);
    if (view_takes_text(view) || view->heap_form.is_open) return PRESENT_NOTHING;
    if (key == '.') return PRESENT_BLANK;
    bool leaves = key == 'e' || key == KEY_F5 || (key == KEY_ESCAPE && !has_something_open(view));
    return leaves ? PRESENT_EXPLORE : PRESENT_NOTHING;
}

/* Gives presenting(PRESENT_EXPLORE) when the user wants to go back, and PRESENT_BLANK likewise. */
static Action explorer_handle(Explorer *explorer, Input input, double now) {
    Presenting command = input.kind == INPUT_KEY ? own_command(explorer, input.key) : PRESENT_NOTHING;
    if (command) return presenting(command);
    if (!explorer->has_arrived) return (Action){ACTION_NONE};
    View *own = &explorer->screen->view;
    if (input.kind == INPUT_MOVE || input.kind == INPUT_PRESS) {
        Action action = input_interpret(input, own, explorer->bar, screen_scale(explorer->screen));
        if (action.kind != ACTION_NONE) return action;
        input.position.y -= (float)bar_height(explorer);
    }
    Action action = player_handle(explorer->player, input, now);
    explorer->is_bar_stale |= own->is_dark != view_of(explorer)->is_dark;
    own->is_dark = view_of(explorer)->is_dark;
    own->is_full_screen = view_of(explorer)->is_full_screen;
    return action;
}

static void paint_bar(Explorer *explorer) {
    picture_free(explorer->bar);
    explorer->bar = picture_of_page(explorer->screen, explorer->route.script, explorer->route.goal.slide,
                                    (Slide){.kind = SLIDE_ASIDE});
    screen_paint(explorer->screen, explorer->bar);
    explorer->is_bar_stale = false;
}

static bool explorer_update(Explorer *explorer, double now) {
    if (!explorer->has_arrived) {
        if (!route_work(&explorer->route, WORK_MICROSECONDS)) return false;
        const Stop *stop = &explorer->route.script->lesson->stops[explorer->route.goal.slide - 1];
        stop_set_view(stop, player_model(explorer->player), view_of(explorer));
        player_update(explorer->player, now);
        explorer_fit(explorer); /* which ends the motion from the program's start */
        explorer->has_arrived = true;
    }
    if (!player_update(explorer->player, now) && !explorer->is_bar_stale) return false;
    if (explorer->is_bar_stale) paint_bar(explorer);
    const Screen *part = player_screen(explorer->player);
    screen_put(explorer->screen, part, 0, explorer->screen->canvas->height - part->canvas->height);
    return true;
}

static double explorer_next_update(const Explorer *explorer) {
    return explorer->has_arrived ? player_next_update(explorer->player) : 0;
}

static Front explorer_front(const Explorer *explorer) {
    Front front = front_of(player_screen(explorer->player), player_picture(explorer->player));
    front.canvas = explorer->screen->canvas;
    front.caret.y += (float)bar_height(explorer);
    front.can_click |= explorer->bar && front_of(explorer->screen, explorer->bar).can_click;
    return front;
}

/* ---- Presenting ---- */

#define NO_ACTION ((Action){.kind = ACTION_NONE})

typedef struct {
    Perspective perspective;
    Screen *screen;
    const char *jdk;
    Course course;
    Slideshow *slideshow;
    size_t prompted;    /* the slide whose notes the terminal has last been given */
    Explorer *explorer; /* NULL while the script is followed */
    Canvas *blank;      /* shown in place of all else, unless it is NULL */
    bool has_switched;  /* to that or from it, since the last update */
    GPtrArray *stamps;  /* of the lesson's file, its programs and its pictures */
    uint64_t file_change;
    double last_update;
} Presenter;

static void start_slideshow(Presenter *presenter, Lesson *lesson, size_t slide) {
    if (presenter->slideshow) slideshow_free(presenter->slideshow);
    presenter->slideshow = slideshow_new(lesson, presenter->course, presenter->jdk, presenter->screen);
    presenter->prompted = SIZE_MAX;
    if (slide) slideshow_go(presenter->slideshow, slide);
}

static void watch_files(Presenter *presenter) {
    const Lesson *lesson = presenter->slideshow->lesson;
    g_clear_pointer(&presenter->stamps, g_ptr_array_unref);
    presenter->stamps = stamps_new();
    stamps_add(presenter->stamps, lesson->file->path);
    for (size_t i = 0; i < lesson->run_count; i++) stamps_add(presenter->stamps, lesson->runs[i].program);
    g_autofree const char **pictures = (const char **)g_hash_table_get_keys_as_array(lesson->images, NULL);
    for (const char **path = pictures; *path; path++) stamps_add(presenter->stamps, *path);
}

/* The teacher can keep the terminal on a screen that the class does not see. */
static void prompt(Presenter *presenter) {
    const Slideshow *slideshow = presenter->slideshow;
    size_t slide = slideshow->beat.slide;
    if (slide == presenter->prompted || (slide && !slideshow_stop(slideshow))) return;
    presenter->prompted = slide;
    if (!lesson_has_notes(slideshow->lesson) || !is_terminal(STDOUT_FILENO)) return;
    putchar('\n');
    script_print_slide(slideshow->script, slide, stdout);
    fflush(stdout);
}

/* ---- Commands ---- */

static void toggle_blank(Presenter *presenter) {
    const Canvas *canvas = presenter->screen->canvas;
    const Display *display = presenter->screen->options.display;
    if (presenter->blank)
        display->free_canvas(g_steal_pointer(&presenter->blank));
    else
        presenter->blank = display->new_canvas(canvas->width, canvas->height);
    presenter->has_switched = true;
}

static void toggle_exploring(Presenter *presenter) {
    Slideshow *slideshow = presenter->slideshow;
    if (presenter->explorer) {
        g_clear_pointer(&presenter->explorer, explorer_free);
    } else if (slideshow_program_stop(slideshow)) {
        if (slideshow->beat.ahead) slideshow_go(slideshow, slideshow->beat.slide);
        presenter->explorer =
            explorer_new(slideshow->script, slideshow->beat.slide, presenter->screen, &slideshow->failure);
    }
    slideshow_redraw(slideshow, true);
}

/* Beyond the last panel, and before the first, the whole slide is back. */
static void enlarge_next(Slideshow *slideshow, int direction) {
    if (!slideshow_program_stop(slideshow)) return;
    const Arrangement *arrangement = &slideshow_stop(slideshow)->arrangement;
    size_t index = 0;
    while (slideshow->enlarged && arrangement_panel(arrangement, index) &&
           arrangement_panel(arrangement, index) != slideshow->enlarged)
        index++;
    slideshow->enlarged = arrangement_panel(arrangement, slideshow->enlarged ? index + (size_t)direction : 0);
}

static Action go_on(Presenter *presenter) {
    Slideshow *slideshow = presenter->slideshow;
    if (slideshow->enlarged) {
        enlarge_next(slideshow, 1);
    } else if (slideshow->beat.slide < slideshow_last_slide(slideshow) || slideshow->preparation) {
        slideshow_advance(slideshow);
    } else if (slideshow->following) {
        start_slideshow(presenter, g_steal_pointer(&slideshow->following), 0);
        watch_files(presenter);
    } else {
        return (Action){.kind = ACTION_GALLERY};
    }
    return NO_ACTION;
}

static Action present(Presenter *presenter, Action action) {
    Slideshow *slideshow = presenter->slideshow;
    View *view = &presenter->screen->view;
    bool was_listing = view->shows_keys;
    view->shows_keys = false;
    switch ((Presenting)action.subject) {
    case PRESENT_NEXT: return slideshow->failure.message ? NO_ACTION : go_on(presenter);
    case PRESENT_PREVIOUS:
        if (slideshow->enlarged)
            enlarge_next(slideshow, -1);
        else if (slideshow->beat.slide)
            slideshow_go(slideshow, slideshow->beat.slide - 1);
        break;
    case PRESENT_FIRST: slideshow_go(slideshow, 0); break;
    case PRESENT_LAST: slideshow_go(slideshow, slideshow_last_slide(slideshow)); break;
    case PRESENT_GO: slideshow_go(slideshow, (size_t)action.index); break;
    case PRESENT_ENLARGE: enlarge_next(slideshow, 1); break;
    case PRESENT_NOTES: slideshow->shows_notes = !slideshow->shows_notes; break;
    case PRESENT_PICK: slideshow_pick(slideshow, (size_t)action.index); break;
    case PRESENT_BLANK: toggle_blank(presenter); break;
    case PRESENT_EXPLORE: toggle_exploring(presenter); break;
    case PRESENT_KEYS:
        view->shows_keys = !was_listing;
        slideshow->chosen_key = 0;
        break;
    case PRESENT_NOTHING: break;
    }
    return NO_ACTION;
}

/* Gives back what is left for the workbench to do. */
static Action act(Presenter *presenter, Action action) {
    View *view = &presenter->screen->view;
    Slideshow *slideshow = presenter->slideshow;
    switch (action.kind) {
    case ACTION_PRESENT: return present(presenter, action);
    case ACTION_ENLARGE:
        slideshow->enlarged = slideshow->enlarged ? NULL : lone_panel_with_key(action.subject);
        break;
    case ACTION_CLOSE:
        if (view->shows_keys)
            view->shows_keys = false;
        else if (slideshow->shows_notes)
            slideshow->shows_notes = false;
        else if (slideshow->enlarged)
            slideshow->enlarged = NULL;
        else
            return action;
        break;
    case ACTION_THEME:
    case ACTION_FULL_SCREEN:
        view_apply(view, action);
        view->shows_keys = false;
        break;
    case ACTION_LANGUAGE:
    case ACTION_LESSON:
    case ACTION_GALLERY:
    case ACTION_OPEN_FILE:
    case ACTION_QUIT: view->shows_keys = false; return action;
    default: break;
    }
    return NO_ACTION;
}

/* ---- Input ---- */

/* The list of keys is also the clicker's menu: forwards and back move in it, and blanking picks the row. */
static Action action_for(Presenter *presenter, uint32_t key) {
    Action action = controls_action_for_key(key);
    if (!presenter->screen->view.shows_keys) return action;
    Presenting what = action.kind == ACTION_PRESENT ? (Presenting)action.subject : PRESENT_NOTHING;
    size_t choices = slideshow_choice_count(presenter->slideshow), count = controls_key_count(choices);
    size_t *chosen = &presenter->slideshow->chosen_key;
    if (key == KEY_ENTER || what == PRESENT_BLANK) return controls_key_action(choices, *chosen % count);
    if (what != PRESENT_NEXT && what != PRESENT_PREVIOUS) return action;
    *chosen = (*chosen + (what == PRESENT_NEXT ? 1 : count - 1)) % count;
    return NO_ACTION;
}

static Action handle(Perspective *perspective, Input input, double now) {
    Presenter *presenter = (Presenter *)perspective;
    View *view = &presenter->screen->view;
    if (presenter->blank) {
        if (input.kind == INPUT_KEY && action_for_key(input.key) == ACTION_QUIT)
            return (Action){.kind = ACTION_QUIT};
        if ((input.kind == INPUT_KEY && (input.key & ~(KEY_SHIFT | KEY_CONTROL))) ||
            input.kind == INPUT_PRESS)
            toggle_blank(presenter);
        return NO_ACTION;
    }
    if (presenter->explorer) {
        Action action = explorer_handle(presenter->explorer, input, now);
        if (action.kind != ACTION_PRESENT) return action;
        if (action.subject == PRESENT_GO) toggle_exploring(presenter);
        return present(presenter, action);
    }
    Action action = NO_ACTION;
    if (input.kind == INPUT_KEY)
        action = action_for(presenter, input.key);
    else if (input.kind == INPUT_PRESS && view->shows_keys)
        action = picture_action_at(presenter->slideshow->shown.picture, view->pointer.position);
    else
        action = input_interpret(input, view, presenter->slideshow->shown.picture,
                                 screen_scale(presenter->screen));
    screen_note_input(presenter->screen, input.kind, now);
    Action left = act(presenter, action);
    slideshow_redraw(presenter->slideshow, action.kind == ACTION_THEME);
    return left;
}

/* ---- The perspective ---- */

static void resize(Perspective *perspective, int width, int height) {
    Presenter *presenter = (Presenter *)perspective;
    screen_resize(presenter->screen, width, height);
    slideshow_redraw(presenter->slideshow, true);
    if (presenter->explorer) explorer_fit(presenter->explorer);
    if (!presenter->blank) return;
    toggle_blank(presenter); /* off, and on at the new size */
    toggle_blank(presenter);
}

static bool update(Perspective *perspective, double now) {
    Presenter *presenter = (Presenter *)perspective;
    bool has_switched = presenter->has_switched;
    presenter->has_switched = false;
    presenter->last_update = now;
    if (screen_pointer_settles(presenter->screen, now)) slideshow_redraw(presenter->slideshow, false);
    prompt(presenter);
    if (presenter->blank) return has_switched;
    return (presenter->explorer ? explorer_update(presenter->explorer, now)
                                : slideshow_update(presenter->slideshow, now)) ||
           has_switched;
}

static double next_update(const Perspective *perspective) {
    const Presenter *presenter = (const Presenter *)perspective;
    if (presenter->blank) return INFINITY;
    if (presenter->explorer) return explorer_next_update(presenter->explorer);
    return MIN(presenter->screen->help_time,
               slideshow_next_update(presenter->slideshow, presenter->last_update));
}

static Front front(const Perspective *perspective) {
    const Presenter *presenter = (const Presenter *)perspective;
    if (presenter->blank) return (Front){.canvas = presenter->blank, .view = &presenter->screen->view};
    if (presenter->explorer) return explorer_front(presenter->explorer);
    return front_of(presenter->screen, presenter->slideshow->shown.picture);
}

static char *title(const Perspective *perspective) {
    const Presenter *presenter = (const Presenter *)perspective;
    const Slideshow *slideshow = presenter->slideshow;
    const char *name = phrase_text(slideshow->lesson->title);
    if (presenter->explorer) return player_title(presenter->explorer->player);
    if (slideshow->failure.message) return g_strdup_printf(_("%s - cannot start - jvmscope"), name);
    if (!slideshow_stop(slideshow)) return g_strdup_printf("%s - jvmscope", name);
    return g_strdup_printf("%s - %zu/%zu - jvmscope", name, slideshow->beat.slide,
                           slideshow->lesson->stop_count);
}

/* A lesson's author sees each change on saving it. A change counts once two looks have seen the same. */
static void look_at_files(Perspective *perspective, G_GNUC_UNUSED double now) {
    Presenter *presenter = (Presenter *)perspective;
    uint64_t change = stamps_change(presenter->stamps), before = presenter->file_change;
    presenter->file_change = change;
    if (!change || change != before || presenter->explorer) return;
    Slideshow *slideshow = presenter->slideshow;
    g_auto(Error) error = {0};
    Lesson *lesson = lesson_read(slideshow->lesson->file->path, &error);
    if (lesson)
        start_slideshow(presenter, lesson, slideshow->beat.slide);
    else
        slideshow_fail(slideshow, error.message);
    watch_files(presenter);
}

static void free_perspective(Perspective *perspective) {
    Presenter *presenter = (Presenter *)perspective;
    explorer_free(presenter->explorer);
    slideshow_free(presenter->slideshow);
    if (presenter->blank) toggle_blank(presenter);
    g_ptr_array_unref(presenter->stamps);
    screen_free(presenter->screen);
    g_free(presenter);
}

Lesson *lesson_options_open(const LessonOptions *options, size_t *slide, Error *error) {
    g_autoptr(Lesson) lesson = course_open(options->names[0], error);
    uint64_t number = 0;
    if (!lesson || (options->stop &&
                    !option_read_number("--stop", options->stop, 1, lesson->stop_count, &number, error)))
        return NULL;
    *slide = (size_t)number;
    return g_steal_pointer(&lesson);
}

static Perspective *open_presenter(Lesson *lesson, size_t slide, Course course, const char *jdk,
                                   const PictureOptions *picture, Error *error) {
    static const PerspectiveType type = {resize, handle, update,           next_update,
                                         front,  title,  free_perspective, .look_at_files = look_at_files};
    Screen *screen = screen_new(picture, error);
    if (!screen) {
        lesson_free(lesson);
        return NULL;
    }
    Presenter *presenter = g_new(Presenter, 1);
    *presenter = (Presenter){{&type}, screen, jdk, .course = course};
    start_slideshow(presenter, lesson, slide);
    watch_files(presenter);
    return &presenter->perspective;
}

Perspective *presenter_new(const LessonOptions *options, const char *jdk, const PictureOptions *picture,
                           Error *error) {
    size_t slide = 0;
    Lesson *lesson = lesson_options_open(options, &slide, error);
    return lesson ? open_presenter(lesson, slide, options->course, jdk, picture, error) : NULL;
}

Perspective *presenter_of_lesson(Lesson *lesson, size_t slide, const char *jdk, const PictureOptions *picture,
                                 Error *error) {
    return open_presenter(lesson, slide, COURSE_WHOLE, jdk, picture, error);
}

const Lesson *presenter_lesson(const Perspective *perspective, size_t *slide) {
    const Slideshow *slideshow = ((const Presenter *)perspective)->slideshow;
    *slide = slideshow->beat.slide;
    return slideshow->lesson;
}

char *presenter_sentence(const Perspective *perspective) {
    const Slideshow *slideshow = ((const Presenter *)perspective)->slideshow;
    if (slideshow->preparation || !slideshow->script ||
        !script_is_stop(slideshow->script, slideshow->beat.slide))
        return perspective->type->title(perspective);
    g_auto(Words) words = script_words(slideshow->script, slideshow->beat.slide - 1);
    const char *parts[] = {words.asked,   words.answer,   words.heading,   words.text,
                           words.caption, words.question, words.correction};
    g_autoptr(GString) all = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i]) g_string_append_printf(all, "%s%s", all->len ? " " : "", parts[i]);
    return prose_plain(all->str);
}
