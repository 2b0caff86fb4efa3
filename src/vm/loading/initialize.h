/* Linking (JVMS 5.4) and initialisation (JVMS 5.5). */
#pragma once

#include "vm/loading/class.h"

/* Does nothing unless the class is the user's. */
void class_take_step(Thread *thread, const Class *class, ClassStage stage);

MUST_CHECK bool class_link(Thread *thread, Class *class);

/* Succeeds at once if this very thread is initialising the class, and waits if another is. */
MUST_CHECK bool class_initialize(Thread *thread, Class *class);

/* A thread gets into a class's static method only once it may use the class, so that method never has to wait
 * for it, even while it is being initialised. */
static inline bool method_needs_no_init_check(const Method *method, const Class *class) {
    return class->state == CLASS_INITIALIZED || (method->holder == class && method->access & ACC_STATIC);
}
