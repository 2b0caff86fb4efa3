#include "ui/layout/layout.h"

#include "ui/layout/structure.h"

#define PART_GAP_ACROSS 44.0F
#define PART_GAP_DOWN 14.0F
#define SIBLING_GAP_ACROSS 16.0F
#define SIBLING_GAP_DOWN 2.0F
#define BLOCK_GAP_ACROSS 44.0F
#define BLOCK_GAP_DOWN 16.0F
#define HEADING_HEIGHT 22.0F
#define HEADING_GAP 28.0F
#define STRAY_ROOM 115.0F /* is kept free at the bottom, so that a new node does not change the scale */
#define SKYLINE_UNIT 12.0F
#define COST_OF_OVERFLOW 1e5F
#define LARGEST_SCALE 1.517F
#define SCALE_RATIO 0.87F /* the scale moves in steps, so that most changes leave it alone */
#define WRAPPING_SCALE 0.65F

typedef struct Block Block;

/* A structure with all that hangs from it. */
struct Block {
    Structure structure;
    const LayoutLink *hook; /* by which it hangs, or NULL */
    Rect bounds;
    Position
        origin;    /* of its vertices: from the upper left corner of its owner, and in the end on the page */
    uint64_t rank; /* the lowest in it */
    float heading_width;
    const Block *near; /* the one that it had best lie below, or NULL */
};

typedef struct {
    Layout *layout;
    Arena arena;
    Block *blocks; /* in the order of their structures' ranks */
    uint32_t block_count;
    Block **block_of; /* these three by node */
    Vertex **vertex_of;
    uint32_t *first_link;
    float wrap_width;
} Plan;

/* ---- Structures ---- */

static int compare_ranks(const void *first, const void *second) {
    const LayoutNode *a = *(LayoutNode *const *)first, *b = *(LayoutNode *const *)second;
    return a->rank != b->rank ? (a->rank < b->rank ? -1 : 1) : (int)(a - b);
}

static uint32_t find_set(uint32_t *sets, uint32_t index) {
    while (sets[index] != index) index = sets[index] = sets[sets[index]];
    return index;
}

static void find_structures(Plan *plan) {
    const Layout *layout = plan->layout;
    uint32_t count = layout->node_count;
    uint32_t *sets = ARENA_NEW(&plan->arena, uint32_t, count),
             *sizes = ARENA_NEW(&plan->arena, uint32_t, count);
    LayoutNode **by_rank = ARENA_NEW(&plan->arena, LayoutNode *, count);
    for (uint32_t i = 0; i < count; i++) by_rank[sets[i] = i] = &layout->nodes[i];
    for (const LayoutLink *link = layout->links; link < layout->links + layout->link_count; link++) {
        uint32_t from = find_set(sets, link->from);
        if (!link->is_part) sets[from] = find_set(sets, link->to);
        plan->first_link[link->from + 1]++;
    }
    for (uint32_t i = 0; i < count; i++) {
        sizes[find_set(sets, i)]++;
        plan->first_link[i + 1] += plan->first_link[i];
    }
    qsort(by_rank, count, sizeof(LayoutNode *), compare_ranks);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = (uint32_t)(by_rank[i] - layout->nodes), set = find_set(sets, index);
        if (!plan->block_of[set]) {
            plan->block_of[set] = &plan->blocks[plan->block_count++];
            *plan->block_of[set] = (Block){{ARENA_NEW(&plan->arena, Vertex, sizes[set]), 0, &plan->arena},
                                           .rank = by_rank[i]->rank};
        }
        Structure *structure = &(plan->block_of[index] = plan->block_of[set])->structure;
        plan->vertex_of[index] = &structure->vertices[structure->count++];
        plan->vertex_of[index]->node = by_rank[i];
    }
}

static void find_arcs(Plan *plan) {
    const Layout *layout = plan->layout;
    Arc *arcs = ARENA_NEW(&plan->arena, Arc, layout->link_count + 1);
    const Vertex **last_referrers = ARENA_NEW(&plan->arena, const Vertex *, layout->node_count);
    for (uint32_t i = 0; i < layout->node_count; i++) plan->vertex_of[i]->arcs = &arcs[plan->first_link[i]];
    for (const LayoutLink *link = layout->links; link < layout->links + layout->link_count; link++) {
        Vertex *from = plan->vertex_of[link->from], *to = plan->vertex_of[link->to];
        if (link->is_part || from == to || last_referrers[link->to] == from) continue;
        last_referrers[link->to] = from;
        from->arcs[from->arc_count++] =
            (Arc){(uint32_t)(to - plan->block_of[link->to]->structure.vertices), link->slot};
        to->referrer_count++;
    }
}

static void arrange(Structure *structure, float wrap_width) {
    bool is_chained = true;
    for (const Vertex *vertex = structure->vertices; vertex < structure->vertices + structure->count;
         vertex++)
        is_chained &= vertex->node->fan <= 1 && vertex->arc_count <= 1;
    if (structure->count == 1) return;
    if (is_chained)
        arrange_in_rows(structure, wrap_width);
    else if (!arrange_as_tree(structure))
        arrange_as_graph(structure);
}

/* ---- Parts ---- */

static bool hangs_from(const Plan *plan, const Block *block, const Block *ancestor) {
    while (block != ancestor && block->hook) block = plan->block_of[block->hook->from];
    return block == ancestor;
}

/* A part goes to its oldest owner. One that only looks into the middle of an older structure is none. */
static void choose_hooks(Plan *plan) {
    const Layout *layout = plan->layout;
    for (const Block *owner = plan->blocks; owner < plan->blocks + plan->block_count; owner++) {
        for (uint32_t i = 0; i < owner->structure.count; i++) {
            size_t index = (size_t)(owner->structure.vertices[i].node - layout->nodes);
            for (uint32_t j = plan->first_link[index]; j < plan->first_link[index + 1]; j++) {
                const LayoutLink *link = &layout->links[j];
                Block *part = plan->block_of[link->to];
                bool looks_in = plan->vertex_of[link->to]->referrer_count && part < owner;
                if (link->is_part && !part->hook && !looks_in && !hangs_from(plan, owner, part))
                    part->hook = link;
            }
        }
    }
}

/* Moves things in a line apart, no further than they must, keeping their order (isotonic regression). */
static void spread(float *starts, const float *sizes, uint32_t count, Arena *arena) {
    struct Run {
        float start, size;
        uint32_t count;
    } *runs = arena_alloc(arena, count * sizeof *runs), *last = NULL;
    for (uint32_t i = 0; i < count; i++) {
        last = last ? last + 1 : runs;
        *last = (struct Run){starts[i], sizes[i], 1};
        for (; last > runs && last[-1].start + last[-1].size > last->start; last--) {
            uint32_t both = last[-1].count + last->count;
            float start = mix(last[-1].start, last->start - last[-1].size, (float)last->count / (float)both);
            last[-1] = (struct Run){start, last[-1].size + last->size, both};
        }
    }
    for (uint32_t i = 0; i < count; runs++)
        for (uint32_t end = i + runs->count; i < end; runs->start += sizes[i++]) starts[i] = runs->start;
}

static void measure_block(Plan *plan, Block *block);

/* Each part is put as nearly opposite its port as the others allow. */
static void hang_parts(Plan *plan, Block *owner, Vertex *vertex) {
    const LayoutNode *node = vertex->node;
    size_t index = (size_t)(node - plan->layout->nodes);
    uint32_t most = plan->first_link[index + 1] - plan->first_link[index], count = 0;
    vertex->extent = (Rect){0, -node->above, node->width, node->above + node->height + node->below};
    if (!most) return;

    Block **parts = ARENA_NEW(&plan->arena, Block *, most);
    float *starts = ARENA_NEW(&plan->arena, float, most), *sizes = ARENA_NEW(&plan->arena, float, most),
          least = INFINITY;
    for (uint32_t i = 0; i < most; i++) {
        const LayoutLink *link = &plan->layout->links[plan->first_link[index] + i];
        Block *part = plan->block_of[link->to];
        if (part->hook != link) continue;
        measure_block(plan, part);
        const Vertex *entry = plan->vertex_of[link->to];
        starts[count] = node->hangs_below
                            ? link->port.x - (entry->at.x + entry->node->width / 2 - part->bounds.x)
                            : link->port.y - (entry->at.y + entry->node->axis - part->bounds.y);
        sizes[count] = node->hangs_below ? part->bounds.width + SIBLING_GAP_ACROSS
                                         : part->bounds.height + SIBLING_GAP_DOWN;
        owner->rank = MIN(owner->rank, part->rank);
        owner->heading_width += part->heading_width;
        parts[count++] = part;
    }
    if (count) spread(starts, sizes, count, &plan->arena);
    for (uint32_t i = 0; i < count; i++) least = MIN(least, starts[i]);

    /* Parts must not push their owner away from its corner. */
    float shift = MAX(
        0, (node->hangs_below || !count ? 0 : -MIN(node->above, parts[0]->structure.vertices->node->above)) -
               least);
    float breadth = count ? starts[count - 1] + shift : 0;
    for (uint32_t i = 0; i < count; i++) {
        Rect bounds = parts[i]->bounds;
        Position corner = node->hangs_below
                              ? (Position){starts[i] + shift,
                                           node->height + node->below + PART_GAP_DOWN + MIN(breadth / 16, 50)}
                              : (Position){node->width + PART_GAP_ACROSS, starts[i] + shift};
        parts[i]->origin = (Position){corner.x - bounds.x, corner.y - bounds.y};
        vertex->extent = rect_union(vertex->extent, rect_moved(bounds, parts[i]->origin));
    }
}

static void measure_block(Plan *plan, Block *block) {
    Structure *structure = &block->structure;
    for (uint32_t i = 0; i < structure->count; i++) hang_parts(plan, block, &structure->vertices[i]);
    const LayoutNode *owner = block->hook ? &plan->layout->nodes[block->hook->from] : NULL;
    arrange(structure,
            plan->wrap_width - (owner && !owner->hangs_below ? owner->width + PART_GAP_ACROSS : 0));
    for (const Vertex *vertex = structure->vertices; vertex < structure->vertices + structure->count;
         vertex++) {

        block->bounds = rect_union(block->bounds, rect_moved(vertex->extent, vertex->at));
        if (vertex->node->heading_width > 0)
            block->heading_width += vertex->node->heading_width + HEADING_GAP;
    }
}

/* ---- The page ---- */

static bool is_stray(const Block *block) {
    return block->structure.count == 1 && block->structure.vertices[0].node->is_stray;
}

static int compare_blocks(const void *first, const void *second) {
    const Block *a = *(Block *const *)first, *b = *(Block *const *)second;
    if (is_stray(a) != is_stray(b)) return is_stray(a) ? 1 : -1;
    return a->rank != b->rank ? (a->rank < b->rank ? -1 : 1) : (int)(a - b);
}

/* It must have been placed by then. */
static const Block *find_near(const Plan *plan, const Block *block) {
    const LayoutNode *node = block->structure.vertices[0].node->near;
    const Block *near = node ? plan->block_of[node - plan->layout->nodes] : NULL;
    while (near && near->hook) near = plan->block_of[near->hook->from];
    return near && compare_blocks(&near, &block) < 0 ? near : NULL;
}

/* The page is in columns, each filled down to some height. */
typedef struct {
    float *heights;
    size_t count;
    float page_height;
} Skyline;

/* As high as it can go, and then as far left; or else as nearly below the one that it wants to be near. */
static Position find_room(const Skyline *skyline, const Block *block, size_t span) {
    Rect near = block->near ? rect_moved(block->near->bounds, block->near->origin) : (Rect){0};
    Position best = {0}, wanted = {is_stray(block) ? rect_center(near).x - block->bounds.width / 2 : near.x,
                                   rect_bottom(near)};
    float least = INFINITY;
    for (size_t column = 0; column + span <= skyline->count; column++) {
        if (column && !block->near && skyline->heights[column] >= skyline->heights[column - 1]) continue;
        Position corner = {(float)column * SKYLINE_UNIT, 0};
        for (size_t i = column; i < column + span; i++) corner.y = MAX(corner.y, skyline->heights[i]);
        float cost = block->near ? position_distance(corner, wanted) : corner.y;
        if (corner.y + block->bounds.height > skyline->page_height) cost += COST_OF_OVERFLOW;
        if (cost < least) best = corner;
        least = MIN(least, cost);
    }
    return best;
}

/* At the layout's scale. Gives the height without the strays. */
static float pack(Layout *layout, Block **blocks, uint32_t count) {
    size_t columns = (size_t)((layout->page_width / layout->scale + BLOCK_GAP_ACROSS) / SKYLINE_UNIT) + 1;
    g_autofree float *heights = g_new0(float, columns);
    Skyline skyline = {heights, columns, layout->page_height / layout->scale};
    float settled_height = layout->width = layout->height = 0;
    for (uint32_t i = 0; i < count; i++) {
        Rect bounds = blocks[i]->bounds;
        size_t span = MIN(columns, (size_t)((bounds.width + BLOCK_GAP_ACROSS) / SKYLINE_UNIT) + 1);
        Position corner = find_room(&skyline, blocks[i], span);
        for (size_t j = 0; j < span; j++)
            heights[(size_t)(corner.x / SKYLINE_UNIT) + j] = corner.y + bounds.height + BLOCK_GAP_DOWN;
        blocks[i]->origin = (Position){corner.x - bounds.x, corner.y - bounds.y};
        layout->width = MAX(layout->width, corner.x + bounds.width);
        layout->height = MAX(layout->height, corner.y + bounds.height);
        if (!is_stray(blocks[i])) settled_height = layout->height;
    }
    return settled_height;
}

static void fit_page(Layout *layout, Block **blocks, uint32_t count) {
    bool may_grow = false;
    for (uint32_t i = 0; i < layout->node_count; i++)
        may_grow |= layout->nodes[i].fan > 0 && layout->nodes[i].fan != ANY_NUMBER;
    for (layout->scale = LARGEST_SCALE;; layout->scale *= SCALE_RATIO) {
        float width = layout->page_width / layout->scale, height = layout->page_height / layout->scale;
        float needed =
            pack(layout, blocks, count) +
            (may_grow && layout->scale > WRAPPING_SCALE ? STRAY_ROOM / (layout->scale > 1 ? 1 : 2) : 0);
        bool fits = layout->width <= width + SKYLINE_UNIT && MAX(needed, layout->height) <= height;
        if (fits) return;
        if (layout->scale * SCALE_RATIO < layout->least_scale) break;
    }
    /* What must be panned anyway had better be readable. */
    if (layout->least_scale < SCALE_RATIO) layout->scale /= SCALE_RATIO * SCALE_RATIO;
    pack(layout, blocks, count);
}

/* `room` is what is left for headings: from where the next may begin, as far as it may be moved right. */
static void settle(Plan *plan, const Block *block, Position origin, Rect *room) {
    for (uint32_t i = 0; i < block->structure.count; i++) {
        const Vertex *vertex = &block->structure.vertices[i];
        LayoutNode *node = vertex->node;
        node->rect = (Rect){origin.x + vertex->at.x, origin.y + vertex->at.y, node->width, node->height};
        if (node->heading_width > 0) {
            float x = clamp(origin.x + block->bounds.x, room->x, rect_right(*room));
            node->heading = (Rect){x, room->y, node->heading_width, HEADING_HEIGHT};
            *room = (Rect){x + node->heading_width + HEADING_GAP, room->y, rect_right(*room) - x, 0};
        }
        size_t index = (size_t)(node - plan->layout->nodes);
        for (uint32_t j = plan->first_link[index]; j < plan->first_link[index + 1]; j++) {
            const Block *part = plan->block_of[plan->layout->links[j].to];
            if (part->hook == &plan->layout->links[j])
                settle(plan, part, (Position){node->rect.x + part->origin.x, node->rect.y + part->origin.y},
                       room);
        }
    }
}

static float wrap_width(const Layout *layout) {
    float area = 0;
    for (const LayoutNode *node = layout->nodes; node < layout->nodes + layout->node_count; node++)
        area += 1.6F * node->width * (node->above + node->height + node->below);
    float scale = WRAPPING_SCALE;
    while (area * scale * scale > layout->page_width * layout->page_height && scale > layout->least_scale)
        scale *= SCALE_RATIO;
    return layout->page_width / scale;
}

void layout_run(Layout *layout) {
    uint32_t count = layout->node_count, top_count = 0;
    layout->page_width = MAX(layout->page_width, 1);
    layout->page_height = MAX(layout->page_height, 1);
    Plan plan = {layout, .wrap_width = wrap_width(layout)};
    plan.blocks = ARENA_NEW(&plan.arena, Block, count + 1);
    plan.block_of = ARENA_NEW(&plan.arena, Block *, count + 1);
    plan.vertex_of = ARENA_NEW(&plan.arena, Vertex *, count + 1);
    plan.first_link = ARENA_NEW(&plan.arena, uint32_t, count + 1);
    find_structures(&plan);
    find_arcs(&plan);
    choose_hooks(&plan);

    Block **tops = ARENA_NEW(&plan.arena, Block *, count + 1);
    for (Block *block = plan.blocks; block < plan.blocks + plan.block_count; block++) {
        if (block->hook) continue;
        measure_block(&plan, tops[top_count++] = block);
        Rect heading = {block->bounds.x, block->bounds.y - HEADING_HEIGHT,
                        MAX(0, block->heading_width - HEADING_GAP), HEADING_HEIGHT};
        block->bounds = rect_union(block->bounds, heading);
    }
    for (uint32_t i = 0; i < top_count; i++) tops[i]->near = find_near(&plan, tops[i]);
    qsort(tops, top_count, sizeof(Block *), compare_blocks);
    fit_page(layout, tops, top_count);
    for (uint32_t i = 0; i < top_count; i++) {
        Rect bounds = rect_moved(tops[i]->bounds, tops[i]->origin);
        bounds.width = MAX(0, bounds.width + HEADING_GAP - tops[i]->heading_width);
        settle(&plan, tops[i], tops[i]->origin, &bounds);
    }
    arena_clear(&plan.arena);
}
