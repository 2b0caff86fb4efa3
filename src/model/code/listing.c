#include "model/code/listing.h"

#include "classfile/modified_utf8.h"
#include "model/state/spelling.h"

enum { MAX_TEXT_LENGTH = 60 };

/* ---- Instructions ---- */

GArray *listing_pcs(const Code *code) {
    GArray *pcs = g_array_new(false, false, sizeof(uint32_t));
    Bytecode instruction;
    for (uint32_t pc = 0; bytecode_read(code, pc, &instruction); pc += instruction.length)
        g_array_append_val(pcs, pc);
    return pcs;
}

static char *spell_cases(const Bytecode *instruction) {
    GString *out = g_string_new(NULL);
    for (uint32_t i = 0; i < instruction->case_count; i++) {
        SwitchCase each = bytecode_case(instruction, i);
        g_string_append_printf(out, "%d: %d, ", each.key, each.target);
    }
    g_string_append_printf(out, "default: %d", instruction->target);
    return g_string_free(out, false);
}

static char *spell_operands(const Bytecode *instruction) {
    switch (opcode_info[instruction->opcode].operands) {
    case OPERANDS_NONE:
    case OPERANDS_WIDE: return g_strdup("");
    case OPERANDS_BYTE:
    case OPERANDS_SHORT: return g_strdup_printf("%d", instruction->value);
    case OPERANDS_LOCAL: return g_strdup_printf("%u", instruction->index);
    case OPERANDS_INCREMENT: return g_strdup_printf("%u, %d", instruction->index, instruction->value);
    case OPERANDS_BRANCH:
    case OPERANDS_BRANCH_WIDE: return g_strdup_printf("%d", instruction->target);
    case OPERANDS_SWITCH: return spell_cases(instruction);
    case OPERANDS_ARRAY_TYPE: return g_strdup(descriptor_primitive_name((char)instruction->value));
    case OPERANDS_DIMENSIONS: return g_strdup_printf("#%u, %d", instruction->index, instruction->value);
    default: return g_strdup_printf("#%u", instruction->index);
    }
}

const LocalVariable *listing_variable(const Code *code, const Bytecode *instruction) {
    bool is_store = opcode_is_store(instruction->general);
    if (!is_store && !opcode_is_load(instruction->general) && instruction->opcode != OP_iinc) return NULL;

    /* A variable's scope starts after the store that first gives it a value. */
    const LocalVariable *variable =
        is_store ? code_variable_at(code, instruction->index, instruction->pc + instruction->length) : NULL;
    return variable ? variable : code_variable_at(code, instruction->index, instruction->pc);
}

static char *spell_comment(const ClassFile *file, const Code *code, const Bytecode *instruction) {
    if (bytecode_uses_constant(instruction)) return listing_constant_text(file, instruction->index);
    const LocalVariable *variable = listing_variable(code, instruction);
    return modified_utf8_to_utf8(variable ? variable->name : "");
}

ListingLine listing_line(const ClassFile *file, const Code *code, uint32_t pc) {
    Bytecode instruction = bytecode_at(code, pc);
    GString *bytes = g_string_new(NULL);
    for (uint32_t i = 0; i < instruction.length; i++)
        g_string_append_printf(bytes, i ? " %02x" : "%02x", code->bytes.data[pc + i]);
    return (ListingLine){
        .instruction = instruction,
        .mnemonic =
            g_strconcat(instruction.is_wide ? "wide " : "", opcode_info[instruction.opcode].name, NULL),
        .operands = spell_operands(&instruction),
        .comment = spell_comment(file, code, &instruction),
        .bytes = g_string_free(bytes, false),
    };
}

void listing_line_clear(ListingLine *line) {
    g_free(line->mnemonic);
    g_free(line->operands);
    g_free(line->comment);
    g_free(line->bytes);
}

char *listing_catch_type(const ClassFile *file, const ExceptionHandler *handler) {
    return handler->catch_type ? listing_constant_text(file, handler->catch_type) : g_strdup(_("any"));
}

/* ---- The constant pool ---- */

static const struct {
    const char *name;
    bool is_symbolic;
} kinds[] = {
    [CONSTANT_UNUSED] = {"", false},
    [CONSTANT_UTF8] = {"Utf8", false},
    [CONSTANT_INTEGER] = {"Integer", false},
    [CONSTANT_FLOAT] = {"Float", false},
    [CONSTANT_LONG] = {"Long", false},
    [CONSTANT_DOUBLE] = {"Double", false},
    [CONSTANT_CLASS] = {"Class", true},
    [CONSTANT_STRING] = {"String", true},
    [CONSTANT_FIELDREF] = {"Fieldref", true},
    [CONSTANT_METHODREF] = {"Methodref", true},
    [CONSTANT_INTERFACE_METHODREF] = {"InterfaceMethodref", true},
    [CONSTANT_NAME_AND_TYPE] = {"NameAndType", false},
    [CONSTANT_METHOD_HANDLE] = {"MethodHandle", true},
    [CONSTANT_METHOD_TYPE] = {"MethodType", true},
    [CONSTANT_DYNAMIC] = {"Dynamic", true},
    [CONSTANT_INVOKE_DYNAMIC] = {"InvokeDynamic", true},
    [CONSTANT_MODULE] = {"Module", false},
    [CONSTANT_PACKAGE] = {"Package", false},
};

const char *listing_constant_kind(ConstantTag tag) {
    return kinds[tag].name;
}

bool listing_constant_is_symbolic(ConstantTag tag) {
    return kinds[tag].is_symbolic;
}

static char *spell_constant_string(const char *modified_utf8, bool keeps_quotes) {
    g_autofree char *text = modified_utf8_to_utf8(modified_utf8);
    g_autofree char *quoted = spell_quoted(text, MAX_TEXT_LENGTH);
    return keeps_quotes ? g_steal_pointer(&quoted) : g_strndup(quoted + 1, strlen(quoted) - 2);
}

static char *spell_name_and_type(const ClassFile *file, const Constant *entry) {
    g_autofree char *both =
        g_strconcat(file->constants[entry->first].text, ":", file->constants[entry->second].text, NULL);
    return modified_utf8_to_utf8(both);
}

char *listing_constant_text(const ClassFile *file, uint16_t index) {
    /* Code that is listed need not have been checked yet, so the index may be anything. */
    if (classfile_tag(file, index) == CONSTANT_UNUSED) return g_strdup("");
    const Constant *entry = &file->constants[index];
    switch (entry->tag) {
    case CONSTANT_INTEGER:
    case CONSTANT_FLOAT:
    case CONSTANT_LONG:
    case CONSTANT_DOUBLE: return spell_value(value_of_constant(entry));
    case CONSTANT_CLASS: return spell_class_name(entry->text);
    case CONSTANT_FIELDREF:
    case CONSTANT_METHODREF:
    case CONSTANT_INTERFACE_METHODREF:
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC: return spell_member(classfile_member_ref(file, index));
    case CONSTANT_NAME_AND_TYPE: return spell_name_and_type(file, entry);
    case CONSTANT_METHOD_HANDLE: return listing_constant_text(file, entry->second);
    default: return spell_constant_string(entry->text, entry->tag == CONSTANT_STRING);
    }
}
