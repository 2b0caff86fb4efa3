#include "export/pair_runs.h"

#include "ui/pages/page_parts.h"
#include "viewer/why.h"

struct PairRuns {
    RunOptions options[SIDES];
    TwinRuns *twins;
    Session *sessions[SIDES];
    uint64_t last_step; /* of the first run */
    Screen *screen;
    Display display;
    const Display *own_display; /* the screen's */
};

static const Model *model_of(const PairRuns *runs, size_t side) {
    return session_model(runs->sessions[side]);
}

static bool has_ended(const PairRuns *runs, size_t side) {
    return model_of(runs, side)->phase == MODEL_ENDED;
}

/* A screen that is only good for pictures: it borrows all that it has. */
static Screen half_of(const Screen *whole, const Canvas *half) {
    Screen screen = *whole;
    screen.canvas = (Canvas *)half;
    screen.whole = whole;
    screen.view.hides_header = true;
    screen.view.questions = (Questions){0};
    return screen;
}

static void fix_scale(PairRuns *runs) {
    Screen *screen = runs->screen;
    if (pair_sides_area(screen, &screen->view).height == 0) return;
    Screen half = half_of(
        screen, &(Canvas){.width = screen->canvas->width / 2, .height = screen->canvas->height * 2 / 3});
    runs->display.scale = screen_scale(&half);
    screen->options.display = &runs->display;
}

/* Both can be given the same input only in the way of a window. */
PairRuns *pair_runs_new(const RunOptions *run, SessionSetup setup, Screen *screen, Error *error) {
    g_autoptr(PairRuns) runs = g_new(PairRuns, 1);
    *runs = (PairRuns){.twins = twin_runs_new(),
                       .last_step = UINT64_MAX,
                       .screen = screen,
                       .display = *screen->options.display,
                       .own_display = screen->options.display};
    if (!pair_options(runs->options, run, runs->twins, error)) return NULL;
    setup.is_interactive = run->input;
    for (size_t side = 0; side < SIDES; side++)
        runs->sessions[side] = session_new(&runs->options[side], setup);
    fix_scale(runs);
    return g_steal_pointer(&runs);
}

void pair_runs_free(PairRuns *runs) {
    for (size_t side = 0; side < SIDES; side++) {
        g_clear_pointer(&runs->sessions[side], session_free);
        run_options_clear(&runs->options[side]);
    }
    runs->screen->options.display = runs->own_display;
    twin_runs_free(runs->twins);
    g_free(runs);
}

/* ---- Moving ---- */

static bool is_collectors_step(const PairRuns *runs, size_t side) {
    const Model *model = model_of(runs, side);
    return !has_ended(runs, side) && (model->collecting.is_active || event_is_unpaused(model->current.type));
}

static size_t leader_of(const PairRuns *runs) {
    return !is_collectors_step(runs, 0) && !has_ended(runs, 1) &&
           (is_collectors_step(runs, 1) || has_ended(runs, 0));
}

Session *pair_runs_leader(const PairRuns *runs) {
    return runs->sessions[leader_of(runs)];
}

static bool go(PairRuns *runs, size_t side, Goal goal, Error *error) {
    session_go(runs->sessions[side], goal);
    return session_finish(runs->sessions[side], error);
}

static bool seek(PairRuns *runs, size_t side, uint64_t step, Error *error) {
    session_seek(runs->sessions[side], step);
    return session_finish(runs->sessions[side], error);
}

static bool follow(PairRuns *runs, size_t side, Error *error) {
    for (;;) {
        FollowingMove move = pair_following_move(model_of(runs, side), model_of(runs, !side));
        if (move.kind == MOVE_NOWHERE) return true;
        if (!(move.kind == MOVE_TO_STEP ? seek(runs, side, move.step, error)
                                        : go(runs, side, GOAL_COLLECTION_END, error)))
            return false;
    }
}

/* The first run may have to go back later, and so cannot count occurrences on the way. */
bool pair_runs_go_to(PairRuns *runs, const Point *point, const Point *to, Error *error) {
    Session *first = runs->sessions[0];
    if (!session_finish(first, error) || !session_finish(runs->sessions[1], error)) return false;
    g_autoptr(PointWatch) watch =
        to->kind == POINT_NONE || to->kind == POINT_END ? NULL : session_watch(first, to);
    if (!session_run_to_start(first, point, to, watch, error)) return false;
    uint64_t step = model_of(runs, 0)->step;
    while (watch && !point_watch_is_reached(watch, model_of(runs, 0))) {
        if (has_ended(runs, 0)) return point_watch_report_missed(watch, model_of(runs, 0), error);
        if (!session_run_to_any(first, &watch, 1, error)) return false;
    }
    if (watch) runs->last_step = model_of(runs, 0)->step;
    return seek(runs, 0, step, error) &&
           (has_ended(runs, 0) ? go(runs, 1, GOAL_END, error) : follow(runs, 1, error));
}

bool pair_runs_are_through(const PairRuns *runs) {
    return model_of(runs, 0)->step >= runs->last_step || (has_ended(runs, 0) && has_ended(runs, 1));
}

bool pair_runs_step(PairRuns *runs, Error *error) {
    size_t leader = leader_of(runs);
    bool is_for_both = !is_collectors_step(runs, leader);
    return go(runs, leader, GOAL_STEP, error) && (!is_for_both || go(runs, !leader, GOAL_STEP, error));
}

/* Each runs to its own, and the one that has come further goes back. */
bool pair_runs_go_to_collection(PairRuns *runs, Error *error) {
    for (size_t side = 0; side < SIDES; side++)
        if (!model_of(runs, side)->collecting.is_active && !go(runs, side, GOAL_COLLECTION, error))
            return false;
    if (model_of(runs, 0)->step > runs->last_step && !seek(runs, 0, runs->last_step, error)) return false;
    size_t further = model_program_steps(model_of(runs, 1)) > model_program_steps(model_of(runs, 0));
    return has_ended(runs, !further) || follow(runs, further, error);
}

/* ---- The picture ---- */

Picture *pair_runs_picture(PairRuns *runs, Error *error) {
    const Screen *whole = runs->screen;
    Rect area = pair_sides_area(whole, &whole->view);
    Scene scene = screen_scene(whole);
    g_autoptr(Picture) picture = scene.picture;
    draw_box(picture->list, screen_bounds(whole), filled(scene.theme->background, 0));
    Canvas half = {.width = whole->canvas->width / 2, .height = (int)(area.height * screen_scale(whole))};
    for (size_t side = 0; side < SIDES && half.height > 0; side++) {
        Screen screen = half_of(whole, &half);
        bool is_known = why_finish(runs->sessions[side], &screen.view, error);
        g_autoptr(Picture) own = is_known ? screen_picture(&screen, runs->sessions[side]) : NULL;
        questions_clear(&screen.view.questions);
        if (!own) return NULL;
        draw_list_take_in(picture->list, own->list, (Position){side ? area.width / 2 : 0, area.y}, side);
    }
    g_autoptr(Picture) frame = pair_frame_picture(whole, &whole->view, runs->sessions, leader_of(runs));
    draw_list_take_in(picture->list, frame->list, (Position){0}, SIDES);
    return g_steal_pointer(&picture);
}
