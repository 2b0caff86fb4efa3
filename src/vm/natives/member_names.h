/* A MemberName is how java.lang.invoke names a field or a method to the VM. */
#pragma once

#include "vm/loading/class.h"

/* `asked` is the kind of call that is wanted. It becomes a direct one where there is no choice of method. */
void member_name_set_method(Vm *vm, Ref member_name, const Method *method, ReferenceKind asked);

int32_t member_name_flags(const Method *method);

/* Fills in the `name` and the `type` of an object, which a stack walk leaves for later. */
MUST_CHECK bool member_name_expand(Thread *thread, Handle object, const Method *method);
