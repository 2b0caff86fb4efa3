/* An object dominates another if every path from a root to that one goes through it. So what it dominates is
 * what would be freed with it.
 *
 * This is Lengauer and Tarjan's algorithm with path compression, which takes O(m log n) on any graph. A
 * vertex is an object's number in the order of a search in depth. Nothing recurses, since a list may have
 * millions of nodes, and each array is freed as early as it can be. */
#include "model/dump/dump.h"

typedef uint32_t Vertex;

typedef struct {
    uint32_t count;
    DumpIndex *object;
    Vertex *parent; /* in the search; once a vertex is processed, any processed ancestor or the next above */
    uint32_t *first_predecessor;
    Vertex *predecessors;
    Vertex *semi;
    Vertex *label;     /* before a vertex is processed: the first in its bucket, or 0 */
    Vertex *dominator; /* while a vertex is in a bucket: the next there */
    GArray *trail;
} Search;

enum { LOOKAHEAD = 8 };

/* A hash table's elements lie all over the heap, and the search would wait for the memory at each. */
static void prefetch(const Dump *dump, const Vertex *vertex_of, uint32_t edge) {
    DumpIndex far = dump_edge(dump, edge + LOOKAHEAD), near = dump_edge(dump, edge + LOOKAHEAD / 2);
    __builtin_prefetch(&vertex_of[far]);
    __builtin_prefetch(&dump->first_edge[far]);
    __builtin_prefetch(&g_array_index(dump->edges, DumpIndex, dump->first_edge[near]));
}

/* Gives each object's vertex, or 0. */
static Vertex *number_vertices(const Dump *dump, Search *search) {
    Vertex *vertex_of = g_new0(Vertex, dump->objects->len);
    g_autofree uint32_t *next_edge = g_new0(uint32_t, dump->objects->len);
    search->object = g_new0(DumpIndex, dump->objects->len);
    search->parent = g_new0(Vertex, dump->objects->len);
    search->count = 1;
    for (Vertex at = 0; dump_goes_on(dump, DUMP_NUMBERING, search->count, dump->objects->len);) {
        if (next_edge[at] == dump->first_edge[search->object[at] + 1]) {
            if (!at) break;
            at = search->parent[at];
            continue;
        }
        if (next_edge[at] + LOOKAHEAD < dump->first_edge[search->object[at] + 1])
            prefetch(dump, vertex_of, next_edge[at]);
        DumpIndex target = dump_edge(dump, next_edge[at]++);
        if (target == DUMP_ROOTS || vertex_of[target]) continue;
        search->parent[search->count] = at;
        at = vertex_of[target] = search->count++;
        search->object[at] = target;
        next_edge[at] = dump->first_edge[target];
    }
    return vertex_of;
}

/* Without the parents, which are known, and are most of them. */
static void list_predecessors(const Dump *dump, Search *search, const Vertex *vertex_of) {
    uint32_t *first = search->first_predecessor = g_new0(uint32_t, search->count + 1);
    uint64_t count = dump->objects->len;
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (DumpIndex holder = 0;
             holder < count && dump_goes_on(dump, DUMP_REVERSING, pass * count + holder, 2 * count);
             holder++) {
            Vertex from = vertex_of[holder];
            if (holder && !from) continue;
            for (uint32_t edge = dump->first_edge[holder]; edge < dump->first_edge[holder + 1]; edge++) {
                Vertex to = vertex_of[dump_edge(dump, edge)];
                if (!to || search->parent[to] == from) continue;
                if (pass == 0)
                    first[to]++;
                else
                    search->predecessors[--first[to]] = from;
            }
        }
        if (pass > 0) return;
        for (Vertex to = 1; to <= search->count; to++) first[to] += first[to - 1];
        search->predecessors = g_new(Vertex, first[search->count] + 1);
    }
}

/* Of the processed vertices from this one upwards, which are those above `current`, the one with the least
 * semidominator. */
static Vertex evaluate(const Search *search, Vertex vertex, Vertex current) {
    GArray *trail = search->trail;
    for (Vertex at = vertex; search->parent[at] > current; at = search->parent[at])
        g_array_append_val(trail, at);
    while (trail->len) {
        Vertex at = g_array_index(trail, Vertex, --trail->len), above = search->parent[at];
        if (search->semi[search->label[above]] < search->semi[search->label[at]])
            search->label[at] = search->label[above];
        search->parent[at] = search->parent[above];
    }
    return search->label[vertex];
}

static void empty_bucket(const Search *search, Vertex current) {
    for (Vertex vertex = search->label[current], next; vertex; vertex = next) {
        next = search->dominator[vertex];
        Vertex least = evaluate(search, vertex, current);
        search->dominator[vertex] = search->semi[least] < current ? least : current;
    }
}

static void process(const Search *search, Vertex current) {
    Vertex semi = search->parent[current];
    for (uint32_t i = search->first_predecessor[current]; i < search->first_predecessor[current + 1]; i++) {
        Vertex from = search->predecessors[i];
        Vertex candidate = from <= current ? from : search->semi[evaluate(search, from, current)];
        semi = MIN(semi, candidate);
    }
    search->semi[current] = semi;
    search->label[current] = current;
    search->dominator[current] = search->label[semi];
    search->label[semi] = current;
}

static void find_dominators(const Dump *dump, Search *search) {
    g_autofree Vertex *semi = search->semi = g_new0(Vertex, search->count);
    g_autofree Vertex *label = search->label = g_new0(Vertex, search->count);
    g_autoptr(GArray) trail = search->trail = g_array_new(false, false, sizeof(Vertex));
    Vertex *dominator = search->dominator = g_new0(Vertex, search->count);
    for (Vertex current = search->count - 1;
         current > 0 && dump_goes_on(dump, DUMP_DOMINATING, search->count - current, search->count);
         current--) {
        empty_bucket(search, current);
        process(search, current);
    }
    empty_bucket(search, 0);
    for (Vertex vertex = 1; vertex < search->count; vertex++)
        if (dominator[vertex] != semi[vertex]) dominator[vertex] = dominator[dominator[vertex]];
    g_free(search->parent);
    g_free(search->first_predecessor);
    g_free(search->predecessors);
}

/* Walks the dominator tree, and counts an instance only if none of its class is above it. */
static void sum_classes(const Dump *dump, const Search *search) {
    g_autofree Vertex *child = g_new0(Vertex, search->count), *sibling = g_new0(Vertex, search->count);
    g_autofree uint32_t *open = g_new0(uint32_t, dump->classes->len);
    for (Vertex vertex = search->count - 1; vertex > 0; vertex--) {
        sibling[vertex] = child[search->dominator[vertex]];
        child[search->dominator[vertex]] = vertex;
    }
    for (Vertex at = 0, done = 0;
         (at || child[0]) && dump_goes_on(dump, DUMP_SUMMING, done, search->count);) {
        Vertex next = child[at];
        if (next && next + LOOKAHEAD < search->count) {
            __builtin_prefetch(dump_object(dump, search->object[next + LOOKAHEAD]));
            __builtin_prefetch(&dump->retained[search->object[next + LOOKAHEAD]]);
        }
        DumpClass *class = dump_class_of(dump, search->object[next ? next : at]);
        if (next) {
            if (open[class->number]++ == 0) class->retained += dump_retained(dump, search->object[next]);
            child[at] = sibling[next];
            done++;
        } else {
            open[class->number]--;
        }
        at = next ? next : search->dominator[at];
    }
}

void dump_find_dominators(Dump *dump) {
    Search search = {0};
    Vertex *vertex_of = number_vertices(dump, &search);
    list_predecessors(dump, &search, vertex_of);
    g_free(vertex_of);
    find_dominators(dump, &search);

    dump->reachable_count = search.count - 1;
    dump->retained = g_new0(uint32_t, dump->objects->len);
    for (Vertex vertex = search.count - 1; vertex > 0; vertex--) {
        DumpIndex object = search.object[vertex];
        dump->retained[object] += dump->shallow[object];
        dump->retained[search.object[search.dominator[vertex]]] += dump->retained[object];
    }
    sum_classes(dump, &search);
    dump->dominator = g_new(DumpIndex, dump->objects->len);
    memset(dump->dominator, 0xFF, dump->objects->len * sizeof(DumpIndex));
    for (Vertex vertex = 1; vertex < search.count; vertex++)
        dump->dominator[search.object[vertex]] = search.object[search.dominator[vertex]];
    g_free(search.object);
    g_free(search.dominator);
}
