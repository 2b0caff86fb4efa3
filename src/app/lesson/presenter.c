#include "app/lesson/presenter.h"

#include "app/lesson/course.h"
#include "app/lesson/explorer.h"
#include "app/lesson/lesson_command.h"
#include "app/lesson/talk.h"
#include "app/program/stamps.h"
#include "ui/lesson/controls.h"

#define HELP_DELAY 0.45 /* seconds */
#define NO_ACTION ((Action){.kind = ACTION_NONE})

typedef struct {
    Show show;
    Screen *screen;
    Talk *talk;
    Explorer *explorer; /* NULL while the script is followed */
    Canvas *blank;      /* shown in place of all else, unless it is NULL */
    bool has_switched;  /* to that or from it, since the last update */
    GPtrArray *stamps;  /* of the lesson's file and its programs */
    uint64_t file_change;
    double help_time, last_update;
} Presenter;

static void start_talk(Presenter *presenter, Lesson *lesson, size_t slide) {
    if (presenter->talk) talk_free(presenter->talk);
    presenter->talk = talk_new(lesson, presenter->screen);
    if (slide) talk_go(presenter->talk, slide);
}

static void watch_files(Presenter *presenter) {
    const Lesson *lesson = presenter->talk->lesson;
    g_clear_pointer(&presenter->stamps, g_ptr_array_unref);
    presenter->stamps = stamps_new();
    stamps_add(presenter->stamps, lesson->file->path);
    for (size_t i = 0; i < lesson->run_count; i++) stamps_add(presenter->stamps, lesson->runs[i].program);
}

/* ---- Commands ---- */

static void toggle_blank(Presenter *presenter) {
    const Canvas *canvas = presenter->screen->canvas;
    if (presenter->blank)
        g_clear_pointer(&presenter->blank, canvas_free);
    else
        presenter->blank = canvas_new(canvas->width, canvas->height);
    presenter->has_switched = true;
}

static void toggle_exploring(Presenter *presenter) {
    Talk *talk = presenter->talk;
    if (presenter->explorer) {
        g_clear_pointer(&presenter->explorer, explorer_free);
    } else if (talk_stop(talk)) {
        if (talk->beat.ahead) talk_go(talk, talk->beat.slide);
        presenter->explorer = explorer_new(talk->script, talk->beat.slide, presenter->screen->options,
                                           presenter->screen, &talk->failure);
    }
    talk_redraw(talk, true);
}

/* Beyond the last panel, and before the first, the whole slide is back. */
static void enlarge_next(Talk *talk, int direction) {
    if (!talk_stop(talk)) return;
    const Arrangement *arrangement = &talk_stop(talk)->arrangement;
    size_t index = 0;
    while (talk->enlarged && arrangement_panel(arrangement, index) &&
           arrangement_panel(arrangement, index) != talk->enlarged)
        index++;
    talk->enlarged = arrangement_panel(arrangement, talk->enlarged ? index + (size_t)direction : 0);
}

static Action go_on(Presenter *presenter) {
    Talk *talk = presenter->talk;
    if (talk->enlarged) {
        enlarge_next(talk, 1);
    } else if (talk->beat.slide < talk_last_slide(talk) || talk->preparation) {
        talk_advance(talk);
    } else if (talk->following) {
        start_talk(presenter, g_steal_pointer(&talk->following), 0);
        watch_files(presenter);
    } else {
        return (Action){.kind = ACTION_GALLERY};
    }
    return NO_ACTION;
}

static Action present(Presenter *presenter, Action action) {
    Talk *talk = presenter->talk;
    View *view = &presenter->screen->view;
    bool was_listing = view->shows_keys;
    view->shows_keys = false;
    switch ((Presenting)action.subject) {
    case PRESENT_NEXT: return talk->failure.message ? NO_ACTION : go_on(presenter);
    case PRESENT_PREVIOUS:
        if (talk->enlarged)
            enlarge_next(talk, -1);
        else if (talk->beat.slide)
            talk_go(talk, talk->beat.slide - 1);
        break;
    case PRESENT_FIRST: talk_go(talk, 0); break;
    case PRESENT_LAST: talk_go(talk, talk_last_slide(talk)); break;
    case PRESENT_GO: talk_go(talk, (size_t)action.index); break;
    case PRESENT_ENLARGE: enlarge_next(talk, 1); break;
    case PRESENT_BLANK: toggle_blank(presenter); break;
    case PRESENT_EXPLORE: toggle_exploring(presenter); break;
    case PRESENT_KEYS:
        view->shows_keys = !was_listing;
        talk->chosen_key = 0;
        break;
    case PRESENT_NOTHING: break;
    }
    return NO_ACTION;
}

/* Gives back what is left for the room to do. */
static Action act(Presenter *presenter, Action action) {
    View *view = &presenter->screen->view;
    Talk *talk = presenter->talk;
    switch (action.kind) {
    case ACTION_PRESENT: return present(presenter, action);
    case ACTION_ENLARGE: talk->enlarged = talk->enlarged ? NULL : lone_panel_with_key(action.subject); break;
    case ACTION_CLOSE:
        if (!view->shows_keys) talk->enlarged = NULL;
        view->shows_keys = false;
        break;
    case ACTION_THEME:
    case ACTION_FULL_SCREEN:
        view_apply(view, action);
        view->shows_keys = false;
        break;
    case ACTION_LANGUAGE:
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
    Presenting what = presenting_for_key(key);
    size_t *chosen = &presenter->talk->chosen_key, count = controls_key_count();
    if (presenter->screen->view.shows_keys) {
        if (key == KEY_ENTER || what == PRESENT_BLANK) return controls_key_action(*chosen);
        if (what == PRESENT_NEXT || what == PRESENT_PREVIOUS) {
            *chosen = (*chosen + (what == PRESENT_NEXT ? 1 : count - 1)) % count;
            return NO_ACTION;
        }
    }
    return what ? presenting(what) : (Action){.kind = action_for_key(key)};
}

static Action handle(Show *show, Input input, double now) {
    Presenter *presenter = (Presenter *)show;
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
        action = picture_action_at(presenter->talk->picture, view->pointer.position);
    else if (input.kind != INPUT_WHEEL)
        action = input_interpret(input, view, presenter->talk->picture, screen_scale(presenter->screen));
    view->pointer.has_rested = false;
    presenter->help_time = input.kind == INPUT_MOVE ? now + HELP_DELAY : INFINITY;
    Action left = act(presenter, action);
    talk_redraw(presenter->talk, action.kind == ACTION_THEME);
    return left;
}

/* ---- The show ---- */

static void resize(Show *show, int width, int height) {
    Presenter *presenter = (Presenter *)show;
    screen_resize(presenter->screen, width, height);
    talk_redraw(presenter->talk, true);
    if (presenter->explorer) explorer_fit(presenter->explorer);
    if (!presenter->blank) return;
    g_clear_pointer(&presenter->blank, canvas_free);
    toggle_blank(presenter);
}

static bool update(Show *show, double now) {
    Presenter *presenter = (Presenter *)show;
    bool has_switched = presenter->has_switched;
    presenter->has_switched = false;
    presenter->last_update = now;
    if (now >= presenter->help_time) {
        presenter->help_time = INFINITY;
        presenter->screen->view.pointer.has_rested = true;
        talk_redraw(presenter->talk, false);
    }
    if (presenter->blank) return has_switched;
    return (presenter->explorer ? explorer_update(presenter->explorer, now)
                                : talk_update(presenter->talk, now)) ||
           has_switched;
}

static double next_update(const Show *show) {
    const Presenter *presenter = (const Presenter *)show;
    if (presenter->blank) return INFINITY;
    if (presenter->explorer) return explorer_next_update(presenter->explorer);
    return MIN(presenter->help_time, talk_next_update(presenter->talk, presenter->last_update));
}

static Front front(const Show *show) {
    const Presenter *presenter = (const Presenter *)show;
    if (presenter->blank) return (Front){.canvas = presenter->blank, .view = &presenter->screen->view};
    if (presenter->explorer) return explorer_front(presenter->explorer);
    return front_of(presenter->screen, presenter->talk->picture);
}

static char *title(const Show *show) {
    const Presenter *presenter = (const Presenter *)show;
    const Talk *talk = presenter->talk;
    const char *name = phrase_text(talk->lesson->title);
    if (presenter->explorer) return player_title(explorer_player(presenter->explorer));
    if (talk->failure.message) return g_strdup_printf(_("%s - cannot start - jvmscope"), name);
    if (!talk_stop(talk)) return g_strdup_printf("%s - jvmscope", name);
    return g_strdup_printf("%s - %zu/%zu - jvmscope", name, talk->beat.slide, talk->lesson->stop_count);
}

/* Whoever writes a lesson sees each change on saving it. A change counts once two looks have seen the same.
 */
static void look_at_files(Show *show, G_GNUC_UNUSED double now) {
    Presenter *presenter = (Presenter *)show;
    uint64_t change = stamps_change(presenter->stamps), before = presenter->file_change;
    presenter->file_change = change;
    if (!change || change != before || presenter->explorer) return;
    Talk *talk = presenter->talk;
    g_auto(Error) error = {0};
    Lesson *lesson = lesson_read(talk->lesson->file->path, &error);
    if (lesson)
        start_talk(presenter, lesson, talk->beat.slide);
    else
        talk_fail(talk, error.message);
    watch_files(presenter);
}

static char *take_copied(Show *show) {
    const Explorer *explorer = ((Presenter *)show)->explorer;
    return explorer ? player_take_copied(explorer_player(explorer)) : NULL;
}

static void free_show(Show *show) {
    Presenter *presenter = (Presenter *)show;
    explorer_free(presenter->explorer);
    talk_free(presenter->talk);
    canvas_free(presenter->blank);
    g_ptr_array_unref(presenter->stamps);
    screen_free(presenter->screen);
    g_free(presenter);
}

Show *presenter_new(const Options *options, Error *error) {
    static const ShowKind kind = {resize,      handle,        update,
                                  next_update, front,         title,
                                  free_show,   look_at_files, .take_copied = take_copied};
    size_t slide = 0;
    g_autoptr(Lesson) lesson = course_open(options->lesson.names[0], error);
    Screen *screen =
        lesson && lesson_slide_asked_for(lesson, options, &slide, error) ? screen_new(options, error) : NULL;
    if (!screen) return NULL;
    Presenter *presenter = g_new(Presenter, 1);
    *presenter = (Presenter){{&kind}, screen, .help_time = INFINITY};
    start_talk(presenter, g_steal_pointer(&lesson), slide);
    watch_files(presenter);
    return &presenter->show;
}
