#include "vm/heap/allocate.h"

#include "vm/gc/collector.h"
#include "vm/heap/roots.h"
#include "vm/interpreter/call.h"
#include "vm/loading/define.h"
#include "vm/loading/load.h"
#include "vm/runtime/exceptions.h"

Ref heap_allocate(Thread *thread, Class *class, size_t size, int32_t length) {
    Vm *vm = thread->vm;
    bool is_runtime = thread->frame->mode == MODE_HOUSEKEEPING && !class->is_user; /* as a test is not */
    Placement placement = PLACED_NEW;
    uint8_t *memory = (is_runtime ? gc_find_runtime_room : gc_find_room)(thread, size, &placement);
    if (!memory)
        return throw_out_of_memory(thread, vm->heap.is_over_overhead_limit ? "GC overhead limit exceeded"
                                                                           : "Java heap space");
    ObjectId number = is_runtime ? next_object_number(&vm->heap.next_runtime_number) | RUNTIME_OBJECT_BIT
                                 : next_object_number(&vm->heap.next_number);
    Object header = {.number = number,
                     .placement = placement,
                     .site = is_runtime ? NO_SITE : site_of_frame(vm, thread->frame),
                     .class_id = class->id,
                     .length = MAX(length, 0)};
    Ref ref = object_format(vm, memory, header, size);
    if (size >= LEAST_CHARGED_SIZE) scheduler_charge_work(thread, WORK_COPY, size);
    if (vm->tracer.is_on) trace_allocate(vm, ref, size);
    return ref;
}

static Ref register_finalizer(Thread *thread, Ref ref) {
    OPEN_SCOPE(thread);
    Handle object = handle_new(thread, ref);
    return call_static(thread, NULL, "java/lang/ref/Finalizer", "register", "(Ljava/lang/Object;)V", object)
               ? *object
               : 0;
}

Ref instance_new(Thread *thread, Class *class) {
    Ref ref = heap_allocate(thread, class, class->instance_size, NOT_AN_ARRAY);
    return ref && class->has_finalizer ? register_finalizer(thread, ref) : ref;
}

static bool check_length(Thread *thread, int32_t length) {
    return length >= 0 || throw_new(thread, "java/lang/NegativeArraySizeException", "%d", length);
}

Ref array_new(Thread *thread, Class *array_class, int32_t length) {
    if (!check_length(thread, length)) return 0;
    if (length > MAX_ARRAY_LENGTH)
        return throw_out_of_memory(thread, "Requested array size exceeds VM limit");
    if (thread->frame->mode == MODE_HOUSEKEEPING && !size_limit_check_array(thread, (size_t)length)) return 0;
    return heap_allocate(thread, array_class, array_size(array_class, length), length);
}

Ref array_of_new(Thread *thread, Class *component, int32_t length) {
    Class *array_class = class_array_of(thread, component);
    return array_class ? array_new(thread, array_class, length) : 0;
}

Ref multi_array_new(Thread *thread, Class *array_class, const Slot *lengths, int32_t dimensions) {
    for (int32_t i = 0; i < dimensions; i++) {
        if (!check_length(thread, lengths[i].i)) return 0;
    }
    OPEN_SCOPE(thread);
    Handle array = handle_new(thread, array_new(thread, array_class, lengths[0].i));
    for (int32_t i = 0; *array && dimensions > 1 && i < lengths[0].i; i++) {
        Ref row = dimensions == 2
                      ? array_new(thread, array_class->component, lengths[1].i)
                      : multi_array_new(thread, array_class->component, lengths + 1, dimensions - 1);
        if (!row) return 0;
        array_set_ref(thread->vm, *array, i, row);
    }
    return *array;
}

Ref byte_array_new(Thread *thread, Bytes bytes) {
    Vm *vm = thread->vm;
    Ref array = array_new(thread, known_array(vm, 'B'), (int32_t)MIN(bytes.size, INT32_MAX));
    if (array) array_fill(vm, array, 0, bytes);
    return array;
}

Ref object_clone(Thread *thread, Handle original) {
    Vm *vm = thread->vm;
    Class *class = class_of(vm, *original);
    Ref copy =
        class->element ? array_new(thread, class, array_length(vm, *original)) : instance_new(thread, class);
    if (!copy) return 0;
    size_t header = class->element ? ARRAY_HEADER_SIZE : OBJECT_HEADER_SIZE;
    object_copy(vm, *original, header, copy, header, object_size(vm, object_at(vm, copy)) - header);
    return copy;
}

/* ---- Ballast ---- */

/* What HotSpot has more after a boot without the archive, as measured: its service threads, its ready-made
 * errors, and the mirrors of classes that only it loads. */
#define HOTSPOTS_OWN_OBJECTS (21 * KB)

static int32_t count_resolved_references(const ClassFile *file) {
    int32_t count = 0;
    for (uint16_t index = 1; index < file->constant_count; index++) {
        ConstantTag tag = file->constants[index].tag;
        count += tag == CONSTANT_STRING || (tag >= CONSTANT_METHOD_HANDLE && tag <= CONSTANT_INVOKE_DYNAMIC);
    }
    return count;
}

bool ballast_add_for_class(Thread *thread, Class *class) {
    Vm *vm = thread->vm;
    int32_t count = class->file ? count_resolved_references(class->file) : 0;
    bool is_archived = ballast_has_archive(vm) && class->is_trusted && !class->is_hidden;
    if (count == 0 || is_archived || vm->heap.is_scale_model || !vm->heap.has_array_classes) return true;
    Ref array = array_new(thread, vm->known.object->array_class, count);
    if (array) roots_add(vm, class->loader, &class->ballast, array);
    return array;
}

bool ballast_has_archive(const Vm *vm) {
    const Heap *heap = &vm->heap;
    size_t size = vm->jdk->archived_heap_size;
    return size && vm->options.heap.use_compressed_oops && vm->options.heap.uses_shared_spaces &&
           !heap->is_scale_model && heap->tenured && !heap->regions.count &&
           size < heap->plan.initial[heap->tenured->id];
}

static size_t missing_after_boot(const Vm *vm) {
    if (!ballast_has_archive(vm)) return HOTSPOTS_OWN_OBJECTS;
    return vm->jdk->archived_heap_size - MIN(space_used(vm->heap.tenured), vm->jdk->archived_heap_size);
}

bool ballast_add_for_boot(Thread *thread) {
    Vm *vm = thread->vm;
    if (vm->heap.is_scale_model) return true;
    Ref array = array_new(thread, known_array(vm, 'B'), (int32_t)missing_after_boot(vm));
    if (array) roots_add(vm, NULL, &vm->heap.boot_ballast, array);
    return array;
}
