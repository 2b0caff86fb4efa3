/* A heap dump as a perspective: what keys and clicks do to a Browsing. */
#include "inspector/dump_browser.h"

#include "inspector/still.h"
#include "platform/task.h"

enum {
    REPORTS_AT_ONCE = 256, /* a dump that takes no more opens, or is refused, before the first picture */
    OPENING_MICROSECONDS = 500,
    READING_MICROSECONDS = 12000, /* between two looks at the progress */
};

typedef struct {
    Perspective perspective;
    Screen *screen;
    Animation shown;
    bool is_stale;

    char *path, *name;
    Task *reader; /* until it has ended. Then there is a browsing or a failure. */
    DumpProgress progress;
    int shown_percent;
    Browsing *browsing;
    Error failure;
    DumpPanel chosen;      /* for a compact display */
    DumpIndex shown_start; /* of the diagram */
} DumpBrowser;

static void draw(DumpBrowser *browser, double now) {
    Screen *screen = browser->screen;
    Scene scene = screen_scene(screen);
    const Browsing *browsing = browser->browsing;
    if (browsing) {
        DumpIndex start = browsing->drawn ? browsing->drawn->start : DUMP_NONE;
        if (start != browser->shown_start) screen->view.diagram.is_held = false;
        browser->shown_start = start;
        dump_page_draw(&scene, screen_bounds(screen), browsing, false,
                       dump_browser_panel(&browser->perspective));
    } else {
        browser->shown_percent = browser->reader ? browser->progress.percent : -1;
        dump_page_draw_reading(&scene, screen_bounds(screen), browser->name,
                               keep(&scene, dump_browser_sentence(&browser->perspective)),
                               browser->shown_percent);
    }
    animation_show(&browser->shown, page_end(&scene), 0, now, 0);
    browser->is_stale = false;
}

/* ---- Reading ---- */

static void *read_dump(void *context) {
    DumpBrowser *browser = context;
    return browsing_open(browser->path, &browser->progress, &browser->failure);
}

static void end_reading(DumpBrowser *browser) {
    browser->browsing = task_join(g_steal_pointer(&browser->reader));
    browser->is_stale = true;
}

/* The sleep is the reader's turn, where it has no thread of its own. */
static void watch_reading(DumpBrowser *browser, int64_t microseconds) {
    task_sleep(microseconds);
    if (task_poll(browser->reader)) end_reading(browser);
    browser->is_stale |= browser->progress.percent != browser->shown_percent;
}

/* ---- Input ---- */

static void list_classes(const DumpBrowser *browser, DumpOrder order) {
    View *view = &browser->screen->view;
    browsing_list_classes(browser->browsing, order, view->debugging.finder.text->str);
    view->scrolls[PANE_DUMP_CLASSES] = (Scroll){true, 0};
}

static void set_filtering(const DumpBrowser *browser, bool is_on) {
    Finder *finder = &browser->screen->view.debugging.finder;
    finder->is_open = is_on;
    g_string_truncate(finder->text, 0);
    list_classes(browser, browser->browsing->order);
}

/* What was clicked stays under the pointer. */
static void hold(const DumpBrowser *browser, Pane pane) {
    browser->screen->view.scrolls[pane] = (Scroll){true, browser->shown.picture->panes[pane].offset};
}

static void click(DumpBrowser *browser, BrowseVerb verb, uint32_t index) {
    Browsing *browsing = browser->browsing;
    view_follow(&browser->screen->view);
    hold(browser, PANE_DUMP_CLASSES);
    if (verb != BROWSE_CLASS && verb != BROWSE_TREE) hold(browser, PANE_DUMP_ROWS);
    if (verb == BROWSE_CLASS) browser->chosen = DUMP_ROWS;
    switch (verb) {
    case BROWSE_CLASS: browsing_choose_class(browsing, browsing->dump->classes->pdata[index]); break;
    case BROWSE_ORDER: list_classes(browser, (DumpOrder)index); break;
    case BROWSE_FIND: set_filtering(browser, true); break;
    case BROWSE_TREE: browsing_choose_class(browsing, NULL); break;
    case BROWSE_TOGGLE: browsing_toggle(browsing, index); break;
    case BROWSE_OBJECT: browsing_select(browsing, index); break;
    case BROWSE_BACK: browsing_go_back(browsing); break;
    }
}

/* False for a key that means what it does in a run. */
static bool press(const DumpBrowser *browser, uint32_t key) {
    Browsing *browsing = browser->browsing;
    View *view = &browser->screen->view;
    size_t count = browsing->rows->len, row = browsing_selected_row(browsing);
    if (key == KEY_DOWN || key == KEY_UP) {
        size_t way = key == KEY_DOWN ? 1 : SIZE_MAX;
        row = row < count ? row + way : 0;
        while (row < count && browsing_row(browsing, row)->object == DUMP_NONE) row += way;
        if (row < count) browsing_select(browsing, browsing_row(browsing, row)->object);
    } else if (view->debugging.finder.is_open) {
        if (key != KEY_ENTER) return false;
        if (browsing->histogram->len) browsing_choose_class(browsing, browsing->histogram->pdata[0]);
        set_filtering(browser, false);
    } else if (key == KEY_RIGHT || key == KEY_LEFT) {
        if (row < count && browsing_row(browsing, row)->is_open != (key == KEY_RIGHT))
            browsing_toggle(browsing, row);
    } else if (key == KEY_BACKSPACE) {
        browsing_go_back(browsing);
    } else {
        return false;
    }
    view_follow(view);
    return true;
}

/* The diagram tells of a click on the selected object as one on none. */
static void pick(Browsing *browsing, ObjectId object) {
    if (object)
        browsing_select_in_place(browsing, object);
    else
        browsing_select(browsing, browsing->selected);
}

static Action browse(DumpBrowser *browser, Input input) {
    Screen *screen = browser->screen;
    View *view = &screen->view;
    if (input.kind == INPUT_KEY && !view->input.composed->len && press(browser, input.key))
        return (Action){ACTION_NONE};
    size_t typed = view->debugging.finder.text->len;
    Action action = input_interpret(input, view, browser->shown.picture, screen_scale(screen));
    if (view->debugging.finder.text->len != typed) list_classes(browser, browser->browsing->order);
    switch (action.kind) {
    case ACTION_PAGE: click(browser, (BrowseVerb)action.subject, (uint32_t)action.index); break;
    case ACTION_ASK:
        if (action.index == ASK_OBJECT) pick(browser->browsing, (ObjectId)action.subject);
        break;
    case ACTION_FIND: set_filtering(browser, true); break;
    case ACTION_CLOSE:
        if (!view->debugging.finder.is_open) view_fold_all(view);
        set_filtering(browser, false);
        return (Action){ACTION_NONE};
    default: break;
    }
    return action;
}

static Action handle(Perspective *perspective, Input input, double now) {
    DumpBrowser *browser = (DumpBrowser *)perspective;
    Screen *screen = browser->screen;
    if (!browser->shown.picture || (browser->is_stale && input.kind == INPUT_PRESS)) draw(browser, now);
    screen_note_input(screen, input.kind, now);
    browser->is_stale = true;
    Action action = browser->browsing
                        ? browse(browser, input)
                        : input_interpret(input, &screen->view, browser->shown.picture, screen_scale(screen));
    switch (action.kind) {
    case ACTION_CLOSE: return (Action){.kind = ACTION_GALLERY};
    case ACTION_CLASS_FILE: return (Action){ACTION_NONE};
    case ACTION_UNFOLD:
    case ACTION_INSIDES:
    case ACTION_SHARING:
    case ACTION_SHOW_ALL:
    case ACTION_FIT:
    case ACTION_THEME:
    case ACTION_ZOOM_IN:
    case ACTION_ZOOM_OUT:
    case ACTION_ZOOM_RESET:
    case ACTION_FULL_SCREEN: screen_apply(screen, action); break;
    default: break;
    }
    return action;
}

/* ---- The perspective ---- */

static bool update(Perspective *perspective, double now) {
    DumpBrowser *browser = (DumpBrowser *)perspective;
    if (browser->reader) watch_reading(browser, READING_MICROSECONDS);
    if (screen_pointer_settles(browser->screen, now) || browser->is_stale) draw(browser, now);
    return screen_animate(browser->screen, &browser->shown, now);
}

static double next_update(const Perspective *perspective) {
    const DumpBrowser *browser = (const DumpBrowser *)perspective;
    return browser->reader || browser->is_stale || browser->shown.needs_paint ? 0
                                                                              : browser->screen->help_time;
}

static void resize(Perspective *perspective, int width, int height) {
    DumpBrowser *browser = (DumpBrowser *)perspective;
    screen_resize(browser->screen, width, height);
    animation_end_motion(&browser->shown);
    browser->is_stale = true;
}

static Front front(const Perspective *perspective) {
    const DumpBrowser *browser = (const DumpBrowser *)perspective;
    Screen *screen = browser->screen;
    return browser->shown.picture ? front_of(screen, browser->shown.picture)
                                  : (Front){screen->canvas, &screen->view, .can_click = false};
}

static char *title(const Perspective *perspective) {
    return g_strdup_printf("%s - jvmscope", dump_browser_name(perspective));
}

static void free_browser(Perspective *perspective) {
    DumpBrowser *browser = (DumpBrowser *)perspective;
    browser->progress.is_cancelled = true;
    if (browser->reader) end_reading(browser);
    error_clear(&browser->failure);
    g_free(browser->path);
    g_free(browser->name);
    animation_clear(&browser->shown);
    screen_free(browser->screen);
    browsing_free(browser->browsing);
    g_free(browser);
}

Perspective *dump_browser_new(const char *path, const PictureOptions *picture, Error *error) {
    static const PerspectiveType type = {
        resize, handle, update, next_update, front, title, .free = free_browser};
    PictureOptions plain = *picture;
    plain.panel = 0;
    plain.view = VIEW_OVERVIEW;
    Screen *screen = screen_new(&plain, error);
    if (!screen) return NULL;
    DumpBrowser *browser = g_new(DumpBrowser, 1);
    *browser = (DumpBrowser){{&type},
                             screen,
                             .is_stale = true,
                             .chosen = DUMP_ROWS,
                             .path = g_strdup(path),
                             .name = g_filename_display_basename(path)};
    browser->reader = task_start("dump", read_dump, browser);
    while (browser->reader && browser->progress.reports < REPORTS_AT_ONCE)
        watch_reading(browser, OPENING_MICROSECONDS);
    if (browser->reader || browser->browsing) return &browser->perspective;
    error_set(error, "%s", browser->failure.message);
    free_browser(&browser->perspective);
    return NULL;
}

const char *dump_browser_name(const Perspective *perspective) {
    return ((const DumpBrowser *)perspective)->name;
}

char *dump_browser_sentence(const Perspective *perspective) {
    const DumpBrowser *browser = (const DumpBrowser *)perspective;
    return browser->browsing
               ? browsing_sentence(browser->browsing)
               : g_strdup(browser->reader ? dump_activity(&browser->progress) : browser->failure.message);
}

DumpPanel dump_browser_panel(const Perspective *perspective) {
    const DumpBrowser *browser = (const DumpBrowser *)perspective;
    return browser->browsing && browser->screen->options.display->is_compact ? browser->chosen
                                                                             : DUMP_ALL_PANELS;
}

void dump_browser_choose_panel(Perspective *perspective, DumpPanel panel) {
    DumpBrowser *browser = (DumpBrowser *)perspective;
    browser->chosen = panel;
    browser->is_stale = true;
}

const Browsing *dump_browser_browsing(const Perspective *perspective) {
    return ((const DumpBrowser *)perspective)->browsing;
}

bool dump_write_still(const Browsing *browsing, const PictureOptions *picture, FileFormat format,
                      const char *path, Error *error) {
    g_autoptr(Screen) screen = screen_new(picture, error);
    if (!screen) return false;
    Scene scene = screen_scene(screen);
    dump_page_draw(&scene, screen_bounds(screen), browsing, true, DUMP_ALL_PANELS);
    return still_write(screen, page_end(&scene), format, path, error);
}
