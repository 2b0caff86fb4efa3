/* How a player moves through the run: playing in either direction, and the goals that keys and buttons set.
 */
#include "model/heap/colours.h"
#include "viewer/pace.h"
#include "viewer/player_state.h"

enum { MOST_QUEUED = 64 };

/* GOAL_COUNT for an action that is no plain goal. */
static Goal goal_of(ActionKind kind) {
    switch (kind) {
    case ACTION_STEP: return GOAL_STEP;
    case ACTION_LINE: return GOAL_LINE;
    case ACTION_OVER: return GOAL_OVER;
    case ACTION_OUT: return GOAL_OUT;
    case ACTION_COLLECTION: return GOAL_COLLECTION;
    case ACTION_FINISH_PHASE: return GOAL_PHASE_END;
    case ACTION_FINISH_COLLECTION: return GOAL_COLLECTION_END;
    case ACTION_STEP_COLLECTOR: return GOAL_COLLECTOR_STEP;
    case ACTION_STEP_PROGRAM: return GOAL_PROGRAM_STEP;
    case ACTION_OTHER_THREAD: return GOAL_OTHER_THREAD;
    case ACTION_CONTINUE: return GOAL_BREAKPOINT;
    case ACTION_END: return GOAL_END;
    case ACTION_BACK: return GOAL_BACK;
    case ACTION_LINE_BACK: return GOAL_LINE_BACK;
    case ACTION_OVER_BACK: return GOAL_OVER_BACK;
    case ACTION_OUT_BACK: return GOAL_OUT_BACK;
    case ACTION_COLLECTION_BACK: return GOAL_COLLECTION_BACK;
    case ACTION_CONTINUE_BACK: return GOAL_BREAKPOINT_BACK;
    case ACTION_START: return GOAL_START;
    default: return GOAL_COUNT;
    }
}

/* A collector's work has no lines. */
static bool steps_by_lines(Player *player) {
    const Model *model = player_model(player);
    return view_steps_by_lines(player->view) && !model->collecting.is_active && !model_is_freeing(model);
}

/* ---- Playing ---- */

void transport_stop(Player *player) {
    player->is_playing = player->view->transport.is_playing_back = player->is_finding_point = false;
    player->leg_end = 0;
    g_queue_clear_full(&player->queued_moves, g_free);
}

void transport_pause(Player *player) {
    transport_stop(player);
    session_pause(player->session);
}

static void toggle_play(Player *player, bool goes_back, double now) {
    bool turns_round = goes_back && player->is_playing && !player->view->transport.is_playing_back;
    bool stops = (player->is_playing || player->view->transport.is_running) && !turns_round;
    if (goes_back && session_awaits_typing(player->session)) {
        session_go(player->session, GOAL_BACK);
    } else if (stops) {
        transport_pause(player);
        return;
    }
    player->is_playing = true;
    player->view->transport.is_playing_back = goes_back;
    player->next_step_time = now;
}

/* At full speed the run goes in legs, with a picture after each. Stopping for one takes a keyframe, which is
 * as dear as the heap is large; so a leg lasts a multiple of the last stop. Backwards and in a recording
 * there is no VM to keep up with, and a leg is a share of the run. */

#define SHORTEST_LEG (2 * FRAME_TIME)
enum { LEG_PER_STOP = 2, LEGS_OF_RUN = 32, LEAST_STEPS_OF_LEG = 100 * 1000 };

static void begin_leg(Player *player, double now) {
    Session *session = player->session;
    uint64_t share = MAX(session_horizon(session)->last_step / LEGS_OF_RUN, LEAST_STEPS_OF_LEG);
    double stop = player->leg_end ? now - player->leg_end : 0;
    player->leg_end = 0;
    if (player->view->transport.is_playing_back) {
        session_go_back_steps(session, share);
    } else if (session_is_recording(session)) {
        session_skip_steps(session, share);
    } else {
        player->leg_end = now + CLAMP(LEG_PER_STOP * stop, SHORTEST_LEG, LONGEST_LEG);
        session_skip_steps(session, UINT64_MAX);
    }
}

/* Steps that fell due during one frame are taken together; a longer delay is not made up for. */
static void play_on(Player *player, double now) {
    double speed = pace_speed(player_model(player), player->view->transport.speed);
    player->leg_end = 0;
    bool was_hurrying = player->is_hurrying;
    player->is_hurrying = speed > player->view->transport.speed;
    if (was_hurrying && !player->is_hurrying) {
        player->next_step_time = now + 1 / speed; /* the step that ends the hurry gets its full time */
        return;
    }
    double count = 1 + floor(MIN(now - player->next_step_time, 3 * FRAME_TIME) * speed);
    if (steps_by_lines(player))
        (player->view->transport.is_playing_back ? session_go_back_lines : session_go_lines)(player->session,
                                                                                             (uint64_t)count);
    else if (player->view->transport.is_playing_back)
        session_go_back_steps(player->session, (uint64_t)count);
    else
        (player->is_hurrying ? session_hurry : session_go_steps)(player->session, (uint64_t)count);
    player->next_step_time = MAX(player->next_step_time, now - 3 * FRAME_TIME) + count / speed;
}

/* ---- Points ---- */

bool player_go_to_point(Player *player, const char *text, Error *error) {
    uint64_t step = model_last_step(player_model(player));
    if (!session_go_to_point(player->session, text, error)) return false;
    transport_stop(player);
    player->is_finding_point = true;
    player->step_before_point = step;
    return true;
}

static void go_to_typed_point(Player *player) {
    JumpForm *form = &player->view->transport.jump;
    g_autofree char *text = g_strstrip(g_utf8_normalize(form->text->str, -1, G_NORMALIZE_ALL_COMPOSE));
    g_auto(Error) error = {0};
    form->is_open = *text && !player_go_to_point(player, text, &error);
    g_free(form->problem);
    form->problem = g_strdup(error.message);
}

/* ---- Goals ---- */

static void start_move(Player *player, Action move) {
    bool by_lines = steps_by_lines(player);
    if (move.kind == ACTION_GO_TO_STEP)
        session_seek(player->session, move.subject);
    else if (by_lines && (move.kind == ACTION_STEP || move.kind == ACTION_LINE))
        session_go_lines(player->session, 1);
    else if (by_lines && (move.kind == ACTION_BACK || move.kind == ACTION_LINE_BACK))
        session_go_back_lines(player->session, 1);
    else
        session_go(player->session, goal_of(move.kind));
}

/* Quick goals are carried out in turn, and so are those that must first run the program again. Any other long
 * run gives way. The way back is open even if the present step never ends. */
static void request_move(Player *player, Action move) {
    Session *session = player->session;
    bool is_seeking = session_seek_progress(session) >= 0, is_seek = move.kind == ACTION_GO_TO_STEP;
    bool is_long = player->is_playing || (player->view->transport.is_running && !is_seeking) ||
                   session_awaits_typing(session);
    bool leads_back =
        is_seek ? move.subject <= model_last_step(player_model(player)) : goal_leads_back(goal_of(move.kind));
    bool replaces_seek = is_seek && is_seeking && !player->view->transport.is_scrubbing;
    if (is_seek) transport_stop(player);
    if (is_long) transport_pause(player);
    if ((is_long && leads_back) || replaces_seek)
        start_move(player, move);
    else if (player->queued_moves.length < MOST_QUEUED)
        g_queue_push_tail(&player->queued_moves, g_memdup2(&move, sizeof move));
}

bool transport_act(Player *player, Action action, double now) {
    if (action.kind == ACTION_PLAY || action.kind == ACTION_PLAY_BACK)
        toggle_play(player, action.kind == ACTION_PLAY_BACK, now);
    else if (action.kind == ACTION_CLOSE && player->view->transport.is_running &&
             session_seek_progress(player->session) >= 0)
        transport_pause(player);
    else if (action.kind == ACTION_CHOOSE)
        session_choose(player->session, (uint32_t)action.subject);
    else if (action.kind == ACTION_GO_TO_POINT)
        go_to_typed_point(player);
    else if (action.kind == ACTION_GO_TO_STEP || goal_of(action.kind) != GOAL_COUNT)
        request_move(player, action);
    else
        return false;
    return true;
}

void transport_update(Player *player, double now) {
    if (player->leg_end && now >= player->leg_end) session_end_skip(player->session);
    if (!session_is_at_rest(player->session) || player_holds_picture(player, now)) return;
    player->busy_since = now;
    g_autofree Action *move = g_queue_pop_head(&player->queued_moves);
    if (move)
        start_move(player, *move);
    else if (player->is_playing && now >= player->next_step_time)
        (isinf(player->view->transport.speed) ? begin_leg : play_on)(player, now);
    player->has_moved = move || !session_is_at_rest(player->session);
}

static bool cannot_play_on(const Player *player) {
    const Model *model = player_model(player);
    if (player->has_moved && session_has_met_breakpoint(player->session)) return true;
    return player->view->transport.is_playing_back
               ? model->step <= session_horizon(player->session)->first_step
               : model->phase == MODEL_ENDED;
}

bool transport_is_at_full_speed(const Player *player) {
    return player->is_playing && isinf(player->view->transport.speed) && !cannot_play_on(player);
}

void transport_arrive(Player *player) {
    if (cannot_play_on(player)) player->is_playing = player->view->transport.is_playing_back = false;
    if (!player->is_playing) player->leg_end = 0;
    player->has_moved = false;
    g_auto(Error) error = {0};
    if (player->is_finding_point && !session_has_found_point(player->session, &error)) {
        view_complain(player->view, error.message);
        session_seek(player->session, player->step_before_point);
    }
    player->is_finding_point = false;
}
