/* What the user asks for, other than moving through the run. */
#include "app/heap_flags.h"
#include "app/player/parts.h"
#include "ui/widgets/breakpoints.h"

#define HELP_DELAY 0.45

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
    player_tell_warning(player);
    player_end_motion(player);
    player_take_picture(player, now, 0);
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
    g_free(player->copied);
    g_auto(Description) description = session_description(player->session);
    player->copied = g_strdup(form->is_open ? form->command : description.java_command);
    player->view->has_copied = true;
}

/* Motion is for what changes within a layout. */
static void change_view(Player *player, Action action, double now) {
    View *view = player->view;
    screen_apply(player->screen, action);
    player->next_step_time = MIN(player->next_step_time, now + 1 / view->transport.speed);

    bool unfolds = action.kind >= ACTION_SELECT && action.kind <= ACTION_ZOOM_SPACE;
    if ((unfolds || action.kind == ACTION_STATICS) && session_is_at_rest(player->session))
        player_take_picture(player, now, MOTION_TIME / 2);
    else if (action.kind >= ACTION_OVERVIEW)
        player_end_motion(player);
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
    return leaves_run(action.kind) && recorder_holds_run(player->recorder);
}

void player_act(Player *player, Action action, double now) {
    player->is_stale = true;
    if (session_is_recording(player->session) && needs_program(action.kind)) {
        view_complain(player->view, _("This is a recording, so nothing in its run can be changed. Open the "
                                      "program itself for that."));
        return;
    }
    if (must_wait(player, action)) return;
    if (action.kind == ACTION_START && !recorder_is_saving_run(player->recorder) &&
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
    case ACTION_RECORD: recorder_press(player->recorder, now); break;
    case ACTION_SAVE: recorder_save_run(player->recorder, now); break;
    case ACTION_RECORD_AS: recorder_start(player->recorder, (FileFormat)action.subject, now); break;
    default: change_view(player, action, now); break;
    }
}

Action player_handle(Player *player, Input input, double now) {
    if (input.kind == INPUT_KEY || input.kind == INPUT_PRESS) player->view->has_copied = false;
    Action action = input_interpret(input, player->view, player->picture, screen_scale(player->screen));
    if (must_wait(player, action)) action = (Action){.kind = ACTION_NONE};
    player_act(player, action, now);
    if (player->view->heap_form.is_open && input.kind != INPUT_MOVE)
        heap_flags_judge(&player->view->heap_form, &player->options, session_program(player->session));
    player->view->pointer.has_rested = false;
    player->help_time = input.kind == INPUT_MOVE ? now + HELP_DELAY : INFINITY;
    return action;
}

/* ---- Files ---- */

/* Saving may take several writes, so a change counts once two looks have seen the same. */
void player_look_at_files(Player *player, double now) {
    uint64_t change = session_file_change(player->session);
    if (change && change == player->file_change && !recorder_is_saving_run(player->recorder))
        restart(player, now);
    player->file_change = change;
}
