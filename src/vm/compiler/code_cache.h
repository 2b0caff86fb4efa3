/* The machine code of the optimised methods. One is translated when it is first to run untraced, and again
 * when code that had never run then has come into use. Nothing that a program or a viewer can see depends on
 * when that is. */
#pragma once

#include "compiler/machine_listing.h"
#include "vm/interpreter/frame.h"

/* The reverse of place_index. */
static inline SlotOffset slot_place(const Method *method, uint32_t index) {
    return index < method->local_count ? local_place(method, index)
                                       : operand_place(index - method->local_count);
}

/* A register, or from MOST_REGISTERS on a spill slot. */
typedef int16_t Location;
enum { NO_LOCATION = -1 };

typedef struct {
    SlotOffset place;
    Location location; /* none for a constant */
    bool is_wide;
    Slot constant;
} SavedValue;

/* A place where machine code calls a method, or hands over to the interpreter. */
typedef struct {
    Method *method;
    Instruction *ip;
    int32_t debt; /* the fuel that is owed for the instructions before `ip` */
    bool was_unlinked;
    uint32_t value_count;
    SavedValue values[]; /* what the frame lacks there */
} Safepoint;

/* A place where the interpreter can hand over. */
typedef struct {
    bool exists;
    uint32_t offset;
    SlotOffset result; /* after a call: the slot that the code expects in the register for results */
} Start;

struct MachineCode {
    const uint8_t *bytes;
    const Start *starts; /* by the index of the instruction; NULL until it is translated */
    uint32_t translation_count;
    int32_t stops_until_translated; /* at instructions that have been linked since */
};

/* NULL where there is no back end for the processor. */
const char *code_cache_processor(void);

void code_cache_free(CodeCache *cache);

/* For a method that has just been optimised. */
void code_cache_enrol(Method *method);

static inline bool machine_code_may_start_at(const Method *method, const Instruction *ip) {
    const Start *starts = method->machine_code->starts;
    return !starts || starts[ip - method->decoded.instructions].exists;
}

/* Translates the method if need be. NULL if its code cannot start there. */
const Start *code_cache_start(Vm *vm, Method *method, const Instruction *ip);

const Safepoint *code_cache_safepoint(const Vm *vm, const uint8_t *return_address);

/* Sees to it that the method has `machine_entries`. */
void code_cache_prepare_callee(const Vm *vm, Method *method);

/* Machine code that calls the original leaves that to the interpreter from now on. */
void code_cache_close_entries(const Vm *vm, Method *original);

/* Its code has stopped at an instruction that could be translated by now. */
void code_cache_note_outdated(Vm *vm, Method *method);

/* For any method whose traps have changed. */
void code_cache_discard(Vm *vm, Method *method);

/* The machine code of an optimised method as it is linked by now, in the arena. NULL if it can have none. */
const MachineListing *code_cache_list(Vm *vm, Method *method, Arena *arena);
