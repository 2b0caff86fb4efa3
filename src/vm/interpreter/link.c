#include "vm/interpreter/link.h"

#include "classfile/bytecode.h"
#include "vm/interpreter/activation.h"
#include "vm/invoke/linkage.h"
#include "vm/invoke/method_handles.h"
#include "vm/loading/define.h"
#include "vm/loading/dispatch.h"
#include "vm/loading/initialize.h"
#include "vm/loading/resolve.h"
#include "vm/runtime/exceptions.h"

typedef struct {
    Thread *thread;
    Class *class; /* whose code this is */
    Bytecode bytecode;
    Instruction *instruction;
    uint8_t operation;
    bool is_provisional; /* the next run has to be linked again */
} Linking;

/* While a class is being initialised only one thread may use it, so the check cannot be dropped yet. */
static bool require_initialized(Linking *linking, Class *class) {
    if (!class_initialize(linking->thread, class)) return false;
    linking->is_provisional = class->state != CLASS_INITIALIZED;
    return true;
}

static bool link_ldc(Linking *linking) {
    uint16_t index = linking->bytecode.index;
    Slot value;
    if (!resolve_constant(linking->thread, linking->class, index, &value)) return false;
    const ClassFile *file = linking->class->file;
    ConstantTag tag = file->constants[index].tag;
    char type = classfile_constant_type(file, index);
    if (descriptor_is_reference(type)) {
        Resolved *entry = &linking->class->constants[index];
        linking->operation = DO_CONSTANT_OBJECT;
        linking->instruction->object = tag == CONSTANT_CLASS ? &entry->class->mirror : &entry->object;
    } else {
        linking->operation = DO_CONSTANT;
        linking->instruction->value = value;
    }
    return true;
}

/* The operations on static fields stand in the same order as the others. */
static uint8_t field_operation(Opcode opcode, char type) {
    int size = descriptor_size(type);
    int get = type == 'D'   ? DO_GET_DOUBLE
              : size == 8   ? DO_GET_LONG
              : size == 4   ? DO_GET_WORD
              : size == 1   ? DO_GET_BYTE
              : type == 'C' ? DO_GET_CHAR
                            : DO_GET_SHORT;
    int put = descriptor_is_reference(type) ? DO_PUT_REF
              : size == 8                   ? DO_PUT_WIDE
              : size == 4                   ? DO_PUT_WORD
              : size == 2                   ? DO_PUT_SHORT
              : type == 'Z'                 ? DO_PUT_BOOLEAN
                                            : DO_PUT_BYTE;
    int operation = opcode == OP_getfield || opcode == OP_getstatic ? get : put;
    bool is_static = opcode == OP_getstatic || opcode == OP_putstatic;
    return (uint8_t)(is_static ? operation + (DO_GET_STATIC_BYTE - DO_GET_BYTE) : operation);
}

static bool link_field(Linking *linking) {
    Thread *thread = linking->thread;
    Opcode opcode = linking->bytecode.opcode;
    Field *field = resolve_field(thread, linking->class, linking->bytecode.index);
    if (!field) return false;
    bool wants_static = opcode == OP_getstatic || opcode == OP_putstatic;
    if (wants_static != ((field->access & ACC_STATIC) != 0)) {
        return throw_new(thread, "java/lang/IncompatibleClassChangeError", "Expected %sstatic field %s.%s",
                         wants_static ? "" : "non-", java_name(thread, field->holder), field->name);
    }
    if ((opcode == OP_putfield || opcode == OP_putstatic) && field->access & ACC_FINAL &&
        field->holder != linking->class) {
        return throw_new(thread, "java/lang/IllegalAccessError",
                         "Update to %sstatic final field %s.%s attempted from a different class (%s) than "
                         "the field's declaring class",
                         wants_static ? "" : "non-", java_name(thread, field->holder), field->name,
                         java_name(thread, linking->class));
    }
    if (wants_static && !require_initialized(linking, field->holder)) return false;
    linking->operation = field_operation(opcode, *field->descriptor);
    linking->instruction->operand = (int32_t)field->offset;
    if (wants_static) linking->instruction->class = field->holder;
    return true;
}

/* Each instruction is a call site of its own, even if several name the same entry. */
static bool link_call_site(Linking *linking) {
    Instruction *instruction = linking->instruction;
    if (!instruction->call_site)
        instruction->call_site = ARENA_NEW(&linking->class->loader->arena, CallSite, 1);
    if (!linkage_call_site(linking->thread, linking->class, linking->bytecode.index, instruction->call_site))
        return false;
    if (linking->operation != OP_invokedynamic) linking->operation = DO_INVOKE_HANDLE;
    return true;
}

static bool link_invoke(Linking *linking) {
    Thread *thread = linking->thread;
    Opcode opcode = linking->bytecode.opcode;
    uint16_t index = linking->bytecode.index;
    if (opcode == OP_invokedynamic) return link_call_site(linking);
    Method *method = resolve_method(thread, linking->class, index);
    if (!method) return false;
    if ((opcode == OP_invokestatic) != ((method->access & ACC_STATIC) != 0))
        return throw_wrong_staticness(thread, method);
    if (method_handles_needs_linking(thread->vm, method)) return link_call_site(linking);
    if (opcode == OP_invokestatic) {
        if (!require_initialized(linking, method->holder)) return false;
    } else if (opcode == OP_invokespecial || method_is_fixed(method)) {
        Class *named = linking->class->constants[linking->class->file->constants[index].first].class;
        if (opcode == OP_invokespecial)
            method = dispatch_select_special(thread, linking->class, named, method);
        linking->operation = DO_INVOKE_FIXED;
    } else {
        linking->operation = class_is_interface(method->holder) ? OP_invokeinterface : OP_invokevirtual;
    }
    if (!method) return false;
    linking->instruction->method = method;
    return true;
}

static bool link_class(Linking *linking) {
    Thread *thread = linking->thread;
    Opcode opcode = linking->bytecode.opcode;
    bool tests_null = (opcode == OP_checkcast || opcode == OP_instanceof) && !thread->frame->top[-1].ref;
    if (tests_null) {
        linking->is_provisional = true; /* the answer needs no class, so none is loaded */
        return true;
    }
    Class *class = opcode == OP_newarray ? known_primitive(thread->vm, (char)linking->bytecode.value)
                                         : resolve_class(thread, linking->class, linking->bytecode.index);
    if (class && (opcode == OP_newarray || opcode == OP_anewarray)) class = class_array_of(thread, class);
    if (!class) return false;
    if (opcode == OP_new) {
        if (class->access & (ACC_ABSTRACT | ACC_INTERFACE))
            return throw_new(thread, "java/lang/InstantiationError", "%s", java_name(thread, class));
        if (!require_initialized(linking, class)) return false;
    }
    linking->instruction->class = class;
    return true;
}

static uint8_t link_in(Thread *thread, const Method *method, Instruction *instruction) {
    OPEN_SCOPE(thread);
    Bytecode bytecode = bytecode_at(method->member->code, instruction->pc);
    Linking linking = {thread, method->holder, bytecode, instruction, .operation = (uint8_t)bytecode.general};
    bool has_worked = bytecode.general == OP_ldc                                ? link_ldc(&linking)
                      : opcode_info[bytecode.opcode].operands == OPERANDS_FIELD ? link_field(&linking)
                      : opcode_is_invoke(bytecode.opcode)                       ? link_invoke(&linking)
                                                                                : link_class(&linking);
    if (has_worked && !linking.is_provisional) instruction->operation = linking.operation;
    return linking.operation;
}

/* An optimised instruction is linked as its original is, with the rights of that one's class and as the same
 * call site. */
uint8_t instruction_link(Thread *thread) {
    Instruction *instruction = thread->frame->ip;
    if (!thread->frame->method->compiled) return link_in(thread, thread->frame->method, instruction);
    Activation source = activation_of(thread->frame);
    Instruction *original = method_instruction_at(source.method, source.pc);
    uint8_t operation =
        original->operation == DO_LINK ? link_in(thread, source.method, original) : original->operation;
    instruction->operation = original->operation;
    instruction->operand = original->operand;
    if (instruction->input_count < 2) instruction->value = original->value; /* else that is where `b` is */
    return operation;
}
