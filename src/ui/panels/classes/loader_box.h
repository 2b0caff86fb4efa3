/* One class loader in the tree, with its share of metaspace and the classes that it has defined. */
#pragma once

#include "ui/panels/classes/topic.h"

#define LOADER_TITLE_HEIGHT 32.0F

typedef struct {
    const ModelLoader *loader;
    bool is_brief;    /* only its title */
    bool has_asked;   /* the request has passed through it, and waits for its parent */
    bool has_missed;  /* the request has been to it in vain */
    size_t most_rows; /* of classes */
} LoaderLook;

float loader_box_height(Scene *scene, const Topic *topic, LoaderLook look, float width);
void draw_loader_box(Scene *scene, const Topic *topic, LoaderLook look, Rect rect);
