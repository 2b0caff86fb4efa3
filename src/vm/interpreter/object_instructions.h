/* The instructions that work on the heap: fields, arrays, allocation and casts. Private to interpreter.c.
 * One that would throw or collect is stuck, and has changed nothing. */
#pragma once

#include "vm/heap/allocate.h"
#include "vm/interpreter/value_instructions.h"
#include "vm/interpreter/watched_access.h"
#include "vm/threads/monitor.h"

static ALWAYS_INLINE Handler give_loaded(Registers *r, Ref object, size_t offset, char type) {
    Slot value = access_load(r->vm, object, offset, type);
    return type == 'D' ? give_double(r, value.d) : give(r, value);
}

static ALWAYS_INLINE Handler get_field(Registers *r, Ref object, char type) {
    return G_LIKELY(object) ? give_loaded(r, object, (size_t)r->ip->operand, type) : DO_STUCK;
}

static ALWAYS_INLINE Handler get_referent(Registers *r, Ref reference) {
    if (G_UNLIKELY(!reference)) return DO_STUCK;
    return give(r,
                slot_ref(access_keep_alive(r->vm, object_get_ref(r->vm, reference, (size_t)r->ip->operand))));
}

static ALWAYS_INLINE Handler put_field(Registers *r, Ref object, Slot value, char type) {
    if (G_UNLIKELY(!object)) return DO_STUCK;
    /* Only a watcher cares whether the field is volatile, so without one that is not even read. */
    bool is_volatile = G_UNLIKELY(r->vm->heap.store_watchers) && r->ip->is_volatile;
    access_store(r->vm, object, (size_t)r->ip->operand, type, slot_narrow(value, type),
                 is_volatile ? STORE_VOLATILE : STORE_FIELD);
    return next(r);
}

/* Static fields are in the class's mirror. */
static ALWAYS_INLINE Handler get_static(Registers *r, char type) {
    return give_loaded(r, r->ip->class->mirror, (size_t)r->ip->operand, type);
}

static ALWAYS_INLINE Handler put_static(Registers *r, Slot value, char type) {
    return put_field(r, r->ip->class->mirror, value, type);
}

/* Where null points there are only zeros, so it looks like an array of no elements. */
static ALWAYS_INLINE bool is_in_bounds(const Registers *r, Ref array, uint32_t index) {
    return G_LIKELY(index < (uint32_t)array_length(r->vm, array));
}

static ALWAYS_INLINE Handler load_element(Registers *r, Ref array, uint32_t index, char type) {
    if (!is_in_bounds(r, array, index)) return DO_STUCK;
    size_t size = type == 'L' ? r->vm->heap.reference_size : access_size(type);
    return give_loaded(r, array, ARRAY_HEADER_SIZE + size * index, type);
}

static ALWAYS_INLINE Handler store_element(Registers *r, Ref array, Slot value, char type) {
    Vm *vm = r->vm;
    uint32_t index = slot(r, r->ip->index)->u;
    if (!is_in_bounds(r, array, index)) return DO_STUCK;
    if (type == 'L') {
        if (value.ref && !class_is_assignable(class_of(vm, value.ref), class_of(vm, array)->component))
            return DO_STUCK;
        access_store(vm, array, array_offset(vm->heap.reference_size, (int32_t)index), type, value,
                     STORE_ELEMENT);
    } else {
        /* bastore serves for arrays of booleans too. */
        if (type == 'B' && G_UNLIKELY(value.u > 1) && class_of(vm, array)->element == 'Z')
            value = slot_narrow(value, 'Z');
        access_store(vm, array, ARRAY_HEADER_SIZE + access_size(type) * index, type, value, STORE_ELEMENT);
    }
    return next(r);
}

/* The memory model has no interest in the plain accesses of housekeeping. */
static ALWAYS_INLINE Handler run_watched(Registers *r) {
    if (r->frame->mode != MODE_HOUSEKEEPING || r->ip->is_volatile) return DO_STUCK;
    r->latest = 0;
    return watched_access_real(r->frame->method, r->ip);
}

static ALWAYS_INLINE Handler get_length(Registers *r, Ref array) {
    return G_LIKELY(array) ? give_int(r, (uint32_t)array_length(r->vm, array)) : DO_STUCK;
}

static ALWAYS_INLINE Handler branch_at_length(Registers *r, int32_t index, Ref array) {
    return G_LIKELY(array) ? branch(r, index >= array_length(r->vm, array)) : DO_STUCK;
}

static ALWAYS_INLINE Handler give_new(Registers *r, size_t size, int32_t length) {
    const Frame *frame = r->frame;
    SiteIndex site = frame->is_stepped ? r->ip->site : frame->site;
    if (G_UNLIKELY(frame->is_stepped ? site == NO_SITE : frame->mode == MODE_HOUSEKEEPING)) return DO_STUCK;
    Ref object = eden_try_allocate(r->vm, r->thread, r->ip->class, size, length, site);
    return G_LIKELY(object) ? give(r, slot_ref(object)) : DO_STUCK;
}

static ALWAYS_INLINE Handler new_instance(Registers *r, const Class *class) {
    return G_LIKELY(!class->has_finalizer) ? give_new(r, class->instance_size, 0) : DO_STUCK;
}

static ALWAYS_INLINE Handler new_array(Registers *r, int32_t length) {
    if (G_UNLIKELY(length < 0 || length > MAX_ARRAY_LENGTH)) return DO_STUCK;
    return give_new(r, array_size(r->ip->class, length), length);
}

static ALWAYS_INLINE bool is_instance(const Registers *r, Ref object) {
    return class_is_assignable(class_of(r->vm, object), r->ip->class);
}
