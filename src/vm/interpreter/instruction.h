/* The interpreter runs a decoded form of each method: one fixed-size Instruction for each instruction of the
 * bytecode, with its operands unpacked and its pc kept. */
#pragma once

#include "classfile/opcodes.h"
#include "vm/loading/class.h"

/* An instruction's operation is its Opcode, or one of these. Each of the first few stands for a family of
 * opcodes that do the same to slots. The rest are what an instruction becomes once it has been linked. */
enum {
    DO_PUSH = OPCODE_COUNT,
    DO_PUSH_WIDE,
    DO_LOAD,
    DO_LOAD_WIDE,
    DO_STORE,
    DO_STORE_WIDE,
    DO_RETURN_NARROW, /* ireturn from a method whose result is a boolean, byte, char or short */
    DO_LINK,          /* it names a constant-pool entry, and has not run yet: see link.h */

    DO_PUSH_OBJECT,
    DO_GET_BYTE,
    DO_GET_CHAR,
    DO_GET_SHORT,
    DO_GET_WORD, /* an int, a float or a reference */
    DO_GET_WIDE,
    DO_PUT_NARROW,
    DO_PUT_WORD,
    DO_PUT_REF,
    DO_PUT_WIDE,
    DO_GET_STATIC_NARROW,
    DO_GET_STATIC_WORD,
    DO_GET_STATIC_WIDE,
    DO_PUT_STATIC,
    DO_INVOKE_FIXED,  /* on an object, but with no choice of method */
    DO_INVOKE_LINKED, /* invokedynamic, or a call of a method handle or a var handle */
};

typedef struct {
    const Instruction *fallback;
    uint32_t count;
    struct {
        int32_t key;
        const Instruction *target;
    } cases[];
} SwitchTable;

/* The JDK has said which method to call, and what to pass it after the arguments. */
typedef struct {
    Method *target;
    Ref appendix;
    Ref failure; /* what linking threw */
} CallSite;

struct Instruction {
    uint8_t operation;
    char type; /* of a field, an element or a result, as a descriptor letter */
    uint16_t pc;
    int32_t operand; /* a local slot, a field's offset, a call's argument slots, a count of dimensions */
    SiteIndex site;
    union {
        Slot value;
        const Instruction *target;
        const SwitchTable *table;
        Handle object;
        Class *class;
        Method *method;
        CallSite *call_site;
    };
};

/* Sets the method's instructions. */
void method_decode(Method *method);

const Instruction *method_instruction_at(const Method *method, uint32_t pc);
