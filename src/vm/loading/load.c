#include "vm/loading/load.h"

#include "vm/heap/roots.h"
#include "vm/interpreter/call.h"
#include "vm/loading/constraints.h"
#include "vm/loading/define.h"
#include "vm/loading/initialize.h"
#include "vm/loading/mirror.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/strings.h"

Class *class_find_in_jdk(Thread *thread, const char *name) {
    Metaspace *metaspace = &thread->vm->metaspace;
    Class *class = g_hash_table_lookup(metaspace->bootstrap->classes, name);
    if (class) return class;
    const Module *module = loader_module_of(metaspace->bootstrap, name);
    const char *module_name = module ? module->name : "java.base";
    Bytes bytes = jimage_find_class(metaspace->image, module_name, name);
    if (!bytes.data) return NULL;
    OPEN_SCOPE(thread);
    const char *source = scope_keep(thread, g_strconcat("jrt:/", module_name, NULL));
    return class_define(
        thread,
        &(Definition){.loader = metaspace->bootstrap, .name = name, .bytes = bytes, .source = source});
}

static Class *ask_java_loader(Thread *thread, Loader *loader, const char *name) {
    OPEN_SCOPE(thread);
    BEGIN_HOUSEKEEPING(thread);
    Handle java_name =
        handle_new(thread, string_new(thread, scope_keep(thread, g_strdelimit(g_strdup(name), "/", '.'))));
    Slot mirror;
    if (!*java_name || !call_virtual(thread, &mirror, &loader->object, "loadClass",
                                     "(Ljava/lang/String;)Ljava/lang/Class;", java_name))
        return NULL;
    Class *class = mirror.ref ? mirror_class(thread->vm, mirror.ref) : NULL;
    if (!class || !g_str_equal(class->name, name)) return NULL;
    if (!constraints_check(thread, loader, class)) return NULL;
    /* What a loader has found, it will find again, so the loader that defined it has to live as long. */
    if (class->loader != loader && class->loader->kind == LOADER_CUSTOM)
        roots_add(thread->vm, loader, ARENA_NEW(&loader->arena, Ref, 1), class->mirror);
    g_hash_table_insert(loader->classes, (char *)class->name, class);
    return class;
}

static Class *find_type(Thread *thread, Loader *loader, const char *type) {
    if (*type == '[') {
        Class *component = find_type(thread, loader, type + 1);
        return component ? class_array_of(thread, component) : NULL;
    }
    if (*type != 'L') return known_primitive(thread->vm, *type);
    OPEN_SCOPE(thread);
    return class_find(thread, loader, scope_keep(thread, g_strndup(type + 1, strcspn(type + 1, ";"))));
}

Class *class_find(Thread *thread, Loader *loader, const char *name) {
    Class *class = g_hash_table_lookup(loader->classes, name);
    if (class) return class;
    if (*name == '[') {
        class = descriptor_is_field(name) ? find_type(thread, loader, name) : NULL;
    } else {
        class = loader->object ? ask_java_loader(thread, loader, name) : class_find_in_jdk(thread, name);
    }
    if (!class && !thread->exception) throw_new(thread, "java/lang/ClassNotFoundException", "%s", name);
    return class;
}

static Class *require_found(Thread *thread, Class *class, const char *name, size_t length) {
    if (!class && exception_is(thread, "java/lang/ClassNotFoundException"))
        throw_caused(thread, "java/lang/NoClassDefFoundError", "%.*s", (int)length, name);
    return class;
}

Class *class_load(Thread *thread, Loader *loader, const char *name) {
    return require_found(thread, class_find(thread, loader, name), name, strlen(name));
}

Class *class_load_type(Thread *thread, Loader *loader, const char *type) {
    size_t length = (size_t)(descriptor_next(type) - type);
    Class *class = find_type(thread, loader, type);
    return *type == 'L' ? require_found(thread, class, type + 1, length - 2)
                        : require_found(thread, class, type, length);
}

Class *class_ready(Thread *thread, const char *name) {
    Class *class = class_load(thread, thread->vm->metaspace.bootstrap, name);
    return class && class_initialize(thread, class) ? class : NULL;
}

/* ---- Delegation ---- */

bool delegation_watches(const Method *method) {
    const char *class = method->holder->name;
    /* Its final namesake only calls this one. */
    if (g_str_equal(class, "jdk/internal/loader/BuiltinClassLoader"))
        return g_str_equal(method->name, "loadClassOrNull") && !(method->access & ACC_FINAL);
    return g_str_equal(class, "java/lang/ClassLoader") &&
           (g_str_equal(method->name, "findBootstrapClassOrNull") ||
            (g_str_equal(method->name, "loadClass") && method->access & ACC_PROTECTED));
}

/* These take no steps: the JDK's loaders pass them to their module's loader, not to a parent. */
static bool is_of_jdk(const Vm *vm, const char *name) {
    for (LoaderId id = 1; id < vm->metaspace.loaders->len; id++) {
        const Loader *loader = vm->metaspace.loaders->pdata[id];
        if (loader && loader->kind == LOADER_CUSTOM) break; /* the JDK's three come first */
        if (loader && loader_module_of(loader, name)) return true;
    }
    return g_str_has_prefix(name, "java/") || g_str_has_prefix(name, "jdk/") ||
           g_str_has_prefix(name, "sun/");
}

static void take_step(Thread *thread, ClassStage stage) {
    Vm *vm = thread->vm;
    const Frame *frame = thread->frame;
    bool is_bootstrap = frame->method->access & ACC_STATIC;
    Ref name_string = frame->locals[!is_bootstrap].ref;
    if (!vm->tracer.has_begun || !name_string) return;
    OPEN_SCOPE(thread);
    char *name = string_text(thread, name_string);
    if (is_of_jdk(vm, g_strdelimit(name, ".", '/'))) return;
    const Loader *loader = loader_of(vm, is_bootstrap ? 0 : frame->locals[0].ref);
    /* One that has got the class from another loader before answers from memory, and asks nobody. */
    const Class *known = g_hash_table_lookup(loader->classes, name);
    if (known && known->loader != loader) return;
    step_take_for_class(thread, (ClassStageEvent){.stage = stage, .loader = loader->id},
                        g_strdelimit(name, "/", '.'));
}

void delegation_note_request(Thread *thread) {
    take_step(thread, STAGE_ASK);
}

void delegation_note_answer(Thread *thread) {
    if (thread->exception || !thread->frame->top[-1].ref) take_step(thread, STAGE_MISS);
}

/* ---- The size of a class file ---- */

bool size_limit_check_class(Thread *thread, const char *name, size_t size) {
    return size <= LARGEST_CLASS_FILE || throw_new(thread, "java/lang/ClassFormatError",
                                                   "The class file of %s is larger than %zu MB, which is "
                                                   "jvmscope's limit. Compile it again, or split the class.",
                                                   name ? name : "a class", LARGEST_CLASS_FILE / MB);
}

static bool reads_class_file(const Method *method) {
    return g_str_equal(method->name, "defineClass") &&
           g_str_has_prefix(method->descriptor, "(Ljava/lang/String;Ljdk/internal/loader/Resource;)");
}

bool size_limit_check_array(Thread *thread, size_t length) {
    if (length <= LARGEST_CLASS_FILE) return true;
    const Frame *frame = thread->frame;
    while (frame->method && frame->mode == MODE_HOUSEKEEPING && !reads_class_file(frame->method))
        frame = frame->caller;
    if (!frame->method || frame->method->holder->is_user || !reads_class_file(frame->method)) return true;
    OPEN_SCOPE(thread);
    return size_limit_check_class(thread, string_text(thread, frame->locals[1].ref), length);
}
