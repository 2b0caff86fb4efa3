/* What the user has chosen for the diagram of objects, and where they look. */
#pragma once

#include "ui/draw/geometry.h"
#include "ui/state/feature.h"

typedef struct {
    float scale;
    Position origin; /* of the diagram, from the upper left corner of its panel's inside */
} Camera;

/* How a picture shows the diagram. */
typedef struct {
    Rect area; /* empty if it does not */
    Camera camera;
    float width, height; /* of the diagram, at a scale of 1 */
} Viewport;

typedef struct {
    bool shows_insides, shows_sharing, shows_all;
    bool is_held; /* otherwise the camera fits the diagram, and follows the action */
    Camera camera;
    bool is_pressed, is_dragged;
    Position grip; /* where the pointer last was, while it drags */
} DiagramState;

/* These take hold of the camera. `centre` is in the picture, and stays where it is. */
void diagram_pan(DiagramState *state, const Viewport *viewport, Position way);
void diagram_zoom(DiagramState *state, const Viewport *viewport, float factor, Position centre);

extern const ViewFeature diagram_feature;
