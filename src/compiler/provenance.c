#include "compiler/provenance.h"

#include "classfile/bytecode.h"
#include "classfile/reader.h"

typedef struct {
    Reader in;
    Arena *arena;
    uint32_t scope_limit; /* spots name a scope below this */
    bool is_sound;
} Parser;

static uint16_t read_below(Parser *parser, uint32_t limit) {
    uint16_t number = read_u2(&parser->in);
    parser->is_sound &= number < limit;
    return number < limit ? number : 0;
}

static SourceSpot read_spot(Parser *parser) {
    uint16_t scope = read_below(parser, parser->scope_limit);
    return (SourceSpot){scope, read_u2(&parser->in)};
}

static void read_scopes(Parser *parser, Provenance *provenance, const Code *code) {
    provenance->scope_count = read_u2(&parser->in);
    provenance->scopes = ARENA_NEW(parser->arena, InlinedScope, provenance->scope_count);
    parser->is_sound &= provenance->scope_count > 0;
    for (uint32_t i = 0; i < provenance->scope_count; i++) {
        InlinedScope *scope = &provenance->scopes[i];
        parser->scope_limit = MAX(i, 1);
        scope->method_ref = read_u4(&parser->in);
        scope->call = read_spot(parser);
        scope->start_pc = read_below(parser, code->bytes.size + 1);
        scope->end_pc = read_below(parser, code->bytes.size + 1);
        parser->is_sound &= scope->start_pc <= scope->end_pc;
    }
    parser->scope_limit = provenance->scope_count;
}

static void read_origins(Parser *parser, Provenance *provenance, const ClassFile *file, const Code *code) {
    provenance->instructions = ARENA_NEW(parser->arena, SourceSpot, code->bytes.size);
    uint32_t pc = 0, count = read_u2(&parser->in);
    for (Bytecode instruction; count > 0 && bytecode_read(code, pc, &instruction);
         pc += instruction.length, count--)
        provenance->instructions[pc] = read_spot(parser);
    parser->is_sound &= count == 0 && pc == code->bytes.size && read_u2(&parser->in) == file->constant_count;
    provenance->constants = ARENA_NEW(parser->arena, SourceSpot, file->constant_count);
    for (uint32_t i = 0; i < file->constant_count; i++) provenance->constants[i] = read_spot(parser);
}

static void read_decisions(Parser *parser, Provenance *provenance, const Code *code) {
    provenance->allocation_count = read_u2(&parser->in);
    provenance->allocations = ARENA_NEW(parser->arena, JudgedAllocation, provenance->allocation_count);
    for (uint32_t i = 0; i < provenance->allocation_count; i++) {
        JudgedAllocation *allocation = &provenance->allocations[i];
        allocation->spot = read_spot(parser);
        allocation->verdict.reason = read_below(parser, REASON_COUNT);
        allocation->verdict.decider = read_spot(parser);
        allocation->first_slot = read_below(parser, code->max_locals + 1);
        allocation->slot_count = read_below(parser, code->max_locals + 1 - allocation->first_slot);
    }
    provenance->remark_count = read_u2(&parser->in);
    provenance->remarks = ARENA_NEW(parser->arena, OptimiserRemark, provenance->remark_count);
    for (uint32_t i = 0; i < provenance->remark_count; i++) {
        provenance->remarks[i].spot = read_spot(parser);
        provenance->remarks[i].kind = read_below(parser, REMARK_COUNT);
    }
}

static void read_guards(Parser *parser, Provenance *provenance, const Code *code) {
    provenance->guard_count = parser->in.rest.size ? read_u2(&parser->in) : 0;
    provenance->guards = ARENA_NEW(parser->arena, GuardedCall, provenance->guard_count);
    for (uint32_t i = 0; i < provenance->guard_count; i++) {
        provenance->guards[i].pc = read_below(parser, code->bytes.size);
        provenance->guards[i].scope = read_below(parser, provenance->scope_count);
        provenance->guards[i].kind = read_below(parser, GUARD_KIND_COUNT);
    }
}

const Provenance *provenance_read(const ClassFile *file, Arena *arena) {
    if (file->method_count != 1 || !file->methods->code) return NULL;
    const Code *code = file->methods->code;
    Parser parser = {
        {.rest = classfile_attribute(file, file->attributes, PROVENANCE_ATTRIBUTE)}, arena, 0, true};
    Provenance *provenance = ARENA_NEW(arena, Provenance, 1);
    provenance->loop_pc = read_u2(&parser.in) - 1;
    read_scopes(&parser, provenance, code);
    read_origins(&parser, provenance, file, code);
    read_decisions(&parser, provenance, code);
    read_guards(&parser, provenance, code);
    return parser.is_sound && !parser.in.is_overrun ? provenance : NULL;
}

const GuardedCall *provenance_guard_at(const Provenance *provenance, uint32_t pc) {
    for (uint32_t i = 0; i < provenance->guard_count; i++)
        if (provenance->guards[i].pc == pc) return &provenance->guards[i];
    return NULL;
}

bool provenance_spot_in(const Provenance *provenance, SourceSpot spot, uint32_t scope, uint16_t *pc) {
    while (spot.scope > scope) spot = provenance->scopes[spot.scope].call;
    *pc = spot.at;
    return spot.scope == scope;
}

/* ---- Which bytecodes of the source an instruction stands for ---- */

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
