#include "classfile/verify/types.h"

static void enter_method(Verifier *verifier) {
    State *now = verifier->now = arena_alloc(verifier->arena, verifier->state_size);
    Type *slot = now->slots;
    now->awaits_constructor = g_str_equal(verifier->method->name, "<init>") && verifier->file->super_name;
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

bool verify_method(const ClassFile *file, const Member *method, const Hierarchy *hierarchy, Arena *arena,
                   Error *error) {
    const Code *code = method->code;
    Verifier fresh = {
        file,  method,
        code,  hierarchy,
        arena, .state_size = sizeof(State) + ((size_t)code->max_locals + code->max_stack) * sizeof(Type)};
    Verifier done = attempt(fresh, file->major_version >= FIRST_WITH_STACK_MAPS ? verify_by_stack_map
                                                                                : verify_by_inference);
    if (done.fault && file->major_version == FIRST_WITH_STACK_MAPS)
        done = attempt(fresh, verify_by_inference);
    if (done.fault) classfile_report(error, file, method, done.pc, done.fault);
    return !done.has_failed;
}
