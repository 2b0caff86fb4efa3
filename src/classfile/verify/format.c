#include "classfile/verify/format.h"

#include "classfile/bytecode.h"
#include "classfile/descriptor.h"
#include "classfile/reader.h"

enum { VISIBILITY = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED, FIRST_WITH_STATIC_CLINIT = 51 };

static bool has_all(uint16_t access, int flags) {
    return (access & flags) == flags;
}

static bool has_one_visibility(uint16_t access) {
    int visibility = access & VISIBILITY;
    return (visibility & (visibility - 1)) == 0;
}

static bool fits_constant_value(const ClassFile *file, const Member *field) {
    static const ConstantTag tags[] = {[SLOT_INT] = CONSTANT_INTEGER,
                                       [SLOT_FLOAT] = CONSTANT_FLOAT,
                                       [SLOT_LONG] = CONSTANT_LONG,
                                       [SLOT_DOUBLE] = CONSTANT_DOUBLE,
                                       [SLOT_REF] = CONSTANT_STRING};
    Reader in = {.rest = classfile_attribute(file, field->attributes, "ConstantValue")};
    if (!in.rest.data || !(field->access & ACC_STATIC)) return true;
    SlotType type = descriptor_slot_type(*field->descriptor);
    return classfile_tag(file, read_u2(&in)) == tags[type] &&
           (type != SLOT_REF || g_str_equal(field->descriptor, "Ljava/lang/String;"));
}

/* These two give what is wrong, or NULL. */
static const char *check_field(const ClassFile *file, const Member *field) {
    if (!*field->name || strpbrk(field->name, ".;[/")) return "Illegal field name";
    bool is_legal = file->access & ACC_INTERFACE ? has_all(field->access, ACC_PUBLIC | ACC_STATIC | ACC_FINAL)
                                                 : !has_all(field->access, ACC_FINAL | ACC_VOLATILE);
    if (!is_legal || !has_one_visibility(field->access)) return "Illegal modifiers of field";
    return fits_constant_value(file, field) ? NULL : "Inconsistent constant value type of field";
}

static const char *check_method(const ClassFile *file, const Member *method) {
    uint16_t access = method->access;
    if (g_str_equal(method->name, "<clinit>")) {
        bool is_legal = file->major_version < FIRST_WITH_STATIC_CLINIT ||
                        (access & ACC_STATIC && g_str_equal(method->descriptor, "()V"));
        return is_legal ? NULL : "Illegal signature of method";
    }
    int forbidden =
        access & ACC_ABSTRACT ? ACC_PRIVATE | ACC_STATIC | ACC_FINAL | ACC_NATIVE | ACC_SYNCHRONIZED : 0;
    if (file->access & ACC_INTERFACE) forbidden |= ACC_PROTECTED | ACC_FINAL | ACC_NATIVE | ACC_SYNCHRONIZED;
    if (g_str_equal(method->name, "<init>")) {
        if (file->access & ACC_INTERFACE || *descriptor_result(method->descriptor) != 'V')
            return "Illegal signature of method";
        forbidden |= ACC_STATIC | ACC_FINAL | ACC_NATIVE | ACC_SYNCHRONIZED | ACC_ABSTRACT;
    } else if (!*method->name || strpbrk(method->name, ".;[/<>")) {
        return "Illegal method name";
    }
    return access & forbidden || !has_one_visibility(access) ? "Illegal modifiers of method" : NULL;
}

static bool check_members(const ClassFile *file, const Member *members, uint16_t count,
                          const char *(*check)(const ClassFile *, const Member *), Error *error) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const Member *member = members; member < members + count; member++) {
        const char *fault = check(file, member);
        if (!fault && !g_hash_table_add(seen, g_strconcat(member->name, ";", member->descriptor, NULL)))
            fault = "Duplicate member";
        if (fault) return error_set(error, "%s \"%s\" in class %s", fault, member->name, file->name);
    }
    return true;
}

bool verify_format(const ClassFile *file, Error *error) {
    bool is_interface = file->access & ACC_INTERFACE;
    if (file->access & ACC_MODULE ||
        (file->access & ACC_FINAL && (is_interface || file->access & ACC_ABSTRACT))) {
        return error_set(error, "Illegal class modifiers in class %s: 0x%X", file->name, file->access);
    }
    if (!file->super_name || *file->super_name == '[' ||
        (is_interface && !g_str_equal(file->super_name, "java/lang/Object"))) {
        return error_set(error, "Bad superclass in class file %s", file->name);
    }
    return check_members(file, file->fields, file->field_count, check_field, error) &&
           check_members(file, file->methods, file->method_count, check_method, error);
}

static bool is_range(const Code *code, const bool *starts, uint32_t start, uint32_t end) {
    return start < code->bytes.size && starts[start] && end <= code->bytes.size && starts[end];
}

bool verify_code_tables(const ClassFile *file, const Member *method, Error *error) {
    const Code *code = method->code;
    g_autofree bool *starts = g_new0(bool, code->bytes.size + 1);
    Bytecode instruction;
    for (uint32_t pc = 0; (starts[pc] = true) && pc < code->bytes.size; pc += instruction.length) {
        if (!bytecode_read(code, pc, &instruction)) return true;
    }
    for (const ExceptionHandler *handler = code->handlers; handler < code->handlers + code->handler_count;
         handler++) {
        if (is_range(code, starts, handler->start_pc, handler->end_pc) && starts[handler->handler_pc])
            continue;
        return classfile_report(error, file, method, handler->start_pc, "Illegal exception table range");
    }
    for (uint32_t i = 0; i < code->variable_count && file->major_version >= FIRST_WITH_STACK_MAPS; i++) {
        const LocalVariable *variable = &code->variables[i];
        if (is_range(code, starts, variable->start_pc, (uint32_t)variable->start_pc + variable->length))
            continue;
        return classfile_report(error, file, method, variable->start_pc,
                                "Illegal local variable table range");
    }
    return true;
}
