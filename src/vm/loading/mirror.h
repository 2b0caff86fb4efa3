/* A class's mirror is its java.lang.Class object. As in HotSpot, the static fields lie at the end of it. */
#pragma once

#include "vm/heap/access.h"

MUST_CHECK bool mirror_create(Thread *thread, Class *class);

/* Sets a reference field of java.lang.Class. */
void mirror_set(Vm *vm, const Class *class, const char *field, Ref value);

/* Modules are defined after the first classes. This gives those classes theirs. */
void mirrors_adopt_modules(Vm *vm);

/* A Class[] of these classes, or of a method descriptor's parameter types. 0 with an exception. */
MUST_CHECK Ref mirrors_of(Thread *thread, Class *const *classes, size_t count);
MUST_CHECK Ref mirrors_of_parameters(Thread *thread, Loader *loader, const char *descriptor);

static inline Class *mirror_class(const Vm *vm, Ref mirror) {
    return class_by_id(vm, (ClassId)object_get_int(vm, mirror, vm->known.mirror_class));
}

/* That of an array is its elements'. 0 for the bootstrap loader's classes. */
Ref mirror_protection_domain(const Vm *vm, Class *class);

/* ---- Inner classes ---- */

/* The InnerClasses attribute (JVMS 4.7.6), which says what the source said about a nested class. */

/* One row. The first three are constant-pool indexes, or 0. */
typedef struct {
    uint16_t inner, outer, simple_name, access;
} Nesting;

Reader nestings_open(const Class *class);
bool nestings_read(Reader *in, Nesting *row);

/* The class's own row. For a top-level class: no outer class, no simple name, and the file's flags. */
Nesting class_nesting(const Class *class);

/* Whether that entry of the class's constant pool names the class itself. */
bool class_is_named_at(const Class *class, uint16_t index);

/* As Class.getModifiers() gives them. */
uint16_t class_modifiers(const Class *class);
