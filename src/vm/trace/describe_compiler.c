/* The viewer is told of the heat and the optimised code of each method that it can step through. Of the
 * library's it learns the totals, and the code of one only if a frame of that is on a stack. */
#include "vm/compiler/code_cache.h"
#include "vm/trace/describe.h"

static bool is_shown(const Method *method) {
    return method->modes[MODE_STEPPED] == MODE_STEPPED;
}

/* ---- Optimised methods ---- */

static void tail_add_number(Vm *vm, uint32_t number, size_t size) {
    uint32_t big_endian = GUINT32_TO_BE(number);
    tail_add(vm, (const uint8_t *)&big_endian + sizeof big_endian - size, size);
}

static void tail_add_listing(Vm *vm, const MachineListing *listing) {
    tail_add_text(vm, listing->processor);
    tail_add_number(vm, listing->instruction_count, 4);
    for (uint32_t i = 0; i < listing->instruction_count; i++) {
        const MachineInstruction *instruction = &listing->instructions[i];
        tail_add(vm, (uint8_t[]){instruction->size, instruction->note, instruction->is_cold}, 3);
        tail_add_number(vm, instruction->pc, 2);
        tail_add_text(vm, instruction->text);
    }
    tail_add_number(vm, listing->place_count, 4);
    for (uint32_t i = 0; i < listing->place_count; i++) {
        tail_add_number(vm, listing->places[i].pc, 2);
        tail_add_number(vm, listing->places[i].slot, 2);
        tail_add_text(vm, listing->places[i].place);
    }
}

void trace_machine_code(Vm *vm, Method *version) {
    if (!is_shown(version)) return;
    g_auto(Arena) arena = {0};
    const MachineListing *listing = code_cache_list(vm, version, &arena);
    if (listing) tail_add_listing(vm, listing);
    MachineCodeEvent event = {version->id, listing ? listing->size : 0, version->compiled->invalidation};
    describe_send(vm, (Event){EVENT_MACHINE_CODE, .machine_code = event});
}

void describe_compiled(Vm *vm, Method *method) {
    const Compiled *compiled = method->compiled;
    for (uint32_t i = 0; i < compiled->provenance->scope_count; i++) describe_method(vm, compiled->scopes[i]);
    tail_add(vm, method->file->bytes.data, method->file->bytes.size);
    describe_send(vm, (Event){EVENT_COMPILED, .compiled = {method->id, compiled->number, is_shown(method)}});
    trace_machine_code(vm, method);
}

/* ---- The counters and the totals ---- */

void trace_heat(Vm *vm, Method *method) {
    if (!is_shown(method)) return;
    describe_method(vm, method);
    describe_send(vm, (Event){EVENT_HEAT, .heat = {method->id, method->profile.counts.calls,
                                                   method->profile.counts.loops}});
}

void trace_code_cache(Vm *vm) {
    const CompilerOptions *options = &vm->options.compiler;
    const Optimisations *on = &options->optimisations;
    CodeCacheEvent event = {options->threshold,  vm->compiler.method_count, vm->compiler.code_size,
                            on->inlines,         on->does_escape_analysis,  on->eliminates_allocations,
                            on->eliminates_locks};
    describe_send(vm, (Event){EVENT_CODE_CACHE, .code_cache = event});
}

void trace_compiled(Vm *vm, Method *method) {
    if (is_shown(method)) describe_method(vm, method);
    trace_code_cache(vm);
}

void describe_compiler(Vm *vm) {
    if (!vm->compiler.is_on) return;
    trace_code_cache(vm);
    describe_samples(vm);
    for (MethodId id = 1; id < vm->metaspace.methods->len; id++) {
        Method *method = vm->metaspace.methods->pdata[id];
        if (method && method->compiled && is_shown(method)) describe_method(vm, method);
        if (method && (method->profile.counts.calls || method->profile.counts.loops)) trace_heat(vm, method);
    }
}
