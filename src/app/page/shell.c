#include "app/page/shell.h"

#include "app/page/content.h"
#include "app/page/describe.h"
#include "app/page/field.h"
#include "app/page/pointer.h"
#include "export/recorder.h"
#include "inspector/inspector.h"
#include "platform/task.h"

#define DESCRIBING_PERIOD 0.08 /* seconds; text that changes faster cannot be read */

enum { LARGEST_SIDE = 16384, SAVING_MICROSECONDS = 8000 };

static struct {
    const PageHost *host;
    Display display;
    PictureOptions looks; /* with the size and the theme as they are now */

    const ContentType *content; /* these three are NULL while nothing is open */
    Perspective *perspective;
    cJSON *state;        /* as the page knows it */
    Perspective *behind; /* the run, while its class file is in front; otherwise NULL */

    Touch touch;
    double serial; /* of the last message that had one, so the page knows what its field has caused */
    bool is_described;
    double next_description;
} shell;

/* ---- Messages ---- */

const char *message_text(const cJSON *message, const char *name) {
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItem(message, name));
    return text ? text : "";
}

double message_number(const cJSON *message, const char *name) {
    const cJSON *number = cJSON_GetObjectItem(message, name);
    return cJSON_IsNumber(number) ? number->valuedouble : 0;
}

bool message_flag(const cJSON *message, const char *name) {
    return cJSON_IsTrue(cJSON_GetObjectItem(message, name));
}

void page_post(cJSON *message) {
    g_autofree char *text = json_print(message);
    shell.host->post(text);
}

static void post_text(const char *type, const char *text) {
    cJSON *message = cJSON_CreateObject();
    cJSON_AddStringToObject(message, "type", type);
    cJSON_AddStringToObject(message, "text", text);
    page_post(message);
}

static void copy_text(const char *text) {
    post_text("copy", text);
}

/* ---- Opening and closing ---- */

static Front front_now(void) {
    return shell.perspective->type->front(shell.perspective);
}

static void return_to_run(void) {
    shell.perspective->type->free(shell.perspective);
    shell.perspective = g_steal_pointer(&shell.behind);
    shell.content = &run_content;
}

static void open_class_file(ClassId class) {
    g_auto(Error) error = {0};
    Perspective *inspector = inspector_of_run(shell.perspective, class, &shell.looks, &error);
    if (!inspector) {
        view_complain(front_now().view, error.message);
        return;
    }
    shell.behind = shell.perspective;
    shell.perspective = inspector;
    shell.content = &class_content;
}

static void close_content(void) {
    if (shell.behind) return_to_run();
    if (shell.perspective) shell.perspective->type->free(shell.perspective);
    shell.perspective = NULL;
    shell.content = NULL;
    g_clear_pointer(&shell.state, cJSON_Delete);
}

static void open_content(const cJSON *request) {
    close_content();
    g_auto(Error) error = {0};
    const ContentType *content = content_for(request);
    assert(content);
    shell.perspective = content->open(request, &shell.looks, &error);
    if (!shell.perspective) {
        post_text("refused", error.message);
        return;
    }
    shell.content = content;
    shell.state = cJSON_CreateObject();
    shell.next_description = 0;
    post_text("opened", "");
}

void shell_start(const PageHost *host) {
    shell.host = host;
    shell.display = command_display();
    shell.looks = picture_options_default(host->open_fonts, &file_recorder);
    shell.looks.display = &shell.display;
    shell.looks.copy_text = copy_text;
    shell.looks.download = host->download;
}

/* ---- Looks ---- */

static void refresh(void) {
    if (!shell.perspective) return;
    front_now().view->is_dark = g_str_equal(shell.looks.theme, "dark");
    shell.perspective->type->resize(shell.perspective, shell.looks.width, shell.looks.height);
}

static void take_preferences(const cJSON *message) {
    language_set(language_named(message_text(message, "language")) % LANGUAGE_COUNT);
    shell.looks.theme = message_flag(message, "isDark") ? "dark" : "light";
    shell.display.reduces_motion = message_flag(message, "reducesMotion");
    refresh();
}

static void take_size(const cJSON *message) {
    shell.looks.width = (int)CLAMP(message_number(message, "width"), 1, LARGEST_SIDE);
    shell.looks.height = (int)CLAMP(message_number(message, "height"), 1, LARGEST_SIDE);
    shell.display.scale = (float)MAX(message_number(message, "scale"), 0.1);
    shell.display.is_compact = message_flag(message, "isCompact");
    refresh();
}

/* ---- Input ---- */

/* As KeyboardEvent.key names them. */
static uint32_t key_named(const char *name) {
    static const struct {
        const char *name;
        uint32_t key;
    } keys[] = {{"ArrowRight", KEY_RIGHT},
                {"ArrowLeft", KEY_LEFT},
                {"ArrowUp", KEY_UP},
                {"ArrowDown", KEY_DOWN},
                {"PageUp", KEY_PAGE_UP},
                {"PageDown", KEY_PAGE_DOWN},
                {"Home", KEY_HOME},
                {"End", KEY_END},
                {"Enter", KEY_ENTER},
                {"Backspace", KEY_BACKSPACE},
                {"Escape", KEY_ESCAPE},
                {"Tab", KEY_TAB},
                {"F1", KEY_F1}};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (g_str_equal(keys[i].name, name)) return keys[i].key;
    return g_utf8_strlen(name, -1) == 1 ? g_unichar_tolower(g_utf8_get_char(name)) : 0;
}

static Input key_input(const cJSON *message) {
    uint32_t key = key_named(message_text(message, "key"));
    bool is_sign = key < KEY_RIGHT && key != ' ' && (key < 'a' || key > 'z');
    if (message_flag(message, "shift") && !is_sign) key |= KEY_SHIFT;
    if (message_flag(message, "control")) key |= KEY_CONTROL;
    return (Input){.kind = INPUT_KEY, .key = key};
}

/* The page has its own menus, and keeps the preferences. So the view is put back, and the page is asked. */
static void pass_to_page(Action action) {
    View *view = front_now().view;
    const char *request = view->shows_keys                              ? "menu"
                          : view->recording.state == RECORDING_CHOOSING ? "save"
                          : action.kind == ACTION_THEME                 ? "theme"
                          : action.kind == ACTION_GALLERY               ? "home"
                                                                        : NULL;
    if (!request) return;
    view->shows_keys = false;
    if (view->recording.state == RECORDING_CHOOSING) view->recording.state = RECORDING_IDLE;
    post_text("request", request);
}

static void give(Input input, double now) {
    Action action = shell.perspective->type->handle(shell.perspective, input, now);
    pass_to_page(action);
    if (action.kind == ACTION_CLASS_FILE && shell.perspective->type->model) {
        open_class_file((ClassId)action.subject);
    } else if (action.kind == ACTION_CLOSE && shell.behind) {
        return_to_run();
        refresh();
    }
}

static Input action_input(ActionKind kind, uint64_t subject) {
    return (Input){.kind = INPUT_ACTION, .action = {.kind = kind, .subject = subject}};
}

/* A box has a caret and a selection, so its text is replaced whole. */
static void fill_text_box(const char *text, double now) {
    g_autoptr(GString) lines = g_string_new(text);
    g_string_replace(lines, FIELD_LINE_END, "\n", 0);
    give((Input){.kind = INPUT_KEY, .key = KEY_CONTROL | 'a'}, now);
    give(*text ? (Input){.kind = INPUT_TEXT, .text = lines->str}
               : (Input){.kind = INPUT_KEY, .key = KEY_BACKSPACE},
         now);
}

/* The page sends its whole field. What differs is erased, and typed anew. */
static void take_typing(const char *text, double now) {
    const char *held = field_of(front_now().view).text;
    while (*held && g_utf8_get_char(held) == g_utf8_get_char(text)) {
        held = g_utf8_next_char(held);
        text = g_utf8_next_char(text);
    }
    for (glong count = g_utf8_strlen(held, -1); count > 0; count--)
        give((Input){.kind = INPUT_KEY, .key = KEY_BACKSPACE}, now);
    give((Input){.kind = INPUT_TEXT, .text = text}, now);
}

/* A quick typist is ahead of the page, which has yet to put up its field. */
static void take_key(const cJSON *message, double now) {
    Input input = key_input(message);
    bool is_text = input.key && (input.key & ~KEY_SHIFT) < KEY_RIGHT && view_takes_text(front_now().view);
    give(is_text ? (Input){.kind = INPUT_TEXT, .text = message_text(message, "key")} : input, now);
}

static void take_saving(const cJSON *message, double now) {
    View *view = front_now().view;
    if (view->recording.state != RECORDING_IDLE) return;
    shell.perspective->type->handle(shell.perspective, action_input(ACTION_RECORD, 0), now);
    give(action_input(ACTION_RECORD_AS, (uint64_t)message_number(message, "format") % FORMAT_COUNT), now);
}

static void take_input(const char *type, const cJSON *message, double now) {
    if (g_str_equal(type, "key")) {
        take_key(message, now);
    } else if (g_str_equal(type, "action")) {
        give(action_input((ActionKind)message_number(message, "action"),
                          (uint64_t)message_number(message, "subject")),
             now);
    } else if (g_str_equal(type, "pointer")) {
        Inputs inputs = pointer_inputs(&shell.touch, message, front_now(), shell.display.scale);
        for (size_t i = 0; i < inputs.count; i++) give(inputs.items[i], now);
    } else if (g_str_equal(type, "text")) {
        (front_now().view->text_box ? fill_text_box : take_typing)(message_text(message, "text"), now);
    } else if (g_str_equal(type, "save")) {
        take_saving(message, now);
    } else if (shell.content->receive) {
        shell.content->receive(shell.perspective, type, message, now);
    }
}

void shell_receive(const char *json, double now) {
    g_autoptr(cJSON) message = cJSON_Parse(json);
    const char *type = message_text(message, "type");
    if (g_str_equal(type, "open"))
        open_content(message);
    else if (g_str_equal(type, "close"))
        close_content();
    else if (g_str_equal(type, "preferences"))
        take_preferences(message);
    else if (g_str_equal(type, "size"))
        take_size(message);
    else if (shell.perspective)
        take_input(type, message, now);
    if (cJSON_HasObjectItem(message, "serial")) shell.serial = message_number(message, "serial");
    shell.is_described = false;
    if (!g_str_equal(type, "pointer")) shell.next_description = 0;
}

static bool is_recording_in(RecordingState state) {
    return shell.perspective && front_now().view->recording.state == state;
}

bool shell_finish_saving(double now) {
    if (is_recording_in(RECORDING_FILMING)) give(action_input(ACTION_RECORD, 0), now);
    return is_recording_in(RECORDING_SAVING);
}

/* ---- Output ---- */

static void post_changes(void) {
    g_autoptr(cJSON) state = cJSON_CreateObject();
    g_autofree char *title = shell.perspective->type->title(shell.perspective);
    cJSON_AddStringToObject(state, "title", title);
    cJSON_AddNumberToObject(state, "serial", shell.serial);
    describe_front(state, front_now());
    shell.content->describe(shell.perspective, state);

    g_autoptr(cJSON) changes = cJSON_CreateObject();
    for (const cJSON *member = state->child; member; member = member->next) {
        if (cJSON_Compare(member, cJSON_GetObjectItemCaseSensitive(shell.state, member->string), true))
            continue;
        cJSON_DeleteItemFromObjectCaseSensitive(shell.state, member->string);
        cJSON_AddItemToObject(shell.state, member->string, cJSON_Duplicate(member, true));
        cJSON_AddItemToObject(changes, member->string, cJSON_Duplicate(member, true));
    }
    if (!changes->child) return;
    cJSON *message = cJSON_CreateObject();
    cJSON_AddStringToObject(message, "type", "state");
    cJSON_AddItemToObject(message, "changes", g_steal_pointer(&changes));
    page_post(message);
}

double shell_update(double now) {
    Perspective *perspective = shell.perspective;
    if (!perspective) return INFINITY;
    bool is_saving = is_recording_in(RECORDING_SAVING);
    if (is_saving) task_sleep(SAVING_MICROSECONDS); /* the encoder has no thread of its own here */
    if (perspective->type->update(perspective, now)) {
        const Canvas *canvas = front_now().canvas;
        g_auto(Commands) commands = command_canvas_gather(canvas);
        shell.host->present(&commands, canvas->width, canvas->height, shell.display.scale);
        shell.is_described = false;
    }
    double next = is_saving ? now : perspective->type->next_update(perspective);
    if (!shell.is_described && (now >= shell.next_description || next == INFINITY)) {
        post_changes();
        shell.is_described = true;
        shell.next_description = now + DESCRIBING_PERIOD;
    }
    if (next <= now) shell.is_described = false; /* work may end without a new picture */
    return shell.is_described ? next : MIN(next, shell.next_description);
}
