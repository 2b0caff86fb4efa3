#include "vm/loading/delegation.h"

#include "vm/heap/object.h"
#include "vm/interpreter/frame.h"
#include "vm/runtime/strings.h"

bool delegation_watches(const Method *method) {
    const char *class = method->holder->name;
    /* Its final namesake only calls this one. */
    if (g_str_equal(class, "jdk/internal/loader/BuiltinClassLoader"))
        return g_str_equal(method->name, "loadClassOrNull") && !(method->access & ACC_FINAL);
    return g_str_equal(class, "java/lang/ClassLoader") &&
           (g_str_equal(method->name, "findBootstrapClassOrNull") ||
            (g_str_equal(method->name, "loadClass") && method->access & ACC_PROTECTED));
}

/* These take no steps: the JDK's loaders do not pass them from parent to parent, but to their module's
 * loader. */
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
