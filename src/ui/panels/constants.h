/* The run-time constant pool, whose entries turn from symbolic to resolved. */
#pragma once

#include "ui/panels/widgets.h"

/* The pool in one row, for a class's card: a dot for each symbolic reference, filled once it is resolved. */
void draw_constant_dots(Scene *scene, Rect area, const ModelClass *class);

/* "5 of 12 resolved". */
const char *describe_resolution(Scene *scene, const ModelClass *class);

const char *constant_pool_help(void);
