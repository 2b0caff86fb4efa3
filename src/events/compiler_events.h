/* The events of mixed mode. None of these is sent with -Xint. */
#pragma once

#include "events/event_parts.h"

/* The top frame's method has just been optimised. Later calls run the result; if that starts at a loop, this
 * frame goes on in it at once. */
typedef struct {
    Step step;
    MethodId method; /* the result */
} CompileEvent;

/* How often a method that can be stepped has been called, and has come to the head of a loop. Each count
 * stops once it has passed the threshold. */
typedef struct {
    MethodId method;
    uint32_t calls, loops;
} HeatEvent;

/* In place of `method`, for one that the optimiser has made. Tail: its class file, whose provenance names the
 * methods that it was made from (see compiler/provenance.h). */
typedef struct {
    MethodId id;
    uint32_t number; /* of the compilation */
    bool is_stepped; /* then it is sent at once; otherwise only before a frame of it */
} CompiledEvent;

typedef struct {
    uint32_t threshold;
    uint32_t method_count; /* the library's included */
    uint64_t code_size;
    bool inlines, does_escape_analysis, eliminates_allocations, eliminates_locks;
} CodeCacheEvent;

/* ---- Their fields: see event_parts.h ---- */

/* clang-format off */
#define FIELDS_OF_COMPILE(F) STEP_FIELDS(F) F(method, ANY_VALUE)
#define FIELDS_OF_HEAT(F) F(method, ANY_VALUE) F(calls, ANY_VALUE) F(loops, ANY_VALUE)
#define FIELDS_OF_COMPILED(F) F(id, ANY_VALUE) F(number, ANY_VALUE) F(is_stepped, true)
#define FIELDS_OF_CODE_CACHE(F) \
    F(threshold, INT32_MAX) F(method_count, ANY_VALUE) F(code_size, MOST_BYTES) F(inlines, true) \
    F(does_escape_analysis, true) F(eliminates_allocations, true) F(eliminates_locks, true)
/* clang-format on */
