#include "ui/lesson/ring.h"

#include "ui/draw/legibility.h"
#include "ui/widgets/widgets.h"

#define BROAD_PEN 6.0F
#define FINE_PEN 4.0F
#define RADIUS 10.0F
#define TEXT_MARGIN 3.0F /* to the left and right */
#define NUDGE 0.25F

enum { MOST_NUDGES_OUT = 52, MOST_NUDGES_IN = 28 };

typedef enum { EDGE_TOP, EDGE_BOTTOM, EDGE_LEFT, EDGE_RIGHT, EDGE_COUNT } Edge;

typedef struct {
    Rect rect; /* the pen runs along its inside */
    float pen;
    const GArray *texts; /* Rects */
} Ring;

static GArray *texts_near(const Scene *scene, Rect rect) {
    const float reach = BROAD_PEN + MOST_NUDGES_OUT * NUDGE;
    GArray *texts = g_array_new(false, false, sizeof(Rect));
    for (size_t i = 0; i < scene->list->items->len; i++) {
        const Item *item = draw_list_item(scene->list, i);
        Rect ink = rect_intersect(item_ink(item, scene->ruler), item->clip);
        if (!rect_is_empty(ink)) ink = rect_inset(ink, -TEXT_MARGIN, 0);
        if (rect_overlaps(ink, rect_inset(rect, -reach, -reach))) g_array_append_val(texts, ink);
    }
    return texts;
}

static bool is_clear(const Ring *ring, Rect rect) {
    for (guint i = 0; i < ring->texts->len; i++)
        if (rect_overlaps(g_array_index(ring->texts, Rect, i), rect)) return false;
    return true;
}

static Rect (*const cutters[EDGE_COUNT])(Rect *, float) = {cut_top, cut_bottom, cut_left, cut_right};

static Rect stroke_of(Ring ring, Edge edge) {
    return cutters[edge](&ring.rect, ring.pen);
}

static Ring moved_out(Ring ring, Edge edge, float distance) {
    *(edge <= EDGE_BOTTOM ? &ring.rect.height : &ring.rect.width) += distance;
    ring.rect.y -= edge == EDGE_TOP ? distance : 0;
    ring.rect.x -= edge == EDGE_LEFT ? distance : 0;
    return ring;
}

/* To the nearest gap. False, and it stays, if there is none. */
static bool nudge(Ring *ring, Edge edge) {
    for (int nudges = 0; nudges <= MOST_NUDGES_OUT; nudges++) {
        for (int direction = 1; direction >= (nudges <= MOST_NUDGES_IN ? -1 : 1); direction -= 2) {
            Ring moved = moved_out(*ring, edge, (float)(direction * nudges) * NUDGE);
            if (!is_clear(ring, stroke_of(moved, edge))) continue;
            *ring = moved;
            return true;
        }
    }
    return false;
}

/* Moving one edge makes its neighbours longer, so they get a second turn. */
static bool find_way(Ring *ring, Rect around, float pen) {
    ring->rect = rect_inset(around, -pen, 2 - pen);
    ring->pen = pen;
    for (int turn = 0; turn < 2 * EDGE_COUNT; turn++) nudge(ring, turn % EDGE_COUNT);
    for (Edge edge = 0; edge < EDGE_COUNT; edge++)
        if (!is_clear(ring, stroke_of(*ring, edge))) return false;
    return true;
}

static void draw_broken_edge(Scene *scene, const Ring *ring, Edge edge) {
    Rect rest = stroke_of(*ring, edge), piece = {0};
    while (!rect_is_empty(rest)) {
        Rect bit = (edge <= EDGE_BOTTOM ? cut_left : cut_top)(&rest, 2);
        bool is_drawn = is_clear(ring, bit);
        if (is_drawn) piece = rect_union(piece, bit);
        if (is_drawn && !rect_is_empty(rest)) continue;
        draw_box(scene->list, piece, filled(scene->theme->marker, ring->pen / 2));
        piece = (Rect){0};
    }
}

/* The darker rim keeps it visible where a projector washes yellow out. */
static void draw_whole(Scene *scene, const Ring *ring) {
    const Theme *theme = scene->theme;
    float radius = MIN(RADIUS, ring->rect.height / 4);
    draw_box(scene->list, ring->rect,
             (Style){.stroke = color_mix(theme->marker, theme->text, 0.3F),
                     .stroke_width = 2,
                     .radius = radius + 1});
    draw_box(scene->list, rect_inset(ring->rect, 1, 1),
             (Style){.stroke = theme->marker, .stroke_width = ring->pen - 1, .radius = radius});
}

/* The broad pen serves unless it would stray. */
void ring_draw(Scene *scene, Key key, Rect around) {
    g_autoptr(GArray) texts = texts_near(scene, around);
    Ring ring = {.texts = texts};
    bool is_whole =
        (find_way(&ring, around, BROAD_PEN) && ring.rect.height <= around.height + 2 * BROAD_PEN) ||
        find_way(&ring, around, FINE_PEN);
    draw_begin(scene->list, (Group){.key = key, .rect = ring.rect, .layer = LAYER_RAISED});
    if (is_whole) draw_whole(scene, &ring);
    for (Edge edge = 0; edge < EDGE_COUNT && !is_whole; edge++) draw_broken_edge(scene, &ring, edge);
    draw_end(scene->list);
}
