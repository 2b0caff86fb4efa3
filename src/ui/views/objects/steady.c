/* While a structure is half rebuilt, it is laid out by the links that it had when it was last whole. So its
 * nodes stay where they are and only the arrows change, until it has a shape again.
 *
 * The recent writes are played again to find that moment. A structure is broken by one that splits it or
 * makes two links lead to one node, as long as some piece then hangs from local variables alone. It is whole
 * when that has been undone. It has also come to rest if the method that split it has returned, or if the
 * program goes on adding to it. */
#include "ui/views/objects/diagram.h"

#define NOT_BROKEN SIZE_MAX

enum { MOST_PASSING_SHARES = 2 };

typedef struct {
    int32_t heads;       /* nodes to which no link leads */
    int32_t loose_heads; /* of those, the ones that no object and no static field holds */
    int32_t shares;      /* links to a node beyond the first */
} Shape;

/* One for each figure. All but `link_count` is kept up only for the one that represents a set of nodes that
 * are, or have been, linked. */
typedef struct Cluster Cluster;
struct Cluster {
    Cluster *representative;
    int32_t link_count;
    bool is_anchored, has_ghost, has_grown;
    Shape shape, whole; /* the latter when it was last whole */
    size_t broken_at;   /* the index of a rewiring */
    int32_t shares_when_broken;
};

/* ---- Rewirings ---- */

static Entry *entry_at(const Diagram *diagram, const Figure *figure, const Relink *relink) {
    FOR_EACH_ENTRY(entry, figure)
        if (entry->place.object == relink->holder &&
            place_offset(diagram->model, entry->place) == relink->offset)
            return entry;
    return NULL;
}

void diagram_find_rewirings(Diagram *diagram) {
    const Changes *changes = diagram->changes;
    for (size_t i = 0; changes && i < changes->relinks->len; i++) {
        const Relink *relink = changes_relink(changes, i);
        Figure *holder = diagram_find(diagram, relink->holder),
               *from = diagram_find(diagram, relink->old_target);
        if (holder && holder->merged_into) holder = holder->merged_into;
        Entry *entry = holder ? entry_at(diagram, holder, relink) : NULL;
        if (!entry || entry->kind == ENTRY_ROW) continue;
        if (from &&
            (entry->kind == ENTRY_FORWARD ? from->family != holder->family
                                          : library_is_value(from->object) && !diagram->state.shows_sharing))
            from = NULL;
        Rewiring rewiring = {relink, holder, entry, from, NULL};
        g_array_append_val(diagram->rewirings, rewiring);
    }
    for (size_t i = diagram->rewirings->len; i-- > 0;) {
        Rewiring *rewiring = diagram_rewiring(diagram, i);
        rewiring->to = rewiring->entry->laid_target;
        rewiring->entry->laid_target = rewiring->from;
    }
    for (size_t i = 0; i < diagram->rewirings->len; i++)
        diagram_rewiring(diagram, i)->entry->laid_target = diagram_rewiring(diagram, i)->entry->target;
}

/* ---- Clusters ---- */

static Cluster *cluster_of(Cluster *clusters, const Figure *figure) {
    Cluster *cluster = &clusters[figure->number];
    while (cluster->representative != cluster)
        cluster = cluster->representative = cluster->representative->representative;
    return cluster;
}

static Shape shape_sum(Shape a, Shape b) {
    return (Shape){a.heads + b.heads, a.loose_heads + b.loose_heads, a.shares + b.shares};
}

static void join(Cluster *into, Cluster *other) {
    if (into == other) return;
    other->representative = into;
    into->shape = shape_sum(into->shape, other->shape);
    into->whole = shape_sum(into->whole, other->whole);
    into->whole.heads--;
    into->has_ghost |= other->has_ghost;
    into->shares_when_broken += other->shares_when_broken;
    into->broken_at = MIN(into->broken_at, other->broken_at);
    into->has_grown = into->broken_at != NOT_BROKEN;
}

/* Counts a link in, or with -1 out. */
static void count_link(Cluster *clusters, const Figure *holder, const Figure *target, int32_t sign) {
    if (!target || target == holder) return;
    Cluster *own = &clusters[target->number];
    join(cluster_of(clusters, holder), cluster_of(clusters, target));
    Shape *shape = &cluster_of(clusters, holder)->shape;
    bool is_only_link = own->link_count + (sign > 0) == 1;
    own->link_count += sign;
    *shape = shape_sum(*shape,
                       is_only_link ? (Shape){-sign, own->is_anchored ? 0 : -sign, 0} : (Shape){0, 0, sign});
}

static void come_to_rest(Cluster *cluster) {
    cluster->whole = cluster->shape;
    cluster->broken_at = NOT_BROKEN;
    cluster->has_grown = false;
    cluster->shares_when_broken = 0;
}

static bool is_broken(const Cluster *cluster) {
    Shape now = cluster->shape, whole = cluster->whole;
    bool has_moved_on = (cluster->has_grown && now.shares <= cluster->shares_when_broken) ||
                        now.shares > whole.shares + MOST_PASSING_SHARES;
    return now.loose_heads > 0 && (now.heads > MAX(whole.heads, 1) || now.shares > whole.shares) &&
           !has_moved_on;
}

/* What is lost by the return must first be seen to fade. */
static void notice_return(const Diagram *diagram, Cluster *cluster, uint64_t step) {
    if (cluster->broken_at == NOT_BROKEN || cluster->shape.shares > cluster->whole.shares) return;
    if (cluster->has_ghost || !is_broken(cluster)) step = MIN(step, diagram->changes->line_start);
    if (diagram_rewiring(diagram, cluster->broken_at)->relink->returned_at <= step) come_to_rest(cluster);
}

/* They are as they were before the first rewiring. */
static Cluster *find_clusters(Diagram *diagram) {
    Cluster *clusters = ARENA_NEW(&diagram->arena, Cluster, diagram->figures->len);
    FOR_EACH_FIGURE(figure, diagram) {
        FOR_EACH_ENTRY(entry, figure)
            if (entry->target && !entry_is_link(entry)) clusters[entry->target->number].is_anchored = true;
    }
    FOR_EACH_FIGURE(figure, diagram) {
        Cluster *cluster = &clusters[figure->number];
        bool is_anchored = cluster->is_anchored || figure->is_static;
        *cluster = (Cluster){cluster,
                             0,
                             is_anchored,
                             figure->is_ghost,
                             .shape = {1, !is_anchored, 0},
                             .broken_at = NOT_BROKEN};
    }
    for (size_t i = diagram->rewirings->len; i-- > 0;)
        diagram_rewiring(diagram, i)->entry->laid_target = diagram_rewiring(diagram, i)->from;
    FOR_EACH_FIGURE(figure, diagram) {
        FOR_EACH_ENTRY(entry, figure) {
            if (entry->kind == ENTRY_FORWARD) count_link(clusters, figure, entry->laid_target, 1);
            entry->laid_target = entry->target;
        }
    }
    FOR_EACH_FIGURE(figure, diagram) come_to_rest(&clusters[figure->number]);
    return clusters;
}

/* The link that completes a rebuilding is shown among the old places, and the nodes glide a line later. */
static bool is_last_link(const Diagram *diagram, const Cluster *cluster, const Rewiring *rewiring) {
    uint64_t line_start = diagram->changes->line_start;
    return rewiring->relink->step >= line_start && cluster->broken_at != NOT_BROKEN &&
           diagram_rewiring(diagram, cluster->broken_at)->relink->step < line_start;
}

static void replay(const Diagram *diagram, Cluster *clusters, size_t index) {
    const Rewiring *rewiring = diagram_rewiring(diagram, index);
    notice_return(diagram, cluster_of(clusters, rewiring->holder), rewiring->relink->step);
    if (rewiring->to) notice_return(diagram, cluster_of(clusters, rewiring->to), rewiring->relink->step);
    count_link(clusters, rewiring->holder, rewiring->from, -1);
    count_link(clusters, rewiring->holder, rewiring->to, 1);
    Cluster *cluster = cluster_of(clusters, rewiring->holder);
    if (!is_broken(cluster)) {
        if (!is_last_link(diagram, cluster, rewiring)) come_to_rest(cluster);
    } else if (cluster->broken_at == NOT_BROKEN) {
        cluster->broken_at = index;
        cluster->shares_when_broken = cluster->shape.shares;
    }
}

/* A part that the last line has let go of stays for that line, since it may be about to be swapped. */
static bool keeps_part(const Diagram *diagram, const Rewiring *rewiring) {
    return !entry_is_link(rewiring->entry) && rewiring->entry->kind != ENTRY_NAMED &&
           rewiring->relink->step >= diagram->changes->line_start && rewiring->from &&
           !rewiring->from->referrer_count;
}

void diagram_steady(Diagram *diagram) {
    if (!diagram->rewirings->len) return;
    Cluster *clusters = find_clusters(diagram);
    for (size_t i = 0; i < diagram->rewirings->len; i++)
        if (diagram_rewiring(diagram, i)->entry->kind == ENTRY_FORWARD) replay(diagram, clusters, i);
    for (size_t i = diagram->rewirings->len; i-- > 0;) {
        const Rewiring *rewiring = diagram_rewiring(diagram, i);
        Cluster *cluster = cluster_of(clusters, rewiring->holder);
        notice_return(diagram, cluster, diagram->changes->step);
        if (rewiring->entry->kind == ENTRY_FORWARD ? i >= cluster->broken_at : keeps_part(diagram, rewiring))
            rewiring->entry->laid_target = rewiring->from;
    }
}
