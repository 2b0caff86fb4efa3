/* Between C's strings and Java's. Making a String may collect, and gives 0 with an exception if it fails. */
#pragma once

#include "vm/types.h"

/* From the JVM's modified UTF-8, as names and literals are. */
MUST_CHECK Ref string_new(Thread *thread, const char *text);
MUST_CHECK Ref string_literal(Thread *thread, const char *text); /* interned */

/* From text that comes from outside: standard UTF-8, with U+FFFD for what is not. */
MUST_CHECK Ref string_from_outside(Thread *thread, const char *text);

/* A String[] of such texts. A NULL among them gives null. */
MUST_CHECK Ref string_array_from_outside(Thread *thread, const char *const *texts, size_t count);

/* The UTF-16 code units, to be freed with g_free. */
uint16_t *string_units(const Vm *vm, Ref string, size_t *count);

/* In modified UTF-8, and in standard UTF-8. Each lasts until the scope closes, and is NULL for null. */
char *string_text(Thread *thread, Ref string);
char *string_for_outside(Thread *thread, Ref string);
