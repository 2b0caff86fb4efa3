/* What the main thread does: it starts the JDK's class library, as HotSpot would, and then the program. */
#pragma once

#include "vm/types.h"

MUST_CHECK bool boot_class_library(Thread *thread);

/* The body of the main thread. */
void launch_program(Thread *thread);
