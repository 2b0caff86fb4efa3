#include "app/page/command_canvas.h"

#include "ui/render/image.h"

/* What has been painted on a canvas, or copied to one place of it. */
typedef struct {
    bool is_copy;
    int left, top;
    Commands commands;
} Part;

/* Painting and copying replace their part, and put it on top of the others. */
typedef struct {
    Canvas canvas;
    GArray *parts;
} CommandCanvas;

static Commands commands_new(void) {
    return (Commands){g_array_new(false, false, sizeof(uint32_t)), g_string_new(NULL)};
}

void commands_clear(Commands *commands) {
    g_array_unref(commands->words);
    g_string_free(commands->texts, true);
}

static void commands_extend(Commands *commands, const Commands *more) {
    g_array_append_vals(commands->words, more->words->data, more->words->len);
    g_string_append_len(commands->texts, more->texts->str, (gssize)more->texts->len);
}

/* ---- From items to commands. It snaps to pixels as ui/render/paint.c does. ---- */

#define PUT(out, ...) \
    g_array_append_vals((out)->words, (float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__}) / sizeof(float))

static void put_color(Commands *out, Color color) {
    uint32_t word = (uint32_t)color.red << 24 | color.green << 16 | color.blue << 8 | color.alpha;
    g_array_append_val(out->words, word);
}

static void put_points(Commands *out, const Position *points, size_t count, float scale) {
    PUT(out, (float)count);
    for (size_t i = 0; i < count; i++) PUT(out, points[i].x * scale, points[i].y * scale);
}

/* `rect` is in pixels already. */
static void put_box(Commands *out, Rect rect, Style style, float scale) {
    PUT(out, DRAW_BOX, rect.x, rect.y, rect.width, rect.height,
        MIN(style.radius * scale, MIN(rect.width, rect.height) / 2));
    put_color(out, style.fill);
    put_color(out, style.stroke);
    PUT(out, style.stroke_width * scale, style.is_dashed ? DASH_LENGTH * scale : 0);
}

static void put_text(Commands *out, const Item *item, float scale) {
    PUT(out, DRAW_TEXT, item->rect.x * scale, roundf(item_baseline(item) * scale), item->rect.width * scale,
        (float)item->font.face, item->font.size * scale);
    put_color(out, item->style.fill);
    g_string_append_len(out->texts, item->text, (gssize)strlen(item->text) + 1);
}

static void put_image(Commands *out, const Item *item, float scale) {
    Rect rect = paint_snap(item->rect, scale);
    g_autofree char *address = image_data_url(item->image);
    PUT(out, DRAW_IMAGE, rect.x, rect.y, rect.width, rect.height, (float)item->style.fill.alpha / UINT8_MAX);
    g_string_append_len(out->texts, address, (gssize)strlen(address) + 1);
}

static void put_polygon(Commands *out, const Position *points, size_t count, Color color, float scale) {
    PUT(out, DRAW_POLYGON);
    put_color(out, color);
    put_points(out, points, count, scale);
}

static void put_line(Commands *out, const Item *item, float scale) {
    const Style *style = &item->style;
    PUT(out, DRAW_LINE);
    put_color(out, style->stroke);
    PUT(out, style->stroke_width * scale, style->is_dashed ? DASH_LENGTH * scale : 0);
    put_points(out, item->points, item->point_count, scale);
    if (!item->arrow_target) return;
    Position head[3];
    item_arrowhead(item, head);
    put_polygon(out, head, G_N_ELEMENTS(head), style->stroke, scale);
    put_box(out, rect_scale(rect_around(item->points[0], ARROW_DOT_SIZE, ARROW_DOT_SIZE), scale),
            (Style){.fill = style->stroke, .radius = ARROW_DOT_SIZE}, scale);
}

static void put_item(Commands *out, const Item *item, float scale) {
    switch (item->kind) {
    case ITEM_BOX:
        put_box(out, paint_snap(item->rect, scale), item->style, scale);
        if (item->image) put_image(out, item, scale);
        break;
    case ITEM_TEXT: put_text(out, item, scale); break;
    case ITEM_LINE: put_line(out, item, scale); break;
    case ITEM_POLYGON: put_polygon(out, item->points, item->point_count, item->style.fill, scale); break;
    }
}

static bool is_same_rect(Rect a, Rect b) {
    return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height;
}

static Commands commands_for(const DrawList *list, float scale) {
    Commands out = commands_new();
    Rect clip = {0};
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
        for (size_t i = 0; i < list->items->len; i++) {
            const Item *item = draw_list_item(list, i);
            bool is_visible =
                (item->style.fill.alpha || item->style.stroke.alpha) && !rect_is_empty(item->clip);
            if (item->layer != layer || !is_visible) continue;
            if (!is_same_rect(clip, item->clip)) {
                clip = item->clip;
                Rect pixels = paint_snap(clip, scale);
                PUT(&out, DRAW_CLIP, pixels.x, pixels.y, pixels.width, pixels.height);
            }
            put_item(&out, item, scale);
        }
    }
    return out;
}

/* ---- The canvas ---- */

static void clear_part(void *part) {
    commands_clear(&((Part *)part)->commands);
}

static Canvas *new_canvas(int width, int height) {
    CommandCanvas *own = g_new(CommandCanvas, 1);
    *own = (CommandCanvas){{.width = width, .height = height}, g_array_new(false, false, sizeof(Part))};
    g_array_set_clear_func(own->parts, clear_part);
    return &own->canvas;
}

static GArray *parts_of(const Canvas *canvas) {
    return ((const CommandCanvas *)canvas)->parts;
}

static void free_canvas(Canvas *canvas) {
    g_array_unref(parts_of(canvas));
    g_free(canvas);
}

static void replace_part(Canvas *canvas, Part part) {
    GArray *parts = parts_of(canvas);
    for (guint i = parts->len; i-- > 0;) {
        const Part *old = &g_array_index(parts, Part, i);
        if (old->is_copy == part.is_copy && old->left == part.left && old->top == part.top)
            g_array_remove_index(parts, i);
    }
    g_array_append_val(parts, part);
}

static void paint_list(Canvas *canvas, const DrawList *list, G_GNUC_UNUSED Fonts *fonts, float scale) {
    replace_part(canvas, (Part){.commands = commands_for(list, scale)});
}

static void copy_canvas(Canvas *canvas, const Canvas *image, int left, int top) {
    replace_part(canvas, (Part){true, left, top, command_canvas_gather(image)});
}

Display command_display(void) {
    return (Display){new_canvas, free_canvas, paint_list, copy_canvas, .scale = 1, .has_controls = true};
}

Commands command_canvas_gather(const Canvas *canvas) {
    Commands all = commands_new();
    const GArray *parts = parts_of(canvas);
    for (guint i = 0; i < parts->len; i++) {
        const Part *part = &g_array_index(parts, Part, i);
        PUT(&all, DRAW_ORIGIN, (float)part->left, (float)part->top);
        commands_extend(&all, &part->commands);
        PUT(&all, DRAW_ORIGIN, (float)-part->left, (float)-part->top);
    }
    return all;
}
