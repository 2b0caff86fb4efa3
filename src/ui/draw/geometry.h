/* Positions and rectangles in layout units, which the zoom turns into pixels. Layout is done by cutting
 * strips off a rectangle, so two things cannot be given the same room. */
#pragma once

#include "base/common.h"

typedef struct {
    float x, y;
} Position;

typedef struct {
    float x, y, width, height;
} Rect;

static inline float mix(float from, float to, float amount) {
    return from + (to - from) * amount;
}

static inline float clamp(float value, float low, float high) {
    return MAX(low, MIN(value, high));
}

static inline Position position_mix(Position from, Position to, float amount) {
    return (Position){mix(from.x, to.x, amount), mix(from.y, to.y, amount)};
}

/* Of the cubic Bézier curve with these ends and controls. */
static inline Position position_on_curve(const Position points[4], float amount) {
    Position middle = position_mix(points[1], points[2], amount);
    return position_mix(position_mix(position_mix(points[0], points[1], amount), middle, amount),
                        position_mix(middle, position_mix(points[2], points[3], amount), amount), amount);
}

static inline float position_distance(Position a, Position b) {
    return sqrtf((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

static inline float rect_right(Rect rect) {
    return rect.x + rect.width;
}

static inline float rect_bottom(Rect rect) {
    return rect.y + rect.height;
}

static inline Position rect_center(Rect rect) {
    return (Position){rect.x + rect.width / 2, rect.y + rect.height / 2};
}

static inline bool rect_is_empty(Rect rect) {
    return rect.width <= 0 || rect.height <= 0;
}

static inline bool rect_contains(Rect rect, Position point) {
    return point.x >= rect.x && point.x < rect_right(rect) && point.y >= rect.y &&
           point.y < rect_bottom(rect);
}

static inline Rect rect_around(Position center, float width, float height) {
    return (Rect){center.x - width / 2, center.y - height / 2, width, height};
}

static inline Rect rect_inset(Rect rect, float x, float y) {
    return (Rect){rect.x + x, rect.y + y, MAX(0, rect.width - 2 * x), MAX(0, rect.height - 2 * y)};
}

static inline Rect rect_intersect(Rect a, Rect b) {
    float x = MAX(a.x, b.x), y = MAX(a.y, b.y);
    return (Rect){x, y, MAX(0, MIN(rect_right(a), rect_right(b)) - x),
                  MAX(0, MIN(rect_bottom(a), rect_bottom(b)) - y)};
}

static inline Rect rect_union(Rect a, Rect b) {
    if (rect_is_empty(a) || rect_is_empty(b)) return rect_is_empty(a) ? b : a;
    float x = MIN(a.x, b.x), y = MIN(a.y, b.y);
    return (Rect){x, y, MAX(rect_right(a), rect_right(b)) - x, MAX(rect_bottom(a), rect_bottom(b)) - y};
}

static inline Rect rect_moved(Rect rect, Position way) {
    return (Rect){rect.x + way.x, rect.y + way.y, rect.width, rect.height};
}

static inline bool rect_overlaps(Rect a, Rect b) {
    return !rect_is_empty(rect_intersect(a, b));
}

static inline Position position_scale(Position position, float factor) {
    return (Position){position.x * factor, position.y * factor};
}

static inline Rect rect_scale(Rect rect, float factor) {
    return (Rect){rect.x * factor, rect.y * factor, rect.width * factor, rect.height * factor};
}

static inline Rect rect_mix(Rect from, Rect to, float amount) {
    return (Rect){mix(from.x, to.x, amount), mix(from.y, to.y, amount), mix(from.width, to.width, amount),
                  mix(from.height, to.height, amount)};
}

/* Each of these shrinks `rect` and returns the strip that it lost, which is never more than there was. */

static inline Rect cut_top(Rect *rect, float height) {
    Rect strip = {rect->x, rect->y, rect->width, clamp(height, 0, rect->height)};
    rect->y += strip.height;
    rect->height -= strip.height;
    return strip;
}

static inline Rect cut_bottom(Rect *rect, float height) {
    height = clamp(height, 0, rect->height);
    rect->height -= height;
    return (Rect){rect->x, rect_bottom(*rect), rect->width, height};
}

static inline Rect cut_left(Rect *rect, float width) {
    Rect strip = {rect->x, rect->y, clamp(width, 0, rect->width), rect->height};
    rect->x += strip.width;
    rect->width -= strip.width;
    return strip;
}

static inline Rect cut_right(Rect *rect, float width) {
    width = clamp(width, 0, rect->width);
    rect->width -= width;
    return (Rect){rect_right(*rect), rect->y, width, rect->height};
}
