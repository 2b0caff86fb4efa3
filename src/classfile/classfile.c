/* Look-ups in a parsed class file. */
#include "classfile/classfile.h"

#include "classfile/reader.h"

ConstantTag classfile_tag(const ClassFile *file, uint32_t index) {
    return index < file->constant_count ? file->constants[index].tag : CONSTANT_UNUSED;
}

const char *classfile_text(const ClassFile *file, uint32_t index, ConstantTag tag) {
    return classfile_tag(file, index) == tag ? file->constants[index].text : NULL;
}

MemberRef classfile_member_ref(const ClassFile *file, uint16_t index) {
    const Constant *constants = file->constants, *entry = &constants[index];
    const Constant *name_and_type = &constants[entry->second];
    bool is_dynamic = entry->tag == CONSTANT_DYNAMIC || entry->tag == CONSTANT_INVOKE_DYNAMIC;
    return (MemberRef){is_dynamic ? NULL : constants[entry->first].text, constants[name_and_type->first].text,
                       constants[name_and_type->second].text};
}

char classfile_constant_type(const ClassFile *file, uint16_t index) {
    switch (file->constants[index].tag) {
    case CONSTANT_INTEGER: return 'I';
    case CONSTANT_FLOAT: return 'F';
    case CONSTANT_LONG: return 'J';
    case CONSTANT_DOUBLE: return 'D';
    case CONSTANT_DYNAMIC: return *classfile_member_ref(file, index).descriptor;
    default: return 'L';
    }
}

Bytes classfile_next_attribute(const ClassFile *file, Bytes *attributes, const char *name) {
    for (Reader in = {.rest = *attributes}; in.rest.size > 0;) {
        const char *found = classfile_text(file, read_u2(&in), CONSTANT_UTF8);
        Bytes body = read_bytes(&in, read_u4(&in));
        *attributes = in.rest;
        if (found && g_str_equal(found, name)) return body;
    }
    return (Bytes){0};
}

Bytes classfile_attribute(const ClassFile *file, Bytes attributes, const char *name) {
    return classfile_next_attribute(file, &attributes, name);
}

bool classfile_report(Error *error, const ClassFile *file, const Member *method, uint32_t pc,
                      const char *fault) {
    return error_set(error, "%s, in %s.%s%s at pc %u", fault, file->name, method->name, method->descriptor,
                     pc);
}

static const LineNumber *line_entry_at(const Code *code, uint32_t pc) {
    const LineNumber *best = NULL;
    for (uint32_t i = 0; i < code->line_count; i++) {
        const LineNumber *entry = &code->lines[i];
        if (entry->start_pc == pc) return entry;
        if (entry->start_pc < pc && (!best || entry->start_pc >= best->start_pc)) best = entry;
    }
    return best;
}

int code_line_at(const Code *code, uint32_t pc) {
    const LineNumber *entry = line_entry_at(code, pc);
    return entry ? entry->line : -1;
}

int code_written_line_at(const Code *code, uint32_t pc) {
    const LineNumber *entry = line_entry_at(code, pc);
    return entry ? entry->written_line : -1;
}

const LocalVariable *code_variable_at(const Code *code, uint32_t slot, uint32_t pc) {
    for (uint32_t i = 0; i < code->variable_count; i++) {
        const LocalVariable *variable = &code->variables[i];
        if (variable->slot == slot && pc - variable->start_pc < variable->length) return variable;
    }
    return NULL;
}
