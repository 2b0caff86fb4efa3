/* The small parts that all panels are made of. Text never leaves the rectangle that it is given. */
#pragma once

#include "ui/widgets/scene.h"

#define PANEL_TITLE_HEIGHT 36.0F
#define PANEL_PADDING 11.0F
#define PANEL_GAP 10.0F

static inline Font sans(float size) {
    return (Font){FACE_SANS, size};
}

static inline Font medium(float size) {
    return (Font){FACE_SANS_MEDIUM, size};
}

static inline Font bold(float size) {
    return (Font){FACE_SANS_BOLD, size};
}

static inline Font mono(float size) {
    return (Font){FACE_MONO, size};
}

static inline Font mono_bold(float size) {
    return (Font){FACE_MONO_BOLD, size};
}

static inline Style filled(Color color, float radius) {
    return (Style){.fill = color, .radius = radius};
}

static inline Style bordered(Color fill, Color border, float radius) {
    return (Style){.fill = fill, .stroke = border, .stroke_width = 1, .radius = radius};
}

static inline Style outlined(Tone tone, float radius) {
    return (Style){.fill = tone.wash, .stroke = tone.ink, .stroke_width = 1.6F, .radius = radius};
}

static inline Style dashed(Color fill, Color border, float radius) {
    return (Style){.fill = fill, .stroke = border, .stroke_width = 1.3F, .radius = radius, .is_dashed = true};
}

/* ---- Text ---- */

typedef enum { ALIGN_LEFT, ALIGN_CENTER, ALIGN_RIGHT } Align;

/* The size of the text in a row of a list: larger where the rows have been given more room. */
static inline float row_text_size(Rect row) {
    return row.height >= 24 ? 14 : 12.5F;
}

/* The font in which the functions below really measure and draw. */
static inline Font legible(const Scene *scene, Font font) {
    return (Font){font.face, MAX(font.size, scene->least_text_size)};
}

float measure(const Scene *scene, Font font, const char *text);

/* The font, made smaller if that helps the text to fit, but not below `least_size`. */
Font fitting(const Scene *scene, Font font, float least_size, const char *text, float width);

/* The name, or else the same without its class: add(int) for Tree.add(int). */
const char *method_name_within(const Scene *scene, const char *name, Font font, float width);

/* The same, and if need be without its parameters too. */
const char *name_within(Scene *scene, const char *name, Font font, float width);

/* One line, centred in the area's height. Returns where it stands. */
Rect put_text(Scene *scene, Rect area, Align align, Font font, Color color, const char *text);

/* The same in a font that is `fitting`. */
Rect put_fitted(Scene *scene, Rect area, Align align, Font font, float least_size, Color color,
                const char *text);

/* Like put_text, and the text's room and a gap are cut off `row`. */
Rect take_left(Scene *scene, Rect *row, Font font, Color color, const char *text);
Rect take_right(Scene *scene, Rect *row, Font font, Color color, const char *text);

/* A remark at the right of a row, which is left out if hardly any of it would fit, and on a slide unless all
 * does. */
Rect put_note(Scene *scene, Rect row, Font font, Color color, const char *text);

float paragraph_height(Scene *scene, Font font, const char *text, float width);

/* Like `fitting`, for text that is wrapped. */
Font fitting_paragraph(Scene *scene, Font font, float least_size, const char *text, Rect area);

/* Wrapped, and centred in the area's height. */
void put_paragraph(Scene *scene, Rect area, Align align, Font font, Color color, const char *text);

/* Says what will appear in an empty place. */
void put_hint(Scene *scene, Rect area, const char *text);

/* ---- Panels and buttons ---- */

/* Each cuts a panel's room off `rest`, and the gap beside it. */
Rect share_left(Rect *rest, float width);
Rect share_right(Rect *rest, float width);
Rect share_top(Rect *rest, float height);
Rect share_bottom(Rect *rest, float height);

typedef struct {
    Rect header; /* what the title leaves of its row */
    Rect inside;
} Panel;

/* Begins a group, and draws the panel. `name` is as in views/tables.c, or NULL. Close it with draw_end. */
Panel panel_begin(Scene *scene, Rect area, const char *name, const char *title, const char *help);

/* The same with a note beside the title. Returns the room inside. */
Rect panel_begin_noted(Scene *scene, Rect area, const char *name, const char *title, const char *help,
                       const char *note);

/* A shell may put a real control in the place of a zone that has a label. */
void on_labelled_click(Scene *scene, Rect rect, Action action, const char *label);

typedef enum { BUTTON_PLAIN, BUTTON_PRIMARY, BUTTON_QUIET, BUTTON_CHOSEN, BUTTON_DISABLED } ButtonLook;

void button(Scene *scene, Rect rect, const char *label, ButtonLook look, Action action);

void draw_usage_bar(Scene *scene, Rect bar, Usage usage, Color ink, Color ground);

/* ---- Scrolling ---- */

typedef struct {
    float top, bottom;
} Span;

typedef struct {
    Pane pane;
    float height;  /* of all the content */
    float row;     /* if it is made of rows of this height, only whole ones are shown */
    Span focus;    /* what must be in sight */
    float context; /* where to start if the focus is then in sight, such as the top of the method */
} Scrolling;

/* Begins a group, clips to the area, and returns where the content lies. The offset depends on the focus
 * alone, so a step looks the same however it was reached. The bar stands just right of the area. */
Rect scroll_begin(Scene *scene, Rect area, Scrolling scrolling);
void scroll_end(Scene *scene);

/* For content made of rows: those from `first` up to `end` are in sight. */
typedef struct {
    Rect content;
    size_t first, end;
} RowRange;

RowRange rows_in_sight(const Scene *scene, Rect content, float row, size_t count);

/* Begins to scroll a list of `count` such rows, with the one at `focus` in sight. Close it with scroll_end.
 */
RowRange rows_begin(Scene *scene, Rect area, Pane pane, float row, size_t count, size_t focus);

static inline Rect row_at(Rect content, float height, size_t index) {
    return (Rect){content.x, content.y + (float)index * height, content.width, height};
}

static inline Span row_span(float height, size_t index) {
    return (Span){(float)index * height, (float)(index + 1) * height};
}

/* The band behind the row that matters. It glides when `key` is at another row in the next picture. */
void highlight_row(Scene *scene, Rect row, Key key, Color color);

/* ---- What floats ---- */

/* Begins the group of something that floats, with its shadow and its ground. */
void begin_sheet(Scene *scene, const char *name, Rect rect);

/* The same, with the window dimmed behind it. A click there closes it. */
void begin_dialog(Scene *scene, const char *name, Rect rect, Rect window);
