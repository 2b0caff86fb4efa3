/* Where each field lies, by HotSpot's rules. */
#pragma once

#include "vm/types.h"

/* Of a field or an element whose descriptor begins with this letter. */
uint32_t layout_size_of(const Vm *vm, char letter);

/* Sets the offsets of the instance fields, and all that follows from them. */
void layout_fields(const Vm *vm, Class *class);

/* Static fields go into the mirror, after those of java.lang.Class. */
void layout_statics(const Vm *vm, Class *class);
