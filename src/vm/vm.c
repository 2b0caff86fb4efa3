#include "classfile/reader.h"
#include "vm/flags/ergonomics.h"
#include "vm/gc/collector.h"
#include "vm/interpreter/frame.h"
#include "vm/runtime/launch.h"
#include "vm/schedule/control.h"
#include "vm/threads/thread.h"

VmOptions vm_default_options(void) {
    enum { DEFAULT_MAX_OBJECTS = 1000000 };
    VmOptions options = {.class_path = ".",
                         .max_objects = DEFAULT_MAX_OBJECTS,
                         .max_steps = UINT64_MAX,
                         .heap.collector = collector_default(),
                         .input = STDIN_FILENO};
    g_auto(Error) error = {0};
    g_autoptr(Flags) flags = flags_read(NULL, NULL, ANY_JDK, &error);
    ergonomics_apply(flags, &options);
    return options;
}

static bool identify_jdk(Vm *vm, Error *error) {
    enum { MAGIC_AND_MINOR_VERSION = 6 };
    Reader object = {.rest = jimage_find_class(vm->metaspace.image, "java.base", "java/lang/Object")};
    read_bytes(&object, MAGIC_AND_MINOR_VERSION);
    vm->jdk = jdk_version_of(read_u2(&object));
    return vm->jdk ||
           error_set(error,
                     _("The classes in %s are not those of JDK 17, 21 or 25. Name one of these with --jdk."),
                     vm->options.java_home);
}

Vm *vm_new(const VmOptions *options, Channel *channel, Error *error) {
    Vm *vm = g_new0(Vm, 1);
    vm->options = *options;
    vm->failure = g_string_new(NULL);
    tracer_init(&vm->tracer, channel);
    scheduler_init(&vm->scheduler);
    identities_init(&vm->identities);
    string_pool_init(&vm->string_pool);
    outside_init(&vm->outside, options->input);
    os_init(vm);
    native_memory_init(&vm->native_memory);
    if (metaspace_init(&vm->metaspace, options, error) && identify_jdk(vm, error))
        vm->flags = ergonomics_settle(&vm->options, vm->jdk->version, error);
    if (options->schedule) vm->options.compiler.is_mixed = false; /* which would hide scheduling points */
    if (vm->flags && log_open(vm, error) && heap_init(&vm->heap, &vm->options.heap, error)) return vm;
    vm_free(vm);
    return NULL;
}

void vm_free(Vm *vm) {
    if (!vm) return;
    memory_clear(vm);
    scheduler_clear(&vm->scheduler);
    log_close(&vm->log);
    flags_free(vm->flags);
    native_memory_clear(&vm->native_memory);
    outside_clear(&vm->outside);
    os_clear(&vm->os);
    string_pool_clear(&vm->string_pool);
    identities_clear(&vm->identities);
    heap_clear(&vm->heap);
    metaspace_clear(&vm->metaspace);
    compiler_clear(&vm->compiler);
    tracer_clear(&vm->tracer);
    g_string_free(vm->failure, TRUE);
    g_free(vm);
}

void vm_end(Vm *vm, EndReason reason, int32_t exit_status) {
    if (vm->has_ended) return;
    vm->has_ended = true;
    vm->end = (EndEvent){vm->tracer.step_count, vm->phase < PHASE_PROGRAM ? END_FAILED : reason, exit_status,
                         tracer_next_object(vm)};
    g_string_truncate(vm->failure, strlen(g_strchomp(vm->failure->str)));
    if (strstr(vm->failure->str, "ClassNotFoundException")) {
        g_string_append_printf(
            vm->failure,
            _("\nThe class path is '%s'. Check the name, or give the folder or jar of the class with -cp."),
            vm->options.class_path);
    }
    if (vm->end.reason == END_FINISHED || vm->end.reason == END_EXITED) gc_log_exit(vm);
    if (!vm->options.is_searched) outside_finish(vm);
    tracer_finish(vm);
}

void vm_halt(Thread *thread, EndReason reason, int32_t exit_status) {
    if (reason == END_FINISHED || reason == END_EXITED) control_before_exit(thread);
    tracer_note_stale(thread);
    vm_end(thread->vm, reason, exit_status);
    fiber_leave(thread->fiber);
    g_assert_not_reached();
}

EndEvent vm_run(Vm *vm, Error *error) {
    if (launch_new_main_thread(vm, launch_program)) scheduler_run(vm);
    if (vm->end.reason == END_FAILED) error_set(error, "%s", vm->failure->str);
    return vm->end;
}

bool vm_has_only_idle_threads(const Vm *vm) {
    for (const GList *link = vm->scheduler.threads.head; link; link = link->next) {
        const Thread *thread = link->data;
        if (!thread->is_daemon && !thread_is_idle(thread)) return false;
    }
    return true;
}

char **vm_thread_names(Vm *vm) {
    GPtrArray *names = g_ptr_array_new();
    for (const GList *link = vm->scheduler.threads.head; link; link = link->next) {
        const Thread *thread = link->data;
        if (!thread->is_system) g_ptr_array_add(names, thread_name(thread));
    }
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(names, false);
}
