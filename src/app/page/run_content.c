/* A program or a recording in the page: a player, or two side by side, that starts where a link says. */
#include "app/page/describe.h"
#include "app/page/lesson_editor.h"
#include "app/page/panel_tabs.h"
#include "app/page/request.h"
#include "lessons/editor/editor.h"
#include "lessons/presenter.h"
#include "replay/program/diagnostics.h"
#include "viewer/debugger.h"
#include "viewer/pair.h"

typedef struct {
    Perspective perspective;
    cJSON *request;
    Perspective *shown;
    char *point; /* to go to once the program has started; or NULL */
    PanelTabs tabs;
} Run;

/* From the last run, for the next one of an edited program. */
static Carryover carryover;

static bool is_pair(const Run *run) {
    return run->shown->type->options(run->shown)->versus;
}

/* What takes the input, and has the whole picture. */
static Perspective *in_front(const Run *run) {
    return page_editor() ? page_editor() : run->shown;
}

static Player *player_on(const Run *run, size_t side) {
    return is_pair(run) ? pair_player(run->shown, side) : (Player *)run->shown;
}

/* The one that the controls and the sentence are about. */
static Player *player_of(const Run *run) {
    return player_on(run, is_pair(run) ? pair_side_in_front(run->shown) : 0);
}

/* The one whose steps a link counts. */
static Player *leader_of(const Run *run) {
    return player_on(run, is_pair(run) ? pair_leader(run->shown) : 0);
}

static Session *session_of(const Run *run) {
    return player_session(player_of(run));
}

static View *view_of(const Run *run) {
    return &player_screen(player_of(run))->view;
}

/* If it cannot be opened, all stays as it is. */
static bool show(Run *run, const RunOptions *options, const PictureOptions *picture, Error *error) {
    Perspective *shown = (options->versus ? pair_new : player_perspective_new)(options, picture, error);
    if (!shown) return false;
    if (run->shown) run->shown->type->free(run->shown);
    run->shown = shown;
    return true;
}

/* With the theme and the size as they are now. */
static PictureOptions looks_of(const Run *run) {
    const Canvas *canvas = in_front(run)->type->front(in_front(run)).canvas;
    PictureOptions picture = player_screen(player_of(run))->options;
    picture.theme = view_of(run)->is_dark ? "dark" : "light";
    picture.width = canvas->width;
    picture.height = canvas->height;
    return picture;
}

static void toggle_side_by_side(Run *run) {
    if (session_is_recording(session_of(run))) return;
    if (view_of(run)->recording.state != RECORDING_IDLE) return;
    RunOptions options = *run->shown->type->options(run->shown);
    PictureOptions picture = looks_of(run);
    options.versus = is_pair(run) ? NULL : "";
    picture.view = is_pair(run) ? view_of(run)->kind : VIEW_HEAP;
    g_auto(Error) error = {0};
    if (show(run, &options, &picture, &error))
        panel_tabs_clear(&run->tabs);
    else
        view_complain(view_of(run), error.message);
}

/* ---- As a perspective ---- */

static void resize(Perspective *perspective, int width, int height) {
    const Run *run = (Run *)perspective;
    in_front(run)->type->resize(in_front(run), width, height);
}

static Action handle(Perspective *perspective, Input input, double now) {
    Run *run = (Run *)perspective;
    Action action = in_front(run)->type->handle(in_front(run), input, now);
    if (action.kind == ACTION_SIDE_BY_SIDE) toggle_side_by_side(run);
    if (action.kind == ACTION_LESSON || action.kind == ACTION_ADD_STOP) {
        PictureOptions picture = looks_of(run);
        page_editor_toggle(action.kind, &run->shown, run->request, &picture);
    }
    return action;
}

static bool can_go_to_point(const Run *run) {
    return run->point && player_is_at_rest(leader_of(run));
}

static void go_to_point(Run *run) {
    g_autofree char *point = g_steal_pointer(&run->point);
    g_auto(Error) error = {0};
    if (!session_error(session_of(run)) && !player_go_to_point(leader_of(run), point, &error))
        view_complain(view_of(run), error.message);
}

static bool update(Perspective *perspective, double now) {
    Run *run = (Run *)perspective;
    if (can_go_to_point(run)) go_to_point(run);
    if (session_horizon(session_of(run))->has_begun) panel_tabs_fit(&run->tabs, run->shown, player_of(run));
    return in_front(run)->type->update(in_front(run), now);
}

static double next_update(const Perspective *perspective) {
    const Run *run = (const Run *)perspective;
    const Screen *screen = player_screen(player_of(run));
    bool lacks_tabs =
        screen->options.display->is_compact && !run->tabs.tabs && session_horizon(session_of(run))->has_begun;
    return can_go_to_point(run) || lacks_tabs ? 0 : in_front(run)->type->next_update(in_front(run));
}

static Front front(const Perspective *perspective) {
    const Run *run = (const Run *)perspective;
    return in_front(run)->type->front(in_front(run));
}

static char *title(const Perspective *perspective) {
    const Run *run = (const Run *)perspective;
    return in_front(run)->type->title(in_front(run));
}

static const RunOptions *options_of(const Perspective *perspective) {
    return session_options(player_session(player_on((const Run *)perspective, 0)));
}

static const Model *model_of(const Perspective *perspective) {
    return player_model(player_of((const Run *)perspective));
}

static void free_run(Perspective *perspective) {
    Run *run = (Run *)perspective;
    if (run->shown) {
        page_editor_leave_run();
        carryover_take(&carryover, player_on(run, 0));
        run->shown->type->free(run->shown);
    }
    panel_tabs_clear(&run->tabs);
    cJSON_Delete(run->request);
    g_free(run->point);
    g_free(run);
}

/* ---- As a content ---- */

static Perspective *open_run(const cJSON *request, const PictureOptions *looks, Error *error) {
    static const PerspectiveType type = {
        resize,           handle, update, next_update, front, title, free_run, .options = options_of,
        .model = model_of};
    g_auto(RunOptions) options = {0};
    PictureOptions picture = *looks;
    if (!request_read_options(request, &options, error) || !request_read_looks(request, &picture, error))
        return NULL;
    const char *point = message_text(request, "at");
    Run *run = g_new(Run, 1);
    *run = (Run){{&type}, cJSON_Duplicate(request, true), .point = *point ? g_strdup(point) : NULL};
    if (!show(run, &options, &picture, error)) {
        free_run(&run->perspective);
        return NULL;
    }
    for (size_t side = 0; side <= is_pair(run); side++)
        request_prime(request, player_session(player_on(run, side)));
    if (is_pair(run) && g_str_equal(message_text(request, "run"), "2")) pair_lead(run->shown, 1);
    if (message_flag(request, "isEdited")) carryover_give(&carryover, player_on(run, 0));
    page_editor_enter_run(&run->shown, message_flag(request, "isEdited"));
    if (page_editor()) resize(&run->perspective, picture.width, picture.height);
    return &run->perspective;
}

static void add_failure(cJSON *state, const char *message) {
    cJSON *failure = cJSON_AddObjectToObject(state, "failure");
    cJSON_AddStringToObject(failure, "text", message);
    cJSON *list = cJSON_AddArrayToObject(failure, "diagnostics");
    g_autoptr(GArray) diagnostics = diagnostics_parse(message);
    for (guint i = 0; i < diagnostics->len; i++) {
        const Diagnostic *diagnostic = &g_array_index(diagnostics, Diagnostic, i);
        cJSON *item = cJSON_CreateObject();
        cJSON_AddStringToObject(item, "path", diagnostic->path);
        cJSON_AddNumberToObject(item, "line", diagnostic->line);
        cJSON_AddNumberToObject(item, "column", diagnostic->column);
        cJSON_AddBoolToObject(item, "isWarning", diagnostic->is_warning);
        cJSON_AddStringToObject(item, "message", diagnostic->message);
        cJSON_AddItemToArray(list, item);
    }
}

static void add_timeline(cJSON *state, Session *session) {
    const Horizon *horizon = session_horizon(session);
    cJSON *timeline = cJSON_AddObjectToObject(state, "timeline");
    cJSON_AddNumberToObject(timeline, "action", ACTION_GO_TO_STEP);
    cJSON_AddNumberToObject(timeline, "first", (double)horizon->first_step);
    cJSON_AddNumberToObject(timeline, "last", (double)horizon->last_step);
    cJSON_AddNumberToObject(timeline, "step", (double)session_model(session)->step);
}

static void add_place(cJSON *state, const Run *run) {
    Session *first = player_session(player_on(run, 0)), *leader = player_session(leader_of(run));
    cJSON *place = request_of_place(run->request, first, leader, view_of(run));
    g_autofree char *versus = is_pair(run)
                                  ? request_of_versus(run->request, session_options(first),
                                                      session_options(player_session(player_on(run, 1))))
                                  : NULL;
    cJSON_AddStringToObject(place, "versus", versus ? versus : "");
    cJSON_AddStringToObject(place, "run", versus && *versus && leader != first ? "2" : "");
    cJSON_AddItemToObject(state, "place", place);
}

/* A lesson that is being presented stands in front of the run. */
static void describe_presentation(cJSON *state) {
    const Perspective *presenter = page_editor() ? editor_presenter(page_editor()) : NULL;
    if (!presenter || !json_member(state, "sentence")) return;
    g_autofree char *sentence = presenter_sentence(presenter);
    cJSON_ReplaceItemInObject(state, "sentence", cJSON_CreateString(sentence));
    cJSON_ReplaceItemInObject(state, "badge", cJSON_CreateString(""));
}

static void describe(Perspective *perspective, cJSON *state) {
    Run *run = (Run *)perspective;
    Player *player = player_of(run);
    Session *session = session_of(run);
    const Error *failure =
        session_error(player_session(player_on(run, 0))); /* the second run shows its own */
    cJSON_AddBoolToObject(state, "isUnsaved", page_editor() && editor_is_unsaved(page_editor()));
    if (failure) add_failure(state, failure->message);
    if (failure || !session_horizon(session)->has_begun) return;

    g_auto(Description) description = session_description(session);
    cJSON_AddStringToObject(state, "name", description.title);
    cJSON_AddStringToObject(state, "flags", description.flags);
    cJSON_AddBoolToObject(state, "isRunning",
                          view_of(run)->transport.is_running && !session_awaits_typing(session));
    if (is_pair(run)) cJSON_ReplaceItemInObject(state, "canScroll", cJSON_CreateTrue());
    describe_controls(state, session, player_screen(player));
    describe_step(state, session, view_of(run));
    describe_presentation(state);
    add_timeline(state, session);
    panel_tabs_describe(&run->tabs, player, state);
    bool has_settled = (player_is_at_rest(leader_of(run)) && !view_of(run)->transport.is_running) ||
                       session_awaits_typing(session);
    if (has_settled && !run->point) add_place(state, run);
}

static void receive(Perspective *perspective, const char *type, const cJSON *message,
                    G_GNUC_UNUSED double now) {
    Run *run = (Run *)perspective;
    if (g_str_equal(type, "panel"))
        panel_tabs_choose(&run->tabs, run->shown, player_of(run), (size_t)message_number(message, "index"));
}

const ContentType run_content = {"run", open_run, describe, .receive = receive};
