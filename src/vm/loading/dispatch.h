/* Which method a name means (JVMS 5.4.3.3), and which one a call selects for its receiver (JVMS 5.4.6). */
#pragma once

#include "vm/loading/class.h"

/* Sets the class's ancestors, its vtable and its itables. */
void dispatch_build_tables(Class *class);

/* Looks in the class, its superclasses and its superinterfaces. */
Method *class_find_method(const Class *class, const char *name, const char *descriptor);
Field *class_find_field(const Class *class, const char *name, const char *descriptor);

/* The method that runs when `resolved` is called on an instance of `receiver`. NULL with an exception. */
MUST_CHECK Method *dispatch_select(Thread *thread, const Class *receiver, Method *resolved);

/* The same for invokespecial in `caller`, whose reference names the class `named`. */
MUST_CHECK Method *dispatch_select_special(Thread *thread, const Class *caller, const Class *named,
                                           Method *resolved);

/* Whether no subclass can override it. */
static inline bool method_is_fixed(const Method *method) {
    return method->access & (ACC_PRIVATE | ACC_FINAL | ACC_STATIC) || method->holder->access & ACC_FINAL ||
           method->name[0] == '<';
}
