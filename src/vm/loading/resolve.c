#include "vm/loading/resolve.h"

#include "vm/heap/roots.h"
#include "vm/interpreter/frame.h"
#include "vm/invoke/linkage.h"
#include "vm/invoke/method_handles.h"
#include "vm/loading/access.h"
#include "vm/loading/constraints.h"
#include "vm/loading/dispatch.h"
#include "vm/loading/initialize.h"
#include "vm/loading/load.h"
#include "vm/runtime/boxes.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/fields.h"
#include "vm/runtime/strings.h"
#include "vm/runtime/wording.h"

/* Fills in `outcome`, or throws. */
typedef bool Resolver(Thread *thread, Class *class, uint16_t index, Resolved *outcome);

static Resolved *entry_at(Class *class, uint16_t index) {
    if (!class->constants)
        class->constants = ARENA_NEW(&class->loader->arena, Resolved, class->file->constant_count);
    return &class->constants[index];
}

static void settle(Vm *vm, Class *class, uint16_t index, Resolved outcome) {
    Resolved *entry = entry_at(class, index);
    if (entry->is_resolved || entry->has_failed) return; /* another thread was quicker */
    *entry = outcome;
    if (outcome.object) roots_add(vm, class->loader, &entry->object, outcome.object);
    if (vm->tracer.is_on && outcome.is_resolved) trace_resolved(vm, class, index);
}

void resolve_mark(Vm *vm, Class *class, uint16_t index) {
    settle(vm, class, index, (Resolved){.is_resolved = true});
}

/* Each attempt gets an error of its own, with the first one's class, message and cause (JVMS 5.4.3). */
static void throw_again(Thread *thread, Ref first) {
    Vm *vm = thread->vm;
    const Class *class = class_of(vm, first);
    OPEN_SCOPE(thread);
    thread->exception = first;
    if (class->loader->kind != LOADER_BOOTSTRAP) return;
    const char *message = string_text(thread, field_get(vm, first, "detailMessage").ref);
    Ref cause = field_get(vm, first, "cause").ref;
    thread->exception = cause == first ? 0 : cause;
    throw_caused(thread, class->name, message ? "%s" : NULL, message);
}

static const Resolved *resolve(Thread *thread, Class *class, uint16_t index, Resolver *resolver) {
    const Resolved *entry = entry_at(class, index);
    if (entry->has_failed) {
        throw_again(thread, entry->object);
        return NULL;
    }
    if (!entry->is_resolved) {
        OPEN_SCOPE(thread);
        Resolved outcome = {.is_resolved = true};
        if (!resolver(thread, class, index, &outcome)) {
            if (!exception_is(thread, "java/lang/LinkageError")) return NULL;
            outcome = (Resolved){.has_failed = true, .object = exception_take(thread)};
        }
        settle(thread->vm, class, index, outcome);
    }
    if (entry->is_resolved) return entry;
    throw_object(thread, entry->object);
    return NULL;
}

static bool find_class(Thread *thread, Class *class, uint16_t index, Resolved *outcome) {
    const char *name = class->file->constants[index].text;
    /* No loader could find a hidden class, so its own name is a special case. */
    outcome->class = g_str_equal(name, class->file->name) ? class : class_load(thread, class->loader, name);
    if (!outcome->class || !access_check_class(thread, class, outcome->class)) return false;
    const Method *running = thread->frame->method;
    if (class->is_user && outcome->class != class && running && running->holder == class)
        class_take_step(thread, outcome->class, STAGE_RESOLVE);
    return true;
}

static bool find_field(Thread *thread, Class *class, uint16_t index, Resolved *outcome) {
    Class *named = resolve_class(thread, class, class->file->constants[index].first);
    if (!named) return false;
    MemberRef ref = classfile_member_ref(class->file, index);
    outcome->field = class_find_field(named, ref.name, ref.descriptor);
    if (!outcome->field || !outcome->field->member) return throw_missing_field(thread, named, ref);
    return access_check_field(thread, class, outcome->field) &&
           constraints_add_for_field(thread, class, outcome->field);
}

static bool find_method(Thread *thread, Class *class, uint16_t index, Resolved *outcome) {
    Class *named = resolve_class(thread, class, class->file->constants[index].first);
    if (!named) return false;
    bool wants_interface = class->file->constants[index].tag == CONSTANT_INTERFACE_METHODREF;
    if (class_is_interface(named) != wants_interface) {
        return throw_new(thread, "java/lang/IncompatibleClassChangeError",
                         wants_interface ? "Found class %s, but interface was expected"
                                         : "Found interface %s, but class was expected",
                         java_name(thread, named));
    }
    MemberRef ref = classfile_member_ref(class->file, index);
    outcome->method = method_handles_find_polymorphic(thread->vm, named, ref.name, ref.descriptor);
    if (!outcome->method) outcome->method = class_find_method(named, ref.name, ref.descriptor);
    if (!outcome->method)
        return throw_new(thread, "java/lang/NoSuchMethodError", "'%s'",
                         java_signature(thread, named, ref.name, ref.descriptor));
    if (method_is_constructor(outcome->method) && outcome->method->holder != named)
        return throw_new(thread, "java/lang/NoSuchMethodError", "%s: method '%s' not found",
                         java_name(thread, named), wording_of_method(thread, outcome->method));
    bool is_array_clone =
        named->element && g_str_equal(ref.name, "clone"); /* protected in Object, public in arrays */
    if (!is_array_clone && !access_check_method(thread, class, outcome->method)) return false;
    /* A method handle checks the classes of its arguments itself. */
    return method_handles_needs_linking(thread->vm, outcome->method) ||
           constraints_add_for_method(thread, class, named, outcome->method);
}

/* The user's literals are objects of the program, and the library's are not. */
static bool make_string(Thread *thread, Class *class, uint16_t index, Resolved *outcome) {
    BEGIN_MODE(thread, class->is_user ? MODE_FOLDED : MODE_HOUSEKEEPING);
    outcome->object = string_literal(thread, class->file->constants[index].text);
    return outcome->object;
}

static bool link_constant(Thread *thread, Class *class, uint16_t index, Resolved *outcome) {
    return linkage_constant(thread, class, index, &outcome->object);
}

Class *resolve_class(Thread *thread, Class *class, uint16_t index) {
    const Resolved *entry = resolve(thread, class, index, find_class);
    return entry ? entry->class : NULL;
}

Field *resolve_field(Thread *thread, Class *class, uint16_t index) {
    const Resolved *entry = resolve(thread, class, index, find_field);
    return entry ? entry->field : NULL;
}

Method *resolve_method(Thread *thread, Class *class, uint16_t index) {
    const Resolved *entry = resolve(thread, class, index, find_method);
    return entry ? entry->method : NULL;
}

bool resolve_constant(Thread *thread, Class *class, uint16_t index, Slot *value) {
    const Constant *constant = &class->file->constants[index];
    if (constant->tag <= CONSTANT_DOUBLE) {
        value->bits = constant->bits;
        return true;
    }
    Resolver *resolver = constant->tag == CONSTANT_CLASS    ? find_class
                         : constant->tag == CONSTANT_STRING ? make_string
                                                            : link_constant;
    const Resolved *entry = resolve(thread, class, index, resolver);
    if (!entry) return false;
    *value = slot_ref(constant->tag == CONSTANT_CLASS ? entry->class->mirror : entry->object);
    if (!descriptor_is_reference(classfile_constant_type(class->file, index)))
        box_open(thread->vm, entry->object, value);
    return true;
}
