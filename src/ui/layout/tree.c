/* Each level of a tree is one line. A binary tree's nodes stand in their in-order, which a rotation does not
 * change, so that they then only move up and down. In any other, a parent is centred over its children. */
#include "ui/layout/structure.h"

#define GAP 16.0F
#define LEVEL_GAP 14.0F
#define LEVEL_GAP_PER_WIDTH 0.05F /* of an arc, so that a long one is not too flat */
#define MOST_LEVEL_GAP 60.0F

enum { VERTICES_PER_STRAY_ARC = 8, MOST_ROOTS = 4 };

typedef struct {
    float right;         /* of all that has been placed on it */
    float above, below;  /* how far its nodes reach from their tops */
    float widest_arc, y; /* the former of those that lead down to it */
} Level;

typedef struct {
    Vertex *vertices;
    uint32_t *parents, *depths;
    Level *levels;
    float spacing;
    float x, last_width; /* of the node that was placed last */
} Tree;

static float middle_of(const Vertex *vertex) {
    return vertex->at.x + vertex->node->width / 2;
}

static void place(Tree *tree, uint32_t index, float middle) {
    Vertex *vertex = &tree->vertices[index];
    Level *level = &tree->levels[tree->depths[index]];
    vertex->at.x = MAX(middle - vertex->node->width / 2, level->right - vertex->extent.x);
    level->right = vertex->at.x + rect_right(vertex->extent) + GAP * tree->spacing;
}

/* Two nodes of one level always have a third between them in the in-order, so half a width apart is enough.
 */
static void place_in_order(Tree *tree, uint32_t index) {
    const Vertex *vertex = &tree->vertices[index];
    uint32_t arc = 0;
    for (; arc < vertex->arc_count && vertex->arcs[arc].slot < vertex->node->fan / 2; arc++)
        if (tree->parents[vertex->arcs[arc].to] == index) place_in_order(tree, vertex->arcs[arc].to);
    place(tree, index, tree->x + (tree->last_width + vertex->node->width) / 4 + GAP * tree->spacing / 2);
    tree->x = middle_of(vertex);
    tree->last_width = vertex->node->width;
    for (; arc < vertex->arc_count; arc++)
        if (tree->parents[vertex->arcs[arc].to] == index) place_in_order(tree, vertex->arcs[arc].to);
}

static void place_centred(Tree *tree, uint32_t index) {
    const Vertex *vertex = &tree->vertices[index];
    float first = INFINITY, last = -INFINITY; /* the middles of its children */
    for (const Arc *arc = vertex->arcs; arc < vertex->arcs + vertex->arc_count; arc++) {
        if (tree->parents[arc->to] != index) continue;
        place_centred(tree, arc->to);
        last = middle_of(&tree->vertices[arc->to]);
        first = MIN(first, last);
    }
    bool is_leaf = first > last;
    place(tree, index, is_leaf ? tree->x - vertex->extent.x + vertex->node->width / 2 : (first + last) / 2);
    if (is_leaf) tree->x = tree->levels[tree->depths[index]].right;
}

static void place_levels(Tree *tree, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const Vertex *vertex = &tree->vertices[i];
        Level *level = &tree->levels[tree->depths[i]];
        level->above = MAX(level->above, -vertex->extent.y);
        level->below = MAX(level->below, rect_bottom(vertex->extent));
        level->widest_arc =
            MAX(level->widest_arc, fabsf(middle_of(vertex) - middle_of(&tree->vertices[tree->parents[i]])));
    }
    for (Level *level = tree->levels + 1; level < tree->levels + count; level++)
        level->y = level[-1].y + level[-1].below + level->above +
                   tree->spacing * MIN(LEVEL_GAP + level->widest_arc * LEVEL_GAP_PER_WIDTH, MOST_LEVEL_GAP);
    for (uint32_t i = 0; i < count; i++) tree->vertices[i].at.y = tree->levels[tree->depths[i]].y;
}

/* Breadth first, so that a shared node goes to its highest parent. False if some are not reached. */
static bool span(Tree *tree, const Structure *structure) {
    uint32_t *queue = ARENA_NEW(structure->arena, uint32_t, structure->count), listed = 0;
    for (uint32_t i = 0; i < structure->count; i++) {
        tree->parents[i] = structure->vertices[i].referrer_count ? NO_VERTEX : i;
        if (tree->parents[i] == i) queue[listed++] = i;
    }
    if (!listed) queue[listed++] = tree->parents[0] = 0;
    for (uint32_t i = 0; i < listed; i++) {
        const Vertex *vertex = &tree->vertices[queue[i]];
        for (const Arc *arc = vertex->arcs; arc < vertex->arcs + vertex->arc_count; arc++) {
            if (tree->parents[arc->to] != NO_VERTEX) continue;
            tree->parents[arc->to] = queue[i];
            tree->depths[arc->to] = tree->depths[queue[i]] + 1;
            queue[listed++] = arc->to;
        }
    }
    return listed == structure->count;
}

/* Nodes with places for their children stay a tree despite a second root that shares a subtree. */
bool arrange_as_tree(Structure *structure) {
    uint32_t count = structure->count, arcs = 0, roots = 0;
    bool is_binary = false, has_places = false;
    for (const Vertex *vertex = structure->vertices; vertex < structure->vertices + count; vertex++) {
        arcs += vertex->arc_count;
        roots += !vertex->referrer_count;
        is_binary |= vertex->node->fan == 2;
        has_places |= vertex->node->fan > 1 && vertex->node->fan != ANY_NUMBER;
    }
    Tree tree = {structure->vertices,
                 ARENA_NEW(structure->arena, uint32_t, count),
                 ARENA_NEW(structure->arena, uint32_t, count),
                 ARENA_NEW(structure->arena, Level, count),
                 structure->spacing,
                 0,
                 0};
    if (arcs - (count - 1) > has_places + count / VERTICES_PER_STRAY_ARC ||
        roots > (has_places ? MOST_ROOTS : 1) || !span(&tree, structure))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (tree.parents[i] == i) (is_binary ? place_in_order : place_centred)(&tree, i);
    place_levels(&tree, count);
    return true;
}
