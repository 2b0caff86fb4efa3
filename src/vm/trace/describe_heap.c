#include "vm/trace/describe.h"

#define LARGEST_TAIL (16 * KB)

static const Space *space_of(const Vm *vm, const Object *object) {
    const Space *space = vm->heap.spaces;
    while (!space_holds(space, object)) space++;
    return space;
}

static uint64_t offset_in(const Space *space, const Object *object) {
    return (uint64_t)((const uint8_t *)object - space->bottom);
}

void trace_allocate(Vm *vm, Ref ref, size_t size) {
    const Object *object = object_at(vm, ref);
    const Space *space = space_of(vm, object);
    int32_t length = class_of(vm, ref)->element ? object->length : -1;
    describe_send(vm,
                  (Event){EVENT_ALLOCATE, .allocate = {object->number, object->class_id, space->id, length,
                                                       offset_in(space, object), size, object->age}});
}

/* The bytes of an object that have been copied into the tail. */
typedef struct {
    Vm *vm;
    uint8_t *start, *end;
} Excerpt;

static void put_number(void *context, Ref *place) {
    const Excerpt *excerpt = context;
    if ((uint8_t *)place < excerpt->start || (uint8_t *)(place + 1) > excerpt->end) return;
    ObjectId number = object_number(excerpt->vm, *place);
    memcpy(excerpt->vm->tracer.tail->data + ((uint8_t *)place - excerpt->start), &number, sizeof number);
}

static void describe_bytes(Vm *vm, Ref ref, size_t offset, size_t size) {
    Excerpt excerpt = {vm, object_address(vm, ref, offset), object_address(vm, ref, offset + size)};
    tail_add(vm, excerpt.start, size);
    if (class_of(vm, ref)->element == 'L') {
        for (Ref *place = (Ref *)excerpt.start; (uint8_t *)place < excerpt.end; place++)
            put_number(&excerpt, place);
    } else {
        object_visit_all(vm, object_at(vm, ref), put_number, &excerpt);
    }
    describe_send(vm, (Event){EVENT_WRITE, .write = {object_number(vm, ref), offset}});
}

void trace_write(Vm *vm, Ref ref, size_t offset, size_t size) {
    for (size_t done = 0; done < size; done += LARGEST_TAIL)
        describe_bytes(vm, ref, offset + done, MIN(size - done, LARGEST_TAIL));
}

void trace_moved(Vm *vm, Ref ref) {
    const Object *object = object_at(vm, ref);
    const Space *space = space_of(vm, object);
    if (object->number)
        describe_send(vm, (Event){EVENT_MOVED, .moved = {object->number, space->id, offset_in(space, object),
                                                         object->age}});
}

void trace_freed(Vm *vm, const Space *space) {
    for (uint8_t *at = space->bottom; at < space->top;) {
        const Object *object = (Object *)at;
        if (!object->is_marked && !object->is_forwarded && object->number)
            tail_add(vm, &object->number, sizeof(ObjectId));
        at += object_size(vm, object);
        size_t size = vm->tracer.tail->len;
        if (size == LARGEST_TAIL || (at == space->top && size > 0))
            describe_send(vm, (Event){EVENT_FREED, .freed = {space->id}});
    }
}

void trace_root(Vm *vm, uint32_t index) {
    describe_send(
        vm, (Event){EVENT_ROOT, .root = {index, object_number(vm, *(Ref *)vm->heap.roots->pdata[index])}});
}

static void describe_space(Vm *vm, const Space *space, bool only_if_changed) {
    SpaceEvent *told = &vm->tracer.spaces_told[space->id];
    bool is_from = space == vm->heap.from;
    if (only_if_changed && told->used == space_used(space) && told->capacity == space_capacity(space) &&
        told->is_from == is_from)
        return;
    *told = (SpaceEvent){space->id, is_from, space_capacity(space), (uint64_t)(space->limit - space->bottom),
                         space_used(space)};
    describe_send(vm, (Event){EVENT_SPACE, .space = *told});
}

void describe_changed_spaces(Vm *vm) {
    for (SpaceId id = 0; id < SPACE_COUNT; id++) describe_space(vm, &vm->heap.spaces[id], true);
}

static void describe_objects(Vm *vm, const Space *space) {
    for (uint8_t *at = space->bottom; at < space->top;) {
        Ref ref = object_ref(vm, at);
        size_t size = object_size(vm, object_at(vm, ref)),
               header = class_of(vm, ref)->element ? ARRAY_HEADER_SIZE : OBJECT_HEADER_SIZE;
        /* A failed promotion leaves behind the shells of the objects that did move. */
        if (!object_at(vm, ref)->is_forwarded && object_number(vm, ref)) {
            trace_allocate(vm, ref, size);
            trace_write(vm, ref, header, size - header);
        }
        at += size;
    }
}

void describe_heap(Vm *vm) {
    for (SpaceId id = 0; id < SPACE_COUNT; id++) {
        describe_space(vm, &vm->heap.spaces[id], false);
        describe_objects(vm, &vm->heap.spaces[id]);
    }
    for (uint32_t index = 0; index < vm->heap.roots->len; index++) trace_root(vm, index);
}
