#include "vm/compiler/compiler.h"

#include "classfile/verify/verifier.h"
#include "vm/interpreter/frame.h"
#include "vm/interpreter/interpreter.h"
#include "vm/interpreter/traps.h"
#include "vm/interpreter/watched_access.h"
#include "vm/loading/dispatch.h"
#include "vm/trace/describe.h"

static inline MethodRef method_ref_of(const Method *method) {
    return (MethodRef){method->id, method->file, method->member};
}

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
    interpreter_thread(method->decoded.instructions, method->decoded.instruction_count);
    return has_loop;
}

void compiler_watch(Vm *vm, Method *method) {
    if (!vm->compiler.is_on || method->entry != ENTRY_BYTECODE || method->compiled || method->is_hidden ||
        method->delegates || method->decoded.has_subroutines ||
        method->modes[MODE_FOLDED] == MODE_HOUSEKEEPING)
        return;
    method->profile.counts =
        (InvocationCounts){.counts_calls = true, .counts_loops = mark_loop_heads(method)};
    method->plain_start = NULL;
    if (method->profile.counts.counts_loops) method->decoded.fused_entries = NULL;
}

void compiler_start(Vm *vm) {
    vm->compiler.is_on = vm->options.compiler.is_mixed;
    for (MethodId id = 1; vm->compiler.is_on && id < vm->metaspace.methods->len; id++)
        if (vm->metaspace.methods->pdata[id]) compiler_watch(vm, vm->metaspace.methods->pdata[id]);
}

static void stop_counting_loops(Method *method) {
    method->profile.counts.counts_loops = false;
    for (uint32_t i = 0; i < method->decoded.instruction_count; i++)
        if (method->decoded.instructions[i].handler == DO_LOOP)
            method->decoded.instructions[i].handler = DO_ARRIVE;
    interpreter_thread(method->decoded.instructions, method->decoded.instruction_count);
}

/* ---- The environment ---- */

/* An entry of a constant pool that has been resolved speaks for itself. One that has not, on a path that has
 * yet to run, is looked up only where resolving it could neither load a class nor fail. */

/* The VM looks at the frames of these, or they are there only so that an object stays in one. */
static const struct {
    const char *class, *method;
} pinned[] = {
    {"java/lang/ref/Reference", "reachabilityFence"},
    {"java/nio/DirectByteBuffer", "<init>"},
    {"jdk/internal/misc/Unsafe", "allocateMemory"},
};

static const char *const pinning_annotations[] = {
    "Ljdk/internal/reflect/CallerSensitive;",
    "Ljdk/internal/vm/annotation/DontInline;",
    "Ljdk/internal/vm/annotation/ChangesCurrentThread;",
};

static Method *method_of(const Vm *vm, MethodRef method_ref) {
    return vm->metaspace.methods->pdata[method_ref.number];
}

static bool has_ancestor(const Class *class, const char *name) {
    while (class && !(class->loader->kind == LOADER_BOOTSTRAP && g_str_equal(class->name, name)))
        class = class->super;
    return class != NULL;
}

/* ---- Resolving, or nearly ---- */

static const Resolved *entry_of(const Class *class, uint16_t index) {
    static const Resolved untouched = {0};
    return class->constants ? &class->constants[index] : &untouched;
}

static Class *peek_at_class(Class *from, uint16_t index) {
    const Resolved *entry = entry_of(from, index);
    if (entry->is_resolved || entry->has_failed) return entry->is_resolved ? entry->class : NULL;
    const char *name = from->file->constants[index].text;
    Class *class =
        g_str_equal(name, from->file->name) ? from : g_hash_table_lookup(from->loader->classes, name);
    if (!class || class->element) return NULL;
    bool is_open = class->access & ACC_PUBLIC && g_str_has_prefix(name, "java/");
    return from->is_trusted || is_open || class_in_same_package(from, class) ? class : NULL;
}

static bool is_plainly_accessible(const Class *from, const Class *holder, uint16_t access) {
    if (holder->loader != from->loader && holder->loader->kind != LOADER_BOOTSTRAP)
        return false; /* constraints */
    if (access & ACC_PUBLIC || from == holder || from->is_trusted) return true;
    return access & ACC_PRIVATE ? from->nest_host && from->nest_host == holder->nest_host
                                : class_in_same_package(from, holder);
}

static const Field *peek_at_field(Class *from, uint16_t index) {
    const Resolved *entry = entry_of(from, index);
    if (entry->is_resolved || entry->has_failed) return entry->is_resolved ? entry->field : NULL;
    const Class *named = peek_at_class(from, from->file->constants[index].first);
    MemberRef ref = classfile_member_ref(from->file, index);
    const Field *field = named ? class_find_field(named, ref.name, ref.descriptor) : NULL;
    return field && field->member && is_plainly_accessible(from, field->holder, field->access) ? field : NULL;
}

static Method *peek_at_method(Class *from, uint16_t index, const Class *named) {
    const Resolved *entry = entry_of(from, index);
    if (entry->is_resolved || entry->has_failed) return entry->is_resolved ? entry->method : NULL;
    MemberRef ref = classfile_member_ref(from->file, index);
    Method *method = class_find_method(named, ref.name, ref.descriptor);
    bool is_right_kind =
        class_is_interface(named) == (from->file->constants[index].tag == CONSTANT_INTERFACE_METHODREF);
    if (!method || !is_right_kind || (method_is_constructor(method) && method->holder != named)) return NULL;
    return is_plainly_accessible(from, method->holder, method->access) ? method : NULL;
}

/* ---- Calls ---- */

/* NULL unless it is certain which method runs. */
static Method *select_method(const Class *from, const Class *named, Method *method, Opcode opcode,
                             const Class *receiver) {
    if (opcode == OP_invokespecial)
        return method_is_constructor(method) || named == from || named == from->super ? method : NULL;
    if (method_is_fixed(method))
        return opcode != OP_invokeinterface || class_is_interface(method->holder) ? method : NULL;
    if (!receiver || receiver->element || !class_is_assignable(receiver, named)) return NULL;
    if (!class_is_interface(method->holder)) return receiver->vtable[method->vtable_index];
    const Itable *itable = class_itable(receiver, method->holder);
    return itable && itable->methods ? itable->methods[method->index] : NULL;
}

static bool is_pinned(const Method *method) {
    const Class *holder = method->holder;
    if (method->is_hidden || method->delegates || method->modes[MODE_FOLDED] == MODE_HOUSEKEEPING)
        return true;
    if (method_is_constructor(method) && has_ancestor(holder, "java/lang/Throwable"))
        return true; /* the cold path */
    if (holder->is_user) return false;
    for (size_t i = 0; i < G_N_ELEMENTS(pinned); i++)
        if (g_str_equal(holder->name, pinned[i].class) && g_str_equal(method->name, pinned[i].method))
            return true;
    for (size_t i = 0; i < G_N_ELEMENTS(pinning_annotations); i++)
        if (member_has_annotation(holder, method->member->attributes, pinning_annotations[i])) return true;
    return false;
}

static CallTarget find_target(void *context, MethodRef caller, const Bytecode *call, ClassHandle receiver) {
    Vm *vm = context;
    Class *from = method_of(vm, caller)->holder;
    if (call->opcode == OP_invokedynamic) return (CallTarget){.kind = TARGET_UNCERTAIN};
    const Class *named = peek_at_class(from, from->file->constants[call->index].first);
    Method *method = named ? peek_at_method(from, call->index, named) : NULL;
    if (!method || (call->opcode == OP_invokestatic) != ((method->access & ACC_STATIC) != 0))
        return (CallTarget){.kind = TARGET_UNSEEN};
    method = select_method(from, named, method, call->opcode, receiver);
    if (!method || method->access & ACC_ABSTRACT) return (CallTarget){.kind = TARGET_UNCERTAIN};
    if (method->access & ACC_NATIVE) return (CallTarget){.kind = TARGET_NATIVE};
    if (method->holder->state != CLASS_INITIALIZED) return (CallTarget){.kind = TARGET_UNSEEN};

    if (method->entry == ENTRY_UNPREPARED) method_prepare(vm, method);
    if (method->entry != ENTRY_BYTECODE) return (CallTarget){.kind = TARGET_NATIVE};
    bool would_lose_steps = method->holder->is_user && !from->is_user;
    return (CallTarget){is_pinned(method) || would_lose_steps ? TARGET_PINNED
                        : method->holder->is_user             ? TARGET_PROGRAM
                                                              : TARGET_LIBRARY,
                        method_ref_of(method)};
}

/* ---- Classes and fields ---- */

static ClassHandle find_class(void *context, MethodRef method_ref, const Bytecode *instruction) {
    Vm *vm = context;
    if (instruction->opcode == OP_newarray) return known_array(vm, (char)instruction->value);
    const Class *class = peek_at_class(method_of(vm, method_ref)->holder, instruction->index);
    if (!class || instruction->opcode == OP_anewarray) return class ? class->array_class : NULL;
    bool can_be_made = class->state == CLASS_INITIALIZED && !(class->access & (ACC_ABSTRACT | ACC_INTERFACE));
    return instruction->opcode != OP_new || can_be_made ? class : NULL;
}

static FieldHandle find_field(void *context, MethodRef method_ref, const Bytecode *instruction) {
    Class *from = method_of(context, method_ref)->holder;
    const Field *field = peek_at_field(from, instruction->index);
    bool is_refused =
        field && instruction->opcode == OP_putfield && field->access & ACC_FINAL && field->holder != from;
    return is_refused ? NULL : field;
}

static bool is_assignable(G_GNUC_UNUSED void *context, ClassHandle class, ClassHandle target) {
    return class_is_assignable(class, target);
}

static bool list_fields(G_GNUC_UNUSED void *context, ClassHandle handle, GArray *fields) {
    const Class *class = handle;
    for (uint32_t depth = 0; depth <= class->depth; depth++) {
        const Class *ancestor = class->ancestors[depth];
        for (const Field *field = ancestor->fields; field < ancestor->fields + ancestor->field_count; field++)
            if (!(field->access & ACC_STATIC))
                g_array_append_vals(fields, &(InstanceField){field, field->name, field->descriptor}, 1);
    }
    return !class->has_finalizer && !has_ancestor(class, "java/lang/ref/Reference") &&
           !has_ancestor(class, "java/lang/Thread");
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
    *compiled = (Compiled){vm->compiler.attempt_count, provenance,
                           ARENA_NEW(arena, Method *, provenance->scope_count), original->profile.versions};
    for (uint32_t i = 0; i < provenance->scope_count; i++)
        compiled->scopes[i] = vm->metaspace.methods->pdata[provenance->scopes[i].method_ref];
    return compiled;
}

static Method *install(Vm *vm, Method *original, const Optimised *optimised, const Compiled *compiled) {
    Method *method = members_add_optimised(vm, original, optimised->file);
    method->compiled = compiled;
    method->decoded.flow = optimised->flow;
    method_decode(method);
    watched_access_switch_method(vm, method);
    method_allow_plain_calls(method);
    traps_set_in(vm, method);
    original->profile.versions = method;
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
    g_string_printf(line, "%7" PRId64 " %4u %c%c%c       %s::%s", os_uptime(vm) / NANOSECONDS_PER_MILLISECOND,
                    vm->compiler.attempt_count, loop_pc == NO_LOOP ? ' ' : '%',
                    method->access & ACC_SYNCHRONIZED ? 's' : ' ', code->handler_count ? '!' : ' ', class,
                    method->name);
    if (loop_pc != NO_LOOP) g_string_append_printf(line, " @ %d", loop_pc);
    g_string_append_printf(line, " (%zu bytes)%s%s\n", code->bytes.size,
                           failure ? "   COMPILE SKIPPED: " : "", failure ? failure : "");
    os_write_console(vm, STREAM_OUT, (Bytes){(const uint8_t *)line->str, line->len});
}

/* Optimises the method, from its start or from a loop's head, verifies the result, and puts it in the code
 * cache. NULL if it cannot be done. It runs no Java code and allocates nothing in the heap. */
static Method *compile(Vm *vm, Method *method, int32_t loop_pc) {
    const CompilerOptions *options = &vm->options.compiler;
    CompilerEnvironment environment = {vm, find_target, find_class, find_field, is_assignable, list_fields};
    Optimised optimised;
    g_auto(Error) error = {0};
    vm->compiler.attempt_count++;
    bool has_worked = optimise(&environment, method_ref_of(method), loop_pc, options->optimisations,
                               &method->holder->loader->arena, &optimised, &error);
    Compiled *compiled = has_worked ? compiled_of(vm, method, optimised.provenance) : NULL;
    has_worked = has_worked && verify(&optimised, compiled, &error);
    if (options->prints) print_compilation(vm, method, loop_pc, error.message);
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
    if (!count(thread, &counts->calls) ||
        counts->calls + counts->loops <= thread->vm->options.compiler.threshold)
        return;
    counts->counts_calls = false;
    method->replacement = compile(thread->vm, method, NO_LOOP);
    if (method->replacement) {
        tell_of(thread, method->replacement);
    } else {
        stop_counting_loops(method);
        method_allow_plain_calls(method);
    }
}

static Method *version_for_loop(const Method *method, uint32_t pc) {
    Method *version = method->profile.versions;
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
    frame->ip = version->decoded.instructions;
    frame->top = frame_operands(frame);
    thread->frame = frame;
    if (has_lock) thread->locking_frame = frame;
}

void compiler_count_loop(Thread *thread) {
    Method *method = thread->frame->method;
    uint16_t pc = thread->frame->ip->pc;
    if (!count(thread, &method->profile.counts.loops) ||
        method->profile.counts.loops <= thread->vm->options.compiler.threshold)
        return;
    Method *version = version_for_loop(method, pc);
    if (!version && (version = compile(thread->vm, method, pc))) tell_of(thread, version);
    if (version)
        exchange_frame(thread, version);
    else
        stop_counting_loops(method);
}

void compiler_forget(Vm *vm, const Method *method) {
    for (const Method *version = method->profile.versions; version; version = version->compiled->next) {
        vm->metaspace.methods->pdata[version->id] = NULL;
        vm->compiler.method_count--;
        vm->compiler.code_size -= version->member->code->bytes.size;
    }
    if (method->profile.versions && vm->tracer.is_on) trace_code_cache(vm);
}
