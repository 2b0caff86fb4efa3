/* An optimised method's table of variables has those of each inlined call after its caller's, and last the
 * fields of replaced objects, such as user.id. So the variables of the originals are found there in order. */
#include "model/debugger/virtual_frames.h"

#include "classfile/modified_utf8.h"
#include "model/code/listing.h"
#include "model/code/versions.h"
#include "model/debugger/origin.h"

typedef struct {
    const ModelFrame *frame;
    const Code *code;
    Arena *arena;
    uint32_t next_row; /* in the frame's table of variables */
    bool *is_listed;   /* by slot */
    GArray *variables; /* of the virtual frame that is being made */
    uint32_t own_slot; /* of the variable that is being looked for */
} Matching;

static bool is_in_scope(const LocalVariable *variable, uint32_t pc) {
    return pc >= variable->start_pc && pc - variable->start_pc < variable->length;
}

static void add_variable(Matching *matching, const char *name, int32_t slot) {
    g_autofree char *text = name ? modified_utf8_to_utf8(name) : NULL;
    FrameVariable variable = {.name = text ? arena_strdup(matching->arena, text) : NULL,
                              .own_slot = matching->own_slot,
                              .slot = slot};
    if (slot != NO_SLOT) {
        variable.value = model_local(matching->frame, (uint32_t)slot);
        matching->is_listed[slot] = true;
    }
    g_array_append_val(matching->variables, variable);
}

static bool is_present(const Matching *matching, const LocalVariable *row) {
    return is_in_scope(row, matching->frame->pc) && row->slot < matching->frame->local_count;
}

/* False unless the variable holds a replaced object. */
static bool add_fields(Matching *matching, const char *name) {
    uint32_t count = matching->variables->len;
    size_t length = strlen(name);
    for (uint32_t i = 0; i < matching->code->variable_count; i++) {
        const LocalVariable *row = &matching->code->variables[i];
        if (is_present(matching, row) && g_str_has_prefix(row->name, name) &&
            (row->name[length] == '.' || row->name[length] == '['))
            add_variable(matching, row->name, row->slot);
    }
    return matching->variables->len > count;
}

static void add_original(Matching *matching, const LocalVariable *original) {
    matching->own_slot = original->slot;
    if (add_fields(matching, original->name)) return;
    for (uint32_t i = matching->next_row; i < matching->code->variable_count; i++) {
        const LocalVariable *row = &matching->code->variables[i];
        if (!is_present(matching, row) || !g_str_equal(row->name, original->name) ||
            !g_str_equal(row->descriptor, original->descriptor))
            continue;
        matching->next_row = i + 1;
        add_variable(matching, row->name, row->slot);
        return;
    }
    add_variable(matching, original->name, NO_SLOT);
}

/* What is left over has a name if it belongs to inlined code of the library's. Without one it is most likely
 * the method's own. */
static void add_leftovers(Matching *matching, bool named) {
    matching->own_slot = UINT16_MAX;
    for (uint32_t slot = 0; slot < matching->frame->local_count; slot++) {
        if (matching->is_listed[slot] || model_slot_type(matching->frame, slot) == SLOT_UNSET) continue;
        const LocalVariable *row = model_local_variable(matching->frame, slot);
        if ((row != NULL) == named) add_variable(matching, row ? row->name : NULL, (int32_t)slot);
    }
}

static int by_own_slot(const void *a, const void *b) {
    return (int)((const FrameVariable *)a)->own_slot - (int)((const FrameVariable *)b)->own_slot;
}

static void find_variables(Matching *matching, VirtualFrame *frame, bool is_innermost) {
    g_autoptr(GArray) variables = matching->variables = g_array_new(false, false, sizeof(FrameVariable));
    const Code *code = model_method_code(frame->method);
    for (uint32_t i = 0; code && i < code->variable_count; i++)
        if (is_in_scope(&code->variables[i], frame->pc)) add_original(matching, &code->variables[i]);
    if (frame->depth == matching->frame->depth) add_leftovers(matching, false);
    if (is_innermost) add_leftovers(matching, true);
    g_array_sort(variables, by_own_slot);
    frame->variable_count = variables->len;
    if (variables->len)
        frame->variables =
            arena_copy(matching->arena, variables->data, variables->len * sizeof(FrameVariable));
}

/* ---- Parameters, which the optimiser does not copy if it can read the caller's variable ---- */

/* NULL unless there is exactly one. */
static FrameVariable *variable_in(const VirtualFrame *frame, uint32_t own_slot) {
    FrameVariable *found = NULL;
    for (uint32_t i = 0; i < frame->variable_count; i++) {
        if (frame->variables[i].own_slot != own_slot) continue;
        if (found) return NULL;
        found = &frame->variables[i];
    }
    return found;
}

static uint32_t count_argument_slots(const ClassFile *file, const Bytecode *call) {
    g_autofree char *effect = bytecode_stack_effect(file, call);
    uint32_t count = 0;
    for (const char *letter = effect; *letter != '>'; letter++) count += (uint32_t)descriptor_slots(*letter);
    return count;
}

/* Goes back from the call for as long as each argument is a plain load. One after a goto ends a `? :`. */
static void share_arguments(const VirtualFrame *caller, const VirtualFrame *callee) {
    const Code *code = model_method_code(caller->method), *callee_code = model_method_code(callee->method);
    if (!code || !callee_code) return;
    g_autoptr(GArray) pcs = listing_pcs(code);
    const uint32_t *pc = (const uint32_t *)pcs->data + pcs->len - 1;
    while (*pc > caller->pc) pc--;
    Bytecode call = bytecode_at(code, *pc);
    for (uint32_t slot = count_argument_slots(caller->method->owner->file, &call); slot > 0 && *pc > 0;) {
        Bytecode load = bytecode_at(code, *--pc);
        if (!opcode_is_load(load.general) || (*pc > 0 && code->bytes.data[pc[-1]] == OP_goto)) return;
        slot -= MIN(slot, load.general == OP_lload || load.general == OP_dload ? 2U : 1U);
        const FrameVariable *argument = variable_in(caller, load.index);
        FrameVariable *parameter = variable_in(callee, slot);
        if (!argument || !parameter || parameter->value.type != SLOT_UNSET || strpbrk(argument->name, ".[") ||
            code_stores_local(callee_code, slot))
            continue;
        parameter->slot = argument->slot;
        parameter->value = argument->value;
    }
}

/* ---- The frames ---- */

static void add_calls(GArray *frames, const ModelFrame *frame) {
    const ModelMethod *method = frame->method;
    SourceSpot spot = method->compiled ? version_origin(method, frame->pc) : (SourceSpot){0, frame->pc};
    for (; spot.scope; spot = version_provenance(method)->scopes[spot.scope].call)
        g_array_append_vals(frames, &(VirtualFrame){method->compiled->scopes[spot.scope], .pc = spot.at}, 1);
    g_array_append_vals(frames, &(VirtualFrame){model_original(method), .pc = spot.at}, 1);
}

void virtual_frames_add(GArray *frames, const ModelFrame *frame, Arena *arena) {
    uint32_t first = frames->len;
    add_calls(frames, frame);
    Matching matching = {frame, model_method_code(frame->method), arena,
                         .is_listed = ARENA_NEW(arena, bool, frame->local_count)};
    for (uint32_t i = frames->len, depth = frame->depth; i-- > first; depth++) {
        VirtualFrame *call = &g_array_index(frames, VirtualFrame, i);
        call->depth = depth;
        find_variables(&matching, call, i == first);
        if (i + 1 < frames->len) share_arguments(call + 1, call);
    }
}
