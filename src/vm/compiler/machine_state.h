/* What machine code and the VM tell each other. It lies inside the Vm, so that one register reaches all of
 * it. */
#pragma once

#include "vm/types.h"

enum { MOST_REGISTERS = 32, MOST_SPILLS = 1024, HELPER_ARGUMENTS = 9, LOOKUP_COUNT = 4096 };

typedef enum {
    MACHINE_RETURNED, /* from the frame that it was started in, which has yet to be popped */
    MACHINE_STOPPED,  /* the interpreter must run the top frame's instruction */
    MACHINE_RESUMES,  /* the top frame is at the start of a block */
    MACHINE_THROWN,
} MachineOutcome;

/* Of the latest entry from the interpreter. A native method may lead to another, on any thread. */
typedef struct {
    Thread *thread;
    const void *allocation_space;
    const Slot *stack_limit;
    void *native_bottom; /* the processor's stack pointer then */
    int64_t fuel_granted;
    MachineOutcome outcome;
} MachineEntry;

/* The code that all methods share. */
typedef enum {
    STUB_ENTER,
    STUB_STOP,
    STUB_CALL, /* stands in for a method that has no machine code */
    STUB_HELPER,
    STUB_HELPER_WITH_FLOATS, /* which saves those registers too */
    STUB_COUNT
} Stub;

/* An answer of machine_look_up. */
typedef struct {
    uint32_t key, question;
    uint64_t answer;
} Lookup;

typedef struct {
    MachineEntry entry;
    const void *stubs[STUB_COUNT];
    uint32_t discard_count; /* code that waits for a native method goes on only if this has not changed */

    /* What a stub saves for C. */
    int64_t fuel;
    Slot *locals;
    const uint8_t *const *return_addresses; /* from the top of the processor's stack down */
    Slot registers[MOST_REGISTERS];

    Slot arguments[HELPER_ARGUMENTS];
    Slot spills[MOST_SPILLS]; /* no value lives across a call, so all frames share these */
    Lookup lookups[LOOKUP_COUNT];
} MachineState;
