#include "vm/loading/verification.h"

#include "classfile/verify/format.h"
#include "classfile/verify/verifier.h"
#include "vm/loading/dispatch.h"
#include "vm/loading/load.h"
#include "vm/runtime/exceptions.h"

#define MOST_MEMORY (256 * MB)

typedef struct {
    Thread *thread;
    Class *class;
    Hierarchy hierarchy;
    size_t memory; /* that the data flow of its methods has taken */
} Subject;

static const Class *load(const Subject *subject, const char *name) {
    return g_str_equal(name, subject->class->file->name)
               ? subject->class
               : class_load(subject->thread, subject->class->loader, name);
}

static Answer is_assignable(void *context, const char *name, const char *target_name) {
    const Class *target = load(context, target_name);
    if (target && class_is_interface(target)) return ANSWER_YES;
    const Class *class = target ? load(context, name) : NULL;
    return !class ? ANSWER_FAILED : class_extends(class, target) ? ANSWER_YES : ANSWER_NO;
}

static Answer is_foreign_protected(void *context, MemberRef member) {
    const Class *class = ((const Subject *)context)->class, *named = class->super;
    while (named && !g_str_equal(named->name, member.class_name)) named = named->super;
    const Method *method =
        named && *member.descriptor == '(' ? class_find_method(named, member.name, member.descriptor) : NULL;
    const Field *field =
        named && *member.descriptor != '(' ? class_find_field(named, member.name, member.descriptor) : NULL;
    if (!method && !field) return ANSWER_NO;
    bool is_protected = (method ? method->access : field->access) & ACC_PROTECTED;
    return is_protected && !class_in_same_package(class, method ? method->holder : field->holder) ? ANSWER_YES
                                                                                                  : ANSWER_NO;
}

static void arena_free(gpointer arena) {
    arena_clear(arena);
    g_free(arena);
}

static bool verify_one(Subject *subject, Method *method, Error *error) {
    Class *class = subject->class;
    size_t used = class->loader->arena.used;
    if (!method->flow) method->flow = flow_analyse(class->file, method->member, &class->loader->arena, error);
    if (!method->flow) return false;
    subject->memory += class->loader->arena.used - used;
    if (subject->memory > MOST_MEMORY)
        return classfile_report(error, class->file, method->member, 0, "Class is too complex to analyse");
    Arena *arena = g_new0(Arena, 1);
    world_own(subject->thread->vm, arena, arena_free);
    bool is_sound = verify_method(class->file, method->member, &subject->hierarchy, arena, error);
    world_release(subject->thread->vm, arena);
    return is_sound;
}

bool class_verify(Thread *thread, Class *class) {
    OPEN_SCOPE(thread);
    handle_new(thread, class->mirror);
    Subject subject = {thread, class,
                       .hierarchy = {&subject, is_assignable, .is_foreign_protected = is_foreign_protected}};
    Error error = {0};
    for (Method *method = class->methods; method < class->methods + class->method_count; method++) {
        if (!method->member->code) continue;
        bool has_sound_tables = verify_code_tables(class->file, method->member, &error);
        if (has_sound_tables && verify_one(&subject, method, &error)) continue;
        return error.message &&
               throw_new(thread, has_sound_tables ? "java/lang/VerifyError" : "java/lang/ClassFormatError",
                         "%s", (char *)scope_keep(thread, error.message));
    }
    return true;
}
