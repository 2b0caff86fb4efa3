/* The order matters throughout: each class here is used, before it could ask, by those that follow. */
#include "vm/heap/ballast.h"
#include "vm/heap/roots.h"
#include "vm/interpreter/call.h"
#include "vm/loading/define.h"
#include "vm/loading/load.h"
#include "vm/loading/mirror.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/fields.h"
#include "vm/runtime/launch.h"
#include "vm/runtime/strings.h"
#include "vm/threads/lifecycle.h"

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
    static_set(vm, vm->known.string, "COMPACT_STRINGS", slot_int(flags_is_on(vm->flags, "CompactStrings")));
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
    static_set(thread->vm, constants, "ADDRESS_SIZE0", slot_int(sizeof(void *)));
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

static bool run_phases(Thread *thread) {
    Slot status;
    return define_first_classes(thread) && make_main_thread(thread) && ready_all(thread, "Module") &&
           describe_machine(thread) && ready_all(thread, "reflect/Method ref/Finalizer ref/SoftReference") &&
           call_static(thread, NULL, "java/lang/System", "initPhase1", "()V") && prepare_errors(thread) &&
           ready_all(thread, "invoke/MethodHandle invoke/MemberName invoke/MethodHandleNatives") &&
           call_static(thread, &status, "java/lang/System", "initPhase2", "(ZZ)I", true, false) &&
           status.i == 0 && call_static(thread, NULL, "java/lang/System", "initPhase3", "()V");
}

bool boot_class_library(Thread *thread) {
    if (!run_phases(thread) || !ballast_add_for_boot(thread)) return false;
    thread->vm->heap.after_boot = heap_usage(&thread->vm->heap);
    return true;
}
