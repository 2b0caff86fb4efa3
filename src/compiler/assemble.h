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

/* The whole class file, or NULL if the method does not fit into one. Fills in the slots, and gives each
 * instruction its address. */
GByteArray *assembly_write(Assembly *assembly);

/* Once it is written: the state at each guard that is left. It needs fresh facts. */
const FrameState *guards_describe(const Assembly *assembly, Arena *arena);
