/* Refuses a class file of more than LARGEST_CLASS_FILE bytes, with a ClassFormatError. */
#pragma once

#include "vm/types.h"

/* `name` may be NULL. */
MUST_CHECK bool size_limit_check_class(Thread *thread, const char *name, size_t size);

/* The JDK's loaders read a file or a jar's entry into an array that they keep doubling, however large the
 * entry claims or turns out to be. So they are stopped when they ask for too long an array. */
MUST_CHECK bool size_limit_check_array(Thread *thread, size_t length);
