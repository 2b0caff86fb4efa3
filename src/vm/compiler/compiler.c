#include "vm/compiler/compiler.h"

#include "classfile/verify/verifier.h"
#include "vm/compiler/code_cache.h"
#include "vm/compiler/environment.h"
#include "vm/compiler/print.h"
#include "vm/interpreter/frame.h"
#include "vm/interpreter/interpreter.h"
#include "vm/interpreter/traps.h"
#include "vm/interpreter/watched_access.h"
#include "vm/trace/describe.h"

/* ---- Watching ---- */

/* A loop's head is where a jump backwards leads. The frame can be exchanged there if it has no operands. */
static void mark_loop_heads(Method *method) {
    bool has_loop = false;
    for (uint32_t i = 0; i < method->decoded.instruction_count; i++) {
        const Instruction *jump = &method->decoded.instructions[i];
        for (uint32_t j = 0; j < instruction_target_count(jump); j++) {
            Instruction *head = instruction_target_at(jump, j);
            if (head > jump || head->depth > 0) continue;
            head->handler = DO_LOOP;
            has_loop = true;
        }
    }
    if (!has_loop) return;
    interpreter_thread(method->decoded.instructions, method->decoded.instruction_count);
    method->profile.counts.counts_loops = true;
    method->decoded.fused_entries = NULL; /* that form would not count */
    if (method->profile.start) method->profile.start = method->decoded.instructions;
}

void compiler_watch(Vm *vm, Method *method) {
    if (!vm->compiler.is_on || method->entry != ENTRY_BYTECODE || method->compiled || method->delegates ||
        method->decoded.has_subroutines || method->modes[MODE_FOLDED] == MODE_HOUSEKEEPING)
        return;
    method->profile.counts.counts_calls = true;
    method->profile.start = g_steal_pointer(&method->plain_start);
}

void compiler_start(Vm *vm) {
    vm->compiler.is_on = vm->options.compiler.is_mixed;
    for (MethodId id = 1; vm->compiler.is_on && id < vm->metaspace.methods->len; id++)
        if (vm->metaspace.methods->pdata[id]) compiler_watch(vm, vm->metaspace.methods->pdata[id]);
}

ClassId *compiler_start_profile(Method *method) {
    return method->profile.receivers =
               ARENA_NEW(&method->holder->loader->arena, ClassId, method->member->code->bytes.size);
}

/* ---- Verifying ---- */

static const Class *class_seen_from(const Compiled *compiled, const char *name) {
    const Class *class = NULL;
    for (uint32_t i = 0; !class && i < compiled->provenance->scope_count; i++)
        class = g_hash_table_lookup(compiled->scopes[i]->holder->loader->classes, name);
    return class;
}

/* Nothing may be loaded now. A missing class has no instances, and the original has been verified. */
static Answer is_assignable_by_name(void *context, const char *name, const char *target_name) {
    const Class *class = class_seen_from(context, name), *target = class_seen_from(context, target_name);
    return !class || !target || class_is_interface(target) || class_extends(class, target) ? ANSWER_YES
                                                                                           : ANSWER_NO;
}

static bool verify(const Optimised *optimised, Compiled *compiled, Error *error) {
    g_auto(Arena) arena = {0};
    Hierarchy hierarchy = {compiled, is_assignable_by_name, .is_of_inlined_code = true};
    return verify_method(optimised->file, optimised->file->methods, &hierarchy, &arena, error);
}

/* ---- Installing ---- */

static Compiled *compiled_of(Vm *vm, Method *original, const Provenance *provenance) {
    Arena *arena = &original->holder->loader->arena;
    Compiled *compiled = ARENA_NEW(arena, Compiled, 1);
    *compiled =
        (Compiled){vm->compiler.attempt_count, provenance,
                   ARENA_NEW(arena, Method *, provenance->scope_count), .next = original->profile.versions};
    for (uint32_t i = 0; i < provenance->scope_count; i++)
        compiled->scopes[i] = vm->metaspace.methods->pdata[provenance->scopes[i].method_ref];
    return compiled;
}

static void link_guards(Method *method, const FrameState *states) {
    const Compiled *compiled = method->compiled;
    for (uint32_t i = 0; i < compiled->provenance->guard_count; i++) {
        const GuardedCall *call = &compiled->provenance->guards[i];
        Speculation *speculation = &compiled->speculations[i];
        *speculation =
            (Speculation){call->kind, states[i].guess.class, compiled->scopes[call->scope], &states[i]};
        speculation->target->profile.has_dependents |= call->kind == GUARD_HIERARCHY;
        Instruction *guard = method_instruction_at(method, call->pc);
        guard->operation = DO_GUARD;
        guard->speculation = speculation;
    }
}

/* What has run before can be translated into machine code at once. The rest links itself if it is ever
 * reached. */
static void take_over_links(Method *method) {
    for (uint32_t i = 0; i < method->decoded.instruction_count; i++) {
        Instruction *instruction = &method->decoded.instructions[i];
        if (instruction->operation != DO_LINK) continue;
        SourceSpot source = method->compiled->provenance->instructions[instruction->pc];
        const Instruction *original =
            method_instruction_at(method->compiled->scopes[source.scope], source.at);
        if (original->operation != DO_LINK) instruction_copy_link(instruction, original);
    }
}

static Method *install(Vm *vm, Method *original, const Optimised *optimised, Compiled *compiled) {
    Method *method = members_add_optimised(vm, original, optimised->file);
    method->compiled = compiled;
    method->is_hidden = original->is_hidden;
    method->decoded.flow = optimised->flow;
    compiled->speculations =
        ARENA_NEW(&original->holder->loader->arena, Speculation, compiled->provenance->guard_count);
    method_decode(method);
    watched_access_switch_method(vm, method);
    link_guards(method, optimised->states);
    take_over_links(method);
    method_allow_plain_calls(method);
    code_cache_enrol(method);
    traps_set_in(vm, method);
    original->profile.versions = method;
    vm->compiler.method_count++;
    vm->compiler.code_size += method->member->code->bytes.size;
    print_details(vm, method);
    if (vm->tracer.is_on) trace_compiled(vm, method);
    return method;
}

/* Optimises the method, from its start or from a loop's head, verifies the result, and puts it in the code
 * cache. NULL if it cannot be done. It runs no Java code and allocates nothing in the heap. */
static Method *compile(Vm *vm, Method *method, int32_t loop_pc) {
    Optimised optimised;
    g_auto(Error) error = {0};
    vm->compiler.attempt_count++;
    bool has_worked = environment_optimise(vm, method, loop_pc, &optimised, &error);
    Compiled *compiled = has_worked ? compiled_of(vm, method, optimised.provenance) : NULL;
    has_worked = has_worked && verify(&optimised, compiled, &error);
    print_compilation(vm, method, loop_pc, error.message);
    return has_worked ? install(vm, method, &optimised, compiled) : NULL;
}

/* ---- Counting ---- */

static void tell_of(Thread *thread, Method *optimised) {
    if (thread->frame->is_stepped)
        step_take(thread, &(Event){EVENT_COMPILE, .compile = {.method = optimised->id}});
}

static bool count(Thread *thread, uint32_t *counter) {
    Vm *vm = thread->vm;
    if (thread->frame->mode == MODE_HOUSEKEEPING) return false;
    if (*counter <= vm->options.compiler.threshold) {
        ++*counter;
        if (vm->tracer.is_on) trace_heat(vm, thread->frame->method);
    }
    return true;
}

void compiler_count_call(Thread *thread) {
    Method *method = thread->frame->method;
    InvocationCounts *counts = &method->profile.counts;
    if (!count(thread, &counts->calls)) return;
    if (counts->calls == 1) mark_loop_heads(method); /* only now, as most methods serve only the boot */
    if (counts->calls + counts->loops <= thread->vm->options.compiler.threshold) return;
    counts->counts_calls = false;
    method->replacement = compile(thread->vm, method, NO_LOOP);
    if (method->replacement) {
        tell_of(thread, method->replacement);
    } else {
        method->profile.counts.counts_loops = false;
        method->plain_start = g_steal_pointer(&method->profile.start);
    }
}

static Method *version_for_loop(const Method *method, uint32_t pc) {
    Method *version = method->profile.versions;
    while (version &&
           (version->compiled->provenance->loop_pc != (int32_t)pc || version->compiled->invalidation))
        version = version->compiled->next;
    return version;
}

/* On-stack replacement. The local slots stay where they are, and the Frame moves up to make room for more. */
static void exchange_frame(Thread *thread, Method *version) {
    Frame *old = thread->frame;
    if (!frame_fits(thread, version, old->locals)) return;
    bool has_lock = thread->locking_frame == old;
    Frame *frame = memmove(old->locals + version->local_count, old, sizeof *old);
    frame->method = version;
    frame->ip = version->decoded.instructions;
    frame->top = frame_operands(frame);
    thread->frame = frame;
    if (has_lock) thread->locking_frame = frame;
}

void compiler_count_loop(Thread *thread) {
    Method *method = thread->frame->method;
    uint16_t pc = thread->frame->ip->pc;
    if (!method->profile.counts.counts_loops || !count(thread, &method->profile.counts.loops) ||
        method->profile.counts.loops <= thread->vm->options.compiler.threshold)
        return;
    Method *version = version_for_loop(method, pc);
    if (!version && (version = compile(thread->vm, method, pc))) tell_of(thread, version);
    if (version)
        exchange_frame(thread, version);
    else
        method->profile.counts.counts_loops = false;
}

/* ---- Taking code back ---- */

void compiler_invalidate(Vm *vm, Method *version, Invalidation reason) {
    if (version->compiled->invalidation) return;
    version->compiled->invalidation = reason;
    Method *original = version->compiled->scopes[0];
    InvocationCounts *counts = &original->profile.counts;
    counts->loops = 0;
    if (original->replacement == version) {
        original->replacement = NULL;
        code_cache_close_entries(vm, original);
        counts->calls = 0;
        counts->counts_calls = true;
    }
    print_invalidation(vm, version);
    if (!vm->tracer.is_on) return;
    trace_heat(vm, original);
    trace_machine_code(vm, version);
}

static void invalidate_dependents(Vm *vm, const Method *overridden) {
    for (MethodId id = 1; id < vm->metaspace.methods->len; id++) {
        Method *version = vm->metaspace.methods->pdata[id];
        for (uint32_t i = 0; version && version->compiled && i < version->compiled->provenance->guard_count;
             i++) {
            const Speculation *speculation = &version->compiled->speculations[i];
            if (speculation->kind == GUARD_HIERARCHY && speculation->target == overridden)
                compiler_invalidate(vm, version, INVALID_CLASS_LOADED);
        }
    }
}

void compiler_note_class(Vm *vm, const Class *class) {
    if (!vm->options.compiler.is_mixed || !class->vtable || !class->super) return;
    for (uint32_t i = 0; i < class->super->vtable_length; i++) {
        Method *inherited = class->super->vtable[i];
        if (class->vtable[i] == inherited || inherited->profile.is_overridden) continue;
        inherited->profile.is_overridden = true;
        if (inherited->profile.has_dependents) invalidate_dependents(vm, inherited);
    }
}

void compiler_forget(Vm *vm, const Method *method) {
    for (const Method *version = method->profile.versions; version; version = version->compiled->next) {
        vm->metaspace.methods->pdata[version->id] = NULL;
        vm->compiler.method_count--;
        vm->compiler.code_size -= version->member->code->bytes.size;
    }
    if (method->profile.versions && vm->tracer.is_on) trace_code_cache(vm);
}

void compiler_clear(Compiler *compiler) {
    code_cache_free(compiler->code_cache);
}
