/* The bar at the top. As the window narrows it gives up the flags, then the tools, then the name: the list
 * of keys has a row to click for everything. */
#include "ui/panels/panels.h"

#define BUTTON_GAP 5.0F
#define GROUP_GAP 16.0F

typedef struct {
    const ActionKind *actions;
    size_t count;
} Buttons;

#define BUTTONS(...)                                                                                \
    (Buttons) {                                                                                     \
        (const ActionKind[]){__VA_ARGS__}, sizeof((ActionKind[]){__VA_ARGS__}) / sizeof(ActionKind) \
    }

static const char *label_of(const Scene *scene, ActionKind kind) {
    if (kind == ACTION_PLAY && scene->view->is_running) return _("Pause");
    if (kind == ACTION_THEME && scene->view->is_dark) return _("Light");
    return _(action_info(kind)->label);
}

static ButtonLook look_of(const Scene *scene, ActionKind kind) {
    const View *view = scene->view;
    bool has_ended = scene->model->phase == PHASE_ENDED;
    if (kind >= ACTION_PLAY && kind <= ACTION_END && has_ended) return BUTTON_DISABLED;
    switch (kind) {
    case ACTION_PLAY: return BUTTON_PRIMARY;
    case ACTION_RESTART: return has_ended ? BUTTON_PRIMARY : BUTTON_PLAIN;
    case ACTION_OVERVIEW: return view->kind == VIEW_OVERVIEW ? BUTTON_CHOSEN : BUTTON_QUIET;
    case ACTION_BYTECODE: return view->kind == VIEW_BYTECODE ? BUTTON_CHOSEN : BUTTON_QUIET;
    case ACTION_INTO_LIBRARY: return view->is_into_library ? BUTTON_CHOSEN : BUTTON_QUIET;
    default: return kind <= ACTION_END || kind == ACTION_KEYS ? BUTTON_PLAIN : BUTTON_QUIET;
    }
}

/* A button whose label changes keeps its width, so that its neighbours stay under the pointer. */
static float width_of(const Scene *scene, ActionKind kind, float padding) {
    float label = measure(scene, medium(14), label_of(scene, kind));
    if (kind == ACTION_PLAY || kind == ACTION_THEME) label = MAX(label, kind == ACTION_PLAY ? 42 : 35);
    return roundf(label + 2 * padding);
}

static float total_width(const Scene *scene, Buttons buttons, float padding) {
    float width = -BUTTON_GAP;
    for (size_t i = 0; i < buttons.count; i++)
        width += width_of(scene, buttons.actions[i], padding) + BUTTON_GAP;
    return width;
}

static void take_buttons(Scene *scene, Rect *row, Buttons buttons, float padding) {
    Rect room = cut_right(row, total_width(scene, buttons, padding));
    cut_right(row, MIN(GROUP_GAP, 1.5F * padding));
    for (size_t i = 0; i < buttons.count; i++) {
        ActionKind kind = buttons.actions[i];
        button(scene, cut_left(&room, width_of(scene, kind, padding)), label_of(scene, kind),
               look_of(scene, kind), (Action){.kind = kind});
        cut_left(&room, BUTTON_GAP);
    }
}

static void draw_name(Scene *scene, Rect row) {
    const Theme *theme = scene->theme;
    const Subject *subject = scene->subject;
    if (row.width > 200) {
        take_left(scene, &row, bold(17), theme->accent.ink, "jvmscope");
        cut_left(&row, 6);
    }
    if (row.width > 40) take_left(scene, &row, medium(14.5F), theme->text, subject->title);
    cut_left(&row, 6);
    if (row.width > 60) put_text(scene, row, ALIGN_LEFT, mono(12.5F), theme->muted, subject->flags);
}

void header_panel(Scene *scene, Rect area) {
    Buttons tabs = BUTTONS(ACTION_OVERVIEW, ACTION_BYTECODE);
    Buttons transport = BUTTONS(ACTION_RESTART, ACTION_PLAY, ACTION_STEP, ACTION_LINE, ACTION_OVER,
                                ACTION_OUT, ACTION_COLLECTION, ACTION_END);
    Buttons tools =
        BUTTONS(ACTION_INTO_LIBRARY, ACTION_THEME, ACTION_ZOOM_OUT, ACTION_ZOOM_IN, ACTION_FULL_SCREEN);
    float padding = area.width >= 1200 ? 13 : area.width >= 900 ? 9 : 5;

    draw_begin(scene->list, (Group){.key = key_of("header", 0), .rect = area});
    draw_box(scene->list, area, filled(scene->theme->panel, 0));
    draw_box(scene->list, cut_bottom(&area, 1), filled(scene->theme->border, 0));
    Rect row = rect_inset(area, 10, (area.height - 31) / 2);
    cut_left(&row, padding / 2);
    take_buttons(scene, &row, BUTTONS(ACTION_KEYS), MAX(padding - 2, 8));
    if (area.width >= 1500) take_buttons(scene, &row, tools, 7);
    take_buttons(scene, &row, transport, padding);
    cut_right(&row, MAX(0, row.width - 600) / 2);
    take_buttons(scene, &row, tabs, padding);
    draw_name(scene, row);
    draw_end(scene->list);
}
