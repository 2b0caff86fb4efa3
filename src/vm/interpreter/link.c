#include "vm/interpreter/link.h"

#include "vm/gc/collector.h"
#include "vm/interpreter/activation.h"
#include "vm/invoke/linkage.h"
#include "vm/loading/define.h"
#include "vm/loading/dispatch.h"
#include "vm/loading/initialize.h"
#include "vm/loading/resolve.h"
#include "vm/memory_model/synchronization.h"
#include "vm/runtime/exceptions.h"

typedef struct {
    Thread *thread;
    const Method *method;
    Class *class; /* whose code this is */
    Bytecode bytecode;
    Instruction *instruction;
    uint8_t operation;
    bool is_provisional; /* the next run has to be linked again */
} Linking;

/* While a class is being initialised only one thread may use it, so mostly the check cannot be dropped yet.
 * Nor while the memory model has to hear of each use, as it does anyway of those of a field. */
static bool require_initialized(Linking *linking, Class *class) {
    if (!class_initialize(linking->thread, class)) return false;
    bool gives_edge = memory_watches_class(linking->thread->vm, class) &&
                      opcode_info[linking->bytecode.opcode].operands != OPERANDS_FIELD;
    linking->is_provisional = !method_needs_no_init_check(linking->method, class) || gives_edge;
    if (gives_edge) memory_stop_if_spent(linking->thread->vm);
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

/* Those on static fields stand in the same order as the others. */
uint8_t field_operation(Opcode opcode, char type) {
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

/* The class that the instruction's field or method is looked for in. It may have inherited the member. */
static Class *named_class(const Linking *linking) {
    return resolve_class(linking->thread, linking->class,
                         linking->class->file->constants[linking->bytecode.index].first);
}

static bool check_final_update(const Linking *linking, const Field *field) {
    Thread *thread = linking->thread;
    bool is_static = field->access & ACC_STATIC;
    const char *initializer = is_static ? "<clinit>" : "<init>";
    bool is_foreign = field->holder != linking->class;
    if (!is_foreign && (linking->class->file->major_version < FIRST_WITH_STRICT_FINALS ||
                        g_str_equal(linking->method->name, initializer)))
        return true;
    const char *origin =
        scope_keep(thread, is_foreign ? g_strdup_printf("class (%s) than the field's declaring class",
                                                        java_name(thread, linking->class))
                                      : g_strdup_printf("method (%s) than the initializer method %s ",
                                                        linking->method->name, initializer));
    return throw_new(thread, "java/lang/IllegalAccessError",
                     "Update to %sstatic final field %s.%s attempted from a different %s",
                     is_static ? "" : "non-", java_name(thread, named_class(linking)), field->name, origin);
}

static bool link_field(Linking *linking) {
    Thread *thread = linking->thread;
    Opcode opcode = linking->bytecode.opcode;
    Field *field = resolve_field(thread, linking->class, linking->bytecode.index);
    if (!field) return false;
    bool wants_static = opcode == OP_getstatic || opcode == OP_putstatic;
    if (wants_static != ((field->access & ACC_STATIC) != 0)) {
        return throw_new(thread, "java/lang/IncompatibleClassChangeError", "Expected %sstatic field %s.%s",
                         wants_static ? "" : "non-", java_name(thread, named_class(linking)), field->name);
    }
    if ((opcode == OP_putfield || opcode == OP_putstatic) && field->access & ACC_FINAL &&
        !check_final_update(linking, field))
        return false;
    if (wants_static && !require_initialized(linking, field->holder)) return false;
    linking->operation =
        thread->vm->memory.is_watching ? DO_ACCESS : field_operation(opcode, *field->descriptor);
    if (opcode == OP_getfield && thread->vm->heap.collector->is_marked && field_is_referent(field))
        linking->operation = DO_GET_REFERENT;
    linking->instruction->operand = (int32_t)field->offset;
    linking->instruction->is_volatile = (field->access & ACC_VOLATILE) != 0;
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

static bool throw_about(Thread *thread, const char *error, const char *before, const Class *class,
                        MemberRef method, const char *after) {
    return throw_new(thread, error, "%s'%s'%s", before,
                     java_signature(thread, class, method.name, method.descriptor), after);
}

/* invokestatic and invokespecial take either kind of entry, but it must match the class's kind. */
static bool check_entry_kind(const Linking *linking, const Class *named, MemberRef ref) {
    bool is_interface = class_is_interface(named);
    return is_interface == (classfile_tag(linking->class->file, linking->bytecode.index) ==
                            CONSTANT_INTERFACE_METHODREF) ||
           throw_about(linking->thread, "java/lang/IncompatibleClassChangeError", "Method ", named, ref,
                       is_interface ? " must be InterfaceMethodref constant" : " must be Methodref constant");
}

static Method *select_special(const Linking *linking, const Class *named, Method *resolved, MemberRef ref) {
    Method *method = dispatch_select_special(linking->thread, linking->class, named, resolved);
    if (!method || !(method->access & ACC_ABSTRACT)) return method;
    throw_about(linking->thread, "java/lang/AbstractMethodError", "", named, ref, "");
    return NULL;
}

static bool link_invoke(Linking *linking) {
    Thread *thread = linking->thread;
    Opcode opcode = linking->bytecode.opcode;
    uint16_t index = linking->bytecode.index;
    if (opcode == OP_invokedynamic) return link_call_site(linking);
    const Class *named = named_class(linking);
    MemberRef ref = classfile_member_ref(linking->class->file, index);
    if (!named ||
        ((opcode == OP_invokestatic || opcode == OP_invokespecial) && !check_entry_kind(linking, named, ref)))
        return false;
    Method *method = resolve_method(thread, linking->class, index);
    if (!method) return false;
    if (opcode == OP_invokeinterface && method->access & ACC_STATIC)
        return throw_about(thread, "java/lang/IncompatibleClassChangeError",
                           "Expected instance not static method ", named, ref, "");
    if ((opcode == OP_invokestatic) != ((method->access & ACC_STATIC) != 0))
        return throw_wrong_staticness(thread, method);
    if (method_handles_needs_linking(thread->vm, method)) return link_call_site(linking);
    if (opcode == OP_invokestatic) {
        if (!require_initialized(linking, method->holder)) return false;
    } else if (opcode == OP_invokespecial || method_is_fixed(method) || named->element) {
        if (opcode == OP_invokespecial) method = select_special(linking, named, method, ref);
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
    Linking linking = {thread,   method,      method->holder,
                       bytecode, instruction, .operation = (uint8_t)bytecode.general};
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
    instruction_copy_link(instruction, original);
    if (thread->vm->tracer.is_on && instruction->operation != DO_LINK)
        trace_machine_code(thread->vm, thread->frame->method);
    return operation;
}
