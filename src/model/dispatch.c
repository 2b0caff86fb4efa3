#include "model/dispatch.h"

static const Member *declared_method(const ModelClass *class, MemberRef reference) {
    for (uint16_t i = 0; class->file && i < class->file->method_count; i++) {
        const Member *method = &class->file->methods[i];
        if (g_str_equal(method->name, reference.name) &&
            g_str_equal(method->descriptor, reference.descriptor)) {
            return method;
        }
    }
    return NULL;
}

/* Whether a class without a file may declare the method. Object's are few enough to know. */
static bool may_declare(const ModelClass *class, MemberRef reference) {
    static const char *const object_methods[] = {"<init>",   "clone",    "equals", "finalize",
                                                 "getClass", "hashCode", "notify", "notifyAll",
                                                 "toString", "wait",     NULL};
    return !class->file && (class->super || g_strv_contains(object_methods, reference.name));
}

/* Keeps in `best` the method of the most specific interface. */
static void search_interfaces(const ModelClass *class, MemberRef reference, Dispatch *best) {
    for (; class; class = class->super) {
        for (uint16_t i = 0; i < class->interface_count; i++) {
            const ModelClass *interface = class->interfaces[i];
            const Member *method = declared_method(interface, reference);
            if (!method || method->access & (ACC_STATIC | ACC_PRIVATE)) {
                search_interfaces(interface, reference, best);
            } else if (!best->owner || model_class_is_a(interface, best->owner)) {
                *best = (Dispatch){interface, method};
            }
        }
    }
}

static bool share_package(const ModelClass *a, const ModelClass *b) {
    const char *end_a = strrchr(a->name, '.'), *end_b = strrchr(b->name, '.');
    size_t length_a = end_a ? (size_t)(end_a - a->name) : 0, length_b = end_b ? (size_t)(end_b - b->name) : 0;
    return a->loader == b->loader && length_a == length_b && strncmp(a->name, b->name, length_a) == 0;
}

/* JVMS 5.4.5: a method without modifier is overridden from its package, or by way of one that is. */
static bool overrides(Dispatch candidate, Dispatch resolved, MemberRef reference) {
    if (candidate.method->access & (ACC_STATIC | ACC_PRIVATE)) return false;
    if (!resolved.owner || resolved.method->access & (ACC_PUBLIC | ACC_PROTECTED)) return true;
    if (share_package(candidate.owner, resolved.owner)) return true;
    for (const ModelClass *between = candidate.owner->super; between && between != resolved.owner;
         between = between->super) {
        Dispatch middle = {between, declared_method(between, reference)};
        if (middle.method && overrides(candidate, middle, reference) &&
            overrides(middle, resolved, reference))
            return true;
    }
    return false;
}

/* With `resolved`, only a method that overrides it counts. */
static Dispatch search(const ModelClass *start, MemberRef reference, const Dispatch *resolved) {
    Dispatch found = {0};
    for (const ModelClass *class = start; class; class = class->super) {
        if (may_declare(class, reference)) return found;
        Dispatch candidate = {class, declared_method(class, reference)};
        if (candidate.method && (!resolved || overrides(candidate, *resolved, reference))) return candidate;
    }
    search_interfaces(start, reference, &found);
    return found;
}

Dispatch dispatch_resolve(const ModelClass *class, MemberRef reference) {
    return search(class, reference, NULL);
}

Dispatch model_select_method(const ModelClass *class, MemberRef reference, const ModelClass *receiver) {
    Dispatch resolved = dispatch_resolve(class, reference);
    if (resolved.owner && resolved.method->access & ACC_PRIVATE) return resolved;
    Dispatch selected = search(receiver, reference, &resolved);
    return selected.owner && selected.method->access & ACC_ABSTRACT ? (Dispatch){0} : selected;
}
