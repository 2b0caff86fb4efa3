/* A parsed class file (JVMS 4). Parsing checks every length and every constant-pool index that these
 * structures hold, so their users need not. Text is modified UTF-8 (see modified_utf8.h). */
#pragma once

#include "base/arena.h"
#include "base/error.h"

enum {
    ACC_PUBLIC = 0x1,
    ACC_PRIVATE = 0x2,
    ACC_PROTECTED = 0x4,
    ACC_STATIC = 0x8,
    ACC_FINAL = 0x10,
    ACC_SUPER = 0x20,
    ACC_SYNCHRONIZED = 0x20,
    ACC_VOLATILE = 0x40,
    ACC_VARARGS = 0x80,
    ACC_NATIVE = 0x100,
    ACC_INTERFACE = 0x200,
    ACC_ABSTRACT = 0x400,
    ACC_SYNTHETIC = 0x1000,
    ACC_MODULE = 0x8000,
};

/* Class files of this version should have a StackMapTable, and later ones must. */
enum { FIRST_WITH_STACK_MAPS = 50 };

typedef enum {
    CONSTANT_UNUSED = 0, /* entry 0, and the one after a long or a double */
    CONSTANT_UTF8 = 1,
    CONSTANT_INTEGER = 3,
    CONSTANT_FLOAT = 4,
    CONSTANT_LONG = 5,
    CONSTANT_DOUBLE = 6,
    CONSTANT_CLASS = 7,
    CONSTANT_STRING = 8,
    CONSTANT_FIELDREF = 9,
    CONSTANT_METHODREF = 10,
    CONSTANT_INTERFACE_METHODREF = 11,
    CONSTANT_NAME_AND_TYPE = 12,
    CONSTANT_METHOD_HANDLE = 15,
    CONSTANT_METHOD_TYPE = 16,
    CONSTANT_DYNAMIC = 17,
    CONSTANT_INVOKE_DYNAMIC = 18,
    CONSTANT_MODULE = 19,
    CONSTANT_PACKAGE = 20,
} ConstantTag;

/* Whether ldc can push such a constant (JVMS 4.4, table C). */
static inline bool constant_is_loadable(ConstantTag tag) {
    return (tag >= CONSTANT_INTEGER && tag <= CONSTANT_STRING) ||
           (tag >= CONSTANT_METHOD_HANDLE && tag <= CONSTANT_DYNAMIC);
}

/* The kinds of method handle (JVMS 5.4.3.5). */
typedef enum {
    REF_GET_FIELD = 1,
    REF_GET_STATIC,
    REF_PUT_FIELD,
    REF_PUT_STATIC,
    REF_INVOKE_VIRTUAL,
    REF_INVOKE_STATIC,
    REF_INVOKE_SPECIAL,
    REF_NEW_INVOKE_SPECIAL,
    REF_INVOKE_INTERFACE,
} ReferenceKind;

typedef struct {
    ConstantTag tag;
    uint16_t first, second; /* the entry's one or two operands, in the order of JVMS 4.4 */
    union {
        const char *text; /* of a Utf8; also filled in for Class, String, MethodType, Module and Package */
        uint64_t bits;    /* of a number; an int's or a float's are the low 32 */
    };
} Constant;

/* What a Fieldref, Methodref, InterfaceMethodref, Dynamic or InvokeDynamic entry names. */
typedef struct {
    const char *class_name; /* NULL for the two dynamic kinds */
    const char *name;
    const char *descriptor;
} MemberRef;

typedef struct {
    uint16_t start_pc, end_pc, handler_pc;
    uint16_t catch_type; /* 0 catches everything */
} ExceptionHandler;

static inline bool handler_covers(const ExceptionHandler *handler, uint32_t pc) {
    return pc >= handler->start_pc && pc < handler->end_pc;
}

typedef struct {
    uint16_t start_pc, line;
    uint16_t written_line; /* as the class file has it, which for inlined Kotlin code is beyond the source */
} LineNumber;

typedef struct {
    uint16_t start_pc, length, slot;
    const char *name, *descriptor;
} LocalVariable;

typedef struct {
    uint16_t max_stack, max_locals;
    Bytes bytes;
    ExceptionHandler *handlers;
    LineNumber *lines;
    LocalVariable *variables;
    uint32_t handler_count, line_count, variable_count;
    Bytes attributes;
} Code;

/* A field or a method. */
typedef struct {
    uint16_t access;
    const char *name, *descriptor;
    Code *code;       /* NULL for a field, and for an abstract or native method */
    Bytes attributes; /* see classfile_attribute */
} Member;

typedef struct {
    uint16_t handle; /* a MethodHandle entry */
    uint16_t argument_count;
    uint16_t *arguments;
} BootstrapMethod;

typedef struct {
    Bytes bytes;
    uint16_t major_version, minor_version;
    uint16_t access;
    uint16_t this_class;     /* a Class entry */
    const char *name;        /* in internal form: java/lang/Object */
    const char *super_name;  /* NULL for Object */
    const char *source_file; /* NULL without debug information */
    Constant *constants;
    const char **interfaces;
    Member *fields, *methods;
    BootstrapMethod *bootstraps;
    uint16_t constant_count, interface_count, field_count, method_count, bootstrap_count;
    Bytes attributes;
} ClassFile;

/* The largest that compilers are known to make have a few megabytes. */
#define LARGEST_CLASS_FILE (16 * MB)

/* The result lives in `arena` and points into `bytes`, which must last as long. */
MUST_CHECK ClassFile *classfile_parse(Bytes bytes, Arena *arena, Error *error);

/* The same with HotSpot's messages, which give the `name` that the class was asked for, unless that is NULL.
 * A trusted file is one of the JDK's own, whose names and descriptors are taken to be well formed. */
MUST_CHECK ClassFile *classfile_parse_as(Bytes bytes, const char *name, bool is_trusted, Arena *arena,
                                         Error *error);

/* The body of the attribute called `name` among `attributes`; its data is NULL if there is none. */
Bytes classfile_attribute(const ClassFile *file, Bytes attributes, const char *name);

/* The same for one that may be repeated: the next of that name, after which `attributes` is moved. */
Bytes classfile_next_attribute(const ClassFile *file, Bytes *attributes, const char *name);

/* The text of entry `index`, or NULL unless there is such an entry and it has `tag`. */
const char *classfile_text(const ClassFile *file, uint32_t index, ConstantTag tag);

ConstantTag classfile_tag(const ClassFile *file, uint32_t index);
MemberRef classfile_member_ref(const ClassFile *file, uint16_t index);

/* The type of what ldc pushes for an entry, as the first letter of a descriptor. */
char classfile_constant_type(const ClassFile *file, uint16_t index);

/* Says what is wrong with an instruction, and where it is. Gives false. */
bool classfile_report(Error *error, const ClassFile *file, const Member *method, uint32_t pc,
                      const char *fault);

/* The source line of `pc`, or -1 without debug information. */
int code_line_at(const Code *code, uint32_t pc);

/* The same as a stack trace gives it. */
int code_written_line_at(const Code *code, uint32_t pc);

/* The variable that is in scope in `slot` at `pc`, or NULL. */
const LocalVariable *code_variable_at(const Code *code, uint32_t slot, uint32_t pc);
