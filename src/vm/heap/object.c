#include "vm/heap/object.h"

#include "vm/trace/describe.h"

int32_t object_identity_hash(Vm *vm, Ref ref) {
    Object *object = object_at(vm, ref);
    if (!object->is_hashed) {
        object->is_hashed = true;
        if (vm->tracer.is_on) trace_hashed(vm, ref);
        if (object->has_monitor && !vm->jdk->mark_layout.locks_in_place) object_inflate(vm, ref);
    }
    return identity_of(vm, ref);
}

void object_inflate(Vm *vm, Ref ref) {
    Object *object = object_at(vm, ref);
    if (object->is_inflated) return;
    object->is_inflated = true;
    if (vm->tracer.is_on) trace_inflated(vm, ref);
}

void object_make_filler(const Vm *vm, uint8_t *start, size_t size) {
    *(Object *)start = (Object){.class_id = known_array(vm, 'J')->id,
                                .length = (int32_t)((size - sizeof(Object)) / sizeof(int64_t))};
}
