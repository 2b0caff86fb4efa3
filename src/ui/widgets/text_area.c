#include "ui/widgets/text_area.h"

#define PADDING 7.0F
#define FONT sans(14)

/* The text as it is shown, with what an input method is still working on in place of the selection. */
typedef struct {
    const TextArea *area;
    const char *text;
    size_t caret, start, end; /* the last two of the selection, or of the composition */
    bool is_composing;
} Shown;

static Shown shown_of(Scene *scene, const TextArea *area) {
    const TextBox *box = area->box;
    if (!box) return (Shown){.area = area, .text = area->text};
    const GString *composed = scene->view->input.composed;
    size_t start = text_box_start(box), end = text_box_end(box);
    if (!composed->len) return (Shown){area, box->text->str, box->caret, start, end, false};
    const char *text =
        format(scene, "%.*s%s%s", (int)start, box->text->str, composed->str, box->text->str + end);
    return (Shown){area, text, start + composed->len, start, start + composed->len, true};
}

static void offer_place(Scene *scene, const Shown *shown, Rect rect, size_t place) {
    Action action = shown->area->action;
    action.index = (int64_t)place;
    scene_on_click(scene, rect, action);
}

static void draw_caret(Scene *scene, Rect row, float x) {
    scene->picture->caret = (Rect){x - 0.5F, row.y, 1.6F, row.height};
    draw_box(scene->list, scene->picture->caret, filled(scene->theme->accent.ink, 0));
}

/* A click goes to the nearest gap between two characters. */
static void draw_row(Scene *scene, const Shown *shown, Rect row, size_t first, size_t end, bool ends_there) {
    const Theme *theme = scene->theme;
    float x = row.x, caret = NAN;
    Rect marked = {0};
    offer_place(scene, shown, rect_inset(row, -PADDING, 0), first);
    for (size_t place = first, next; place < end; place = next) {
        next = (size_t)(g_utf8_next_char(shown->text + place) - shown->text);
        float width = measure(scene, FONT, format(scene, "%.*s", (int)(next - place), shown->text + place));
        if (place == shown->caret) caret = x;
        if (place >= shown->start && place < shown->end)
            marked = rect_union(marked, (Rect){x, row.y, width, row.height});
        float middle = x + width / 2;
        offer_place(scene, shown, (Rect){middle, row.y, rect_right(row) + PADDING - middle, row.height},
                    next);
        x += width;
    }
    if (ends_there && shown->caret == end) caret = x;
    if (shown->is_composing) marked = cut_bottom(&marked, 1.5F);
    if (!rect_is_empty(marked))
        draw_box(scene->list, marked,
                 filled(color_fade(theme->accent.ink, shown->is_composing ? 1 : 0.25F), 0));
    put_text(scene, row, ALIGN_LEFT, FONT, theme->text,
             format(scene, "%.*s", (int)(end - first), shown->text + first));
    if (shown->area->box && !isnan(caret)) draw_caret(scene, row, caret);
}

/* Gives the number of rows. It draws them unless `inside` has no height. */
static size_t lay_out(Scene *scene, const Shown *shown, Rect inside) {
    const char *at = shown->text;
    for (size_t count = 1;; count++) {
        const char *end = text_line_end(scene->ruler, FONT, at, inside.width);
        bool has_separator = *end == '\n' || *end == ' ';
        if (inside.height > 0)
            draw_row(scene, shown, row_at(inside, TEXT_AREA_LINE, count - 1), (size_t)(at - shown->text),
                     (size_t)(end - shown->text), has_separator || !*end);
        if (!*end) return count;
        at = end + has_separator;
    }
}

Rect take_text_area(Scene *scene, Rect *rest, const TextArea *area) {
    const Theme *theme = scene->theme;
    Shown shown = shown_of(scene, area);
    size_t rows = lay_out(scene, &shown, (Rect){.width = rest->width - 2 * PADDING});
    Rect rect = cut_top(rest, (float)rows * TEXT_AREA_LINE + 2 * PADDING - 4);
    Rect inside = rect_inset(rect, PADDING, PADDING - 2);
    draw_box(scene->list, rect,
             area->box ? outlined((Tone){theme->accent.ink, theme->inset}, 7)
                       : bordered(theme->inset, theme->border, 7));
    if (!*shown.text)
        put_text(scene, rect_inset(inside, 2, 0), ALIGN_LEFT, sans(13), theme->comment, area->hint);
    Action at_end = area->action;
    at_end.index = (int64_t)strlen(shown.text);
    on_labelled_click(scene, rect, at_end, area->label);
    lay_out(scene, &shown, inside);
    return rect;
}
