#include "ui/draw/routing.h"

#define LANE_DISTANCE 5.5F
#define PRICE_IN_BUNDLE 0.75F /* arrows to one target merge early */
#define BEND_COST 28.0F
#define CORNER_RADIUS 9.0F

/* What a unit of length costs, on top of the usual 1. */
enum { TOLL_RAIL = 3, TOLL_SHARED = 2, TOLL_LABEL = 24, TOLL_CARD = 90 };

typedef enum { ACROSS, DOWN, AXIS_COUNT } Axis;

/* A crossing of two lanes, seen along one axis. Its number is (row * columns + column) * 2 + axis. */
typedef struct {
    uint8_t toll; /* of the stretch to the next crossing */
    bool is_near_arrow;
    uint32_t bundle; /* that runs along that stretch */
    uint32_t search; /* the last one that came here, and what it found: */
    float cost;
    int previous;
} Node;

typedef struct {
    float estimate;
    int node;
} Candidate;

struct Router {
    GArray *lanes[AXIS_COUNT]; /* sorted: the x of each column, the y of each row */
    Node *nodes;
    GArray *queue; /* a binary heap of Candidates */
    uint32_t search;
};

/* ---- The graph ---- */

static int lane_count(const Router *router, Axis axis) {
    return (int)router->lanes[axis]->len;
}

static float lane_at(const Router *router, Axis axis, int index) {
    return g_array_index(router->lanes[axis], float, index);
}

static int first_lane_from(const Router *router, Axis axis, float position) {
    int low = 0, high = lane_count(router, axis);
    while (low < high) {
        int middle = (low + high) / 2;
        if (lane_at(router, axis, middle) < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_lane(Router *router, Axis axis, float position, float least_distance) {
    int index = first_lane_from(router, axis, position - least_distance);
    if (index < lane_count(router, axis) && lane_at(router, axis, index) <= position + least_distance) return;
    g_array_insert_val(router->lanes[axis], (guint)index, position);
}

static void add_lanes_around(Router *router, Rect card, float distance, Rect bounds) {
    Rect ring = rect_intersect(rect_inset(card, -distance, -distance), bounds);
    add_lane(router, ACROSS, ring.x, 3);
    add_lane(router, ACROSS, rect_right(ring), 3);
    add_lane(router, DOWN, ring.y, 3);
    add_lane(router, DOWN, rect_bottom(ring), 3);
}

static int node_at(const Router *router, int column, int row, Axis axis) {
    return (row * lane_count(router, ACROSS) + column) * 2 + (int)axis;
}

static int lane_of(const Router *router, int node, Axis axis) {
    int columns = lane_count(router, ACROSS);
    assert(columns > 0);
    return axis == ACROSS ? node / 2 % columns : node / 2 / columns;
}

static Position point_of(const Router *router, int node) {
    return (Position){lane_at(router, ACROSS, lane_of(router, node, ACROSS)),
                      lane_at(router, DOWN, lane_of(router, node, DOWN))};
}

static int node_of_port(const Router *router, Port port) {
    return node_at(router, first_lane_from(router, ACROSS, port.outside.x - 0.5F),
                   first_lane_from(router, DOWN, port.outside.y - 0.5F),
                   fabsf(port.edge.y - port.outside.y) < 0.5F ? ACROSS : DOWN);
}

static void charge(Router *router, Rect rect, Axis axis, uint8_t toll) {
    int left = first_lane_from(router, ACROSS, rect.x),
        right = first_lane_from(router, ACROSS, rect_right(rect));
    int top = first_lane_from(router, DOWN, rect.y),
        bottom = first_lane_from(router, DOWN, rect_bottom(rect));
    for (int row = MAX(top - (axis == DOWN), 0); row < bottom; row++)
        for (int column = MAX(left - (axis == ACROSS), 0); column < right; column++)
            router->nodes[node_at(router, column, row, axis)].toll = toll;
}

static void charge_all(Router *router, const GArray *rects, float margin, uint8_t toll) {
    for (size_t i = 0; i < rects->len; i++)
        for (Axis axis = 0; axis < AXIS_COUNT; axis++)
            charge(router, rect_inset(g_array_index(rects, Rect, i), -margin, -margin), axis, toll);
}

/* Other arrows should not run through the head or the tail of this one. */
static void protect(Router *router, Port port) {
    float length = fabsf(port.outside.x - port.edge.x) - 1;
    if (length > 0) charge(router, rect_around(port.edge, 2 * length, 6), DOWN, TOLL_LABEL);
}

static void add_lanes(Router *router, Rect bounds, Obstacles obstacles, const GArray *ports) {
    for (size_t i = 0; i < ports->len; i++) {
        add_lane(router, ACROSS, g_array_index(ports, Port, i).outside.x, 0.4F);
        add_lane(router, DOWN, g_array_index(ports, Port, i).outside.y, 0.4F);
    }
    for (int ring = 1; ring <= 3; ring++)
        for (size_t i = 0; i < obstacles.cards->len; i++)
            add_lanes_around(router, g_array_index(obstacles.cards, Rect, i), LANE_DISTANCE * (float)ring,
                             bounds);
    for (size_t i = 0; i < obstacles.rails->len; i++)
        add_lanes_around(router, g_array_index(obstacles.rails, Rect, i), LANE_DISTANCE, bounds);
}

Router *router_new(Rect bounds, Obstacles obstacles, const GArray *ports) {
    Router *router = g_new0(Router, 1);
    router->queue = g_array_new(false, false, sizeof(Candidate));
    for (Axis axis = 0; axis < AXIS_COUNT; axis++)
        router->lanes[axis] = g_array_new(false, false, sizeof(float));
    add_lanes(router, bounds, obstacles, ports);
    router->nodes = g_new0(Node, (size_t)node_at(router, 0, lane_count(router, DOWN), ACROSS));
    for (size_t i = 0; i < obstacles.rails->len; i++) {
        Rect rail = g_array_index(obstacles.rails, Rect, i);
        charge(router, rect_inset(rail, -4, -4), rail.width > rail.height ? ACROSS : DOWN, TOLL_RAIL);
    }
    for (size_t i = 0; i < ports->len; i++) protect(router, g_array_index(ports, Port, i));
    charge_all(router, obstacles.labels, 1.5F, TOLL_LABEL);
    charge_all(router, obstacles.cards, 2.5F, TOLL_CARD);
    return router;
}

void router_free(Router *router) {
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) g_array_unref(router->lanes[axis]);
    g_array_unref(router->queue);
    g_free(router->nodes);
    g_free(router);
}

/* ---- The search ---- */

static void queue_push(GArray *queue, Candidate candidate) {
    g_array_set_size(queue, queue->len + 1);
    Candidate *heap = &g_array_index(queue, Candidate, 0);
    size_t at = queue->len - 1;
    for (; at > 0 && heap[(at - 1) / 2].estimate > candidate.estimate; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = candidate;
}

static int queue_pop(GArray *queue) {
    Candidate *heap = &g_array_index(queue, Candidate, 0);
    size_t count = queue->len - 1, at = 0;
    int best = heap[0].node;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        if (child + 1 < count && heap[child + 1].estimate < heap[child].estimate) child++;
        if (heap[child].estimate >= heap[count].estimate) break;
        heap[at] = heap[child];
    }
    heap[at] = heap[count];
    g_array_set_size(queue, (guint)count);
    return best;
}

static void reach(Router *router, int node, int previous, float cost, Position goal) {
    Node *entry = &router->nodes[node];
    if (entry->search == router->search && entry->cost <= cost) return;
    entry->search = router->search;
    entry->cost = cost;
    entry->previous = previous;
    Position here = point_of(router, node);
    queue_push(router->queue,
               (Candidate){cost + PRICE_IN_BUNDLE * (fabsf(goal.x - here.x) + fabsf(goal.y - here.y)), node});
}

static void expand(Router *router, int node, Position goal, uint32_t bundle) {
    Axis axis = (Axis)(node % 2);
    int lane = lane_of(router, node, axis), stride = axis == ACROSS ? 2 : 2 * lane_count(router, ACROSS);
    float cost = router->nodes[node].cost;
    reach(router, node ^ 1, node, cost + BEND_COST, goal);
    for (int way = -1; way <= 1; way += 2) {
        if (lane + way < 0 || lane + way >= lane_count(router, axis)) continue;
        int next = node + way * stride;
        const Node *stretch = &router->nodes[MIN(node, next)];
        int toll = 1 + stretch->toll + (stretch->is_near_arrow ? TOLL_SHARED : 0);
        float price = stretch->bundle == bundle ? PRICE_IN_BUNDLE : (float)toll;
        float length = fabsf(lane_at(router, axis, lane + way) - lane_at(router, axis, lane));
        reach(router, next, node, cost + length * price, goal);
    }
}

/* Lanes for different ports can be too close to tell apart, so an arrow claims those beside it too. */
static void claim(Router *router, int stretch, uint32_t bundle) {
    Axis sideways = stretch % 2 == ACROSS ? DOWN : ACROSS;
    int lane = lane_of(router, stretch, sideways),
        stride = sideways == ACROSS ? 2 : 2 * lane_count(router, ACROSS);
    float position = lane_at(router, sideways, lane);
    int end = first_lane_from(router, sideways, position + 4);
    for (int i = first_lane_from(router, sideways, position - 4); i < end; i++)
        router->nodes[stretch + (i - lane) * stride].is_near_arrow = true;
    router->nodes[stretch].bundle = bundle;
}

/* ---- The line ---- */

static void append_corner(GArray *line, Position before, Position corner, Position after) {
    enum { STEPS = 6 };
    float in = position_distance(before, corner), out = position_distance(corner, after);
    float radius = MIN(CORNER_RADIUS, MIN(in, out) / 2);
    if (radius <= 0) return;
    Position start = position_mix(corner, before, radius / in),
             end = position_mix(corner, after, radius / out);
    for (int i = 0; i <= STEPS; i++) {
        float part = (float)i / STEPS;
        Position point =
            position_mix(position_mix(start, corner, part), position_mix(corner, end, part), part);
        g_array_append_val(line, point);
    }
}

static GArray *round_corners(const GArray *corners) {
    const Position *points = &g_array_index(corners, Position, 0);
    GArray *line = g_array_new(false, false, sizeof(Position));
    g_array_append_val(line, points[0]);
    for (size_t i = 1; i + 1 < corners->len; i++)
        append_corner(line, points[i - 1], points[i], points[i + 1]);
    g_array_append_val(line, points[corners->len - 1]);
    return line;
}

GArray *router_connect(Router *router, Port from, Port to, uint32_t bundle) {
    int start = node_of_port(router, from), goal = node_of_port(router, to);
    router->search++;
    g_array_set_size(router->queue, 0);
    for (int node = start; node != goal; node = queue_pop(router->queue)) {
        if (node == start) reach(router, start, start, 0, to.outside);
        expand(router, node, to.outside, bundle);
    }

    g_autoptr(GArray) corners = g_array_new(false, false, sizeof(Position));
    g_array_append_val(corners, to.edge);
    for (int node = goal; node != start; node = router->nodes[node].previous) {
        int previous = router->nodes[node].previous;
        Position point = point_of(router, node);
        if (previous == (node ^ 1))
            g_array_prepend_val(corners, point);
        else
            claim(router, MIN(node, previous), bundle);
    }
    g_array_prepend_val(corners, from.edge);
    return round_corners(corners);
}
