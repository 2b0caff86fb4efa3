#include "app/page/pointer.h"

#include "app/page/content.h"

#define TAP_SLACK 8.0F     /* layout units */
#define NOTCH_LENGTH 60.0F /* how far a notch of the wheel scrolls */
#define LONGEST_TAP 0.45   /* seconds */

#define INPUTS(...) ((Inputs){{__VA_ARGS__}, sizeof((Input[]){__VA_ARGS__}) / sizeof(Input)})
#define NO_INPUTS ((Inputs){.count = 0})

static Input at(InputKind kind, Position position) {
    return (Input){.kind = kind, .position = position};
}

static Input scroll_by(float distance) {
    return (Input){.kind = INPUT_WHEEL, .notches = distance / NOTCH_LENGTH};
}

static Inputs click_at(Position position) {
    return INPUTS(at(INPUT_PRESS, position), at(INPUT_RELEASE, position), at(INPUT_LEAVE, position));
}

/* ---- A finger ---- */

/* What lies where the finger came down. */
typedef struct {
    ActionKind action;
    bool is_diagram;
} Touched;

static Touched touched_at(Front front, Position position) {
    PlacedPicture top = {.picture = front.picture};
    for (size_t i = 0; i < G_N_ELEMENTS(front.sides); i++) {
        PlacedPicture side = front.sides[i];
        if (side.picture &&
            rect_contains(rect_moved(draw_list_group(side.picture->list, 0)->rect, side.origin), position))
            top = side;
    }
    if (!top.picture) return (Touched){ACTION_NONE, false};
    position = (Position){position.x - top.origin.x, position.y - top.origin.y};
    return (Touched){picture_action_at(top.picture, position).kind,
                     rect_contains(top.picture->viewport.area, position)};
}

static Inputs touch_down(Touch *touch, ActionKind touched) {
    bool is_handle = touched == ACTION_DRAG_TIMELINE || touched == ACTION_DRAG_SCROLL;
    touch->state = is_handle ? TOUCH_DRAGS : TOUCH_RESTS;
    return INPUTS(at(is_handle ? INPUT_PRESS : INPUT_MOVE, touch->start));
}

/* The pointer stays where the finger came down, so one pane scrolls however far it goes. */
static Inputs touch_move(Touch *touch, Position position, bool is_on_diagram, float scale) {
    if (touch->state == TOUCH_DRAGS) return INPUTS(at(INPUT_MOVE, position));
    if (touch->state == TOUCH_RESTS && position_distance(position, touch->start) > TAP_SLACK * scale)
        touch->state = is_on_diagram ? TOUCH_DRAGS : TOUCH_SCROLLS;
    if (touch->state == TOUCH_DRAGS) return INPUTS(at(INPUT_PRESS, touch->start), at(INPUT_MOVE, position));
    if (touch->state != TOUCH_SCROLLS) return NO_INPUTS;
    float distance = (touch->last.y - position.y) / scale;
    touch->last = position;
    return INPUTS(scroll_by(distance));
}

static Inputs touch_up(Touch *touch, ActionKind touched, bool is_quick) {
    TouchState state = touch->state;
    touch->state = TOUCH_NONE;
    Position start = touch->start;
    if (state != TOUCH_RESTS) return INPUTS(at(INPUT_RELEASE, start), at(INPUT_LEAVE, start));
    if (!is_quick) return NO_INPUTS;
    if (touched != ACTION_NONE) return click_at(start);
    return INPUTS(at(INPUT_PRESS, start), at(INPUT_RELEASE, start), at(INPUT_MOVE, start));
}

static Inputs touch_inputs(Touch *touch, const cJSON *message, Position position, Front front, float scale) {
    const char *event = message_text(message, "event");
    double time = message_number(message, "time");
    if (g_str_equal(event, "down")) *touch = (Touch){.start = position, .last = position, .start_time = time};
    Touched touched = touched_at(front, position_scale(touch->start, 1 / scale));
    if (g_str_equal(event, "down")) return touch_down(touch, touched.action);
    if (g_str_equal(event, "move")) return touch_move(touch, position, touched.is_diagram, scale);
    if (g_str_equal(event, "leave")) return NO_INPUTS; /* it follows each lifting, and the help has to stay */
    return touch_up(touch, touched.action,
                    g_str_equal(event, "up") && time - touch->start_time < LONGEST_TAP);
}

/* ---- Any pointer ---- */

Inputs pointer_inputs(Touch *touch, const cJSON *message, Front front, float scale) {
    Position position = {(float)message_number(message, "x") * scale,
                         (float)message_number(message, "y") * scale};
    if (message_flag(message, "isTouch")) return touch_inputs(touch, message, position, front, scale);
    const char *event = message_text(message, "event");
    if (g_str_equal(event, "click")) return click_at(position);
    if (g_str_equal(event, "wheel"))
        return INPUTS(at(INPUT_MOVE, position), scroll_by((float)message_number(message, "distance")));
    return INPUTS(at(g_str_equal(event, "move")     ? INPUT_MOVE
                     : g_str_equal(event, "down")   ? INPUT_PRESS
                     : g_str_equal(event, "second") ? INPUT_SECOND_PRESS
                     : g_str_equal(event, "leave")  ? INPUT_LEAVE
                                                    : INPUT_RELEASE,
                     position));
}
