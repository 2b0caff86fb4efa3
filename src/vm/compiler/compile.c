#include "vm/compiler/compile.h"

#include "classfile/verify/verifier.h"
#include "vm/compiler/lookup.h"
#include "vm/interpreter/frame.h"
#include "vm/interpreter/traps.h"
#include "vm/loading/members.h"
#include "vm/trace/describe.h"

#include <inttypes.h>

/* ---- Verifying ---- */

static const Class *class_seen_from(const Compiled *compiled, const char *name) {
    const Class *class = NULL;
    for (uint32_t i = 0; !class && i < compiled->provenance->scope_count; i++)
        class = g_hash_table_lookup(compiled->scopes[i]->holder->loader->classes, name);
    return class;
}

/* Nothing may be loaded now. A class that is not there yet has no instances, and the original has been
 * verified. */
static Answer is_assignable(void *context, const char *name, const char *target_name) {
    const Class *class = class_seen_from(context, name), *target = class_seen_from(context, target_name);
    return !class || !target || class_is_interface(target) || class_extends(class, target) ? ANSWER_YES
                                                                                           : ANSWER_NO;
}

static bool verify(const Optimised *optimised, Compiled *compiled, Error *error) {
    g_auto(Arena) arena = {0};
    Hierarchy hierarchy = {compiled, is_assignable, .is_of_inlined_code = true};
    return verify_method(optimised->file, optimised->file->methods, &hierarchy, &arena, error);
}

/* ---- Installing ---- */

static Compiled *compiled_of(Vm *vm, Method *original, const Provenance *provenance) {
    Arena *arena = &original->holder->loader->arena;
    Compiled *compiled = ARENA_NEW(arena, Compiled, 1);
    *compiled = (Compiled){vm->compiler.attempt_count, provenance,
                           ARENA_NEW(arena, Method *, provenance->scope_count), original->versions};
    for (uint32_t i = 0; i < provenance->scope_count; i++)
        compiled->scopes[i] = vm->metaspace.methods->pdata[provenance->scopes[i].routine];
    return compiled;
}

static Method *install(Vm *vm, Method *original, const Optimised *optimised, const Compiled *compiled) {
    Method *method = members_add_optimised(vm, original, optimised->file);
    method->compiled = compiled;
    method->flow = optimised->flow;
    method_decode(method);
    method_allow_plain_calls(method);
    traps_set_in(vm, method);
    original->versions = method;
    vm->compiler.method_count++;
    vm->compiler.code_size += method->member->code->bytes.size;
    if (vm->tracer.is_on) trace_compiled(vm, method);
    return method;
}

/* As HotSpot prints it when it has one compiler: % for a loop, s for synchronized, ! for having handlers. */
static void print_compilation(Vm *vm, const Method *method, int32_t loop_pc, const char *failure) {
    const Code *code = method->member->code;
    g_autofree char *class = class_java_name(method->holder);
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%7" PRId64 " %4u %c%c%c       %s::%s",
                    world_uptime(vm) / NANOSECONDS_PER_MILLISECOND, vm->compiler.attempt_count,
                    loop_pc == NO_LOOP ? ' ' : '%', method->access & ACC_SYNCHRONIZED ? 's' : ' ',
                    code->handler_count ? '!' : ' ', class, method->name);
    if (loop_pc != NO_LOOP) g_string_append_printf(line, " @ %d", loop_pc);
    g_string_append_printf(line, " (%zu bytes)%s%s\n", code->bytes.size,
                           failure ? "   COMPILE SKIPPED: " : "", failure ? failure : "");
    world_write_console(vm, STREAM_OUT, (Bytes){(const uint8_t *)line->str, line->len});
}

Method *compile(Vm *vm, Method *method, int32_t loop_pc) {
    const CompilerOptions *options = &vm->options.compiler;
    Surroundings surroundings = lookup_surroundings(vm);
    Optimised optimised;
    g_auto(Error) error = {0};
    vm->compiler.attempt_count++;
    bool has_worked = optimise(&surroundings, routine_of(method), loop_pc, options->optimisations,
                               &method->holder->loader->arena, &optimised, &error);
    Compiled *compiled = has_worked ? compiled_of(vm, method, optimised.provenance) : NULL;
    has_worked = has_worked && verify(&optimised, compiled, &error);
    if (options->prints) print_compilation(vm, method, loop_pc, error.message);
    return has_worked ? install(vm, method, &optimised, compiled) : NULL;
}
