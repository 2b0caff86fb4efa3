/* java.lang.ClassLoader and Module, and the loaders of jdk.internal.loader */
#include "vm/heap/roots.h"
#include "vm/loading/define.h"
#include "vm/loading/initialize.h"
#include "vm/loading/load.h"
#include "vm/loading/resolve.h"
#include "vm/natives/tables.h"
#include "vm/natives/unsafe_guard.h"
#include "vm/natives/unsupported.h"

enum { DEFINE_NESTMATE = 1, DEFINE_HIDDEN = 2 };

static char *internal_name(Thread *thread, Ref string) {
    return string ? g_strdelimit(string_text(thread, string), ".", '/') : NULL;
}

/* All three take a name, the bytes, an offset, a length and a protection domain, from slot `first` on. */
static Class *define(NativeCall *call, int first, const uint8_t *bytes, Definition definition) {
    size_t size = (size_t)call->args[first + 3].i;
    definition.loader = loader_of(call->vm, call->args[0].ref);
    definition.name = internal_name(call->thread, call->args[first].ref);
    if (!size_limit_check_class(call->thread, definition.name, size)) return NULL;
    definition.bytes =
        (Bytes){arena_copy(&definition.loader->arena, bytes + call->args[first + 2].i, size), size};
    scheduler_charge_work(call->thread, WORK_SCAN, size);
    definition.protection_domain = arg_handle(call, first + 4);
    /* The JDK says so with a source such as __dynamic_proxy__. */
    definition.is_generated = definition.source && g_str_has_prefix(definition.source, "__");
    return class_define(call->thread, &definition);
}

static const uint8_t *class_bytes(NativeCall *call, int slot) {
    if (!require_arg(call, slot)) return NULL;
    Ref array = call->args[slot].ref;
    int32_t start = call->args[slot + 1].i, length = call->args[slot + 2].i;
    if (array_has_range(call->vm, array, start, length)) return array_data(call->vm, array);
    throw_new(call->thread, "java/lang/ArrayIndexOutOfBoundsException",
              length < 0 ? NULL : "Array region %d..%" G_GINT64_FORMAT " out of bounds for length %d", start,
              (int64_t)start + length, array_length(call->vm, array));
    return NULL;
}

static bool define_from_array(NativeCall *call) {
    const uint8_t *bytes = class_bytes(call, 2);
    return bytes &&
           return_class(call, define(call, 1, bytes,
                                     (Definition){.source = string_text(call->thread, call->args[6].ref)}));
}

static bool define_from_buffer(NativeCall *call) {
    NativeAddress address = field_get(call->vm, call->args[2].ref, "address").bits;
    Slot start = {.bits = address + call->args[3].u};
    if (!unsafe_guard(call->thread, 0, start, call->args[4].u, ACCESS_READ)) return false;
    const uint8_t *bytes = native_memory_pointer(&call->vm->native_memory, address);
    return return_class(
        call, define(call, 1, bytes, (Definition){.source = string_text(call->thread, call->args[6].ref)}));
}

static bool define_for_lookup(NativeCall *call) {
    int32_t flags = call->args[8].i;
    Definition definition = {.is_hidden = flags & DEFINE_HIDDEN,
                             .class_data = arg_handle(call, 9),
                             .source = java_name(call->thread, arg_class(call, 1))};
    if (flags & DEFINE_NESTMATE) definition.nest_host = class_nest_host(call->thread, arg_class(call, 1));
    const uint8_t *bytes = class_bytes(call, 3);
    Class *class = bytes ? define(call, 2, bytes, definition) : NULL;
    return class && (call->args[7].i ? class_initialize : class_link)(call->thread, class) &&
           return_class(call, class);
}

static bool find_bootstrap_class(NativeCall *call) {
    return !call->args[0].ref ||
           return_class(call,
                        class_find_in_jdk(call->thread, internal_name(call->thread, call->args[0].ref)));
}

static bool find_loaded_class(NativeCall *call) {
    const Loader *loader = loader_of(call->vm, call->args[0].ref);
    return !call->args[1].ref ||
           return_class(call,
                        g_hash_table_lookup(loader->classes, internal_name(call->thread, call->args[1].ref)));
}

const Native class_loader_natives[] = {
    {"defineClass0(Ljava/lang/ClassLoader;" CLASS STRING "[BIILjava/security/ProtectionDomain;ZI" OBJECT
     ")" CLASS,
     define_for_lookup},
    {"defineClass1(Ljava/lang/ClassLoader;" STRING "[BIILjava/security/ProtectionDomain;" STRING ")" CLASS,
     define_from_array},
    {"defineClass2(Ljava/lang/ClassLoader;" STRING
     "Ljava/nio/ByteBuffer;IILjava/security/ProtectionDomain;" STRING ")" CLASS,
     define_from_buffer},
    {"findBootstrapClass(" STRING ")" CLASS, find_bootstrap_class},
    {"findLoadedClass0(" STRING ")" CLASS, find_loaded_class},
    {0},
};

static bool define_module(NativeCall *call) {
    Thread *thread = call->thread;
    Vm *vm = call->vm;
    Ref object = call->args[0].ref, packages = call->args[4].ref;
    bool is_open = call->args[1].i;
    Loader *loader = loader_of(vm, field_get(vm, object, "loader").ref);
    Module *module = ARENA_NEW(&loader->arena, Module, 1);
    module->name = arena_strdup(&loader->arena, string_text(thread, field_get(vm, object, "name").ref));
    if (call->args[2].ref)
        module->version = arena_strdup(&loader->arena, string_text(thread, call->args[2].ref));
    module->has_location = call->args[3].ref;
    roots_add(vm, loader, &module->object, object);
    for (int32_t i = 0; packages && i < array_length(vm, packages); i++) {
        char *package = arena_strdup(&loader->arena, internal_name(thread, array_get_ref(vm, packages, i)));
        g_hash_table_insert(loader->packages, package, module);
        if (is_open) g_hash_table_add(loader->exports, package);
    }
    if (g_str_equal(module->name, "java.base")) mirrors_adopt_modules(vm);
    return true;
}

/* To all, or to all unnamed modules. */
static bool add_exports(NativeCall *call) {
    Loader *loader = loader_of(call->vm, field_get(call->vm, call->args[0].ref, "loader").ref);
    g_hash_table_add(loader->exports,
                     arena_strdup(&loader->arena, internal_name(call->thread, call->args[1].ref)));
    return true;
}

/* That matters here only if the module has no name. */
static bool add_exports_to_module(NativeCall *call) {
    return field_get(call->vm, call->args[2].ref, "name").ref || add_exports(call);
}

const Native module_natives[] = {
    {"defineModule0(Ljava/lang/Module;Z" STRING STRING "[" OBJECT ")V", define_module},
    {"addReads0(Ljava/lang/Module;Ljava/lang/Module;)V", native_nothing},
    {"addExports0(Ljava/lang/Module;" STRING "Ljava/lang/Module;)V", add_exports_to_module},
    {"addExportsToAll0(Ljava/lang/Module;" STRING ")V", add_exports},
    {"addExportsToAllUnnamed0(Ljava/lang/Module;" STRING ")V", add_exports},
    {0},
};

static bool set_unnamed_module(NativeCall *call) {
    roots_add(call->vm, NULL, &call->vm->metaspace.bootstrap->unnamed_module, call->args[0].ref);
    return true;
}

static bool get_package_location(NativeCall *call) {
    const Module *module = g_hash_table_lookup(call->vm->metaspace.bootstrap->packages,
                                               string_text(call->thread, call->args[0].ref));
    return !module || !module->has_location ||
           return_text(call, scope_keep(call->thread, g_strconcat("jrt:/", module->name, NULL)));
}

static bool get_package_names(NativeCall *call) {
    const Loader *loader = call->vm->metaspace.bootstrap;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    GHashTableIter packages;
    g_hash_table_iter_init(&packages, loader->packages);
    for (gpointer name, module; g_hash_table_iter_next(&packages, &name, &module);)
        if (((const Module *)module)->has_location) g_ptr_array_add(names, name);
    return return_ref(call,
                      string_array_from_outside(call->thread, (const char *const *)names->pdata, names->len));
}

const Native boot_loader_natives[] = {
    {"setBootLoaderUnnamedModule0(Ljava/lang/Module;)V", set_unnamed_module},
    {"getSystemPackageLocation(" STRING ")" STRING, get_package_location},
    {"getSystemPackageNames()[" STRING, get_package_names},
    {0},
};

/* The natives of these libraries are built in, so "loading" one opens no file. */
static bool find_builtin_library(NativeCall *call) {
    static const char *const built_in[] = {
        "libawt.so", "libjimage.so", "libmanagement.so", "libmanagement_ext.so",
        "libnet.so", "libnio.so",    "libzip.so",        NULL};
    return !g_strv_contains(built_in, string_text(call->thread, call->args[0].ref)) ||
           return_slot(call, call->args[0]);
}

static bool load_library(NativeCall *call) {
    bool is_built_in = call->args[2].i;
    return is_built_in ? return_int(call, true)
                       : throw_missing_library(call->thread, string_text(call->thread, call->args[1].ref));
}

const Native native_libraries_natives[] = {
    {"findBuiltinLib(" STRING ")" STRING, find_builtin_library},
    {"load(Ljdk/internal/loader/NativeLibraries$NativeLibraryImpl;" STRING "ZZ)Z", load_library},
    {"load(Ljdk/internal/loader/NativeLibraries$NativeLibraryImpl;" STRING "ZZZ)Z", load_library},
    {"findEntry0(J" STRING ")J", native_nothing},
    {"findEntry0(Ljdk/internal/loader/NativeLibraries$NativeLibraryImpl;" STRING ")J", native_nothing},
    {0},
};

/* ---- Assertions ---- */

/* -ea and its kin, as java.lang.Class and ClassLoader ask for them. Whatever their order, a flag for a class
 * goes before one for its package, and that before an enclosing package's. Among equals the last wins. */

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

/* Needed only when a program sets an assertion status itself. Its own settings then start from the flags. */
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
