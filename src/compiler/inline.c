/* Puts a method's code in the place of its call:
 *
 *     store the arguments in fresh local slots
 *     throw if the receiver is null, as the call would have; or if the target is a guess, check that
 *     lock the receiver, if the method is synchronized
 *     the method's code, in which a return jumps to its end
 *     unlock, both there and in a handler for any exception
 *
 * Calls within it are seen to in the next round. */
#include "compiler/body.h"

/* The first three are HotSpot's MaxInlineSize, FreqInlineSize and, until JDK 14, MaxInlineLevel. */
enum { SMALL_SIZE = 35, LARGEST_SIZE = 325, DEEPEST = 9, MOST_BYTES_READ = 4000, NO_REFUSAL = -1 };

/* ---- Whether ---- */

bool code_has_opcode(const Code *code, Opcode opcode) {
    for (uint32_t pc = 0; pc < code->bytes.size; pc += bytecode_length(code, pc))
        if (code->bytes.data[pc] == opcode) return true;
    return false;
}

/* A larger one of the library's is worth it only if an allocation might go: one it is given, or returns. */
static bool is_worth_it(const Body *body, const Op *call, CallTarget target) {
    const Member *callee = target.method_ref.member;
    size_t size = callee->code->bytes.size;
    if (size > LARGEST_SIZE || body->size + size > MOST_BYTES_READ) return false;
    if (body->local_count + callee->code->max_locals > MOST_LOCALS / 2) return false;
    if (size <= SMALL_SIZE || target.kind == TARGET_PROGRAM) return true;
    for (uint32_t i = 0; i < call->input_count; i++)
        if (body_exact(body, call->inputs[i]) &&
            body_exact(body, call->inputs[i])->op->code.general == OP_new)
            return true;
    return *descriptor_result(callee->descriptor) == 'L' && code_has_opcode(callee->code, OP_new) &&
           !code_has_opcode(callee->code, OP_athrow);
}

/* As in HotSpot, a method is inlined into itself once. */
static bool is_too_deep(const Op *call, MethodRef callee) {
    int copies = 0;
    for (const Op *outer = call; outer; outer = outer->scope->call)
        copies += outer->scope->method_ref.number == callee.number;
    return copies > 1 || call->scope->depth >= DEEPEST;
}

/* A return drops what else is on its operand stack, which a jump does not. javac leaves nothing there. */
static bool returns_cleanly(MethodRef callee) {
    g_auto(Arena) arena = {0};
    g_auto(Error) error = {0};
    const Code *code = callee.member->code;
    FlowState **flow = flow_analyse(callee.file, callee.member, &arena, &error);
    int result_slots = descriptor_slots(*descriptor_result(callee.member->descriptor));
    for (uint32_t pc = 0; flow && pc < code->bytes.size; pc++)
        if (flow[pc] && opcode_is_return(code->bytes.data[pc]) && flow[pc]->depth != result_slots)
            return false;
    return flow != NULL;
}

/* A handler starts with an empty operand stack, so the caller must have nothing there that it still needs. */
static bool is_fit(const Op *call, MethodRef callee) {
    const Member *member = callee.member;
    bool locks_class = member->access & ACC_SYNCHRONIZED && member->access & ACC_STATIC;
    bool loses_operands = member->code->handler_count > 0 && call->depth > call->input_count;
    return !locks_class && !loses_operands && method_ref_is_readable(callee) && returns_cleanly(callee);
}

static int refusal_of(const Body *body, const Op *call, CallTarget target) {
    static const RemarkKind by_kind[] = {[TARGET_UNSEEN] = REMARK_UNSEEN,
                                         [TARGET_UNCERTAIN] = REMARK_UNCERTAIN,
                                         [TARGET_NATIVE] = REMARK_NATIVE,
                                         [TARGET_PINNED] = REMARK_PINNED};
    if (!body->optimisations.inlines) return REMARK_INLINING_OFF;
    if (target.kind <= TARGET_PINNED) return by_kind[target.kind];
    if (is_too_deep(call, target.method_ref)) return REMARK_TOO_DEEP;
    if (!is_worth_it(body, call, target)) return REMARK_TOO_LARGE;
    return call->refusal != REMARK_UNFIT && is_fit(call, target.method_ref) ? NO_REFUSAL : REMARK_UNFIT;
}

/* ---- How ---- */

/* The last parameter is on top, so each store goes in before those so far. Gives the last of them. */
static Op *store_arguments(Body *body, Op *call, const Member *callee) {
    uint32_t local = body->local_count;
    Op *last = op_append(body, call, OP_nop);
    if (!(callee->access & ACC_STATIC)) op_append_store(body, call, 'L', local++);
    for (const char *type = callee->descriptor + 1; *type != ')'; type = descriptor_next(type)) {
        op_append_store(body, call, *type, local);
        local += (uint32_t)descriptor_slots(*type);
    }
    return last;
}

/* The exception seems to come from the call, and so gets the call's message. */
static Op *check_receiver(Body *body, Op *last, uint32_t receiver) {
    Op *load = op_append_load(body, last, 'L', receiver), *checked = op_append(body, load, OP_nop);
    op_append(body, op_append(body, op_append_jump(body, load, OP_ifnonnull, checked), OP_aconst_null),
              OP_athrow);
    return checked;
}

static void turn_returns_into_jumps(Body *body, const InlineScope *scope) {
    char result = *descriptor_result(scope->method_ref.member->descriptor);
    for (Op *op = scope->labels[0]; op != scope->end; op = op->next) {
        if (op_is_gone(op) || !opcode_is_return(op->code.general)) continue;
        Op *last = op_append_narrowing(body, op_become(op, OP_nop), result);
        if (last->next != scope->end) op_append_jump(body, last, OP_goto, scope->end);
    }
}

/* The receiver's own slot may be written to, so the lock gets another. All this is part of the call. */
static void lock_around(Body *body, InlineScope *scope, Op *before) {
    uint32_t lock = scope->first_local + scope->local_count - 1;
    Op *last = op_append_store(body, op_append_load(body, before, 'L', scope->first_local), 'L', lock);
    op_append(body, op_append_load(body, last, 'L', lock), OP_monitorenter);

    Op *leave = op_append(body, scope->end, OP_nop);
    leave->scope = before->scope;
    leave->pc = before->pc;
    Op *done = op_append(body, leave, OP_nop);
    last = op_append(body, op_append_load(body, leave, 'L', lock), OP_monitorexit);
    Op *handler = op_append_load(body, op_append_jump(body, last, OP_goto, done), 'L', lock);
    scope->unlocking = op_append(body, handler, OP_monitorexit);
    op_append(body, scope->unlocking, OP_athrow);
    TryBlock try_block = {scope->labels[0], scope->end, handler, scope, 0};
    g_array_insert_val(body->try_blocks, scope->method_ref.member->code->handler_count, try_block);
}

static void splice(Body *body, Op *call, MethodRef callee, const Guess *guess) {
    Op *last = store_arguments(body, call, callee.member);
    Guard *guard = guess->kind ? arena_copy(&body->arena, &(Guard){.guess = *guess}, sizeof *guard) : NULL;
    if (guard)
        last = guard_append(body, last, call, guard);
    else if (!(callee.member->access & ACC_STATIC) && !(call->inputs[0].traits & IS_NOT_NULL))
        last = check_receiver(body, last, body->local_count);
    InlineScope *scope = body_read(body, callee, op_become(call, OP_nop), last);
    if (guard) guard->callee = scope;
    turn_returns_into_jumps(body, scope);
    if (callee.member->access & ACC_SYNCHRONIZED) lock_around(body, scope, last);
}

CallTarget call_target(const Body *body, const Op *call) {
    bool has_receiver = call->code.general != OP_invokestatic && call->code.general != OP_invokedynamic;
    return body->environment->find_target(body->environment->context, call->scope->method_ref, &call->code,
                                          has_receiver ? class_of_fact(body, call->inputs[0]) : NULL);
}

static Guess guess_for(const Body *body, const Op *call) {
    const CompilerEnvironment *environment = body->environment;
    if (!environment->guess_target || !guard_is_possible(body, call)) return (Guess){0};
    return environment->guess_target(environment->context, call->scope->method_ref, &call->code);
}

bool inline_calls(Body *body) {
    bool has_changed = false;
    for (uint32_t i = 0; i < body->ops->len; i++) {
        Op *call = body_op(body, i);
        if (op_is_gone(call) || !opcode_is_invoke(call->code.general)) continue;
        CallTarget target = call_target(body, call);
        Guess guess = target.kind == TARGET_UNCERTAIN ? guess_for(body, call) : (Guess){0};
        if (guess.kind) target = guess.target;
        call->refusal = (int8_t)refusal_of(body, call, target);
        if (call->refusal != NO_REFUSAL) continue;
        splice(body, call, target.method_ref, &guess);
        has_changed = true;
    }
    return has_changed;
}
