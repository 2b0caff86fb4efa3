#include "model/code/indexes.h"

#include "classfile/flow.h"
#include "classfile/modified_utf8.h"

enum { MOST_VARIABLES = 64, LONGEST_CODE = 8000, DEEPEST_EXPRESSION = 6, DEEPEST_CALL = 2 };

/* A bit for each row of a method's table of local variables. */
typedef uint64_t Variables;

/* An operand is known by the instruction that has pushed it. */
typedef struct {
    Bytecode array, index;
    Variables variables, relatives;
} Use;

typedef struct {
    Variables target, sources;
    bool is_copy; /* of one variable, give or take a constant */
} Assignment;

typedef struct {
    const ClassFile *file;
    const Code *code;
    FlowState **flow;
    GArray *uses, *assignments;
    Arena arena;
} Reading;

/* ---- Expressions ---- */

/* What has pushed the operand under `above` slots; a nop if that depends on the path. */
static Bytecode operand_of(const Reading *reading, const Bytecode *instruction, uint32_t above) {
    const FlowState *state = reading->flow[instruction->pc];
    uint16_t source = state->slots[reading->code->max_locals + state->depth - 1 - above].source;
    return source < SOURCE_SEVERAL ? bytecode_at(reading->code, source) : (Bytecode){0};
}

static Variables variable_at(const Code *code, uint32_t slot, uint32_t pc) {
    const LocalVariable *variable = code_variable_at(code, slot, pc);
    return variable && variable - code->variables < MOST_VARIABLES
               ? (Variables)1 << (variable - code->variables)
               : 0;
}

static bool is_constant(Bytecode instruction) {
    return instruction.opcode >= OP_iconst_m1 && instruction.opcode <= OP_sipush;
}

/* The i of `i + 1`. */
static Bytecode without_offset(const Reading *reading, Bytecode value) {
    bool is_sum = value.opcode == OP_iadd || value.opcode == OP_isub;
    return is_sum && is_constant(operand_of(reading, &value, 0)) ? operand_of(reading, &value, 1) : value;
}

static Variables copied_variable(const Reading *reading, Bytecode value) {
    value = without_offset(reading, value);
    return value.general == OP_iload ? variable_at(reading->code, value.index, value.pc) : 0;
}

/* Those of a sum or a mean. */
static Variables summed_variables(const Reading *reading, Bytecode value, int depth) {
    Opcode opcode = value.opcode;
    bool is_sum = opcode == OP_iadd || opcode == OP_isub;
    if (depth == DEEPEST_EXPRESSION ||
        !(is_sum || opcode == OP_idiv || opcode == OP_ishr || opcode == OP_iushr))
        return copied_variable(reading, value);
    return summed_variables(reading, operand_of(reading, &value, 1), depth + 1) |
           (is_sum ? summed_variables(reading, operand_of(reading, &value, 0), depth + 1) : 0);
}

/* ---- Reading a method ---- */

static void read_method(Reading *reading, const ClassFile *file, const Member *method, int depth);

static void reading_clear(Reading *reading) {
    g_array_unref(reading->uses);
    g_array_unref(reading->assignments);
    arena_clear(&reading->arena);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, reading_clear)

static void add_use(Reading *reading, const Bytecode *instruction, uint32_t above_array,
                    uint32_t above_index) {
    Bytecode index = without_offset(reading, operand_of(reading, instruction, above_index));
    Use use = {operand_of(reading, instruction, above_array), index,
               .variables = copied_variable(reading, index)};
    g_array_append_val(reading->uses, use);
}

static bool takes_position(MemberRef member) {
    static const char *const names[] = {"get", "set", "add", "remove", "charAt", "setCharAt", NULL};
    return g_str_has_prefix(member.class_name, "java/") && g_str_has_prefix(member.descriptor, "(I") &&
           g_strv_contains(names, member.name);
}

static const Member *own_method(const ClassFile *file, MemberRef member) {
    for (size_t i = 0; i < file->method_count && g_str_equal(member.class_name, file->name); i++)
        if (g_str_equal(file->methods[i].name, member.name) &&
            g_str_equal(file->methods[i].descriptor, member.descriptor))
            return &file->methods[i];
    return NULL;
}

/* A method that indexes one parameter with another passes that use on to its caller. */
static void read_call(Reading *reading, const Bytecode *call, int depth) {
    MemberRef member = classfile_member_ref(reading->file, call->index);
    uint32_t slots = bytecode_stack_use(reading->file, call).popped_slots;
    if (call->opcode != OP_invokestatic && takes_position(member))
        add_use(reading, call, slots - 1, slots - 2);
    bool may_pass_on =
        depth < DEEPEST_CALL && strchr(member.descriptor, '[') && strchr(member.descriptor, 'I');
    const Member *method = may_pass_on ? own_method(reading->file, member) : NULL;
    if (!method) return;

    g_auto(Reading) callee;
    read_method(&callee, reading->file, method, depth + 1);
    for (size_t i = 0; i < callee.uses->len; i++) {
        Use use = g_array_index(callee.uses, Use, i);
        for (uint32_t slot = 0; use.array.general == OP_aload && use.array.index < slots && slot < slots;
             slot++)
            if (use.relatives & variable_at(callee.code, slot, 0))
                add_use(reading, call, slots - 1 - use.array.index, slots - 1 - slot);
    }
}

static void read_instruction(Reading *reading, const Bytecode *instruction, int depth) {
    Opcode opcode = instruction->general;
    if ((opcode >= OP_iaload && opcode <= OP_saload) || (opcode >= OP_iastore && opcode <= OP_sastore)) {
        uint32_t slots = bytecode_stack_use(reading->file, instruction).popped_slots;
        add_use(reading, instruction, slots - 1, slots - 2);
    } else if (opcode == OP_istore) {
        Bytecode value = operand_of(reading, instruction, 0);
        Assignment assignment = {
            variable_at(reading->code, instruction->index, instruction->pc + instruction->length) |
                variable_at(reading->code, instruction->index, instruction->pc),
            summed_variables(reading, value, 0), copied_variable(reading, value) != 0};
        g_array_append_val(reading->assignments, assignment);
    } else if (opcode_is_invoke(opcode) && opcode != OP_invokedynamic) {
        read_call(reading, instruction, depth);
    }
}

/* `direct` are those that index something themselves, and so are no mere copies. */
static Variables with_relatives(const Reading *reading, Variables variables, Variables direct) {
    const GArray *assignments = reading->assignments;
    for (Variables known = 0; known != variables;) {
        known = variables;
        for (size_t i = 0; i < assignments->len; i++) {
            Assignment assignment = g_array_index(assignments, Assignment, i);
            if (assignment.target & variables) variables |= assignment.sources;
            if (assignment.is_copy && assignment.sources & variables)
                variables |= assignment.target & ~direct;
        }
    }
    return variables;
}

static void read_method(Reading *reading, const ClassFile *file, const Member *method, int depth) {
    const Code *code = method->code;
    *reading = (Reading){file, code, .uses = g_array_new(false, false, sizeof(Use)),
                         .assignments = g_array_new(false, false, sizeof(Assignment))};
    g_auto(Error) error = {0};
    if (code && code->bytes.size <= LONGEST_CODE)
        reading->flow = flow_analyse(file, method, &reading->arena, &error);
    for (uint32_t pc = 0; reading->flow && pc < code->bytes.size; pc++) {
        if (!reading->flow[pc]) continue;
        Bytecode instruction = bytecode_at(code, pc);
        read_instruction(reading, &instruction, depth);
    }
    Variables direct = 0;
    for (size_t i = 0; i < reading->uses->len; i++) direct |= g_array_index(reading->uses, Use, i).variables;
    for (size_t i = 0; i < reading->uses->len; i++) {
        Use *use = &g_array_index(reading->uses, Use, i);
        use->relatives = with_relatives(reading, use->variables, direct);
    }
}

/* ---- In a frame ---- */

/* What an expression of variables, fields and elements would give now; unset for any other. */
static Value evaluate(const Model *model, const ModelFrame *frame, const Reading *reading, Bytecode value,
                      int depth) {
    if (depth == DEEPEST_EXPRESSION) return (Value){0};
    if (opcode_is_load(value.general)) {
        bool is_same = model_local_variable(frame, value.index) ==
                       code_variable_at(reading->code, value.index, value.pc);
        return is_same ? model_local(frame, value.index) : (Value){0};
    }
    if (value.opcode == OP_aaload) {
        Value array = evaluate(model, frame, reading, operand_of(reading, &value, 1), depth + 1);
        Value index = evaluate(model, frame, reading, operand_of(reading, &value, 0), depth + 1);
        const ModelObject *object = model_object(model, value_object(array));
        return object && index.type == SLOT_INT ? model_element(object, value_int(index)) : (Value){0};
    }
    if (value.opcode != OP_getfield && value.opcode != OP_getstatic) return (Value){0};

    MemberRef member = classfile_member_ref(reading->file, value.index);
    const ModelClass *class = model_class_named(&model->metaspace, frame->method->owner, member.class_name);
    g_autofree char *name = modified_utf8_to_utf8(member.name);
    const ModelField *field = class ? model_field_named(class, name) : NULL;
    if (!field) return (Value){0};
    if (value.opcode == OP_getstatic) return model_static(model, field);
    const ModelObject *holder = model_object(
        model, value_object(evaluate(model, frame, reading, operand_of(reading, &value, 0), depth + 1)));
    return holder ? model_field(holder, field) : (Value){0};
}

static void add_index(GArray *indexes, IndexVariable index, Value value) {
    index.value = value_int(value);
    if (value.type == SLOT_INT) g_array_append_val(indexes, index);
}

void frame_find_indexes(const Model *model, const ModelFrame *frame, GArray *indexes) {
    if (!model_method_code(frame->method) || frame->method->compiled) return;
    const ClassFile *file = frame->method->owner->file;
    g_auto(Reading) reading;
    read_method(&reading, file, &file->methods[frame->method->index], 0);
    for (size_t i = 0; reading.flow && i < reading.uses->len; i++) {
        Use use = g_array_index(reading.uses, Use, i);
        ObjectId indexed = value_object(evaluate(model, frame, &reading, use.array, 0));
        if (!indexed) continue;
        if (use.index.opcode == OP_getfield || use.index.opcode == OP_getstatic)
            add_index(indexes,
                      (IndexVariable){classfile_member_ref(file, use.index.index).name, .indexed = indexed},
                      evaluate(model, frame, &reading, use.index, 0));
        for (uint32_t slot = 0; slot < frame->local_count; slot++) {
            Variables variable = variable_at(reading.code, slot, frame->pc);
            if (use.relatives & variable)
                add_index(indexes,
                          (IndexVariable){model_local_variable(frame, slot)->name, .indexed = indexed,
                                          .is_bound = !(use.variables & variable)},
                          model_local(frame, slot));
        }
    }
}
