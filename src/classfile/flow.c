/* A worklist of states, each pushed through its instruction and merged into its successors until nothing
 * changes (JVMS 4.10.2.2). A slot can only fall from a type to unset, so this ends. */
#include "classfile/flow.h"

#include "classfile/bytecode.h"

#define TOO_COMPLEX "Method is too complex to analyse"
#define MEMORY_LIMIT (256 * MB)
#define WORK_LIMIT (2 * GB) /* bytes of states that are copied or merged, and handlers that are looked at */

typedef struct {
    const ClassFile *file;
    const Member *method;
    const Code *code;
    Arena *arena;
    size_t state_size, memory, work;
    FlowState **states;
    bool *starts; /* by pc: whether an instruction starts there */
    GPtrArray *queue;
    FlowState *now; /* the state being worked on */
    const char *fault;
} Analysis;

static bool require(Analysis *analysis, bool holds, const char *fault) {
    if (!holds && !analysis->fault) analysis->fault = fault;
    return holds;
}

static bool spend(Analysis *analysis, size_t work) {
    analysis->work += work;
    return require(analysis, analysis->work < WORK_LIMIT, TOO_COMPLEX);
}

static size_t slot_count(const Analysis *analysis, const FlowState *state) {
    return (size_t)analysis->code->max_locals + state->depth;
}

static SlotType type_of_letter(char letter) {
    return letter == 'R' ? SLOT_RETURN_ADDRESS : descriptor_slot_type(letter);
}

static bool has_same_return_addresses(const Analysis *analysis, const FlowState *a, const FlowState *b) {
    for (size_t i = 0; i < MIN(slot_count(analysis, a), slot_count(analysis, b)); i++) {
        FlowSlot x = a->slots[i], y = b->slots[i];
        if (x.type != SLOT_RETURN_ADDRESS && y.type != SLOT_RETURN_ADDRESS) continue;
        if (x.type != y.type || x.source != y.source) return false;
    }
    return true;
}

static bool merge(Analysis *analysis, FlowState *into, const FlowState *from) {
    bool has_changed = false;
    for (size_t i = 0; i < slot_count(analysis, into); i++) {
        FlowSlot *slot = &into->slots[i], other = from->slots[i];
        if (slot->type != other.type) {
            require(analysis, i < analysis->code->max_locals, "Mismatched stack types");
            has_changed |= slot->type != SLOT_UNSET;
            slot->type = SLOT_UNSET;
        } else if (slot->source != other.source && slot->source != SOURCE_SEVERAL) {
            has_changed = true;
            slot->source = SOURCE_SEVERAL;
        }
    }
    return has_changed;
}

static void flow_to(Analysis *analysis, int64_t pc) {
    bool is_instruction = pc >= 0 && (size_t)pc < analysis->code->bytes.size && analysis->starts[pc];
    if (!require(analysis, is_instruction, "Control flow leaves the code or enters an instruction")) return;
    FlowState *state = analysis->states[pc];
    if (state && !require(analysis, state->depth == analysis->now->depth, "Inconsistent stack height"))
        return;
    while (spend(analysis, analysis->state_size) && state &&
           !has_same_return_addresses(analysis, state, analysis->now))
        state = state->alternative;
    if (analysis->fault) return;
    if (!state) {
        analysis->memory += analysis->state_size;
        if (!require(analysis, analysis->memory < MEMORY_LIMIT, TOO_COMPLEX)) return;
        state =
            memcpy(arena_alloc(analysis->arena, analysis->state_size), analysis->now, analysis->state_size);
        state->pc = (uint16_t)pc;
        state->alternative = analysis->states[pc];
        analysis->states[pc] = state;
    } else if (!merge(analysis, state, analysis->now) || state->is_queued) {
        return;
    }
    state->is_queued = true;
    g_ptr_array_add(analysis->queue, state);
}

static void push_slot(Analysis *analysis, FlowSlot slot) {
    FlowState *now = analysis->now;
    if (!require(analysis, now->depth < analysis->code->max_stack, "Operand stack overflow")) return;
    now->slots[slot_count(analysis, now)] = slot;
    now->depth++;
}

static FlowSlot pop_slot(Analysis *analysis) {
    FlowState *now = analysis->now;
    if (!require(analysis, now->depth > 0, "Operand stack underflow")) return (FlowSlot){0};
    now->depth--;
    return now->slots[slot_count(analysis, now)];
}

static void push(Analysis *analysis, FlowSlot value) {
    push_slot(analysis, value);
    if (slot_type_is_wide(value.type)) push_slot(analysis, (FlowSlot){SLOT_UNSET, value.source});
}

static FlowSlot pop(Analysis *analysis, SlotType type, bool may_be_return_address) {
    if (slot_type_is_wide(type)) pop_slot(analysis);
    FlowSlot value = pop_slot(analysis);
    require(analysis, value.type == type || (may_be_return_address && value.type == SLOT_RETURN_ADDRESS),
            "Bad type on operand stack");
    return value;
}

/* pop, dup and swap move slots whatever they hold, but may not split a long or a double. */
static void shuffle(Analysis *analysis, const char *effect) {
    FlowSlot taken[4] = {0};
    size_t count = strcspn(effect, ">");
    for (size_t i = count; i-- > 0;) taken[i] = pop_slot(analysis);
    const char *pushed = effect + count + 1;
    bool is_split = taken[0].type == SLOT_UNSET || (*pushed && taken[*pushed - 'a'].type == SLOT_UNSET);
    require(analysis, !is_split, "Bad type on operand stack");
    for (; *pushed; pushed++) push_slot(analysis, taken[*pushed - 'a']);
}

static FlowSlot *local_of_type(Analysis *analysis, uint32_t index, SlotType type) {
    bool fits = index + slot_type_is_wide(type) < analysis->code->max_locals;
    return require(analysis, fits, "Illegal local variable number") ? &analysis->now->slots[index] : NULL;
}

static void check_load(Analysis *analysis, uint32_t index, SlotType type) {
    FlowSlot *local = local_of_type(analysis, index, type);
    require(analysis, local && local->type == type, "Bad local variable type");
}

static void store(Analysis *analysis, uint32_t index, FlowSlot value) {
    FlowSlot *local = local_of_type(analysis, index, value.type);
    if (!local) return;
    if (index > 0 && slot_type_is_wide(local[-1].type)) local[-1].type = SLOT_UNSET;
    if (slot_type_is_wide(value.type)) local[1].type = SLOT_UNSET;
    *local = value;
}

static bool has_right_constant(const ClassFile *file, const Bytecode *instruction) {
    ConstantTag tag = classfile_tag(file, instruction->index);
    switch (opcode_info[instruction->opcode].operands) {
    case OPERANDS_FIELD: return tag == CONSTANT_FIELDREF;
    case OPERANDS_METHOD:
        return tag == CONSTANT_METHODREF ||
               (tag == CONSTANT_INTERFACE_METHODREF && instruction->opcode != OP_invokevirtual);
    case OPERANDS_INTERFACE_METHOD: return tag == CONSTANT_INTERFACE_METHODREF;
    case OPERANDS_CALL_SITE: return tag == CONSTANT_INVOKE_DYNAMIC;
    case OPERANDS_CLASS: return tag == CONSTANT_CLASS;
    case OPERANDS_DIMENSIONS:
        return tag == CONSTANT_CLASS && instruction->value > 0 &&
               strspn(file->constants[instruction->index].text, "[") >= (size_t)instruction->value;
    default: return constant_is_loadable(tag);
    }
}

static void apply(Analysis *analysis, const Bytecode *instruction) {
    Opcode opcode = instruction->general;
    uint16_t pc = (uint16_t)instruction->pc;
    g_autofree char *effect = bytecode_stack_effect(analysis->file, instruction);
    const char *arrow = strchr(effect, '>');
    if (opcode_is_shuffle(opcode)) {
        shuffle(analysis, effect);
        return;
    }
    FlowSlot popped = {0}, pushed = {arrow[1] ? type_of_letter(arrow[1]) : SLOT_UNSET, pc};
    for (const char *letter = arrow; letter-- > effect;)
        popped = pop(analysis, type_of_letter(*letter), opcode == OP_astore);
    if (opcode_is_load(opcode)) check_load(analysis, instruction->index, pushed.type);
    if (opcode == OP_iinc) check_load(analysis, instruction->index, SLOT_INT);
    if (opcode == OP_ret) check_load(analysis, instruction->index, SLOT_RETURN_ADDRESS);
    if (opcode_is_store(opcode)) {
        store(analysis, instruction->index,
              popped.type == SLOT_RETURN_ADDRESS ? popped : (FlowSlot){popped.type, pc});
    }
    if (opcode_is_return(opcode)) {
        SlotType declared = descriptor_slot_type(*descriptor_result(analysis->method->descriptor));
        require(analysis, popped.type == declared, "Wrong return type in function");
    }
    if (opcode == OP_checkcast) pushed = popped;
    if (opcode == OP_jsr) pushed.source = (uint16_t)(pc + instruction->length);
    if (pushed.type != SLOT_UNSET) push(analysis, pushed);
}

static void flow_to_handlers(Analysis *analysis, const FlowState *state) {
    if (!spend(analysis, analysis->code->handler_count * sizeof(ExceptionHandler))) return;
    for (uint32_t i = 0; i < analysis->code->handler_count && !analysis->fault; i++) {
        const ExceptionHandler *handler = &analysis->code->handlers[i];
        if (!handler_covers(handler, state->pc)) continue;
        memcpy(analysis->now, state, analysis->state_size);
        analysis->now->depth = 0;
        push(analysis, (FlowSlot){SLOT_REF, SOURCE_ENTRY});
        flow_to(analysis, handler->handler_pc);
    }
}

static void flow_to_successors(Analysis *analysis, const Bytecode *instruction) {
    for (uint32_t i = 0; i < bytecode_target_count(instruction); i++)
        flow_to(analysis, bytecode_target(instruction, i));
    if (instruction->general == OP_ret) flow_to(analysis, analysis->now->slots[instruction->index].source);
    if (bytecode_falls_through(instruction)) flow_to(analysis, instruction->pc + instruction->length);
}

/* These two give the pc of the fault, if there is one. */
static uint32_t find_instructions(Analysis *analysis) {
    Bytecode instruction;
    for (uint32_t pc = 0; pc < analysis->code->bytes.size; pc += instruction.length) {
        bool is_sound =
            require(analysis, bytecode_read(analysis->code, pc, &instruction), "Bad instruction") &&
            require(analysis,
                    !bytecode_uses_constant(&instruction) || has_right_constant(analysis->file, &instruction),
                    "Illegal type at constant pool entry");
        if (!is_sound) return pc;
        analysis->starts[pc] = true;
    }
    return 0;
}

static uint32_t work_off_queue(Analysis *analysis) {
    while (analysis->queue->len > 0) {
        FlowState *state = g_ptr_array_steal_index(analysis->queue, analysis->queue->len - 1);
        state->is_queued = false;
        Bytecode instruction = bytecode_at(analysis->code, state->pc);
        flow_to_handlers(analysis, state);
        memcpy(analysis->now, state, analysis->state_size);
        apply(analysis, &instruction);
        if (!analysis->fault) flow_to_successors(analysis, &instruction);
        if (analysis->fault) return state->pc;
    }
    return 0;
}

static void enter_method(Analysis *analysis) {
    uint32_t index = 0;
    if (!(analysis->method->access & ACC_STATIC))
        store(analysis, index++, (FlowSlot){SLOT_REF, SOURCE_ENTRY});
    for (const char *type = analysis->method->descriptor + 1; *type != ')'; type = descriptor_next(type)) {
        store(analysis, index, (FlowSlot){descriptor_slot_type(*type), SOURCE_ENTRY});
        index += (uint32_t)descriptor_slots(*type);
    }
    flow_to(analysis, 0);
}

FlowState **flow_analyse(const ClassFile *file, const Member *method, Arena *arena, Error *error) {
    const Code *code = method->code;
    size_t state_size = sizeof(FlowState) + ((size_t)code->max_locals + code->max_stack) * sizeof(FlowSlot);
    g_autofree bool *starts = g_new0(bool, code->bytes.size);
    g_autofree FlowState *now = g_malloc0(state_size);
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    Analysis analysis = {.file = file,
                         .method = method,
                         .code = code,
                         .arena = arena,
                         .state_size = state_size,
                         .states = ARENA_NEW(arena, FlowState *, code->bytes.size),
                         .starts = starts,
                         .queue = queue,
                         .now = now};
    uint32_t pc = find_instructions(&analysis);
    if (!analysis.fault) {
        enter_method(&analysis);
        pc = work_off_queue(&analysis);
    }
    if (!analysis.fault) return analysis.states;
    classfile_report(error, file, method, pc, analysis.fault);
    return NULL;
}

bool flow_can_read(const ClassFile *file, const Code *code) {
    Bytecode instruction;
    for (uint32_t pc = 0; pc < code->bytes.size; pc += instruction.length)
        if (!bytecode_read(code, pc, &instruction) ||
            (bytecode_uses_constant(&instruction) && !has_right_constant(file, &instruction)))
            return false;
    return true;
}
