/* The page's buttons. Every action with a key is one: a few stand in the toolbar, and a menu has them all. */
#include "app/page/describe.h"
#include "ui/state/file_format.h"

/* In the order of the toolbar. */
static const struct {
    ActionKind kind;
    const char *name; /* for the style sheet */
} transport[] = {
    {ACTION_START, "start"}, {ACTION_BACK, "back"}, {ACTION_PLAY, "play"}, {ACTION_STEP, "step"},
    {ACTION_LINE, "line"},   {ACTION_OVER, "over"}, {ACTION_OUT, "out"},   {ACTION_COLLECTION, "collection"},
    {ACTION_END, "end"},
};

typedef struct {
    const Model *model;
    const Horizon *horizon;
    const View *view;
    bool is_recording, is_compact;
} Standing;

/* The browser or the page has these, or a recording cannot do them. */
static bool is_offered(const Standing *standing, ActionKind kind) {
    switch (kind) {
    case ACTION_THEME:
    case ACTION_LANGUAGE:
    case ACTION_ZOOM_IN:
    case ACTION_ZOOM_OUT:
    case ACTION_ZOOM_RESET:
    case ACTION_FULL_SCREEN:
    case ACTION_GALLERY:
    case ACTION_OPEN_FILE:
    case ACTION_KEYS:
    case ACTION_CLOSE:
    case ACTION_QUIT: return false;
    case ACTION_ENTRIES: return standing->view->debugging.has_entries;
    case ACTION_ENLARGE: return !standing->is_compact;
    case ACTION_LESSON:
    case ACTION_ADD_STOP: return !standing->is_compact && !standing->is_recording;
    case ACTION_SIDE_BY_SIDE:
    case ACTION_INTO_LIBRARY:
    case ACTION_HEAP_FORM:
    case ACTION_OUTCOMES:
    case ACTION_OTHER_THREAD:
    case ACTION_TYPE:
    case ACTION_END_INPUT: return !standing->is_recording;
    default: return true;
    }
}

static bool is_possible(const Standing *standing, ActionKind kind) {
    const Model *model = standing->model;
    if (kind == ACTION_PLAY && standing->view->transport.is_running) return true;
    if (kind >= ACTION_PLAY && kind <= ACTION_END) return model->phase != MODEL_ENDED;
    bool is_at_start = !standing->horizon->has_begun ||
                       (model->phase == MODEL_AT_STEP && model->step == standing->horizon->first_step);
    return kind < ACTION_PLAY_BACK || kind > ACTION_START || !is_at_start;
}

/* Of the keys with Ctrl, the page takes only those that a browser has little use for. */
static const char *keys_of(ActionKind kind) {
    const ActionInfo *info = action_info(kind);
    bool is_taken = !(info->keys[0] & KEY_CONTROL) || kind == ACTION_SAVE || kind == ACTION_COPY ||
                    kind == ACTION_END_INPUT || kind == ACTION_LESSON || kind == ACTION_ADD_STOP;
    return is_taken ? _(info->key_names) : "";
}

static cJSON *control_new(const Standing *standing, ActionKind kind) {
    const ActionInfo *info = action_info(kind);
    bool pauses = kind == ACTION_PLAY && standing->view->transport.is_running;
    cJSON *control = cJSON_CreateObject();
    cJSON_AddNumberToObject(control, "action", kind);
    cJSON_AddStringToObject(control, "label", pauses ? _("Pause") : _(info->label));
    cJSON_AddStringToObject(control, "help", _(info->help));
    cJSON_AddStringToObject(control, "keys", keys_of(kind));
    cJSON_AddBoolToObject(control, "isPossible", is_possible(standing, kind));
    return control;
}

static cJSON *add_control(cJSON *list, const Standing *standing, ActionKind kind) {
    cJSON *control = control_new(standing, kind);
    cJSON_AddItemToArray(list, control);
    return control;
}

static void add_formats(cJSON *formats) {
    for (FileFormat format = 0; format < FORMAT_COUNT; format++) {
        cJSON *item = cJSON_CreateObject();
        cJSON_AddStringToObject(item, "name", format_info(format)->name);
        cJSON_AddStringToObject(item, "purpose", _(format_info(format)->purpose));
        cJSON_AddNumberToObject(item, "content", format_info(format)->content);
        cJSON_AddItemToArray(formats, item);
    }
}

static void add_record_button(cJSON *state, const Recording *recording) {
    g_autofree char *progress = g_strdup_printf("%d%%", recording->percent);
    cJSON *button = cJSON_AddObjectToObject(state, "record");
    cJSON_AddNumberToObject(button, "action", ACTION_RECORD);
    cJSON_AddStringToObject(button, "label",
                            recording->state == RECORDING_FILMING  ? _("Stop")
                            : recording->state == RECORDING_SAVING ? progress
                                                                   : _(action_info(ACTION_RECORD)->label));
    cJSON_AddBoolToObject(button, "isBusy", recording->state != RECORDING_IDLE);
}

void describe_controls(cJSON *state, Session *session, const Screen *screen) {
    const View *view = &screen->view;
    Standing standing = {session_model(session), session_horizon(session), view,
                         session_is_recording(session), screen->options.display->is_compact};
    cJSON *views = cJSON_AddArrayToObject(state, "views");
    for (ViewKind kind = 0; kind < VIEW_COUNT; kind++)
        cJSON_AddBoolToObject(add_control(views, &standing, view_action(kind)), "isChosen",
                              kind == view->kind);

    cJSON *buttons = cJSON_AddArrayToObject(state, "transport");
    for (size_t i = 0; i < G_N_ELEMENTS(transport); i++) {
        cJSON *control = add_control(buttons, &standing, transport[i].kind);
        cJSON_AddStringToObject(control, "name", transport[i].name);
    }

    cJSON *menu = cJSON_AddArrayToObject(state, "menu");
    for (ActionKind kind = ACTION_NONE + 1; kind < ACTION_LISTED_END; kind++)
        if (is_offered(&standing, kind)) add_control(menu, &standing, kind);
    cJSON_AddItemToObject(state, "lesson",
                          is_offered(&standing, ACTION_LESSON) ? control_new(&standing, ACTION_LESSON)
                                                               : cJSON_CreateNull());
    add_formats(cJSON_AddArrayToObject(state, "formats"));
    add_record_button(state, &view->recording);
}
