/* The data flow knows which instruction pushed each operand. Following that backwards rebuilds the
 * expression. */
#include "vm/runtime/null_message.h"

#include "vm/interpreter/frame.h"

enum { MOST_LEVELS = 5 };

typedef struct {
    Method *method;
    const ClassFile *file;
    const Code *code;
    GString *text;
} Message;

/* The slot of the first, and so the lowest, operand of the instruction. */
static uint32_t first_operand(const Message *message, const Bytecode *bytecode) {
    uint32_t end = message->code->max_locals + method_flow(message->method)[bytecode->pc]->depth;
    return end - bytecode_stack_use(message->file, bytecode).popped_slots;
}

static uint16_t source_of(const Message *message, uint32_t pc, uint32_t slot) {
    return method_flow(message->method)[pc]->slots[slot].source;
}

/* As Class.getName() has it, even for an array. */
static void append_class(GString *text, const char *name) {
    bool is_short = g_str_equal(name, "java/lang/Object") || g_str_equal(name, "java/lang/String");
    g_autofree char *dotted = g_strdelimit(g_strdup(name), "/", '.');
    g_string_append(text, dotted + (is_short ? strlen("java.lang.") : 0));
}

static void append_method(const Message *message, uint16_t index) {
    MemberRef ref = classfile_member_ref(message->file, index);
    append_class(message->text, ref.class_name);
    g_string_append_printf(message->text, ".%s(", ref.name);
    for (const char *type = ref.descriptor + 1; *type != ')'; type = descriptor_next(type)) {
        const char *element = type + strspn(type, "[");
        bool is_short =
            g_str_has_prefix(element, "Ljava/lang/Object") || g_str_has_prefix(element, "Ljava/lang/String");
        if (type > ref.descriptor + 1) g_string_append(message->text, ", ");
        descriptor_append_type(message->text, type, !is_short);
    }
    g_string_append_c(message->text, ')');
}

/* Counts from 1, and is 0 for `this`. */
static int parameter_number(const Method *method, int slot) {
    int number = 0;
    slot -= !(method->access & ACC_STATIC);
    for (const char *type = method->descriptor + 1; slot >= 0; type = descriptor_next(type)) {
        slot -= descriptor_slots(*type);
        number++;
    }
    return number;
}

static void append_local(const Message *message, const Bytecode *load) {
    const LocalVariable *variable = code_variable_at(message->code, load->index, load->pc);
    bool is_parameter = source_of(message, load->pc, load->index) == SOURCE_ENTRY;
    int number = is_parameter ? parameter_number(message->method, load->index) : load->index;
    if (variable || (is_parameter && number == 0)) {
        g_string_append(message->text, variable ? variable->name : "this");
    } else {
        g_string_append_printf(message->text, is_parameter ? "<parameter%d>" : "<local%d>", number);
    }
}

static bool append_operand(const Message *message, uint32_t pc, uint32_t slot, int levels);

static void append_element(const Message *message, const Bytecode *load, int levels) {
    uint32_t array = first_operand(message, load);
    if (!append_operand(message, load->pc, array, levels - 1)) g_string_append(message->text, "...");
    g_string_append_c(message->text, '[');
    if (!append_operand(message, load->pc, array + 1, levels)) g_string_append(message->text, "...");
    g_string_append_c(message->text, ']');
}

/* Appends the expression whose value is in `slot` at `pc`, if it can be told. */
static bool append_operand(const Message *message, uint32_t pc, uint32_t slot, int levels) {
    uint16_t source = source_of(message, pc, slot);
    if (levels == 0 || source >= SOURCE_SEVERAL) return false;
    Bytecode pusher = bytecode_at(message->code, source);
    Opcode opcode = pusher.general;
    if (opcode == OP_iload || opcode == OP_aload) {
        append_local(message, &pusher);
    } else if (opcode == OP_aconst_null) {
        g_string_append(message->text, "null");
    } else if ((opcode >= OP_iconst_m1 && opcode <= OP_iconst_5) || opcode == OP_bipush ||
               opcode == OP_sipush) {
        g_string_append_printf(message->text, "%d", pusher.value);
    } else if (opcode == OP_iaload || opcode == OP_aaload) {
        append_element(message, &pusher, levels);
    } else if (opcode == OP_getstatic || opcode == OP_getfield) {
        MemberRef field = classfile_member_ref(message->file, pusher.index);
        if (opcode == OP_getstatic) append_class(message->text, field.class_name);
        bool has_owner = opcode == OP_getstatic ||
                         append_operand(message, source, first_operand(message, &pusher), levels - 1);
        g_string_append_printf(message->text, "%s%s", has_owner ? "." : "", field.name);
    } else if (opcode_is_invoke(opcode) && opcode != OP_invokedynamic) {
        append_method(message, pusher.index);
    } else {
        return false;
    }
    return true;
}

static bool append_action(const Message *message, const Bytecode *bytecode) {
    static const char *const elements[] = {"int",    "long",         "float", "double",
                                           "object", "byte/boolean", "char",  "short"};
    GString *text = message->text;
    Opcode opcode = bytecode->opcode;
    if (opcode >= OP_iaload && opcode <= OP_saload) {
        g_string_append_printf(text, "load from %s array", elements[opcode - OP_iaload]);
    } else if (opcode_is_array_store(opcode)) {
        g_string_append_printf(text, "store to %s array", elements[opcode - OP_iastore]);
    } else if (opcode == OP_getfield || opcode == OP_putfield) {
        g_string_append_printf(text, "%s field \"%s\"", opcode == OP_getfield ? "read" : "assign",
                               classfile_member_ref(message->file, bytecode->index).name);
    } else if (opcode == OP_invokevirtual || opcode == OP_invokespecial || opcode == OP_invokeinterface) {
        /* At a constructor, it is the program that has said `new NullPointerException()`. */
        if (g_str_equal(classfile_member_ref(message->file, bytecode->index).name, "<init>")) return false;
        g_string_append(text, "invoke \"");
        append_method(message, bytecode->index);
        g_string_append_c(text, '"');
    } else if (opcode == OP_monitorenter || opcode == OP_monitorexit) {
        g_string_append_printf(text, "%s synchronized block", opcode == OP_monitorenter ? "enter" : "exit");
    } else if (opcode == OP_arraylength || opcode == OP_athrow) {
        g_string_append(text, opcode == OP_athrow ? "throw exception" : "read the array length");
    } else {
        return false;
    }
    return true;
}

static void append_cause(const Message *message, const Bytecode *bytecode) {
    uint32_t slot = first_operand(message, bytecode);
    uint16_t source = source_of(message, bytecode->pc, slot);
    bool is_result = source < SOURCE_SEVERAL && opcode_is_invoke(bytecode_at(message->code, source).opcode);
    size_t length = message->text->len;
    g_string_append(message->text, is_result ? " because the return value of \"" : " because \"");
    if (append_operand(message, bytecode->pc, slot, MOST_LEVELS)) {
        g_string_append(message->text, "\" is null");
    } else {
        g_string_truncate(message->text, length);
    }
}

char *null_message(Method *method, uint16_t pc) {
    if (method->entry != ENTRY_BYTECODE) return NULL;
    Message message = {method, method->holder->file, method->member->code, g_string_new("Cannot ")};
    Bytecode bytecode = bytecode_at(message.code, pc);
    bool has_action = append_action(&message, &bytecode);
    if (has_action) append_cause(&message, &bytecode);
    return g_string_free(message.text, !has_action);
}
