/* WebAssembly cannot switch its stack, so Binaryen's Asyncify rewrites the functions that may be on it when a
 * fiber is left: they return one by one and save their locals, and are later called again to restore them.
 *
 * Entering a fiber is an ordinary call, and leaving it unwinds no further than that call. So no call from
 * JavaScript is ever suspended. make/web/never_suspended.txt lists the functions that are not rewritten. */
#include "platform/fiber.h"

#include <emscripten/stack.h>

/* C's stack in memory, which holds only the variables whose address is taken. */
#define LARGEST_STACK (512 * KB)

/* The engine's own stack holds the rest. It cannot be measured, and a worker's may be 500 KB. So the room
 * that is told of is less than there is: the VM keeps 256 KB of it in hand, and the remainder bounds the
 * depth. */
#define TOLD_STACK ((256 + 48) * KB)

typedef struct {
    uint8_t *next, *end;
} SavedLocals;

#define ASYNCIFY(name) __attribute__((import_module("asyncify"), import_name(#name))) void asyncify_##name
ASYNCIFY(start_unwind)(SavedLocals *locals);
ASYNCIFY(stop_unwind)(void);
ASYNCIFY(start_rewind)(SavedLocals *locals);
ASYNCIFY(stop_rewind)(void);

void _emscripten_stack_restore(uintptr_t pointer);

/* The saved locals grow up from the bottom of its memory, and the stack down from the top. */
struct Fiber {
    uint8_t *memory;
    size_t size;
    SavedLocals locals;
    uintptr_t stack_pointer;
    bool is_suspended;
    void (*body)(void *data);
    void *data;
};

static Fiber *running; /* the innermost */
static Fiber *leaving; /* it may be one further out */

Fiber *fiber_new(size_t stack_size, void (*body)(void *data), void *data) {
    enum { ALIGNMENT = 16 };
    size_t size = MIN(stack_size, LARGEST_STACK) / ALIGNMENT * ALIGNMENT;
    uint8_t *memory = aligned_alloc(ALIGNMENT, size);
    if (!memory) return NULL;
    Fiber *fiber = g_new(Fiber, 1);
    *fiber = (Fiber){memory, size, .stack_pointer = (uintptr_t)memory + size, .body = body, .data = data};
    return fiber;
}

void fiber_free(Fiber *fiber) {
    if (fiber) free(fiber->memory);
    g_free(fiber);
}

/* Asyncify does not rewrite the two functions that call it, so they must not be inlined. */

static NEVER_INLINE void run_until_suspended(Fiber *fiber) {
    Fiber *outer = running;
    uintptr_t outer_stack = emscripten_stack_get_current();
    running = fiber;
    _emscripten_stack_restore(fiber->stack_pointer);
    if (fiber->is_suspended) asyncify_start_rewind(&fiber->locals);
    fiber->body(fiber->data);
    asyncify_stop_unwind();
    _emscripten_stack_restore(outer_stack);
    running = outer;
}

/* It is called a second time when the stack has been rewound. */
static NEVER_INLINE void suspend_running(void) {
    Fiber *fiber = running;
    fiber->is_suspended = !fiber->is_suspended;
    if (fiber->is_suspended) {
        fiber->stack_pointer = emscripten_stack_get_current();
        fiber->locals = (SavedLocals){fiber->memory, (uint8_t *)fiber->stack_pointer};
        asyncify_start_unwind(&fiber->locals);
    } else {
        asyncify_stop_rewind();
    }
}

void fiber_enter(Fiber *fiber) {
    for (run_until_suspended(fiber); leaving != fiber; run_until_suspended(fiber)) suspend_running();
}

void fiber_leave(Fiber *fiber) {
    leaving = fiber;
    suspend_running();
}

size_t fiber_stack_left(const Fiber *fiber) {
    size_t used = (uintptr_t)fiber->memory + fiber->size - emscripten_stack_get_current();
    return used < TOLD_STACK ? TOLD_STACK - used : 0;
}
