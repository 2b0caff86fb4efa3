/* The field or the array element that the next instruction reads or writes. */
#pragma once

#include "model/state/values.h"

typedef struct {
    Location place; /* LOCATION_NONE for other instructions, and before it throws or loads the class */
    bool writes;
    const ModelField *field; /* NULL for an element */
    Value value;             /* what the place holds now */
} Access;

Access model_next_access(const Model *model);
