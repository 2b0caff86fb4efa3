/* Makes the fused form of a method from its exact form, in one pass.
 *
 * A load or a constant is not carried out but *deferred*, and whoever uses the operand reads it from where it
 * really is. A store changes where the instruction before it puts its result. So in the middle of an
 * expression the frame is not what the bytecode says that it is, and must not be seen.
 *
 * That is what *restarts* are for. At one, nothing is deferred; and until the next, nothing is changed but
 * operands that were not there yet. So an instruction that cannot go on, say for a null reference, just gives
 * up: the exact form runs again from the last restart, and throws with the right frame.
 *
 * Fuel is paid in advance for a whole *run*, which ends with a goto, a switch, a call or a return. A branch
 * that leaves it early gets the rest back, and so does an instruction that gives up. */
#include "vm/interpreter/fuse.h"

#include "vm/interpreter/frame.h"
#include "vm/interpreter/interpreter.h"

enum { LEAST_BLOCKS_BEFORE_FUSING = 50, MOST_DOUBLINGS = 12, MOST_INCREMENTS = 4 };

typedef struct {
    Method *method;
    Instruction *code; /* what has been made so far */
    uint32_t length;
    uint32_t *entries;     /* by exact index: where that block starts in `code` */
    uint32_t *lasts;       /* by exact index: the last instruction of `code` when that one had been fused */
    uint32_t *run_ends;    /* by exact index: the index just after its run */
    Instruction *deferred; /* by operand: the move or constant that is owed to it, or else a nop */
    uint32_t deferred_end; /* none is from here on */
    const Instruction *previous; /* in the exact form */
    uint32_t block_start;        /* in `code` */
    uint32_t restart;
    const Instruction
        *increments[MOST_INCREMENTS]; /* the iincs that are deferred too, as in a[i++] = b[j++] */
    uint32_t increment_count;
} Fuser;

static bool ends_run(uint8_t operation) {
    return (operation >= OP_goto && operation <= OP_return) || operation == DO_RETURN_NARROW ||
           operation == OP_athrow || operation_is_call(operation);
}

/* Whether running it twice gives the same as running it once. */
static bool only_computes(const Instruction *exact) {
    uint8_t operation = exact->operation;
    if (operation == DO_ACCESS) return false;
    return (operation >= OP_iaload && operation <= OP_saload) ||
           (operation >= OP_iadd && operation <= OP_dcmpg && operation != OP_iinc) ||
           (operation >= DO_CONSTANT_OBJECT && exact->has_result && !operation_is_call(operation)) ||
           operation == OP_arraylength || operation == OP_instanceof;
}

static bool commutes(uint8_t operation) {
    return (operation >= OP_iadd && operation <= OP_dadd) || (operation >= OP_imul && operation <= OP_dmul) ||
           (operation >= OP_iand && operation <= OP_lxor);
}

/* ---- The latest double ---- */

/* A processor is slow to read back a double that it has just stored. So each instruction that yields a double
 * also leaves it in the register `latest`, where the next one may find it. */

static bool sets_latest(uint8_t operation) {
    switch (operation) {
    case OP_dadd:
    case OP_dsub:
    case OP_dmul:
    case OP_ddiv:
    case OP_dneg:
    case OP_i2d:
    case OP_l2d:
    case OP_f2d:
    case OP_daload:
    case DO_GET_DOUBLE:
    case DO_GET_STATIC_DOUBLE: return true;
    default: return false;
    }
}

/* By handler; 0 if there is none that reads it. */
static const uint16_t with_latest_first[HANDLER_COUNT] = {
    [OP_dadd] = DO_LATEST_DADD,
    [OP_dsub] = DO_LATEST_DSUB,
    [OP_dmul] = DO_LATEST_DMUL,
    [OP_ddiv] = DO_LATEST_DDIV,
};
static const uint16_t with_latest_last[HANDLER_COUNT] = {
    [OP_dadd] = DO_DADD_LATEST, [OP_dsub] = DO_DSUB_LATEST,       [OP_dmul] = DO_DMUL_LATEST,
    [OP_ddiv] = DO_DDIV_LATEST, [OP_dastore] = DO_DASTORE_LATEST, [DO_PUT_WIDE] = DO_PUT_LATEST,
};

/* Gives a fused instruction a handler that reads the register, if the one `before` it yields an input. */
static void latest_use(const Instruction *before, Instruction *instruction) {
    if (!sets_latest(before->operation)) return;
    uint16_t handler = instruction->handler, operation = handler % WITH_CONSTANT;
    if (with_latest_first[operation] && instruction->a == before->to) {
        instruction->handler = with_latest_first[operation] + (handler - operation);
    } else if (with_latest_last[handler] && instruction->b == before->to) {
        instruction->handler = with_latest_last[handler];
    }
}

/* ---- Making instructions ---- */

/* NULL at the start of a block, where control may have come from elsewhere. */
static Instruction *last_emitted(const Fuser *fuser) {
    return fuser->length > fuser->block_start ? &fuser->code[fuser->length - 1] : NULL;
}

static Instruction *emit(Fuser *fuser, Instruction instruction, uint16_t handler) {
    assert(fuser->code);
    instruction.handler = handler;
    if (last_emitted(fuser)) latest_use(last_emitted(fuser), &instruction);
    instruction.restart = (uint16_t)fuser->restart;
    instruction.ahead = (uint16_t)(fuser->run_ends[fuser->restart] - fuser->restart);
    fuser->code[fuser->length] = instruction;
    return &fuser->code[fuser->length++];
}

static void emit_copy(Fuser *fuser, Instruction copy) {
    Instruction *last = last_emitted(fuser);
    if (copy.operation == DO_MOVE && last && last->handler == DO_MOVE) {
        last->operand = copy.to;
        last->b = copy.a;
        last->handler = DO_MOVE_TWO;
    } else {
        emit(fuser, copy, copy.operation);
    }
}

/* ---- Deferred operands ---- */

static Instruction *deferred_at(const Fuser *fuser, SlotOffset operand) {
    return &fuser->deferred[operand_index(operand)];
}

/* What would copy the value of a slot, which is no longer owed to that slot itself. */
static Instruction take(Fuser *fuser, SlotOffset operand) {
    Instruction copy = *deferred_at(fuser, operand);
    deferred_at(fuser, operand)->operation = OP_nop;
    return copy.operation == OP_nop ? (Instruction){.operation = DO_MOVE, .a = operand} : copy;
}

/* The slot from which an input can be read. A constant has to be put into one. */
static SlotOffset take_slot(Fuser *fuser, SlotOffset operand) {
    Instruction copy = take(fuser, operand);
    if (copy.operation == DO_MOVE) return copy.a;
    emit_copy(fuser, copy);
    return operand;
}

static void defer(Fuser *fuser, Instruction copy, SlotOffset to) {
    bool is_of_deferred =
        copy.operation == DO_MOVE && copy.a > 0 && deferred_at(fuser, copy.a)->operation != OP_nop;
    if (is_of_deferred) copy = *deferred_at(fuser, copy.a);
    copy.to = to;
    *deferred_at(fuser, to) = copy;
    fuser->deferred_end = MAX(fuser->deferred_end, operand_index(to) + 1);
}

static void forget_from(Fuser *fuser, uint32_t depth) {
    while (fuser->deferred_end > depth) fuser->deferred[--fuser->deferred_end].operation = OP_nop;
}

static void carry_out_deferred(Fuser *fuser) {
    for (uint32_t i = 0; i < fuser->deferred_end; i++) {
        if (fuser->deferred[i].operation != OP_nop) emit_copy(fuser, fuser->deferred[i]);
    }
    forget_from(fuser, 0);
}

static bool is_to_be_incremented(const Fuser *fuser, SlotOffset local) {
    for (uint32_t i = 0; i < fuser->increment_count; i++) {
        if (fuser->increments[i]->a == local) return true;
    }
    return false;
}

/* A jump to a block reads what it has to pay from the block's first instruction, so there must be one. */
static void restart_at(Fuser *fuser, uint32_t index) {
    carry_out_deferred(fuser);
    for (uint32_t i = 0; i < fuser->increment_count; i++) emit(fuser, *fuser->increments[i], OP_iinc);
    fuser->increment_count = 0;
    if (!last_emitted(fuser)) emit(fuser, (Instruction){.operation = OP_nop}, OP_nop);
    fuser->restart = index;
}

/* Has the instruction read its inputs from where they really are, and gives the handler for that. */
static uint16_t take_inputs(Fuser *fuser, Instruction *instruction) {
    if (instruction->input_count == 0) return instruction->operation;
    SlotOffset lowest = instruction->a, a = lowest, b = instruction->b;
    uint16_t handler = instruction->operation;
    if (commutes(instruction->operation) && deferred_at(fuser, a)->operation == DO_CONSTANT) {
        a = b;
        b = lowest;
    }
    instruction->a = take_slot(fuser, a);
    if (instruction->input_count == 3) instruction->index = take_slot(fuser, instruction->index);
    if (instruction->input_count >= 2 && deferred_at(fuser, b)->operation == DO_CONSTANT) {
        instruction->value = take(fuser, b).value;
        handler += WITH_CONSTANT;
    } else if (instruction->input_count >= 2) {
        instruction->b = take_slot(fuser, b);
    }
    forget_from(fuser, operand_index(lowest));
    return handler;
}

/* ---- Each kind of instruction ---- */

/* The last instruction, if it has just computed the top operand. */
static Instruction *producer(const Fuser *fuser) {
    Instruction *last = last_emitted(fuser);
    return last && only_computes(last) && last->pc == fuser->previous->pc ? last : NULL;
}

static void fuse_store(Fuser *fuser, const Instruction *store) {
    Instruction copy = take(fuser, store->a);
    forget_from(fuser, operand_index(store->a));
    carry_out_deferred(fuser);
    copy.to = store->to;
    if (producer(fuser)) {
        producer(fuser)->to = store->to;
    } else {
        emit_copy(fuser, copy);
    }
}

/* For doubles, only the pairs that javac makes of <, <=, > and >=. */
static uint16_t comparing_jump(uint8_t comparison, uint16_t jump) {
    if (comparison == OP_lcmp && jump <= OP_ifle) return DO_LCMP_IFEQ + (jump - OP_ifeq);
    if (comparison == OP_dcmpl)
        return jump == OP_iflt ? DO_DCMPL_IFLT : jump == OP_ifle ? DO_DCMPL_IFLE : OP_nop;
    if (comparison == OP_dcmpg)
        return jump == OP_ifgt ? DO_DCMPG_IFGT : jump == OP_ifge ? DO_DCMPG_IFGE : OP_nop;
    return OP_nop;
}

/* Makes one instruction of a jump and the instruction before it, if there is a handler for that pair. */
static bool join_jump(Fuser *fuser, const Instruction *jump, uint16_t handler) {
    Instruction *last = last_emitted(fuser);
    if (handler == OP_goto && last && last->handler == OP_iinc) {
        last->handler = DO_INCREMENT_AND_GOTO;
        return true;
    }
    if (handler == OP_if_icmpge && producer(fuser) && last->handler == OP_arraylength) {
        last->b = last->a;
        last->a = jump->a;
        last->handler = DO_IF_GE_LENGTH;
        return true;
    }
    uint16_t joined = producer(fuser) ? comparing_jump(last->operation, handler) : OP_nop;
    if (joined != OP_nop) last->handler = joined + (last->handler >= WITH_CONSTANT ? WITH_CONSTANT : 0);
    return joined != OP_nop;
}

static void fuse_with_effect(Fuser *fuser, Instruction instruction) {
    bool keeps_inputs = instruction.operation == DO_LINK || instruction.operation == DO_ACCESS;
    uint16_t handler = keeps_inputs ? instruction.operation : take_inputs(fuser, &instruction);
    carry_out_deferred(fuser);
    if (!operation_is_jump(instruction.operation) || !join_jump(fuser, &instruction, handler))
        emit(fuser, instruction, handler);
}

/* Whether it uses a variable whose increment has been deferred, or control may not come to its end. */
static bool needs_increments(const Fuser *fuser, const Instruction *exact) {
    if (exact->operation == DO_MOVE)
        return is_to_be_incremented(fuser, exact->a) || is_to_be_incremented(fuser, exact->to);
    return operation_is_jump(exact->operation) || ends_run(exact->operation);
}

/* True if a restart must follow: it has had an effect, or has used up an operand of the last restart. */
static bool fuse(Fuser *fuser, const Instruction *original) {
    Instruction exact = *original;
    bool takes_old_operand =
        exact.a > 0 && operand_index(exact.a) < fuser->method->decoded.instructions[fuser->restart].depth;
    if (exact.operation == DO_MOVE && exact.to < 0) {
        fuse_store(fuser, &exact);
    } else if (exact.operation == DO_MOVE || exact.operation == DO_CONSTANT) {
        defer(fuser, exact, exact.to);
        return false;
    } else if (exact.operation == OP_dup2) {
        for (SlotOffset from = exact.a; from < operand_place(exact.depth); from += (SlotOffset)sizeof(Slot))
            defer(fuser, (Instruction){.operation = DO_MOVE, .a = from}, from + 2 * (SlotOffset)sizeof(Slot));
        return false;
    } else if (exact.operation == OP_iinc) {
        fuser->increments[fuser->increment_count++] = original;
        return fuser->deferred_end == 0 || fuser->increment_count == MOST_INCREMENTS;
    } else if (exact.operation == OP_nop) {
        forget_from(fuser, operand_index(exact.a));
        return takes_old_operand;
    } else if (exact.operation == OP_checkcast || exact.operation == DO_GUARD) {
        const Instruction *copy = deferred_at(fuser, exact.a);
        exact.a = copy->operation == DO_MOVE ? copy->a : take_slot(fuser, exact.a);
        emit(fuser, exact, exact.operation);
        return false;
    } else if (only_computes(&exact)) {
        uint16_t handler = take_inputs(fuser, &exact);
        emit(fuser, exact, handler);
        return takes_old_operand;
    } else {
        fuse_with_effect(fuser, exact);
    }
    return true;
}

/* ---- The whole method ---- */

static void find_runs(Fuser *fuser) {
    const Method *method = fuser->method;
    for (uint32_t i = method->decoded.instruction_count, end = i; i-- > 0;) {
        if (ends_run(method->decoded.instructions[i].operation)) end = i + 1;
        fuser->run_ends[i] = end;
    }
}

static void fuse_all(Fuser *fuser) {
    const Method *method = fuser->method;
    for (uint32_t i = 0; i < method->decoded.instruction_count; i++) {
        const Instruction *exact = &method->decoded.instructions[i];
        if (!exact->handler) continue; /* control never comes here */
        if (exact->handler != DO_COUNT) {
            if (i > 0) restart_at(fuser, i);
            fuser->entries[i] = fuser->block_start = fuser->length;
        }
        if (exact->handler == DO_LOOP) emit(fuser, (Instruction){.operation = OP_nop}, DO_LOOP_FUSED);
        if (interpreter_has_trap(exact)) {
            if (exact->handler == DO_COUNT) restart_at(fuser, i);
            emit(fuser, (Instruction){.operation = OP_nop}, DO_TRAP_FUSED);
        }
        if (fuser->increment_count > 0 && needs_increments(fuser, exact)) restart_at(fuser, i);
        if (fuse(fuser, exact)) restart_at(fuser, i + 1);
        fuser->lasts[i] = fuser->length - 1;
        fuser->previous = exact;
    }
}

static Instruction *entry_of(const Method *method, const Instruction *exact) {
    return method->decoded.fused_entries[exact - method->decoded.instructions];
}

static const SwitchTable *copy_switch(const Method *method, const SwitchTable *exact) {
    SwitchTable *table = arena_copy(&method->holder->loader->arena, exact,
                                    sizeof *exact + exact->count * sizeof exact->cases[0]);
    table->fallback = entry_of(method, table->fallback);
    for (uint32_t i = 0; i < table->count; i++)
        table->cases[i].target = entry_of(method, table->cases[i].target);
    return table;
}

/* Moves the code to where it stays, and aims its jumps. */
static void install(const Fuser *fuser) {
    Method *method = fuser->method;
    Arena *arena = &method->holder->loader->arena;
    Instruction *code = arena_copy(arena, fuser->code, fuser->length * sizeof *code);
    if (!method->decoded.fused_entries)
        method->decoded.fused_entries = ARENA_NEW(arena, Instruction *, method->decoded.instruction_count);
    for (uint32_t i = 0; i < method->decoded.instruction_count; i++)
        method->decoded.fused_entries[i] = &code[fuser->entries[i]];
    for (uint32_t i = 0; i < method->decoded.instruction_count; i++) {
        const Instruction *exact = &method->decoded.instructions[i];
        Instruction *fused = &code[fuser->lasts[i]];
        if (operation_is_switch(exact->operation)) fused->table = copy_switch(method, exact->table);
        if (!operation_is_jump(exact->operation)) continue;
        const Instruction *target = entry_of(method, instruction_target(exact));
        instruction_aim(fused, target);
        fused->cost = target->ahead - (int32_t)(fuser->run_ends[i] - (i + 1));
    }
    interpreter_thread(code, fuser->length);
    if (method->plain_start && !method->machine_code) method->plain_start = code;
    if (method->profile.start) method->profile.start = code;
}

void method_reset_fuse_countdown(Method *method) {
    method->decoded.blocks_until_fused =
        (int32_t)(LEAST_BLOCKS_BEFORE_FUSING + method->decoded.instruction_count)
        << MIN(method->decoded.fuse_count, MOST_DOUBLINGS);
}

void method_fuse(Method *method) {
    method->decoded.fuse_count++;
    method_reset_fuse_countdown(method);
    if (method->decoded.has_subroutines) return;
    uint32_t count = method->decoded.instruction_count;
    g_autofree Instruction *code = g_new(
        Instruction, 4 * count); /* dup2 may give two, and a loop's count and a trap are one more each */
    g_autofree Instruction *deferred = g_new0(Instruction, method->max_stack + 1);
    g_autofree uint32_t *lasts = g_new0(uint32_t, count), *entries = g_new0(uint32_t, count),
                        *run_ends = g_new(uint32_t, count);
    Fuser fuser = {
        method, code, .entries = entries, .lasts = lasts, .run_ends = run_ends, .deferred = deferred};
    find_runs(&fuser);
    fuse_all(&fuser);
    install(&fuser);
}
