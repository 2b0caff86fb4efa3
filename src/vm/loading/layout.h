/* Where each field lies, by HotSpot's rules. */
#pragma once

#include "vm/types.h"

/* Sets the instance fields' offsets, the instance size and the offsets of the references. */
void layout_fields(Class *class, bool keeps_references_close);

/* Sets the static fields' offsets. They follow the mirror's own fields, which end at `start`. */
void layout_statics(Class *class, uint32_t start);
