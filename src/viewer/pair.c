/* The run that was last asked to move leads, and the other is steered to the same place in the program. One
 * that collects there takes the lead, so the other waits for it. */
#include "viewer/pair.h"

#include "ui/pages/page_parts.h"
#include "viewer/pair_frame.h"

typedef struct {
    Perspective perspective;
    RunOptions lone_options; /* for a run of the left side by itself */
    TwinRuns *twins;
    Player *players[SIDES];
    size_t leader;
    size_t shown;     /* on a small screen, which has room for one side */
    size_t pointed;   /* the side that the pointer is on */
    bool is_dragging; /* which keeps the pointer to its side */
    bool is_racing;   /* both run to their next collection, and the earlier one will lead */

    Screen *screen; /* the whole window */
    Picture *frame;
    bool is_stale, is_resized;
} Pair;

static View *view_of(const Pair *pair, size_t side) {
    return &player_screen(pair->players[side])->view;
}

static const Model *model_of(const Pair *pair, size_t side) {
    return player_model(pair->players[side]);
}

static const RunOptions *options_of_side(const Pair *pair, size_t side) {
    return session_options(player_session(pair->players[side]));
}

static bool is_compact(const Pair *pair) {
    return pair->screen->options.display->is_compact;
}

static bool is_shown(const Pair *pair, size_t side) {
    return !is_compact(pair) || side == pair->shown;
}

static void ask(Pair *pair, size_t side, ActionKind kind, uint64_t subject, double now) {
    player_act(pair->players[side], (Action){.kind = kind, .subject = subject}, now);
}

static void pause_run(Pair *pair, size_t side, double now) {
    const View *view = view_of(pair, side);
    if (view->transport.is_running)
        ask(pair, side, view->transport.is_playing_back ? ACTION_PLAY_BACK : ACTION_PLAY, 0, now);
}

/* ---- Keeping together ---- */

static bool is_collecting(const Pair *pair, size_t side) {
    return model_of(pair, side)->collecting.is_active;
}

static bool has_ended(const Pair *pair, size_t side) {
    return model_of(pair, side)->phase == MODEL_ENDED;
}

static bool is_at_rest(const Pair *pair, size_t side) {
    return player_is_at_rest(pair->players[side]);
}

static uint64_t progress_of(const Pair *pair, size_t side) {
    return model_program_steps(model_of(pair, side));
}

static bool steer_follower(Pair *pair, double now) {
    size_t side = !pair->leader;
    FollowingMove move = pair_following_move(model_of(pair, side), model_of(pair, pair->leader));
    if (move.kind == MOVE_NOWHERE) return false;
    ask(pair, side, move.kind == MOVE_TO_STEP ? ACTION_GO_TO_STEP : ACTION_FINISH_COLLECTION, move.step, now);
    return true;
}

static bool follower_should_lead(const Pair *pair) {
    size_t leader = pair->leader;
    if (is_collecting(pair, leader) || has_ended(pair, !leader) ||
        view_of(pair, leader)->transport.is_playing_back)
        return false;
    return is_collecting(pair, !leader) || has_ended(pair, leader);
}

static void hand_over(Pair *pair, double now) {
    bool is_playing = view_of(pair, pair->leader)->transport.is_running;
    pause_run(pair, pair->leader, now);
    pair->shown = pair->leader = !pair->leader;
    if (is_playing) ask(pair, pair->leader, ACTION_PLAY, 0, now);
    pair->is_stale = true;
}

/* A run has won once it rests and the other is no longer behind it. */
static void judge_race(Pair *pair, double now) {
    for (size_t side = 0; side < SIDES && pair->is_racing; side++) {
        if (!is_at_rest(pair, side) || progress_of(pair, !side) < progress_of(pair, side)) continue;
        pause_run(pair, !side, now);
        pair->shown = pair->leader = side;
        pair->is_racing = false;
    }
}

static void keep_together(Pair *pair, double now) {
    judge_race(pair, now);
    if (pair->is_racing || !is_at_rest(pair, 0) || !is_at_rest(pair, 1)) return;
    if (session_error(player_session(pair->players[0])) || session_error(player_session(pair->players[1])))
        return;
    if (!steer_follower(pair, now) && follower_should_lead(pair)) hand_over(pair, now);
}

/* ---- Input ---- */

static bool is_for_both(ActionKind kind) {
    switch (kind) {
    case ACTION_COLLECTION:
    case ACTION_OTHER_THREAD:
    case ACTION_CHOOSE:
    case ACTION_TYPE_AGAIN:
    case ACTION_RESTART:
    case ACTION_INTO_LIBRARY:
    case ACTION_END_INPUT: return true;
    default: return false;
    }
}

/* The side that is alone on show, has a form open or is being typed into; otherwise the leader. */
static size_t side_for_keys(const Pair *pair) {
    if (is_compact(pair)) return pair->shown;
    for (size_t side = 0; side < SIDES; side++) {
        const View *view = view_of(pair, side);
        if (view_takes_text(view) || view->heap_form.is_open || view->shows_keys ||
            view->recording.state != RECORDING_IDLE)
            return side;
    }
    return pair->leader;
}

static void share_view(Pair *pair, size_t from) {
    const View *source = view_of(pair, from);
    View *view = view_of(pair, !from);
    view->kind = source->kind;
    view->lone_panel = source->lone_panel;
    view->hides_caption = source->hides_caption;
    view->transport.speed = source->transport.speed;
    view->follows_specification = source->follows_specification;
    breakpoints_assign(view->transport.breakpoints, source->transport.breakpoints);
    take_looks(view, source);
    take_looks(&pair->screen->view, source);
}

static bool moves_in_time(ActionKind kind) {
    return (kind >= ACTION_PLAY && kind <= ACTION_START) || kind == ACTION_GO_TO_STEP ||
           kind == ACTION_GO_TO_POINT;
}

static bool run_same_entry(const Pair *pair) {
    const RunOptions *left = options_of_side(pair, 0), *right = options_of_side(pair, 1);
    return g_strcmp0(left->test, right->test) == 0 && g_strcmp0(left->main_class, right->main_class) == 0;
}

/* What one side has been asked for may concern the other too. */
static void pass_on(Pair *pair, size_t from, Action action, double now) {
    share_view(pair, from);
    if (moves_in_time(action.kind)) {
        if (pair->is_racing || pair->leader != from) pause_run(pair, !from, now);
        pair->leader = from;
        pair->is_racing = action.kind == ACTION_COLLECTION;
    }
    if (action.kind == ACTION_PICK && !run_same_entry(pair)) {
        ask(pair, !from, ACTION_ENTRIES, 0, now);
        ask(pair, !from, ACTION_PICK, action.subject, now);
    }
    if (action.kind == ACTION_APPLY_FORM) action.kind = ACTION_RESTART;
    player_act(pair->players[!from], is_for_both(action.kind) ? action : (Action){ACTION_NONE}, now);
}

/* Both runs read the same input. */
static Action give(Pair *pair, size_t side, Input input, double now) {
    g_autofree char *typed = g_strconcat(view_of(pair, side)->input.typed->str,
                                         input.kind == INPUT_TEXT ? input.text : "\n", NULL);
    Action action = player_handle(pair->players[side], input, now);
    if (action.kind == ACTION_SEND_LINES) {
        g_autofree char *valid = g_utf8_make_valid(typed, -1);
        g_string_assign(view_of(pair, !side)->input.typed, valid);
        player_act(pair->players[!side], action, now);
        g_string_truncate(view_of(pair, !side)->input.typed, 0);
    }
    if (action.kind != ACTION_NONE) pass_on(pair, side, action, now);
    return action;
}

static void open_form(Pair *pair, size_t side, double now) {
    pair->shown = side;
    view_of(pair, !side)->heap_form.is_open = view_of(pair, side)->input.is_typing = false;
    give(pair, side, (Input){.kind = INPUT_KEY, .key = action_info(ACTION_HEAP_FORM)->keys[0]}, now);
}

static Action click_frame(Pair *pair, InputKind press, double now) {
    Action action = (press == INPUT_PRESS ? picture_action_at : picture_second_action_at)(
        pair->frame, pair->screen->view.pointer.position);
    size_t side = action.kind == ACTION_GO_TO_STEP ? (size_t)action.index : side_for_keys(pair);
    if (action.kind == ACTION_GO_TO_STEP) pair->shown = side;
    if (action.kind == ACTION_PAGE && action.subject == PAIR_SHOW) {
        pause_run(pair, pair->leader, now);
        pair->shown = (size_t)action.index;
    } else if (action.kind == ACTION_PAGE) {
        open_form(pair, (size_t)action.index, now);
    } else {
        player_act(pair->players[side], action, now);
        pass_on(pair, side, action, now);
    }
    return action;
}

static Rect sides_area(const Pair *pair) {
    return pair_sides_area(pair->screen, view_of(pair, side_for_keys(pair)));
}

/* In pixels. */
static Position origin_of(const Pair *pair, size_t side) {
    return (Position){side && !is_compact(pair) ? floorf((float)pair->screen->canvas->width / 2) : 0,
                      roundf(sides_area(pair).y * screen_scale(pair->screen))};
}

static Action point(Pair *pair, Input input, double now) {
    View *view = &pair->screen->view;
    float scale = screen_scale(pair->screen);
    view->pointer.position = (Position){input.position.x / scale, input.position.y / scale};
    view->pointer.is_present = true;
    if (input.kind != INPUT_MOVE && !rect_contains(sides_area(pair), view->pointer.position))
        return click_frame(pair, input.kind, now);

    size_t side = is_compact(pair)    ? pair->shown
                  : pair->is_dragging ? pair->pointed
                                      : input.position.x >= origin_of(pair, 1).x;
    if (side != pair->pointed) give(pair, pair->pointed, (Input){.kind = INPUT_LEAVE}, now);
    pair->pointed = side;
    pair->is_dragging |= input.kind == INPUT_PRESS;
    Position origin = origin_of(pair, side);
    input.position = (Position){input.position.x - origin.x, input.position.y - origin.y};
    return give(pair, side, input, now);
}

static Action handle(Perspective *perspective, Input input, double now) {
    Pair *pair = (Pair *)perspective;
    pair->is_stale = true;
    switch (input.kind) {
    case INPUT_ACTION:
    case INPUT_KEY:
    case INPUT_TEXT:
    case INPUT_COMPOSITION: return give(pair, side_for_keys(pair), input, now);
    case INPUT_LEAVE: pair->screen->view.pointer.is_present = false; break;
    case INPUT_RELEASE: pair->is_dragging = false; break;
    case INPUT_WHEEL: break;
    default: return point(pair, input, now);
    }
    return give(pair, pair->pointed, input, now);
}

/* ---- The picture ---- */

static void fit_players(Pair *pair) {
    const Canvas *whole = pair->screen->canvas;
    Rect area = sides_area(pair);
    int bottom = area.height > 0 ? (int)ceilf(rect_bottom(area) * screen_scale(pair->screen)) : whole->height;
    for (size_t side = 0; side < SIDES; side++) {
        Position origin = origin_of(pair, side);
        Screen *screen = player_screen(pair->players[side]);
        int width = side || is_compact(pair) ? whole->width - (int)origin.x : whole->width / 2,
            height = MAX(1, MIN(bottom, whole->height) - (int)origin.y);
        screen->whole = pair->screen;
        if (pair->is_resized || screen->canvas->height != height)
            player_resize(pair->players[side], width, height);
    }
    pair->is_resized = false;
}

static void resize(Perspective *perspective, int width, int height) {
    Pair *pair = (Pair *)perspective;
    share_view(pair, side_for_keys(pair));
    screen_resize(pair->screen, width, height);
    pair->is_stale = pair->is_resized = true;
}

/* It has the pointer of the whole window. */
static Picture *draw_frame(const Pair *pair) {
    const Screen *screen = pair->screen;
    View view = *view_of(pair, side_for_keys(pair));
    view.pointer.position = screen->view.pointer.position;
    view.pointer.is_present = screen->view.pointer.is_present;
    view.hides_header = screen->view.hides_header;
    view.shows_keys = view.heap_form.is_open = false;
    view.pointer.has_rested = view_of(pair, pair->pointed)->pointer.has_rested;
    Session *const sessions[SIDES] = {player_session(pair->players[0]), player_session(pair->players[1])};
    return pair_frame_picture(screen, &view, sessions, is_compact(pair) ? pair->shown : pair->leader);
}

static bool update(Perspective *perspective, double now) {
    Pair *pair = (Pair *)perspective;
    fit_players(pair);
    for (size_t side = 0; side < SIDES; side++) pair->is_stale |= player_update(pair->players[side], now);
    keep_together(pair, now);
    if (!pair->is_stale) return false;
    if (model_of(pair, 0)->phase != MODEL_KEYFRAME && model_of(pair, 1)->phase != MODEL_KEYFRAME) {
        picture_free(pair->frame);
        pair->frame = draw_frame(pair);
    }
    for (size_t side = 0; side < SIDES; side++) {
        Position origin = origin_of(pair, side);
        if (is_shown(pair, side))
            screen_put(pair->screen, player_screen(pair->players[side]), (int)origin.x, (int)origin.y);
    }
    screen_paint(pair->screen, pair->frame);
    pair->is_stale = false;
    return true;
}

/* ---- The rest of a perspective ---- */

static double next_update(const Perspective *perspective) {
    const Pair *pair = (const Pair *)perspective;
    return MIN(player_next_update(pair->players[0]), player_next_update(pair->players[1]));
}

static Front front_of_side(const Pair *pair, size_t side) {
    return front_of(player_screen(pair->players[side]), player_picture(pair->players[side]));
}

static Front front(const Perspective *perspective) {
    const Pair *pair = (const Pair *)perspective;
    size_t side = side_for_keys(pair);
    Front front = front_of_side(pair, side);
    front.canvas = pair->screen->canvas;
    front.picture = pair->frame;
    front.can_click =
        front_of(pair->screen, pair->frame).can_click || front_of_side(pair, pair->pointed).can_click;
    front.caret.x += origin_of(pair, side).x;
    front.caret.y += origin_of(pair, side).y;
    for (side = 0; side < SIDES; side++)
        if (is_shown(pair, side) && sides_area(pair).height > 0)
            front.sides[side] =
                (PlacedPicture){player_picture(pair->players[side]),
                                position_scale(origin_of(pair, side), 1 / screen_scale(pair->screen))};
    return front;
}

static char *title(const Perspective *perspective) {
    const Pair *pair = (const Pair *)perspective;
    return player_title(pair->players[pair->leader]);
}

static void free_pair(Perspective *perspective) {
    Pair *pair = (Pair *)perspective;
    for (size_t side = 0; side < SIDES; side++) player_free(pair->players[side]);
    twin_runs_free(pair->twins);
    picture_free(pair->frame);
    screen_free(pair->screen);
    g_free(pair);
}

static void look_at_files(Perspective *perspective, double now) {
    for (size_t side = 0; side < SIDES; side++)
        player_look_at_files(((Pair *)perspective)->players[side], now);
}

static const RunOptions *options_of(const Perspective *perspective) {
    Pair *pair = (Pair *)perspective;
    pair->lone_options = *options_of_side(pair, 0);
    pair->lone_options.vm.file_access.twins = NULL;
    return &pair->lone_options;
}

static bool open_players(Pair *pair, const RunOptions *run, Error *error) {
    RunOptions sides[SIDES];
    bool is_open = pair_options(sides, run, pair->twins, error);
    for (size_t side = 0; side < SIDES; side++) {
        pair->players[side] = is_open ? player_new(&sides[side], &pair->screen->options, error) : NULL;
        is_open = pair->players[side];
        if (is_open) view_of(pair, side)->hides_header = true;
        run_options_clear(&sides[side]);
    }
    if (is_open) player_join_recorders(pair->players[0], pair->players[1]);
    return is_open;
}

Perspective *pair_new(const RunOptions *run, const PictureOptions *picture, Error *error) {
    static const PerspectiveType type = {resize, handle,    update,        next_update,          front,
                                         title,  free_pair, look_at_files, .options = options_of};
    Pair *pair = g_new0(Pair, 1);
    pair->perspective.type = &type;
    pair->twins = twin_runs_new();
    pair->is_stale = pair->is_resized = true;
    pair->screen = screen_new(picture, error);
    if (!pair->screen || !open_players(pair, run, error)) {
        free_pair(&pair->perspective);
        return NULL;
    }
    if (!*run->versus) open_form(pair, 1, 0);
    pair->frame = draw_frame(pair);
    return &pair->perspective;
}

Player *pair_player(const Perspective *perspective, size_t side) {
    return ((const Pair *)perspective)->players[side];
}

size_t pair_leader(const Perspective *perspective) {
    return ((const Pair *)perspective)->leader;
}

size_t pair_side_in_front(const Perspective *perspective) {
    return side_for_keys((const Pair *)perspective);
}

void pair_lead(Perspective *perspective, size_t side) {
    Pair *pair = (Pair *)perspective;
    pair->shown = pair->leader = side;
}
