/* The viewer is told of the heat and the optimised code of each method that it can step through. Of the
 * library's it learns the totals, and the code of one only if a frame of that is on a stack. */
#include "vm/trace/describe.h"

static bool is_shown(const Method *method) {
    return method->modes[MODE_STEPPED] == MODE_STEPPED;
}

void describe_compiled(Vm *vm, const Method *method) {
    const Compiled *compiled = method->compiled;
    for (uint32_t i = 0; i < compiled->provenance->scope_count; i++) describe_method(vm, compiled->scopes[i]);
    tail_add(vm, method->file->bytes.data, method->file->bytes.size);
    describe_send(vm, (Event){EVENT_COMPILED, .compiled = {method->id, compiled->number, is_shown(method)}});
}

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
    for (MethodId id = 1; id < vm->metaspace.methods->len; id++) {
        Method *method = vm->metaspace.methods->pdata[id];
        if (method && method->compiled && is_shown(method)) describe_method(vm, method);
        if (method && (method->profile.counts.calls || method->profile.counts.loops)) trace_heat(vm, method);
    }
}
