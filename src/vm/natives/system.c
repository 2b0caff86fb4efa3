/* java.lang.System, Runtime and Shutdown */
#include "vm/flags/ergonomics.h"
#include "vm/gc/collector.h"
#include "vm/interpreter/activation.h"
#include "vm/memory_model/shared_access.h"
#include "vm/natives/tables.h"

enum { LONGEST_LIBRARY_NAME = 240 };

#define BAD_INDEX "java/lang/ArrayIndexOutOfBoundsException"
#define BAD_STORE "java/lang/ArrayStoreException"

static const char *array_kind(const Class *class) {
    return class->element == 'L' ? "object array" : class->component->name;
}

static bool check_copy_types(Thread *thread, const Class *from, const Class *to) {
    if (!from->element)
        return throw_new(thread, BAD_STORE, "arraycopy: source type %s is not an array",
                         java_name(thread, from));
    if (!to->element)
        return throw_new(thread, BAD_STORE, "arraycopy: destination type %s is not an array",
                         java_name(thread, to));
    return from->element == to->element ||
           throw_new(thread, BAD_STORE, "arraycopy: type mismatch: can not copy %s[] into %s[]",
                     array_kind(from), array_kind(to));
}

static bool throw_copy_range(NativeCall *call) {
    Vm *vm = call->vm;
    const Slot *args = call->args;
    int32_t count = args[4].i;
    if (args[1].i >= 0 && args[3].i >= 0 && count < 0)
        return throw_new(call->thread, BAD_INDEX, "arraycopy: length %d is negative", count);
    bool is_source = args[1].i < 0 || (args[3].i >= 0 && !array_has_range(vm, args[0].ref, args[1].i, count));
    Ref array = args[is_source ? 0 : 2].ref;
    int32_t start = args[is_source ? 1 : 3].i;
    return throw_new(
        call->thread, BAD_INDEX, "arraycopy: %s%s index %" G_GINT64_FORMAT " out of bounds for %s[%d]",
        start < 0 ? "" : "last ", is_source ? "source" : "destination",
        start < 0 ? start : (int64_t)start + count, array_kind(class_of(vm, array)), array_length(vm, array));
}

static bool throw_bad_element(Thread *thread, const Class *from, const Class *to) {
    const char *format = class_is_assignable(to, from)
                             ? "arraycopy: element type mismatch: can not cast one of the elements of %s[] "
                               "to the type of the destination array, %s"
                             : "arraycopy: type mismatch: can not copy %s[] into %s[]";
    return throw_new(thread, BAD_STORE, format, java_name(thread, from), java_name(thread, to));
}

static bool arraycopy(NativeCall *call) {
    if (!require_arg(call, 0) || !require_arg(call, 2)) return false;
    Vm *vm = call->vm;
    Ref from = call->args[0].ref, to = call->args[2].ref;
    int32_t from_start = call->args[1].i, to_start = call->args[3].i, count = call->args[4].i;
    const Class *from_class = class_of(vm, from), *to_class = class_of(vm, to);
    if (!check_copy_types(call->thread, from_class, to_class)) return false;
    if (!array_has_range(vm, from, from_start, count) || !array_has_range(vm, to, to_start, count))
        return throw_copy_range(call);
    /* The elements before the first that does not fit are copied. */
    int32_t fitting = class_is_assignable(from_class, to_class) ? count : 0;
    if (fitting < count) scheduler_charge_work(call->thread, WORK_SCAN, (uint64_t)count);
    for (; fitting < count; fitting++) {
        Ref element = array_get_ref(vm, from, from_start + fitting);
        if (element && !class_is_assignable(class_of(vm, element), to_class->component)) break;
    }
    size_t size = from_class->element_size;
    if (vm->memory.is_watching)
        memory_copy(call->thread, arg_handle(call, 0), from_start, arg_handle(call, 2), to_start, fitting);
    else
        object_copy(vm, from, array_offset(size, from_start), to, array_offset(size, to_start),
                    size * (size_t)fitting);
    scheduler_charge_work(call->thread, WORK_COPY, size * (size_t)fitting);
    return fitting == count || throw_bad_element(call->thread, from_class->component, to_class->component);
}

static bool identity_hash_code(NativeCall *call) {
    return return_int(call, call->args[0].ref ? object_identity_hash(call->vm, call->args[0].ref) : 0);
}

/* ThreadLocalRandom and its kin are seeded from the date too, and the JDK's pools and skip lists use them. */
static bool asks_for_seed(const Method *caller) {
    return caller && (g_str_equal(caller->holder->name, "java/util/concurrent/ThreadLocalRandom") ||
                      g_str_equal(caller->holder->name, "jdk/internal/util/random/RandomSupport"));
}

static bool current_time_millis(NativeCall *call) {
    if (asks_for_seed(activation_of(call->thread->frame->caller).method)) return return_long(call, 0);
    scheduler_note_clock_read(call->thread);
    return return_long(call, os_date(call->vm) / NANOSECONDS_PER_MILLISECOND);
}

/* `new Random()` seeds itself from this, so --seed moves its origin. */
static bool nano_time(NativeCall *call) {
    int64_t origin = (int64_t)(call->vm->options.seed % NANOSECONDS_PER_SECOND + 1) * NANOSECONDS_PER_SECOND;
    scheduler_note_clock_read(call->thread);
    return return_long(call, origin + os_uptime(call->vm));
}

/* The fields are final, so Java cannot set them. */
static bool set_stream(NativeCall *call) {
    const char *name = call->method->name;
    const char *field = g_str_equal(name, "setIn0") ? "in" : g_str_equal(name, "setOut0") ? "out" : "err";
    static_set(call->vm, call->method->holder, field, call->args[0]);
    return true;
}

static bool map_library_name(NativeCall *call) {
    Thread *thread = call->thread;
    if (!require_arg(call, 0)) return false;
    size_t length;
    g_free(string_units(call->vm, call->args[0].ref, &length));
    if (length > LONGEST_LIBRARY_NAME) return throw_new(thread, ILLEGAL_ARGUMENT, "name too long");
    return return_text(
        call, scope_keep(thread, g_strconcat("lib", string_text(thread, call->args[0].ref), ".so", NULL)));
}

bool native_processor_count(NativeCall *call) {
    return return_int(call, ergonomics_processor_count(call->vm->flags));
}

static bool free_memory(NativeCall *call) {
    return return_long(call, (int64_t)(heap_capacity(&call->vm->heap) - heap_used(&call->vm->heap)));
}

static bool total_memory(NativeCall *call) {
    return return_long(call, (int64_t)heap_capacity(&call->vm->heap));
}

static bool max_memory(NativeCall *call) {
    return return_long(call, (int64_t)heap_max_capacity(&call->vm->heap));
}

static bool collect(NativeCall *call) {
    gc_collect_on_request(call->thread);
    return true;
}

static bool halt(NativeCall *call) {
    vm_halt(call->thread, END_EXITED, call->args[0].i);
}

const Native system_natives[] = {
    {"arraycopy(" OBJECT "I" OBJECT "II)V", arraycopy},
    {"identityHashCode(" OBJECT ")I", identity_hash_code},
    {"currentTimeMillis()J", current_time_millis},
    {"nanoTime()J", nano_time},
    {"setIn0(Ljava/io/InputStream;)V", set_stream},
    {"setOut0(Ljava/io/PrintStream;)V", set_stream},
    {"setErr0(Ljava/io/PrintStream;)V", set_stream},
    {"mapLibraryName(" STRING ")" STRING, map_library_name},
    {"availableProcessors()I", native_processor_count},
    {"freeMemory()J", free_memory},
    {"totalMemory()J", total_memory},
    {"maxMemory()J", max_memory},
    {"gc()V", collect},
    {"beforeHalt()V", native_nothing},
    {"halt0(I)V", halt},
    {0},
};
