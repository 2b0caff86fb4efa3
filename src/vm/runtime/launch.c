#include "vm/runtime/launch.h"

#include "vm/gc/collector.h"
#include "vm/heap/allocate.h"
#include "vm/heap/roots.h"
#include "vm/interpreter/call.h"
#include "vm/loading/define.h"
#include "vm/loading/dispatch.h"
#include "vm/loading/initialize.h"
#include "vm/loading/load.h"
#include "vm/loading/mirror.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/fields.h"
#include "vm/runtime/strings.h"
#include "vm/schedule/control.h"
#include "vm/threads/lifecycle.h"

/* ---- Booting the class library ---- */

/* The order matters throughout: each class here is used, before it could ask, by those that follow. */

enum { PAGE_SIZE = 4096 };

/* Names are separated by spaces, and are those of classes in java.lang or below it. */
static bool ready_all(Thread *thread, const char *names) {
    OPEN_SCOPE(thread);
    for (const char *name = names; *name; name += strspn(name, " ")) {
        int length = (int)strcspn(name, " ");
        if (!class_ready(thread, scope_keep(thread, g_strdup_printf("java/lang/%.*s", length, name))))
            return false;
        name += length;
    }
    return true;
}

/* A mirror is an instance of Class, so the classes that Class itself needs get theirs late. */
static bool define_first_classes(Thread *thread) {
    Vm *vm = thread->vm;
    Loader *bootstrap = vm->metaspace.bootstrap;
    if (!class_load(thread, bootstrap, "java/lang/Class") ||
        !class_load(thread, bootstrap, "java/lang/Cloneable"))
        return false;
    for (ClassId id = 1; id < vm->metaspace.classes->len; id++) {
        if (!mirror_create(thread, class_by_id(vm, id))) return false;
    }
    for (const char *letter = PRIMITIVE_LETTERS; *letter; letter++) {
        Class *primitive = class_define_primitive(thread, *letter);
        if (!primitive || (*letter != 'V' && !class_array_of(thread, primitive))) return false;
    }
    if (!class_array_of(thread, vm->known.object)) return false;
    vm->heap.has_array_classes = true;
    if (!ready_all(thread, "String")) return false;
    static_set(vm, vm->known.string, "COMPACT_STRINGS", slot_int(vm->options.has_compact_strings));
    return ready_all(thread, "System Class ThreadGroup");
}

static bool make_main_thread(Thread *thread) {
    Vm *vm = thread->vm;
    OPEN_SCOPE(thread);
    Handle system = handle_new(thread, call_new(thread, "java/lang/ThreadGroup", "()V"));
    Handle name = handle_new(thread, *system ? string_new(thread, "main") : 0);
    Ref group = *name ? call_new(thread, "java/lang/ThreadGroup",
                                 "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V", system, name)
                      : 0;
    if (!group) return false;
    roots_add(vm, NULL, &vm->known.main_group, group);
    return thread_attach(thread, &vm->known.main_group, "main");
}

static bool describe_machine(Thread *thread) {
    Class *constants = class_ready(thread, "jdk/internal/misc/UnsafeConstants");
    if (!constants) return false;
    static_set(thread->vm, constants, "ADDRESS_SIZE0", slot_int(sizeof(NativeAddress)));
    static_set(thread->vm, constants, "PAGE_SIZE", slot_int(PAGE_SIZE));
    static_set(thread->vm, constants, "UNALIGNED_ACCESS", slot_int(true));
    return true;
}

/* These must not have to be initialised at the moment when stack or heap has run out. */
static bool prepare_errors(Thread *thread) {
    if (!ready_all(thread, "StackOverflowError NullPointerException ClassCastException ArrayStoreException "
                           "ArithmeticException IllegalMonitorStateException"))
        return false;
    Ref error = call_new(thread, "java/lang/OutOfMemoryError", "()V");
    if (error) roots_add(thread->vm, NULL, &thread->vm->known.out_of_memory, error);
    return error;
}

static bool boot_class_library(Thread *thread) {
    Slot status;
    return define_first_classes(thread) && make_main_thread(thread) && ready_all(thread, "Module") &&
           describe_machine(thread) && ready_all(thread, "reflect/Method ref/Finalizer ref/SoftReference") &&
           call_static(thread, NULL, "java/lang/System", "initPhase1", "()V") && prepare_errors(thread) &&
           ready_all(thread, "invoke/MethodHandle invoke/MemberName invoke/MethodHandleNatives") &&
           call_static(thread, &status, "java/lang/System", "initPhase2", "(ZZ)I", true, false) &&
           status.i == 0 && call_static(thread, NULL, "java/lang/System", "initPhase3", "()V") &&
           ballast_add_for_boot(thread);
}

/* ---- Running main ---- */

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
    BEGIN_MODE(thread, vm->options.test_class ? MODE_HOUSEKEEPING : MODE_FOLDED);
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
        os_write_console(vm, stream, (Bytes){(uint8_t *)text->str, text->len});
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

Class *launch_prepare(Thread *thread) {
    Vm *vm = thread->vm;
    BEGIN_HOUSEKEEPING(thread);
    print_text(vm, STREAM_ERR, vm->flags->warnings);
    gc_log_start(vm);
    print_text(vm, STREAM_OUT, vm->flags->report);
    if (!boot_class_library(thread)) give_up(thread, "Error occurred during initialization of VM");
    vm->heap.after_boot = heap_usage(&vm->heap);
    vm->phase = PHASE_LAUNCH;
    Class *class = load_main_class(thread);
    if (!class) give_up(thread, "Error: the main class cannot be loaded");
    g_string_truncate(vm->failure, 0);
    scheduler_yield(thread, TURN_YIELDS); /* the JDK's own threads run until they wait */
    vm->phase = PHASE_PROGRAM;
    return class;
}

void launch_main(Thread *thread, Class *class) {
    Vm *vm = thread->vm;
    BEGIN_HOUSEKEEPING(thread);
    if (!show_settings(thread)) thread->exception = 0;
    compiler_start(vm);
    if (!run_main(thread, class)) vm->end.exit_status = 1;
    thread_end(thread);
}

void launch_program(Thread *thread) {
    Class *class = launch_prepare(thread);
    if (thread->vm->options.schedule) control_start(thread, NULL);
    launch_main(thread, class);
}

Thread *launch_new_main_thread(Vm *vm, void (*body)(Thread *thread)) {
    Thread *thread = thread_new(vm, vm->options.stack_size, false, false, body);
    if (thread) return thread;
    g_string_assign(vm->failure,
                    _("The system has no room for the main thread's stack. Choose a smaller -Xss."));
    vm_end(vm, END_FAILED, 1);
    return NULL;
}
