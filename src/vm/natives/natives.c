#include "vm/natives/natives.h"

#include "vm/gc/collector.h"
#include "vm/natives/strict_math.h"
#include "vm/natives/tables.h"
#include "vm/natives/unsupported.h"

#define AS_ROW(class_name, table) {class_name, table},
static const struct {
    const char *class_name;
    const Native *natives;
} tables[] = {NATIVE_TABLES(AS_ROW)};

bool native_nothing(G_GNUC_UNUSED NativeCall *call) {
    return true;
}

bool native_true(NativeCall *call) {
    return return_int(call, true);
}

bool native_minus_one(NativeCall *call) {
    return return_long(call, -1);
}

bool native_release_resource(NativeCall *call) {
    native_memory_release(call->vm, call->args[0].bits, MEMORY_OF_VM);
    return true;
}

static NativeFunction *find_row(const char *class_name, const char *signature) {
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        if (!g_str_equal(tables[i].class_name, class_name)) continue;
        for (const Native *native = tables[i].natives; native->signature; native++) {
            if (g_str_equal(native->signature, signature)) return native->function;
        }
    }
    return NULL;
}

NativeFunction *natives_look_up(const char *class_name, const char *name, const char *descriptor) {
    g_autofree char *signature = g_strconcat(name, descriptor, NULL);
    NativeFunction *function = find_row(class_name, signature);
    if (!function && g_str_has_suffix(name, "0")) {
        g_autofree char *former = g_strdup_printf("%.*s%s", (int)strlen(name) - 1, name, descriptor);
        function = find_row(class_name, former);
    }
    if (function) return function;
    /* With these the JDK's C code would look up its fields and register its functions. Ours needs neither. */
    static const char *const preparations[] = {"registerNatives()V", "initIDs()V", "initNative()V", NULL};
    return g_strv_contains(preparations, signature) ? native_nothing : NULL;
}

/* Whether a row for a method that has bytecode counts. */
static bool may_be_replaced(const Vm *vm, const Method *method) {
    static const char *const classes[] = {"java/awt/GraphicsEnvironment", "java/lang/Math",
                                          "sun/management/VMManagementImpl", NULL};
    return g_strv_contains(classes, method->holder->name) &&
           (vm->jdk->has_tanh_and_cbrt ||
            !(g_str_equal(method->name, "tanh") || g_str_equal(method->name, "cbrt")));
}

NativeFunction *natives_find(const Vm *vm, const Method *method) {
    const Class *class = method->holder;
    if (class->loader->kind != LOADER_BOOTSTRAP ||
        !(method->access & ACC_NATIVE || may_be_replaced(vm, method)))
        return NULL;
    if (g_str_equal(class->name, "java/lang/StrictMath") && !strict_math_open(vm->options.java_home))
        return NULL;
    return natives_look_up(class->name, method->name, method->descriptor);
}

bool natives_only_computes(const Method *method) {
    static const char *const classes[] = {"java/lang/Math", "java/lang/StrictMath", "java/lang/Float",
                                          "java/lang/Double", NULL};
    return method->native && g_strv_contains(classes, method->holder->name);
}

static bool call_in_scope(NativeCall *call) {
    Thread *thread = call->thread;
    const Method *method = call->method;
    OPEN_SCOPE(thread);
    return method->native ? method->native(call) : throw_missing_native(thread, method);
}

bool natives_run(Thread *thread, Slot *result) {
    gc_catch_up(thread);
    NativeCall call = {thread, thread->vm, thread->frame->method, thread->frame->locals, {0}};
    bool has_worked = call_in_scope(&call);
    *result = call.result;
    return frame_leave(thread) && has_worked;
}
