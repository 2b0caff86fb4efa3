/* A box with one line of text that is being typed. */
#pragma once

#include "ui/widgets/widgets.h"

/* The end of a long text is what stays in sight. `hint` stands in for none, and may be NULL. */
void text_field(Scene *scene, Rect box, const GString *text, const char *hint, bool has_focus);
