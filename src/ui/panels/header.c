/* The bar at the top. As the window narrows it gives up the buttons that are needed least: the list of keys
 * has a row to click for everything. */
#include "ui/panels/panels.h"
#include "ui/panels/record_controls.h"
#include "ui/panels/time/time.h"

#define BUTTON_GAP 5.0F
#define GROUP_GAP 14.0F
#define SIGN_BUTTON_WIDTH 31.0F

enum { MOST_BUTTONS = 32, FIRST_TOOL_RANK = 5 };

typedef enum { SECTION_TABS, SECTION_TRANSPORT, SECTION_TOOLS } Section;

typedef struct {
    ActionKind action;
    Section section;
    int rank; /* the highest is the first to go; 0 always stays */
} Button;

typedef struct {
    Button buttons[MOST_BUTTONS];
    size_t count;
    float padding;
} Bar;

static const Button controls[] = {
    {ACTION_START, SECTION_TRANSPORT, 4},    {ACTION_BACK, SECTION_TRANSPORT, 0},
    {ACTION_PLAY, SECTION_TRANSPORT, 0},     {ACTION_STEP, SECTION_TRANSPORT, 0},
    {ACTION_LINE, SECTION_TRANSPORT, 2},     {ACTION_OVER, SECTION_TRANSPORT, 3},
    {ACTION_OUT, SECTION_TRANSPORT, 3},      {ACTION_COLLECTION, SECTION_TRANSPORT, 1},
    {ACTION_END, SECTION_TRANSPORT, 4},      {ACTION_INTO_LIBRARY, SECTION_TOOLS, 8},
    {ACTION_SIDE_BY_SIDE, SECTION_TOOLS, 7}, {ACTION_THEME, SECTION_TOOLS, 5},
    {ACTION_LANGUAGE, SECTION_TOOLS, 3},     {ACTION_ZOOM_OUT, SECTION_TOOLS, 6},
    {ACTION_ZOOM_IN, SECTION_TOOLS, 6},      {ACTION_FULL_SCREEN, SECTION_TOOLS, 9},
    {ACTION_KEYS, SECTION_TOOLS, 0},
};

static const char *label_of(const Scene *scene, ActionKind kind) {
    if (kind == ACTION_PLAY && scene->view->is_running) return _("Pause");
    if (kind == ACTION_THEME && scene->view->is_dark) return _("Light");
    return _(action_info(kind)->label);
}

static ButtonLook look_of(const Scene *scene, ActionKind kind) {
    const View *view = scene->view;
    bool has_ended = scene->model->phase == PHASE_ENDED;
    if (kind == ACTION_PLAY && view->is_running) return BUTTON_PRIMARY;
    if (kind >= ACTION_PLAY && kind <= ACTION_END && has_ended) return BUTTON_DISABLED;
    if ((kind == ACTION_BACK || kind == ACTION_START) && is_at_start(scene)) return BUTTON_DISABLED;
    if (kind == view_action(view->kind)) return BUTTON_CHOSEN;
    switch (kind) {
    case ACTION_PLAY: return BUTTON_PRIMARY;
    case ACTION_START: return has_ended ? BUTTON_PRIMARY : BUTTON_PLAIN;
    case ACTION_INTO_LIBRARY: return view->is_into_library ? BUTTON_CHOSEN : BUTTON_QUIET;
    default: return kind <= ACTION_START || kind == ACTION_KEYS ? BUTTON_PLAIN : BUTTON_QUIET;
    }
}

/* A button whose label changes keeps its width, so that its neighbours stay under the pointer. */
static float width_of(const Scene *scene, const Bar *bar, size_t index) {
    ActionKind kind = bar->buttons[index].action;
    if (kind == ACTION_START || kind == ACTION_END) return SIGN_BUTTON_WIDTH;
    float label = measure(scene, medium(14), label_of(scene, kind));
    if (kind == ACTION_PLAY || kind == ACTION_THEME) label = MAX(label, kind == ACTION_PLAY ? 42 : 35);
    return roundf(label + 2 * (bar->buttons[index].section == SECTION_TOOLS ? 8 : bar->padding));
}

static float gap_before(const Bar *bar, size_t index) {
    Section section = bar->buttons[index].section;
    if (index > 0 && bar->buttons[index - 1].section == section)
        return section == SECTION_TABS ? 1 : BUTTON_GAP;
    return MIN(GROUP_GAP, 1.5F * bar->padding);
}

static float total_width(const Scene *scene, const Bar *bar) {
    float width = 0;
    for (size_t i = 0; i < bar->count; i++) width += gap_before(bar, i) + width_of(scene, bar, i);
    return width;
}

static Bar bar_up_to(int rank, float padding) {
    Bar bar = {.padding = padding};
    for (ViewKind kind = 0; kind < VIEW_COUNT; kind++)
        bar.buttons[bar.count++] = (Button){view_action(kind), SECTION_TABS, 0};
    for (size_t i = 0; i < G_N_ELEMENTS(controls); i++)
        if (controls[i].rank <= rank) bar.buttons[bar.count++] = controls[i];
    return bar;
}

/* The fullest bar that leaves the program's name some room. */
static Bar choose_bar(const Scene *scene, float width) {
    float padding = width >= 1400 ? 11 : width >= 1150 ? 9 : width >= 900 ? 6.5F : 5;
    float name_width = width >= 1400 ? 330 : width >= 1150 ? 220 : width >= 900 ? 70 : 0;
    Bar bar = bar_up_to(0, padding);
    for (int rank = 1; rank <= (int)G_N_ELEMENTS(controls); rank++) {
        Bar fuller = bar_up_to(rank, padding);
        if (rank == FIRST_TOOL_RANK) name_width = MAX(name_width, 220);
        if (total_width(scene, &fuller) + name_width > width) break;
        bar = fuller;
    }
    return bar;
}

/* A triangle against a bar, as on any player. */
static void draw_sign_button(Scene *scene, Rect rect, ActionKind kind) {
    const Theme *theme = scene->theme;
    ButtonLook look = look_of(scene, kind);
    Color color = look == BUTTON_PRIMARY    ? theme->on_accent
                  : look == BUTTON_DISABLED ? color_fade(theme->muted, 0.55F)
                                            : theme->text;
    float x = rect_center(rect).x, y = rect_center(rect).y, way = kind == ACTION_END ? 1 : -1;
    button(scene, rect, "", look, (Action){.kind = kind});
    draw_begin(scene->list, (Group){.key = key_of("sign", kind), .rect = rect});
    draw_polygon(scene->list,
                 (Position[]){{x - 5 * way, y - 5.5F}, {x + 3.5F * way, y}, {x - 5 * way, y + 5.5F}}, 3,
                 color);
    draw_box(scene->list, rect_around((Position){x + 4.5F * way, y}, 2, 11), filled(color, 0.5F));
    draw_end(scene->list);
}

static void draw_bar_buttons(Scene *scene, const Bar *bar, Rect room) {
    for (size_t i = 0; i < bar->count; i++) {
        ActionKind kind = bar->buttons[i].action;
        cut_left(&room, gap_before(bar, i));
        Rect rect = cut_left(&room, width_of(scene, bar, i));
        if (kind == ACTION_START || kind == ACTION_END)
            draw_sign_button(scene, rect, kind);
        else
            button(scene, rect, label_of(scene, kind), look_of(scene, kind), (Action){.kind = kind});
    }
}

static void draw_name(Scene *scene, Rect row) {
    const Theme *theme = scene->theme;
    const Subject *subject = scene->subject;
    if (row.width > 200) {
        Rect logo = take_left(scene, &row, bold(17), theme->accent.ink, "jvmscope");
        scene_on_click(scene, logo, (Action){.kind = ACTION_GALLERY});
        cut_left(&row, 6);
    }
    if (row.width > 40) take_left(scene, &row, medium(14.5F), theme->text, subject->title);
    cut_left(&row, 6);
    if (row.width <= 60) return;
    scene_on_click(scene, put_text(scene, row, ALIGN_LEFT, mono(12.5F), theme->muted, subject->flags),
                   (Action){.kind = ACTION_HEAP_FORM});
}

/* Four tiles, as the gallery has. */
static void take_gallery_button(Scene *scene, Rect *row) {
    Rect rect = cut_left(row, 28);
    button(scene, rect, "", BUTTON_QUIET, (Action){.kind = ACTION_GALLERY});
    for (int i = 0; i < 4; i++) {
        Position at = {rect_center(rect).x + (i % 2 ? 4 : -4), rect_center(rect).y + (i < 2 ? -4 : 4)};
        draw_box(scene->list, rect_around(at, 6, 6), filled(scene->theme->accent.ink, 1.5F));
    }
}

void header_panel(Scene *scene, Rect area) {
    draw_begin(scene->list, (Group){.key = key_of("header", 0), .rect = area});
    draw_box(scene->list, area, filled(scene->theme->panel, 0));
    draw_box(scene->list, cut_bottom(&area, 1), filled(scene->theme->border, 0));
    Rect row = rect_inset(area, 10, (area.height - 31) / 2);
    take_gallery_button(scene, &row);
    take_record_button(scene, &row, area.width >= 1000);
    Bar bar = choose_bar(scene, row.width);
    draw_bar_buttons(scene, &bar, cut_right(&row, total_width(scene, &bar)));
    cut_left(&row, bar.padding / 2);
    draw_name(scene, row);
    draw_end(scene->list);
}
