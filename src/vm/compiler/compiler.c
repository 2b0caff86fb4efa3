#include "vm/compiler/compiler.h"

#include "classfile/bytecode.h"
#include "vm/compiler/compile.h"
#include "vm/interpreter/frame.h"
#include "vm/interpreter/interpreter.h"
#include "vm/trace/describe.h"

/* ---- Watching ---- */

/* A loop's head is where a jump backwards leads. The frame can be exchanged there if it has no operands. */
static bool mark_loop_heads(Method *method) {
    const Code *code = method->member->code;
    bool has_loop = false;
    for (uint32_t pc = 0; pc < code->bytes.size; pc += bytecode_length(code, pc)) {
        Bytecode jump = bytecode_at(code, pc);
        for (uint32_t i = 0; i < bytecode_target_count(&jump); i++) {
            uint32_t target = (uint32_t)bytecode_target(&jump, i);
            Instruction *head = method_instruction_at(method, target);
            if (target > pc || head->handler != DO_ARRIVE || head->depth > 0) continue;
            head->handler = DO_LOOP;
            has_loop = true;
        }
    }
    interpreter_thread(method->instructions, method->instruction_count);
    return has_loop;
}

void compiler_watch(Vm *vm, Method *method) {
    if (!vm->compiler.is_on || method->entry != ENTRY_BYTECODE || method->compiled || method->is_hidden ||
        method->delegates || method->has_subroutines || method->modes[MODE_FOLDED] == MODE_HOUSEKEEPING)
        return;
    method->warmth = (Warmth){.counts_calls = true, .counts_loops = mark_loop_heads(method)};
    method->plain_start = NULL;
    if (method->warmth.counts_loops) method->fused_entries = NULL;
}

void compiler_start(Vm *vm) {
    vm->compiler.is_on = vm->options.compiler.is_mixed;
    for (MethodId id = 1; vm->compiler.is_on && id < vm->metaspace.methods->len; id++)
        if (vm->metaspace.methods->pdata[id]) compiler_watch(vm, vm->metaspace.methods->pdata[id]);
}

static void stop_counting_loops(Method *method) {
    method->warmth.counts_loops = false;
    for (uint32_t i = 0; i < method->instruction_count; i++)
        if (method->instructions[i].handler == DO_LOOP) method->instructions[i].handler = DO_ARRIVE;
    interpreter_thread(method->instructions, method->instruction_count);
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
        if (vm->tracer.is_on) trace_warmth(vm, thread->frame->method);
    }
    return true;
}

void compiler_count_call(Thread *thread) {
    Method *method = thread->frame->method;
    Warmth *warmth = &method->warmth;
    if (!count(thread, &warmth->calls) ||
        warmth->calls + warmth->loops <= thread->vm->options.compiler.threshold)
        return;
    warmth->counts_calls = false;
    method->replacement = compile(thread->vm, method, NO_LOOP);
    if (method->replacement) {
        tell_of(thread, method->replacement);
    } else {
        stop_counting_loops(method);
        method_allow_plain_calls(method);
    }
}

static Method *version_for_loop(const Method *method, uint32_t pc) {
    Method *version = method->versions;
    while (version && version->compiled->provenance->loop_pc != (int32_t)pc)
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
    frame->ip = version->instructions;
    frame->top = frame_operands(frame);
    thread->frame = frame;
    if (has_lock) thread->locking_frame = frame;
}

void compiler_count_loop(Thread *thread) {
    Method *method = thread->frame->method;
    uint16_t pc = thread->frame->ip->pc;
    if (!count(thread, &method->warmth.loops) ||
        method->warmth.loops <= thread->vm->options.compiler.threshold)
        return;
    Method *version = version_for_loop(method, pc);
    if (!version && (version = compile(thread->vm, method, pc))) tell_of(thread, version);
    if (version)
        exchange_frame(thread, version);
    else
        stop_counting_loops(method);
}

void compiler_forget(Vm *vm, const Method *method) {
    for (const Method *version = method->versions; version; version = version->compiled->next) {
        vm->metaspace.methods->pdata[version->id] = NULL;
        vm->compiler.method_count--;
        vm->compiler.code_size -= version->member->code->bytes.size;
    }
    if (method->versions && vm->tracer.is_on) trace_code_cache(vm);
}
