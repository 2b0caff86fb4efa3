#include "vm/loading/define.h"

#include "classfile/verify/format.h"
#include "vm/interpreter/frame.h"
#include "vm/loading/constraints.h"
#include "vm/loading/dispatch.h"
#include "vm/loading/initialize.h"
#include "vm/loading/layout.h"
#include "vm/loading/load.h"
#include "vm/loading/mirror.h"
#include "vm/loading/resolve.h"
#include "vm/runtime/exceptions.h"

enum { OLDEST_VERSION = 45, FIRST_WITH_PREVIEWS = 56, PREVIEW_MINOR_VERSION = 65535, MAX_DIMENSIONS = 255 };

/* A class whose supertypes are being loaded. One that turns up twice would inherit from itself. */
struct Defining {
    const struct Defining *outer;
    const Loader *loader;
    const char *name;
};

/* JVMS 4.1: a class that uses preview features runs only on the release that it was compiled for. */
static bool check_preview(Thread *thread, const ClassFile *file) {
    const char *error = "java/lang/UnsupportedClassVersionError";
    unsigned major = file->major_version, minor = file->minor_version;
    unsigned newest = jdk_newest_class_file(thread->vm->jdk);
    if (minor != PREVIEW_MINOR_VERSION) {
        return throw_new(thread, error,
                         "%s (class file version %u.%u) was compiled with an invalid non-zero minor version",
                         file->name, major, minor);
    }
    if (major != newest) {
        return throw_new(thread, error,
                         "%s (class file version %u.%u) was compiled with preview features that are "
                         "unsupported. This version of the Java Runtime only recognizes preview features for "
                         "class file version %u.%u",
                         file->name, major, minor, newest, minor);
    }
    return thread->vm->options.enables_preview ||
           throw_new(thread, error,
                     "Preview features are not enabled for %s (class file version %u.%u). Try running with "
                     "'--enable-preview'",
                     file->name, major, minor);
}

static bool check_file(Thread *thread, const Definition *definition, const ClassFile *file) {
    const JdkVersion *jdk = thread->vm->jdk;
    if (file->major_version < OLDEST_VERSION || file->major_version > jdk_newest_class_file(jdk)) {
        return throw_new(thread, "java/lang/UnsupportedClassVersionError",
                         "%s has class file version %u.%u, but JDK %d runs versions up to %u.0. Compile it "
                         "with --release %d, or name a newer JDK with --jdk.",
                         file->name, file->major_version, file->minor_version, jdk->version,
                         jdk_newest_class_file(jdk), jdk->version);
    }
    if (file->major_version >= FIRST_WITH_PREVIEWS && file->minor_version != 0 &&
        definition->loader->kind >= LOADER_APP && !check_preview(thread, file))
        return false;
    if (definition->is_hidden) return true;
    if (definition->name && !g_str_equal(definition->name, file->name)) {
        return throw_new(thread, "java/lang/NoClassDefFoundError", "%s (wrong name: %s)", definition->name,
                         file->name);
    }
    return true;
}

static bool check_supertype(Thread *thread, const Class *class, const Class *super, bool is_interface) {
    const char *error = "java/lang/IncompatibleClassChangeError";
    if (is_interface && !class_is_interface(super))
        return throw_new(thread, error, "class %s can not implement %s, because it is not an interface (%s)",
                         java_name(thread, class), java_name(thread, super), wording_of_home(thread, super));
    if (!is_interface && class_is_interface(super))
        return throw_new(thread, error, "class %s has interface %s as super class", java_name(thread, class),
                         java_name(thread, super));
    bool is_sealed = class_attribute(super, "PermittedSubclasses").rest.data;
    if (!(super->access & ACC_FINAL) &&
        (!is_sealed || class_attribute_lists(super, "PermittedSubclasses", class->name)))
        return access_check_supertype(thread, class, super);
    const char *act = super->access & ACC_FINAL   ? "inherit from final class"
                      : !is_interface             ? "inherit from sealed class"
                      : class_is_interface(class) ? "extend sealed interface"
                                                  : "implement sealed interface";
    return throw_new(thread, error, "class %s cannot %s %s", java_name(thread, class), act,
                     java_name(thread, super));
}

static Class *load_supertype(Thread *thread, Class *class, const char *name, bool is_interface) {
    for (const struct Defining *other = thread->defining; other; other = other->outer) {
        if (other->loader != class->loader || !g_str_equal(other->name, name)) continue;
        throw_new(thread, "java/lang/ClassCircularityError", "%s", name);
        return NULL;
    }
    Class *super = class_load(thread, class->loader, name);
    return super && check_supertype(thread, class, super, is_interface) ? super : NULL;
}

static bool load_supertypes(Thread *thread, Class *class) {
    const ClassFile *file = class->file;
    struct Defining defining = {thread->defining, class->loader, file->name};
    thread->defining = &defining;
    class->interface_count = file->interface_count;
    class->interfaces = ARENA_NEW(&class->loader->arena, Class *, file->interface_count);
    for (uint32_t i = 0; i < file->interface_count && !thread->exception; i++)
        class->interfaces[i] = load_supertype(thread, class, file->interfaces[i], true);
    if (file->super_name && !thread->exception)
        class->super = load_supertype(thread, class, file->super_name, false);
    thread->defining = defining.outer;
    return !thread->exception;
}

static Class *class_new(Loader *loader, const char *name, uint16_t access) {
    Class *class = ARENA_NEW(&loader->arena, Class, 1);
    *class = (Class){.loader = loader, .name = arena_strdup(&loader->arena, name), .access = access};
    return class;
}

/* Gives the class its place in metaspace, and its mirror in the heap. */
static Class *publish(Thread *thread, Class *class) {
    Vm *vm = thread->vm;
    class->id = vm->metaspace.classes->len;
    g_ptr_array_add(vm->metaspace.classes, class);
    if (class->file && !class->is_hidden)
        g_hash_table_insert(class->loader->classes, (char *)class->name, class);
    known_note_class(vm, class);
    /* Object and Class are defined before a mirror can be. Boot catches up with those. */
    return !vm->known.class_class || !vm->known.class_class->mirror || mirror_create(thread, class) ? class
                                                                                                    : NULL;
}

/* HotSpot shares the JDK's classes from an archive, so they take no metaspace. */
static bool is_counted(const Definition *definition) {
    return definition->loader->kind == LOADER_CUSTOM || !definition->source ||
           !g_str_has_prefix(definition->source, "jrt:");
}

static bool is_trusted(const Definition *definition) {
    return definition->loader->kind < LOADER_APP || !is_counted(definition) ||
           definition->loader->is_of_reflection;
}

static bool check_final_methods(Thread *thread, const Class *class) {
    for (const Member *member = class->file->methods;
         member < class->file->methods + class->file->method_count; member++) {
        const Method *inherited = class_find_method(class->super, member->name, member->descriptor);
        if (!inherited || (member->access | inherited->access) & (ACC_STATIC | ACC_PRIVATE) ||
            !(inherited->access & ACC_FINAL))
            continue;
        if (!(inherited->access & (ACC_PUBLIC | ACC_PROTECTED)) &&
            !class_in_same_package(class, inherited->holder))
            continue;
        return throw_new(thread, "java/lang/IncompatibleClassChangeError",
                         "class %s overrides final method %s.%s%s", java_name(thread, class),
                         java_name(thread, inherited->holder), member->name, member->descriptor);
    }
    return true;
}

/* A jar on the class path is a library, unless the main class or the test has come from it. */
static bool is_of_library(Vm *vm, const Definition *definition, const char *name) {
    const char *source = definition->source, *test = vm->options.test_class;
    const char **program = &vm->metaspace.program_source;
    if (definition->loader->kind != LOADER_APP || !source || !g_str_has_prefix(source, "file:")) return false;
    if (!*program && (test ? g_str_equal(name, test) : vm->phase == PHASE_LAUNCH))
        *program = arena_strdup(&definition->loader->arena, source);
    return g_str_has_suffix(source, "/") ? g_str_has_prefix(name, TEST_RUNNER_PACKAGE)
                                         : g_strcmp0(source, *program) != 0;
}

static bool is_users(Vm *vm, const Definition *definition, const char *name) {
    return definition->loader->kind >= LOADER_APP && !definition->is_generated && !definition->is_hidden &&
           is_counted(definition) && !is_of_library(vm, definition, name);
}

static Class *derive(Thread *thread, const Definition *definition, const ClassFile *file) {
    Vm *vm = thread->vm;
    const char *name = file->name;
    /* A hidden class's name must be one that no code can spell. HotSpot appends an address. */
    if (definition->is_hidden) {
        name = scope_keep(thread, g_strdup_printf("%s+0x%016x", definition->name ? definition->name : name,
                                                  vm->metaspace.classes->len));
    }
    Class *class = class_new(definition->loader, name, file->access);
    class->file = file;
    class->is_hidden = definition->is_hidden;
    class->is_user = is_users(vm, definition, name);
    class->nest_host = definition->nest_host;
    class->is_trusted = is_trusted(definition);
    if (!load_supertypes(thread, class) || (!class->is_trusted && !check_final_methods(thread, class)))
        return NULL;
    class_take_step(thread, class, STAGE_LOAD);
    if (!class->is_hidden && g_hash_table_contains(class->loader->classes, name)) {
        throw_new(thread, "java/lang/LinkageError",
                  "loader %s attempted duplicate %s definition for %s. (%s)",
                  wording_of_loader(thread, class->loader), wording_of_kind(class), java_name(thread, class),
                  wording_of_lineage(thread, class));
        return NULL;
    }
    if (!class->is_hidden && !constraints_check(thread, class->loader, class)) return NULL;
    if (is_counted(definition) && !metaspace_reserve(thread, class)) return NULL;
    members_create(vm, class);
    layout_fields(vm, class);
    dispatch_build_tables(class);
    compiler_note_class(vm, class);
    return publish(thread, class);
}

Class *class_define(Thread *thread, const Definition *definition) {
    Vm *vm = thread->vm;
    OPEN_SCOPE(thread);
    BEGIN_HOUSEKEEPING(thread);
    Error error = {0};
    bool is_from_image = definition->loader->kind == LOADER_BOOTSTRAP && !is_counted(definition);
    const char *name = is_from_image ? NULL : definition->name ? definition->name : "<Unknown>";
    const ClassFile *file =
        classfile_parse_as(definition->bytes, name, is_from_image, &definition->loader->arena, &error);
    if (!file || (!is_trusted(definition) && !verify_format(file, &error))) {
        throw_new(thread, "java/lang/ClassFormatError", "%s", (char *)scope_keep(thread, error.message));
        return NULL;
    }
    handle_new(thread,
               definition->loader->object); /* nothing else need keep it loaded until it has a class */
    Class *class = check_file(thread, definition, file) ? derive(thread, definition, file) : NULL;
    if (!class) return NULL;
    if (definition->protection_domain)
        mirror_set(vm, class, vm->jdk->protection_domain_field, *definition->protection_domain);
    if (definition->class_data) mirror_set(vm, class, "classData", *definition->class_data);
    if (log_is_on(&vm->log, "class,load", LOG_INFO)) {
        log_line(vm, "class,load", LOG_INFO, "%s source: %s", java_name(thread, class),
                 definition->source ? definition->source : class->loader->name);
    }
    return class;
}

static char *array_name(const Class *component) {
    if (component->primitive) return g_strdup_printf("[%c", component->primitive);
    return g_strdup_printf(component->element ? "[%s" : "[L%s;", component->name);
}

Class *class_array_of(Thread *thread, Class *component) {
    if (component->array_class) return component->array_class;
    if (component->primitive == 'V' || strspn(component->name, "[") == MAX_DIMENSIONS) {
        throw_new(thread, "java/lang/IllegalArgumentException", NULL);
        return NULL;
    }
    Known *known = &thread->vm->known;
    g_autofree char *name = array_name(component);
    uint16_t visibility = component->access & (ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED);
    Class *class = class_new(component->loader, name, visibility | ACC_FINAL | ACC_ABSTRACT);
    class->super = known->object;
    class->interface_count = 2;
    class->interfaces = arena_copy(&class->loader->arena, (Class *[]){known->cloneable, known->serializable},
                                   2 * sizeof(Class *));
    class->component = component;
    class->element = (char)(component->primitive ? component->primitive : 'L');
    class->element_size = (uint8_t)layout_size_of(thread->vm, class->element);
    class->instance_size = ARRAY_HEADER_SIZE;
    class->state = CLASS_INITIALIZED;
    dispatch_build_tables(class);
    component->array_class = class;
    return publish(thread, class);
}

Class *class_define_primitive(Thread *thread, char letter) {
    Class *class = class_new(thread->vm->metaspace.bootstrap, descriptor_primitive_name(letter),
                             ACC_PUBLIC | ACC_FINAL | ACC_ABSTRACT);
    class->primitive = letter;
    class->state = CLASS_INITIALIZED;
    dispatch_build_tables(class);
    return publish(thread, class);
}
