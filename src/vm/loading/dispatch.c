#include "vm/loading/dispatch.h"

#include "vm/runtime/exceptions.h"

static bool is_virtual(const Method *method) {
    return !(method->access & (ACC_STATIC | ACC_PRIVATE)) && method->name[0] != '<';
}

/* JVMS 5.4.5: a method that is private to its package is overridden only from within that package. */
static bool overrides(const Method *method, const Method *inherited) {
    return method->signature_hash == inherited->signature_hash &&
           g_str_equal(method->name, inherited->name) &&
           g_str_equal(method->descriptor, inherited->descriptor) &&
           (inherited->access & (ACC_PUBLIC | ACC_PROTECTED) ||
            class_in_same_package(method->holder, inherited->holder));
}

/* A vtable begins as its superclass's, so a method has the same index in every subclass. */
static void build_vtable(Class *class) {
    uint32_t inherited = class->super ? class->super->vtable_length : 0;
    class->vtable = ARENA_NEW(&class->loader->arena, Method *, inherited + class->method_count);
    class->vtable_length = inherited;
    for (uint32_t i = 0; i < inherited; i++) class->vtable[i] = class->super->vtable[i];
    for (uint32_t m = 0; m < class->method_count; m++) {
        Method *method = &class->methods[m];
        if (!is_virtual(method)) continue;
        for (uint32_t i = 0; i < inherited; i++) {
            if (!overrides(method, class->vtable[i])) continue;
            class->vtable[i] = method;
            method->vtable_index = (int32_t)i;
        }
        if (method->vtable_index >= 0 || method_is_fixed(method)) continue;
        method->vtable_index = (int32_t) class->vtable_length;
        class->vtable[class->vtable_length++] = method;
    }
}

static void add_itable(Class *class, Class *interface) {
    if (!class_itable(class, interface))
        class->itables[class->itable_count++] = (Itable){.interface = interface};
}

static void inherit_itables(Class *class, const Class *from) {
    for (uint32_t i = 0; i < from->itable_count; i++) add_itable(class, from->itables[i].interface);
}

static void build_itables(Class *class) {
    size_t most = class->super ? class->super->itable_count : 0;
    for (uint32_t i = 0; i < class->interface_count; i++) most += 1 + class->interfaces[i]->itable_count;
    class->itables = ARENA_NEW(&class->loader->arena, Itable, most);
    for (uint32_t i = 0; i < class->interface_count; i++) {
        add_itable(class, class->interfaces[i]);
        inherit_itables(class, class->interfaces[i]);
    }
    if (class->super) inherit_itables(class, class->super);
}

void dispatch_build_tables(Class *class) {
    class->depth = class->super ? class->super->depth + 1 : 0;
    class->ancestors = ARENA_NEW(&class->loader->arena, Class *, class->depth + 1);
    for (Class *ancestor = class; ancestor; ancestor = ancestor->super)
        class->ancestors[ancestor->depth] = ancestor;
    build_itables(class);
    if (!class_is_interface(class)) build_vtable(class);
}

static Method *find_in_interface(const Class *interface, const char *name, const char *descriptor) {
    Method *method = class_declared_method(interface, name, descriptor);
    return method && is_virtual(method) ? method : NULL;
}

static bool is_maximally_specific(const Class *class, const Method *method) {
    for (uint32_t i = 0; i < class->itable_count; i++) {
        const Class *other = class->itables[i].interface;
        if (class_itable(other, method->holder) && find_in_interface(other, method->name, method->descriptor))
            return false;
    }
    return true;
}

/* Prefers a default method. If there is a second that is no less specific, `rival` is set to it. */
static Method *find_in_superinterfaces(const Class *class, const char *name, const char *descriptor,
                                       Method **rival) {
    Method *found = NULL;
    for (uint32_t i = 0; i < class->itable_count; i++) {
        Method *method = find_in_interface(class->itables[i].interface, name, descriptor);
        if (!method || !is_maximally_specific(class, method)) continue;
        if (!found || found->access & ACC_ABSTRACT) {
            found = method;
        } else if (!(method->access & ACC_ABSTRACT)) {
            *rival = method;
        }
    }
    return found;
}

Method *class_find_method(const Class *class, const char *name, const char *descriptor) {
    for (const Class *holder = class; holder; holder = holder->super) {
        Method *method = class_declared_method(holder, name, descriptor);
        bool is_barred =
            class_is_interface(class) && holder != class && method && !(method->access & ACC_PUBLIC);
        if (method && !is_barred) return method;
    }
    Method *rival;
    return find_in_superinterfaces(class, name, descriptor, &rival);
}

Field *class_find_field(const Class *class, const char *name, const char *descriptor) {
    Field *field = class_declared_field(class, name, descriptor);
    for (uint32_t i = 0; !field && i < class->interface_count; i++)
        field = class_find_field(class->interfaces[i], name, descriptor);
    return !field && class->super ? class_find_field(class->super, name, descriptor) : field;
}

static Method *select_by_name(Thread *thread, const Class *class, Method *resolved) {
    for (const Class *holder = class; holder; holder = holder->super) {
        Method *method = class_declared_method(holder, resolved->name, resolved->descriptor);
        if (method && is_virtual(method)) return method;
    }
    Method *rival = NULL,
           *method = find_in_superinterfaces(class, resolved->name, resolved->descriptor, &rival);
    if (!rival) return method ? method : resolved;
    throw_new(thread, "java/lang/IncompatibleClassChangeError", "Conflicting default methods: %s.%s %s.%s",
              method->holder->name, method->name, rival->holder->name, rival->name);
    return NULL;
}

static Method *select_implementation(Thread *thread, const Class *receiver, Method *resolved) {
    Method *method = select_by_name(thread, receiver, resolved);
    if (!method || method->access & ACC_PUBLIC) return method;
    OPEN_SCOPE(thread);
    throw_new(thread, "java/lang/IllegalAccessError", "'%s'",
              java_signature(thread, receiver, method->name, method->descriptor));
    return NULL;
}

Method *dispatch_select(Thread *thread, const Class *receiver, Method *resolved) {
    Class *holder = resolved->holder;
    if (!class_is_assignable(receiver, holder)) {
        OPEN_SCOPE(thread);
        throw_new(thread, "java/lang/IncompatibleClassChangeError",
                  "Class %s does not implement the requested interface %s", java_name(thread, receiver),
                  java_name(thread, holder));
        return NULL;
    }
    if (method_is_fixed(resolved)) return resolved;
    if (!class_is_interface(holder)) return receiver->vtable[resolved->vtable_index];
    Itable *itable = class_itable(receiver, holder);
    if (!itable->methods)
        itable->methods = ARENA_NEW(&receiver->loader->arena, Method *, holder->method_count);
    Method **selected = &itable->methods[resolved->index];
    if (!*selected) *selected = select_implementation(thread, receiver, resolved);
    return *selected;
}

Method *dispatch_select_special(Thread *thread, const Class *caller, const Class *named, Method *resolved) {
    bool is_super_call = !class_is_interface(named) && named != caller && class_extends(caller, named);
    return is_virtual(resolved) ? select_by_name(thread, is_super_call ? caller->super : named, resolved)
                                : resolved;
}
