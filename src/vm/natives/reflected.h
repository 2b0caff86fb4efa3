/* Between the VM's members and the objects of java.lang.reflect, which know theirs by class and `slot`. */
#pragma once

#include "vm/loading/class.h"

Field *reflected_field(const Vm *vm, Ref object);
Method *reflected_method(const Vm *vm, Ref object); /* a Method or a Constructor */

/* Each gives 0 with an exception if it fails. */
MUST_CHECK Ref reflect_field(Thread *thread, const Field *field);
MUST_CHECK Ref reflect_method(Thread *thread, const Method *method);

/* These give 0 also if there is no such attribute: a byte[] of its body, and the text of a Signature. */
Ref reflect_attribute(Thread *thread, const Class *holder, Bytes attributes, const char *name);
Ref reflect_signature(Thread *thread, const Class *holder, Bytes attributes);

/* Whether not even reflection may set it. */
bool field_is_trusted_final(const Field *field);
