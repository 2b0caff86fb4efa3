/* Whatever the picture asks to have typed is typed into a real field of the page, and the two are kept equal.
 */
#pragma once

#include "ui/state/view.h"

#define FIELD_LINE_END "↵" /* the page's field has one line */

typedef struct {
    const char *label; /* NULL while nothing takes text */
    const char *text;
    bool takes_tab;
} Field;

/* It lasts until the view changes. */
Field field_of(const View *view);
