/* The instructions that work on the heap: fields, arrays, allocation, casts and locks. Private to
 * interpreter.c. */
#pragma once

#include "vm/heap/allocate.h"
#include "vm/interpreter/value_instructions.h"
#include "vm/threads/monitor.h"

static ALWAYS_INLINE Outcome null_pointer(Registers *r) {
    return FAIL(r, throw_null_pointer(r->thread));
}

/* `type` is always a constant, so each use of these compiles to a single load or store. */
static ALWAYS_INLINE int size_of(char type) {
    return type == 'B' ? 1 : type == 'C' || type == 'S' ? 2 : type == 'J' ? 8 : 4;
}

static ALWAYS_INLINE int slots_of(char type) {
    return type == 'J' ? 2 : 1;
}

static ALWAYS_INLINE Outcome give_loaded(Registers *r, int popped, Ref object, size_t offset, char type) {
    const void *address = object_address(r->vm, object, offset);
    Slot value = type == 'B'   ? slot_int(*(const int8_t *)address)
                 : type == 'C' ? slot_int(*(const uint16_t *)address)
                 : type == 'S' ? slot_int(*(const int16_t *)address)
                 : type == 'J' ? slot_long(*(const int64_t *)address)
                               : slot_int(*(const int32_t *)address);
    return replace(r, popped, value, slots_of(type));
}

static ALWAYS_INLINE Outcome get_field(Registers *r, char type) {
    Ref object = peek(r, 1).ref;
    return G_LIKELY(object) ? give_loaded(r, 1, object, (size_t)r->ip->operand, type) : null_pointer(r);
}

static ALWAYS_INLINE Outcome put_field(Registers *r, char type) {
    int slots = slots_of(type);
    Ref object = peek(r, slots + 1).ref;
    if (G_UNLIKELY(!object)) return null_pointer(r);
    size_t offset = (size_t)r->ip->operand;
    if (type == 'L') {
        object_set_ref(r->vm, object, offset, peek(r, 1).ref);
    } else {
        object_set(r->vm, object, offset, (size_t)size_of(type), peek(r, slots));
    }
    return drop(r, slots + 1);
}

static ALWAYS_INLINE Outcome put_any(Registers *r, Ref object, int below) {
    char type = r->ip->type;
    int slots = type == 'J' || type == 'D' ? 2 : 1;
    if (G_UNLIKELY(!object)) return null_pointer(r);
    object_store(r->vm, object, (size_t)r->ip->operand, type, narrow(peek(r, slots), type));
    return drop(r, slots + below);
}

static ALWAYS_INLINE Outcome get_static(Registers *r, char type) {
    return give_loaded(r, 0, r->ip->class->mirror, (size_t)r->ip->operand, type);
}

static ALWAYS_INLINE Outcome get_narrow_static(Registers *r) {
    return replace(
        r, 0, value_load(object_address(r->vm, r->ip->class->mirror, (size_t)r->ip->operand), r->ip->type),
        1);
}

static ALWAYS_INLINE bool is_in_bounds(const Registers *r, Ref array, int32_t index) {
    return G_LIKELY(array && (uint32_t)index < (uint32_t)array_length(r->vm, array));
}

static ALWAYS_INLINE Outcome out_of_bounds(Registers *r, Ref array, int32_t index) {
    return array ? FAIL(r, throw_array_index(r->thread, index, array_length(r->vm, array))) : null_pointer(r);
}

static ALWAYS_INLINE Outcome load_element(Registers *r, char type) {
    Ref array = peek(r, 2).ref;
    int32_t index = peek(r, 1).i;
    if (!is_in_bounds(r, array, index)) return out_of_bounds(r, array, index);
    return give_loaded(r, 2, array, array_offset((size_t)size_of(type), index), type);
}

static ALWAYS_INLINE Outcome store_element(Registers *r, char type) {
    Vm *vm = r->vm;
    int slots = slots_of(type);
    Ref array = peek(r, slots + 2).ref;
    int32_t index = peek(r, slots + 1).i;
    Slot value = peek(r, slots);
    if (!is_in_bounds(r, array, index)) return out_of_bounds(r, array, index);
    if (type == 'L') {
        if (value.ref && !class_is_assignable(class_of(vm, value.ref), class_of(vm, array)->component)) {
            return FAIL(r, throw_array_store(r->thread, class_of(vm, value.ref)));
        }
        array_set_ref(vm, array, index, value.ref);
    } else {
        /* bastore serves for arrays of booleans too. */
        if (type == 'B' && (value.i & ~1) && class_of(vm, array)->element == 'Z') value = narrow(value, 'Z');
        object_set(vm, array, array_offset((size_t)size_of(type), index), (size_t)size_of(type), value);
    }
    return drop(r, slots + 2);
}

static ALWAYS_INLINE Outcome get_length(Registers *r) {
    Ref array = peek(r, 1).ref;
    return array ? give_int(r, 1, (uint32_t)array_length(r->vm, array)) : null_pointer(r);
}

/* After an allocation for which the registers were saved. */
static ALWAYS_INLINE Outcome give_new(Registers *r, int popped, Ref object) {
    if (!object) return THROWN;
    restore(r);
    return replace(r, popped, slot_ref(object), 1);
}

static ALWAYS_INLINE Ref try_allocate(Registers *r, Class *class, size_t size, int32_t length) {
    if (r->frame->is_stepped && r->ip->site == NO_SITE) return 0;
    SiteIndex site = r->frame->is_stepped ? r->ip->site : r->frame->site;
    return eden_try_allocate(r->vm, r->thread, class, size, length, site);
}

static ALWAYS_INLINE Outcome new_instance(Registers *r) {
    Class *class = r->ip->class;
    Ref object = try_allocate(r, class, class->instance_size, NOT_AN_ARRAY);
    if (G_LIKELY(object)) return replace(r, 0, slot_ref(object), 1);
    save(r);
    return give_new(r, 0, instance_new(r->thread, class));
}

static ALWAYS_INLINE Outcome new_array(Registers *r) {
    Class *class = r->ip->class;
    int32_t length = peek(r, 1).i;
    Ref array = length >= 0 && length <= MAX_ARRAY_LENGTH
                    ? try_allocate(r, class, array_size(class, length), length)
                    : 0;
    if (G_LIKELY(array)) return replace(r, 1, slot_ref(array), 1);
    save(r);
    return give_new(r, 1, array_new(r->thread, class, length));
}

static ALWAYS_INLINE Outcome new_multi_array(Registers *r) {
    int32_t dimensions = r->ip->operand;
    save(r);
    return give_new(r, dimensions, multi_array_new(r->thread, r->ip->class, r->top - dimensions, dimensions));
}

static ALWAYS_INLINE Outcome check_cast(Registers *r) {
    Ref object = peek(r, 1).ref;
    if (!object || class_is_assignable(class_of(r->vm, object), r->ip->class)) return next(r);
    return FAIL(r, throw_class_cast(r->thread, class_of(r->vm, object), r->ip->class));
}

static ALWAYS_INLINE Outcome instance_of(Registers *r) {
    Ref object = peek(r, 1).ref;
    return give_int(r, 1, object && class_is_assignable(class_of(r->vm, object), r->ip->class));
}

static ALWAYS_INLINE Outcome throw_top(Registers *r) {
    Ref exception = peek(r, 1).ref;
    return exception ? FAIL(r, throw_object(r->thread, exception)) : null_pointer(r);
}

static ALWAYS_INLINE Outcome use_monitor(Registers *r, bool enters) {
    Ref object = peek(r, 1).ref;
    if (!object) return null_pointer(r);
    save(r);
    if (enters) {
        monitor_enter(r->thread, object);
    } else if (!monitor_exit(r->thread, object)) {
        return THROWN;
    }
    restore(r);
    return drop(r, 1);
}
