/* Loader constraints (JVMS 5.3.4). The verifier compares types by name. So where code of one loader uses a
 * field or a method of another, both loaders must always agree on each name in its descriptor. */
#pragma once

#include "vm/loading/class.h"

/* Each throws LinkageError if a constraint would be broken. */
MUST_CHECK bool constraints_add_for_field(Thread *thread, const Class *user, const Field *field);
MUST_CHECK bool constraints_add_for_method(Thread *thread, const Class *user, const Class *named,
                                           const Method *method);

/* Before `loader` comes to know `class` by its name. */
MUST_CHECK bool constraints_check(Thread *thread, const Loader *loader, const Class *class);

/* For each method of the class that overrides or implements one of another loader's. */
MUST_CHECK bool constraints_add_overrides(Thread *thread, const Class *class);
