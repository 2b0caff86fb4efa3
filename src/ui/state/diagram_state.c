#include "ui/state/diagram_state.h"

#include "ui/state/view.h"

#define LEAST_SCALE 0.04F
#define MOST_SCALE 4.0F
#define KEPT_IN_SIGHT 60.0F

void diagram_pan(DiagramState *state, const Viewport *viewport, Position way) {
    if (!state->is_held) state->camera = viewport->camera;
    state->is_held = true;
    Position *origin = &state->camera.origin;
    float scale = state->camera.scale;
    origin->x = clamp(origin->x + way.x, MIN(0, KEPT_IN_SIGHT - viewport->width * scale),
                      viewport->area.width - KEPT_IN_SIGHT);
    origin->y = clamp(origin->y + way.y, MIN(0, KEPT_IN_SIGHT - viewport->height * scale),
                      viewport->area.height - KEPT_IN_SIGHT);
}

void diagram_zoom(DiagramState *state, const Viewport *viewport, float factor, Position centre) {
    Camera old = state->is_held ? state->camera : viewport->camera;
    state->is_held = true;
    state->camera = (Camera){clamp(old.scale * factor, LEAST_SCALE, MOST_SCALE), old.origin};
    Position reach = {centre.x - viewport->area.x - old.origin.x, centre.y - viewport->area.y - old.origin.y};
    diagram_pan(state, viewport, position_scale(reach, 1 - state->camera.scale / old.scale));
}

static void apply(View *view, Action action) {
    DiagramState *state = &view->diagram;
    if (action.kind == ACTION_INSIDES) state->shows_insides = !state->shows_insides;
    if (action.kind == ACTION_SHARING) state->shows_sharing = !state->shows_sharing;
    if (action.kind == ACTION_SHOW_ALL) state->shows_all = !state->shows_all;
    if (action.kind == ACTION_SHOW_ALL || action.kind == ACTION_FIT) state->is_held = false;
}

static void reset(View *view) {
    view->diagram.is_held = view->diagram.shows_all = false;
}

const ViewFeature diagram_feature = {.apply = apply, .reset = reset};
