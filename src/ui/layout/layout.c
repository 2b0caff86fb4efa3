#include "ui/layout/layout.h"

#include "ui/layout/packing.h"
#include "ui/layout/structure.h"

#define PART_GAP_ACROSS 44.0F
#define PART_GAP_DOWN 14.0F
#define SIBLING_GAP_ACROSS 16.0F
#define SIBLING_GAP_DOWN 2.0F
#define BLOCK_GAP_ACROSS 44.0F
#define BLOCK_GAP_DOWN 16.0F
#define HEADING_HEIGHT 22.0F
#define HEADING_GAP 28.0F
#define SPARE_WIDTH 108.0F /* is kept free, so that a new node does not change the scale */
#define SPARE_HEIGHT 84.0F
#define LEAST_SCALE_WITH_SPARE 0.8F
#define PAGE_SLACK 5.0F /* how far a structure may reach into the right margin */
#define PACKING_UNIT 6.0F
#define LARGEST_SCALE 1.517F
#define SCALE_RATIO 0.87F /* the scale moves in steps, so that most changes leave it alone */
#define READABLE_SCALE 0.658F

enum { MOST_REARRANGED = 150 }; /* more nodes than this are arranged once, and not for each scale */

typedef struct Block Block;

/* A structure with all that hangs from it. */
struct Block {
    Structure structure;
    const LayoutLink *hook; /* by which it hangs, or NULL */
    Rect bounds;
    Position origin; /* of its vertices, from the upper left corner of its owner */
    uint64_t rank;   /* the lowest in it */
    float heading_width;
    PackedBox *box; /* NULL if it hangs */
};

typedef struct {
    Layout *layout;
    Arena arena;
    Block *blocks; /* in the order of their structures' ranks */
    uint32_t block_count;
    Block **block_of; /* these three by node */
    Vertex **vertex_of;
    uint32_t *first_link;
    Block **tops; /* those that hang from nothing, in the order of the packing's boxes */
    Packing packing;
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
            *plan->block_of[set] =
                (Block){{ARENA_NEW(&plan->arena, Vertex, sizes[set]), .arena = &plan->arena},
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
        to->oldest_referrer =
            to->referrer_count++ ? MIN(to->oldest_referrer, from->node->rank) : from->node->rank;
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
                const Vertex *target = plan->vertex_of[link->to];
                bool looks_in = target->referrer_count && target->oldest_referrer < owner->rank;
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
          least = INFINITY, spacing = plan->layout->spacing;
    for (uint32_t i = 0; i < most; i++) {
        const LayoutLink *link = &plan->layout->links[plan->first_link[index] + i];
        Block *part = plan->block_of[link->to];
        if (part->hook != link) continue;
        measure_block(plan, part);
        const Vertex *entry = plan->vertex_of[link->to];
        starts[count] = node->hangs_below
                            ? link->port.x - (entry->at.x + entry->node->width / 2 - part->bounds.x)
                            : link->port.y - (entry->at.y + entry->node->axis - part->bounds.y);
        sizes[count] = node->hangs_below ? part->bounds.width + SIBLING_GAP_ACROSS * spacing
                                         : part->bounds.height + SIBLING_GAP_DOWN;
        owner->heading_width += part->heading_width;
        parts[count++] = part;
    }
    const float *wanted = arena_copy(&plan->arena, starts, count * sizeof *starts);
    if (count) spread(starts, sizes, count, &plan->arena);
    for (uint32_t i = 0; i < count; i++) least = MIN(least, starts[i]);

    /* Parts must not push their owner away from its corner. */
    float shift = MAX(
        0, (node->hangs_below || !count ? 0 : -MIN(node->above, parts[0]->structure.vertices->node->above)) -
               least);
    float slant = 0; /* how far the furthest part is from its port */
    for (uint32_t i = 0; i < count; i++) slant = MAX(slant, fabsf(starts[i] + shift - wanted[i]));
    for (uint32_t i = 0; i < count; i++) {
        Rect bounds = parts[i]->bounds;
        Position corner =
            node->hangs_below
                ? (Position){starts[i] + shift,
                             node->height + node->below + (PART_GAP_DOWN + MIN(slant / 10, 50)) * spacing}
                : (Position){node->width + PART_GAP_ACROSS * spacing, starts[i] + shift};
        parts[i]->origin = (Position){corner.x - bounds.x, corner.y - bounds.y};
        vertex->extent = rect_union(vertex->extent, rect_moved(bounds, parts[i]->origin));
    }
}

/* How much of a line its owners take up. */
static float indent_of(const Plan *plan, const Block *block) {
    float indent = 0;
    for (; block->hook; block = plan->block_of[block->hook->from]) {
        const LayoutNode *owner = &plan->layout->nodes[block->hook->from];
        if (!owner->hangs_below) indent += owner->width + PART_GAP_ACROSS * plan->layout->spacing;
    }
    return indent;
}

static void measure_block(Plan *plan, Block *block) {
    Structure *structure = &block->structure;
    structure->spacing = plan->layout->spacing;
    block->bounds = (Rect){0};
    block->heading_width = 0;
    for (uint32_t i = 0; i < structure->count; i++) hang_parts(plan, block, &structure->vertices[i]);
    arrange(structure, plan->layout->wrap_width - indent_of(plan, block));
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

static Block *top_of(const Plan *plan, Block *block) {
    while (block->hook) block = plan->block_of[block->hook->from];
    return block;
}

static void list_tops(Plan *plan) {
    Packing *packing = &plan->packing;
    plan->tops = ARENA_NEW(&plan->arena, Block *, plan->block_count + 1);
    for (Block *block = plan->blocks; block < plan->blocks + plan->block_count; block++) {
        Block *top = top_of(plan, block);
        top->rank = MIN(top->rank, block->rank);
        if (top == block) plan->tops[packing->count++] = block;
    }
    qsort(plan->tops, packing->count, sizeof(Block *), compare_blocks);
    packing->boxes = ARENA_NEW(&plan->arena, PackedBox, packing->count + 1);
    for (uint32_t i = 0; i < packing->count; i++) {
        const LayoutNode *near = plan->tops[i]->structure.vertices[0].node->near;
        packing->boxes[i].is_stray = is_stray(plan->tops[i]);
        packing->boxes[i].near = near ? top_of(plan, plan->block_of[near - plan->layout->nodes])->box : NULL;
        plan->tops[i]->box = &packing->boxes[i];
    }
}

static float in_packing_units(float length) {
    return ceilf(length / PACKING_UNIT) * PACKING_UNIT;
}

static void arrange_all(Plan *plan, float wrap_width) {
    Layout *layout = plan->layout;
    layout->wrap_width = wrap_width;
    if (layout->remeasure) layout->remeasure(layout->context);
    for (uint32_t i = 0; i < plan->packing.count; i++) {
        Block *top = plan->tops[i];
        measure_block(plan, top);
        Rect heading = {top->bounds.x, top->bounds.y - HEADING_HEIGHT,
                        MAX(0, top->heading_width - HEADING_GAP), HEADING_HEIGHT};
        top->bounds = rect_union(top->bounds, heading);
        top->box->width = in_packing_units(top->bounds.width + BLOCK_GAP_ACROSS * layout->spacing);
        top->box->height = in_packing_units(top->bounds.height + BLOCK_GAP_DOWN * layout->spacing);
    }
}

static bool may_grow(const Layout *layout) {
    for (uint32_t i = 0; i < layout->node_count; i++)
        if (layout->nodes[i].fan) return true;
    return false;
}

static float first_scale(const Layout *layout) {
    float scale = LARGEST_SCALE;
    while (scale > layout->most_scale) scale *= SCALE_RATIO;
    return scale;
}

static bool is_last_scale(const Layout *layout) {
    return layout->scale * SCALE_RATIO < layout->least_scale;
}

/* Whether all fits at the layout's scale. */
static bool pack(Plan *plan) {
    const Layout *layout = plan->layout;
    Packing *packing = &plan->packing;
    packing->width = in_packing_units((layout->page_width + PAGE_SLACK) / layout->scale +
                                      BLOCK_GAP_ACROSS * layout->spacing);
    packing->height =
        in_packing_units(layout->page_height / layout->scale + BLOCK_GAP_DOWN * layout->spacing);
    bool needs_spare = may_grow(layout) && layout->scale > LEAST_SCALE_WITH_SPARE && !is_last_scale(layout);
    packing->spare = needs_spare ? (PackedBox){SPARE_WIDTH, SPARE_HEIGHT, .is_stray = true} : (PackedBox){0};
    return pack_within_page(packing);
}

/* A line is wrapped only if it would otherwise be too small to read, and may then be larger. */
static bool fit_few(Plan *plan) {
    Layout *layout = plan->layout;
    for (layout->scale = first_scale(layout); layout->scale >= layout->wrapping_scale;
         layout->scale *= SCALE_RATIO) {
        arrange_all(plan, INFINITY);
        if (pack(plan)) return true;
        if (is_last_scale(layout)) break;
    }
    for (layout->scale = first_scale(layout);; layout->scale *= SCALE_RATIO) {
        if (layout->scale > layout->wrapping_scale * GAIN_OF_WRAPPING && !is_last_scale(layout)) continue;
        arrange_all(plan, layout->page_width / layout->scale);
        if (pack(plan)) return true;
        if (is_last_scale(layout)) break;
    }
    /* What must be panned anyway had better be readable. */
    layout->scale = clamp(READABLE_SCALE, layout->scale, layout->scale / (SCALE_RATIO * SCALE_RATIO));
    arrange_all(plan, layout->page_width / layout->scale);
    return pack(plan);
}

static bool fit_many(Plan *plan) {
    Layout *layout = plan->layout;
    float area = 0;
    for (const LayoutNode *node = layout->nodes; node < layout->nodes + layout->node_count; node++)
        area += 1.6F * node->width * (node->above + node->height + node->below);
    layout->scale = READABLE_SCALE;
    while (area * layout->scale * layout->scale > layout->page_width * layout->page_height &&
           !is_last_scale(layout))
        layout->scale *= SCALE_RATIO;
    arrange_all(plan, layout->page_width / layout->scale);
    for (layout->scale = first_scale(layout); !pack(plan); layout->scale *= SCALE_RATIO)
        if (is_last_scale(layout)) return false;
    return true;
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

void layout_run(Layout *layout) {
    uint32_t count = layout->node_count;
    layout->page_width = MAX(layout->page_width, 1);
    layout->page_height = MAX(layout->page_height, 1);
    Plan plan = {.layout = layout};
    plan.blocks = ARENA_NEW(&plan.arena, Block, count + 1);
    plan.block_of = ARENA_NEW(&plan.arena, Block *, count + 1);
    plan.vertex_of = ARENA_NEW(&plan.arena, Vertex *, count + 1);
    plan.first_link = ARENA_NEW(&plan.arena, uint32_t, count + 1);
    find_structures(&plan);
    find_arcs(&plan);
    choose_hooks(&plan);
    list_tops(&plan);
    if (!(count > MOST_REARRANGED ? fit_many : fit_few)(&plan)) pack_beyond_page(&plan.packing);

    layout->width = layout->height = 0;
    for (uint32_t i = 0; i < plan.packing.count; i++) {
        const Block *top = plan.tops[i];
        Position corner = top->box->at;
        Rect room = {corner.x, corner.y, MAX(0, top->bounds.width + HEADING_GAP - top->heading_width), 0};
        settle(&plan, top, (Position){corner.x - top->bounds.x, corner.y - top->bounds.y}, &room);
        layout->width = MAX(layout->width, corner.x + top->bounds.width);
        layout->height = MAX(layout->height, corner.y + top->bounds.height);
    }
    arena_clear(&plan.arena);
}
