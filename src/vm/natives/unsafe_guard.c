#include "vm/natives/unsafe_guard.h"

#include "vm/natives/native_call.h"

/* How the bytes that are accessed lie among the object's references. */
typedef struct {
    const uint8_t *start, *end;
    bool overlaps, coincides;
} Overlap;

static void compare_with(void *context, Ref *place) {
    Overlap *overlap = context;
    overlap->overlaps |= (uint8_t *)place < overlap->end && overlap->start < (uint8_t *)(place + 1);
    overlap->coincides |= (uint8_t *)place == overlap->start;
}

static bool is_sound_in_heap(Vm *vm, Ref object, size_t offset, size_t size, AccessKind kind) {
    const Class *class = class_of(vm, object);
    size_t end = object_size(vm, object_at(vm, object));
    if (offset > end || size > end - offset) return false;
    if (kind == ACCESS_READ || size == 0) return true;
    /* A mirror's own fields say what the VM has to know about it. */
    bool has_fixed_part = class->element || (class == vm->known.class_class && kind == ACCESS_WRITE);
    if (offset < (has_fixed_part ? class->instance_size : OBJECT_HEADER_SIZE)) return false;
    if (class->element == 'L')
        return kind == ACCESS_REFERENCE && offset % sizeof(Ref) == 0 &&
               offset < array_offset(sizeof(Ref), array_length(vm, object));
    Overlap overlap = {object_address(vm, object, offset), object_address(vm, object, offset + size), false,
                       false};
    object_visit_all(vm, object_at(vm, object), compare_with, &overlap);
    return kind == ACCESS_REFERENCE ? overlap.coincides : !overlap.overlaps;
}

bool unsafe_guard(Thread *thread, Ref object, Slot offset, size_t size, AccessKind kind) {
    Vm *vm = thread->vm;
    if (!vm->known.public_unsafe) return true;
    const MemoryBlock *block = object ? NULL : native_memory_find(&vm->native_memory, offset.bits, size);
    bool is_sound = object ? is_sound_in_heap(vm, object, offset.bits, size, kind)
                           : block && (kind == ACCESS_READ || (kind == ACCESS_WRITE && block->is_writable));
    return is_sound || throw_new(thread, "java/lang/InternalError",
                                 "a fault occurred in an unsafe memory access operation");
}
