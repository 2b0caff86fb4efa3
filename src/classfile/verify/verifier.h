/* The bytecode verifier (JVMS 4.10): proves that no instruction can ever be given a value of the wrong type,
 * so that the interpreter need not check. It builds on flow_analyse, which must have accepted the method. */
#pragma once

#include "classfile/classfile.h"

typedef enum { ANSWER_NO, ANSWER_YES, ANSWER_FAILED } Answer;

/* Where the verifier stands, for whoever shows its work. */
typedef struct {
    const struct Verifier *verifier;
    uint32_t pc, depth;
    bool is_after;    /* the instruction has been checked; otherwise it is about to be */
    bool is_declared; /* the StackMapTable has a frame for it */
    bool has_failed;
} VerifierMoment;

/* The type in a local slot or, from max_locals on, on the operand stack: "int", "String[]", "top",
 * "uninitialized(4)". Free it with g_free. */
char *verifier_slot_text(const VerifierMoment *moment, uint32_t slot);

/* What only a VM can say, as it means loading classes. With ANSWER_FAILED it reports the failure itself. */
typedef struct {
    void *context;
    /* Both are names of classes. As in HotSpot, anything is assignable to an interface: calls check that. */
    Answer (*is_assignable)(void *context, const char *name, const char *target);
    /* Whether the member is protected, and inherited from a superclass in another package. */
    Answer (*is_foreign_protected)(void *context, MemberRef member);
    void (*watch)(void *context, const VerifierMoment *moment); /* may be NULL */

    /* Such code has no stack maps, and mixes the constructors and the private affairs of several classes. The
     * rules on who may do what were checked in the originals, so only its types are, and a new object is as
     * good as made. */
    bool is_of_inlined_code;

    /* Counts the verifier's work, which is limited. The methods of a class should share one. */
    uint64_t work;
} Hierarchy;

/* False with a message that names the reason, the method and the pc; or with none if the hierarchy failed.
 * All that it allocates is in `arena`. */
MUST_CHECK bool verify_method(const ClassFile *file, const Member *method, Hierarchy *hierarchy, Arena *arena,
                              Error *error);

/* The descriptor of a static method with the same result, whose parameters are the local slots as the
 * method's stack map has them at `pc`. An unusable one is an int. NULL if there is no such frame, or no such
 * descriptor. */
const char *stack_map_descriptor(const ClassFile *file, const Member *method, uint32_t pc, Arena *arena);
