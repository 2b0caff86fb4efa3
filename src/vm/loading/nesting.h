/* The InnerClasses attribute (JVMS 4.7.6), which says what the source said about a nested class. */
#pragma once

#include "vm/loading/class.h"

/* One row. The first three are constant-pool indexes, or 0. */
typedef struct {
    uint16_t inner, outer, simple_name, access;
} Nesting;

Reader nestings_open(const Class *class);
bool nestings_read(Reader *in, Nesting *row);

/* The class's own row. For a top-level class: no outer class, no simple name, and the access flags of the
 * file. */
Nesting class_nesting(const Class *class);

/* Whether that entry of the class's constant pool names the class itself. */
bool class_is_named_at(const Class *class, uint16_t index);

/* As Class.getModifiers() gives them. */
uint16_t class_modifiers(const Class *class);
