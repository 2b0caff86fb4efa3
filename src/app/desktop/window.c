/* The window. It turns SDL's events into the workbench's input, shows the workbench's canvas, and sleeps
 * until either has something new. */
#include "app/desktop/desktop.h"

#include "export/progress.h"
#include "export/recorder.h"

#include <SDL.h>

#define LONGEST_WAIT 0.3 /* seconds; a signal is noticed no sooner */

enum { LEAST_WIDTH = 680, LEAST_HEIGHT = 500 };

typedef struct {
    Workbench *workbench;
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    SDL_Cursor *hand;
    float pixels_per_point; /* more than 1 on a HiDPI screen */
    bool is_exposed, is_full_screen;
    bool has_dropped; /* of several files dropped at once, the first is opened */
} Window;

static _Thread_local Window *this_threads_window;

static double seconds_now(void) {
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

/* ---- Opening and closing ---- */

static void fit_canvas(Window *window) {
    int width = 0, height = 0, points = 0;
    SDL_GetRendererOutputSize(window->renderer, &width, &height);
    SDL_GetWindowSize(window->window, &points, NULL);
    window->pixels_per_point = (float)width / (float)MAX(points, 1);
    if (window->texture) SDL_DestroyTexture(window->texture);
    window->texture = SDL_CreateTexture(window->renderer, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_STREAMING,
                                        width, height);
    workbench_resize(window->workbench, width, height);
}

/* With no display SDL falls back on a driver that shows nothing, and the user would wait for ever. */
static bool start_video(Error *error) {
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_IME_SUPPORT_EXTENDED_TEXT, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    const char *driver = SDL_Init(SDL_INIT_VIDEO) == 0 ? SDL_GetCurrentVideoDriver() : NULL;
    return (driver && strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0) ||
           error_set(error, _("There is no display to open a window on. Without one, use \"jvmscope "
                              "record -o picture.png\" or \"jvmscope run\"."));
}

static bool open_window(Window *window, const PictureOptions *picture, Error *error) {
    int width = picture->width, height = picture->height;
    SDL_Rect desktop;
    if (!picture->has_size && SDL_GetDisplayUsableBounds(0, &desktop) == 0) {
        width = MIN(MAX(width, desktop.w * 5 / 6), desktop.w);
        height = MIN(MAX(height, desktop.h * 5 / 6), desktop.h);
    }
    window->window = SDL_CreateWindow("jvmscope", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width,
                                      height, SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (window->window) window->renderer = SDL_CreateRenderer(window->window, -1, 0);
    if (!window->renderer) return error_set(error, _("The window cannot be opened: %s"), SDL_GetError());
    SDL_SetWindowMinimumSize(window->window, MIN(width, LEAST_WIDTH), MIN(height, LEAST_HEIGHT));
    window->hand = SDL_CreateSystemCursor(SDL_SYSTEM_CURSOR_HAND);
    SDL_StopTextInput();
    fit_canvas(window);
    return true;
}

/* The window itself goes with the process. SDL sends it wake-ups over a second connection to the X server,
 * and one that arrives after it has been destroyed is an error, for which SDL_Quit would exit with status 1.
 */
static void close_window(Window *window) {
    if (window->hand) SDL_FreeCursor(window->hand);
    if (window->renderer) SDL_DestroyRenderer(window->renderer);
    if (window->window) SDL_HideWindow(window->window);
    workbench_free(g_steal_pointer(&window->workbench));
}

/* Xlib calls exit when the display goes, as at logout. Freeing the workbench saves what is being filmed. */
static void free_workbench_at_exit(void) {
    if (this_threads_window) workbench_free(g_steal_pointer(&this_threads_window->workbench));
}

/* ---- From SDL to the workbench ---- */

/* Without Num Lock, the keypad's digits are what else is printed on them. */
static SDL_Keycode keypad_code(SDL_Keysym symbol) {
    static const SDL_Keycode moves[] = {SDLK_END,   SDLK_DOWN, SDLK_PAGEDOWN, SDLK_LEFT,   SDLK_UNKNOWN,
                                        SDLK_RIGHT, SDLK_HOME, SDLK_UP,       SDLK_PAGEUP, SDLK_UNKNOWN};
    int index = symbol.sym - SDLK_KP_1;
    return symbol.mod & KMOD_NUM ? "1234567890"[index] : moves[index];
}

/* A letter or a digit that the layout lacks, as Russian has no G, is where an American keyboard has it. */
static SDL_Keycode latin_code(SDL_Keysym symbol) {
    if (symbol.scancode < SDL_SCANCODE_A || symbol.scancode > SDL_SCANCODE_0) return symbol.sym;
    SDL_Keycode american =
        (unsigned char)"abcdefghijklmnopqrstuvwxyz1234567890"[symbol.scancode - SDL_SCANCODE_A];
    bool is_missing = SDL_GetScancodeFromKey(american) == SDL_SCANCODE_UNKNOWN;
    return is_missing ? american : symbol.sym;
}

static uint32_t key_for(SDL_Keysym symbol) {
    SDL_Keycode code =
        symbol.sym >= SDLK_KP_1 && symbol.sym <= SDLK_KP_0 ? keypad_code(symbol) : latin_code(symbol);
    switch (code) {
    case SDLK_RIGHT: return KEY_RIGHT;
    case SDLK_LEFT: return KEY_LEFT;
    case SDLK_UP: return KEY_UP;
    case SDLK_DOWN: return KEY_DOWN;
    case SDLK_PAGEDOWN: return KEY_PAGE_DOWN;
    case SDLK_PAGEUP: return KEY_PAGE_UP;
    case SDLK_TAB: return KEY_TAB;
    case SDLK_F5: return KEY_F5;
    case SDLK_HOME: return KEY_HOME;
    case SDLK_END: return KEY_END;
    case SDLK_RETURN:
    case SDLK_KP_ENTER: return KEY_ENTER;
    case SDLK_BACKSPACE: return KEY_BACKSPACE;
    case SDLK_ESCAPE: return KEY_ESCAPE;
    case SDLK_F1: return KEY_F1;
    case SDLK_F11: return KEY_F11;
    case SDLK_KP_PLUS: return '+';
    case SDLK_KP_MINUS: return '-';
    case SDLK_KP_DIVIDE: return '/';
    case SDLK_KP_EQUALS: return '=';
    case SDLK_KP_PERIOD: return symbol.mod & KMOD_NUM ? '.' : 0;
    default: return code & SDLK_SCANCODE_MASK ? 0 : (uint32_t)code;
    }
}

static void give(Window *window, Input input) {
    workbench_handle(window->workbench, input, seconds_now());
}

static void give_pointer(Window *window, InputKind kind, int x, int y) {
    give(window,
         (Input){.kind = kind,
                 .position = {(float)x * window->pixels_per_point, (float)y * window->pixels_per_point}});
}

static void give_key(Window *window, SDL_Keysym symbol) {
    uint32_t key = key_for(symbol);
    bool is_sign =
        key < KEY_RIGHT && key != ' ' && (key < 'a' || key > 'z'); /* Shift is how ? and + are typed */
    if (symbol.mod & KMOD_SHIFT && !is_sign) key |= KEY_SHIFT;
    if (symbol.mod & (KMOD_CTRL | KMOD_GUI)) key |= KEY_CONTROL;
    if ((key & ~(uint32_t)KEY_SHIFT) == (KEY_CONTROL | 'v')) {
        char *text = SDL_GetClipboardText();
        give(window, (Input){.kind = INPUT_TEXT, .text = text});
        SDL_free(text);
    } else if (!(symbol.mod & KMOD_LALT)) {
        give(window, (Input){.kind = INPUT_KEY, .key = key});
    }
}

static void give_wheel(Window *window, const SDL_MouseWheelEvent *wheel) {
    if (!(SDL_GetModState() & KMOD_CTRL))
        give(window, (Input){.kind = INPUT_WHEEL, .notches = -wheel->preciseY});
    else if (wheel->y)
        give(window, (Input){.kind = INPUT_KEY, .key = KEY_CONTROL | (wheel->y > 0 ? '+' : '-')});
}

static void handle_event(Window *window, const SDL_Event *event) {
    switch (event->type) {
    case SDL_QUIT: workbench_ask_to_quit(window->workbench); break;
    case SDL_KEYDOWN: give_key(window, event->key.keysym); break;
    case SDL_TEXTINPUT: give(window, (Input){.kind = INPUT_TEXT, .text = event->text.text}); break;
    case SDL_TEXTEDITING: give(window, (Input){.kind = INPUT_COMPOSITION, .text = event->edit.text}); break;
    case SDL_TEXTEDITING_EXT: /* more than fits into the event above */
        give(window, (Input){.kind = INPUT_COMPOSITION, .text = event->editExt.text});
        SDL_free(event->editExt.text);
        break;
    case SDL_MOUSEMOTION: give_pointer(window, INPUT_MOVE, event->motion.x, event->motion.y); break;
    case SDL_MOUSEWHEEL: give_wheel(window, &event->wheel); break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        if (event->button.button == SDL_BUTTON_LEFT)
            give_pointer(window, event->button.state == SDL_PRESSED ? INPUT_PRESS : INPUT_RELEASE,
                         event->button.x, event->button.y);
        if (event->button.button == SDL_BUTTON_RIGHT && event->button.state == SDL_PRESSED)
            give_pointer(window, INPUT_SECOND_PRESS, event->button.x, event->button.y);
        break;
    case SDL_DROPFILE:
        if (!window->has_dropped) workbench_open(window->workbench, event->drop.file);
        window->has_dropped = true;
        SDL_free(event->drop.file);
        break;
    case SDL_DROPTEXT: SDL_free(event->drop.file); break;
    case SDL_DROPCOMPLETE: window->has_dropped = false; break;
    case SDL_WINDOWEVENT:
        if (event->window.event == SDL_WINDOWEVENT_SIZE_CHANGED) fit_canvas(window);
        if (event->window.event == SDL_WINDOWEVENT_LEAVE) give(window, (Input){.kind = INPUT_LEAVE});
        window->is_exposed |= event->window.event == SDL_WINDOWEVENT_EXPOSED;
        break;
    default: break;
    }
}

/* ---- From the workbench to SDL ---- */

/* Text input is on only while the user types, so that an input method does not swallow the other keys. */
static void follow_typing(Window *window) {
    Front front = workbench_front(window->workbench);
    bool takes_text = view_takes_text(front.view);
    if (takes_text) {
        Rect caret = front.caret;
        float scale = 1 / window->pixels_per_point;
        SDL_Rect place = {(int)(caret.x * scale), (int)(caret.y * scale), 1, (int)(caret.height * scale)};
        SDL_SetTextInputRect(&place);
    }
    if (takes_text && !SDL_IsTextInputActive()) SDL_StartTextInput();
    if (!takes_text && SDL_IsTextInputActive()) SDL_StopTextInput();
}

static void follow_view(Window *window) {
    Front front = workbench_front(window->workbench);
    const View *view = front.view;
    g_autofree char *title = workbench_title(window->workbench);
    if (strcmp(title, SDL_GetWindowTitle(window->window)) != 0) SDL_SetWindowTitle(window->window, title);
    if (view->is_full_screen != window->is_full_screen)
        SDL_SetWindowFullscreen(window->window, view->is_full_screen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    window->is_full_screen = view->is_full_screen;
    SDL_Cursor *cursor = front.can_click ? window->hand : SDL_GetDefaultCursor();
    if (cursor != SDL_GetCursor()) SDL_SetCursor(cursor);
    follow_typing(window);
}

static void copy_text(const char *text) {
    SDL_SetClipboardText(text);
}

static void present(Window *window) {
    const Canvas *canvas = workbench_front(window->workbench).canvas;
    SDL_UpdateTexture(window->texture, NULL, canvas->pixels, canvas->width * (int)sizeof *canvas->pixels);
    SDL_RenderCopy(window->renderer, window->texture, NULL, NULL);
    SDL_RenderPresent(window->renderer);
    window->is_exposed = false;
}

static void wait_for_events(Window *window) {
    double seconds = MIN(workbench_next_update(window->workbench) - seconds_now(), LONGEST_WAIT);
    SDL_Event event;
    if (!SDL_WaitEventTimeout(&event, (int)ceil(MAX(seconds, 0) * 1000))) return;
    do {
        handle_event(window, &event);
        follow_typing(window);
    } while (SDL_PollEvent(&event));
}

bool window_run(const RunOptions *run, const PictureOptions *picture, const LessonOptions *lesson,
                const InspectorOptions *inspector, Error *error) {
    g_auto(Progress) progress = progress_start();
    Window window = {0};
    this_threads_window = &window;
    atexit(free_workbench_at_exit);
    PictureOptions with_clipboard = *picture;
    with_clipboard.copy_text = copy_text;
    window.workbench =
        start_video(error) ? workbench_new(run, &with_clipboard, lesson, inspector, error) : NULL;
    bool is_open = window.workbench && open_window(&window, picture, error);
    while (is_open && !workbench_wants_to_quit(window.workbench) && !signals_take_stop()) {
        if (workbench_update(window.workbench, seconds_now()) || window.is_exposed) present(&window);
        follow_view(&window);
        wait_for_events(&window);
    }
    close_window(&window);
    this_threads_window = NULL;
    return is_open && !recorder_has_failed_on_closing();
}
