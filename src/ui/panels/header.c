/* The bar at the top. As the window narrows it gives up the buttons that are needed least: the list of keys
 * has a row to click for everything. */
#include "ui/panels/panels.h"
#include "ui/state/file_format.h"

#define PADDING 12.0F
#define MENU_WIDTH 390.0F
#define HEADING_HEIGHT 30.0F
#define ROW_HEIGHT 32.0F
#define NOTICE_WIDTH 480.0F

/* ---- The Record button ---- */

static const char *button_label(Scene *scene) {
    const Recording *recording = &scene->view->recording;
    switch (recording->state) {
    case RECORDING_FILMING: return _("Stop");
    case RECORDING_SAVING: return format(scene, "%d%%", recording->percent);
    default: return _(action_info(ACTION_RECORD)->label);
    }
}

/* Cuts its room off the right of the header's row. Without a label it is only the red dot. */
static void take_record_button(Scene *scene, Rect *row, bool has_label) {
    const Theme *theme = scene->theme;
    RecordingState state = scene->view->recording.state;
    float label_width = measure(scene, medium(14), _(action_info(ACTION_RECORD)->label));
    Rect rect = cut_right(row, has_label ? roundf(label_width) + 38 : 30), rest = rect;
    cut_right(row, 5);
    bool is_busy = state == RECORDING_SAVING && !scene->view->recording.can_stop;
    button(scene, rect, "", is_busy ? BUTTON_DISABLED : BUTTON_PLAIN, (Action){.kind = ACTION_RECORD});

    bool is_filming = state == RECORDING_FILMING;
    Color red = theme->error.ink;
    draw_begin(scene->list, (Group){.key = key_of("record light", 0), .rect = rect});
    if (is_filming) draw_box(scene->list, rect, outlined(theme->error, 7));
    draw_box(scene->list, rect_around(rect_center(cut_left(&rest, 30)), 10, 10),
             filled(state == RECORDING_SAVING ? theme->muted : red, is_filming ? 2 : 5));
    rest.x -= 3;
    if (has_label)
        put_text(scene, rest, ALIGN_LEFT, medium(14), is_filming ? red : theme->text, button_label(scene));
    draw_end(scene->list);
}

/* ---- What hangs below it ---- */

static Rect below_button(const Scene *scene, Rect window, float width, float height) {
    const Group *button = draw_list_find(scene->list, key_of("record light", 0));
    Rect anchor = button ? button->rect : (Rect){rect_right(window) - PADDING, window.y, 0, 0};
    width = MIN(width, rect_right(anchor) - window.x - PADDING);
    return (Rect){rect_right(anchor) - width, rect_bottom(anchor) + 8, width, height};
}

static void draw_format_row(Scene *scene, Rect row, FileFormat choice) {
    const Theme *theme = scene->theme;
    const FormatInfo *info = format_info(choice);
    if (scene_is_pointed_at(scene, row))
        highlight_row(scene, row, key_of("pointed format", 0), theme->accent.wash);
    scene_on_click(scene, row, (Action){.kind = ACTION_RECORD_AS, .subject = choice});
    draw_begin(scene->list, (Group){.key = key_of("format", choice), .rect = row});
    Rect cap = rect_inset(cut_left(&row, 32), 4, 4);
    draw_box(scene->list, cap, bordered(theme->inset, theme->border, 6));
    put_text(scene, cap, ALIGN_CENTER, medium(13), theme->muted, format(scene, "%d", choice + 1));
    cut_left(&row, 6);
    put_text(scene, cut_left(&row, 58), ALIGN_LEFT, bold(14.5F), theme->text, info->name);
    put_text(scene, row, ALIGN_LEFT, sans(14), theme->muted, _(info->purpose));
    draw_end(scene->list);
}

static void draw_menu(Scene *scene, Rect window) {
    static const char *const headings[] = {[CONTENT_FILM] = N_("Record what you step or play next"),
                                           [CONTENT_STILL] = N_("Save a still"),
                                           [CONTENT_RUN] = N_("Save the run so far (Ctrl+S)")};
    Rect rect = below_button(scene, window, MENU_WIDTH,
                             G_N_ELEMENTS(headings) * HEADING_HEIGHT + FORMAT_COUNT * ROW_HEIGHT + 16);
    scene_on_click(scene, window, (Action){.kind = ACTION_CLOSE});
    begin_sheet(scene, "formats", rect);
    Rect rest = rect_inset(rect, PADDING, 8);
    for (FileFormat choice = 0; choice < FORMAT_COUNT; choice++) {
        FileContent content = format_info(choice)->content;
        if (choice == 0 || content != format_info(choice - 1)->content)
            put_text(scene, rect_inset(cut_top(&rest, HEADING_HEIGHT), 4, 0), ALIGN_LEFT, medium(13),
                     scene->theme->accent.ink, _(headings[content]));
        draw_format_row(scene, cut_top(&rest, ROW_HEIGHT), choice);
    }
    draw_end(scene->list);
}

static void draw_notice(Scene *scene, Rect window) {
    const Theme *theme = scene->theme;
    const Recording *recording = &scene->view->recording;
    const char *text = text_printable(recording->notice, strlen(recording->notice), &scene->list->arena);
    Font font = medium(14);
    float margins = 2 * PADDING + 26;
    Rect rect = below_button(scene, window, MIN(measure(scene, font, text) + margins + 2, NOTICE_WIDTH), 0);
    rect.height =
        MIN(paragraph_height(scene, font, text, rect.width - margins), window.height / 2) + 2 * PADDING;
    scene_on_click(scene, rect, (Action){.kind = ACTION_CLOSE});
    begin_sheet(scene, "notice", rect);
    draw_box(scene->list, rect, outlined(recording->has_failed ? theme->error : theme->accent, 10));
    Rect rest = rect_inset(rect, PADDING, PADDING - 1);
    put_text(scene, cut_right(&rest, 26), ALIGN_RIGHT, sans(16), theme->muted, "×");
    put_paragraph(scene, rest, ALIGN_LEFT, font, theme->text, text);
    draw_end(scene->list);
}

void record_overlay(Scene *scene, Rect window) {
    const Recording *recording = &scene->view->recording;
    if (recording->state == RECORDING_CHOOSING)
        draw_menu(scene, window);
    else if (recording->notice)
        draw_notice(scene, window);
}

/* ---- The bar ---- */

#define BUTTON_GAP 5.0F
#define GROUP_GAP 14.0F
#define SIGN_BUTTON_WIDTH 31.0F

enum { MOST_BUTTONS = 32, LESSON_RANK = 4, FIRST_TOOL_RANK = 6 };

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
    {ACTION_START, SECTION_TRANSPORT, 5},        {ACTION_BACK, SECTION_TRANSPORT, 0},
    {ACTION_PLAY, SECTION_TRANSPORT, 0},         {ACTION_STEP, SECTION_TRANSPORT, 0},
    {ACTION_LINE, SECTION_TRANSPORT, 2},         {ACTION_OVER, SECTION_TRANSPORT, 3},
    {ACTION_OUT, SECTION_TRANSPORT, 3},          {ACTION_COLLECTION, SECTION_TRANSPORT, 1},
    {ACTION_END, SECTION_TRANSPORT, 5},          {ACTION_INTO_LIBRARY, SECTION_TOOLS, 9},
    {ACTION_SIDE_BY_SIDE, SECTION_TOOLS, 8},     {ACTION_THEME, SECTION_TOOLS, 6},
    {ACTION_LANGUAGE, SECTION_TOOLS, 3},         {ACTION_ZOOM_OUT, SECTION_TOOLS, 7},
    {ACTION_ZOOM_IN, SECTION_TOOLS, 7},          {ACTION_FULL_SCREEN, SECTION_TOOLS, 10},
    {ACTION_LESSON, SECTION_TOOLS, LESSON_RANK}, {ACTION_KEYS, SECTION_TOOLS, 0},
};

static const char *label_of(const Scene *scene, ActionKind kind) {
    if (kind == ACTION_PLAY && scene->view->transport.is_running) return _("Pause");
    if (kind == ACTION_THEME && scene->view->is_dark) return _("Light");
    return _(action_info(kind)->label);
}

static ButtonLook look_of(const Scene *scene, ActionKind kind) {
    const View *view = scene->view;
    bool has_ended = scene->model->phase == MODEL_ENDED;
    if (kind == ACTION_PLAY && view->transport.is_running) return BUTTON_PRIMARY;
    if (kind >= ACTION_PLAY && kind <= ACTION_END && has_ended) return BUTTON_DISABLED;
    if ((kind == ACTION_BACK || kind == ACTION_START) && is_at_start(scene)) return BUTTON_DISABLED;
    if (kind == view_action(view->kind)) return BUTTON_CHOSEN;
    switch (kind) {
    case ACTION_PLAY: return BUTTON_PRIMARY;
    case ACTION_START: return has_ended ? BUTTON_PRIMARY : BUTTON_PLAIN;
    case ACTION_INTO_LIBRARY: return view->transport.is_into_library ? BUTTON_CHOSEN : BUTTON_QUIET;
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

/* Without -Xmixed the compiler has nothing to show. The narrowest window has room for it or for the objects.
 */
static bool has_tab(const Scene *scene, ViewKind kind) {
    bool is_narrow = scene->list->clip.width < 760, shows_compiler = scene->view->kind == VIEW_COMPILER;
    if (kind == VIEW_OBJECTS) return !(is_narrow && shows_compiler);
    return kind != VIEW_COMPILER || shows_compiler || (scene->model->compiler.is_on && !is_narrow);
}

static Bar bar_up_to(const Scene *scene, int rank, float padding) {
    Bar bar = {.padding = padding};
    for (ViewKind kind = 0; kind < VIEW_COUNT; kind++)
        if (has_tab(scene, kind)) bar.buttons[bar.count++] = (Button){view_action(kind), SECTION_TABS, 0};
    for (size_t i = 0; i < G_N_ELEMENTS(controls); i++)
        if (controls[i].rank <= rank) bar.buttons[bar.count++] = controls[i];
    return bar;
}

/* The fullest bar that leaves the program's name some room. */
static Bar choose_bar(const Scene *scene, float width) {
    float padding = width >= 1400 ? 11 : width >= 1150 ? 9 : width >= 900 ? 6.5F : 5;
    float name_width = width >= 1400 ? 330 : width >= 1150 ? 220 : width >= 900 ? 70 : 0;
    Bar bar = bar_up_to(scene, 0, padding);
    for (int rank = 1; rank <= (int)G_N_ELEMENTS(controls); rank++) {
        Bar fuller = bar_up_to(scene, rank, padding);
        if (rank == FIRST_TOOL_RANK) name_width = MAX(name_width, 220);
        float room_for_name =
            rank >= LESSON_RANK && rank < FIRST_TOOL_RANK ? MIN(name_width, 130) : name_width;
        if (total_width(scene, &fuller) + room_for_name > width) break;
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
