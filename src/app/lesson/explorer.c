#include "app/lesson/explorer.h"

#include "app/lesson/route.h"
#include "app/lesson/slides.h"
#include "ui/lesson/controls.h"

enum { WORK_MICROSECONDS = 8000 };

struct Explorer {
    Screen *screen;
    Options options;
    Player *player;
    Route route;
    bool has_arrived;
    Picture *bar;
    bool is_bar_stale;
};

static View *view_of(const Explorer *explorer) {
    return &player_screen(explorer->player)->view;
}

static int bar_height(const Explorer *explorer) {
    return (int)(CONTROLS_HEIGHT * screen_scale(explorer->screen));
}

Explorer *explorer_new(const Script *script, size_t slide, const Options *look, Screen *screen,
                       Error *error) {
    Explorer *explorer = g_new0(Explorer, 1);
    explorer->screen = screen;
    if (run_options(script->lesson->stops[slide - 1].run, SIDE_OWN, look, &explorer->options, error))
        explorer->player = player_new(&explorer->options, error);
    if (!explorer->player) {
        explorer_free(explorer);
        return NULL;
    }
    View *view = view_of(explorer);
    view->is_dark = screen->view.is_dark;
    view->is_full_screen = screen->view.is_full_screen;
    view->zoom = screen->view.zoom;
    explorer->route = route_start(script, player_session(explorer->player), SIDE_OWN, (Beat){slide, 0});
    explorer_fit(explorer);
    return explorer;
}

void explorer_free(Explorer *explorer) {
    if (!explorer) return;
    player_free(explorer->player);
    options_clear(&explorer->options);
    picture_free(explorer->bar);
    g_free(explorer);
}

Player *explorer_player(const Explorer *explorer) {
    return explorer->player;
}

void explorer_fit(Explorer *explorer) {
    const Canvas *canvas = explorer->screen->canvas;
    player_resize(explorer->player, canvas->width, canvas->height - bar_height(explorer));
    explorer->is_bar_stale = true;
}

/* ---- Input ---- */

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

Action explorer_handle(Explorer *explorer, Input input, double now) {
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

/* ---- Painting ---- */

static void paint_bar(Explorer *explorer) {
    picture_free(explorer->bar);
    explorer->bar = picture_of_page(explorer->screen, explorer->route.script, explorer->route.goal.slide,
                                    (Slide){.kind = SLIDE_ASIDE});
    screen_paint(explorer->screen, explorer->bar);
    explorer->is_bar_stale = false;
}

bool explorer_update(Explorer *explorer, double now) {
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
    const Canvas *part = player_screen(explorer->player)->canvas;
    const Canvas *whole = explorer->screen->canvas;
    size_t count = (size_t)part->width * (size_t)part->height;
    memcpy(whole->pixels + (size_t)whole->width * (size_t)whole->height - count, part->pixels,
           count * sizeof *part->pixels);
    return true;
}

double explorer_next_update(const Explorer *explorer) {
    return explorer->has_arrived ? player_next_update(explorer->player) : 0;
}

Front explorer_front(const Explorer *explorer) {
    Front front = front_of(player_screen(explorer->player), player_picture(explorer->player));
    front.canvas = explorer->screen->canvas;
    front.caret.y += (float)bar_height(explorer);
    front.can_click |= explorer->bar && front_of(explorer->screen, explorer->bar).can_click;
    return front;
}
