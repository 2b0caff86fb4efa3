/* Data flow: what kind of value each slot holds before each instruction, and which instruction put it there.
 *
 * Slots have no types at run time, so this is how the collector tells references from numbers. A slot is a
 * reference only if it is one on every path, exactly as in HotSpot's interpreter. Code that has no such
 * typing, or that leaves its method or its frame, is refused. */
#pragma once

#include "classfile/classfile.h"
#include "classfile/descriptor.h"

enum {
    SOURCE_ENTRY = UINT16_MAX,       /* a parameter, or a caught exception */
    SOURCE_SEVERAL = UINT16_MAX - 1, /* it depends on the path */
};

typedef struct {
    uint8_t type;    /* a SlotType */
    uint16_t source; /* the pc that pushed or stored it; for a return address, the pc to return to */
} FlowSlot;

/* A subroutine (jsr) has a state for each way of being called, told apart by its return addresses. */
typedef struct FlowState {
    struct FlowState *alternative;
    uint16_t pc;
    uint16_t depth; /* of the operand stack */
    bool is_queued;
    FlowSlot slots[]; /* the locals, then the operands */
} FlowState;

/* Gives an array indexed by pc, with NULL where no instruction starts or none is ever reached. */
MUST_CHECK FlowState **flow_analyse(const ClassFile *file, const Member *method, Arena *arena, Error *error);

/* Its first check alone: all the bytes are instructions, and each names the right kind of constant. */
bool flow_can_read(const ClassFile *file, const Code *code);
