#include "vm/schedule/spin.h"

#include "base/scramble.h"
#include "vm/heap/object.h"
#include "vm/interpreter/frame.h"

enum { DEEPEST_STACK = 64 };

void spin_forget(Spin *spin) {
    spin->point_count = spin->access_count = spin->length = 0;
}

static uint64_t value_now(const Vm *vm, const SpinAccess *access) {
    uint64_t value = 0;
    memcpy(&value, object_address(vm, access->object, access->offset), access->size);
    return value;
}

static bool is_same_place(const SpinAccess *a, const SpinAccess *b) {
    return a->object == b->object && a->offset == b->offset;
}

void spin_note_access(Spin *spin, const Vm *vm, Ref object, size_t offset, size_t size, bool writes) {
    if (size > sizeof(uint64_t)) {
        if (writes) spin_forget(spin);
        return;
    }
    SpinAccess *access = &spin->accesses[spin->access_count++ % SPIN_ACCESSES];
    *access = (SpinAccess){.object = object, (uint32_t)offset, (uint32_t)size};
    access->value = value_now(vm, access);
}

/* One stack may have several points, as for entering a synchronized method and for its first instruction. A
 * slot that is not in use holds whatever an earlier frame has left there. */
static uint64_t hash_stack(const Thread *thread) {
    uint64_t hash = 2 * (uint64_t)thread->awaited.kind + (thread->contested != 0);
    for (const Frame *frame = thread->frame; frame->method; frame = frame->caller) {
        hash = scramble(hash + (uintptr_t)frame->method) + (uintptr_t)frame->ip;
        FrameMap map = frame_map(frame);
        for (uint32_t i = 0; i < map.local_count + map.operand_count; i++) {
            SlotType type = map.slots[i].type;
            const Slot *slot = frame_slot(frame, &map, i);
            if (type != SLOT_UNSET)
                hash = scramble(hash) + (type == SLOT_LONG || type == SLOT_DOUBLE ? slot->bits : slot->u);
        }
    }
    return hash;
}

static bool is_watched(const Spin *spin, const SpinAccess *access) {
    for (uint32_t i = 0; i < spin->watched_count; i++)
        if (is_same_place(&spin->watched[i], access)) return true;
    return false;
}

/* What has been made since cannot be reached any more, if neither the stack nor an older object has changed.
 */
static bool watch_if_unchanged(Spin *spin, const Vm *vm, const SpinPoint *since) {
    if (spin->access_count - since->access_count > SPIN_ACCESSES) return false;
    spin->watched_count = 0;
    for (uint32_t i = since->access_count; i != spin->access_count; i++) {
        const SpinAccess *access = &spin->accesses[i % SPIN_ACCESSES];
        if (object_is_newer(vm, access->object, since->newest_object) || is_watched(spin, access)) continue;
        if (value_now(vm, access) != access->value) return false;
        spin->watched[spin->watched_count++] = *access;
    }
    return true;
}

static uint32_t length_of_loop(Spin *spin, const Vm *vm, uint64_t stack_hash) {
    for (uint32_t length = 1; length <= MIN(spin->point_count, SPIN_POINTS); length++) {
        const SpinPoint *earlier = &spin->points[(spin->point_count - length) % SPIN_POINTS];
        if (earlier->stack_hash == stack_hash && watch_if_unchanged(spin, vm, earlier)) return length;
    }
    return 0;
}

void spin_arrive(Spin *spin, const Thread *thread) {
    const Vm *vm = thread->vm;
    if (spin->collection_count != vm->heap.collection_count || thread->frame->depth > DEEPEST_STACK) {
        spin->collection_count = vm->heap.collection_count;
        spin_forget(spin);
        if (thread->frame->depth > DEEPEST_STACK) return;
    }
    SpinPoint point = {hash_stack(thread), spin->access_count, vm->heap.next_number};
    spin->length = length_of_loop(spin, vm, point.stack_hash);
    spin->points[spin->point_count++ % SPIN_POINTS] = point;
}

void spin_pause(Spin *spin, const Vm *vm) {
    if (spin->collection_count != vm->heap.collection_count) spin_forget(spin);
    for (uint32_t i = 0; spin->length && i < spin->watched_count; i++)
        spin->watched[i].value = value_now(vm, &spin->watched[i]);
}

bool spin_is_over(const Spin *spin, const Vm *vm) {
    if (spin->collection_count != vm->heap.collection_count) return true;
    for (uint32_t i = 0; i < spin->watched_count; i++)
        if (value_now(vm, &spin->watched[i]) != spin->watched[i].value) return true;
    return false;
}

void spin_note_choice(Spin *spin, uint32_t choice) {
    if (spin->access_count) spin->accesses[(spin->access_count - 1) % SPIN_ACCESSES].choice = choice;
}

uint32_t spin_earlier_choice(const Spin *spin) {
    const SpinAccess *latest = &spin->accesses[(spin->access_count - 1) % SPIN_ACCESSES];
    for (uint32_t i = 0; i < spin->watched_count; i++)
        if (is_same_place(&spin->watched[i], latest)) return spin->watched[i].choice;
    return 0;
}
