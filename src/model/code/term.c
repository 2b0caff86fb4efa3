#include "model/code/term.h"

#include "classfile/modified_utf8.h"
#include "model/code/listing.h"
#include "model/state/spelling.h"

enum { MOST_OPERANDS = 256 };

void decompiler_init(Decompiler *decompiler, const ModelMethod *method) {
    const ClassFile *file = method->owner->file;
    *decompiler = (Decompiler){.method = method,
                               .file = file,
                               .code = model_method_code(method),
                               .known = g_hash_table_new(NULL, NULL)};
    for (uint32_t i = 0; i < file->method_count; i++)
        decompiler->has_names |= file->methods[i].code && file->methods[i].code->variable_count;
}

void decompiler_clear(Decompiler *decompiler) {
    g_clear_pointer(&decompiler->known, g_hash_table_unref);
    arena_clear(&decompiler->arena);
}

const char *decompiler_keep(Decompiler *decompiler, char *text) {
    const char *copy = arena_strdup(&decompiler->arena, text);
    g_free(text);
    return copy;
}

/* ---- Making terms ---- */

static Term *make(Decompiler *decompiler, TermKind kind, const char *name, const char *type, Term **operands,
                  uint32_t count) {
    Term *term = ARENA_NEW(&decompiler->arena, Term, 1);
    *term =
        (Term){kind,         BINDS_PRIMARY,  .name = name,
               .type = type, .count = count, .operands = ARENA_NEW(&decompiler->arena, Term *, count + 1)};
    for (uint32_t i = 0; i < count; i++) {
        assert(operands[i]);
        term->operands[i] = operands[i];
        term->height = MAX(term->height, operands[i]->height + 1);
    }
    if (term->height > MOST_TERM_HEIGHT)
        *term = (Term){TERM_UNKNOWN, BINDS_PRIMARY, .name = "…", .type = type};
    return term;
}

static Term *unknown(Decompiler *decompiler) {
    return make(decompiler, TERM_UNKNOWN, "…", "", NULL, 0);
}

static const char *text_of(Decompiler *decompiler, const char *modified_utf8) {
    return decompiler_keep(decompiler, modified_utf8_to_utf8(modified_utf8));
}

Term *term_of_constant(Decompiler *decompiler, Value value) {
    Term *term = make(decompiler, TERM_CONSTANT, NULL, "", NULL, 0);
    term->value = value;
    return term;
}

void term_expect(Term *term, const char *type) {
    bool fits = *type == 'Z' ? term->value.bits <= 1 : *type == 'C' && term->value.bits <= UINT16_MAX;
    if (fits && !*term->type) term->type = type;
}

Value term_value(const Term *term) {
    return (Value){term->value.type, *term->type, term->value.bits};
}

Term *term_bare(Term *term) {
    while (term->kind == TERM_CAST || term->kind == TERM_WIDENING) term = term->operands[0];
    return term;
}

/* A number beside a char was most likely written as one. */
static void match_types(const Term *typed, Term *constant, Precedence precedence) {
    if (constant->kind != TERM_CONSTANT || constant->value.type != SLOT_INT) return;
    int32_t number = value_int(constant->value);
    bool is_compared = precedence == BINDS_EQUALITY || precedence == BINDS_RELATION;
    if (*typed->type == 'Z' || (is_compared && number >= ' ') ||
        (precedence == BINDS_SUM && (number == '0' || number == 'a' || number == 'A')))
        term_expect(constant, typed->type);
}

Term *term_of_operator(Decompiler *decompiler, const char *sign, Precedence precedence, Term *left,
                       Term *right) {
    if (right) {
        match_types(left, right, precedence);
        match_types(right, left, precedence);
    }
    bool is_boolean = precedence == BINDS_EQUALITY || precedence == BINDS_RELATION || *left->type == 'Z';
    Term *term =
        make(decompiler, TERM_OPERATOR, sign, is_boolean ? "Z" : "I", (Term *[]){left, right}, right ? 2 : 1);
    term->precedence = precedence;
    return term;
}

void term_add_item(Decompiler *decompiler, Term *array, const Term *item) {
    if (item->height >= MOST_TERM_HEIGHT || item == array) return;
    Term *copy = arena_copy(&decompiler->arena, item, sizeof *item);
    *(array->last_item ? &array->last_item->next_item : &array->first_item) = copy;
    array->last_item = copy;
}

/* javac widens one side at most to match the other, so in (double) a / b the cast was written. */
static void restore_cast(Term *left, const Term *right, Precedence precedence) {
    if (!term_is_widened(left) || !(term_is_widened(right) || precedence == BINDS_SHIFT)) return;
    left->kind = TERM_CAST;
    left->name = descriptor_primitive_name(*left->type);
    left->precedence = BINDS_UNARY;
}

static Term *of_arithmetic(Decompiler *decompiler, Opcode opcode, Term **operands) {
    static const struct {
        const char *sign;
        Opcode last;
        Precedence precedence;
    } operators[] = {
        {"+", OP_dadd, BINDS_SUM},     {"-", OP_dsub, BINDS_SUM},     {"*", OP_dmul, BINDS_PRODUCT},
        {"/", OP_ddiv, BINDS_PRODUCT}, {"%", OP_drem, BINDS_PRODUCT}, {"-", OP_dneg, BINDS_UNARY},
        {"<<", OP_lshl, BINDS_SHIFT},  {">>", OP_lshr, BINDS_SHIFT},  {">>>", OP_lushr, BINDS_SHIFT},
        {"&", OP_land, BINDS_AND},     {"|", OP_lor, BINDS_OR},       {"^", OP_lxor, BINDS_XOR}};
    size_t i = 0;
    while (operators[i].last < opcode) i++;
    Term *right = operators[i].precedence == BINDS_UNARY ? NULL : operands[1];
    restore_cast(operands[0], right, operators[i].precedence);
    if (opcode >= OP_ixor && right && right->kind == TERM_CONSTANT && value_integer(right->value) == -1)
        return term_of_operator(decompiler, "~", BINDS_UNARY, operands[0], NULL);
    return term_of_operator(decompiler, operators[i].sign, operators[i].precedence, operands[0], right);
}

static Term *of_cast(Decompiler *decompiler, const char *name, const char *type, Term **operands) {
    Term *term = make(decompiler, TERM_CAST, name, type, operands, 1);
    term->precedence = BINDS_UNARY;
    return term;
}

static Term *of_conversion(Decompiler *decompiler, Opcode opcode, Term **operands) {
    const char *type = &"JFDIFDIJDIJFBCS"[opcode - OP_i2l];
    return opcode_widens(opcode) ? make(decompiler, TERM_WIDENING, NULL, type, operands, 1)
                                 : of_cast(decompiler, descriptor_primitive_name(*type), type, operands);
}

static const char *class_name_at(Decompiler *decompiler, const Bytecode *instruction) {
    return decompiler_keep(decompiler,
                           spell_class_name(decompiler->file->constants[instruction->index].text));
}

/* javac casts what a generic method gives, though the source does not. */
static Term *of_checkcast(Decompiler *decompiler, const Bytecode *instruction, Term **operands) {
    const char *type = decompiler->file->constants[instruction->index].text;
    if (*type != '[') type = "L";
    return operands[0]->kind == TERM_CALL
               ? make(decompiler, TERM_WIDENING, NULL, type, operands, 1)
               : of_cast(decompiler, class_name_at(decompiler, instruction), type, operands);
}

static Term *of_ldc(Decompiler *decompiler, const Bytecode *instruction) {
    const Constant *constant = &decompiler->file->constants[instruction->index];
    Term *term = term_of_constant(decompiler, value_of_constant(constant));
    if (term->value.type != SLOT_UNSET) return term;
    g_autofree char *text = listing_constant_text(decompiler->file, instruction->index);
    term->name =
        decompiler_keep(decompiler, g_strconcat(text, constant->tag == CONSTANT_CLASS ? ".class" : "", NULL));
    return term;
}

static Term *of_small_constant(Decompiler *decompiler, const Bytecode *instruction) {
    SlotType type = descriptor_slot_type(opcode_info[instruction->opcode].stack[1]);
    return term_of_constant(decompiler, type == SLOT_REF ? value_of_object(0)
                                        : type == SLOT_FLOAT || type == SLOT_DOUBLE
                                            ? value_of_real(type, instruction->value)
                                            : value_of_integer(type, instruction->value));
}

static const FlowState *flow_at(Decompiler *decompiler, uint32_t pc) {
    g_auto(Error) error = {0};
    if (!decompiler->flow)
        decompiler->flow =
            flow_analyse(decompiler->file, &decompiler->file->methods[decompiler->method->index],
                         &decompiler->arena, &error);
    return decompiler->flow && pc < decompiler->code->bytes.size ? decompiler->flow[pc] : NULL;
}

static Term *of_temporary(Decompiler *decompiler, const Bytecode *instruction) {
    const FlowState *state =
        opcode_is_load(instruction->general) ? flow_at(decompiler, instruction->pc) : NULL;
    const FlowState *store = state ? flow_at(decompiler, state->slots[instruction->index].source) : NULL;
    uint32_t slots = instruction->general == OP_lload || instruction->general == OP_dload ? 2 : 1;
    Term *stored = store ? term_of_operand(decompiler, store->pc, store->depth - slots) : unknown(decompiler);
    return make(decompiler, TERM_TEMPORARY, NULL, stored->type, &stored, 1);
}

static Term *of_local(Decompiler *decompiler, const Bytecode *instruction) {
    const LocalVariable *variable = listing_variable(decompiler->code, instruction);
    bool is_this = instruction->index == 0 && !(decompiler->method->access & ACC_STATIC);
    if (!variable && !is_this && decompiler->has_names) return of_temporary(decompiler, instruction);
    const char *name = variable ? text_of(decompiler, variable->name)
                       : is_this
                           ? "this"
                           : decompiler_keep(decompiler, g_strdup_printf("local%u", instruction->index));
    Term *term = make(decompiler, TERM_LOCAL, name, variable ? variable->descriptor : "", NULL, 0);
    Bytecode next;
    if (instruction->general == OP_iload &&
        bytecode_read(decompiler->code, instruction->pc + instruction->length, &next) &&
        next.opcode == OP_iinc && next.index == instruction->index && ABS(next.value) == 1)
        term->suffix = next.value > 0 ? "++" : "--";
    return term;
}

/* ---- Members ---- */

static bool is_this(const Term *term) {
    return (term->kind == TERM_LOCAL && g_str_equal(term->name, "this")) ||
           (term->kind == TERM_FIELD && g_str_has_prefix(term->name, "this$"));
}

static bool is_shadowed(const Decompiler *decompiler, const char *name, uint32_t pc) {
    for (uint32_t i = 0; i < decompiler->code->variable_count; i++) {
        const LocalVariable *variable = &decompiler->code->variables[i];
        if (pc - variable->start_pc < variable->length && g_str_equal(variable->name, name)) return true;
    }
    return false;
}

/* Whether the method lies in that class, or in one that is nested in it. */
static bool lies_within(const Decompiler *decompiler, const char *class_name) {
    const char *own = decompiler->file->name;
    size_t length = strlen(class_name);
    return strncmp(own, class_name, length) == 0 && (!own[length] || own[length] == '$');
}

static Term *of_member(Decompiler *decompiler, TermKind kind, const Bytecode *instruction, Term **operands,
                       uint32_t count) {
    MemberRef member = classfile_member_ref(decompiler->file, instruction->index);
    Opcode opcode = instruction->opcode;
    bool is_static = opcode == OP_getstatic || opcode == OP_putstatic || opcode == OP_invokestatic;
    bool is_plain = kind == TERM_CALL || !is_shadowed(decompiler, member.name, instruction->pc);
    bool is_captured = g_str_has_prefix(member.name, "val$");
    const char *name = text_of(decompiler, member.name + (is_captured ? strlen("val$") : 0));
    if (is_static && !name_is_synthetic(name) && !(is_plain && lies_within(decompiler, member.class_name))) {
        g_autofree char *class = spell_class_name(member.class_name);
        name = decompiler_keep(decompiler, g_strconcat(class, ".", name, NULL));
    } else if (opcode == OP_invokespecial && !g_str_equal(member.class_name, decompiler->file->name)) {
        name = decompiler_keep(decompiler, g_strconcat("super.", name, NULL));
    }
    Term *term =
        make(decompiler, kind, name,
             kind == TERM_CALL ? descriptor_result(member.descriptor) : member.descriptor, operands, count);
    term->is_captured = is_captured;
    term->has_receiver = !is_static && term->count;
    term->hides_receiver = term->has_receiver && is_plain && is_this(operands[0]);
    return term;
}

static bool is_box_class(const char *name) {
    static const char *const boxes[] = {"Integer", "Long",    "Double",    "Float", "Short",
                                        "Byte",    "Boolean", "Character", NULL};
    return g_str_has_prefix(name, "java/lang/") && g_strv_contains(boxes, name + strlen("java/lang/"));
}

static Term *of_constructor(Decompiler *decompiler, MemberRef member, Term **operands, uint32_t count) {
    bool is_own = g_str_equal(member.class_name, decompiler->file->name);
    Term *call = make(decompiler, TERM_CALL, is_own ? "this" : "super", "V", operands + 1, count - 1);
    Term *object = operands[0];
    if (object->kind != TERM_NEW) return call;
    object->operands = call->operands;
    object->count = call->count;
    object->height = call->height;
    return object;
}

static Term *of_call(Decompiler *decompiler, const Bytecode *instruction, Term **operands, uint32_t count) {
    MemberRef member = classfile_member_ref(decompiler->file, instruction->index);
    const char *result = descriptor_result(member.descriptor);
    if (g_str_equal(member.name, "<init>") && count)
        return of_constructor(decompiler, member, operands, count);
    if (count == 1 && is_box_class(member.class_name)) {
        if (g_str_equal(member.name, "valueOf") && !descriptor_is_reference(member.descriptor[1]))
            return make(decompiler, TERM_BOXING, NULL, result, operands, 1);
        if (g_str_has_suffix(member.name, "Value"))
            return make(decompiler, TERM_WIDENING, NULL, result, operands, 1);
    }
    return of_member(decompiler, TERM_CALL, instruction, operands, count);
}

/* javac leaves out the "" that makes a + "" + b no sum. */
static bool begins_without_text(const char *recipe, const char *descriptor) {
    static const char string[] = "Ljava/lang/String;";
    const char *type = descriptor + 1;
    for (size_t i = 0; i < 2 && recipe[i]; i++, type = descriptor_next(type))
        if (recipe[i] != '\1' || *type == ')' || g_str_has_prefix(type, string)) return false;
    return true;
}

/* In the recipe, \1 stands for an operand and \2 for a constant. */
static Term *of_concatenation(Decompiler *decompiler, const Bytecode *instruction, Term **operands,
                              uint32_t count) {
    const char *recipe = classfile_text(
        decompiler->file, call_site_argument(decompiler->file, instruction->index, 0), CONSTANT_STRING);
    Term *parts[MOST_OPERANDS];
    uint32_t used = 0, length = 0;
    if (recipe &&
        begins_without_text(recipe, classfile_member_ref(decompiler->file, instruction->index).descriptor))
        parts[length++] = make(decompiler, TERM_CONSTANT, "\"\"", "L", NULL, 0);
    for (const char *at = recipe ? recipe : ""; length < MOST_OPERANDS && (*at || used < count); length++) {
        size_t size = strcspn(at, "\1\2");
        if (size) {
            g_autofree char *raw = g_strndup(at, size), *text = modified_utf8_to_utf8(raw);
            parts[length] =
                make(decompiler, TERM_CONSTANT,
                     decompiler_keep(decompiler, spell_quoted(text, LONGEST_TERM_TEXT)), "L", NULL, 0);
        } else {
            parts[length] = *at != '\2' && used < count ? operands[used++] : unknown(decompiler);
            if (parts[length]->count == 1 && g_strcmp0(parts[length]->name, "String.valueOf") == 0)
                parts[length] = parts[length]->operands[0];
        }
        at += size ? size : *at != 0;
    }
    Term *term = make(decompiler, TERM_CONCATENATION, "+", "L", parts, length);
    term->precedence = BINDS_SUM;
    return term;
}

static Term *of_lambda(Decompiler *decompiler, const Bytecode *instruction) {
    const ClassFile *file = decompiler->file;
    uint16_t handle = call_site_argument(file, instruction->index, 1);
    const char *name = "… -> …";
    if (classfile_tag(file, handle) == CONSTANT_METHOD_HANDLE) {
        MemberRef target = classfile_member_ref(file, file->constants[handle].second);
        g_autofree char *class = spell_class_name(target.class_name);
        if (!strstr(target.name, "lambda$"))
            name = decompiler_keep(
                decompiler,
                g_strconcat(class, "::", *target.name == '<' ? "new" : text_of(decompiler, target.name),
                            NULL));
    }
    return make(decompiler, TERM_LAMBDA, name, "L", NULL, 0);
}

static Term *of_call_site(Decompiler *decompiler, const Bytecode *instruction, Term **operands,
                          uint32_t count) {
    MemberRef member = classfile_member_ref(decompiler->file, instruction->index);
    switch (call_site_kind(decompiler->file, instruction->index)) {
    case CALL_SITE_CONCATENATION: return of_concatenation(decompiler, instruction, operands, count);
    case CALL_SITE_LAMBDA: return of_lambda(decompiler, instruction);
    default:
        return make(decompiler, TERM_CALL, text_of(decompiler, member.name),
                    descriptor_result(member.descriptor), operands, count);
    }
}

static void expect_parameters(const Decompiler *decompiler, const Bytecode *instruction, Term **operands,
                              uint32_t count) {
    const char *descriptor = classfile_member_ref(decompiler->file, instruction->index).descriptor;
    uint32_t i = count - (uint32_t)descriptor_parameter_count(descriptor);
    for (const char *type = descriptor + 1; i < count; type = descriptor_next(type))
        term_expect(operands[i++], type);
}

static Term *of_new_array(Decompiler *decompiler, const Bytecode *instruction, Term **operands,
                          uint32_t count) {
    bool is_primitive = instruction->opcode == OP_newarray;
    const char *name = is_primitive ? descriptor_primitive_name((char)instruction->value)
                                    : class_name_at(decompiler, instruction);
    if (instruction->opcode != OP_multianewarray)
        name = decompiler_keep(decompiler, g_strconcat(name, "[]", NULL));
    return make(decompiler, TERM_NEW_ARRAY, name,
                is_primitive ? decompiler_keep(decompiler, g_strdup_printf("[%c", instruction->value)) : "[L",
                operands, count);
}

static Term *of_element(Decompiler *decompiler, Opcode opcode, Term **operands) {
    assert(operands[0]);
    const char *array = operands[0]->type;
    return make(decompiler, TERM_ELEMENT, NULL,
                *array == '['                                 ? array + 1
                : opcode == OP_caload || opcode == OP_castore ? "C"
                                                              : "",
                operands, 2);
}

static Term *of_object_instruction(Decompiler *decompiler, const Bytecode *instruction, Term **operands,
                                   uint32_t count) {
    Term *term = NULL;
    switch (instruction->opcode) {
    case OP_getstatic:
    case OP_putstatic: return of_member(decompiler, TERM_FIELD, instruction, NULL, 0);
    case OP_getfield:
    case OP_putfield: return of_member(decompiler, TERM_FIELD, instruction, operands, 1);
    case OP_new: return make(decompiler, TERM_NEW, class_name_at(decompiler, instruction), "L", NULL, 0);
    case OP_newarray:
    case OP_anewarray:
    case OP_multianewarray: return of_new_array(decompiler, instruction, operands, count);
    case OP_checkcast: return of_checkcast(decompiler, instruction, operands);
    case OP_instanceof:
        term = make(decompiler, TERM_CONSTANT, class_name_at(decompiler, instruction), "L", NULL, 0);
        return term_of_operator(decompiler, "instanceof", BINDS_RELATION, operands[0], term);
    case OP_arraylength:
        term = make(decompiler, TERM_FIELD, "length", "I", operands, 1);
        term->has_receiver = term->count;
        return term;
    default: return NULL;
    }
}

static Term *of_instruction(Decompiler *decompiler, const Bytecode *instruction, Term **operands,
                            uint32_t count) {
    Opcode opcode = instruction->general;
    if (opcode >= OP_aconst_null && opcode <= OP_sipush) return of_small_constant(decompiler, instruction);
    if (opcode == OP_ldc) return of_ldc(decompiler, instruction);
    if (opcode_is_load(opcode) || opcode_is_store(opcode) || opcode == OP_iinc)
        return of_local(decompiler, instruction);
    if ((opcode >= OP_iaload && opcode <= OP_saload) || (opcode >= OP_iastore && opcode <= OP_sastore))
        return of_element(decompiler, opcode, operands);
    if (opcode >= OP_iadd && opcode <= OP_lxor) return of_arithmetic(decompiler, opcode, operands);
    if (opcode >= OP_i2l && opcode <= OP_i2s) return of_conversion(decompiler, opcode, operands);
    if (opcode >= OP_lcmp && opcode <= OP_dcmpg)
        return make(decompiler, TERM_COMPARISON, "…", "I", operands, 2);
    if (!opcode_is_invoke(opcode)) return of_object_instruction(decompiler, instruction, operands, count);
    expect_parameters(decompiler, instruction, operands, count);
    return (opcode == OP_invokedynamic ? of_call_site : of_call)(decompiler, instruction, operands, count);
}

Term *term_of_instruction(Decompiler *decompiler, const Bytecode *instruction, Term **operands,
                          uint32_t count) {
    Term *term = of_instruction(decompiler, instruction, operands, count);
    if (term) term->opcode = instruction->general;
    return term;
}

/* ---- From the data flow alone ---- */

static Term *of_producer(Decompiler *decompiler, const FlowState *state) {
    Bytecode instruction = bytecode_at(decompiler->code, state->pc);
    StackUse use = bytecode_stack_use(decompiler->file, &instruction);
    Term *operands[MOST_OPERANDS] = {0};
    uint32_t count = 0;
    for (uint32_t slot = state->depth - use.popped_slots; slot < state->depth && count < MOST_OPERANDS;
         slot++)
        if (state->slots[decompiler->code->max_locals + slot].type != SLOT_UNSET)
            operands[count++] = term_of_operand(decompiler, state->pc, slot);
    return term_of_instruction(decompiler, &instruction, operands, count);
}

/* Finds the call that constructs what the `new` at that pc has made, unless it is still to come. */
static void add_constructor(Decompiler *decompiler, uint32_t new_pc, uint32_t limit) {
    for (uint32_t pc = new_pc; pc < limit; pc++) {
        const FlowState *state = flow_at(decompiler, pc);
        if (!state || decompiler->code->bytes.data[pc] != OP_invokespecial) continue;
        Bytecode call = bytecode_at(decompiler->code, pc);
        uint32_t receiver = state->depth - bytecode_stack_use(decompiler->file, &call).popped_slots;
        if (state->slots[decompiler->code->max_locals + receiver].source != new_pc) continue;
        of_producer(decompiler, state);
        return;
    }
}

/* An initializer begins with the array once more, and the index 0. */
static bool is_filled_at_once(const Decompiler *decompiler, uint32_t pc) {
    const Bytes *code = &decompiler->code->bytes;
    uint32_t next = pc + bytecode_length(decompiler->code, pc);
    return next + 1 < code->size && code->data[next] == OP_dup && code->data[next + 1] == OP_iconst_0;
}

Term *term_of_operand(Decompiler *decompiler, uint32_t pc, uint32_t slot) {
    const FlowState *state = flow_at(decompiler, pc);
    const FlowState *source =
        state && slot < state->depth && decompiler->nesting < MOST_TERM_HEIGHT
            ? flow_at(decompiler, state->slots[decompiler->code->max_locals + slot].source)
            : NULL;
    if (!source) return unknown(decompiler);
    void *key = GUINT_TO_POINTER(source->pc);
    Term *term = g_hash_table_lookup(decompiler->known, key);
    if (term) return term;
    decompiler->nesting++;
    term = of_producer(decompiler, source);
    if (!term) term = unknown(decompiler);
    g_hash_table_insert(decompiler->known, key, term);
    if (term->kind == TERM_NEW_ARRAY && is_filled_at_once(decompiler, source->pc))
        term_add_item(decompiler, term, unknown(decompiler));
    if (term->kind == TERM_NEW) add_constructor(decompiler, source->pc, pc);
    decompiler->nesting--;
    return term;
}

Term *term_at(Decompiler *decompiler, uint32_t pc) {
    const FlowState *state = flow_at(decompiler, pc);
    return state ? of_producer(decompiler, state) : NULL;
}
