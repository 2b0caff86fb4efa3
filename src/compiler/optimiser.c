#include "compiler/optimiser.h"

#include "classfile/verify/verifier.h"
#include "compiler/assemble.h"

/* How many calls deep escape analysis looks into what is not inlined. */
enum { CALL_DEPTH = 3 };

static void improve(Body *body) {
    for (bool has_changed = true; has_changed;) {
        facts_find(body);
        has_changed = fold_constants(body);
        has_changed |= inline_calls(body);
        if (has_changed) continue;
        escape_judge(body, 0);
        has_changed = replace_objects(body);
    }
    escape_judge(body, CALL_DEPTH);
}

static bool start_at_loop(Body *body, int32_t loop_pc, Error *error) {
    MethodRef method_ref = body_scope(body, 0)->method_ref;
    body->loop_pc = loop_pc;
    body->is_static = true;
    body->descriptor =
        stack_map_descriptor(method_ref.file, method_ref.member, (uint32_t)loop_pc, &body->arena);
    op_append_jump(body, body->first, OP_goto, body_scope(body, 0)->labels[loop_pc])->pc = (uint16_t)loop_pc;
    return body->descriptor || error_set(error, "the frame at the loop cannot be passed on");
}

/* ---- Which slots hold something ---- */

typedef struct {
    const Assembly *assembly;
    Liveness liveness;
    FlowState **flow;
} Clearing;

/* A frame that has returned holds nothing, so an inlined one must not keep its objects alive either. */
static void clear_slots(void *context, const Op *op, const Fact *locals) {
    const Clearing *clearing = context;
    const Assembly *assembly = clearing->assembly;
    if (op_is_gone(op)) return;
    bool is_kept[MOST_LOCALS + 2 * MOST_FIELDS];
    memset(is_kept, false, assembly->slot_count);
    for (uint32_t local = 0; local < assembly->body->local_count; local++) {
        bool is_own = local < body_scope(assembly->body, 0)->local_count;
        if (assembly->slots[local] != NO_SLOT)
            is_kept[assembly->slots[local]] |=
                is_own ? locals[local].type != SLOT_UNSET : is_live_before(&clearing->liveness, op, local);
    }
    for (uint32_t slot = 0; slot < assembly->slot_count; slot++)
        if (!is_kept[slot]) clearing->flow[op->address]->slots[slot].type = SLOT_UNSET;
}

static void clear_dead_slots(const Assembly *assembly, FlowState **flow) {
    Body *body = assembly->body;
    Clearing clearing = {assembly, liveness_find(body), flow};
    g_autofree uint64_t *bits =
        g_memdup2(clearing.liveness.bits, clearing.liveness.words * body->ops->len * sizeof *bits);
    clearing.liveness.bits = bits; /* the next analysis frees the others */
    facts_visit(body, clear_slots, &clearing);
}

/* ---- The whole ---- */

static bool finish(Body *body, Arena *arena, Optimised *optimised, Error *error) {
    g_auto(Pool) pool = pool_new();
    Assembly assembly = {.body = body, .pool = &pool};
    facts_find(body);
    g_autoptr(GByteArray) bytes = assembly_write(&assembly);
    if (!bytes) return error_set(error, "the result is too large");

    const ClassFile *file =
        classfile_parse((Bytes){arena_copy(arena, bytes->data, bytes->len), bytes->len}, arena, error);
    FlowState **flow = file ? flow_analyse(file, file->methods, arena, error) : NULL;
    if (!flow) return false;
    clear_dead_slots(&assembly, flow);
    *optimised = (Optimised){file, provenance_read(file, arena), flow, guards_describe(&assembly, arena)};
    return true;
}

bool optimise(const CompilerEnvironment *environment, MethodRef method_ref, int32_t loop_pc,
              Optimisations optimisations, Arena *arena, Optimised *optimised, Error *error) {
    if (!method_ref_is_readable(method_ref)) return error_set(error, "it is huge, or has subroutines");
    g_autoptr(Body) body = body_new(environment, method_ref, optimisations);
    if (loop_pc != NO_LOOP && !start_at_loop(body, loop_pc, error)) return false;
    improve(body);
    remove_locks(body);
    tidy(body);
    return finish(body, arena, optimised, error);
}

bool judge_allocation(const CompilerEnvironment *environment, MethodRef method_ref, uint32_t pc,
                      EscapeVerdict *verdict) {
    if (!method_ref_is_readable(method_ref)) return false;
    g_autoptr(Body) body = body_new(environment, method_ref, ALL_OPTIMISATIONS);
    const Allocation *allocation = body_scope(body, 0)->labels[pc]->allocation;
    if (!allocation) return false;
    improve(body);
    *verdict = allocation->verdict;
    verdict->decider.scope = body_scope(body, verdict->decider.scope)->method_ref.number;
    return allocation->is_replaced || !op_is_gone(allocation->op);
}
