/* For each name, a list of the pairs of loaders that must agree on it. */
#include "vm/loading/constraints.h"

#include "vm/loading/dispatch.h"
#include "vm/runtime/exceptions.h"

typedef struct {
    LoaderId loaders[2];
} Pair;

/* The class that `loader` knows by the name, or else one of the loaders that must agree with it. */
static const Class *agreed_class(const Vm *vm, const Loader *loader, const char *name) {
    const GArray *pairs = g_hash_table_lookup(vm->metaspace.constraints, name);
    g_autoptr(GPtrArray) group = g_ptr_array_new();
    g_ptr_array_add(group, (Loader *)loader);
    for (guint next = 0; next < group->len; next++) {
        const Loader *member = group->pdata[next];
        const Class *class = g_hash_table_lookup(member->classes, name);
        if (class) return class;
        for (guint i = 0; pairs && i < 2 * pairs->len; i++) {
            const LoaderId *pair = g_array_index(pairs, Pair, i / 2).loaders;
            Loader *other = pair[i % 2] == member->id ? vm->metaspace.loaders->pdata[pair[1 - i % 2]] : NULL;
            if (other && !g_ptr_array_find(group, other, NULL)) g_ptr_array_add(group, other);
        }
    }
    return NULL;
}

static bool add_pair(Vm *vm, const Loader *a, const Loader *b, const char *name) {
    const Class *for_a = agreed_class(vm, a, name), *for_b = agreed_class(vm, b, name);
    if (for_a && for_b && for_a != for_b) return false;
    GArray *pairs = g_hash_table_lookup(vm->metaspace.constraints, name);
    if (!pairs)
        g_hash_table_insert(vm->metaspace.constraints, g_strdup(name),
                            pairs = g_array_new(FALSE, FALSE, sizeof(Pair)));
    Pair pair = {{a->id, b->id}};
    for (guint i = 0; i < pairs->len; i++) {
        if (memcmp(&g_array_index(pairs, Pair, i), &pair, sizeof pair) == 0) return true;
    }
    g_array_append_val(pairs, pair);
    return true;
}

bool constraints_add(Thread *thread, const Class *user, const Class *holder, const char *member_name,
                     const char *descriptor) {
    /* The JDK's three loaders always delegate, and no other may define a class in a java package. */
    if (user->loader == holder->loader || MAX(user->loader->kind, holder->loader->kind) != LOADER_CUSTOM)
        return true;
    OPEN_SCOPE(thread);
    for (const char *type = descriptor; *(type += strspn(type, "([)")); type = descriptor_next(type)) {
        if (*type != 'L' || g_str_has_prefix(type, "Ljava/")) continue;
        const char *name = scope_keep(thread, g_strndup(type + 1, strcspn(type + 1, ";")));
        if (add_pair(thread->vm, user->loader, holder->loader, name)) continue;
        return throw_new(thread, "java/lang/LinkageError",
                         "loader constraint violation: the loader %s of %s and the loader %s of %s have "
                         "different Class objects for the type %s used in the signature of %s",
                         user->loader->name, java_name(thread, user), holder->loader->name,
                         java_name(thread, holder), name, member_name);
    }
    return true;
}

bool constraints_check(Thread *thread, const Loader *loader, const Class *class) {
    const Class *agreed = agreed_class(thread->vm, loader, class->name);
    if (!agreed || agreed == class) return true;
    OPEN_SCOPE(thread);
    return throw_new(thread, "java/lang/LinkageError",
                     "loader constraint violation: loader %s wants to load class %s. A different class with "
                     "the same name was previously loaded by %s.",
                     loader->name, java_name(thread, class), agreed->loader->name);
}

static bool add_for_override(Thread *thread, const Method *method, const Method *overridden) {
    return !method ||
           constraints_add(thread, method->holder, overridden->holder, method->name, method->descriptor);
}

bool constraints_add_overrides(Thread *thread, const Class *class) {
    if (class->loader->kind != LOADER_CUSTOM || class_is_interface(class)) return true;
    for (uint32_t i = 0; i < class->super->vtable_length; i++) {
        if (!add_for_override(thread, class->vtable[i], class->super->vtable[i])) return false;
    }
    for (uint32_t i = 0; i < class->itable_count; i++) {
        const Class *interface = class->itables[i].interface;
        for (const Method *method = interface->methods; method < interface->methods + interface->method_count;
             method++) {
            if (!method_is_fixed(method) &&
                !add_for_override(thread, class_find_method(class, method->name, method->descriptor), method))
                return false;
        }
    }
    return true;
}
