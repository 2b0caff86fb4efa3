/* Each tree is split into paths, and each path is kept as a splay tree in the order of depth. `up` leads to
 * the parent in the splay tree or, from the top of one, to the node that the whole path hangs from. */
#include "model/reach/forest.h"

enum { SHALLOWER, DEEPER };

static int side_of(const ForestNode *nodes, uint32_t node) {
    return nodes[nodes[node].up].child[DEEPER] == node;
}

static bool is_top(const ForestNode *nodes, uint32_t node) {
    return nodes[nodes[node].up].child[side_of(nodes, node)] != node;
}

static void rotate(ForestNode *nodes, uint32_t node) {
    uint32_t parent = nodes[node].up, grandparent = nodes[parent].up;
    int side = side_of(nodes, node);
    uint32_t inner = nodes[node].child[!side];
    if (!is_top(nodes, parent)) nodes[grandparent].child[side_of(nodes, parent)] = node;
    if (inner) nodes[inner].up = parent;
    nodes[parent].child[side] = inner;
    nodes[parent].up = node;
    nodes[node].child[!side] = parent;
    nodes[node].up = grandparent;
}

static void splay(ForestNode *nodes, uint32_t node) {
    while (!is_top(nodes, node)) {
        uint32_t parent = nodes[node].up;
        if (!is_top(nodes, parent))
            rotate(nodes, side_of(nodes, node) == side_of(nodes, parent) ? parent : node);
        rotate(nodes, node);
    }
}

/* Makes one path of the way from the root to the node, with the node at the top of its splay tree. */
static void expose(ForestNode *nodes, uint32_t node) {
    for (uint32_t at = node, below = 0; at; below = at, at = nodes[at].up) {
        splay(nodes, at);
        nodes[at].child[DEEPER] = below;
    }
    splay(nodes, node);
}

void forest_link(ForestNode *nodes, uint32_t node, uint32_t parent) {
    splay(nodes, node);
    nodes[node].up = parent;
}

void forest_cut(ForestNode *nodes, uint32_t node) {
    expose(nodes, node);
    nodes[nodes[node].child[SHALLOWER]].up = 0;
    nodes[node].child[SHALLOWER] = 0;
}

uint32_t forest_root(ForestNode *nodes, uint32_t node) {
    expose(nodes, node);
    while (nodes[node].child[SHALLOWER]) node = nodes[node].child[SHALLOWER];
    splay(nodes, node);
    return node;
}
