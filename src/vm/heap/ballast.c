#include "vm/heap/ballast.h"

#include "vm/heap/allocate.h"
#include "vm/heap/roots.h"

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
    return size && vm->options.heap.use_compressed_oops && vm->options.heap.uses_shared_spaces &&
           !sizes->is_scale_model && size < sizes->initial_old;
}

static size_t missing_after_boot(const Vm *vm) {
    size_t archived = vm->jdk->archived_heap_size, used = space_used(&vm->heap.spaces[SPACE_OLD]);
    return ballast_has_archive(vm) ? archived - MIN(used, archived) : HOTSPOTS_OWN_OBJECTS;
}

bool ballast_add_for_boot(Thread *thread) {
    Vm *vm = thread->vm;
    if (vm->heap.sizes.is_scale_model) return true;
    Ref array = array_new(thread, known_array(vm, 'B'), (int32_t)missing_after_boot(vm));
    if (array) roots_add(vm, NULL, &vm->heap.boot_ballast, array);
    return array;
}
