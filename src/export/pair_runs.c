#include "export/pair_runs.h"

#include "export/pair_shots.h"
#include "viewer/why.h"

struct PairRuns {
    RunOptions options[SIDES];
    TwinRuns *twins;
    Session *sessions[SIDES];
    uint64_t last_step; /* of the first run */
    Screen *screen;
    PairShots shots;
    Display display;
    const Display *own_display; /* the screen's */
};

static const Model *model_of(const PairRuns *runs, size_t side) {
    return session_model(runs->sessions[side]);
}

static bool has_ended(const PairRuns *runs, size_t side) {
    return model_of(runs, side)->phase == MODEL_ENDED;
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
    screen->view.hides_header |= screen->view.is_film;
    runs->display.scale = pair_shots_scale(screen);
    screen->options.display = &runs->display;
    return g_steal_pointer(&runs);
}

void pair_runs_free(PairRuns *runs) {
    for (size_t side = 0; side < SIDES; side++) {
        g_clear_pointer(&runs->sessions[side], session_free);
        run_options_clear(&runs->options[side]);
    }
    pair_shots_clear(&runs->shots);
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

void pair_runs_note_step(PairRuns *runs, bool is_noted) {
    for (size_t side = 0; side < SIDES; side++)
        pair_shots_note(&runs->shots, side, is_noted ? model_of(runs, side) : NULL);
}

bool pair_runs_draw(PairRuns *runs, Error *error) {
    for (size_t side = 0; side < SIDES; side++) {
        View view = runs->screen->view;
        view.questions = (Questions){0};
        bool is_known = why_finish(runs->sessions[side], &view, error);
        if (is_known) pair_shots_take(&runs->shots, side, runs->screen, &view, runs->sessions[side]);
        questions_clear(&view.questions);
        if (!is_known) return false;
    }
    return true;
}

Picture *pair_runs_picture(const PairRuns *runs, bool is_aftermath) {
    return pair_shots_picture(&runs->shots, runs->screen, runs->sessions, leader_of(runs), is_aftermath);
}
