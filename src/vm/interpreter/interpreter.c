/* Fetch, dispatch, execute. Each operation has a handler, listed in operations.h, which ends by jumping
 * straight to the next one. Every helper is inlined, so the Registers really are registers, and calls from
 * Java to Java stay inside one C function. The same handlers run both forms of a method (instruction.h). */
#include "vm/interpreter/interpreter.h"

#include "vm/interpreter/between_instructions.h"

/* clang-format off */

/* ---- A function for each handler, such as do_OP_iadd and do_OP_iadd_CONSTANT ---- */

#define DEFINE(handler, second_input, work) \
    static ALWAYS_INLINE Handler do_##handler(Registers *r) { \
        G_GNUC_UNUSED Slot *a = slot(r, r->ip->a), *b = (second_input); \
        return work; \
    }
#define ON(operation, work) DEFINE(operation, NULL, work)
#define ON_TWO(operation, work) \
    enum { operation##_CONSTANT = (operation) + WITH_CONSTANT }; \
    DEFINE(operation, slot(r, r->ip->b), work) \
    DEFINE(operation##_CONSTANT, &r->ip->value, work)
#include "vm/interpreter/operations.h"
#undef ON
#undef ON_TWO

/* ---- The loop ---- */

#define ON_TWO(operation, work) ON(operation, work) ON(operation##_CONSTANT, work)

/* Nearly always the compiler can tell which of the two jumps it is. */
#define GO_TO(handler) \
    if ((handler) == DO_DISPATCH) goto *r->ip->address; \
    goto *addresses[handler];

/* Gives the addresses of the handlers, followed by those of the pairs. Without a thread it does nothing else. */
static const void *const *run(Thread *thread) {
#define ON(operation, work) [operation] = &&on_##operation,
#define PAIR(first, second) &&on_##first##_and_##second,
    static const void *const addresses[] = {
#include "vm/interpreter/operations.h"
        [DO_FINISH] = &&finish,
        [HANDLER_COUNT - 1] = NULL,
#include "vm/interpreter/pairs.h"
    };
#undef ON
#undef PAIR
    if (!thread) return addresses;

    Registers registers = {.thread = thread, .vm = thread->vm}, *r = &registers;
    Handler next = resume(r);
    GO_TO(next)

#define ON(operation, work) \
    on_##operation: \
        next = do_##operation(r); \
        GO_TO(next)
#define PAIR(first, second) \
    on_##first##_and_##second: \
        next = do_##first(r); \
        if (G_UNLIKELY(next != DO_DISPATCH)) goto *addresses[next]; \
        next = do_##second(r); \
        GO_TO(next)
#include "vm/interpreter/operations.h"
#include "vm/interpreter/pairs.h"
#undef PAIR

finish:
    return addresses;
}

#define PAIR(first, second) {first, second},
static const struct {
    uint16_t first, second;
} pairs[] = {
#include "vm/interpreter/pairs.h"
};
/* clang-format on */

bool interpret(Thread *thread, Slot *result) {
    run(thread);
    *result = *thread->frame->top;
    return !thread->exception;
}

/* ---- Threading ---- */

static Handler handler_with_successor(const Instruction *instruction, const Instruction *end) {
    bool jumps = instruction->handler == OP_goto || instruction->handler == DO_INCREMENT_AND_GOTO;
    const Instruction *successor = jumps ? instruction_target(instruction) : instruction + 1;
    for (size_t i = 0; instruction_is_fused(instruction) && successor < end && i < G_N_ELEMENTS(pairs); i++)
        if (pairs[i].first == instruction->handler && pairs[i].second == successor->handler)
            return HANDLER_COUNT + i;
    return instruction->handler;
}

void interpreter_thread(Instruction *instructions, uint32_t count) {
    const void *const *addresses = run(NULL);
    for (Instruction *instruction = instructions; instruction < instructions + count; instruction++)
        if (instruction_is_fused(instruction) || instruction->address != addresses[DO_TRAP])
            instruction->address = addresses[handler_with_successor(instruction, instructions + count)];
}

void interpreter_set_trap(Instruction *exact, bool is_set) {
    exact->address = run(NULL)[is_set ? DO_TRAP : exact->handler];
}

bool interpreter_has_trap(const Instruction *exact) {
    return exact->address == run(NULL)[DO_TRAP];
}
