#include "ui/render/paint.h"

#include "ui/render/image.h"

Rect paint_snap(Rect rect, float scale) {
    rect = rect_scale(rect, scale);
    float x = roundf(rect.x), y = roundf(rect.y);
    return (Rect){x, y, MAX(1, roundf(rect_right(rect)) - x), MAX(1, roundf(rect_bottom(rect)) - y)};
}

static void paint_dashed_border(Canvas *canvas, Rect rect, float radius, Color color, float width,
                                float dash) {
    enum { ARC_POINTS = 6, COUNT = 4 * ARC_POINTS };
    Position outline[COUNT + 1];
    radius = clamp(radius, width, MIN(rect.width, rect.height) / 2);
    Rect centers = rect_inset(rect, radius, radius);
    for (int i = 0; i < COUNT; i++) {
        int corner = i / ARC_POINTS;
        float angle = ((float)corner + (float)(i % ARC_POINTS) / (ARC_POINTS - 1)) * (float)G_PI_2;
        outline[i].x =
            (corner % 3 == 0 ? rect_right(centers) : centers.x) + cosf(angle) * (radius - width / 2);
        outline[i].y = (corner < 2 ? rect_bottom(centers) : centers.y) + sinf(angle) * (radius - width / 2);
    }
    outline[COUNT] = outline[0];
    canvas_line(canvas, outline, COUNT + 1, color, width, dash);
}

static void paint_box(Canvas *canvas, const Item *item, float scale) {
    const Style *style = &item->style;
    Rect rect = paint_snap(item->rect, scale);
    float radius = style->radius * scale, width = style->stroke_width * scale;
    canvas_box(canvas, rect, radius, style->fill, style->stroke, style->is_dashed ? 0 : width);
    if (style->is_dashed)
        paint_dashed_border(canvas, rect, radius, style->stroke, width, DASH_LENGTH * scale);
}

static void paint_image(Canvas *canvas, const Item *item, float scale) {
    Rect rect = paint_snap(item->rect, scale);
    canvas_blend(canvas, image_scaled(item->image, (int)rect.width, (int)rect.height), (int)rect.x,
                 (int)rect.y, item->style.fill.alpha);
}

static void paint_text(Canvas *canvas, const Item *item, Fonts *fonts, float scale) {
    const Ruler *ruler = &fonts->ruler;
    Font font = {item->font.face, item->font.size * scale};
    float pen = item->rect.x * scale;
    int baseline = (int)lroundf(item_baseline(item) * scale);
    for (const char *at = item->text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        int x = (int)floorf(pen);
        const Glyph *glyph = fonts->glyph(fonts, font, character, (int)((pen - (float)x) * GLYPH_PHASES));
        int left = x + glyph->left, top = baseline + glyph->top;
        canvas_mask(canvas, (PixelBounds){left, top, left + glyph->width, top + glyph->height},
                    glyph->coverage, item->style.fill);
        pen += ruler->advance(ruler->context, font.face, character) * font.size;
    }
}

static Position *scale_points(const Position *points, size_t count, float scale) {
    Position *scaled = g_new(Position, count);
    for (size_t i = 0; i < count; i++) scaled[i] = position_scale(points[i], scale);
    return scaled;
}

static void paint_polygon(Canvas *canvas, const Position *points, size_t count, Color color, float scale) {
    g_autofree Position *scaled = scale_points(points, count, scale);
    canvas_convex_polygon(canvas, scaled, count, color);
}

static void paint_line(Canvas *canvas, const Item *item, float scale) {
    const Style *style = &item->style;
    g_autofree Position *points = scale_points(item->points, item->point_count, scale);
    canvas_line(canvas, points, item->point_count, style->stroke, style->stroke_width * scale,
                style->is_dashed ? DASH_LENGTH * scale : 0);
    if (!item->arrow_target) return;
    Position head[3];
    item_arrowhead(item, head);
    paint_polygon(canvas, head, G_N_ELEMENTS(head), style->stroke, scale);
    canvas_box(canvas, rect_around(points[0], ARROW_DOT_SIZE * scale, ARROW_DOT_SIZE * scale), INFINITY,
               style->stroke, (Color){0}, 0);
}

void paint(Canvas *canvas, const DrawList *list, Fonts *fonts, float scale) {
    paint_layers(canvas, list, fonts, scale, 0, LAYER_COUNT);
}

void paint_layers(Canvas *canvas, const DrawList *list, Fonts *fonts, float scale, Layer first, Layer end) {
    for (Layer layer = first; layer < end; layer++) {
        for (size_t i = 0; i < list->items->len; i++) {
            const Item *item = draw_list_item(list, i);
            if (item->layer != layer || (!item->style.fill.alpha && !item->style.stroke.alpha)) continue;
            canvas_clip(canvas, rect_scale(item->clip, scale));
            switch (item->kind) {
            case ITEM_BOX: (item->image ? paint_image : paint_box)(canvas, item, scale); break;
            case ITEM_TEXT: paint_text(canvas, item, fonts, scale); break;
            case ITEM_LINE: paint_line(canvas, item, scale); break;
            case ITEM_POLYGON:
                paint_polygon(canvas, item->points, item->point_count, item->style.fill, scale);
                break;
            }
        }
    }
}
