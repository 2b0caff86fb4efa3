/* Access control (JVMS 5.4.4). A check that fails throws IllegalAccessError. */
#pragma once

#include "vm/loading/class.h"

MUST_CHECK bool access_check_class(Thread *thread, const Class *from, const Class *target);
MUST_CHECK bool access_check_supertype(Thread *thread, const Class *class, const Class *super);
MUST_CHECK bool access_check_field(Thread *thread, Class *from, const Field *field);
MUST_CHECK bool access_check_method(Thread *thread, Class *from, const Method *method);

/* The class itself if it names no host, or one that does not own it. May load a class. */
Class *class_nest_host(Thread *thread, Class *class);
