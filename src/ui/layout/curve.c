#include "ui/layout/curve.h"

#include "ui/layout/segment.h"

#define COST_OF_HIT 300.0F
#define COST_OF_DETOUR 45.0F
#define CLEARANCE 4.0F
#define RADIUS 7.0F
#define OWN_CELL 26.0F /* how far to the side of its port an arrow may run within its box */
#define CORNER 14.0F   /* an arrow does not arrive nearer to one */

enum { MOST_NEAR = 48, RETURN_CORNERS = 4 };

typedef struct {
    CurveEnds ends;
    Rect near[MOST_NEAR];
    size_t near_count;
    Curve best;
    float least_cost;
} Search;

static const Position directions[] = {{-1, 0}, {0, -1}, {1, 0}, {0, 1}};

static Position beyond(Position start, Position direction, float distance) {
    return (Position){start.x + direction.x * distance, start.y + direction.y * distance};
}

static bool segment_hits(Position a, Position b, Rect rect) {
    if (MAX(a.x, b.x) < rect.x || MIN(a.x, b.x) > rect_right(rect) || MAX(a.y, b.y) < rect.y ||
        MIN(a.y, b.y) > rect_bottom(rect))
        return false;
    return rect_contains(rect, b) ||
           segments_cross(a, b, (Position){rect.x, rect.y},
                          (Position){rect_right(rect), rect_bottom(rect)}) ||
           segments_cross(a, b, (Position){rect_right(rect), rect.y}, (Position){rect.x, rect_bottom(rect)});
}

static int count_hits(const Curve *curve, Rect rect) {
    int count = 0;
    for (size_t i = 1; i < CURVE_POINTS; i++)
        count += segment_hits(curve->points[i - 1], curve->points[i], rect);
    return count;
}

bool curve_hits(const Curve *curve, Rect rect) {
    return count_hits(curve, rect) > 0;
}

/* Its length, with that which lies within its own two boxes counted many times over. */
static float cost_of(const Search *search, const Curve *curve) {
    Rect from = search->ends.from, to = rect_inset(search->ends.to, 1, 1);
    float cost = 0;
    for (size_t i = 1; i < CURVE_POINTS; i++) {
        Position point = curve->points[i];
        cost += position_distance(curve->points[i - 1], point) * (rect_contains(to, point)     ? 30.0F
                                                                  : rect_contains(from, point) ? 5.0F
                                                                                               : 1.0F);
    }
    for (size_t i = 0; i < search->near_count && cost < search->least_cost; i++)
        cost += COST_OF_HIT * sqrtf((float)count_hits(curve, search->near[i]));
    return cost;
}

static void consider(Search *search, const Position controls[4], float penalty) {
    if (penalty + position_distance(controls[0], controls[3]) >= search->least_cost) return;
    Curve curve;
    for (size_t i = 0; i < CURVE_POINTS; i++)
        curve.points[i] = position_on_curve(controls, (float)i / (CURVE_POINTS - 1));
    float cost = penalty + cost_of(search, &curve);
    if (cost >= search->least_cost) return;
    search->least_cost = cost;
    search->best = curve;
}

static void consider_straight(Search *search, Position start, Position end, float penalty) {
    consider(search,
             (Position[]){start, position_mix(start, end, 1 / 3.0F), position_mix(start, end, 2 / 3.0F), end},
             penalty);
}

/* ---- From outline to outline ---- */

static Position outline_towards(Rect rect, Position point) {
    Position centre = rect_center(rect);
    float reach =
        MAX(fabsf(point.x - centre.x) / (rect.width / 2), fabsf(point.y - centre.y) / (rect.height / 2));
    return position_mix(centre, point, 1 / MAX(reach, 1e-3F));
}

static void try_bows(Search *search) {
    static const float bows[] = {0, 40, -40, 80, -80, 130, -130};
    CurveEnds ends = search->ends;
    Position from = rect_center(ends.from), to = rect_center(ends.to);
    float length = MAX(position_distance(from, to), 1);
    Position left = {(to.y - from.y) / length, (from.x - to.x) / length};
    for (size_t i = 0; i < G_N_ELEMENTS(bows) && search->least_cost > length + COST_OF_HIT / 2; i++) {
        Position peak = beyond(position_mix(from, to, 0.5F), left, bows[i] + ends.bow);
        Position start = outline_towards(ends.from, peak), end = outline_towards(ends.to, peak);
        if (rect_contains(ends.from, peak) || rect_contains(ends.to, peak))
            peak = position_mix(start, end, 0.5F);
        consider(
            search,
            (Position[]){start, position_mix(start, peak, 2 / 3.0F), position_mix(end, peak, 2 / 3.0F), end},
            fabsf(bows[i]) / 2);
    }
}

/* ---- From a port ---- */

static Position entry_at(const CurveEnds *ends, Facing side) {
    Rect to = ends->to;
    if (side == FACING_LEFT || side == FACING_RIGHT)
        return (Position){side == FACING_LEFT ? to.x : rect_right(to), ends->entry_y};
    float reach = MAX(0, to.width / 2 - CORNER), middle = rect_center(to).x;
    float x = to.width > 130 ? clamp(ends->port.x, to.x + CORNER, to.x + 5 * CORNER)
                             : middle + clamp((ends->port.x - middle) / 8, -reach / 2,
                                              side == FACING_UP ? reach / 2 : 0);
    return (Position){x, side == FACING_UP ? to.y : rect_bottom(to)};
}

static void try_straight(Search *search) {
    const CurveEnds *ends = &search->ends;
    Position port = ends->port;
    Rect to = ends->to;
    bool is_level = port.y > to.y + 4 && port.y < rect_bottom(to) - 4;
    if (is_level && ends->exit == FACING_RIGHT && to.x > port.x)
        consider_straight(search, port, (Position){to.x, port.y}, -60);
    if (is_level && ends->exit == FACING_LEFT && rect_right(to) < port.x)
        consider_straight(search, port, (Position){rect_right(to), port.y}, -60);
    Position top = entry_at(ends, FACING_UP);
    float bottom = rect_bottom(ends->from);
    if (ends->exit != FACING_DOWN || to.y <= bottom) return;
    float x = mix(port.x, top.x, (bottom - port.y) / (top.y - port.y)); /* where it leaves its box */
    if (fabsf(clamp(x, ends->from.x, rect_right(ends->from)) - port.x) < OWN_CELL)
        consider_straight(search, port, top, -200);
}

/* Labels stand above the boxes, so that side comes dearer. */
static void try_curves(Search *search, Facing exit, float penalty) {
    static const float reaches[] = {1, 1.7F, 2.8F};
    const CurveEnds *ends = &search->ends;
    for (Facing side = 0; side < FACING_ANY; side++) {
        Position end = entry_at(ends, side);
        float along = exit % 2 ? fabsf(end.y - ends->port.y) : fabsf(end.x - ends->port.x);
        float distance = position_distance(ends->port, end);
        float reach = side == exit ? 30 + MIN(distance / 14, 24) : clamp(along / 2, 30, 110);
        bool is_from_below = side == FACING_UP && ends->port.y > end.y;
        for (size_t i = 0; i < G_N_ELEMENTS(reaches); i++)
            consider(search,
                     (Position[]){
                         ends->port,
                         beyond(ends->port, directions[exit], reach * reaches[i] + (side == exit ? 18 : 0)),
                         beyond(end, directions[side], reach * reaches[i]), end},
                     penalty + COST_OF_DETOUR * (float)i +
                         (is_from_below          ? 90.0F
                          : side == FACING_UP    ? 30.0F
                          : side == FACING_RIGHT ? 40.0F
                                                 : 0));
    }
}

/* ---- From one line of a chain to another ---- */

/* Straight from point to point, with round corners. */
static Curve round_off(const Position way[RETURN_CORNERS + 2]) {
    enum { POINTS_PER_CORNER = 5, MIDDLE_POINTS = CURVE_POINTS - 2 - RETURN_CORNERS * POINTS_PER_CORNER };
    Curve curve;
    Position *point = curve.points;
    *point++ = way[0];
    for (const Position *corner = way + 1; corner <= way + RETURN_CORNERS; corner++) {
        Position in = position_mix(*corner, corner[-1],
                                   MIN(RADIUS / position_distance(*corner, corner[-1]), 0.5F)),
                 out = position_mix(*corner, corner[1],
                                    MIN(RADIUS / position_distance(*corner, corner[1]), 0.5F));
        Position controls[] = {in, position_mix(in, *corner, 0.6F), position_mix(out, *corner, 0.6F), out};
        for (int i = 0; i < POINTS_PER_CORNER; i++)
            *point++ = position_on_curve(controls, (float)i / (POINTS_PER_CORNER - 1));
        for (int i = 1; corner == way + RETURN_CORNERS / 2 && i <= MIDDLE_POINTS; i++)
            *point++ = position_mix(*corner, corner[1], (float)i / (MIDDLE_POINTS + 1));
    }
    *point = way[RETURN_CORNERS + 1];
    return curve;
}

/* It runs between the lines, as the eye does. Those of higher ports are further out at the end of the upper
 * line and further in at the start of the lower, so that they do not cross. */
static bool try_return(Search *search) {
    const CurveEnds *ends = &search->ends;
    bool is_down = ends->exit == FACING_RIGHT;
    Rect upper = is_down ? ends->from : ends->to, lower = is_down ? ends->to : ends->from;
    float height = rect_bottom(ends->from) - ends->port.y, shift = MIN(height, 40) * 0.4F;
    float right = rect_right(upper) + 9 + shift, left = lower.x - 25 + MIN(shift, 11),
          lane = lower.y - 45 + shift;
    if (!ends->is_in_chain || lane < rect_bottom(upper) + RADIUS || rect_right(lower) + lower.width > upper.x)
        return false;
    Position port = ends->port, end = {is_down ? lower.x : rect_right(upper),
                                       MAX(rect_bottom(ends->to) - height, ends->to.y + RADIUS)};
    float first = is_down ? right : left, last = is_down ? left : right;
    Curve curve =
        round_off((Position[]){port, {first, port.y}, {first, lane}, {last, lane}, {last, end.y}, end});
    for (size_t i = 0; i < search->near_count; i++)
        if (curve_hits(&curve, search->near[i])) return false;
    search->best = curve;
    return true;
}

Curve curve_between(CurveEnds ends, const Rect *obstacles, size_t count) {
    Search search = {.least_cost = INFINITY};
    bool is_loop = rect_overlaps(ends.from, ends.to);
    if (is_loop && ends.exit == FACING_ANY) {
        ends.port = (Position){rect_right(ends.from), rect_center(ends.from).y};
        ends.exit = FACING_RIGHT;
    }
    search.ends = ends;
    Rect around = rect_inset(rect_union(ends.from, ends.to), -90, -90);
    for (size_t i = 0; i < count && search.near_count < MOST_NEAR; i++)
        if (rect_overlaps(obstacles[i], around) && !rect_overlaps(obstacles[i], ends.from) &&
            !rect_overlaps(obstacles[i], ends.to))
            search.near[search.near_count++] = rect_inset(obstacles[i], -CLEARANCE, -CLEARANCE);

    if (is_loop) {
        Position end = {rect_center(ends.to).x - ends.to.width / 4, rect_bottom(ends.to)};
        Position out = {ends.port.x + (ends.exit == FACING_LEFT ? -44.0F : 44.0F), end.y + 34};
        consider(&search, (Position[]){ends.port, out, {end.x, end.y + 34}, end}, 0);
    } else if (ends.exit == FACING_ANY) {
        try_bows(&search);
    } else if (!try_return(&search)) {
        try_straight(&search);
        try_curves(&search, ends.exit, 0);
        if (ends.exit != FACING_DOWN) try_curves(&search, FACING_DOWN, 10);
        if (ends.is_in_chain && rect_bottom(ends.to) < ends.from.y) try_curves(&search, FACING_UP, 10);
        if (ends.exit == FACING_DOWN) try_curves(&search, FACING_RIGHT, 30);
        if (ends.exit == FACING_DOWN) try_curves(&search, FACING_LEFT, 30);
    }
    return search.best;
}
