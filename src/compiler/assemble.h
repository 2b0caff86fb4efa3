/* Turns a finished body into a class file. */
#pragma once

#include "compiler/pool.h"

enum { NO_SLOT = UINT16_MAX };

typedef struct {
    Body *body;
    Pool *pool;
    uint16_t *slots; /* the real one for each of the body's local slots, or NO_SLOT if nothing uses it */
    uint32_t slot_count;
} Assembly;

/* The method's own slots stay where they are. The fields of replaced objects follow, and then the slots of
 * each inlined call, above those of its caller. */
void assembly_place_locals(Assembly *assembly);

/* Gives each instruction its address too. NULL if a jump would be too long. */
GByteArray *assembly_encode(Assembly *assembly);

/* The whole class file, or NULL if the method does not fit into one. */
GByteArray *assembly_write(Assembly *assembly);
