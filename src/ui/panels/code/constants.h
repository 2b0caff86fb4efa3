/* The run-time constant pool, whose entries turn from symbolic to resolved. */
#pragma once

#include "ui/widgets/widgets.h"

/* The pool in one row, for a class's card: a dot for each symbolic reference, filled once it is resolved. */
void draw_constant_dots(Scene *scene, Rect area, const ModelClass *class);

/* One entry as a row: its number, kind and meaning, and whether it is resolved. */
void draw_constant_entry(Scene *scene, Rect rect, const ModelClass *class, uint16_t index);

/* The entry of the current instruction, or else of the last one before it that has one: so an entry is still
 * in sight just after it has been resolved. */
uint16_t latest_constant_entry(const Scene *scene);

bool constant_is_unresolved(const ModelClass *class, uint32_t index);
unsigned count_symbolic_constants(const ModelClass *class, bool only_resolved);

/* "5 of 12 resolved". */
const char *describe_resolution(Scene *scene, const ModelClass *class);

const char *constant_pool_help(void);
