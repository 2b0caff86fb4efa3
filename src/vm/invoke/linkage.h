/* Resolving the dynamic kinds of constant (JVMS 5.4.3.5, 5.4.3.6). The JDK's MethodHandleNatives does the
 * work, bootstrap methods and all. The VM gathers the arguments and keeps the answer. */
#pragma once

#include "vm/interpreter/instruction.h"

/* A MethodType, MethodHandle or Dynamic entry. A primitive comes in its box. */
MUST_CHECK bool linkage_constant(Thread *thread, Class *class, uint16_t index, Ref *object);

/* An InvokeDynamic entry, or a reference to a polymorphic method. Does nothing if the site is linked. */
MUST_CHECK bool linkage_call_site(Thread *thread, Class *class, uint16_t index, CallSite *site);

/* ---- Signature-polymorphic methods ---- */

/* Signature-polymorphic methods (JVMS 2.9.3), which take whatever arguments the caller has.
 *
 * The JDK compiles each method handle into bytecode, and leaves the VM just two kinds of call. `invokeBasic`
 * goes on to the bytecode of the handle that it is called on. `linkToStatic` and its kin go on to the method
 * that their last argument names. Neither pushes a frame. */

/* The Method for calls of that name with exactly that descriptor, or NULL if the name is not polymorphic. */
Method *method_handles_find_polymorphic(Vm *vm, const Class *class, const char *name, const char *descriptor);

/* Whether it is one of the public ones, such as invokeExact, for which the JDK has to make a call site. */
bool method_handles_needs_linking(const Vm *vm, const Method *method);

/* Where a call of invokeBasic or linkTo... goes on to. NULL with an exception. */
MUST_CHECK Method *method_handles_redirect(Thread *thread, const Method *method, const Slot *arguments);

/* The method behind a resolved MemberName. */
Method *member_name_method(const Vm *vm, Ref member_name);
