#include "model/lines/branches.h"

/* From the head of a loop to its last jump back there. */
typedef struct {
    int32_t head, last;
} Loop;

/* The innermost one. Its head is -1 if there is none. */
static Loop loop_around(const Code *code, const Bytecode *branch) {
    Loop loop = {-1, -1};
    Bytecode jump;
    for (uint32_t pc = branch->pc; bytecode_read(code, pc, &jump); pc += jump.length)
        if ((jump.general == OP_goto || opcode_is_conditional(jump.opcode)) &&
            jump.target <= (int32_t)branch->pc && jump.target >= loop.head)
            loop = (Loop){jump.target, (int32_t)pc};
    return loop;
}

static bool lies_in(Loop loop, int32_t pc) {
    return pc >= loop.head && pc <= loop.last;
}

static bool may_leave(Loop loop, const Bytecode *branch) {
    return lies_in(loop, branch->target) != lies_in(loop, (int32_t)(branch->pc + branch->length));
}

/* An `if` at the end of a while loop's body jumps back too, but then the loop has a test at its head. */
static bool closes_do_loop(const Code *code, const Bytecode *branch) {
    Loop loop = loop_around(code, branch);
    Bytecode first;
    for (int32_t pc = loop.head; pc == branch->target || pc < (int32_t)branch->pc;
         pc += (int32_t)first.length) {
        if (!bytecode_read(code, (uint32_t)pc, &first) || first.pc == branch->pc) break;
        if (opcode_is_conditional(first.opcode) && first.target > loop.last) return false;
    }
    return loop.head == branch->target && code->bytes.data[loop.last] != OP_goto;
}

/* A jump to just after another one skips the rest of a condition, to where that one leads if it does not
 * jump. */
bool branch_jumps_if_true(const Code *code, const Bytecode *branch) {
    bool is_turned = false;
    Bytecode last = *branch;
    while (last.target > (int32_t)last.pc) {
        Bytecode before = last;
        while ((int32_t)(before.pc + before.length) < last.target)
            before = bytecode_at(code, before.pc + before.length);
        if (before.pc == last.pc || !opcode_is_conditional(before.opcode)) return is_turned;
        is_turned = !is_turned;
        last = before;
    }
    return closes_do_loop(code, &last) != is_turned;
}

/* Whether the code from `pc` on may leave the loop by a test, before any statement is complete. */
static bool tests_again(const ClassFile *file, const Code *code, Loop loop, uint32_t pc) {
    Bytecode next;
    for (int64_t depth = 0; bytecode_read(code, pc, &next); pc += next.length) {
        StackUse use = bytecode_stack_use(file, &next);
        depth += (int64_t)use.pushed_slots - use.popped_slots;
        if (opcode_is_conditional(next.opcode) ? may_leave(loop, &next) : depth <= 0)
            return opcode_is_conditional(next.opcode);
        if (!bytecode_falls_through(&next)) break;
    }
    return false;
}

LoopVerdict branch_verdict(const ClassFile *file, const Code *code, const Bytecode *branch, bool is_taken) {
    Loop loop = loop_around(code, branch);
    int32_t next = is_taken ? branch->target : (int32_t)(branch->pc + branch->length);
    if (!may_leave(loop, branch)) return LOOP_UNDECIDED;
    if (!lies_in(loop, next)) return LOOP_ENDS;
    return next > (int32_t)branch->pc && tests_again(file, code, loop, (uint32_t)next) ? LOOP_UNDECIDED
                                                                                       : LOOP_GOES_ON;
}
