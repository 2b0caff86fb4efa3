/* Turns the bytes of a class file into a ClassFile, and checks its format on the way (JVMS 4.8). */
#include "classfile/classfile.h"
#include "classfile/descriptor.h"
#include "classfile/modified_utf8.h"
#include "classfile/reader.h"
#include "classfile/source_map.h"

#define MAGIC 0xCAFEBABEU
#define TRUNCATED "Truncated class file"
#define EXTRA_BYTES "Extra bytes at the end"

enum { LINE_NUMBER_SIZE = 4, LOCAL_VARIABLE_SIZE = 10 };

/* The attributes that a structure may have only once (JVMS 4.7). */
#define ANYWHERE                                                             \
    "Signature", "RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations", \
        "RuntimeVisibleTypeAnnotations", "RuntimeInvisibleTypeAnnotations"
static const char *const single_in_class[] = {ANYWHERE,
                                              "SourceFile",
                                              "SourceDebugExtension",
                                              "InnerClasses",
                                              "EnclosingMethod",
                                              "BootstrapMethods",
                                              "NestHost",
                                              "NestMembers",
                                              "Record",
                                              "PermittedSubclasses",
                                              NULL};
static const char *const single_in_field[] = {ANYWHERE, "ConstantValue", NULL};
static const char *const single_in_method[] = {ANYWHERE,
                                               "Code",
                                               "Exceptions",
                                               "MethodParameters",
                                               "AnnotationDefault",
                                               "RuntimeVisibleParameterAnnotations",
                                               "RuntimeInvisibleParameterAnnotations",
                                               NULL};
static const char *const single_in_code[] = {"StackMapTable", NULL};

typedef struct {
    ClassFile *file;
    Arena *arena;
    bool is_trusted;
    const Reader *in;       /* of the whole file. Past its end, anything seems wrong. */
    GByteArray *debug_rows; /* of the table that is being read */
    const char *fault;      /* the first one found; parsing goes on harmlessly after it */
} Parser;

static bool require(Parser *parser, bool holds, const char *fault) {
    if (!holds && !parser->fault) parser->fault = parser->in->is_overrun ? TRUNCATED : fault;
    return holds;
}

G_GNUC_PRINTF(2, 3) static void report(Parser *parser, const char *format, ...) {
    if (parser->fault) return;
    va_list values;
    va_start(values, format);
    g_autofree char *fault = g_strdup_vprintf(format, values);
    va_end(values);
    require(parser, false, arena_strdup(parser->arena, fault));
}

/* Looking at every letter of every name is much of the work, and is spared for a file that is trusted. */
static bool require_spelling(Parser *parser, bool (*is_right)(const char *), const char *text,
                             const char *fault) {
    return parser->is_trusted || require(parser, is_right(text), fault);
}

static bool is_class_name(const char *name) {
    return *name == '[' ? descriptor_is_field(name) : *name && !strpbrk(name, ".;[");
}

static const char *text_at(Parser *parser, uint16_t index, ConstantTag tag) {
    const char *text = classfile_text(parser->file, index, tag);
    return require(parser, text, "Invalid constant pool index") ? text : "";
}

static void read_constant(Parser *parser, Reader *in, Constant *constant) {
    constant->tag = read_u1(in);
    switch (constant->tag) {
    case CONSTANT_UTF8: {
        Bytes text = read_bytes(in, read_u2(in));
        require(parser, parser->is_trusted || modified_utf8_is_valid(text),
                "Illegal UTF8 string in constant pool");
        constant->text = arena_copy(parser->arena, text.data, text.size);
        break;
    }
    case CONSTANT_LONG:
    case CONSTANT_DOUBLE: constant->bits = (uint64_t)read_u4(in) << 32; /* fall through */
    case CONSTANT_INTEGER:
    case CONSTANT_FLOAT: constant->bits |= read_u4(in); break;
    case CONSTANT_CLASS:
    case CONSTANT_STRING:
    case CONSTANT_METHOD_TYPE:
    case CONSTANT_MODULE:
    case CONSTANT_PACKAGE: constant->first = read_u2(in); break;
    case CONSTANT_METHOD_HANDLE:
    case CONSTANT_FIELDREF:
    case CONSTANT_METHODREF:
    case CONSTANT_INTERFACE_METHODREF:
    case CONSTANT_NAME_AND_TYPE:
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC:
        constant->first = constant->tag == CONSTANT_METHOD_HANDLE ? read_u1(in) : read_u2(in);
        constant->second = read_u2(in);
        break;
    default: report(parser, "Unknown constant tag %u", constant->tag);
    }
}

static void check_name_and_type(Parser *parser, uint16_t index, bool is_field) {
    const ClassFile *file = parser->file;
    if (!require(parser, classfile_tag(file, index) == CONSTANT_NAME_AND_TYPE, "Invalid constant pool index"))
        return;
    const char *descriptor = text_at(parser, file->constants[index].second, CONSTANT_UTF8);
    require_spelling(parser, is_field ? descriptor_is_field : descriptor_is_method, descriptor,
                     "Illegal descriptor in constant pool");
}

static void check_method_handle(Parser *parser, const Constant *handle) {
    ConstantTag target = classfile_tag(parser->file, handle->second);
    bool is_sound = handle->first <= REF_PUT_STATIC
                        ? handle->first >= REF_GET_FIELD && target == CONSTANT_FIELDREF
                        : handle->first <= REF_INVOKE_INTERFACE &&
                              (target == CONSTANT_METHODREF || target == CONSTANT_INTERFACE_METHODREF);
    require(parser, is_sound, "Bad method handle in constant pool");
}

/* Entries may refer to later ones, so this is a second pass. */
static void link_constant(Parser *parser, Constant *constant) {
    switch (constant->tag) {
    case CONSTANT_CLASS:
    case CONSTANT_STRING:
    case CONSTANT_METHOD_TYPE:
    case CONSTANT_MODULE:
    case CONSTANT_PACKAGE:
        constant->text = text_at(parser, constant->first, CONSTANT_UTF8);
        if (constant->tag == CONSTANT_METHOD_TYPE) {
            require_spelling(parser, descriptor_is_method, constant->text,
                             "Illegal descriptor in constant pool");
        } else if (constant->tag == CONSTANT_CLASS) {
            require_spelling(parser, is_class_name, constant->text, "Illegal class name");
        }
        break;
    case CONSTANT_NAME_AND_TYPE:
        text_at(parser, constant->first, CONSTANT_UTF8);
        text_at(parser, constant->second, CONSTANT_UTF8);
        break;
    case CONSTANT_FIELDREF:
    case CONSTANT_METHODREF:
    case CONSTANT_INTERFACE_METHODREF:
        require(parser, classfile_tag(parser->file, constant->first) == CONSTANT_CLASS,
                "Invalid constant pool index");
        check_name_and_type(parser, constant->second, constant->tag == CONSTANT_FIELDREF);
        break;
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC:
        check_name_and_type(parser, constant->second, constant->tag == CONSTANT_DYNAMIC);
        break;
    case CONSTANT_METHOD_HANDLE: check_method_handle(parser, constant); break;
    default: break;
    }
}

static void read_constant_pool(Parser *parser, Reader *in) {
    ClassFile *file = parser->file;
    file->constant_count = read_u2(in);
    file->constants = ARENA_NEW(parser->arena, Constant, file->constant_count);
    for (uint32_t i = 1; i < file->constant_count && !parser->fault; i++) {
        Constant *constant = &file->constants[i];
        read_constant(parser, in, constant);
        if (constant->tag == CONSTANT_LONG || constant->tag == CONSTANT_DOUBLE) i++;
    }
    for (uint32_t i = 1; i < file->constant_count; i++) link_constant(parser, &file->constants[i]);
}

/* Checks a list of attributes, and gives its bytes without the leading count. */
static Bytes read_attributes(Parser *parser, Reader *in, const char *const *singles) {
    uint16_t count = read_u2(in);
    Bytes start = in->rest;
    uint32_t seen = 0; /* a bit for each of `singles` */
    for (uint16_t i = 0; i < count && !in->is_overrun; i++) {
        const char *name = text_at(parser, read_u2(in), CONSTANT_UTF8);
        read_bytes(in, read_u4(in));
        for (uint32_t j = 0; !parser->is_trusted && singles[j]; j++) {
            if (!g_str_equal(name, singles[j])) continue;
            if (seen & 1U << j) report(parser, "Multiple %s attributes", name);
            seen |= 1U << j;
        }
    }
    return in->is_overrun ? (Bytes){0} : (Bytes){start.data, start.size - in->rest.size};
}

/* Opens an attribute that is a table, and gives its row count: 0 if it is absent or too short for them. */
static uint16_t open_table(Parser *parser, Bytes attribute, size_t row_size, Reader *in) {
    *in = (Reader){.rest = attribute};
    uint16_t count = read_u2(in);
    return require(parser, count * row_size <= in->rest.size, "Attribute has wrong length") ? count : 0;
}

/* Gathers the rows of a debug table, which may be spread over any number of attributes of its name. */
static Reader read_debug_table(Parser *parser, Bytes attributes, const char *name, size_t row_size) {
    GByteArray *rows = g_byte_array_set_size(parser->debug_rows, 0);
    for (Bytes table; (table = classfile_next_attribute(parser->file, &attributes, name)).data;) {
        Reader in;
        uint16_t count = open_table(parser, table, row_size, &in);
        g_byte_array_append(rows, in.rest.data, (guint)(count * row_size));
    }
    return (Reader){.rest = {rows->data, rows->len}};
}

static void read_line_numbers(Parser *parser, Code *code) {
    Reader in = read_debug_table(parser, code->attributes, "LineNumberTable", LINE_NUMBER_SIZE);
    code->line_count = (uint32_t)(in.rest.size / LINE_NUMBER_SIZE);
    code->lines = ARENA_NEW(parser->arena, LineNumber, code->line_count);
    for (LineNumber *line = code->lines; in.rest.size > 0; line++) {
        line->start_pc = read_u2(&in);
        line->line = line->written_line = read_u2(&in);
    }
}

static void read_local_variables(Parser *parser, Code *code) {
    Reader in = read_debug_table(parser, code->attributes, "LocalVariableTable", LOCAL_VARIABLE_SIZE);
    code->variable_count = (uint32_t)(in.rest.size / LOCAL_VARIABLE_SIZE);
    code->variables = ARENA_NEW(parser->arena, LocalVariable, code->variable_count);
    for (LocalVariable *variable = code->variables; in.rest.size > 0; variable++) {
        variable->start_pc = read_u2(&in);
        variable->length = read_u2(&in);
        variable->name = text_at(parser, read_u2(&in), CONSTANT_UTF8);
        variable->descriptor = text_at(parser, read_u2(&in), CONSTANT_UTF8);
        variable->slot = read_u2(&in);
        require_spelling(parser, descriptor_is_field, variable->descriptor,
                         "Illegal descriptor of a local variable");
    }
}

static Code *read_code(Parser *parser, Bytes attribute) {
    Reader in = {.rest = attribute};
    Code *code = ARENA_NEW(parser->arena, Code, 1);
    code->max_stack = read_u2(&in);
    code->max_locals = read_u2(&in);
    code->bytes = read_bytes(&in, read_u4(&in));
    require(parser, code->bytes.size > 0 && code->bytes.size <= UINT16_MAX, "Invalid method Code length");
    code->handler_count = read_u2(&in);
    code->handlers = ARENA_NEW(parser->arena, ExceptionHandler, code->handler_count);
    for (uint32_t i = 0; i < code->handler_count && !parser->fault; i++) {
        ExceptionHandler *handler = &code->handlers[i];
        handler->start_pc = read_u2(&in);
        handler->end_pc = read_u2(&in);
        handler->handler_pc = read_u2(&in);
        handler->catch_type = read_u2(&in);
        if (handler->catch_type) text_at(parser, handler->catch_type, CONSTANT_CLASS);
        require(parser,
                handler->start_pc < handler->end_pc && handler->end_pc <= code->bytes.size &&
                    handler->handler_pc < code->bytes.size,
                "Illegal exception table range");
    }
    code->attributes = read_attributes(parser, &in, single_in_code);
    read_line_numbers(parser, code);
    read_local_variables(parser, code);
    require(parser, !in.is_overrun && in.rest.size == 0, "Code attribute has wrong length");
    return code;
}

static void check_method(Parser *parser, Member *method) {
    if (!require_spelling(parser, descriptor_is_method, method->descriptor, "Method has illegal signature"))
        return;
    Bytes code = classfile_attribute(parser->file, method->attributes, "Code");
    bool needs_code = !(method->access & (ACC_ABSTRACT | ACC_NATIVE));
    require(parser, needs_code == (code.data != NULL),
            "Only abstract and native methods lack a Code attribute");
    if (!code.data) return;
    method->code = read_code(parser, code);
    if (parser->is_trusted) return;
    int slots = descriptor_parameter_slots(method->descriptor) + !(method->access & ACC_STATIC);
    require(parser, slots <= method->code->max_locals, "Arguments can't fit into locals");
}

static Member *read_members(Parser *parser, Reader *in, uint16_t *count, bool are_methods) {
    *count = read_u2(in);
    Member *members = ARENA_NEW(parser->arena, Member, *count);
    for (uint16_t i = 0; i < *count && !parser->fault; i++) {
        Member *member = &members[i];
        member->access = read_u2(in);
        member->name = text_at(parser, read_u2(in), CONSTANT_UTF8);
        member->descriptor = text_at(parser, read_u2(in), CONSTANT_UTF8);
        member->attributes = read_attributes(parser, in, are_methods ? single_in_method : single_in_field);
        if (are_methods) {
            check_method(parser, member);
        } else {
            require_spelling(parser, descriptor_is_field, member->descriptor, "Field has illegal signature");
        }
    }
    return members;
}

static void read_bootstrap_methods(Parser *parser) {
    ClassFile *file = parser->file;
    Reader in;
    file->bootstrap_count =
        open_table(parser, classfile_attribute(file, file->attributes, "BootstrapMethods"), 4, &in);
    file->bootstraps = ARENA_NEW(parser->arena, BootstrapMethod, file->bootstrap_count);
    for (uint16_t i = 0; i < file->bootstrap_count && !parser->fault; i++) {
        BootstrapMethod *bootstrap = &file->bootstraps[i];
        bootstrap->handle = read_u2(&in);
        bootstrap->argument_count = read_u2(&in);
        bootstrap->arguments = ARENA_NEW(parser->arena, uint16_t, bootstrap->argument_count);
        bool is_sound = classfile_tag(file, bootstrap->handle) == CONSTANT_METHOD_HANDLE;
        for (uint16_t j = 0; j < bootstrap->argument_count; j++) {
            bootstrap->arguments[j] = read_u2(&in);
            is_sound &= constant_is_loadable(classfile_tag(file, bootstrap->arguments[j]));
        }
        require(parser, is_sound, "Bad entry in BootstrapMethods");
    }
    for (uint32_t i = 1; i < file->constant_count; i++) {
        const Constant *constant = &file->constants[i];
        if (constant->tag != CONSTANT_DYNAMIC && constant->tag != CONSTANT_INVOKE_DYNAMIC) continue;
        require(parser, constant->first < file->bootstrap_count, "Bootstrap specifier index out of bounds");
    }
}

static void read_class(Parser *parser, Reader *in) {
    ClassFile *file = parser->file;
    file->access = read_u2(in);
    file->this_class = read_u2(in);
    file->name = text_at(parser, file->this_class, CONSTANT_CLASS);
    require(parser, *file->name != '[', "Illegal class name");
    uint16_t super = read_u2(in);
    if (super || !(g_str_equal(file->name, "java/lang/Object") || file->access & ACC_MODULE))
        file->super_name = text_at(parser, super, CONSTANT_CLASS);
    file->interface_count = read_u2(in);
    file->interfaces = ARENA_NEW(parser->arena, const char *, file->interface_count);
    for (uint16_t i = 0; i < file->interface_count; i++)
        file->interfaces[i] = text_at(parser, read_u2(in), CONSTANT_CLASS);
    file->fields = read_members(parser, in, &file->field_count, false);
    file->methods = read_members(parser, in, &file->method_count, true);
    file->attributes = read_attributes(parser, in, single_in_class);
    require(parser, in->rest.size == 0, EXTRA_BYTES);
    Reader source = {.rest = classfile_attribute(file, file->attributes, "SourceFile")};
    file->source_file = classfile_text(file, read_u2(&source), CONSTANT_UTF8);
    source_map_apply(file);
    read_bootstrap_methods(parser);
}

ClassFile *classfile_parse_as(Bytes bytes, const char *name, bool is_trusted, Arena *arena, Error *error) {
    g_autoptr(GByteArray) debug_rows = g_byte_array_new();
    Reader in = {.rest = bytes};
    Parser parser = {ARENA_NEW(arena, ClassFile, 1), arena, is_trusted, &in, .debug_rows = debug_rows};
    parser.file->bytes = bytes;
    uint32_t magic = read_u4(&in);
    if (magic != MAGIC) report(&parser, "Incompatible magic value %u", magic);
    parser.file->minor_version = read_u2(&in);
    parser.file->major_version = read_u2(&in);
    if (!parser.fault) read_constant_pool(&parser, &in);
    if (!parser.fault) read_class(&parser, &in);
    require(&parser, !in.is_overrun, TRUNCATED);
    if (g_strcmp0(parser.fault, TRUNCATED) == 0) {
        error_set(error, TRUNCATED);
    } else if (parser.fault) {
        error_set(error, "%s %s class file%s%s", parser.fault,
                  g_str_equal(parser.fault, EXTRA_BYTES) ? "of" : "in", name ? " " : "", name ? name : "");
    }
    return parser.fault ? NULL : parser.file;
}

ClassFile *classfile_parse(Bytes bytes, Arena *arena, Error *error) {
    return classfile_parse_as(bytes, NULL, false, arena, error);
}
