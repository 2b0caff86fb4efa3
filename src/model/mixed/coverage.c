#include "model/mixed/coverage.h"

#include "model/mixed/versions.h"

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
static bool is_entry(const ModelMethod *version, uint32_t pc) {
    const Provenance *provenance = version_provenance(version);
    return pc == 0 && provenance->loop_pc >= 0 && model_method_code(version)->bytes.data[0] == OP_goto;
}

/* The pc of the instruction above, or -1. */
static int32_t pc_above(const ModelMethod *version, uint32_t pc) {
    const Code *code = model_method_code(version);
    int32_t above = -1;
    for (uint32_t at = 0; at < pc; at += bytecode_length(code, at))
        if (!is_entry(version, at)) above = (int32_t)at;
    return above;
}

/* The first instruction of the spot's scope that the one above has not covered. */
static uint32_t first_uncovered(const ModelMethod *version, int32_t above, SourceSpot spot,
                                const Code *code) {
    uint32_t start = start_of_block(code, spot.at);
    uint16_t covered = 0;
    if (above < 0 ||
        !provenance_spot_in(version_provenance(version), version_origin(version, (uint32_t)above), spot.scope,
                            &covered) ||
        covered > spot.at)
        return start;
    return MAX(start, covered + bytecode_length(code, covered));
}

bool version_finds_covered(const ModelMethod *version, uint32_t pc, InstructionTest *test,
                           const void *context, SourceSpot *found) {
    if (is_entry(version, pc)) return false;
    int32_t above = pc_above(version, pc);
    for (SourceSpot spot = version_origin(version, pc);;
         spot = version_provenance(version)->scopes[spot.scope].call) {
        const ModelMethod *method = version->compiled->scopes[spot.scope];
        const Code *code = model_method_code(method);
        for (uint32_t at = code ? first_uncovered(version, above, spot, code) : 0; code && at <= spot.at;
             at += bytecode_length(code, at)) {
            if (!test(context, method, at)) continue;
            *found = (SourceSpot){spot.scope, (uint16_t)at};
            return true;
        }
        if (spot.scope == 0) return false;
    }
}
