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

#define ON_TWO(operation, work) ON(operation, work) ON(operation##_CONSTANT, work)

/* ---- Handlers that may switch to another fiber. In WebAssembly they run outside the loop. ---- */

static ALWAYS_INLINE bool is_store(Handler handler) {
    Handler operation = handler % WITH_CONSTANT;
    return (operation >= OP_iastore && operation <= OP_sastore) ||
           (operation >= DO_PUT_BOOLEAN && operation <= DO_PUT_WIDE) ||
           (operation >= DO_PUT_STATIC_BOOLEAN && operation <= DO_PUT_STATIC_WIDE) ||
           operation == DO_DASTORE_LATEST || operation == DO_PUT_LATEST ||
 operation == DO_GET_REFERENT; /* whose barrier stores into a queue */
}

static ALWAYS_INLINE bool asks_for_help(Handler handler) {
    return handler == DO_LOOP || handler == DO_LOOK_UP || handler == DO_LINK || handler == DO_STUCK ||
           handler == DO_INVOKE_SLOWLY || handler == DO_UNWIND || handler == DO_TRAP_COUNT ||
           handler == DO_TRAP_FUSED || handler == DO_MACHINE_CODE;
}

/* A store that is watched is an event, which may have to wait for the viewer. */
static ALWAYS_INLINE bool runs_outside(const Registers *r, Handler handler) {
    return SUSPENDING_IS_COSTLY &&
           (asks_for_help(handler) || (is_store(handler) && G_UNLIKELY(r->vm->heap.store_watchers)));
}

static Handler run_outside(Registers *r, Handler handler) {
#define ON(operation, work) \
    case operation: \
        if (asks_for_help(operation) || is_store(operation)) return do_##operation(r); \
        break;
    switch (handler) {
#include "vm/interpreter/operations.h"
    }
#undef ON
    g_assert_not_reached();
}

/* ---- The loop ---- */

/* Nearly always the compiler can tell which of the two jumps it is. */
#define GO_TO(handler) \
    if ((handler) == DO_DISPATCH) goto *r->ip->address; \
    goto *addresses[handler];

#define RUN(handler, function) \
    if (runs_outside(r, handler)) { next = handler; goto leave; } \
    next = function(r);

/* Runs from `*handler` on, until that is DO_FINISH or one that runs outside. Gives the addresses of the handlers,
 * followed by those of the pairs. Without registers it does nothing else. */
static NEVER_INLINE const void *const *run_handlers(Registers *saved, Handler *handler) {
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
    if (!saved) return addresses;

    Registers registers = *saved, *r = &registers;
    Handler next = *handler;
    GO_TO(next)

#define ON(operation, work) \
    on_##operation: \
        RUN(operation, do_##operation) \
        GO_TO(next)
#define PAIR(first, second) \
    on_##first##_and_##second: \
        RUN(first, do_##first) \
        if (G_UNLIKELY(next != DO_DISPATCH)) goto *addresses[next]; \
        RUN(second, do_##second) \
        GO_TO(next)
#include "vm/interpreter/operations.h"
#include "vm/interpreter/pairs.h"
#undef PAIR

finish:
    *handler = DO_FINISH;
    return addresses;
leave:
    *saved = registers;
    *handler = next;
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
    Registers registers = {.thread = thread, .vm = thread->vm};
    Handler next = resume(&registers);
    for (run_handlers(&registers, &next); SUSPENDING_IS_COSTLY && next != DO_FINISH;
         run_handlers(&registers, &next))
        next = run_outside(&registers, next);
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
    const void *const *addresses = run_handlers(NULL, NULL);
    for (Instruction *instruction = instructions; instruction < instructions + count; instruction++)
        if (instruction_is_fused(instruction) || instruction->address != addresses[DO_TRAP])
            instruction->address = addresses[handler_with_successor(instruction, instructions + count)];
}

void interpreter_set_trap(Instruction *exact, bool is_set) {
    exact->address = run_handlers(NULL, NULL)[is_set ? DO_TRAP : exact->handler];
}

bool interpreter_has_trap(const Instruction *exact) {
    return exact->address == run_handlers(NULL, NULL)[DO_TRAP];
}
