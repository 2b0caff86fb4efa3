#include "viewer/player.h"

#include "model/heap/hold.h"
#include "ui/widgets/breakpoints.h"
#include "viewer/heap_flags.h"
#include "viewer/pace.h"
#include "viewer/why.h"

struct Player {
    Perspective perspective;
    RunOptions options;   /* its own, since "into library" and the heap can change */
    uint64_t file_change; /* as it was at the last look */
    Screen *screen;
    View *view;
    Session *session;
    const RecorderType *record;
    Recorder *recorder;

    bool is_playing, is_hurrying; /* the latter through a long phase of a collection */
    double next_step_time;
    GQueue queued_moves; /* Actions asked for while the session was busy, as by a quick finger on a clicker */
    bool has_moved;      /* since the last rest */
    bool is_finding_point;
    uint64_t step_before_point;
    double busy_since; /* or since its progress was last shown */
    bool has_shown_progress;
    bool awaited_typing;
    bool typing_was_offered; /* the console took the keyboard by itself, and will give it back */

    Animation shown;
    uint64_t shown_revision, shown_horizon;
    bool is_stale;
    double last_update;
};

static inline ModelPhase phase_of(const Player *player) {
    return player_model(player)->phase;
}

/* ---- Moving ---- */

/* Playing, in either direction, and the goals that keys and buttons set. */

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

/* ---- Playing ---- */

/* Stops playing, and drops the moves that wait. To pause is also to give up the goal that the session has. */
static void transport_stop(Player *player) {
    player->is_playing = player->view->transport.is_playing_back = player->is_finding_point = false;
    g_queue_clear_full(&player->queued_moves, g_free);
}

static void transport_pause(Player *player) {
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

/* Steps that fell due during one frame are taken together; a longer delay is not made up for. */
static void play_on(Player *player, double now) {
    double speed = pace_speed(player_model(player), player->view->transport.speed);
    bool was_hurrying = player->is_hurrying;
    player->is_hurrying = speed > player->view->transport.speed;
    if (was_hurrying && !player->is_hurrying) {
        player->next_step_time = now + 1 / speed; /* the step that ends the hurry gets its full time */
        return;
    }
    double count = 1 + floor(MIN(now - player->next_step_time, 3 * FRAME_TIME) * speed);
    if (player->view->transport.is_playing_back)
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
    if (move.kind == ACTION_GO_TO_STEP)
        session_seek(player->session, move.subject);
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

/* Carries out an action that moves through the run. False if it is of another kind. */
static bool transport_act(Player *player, Action action, double now) {
    if (action.kind == ACTION_PLAY || action.kind == ACTION_PLAY_BACK)
        toggle_play(player, action.kind == ACTION_PLAY_BACK, now);
    else if (action.kind == ACTION_CLOSE && player->view->transport.is_running &&
             session_seek_progress(player->session) >= 0)
        transport_pause(player);
    else if (action.kind == ACTION_CHOOSE_THREAD)
        session_choose(player->session, (ThreadId)action.subject);
    else if (action.kind == ACTION_GO_TO_POINT)
        go_to_typed_point(player);
    else if (action.kind == ACTION_GO_TO_STEP || goal_of(action.kind) != GOAL_COUNT)
        request_move(player, action);
    else
        return false;
    return true;
}

/* Gives the session its next goal if it is at rest. */
static void transport_update(Player *player, double now) {
    if (!session_is_at_rest(player->session)) return;
    player->busy_since = now;
    g_autofree Action *move = g_queue_pop_head(&player->queued_moves);
    if (move)
        start_move(player, *move);
    else if (player->is_playing && now >= player->next_step_time)
        play_on(player, now);
    player->has_moved = move || !session_is_at_rest(player->session);
}

static bool cannot_play_on(Player *player) {
    const Model *model = player_model(player);
    if (player->has_moved && session_has_met_breakpoint(player->session)) return true;
    return player->view->transport.is_playing_back
               ? model->step <= session_horizon(player->session)->first_step
               : model->phase == MODEL_ENDED;
}

/* Sees what the session's rest means for playing, and for a point that was sought. */
static void transport_arrive(Player *player) {
    if (cannot_play_on(player)) player->is_playing = player->view->transport.is_playing_back = false;
    player->has_moved = false;
    g_auto(Error) error = {0};
    if (player->is_finding_point && !session_has_found_point(player->session, &error)) {
        view_complain(player->view, error.message);
        session_seek(player->session, player->step_before_point);
    }
    player->is_finding_point = false;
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

static void tell_warning(Player *player) {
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
    tell_warning(player);
    player->recorder = player->record->open(screen, player->session);
    animation_show(&player->shown, screen_picture(screen, player->session), 0, 0, 0);
    return player;
}

void player_free(Player *player) {
    if (!player) return;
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

static void take_picture(Player *player, double now, double motion_time) {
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

static void show_new_state(Player *player, double now, bool has_settled) {
    double time = player->is_playing
                      ? MIN(2 * USUAL_MOTION_TIME,
                            0.8 / pace_speed(player_model(player), player->view->transport.speed))
                      : USUAL_MOTION_TIME;
    bool moves = has_settled && !player->view->transport.is_scrubbing && time >= SHORTEST_MOTION &&
                 !session_error(player->session);
    const Model *model = player_model(player);
    if (model->step != player->shown.step || model->schedule.handover.end == model->step)
        view_follow(player->view);
    if (!moves) animation_end_motion(&player->shown);
    take_picture(player, now, moves ? time : 0);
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
    if (!waits_for_marks(player)) player->is_stale |= why_work(session, player->view);
    bool is_at_rest = session_is_at_rest(session);
    bool has_settled = is_at_rest || session_awaits_typing(session);
    bool is_slow = !is_at_rest && now >= player->busy_since + BUSY_REPAINT_TIME;
    if (is_at_rest) transport_arrive(player);
    if (has_settled) analyse_on(player);
    offer_typing(player);
    player->is_stale |= player->record->update(player->recorder);
    player->is_stale |= has_settled && session_horizon(session)->last_step != player->shown_horizon;
    follow_running(player, is_at_rest, is_slow);
    player->is_stale |= screen_pointer_settles(player->screen, now);

    bool has_changed = player_model(player)->revision != player->shown_revision;
    if (has_changed && (has_settled || is_slow)) {
        show_new_state(player, now, has_settled);
        player->has_shown_progress = !has_settled;
    } else if (is_slow && session_seek_progress(session) >= 0) {
        take_picture(player, now, 0);
        player->has_shown_progress = true;
    } else if (player->is_stale && (!has_changed || player->view->transport.is_running)) {
        take_picture(player, now, 0);
    }
    return screen_animate(player->screen, &player->shown, now);
}

double player_next_update(const Player *player) {
    double now = player->last_update, next = player->screen->help_time;
    if (player->view->recording.state == RECORDING_SAVING) next = MIN(next, now + INPUT_POLL_TIME);
    if (player->shown.previous) next = MIN(next, now + FRAME_TIME);
    if (session_is_asked(player->session) || is_analysing(player)) return now;
    if (!session_is_at_rest(player->session))
        return session_awaits_typing(player->session) ? MIN(next, now + INPUT_POLL_TIME) : now;
    if (player->queued_moves.length || has_spare_work(player)) return now;
    return player->is_playing ? MIN(next, MAX(player->next_step_time, now + FRAME_TIME)) : next;
}

/* ---- Actions ---- */

/* What the user asks for, other than moving through the run. */

static void restart(Player *player, double now) {
    View *view = player->view;
    transport_stop(player);
    view->transport.is_running = view->input.is_typing = view->input.is_closed = false;
    view->heap_form.is_open = false;
    breakpoints_drop_watches(view->transport.breakpoints);
    g_string_truncate(view->input.typed, 0);
    view_fold_all(view);
    view_follow(view);
    player->options.vm.into_library = view->transport.is_into_library;
    session_restart(player->session);
    tell_warning(player);
    animation_end_motion(&player->shown);
    take_picture(player, now, 0);
}

static void send_typed(Player *player, size_t length) {
    g_autofree char *text = g_strndup(player->view->input.typed->str, length);
    session_type(player->session, text);
    g_string_erase(player->view->input.typed, 0, (gssize)length);
    player->view->scrolls[PANE_CONSOLE].is_held = false;
}

static void close_input(Player *player) {
    if (player->view->input.is_closed) return;
    send_typed(player, player->view->input.typed->len);
    session_end_input(player->session);
    player->view->input.is_closed = true;
    player->view->input.is_typing = false;
}

static void toggle_heap_form(Player *player) {
    View *view = player->view;
    view->input.is_typing = false;
    if (view->heap_form.is_open)
        view->heap_form.is_open = false;
    else
        heap_flags_open(&view->heap_form, &player->options);
}

static void apply_heap_form(Player *player, double now) {
    HeapForm *form = &player->view->heap_form;
    if (form->problem) return;
    session_halt(player->session);
    g_auto(GStrv) old_flags = player->options.vm.flags;
    heap_flags_apply(form, &player->options);
    restart(player, now);
}

static void copy_command(Player *player) {
    const HeapForm *form = &player->view->heap_form;
    if (form->is_open && form->problem) return;
    g_auto(Description) description = session_description(player->session);
    const PictureOptions *shell = &player->screen->options;
    if (shell->copy_text) shell->copy_text(form->is_open ? form->command : description.java_command);
    player->view->has_copied = true;
}

/* Motion is for what changes within a layout. */
static void change_view(Player *player, Action action, double now) {
    View *view = player->view;
    screen_apply(player->screen, action);
    player->next_step_time = MIN(player->next_step_time, now + 1 / view->transport.speed);

    bool unfolds = action.kind >= ACTION_SELECT && action.kind <= ACTION_ZOOM_SPACE;
    if ((unfolds || action.kind == ACTION_STATICS) && session_is_at_rest(player->session))
        take_picture(player, now, USUAL_MOTION_TIME / 2);
    else if (action.kind >= ACTION_OVERVIEW)
        animation_end_motion(&player->shown);
}

/* ---- Breakpoints. What was clicked may be gone by now, since a picture outlives its model. ---- */

static void toggle_line(Player *player, Action action) {
    const Model *model = player_model(player);
    const ModelFrame *frame = model_current_frame(model);
    if (!action.subject && frame)
        action = (Action){action.kind, frame->method->owner->id, model_frame_line(frame)};
    const ModelClass *class = model_class(model, (ClassId)action.subject);
    if (class && class->file && action.index >= 0)
        breakpoints_toggle_line(player->view->transport.breakpoints, class, (uint32_t)action.index);
}

static void toggle_instruction(Player *player, Action action) {
    const ModelMethod *method =
        id_list_get(player_model(player)->metaspace.methods, (MethodId)action.subject);
    if (method)
        breakpoints_toggle_instruction(player->view->transport.breakpoints, method, (uint32_t)action.index);
}

static void toggle_watch(Player *player, Action action) {
    if (action.subject)
        breakpoints_toggle_watch(player->view->transport.breakpoints, player_model(player),
                                 location_of_watch(action));
    else
        view_complain(player->view,
                      _("To stop whenever a field is written, point at it and press W, or right-click it."));
}

/* ---- Any action ---- */

static bool needs_program(ActionKind kind) {
    return kind == ACTION_INTO_LIBRARY || kind == ACTION_HEAP_FORM || kind == ACTION_OTHER_THREAD ||
           kind == ACTION_TYPE || kind == ACTION_END_INPUT;
}

static bool leaves_run(ActionKind kind) {
    return kind == ACTION_RESTART || kind == ACTION_INTO_LIBRARY || kind == ACTION_APPLY_FORM ||
           kind == ACTION_OTHER_THREAD || kind == ACTION_CHOOSE_THREAD || kind == ACTION_GALLERY ||
           kind == ACTION_OPEN_FILE || kind == ACTION_SIDE_BY_SIDE;
}

static bool must_wait(Player *player, Action action) {
    if (!leaves_run(action.kind) || !player->record->is_saving_run(player->recorder)) return false;
    view_complain(player->view, _("The run is being saved. Wait for that, or press R to end the file here."));
    return true;
}

void player_act(Player *player, Action action, double now) {
    player->is_stale = true;
    if (session_is_recording(player->session) && needs_program(action.kind)) {
        view_complain(player->view, _("This is a recording, so nothing in its run can be changed. Open the "
                                      "program itself for that."));
        return;
    }
    if (must_wait(player, action)) return;
    if (action.kind == ACTION_START && !player->record->is_saving_run(player->recorder) &&
        (session_error(player->session) || session_file_change(player->session)))
        action.kind = ACTION_RESTART;
    if (asks_for_origin(action)) transport_pause(player);
    if (transport_act(player, action, now)) return;
    switch (action.kind) {
    case ACTION_NONE: break;
    case ACTION_BREAK_LINE: toggle_line(player, action); break;
    case ACTION_BREAK_INSTRUCTION: toggle_instruction(player, action); break;
    case ACTION_WATCH: toggle_watch(player, action); break;
    case ACTION_RESTART: restart(player, now); break;
    case ACTION_INTO_LIBRARY:
        player->view->transport.is_into_library = !player->view->transport.is_into_library;
        restart(player, now);
        break;
    case ACTION_HEAP_FORM: toggle_heap_form(player); break;
    case ACTION_APPLY_FORM: apply_heap_form(player, now); break;
    case ACTION_COPY_COMMAND: copy_command(player); break;
    case ACTION_END_INPUT: close_input(player); break;
    case ACTION_SEND_LINES: send_typed(player, (size_t)action.index); break;
    case ACTION_RECORD: player->record->press(player->recorder, now); break;
    case ACTION_SAVE: player->record->save_run(player->recorder, now); break;
    case ACTION_RECORD_AS: player->record->start(player->recorder, (FileFormat)action.subject, now); break;
    default: change_view(player, action, now); break;
    }
}

Action player_handle(Player *player, Input input, double now) {
    if (input.kind == INPUT_KEY || input.kind == INPUT_PRESS) player->view->has_copied = false;
    Action action = input_interpret(input, player->view, player->shown.picture, screen_scale(player->screen));
    if (must_wait(player, action)) action = (Action){.kind = ACTION_NONE};
    player_act(player, action, now);
    if (player->view->heap_form.is_open && input.kind != INPUT_MOVE)
        heap_flags_judge(&player->view->heap_form, &player->options, session_program(player->session));
    screen_note_input(player->screen, input.kind, now);
    return action;
}

/* ---- Files ---- */

/* Saving may take several writes, so a change counts once two looks have seen the same. */
void player_look_at_files(Player *player, double now) {
    uint64_t change = session_file_change(player->session);
    if (change && change == player->file_change && !player->record->is_saving_run(player->recorder))
        restart(player, now);
    player->file_change = change;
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

Perspective *player_perspective_new(const RunOptions *run, const PictureOptions *picture, Error *error) {
    static const PerspectiveType type = {resize, handle,           update,        next_update, front,
                                         title,  free_perspective, look_at_files, options_of};
    Player *player = player_new(run, picture, error);
    if (player) player->perspective.type = &type;
    return (Perspective *)player;
}
