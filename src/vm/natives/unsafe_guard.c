#include "vm/natives/unsafe_guard.h"

#include "vm/natives/native_call.h"
#include "vm/schedule/control.h"

/* How the bytes that are accessed lie among the object's references. */
typedef struct {
    const uint8_t *start, *end;
    size_t reference_size;
    bool overlaps, coincides;
} Overlap;

static void compare_with(void *context, Ref *place) {
    Overlap *overlap = context;
    overlap->overlaps |=
        (uint8_t *)place < overlap->end && overlap->start < (uint8_t *)place + overlap->reference_size;
    overlap->coincides |= (uint8_t *)place == overlap->start;
}

static bool is_sound_in_heap(Vm *vm, Ref object, uint64_t offset, uint64_t size, AccessKind kind) {
    const Class *class = class_of(vm, object);
    size_t end = object_size(vm, object_at(vm, object));
    if (offset > end || size > end - offset) return false;
    if (kind == ACCESS_READ || size == 0) return true;
    /* A mirror's own fields say what the VM has to know about it. */
    bool has_fixed_part = class->element || (class == vm->known.class_class && kind == ACCESS_WRITE);
    if (offset < (has_fixed_part ? class->instance_size : OBJECT_HEADER_SIZE)) return false;
    if (class->element == 'L')
        return kind == ACCESS_REFERENCE && offset % class->element_size == 0 &&
               offset < array_offset(class->element_size, array_length(vm, object));
    Overlap overlap = {object_address(vm, object, offset), object_address(vm, object, offset + size),
                       vm->heap.reference_size, false, false};
    object_visit_all(vm, object_at(vm, object), compare_with, &overlap);
    return kind == ACCESS_REFERENCE ? overlap.coincides : !overlap.overlaps;
}

bool native_memory_may_access(Thread *thread, NativeAddress address, uint64_t size, AccessKind kind) {
    if (size == 0) return true;
    const MemoryBlock *block = native_memory_find(&thread->vm->native_memory, address, size);
    if (!block || kind == ACCESS_REFERENCE || (kind == ACCESS_WRITE && !block->is_writable)) return false;
    if (kind == ACCESS_WRITE) control_note_effect(thread);
    size_t at = (size_t)(address & NATIVE_OFFSET_MASK);
    if (block->file) constant_file_load(block->file, (Bytes){block->start + at, (size_t)size});
    if (!block->mapping) return true;
    if (!pages_are_backed(block->mapping->pages, at, size)) return false;
    if (kind == ACCESS_WRITE && !mapping_announce_write(thread->vm, block->mapping, at, size))
        vm_halt(thread, END_STEP_LIMIT, 0);
    return true;
}

bool unsafe_guard(Thread *thread, Ref object, Slot offset, uint64_t size, AccessKind kind) {
    Vm *vm = thread->vm;
    bool is_sound = object ? !vm->known.public_unsafe || is_sound_in_heap(vm, object, offset.bits, size, kind)
                           : native_memory_may_access(thread, offset.bits, size, kind);
    return is_sound || throw_new(thread, "java/lang/InternalError",
                                 "a fault occurred in an unsafe memory access operation");
}
