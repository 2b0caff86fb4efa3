#include "vm/loading/resolve.h"

#include "vm/heap/roots.h"
#include "vm/invoke/linkage.h"
#include "vm/loading/constraints.h"
#include "vm/loading/dispatch.h"
#include "vm/loading/initialize.h"
#include "vm/loading/load.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/fields.h"
#include "vm/runtime/strings.h"

/* ---- Access control ---- */

Class *class_nest_host(Thread *thread, Class *class) {
    if (class->nest_host) return class->nest_host;
    if (!class->file) return class;
    Reader in = class_attribute(class, "NestHost");
    const char *name = classfile_text(class->file, read_u2(&in), CONSTANT_CLASS);
    Class *host = name ? class_load(thread, class->loader, name) : class;
    if (!host) thread->exception = 0;
    class->nest_host =
        host && class_in_same_package(host, class) && class_attribute_lists(host, "NestMembers", class->name)
            ? host
            : class;
    return class->nest_host;
}

/* Between named modules, the compiler's check is the only one. */
static bool is_exported(const Class *from, const Class *target) {
    if (!loader_module_of(target->loader, target->name) || loader_module_of(from->loader, from->name))
        return true;
    g_autofree char *package = g_path_get_dirname(target->name);
    return g_hash_table_contains(target->loader->exports, package);
}

static bool may_use(const Class *from, const Class *target) {
    return from->is_trusted || class_in_same_package(from, target) ||
           (target->access & ACC_PUBLIC && is_exported(from, target));
}

static bool throw_not_exported(Thread *thread, const char *preface, const Class *from, const Class *target) {
    const char *module = loader_module_of(target->loader, target->name)->name;
    const char *package = g_strdelimit(scope_keep(thread, g_path_get_dirname(target->name)), "/", '.');
    int32_t hash = object_identity_hash(thread->vm, from->loader->unnamed_module);
    return throw_new(thread, "java/lang/IllegalAccessError",
                     "%sclass %s (in unnamed module @0x%x) cannot access class %s (in module %s) because "
                     "module %s does not export %s to unnamed module @0x%x",
                     preface, java_name(thread, from), hash, java_name(thread, target), module, module,
                     package, hash);
}

static bool access_check_class(Thread *thread, const Class *from, const Class *target) {
    target = class_bottom(target);
    if (may_use(from, target)) return true;
    OPEN_SCOPE(thread);
    if (target->access & ACC_PUBLIC) return throw_not_exported(thread, "", from, target);
    return throw_new(thread, "java/lang/IllegalAccessError", "failed to access class %s from class %s (%s)",
                     java_name(thread, target), java_name(thread, from),
                     wording_of_homes(thread, target, from));
}

bool access_check_supertype(Thread *thread, const Class *class, const Class *super) {
    if (may_use(class, super)) return true;
    OPEN_SCOPE(thread);
    bool is_interface = class_is_interface(super);
    if (super->access & ACC_PUBLIC)
        return throw_not_exported(
            thread,
            is_interface ? "superinterface check failed: " : "superclass access check failed: ", class,
            super);
    const char *role = is_interface                   ? "superinterface"
                       : super->access & ACC_ABSTRACT ? "abstract superclass"
                                                      : "superclass";
    return throw_new(thread, "java/lang/IllegalAccessError", "class %s cannot access its %s %s (%s)",
                     java_name(thread, class), role, java_name(thread, super),
                     wording_of_homes(thread, class, super));
}

static bool may_access(Thread *thread, Class *from, Class *holder, uint16_t access) {
    if (access & ACC_PUBLIC || from == holder || from->is_trusted) return true;
    if (access & ACC_PRIVATE) return class_nest_host(thread, from) == class_nest_host(thread, holder);
    return class_in_same_package(from, holder) || (access & ACC_PROTECTED && class_extends(from, holder));
}

static const char *visibility(uint16_t access) {
    return access & ACC_PRIVATE ? "private " : access & ACC_PROTECTED ? "protected " : "";
}

static bool access_check_field(Thread *thread, Class *from, const Field *field) {
    if (may_access(thread, from, field->holder, field->access)) return true;
    OPEN_SCOPE(thread);
    return throw_new(thread, "java/lang/IllegalAccessError", "class %s tried to access %sfield %s.%s (%s)",
                     java_name(thread, from), visibility(field->access), java_name(thread, field->holder),
                     field->name, wording_of_homes(thread, from, field->holder));
}

static bool access_check_method(Thread *thread, Class *from, const Method *method) {
    if (may_access(thread, from, method->holder, method->access)) return true;
    OPEN_SCOPE(thread);
    return throw_new(thread, "java/lang/IllegalAccessError", "class %s tried to access %s%smethod '%s' (%s)",
                     java_name(thread, from), method->access & ACC_ABSTRACT ? "abstract " : "",
                     visibility(method->access),
                     java_signature(thread, method->holder, method->name, method->descriptor),
                     wording_of_homes(thread, from, method->holder));
}

/* ---- Resolution ---- */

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
                         java_name(thread, named), java_signature(thread, NULL, ref.name, ref.descriptor));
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
