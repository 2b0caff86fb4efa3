/* Mixed mode. Methods count their calls and their loops' iterations, and one that passes the threshold is
 * handed to the optimiser. What comes back is a Method like any other, which the same interpreter runs.
 *
 * Only the program's own work counts, and not the JDK's housekeeping, so a method gets hot at the same step
 * in every run. While it counts, its calls take the slow way and its loops stay in the exact form. */
#pragma once

#include "compiler/optimiser.h"
#include "vm/types.h"

typedef struct {
    uint32_t calls, loops;
    bool counts_calls, counts_loops;
} InvocationCounts;

/* What a Method has that the optimiser has made. It lives as long as its class. */
typedef struct {
    uint32_t number; /* from 1, in the order of compiling */
    const Provenance *provenance;
    Method **scopes; /* the method of each; the first is the original */
    Method *next;    /* of the same original */
} Compiled;

typedef struct {
    bool is_on;
    uint32_t attempt_count;
    uint32_t method_count; /* these two of what is in the code cache */
    uint64_t code_size;
} Compiler;

/* Call it when the program is about to start. */
void compiler_start(Vm *vm);

/* For a method that has just been prepared. */
void compiler_watch(Vm *vm, Method *method);

/* The top frame has just been entered. */
void compiler_count_call(Thread *thread);

/* The top frame is at the head of a loop. It may become an optimised one, at its first instruction. */
void compiler_count_loop(Thread *thread);

/* The method's class is being unloaded. */
void compiler_forget(Vm *vm, const Method *method);
