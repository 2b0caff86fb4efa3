#include "vm/loading/initialize.h"

#include "classfile/verify/format.h"
#include "classfile/verify/verifier.h"
#include "vm/heap/access.h"
#include "vm/heap/roots.h"
#include "vm/interpreter/call.h"
#include "vm/loading/constraints.h"
#include "vm/loading/dispatch.h"
#include "vm/loading/load.h"
#include "vm/loading/resolve.h"
#include "vm/memory_model/synchronization.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/fields.h"
#include "vm/runtime/strings.h"
#include "vm/schedule/control.h"

/* ---- Verification ---- */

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
    const Method *method = named ? class_find_method(named, member.name, member.descriptor) : NULL;
    const Field *field = named && !method ? class_find_field(named, member.name, member.descriptor) : NULL;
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
    if (!method->decoded.flow)
        method->decoded.flow = flow_analyse(class->file, method->member, &class->loader->arena, error);
    if (!method->decoded.flow) return false;
    subject->memory += class->loader->arena.used - used;
    if (subject->memory > MOST_MEMORY)
        return classfile_report(error, class->file, method->member, 0, "Class is too complex to analyse");
    Arena *arena = g_new0(Arena, 1);
    os_own(subject->thread->vm, arena, arena_free);
    bool is_sound = verify_method(class->file, method->member, &subject->hierarchy, arena, error);
    os_release(subject->thread->vm, arena);
    return is_sound;
}

/* Runs the verifier over a class that is not the JDK's, and loads the classes that it asks about. */
static bool class_verify(Thread *thread, Class *class) {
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

/* ---- Initialisation ---- */

static void set_state(Vm *vm, Class *class, ClassState state) {
    class->state = state;
    if (vm->tracer.is_on) trace_class_state(vm, class);
}

void class_take_step(Thread *thread, const Class *class, ClassStage stage) {
    if (!class->is_user) return;
    OPEN_SCOPE(thread);
    step_take_for_class(thread,
                        (ClassStageEvent){.stage = stage, .class_id = class->id, .loader = class->loader->id},
                        java_name(thread, class));
}

bool class_link(Thread *thread, Class *class) {
    if (class->state >= CLASS_LINKED) return true;
    if (class->super && !class_link(thread, class->super)) return false;
    for (uint32_t i = 0; i < class->interface_count; i++) {
        if (!class_link(thread, class->interfaces[i])) return false;
    }
    class_take_step(thread, class, STAGE_VERIFY);
    if ((!class->is_trusted && !class_verify(thread, class)) || !constraints_add_overrides(thread, class))
        return false;
    if (class->state >= CLASS_LINKED)
        return true; /* verifying loads classes, so another thread may have run */
    class_take_step(thread, class, STAGE_PREPARE);
    set_state(thread->vm, class, CLASS_LINKED);
    return true;
}

static bool assign_constants(Thread *thread, Class *class) {
    for (uint32_t i = 0; i < class->file->field_count; i++) {
        const Field *field = &class->fields[i];
        Reader in = {.rest = classfile_attribute(class->file, field->member->attributes, "ConstantValue")};
        uint16_t index = read_u2(&in);
        if (!index || !(field->access & ACC_STATIC)) continue;
        Slot value;
        if (!resolve_constant(thread, class, index, &value)) return false;
        object_store(thread->vm, class->mirror, field->offset, *field->descriptor, value);
    }
    return true;
}

static bool declares_default_method(const Class *interface) {
    for (uint32_t i = 0; i < interface->method_count; i++) {
        if (!(interface->methods[i].access & (ACC_ABSTRACT | ACC_STATIC))) return true;
    }
    return false;
}

static bool initialize_superinterfaces(Thread *thread, const Class *class) {
    for (uint32_t i = 0; i < class->interface_count; i++) {
        Class *interface = class->interfaces[i];
        if (!initialize_superinterfaces(thread, interface)) return false;
        if (declares_default_method(interface) && !class_initialize(thread, interface)) return false;
    }
    return true;
}

static bool run_initializers(Thread *thread, Class *class) {
    if (!assign_constants(thread, class)) return false;
    if (!class_is_interface(class)) {
        if (class->super && !class_initialize(thread, class->super)) return false;
        if (!initialize_superinterfaces(thread, class)) return false;
    }
    class_take_step(thread, class, STAGE_INITIALIZE);
    Method *initializer = class_declared_method(class, "<clinit>", "()V");
    return !initializer || !(initializer->access & ACC_STATIC) ||
           call_method(thread, initializer, NULL, NULL);
}

/* Later uses of the class get a stand-in for the exception as their cause, so that it is not kept alive. */
static void remember_failure(Thread *thread, Class *class) {
    Vm *vm = thread->vm;
    OPEN_SCOPE(thread);
    BEGIN_HOUSEKEEPING(thread);
    Handle thrown = handle_new(thread, exception_take(thread));
    Ref message = field_get(vm, *thrown, "detailMessage").ref;
    throw_new(thread, "java/lang/ExceptionInInitializerError", "Exception %s%s%s [in thread \"%s\"]",
              java_name(thread, class_of(vm, *thrown)), message ? ": " : "",
              message ? string_text(thread, message) : "",
              string_text(thread, field_get(vm, thread->object, "name").ref));
    field_set(vm, thread->exception, "backtrace", field_get(vm, *thrown, "backtrace"));
    field_set(vm, thread->exception, "depth", field_get(vm, *thrown, "depth"));
    roots_add(vm, class->loader, &class->failure, thread->exception);
    thread->exception = *thrown;
}

static bool wrap_unless_error(Thread *thread) {
    if (exception_is(thread, "java/lang/Error")) return false;
    OPEN_SCOPE(thread);
    Handle cause = handle_new(thread, exception_take(thread));
    return throw_object(
        thread, call_new(thread, "java/lang/ExceptionInInitializerError", "(Ljava/lang/Throwable;)V", cause));
}

static bool initialize(Thread *thread, Class *class) {
    Vm *vm = thread->vm;
    if (!class_link(thread, class)) return false;
    while (class->state == CLASS_INITIALIZING && class->initializer != thread) {
        Awaited awaited = {AWAITS_CLASS, object_number(vm, class->mirror), class->initializer->id};
        scheduler_wait(thread, awaited, &vm->metaspace.awaiting_initialization, WAIT_FOREVER);
        control_note_class_use(thread, class);
    }
    if (class->state == CLASS_FAILED) {
        OPEN_SCOPE(thread);
        thread->exception = class->failure;
        return throw_caused(thread, "java/lang/NoClassDefFoundError", "Could not initialize class %s",
                            java_name(thread, class));
    }
    if (class->state != CLASS_LINKED) return true;

    class->initializer = thread;
    set_state(vm, class, CLASS_INITIALIZING);
    bool has_worked = run_initializers(thread, class);
    if (!has_worked && vm->phase != PHASE_BOOT) remember_failure(thread, class);
    set_state(vm, class, has_worked ? CLASS_INITIALIZED : CLASS_FAILED);
    memory_note_initialized(thread, class);
    control_note_initialized(thread, class);
    scheduler_wake_all(&vm->metaspace.awaiting_initialization);
    return has_worked || wrap_unless_error(thread);
}

bool class_initialize(Thread *thread, Class *class) {
    if (thread->participant) control_before_class_use(thread, class);
    if (class->state != CLASS_INITIALIZED && !initialize(thread, class)) return false;
    memory_note_class_use(thread, class);
    return true;
}
