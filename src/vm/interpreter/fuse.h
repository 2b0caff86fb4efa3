/* The fused form of a method (see instruction.h). Nothing that a program or a viewer can see depends on
 * whether a method has one. */
#pragma once

#include "vm/types.h"

/* Says how long the method has to run in the exact form until it is fused, or fused again. */
void method_reset_fuse_countdown(Method *method);

/* Fuses the method as it is linked by now. An earlier fused form stays valid, since frames may wait in it. */
void method_fuse(Method *method);
