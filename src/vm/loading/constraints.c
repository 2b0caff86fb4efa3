/* For each name, a list of the pairs of loaders that must agree on it. */
#include "vm/loading/constraints.h"

#include "vm/loading/dispatch.h"
#include "vm/runtime/exceptions.h"

#define VIOLATION "loader constraint violation"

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

/* Gives the name in the descriptor on which the loaders of the two classes disagree, or NULL. It lasts until
 * the scope closes. */
static char *add(Thread *thread, const Class *a, const Class *b, const char *descriptor) {
    /* The JDK's three loaders always delegate, and no other may define a class in a java package. */
    if (a->loader == b->loader || MAX(a->loader->kind, b->loader->kind) != LOADER_CUSTOM) return NULL;
    for (const char *type = descriptor; *(type += strspn(type, "([)")); type = descriptor_next(type)) {
        if (*type != 'L' || g_str_has_prefix(type, "Ljava/")) continue;
        char *name = scope_keep(thread, g_strndup(type + 1, strcspn(type + 1, ";")));
        if (!add_pair(thread->vm, a->loader, b->loader, name)) return name;
    }
    return NULL;
}

static const char *dotted(char *name) {
    return g_strdelimit(name, "/", '.');
}

bool constraints_add_for_field(Thread *thread, const Class *user, const Field *field) {
    OPEN_SCOPE(thread);
    const Class *holder = field->holder;
    char *type = add(thread, user, holder, field->descriptor);
    if (!type) return true;
    dotted(type);
    return throw_new(
        thread, "java/lang/LinkageError",
        VIOLATION
        ": when resolving field \"%s\" of type %s, the class loader %s of the current class, %s, and the "
        "class loader %s for the field's defining %s, %s, have different Class objects for type %s (%s; %s)",
        field->name, type, wording_of_loader(thread, user->loader), java_name(thread, user),
        wording_of_loader(thread, holder->loader), wording_of_kind(holder), java_name(thread, holder), type,
        wording_of_lineage(thread, user), wording_of_lineage(thread, holder));
}

bool constraints_add_for_method(Thread *thread, const Class *user, const Class *named, const Method *method) {
    OPEN_SCOPE(thread);
    const Class *holder = method->holder;
    const char *type = add(thread, user, holder, method->descriptor);
    return !type ||
           throw_new(thread, "java/lang/LinkageError",
                     VIOLATION ": when resolving %smethod '%s' the class loader %s of the current class, %s, "
                               "and the class loader %s for the method's defining class, %s, have different "
                               "Class objects for the type %s used in the signature (%s; %s)",
                     class_is_interface(named) ? "interface " : "",
                     java_signature(thread, named, method->name, method->descriptor),
                     wording_of_loader(thread, user->loader), user->name,
                     wording_of_loader(thread, holder->loader), holder->name, type,
                     wording_of_lineage(thread, user), wording_of_lineage(thread, holder));
}

bool constraints_check(Thread *thread, const Loader *loader, const Class *class) {
    const Class *agreed = agreed_class(thread->vm, loader, class->name);
    if (!agreed || agreed == class) return true;
    OPEN_SCOPE(thread);
    return throw_new(thread, "java/lang/LinkageError",
                     VIOLATION ": loader %s wants to load %s %s. A different %s with the same name was "
                               "previously loaded by %s. (%s)",
                     wording_of_loader(thread, loader), wording_of_kind(class), java_name(thread, class),
                     wording_of_kind(agreed), wording_of_loader(thread, agreed->loader),
                     wording_of_lineage(thread, agreed));
}

static bool add_for_override(Thread *thread, const Class *class, const Method *method,
                             const Method *overridden) {
    OPEN_SCOPE(thread);
    const Class *holder = method->holder, *super = overridden->holder;
    char *type = add(thread, holder, super, method->descriptor);
    return !type ||
           throw_new(thread, "java/lang/LinkageError",
                     VIOLATION " for class %s: when selecting overriding method '%s' the class loader %s of "
                               "the selected method's type %s, and the class loader %s for its super type %s "
                               "have different Class objects for the type %s used in the signature (%s; %s)",
                     java_name(thread, class),
                     java_signature(thread, holder, method->name, method->descriptor),
                     wording_of_loader(thread, holder->loader), java_name(thread, holder),
                     wording_of_loader(thread, super->loader), java_name(thread, super), dotted(type),
                     wording_of_lineage(thread, holder), wording_of_lineage(thread, super));
}

static bool add_for_implementation(Thread *thread, const Class *class, const Method *declared) {
    const Method *method = class_find_method(class, declared->name, declared->descriptor);
    if (!method) return true;
    OPEN_SCOPE(thread);
    const Class *holder = method->holder, *interface = declared->holder;
    char *type = add(thread, holder, interface, method->descriptor);
    return !type ||
           throw_new(
               thread, "java/lang/LinkageError",
               VIOLATION
               " in interface itable initialization for class %s: when selecting method '%s' the class "
               "loader %s for super interface %s, and the class loader %s of the selected method's %s, %s "
               "have different Class objects for the type %s used in the signature (%s; %s)",
               java_name(thread, class), java_signature(thread, interface, method->name, method->descriptor),
               wording_of_loader(thread, interface->loader), java_name(thread, interface),
               wording_of_loader(thread, holder->loader), wording_of_kind(holder), java_name(thread, holder),
               dotted(type), wording_of_lineage(thread, interface), wording_of_lineage(thread, holder));
}

bool constraints_add_overrides(Thread *thread, const Class *class) {
    if (class->loader->kind != LOADER_CUSTOM || class_is_interface(class)) return true;
    for (uint32_t i = 0; i < class->super->vtable_length; i++) {
        if (!add_for_override(thread, class, class->vtable[i], class->super->vtable[i])) return false;
    }
    for (uint32_t i = 0; i < class->itable_count; i++) {
        const Class *interface = class->itables[i].interface;
        for (const Method *method = interface->methods; method < interface->methods + interface->method_count;
             method++) {
            if (!method_is_fixed(method) && !add_for_implementation(thread, class, method)) return false;
        }
    }
    return true;
}
