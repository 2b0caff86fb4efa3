/* Properties of the layout, on seeded random graphs. */
#include "support/check.h"
#include "ui/layout/curve.h"
#include "ui/layout/layout.h"
#include "ui/layout/packing.h"
#include "ui/layout/segment.h"

#define WIDTH 72.0F
#define HEIGHT 40.0F
#define LABEL_ROOM 26.0F

enum { MOST_NODES = 1000, MOST_LINKS = 3000 };

typedef struct {
    LayoutNode nodes[MOST_NODES];
    LayoutLink links[MOST_LINKS];
    Layout layout;
} Sample;

static uint32_t below(GRand *random, uint32_t limit) {
    return (uint32_t)g_rand_int_range(random, 0, (int32_t)limit);
}

static Sample *sample_new(uint32_t count, uint32_t fan) {
    Sample *sample = g_new0(Sample, 1);
    sample->layout = (Layout){sample->nodes,      sample->links,           count,
                              .page_width = 1000, .page_height = 600,      .least_scale = 0.5F,
                              .most_scale = 1.5F, .wrapping_scale = 0.65F, .spacing = 1};
    for (uint32_t i = 0; i < count; i++)
        sample->nodes[i] = (LayoutNode){i, WIDTH, HEIGHT, LABEL_ROOM, .axis = HEIGHT / 2, .fan = fan};
    return sample;
}

static void add_link(Sample *sample, uint32_t from, uint32_t to, uint32_t slot, bool is_part) {
    sample->links[sample->layout.link_count++] =
        (LayoutLink){from, to, slot, is_part, {WIDTH / 2, HEIGHT / 2}};
}

static int compare_links(const void *first, const void *second) {
    const LayoutLink *a = first, *b = second;
    return a->from != b->from ? (int)a->from - (int)b->from : (int)a->slot - (int)b->slot;
}

static void lay_out(Sample *sample) {
    qsort(sample->links, sample->layout.link_count, sizeof(LayoutLink), compare_links);
    layout_run(&sample->layout);
}

static Position centre(const Sample *sample, uint32_t node) {
    return rect_center(sample->nodes[node].rect);
}

/* ---- Kinds of graph ---- */

/* The keys are the nodes' numbers, and arrive in a random order. */
static Sample *search_tree(GRand *random, uint32_t count) {
    Sample *sample = sample_new(count, 2);
    uint32_t order[MOST_NODES], children[MOST_NODES][2] = {{0}};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = below(random, i + 1);
        order[i] = other == i ? i : order[other];
        order[other] = i;
    }
    for (uint32_t i = 1; i < count; i++) {
        uint32_t at = order[0], key = order[i];
        while (children[at][key > at]) at = children[at][key > at] - 1;
        children[at][key > at] = key + 1;
        add_link(sample, at, key, key > at, false);
    }
    return sample;
}

/* A mesh with some links missing, which could be drawn without a crossing. */
static Sample *road_map(GRand *random, uint32_t columns, uint32_t rows) {
    assert(columns > 0);
    Sample *sample = sample_new(columns * rows, ANY_NUMBER);
    for (uint32_t i = 0; i < columns * rows; i++) {
        if (i % columns) add_link(sample, i - 1, i, 0, false);
        if (i >= columns && (i % columns == 0 || i % columns == columns - 1 || below(random, 4)))
            add_link(sample, i - columns, i, 1, false);
    }
    return sample;
}

/* Nodes of any size and kind, with any links, loops and repeats among them. */
static Sample *jumble(GRand *random, uint32_t count) {
    static const uint32_t fans[] = {0, 1, 1, 2, 3, ANY_NUMBER};
    Sample *sample = sample_new(count, fans[below(random, G_N_ELEMENTS(fans))]);
    bool is_mixed = below(random, 2), is_sparse = below(random, 2);
    uint32_t parts_in_ten = below(random, 11);
    for (uint32_t i = 0; i < count; i++) {
        LayoutNode *node = &sample->nodes[i];
        node->rank = below(random, 1000);
        node->width = 30 + (float)below(random, 150);
        node->height = 20 + (float)below(random, 90);
        node->axis = (float)below(random, 20);
        node->below = (float)below(random, 30);
        node->hangs_below = below(random, 2);
        node->is_stray = !below(random, 8);
        node->near = &sample->nodes[below(random, count)];
        node->heading_width = below(random, 10) ? 0 : 40 + (float)below(random, 200);
        if (is_mixed) node->fan = fans[below(random, G_N_ELEMENTS(fans))];
        for (uint32_t slot = 0; slot < MIN(node->fan, 3); slot++)
            if (below(random, is_sparse ? slot + 2 : 8))
                add_link(sample, i, below(random, count), slot, below(random, 10) < parts_in_ten);
    }
    return sample;
}

/* ---- Nothing overlaps ---- */

static Rect with_labels(const LayoutNode *node) {
    return rect_inset((Rect){node->rect.x, node->rect.y - node->above, node->width,
                             node->above + node->height + node->below},
                      0.05F, 0.05F);
}

static void assert_apart(const Sample *sample) {
    Rect page = {-0.1F, -0.1F, sample->layout.width + 0.2F, sample->layout.height + 0.2F};
    for (const LayoutNode *node = sample->nodes; node < sample->nodes + sample->layout.node_count; node++) {
        Rect own = with_labels(node);
        assert_true(rect_contains(page, (Position){own.x, own.y}) &&
                    rect_contains(page, (Position){rect_right(own), rect_bottom(own)}));
        for (const LayoutNode *other = sample->nodes; other < sample->nodes + sample->layout.node_count;
             other++) {
            assert_false(rect_overlaps(own, other->heading));
            assert_false(other != node && (rect_overlaps(own, with_labels(other)) ||
                                           rect_overlaps(node->heading, other->heading)));
        }
    }
}

TEST(no_node_and_no_room_for_labels_overlaps_another) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 600; round++) {
        g_autofree Sample *sample = jumble(random, round % 200 ? 1 + below(random, 40) : 500);
        lay_out(sample);
        assert_apart(sample);
    }
}

/* ---- Shapes ---- */

TEST(a_chain_and_a_ring_are_rows_from_left_to_right) {
    for (uint32_t is_ring = 0; is_ring < 2; is_ring++) {
        static const uint32_t order[] = {0, 4, 2, 5, 1, 3, 0};
        g_autofree Sample *sample = sample_new(6, 1);
        for (uint32_t i = 0; i < 5 + is_ring; i++) add_link(sample, order[i], order[i + 1], 0, false);
        lay_out(sample);
        for (uint32_t i = 0; i < 5; i++) {
            assert_true(centre(sample, order[i]).x < centre(sample, order[i + 1]).x);
            assert_float_equal(centre(sample, order[i]).y, centre(sample, order[i + 1]).y, 0.01F);
        }
    }
}

TEST(a_search_tree_is_in_order_and_in_levels) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < 100; round++) {
        g_autofree Sample *sample = search_tree(random, 2 + below(random, 60));
        lay_out(sample);
        assert_apart(sample);
        for (uint32_t i = 1; i < sample->layout.node_count; i++)
            assert_true(centre(sample, i - 1).x < centre(sample, i).x);
        const LayoutLink *end = sample->links + sample->layout.link_count;
        for (const LayoutLink *link = sample->links; link < end; link++) {
            assert_true(centre(sample, link->from).y < centre(sample, link->to).y);
            for (const LayoutLink *other = sample->links; other < link; other++)
                if (centre(sample, other->from).y == centre(sample, link->from).y)
                    assert_float_equal(centre(sample, other->to).y, centre(sample, link->to).y, 0.01F);
        }
    }
}

static uint32_t count_crossings(const Sample *sample) {
    uint32_t count = 0;
    for (const LayoutLink *a = sample->links; a < sample->links + sample->layout.link_count; a++)
        for (const LayoutLink *b = sample->links; b < a; b++)
            count += a->from != b->from && a->from != b->to && a->to != b->from && a->to != b->to &&
                     segments_cross(centre(sample, a->from), centre(sample, a->to), centre(sample, b->from),
                                    centre(sample, b->to));
    return count;
}

TEST(a_planar_graph_has_few_crossings) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    uint32_t crossings = 0, links = 0;
    for (int round = 0; round < 60; round++) {
        g_autofree Sample *sample = road_map(random, 3 + below(random, 4), 2 + below(random, 4));
        lay_out(sample);
        crossings += count_crossings(sample);
        links += sample->layout.link_count;
    }

    assert_in_range(crossings, 0, links / 100);
}

TEST(an_arrow_goes_round_what_is_in_its_way) {
    const Rect row[] = {{0, 0, WIDTH, HEIGHT}, {110, 0, WIDTH, HEIGHT}, {220, 0, WIDTH, HEIGHT}};
    for (Facing exit = FACING_RIGHT; exit <= FACING_ANY; exit++) {
        Curve back = curve_between((CurveEnds){row[2], row[0], {280, 20}, exit, 20, 0, false}, row, 3);
        assert_false(curve_hits(&back, row[1]));
        assert_true(rect_contains(rect_inset(row[0], -1, -1), back.points[CURVE_POINTS - 1]));
    }
}

TEST(the_arrows_between_the_lines_of_a_chain_run_between_them_and_do_not_cross) {
    const Rect lines[] = {
        {0, 0, WIDTH, HEIGHT}, {330, 0, WIDTH, HEIGHT}, {0, 120, WIDTH, HEIGHT}, {110, 120, WIDTH, HEIGHT}};
    Curve on =
              curve_between((CurveEnds){lines[1], lines[2], {390, 13}, FACING_RIGHT, 140, 0, true}, lines, 4),
          back =
              curve_between((CurveEnds){lines[2], lines[1], {12, 147}, FACING_LEFT, 20, 0, true}, lines, 4);
    for (size_t i = 1; i < CURVE_POINTS; i++) {
        assert_true(on.points[i].y < 160 && back.points[i].y > 0);
        for (size_t j = 1; j < CURVE_POINTS; j++)
            assert_false(segments_cross(on.points[i - 1], on.points[i], back.points[j - 1], back.points[j]));
    }
    assert_false(curve_hits(&on, lines[0]) || curve_hits(&on, lines[3]));
    assert_float_equal(on.points[CURVE_POINTS - 1].x, 0, 0.01F);
}

/* ---- Packing ---- */

TEST(a_box_takes_its_next_best_place_if_a_later_one_has_no_room_otherwise) {
    PackedBox boxes[] = {{40, .height = 40}, {40, .height = 40}, {60, .height = 80}};
    assert_true(pack_within_page(&(Packing){boxes, 2, 100, .height = 80}));
    assert_true(boxes[1].at.x == 40 && boxes[1].at.y == 0);
    assert_true(pack_within_page(&(Packing){boxes, 3, 100, .height = 80}));
    assert_true(boxes[1].at.x == 0 && boxes[1].at.y == 40 && boxes[2].at.x == 40);
    assert_false(pack_within_page(&(Packing){boxes, 3, 100, 80, {1, .height = 1}}));
}

TEST(a_stray_that_fits_the_spare_room_moves_no_other_box) {
    enum { COUNT = 6 };
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    uint32_t packed = 0;
    for (int round = 0; round < 300; round++) {
        PackedBox before[COUNT + 1], after[COUNT + 1];
        for (size_t i = 0; i < COUNT; i++)
            before[i] = (PackedBox){20 + (float)below(random, 90), .height = 20 + (float)below(random, 60)};
        before[COUNT] = (PackedBox){30, 30, &after[below(random, COUNT)], .is_stray = true};
        memcpy(after, before, sizeof before);
        if (!pack_within_page(&(Packing){before, COUNT, 200, 150, before[COUNT]})) continue;
        assert_true(pack_within_page(&(Packing){after, COUNT + 1, 200, 150, before[COUNT]}));
        for (size_t i = 0; i < COUNT; i++) assert_true(position_distance(before[i].at, after[i].at) == 0);
        packed++;
    }
    assert_in_range(packed, 100, 299);
}

/* ---- A change of one link moves little ---- */

/* The mean distance, in widths of a node, apart from how far the picture has moved as a whole. */
static float movement(const Sample *before, const Sample *after) {
    uint32_t count = before->layout.node_count;
    Position shift = {0};
    float sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        shift.x += (centre(after, i).x - centre(before, i).x) / (float)count;
        shift.y += (centre(after, i).y - centre(before, i).y) / (float)count;
    }
    for (uint32_t i = 0; i < count; i++)
        sum += position_distance(rect_center(rect_moved(before->nodes[i].rect, shift)), centre(after, i));
    return sum / (float)count / WIDTH;
}

static Sample *copy_of(const Sample *sample) {
    Sample *copy = g_memdup2(sample, sizeof *sample);
    copy->layout.nodes = copy->nodes;
    copy->layout.links = copy->links;
    return copy;
}

TEST(a_new_leaf_moves_a_tree_by_less_than_a_node) {
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int round = 0; round < 100; round++) {
        g_autofree Sample *after = search_tree(random, 8 + below(random, 40)), *before = copy_of(after);
        uint32_t leaf = before->links[--before->layout.link_count].to;
        lay_out(before);
        lay_out(after);
        before->nodes[leaf].rect = after->nodes[leaf].rect;
        assert_true(movement(before, after) < 1);
    }
}

TEST(a_new_link_mostly_moves_a_graph_by_less_than_a_link) {
    enum { ROUNDS = 200 };
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    uint32_t calm = 0;
    float sum = 0;
    for (int round = 0; round < ROUNDS; round++) {
        uint32_t columns = 3 + below(random, 3), rows = 3 + below(random, 2),
                 from = below(random, columns * (rows - 1) - 1);
        g_autofree Sample *before = road_map(random, columns, rows), *after = copy_of(before);
        add_link(after, from, from + columns + 1, 2, false);
        lay_out(before);
        lay_out(after);
        calm += movement(before, after) < 1.5F;
        sum += movement(before, after);
    }
    assert_in_range(calm, ROUNDS * 95 / 100, ROUNDS);
    assert_true(sum / ROUNDS < 0.6F);
}

TEST(a_change_to_a_newer_structure_leaves_an_older_one_alone) {
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    for (int round = 0; round < 50; round++) {
        g_autofree Sample *before = search_tree(random, 7);
        for (uint32_t i = 7; i < 12; i++)
            before->nodes[before->layout.node_count++] = (LayoutNode){i, WIDTH, HEIGHT, .fan = 1};
        g_autofree Sample *after = copy_of(before);
        add_link(after, 7 + below(random, 5), 7 + below(random, 5), 0, false);
        lay_out(before);
        lay_out(after);
        for (uint32_t i = 0; i < 7; i++)
            assert_memory_equal(&before->nodes[i].rect, &after->nodes[i].rect, sizeof(Rect));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_node_and_no_room_for_labels_overlaps_another),
        cmocka_unit_test(a_chain_and_a_ring_are_rows_from_left_to_right),
        cmocka_unit_test(a_search_tree_is_in_order_and_in_levels),
        cmocka_unit_test(a_planar_graph_has_few_crossings),
        cmocka_unit_test(an_arrow_goes_round_what_is_in_its_way),
        cmocka_unit_test(the_arrows_between_the_lines_of_a_chain_run_between_them_and_do_not_cross),
        cmocka_unit_test(a_box_takes_its_next_best_place_if_a_later_one_has_no_room_otherwise),
        cmocka_unit_test(a_stray_that_fits_the_spare_room_moves_no_other_box),
        cmocka_unit_test(a_new_leaf_moves_a_tree_by_less_than_a_node),
        cmocka_unit_test(a_new_link_mostly_moves_a_graph_by_less_than_a_link),
        cmocka_unit_test(a_change_to_a_newer_structure_leaves_an_older_one_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
