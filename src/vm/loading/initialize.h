/* Linking (JVMS 5.4) and initialisation (JVMS 5.5). */
#pragma once

#include "vm/loading/class.h"

/* Does nothing unless the class is the user's. */
void class_take_step(Thread *thread, const Class *class, ClassStage stage);

MUST_CHECK bool class_link(Thread *thread, Class *class);

/* Succeeds at once if this very thread is initialising the class, and waits if another is. */
MUST_CHECK bool class_initialize(Thread *thread, Class *class);
