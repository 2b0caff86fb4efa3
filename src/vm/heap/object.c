#include "vm/heap/object.h"

#include "classfile/descriptor.h"
#include "vm/trace/describe.h"

Slot value_load(const void *address, char type) {
    Slot value = {0};
    memcpy(&value, address, (size_t)descriptor_size(type));
    if (type == 'B') return slot_int((int8_t)value.i);
    return type == 'S' ? slot_int((int16_t)value.i) : value;
}

void object_tell_write(Vm *vm, Ref ref, size_t offset, size_t size) {
    tracer_hear_write(vm, ref, offset, size);
}

void object_store(Vm *vm, Ref ref, size_t offset, char type, Slot value) {
    if (descriptor_is_reference(type)) {
        card_table_dirty(&vm->heap.cards, object_address(vm, ref, class_of(vm, ref)->element ? offset : 0));
    }
    object_set(vm, ref, offset, (size_t)descriptor_size(type), value);
}

void array_fill(Vm *vm, Ref array, size_t start, Bytes bytes) {
    if (bytes.size) memcpy(object_address(vm, array, ARRAY_HEADER_SIZE + start), bytes.data, bytes.size);
    object_written(vm, array, ARRAY_HEADER_SIZE + start, bytes.size);
}

void object_copy(Vm *vm, Ref from, size_t from_offset, Ref to, size_t to_offset, size_t size) {
    uint8_t *target = object_address(vm, to, to_offset);
    memmove(target, object_address(vm, from, from_offset), size);
    char element = class_of(vm, to)->element;
    if (element == 'L') card_table_set_range(&vm->heap.cards, target, target + size, true);
    if (!element) card_table_dirty(&vm->heap.cards, object_at(vm, to));
    object_written(vm, to, to_offset, size);
}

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
