/* The events of mixed mode. None of these is sent with -Xint. */
#pragma once

#include "events/event_parts.h"

/* The top frame's method has just been optimised. Later calls run the result; if that starts at a loop, this
 * frame goes on in it at once. */
typedef struct {
    Step step;
    MethodId method; /* the result */
} CompileEvent;

/* Why optimised code is no longer entered. */
typedef enum { INVALID_NOT, INVALID_CLASS_LOADED, INVALID_OTHER_CLASS, INVALID_NULL } Invalidation;

/* The top frame stands at a guard that has failed. It becomes one interpreter frame for each call that is
 * inlined there, and one for the method itself. */
typedef struct {
    Step step;
    Invalidation reason;
    uint32_t object_count; /* that had been replaced by slots, and are now allocated after all */
} DeoptimiseEvent;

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

/* Follows `compiled` for a method that can be stepped, and comes again whenever it changes. The tail is empty
 * if there is no machine code. Otherwise it is a MachineListing (compiler/machine_listing.h), with big-endian
 * numbers:
 *
 *     the processor's name
 *     u4 count; for each instruction: u1 size, u1 note, u1 is_cold, u2 pc, its text
 *     u4 count; for each place: u2 pc, u2 slot, its text */
typedef struct {
    MethodId method;
    uint32_t size;
    Invalidation invalidation;
} MachineCodeEvent;

/* What a sampling profiler has seen in one stretch of steps. */
typedef struct {
    uint16_t samples, compiled_samples;
    uint16_t compilations, deoptimisations;
} SampledStretch;

enum { SAMPLED_STRETCHES = 64 };

/* Tail: the SampledStretches that are over, from step 0 on. When there are too many, each two become one. */
typedef struct {
    uint64_t stretch_steps;
} SamplesEvent;

typedef struct {
    uint32_t threshold;
    uint32_t method_count; /* the library's included */
    uint64_t code_size;
    bool inlines, does_escape_analysis, eliminates_allocations, eliminates_locks;
} CodeCacheEvent;

/* ---- Their fields: see event_parts.h ---- */

/* clang-format off */
#define FIELDS_OF_COMPILE(F) STEP_FIELDS(F) F(method, ANY_VALUE)
#define FIELDS_OF_DEOPTIMISE(F) STEP_FIELDS(F) F(reason, INVALID_NULL) F(object_count, ANY_VALUE)
#define FIELDS_OF_MACHINE_CODE(F) F(method, ANY_VALUE) F(size, INT32_MAX) F(invalidation, INVALID_NULL)
#define FIELDS_OF_SAMPLES(F) F(stretch_steps, MOST_STEPS / SAMPLED_STRETCHES)
#define FIELDS_OF_HEAT(F) F(method, ANY_VALUE) F(calls, ANY_VALUE) F(loops, ANY_VALUE)
#define FIELDS_OF_COMPILED(F) F(id, ANY_VALUE) F(number, ANY_VALUE) F(is_stepped, true)
#define FIELDS_OF_CODE_CACHE(F) \
    F(threshold, INT32_MAX) F(method_count, ANY_VALUE) F(code_size, MOST_BYTES) F(inlines, true) \
    F(does_escape_analysis, true) F(eliminates_allocations, true) F(eliminates_locks, true)
/* clang-format on */
