#include "platform/fiber.h"

#include "platform/memory.h"

#include <ucontext.h>

/* AddressSanitizer has to be told when the stack changes under it. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#define BEGIN_SWITCH(...) __sanitizer_start_switch_fiber(__VA_ARGS__)
#define END_SWITCH(...) __sanitizer_finish_switch_fiber(__VA_ARGS__)
#define FORGET_STACK(...) __asan_unpoison_memory_region(__VA_ARGS__)
#else
#define BEGIN_SWITCH(...)
#define END_SWITCH(...)
#define FORGET_STACK(...)
#endif

typedef struct {
    ucontext_t context;
    const void *stack; /* the one that it was last on, which may be that of a fiber within */
    size_t stack_size;
    void *sanitizer_state;
} Side;

struct Fiber {
    Side inside, outside;
    void *stack;
    size_t stack_size;
    void (*body)(void *data);
    void *data;
};

/* makecontext passes only ints, so the pointer comes in two halves. */
static void begin(unsigned high, unsigned low) {
    Fiber *fiber = (Fiber *)(uintptr_t)((uint64_t)high << 32 | low);
    END_SWITCH(NULL, &fiber->outside.stack, &fiber->outside.stack_size);
    fiber->body(fiber->data);
    g_assert_not_reached();
}

static void prepare(Fiber *fiber) {
    ucontext_t *context = &fiber->inside.context;
    getcontext(context);
    context->uc_stack = (stack_t){.ss_sp = fiber->stack, .ss_size = fiber->stack_size};
    uint64_t address = (uintptr_t)fiber;
    makecontext(context, (void (*)(void))begin, 2, (unsigned)(address >> 32), (unsigned)address);
}

Fiber *fiber_new(size_t stack_size, void (*body)(void *data), void *data) {
    void *stack = pages_reserve(stack_size);
    if (!stack) return NULL;
    Fiber *fiber = g_new(Fiber, 1);
    *fiber =
        (Fiber){.inside = {.stack = stack, .stack_size = stack_size}, .stack = stack, stack_size, body, data};
    prepare(fiber);
    return fiber;
}

void fiber_free(Fiber *fiber) {
    if (!fiber) return;
    FORGET_STACK(fiber->stack, fiber->stack_size);
    pages_release(fiber->stack, fiber->stack_size);
    g_free(fiber);
}

static void switch_sides(Side *from, Side *to) {
    volatile bool is_back = false;
    BEGIN_SWITCH(&from->sanitizer_state, to->stack, to->stack_size);
    getcontext(&from->context); /* returns a second time when the other side switches back */
    if (!is_back) {
        is_back = true;
        setcontext(&to->context);
    }
    END_SWITCH(from->sanitizer_state, &to->stack, &to->stack_size);
}

void fiber_enter(Fiber *fiber) {
    switch_sides(&fiber->outside, &fiber->inside);
}

void fiber_leave(Fiber *fiber) {
    switch_sides(&fiber->inside, &fiber->outside);
}

size_t fiber_stack_left(const Fiber *fiber) {
    return (size_t)((const char *)__builtin_frame_address(0) - (const char *)fiber->stack);
}
