#include "vm/memory_model/shared_access.h"

#include "vm/interpreter/frame.h"
#include "vm/memory_model/state.h"
#include "vm/memory_model/synchronization.h"
#include "vm/trace/describe.h"

/* Of a longer copy, the rest reads the newest values and is seen at once. */
enum { MOST_COPIED_ELEMENTS = 1024 };

static void announce(Thread *thread, Handle object, size_t offset, size_t size, SyncKind kind,
                     AccessOrder order) {
    const MemoryControl *control = thread->vm->memory.control;
    if (control && thread->frame->mode != MODE_HOUSEKEEPING)
        control->before_access(thread, *object, offset, size, kind, order);
}

/* The JDK relies on more than the JLS promises: on the barriers that HotSpot gives it, and that a processor
 * keeps the order of reads that depend on each other. So its own accesses are volatile or else plain, and
 * every read acquires. */
static Action begin(Thread *thread, const SharedAccess *access, bool writes) {
    locations_make_room(thread);
    if (writes) finals_freeze(thread, memory_thread(thread));
    ActionSite site;
    bool is_plain = access->order == ORDER_PLAIN && !access->is_retried;
    Author author = author_of(thread, !is_plain, &site);
    if (access->is_retried || (author != BY_JDK && author_is_jdk_for(thread->vm, *access->object)))
        author = BY_JDK;
    Action action = action_begin(thread, author, site);
    action.object = *access->object;
    action.order = author == BY_JDK && !is_plain ? ORDER_VOLATILE : access->order;
    if (!is_plain) action.self->synchronized_at = action.epoch.time;
    if (writes && action.order == ORDER_VOLATILE) action_barrier(&action);
    return action;
}

/* Unsafe may take several elements of an array for one value. */
static bool is_whole(const Class *class, const SharedAccess *access) {
    return !access->is_partial &&
           (!class->element || access_size(class->element) == access_size(access->type));
}

/* Begins the action and gives its location, or NULL if no more is to be known of it. That is so for most of
 * the JDK's own accesses. */
static Location *locate(Thread *thread, const SharedAccess *access, SyncKind kind, Action *action) {
    Vm *vm = thread->vm;
    ObjectId id = object_number(vm, *access->object);
    if (thread_acts_aside(thread, id)) return NULL;
    const Class *class = class_of(vm, *access->object);
    uint32_t offset = (uint32_t)access->offset;
    bool is_plain = access->order == ORDER_PLAIN;
    if (!is_whole(class, access)) {
        for (uint32_t i = 0; !is_plain && i < access_size(access->type); i++)
            memory_note_volatile(thread, id, offset + i, kind);
        return NULL;
    }
    *action = begin(thread, access, kind != SYNC_READ);
    bool is_wanted = action->author != BY_JDK || (kind != SYNC_READ && (!is_plain || action->self->fenced));
    Location *location = (is_wanted ? location_get : location_find)(vm->memory.state, id, offset);
    if (!location) return NULL;
    if (action->author == BY_JDK && is_plain) author_of(thread, true, &action->site);
    char type = descriptor_is_reference(access->type) ? 'L' : access->type;
    if (!location->newest) location->type = type;
    location->is_static = class == vm->known.class_class;
    bool is_of_its_type =
        (type == 'L') == (location->type == 'L') && access_size(type) == access_size(location->type);
    return is_of_its_type ? location : NULL;
}

static Slot heap_value(const Action *action, const Location *location) {
    return access_load(action->vm, action->object, location->offset, location->type);
}

static ActionEvent event_of(const Action *action, const SharedAccess *access, const Location *location,
                            SyncKind kind, uint64_t value) {
    return (ActionEvent){action->site,
                         kind,
                         access->order,
                         location->object,
                         location->offset,
                         (uint8_t)location->type,
                         value,
                         .is_final = access->is_final || location->is_final};
}

static void describe(const Action *action, const ActionEvent *event) {
    bool is_notable = action->order != ORDER_PLAIN || event->is_stale;
    if (event->has_edge || action->author == BY_PROGRAM || (action->author == FOR_PROGRAM && is_notable))
        describe_action(action->vm, event);
}

/* ---- Reads ---- */

/* Leaves one write of each value, with the heap's value first. */
static uint32_t keep_distinct(const Location *location, Write **writes, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        Write *write = writes[i];
        uint32_t same = 0;
        while (same < kept && writes[same]->value != write->value) same++;
        if (same < kept) continue;
        for (kept++; same > 0 && write->value == location->newest->value; same--)
            writes[same] = writes[same - 1];
        writes[same] = write;
    }
    return kept;
}

/* The search decides, or else the viewer, or else the model. */
static Write *choose(const Action *read, Location *location) {
    Vm *vm = read->vm;
    const MemoryModel *model = vm->memory.state->model;
    Write *writes[MOST_VERSIONS];
    uint32_t count = model->list_readable(read, location, writes), chosen = 0;
    if (count == 1) return writes[0];
    Write *picked = vm->memory.control ? NULL : model->pick(read, location, writes, count);
    count = keep_distinct(location, writes, count);
    if (count == 1) return picked ? picked : writes[0];
    if (!picked) picked = writes[memory_choose(read->thread, count)];
    while (writes[chosen]->value != picked->value) chosen++;
    writes[chosen] = picked;
    for (ThreadChoice choice; (choice = tracer_next_choice(vm)).step == vm->tracer.step_count;) {
        vm->tracer.choice_index++;
        if (choice.thread - 1 < count) chosen = choice.thread - 1;
    }
    told_add(vm, location);
    told_update(vm, location);
    describe_choice(read, location, writes, count, chosen);
    return writes[chosen];
}

/* Gives the write that the read returns, and takes the edge that it brings. */
static Write *read_write(Action *read, Location *location, bool reads_newest, ActionEvent *event) {
    Vm *vm = read->vm;
    const MemoryModel *model = vm->memory.state->model;
    location_catch_up(vm, location, heap_value(read, location));
    bool is_unordered = read->author == BY_JDK;
    read->guarantee = finals_guarantee(read, location, &is_unordered);
    bool has_choice = model->list_readable && !reads_newest && !is_unordered;
    Write *write = has_choice ? choose(read, location) : location->newest;
    event->value = write->value;
    event->is_stale = write->value != location->newest->value;
    event->source_kind = SYNC_WRITE;
    event->source = write->site;
    if (model->fetch) model->fetch(read, write);

    const Release *release = write == location->newest ? location->release : write->release;
    if (read->order == ORDER_ACQUIRE || read->order == ORDER_VOLATILE || read->author == BY_JDK)
        action_acquire(read, release, event);
    else
        release_merge(&read->self->unfenced, release);
    if (!(is_unordered && location->is_final)) races_check(read, location, false, write->epoch.time);
    if (location->type == 'L') finals_follow(read, write);
    return write;
}

static Slot value_of(const Action *read, const Write *write) {
    return write == write->location->newest ? heap_value(read, write->location) : write_value(write);
}

static Slot read_now(Thread *thread, const SharedAccess *access) {
    Action read;
    Location *location = locate(thread, access, SYNC_READ, &read);
    if (!location) return shared_load(thread->vm, access);
    ActionEvent event = event_of(&read, access, location, SYNC_READ, 0);
    Slot value = value_of(&read, read_write(&read, location, false, &event));
    describe(&read, &event);
    return value_load(&value, access->type);
}

Slot memory_read_watched(Thread *thread, const SharedAccess *access) {
    announce(thread, access->object, access->offset, access_size(access->type), SYNC_READ, access->order);
    return read_now(thread, access);
}

/* ---- Writes ---- */

/* All of a write but the store into the heap, which has to follow. */
static void add_write(const Action *action, Location *location, SyncKind kind, Slot value,
                      const Slot *old_value) {
    Vm *vm = action->vm;
    const MemoryModel *model = vm->memory.state->model;
    location_catch_up(vm, location, old_value ? *old_value : heap_value(action, location));
    bool keeps_older = model->prepare_write && model->prepare_write(action, location);
    Write *write =
        location_add_write(vm, location, old_value ? *old_value : heap_value(action, location), keeps_older);
    write->value = location_bits(vm, location, value);
    write->epoch = action->epoch;
    write->site = action->site;
    if (action->order == ORDER_RELEASE || action->order == ORDER_VOLATILE)
        release_add(&location->release, action->self->clock, kind, action->site);
    else
        release_merge(&location->release, action->self->fenced);
    races_check(action, location, true, action->epoch.time);
    if (keeps_older) model->add(action, write);
    if (keeps_older && action->author == BY_PROGRAM) told_add(vm, location);
    told_update(vm, location);
}

/* `old_value` is for when the heap has lost it already, and otherwise NULL. */
static void note_write(Thread *thread, const SharedAccess *access, Slot value, const Slot *old_value) {
    Action action;
    Location *location = locate(thread, access, SYNC_WRITE, &action);
    if (!location) return;
    if (access->is_final) finals_note_write(&action, location);
    ActionEvent event =
        event_of(&action, access, location, SYNC_WRITE, location_bits(thread->vm, location, value));
    add_write(&action, location, SYNC_WRITE, value, old_value);
    describe(&action, &event);
}

void memory_prepare_write(Thread *thread, const SharedAccess *access, const Slot *value) {
    announce(thread, access->object, access->offset, access_size(access->type), SYNC_WRITE, access->order);
    note_write(thread, access, *value, NULL);
}

/* It acts on main memory. Under x86, other threads' buffers may get there first. */
Slot memory_prepare_update(Thread *thread, const SharedAccess *access, const Slot *expected,
                           const Slot *value) {
    Vm *vm = thread->vm;
    announce(thread, access->object, access->offset, access_size(access->type), SYNC_UPDATE, access->order);
    Action action;
    Location *location = locate(thread, access, SYNC_UPDATE, &action);
    if (!location) return shared_load(vm, access);
    action_barrier(&action);
    ActionEvent event = event_of(&action, access, location, SYNC_FAILED_UPDATE, 0);
    Slot found = value_of(&action, read_write(&action, location, !vm->memory.state->model->drain, &event));
    if (values_are_equal(found, *expected, access->type)) {
        event.kind = SYNC_UPDATE;
        event.value = location_bits(vm, location, *value);
        action.is_update = true;
        add_write(&action, location, SYNC_UPDATE, *value, NULL);
    }
    describe(&action, &event);
    return found;
}

/* ---- Many at once ---- */

static bool is_for_program(Thread *thread) {
    ActionSite site;
    return author_of(thread, false, &site) != BY_JDK;
}

static int32_t count_followed(Thread *thread, int32_t element_count) {
    if (element_count <= MOST_COPIED_ELEMENTS) return element_count;
    memory_drain_all(thread);
    thread->vm->memory.state->has_cut_corners |= thread->vm->options.memory_model != MEMORY_SEQUENTIAL;
    return MOST_COPIED_ELEMENTS;
}

void memory_copy(Thread *thread, Handle from, int32_t from_start, Handle to, int32_t to_start,
                 int32_t count) {
    Vm *vm = thread->vm;
    const Class *class = class_of(vm, *from);
    size_t size = class->element_size, source = array_offset(size, from_start),
           target = array_offset(size, to_start);
    announce(thread, from, source, size * (size_t)count, SYNC_READ, ORDER_PLAIN);
    announce(thread, to, target, size * (size_t)count, SYNC_WRITE, ORDER_PLAIN);
    size_t followed = is_for_program(thread) ? (size_t)count_followed(thread, count) : 0;

    /* The caller has checked the values that the heap had. A race may bring others, which must not get in. */
    const Class *wanted = class_is_assignable(class, class_of(vm, *to)) ? NULL : class_of(vm, *to)->component;
    if (wanted && vm->memory.control) followed = (size_t)count;

    OPEN_SCOPE(thread);
    Slot *values = scope_keep(thread, g_new(Slot, followed));
    for (size_t i = 0; i < followed; i++)
        values[i] = read_now(thread, &(SharedAccess){from, source + i * size, .type = class->element});
    size_t done = followed * size, rest = size * (size_t)count - done;
    if (rest && target > source) object_copy(vm, *from, source + done, *to, target + done, rest);
    for (size_t i = 0; i < followed; i++) {
        if (wanted && values[i].ref && !class_is_assignable(class_of(vm, values[i].ref), wanted)) continue;
        SharedAccess access = {to, target + i * size, .type = class->element};
        note_write(thread, &access, values[i], NULL);
        shared_store(vm, &access, values[i]);
    }
    if (rest && target <= source) object_copy(vm, *from, source + done, *to, target + done, rest);
}

/* HotSpot freezes a clone's final fields, as if a constructor had set them. */
static void clone_one(Thread *thread, Handle original, Handle clone, size_t offset, char type,
                      bool is_final) {
    Slot value = read_now(thread, &(SharedAccess){original, offset, .type = type});
    SharedAccess access = {clone, offset, type, .is_final = is_final};
    note_write(thread, &access, value, &(Slot){0});
    if (!values_are_equal(value, shared_load(thread->vm, &access), type))
        shared_store(thread->vm, &access, value);
}

void memory_finish_clone(Thread *thread, Handle original, Handle clone) {
    Vm *vm = thread->vm;
    const Class *class = class_of(vm, *clone);
    size_t header = class->element ? ARRAY_HEADER_SIZE : OBJECT_HEADER_SIZE;
    size_t size = object_size(vm, object_at(vm, *clone)) - header;
    if (vm->memory.control) {
        announce(thread, original, header, size, SYNC_READ, ORDER_PLAIN);
        object_copy(vm, *original, header, *clone, header, size);
    }
    if (!is_for_program(thread)) return;
    int32_t followed = class->element ? count_followed(thread, array_length(vm, *clone)) : 0;
    for (int32_t i = 0; i < followed; i++)
        clone_one(thread, original, clone, array_offset(class->element_size, i), class->element, false);
    for (; class; class = class->super)
        for (const Field *field = class->fields; field < class->fields + class->field_count; field++)
            if (!(field->access & (ACC_STATIC | ACC_VOLATILE)))
                clone_one(thread, original, clone, field->offset, *field->descriptor,
                          field->access & ACC_FINAL);
}
