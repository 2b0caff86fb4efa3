#include "compiler/coverage.h"

#include "classfile/bytecode.h"

enum { DEEPEST_VANISHED_CALL = 32 };

typedef struct {
    const OptimisedCode *optimised;
    CoverageVisitor *visit;
    void *context;
    int depth;
} Walk;

/* From here the code runs straight to `pc`, and nothing jumps in between: so whoever comes to `pc` has passed
 * all of it. */
static uint32_t start_of_block(const Code *code, uint32_t pc) {
    uint32_t start = 0;
    for (uint32_t at = 0; at < code->bytes.size; at += bytecode_length(code, at)) {
        Bytecode instruction = bytecode_at(code, at);
        if (at < pc && !bytecode_falls_through(&instruction)) start = MAX(start, at + instruction.length);
        for (uint32_t i = 0; i < bytecode_target_count(&instruction); i++) {
            uint32_t target = (uint32_t)bytecode_target(&instruction, i);
            if (target <= pc) start = MAX(start, target);
        }
    }
    return start;
}

/* The jump with which a loop's version enters its loop stands for nothing. */
static bool is_entry(const OptimisedCode *optimised, int32_t pc) {
    return pc == 0 && optimised->provenance->loop_pc >= 0 && optimised->code->bytes.data[0] == OP_goto;
}

int32_t coverage_pc_above(const Code *code, uint32_t pc) {
    int32_t above = FROM_CALLER;
    for (uint32_t at = 0; at < pc; at += bytecode_length(code, at)) above = (int32_t)at;
    return above;
}

static int32_t visit_opening(Walk *walk, uint32_t scope, uint32_t end);

/* A call of which nothing is left is covered together with the instruction that made it. */
static void visit_spot(Walk *walk, SourceSpot spot, int32_t previous) {
    const Provenance *provenance = walk->optimised->provenance;
    walk->visit(walk->context, spot, previous);
    for (uint32_t i = spot.scope + 1; i < provenance->scope_count; i++) {
        const InlinedScope *callee = &provenance->scopes[i];
        if (callee->call.scope != spot.scope || callee->call.at != spot.at ||
            callee->start_pc < callee->end_pc || walk->depth == DEEPEST_VANISHED_CALL)
            continue;
        walk->depth++;
        visit_opening(walk, i, UINT32_MAX);
        walk->depth--;
    }
}

/* What every call runs, up to its first jump or to `end`. Gives the last of those instructions. */
static int32_t visit_opening(Walk *walk, uint32_t scope, uint32_t end) {
    const Code *code = walk->optimised->originals[scope];
    int32_t previous = FROM_CALLER;
    for (uint32_t at = 0; code && at < MIN(end, code->bytes.size); at += bytecode_length(code, at)) {
        visit_spot(walk, (SourceSpot){scope, (uint16_t)at}, previous);
        previous = (int32_t)at;
        Bytecode instruction = bytecode_at(code, at);
        if (bytecode_target_count(&instruction) || !bytecode_falls_through(&instruction)) break;
    }
    return previous;
}

/* Visits the spot and what leads straight to it, as far as `previous` has not covered that. */
static void visit_scope(Walk *walk, SourceSpot spot, int32_t previous, bool has_jumped_back) {
    const Code *code = walk->optimised->originals[spot.scope];
    if (!code) return;
    uint32_t start = start_of_block(code, spot.at);
    if (previous == FROM_CALLER)
        previous = visit_opening(walk, spot.scope, start);
    else if (previous <= spot.at && !has_jumped_back)
        start = MAX(start, (uint32_t)previous + bytecode_length(code, (uint32_t)previous));
    for (uint32_t at = start; at <= spot.at; at += bytecode_length(code, at)) {
        visit_spot(walk, (SourceSpot){spot.scope, (uint16_t)at}, previous);
        previous = (int32_t)at;
    }
}

void coverage_visit(const OptimisedCode *optimised, int32_t previous, uint32_t pc, CoverageVisitor *visit,
                    void *context) {
    const Provenance *provenance = optimised->provenance;
    if (is_entry(optimised, (int32_t)pc)) return;
    Walk walk = {optimised, visit, context, 0};
    bool is_first = previous == FROM_CALLER || is_entry(optimised, previous);
    for (SourceSpot spot = provenance->instructions[pc];; spot = provenance->scopes[spot.scope].call) {
        uint16_t covered;
        if (!is_first &&
            provenance_spot_in(provenance, provenance->instructions[previous], spot.scope, &covered)) {
            visit_scope(&walk, spot, covered, previous >= (int32_t)pc);
            return;
        }
        visit_scope(&walk, spot, spot.scope == 0 && provenance->loop_pc >= 0 ? FROM_LOOP_END : FROM_CALLER,
                    false);
        if (spot.scope == 0) return;
    }
}
