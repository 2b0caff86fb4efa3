#include "app/player.h"

#include "app/heap_flags.h"
#include "app/java_command.h"
#include "app/pace.h"
#include "app/record/recorder.h"

#include <glib/gi18n.h>

/* In seconds. */
#define FRAME_TIME (1.0 / 60)
#define BUSY_REPAINT_TIME 0.12 /* a goal that takes longer than this shows its progress */
#define INPUT_POLL_TIME 0.1
#define HELP_DELAY 0.45
#define MOTION_TIME 0.5
#define SHORTEST_MOTION 0.08

enum { WORK_MICROSECONDS = 8000, MOST_QUEUED_GOALS = 64 };

struct Player {
    Options options; /* a shallow copy, in which "into library" and the heap can change; it owns its flags */
    uint64_t file_change; /* as it was at the last look */
    Screen *screen;
    View *view;
    Session *session;
    Recorder *recorder;
    char *copied; /* for the clipboard */

    bool is_playing, is_hurrying; /* the latter through a long phase of a collection */
    double next_step_time;
    GQueue goals;      /* asked for while the session was busy, as by a quick finger on a clicker */
    double busy_since; /* or since its progress was last shown */
    bool has_shown_progress;
    Phase last_phase;
    bool typing_was_offered; /* the console took the keyboard by itself, and will give it back */

    Picture *picture, *previous; /* the latter while there is motion */
    uint64_t shown_revision, shown_step;
    bool is_stale, needs_paint;
    double motion_start, motion_time;

    double help_time; /* when the pointer will have rested long enough; otherwise INFINITY */
    double last_update;
};

Screen *player_screen(const Player *player) {
    return player->screen;
}

const Picture *player_picture(const Player *player) {
    return player->picture;
}

const Model *player_model(const Player *player) {
    return session_model(player->session);
}

Session *player_session(const Player *player) {
    return player->session;
}

bool player_is_at_rest(const Player *player) {
    return session_is_at_rest(player->session) && player->goals.length == 0;
}

char *player_take_copied(Player *player) {
    return g_steal_pointer(&player->copied);
}

static Phase phase_of(const Player *player) {
    return player_model(player)->phase;
}

static void adopt_options(Player *player, const Options *options) {
    player->options = *options;
    player->options.vm_flags = g_string_new(options->vm_flags->str);
    player->options.vm.flags = g_strdupv(options->vm.flags);
}

static void release_flags(Player *player) {
    g_string_free(player->options.vm_flags, true);
    g_strfreev(player->options.vm.flags);
}

Player *player_new(const Options *options, Error *error) {
    g_autoptr(Player) player = g_new0(Player, 1);
    adopt_options(player, options);
    player->screen = screen_new(&player->options, error);
    if (!player->screen) return NULL;
    player->view = &player->screen->view;
    player->session = session_new(&player->options, (SessionSetup){.is_interactive = true});
    player->recorder = recorder_new(player->screen, player->session);
    player->picture = screen_picture(player->screen, player->session);
    player->needs_paint = true;
    player->help_time = INFINITY;
    return g_steal_pointer(&player);
}

void player_free(Player *player) {
    if (!player) return;
    recorder_free(player->recorder);
    if (player->session) session_free(player->session);
    g_queue_clear(&player->goals);
    picture_free(player->picture);
    picture_free(player->previous);
    screen_free(player->screen);
    release_flags(player);
    g_free(player->copied);
    g_free(player);
}

char *player_title(const Player *player) {
    g_autofree char *name = screen_title(player->screen);
    const Model *model = player_model(player);
    if (session_error(player->session)) return g_strdup_printf(_("%s - cannot start - jvmscope"), name);
    if (model->phase == PHASE_ENDED) return g_strdup_printf(_("%s - ended - jvmscope"), name);
    if (model->phase == PHASE_AWAITING_INPUT)
        return g_strdup_printf(_("%s - waiting for input - jvmscope"), name);
    if (player->view->is_running) return g_strdup_printf(_("%s - running - jvmscope"), name);
    if (model->phase == PHASE_STARTING) return g_strdup_printf(_("%s - starting - jvmscope"), name);
    g_autofree char *step = g_strdup_printf("%" G_GUINT64_FORMAT, model->step);
    return g_strdup_printf(_("%s - step %s - jvmscope"), name, step);
}

/* ---- Pictures ---- */

static void end_motion(Player *player) {
    g_clear_pointer(&player->previous, picture_free);
}

void player_resize(Player *player, int width, int height) {
    screen_resize(player->screen, width, height);
    end_motion(player);
    player->is_stale = player->needs_paint = true;
}

/* With a `motion_time` of 0, whatever motion there is carries on towards the new picture. */
static void take_picture(Player *player, double now, double motion_time) {
    const Model *model = player_model(player);
    if (model->phase == PHASE_KEYFRAME) return;
    if (motion_time > 0) {
        end_motion(player);
        player->previous = g_steal_pointer(&player->picture);
        player->motion_start = now;
        player->motion_time = motion_time;
        if (model->step != player->shown_step + 1) picture_cancel_travels(player->previous);
    }
    picture_free(player->picture);
    player->picture = screen_picture(player->screen, player->session);
    recorder_watch(player->recorder, now, motion_time);
    player->shown_revision = model->revision;
    player->shown_step = model->step;
    player->is_stale = false;
    player->needs_paint = true;
}

static void show_new_state(Player *player, double now, bool has_settled) {
    double time = player->is_playing
                      ? MIN(2 * MOTION_TIME, 0.8 / pace_speed(player_model(player), player->view->speed))
                      : MOTION_TIME;
    bool moves = has_settled && time >= SHORTEST_MOTION && !session_error(player->session);
    const Model *model = player_model(player);
    if (model->step != player->shown_step || model->schedule.handover.end == model->step)
        view_follow(player->view);
    if (!moves) end_motion(player);
    take_picture(player, now, moves ? time : 0);
}

static bool repaint(Player *player, double now) {
    if (player->previous && now >= player->motion_start + player->motion_time) {
        end_motion(player);
        player->needs_paint = true;
    }
    if (player->previous)
        screen_paint_between(player->screen, player->previous, player->picture,
                             (float)((now - player->motion_start) / player->motion_time));
    else if (player->needs_paint)
        screen_paint(player->screen, player->picture);
    else
        return false;
    player->needs_paint = false;
    return true;
}

/* ---- Running ---- */

static void pause_run(Player *player) {
    player->is_playing = false;
    g_queue_clear(&player->goals);
    if (!session_is_at_rest(player->session)) session_pause(player->session);
}

/* A long run gives way to the new goal, while quick ones are carried out in turn. */
static void ask_for(Player *player, Goal goal) {
    if (player->view->is_running) pause_run(player);
    if (player->goals.length < MOST_QUEUED_GOALS) g_queue_push_tail(&player->goals, GINT_TO_POINTER(goal));
}

static void restart(Player *player, double now) {
    View *view = player->view;
    player->is_playing = view->is_running = view->is_typing = view->is_input_closed = false;
    view->heap_form.is_open = false;
    g_queue_clear(&player->goals);
    g_string_truncate(view->typed, 0);
    view_fold_all(view);
    view_follow(view);
    player->options.vm.into_library = view->is_into_library;
    session_restart(player->session);
    end_motion(player);
    take_picture(player, now, 0);
}

/* Steps that fell due during one frame are taken together; a longer delay is not made up for. */
static void play_on(Player *player, double now) {
    double speed = pace_speed(player_model(player), player->view->speed);
    bool was_hurrying = player->is_hurrying;
    player->is_hurrying = speed > player->view->speed;
    if (was_hurrying && !player->is_hurrying) {
        player->next_step_time = now + 1 / speed; /* the step that ends the hurry gets its full time */
        return;
    }
    double count = 1 + floor(MIN(now - player->next_step_time, 3 * FRAME_TIME) * speed);
    (player->is_hurrying ? session_hurry : session_go_steps)(player->session, (uint64_t)count);
    player->next_step_time = MAX(player->next_step_time, now - 3 * FRAME_TIME) + count / speed;
}

static void start_next_goal(Player *player, double now) {
    if (!session_is_at_rest(player->session)) return;
    player->busy_since = now;
    if (phase_of(player) == PHASE_ENDED) {
        pause_run(player);
    } else if (player->goals.length) {
        session_go(player->session, (Goal)GPOINTER_TO_INT(g_queue_pop_head(&player->goals)));
    } else if (player->is_playing && now >= player->next_step_time) {
        play_on(player, now);
    }
}

/* The console takes the keyboard when the program starts to wait, and gives it back at the next rest. */
static void offer_typing(Player *player) {
    View *view = player->view;
    Phase phase = phase_of(player);
    if (phase == PHASE_AWAITING_INPUT && player->last_phase != phase && !view->is_typing) {
        view_apply(view, (Action){.kind = ACTION_TYPE});
        player->typing_was_offered = true;
    }
    bool is_done = player->typing_was_offered && session_is_at_rest(player->session) && view->typed->len == 0;
    if (is_done || phase == PHASE_ENDED) player->typing_was_offered = view->is_typing = false;
    player->last_phase = phase;
}

bool player_update(Player *player, double now) {
    View *view = player->view;
    /* The picture of a huge heap takes long, and must leave most of the time to the run. */
    if (player->has_shown_progress) player->busy_since = now + 2 * (now - player->last_update);
    player->has_shown_progress = false;
    player->last_update = now;
    start_next_goal(player, now);
    bool is_at_rest = session_is_at_rest(player->session) || session_work(player->session, WORK_MICROSECONDS);
    bool has_settled = is_at_rest || phase_of(player) == PHASE_AWAITING_INPUT;
    bool is_slow = !is_at_rest && now >= player->busy_since + BUSY_REPAINT_TIME;
    if (phase_of(player) == PHASE_ENDED) pause_run(player);
    offer_typing(player);
    player->is_stale |= recorder_update(player->recorder);

    bool is_running = player->is_playing ||
                      (!is_at_rest && (is_slow || view->is_running) && phase_of(player) != PHASE_STARTING);
    player->is_stale |= is_running != view->is_running || now >= player->help_time;
    view->is_running = is_running;
    if (now >= player->help_time) {
        view->shows_help = true;
        player->help_time = INFINITY;
    }
    bool has_changed = player_model(player)->revision != player->shown_revision;
    if (has_changed && (has_settled || is_slow)) {
        show_new_state(player, now, has_settled);
        player->has_shown_progress = !has_settled;
    } else if (player->is_stale && (!has_changed || view->is_running)) {
        take_picture(player, now, 0);
    }
    return repaint(player, now);
}

double player_next_update(const Player *player) {
    double now = player->last_update, next = player->help_time;
    if (player->view->recording.state == RECORDING_SAVING) next = MIN(next, now + INPUT_POLL_TIME);
    if (player->previous) next = MIN(next, now + FRAME_TIME);
    if (!session_is_at_rest(player->session))
        return phase_of(player) == PHASE_AWAITING_INPUT ? MIN(next, now + INPUT_POLL_TIME) : now;
    if (player->goals.length) return now;
    return player->is_playing ? MIN(next, MAX(player->next_step_time, now + FRAME_TIME)) : next;
}

/* ---- Actions ---- */

static void send_typed(Player *player, size_t length) {
    g_autofree char *text = g_strndup(player->view->typed->str, length);
    session_type(player->session, text);
    g_string_erase(player->view->typed, 0, (gssize)length);
    player->view->scrolls[PANE_CONSOLE].is_held = false;
}

static void close_input(Player *player) {
    if (player->view->is_input_closed) return;
    send_typed(player, player->view->typed->len);
    session_end_input(player->session);
    player->view->is_input_closed = true;
    player->view->is_typing = false;
}

static void toggle_play(Player *player, double now) {
    if (player->is_playing || player->view->is_running) {
        pause_run(player);
    } else {
        player->is_playing = true;
        player->next_step_time = now;
    }
}

static void toggle_heap_form(Player *player) {
    View *view = player->view;
    view->is_typing = false;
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
    g_free(player->copied);
    player->copied = form->is_open ? g_strdup(form->command)
                                   : java_command_line(&player->options, session_program(player->session));
    player->view->has_copied = true;
}

/* Motion is for what changes within a layout. A zoom beyond what the window can show is not kept. */
static void change_view(Player *player, Action action, double now) {
    View *view = player->view;
    float zoom = view->zoom, scale = screen_scale(player->screen);
    do view_apply(view, action);
    while (action.kind == ACTION_ZOOM_OUT && view->zoom > 0.5F && screen_scale(player->screen) == scale);
    if (action.kind == ACTION_ZOOM_IN && screen_scale(player->screen) == scale) view->zoom = zoom;
    player->next_step_time = MIN(player->next_step_time, now + 1 / view->speed);

    bool unfolds = action.kind >= ACTION_SELECT && action.kind <= ACTION_ZOOM_SPACE;
    if ((unfolds || action.kind == ACTION_STATICS) && session_is_at_rest(player->session))
        take_picture(player, now, MOTION_TIME / 2);
    else if (action.kind >= ACTION_OVERVIEW)
        end_motion(player);
}

void player_act(Player *player, Action action, double now) {
    player->is_stale = true;
    switch (action.kind) {
    case ACTION_NONE: break;
    case ACTION_PLAY: toggle_play(player, now); break;
    case ACTION_STEP: ask_for(player, GOAL_STEP); break;
    case ACTION_LINE: ask_for(player, GOAL_LINE); break;
    case ACTION_OVER: ask_for(player, GOAL_OVER); break;
    case ACTION_OUT: ask_for(player, GOAL_OUT); break;
    case ACTION_COLLECTION: ask_for(player, GOAL_COLLECTION); break;
    case ACTION_FINISH_PHASE: ask_for(player, GOAL_PHASE_END); break;
    case ACTION_FINISH_COLLECTION: ask_for(player, GOAL_COLLECTION_END); break;
    case ACTION_OTHER_THREAD: ask_for(player, GOAL_OTHER_THREAD); break;
    case ACTION_CHOOSE_THREAD: session_choose(player->session, (ThreadId)action.subject); break;
    case ACTION_END: ask_for(player, GOAL_END); break;
    case ACTION_RESTART: restart(player, now); break;
    case ACTION_INTO_LIBRARY:
        player->view->is_into_library = !player->view->is_into_library;
        restart(player, now);
        break;
    case ACTION_HEAP_FORM: toggle_heap_form(player); break;
    case ACTION_APPLY_FORM: apply_heap_form(player, now); break;
    case ACTION_COPY_COMMAND: copy_command(player); break;
    case ACTION_END_INPUT: close_input(player); break;
    case ACTION_SEND_LINES: send_typed(player, (size_t)action.index); break;
    case ACTION_RECORD: recorder_press(player->recorder, now); break;
    case ACTION_RECORD_AS: recorder_start(player->recorder, (FileFormat)action.subject, now); break;
    default: change_view(player, action, now); break;
    }
}

Action player_handle(Player *player, Input input, double now) {
    if (input.kind == INPUT_KEY || input.kind == INPUT_PRESS) player->view->has_copied = false;
    Action action = input_interpret(input, player->view, player->picture, screen_scale(player->screen));
    player_act(player, action, now);
    if (player->view->heap_form.is_open && input.kind != INPUT_MOVE)
        heap_flags_judge(&player->view->heap_form, &player->options, session_program(player->session));
    player->view->shows_help = false;
    player->help_time = input.kind == INPUT_MOVE ? now + HELP_DELAY : INFINITY;
    return action;
}

/* ---- Files ---- */

/* Saving may take several writes, so a change counts once two looks have seen the same. */
void player_look_at_files(Player *player, double now) {
    uint64_t change = session_file_change(player->session);
    if (change && change == player->file_change) restart(player, now);
    player->file_change = change;
}
