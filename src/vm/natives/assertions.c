/* -ea and its kin, as java.lang.Class and ClassLoader ask for them. Whatever their order, a flag for a class
 * goes before one for its package, and that before one for an enclosing package. Among equals the last one
 * wins. */
#include "vm/natives/tables.h"

#define PACKAGE_SUFFIX "..."

typedef enum { FOR_USER_CLASSES, FOR_SYSTEM_CLASSES, FOR_PACKAGE, FOR_CLASS } Reach;

typedef struct {
    Reach reach;
    const char *name; /* of the package or the class; otherwise empty */
    bool enables;
} Directive;

/* All the flags, in their order. They last until the scope closes. */
static const Directive *read_directives(Thread *thread, size_t *count) {
    char **flags = thread->vm->options.assertions;
    *count = flags ? g_strv_length(flags) : 0;
    Directive *directives = scope_keep(thread, g_new(Directive, *count));
    for (size_t i = 0; i < *count; i++) {
        const char *colon = strchr(flags[i], ':');
        char *name = scope_keep(thread, g_strdup(colon ? colon + 1 : ""));
        Reach reach = g_str_equal(flags[i] + strlen("-e"), "sa") ? FOR_SYSTEM_CLASSES
                      : !colon                                   ? FOR_USER_CLASSES
                      : g_str_has_suffix(name, PACKAGE_SUFFIX)   ? FOR_PACKAGE
                                                                 : FOR_CLASS;
        if (reach == FOR_PACKAGE) name[strlen(name) - strlen(PACKAGE_SUFFIX)] = '\0';
        directives[i] = (Directive){reach, name, flags[i][1] == 'e'};
    }
    return directives;
}

/* Higher for a flag that says more exactly that it means this class, and 0 if it does not mean it. */
static size_t precedence(Directive directive, const char *class_name, bool is_system) {
    size_t length = strlen(directive.name);
    if (directive.reach == FOR_CLASS) return g_str_equal(class_name, directive.name) ? SIZE_MAX : 0;
    if (directive.reach != FOR_PACKAGE) return is_system == (directive.reach == FOR_SYSTEM_CLASSES);
    bool is_inside = length ? g_str_has_prefix(class_name, directive.name) && class_name[length] == '.'
                            : !strchr(class_name, '.');
    return is_inside ? length + 2 : 0;
}

static bool desired_assertion_status(NativeCall *call) {
    const Class *class = arg_class(call, 0);
    size_t count, highest = 1;
    const Directive *directives = read_directives(call->thread, &count);
    bool is_enabled = false;
    for (size_t i = 0; class->file && i < count; i++) {
        size_t own = precedence(directives[i], java_name(call->thread, class),
                                class->loader->kind == LOADER_BOOTSTRAP);
        if (own < highest) continue;
        highest = own;
        is_enabled = directives[i].enables;
    }
    return return_int(call, is_enabled);
}

/* Gives the flags of one reach to two fields of `result`: a String[] of their names and a boolean[]. */
static bool list_directives(Thread *thread, Handle result, Reach reach, const char *names_field,
                            const char *values_field) {
    Vm *vm = thread->vm;
    size_t count, listed = 0;
    const Directive *directives = read_directives(thread, &count);
    const char **names = scope_keep(thread, g_new(const char *, count));
    uint8_t *values = scope_keep(thread, g_malloc(count + 1));
    for (size_t i = 0; i < count; i++) {
        if (directives[i].reach != reach) continue;
        names[listed] = directives[i].name;
        values[listed++] = directives[i].enables;
    }
    Ref array = string_array_from_outside(thread, names, listed);
    if (!array) return false;
    field_set(vm, *result, names_field, slot_ref(array));
    array = array_new(thread, known_array(vm, 'Z'), (int32_t)listed);
    if (!array) return false;
    array_fill(vm, array, 0, (Bytes){values, listed});
    field_set(vm, *result, values_field, slot_ref(array));
    return true;
}

/* Asked for only when a program sets an assertion status itself. Its own settings then start from the flags.
 */
static bool retrieve_directives(NativeCall *call) {
    Thread *thread = call->thread;
    Handle result = handle_new(thread, call_new(thread, "java/lang/AssertionStatusDirectives", "()V"));
    if (!*result || !list_directives(thread, result, FOR_CLASS, "classes", "classEnabled") ||
        !list_directives(thread, result, FOR_PACKAGE, "packages", "packageEnabled"))
        return false;
    size_t count;
    const Directive *directives = read_directives(thread, &count);
    for (size_t i = 0; i < count; i++) {
        if (directives[i].reach == FOR_USER_CLASSES)
            field_set(call->vm, *result, "deflt", slot_int(directives[i].enables));
    }
    return return_ref(call, *result);
}

const Native assertion_natives[] = {
    {"desiredAssertionStatus0(" CLASS ")Z", desired_assertion_status},
    {"retrieveDirectives()Ljava/lang/AssertionStatusDirectives;", retrieve_directives},
    {0},
};
