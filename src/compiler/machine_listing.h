/* Machine code as people read it. It names no address, so it is the same in every run. */
#pragma once

#include "base/arena.h"

/* What an instruction is there for, unless it simply does what the bytecode says. */
#define MACHINE_NOTES(X)                        \
    X(NOTE_NONE, "")                            \
    X(NOTE_ENTRY, "method entry")               \
    X(NOTE_STACK_CHECK, "stack overflow check") \
    X(NOTE_POLL, "safepoint poll")              \
    X(NOTE_COUNT_UP, "count instructions")      \
    X(NOTE_NULL_CHECK, "null check")            \
    X(NOTE_RANGE_CHECK, "range check")          \
    X(NOTE_EDGE_CASE, "arithmetic edge case")   \
    X(NOTE_TYPE_CHECK, "type check")            \
    X(NOTE_GUARD, "guard")                      \
    X(NOTE_CARD_MARK, "card mark")              \
    X(NOTE_MARKING_BARRIER, "marking barrier")  \
    X(NOTE_ALLOCATION, "allocation")            \
    X(NOTE_DISPATCH, "find the method")         \
    X(NOTE_SAVE, "save to the frame")           \
    X(NOTE_RELOAD, "load from the frame")       \
    X(NOTE_INTRINSIC, "intrinsic")              \
    X(NOTE_MOVE, "paths meet")                  \
    X(NOTE_ALIGNMENT, "align the loop")         \
    X(NOTE_EXIT, "leave it to the interpreter") \
    X(NOTE_NEVER_RUN, "has not run yet")

#define AS_NOTE(name, text) name,
typedef enum { MACHINE_NOTES(AS_NOTE) NOTE_COUNT } MachineNote;
#undef AS_NOTE

typedef struct {
    uint32_t offset;
    uint16_t pc; /* in the optimised bytecode, whose provenance leads on to the source */
    uint8_t size;
    uint8_t note;     /* a MachineNote */
    bool is_cold;     /* it lies out of the way, after the code that usually runs */
    const char *text; /* a jump names an offset */
} MachineInstruction;

/* Where a slot's value is before the instruction at `pc`. One that is not listed is in the frame. */
typedef struct {
    uint16_t pc;
    uint16_t slot;     /* the locals count first, then the operands */
    const char *place; /* a register, or one of the PLACEs */
} SlotPlace;

#define PLACE_SPILLED "spilled"
#define PLACE_CONSTANT "constant"
#define PLACE_NOWHERE "unused"

typedef struct {
    const char *processor;
    uint32_t size; /* in bytes, with the constants and the tables after the instructions */
    MachineInstruction *instructions;
    SlotPlace *places; /* by pc, and then by slot */
    uint32_t instruction_count, place_count;
} MachineListing;
