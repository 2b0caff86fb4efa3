/* An optimiser from bytecode to bytecode. It inlines calls, finds the objects that do not escape, and
 * replaces them by local slots. It assumes nothing that could turn out wrong later, so its code never has to
 * be taken back.
 *
 *     body.c reads ─► inline.c ─► escape.c ─► tidy.c ─► assemble.c writes a class file
 *                        ▲───────────┘
 *
 * Each pass reads what facts.c and the liveness analysis have worked out. Replacing one object may make the class of
 * another known, and so allow more inlining; hence the loop. */
#pragma once

#include "classfile/flow.h"
#include "compiler/environment.h"
#include "compiler/provenance.h"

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
    FlowState **flow; /* in which slots that the original would no longer hold are unset */
} Optimised;

/* With a `loop_pc`, the code starts at that loop's head, and takes all the frame's local slots as its
 * arguments. The result lives in the arena. The error says why a method is left alone. */
MUST_CHECK bool optimise(const CompilerEnvironment *environment, MethodRef method_ref, int32_t loop_pc,
                         Optimisations optimisations, Arena *arena, Optimised *optimised, Error *error);

/* What `optimise` would say of the allocation at that pc. The scope of `decider` is then a method's
 * number. False if it would leave the method alone. */
MUST_CHECK bool judge_allocation(const CompilerEnvironment *environment, MethodRef method_ref, uint32_t pc,
                                 EscapeVerdict *verdict);
