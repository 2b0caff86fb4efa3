/* A box with wrapped text that can be edited. */
#pragma once

#include "ui/widgets/widgets.h"

#define TEXT_AREA_LINE 19.0F

typedef struct {
    const char *text;
    const char *hint;   /* which stands in for no text */
    const TextBox *box; /* while it has the keyboard; otherwise NULL */
    Action action;      /* of a click, whose index is then the place in the text */
    const char *label;  /* for a shell's control */
} TextArea;

/* Cuts as much off the top of `rest` as its text needs, and returns that. */
Rect take_text_area(Scene *scene, Rect *rest, const TextArea *area);
