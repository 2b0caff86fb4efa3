#include "vm/loading/access.h"

#include "classfile/reader.h"
#include "vm/loading/load.h"
#include "vm/runtime/exceptions.h"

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

bool access_check_class(Thread *thread, const Class *from, const Class *target) {
    target = class_bottom(target);
    if (from->is_trusted || class_in_same_package(from, target)) return true;
    bool is_public = target->access & ACC_PUBLIC;
    if (is_public && is_exported(from, target)) return true;
    OPEN_SCOPE(thread);
    return throw_new(thread, "java/lang/IllegalAccessError", "failed to access class %s from class %s%s",
                     java_name(thread, target), java_name(thread, from),
                     is_public ? ", because its module does not export its package" : "");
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
    return throw_new(thread, "java/lang/IllegalAccessError", "class %s tried to access %sfield %s.%s",
                     java_name(thread, from), visibility(field->access), java_name(thread, field->holder),
                     field->name);
}

bool access_check_method(Thread *thread, Class *from, const Method *method) {
    if (may_access(thread, from, method->holder, method->access)) return true;
    OPEN_SCOPE(thread);
    return throw_new(thread, "java/lang/IllegalAccessError", "class %s tried to access %smethod '%s'",
                     java_name(thread, from), visibility(method->access),
                     java_signature(thread, method->holder, method->name, method->descriptor));
}
