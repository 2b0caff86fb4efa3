#include "ui/render/canvas.h"

#include <png.h>

enum { FULL = 255 };

Canvas *canvas_new(int width, int height) {
    size_t count = (size_t)width * (size_t)height;
    Canvas *canvas = g_new(Canvas, 1);
    *canvas = (Canvas){width, height, g_new0(uint32_t, count), g_new0(uint8_t, count), {0, 0, width, height}};
    return canvas;
}

void canvas_free(Canvas *canvas) {
    if (!canvas) return;
    g_free(canvas->pixels);
    g_free(canvas->scratch);
    g_free(canvas);
}

static PixelBounds pixels_of(Rect rect, PixelBounds limit) {
    return (PixelBounds){(int)clamp(floorf(rect.x), (float)limit.left, (float)limit.right),
                         (int)clamp(floorf(rect.y), (float)limit.top, (float)limit.bottom),
                         (int)clamp(ceilf(rect_right(rect)), (float)limit.left, (float)limit.right),
                         (int)clamp(ceilf(rect_bottom(rect)), (float)limit.top, (float)limit.bottom)};
}

void canvas_clip(Canvas *canvas, Rect rect) {
    canvas->clip = pixels_of(rect, (PixelBounds){0, 0, canvas->width, canvas->height});
}

static size_t index_of(const Canvas *canvas, int x, int y) {
    return (size_t)y * (size_t)canvas->width + (size_t)x;
}

static Position center_of(int x, int y) {
    return (Position){(float)x + 0.5F, (float)y + 0.5F};
}

static uint32_t pixel_of(Color color) {
    return 0xff000000U | (uint32_t)color.red << 16 | (uint32_t)color.green << 8 | color.blue;
}

/* Red and blue lie far enough apart to be multiplied at once. */
static ALWAYS_INLINE void blend(uint32_t *pixel, Color color, uint32_t coverage) {
    uint32_t new = (coverage * color.alpha + 127) / 254, old = 256 - new, ink = pixel_of(color);
    uint32_t red_blue = ((ink & 0xff00ffU) * new + (*pixel & 0xff00ffU) * old) >> 8 & 0xff00ffU;
    uint32_t green = ((ink & 0xff00U) * new + (*pixel & 0xff00U) * old) >> 8 & 0xff00U;
    *pixel = 0xff000000U | red_blue | green;
}

/* `distance` is from the pixel's centre to the outline, and negative inside. */
static uint8_t coverage_at(float distance) {
    return (uint8_t)(clamp(0.5F - distance, 0, 1) * FULL);
}

/* ---- Boxes ---- */

typedef struct {
    Rect rect;
    float radius, border_width;
    Color fill, border;
} Box;

static float distance_to_box(const Box *box, Position point) {
    Position center = rect_center(box->rect);
    float x = fabsf(point.x - center.x) - box->rect.width / 2 + box->radius;
    float y = fabsf(point.y - center.y) - box->rect.height / 2 + box->radius;
    return (x > 0 && y > 0 ? sqrtf(x * x + y * y) : MAX(x, y)) - box->radius;
}

static void blend_span(uint32_t *pixels, int count, Color color, uint32_t coverage) {
    if (coverage == 0 || color.alpha == 0) return;
    if (coverage == FULL && color.alpha == FULL) {
        /* Doubling the filled part lets memcpy do the work, many pixels at a time. */
        pixels[0] = pixel_of(color);
        for (int done = 1; done < count; done *= 2)
            memcpy(pixels + done, pixels, (size_t)MIN(done, count - done) * sizeof *pixels);
    } else {
        for (int i = 0; i < count; i++) blend(&pixels[i], color, coverage);
    }
}

/* Paints `count` pixels, all like the first. */
static void box_span(Canvas *canvas, const Box *box, int x, int y, int count) {
    float distance = distance_to_box(box, center_of(x, y));
    uint32_t outer = coverage_at(distance), inner = coverage_at(distance + box->border_width);
    uint32_t *pixels = &canvas->pixels[index_of(canvas, x, y)];
    blend_span(pixels, count, box->fill, outer);
    blend_span(pixels, count, box->border, outer - inner);
}

void canvas_box(Canvas *canvas, Rect rect, float radius, Color fill, Color border, float border_width) {
    Box box = {rect, MIN(radius, MIN(rect.width, rect.height) / 2), border_width, fill, border};
    PixelBounds all = pixels_of(rect, canvas->clip);
    PixelBounds middle = pixels_of(rect_inset(rect, MAX(box.radius, border_width) + 1, 0), all);
    for (int y = all.top; y < all.bottom; y++) {
        for (int x = all.left; x < all.right;) {
            int count = x == middle.left ? MAX(1, middle.right - x) : 1;
            box_span(canvas, &box, x, y, count);
            x += count;
        }
    }
}

/* ---- Lines and polygons ---- */

static Rect bounds_of(const Position *points, size_t count, float margin) {
    Position low = points[0], high = points[0];
    for (size_t i = 1; i < count; i++) {
        low = (Position){MIN(low.x, points[i].x), MIN(low.y, points[i].y)};
        high = (Position){MAX(high.x, points[i].x), MAX(high.y, points[i].y)};
    }
    return rect_inset((Rect){low.x, low.y, high.x - low.x, high.y - low.y}, -margin, -margin);
}

/* `start` is how far along the whole line the segment begins, which the dashes go by. */
static void cover_segment(Canvas *canvas, const Position ends[2], float width, float dash, float start) {
    float length = position_distance(ends[0], ends[1]);
    if (length <= 0) return;
    Position way = {(ends[1].x - ends[0].x) / length, (ends[1].y - ends[0].y) / length};
    PixelBounds area = pixels_of(bounds_of(ends, 2, width), canvas->clip);
    for (int y = area.top; y < area.bottom; y++) {
        for (int x = area.left; x < area.right; x++) {
            Position point = center_of(x, y);
            float along = clamp((point.x - ends[0].x) * way.x + (point.y - ends[0].y) * way.y, 0, length);
            float distance =
                position_distance(point, position_mix(ends[0], ends[1], along / length)) - width / 2;
            if (dash > 0)
                distance = MAX(distance, fabsf(remainderf(start + along, dash * DASH_PERIOD)) - dash / 2);
            uint8_t *covered = &canvas->scratch[index_of(canvas, x, y)];
            *covered = MAX(*covered, coverage_at(distance));
        }
    }
}

/* Segments overlap where they meet, so their coverage is gathered first and blended once. */
void canvas_line(Canvas *canvas, const Position *points, size_t count, Color color, float width, float dash) {
    float start = 0;
    for (size_t i = 0; i + 1 < count; i++) {
        cover_segment(canvas, &points[i], width, dash, start);
        start += position_distance(points[i], points[i + 1]);
    }
    for (size_t i = 0; i + 1 < count; i++) {
        PixelBounds area = pixels_of(bounds_of(&points[i], 2, width), canvas->clip);
        for (int y = area.top; y < area.bottom; y++) {
            for (size_t at = index_of(canvas, area.left, y); at < index_of(canvas, area.right, y); at++) {
                if (canvas->scratch[at]) blend(&canvas->pixels[at], color, canvas->scratch[at]);
                canvas->scratch[at] = 0;
            }
        }
    }
}

/* The corners may go round either way: inside is where every edge has the point on the same side. */
static float distance_to_polygon(const Position *points, size_t count, Position point) {
    float least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        Position a = points[i], b = points[(i + 1) % count];
        float side = ((point.x - a.x) * (b.y - a.y) - (point.y - a.y) * (b.x - a.x)) /
                     MAX(position_distance(a, b), 0.01F);
        least = MIN(least, side);
        most = MAX(most, side);
    }
    return MIN(most, -least);
}

void canvas_convex_polygon(Canvas *canvas, const Position *points, size_t count, Color color) {
    PixelBounds area = pixels_of(bounds_of(points, count, 1), canvas->clip);
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left; x < area.right; x++)
            blend(&canvas->pixels[index_of(canvas, x, y)], color,
                  coverage_at(distance_to_polygon(points, count, center_of(x, y))));
}

void canvas_mask(Canvas *canvas, PixelBounds place, const uint8_t *coverage, Color color) {
    PixelBounds clip = canvas->clip;
    for (int y = MAX(place.top, clip.top); y < MIN(place.bottom, clip.bottom); y++) {
        const uint8_t *row = coverage + (ptrdiff_t)(y - place.top) * (place.right - place.left);
        for (int x = MAX(place.left, clip.left); x < MIN(place.right, clip.right); x++)
            if (row[x - place.left])
                blend(&canvas->pixels[index_of(canvas, x, y)], color, row[x - place.left]);
    }
}

/* ---- Images ---- */

static Color color_at(const Canvas *canvas, int x, int y) {
    uint32_t pixel = canvas->pixels[index_of(canvas, x, y)];
    return (Color){(uint8_t)(pixel >> 16), (uint8_t)(pixel >> 8), (uint8_t)pixel, FULL};
}

void canvas_copy(Canvas *canvas, const Canvas *image, int left, int top) {
    int width = MIN(image->width, canvas->width - left), height = MIN(image->height, canvas->height - top);
    for (int y = 0; y < height && width > 0; y++)
        memcpy(&canvas->pixels[index_of(canvas, left, top + y)], &image->pixels[index_of(image, 0, y)],
               (size_t)width * sizeof *image->pixels);
}

void canvas_dissolve(Canvas *canvas, const Canvas *image, float amount) {
    for (int y = 0; y < canvas->height; y++)
        for (int x = 0; x < canvas->width; x++)
            blend(&canvas->pixels[index_of(canvas, x, y)], color_at(image, x, y),
                  (uint32_t)lroundf(amount * UINT8_MAX));
}

void canvas_blend(Canvas *canvas, const Canvas *image, int left, int top, uint8_t opacity) {
    PixelBounds area =
        pixels_of((Rect){(float)left, (float)top, (float)image->width, (float)image->height}, canvas->clip);
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left; x < area.right; x++)
            blend(&canvas->pixels[index_of(canvas, x, y)], color_at(image, x - left, y - top), opacity);
}

void canvas_image(Canvas *canvas, const Canvas *image, int left, int top, float radius) {
    Box box = {{(float)left, (float)top, (float)image->width, (float)image->height}, .radius = radius};
    PixelBounds area = pixels_of(box.rect, canvas->clip);
    for (int y = area.top; y < area.bottom; y++) {
        bool has_corners = (float)MIN(y - top, top + image->height - 1 - y) < radius;
        for (int x = area.left; x < area.right; x++) {
            uint32_t *pixel = &canvas->pixels[index_of(canvas, x, y)];
            if (has_corners)
                blend(pixel, color_at(image, x - left, y - top),
                      coverage_at(distance_to_box(&box, center_of(x, y))));
            else
                *pixel = image->pixels[index_of(image, x - left, y - top)];
        }
    }
}

static Color mean_color(const Canvas *image, Rect area) {
    PixelBounds pixels = pixels_of(area, (PixelBounds){0, 0, image->width, image->height});
    float red = 0, green = 0, blue = 0, total = 0;
    for (int y = pixels.top; y < pixels.bottom; y++) {
        for (int x = pixels.left; x < pixels.right; x++) {
            Rect part = rect_intersect(area, (Rect){(float)x, (float)y, 1, 1});
            Color color = color_at(image, x, y);
            float weight = part.width * part.height;
            red += weight * (float)color.red;
            green += weight * (float)color.green;
            blue += weight * (float)color.blue;
            total += weight;
        }
    }
    return (Color){(uint8_t)(red / total + 0.4F), (uint8_t)(green / total + 0.4F),
                   (uint8_t)(blue / total + 0.4F), FULL};
}

Canvas *canvas_scaled(const Canvas *image, int width, int height) {
    Canvas *canvas = canvas_new(width, height);
    float across = (float)image->width / (float)width, down = (float)image->height / (float)height;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            canvas->pixels[index_of(canvas, x, y)] =
                pixel_of(mean_color(image, (Rect){(float)x * across, (float)y * down, across, down}));
    return canvas;
}

/* ---- As a PNG file ---- */

#define CANVAS_FORMAT (G_BYTE_ORDER == G_LITTLE_ENDIAN ? PNG_FORMAT_BGRA : PNG_FORMAT_ARGB)

GBytes *png_file_encode(const Canvas *canvas, Error *error) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)canvas->width,
                       .height = (png_uint_32)canvas->height,
                       .format = CANVAS_FORMAT};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    g_autofree char *bytes = g_malloc(size);
    if (png_image_write_to_memory(&image, bytes, &size, false, canvas->pixels, 0, NULL))
        return g_bytes_new_take(g_steal_pointer(&bytes), size);
    error_set(error, _("The picture cannot be encoded: %s"), image.message);
    return NULL;
}

Canvas *png_file_decode(GBytes *bytes, int width, int height) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    g_autoptr(Canvas) canvas = canvas_new(width, height);
    bool fits =
        png_image_begin_read_from_memory(&image, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)) &&
        image.width == (png_uint_32)width && image.height == (png_uint_32)height;
    image.format = CANVAS_FORMAT;
    image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB; /* as browsers take it */
    bool is_read = fits && png_image_finish_read(&image, NULL, canvas->pixels, 0, NULL);
    png_image_free(&image);
    for (uint32_t *pixel = canvas->pixels; is_read && pixel < canvas->pixels + index_of(canvas, 0, height);
         pixel++)
        if (*pixel >> 24 != FULL) blend(pixel, (Color){FULL, FULL, FULL, FULL}, FULL - (*pixel >> 24));
    return is_read ? g_steal_pointer(&canvas) : NULL;
}
