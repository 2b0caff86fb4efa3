/* What the user asks of a player, other than moving through the run. An action that needs more than the view
 * is a row of `handlers`. */
#include "ui/widgets/breakpoints.h"
#include "viewer/debugger.h"
#include "viewer/heap_flags.h"
#include "viewer/outcomes.h"

static void restart(Player *player, Action action, double now) {
    View *view = player->view;
    outcomes_end_search(player, action.kind == ACTION_OPEN_OUTCOME);
    transport_stop(player);
    view->transport.is_running = view->input.is_typing = view->input.is_closed = false;
    view->heap_form.is_open = view->debugging.knows_run = false;
    breakpoints_drop_watches(view->transport.breakpoints);
    g_string_truncate(view->input.typed, 0);
    view_fold_all(view);
    view_follow(view);
    player->options.vm.into_library = view->transport.is_into_library;
    session_restart(player->session);
    player_tell_warning(player);
    animation_end_motion(&player->shown);
    player_take_picture(player, now, 0);
}

static void toggle_library(Player *player, Action action, double now) {
    player->view->transport.is_into_library = !player->view->transport.is_into_library;
    restart(player, action, now);
}

static void send_typed(Player *player, size_t length) {
    g_autofree char *text = g_strndup(player->view->input.typed->str, length);
    session_type(player->session, text);
    g_string_erase(player->view->input.typed, 0, (gssize)length);
    player->view->scrolls[PANE_CONSOLE].is_held = false;
}

static void send_lines(Player *player, Action action, G_GNUC_UNUSED double now) {
    send_typed(player, (size_t)action.index);
}

static void close_input(Player *player, G_GNUC_UNUSED Action action, G_GNUC_UNUSED double now) {
    if (player->view->input.is_closed) return;
    send_typed(player, player->view->input.typed->len);
    session_end_input(player->session);
    player->view->input.is_closed = true;
    player->view->input.is_typing = false;
}

static void toggle_heap_form(Player *player, G_GNUC_UNUSED Action action, G_GNUC_UNUSED double now) {
    View *view = player->view;
    view->input.is_typing = false;
    if (view->heap_form.is_open)
        view->heap_form.is_open = false;
    else
        heap_flags_open(&view->heap_form, &player->options);
}

/* The buttons for the memory model are on the page that shows memory, so that stays open. */
static void apply_heap_form(Player *player, Action action, double now) {
    HeapForm *form = &player->view->heap_form;
    if (form->problem) return;
    if (form->memory_model != player->options.vm.memory_model)
        player->view->turns_threads_page =
            action.kind == ACTION_MEMORY_MODEL && form->memory_model == MEMORY_SEQUENTIAL;
    session_halt(player->session);
    g_auto(GStrv) old_flags = player->options.vm.flags;
    heap_flags_apply(form, &player->options);
    restart(player, action, now);
}

static void change_memory_model(Player *player, Action action, double now) {
    HeapForm *form = &player->view->heap_form;
    if (action.subject == player->options.vm.memory_model) return;
    heap_flags_open(form, &player->options);
    form->memory_model = (MemoryModelId)action.subject;
    apply_heap_form(player, action, now);
}

static void copy_command(Player *player, G_GNUC_UNUSED Action action, G_GNUC_UNUSED double now) {
    const HeapForm *form = &player->view->heap_form;
    if (form->is_open && form->problem) return;
    g_auto(Description) description = session_description(player->session);
    const PictureOptions *shell = &player->screen->options;
    if (shell->copy_text) shell->copy_text(form->is_open ? form->command : description.java_command);
    player->view->has_copied = true;
}

static void press_record(Player *player, G_GNUC_UNUSED Action action, double now) {
    player->record->press(player->recorder, now);
}

static void start_recording(Player *player, Action action, double now) {
    player->record->start(player->recorder, (FileFormat)action.subject, now);
}

void player_join_recorders(Player *left, Player *right) {
    left->record->join(left->recorder, right->recorder);
}

static void save_run(Player *player, G_GNUC_UNUSED Action action, double now) {
    player->record->save_run(player->recorder, now);
}

/* Motion is for what changes within a layout. */
static void change_view(Player *player, Action action, double now) {
    View *view = player->view;
    screen_apply(player->screen, action);
    player->next_step_time = MIN(player->next_step_time, now + 1 / view->transport.speed);

    bool unfolds = action.kind >= ACTION_SELECT && action.kind <= ACTION_ZOOM_SPACE;
    if ((unfolds || (action.kind >= ACTION_STATICS && action.kind <= ACTION_FIT)) &&
        session_is_at_rest(player->session))
        player_take_picture(player, now, USUAL_MOTION_TIME / 2);
    else if (action.kind >= ACTION_OVERVIEW)
        animation_end_motion(&player->shown);
}

static void pick(Player *player, Action action, double now) {
    if (debugger_pick(player, action.subject)) restart(player, action, now);
}

static void open_outcome(Player *player, Action action, double now) {
    if (outcomes_choose(player, action)) restart(player, action, now);
}

static void toggle_watch(Player *player, Action action, G_GNUC_UNUSED double now) {
    if (action.subject)
        breakpoints_toggle_watch(player->view->transport.breakpoints, player_model(player),
                                 location_of_watch(action));
    else
        view_complain(player->view,
                      _("To stop whenever a field is written, point at it and press W, or right-click it."));
}

/* ---- Any action ---- */

enum {
    NEEDS_PROGRAM = 1, /* so a recording refuses it */
    LEAVES_RUN = 2,    /* so it is refused while the run is being saved */
};

typedef struct {
    void (*act)(Player *player, Action action, double now); /* NULL if it is the transport's or the view's */
    unsigned flags;
} Handler;

static const Handler handlers[ACTION_COUNT] = {
    [ACTION_OTHER_THREAD] = {NULL, NEEDS_PROGRAM | LEAVES_RUN},
    [ACTION_STEP_COLLECTOR] = {NULL, LEAVES_RUN},
    [ACTION_STEP_PROGRAM] = {NULL, LEAVES_RUN},
    [ACTION_CHOOSE] = {NULL, LEAVES_RUN},
    [ACTION_BREAK_LINE] = {debugger_break_line, 0},
    [ACTION_EDIT_LINE] = {debugger_break_line, 0},
    [ACTION_BREAK_INSTRUCTION] = {debugger_break_instruction, 0},
    [ACTION_EDIT_INSTRUCTION] = {debugger_break_instruction, 0},
    [ACTION_EDIT_BREAKPOINT] = {debugger_edit_listed, 0},
    [ACTION_APPLY_BREAKPOINT] = {debugger_apply_form, 0},
    [ACTION_FIND] = {debugger_open_finder, 0},
    [ACTION_FIND_NEXT] = {debugger_find, 0},
    [ACTION_COPY] = {debugger_copy, 0},
    [ACTION_SOURCES] = {debugger_open_picker, 0},
    [ACTION_ENTRIES] = {debugger_open_picker, NEEDS_PROGRAM},
    [ACTION_PICK] = {pick, LEAVES_RUN},
    [ACTION_TYPE_AGAIN] = {debugger_type_again, NEEDS_PROGRAM},
    [ACTION_WATCH] = {toggle_watch, 0},
    [ACTION_RESTART] = {restart, LEAVES_RUN},
    [ACTION_INTO_LIBRARY] = {toggle_library, NEEDS_PROGRAM | LEAVES_RUN},
    [ACTION_HEAP_FORM] = {toggle_heap_form, NEEDS_PROGRAM},
    [ACTION_APPLY_FORM] = {apply_heap_form, LEAVES_RUN},
    [ACTION_MEMORY_MODEL] = {change_memory_model, NEEDS_PROGRAM | LEAVES_RUN},
    [ACTION_OUTCOMES] = {outcomes_toggle, NEEDS_PROGRAM},
    [ACTION_SEARCH_OUTCOMES] = {outcomes_search_again, NEEDS_PROGRAM},
    [ACTION_STOP_OUTCOMES] = {outcomes_stop, 0},
    [ACTION_OPEN_OUTCOME] = {open_outcome, NEEDS_PROGRAM | LEAVES_RUN},
    [ACTION_COPY_COMMAND] = {copy_command, 0},
    [ACTION_TYPE] = {NULL, NEEDS_PROGRAM},
    [ACTION_SEND_LINES] = {send_lines, 0},
    [ACTION_END_INPUT] = {close_input, NEEDS_PROGRAM},
    [ACTION_RECORD] = {press_record, 0},
    [ACTION_RECORD_AS] = {start_recording, 0},
    [ACTION_SAVE] = {save_run, 0},
    [ACTION_GALLERY] = {NULL, LEAVES_RUN},
    [ACTION_OPEN_FILE] = {NULL, LEAVES_RUN},
    [ACTION_SIDE_BY_SIDE] = {NULL, LEAVES_RUN},
};

static bool must_wait(Player *player, Action action) {
    if (!(handlers[action.kind].flags & LEAVES_RUN) || !player->record->is_saving_run(player->recorder))
        return false;
    view_complain(player->view, _("The run is being saved. Wait for that, or press R to end the file here."));
    return true;
}

void player_act(Player *player, Action action, double now) {
    player->is_stale = true;
    if (session_is_recording(player->session) && handlers[action.kind].flags & NEEDS_PROGRAM) {
        view_complain(player->view, _("This is a recording, so nothing in its run can be changed. Open the "
                                      "program itself for that."));
        return;
    }
    if (must_wait(player, action)) return;
    if (action.kind == ACTION_START && !player->record->is_saving_run(player->recorder) &&
        (session_error(player->session) || session_file_change(player->session)))
        action.kind = ACTION_RESTART;
    if (asks_for_origin(action)) transport_pause(player);
    if (handlers[action.kind].act)
        handlers[action.kind].act(player, action, now);
    else if (action.kind != ACTION_NONE && !transport_act(player, action, now))
        change_view(player, action, now);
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
        restart(player, (Action){.kind = ACTION_RESTART}, now);
    player->file_change = change;
}
