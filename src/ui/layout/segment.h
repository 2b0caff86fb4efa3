/* Straight lines between two points. */
#pragma once

#include "ui/draw/geometry.h"

/* Its sign tells on which side of the line from `a` to `b` the point lies. */
static inline float side_of_line(Position a, Position b, Position point) {
    return (b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x);
}

static inline bool segments_cross(Position a, Position b, Position c, Position d) {
    return side_of_line(a, b, c) * side_of_line(a, b, d) < 0 &&
           side_of_line(c, d, a) * side_of_line(c, d, b) < 0;
}

static inline float distance_to_segment(Position point, Position a, Position b) {
    Position way = {b.x - a.x, b.y - a.y};
    float along =
        ((point.x - a.x) * way.x + (point.y - a.y) * way.y) / MAX(way.x * way.x + way.y * way.y, 1e-6F);
    return position_distance(point, position_mix(a, b, clamp(along, 0, 1)));
}
