#include "vm/runtime/backtrace.h"

#include "vm/heap/allocate.h"
#include "vm/loading/load.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/fields.h"
#include "vm/runtime/strings.h"

enum { NATIVE_LINE = -2 };

typedef struct {
    MethodId method;
    uint16_t pc;
    uint16_t is_top; /* no hidden frame was above it */
} Row;

static Ref with_loaders(Thread *thread, Handle rows, const Ref *loaders, int32_t count) {
    Ref holder = array_of_new(thread, thread->vm->known.object, count + 1);
    for (int32_t i = 0; holder && i <= count; i++)
        array_set_ref(thread->vm, holder, i, i ? loaders[i - 1] : *rows);
    return holder;
}

static size_t rows_needed(Activation top, size_t most) {
    size_t count = 0;
    for (Activation call = top; call.method && count < most; call = activation_caller(call))
        count += !call.method->is_hidden;
    return count;
}

Ref backtrace_new(Thread *thread, Activation top) {
    OPEN_SCOPE(thread);
    size_t depth = rows_needed(top, thread->vm->options.backtrace_depth);
    Row *rows = scope_keep(thread, g_new(Row, depth + 1));
    Handle array = handle_new(thread, 0), loaders = array + 1;
    size_t count = 0;
    int32_t loader_count = 0;
    for (Activation call = top; call.method && count < depth; call = activation_caller(call)) {
        if (call.method->is_hidden) continue;
        rows[count++] = (Row){call.method->id, call.pc, call.frame == top.frame && call.scope == top.scope};
        const Loader *loader = call.method->holder->loader;
        if (loader->kind != LOADER_CUSTOM || array[loader_count] == loader->object) continue;
        handle_new(thread, loader->object);
        loader_count++;
    }
    Vm *vm = thread->vm;
    *array = array_new(thread, known_array(vm, 'I'), (int32_t)(count * sizeof(Row) / sizeof(int32_t)));
    if (*array) array_fill(vm, *array, 0, (Bytes){(uint8_t *)rows, count * sizeof(Row)});
    return *array && loader_count ? with_loaders(thread, array, loaders, loader_count) : *array;
}

static Ref rows_of(const Vm *vm, Ref backtrace) {
    return class_of(vm, backtrace)->element == 'L' ? array_get_ref(vm, backtrace, 0) : backtrace;
}

int32_t backtrace_depth(const Vm *vm, Ref backtrace) {
    return (int32_t)((size_t)array_length(vm, rows_of(vm, backtrace)) * sizeof(int32_t) / sizeof(Row));
}

bool backtrace_starts_at_top(const Vm *vm, Ref backtrace) {
    return backtrace_depth(vm, backtrace) > 0 &&
           ((const Row *)array_data(vm, rows_of(vm, backtrace)))->is_top;
}

BacktraceFrame backtrace_frame(const Vm *vm, Ref backtrace, int32_t index) {
    Row row = ((const Row *)array_data(vm, rows_of(vm, backtrace)))[index];
    return (BacktraceFrame){vm->metaspace.methods->pdata[row.method], row.pc};
}

/* These are names from metaspace, and HotSpot shares them in the same way. */
static bool set_name(Thread *thread, Handle element, const char *field, const char *text) {
    if (!text) return true;
    BEGIN_HOUSEKEEPING(thread);
    Ref string = string_literal(thread, text);
    if (string) field_set(thread->vm, *element, field, slot_ref(string));
    return string;
}

bool backtrace_describe_frame(Thread *thread, BacktraceFrame frame, Handle element) {
    Vm *vm = thread->vm;
    OPEN_SCOPE(thread);
    const Class *class = frame.method->holder;
    const Code *code = frame.method->member->code;
    const Module *module = loader_module_of(class->loader, class->name);
    field_set(vm, *element, "declaringClassObject", slot_ref(class->mirror));
    field_set(vm, *element, "lineNumber",
              slot_int(code ? code_written_line_at(code, frame.pc) : NATIVE_LINE));
    if (class->loader->object)
        field_set(vm, *element, "classLoaderName", field_get(vm, class->loader->object, "name"));
    return set_name(thread, element, "declaringClass", java_name(thread, class)) &&
           set_name(thread, element, "methodName", frame.method->name) &&
           set_name(thread, element, "fileName", class->file->source_file) &&
           (!module || (set_name(thread, element, "moduleName", module->name) &&
                        set_name(thread, element, "moduleVersion", module->version)));
}

bool backtrace_describe(Thread *thread, Handle backtrace, Handle elements) {
    Vm *vm = thread->vm;
    OPEN_SCOPE(thread);
    Handle element = handle_new(thread, 0);
    for (int32_t i = 0; i < array_length(vm, *elements); i++) {
        *element = array_get_ref(vm, *elements, i);
        if (!backtrace_describe_frame(thread, backtrace_frame(vm, *backtrace, i), element)) return false;
    }
    return true;
}

Ref stack_trace_new(Thread *thread, const Thread *target, int32_t max_depth) {
    Class *element_class = class_find_in_jdk(thread, "java/lang/StackTraceElement");
    Vm *vm = thread->vm;
    OPEN_SCOPE(thread);
    Handle backtrace = handle_new(thread, backtrace_new(thread, activation_of(target->frame)));
    Handle elements =
        handle_new(thread, *backtrace ? array_of_new(thread, element_class,
                                                     MIN(backtrace_depth(vm, *backtrace), max_depth))
                                      : 0);
    for (int32_t i = 0; *elements && i < array_length(vm, *elements); i++) {
        Ref element = instance_new(thread, element_class);
        if (!element) return 0;
        array_set_ref(vm, *elements, i, element);
    }
    return *elements && backtrace_describe(thread, backtrace, elements) ? *elements : 0;
}
