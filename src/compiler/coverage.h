/* Many instructions leave no trace in optimised code. So that a point or a breakpoint on one is still met, an
 * optimised instruction covers its own origin and those that have vanished just before it; and so for each
 * inlined call that it is the first of. */
#pragma once

#include "compiler/provenance.h"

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
