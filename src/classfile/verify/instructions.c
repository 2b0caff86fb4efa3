/* What each instruction demands of the types, and what it does to them (JVMS 4.10.1.9). */
#include "classfile/verify/types.h"

enum { MAX_DIMENSIONS = 255 };

#define ANY_OBJECT type_named("java/lang/Object")
#define THROWABLE type_named("java/lang/Throwable")
#define INT ((Type){.kind = TYPE_INT})

static Type *operands(const Verifier *verifier) {
    return verifier->now->slots + verifier->code->max_locals;
}

static void push_slot(Verifier *verifier, Type type) {
    if (verifier_require(verifier, verifier->now->depth < verifier->code->max_stack,
                         "Operand stack overflow"))
        operands(verifier)[verifier->now->depth++] = type;
}

static Type pop_slot(Verifier *verifier) {
    return verifier_require(verifier, verifier->now->depth > 0, "Operand stack underflow")
               ? operands(verifier)[--verifier->now->depth]
               : (Type){0};
}

static void push(Verifier *verifier, Type type) {
    push_slot(verifier, type);
    if (type_is_wide(type)) push_slot(verifier, (Type){0});
}

static void refuse(Verifier *verifier, const char *place, Type found, const char *wanted) {
    verifier_require(verifier, false, "Bad type %s: found %s where %s is needed", place,
                     type_text(verifier, found), wanted);
}

static void require_assignable(Verifier *verifier, Type found, Type wanted) {
    if (!type_is_assignable(verifier, found, wanted))
        refuse(verifier, "on operand stack", found, type_text(verifier, wanted));
}

static Type pop(Verifier *verifier, Type wanted) {
    Type half = type_is_wide(wanted) ? pop_slot(verifier) : (Type){0};
    if (half.kind != TYPE_TOP) refuse(verifier, "on operand stack", half, type_text(verifier, wanted));
    Type found = pop_slot(verifier);
    require_assignable(verifier, found, wanted);
    return found;
}

/* An object may be copied, compared and locked before its constructor has run. */
static bool is_reference(Type type) {
    return type.kind >= TYPE_NULL && type.kind <= TYPE_UNINITIALIZED;
}

static Type pop_reference(Verifier *verifier, bool may_be_return_address) {
    Type found = pop_slot(verifier);
    if (!is_reference(found) && !(may_be_return_address && found.kind == TYPE_RETURN_ADDRESS))
        refuse(verifier, "on operand stack", found, "a reference");
    return found;
}

static Type pop_letter(Verifier *verifier, char letter) {
    return letter == 'L' ? pop_reference(verifier, false)
                         : pop(verifier, type_of_descriptor(verifier, &letter));
}

/* For every instruction whose row in the opcode table says all. */
static void apply_effect(Verifier *verifier, const char *effect) {
    const char *arrow = strchr(effect, '>');
    for (const char *letter = arrow; letter-- > effect;) pop_letter(verifier, *letter);
    if (arrow[1]) push(verifier, type_of_descriptor(verifier, arrow + 1));
}

static void shuffle(Verifier *verifier, const char *effect) {
    Type taken[4] = {0};
    size_t count = strcspn(effect, ">");
    for (size_t i = count; i-- > 0;) taken[i] = pop_slot(verifier);
    const char *pushed = effect + count + 1;
    bool is_split = taken[0].kind == TYPE_TOP || (*pushed && taken[*pushed - 'a'].kind == TYPE_TOP);
    verifier_require(verifier, !is_split, "Bad type on operand stack: half of a long or a double is moved");
    for (; *pushed; pushed++) push_slot(verifier, taken[*pushed - 'a']);
}

/* ---- Local variables ---- */

static Type *local_at(Verifier *verifier, uint32_t index, int slots) {
    bool fits = index + (uint32_t)slots <= verifier->code->max_locals;
    return verifier_require(verifier, fits, "Illegal local variable number %u", index)
               ? &verifier->now->slots[index]
               : NULL;
}

static Type load(Verifier *verifier, uint32_t index, char letter) {
    const Type *local = local_at(verifier, index, descriptor_slots(letter));
    if (!local) return (Type){0};
    bool fits = letter == 'L'   ? is_reference(*local)
                : letter == 'R' ? local->kind == TYPE_RETURN_ADDRESS
                                : local->kind == type_of_descriptor(verifier, &letter).kind;
    if (!fits)
        refuse(verifier, "in local variable", *local,
               letter == 'L'   ? "a reference"
               : letter == 'R' ? "a return address"
                               : descriptor_primitive_name(letter));
    return *local;
}

static void store(Verifier *verifier, uint32_t index, char letter) {
    Type value = letter == 'L' ? pop_reference(verifier, true) : pop_letter(verifier, letter);
    Type *local = local_at(verifier, index, descriptor_slots(letter));
    if (!local) return;
    if (index > 0 && type_is_wide(local[-1])) local[-1] = (Type){0};
    if (descriptor_slots(letter) == 2) local[1] = (Type){0};
    *local = value;
}

static void replace_everywhere(Verifier *verifier, Type old, Type new) {
    for (uint32_t i = 0; i < (uint32_t)verifier->code->max_locals + verifier->now->depth; i++) {
        if (type_equals(verifier->now->slots[i], old)) verifier->now->slots[i] = new;
    }
}

/* ---- Arrays ---- */

/* In the order of iaload to saload, and of iastore to sastore. */
static const char *const element_letters[] = {"I", "J", "F", "D", "L[", "BZ", "C", "S"};

static Type pop_array(Verifier *verifier, const char *letters) {
    Type array = pop_slot(verifier), element = type_of_element(verifier, array, letters);
    if (element.kind == TYPE_TOP)
        refuse(verifier, "on operand stack", array, "an array of that instruction's type");
    return element;
}

static void store_element(Verifier *verifier, const char *letters) {
    pop(verifier, *letters == 'L' ? ANY_OBJECT : type_of_descriptor(verifier, letters));
    pop(verifier, INT);
    pop_array(verifier, letters);
}

static void make_array(Verifier *verifier, const Bytecode *instruction, const char *class_name) {
    Opcode opcode = instruction->opcode;
    for (int32_t i = 0; i < (opcode == OP_multianewarray ? instruction->value : 1); i++) pop(verifier, INT);
    g_autofree char *name = opcode == OP_multianewarray ? g_strdup(class_name)
                            : opcode == OP_newarray
                                ? g_strdup_printf("[%c", instruction->value)
                                : g_strdup_printf(*class_name == '[' ? "[%s" : "[L%s;", class_name);
    verifier_require(verifier, strspn(name, "[") <= MAX_DIMENSIONS, "Array with too many dimensions");
    push(verifier, type_named(arena_strdup(verifier->arena, name)));
}

/* ---- Fields and calls ---- */

/* A protected member of another package may be used only on an instance of the class that uses it
 * (JVMS 4.10.1.8). */
static void check_protected(Verifier *verifier, MemberRef member, Type receiver) {
    const Hierarchy *hierarchy = verifier->hierarchy;
    if (hierarchy->is_of_inlined_code) return;
    bool is_array_clone = receiver.name && *receiver.name == '[' && g_str_equal(member.name, "clone");
    if (verifier->has_failed || is_array_clone ||
        !verifier_heed(verifier, hierarchy->is_foreign_protected(hierarchy->context, member)))
        return;
    verifier_require(verifier, type_is_assignable(verifier, receiver, type_named(verifier->file->name)),
                     "Bad access to protected member %s", member.name);
}

static bool is_own_field(const ClassFile *file, MemberRef field) {
    for (uint16_t i = 0; i < file->field_count && g_str_equal(field.class_name, file->name); i++) {
        if (g_str_equal(file->fields[i].name, field.name) &&
            g_str_equal(file->fields[i].descriptor, field.descriptor))
            return true;
    }
    return false;
}

static void use_field(Verifier *verifier, Opcode opcode, MemberRef field) {
    Type type = type_of_descriptor(verifier, field.descriptor);
    if (opcode == OP_putfield || opcode == OP_putstatic) pop(verifier, type);
    if (opcode == OP_putfield || opcode == OP_getfield) {
        Type object = pop_slot(verifier);
        /* A constructor may set its own class's fields first, as an inner class's sets the outer instance. */
        if (opcode == OP_putfield && object.kind == TYPE_UNINITIALIZED_THIS &&
            is_own_field(verifier->file, field))
            return;
        require_assignable(verifier, object, type_named(field.class_name));
        check_protected(verifier, field, object);
    }
    if (opcode == OP_getfield || opcode == OP_getstatic) push(verifier, type);
}

static void construct(Verifier *verifier, MemberRef constructor) {
    const ClassFile *file = verifier->file;
    Type object = pop_slot(verifier), made = type_named(file->name);
    bool is_right = g_str_equal(constructor.class_name, file->name) ||
                    g_strcmp0(constructor.class_name, file->super_name) == 0;
    if (object.kind == TYPE_UNINITIALIZED) {
        made.name = file->constants[bytecode_at(verifier->code, object.pc).index].text;
        is_right = g_str_equal(constructor.class_name, made.name);
        check_protected(verifier, constructor, made);
    } else if (object.kind == TYPE_UNINITIALIZED_THIS) {
        verifier->now->awaits_constructor = false;
    } else {
        refuse(verifier, "on operand stack", object, "an uninitialized object");
    }
    verifier_require(verifier, is_right && *descriptor_result(constructor.descriptor) == 'V',
                     "Call to wrong <init> method");
    replace_everywhere(verifier, object, made);
}

static void pop_arguments(Verifier *verifier, const char *type) {
    if (*type == ')') return;
    pop_arguments(verifier, descriptor_next(type));
    pop(verifier, type_of_descriptor(verifier, type));
}

static void invoke(Verifier *verifier, const Bytecode *instruction) {
    Opcode opcode = instruction->opcode;
    MemberRef method = classfile_member_ref(verifier->file, instruction->index);
    verifier_require(verifier,
                     opcode != OP_invokeinterface ||
                         instruction->value == descriptor_parameter_slots(method.descriptor) + 1,
                     "Inconsistent args count operand in invokeinterface");
    Type own = type_named(verifier->file->name);
    bool constructs = opcode == OP_invokespecial && g_str_equal(method.name, "<init>");
    verifier_require(verifier, constructs || *method.name != '<', "Illegal call to internal method %s",
                     method.name);
    pop_arguments(verifier, method.descriptor + 1);
    if (opcode == OP_invokespecial && verifier->hierarchy->is_of_inlined_code) {
        pop(verifier, type_named(method.class_name));
    } else if (constructs) {
        construct(verifier, method);
    } else if (opcode == OP_invokespecial) {
        verifier_require(verifier, type_is_assignable(verifier, own, type_named(method.class_name)),
                         "Bad invokespecial instruction: %s is no supertype", method.class_name);
        pop(verifier, own);
    } else if (opcode == OP_invokevirtual || opcode == OP_invokeinterface) {
        Type receiver = pop(verifier, type_named(method.class_name));
        if (opcode == OP_invokevirtual) check_protected(verifier, method, receiver);
    }
    const char *result = descriptor_result(method.descriptor);
    if (*result != 'V') push(verifier, type_of_descriptor(verifier, result));
}

static void leave(Verifier *verifier, Opcode opcode) {
    const char *result = descriptor_result(verifier->method->descriptor);
    char letter = (char)(opcode == OP_return ? 'V' : *opcode_info[opcode].stack);
    verifier_require(verifier, descriptor_slot_type(letter) == descriptor_slot_type(*result),
                     "Wrong return type in function");
    verifier_require(verifier, !verifier->now->awaits_constructor,
                     "Constructor must call super() or this() before return");
    if (*result != 'V') pop(verifier, type_of_descriptor(verifier, result));
}

/* ---- The rest ---- */

static void load_constant(Verifier *verifier, const Bytecode *instruction) {
    static const char *const classes[] = {[CONSTANT_CLASS] = "java/lang/Class",
                                          [CONSTANT_STRING] = "java/lang/String",
                                          [CONSTANT_METHOD_HANDLE] = "java/lang/invoke/MethodHandle",
                                          [CONSTANT_METHOD_TYPE] = "java/lang/invoke/MethodType"};
    const ClassFile *file = verifier->file;
    ConstantTag tag = file->constants[instruction->index].tag;
    char letter = classfile_constant_type(file, instruction->index);
    Type type = tag == CONSTANT_DYNAMIC
                    ? type_of_descriptor(verifier, classfile_member_ref(file, instruction->index).descriptor)
                : letter == 'L' ? type_named(classes[tag])
                                : type_of_descriptor(verifier, &letter);
    verifier_require(verifier, type_is_wide(type) == (instruction->opcode == OP_ldc2_w),
                     "Invalid type in ldc");
    push(verifier, type);
}

static void use_class(Verifier *verifier, const Bytecode *instruction) {
    const char *name = verifier->file->constants[instruction->index].text;
    if (instruction->opcode == OP_new) {
        Type made = {TYPE_UNINITIALIZED, .pc = (uint16_t)instruction->pc};
        verifier_require(verifier, *name != '[', "Illegal use of new with an array class");
        replace_everywhere(verifier, made, (Type){0}); /* one from an earlier round is another object */
        push(verifier, verifier->hierarchy->is_of_inlined_code ? type_named(name) : made);
    } else if (instruction->opcode == OP_checkcast || instruction->opcode == OP_instanceof) {
        pop(verifier, ANY_OBJECT);
        push(verifier, instruction->opcode == OP_checkcast ? type_named(name) : INT);
    } else {
        make_array(verifier, instruction, name);
    }
}

static void check_keys(Verifier *verifier, const Bytecode *instruction) {
    for (uint32_t i = 1; i < instruction->case_count; i++) {
        verifier_require(verifier, bytecode_case(instruction, i - 1).key < bytecode_case(instruction, i).key,
                         "The keys of a switch are not sorted");
    }
}

static void verify_other(Verifier *verifier, const Bytecode *instruction) {
    Opcode opcode = instruction->general;
    switch (opcode) {
    case OP_aconst_null: push(verifier, (Type){.kind = TYPE_NULL}); break;
    case OP_ldc: load_constant(verifier, instruction); break;
    case OP_iinc: load(verifier, instruction->index, 'I'); break;
    case OP_jsr:
        push(verifier, (Type){TYPE_RETURN_ADDRESS, .pc = (uint16_t)(instruction->pc + instruction->length)});
        break;
    case OP_ret: load(verifier, instruction->index, 'R'); break;
    case OP_athrow: pop(verifier, THROWABLE); break;
    case OP_newarray: make_array(verifier, instruction, ""); break;
    case OP_arraylength:
        pop_array(verifier, "IJFDL[BZCS");
        push(verifier, INT);
        break;
    default: check_keys(verifier, instruction); apply_effect(verifier, opcode_info[opcode].stack);
    }
}

void verify_instruction(Verifier *verifier, const Bytecode *instruction) {
    Opcode opcode = instruction->general;
    const OpcodeInfo *info = &opcode_info[opcode];
    bool is_padding_free =
        info->operands == OPERANDS_SWITCH && verifier->file->major_version > FIRST_WITH_STACK_MAPS;
    verifier_require(verifier, !instruction->has_stray_bytes || is_padding_free, "Nonzero padding byte in %s",
                     info->name);
    if (opcode_is_load(opcode)) {
        push(verifier, load(verifier, instruction->index, info->stack[1]));
    } else if (opcode_is_store(opcode)) {
        store(verifier, instruction->index, *info->stack);
    } else if (opcode >= OP_iaload && opcode <= OP_saload) {
        pop(verifier, INT);
        push(verifier, pop_array(verifier, element_letters[opcode - OP_iaload]));
    } else if (opcode_is_array_store(opcode)) {
        store_element(verifier, element_letters[opcode - OP_iastore]);
    } else if (opcode_is_shuffle(opcode)) {
        shuffle(verifier, info->stack);
    } else if (opcode_is_return(opcode)) {
        leave(verifier, opcode);
    } else if (opcode_is_invoke(opcode)) {
        invoke(verifier, instruction);
    } else if (info->operands == OPERANDS_FIELD) {
        use_field(verifier, opcode, classfile_member_ref(verifier->file, instruction->index));
    } else if (info->operands == OPERANDS_CLASS || info->operands == OPERANDS_DIMENSIONS) {
        use_class(verifier, instruction);
    } else {
        verify_other(verifier, instruction);
    }
}

void verify_enter_handler(Verifier *verifier, const State *state, const ExceptionHandler *handler) {
    memcpy(verifier->now, state, sizeof(State) + verifier->code->max_locals * sizeof(Type));
    verifier->now->depth = 0;
    push(verifier,
         handler->catch_type ? type_named(verifier->file->constants[handler->catch_type].text) : THROWABLE);
}
