/* What a JVM would say to a class file, and the verifier's way to that, one instruction at a time. It is the
 * parser and the verifier that run programs. */
#pragma once

#include "classfile/classfile.h"

/* The verifier asks about other classes. */
typedef struct {
    const ClassFile *(*find)(void *context, const char *name); /* NULL if there is none */
    void *context;
    uint16_t newest_version; /* that the JDK runs; 0 if there is no JDK */
} ClassFinder;

typedef enum {
    CLASS_IS_ACCEPTED,
    CLASS_IS_MODULE,
    CLASS_IS_MALFORMED,
    CLASS_IS_UNVERIFIABLE
} ClassVerdictKind;

typedef struct {
    ClassVerdictKind kind;
    const ClassFile *file; /* NULL unless it can be parsed */
    const char *error;     /* as the JVM throws it: "VerifyError: …" */
    int method;            /* the index of the one that is refused, or -1 */
    const char *missing;   /* the first class that could not be found, and was taken on trust; or NULL */
    Arena arena;
} ClassVerdict;

/* It points into the bytes. */
ClassVerdict class_verdict_on(Bytes bytes, const ClassFinder *finder);
void class_verdict_clear(ClassVerdict *verdict);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClassVerdict, class_verdict_clear)

/* Free it with g_free. */
char *class_verdict_sentence(const ClassVerdict *verdict);

/* ---- Step by step ---- */

/* The types in a frame, by slot. The second half of a long or a double is "top". */
typedef struct {
    const char **locals, **operands;
    uint32_t depth;
} FrameTypes;

typedef struct {
    uint32_t step_count; /* each is about one instruction */
    GArray *pcs;         /* of each step, as uint32_t */
    const char *fault;   /* why the method is refused: at the last step, or else before any */

    /* At the step that was asked for, or the last if there are fewer: */
    uint32_t step;
    FrameTypes before, after; /* the latter is the former if the step is refused */
    const char *
        *stacks; /* by pc: the operand stack that an instruction has been checked with so far, or NULL */
    bool *is_declared; /* by pc: the StackMapTable has given the types there */
    const char *sentence;
    Arena arena;
} Verification;

/* The method must have code. */
Verification verification_at(const ClassFile *file, const Member *method, const ClassFinder *finder,
                             uint32_t step);
void verification_clear(Verification *verification);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Verification, verification_clear)
