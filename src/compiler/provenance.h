/* Where each part of optimised code has come from, and what the optimiser has decided. The VM needs that to
 * link the code and to make stack traces, and the viewer to show it beside the original. It is an attribute
 * of the class file, laid out as these structs are, in big-endian numbers of two bytes with a count before
 * each list. */
#pragma once

#include "classfile/classfile.h"

#define PROVENANCE_ATTRIBUTE "jvmscope.Provenance"

/* A pc, or an index into the constant pool, of the method of one scope. */
typedef struct {
    uint32_t scope;
    uint16_t at;
} SourceSpot;

/* The method itself is scope 0, and each inlined call is another. A scope comes after its caller's. */
typedef struct {
    uint32_t method_ref; /* four bytes */
    SourceSpot call;
    uint16_t start_pc, end_pc; /* of its optimised code, which may be empty */
} InlinedScope;

typedef enum { ESCAPE_NONE, ESCAPE_AS_ARGUMENT, ESCAPE_GLOBAL } Escape;

/* Of several, the last in this list decides. */
typedef enum {
    REASON_STAYS_LOCAL,

    /* It does not escape, and yet it cannot be replaced. */
    REASON_ELIMINATION_OFF,
    REASON_LOCKED,    /* and -XX:-EliminateLocks */
    REASON_TOO_LARGE, /* or an array whose length is no constant */
    REASON_NEEDED,    /* as an object: for an index that is no constant, or a test that cannot be decided */
    REASON_MERGED,    /* a slot may hold either it or something else */
    REASON_CONTAINED, /* in an object that does not escape, and is not replaced */

    REASON_PASSED, /* to a method that is not inlined, and does not let it escape */

    REASON_UNSEEN, /* its class or some code that gets it is not at hand, so the worst is assumed */
    REASON_PASSED_TO_UNCERTAIN,
    REASON_PASSED_TO_NATIVE,
    REASON_PASSED_ON, /* to a method that is not inlined, and may let it escape */
    REASON_KNOWN_TO_JVM,
    REASON_STORED_IN_HEAP,
    REASON_THROWN,
    REASON_RETURNED,
    REASON_STORED_IN_STATIC,
    REASON_ANALYSIS_OFF,
    REASON_COUNT
} EscapeReason;

static inline Escape escape_of(EscapeReason reason) {
    return reason < REASON_PASSED    ? ESCAPE_NONE
           : reason == REASON_PASSED ? ESCAPE_AS_ARGUMENT
                                     : ESCAPE_GLOBAL;
}

typedef struct {
    EscapeReason reason;
    SourceSpot decider; /* the instruction; for the first reason, the allocation itself */
} EscapeVerdict;

typedef struct {
    SourceSpot spot;
    EscapeVerdict verdict;           /* with REASON_STAYS_LOCAL it has been replaced */
    uint16_t first_slot, slot_count; /* that hold its fields then, as variables such as user.id */
} JudgedAllocation;

typedef enum {
    REMARK_LOCK_REMOVED, /* a monitorenter, a monitorexit, or the call of a synchronized method */

    /* Why a call is not inlined. */
    REMARK_INLINING_OFF,
    REMARK_UNSEEN,
    REMARK_UNCERTAIN,
    REMARK_NATIVE,
    REMARK_PINNED,
    REMARK_TOO_LARGE,
    REMARK_TOO_DEEP, /* or recursive */
    REMARK_UNFIT,    /* it has subroutines, is static and synchronized, or catches in mid-expression */
    REMARK_COUNT
} RemarkKind;

typedef struct {
    SourceSpot spot;
    RemarkKind kind;
} OptimiserRemark;

/* What a guard bets on. */
typedef enum {
    GUARD_NONE,
    GUARD_HIERARCHY, /* no class that is loaded overrides the method */
    GUARD_PROFILE,   /* the receiver has the one class that this call has seen so far */
    GUARD_KIND_COUNT
} GuardKind;

/* A checkcast of the receiver, before a call that is inlined on a guess. It never throws. If the guess is
 * wrong or the receiver null, the frame is deoptimised. */
typedef struct {
    uint16_t pc;
    uint16_t scope; /* of the callee */
    GuardKind kind;
} GuardedCall;

typedef struct {
    int32_t loop_pc; /* of the original, at which it starts; or -1. In the file it is one more. */
    InlinedScope *scopes;
    SourceSpot *instructions; /* by pc; in the file, one for each instruction */
    SourceSpot *constants;    /* by index; `at` is 0 for those that no instruction or handler names */
    JudgedAllocation *allocations;
    OptimiserRemark *remarks;
    GuardedCall *guards; /* in the order of their pcs. The first release wrote no such list. */
    uint16_t scope_count, allocation_count, remark_count, guard_count;
} Provenance;

/* NULL unless the file has one method with code, and a provenance whose scopes and slots exist. Whether a
 * spot lies in its method is for the caller to know. */
MUST_CHECK const Provenance *provenance_read(const ClassFile *file, Arena *arena);

/* NULL if the instruction is no guard. */
const GuardedCall *provenance_guard_at(const Provenance *provenance, uint32_t pc);

/* The same spot as a scope further out sees it: the call that led there. False if it does not lie within. */
bool provenance_spot_in(const Provenance *provenance, SourceSpot spot, uint32_t scope, uint16_t *pc);

/* ---- Which bytecodes of the source an instruction stands for ---- */

/* Many instructions leave no trace in optimised code. So that a point or a breakpoint on one is still met, an
 * optimised instruction covers its own origin and those that have vanished just before it; and so for each
 * inlined call that it is the first of. */

typedef struct {
    const Code *code;
    const Provenance *provenance;
    const Code *const *originals; /* by scope; NULL for one that is not at hand */
} OptimisedCode;

/* In place of the pc of the instruction that has run before. */
enum { FROM_CALLER = -1, FROM_LOOP_END = UINT16_MAX };

/* `previous` is what the same call would have run just before. */
typedef void CoverageVisitor(void *context, SourceSpot spot, int32_t previous);

/* Visits what the instruction at `pc` covers when it runs after `previous`, from the innermost call out. */
void coverage_visit(const OptimisedCode *optimised, int32_t previous, uint32_t pc, CoverageVisitor *visit,
                    void *context);

/* What stands for `previous` where the path does not matter: the instruction above, or FROM_CALLER. */
int32_t coverage_pc_above(const Code *code, uint32_t pc);
