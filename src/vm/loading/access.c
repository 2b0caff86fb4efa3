#include "vm/loading/access.h"

#include "classfile/reader.h"
#include "vm/loading/load.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/wording.h"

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

bool access_check_class(Thread *thread, const Class *from, const Class *target) {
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

bool access_check_field(Thread *thread, Class *from, const Field *field) {
    if (may_access(thread, from, field->holder, field->access)) return true;
    OPEN_SCOPE(thread);
    return throw_new(thread, "java/lang/IllegalAccessError", "class %s tried to access %sfield %s.%s (%s)",
                     java_name(thread, from), visibility(field->access), java_name(thread, field->holder),
                     field->name, wording_of_homes(thread, from, field->holder));
}

bool access_check_method(Thread *thread, Class *from, const Method *method) {
    if (may_access(thread, from, method->holder, method->access)) return true;
    OPEN_SCOPE(thread);
    return throw_new(thread, "java/lang/IllegalAccessError", "class %s tried to access %s%smethod '%s' (%s)",
                     java_name(thread, from), method->access & ACC_ABSTRACT ? "abstract " : "",
                     visibility(method->access),
                     java_signature(thread, method->holder, method->name, method->descriptor),
                     wording_of_homes(thread, from, method->holder));
}
