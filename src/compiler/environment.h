/* What the optimiser asks about the classes around a method. The VM answers in order to compile, and the
 * model in order to give verdicts. Nothing is ever loaded, resolved or initialised for the optimiser's sake.
 */
#pragma once

#include "classfile/bytecode.h"

/* A method with bytecode. Whoever answers knows it by its number. */
typedef struct {
    uint32_t number;
    const ClassFile *file;
    const Member *member;
} MethodRef;

/* Pointers of theirs, which the optimiser only compares and hands back. */
typedef const void *ClassHandle;
typedef const void *FieldHandle;

typedef enum {
    TARGET_UNSEEN,    /* the call has not been resolved yet, or the code is not at hand */
    TARGET_UNCERTAIN, /* it depends on the receiver's class, or on a bootstrap method */
    TARGET_NATIVE,
    TARGET_PINNED, /* it must have a frame of its own */
    TARGET_LIBRARY,
    TARGET_PROGRAM,
} TargetKind;

typedef struct {
    TargetKind kind;
    MethodRef method_ref; /* from TARGET_PINNED on */
} CallTarget;

typedef struct {
    FieldHandle handle;
    const char *name, *descriptor;
} InstanceField;

typedef struct {
    void *context;

    /* `receiver` is the exact class of the object, or NULL if that is not known. */
    CallTarget (*find_target)(void *context, MethodRef caller, const Bytecode *call, ClassHandle receiver);

    /* The class that a checkcast or an instanceof names, or that an allocation makes. NULL unless the
     * instruction is sure to need no loading or initialising, and not to fail for want of access. */
    ClassHandle (*find_class)(void *context, MethodRef method_ref, const Bytecode *instruction);

    /* Likewise, for getfield and putfield. */
    FieldHandle (*find_field)(void *context, MethodRef method_ref, const Bytecode *instruction);

    bool (*is_assignable)(void *context, ClassHandle class, ClassHandle target);

    /* Appends its InstanceFields. False if the JVM itself keeps track of its instances: those with a
     * finalizer, references and threads. */
    bool (*list_fields)(void *context, ClassHandle class, GArray *fields);
} CompilerEnvironment;
