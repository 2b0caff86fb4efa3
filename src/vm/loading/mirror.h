/* A class's mirror is its java.lang.Class object. As in HotSpot, the static fields lie at the end of it. */
#pragma once

#include "vm/heap/object.h"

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
