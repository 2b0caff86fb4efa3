#include "ui/camera_input.h"

#define ZOOM_PER_NOTCH 1.15F
#define ZOOM_PER_KEY 1.3F
#define PAN_PER_KEY 120.0F
#define LEAST_DRAG 4.0F /* less is a click with an unsteady hand */

static bool zoom_for(ActionKind kind, DiagramState *state, const Viewport *viewport) {
    if (kind != ACTION_NEARER && kind != ACTION_FURTHER) return false;
    diagram_zoom(state, viewport, kind == ACTION_NEARER ? ZOOM_PER_KEY : 1 / ZOOM_PER_KEY,
                 rect_center(viewport->area));
    return true;
}

static bool pan_for(uint32_t key, DiagramState *state, const Viewport *viewport) {
    static const Position ways[] = {{-1, 0}, {1, 0}, {0, 1}, {0, -1}};
    uint32_t index = key - (KEY_SHIFT | KEY_RIGHT);
    if (index < G_N_ELEMENTS(ways)) diagram_pan(state, viewport, position_scale(ways[index], PAN_PER_KEY));
    return index < G_N_ELEMENTS(ways);
}

/* What is pressed in the diagram is clicked only when it is let go of, since a drag may begin anywhere. */
static bool press(View *view, const Picture *picture) {
    DiagramState *state = &view->diagram;
    Action pressed = picture_action_at(picture, view->pointer.position);
    if (zoom_for(pressed.kind, state, &picture->viewport)) return true;
    bool is_of_diagram = pressed.kind == ACTION_ASK || pressed.kind == ACTION_UNFOLD;
    state->is_pressed = is_of_diagram && rect_contains(picture->viewport.area, view->pointer.position);
    state->grip = view->pointer.position;
    state->is_dragged = false;
    if (state->is_pressed) view->input.is_typing = false;
    return state->is_pressed;
}

static bool drag(DiagramState *state, const Viewport *viewport, Position pointer) {
    state->is_dragged |= position_distance(state->grip, pointer) >= LEAST_DRAG;
    if (!state->is_dragged) return false;
    diagram_pan(state, viewport, (Position){pointer.x - state->grip.x, pointer.y - state->grip.y});
    state->grip = pointer;
    return true;
}

bool filter_camera(Input input, View *view, const Picture *picture, Action *action) {
    DiagramState *state = &view->diagram;
    const Viewport *viewport = &picture->viewport;
    Position pointer = view->pointer.position;
    bool was_pressed = state->is_pressed;
    if (input.kind == INPUT_RELEASE) state->is_pressed = false;
    if (rect_is_empty(viewport->area)) return false;
    switch (input.kind) {
    case INPUT_KEY:
        return pan_for(input.key, state, viewport) || zoom_for(action_for_key(input.key), state, viewport);
    case INPUT_ACTION: return zoom_for(input.action.kind, state, viewport);
    case INPUT_PRESS: return press(view, picture);
    case INPUT_MOVE: return was_pressed && drag(state, viewport, pointer);
    case INPUT_RELEASE:
        if (was_pressed && !state->is_dragged) *action = picture_action_at(picture, state->grip);
        return was_pressed;
    case INPUT_WHEEL:
        if (view->shows_keys || !rect_contains(viewport->area, pointer)) return false;
        diagram_zoom(state, viewport, powf(ZOOM_PER_NOTCH, -input.notches), pointer);
        return true;
    default: return false;
    }
}
