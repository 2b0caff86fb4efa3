#include "vm/runtime/launch.h"

#include "vm/heap/allocate.h"
#include "vm/heap/gc_log.h"
#include "vm/interpreter/call.h"
#include "vm/loading/dispatch.h"
#include "vm/loading/initialize.h"
#include "vm/loading/load.h"
#include "vm/loading/mirror.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/fields.h"
#include "vm/runtime/strings.h"
#include "vm/threads/lifecycle.h"

#define LAUNCHER "sun/launcher/LauncherHelper"
enum { LAUNCH_CLASS = 1, LAUNCH_JAR = 2 };

G_GNUC_NORETURN static void give_up(Thread *thread, const char *summary) {
    Vm *vm = thread->vm;
    g_string_append(vm->failure, summary);
    for (Ref error = thread->exception, last = 0; error && error != last;
         last = error, error = field_get(vm, error, "cause").ref) {
        const char *message = string_for_outside(thread, field_get(vm, error, "detailMessage").ref);
        g_string_append_printf(vm->failure, "\n%s: %s", java_name(thread, class_of(vm, error)),
                               message ? message : "");
    }
    vm_halt(thread, END_FAILED, 1);
}

/* The JDK's launcher explains a missing class or a missing main in its familiar words, and exits. */
static Class *load_main_class(Thread *thread) {
    const VmOptions *options = &thread->vm->options;
    OPEN_SCOPE(thread);
    Handle what = handle_new(
        thread, string_from_outside(thread, options->main_class ? options->main_class : options->class_path));
    Slot mirror;
    bool is_found = *what && call_static(thread, &mirror, LAUNCHER, "checkAndLoadMain",
                                         "(ZILjava/lang/String;)Ljava/lang/Class;", true,
                                         options->main_class ? LAUNCH_CLASS : LAUNCH_JAR, what);
    return is_found ? mirror_class(thread->vm, mirror.ref) : NULL;
}

static bool launcher_says(Thread *thread, const char *flag) {
    const Class *launcher = class_find_in_jdk(thread, LAUNCHER);
    return static_get(thread->vm, launcher, flag).i;
}

static Ref instantiate(Thread *thread, Class *class) {
    Handle object = handle_new(thread, instance_new(thread, class));
    return *object && call_special(thread, object, class, "<init>", "()V") ? *object : 0;
}

static bool run_main(Thread *thread, Class *class) {
    Vm *vm = thread->vm;
    char **texts = vm->options.arguments;
    bool is_static = !vm->jdk->has_flexible_main || launcher_says(thread, "isStaticMain");
    bool takes_arguments = !vm->jdk->has_flexible_main || !launcher_says(thread, "noArgMain");
    OPEN_SCOPE(thread);
    BEGIN_MODE(thread, MODE_FOLDED);
    Handle array =
        handle_new(thread, takes_arguments ? string_array_from_outside(thread, (const char *const *)texts,
                                                                       texts ? g_strv_length(texts) : 0)
                                           : 0);
    if (thread->exception || !class_initialize(thread, class)) return false;
    Ref receiver = is_static ? 0 : instantiate(thread, class);
    if (thread->exception) return false;
    /* From here on only main's own slot keeps the arguments alive. */
    Slot slots[] = {slot_ref(receiver), slot_ref(*array)};
    *array = 0;
    return call_method(thread,
                       class_find_method(class, "main", takes_arguments ? "([Ljava/lang/String;)V" : "()V"),
                       slots + is_static, NULL);
}

void launch_program(Thread *thread) {
    Vm *vm = thread->vm;
    BEGIN_HOUSEKEEPING(thread);
    gc_log_start(vm);
    if (!boot_class_library(thread)) give_up(thread, "Error occurred during initialization of VM");
    vm->phase = PHASE_LAUNCH;
    Class *class = load_main_class(thread);
    if (!class) give_up(thread, "Error: the main class cannot be loaded");
    g_string_truncate(vm->failure, 0);
    scheduler_yield(thread, TURN_YIELDS); /* the JDK's own threads run until they wait */
    vm->phase = PHASE_PROGRAM;
    compiler_start(vm);
    if (!run_main(thread, class)) vm->end.exit_status = 1;
    thread_end(thread);
}
