#include "vm/runtime/wording.h"

#include "vm/runtime/exceptions.h"
#include "vm/runtime/fields.h"
#include "vm/runtime/strings.h"

const char *wording_of_kind(const Class *class) {
    return class_is_interface(class)      ? "interface"
           : class->access & ACC_ABSTRACT ? "abstract class"
                                          : "class";
}

const char *wording_of_method(Thread *thread, const Method *method) {
    GString *text = g_string_new(NULL);
    descriptor_append_type(text, descriptor_result(method->descriptor), true);
    g_string_append_printf(text, " %s(", method->name);
    descriptor_append_parameters(text, method->descriptor, true);
    g_string_append_c(text, ')');
    return scope_keep(thread, g_string_free(text, FALSE));
}

const char *wording_of_loader(Thread *thread, const Loader *loader) {
    return loader->object ? string_text(thread, field_get(thread->vm, loader->object, "nameAndId").ref)
                          : "'bootstrap'";
}

static const Module *module_of(const Class *class) {
    class = class_bottom(class);
    return loader_module_of(class->loader, class->primitive ? "java/lang/Object" : class->name);
}

/* The versions of the JDK's own modules go without saying. */
static const char *place_of(Thread *thread, const Class *class) {
    const Module *module = module_of(class);
    const char *loader = wording_of_loader(thread, class->loader);
    if (!module) return scope_keep(thread, g_strconcat("unnamed module of loader ", loader, NULL));
    bool has_version = module->version && class->loader->kind == LOADER_CUSTOM;
    return scope_keep(thread,
                      g_strdup_printf("module %s%s%s of loader %s", module->name, has_version ? "@" : "",
                                      has_version ? module->version : "", loader));
}

const char *wording_of_home(Thread *thread, const Class *class) {
    return scope_keep(thread,
                      g_strconcat(java_name(thread, class), " is in ", place_of(thread, class), NULL));
}

const char *wording_of_lineage(Thread *thread, const Class *class) {
    const char *home = wording_of_home(thread, class);
    if (class->loader->kind != LOADER_CUSTOM) return home;
    const Loader *parent = loader_of(thread->vm, field_get(thread->vm, class->loader->object, "parent").ref);
    return scope_keep(thread, g_strconcat(home, ", parent loader ", wording_of_loader(thread, parent), NULL));
}

const char *wording_of_homes(Thread *thread, const Class *a, const Class *b) {
    if (a->loader != b->loader || module_of(a) != module_of(b))
        return scope_keep(thread,
                          g_strconcat(wording_of_home(thread, a), "; ", wording_of_home(thread, b), NULL));
    return scope_keep(thread, g_strdup_printf("%s and %s are in %s", java_name(thread, a),
                                              java_name(thread, b), place_of(thread, a)));
}
