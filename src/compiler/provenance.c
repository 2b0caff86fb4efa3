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
    return parser.is_sound && !parser.in.is_overrun ? provenance : NULL;
}

bool provenance_spot_in(const Provenance *provenance, SourceSpot spot, uint32_t scope, uint16_t *pc) {
    while (spot.scope > scope) spot = provenance->scopes[spot.scope].call;
    *pc = spot.at;
    return spot.scope == scope;
}
