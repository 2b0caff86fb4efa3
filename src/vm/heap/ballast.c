#include "vm/heap/ballast.h"

#include "vm/heap/allocate.h"
#include "vm/heap/roots.h"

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
    bool is_archived = ballast_has_archive(vm) && !class->is_user && !class->is_hidden;
    if (count == 0 || is_archived || vm->heap.sizes.is_scale_model || !vm->heap.has_array_classes)
        return true;
    Ref array = array_new(thread, vm->known.object->array_class, count);
    if (array) roots_add(vm, class->loader, &class->ballast, array);
    return array;
}

bool ballast_has_archive(const Vm *vm) {
    const HeapSizes *sizes = &vm->heap.sizes;
    size_t size = vm->jdk->archived_heap_size;
    return size && vm->options.heap.uses_shared_spaces && !sizes->is_scale_model && size < sizes->initial_old;
}

bool ballast_fill_archive(Thread *thread) {
    Vm *vm = thread->vm;
    size_t used = space_used(&vm->heap.spaces[SPACE_OLD]);
    if (!ballast_has_archive(vm) || used >= vm->jdk->archived_heap_size) return true;
    Ref array = array_new(thread, known_array(vm, 'B'), (int32_t)(vm->jdk->archived_heap_size - used));
    if (array) roots_add(vm, NULL, &vm->heap.archive_ballast, array);
    return array;
}
