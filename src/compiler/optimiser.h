/* An optimiser from bytecode to bytecode. It inlines calls, finds the objects that do not escape, and
 * replaces them by local slots. Where the target of a call is only likely, it inlines that behind a guard,
 * and notes how to get the interpreter's frames back if the guard fails (guard.c).
 *
 *     body.c reads ─► inline.c ─► escape.c ─► tidy.c ─► assemble.c writes a class file
 *                        ▲───────────┘
 *
 * Each pass reads what facts.c and the liveness analysis have worked out. Replacing one object may make the
 * class of another known, and so allow more inlining; hence the loop. */
#pragma once

#include "classfile/bytecode.h"
#include "classfile/flow.h"
#include "compiler/provenance.h"

/* ---- What the optimiser asks of the VM ---- */

/* What the optimiser asks about the classes around a method. The VM answers in order to compile, and the
 * model in order to give verdicts. Nothing is loaded, resolved or initialised for the optimiser's sake. */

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

/* The likely target of a call that has no certain one. */
typedef struct {
    GuardKind kind;
    ClassHandle class;      /* the receiver's; for GUARD_HIERARCHY, the one that declares the method */
    const char *class_name; /* in internal form */
    CallTarget target;
} Guess;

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

    /* NULL if the optimiser is not to speculate. */
    Guess (*guess_target)(void *context, MethodRef caller, const Bytecode *call);
} CompilerEnvironment;

/* ---- What deoptimising takes ---- */

/* Where the optimised frame has the value of a slot or a field. */
typedef struct {
    uint8_t type;   /* a SlotType; SLOT_UNSET if there is none */
    bool is_object; /* it has been replaced, and `at` is its index among the objects */
    uint16_t at;    /* otherwise a slot: the locals count first, then the operands */
} StateValue;

typedef struct {
    ClassHandle class;
    uint32_t field_count;
    FieldHandle *fields; /* NULL for each element of an array */
    StateValue *values;
} StateObject;

/* What the interpreter would hold just before a guarded call. */
typedef struct {
    Guess guess;
    StateValue *locals;   /* of the scope that makes the call, then of its caller, and so on */
    StateValue *operands; /* of all those frames, from the lowest up to the call's last argument */
    StateObject *objects;
    uint32_t operand_count, object_count;
} FrameState;

/* ---- Optimiser ---- */

/* Each is on by default, and named like HotSpot's flag. */
typedef struct {
    bool inlines, does_escape_analysis, eliminates_allocations, eliminates_locks;
} Optimisations;

#define ALL_OPTIMISATIONS ((Optimisations){true, true, true, true})

enum { NO_LOOP = -1 };

/* A class file with one method, and with its Provenance among the attributes. */
typedef struct {
    const ClassFile *file;
    const Provenance *provenance;
    FlowState **flow;         /* in which slots that the original would no longer hold are unset */
    const FrameState *states; /* one for each guard of the provenance */
} Optimised;

/* With a `loop_pc`, the code starts at that loop's head, and takes all the frame's local slots as its
 * arguments. The result lives in the arena. The error says why a method is left alone. */
MUST_CHECK bool optimise(const CompilerEnvironment *environment, MethodRef method_ref, int32_t loop_pc,
                         Optimisations optimisations, Arena *arena, Optimised *optimised, Error *error);

/* What `optimise` would say of the allocation at that pc. The scope of `decider` is then a method's
 * number. False if it would leave the method alone. */
MUST_CHECK bool judge_allocation(const CompilerEnvironment *environment, MethodRef method_ref, uint32_t pc,
                                 EscapeVerdict *verdict);
