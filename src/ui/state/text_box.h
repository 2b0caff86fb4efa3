/* Text that is being edited, with a caret and a selection. */
#pragma once

#include "ui/state/actions.h"

enum { KEY_DELETE = 0x7f };

typedef struct {
    GString *text;
    size_t caret, anchor; /* in bytes; what lies between them is selected */
    const char *label;    /* for a shell that has a field of its own */
} TextBox;

static inline size_t text_box_start(const TextBox *box) {
    return MIN(box->caret, box->anchor);
}

static inline size_t text_box_end(const TextBox *box) {
    return MAX(box->caret, box->anchor);
}

/* With the caret at its end. */
void text_box_assign(TextBox *box, const char *text);

/* With `selects`, the anchor stays. */
void text_box_move(TextBox *box, size_t caret, bool selects);

/* Puts what has been typed or pasted in place of the selection. It may be any bytes, with any line ends. */
void text_box_insert(TextBox *box, const char *text, bool has_lines);

/* Carries out a key that moves within the line, selects or erases. False for any other. */
bool text_box_press(TextBox *box, uint32_t key);
