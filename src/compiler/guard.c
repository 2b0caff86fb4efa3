/* Speculation. A call that is inlined on a guess begins with a guard:
 *
 *     aload receiver; checkcast Circle; astore receiver
 *
 * Nothing is compiled for the case that it fails. The VM then makes the frames that the interpreter would
 * have had just before the call, and any object that has been replaced. So each guard keeps alive all that
 * this takes, and in the end says where it is. */
#include "compiler/assemble.h"

/* ---- Making one ---- */

/* The lock may yet be removed, and nobody would take it again. */
static bool may_hold_lock(const Body *body, const Op *call) {
    for (uint32_t i = 0; i < body->try_blocks->len; i++) {
        const TryBlock *try_block = body_try_block(body, i);
        const InlineScope *scope = try_block->scope;
        if (!try_block->catch_type && try_block_covers(try_block, call) &&
            (scope->unlocking || code_has_opcode(scope->method_ref.member->code, OP_monitorenter)))
            return true;
    }
    return false;
}

/* Once an object has been replaced, only the guards that were there know where it would be. */
bool guard_is_possible(const Body *body, const Op *call) {
    return !body->has_replaced && !may_hold_lock(body, call);
}

Op *guard_append(Body *body, Op *after, const Op *call, Guard *guard) {
    uint32_t receiver = body->local_count;
    guard->number = body->guards->len;
    guard->argument_slots = call->input_count;
    guard->operand_count = call->depth - call->input_count;
    guard->operands = ARENA_NEW(&body->arena, const Allocation *, guard->operand_count);
    guard->sources = ARENA_NEW(&body->arena, uint32_t, receiver + guard->argument_slots);
    for (uint32_t local = 0; local < receiver + guard->argument_slots; local++) guard->sources[local] = local;
    g_ptr_array_add(body->guards, guard);

    Op *check = op_append(body, op_append_load(body, after, 'L', receiver), OP_checkcast);
    check->guard = guard;
    return op_append_store(body, check, 'L', receiver);
}

ClassHandle class_of_fact(const Body *body, Fact fact) {
    if (body_exact(body, fact)) return body_exact(body, fact)->class;
    return fact.traits & IS_CONSTANT ? ((const Guard *)body->guards->pdata[fact.constant])->guess.class
                                     : NULL;
}

/* ---- What it reads ---- */

static const Allocation *replaced_object(const Body *body, Fact fact) {
    return fact.traits & IS_REPLACED ? body_allocation(body, (size_t)__builtin_ctzll(fact.allocations))
                                     : NULL;
}

typedef struct {
    const Body *body;
    const Guard *guard;
    LocalVisitor *visit;
    void *context;
    uint64_t seen;
} Reading;

static void read_object(Reading *reading, const Allocation *object);

static void read_local(Reading *reading, uint32_t local) {
    Fact fact = reading->guard->locals[local];
    reading->visit(reading->context, local, fact);
    read_object(reading, replaced_object(reading->body, fact));
}

static void read_object(Reading *reading, const Allocation *object) {
    if (!object || reading->seen & allocation_bit(object)) return;
    reading->seen |= allocation_bit(object);
    for (uint32_t i = 0; i < object->local_count; i++) read_local(reading, object->first_local + i);
}

static const InlineScope *caller_of(const InlineScope *scope) {
    return scope->call ? scope->call->scope : NULL;
}

static uint32_t variable_count(const InlineScope *scope) {
    return scope->method_ref.member->code->max_locals;
}

/* The receiver is on the operand stack. */
void guard_visit_reads(const Body *body, const Op *op, LocalVisitor *visit, void *context) {
    const Guard *guard = op->guard;
    Reading reading = {body, guard, visit, context, 0};
    for (const InlineScope *scope = op->scope; scope; scope = caller_of(scope))
        for (uint32_t i = 0; i < variable_count(scope); i++)
            read_local(&reading, guard->sources[scope->first_local + i]);
    for (uint32_t i = 1; i < guard->argument_slots; i++)
        read_local(&reading, guard->sources[guard->callee->first_local + i]);
    for (uint32_t i = 0; i < guard->operand_count; i++) read_object(&reading, guard->operands[i]);
}

/* ---- Where that is in the end ---- */

typedef struct {
    const Assembly *assembly;
    const Guard *guard;
    Arena *arena;
    const Allocation *allocations[MOST_ALLOCATIONS];
    StateObject objects[MOST_ALLOCATIONS];
    uint32_t object_count;
} Description;

static StateValue describe_local(Description *description, uint32_t local);

static StateValue describe_object(Description *description, const Allocation *allocation) {
    StateValue value = {SLOT_REF, true, 0};
    while (value.at < description->object_count && description->allocations[value.at] != allocation)
        value.at++;
    if (value.at < description->object_count) return value;

    description->allocations[description->object_count++] = allocation;
    uint32_t count = allocation->fields->len, local = allocation->first_local;
    StateObject *object = &description->objects[value.at];
    *object = (StateObject){allocation->class, count, ARENA_NEW(description->arena, FieldHandle, count),
                            ARENA_NEW(description->arena, StateValue, count)};
    for (uint32_t i = 0; i < count; i++) {
        const InstanceField *field = &g_array_index(allocation->fields, InstanceField, i);
        object->fields[i] = field->handle;
        object->values[i] = describe_local(description, local);
        local += (uint32_t)descriptor_slots(*field->descriptor);
    }
    return value;
}

static StateValue describe_local(Description *description, uint32_t local) {
    Fact fact = description->guard->locals[local];
    const Allocation *object = replaced_object(description->assembly->body, fact);
    return object ? describe_object(description, object)
                  : (StateValue){fact.type, false, description->assembly->slots[local]};
}

static StateValue describe_operand(const Description *description, uint32_t index) {
    return (StateValue){description->guard->stack[index].type, false,
                        (uint16_t)(description->assembly->slot_count + index)};
}

static StateValue *describe_locals(Description *description, const InlineScope *innermost) {
    uint32_t count = 0;
    for (const InlineScope *scope = innermost; scope; scope = caller_of(scope))
        count += variable_count(scope);
    StateValue *values = ARENA_NEW(description->arena, StateValue, count), *value = values;
    for (const InlineScope *scope = innermost; scope; scope = caller_of(scope))
        for (uint32_t i = 0; i < variable_count(scope); i++)
            *value++ = describe_local(description, description->guard->sources[scope->first_local + i]);
    return values;
}

static StateValue *describe_operands(Description *description) {
    const Guard *guard = description->guard;
    StateValue *values =
                   ARENA_NEW(description->arena, StateValue, guard->operand_count + guard->argument_slots),
               *value = values;
    uint32_t depth = 0;
    for (uint32_t i = 0; i < guard->operand_count; i++)
        *value++ = guard->operands[i] ? describe_object(description, guard->operands[i])
                                      : describe_operand(description, depth++);
    *value++ = describe_operand(description, depth);
    for (uint32_t i = 1; i < guard->argument_slots; i++)
        *value++ = describe_local(description, guard->sources[guard->callee->first_local + i]);
    return values;
}

const FrameState *guards_describe(const Assembly *assembly, Arena *arena) {
    FrameState *states = ARENA_NEW(arena, FrameState, assembly->body->guards->len), *state = states;
    for (const Op *op = assembly->body->first; op; op = op->next) {
        if (!op->guard) continue;
        Description description = {.assembly = assembly, .guard = op->guard, .arena = arena};
        state->guess = op->guard->guess;
        state->locals = describe_locals(&description, op->scope);
        state->operands = describe_operands(&description);
        state->operand_count = op->guard->operand_count + op->guard->argument_slots;
        state->object_count = description.object_count;
        state++->objects =
            arena_copy(arena, description.objects, description.object_count * sizeof(StateObject));
    }
    return states;
}
