#include "vm/runtime/launch.h"

#include "classfile/reader.h"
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

typedef struct {
    bool is_static, takes_arguments;
} MainKind;

/* Other kinds than the classic one came with JDK 25, and are a preview in 21. */
static MainKind kind_of_main(Thread *thread) {
    enum { MAIN_NONSTATIC = 1, MAIN_WITHOUT_ARGUMENTS = 2 };
    const Vm *vm = thread->vm;
    const Class *launcher = class_find_in_jdk(thread, LAUNCHER);
    if (vm->jdk->has_flexible_main)
        return (MainKind){static_get(vm, launcher, "isStaticMain").i,
                          !static_get(vm, launcher, "noArgMain").i};
    int32_t type =
        class_declared_field(launcher, "mainType", "I") ? static_get(vm, launcher, "mainType").i : 0;
    return (MainKind){!(type & MAIN_NONSTATIC), !(type & MAIN_WITHOUT_ARGUMENTS)};
}

static Ref instantiate(Thread *thread, Class *class) {
    Handle object = handle_new(thread, instance_new(thread, class));
    return *object && call_special(thread, object, class, "<init>", "()V") ? *object : 0;
}

static bool run_main(Thread *thread, Class *class) {
    Vm *vm = thread->vm;
    char **texts = vm->options.arguments;
    MainKind kind = kind_of_main(thread);
    bool is_static = kind.is_static, takes_arguments = kind.takes_arguments;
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

char *launch_vm_version(const Vm *vm) {
    g_auto(Arena) arena = {0};
    g_auto(Error) error = {0};
    const ClassFile *file = classfile_parse(
        jimage_find_class(vm->metaspace.image, "java.base", "java/lang/VersionProps"), &arena, &error);
    for (uint16_t i = 0; file && i < file->field_count; i++) {
        if (!g_str_equal(file->fields[i].name, "java_runtime_version")) continue;
        Reader in = {.rest = classfile_attribute(file, file->fields[i].attributes, "ConstantValue")};
        return g_strdup(classfile_text(file, read_u2(&in), CONSTANT_STRING));
    }
    return g_strdup_printf("%d", vm->jdk->version);
}

static void print_text(Vm *vm, Stream stream, const GString *text) {
    if (text->len && !vm->options.is_quiet)
        world_write_console(vm, stream, (Bytes){(uint8_t *)text->str, text->len});
}

/* -XshowSettings is the work of the JDK's launcher. */
static bool show_settings(Thread *thread) {
    const VmOptions *options = &thread->vm->options;
    const char *option = NULL;
    for (char **flag = options->flags; flag && *flag; flag++)
        if (g_str_has_prefix(*flag, "-XshowSettings")) option = *flag;
    if (!option || options->is_quiet) return true;
    OPEN_SCOPE(thread);
    Handle text = handle_new(thread, string_from_outside(thread, option));
    bool has_stack_size = flags_value(thread->vm->flags, "ThreadStackSize")->is_given;
    return *text && call_static(thread, NULL, LAUNCHER, "showSettings", "(ZLjava/lang/String;JJJ)V", true,
                                text, (int64_t)options->heap.initial_size, (int64_t)options->heap.max_size,
                                (int64_t)(has_stack_size ? options->stack_size : 0));
}

void launch_program(Thread *thread) {
    Vm *vm = thread->vm;
    BEGIN_HOUSEKEEPING(thread);
    print_text(vm, STREAM_ERR, vm->flags->warnings);
    gc_log_start(vm);
    print_text(vm, STREAM_OUT, vm->flags->report);
    if (!boot_class_library(thread)) give_up(thread, "Error occurred during initialization of VM");
    vm->phase = PHASE_LAUNCH;
    Class *class = load_main_class(thread);
    if (!class) give_up(thread, "Error: the main class cannot be loaded");
    g_string_truncate(vm->failure, 0);
    scheduler_yield(thread, TURN_YIELDS); /* the JDK's own threads run until they wait */
    vm->phase = PHASE_PROGRAM;
    if (!show_settings(thread)) thread->exception = 0;
    compiler_start(vm);
    if (!run_main(thread, class)) vm->end.exit_status = 1;
    thread_end(thread);
}
