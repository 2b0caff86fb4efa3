/* A C function with a stack of its own, which can be left at any depth and resumed there. */
#pragma once

#include "platform/basics.h"

typedef struct Fiber Fiber;

/* Whether a function is much slower for being one that may be on the stack when a fiber is left. */
#ifdef __wasm__
#define SUSPENDING_IS_COSTLY true
#else
#define SUSPENDING_IS_COSTLY false
#endif

/* NULL if there is no room for the stack. `body` never returns: its last act is to leave. */
MUST_CHECK Fiber *fiber_new(size_t stack_size, void (*body)(void *data), void *data);

/* Whatever the fiber was in the middle of is abandoned. */
void fiber_free(Fiber *fiber);

/* Runs the fiber until it calls fiber_leave. */
void fiber_enter(Fiber *fiber);
void fiber_leave(Fiber *fiber);

/* Asked from inside the fiber. */
size_t fiber_stack_left(const Fiber *fiber);
