#include "vm/runtime/exceptions.h"

#include "vm/dump/heap_dump.h"
#include "vm/gc/collector.h"
#include "vm/interpreter/call.h"
#include "vm/runtime/fields.h"
#include "vm/runtime/strings.h"

enum { ERRORS_WITH_A_TRACE = 2 };

bool throw_object(Thread *thread, Ref throwable) {
    if (throwable) thread->exception = throwable;
    gc_catch_up(thread);
    return false;
}

Ref exception_take(Thread *thread) {
    Ref exception = thread->exception;
    thread->exception = 0;
    return exception;
}

bool exception_is(const Thread *thread, const char *class_name) {
    const Class *class = g_hash_table_lookup(thread->vm->metaspace.bootstrap->classes, class_name);
    return thread->exception && class && class_extends(class_of(thread->vm, thread->exception), class);
}

G_GNUC_PRINTF(4, 0)
static bool throw_formatted(Thread *thread, const char *class_name, Ref cause_ref, const char *format,
                            va_list values) {
    Vm *vm = thread->vm;
    OPEN_SCOPE(thread);
    const char *text = format ? scope_keep(thread, g_strdup_vprintf(format, values)) : NULL;
    if (!thread->object) {
        /* Too early in the boot to make an exception. */
        g_string_append_printf(vm->failure, "%s: %s", class_name, text ? text : "");
        vm_halt(thread, END_FAILED, 1);
    }
    Handle cause = handle_new(thread, cause_ref);
    thread->exception = 0;
    Handle message = handle_new(thread, text ? string_new(thread, text) : 0);
    if (thread->exception) return false;
    Ref exception = text ? call_new(thread, class_name, "(Ljava/lang/String;)V", message)
                         : call_new(thread, class_name, "()V");
    if (exception && *cause) field_set(vm, exception, "cause", slot_ref(*cause));
    return throw_object(thread, exception);
}

bool throw_new(Thread *thread, const char *class_name, const char *format, ...) {
    va_list values;
    va_start(values, format);
    throw_formatted(thread, class_name, 0, format, values);
    va_end(values);
    return false;
}

bool throw_caused(Thread *thread, const char *class_name, const char *format, ...) {
    va_list values;
    va_start(values, format);
    throw_formatted(thread, class_name, thread->exception, format, values);
    va_end(values);
    return false;
}

bool throw_null_pointer(Thread *thread) {
    return throw_new(thread, "java/lang/NullPointerException", NULL);
}

bool throw_array_index(Thread *thread, int32_t index, int32_t length) {
    return throw_new(thread, "java/lang/ArrayIndexOutOfBoundsException",
                     "Index %d out of bounds for length %d", index, length);
}

bool throw_array_store(Thread *thread, const Class *class) {
    OPEN_SCOPE(thread);
    return throw_new(thread, "java/lang/ArrayStoreException", "%s", java_name(thread, class));
}

bool throw_missing_field(Thread *thread, const Class *class, MemberRef field) {
    if (!thread->vm->jdk->names_missing_field)
        return throw_new(thread, "java/lang/NoSuchFieldError", "%s", field.name);
    OPEN_SCOPE(thread);
    GString *type = g_string_new(NULL);
    descriptor_append_type(type, field.descriptor, true);
    return throw_new(thread, "java/lang/NoSuchFieldError", "Class %s does not have member field '%s %s'",
                     java_name(thread, class), (char *)scope_keep(thread, g_string_free(type, FALSE)),
                     field.name);
}

bool throw_wrong_staticness(Thread *thread, const Method *method) {
    OPEN_SCOPE(thread);
    return throw_new(thread, "java/lang/IncompatibleClassChangeError",
                     method->access & ACC_STATIC ? "Expecting non-static method '%s'"
                                                 : "Expected static method '%s'",
                     java_signature(thread, method->holder, method->name, method->descriptor));
}

bool throw_class_cast(Thread *thread, const Class *class, const Class *target) {
    OPEN_SCOPE(thread);
    return throw_new(thread, "java/lang/ClassCastException", "class %s cannot be cast to class %s (%s)",
                     java_name(thread, class), java_name(thread, target),
                     wording_of_homes(thread, class, target));
}

/* Making the error takes frames too, so the stack's reserve is opened for the while. */
bool throw_stack_overflow(Thread *thread) {
    if (thread->is_in_reserve) return throw_object(thread, thread->vm->known.out_of_memory);
    thread_use_reserve(thread, true);
    throw_new(thread, "java/lang/StackOverflowError", NULL);
    thread_use_reserve(thread, false);
    return false;
}

/* -XX:+ExitOnOutOfMemoryError: no handler runs, nor any shutdown hook, and the log just stops. */
G_GNUC_NORETURN static void exit_for_lack_of_memory(Thread *thread, const char *message) {
    enum { STATUS = 3 };
    char line[2 * KB];
    g_snprintf(line, sizeof line, "Terminating due to java.lang.OutOfMemoryError: %s\n", message);
    os_write_console(thread->vm, STREAM_OUT, (Bytes){(uint8_t *)line, strlen(line)});
    log_disable(&thread->vm->log);
    vm_halt(thread, END_EXITED, STATUS);
}

/* The heap is full, so the error goes to the runtime region. HotSpot makes its errors beforehand, and has
 * room for a stack trace in only the first few. */
bool throw_out_of_memory(Thread *thread, const char *message) {
    bool is_about_threads = strstr(message, "native thread");
    if (!is_about_threads) heap_dump_on_out_of_memory(thread, message);
    if (!is_about_threads && flags_is_on(thread->vm->flags, "ExitOnOutOfMemoryError"))
        exit_for_lack_of_memory(thread, message);
    if (thread->is_out_of_memory) return throw_object(thread, thread->vm->known.out_of_memory);
    BEGIN_HOUSEKEEPING(thread);
    thread->is_out_of_memory = true;
    throw_new(thread, "java/lang/OutOfMemoryError", "%s", message);
    thread->is_out_of_memory = false;
    Vm *vm = thread->vm;
    if (++vm->heap.traced_errors > ERRORS_WITH_A_TRACE) {
        field_set(vm, thread->exception, "backtrace", slot_ref(0));
        field_set(vm, thread->exception, "depth", slot_int(0));
    }
    return false;
}

const char *java_name(Thread *thread, const Class *class) {
    return scope_keep(thread, class_java_name(class));
}

const char *java_signature(Thread *thread, const Class *holder, const char *name, const char *descriptor) {
    GString *text = g_string_new(NULL);
    descriptor_append_type(text, descriptor_result(descriptor), true);
    g_string_append_printf(text, " %s%s%s(", holder ? java_name(thread, holder) : "", holder ? "." : "",
                           name);
    descriptor_append_parameters(text, descriptor, true);
    g_string_append_c(text, ')');
    return scope_keep(thread, g_string_free(text, FALSE));
}

/* ---- Phrases ---- */

const char *wording_of_kind(const Class *class) {
    return class_is_interface(class)      ? "interface"
           : class->access & ACC_ABSTRACT ? "abstract class"
                                          : "class";
}

const char *wording_of_loader(Thread *thread, const Loader *loader) {
    return loader->object ? string_text(thread, field_get(thread->vm, loader->object, "nameAndId").ref)
                          : "'bootstrap'";
}

/* The versions of the JDK's own modules go without saying. */
static const char *place_of(Thread *thread, const Class *class) {
    const Module *module = class_module(class);
    const char *loader = wording_of_loader(thread, class->loader);
    if (!module) return scope_keep(thread, g_strconcat("unnamed module of loader ", loader, NULL));
    bool has_version = module->version && class->loader->kind == LOADER_CUSTOM;
    return scope_keep(thread,
                      g_strdup_printf("module %s%s%s of loader %s", module->name, has_version ? "@" : "",
                                      has_version ? module->version : "", loader));
}

const char *wording_of_home(Thread *thread, const Class *class) {
    return scope_keep(thread,
                      g_strconcat(java_name(thread, class), " is in ", place_of(thread, class), NULL));
}

const char *wording_of_lineage(Thread *thread, const Class *class) {
    const char *home = wording_of_home(thread, class);
    if (class->loader->kind != LOADER_CUSTOM) return home;
    const Loader *parent = loader_of(thread->vm, field_get(thread->vm, class->loader->object, "parent").ref);
    return scope_keep(thread, g_strconcat(home, ", parent loader ", wording_of_loader(thread, parent), NULL));
}

const char *wording_of_homes(Thread *thread, const Class *a, const Class *b) {
    if (a->loader != b->loader || class_module(a) != class_module(b))
        return scope_keep(thread,
                          g_strconcat(wording_of_home(thread, a), "; ", wording_of_home(thread, b), NULL));
    return scope_keep(thread, g_strdup_printf("%s and %s are in %s", java_name(thread, a),
                                              java_name(thread, b), place_of(thread, a)));
}
