/* Resolving the dynamic kinds of constant (JVMS 5.4.3.5, 5.4.3.6). The JDK's MethodHandleNatives does the
 * work, bootstrap methods and all. The VM gathers the arguments and keeps the answer. */
#pragma once

#include "vm/interpreter/instruction.h"

/* A MethodType, MethodHandle or Dynamic entry. A primitive comes in its box. */
MUST_CHECK bool linkage_constant(Thread *thread, Class *class, uint16_t index, Ref *object);

/* An InvokeDynamic entry, or a reference to a polymorphic method. Does nothing if the site is linked already.
 */
MUST_CHECK bool linkage_call_site(Thread *thread, Class *class, uint16_t index, CallSite *site);
