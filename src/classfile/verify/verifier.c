#include "classfile/verify/types.h"

static void enter_method(Verifier *verifier) {
    State *now = verifier->now = arena_alloc(verifier->arena, verifier->state_size);
    Type *slot = now->slots;
    now->awaits_constructor = g_str_equal(verifier->method->name, "<init>") && verifier->file->super_name &&
                              !verifier->hierarchy->is_of_inlined_code;
    if (!(verifier->method->access & ACC_STATIC))
        *slot++ = now->awaits_constructor ? (Type){.kind = TYPE_UNINITIALIZED_THIS}
                                          : type_named(verifier->file->name);
    for (const char *type = verifier->method->descriptor + 1; *type != ')'; type = descriptor_next(type)) {
        *slot = type_of_descriptor(verifier, type);
        slot += descriptor_slots(*type);
    }
}

static void check_catch_types(Verifier *verifier) {
    for (uint32_t i = 0; i < verifier->code->handler_count && !verifier->has_failed; i++) {
        const ExceptionHandler *handler = &verifier->code->handlers[i];
        if (!handler->catch_type) continue;
        const char *name = verifier->file->constants[handler->catch_type].text;
        verifier->pc = handler->handler_pc;
        verifier_require(verifier,
                         type_is_assignable(verifier, type_named(name), type_named("java/lang/Throwable")),
                         "Catch type %s is not a subclass of Throwable", name);
    }
}

static Verifier attempt(Verifier verifier, void (*way)(Verifier *verifier)) {
    enter_method(&verifier);
    check_catch_types(&verifier);
    if (!verifier.has_failed) way(&verifier);
    return verifier;
}

static Verifier verifier_for(const ClassFile *file, const Member *method, Hierarchy *hierarchy,
                             Arena *arena) {
    const Code *code = method->code;
    return (Verifier){
        file,  method,
        code,  hierarchy,
        arena, .state_size = sizeof(State) + ((size_t)code->max_locals + code->max_stack) * sizeof(Type)};
}

bool verify_method(const ClassFile *file, const Member *method, Hierarchy *hierarchy, Arena *arena,
                   Error *error) {
    Verifier fresh = verifier_for(file, method, hierarchy, arena);
    bool has_stack_map = file->major_version >= FIRST_WITH_STACK_MAPS && !hierarchy->is_of_inlined_code;
    Verifier done = attempt(fresh, has_stack_map ? verify_by_stack_map : verify_by_inference);
    if (done.fault && has_stack_map && file->major_version == FIRST_WITH_STACK_MAPS)
        done = attempt(fresh, verify_by_inference);
    if (done.fault) classfile_report(error, file, method, done.pc, done.fault);
    return !done.has_failed;
}

static bool append_type(GString *descriptor, Type type) {
    if (type.kind <= TYPE_LONG) g_string_append_c(descriptor, "IIFDJ"[type.kind]);
    if (type.kind == TYPE_OBJECT)
        g_string_append_printf(descriptor, *type.name == '[' ? "%s" : "L%s;", type.name);
    return type.kind <= TYPE_LONG || type.kind == TYPE_OBJECT;
}

const char *stack_map_descriptor(const ClassFile *file, const Member *method, uint32_t pc, Arena *arena) {
    Verifier verifier = verifier_for(file, method, &(Hierarchy){0}, arena);
    enter_method(&verifier);
    const State *frame =
        file->major_version >= FIRST_WITH_STACK_MAPS ? stack_map_frame_at(&verifier, pc) : NULL;
    if (!frame) return NULL;
    uint32_t count = method->code->max_locals;
    while (count > 0 && frame->slots[count - 1].kind == TYPE_TOP) count--;
    g_autoptr(GString) descriptor = g_string_new("(");
    for (uint32_t slot = 0; slot < count; slot += 1 + type_is_wide(frame->slots[slot]))
        if (!append_type(descriptor, frame->slots[slot])) return NULL;
    g_string_append_printf(descriptor, ")%s", descriptor_result(method->descriptor));
    return descriptor_is_method(descriptor->str) && descriptor->len <= UINT16_MAX
               ? arena_strdup(arena, descriptor->str)
               : NULL;
}
