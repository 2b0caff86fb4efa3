/* A loaded class, with its fields and methods, as metaspace holds them. */
#pragma once

#include "classfile/reader.h"
#include "events/events.h"
#include "vm/compiler/compiler.h"

struct Field {
    Class *holder;
    const char *name, *descriptor;
    const Member *member; /* NULL for a field that the VM adds, which reflection does not show */
    uint32_t offset;      /* in an instance or, if static, in the holder's mirror */
    uint16_t access;
};

/* How the viewer sees the code that a frame runs. */
typedef enum {
    MODE_STEPPED,      /* each instruction is a step */
    MODE_FOLDED,       /* library code at the program's request: no steps, but it allocates in Eden */
    MODE_HOUSEKEEPING, /* the JDK's own affairs: no steps, and it makes runtime objects */
    MODE_COUNT
} Mode;

/* What entering a method means. */
typedef enum {
    ENTRY_UNPREPARED, /* it has not been called yet */
    ENTRY_BYTECODE,
    ENTRY_NATIVE,
    ENTRY_ABSTRACT,
    /* These push no frame, but pass the call on (see invoke/linkage.h). */
    ENTRY_INVOKE_BASIC,
    ENTRY_LINK_TO_FIXED,
    ENTRY_LINK_TO_VIRTUAL,
} Entry;

typedef struct NativeCall NativeCall;
typedef bool NativeFunction(NativeCall *call);

/* What the interpreter has made of a method's bytecode, from its first call on. */
typedef struct {
    Instruction *instructions;   /* the exact form */
    Instruction **fused_entries; /* by the index of one that starts a block: that block in the fused form */
    uint32_t instruction_count;
    int32_t blocks_until_fused; /* how many more it runs in the exact form */
    uint32_t fuse_count;
    bool has_subroutines;
    FlowState **flow; /* the types of the slots, by pc */
} DecodedMethod;

/* A method in mixed mode. */
typedef struct {
    InvocationCounts counts;
    Instruction *start; /* what its `plain_start` would be if it did not count */
    ClassId *
        receivers; /* by pc: the class that a call has seen, or one of the RECEIVERS; NULL before the first */
    bool is_overridden;  /* by a class that is loaded, */
    bool has_dependents; /* and whether a guard has bet against that */
    Method *versions;    /* the latest that the optimiser has made of it */
} MethodProfile;

struct Method {
    /* All that a call needs. */
    Instruction *plain_start; /* set if it need only push a frame: bytecode, and not synchronized */
    Method *replacement;      /* the optimised method that runs instead, or NULL */
    const void *machine_entries[MODE_HOUSEKEEPING]; /* where machine code calls it, by the caller's mode */
    uint16_t argument_slots;                        /* with `this` */
    uint16_t local_count, max_stack;
    uint8_t result_slots;
    uint8_t modes[MODE_COUNT]; /* the mode of its frame, by the mode of the caller's */
    int32_t vtable_index;      /* -1 if calls to it are never dispatched through a vtable */
    Entry entry;
    NativeFunction *native;
    FlowSlot *argument_map;
    bool only_computes; /* a native that cannot tell whether it has a frame */

    /* As it is declared. */
    char result_type; /* as a descriptor letter */
    uint16_t access;
    uint16_t index; /* among its holder's methods */
    bool is_hidden; /* stack traces leave out its frames */
    bool delegates; /* it is the JDK's loadClass: see load.h */
    Class *holder;
    const char *name, *descriptor;
    uint32_t signature_hash;
    MethodId id;
    const ClassFile *file; /* its holder's, unless it is optimised */
    const Member *member;
    Compiled *compiled;        /* if it is */
    MachineCode *machine_code; /* and if there is a back end */
    uint32_t described_in;     /* the keyframe since which the viewer knows it */

    DecodedMethod decoded;
    MethodProfile profile;
};

/* An interface that a class implements, and the method that each of the interface's methods selects. */
typedef struct {
    Class *interface;
    Method **methods; /* by the index in the interface; each is filled in by its first call */
} Itable;

/* An entry of the run-time constant pool. */
typedef struct {
    union {
        Class *class;
        Field *field;
        Method *method;
    };
    Ref object; /* the constant, or the error that resolving it ended in */
    bool is_resolved, has_failed;
} Resolved;

struct Class {
    ClassId id;
    uint32_t instance_size; /* of an array: its header */
    Ref mirror;             /* its java.lang.Class object */
    ClassState state;
    Method **vtable;
    uint32_t vtable_length;
    uint32_t depth;    /* how many superclasses it has */
    Class **ancestors; /* from Object down to itself */
    Itable *itables;   /* for all its superinterfaces, direct or not */
    uint32_t itable_count;
    uint32_t reference_count;
    uint32_t *reference_offsets;
    Strength strength; /* with which an instance holds its referent */
    bool has_finalizer;

    char element; /* of an array: the letter of a primitive type, or L */
    uint8_t element_size;
    char primitive; /* of int.class and its kin: the letter */
    Class *component;
    Class *array_class;

    const char *name; /* in internal form */
    uint16_t access;
    bool is_user, is_hidden;
    bool is_trusted; /* the JDK's own, or made by it for reflection: neither verified nor held to access rules
                      */
    Loader *loader;
    Class *super;
    Class **interfaces;
    Field *fields;
    Method *methods;
    uint32_t interface_count, field_count, method_count;
    uint32_t padded_size; /* where its subclasses' fields may start, if it is padded against false sharing */
    uint32_t mirror_size, static_reference_count;

    const ClassFile *file; /* NULL for arrays and primitives */
    Resolved *constants;
    Ref ballast; /* see heap/allocate.h */
    Class *nest_host;
    Thread *initializer; /* while CLASS_INITIALIZING */
    Ref failure;         /* what its initialiser threw */
};

static inline bool class_is_interface(const Class *class) {
    return class->access & ACC_INTERFACE;
}

static inline bool class_extends(const Class *class, const Class *ancestor) {
    return class->depth >= ancestor->depth && class->ancestors[ancestor->depth] == ancestor;
}

static inline Itable *class_itable(const Class *class, const Class *interface) {
    for (uint32_t i = 0; i < class->itable_count; i++) {
        if (class->itables[i].interface == interface) return &class->itables[i];
    }
    return NULL;
}

/* Whether an instance of `class` may be cast to `target` (JVMS 6.5, checkcast). */
static inline bool class_is_assignable(const Class *class, const Class *target) {
    while (!class_extends(class, target)) {
        if (class_is_interface(target)) return class_itable(class, target);
        if (class->element != 'L' || target->element != 'L') return false;
        class = class->component;
        target = target->component;
    }
    return true;
}

/* Reads nothing if the class has no such attribute. */
static inline Reader class_attribute(const Class *class, const char *name) {
    return (Reader){.rest = class->file ? classfile_attribute(class->file, class->file->attributes, name)
                                        : (Bytes){0}};
}

/* Whether that attribute, which is a list of classes, has this name in it. */
bool class_attribute_lists(const Class *class, const char *attribute, const char *name);

bool class_in_same_package(const Class *a, const Class *b);

/* As Class.getName() gives it. Free it with g_free. */
char *class_java_name(const Class *class);

/* The innermost element type of an array; any other class itself. */
const Class *class_bottom(const Class *class);

/* Among the class's own members. A NULL descriptor matches any field. */
Field *class_declared_field(const Class *class, const char *name, const char *descriptor);
Method *class_declared_method(const Class *class, const char *name, const char *descriptor);

/* The value of one of the JDK's `static final int`s, or -1 if this JDK has none of that name. */
int32_t class_int_constant(const Class *class, const char *name);

/* Whether the JDK's own code marks a member with an annotation that speaks to the VM. */
bool member_has_annotation(const Class *holder, Bytes attributes, const char *type);

/* Whether it is Reference.referent, which the collector treats like no other field. */
bool field_is_referent(const Field *field);

static inline bool method_is_constructor(const Method *method) {
    return g_str_equal(method->name, "<init>");
}

/* ---- Making its members ---- */

/* Makes the Fields and Methods of a class that is being defined. */

void members_create(Vm *vm, Class *class);

/* Adds a method that no class file lists, by copying one and giving it another descriptor. */
Method *members_add_variant(Vm *vm, const Method *original, const char *descriptor);

/* The one method of a file that the optimiser has written. It is not decoded yet. */
Method *members_add_optimised(Vm *vm, const Method *original, const ClassFile *file);
