#include "viewer/player_state.h"

#include "model/heap/hold.h"
#include "viewer/debugger.h"
#include "viewer/outcomes.h"
#include "viewer/pace.h"
#include "viewer/why.h"

static inline ModelPhase phase_of(const Player *player) {
    return player_model(player)->phase;
}

/* ---- Its life ---- */

#define BUSY_REPAINT_TIME 0.12 /* a goal that takes longer than this shows its progress */
#define INPUT_POLL_TIME 0.1
#define SHORTEST_MOTION 0.08

enum {
    WORK_MICROSECONDS = 8000,
    ANALYSED_AT_ONCE = 100 * 1000, /* objects; more than that would hold up the window */
    ANALYSED_IN_A_SLICE = 2000,
};

Screen *player_screen(const Player *player) {
    return player->screen;
}

const Picture *player_picture(const Player *player) {
    return player->shown.picture;
}

const Model *player_model(const Player *player) {
    return session_model(player->session);
}

Session *player_session(const Player *player) {
    return player->session;
}

bool player_is_at_rest(const Player *player) {
    return session_is_at_rest(player->session) && player->queued_moves.length == 0;
}

void player_tell_warning(Player *player) {
    g_autofree char *warning = session_warning(player->session);
    if (warning) view_complain(player->view, warning);
}

Player *player_new(const RunOptions *run, const PictureOptions *picture, Error *error) {
    Screen *screen = screen_new(picture, error);
    if (!screen) return NULL;
    Player *player = g_new(Player, 1);
    *player = (Player){.screen = screen, .view = &screen->view, .record = picture->recorder};
    run_options_copy(&player->options, run);
    player->view->transport.is_into_library = run->vm.into_library;
    player->session =
        session_new(&player->options, (SessionSetup){.is_interactive = true,
                                                     .breakpoints = player->view->transport.breakpoints});
    player_tell_warning(player);
    player->recorder = player->record->open(screen, player->session);
    animation_show(&player->shown, screen_picture(screen, player->session), 0, 0, 0);
    return player;
}

void player_free(Player *player) {
    if (!player) return;
    outcomes_end_search(player, false);
    player->record->free(player->recorder);
    session_free(player->session);
    g_queue_clear_full(&player->queued_moves, g_free);
    animation_clear(&player->shown);
    screen_free(player->screen);
    run_options_clear(&player->options);
    g_free(player);
}

char *player_title(const Player *player) {
    g_autofree char *name = run_options_title(&player->options);
    const Model *model = player_model(player);
    if (session_error(player->session)) return g_strdup_printf(_("%s - cannot start - jvmscope"), name);
    if (player->view->transport.is_running && !session_awaits_typing(player->session))
        return g_strdup_printf(_("%s - running - jvmscope"), name);
    if (model->phase == MODEL_ENDED) return g_strdup_printf(_("%s - ended - jvmscope"), name);
    if (model->phase == MODEL_AWAITING_INPUT)
        return g_strdup_printf(_("%s - waiting for input - jvmscope"), name);
    if (model->phase == MODEL_STARTING) return g_strdup_printf(_("%s - starting - jvmscope"), name);
    g_autofree char *step = g_strdup_printf("%" G_GUINT64_FORMAT, model->step);
    return g_strdup_printf(_("%s - step %s - jvmscope"), name, step);
}

/* ---- Pictures ---- */

void player_resize(Player *player, int width, int height) {
    screen_resize(player->screen, width, height);
    animation_end_motion(&player->shown);
    player->is_stale = player->shown.needs_paint = true;
}

static size_t first_effort(const Model *model) {
    return model->heap.objects.count <= ANALYSED_AT_ONCE ? SIZE_MAX : 0;
}

/* Works on what a picture needs to know about the whole heap, and tells the view what is still missing. */
static void analyse(Player *player, size_t effort) {
    const Model *model = player_model(player);
    View *view = player->view;
    view->is_marking = !model_mark_some(model, effort);
    view->is_finding_path = model_object(model, view->selected) &&
                            (view->is_marking || !model_hold_some(model, view->selected, effort));
}

static bool is_analysing(const Player *player) {
    return player->view->is_marking || player->view->is_finding_path;
}

void player_take_picture(Player *player, double now, double motion_time) {
    const Model *model = player_model(player);
    if (model->phase == MODEL_KEYFRAME) return;
    analyse(player, first_effort(model));
    animation_show(&player->shown, screen_picture(player->screen, player->session), model->step, now,
                   motion_time);
    player->record->watch(player->recorder, now, motion_time);
    player->shown_revision = model->revision;
    player->shown_horizon = session_horizon(player->session)->last_step;
    player->is_stale = false;
}

static void show_new_state(Player *player, double now, bool may_move) {
    double time = player->is_playing
                      ? MIN(2 * USUAL_MOTION_TIME,
                            0.8 / pace_speed(player_model(player), player->view->transport.speed))
                      : USUAL_MOTION_TIME;
    bool moves = may_move && !player->view->transport.is_scrubbing && time >= SHORTEST_MOTION &&
                 !session_error(player->session);
    const Model *model = player_model(player);
    if (model->step != player->shown.step || model->schedule.handover.end == model->step)
        view_follow(player->view);
    if (!moves) animation_end_motion(&player->shown);
    player_take_picture(player, now, moves ? time : 0);
}

/* ---- Keeping up with the session ---- */

/* The console takes the keyboard when the program starts to wait, and gives it back at the next rest. */
static void offer_typing(Player *player) {
    View *view = player->view;
    bool awaits_typing = session_awaits_typing(player->session);
    if (awaits_typing && !player->awaited_typing && !view_takes_text(view)) {
        view_apply(view, (Action){.kind = ACTION_TYPE});
        player->typing_was_offered = true;
    }
    bool is_done =
        player->typing_was_offered && session_is_at_rest(player->session) && view->input.typed->len == 0;
    if (is_done || phase_of(player) == MODEL_ENDED)
        player->typing_was_offered = view->input.is_typing = false;
    player->awaited_typing = awaits_typing;
}

/* Background tasks wait until nothing moves, since they would take the time from the motion. */
static bool has_spare_work(const Player *player) {
    return session_is_asked(player->session) ||
           (session_has_background_work(player->session) && !player->shown.previous && !player->is_playing &&
            !player->view->transport.is_scrubbing);
}

static void analyse_on(Player *player) {
    int64_t deadline = g_get_monotonic_time() + WORK_MICROSECONDS;
    while (is_analysing(player) && g_get_monotonic_time() < deadline) {
        bool was_marking = player->view->is_marking;
        analyse(player, ANALYSED_IN_A_SLICE);
        player->is_stale |= !is_analysing(player) || was_marking != player->view->is_marking;
    }
}

/* The story of the selected object needs them. */
static bool waits_for_marks(const Player *player) {
    const Model *model = player_model(player);
    return player->view->selected && session_is_at_rest(player->session) &&
           !model_mark_some(model, first_effort(model));
}

bool player_holds_picture(const Player *player, double now) {
    if (transport_is_at_full_speed(player))
        return !session_is_at_rest(player->session) && !session_awaits_typing(player->session) &&
               now < player->busy_since + 2 * LONGEST_LEG;
    return why_awaits_line(player->session, player->view) && now < player->busy_since + BUSY_REPAINT_TIME &&
           player_model(player)->revision != player->shown_revision;
}

static void follow_running(Player *player, bool is_at_rest, bool is_slow) {
    View *view = player->view;
    bool is_running = player->is_playing || (!is_at_rest && (is_slow || view->transport.is_running) &&
                                             phase_of(player) != MODEL_STARTING);
    player->is_stale |= is_running != view->transport.is_running;
    view->transport.is_running = is_running;
}

bool player_update(Player *player, double now) {
    Session *session = player->session;
    /* The picture of a huge heap takes long, and must leave most of the time to the run. */
    if (player->has_shown_progress) player->busy_since = now + 2 * (now - player->last_update);
    player->has_shown_progress = false;
    player->last_update = now;
    transport_update(player, now);
    if (!session_is_at_rest(session) || has_spare_work(player)) session_work(session, WORK_MICROSECONDS);
    if (!transport_is_at_full_speed(player) && !waits_for_marks(player))
        player->is_stale |= why_work(session, player->view);
    bool is_at_rest = session_is_at_rest(session);
    bool has_settled = is_at_rest || session_awaits_typing(session);
    bool is_slow = !is_at_rest && now >= player->busy_since + BUSY_REPAINT_TIME;
    bool has_leapt = player->is_playing && isinf(player->view->transport.speed);
    if (is_at_rest) transport_arrive(player);
    if (has_settled) analyse_on(player);
    player->is_stale |= debugger_update(player);
    player->is_stale |= outcomes_update(player, WORK_MICROSECONDS);
    offer_typing(player);
    player->is_stale |= player->record->update(player->recorder);
    player->is_stale |= has_settled && session_horizon(session)->last_step != player->shown_horizon;
    follow_running(player, is_at_rest, is_slow);
    player->is_stale |= screen_pointer_settles(player->screen, now);

    bool has_changed = player_model(player)->revision != player->shown_revision;
    if (player_holds_picture(player, now)) {
        player->is_stale = true;
    } else if (has_changed && (has_settled || is_slow)) {
        show_new_state(player, now, has_settled && !has_leapt);
        player->has_shown_progress = !has_settled;
    } else if (is_slow && session_seek_progress(session) >= 0) {
        player_take_picture(player, now, 0);
        player->has_shown_progress = true;
    } else if (player->is_stale && (!has_changed || player->view->transport.is_running)) {
        player_take_picture(player, now, 0);
    }
    return screen_animate(player->screen, &player->shown, now);
}

double player_next_update(const Player *player) {
    double now = player->last_update, next = MIN(player->screen->help_time, outcomes_next_update(player));
    if (player->view->recording.state == RECORDING_SAVING) next = MIN(next, now + INPUT_POLL_TIME);
    if (player->shown.previous) next = MIN(next, now + FRAME_TIME);
    if (session_is_asked(player->session) || is_analysing(player)) return now;
    if (!session_is_at_rest(player->session))
        return session_awaits_typing(player->session) ? MIN(next, now + INPUT_POLL_TIME) : now;
    if (player->queued_moves.length || has_spare_work(player) || transport_is_at_full_speed(player))
        return now;
    return player->is_playing ? MIN(next, MAX(player->next_step_time, now + FRAME_TIME)) : next;
}

/* ---- As a perspective ---- */

static void resize(Perspective *perspective, int width, int height) {
    player_resize((Player *)perspective, width, height);
}

static Action handle(Perspective *perspective, Input input, double now) {
    return player_handle((Player *)perspective, input, now);
}

static bool update(Perspective *perspective, double now) {
    return player_update((Player *)perspective, now);
}

static double next_update(const Perspective *perspective) {
    return player_next_update((Player *)perspective);
}

static Front front(const Perspective *perspective) {
    return front_of(player_screen((Player *)perspective), player_picture((Player *)perspective));
}

static char *title(const Perspective *perspective) {
    return player_title((Player *)perspective);
}

static void free_perspective(Perspective *perspective) {
    player_free((Player *)perspective);
}

static void look_at_files(Perspective *perspective, double now) {
    player_look_at_files((Player *)perspective, now);
}

static const RunOptions *options_of(const Perspective *perspective) {
    return &((const Player *)perspective)->options;
}

static const Model *model_of(const Perspective *perspective) {
    return player_model((const Player *)perspective);
}

Perspective *player_perspective_new(const RunOptions *run, const PictureOptions *picture, Error *error) {
    static const PerspectiveType type = {resize, handle,           update,        next_update, front,
                                         title,  free_perspective, look_at_files, options_of,  model_of};
    Player *player = player_new(run, picture, error);
    if (player) player->perspective.type = &type;
    return (Perspective *)player;
}
