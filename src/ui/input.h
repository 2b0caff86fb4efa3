/* What the user does, free of any window system, so that a test can make it up. */
#pragma once

#include "ui/widgets/picture.h"

typedef enum {
    INPUT_KEY,
    INPUT_TEXT,        /* typed or pasted */
    INPUT_COMPOSITION, /* what an input method has so far; it replaces the last */
    INPUT_MOVE,
    INPUT_LEAVE,
    INPUT_PRESS,
    INPUT_SECOND_PRESS, /* of the right button */
    INPUT_RELEASE,
    INPUT_WHEEL,
    INPUT_ACTION, /* asked for by a control of the shell's own */
} InputKind;

typedef struct {
    InputKind kind;
    uint32_t key;      /* see actions.h */
    const char *text;  /* UTF-8 */
    Position position; /* of a move or a press, in pixels */
    float notches;     /* how far the wheel has turned towards the user */
    Action action;
} Input;

/* Pointing, scrolling and editing change the view at once. Anything else is returned as an action to carry
 * out. `picture` is the one on show, at `scale` pixels to a layout unit. */
Action input_interpret(Input input, View *view, const Picture *picture, float scale);

/* Lets a feature take an input before it gets its usual meaning: a row of the table in input.c. True if it
 * has taken it; `action` is ACTION_NONE unless it sets another. */
typedef bool InputFilter(Input input, View *view, const Picture *picture, Action *action);

/* For the filter of an open form with one line of text. It takes all keys and text, and Enter is `enter`. */
bool input_edit_field(Input input, View *view, GString *field, ActionKind enter, Action *action);
