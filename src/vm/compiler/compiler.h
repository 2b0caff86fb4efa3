/* Mixed mode. Methods count their calls and their loops' iterations, and note the classes of the objects that
 * they call. One that passes the threshold is compiled in two stages:
 *
 *     bytecode ─ compiler/optimiser.h ─► optimised bytecode ─ ssa/builder.h ─► graph ─ backend.h ─► machine
 * code
 *
 * The first makes all the decisions that a program or a viewer could notice: what is inlined, on which
 * guesses, and which objects vanish. Its result is a Method like any other, which the interpreter can run.
 * The second only makes that fast, and counts instructions as the interpreter would (runtime.h). So a run is
 * the same, step for step, whether it is traced or not, and whether or not there is a back end for the
 * processor.
 *
 * Only the program's own work counts, and not the JDK's housekeeping, so a method gets hot at the same step
 * in every run. */
#pragma once

#include "compiler/optimiser.h"
#include "events/events.h"
#include "vm/compiler/machine_state.h"

typedef struct {
    uint32_t calls, loops;
    bool counts_calls, counts_loops;
} InvocationCounts;

/* What a call has seen, unless it is one class. */
#define RECEIVERS_NONE 0
#define RECEIVERS_SEVERAL UINT32_MAX
#define RECEIVERS_UNPREDICTABLE (UINT32_MAX - 1) /* null has failed a guard there, so there is to be none */

/* What a guard checks. */
typedef struct {
    GuardKind kind;
    const Class *class;
    Method *target;
    const FrameState *state;
} Speculation;

typedef struct MachineCode MachineCode;
typedef struct CodeCache CodeCache;

/* What a Method has that the optimiser has made. It lives as long as its class. */
typedef struct {
    uint32_t number; /* from 1, in the order of compiling */
    const Provenance *provenance;
    Method **scopes;           /* the method of each; the first is the original */
    Method *next;              /* of the same original */
    Speculation *speculations; /* one for each guard of the provenance */
    Invalidation invalidation;
} Compiled;

typedef struct {
    bool is_on;
    uint32_t attempt_count;
    uint32_t method_count; /* these two of what is in the code cache */
    uint64_t code_size;
    CodeCache *code_cache; /* NULL until there is machine code */
    MachineState machine;
} Compiler;

void compiler_clear(Compiler *compiler);

/* Call it when the program is about to start. */
void compiler_start(Vm *vm);

/* For a method that has just been prepared. */
void compiler_watch(Vm *vm, Method *method);

/* For a class that has just got its vtable. Code that has bet on a method which it overrides is taken back.
 */
void compiler_note_class(Vm *vm, const Class *class);

/* Gives the method its `receivers`. */
ClassId *compiler_start_profile(Method *method);

/* The top frame has just been entered. */
void compiler_count_call(Thread *thread);

/* The top frame is at the head of a loop. It may become an optimised one, at its first instruction. */
void compiler_count_loop(Thread *thread);

/* No more calls enter this optimised method, and the original warms up again. A frame that is in it goes on
 * until a guard fails. */
void compiler_invalidate(Vm *vm, Method *version, Invalidation reason);

/* The method's class is being unloaded. */
void compiler_forget(Vm *vm, const Method *method);
