/* The heap as a graph that can be read backwards: for each object, how many roots hold it and which objects
 * refer to it. A new reference is added to its target's list, but a lost one is taken off only when it is
 * next met there, so neither costs more than a constant. */
#pragma once

#include "model/state/model.h"

/* ---- References ---- */

/* All that one object keeps alive directly: the edges of the heap's graph. */

/* A reference is named by the word of its holder in which it lies, counted in REFERENCE_SIZEs. These two lie
 * nowhere: the first leads from an object to the custom loader of its class, and the second from such a
 * loader to a root of the VM's that goes with it, whose index is added. */
#define WORD_OF_LOADER 0U
#define WORD_OF_ROOT 0xc0000000U

typedef struct {
    uint32_t word;
    ObjectId target; /* never 0 */
    bool is_weak;
} Reference;

/* What is worth knowing in advance in order to read a model's objects quickly. */
typedef struct {
    const Model *model;
    GHashTable *owned_roots; /* a GArray of indexes by the ObjectId of a custom loader */
} Scanner;

/* It lasts until a custom loader or one of its roots comes or goes. */
Scanner scanner_for(const Model *model);
void scanner_clear(Scanner *scanner);

typedef void (*ReferenceVisitor)(void *context, Reference reference);

void scan_object(const Scanner *scanner, const ModelObject *object, ReferenceVisitor visit, void *context);

/* Only those that lie in these bytes of it. */
void scan_bytes(const Scanner *scanner, const ModelObject *object, uint64_t offset, uint64_t size,
                ReferenceVisitor visit, void *context);

/* The field at an offset, which may be a static one in a Class object; otherwise NULL. */
const ModelField *field_at(const Model *model, const ModelObject *holder, uint64_t offset);

/* The object of the loader that a root goes with, or 0 if it is a root in any case. */
ObjectId root_owner(const Model *model, const RootEvent *root);

/* The custom loader of the frame's class, which the frame keeps alive; or 0. */
static inline ObjectId frame_loader(const ModelFrame *frame) {
    const ModelLoader *loader = frame->method->owner->loader;
    return loader->kind == LOADER_CUSTOM ? loader->object : 0;
}

static inline uint32_t frame_slot_count(const ModelFrame *frame) {
    return (uint32_t)frame->local_count + frame->operand_count;
}

/* `slot` counts the locals first, then the operands. 0 if it holds no object. */
static inline ObjectId frame_reference(const ModelFrame *frame, uint32_t slot) {
    return model_slot_type(frame, slot) == SLOT_REF ? (ObjectId)frame->slots[slot] : 0;
}

/* ---- Graph ---- */

/* An index into the graph's nodes. 0 is none, and ROOTS stands for all the roots together. */
typedef uint32_t Node;
enum { ROOTS = 1, FIRST_OBJECT };

typedef struct {
    const ModelObject *object; /* NULL once it is gone */
    uint32_t root_count : 31;
    bool is_changed : 1;
    uint32_t first_edge; /* of those that lead here, or 0 */
} GraphNode;

typedef struct {
    Node holder : 31;
    bool is_weak : 1;
    uint32_t word;
    uint32_t next; /* to the same target, or 0 */
} Edge;

typedef struct {
    Scanner scanner;           /* a model may be moved, so whoever uses the graph tells this where it is */
    GArray *nodes, *edges;     /* of GraphNode and Edge */
    GArray *changed;           /* the Nodes that have gained or lost a root or a referrer */
    GPtrArray *stacks;         /* by thread, the roots that are counted */
    GArray *news;              /* what has been noted, and not yet read */
    Node scanned, first_later; /* the references of those in between have yet to be read */
    uint32_t most_parts;       /* nodes and edges, the stale ones included */
} Graph;

/* It has no edges until graph_scan_some has given true. That takes from `effort`, which counts objects. */
Graph *graph_new(const Model *model);
bool graph_scan_some(Graph *graph, size_t *effort);
void graph_free(Graph *graph);

/* Sees an event just before it is folded. False if the graph cannot follow it, or had better be made anew. */
MUST_CHECK bool graph_note(Graph *graph, const Event *event);

/* The same for going to another step. An object is about to be replaced by `saved`; either may be NULL.
 * Afterwards the stacks are read anew. */
MUST_CHECK bool graph_note_restoring(Graph *graph, const ModelObject *object, const ModelObject *saved);
void graph_note_all_stacks(Graph *graph);

/* Takes in what the events that were noted have done. */
void graph_catch_up(Graph *graph);
void graph_forget_changes(Graph *graph);

static inline GraphNode *graph_node(const Graph *graph, Node node) {
    return &g_array_index(graph->nodes, GraphNode, node);
}

static inline Edge *graph_edge(const Graph *graph, uint32_t edge) {
    return &g_array_index(graph->edges, Edge, edge);
}

/* 0 if there is no such object. */
static inline Node graph_find(const Graph *graph, ObjectId id) {
    const ModelObject *object = id ? model_heap_find(&graph->scanner.model->heap, id) : NULL;
    return object ? object->node : 0;
}

/* Whether that word of the holder refers to the target. */
bool graph_refers(const Graph *graph, Node holder, uint32_t word, Node target);

/* The first edge to `target` that still exists, from the one that `link` names on; or 0. Start with the
 * node's `first_edge`, and go on with that edge's `next`. */
uint32_t graph_next_edge(Graph *graph, Node target, uint32_t *link);
