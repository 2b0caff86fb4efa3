/* Rooted trees of numbered nodes, which can be joined and split, and which tell a node's root in logarithmic
 * time however deep it lies: the link-cut trees of Sleator and Tarjan. Number 0 is no node. */
#pragma once

#include "base/common.h"

/* All zero is a tree of one node. */
typedef struct {
    uint32_t up, child[2];
} ForestNode;

/* `node` must be a root, and `parent` must lie in another tree. */
void forest_link(ForestNode *nodes, uint32_t node, uint32_t parent);

/* Makes `node` the root of a tree of its own, with all that hangs from it. */
void forest_cut(ForestNode *nodes, uint32_t node);

uint32_t forest_root(ForestNode *nodes, uint32_t node);
