/* How a feature with state of its own plugs into the View: that state is one member of the View, and its
 * ViewFeature is one row of the table in view.c. */
#pragma once

#include "ui/state/actions.h"

typedef struct View View;

/* Any of these may be NULL. */
typedef struct {
    void (*init)(View *view); /* its state is all zero before */
    void (*clear)(View *view);
    void (*apply)(View *view, Action action); /* sees every action that view_apply does */
    bool (*close)(View *view);                /* for Esc; false if it has nothing open */
    void (*reset)(View *view);                /* see view_fold_all */
    bool (*takes_text)(const View *view);
} ViewFeature;
