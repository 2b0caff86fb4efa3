/* An entry of a constant pool that has been resolved speaks for itself. One that has not, on a path that has
 * yet to run, is looked up only where resolving it could neither load a class nor fail. */
#include "vm/compiler/environment.h"

#include "vm/heap/object.h"
#include "vm/interpreter/frame.h"
#include "vm/loading/dispatch.h"
#include "vm/loading/initialize.h"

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

typedef struct {
    Vm *vm;
    const Method *root; /* the one that is being optimised */
} Inquiry;

static Method *method_of(const Inquiry *inquiry, MethodRef method_ref) {
    return inquiry->vm->metaspace.methods->pdata[method_ref.number];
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
    if (method->delegates || method->modes[MODE_FOLDED] == MODE_HOUSEKEEPING) return true;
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

/* The program's steps must not vanish in the library's code. And what a stack trace hides is no step. */
static bool would_change_steps(const Inquiry *inquiry, const Class *from, const Method *method) {
    return (method->holder->is_user && !from->is_user) ||
           (method->is_hidden && inquiry->root->modes[MODE_STEPPED] == MODE_STEPPED);
}

static CallTarget target_of(const Inquiry *inquiry, const Class *from, Method *method) {
    if (!method || method->access & ACC_ABSTRACT) return (CallTarget){.kind = TARGET_UNCERTAIN};
    if (method->access & ACC_NATIVE) return (CallTarget){.kind = TARGET_NATIVE};
    if (!method_needs_no_init_check(inquiry->root, method->holder))
        return (CallTarget){.kind = TARGET_UNSEEN};

    if (method->entry == ENTRY_UNPREPARED) method_prepare(inquiry->vm, method);
    if (method->entry != ENTRY_BYTECODE) return (CallTarget){.kind = TARGET_NATIVE};
    return (CallTarget){is_pinned(method) || would_change_steps(inquiry, from, method) ? TARGET_PINNED
                        : method->holder->is_user                                      ? TARGET_PROGRAM
                                                                                       : TARGET_LIBRARY,
                        method_ref_of(method)};
}

/* Much of the library is for cases that never come, and is not worth the time that inlining takes. */
static bool is_cold_library_call(const Method *caller, const Bytecode *call) {
    return !caller->holder->is_user && method_instruction_at(caller, call->pc)->operation == DO_LINK;
}

static CallTarget find_target(void *context, MethodRef caller, const Bytecode *call, ClassHandle receiver) {
    Class *from = method_of(context, caller)->holder;
    if (call->opcode == OP_invokedynamic) return (CallTarget){.kind = TARGET_UNCERTAIN};
    if (is_cold_library_call(method_of(context, caller), call)) return (CallTarget){.kind = TARGET_UNSEEN};
    const Class *named = peek_at_class(from, from->file->constants[call->index].first);
    Method *method = named ? peek_at_method(from, call->index, named) : NULL;
    if (!method || (call->opcode == OP_invokestatic) != ((method->access & ACC_STATIC) != 0))
        return (CallTarget){.kind = TARGET_UNSEEN};
    return target_of(context, from, select_method(from, named, method, call->opcode, receiver));
}

/* ---- Guesses ---- */

/* Optimised code lives as long as its own class, and must not outlive one that it has inlined. */
static bool outlives_root(const Inquiry *inquiry, const Class *class) {
    return class->loader->kind != LOADER_CUSTOM || class->loader == inquiry->root->holder->loader;
}

static Guess guess_that(const Inquiry *inquiry, GuardKind kind, const Class *from, const Class *class,
                        Method *method) {
    CallTarget target = target_of(inquiry, from, method);
    if (target.kind < TARGET_LIBRARY || !outlives_root(inquiry, class)) return (Guess){0};
    return (Guess){kind, class, class->file->name, target};
}

/* Only for a call that has run. The hierarchy comes first, since its guard need not look at the object. */
static Guess guess_target(void *context, MethodRef caller_ref, const Bytecode *call) {
    const Inquiry *inquiry = context;
    const Method *caller = method_of(inquiry, caller_ref);
    ClassId seen = caller->profile.receivers ? caller->profile.receivers[call->pc] : RECEIVERS_NONE;
    if (seen == RECEIVERS_NONE || seen == RECEIVERS_UNPREDICTABLE) return (Guess){0};
    Method *resolved = method_instruction_at(caller, call->pc)->method;
    if (!class_is_interface(resolved->holder) && !resolved->profile.is_overridden &&
        !(resolved->access & ACC_ABSTRACT) && call->opcode == OP_invokevirtual)
        return guess_that(inquiry, GUARD_HIERARCHY, caller->holder, resolved->holder, resolved);
    const Class *class = seen == RECEIVERS_SEVERAL ? NULL : class_by_id(inquiry->vm, seen);
    if (!class || class->element) return (Guess){0};
    return guess_that(inquiry, GUARD_PROFILE, caller->holder, class,
                      select_method(caller->holder, resolved->holder, resolved, call->opcode, class));
}

/* ---- Classes and fields ---- */

static ClassHandle find_class(void *context, MethodRef method_ref, const Bytecode *instruction) {
    const Inquiry *inquiry = context;
    if (instruction->opcode == OP_newarray) return known_array(inquiry->vm, (char)instruction->value);
    const Class *class = peek_at_class(method_of(inquiry, method_ref)->holder, instruction->index);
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

bool environment_optimise(Vm *vm, const Method *method, int32_t loop_pc, Optimised *optimised, Error *error) {
    CompilerEnvironment environment = {&(Inquiry){vm, method}, find_target, find_class,  find_field,
                                       is_assignable,          list_fields, guess_target};
    return optimise(&environment, method_ref_of(method), loop_pc, vm->options.compiler.optimisations,
                    &method->holder->loader->arena, optimised, error);
}
