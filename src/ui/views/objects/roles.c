/* Decides what each reference is for: which links give a structure its shape and which only lead back, and
 * which references are better named than drawn. */
#include "ui/views/objects/diagram.h"

enum {
    MOST_FIELDS = 4,
    LONGEST_REWIND = 48,
    LEAST_PAIRS = 3, /* that make a field a way back even if a quarter of the links are unanswered */

    HIGHEST_TOWER = 32,
    LEAST_INNER = 2, /* one may be a head that is being replaced */
};

#define FOR_EACH_NODE(node, diagram, of) \
    FOR_EACH_FIGURE(node, diagram)       \
        if ((node)->family == (of))

typedef struct {
    const ModelField *fields[MOST_FIELDS];
    uint32_t count;
} Fields;

/* ---- The way back. These read `laid_target`, which is wound back in time. ---- */

static Figure *follow(const Figure *node, const ModelField *field) {
    FOR_EACH_ENTRY(entry, node)
        if (entry->field == field && entry->kind == ENTRY_FORWARD) return entry->laid_target;
    return NULL;
}

static bool is_answered(const Figure *node, const Entry *link, const ModelField *back) {
    if (link->field != back) return follow(link->laid_target, back) == node;
    FOR_EACH_ENTRY(answer, link->laid_target)
        if (answer->kind == ENTRY_FORWARD && answer->field != back && answer->laid_target == node)
            return true;
    return false;
}

/* Whether that field mirrors all the other links, or with `is_lenient` most of them. */
static bool mirrors(const Diagram *diagram, const Family *family, const ModelField *back, bool is_lenient) {
    uint32_t answered = 0, unanswered = 0;
    FOR_EACH_NODE(node, diagram, family) {
        FOR_EACH_ENTRY(link, node) {
            const Figure *target = link->kind == ENTRY_FORWARD ? link->laid_target : NULL;
            if (target && target != node && target->is_explored)
                ++*(is_answered(node, link, back) ? &answered : &unanswered);
        }
        if (unanswered && !is_lenient) return false;
    }
    return is_lenient ? answered >= 2 * LEAST_PAIRS && answered >= 3 * unanswered : answered > 0;
}

/* The first node that was found has nothing behind it. In a ring, the way back mostly leads to older nodes.
 */
static int64_t backwardness(const Diagram *diagram, const Family *family, const ModelField *field) {
    int64_t score = 0;
    bool has_begun = false;
    FOR_EACH_NODE(node, diagram, family) {
        const Figure *target = follow(node, field);
        if (target) score += target->object->id < node->object->id ? 1 : -1;
        bool is_linked = false;
        FOR_EACH_ENTRY(entry, node) is_linked |= entry->kind == ENTRY_FORWARD && entry->laid_target;
        if (is_linked && !has_begun && !target) score += INT32_MAX;
        has_begun |= is_linked;
    }
    return score;
}

static const ModelField *choose_back(const Diagram *diagram, const Family *family, Fields fields,
                                     bool is_lenient) {
    const ModelField *back = NULL;
    for (uint32_t i = 0; i < fields.count; i++)
        if (mirrors(diagram, family, fields.fields[i], is_lenient) &&
            (!back || backwardness(diagram, family, fields.fields[i]) > backwardness(diagram, family, back)))
            back = fields.fields[i];
    return back;
}

/* Halfway through a change the links do not mirror each other, but shortly before they did. A tree that is
 * being rotated may have such a pair for a moment, but never all through. */
static const ModelField *find_back(const Diagram *diagram, const Family *family, Fields fields) {
    const ModelField *back = choose_back(diagram, family, fields, false);
    size_t at = diagram->rewirings->len;
    for (uint32_t rewound = 0; !back && at > 0 && rewound < LONGEST_REWIND;) {
        const Rewiring *rewiring = diagram_rewiring(diagram, --at);
        rewiring->entry->laid_target = rewiring->from;
        if (rewiring->holder->family != family) continue;
        back = choose_back(diagram, family, fields, false);
        rewound++;
    }
    for (; at < diagram->rewirings->len; at++)
        diagram_rewiring(diagram, at)->entry->laid_target = diagram_rewiring(diagram, at)->to;
    return back ? back : choose_back(diagram, family, fields, true);
}

/* ---- Other links that give no shape ---- */

static uint32_t *count_referrers(Diagram *diagram, const Family *family, const ModelField *through) {
    uint32_t *counts = ARENA_NEW(&diagram->arena, uint32_t, diagram->figures->len);
    FOR_EACH_NODE(node, diagram, family) {
        FOR_EACH_ENTRY(entry, node)
            if (entry->kind == ENTRY_FORWARD && entry->target && entry->target != node &&
                (!through || entry->field == through))
                counts[entry->target->number]++;
    }
    return counts;
}

/* A red-black tree often has one node in place of every null. It is made first, leads nowhere but perhaps to
 * a parent, and has a link to it for each other node. Only a new node still has nulls. */
static void find_sentinel(Diagram *diagram, const Family *family, Fields fields) {
    const Figure *sentinel = family->first;
    FOR_EACH_NODE(node, diagram, family)
        if (node->object->id < sentinel->object->id) sentinel = node;
    uint32_t others = 0, nulls = 0, links_in = 0, links_out = 0;
    FOR_EACH_NODE(node, diagram, family) {
        others += node != sentinel;
        FOR_EACH_ENTRY(entry, node) {
            if (entry->kind != ENTRY_FORWARD) continue;
            links_out += node == sentinel && entry->target && entry->target != sentinel;
            links_in += node != sentinel && entry->target == sentinel;
            nulls += node != sentinel && !entry->target;
        }
    }
    if (links_in < MAX(others, 2) || links_out > 1 || nulls > (links_in > others ? fields.count : 0)) return;
    FOR_EACH_NODE(node, diagram, family) {
        FOR_EACH_ENTRY(entry, node)
            if (entry->kind == ENTRY_FORWARD && (entry->target == sentinel || node == sentinel))
                entry->kind = ENTRY_SENTINEL;
    }
}

/* If one field strings all the nodes together, the other only crosses over. */
static const ModelField *find_crossing(Diagram *diagram, const Family *family, Fields fields) {
    const uint32_t *all = count_referrers(diagram, family, NULL),
                   *first = count_referrers(diagram, family, fields.fields[0]);
    uint32_t heads = 0, extra = 0;
    FOR_EACH_NODE(node, diagram, family) {
        if (first[node->number] > 1) return NULL;
        heads += !first[node->number];
        extra += all[node->number] - first[node->number];
    }
    return heads == 1 && extra >= 2 ? fields.fields[1] : NULL;
}

static int32_t height_of(const Figure *node) {
    int32_t height = 0;
    FOR_EACH_ENTRY(entry, node) height += entry->kind == ENTRY_FORWARD;
    return height;
}

/* Arrays of links whose lowest make a chain, while the others skip along it to nodes that are as high. One
 * node may be on its way in or out. */
static bool has_towers(Diagram *diagram, const Family *family) {
    uint32_t *lowest_links = ARENA_NEW(&diagram->arena, uint32_t, diagram->figures->len), shares = 0;
    const Figure *unchained = NULL;
    bool skips = false;
    FOR_EACH_NODE(node, diagram, family) {
        int32_t level = 0;
        FOR_EACH_ENTRY(entry, node) {
            if (entry->kind != ENTRY_FORWARD) continue;
            if (entry->index != level++ || *entry->field->descriptor != '[' || level > HIGHEST_TOWER)
                return false;
            if (entry->target && !entry->index) shares += lowest_links[entry->target->number]++ > 0;
        }
        skips |= level && level != height_of(family->first);
    }
    FOR_EACH_NODE(node, diagram, family) {
        FOR_EACH_ENTRY(entry, node) {
            const Figure *target = entry->kind == ENTRY_FORWARD && entry->index ? entry->target : NULL;
            if (!target || !target->is_explored) continue;
            if (height_of(target) <= entry->index ||
                (!lowest_links[target->number] && unchained && unchained != target))
                return false;
            if (!lowest_links[target->number]) unchained = target;
            skips |= lowest_links[target->number] > 0;
        }
    }
    return skips && shares <= 1;
}

/* ---- Families ---- */

static Fields link_fields(const Diagram *diagram, const Family *family) {
    Fields fields = {0};
    FOR_EACH_NODE(node, diagram, family) {
        FOR_EACH_ENTRY(entry, node) {
            uint32_t i = 0;
            while (i < fields.count && fields.fields[i] != entry->field) i++;
            if (entry->kind == ENTRY_FORWARD && entry->index < 0 && i == fields.count && i < MOST_FIELDS)
                fields.fields[fields.count++] = entry->field;
        }
    }
    return fields;
}

static void find_style(Diagram *diagram, Family *family) {
    Fields fields = link_fields(diagram, family);
    if (fields.count > 1 && !family->has_lists && !family->has_several_classes)
        find_sentinel(diagram, family, fields);
    if (fields.count + family->has_lists > 1) family->back = find_back(diagram, family, fields);
    if (!family->back && fields.count == 2 && !family->has_lists)
        family->back = find_crossing(diagram, family, fields);
    uint32_t widest = 0;
    FOR_EACH_NODE(node, diagram, family) {
        uint32_t fan = 0;
        FOR_EACH_ENTRY(entry, node) {
            if (entry->kind == ENTRY_SENTINEL && entry->field == family->back) entry->target = NULL;
            if (entry_is_link(entry) && entry->field == family->back) entry->kind = ENTRY_BACK;
            fan += entry_is_link(entry) && entry->kind != ENTRY_BACK;
            family->has_parts |= entry->kind == ENTRY_PART;
            family->has_links |= entry->kind == ENTRY_FORWARD && entry->target;
        }
        widest = MAX(widest, fan);
    }
    if (family->has_lists)
        family->style = has_towers(diagram, family) ? NODES_TOWERED : NODES_PLAIN;
    else
        family->style = widest > 1 ? NODES_FORKED : NODES_CHAINED;
    if (family->style != NODES_TOWERED) return;
    FOR_EACH_NODE(node, diagram, family) {
        FOR_EACH_ENTRY(entry, node)
            if (entry->kind == ENTRY_FORWARD && entry->index > 0) entry->kind = ENTRY_BACK;
    }
}

/* ---- Arrays and collections of nodes ---- */

/* A collection may hold a node twice while it moves it along. */
static bool has_other_referrers(const Figure *node, const Figure *container) {
    uint32_t own = 0;
    FOR_EACH_ENTRY(entry, container) own += entry->target == node;
    return node->referrer_count > own;
}

/* Buckets hold the heads of chains, and get arrows. A list of all the nodes, or a queue of some, only looks
 * into a structure that stands by itself. */
static void name_nodes(Figure *container, const uint32_t *links_to) {
    bool is_array = container->object->length >= 0 || container->is_opened;
    uint32_t inner = 0;
    FOR_EACH_ENTRY(entry, container) {
        const Figure *node = entry->target;
        if (node && node->family && !node->family->is_table)
            inner += links_to[node->number] || (!is_array && (has_other_referrers(node, container) ||
                                                              node->object->id < container->object->id));
    }
    FOR_EACH_ENTRY(entry, container) {
        const Family *family = entry->target ? entry->target->family : NULL;
        if (family && !family->is_table &&
            (inner >= (is_array ? LEAST_INNER : 1) || family->style == NODES_PLAIN))
            entry->kind = ENTRY_NAMED;
    }
}

/* A line of a table, or an object with parts of its own, needs the room to its right. */
static bool needs_column(const Entry *element) {
    const Figure *target = element->kind == ENTRY_PART ? element->target : NULL;
    if (!target || target->form != FORM_RECORD) return target && target->family && target->family->is_table;
    FOR_EACH_ENTRY(field, target)
        if (field->kind == ENTRY_PART) return true;
    return false;
}

/* It stands beside the oldest container that holds it. Arrows from any other would cross all the rest. */
static void name_what_stands_elsewhere(Diagram *diagram) {
    const Figure **owners = ARENA_NEW(&diagram->arena, const Figure *, diagram->figures->len + 1);
    for (int pass = 0; pass < 2; pass++) {
        FOR_EACH_FIGURE(container, diagram) {
            FOR_EACH_ENTRY(entry, container) {
                if (!figure_is_container(container) || container->merged_into || !needs_column(entry))
                    continue;
                const Figure **owner = &owners[entry->target->number];
                if (!*owner || container->object->id < (*owner)->object->id) *owner = container;
                if (pass == 1 && *owner != container) entry->kind = ENTRY_NAMED;
            }
        }
    }
}

static Figure *next_in_chain(const Figure *node) {
    FOR_EACH_ENTRY(entry, node)
        if (entry->kind == ENTRY_FORWARD) return entry->target;
    return NULL;
}

static bool heads_chain(const Figure *container, const Entry *entry) {
    const Family *family = entry->kind == ENTRY_PART ? entry->target->family : NULL;
    return container->form == FORM_COLUMN && family && family->style == NODES_CHAINED && !family->is_table;
}

/* While a hash table grows, its chains stand beside the new buckets as soon as those lead to them. */
static void name_what_has_moved(Diagram *diagram) {
    ObjectId *newest = ARENA_NEW(&diagram->arena, ObjectId, diagram->figures->len + 1);
    FOR_EACH_FIGURE(buckets, diagram) {
        FOR_EACH_ENTRY(entry, buckets) {
            for (const Figure *node = heads_chain(buckets, entry) ? entry->target : NULL;
                 node && newest[node->number] < buckets->object->id; node = next_in_chain(node))
                newest[node->number] = buckets->object->id;
        }
    }
    FOR_EACH_FIGURE(buckets, diagram) {
        FOR_EACH_ENTRY(entry, buckets)
            if (heads_chain(buckets, entry) && newest[entry->target->number] != buckets->object->id)
                entry->kind = ENTRY_NAMED;
    }
}

static void settle_container(Figure *container) {
    bool has_parts = false, has_names = false;
    FOR_EACH_ENTRY(entry, container)
        if (needs_column(entry)) container->form = FORM_COLUMN;
    FOR_EACH_ENTRY(entry, container) {
        has_parts |= entry->kind == ENTRY_PART;
        has_names |= entry->kind == ENTRY_NAMED;
        if (entry->kind != ENTRY_PART || container->form != FORM_COLUMN) continue;
        entry->target->is_in_column = true;
        if (entry->target->family) entry->target->family->is_in_buckets = true;
    }
    if (has_names && !has_parts && library_kind(container->object) != LIBRARY_MAP) container->form = FORM_ROW;
}

void diagram_find_roles(Diagram *diagram) {
    for (uint32_t i = 0; i < diagram->families->len; i++) find_style(diagram, diagram->families->pdata[i]);
    uint32_t *links_to = ARENA_NEW(&diagram->arena, uint32_t, diagram->figures->len + 1);
    FOR_EACH_FIGURE(figure, diagram) {
        FOR_EACH_ENTRY(entry, figure) {
            const Figure *target = entry->target;
            if (entry->kind == ENTRY_FORWARD && target && target != figure) links_to[target->number]++;
            if (entry->kind == ENTRY_PART && target->merged_into && target->merged_into->form != FORM_GRID)
                entry->kind = ENTRY_NAMED;
        }
    }
    FOR_EACH_FIGURE(figure, diagram)
        if (figure_is_container(figure) && !figure->merged_into) name_nodes(figure, links_to);
    name_what_stands_elsewhere(diagram);
    name_what_has_moved(diagram);
    FOR_EACH_FIGURE(figure, diagram)
        if (figure_is_container(figure) && !figure->merged_into) settle_container(figure);
}
