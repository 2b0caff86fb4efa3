/* HotSpot's helpful message for a NullPointerException (JEP 358), such as
 * `Cannot read field "next" because "list.head" is null`. */
#pragma once

#include "vm/types.h"

/* For the instruction at `pc`. NULL if that cannot have thrown one by itself. Free it with g_free. */
char *null_message(Method *method, uint16_t pc);
