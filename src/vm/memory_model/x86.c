/* Total store order, which is what an x86 processor gives. A write waits in its thread's buffer, where that
 * thread sees it at once, and buffers drain into main memory in order. A barrier waits until the buffer is
 * empty.
 *
 * Nobody can tell when a write has drained but by reading it, or by writing over it. So drains are put off
 * until then, and those two are where there is a choice. */
#include "base/scramble.h"
#include "vm/memory_model/state.h"

enum { BUFFER_SIZE = 32 };

/* Unless a search decides, a write drains after this many actions of any thread, and up to three times as
 * many more; or after about this many instructions; or when its thread waits. */
enum { LEAST_ACTIONS_BUFFERED = 64, MOST_INSTRUCTIONS_BUFFERED = 100 * 1000 };

static MemoryThread *owner_of(const Vm *vm, const Write *write) {
    return memory_thread_by_id(vm, write->site.thread);
}

/* The thread's own latest write that is still in its buffer, or else main memory's. */
static Write *in_sight(const MemoryThread *self, const Location *location) {
    Write *in_memory = NULL;
    for (Write *write = location->newest; write; write = write->older) {
        if (write->buffer == &self->buffer) return write;
        if (!write->buffer) in_memory = write;
    }
    return in_memory;
}

static bool is_in_sight(const Action *read, const Write *write) {
    return write == in_sight(read->self, write->location);
}

/* ---- Draining ---- */

static void drain_through(Thread *running, MemoryThread *owner, uint64_t time);

/* Of the writes that could be the next to reach this one's location, the one that does. */
static Write *choose_next(Thread *running, Write *write) {
    Write *rivals[MOST_VERSIONS];
    uint32_t count = 0;
    for (Write *other = write->location->newest; other; other = other->older) {
        if (other != write &&
            (!other->buffer || other->epoch.time >= owner_of(running->vm, other)->held_from))
            continue;
        uint32_t kept = 0;
        for (uint32_t i = 0; i < count; i++)
            if (rivals[i]->buffer != other->buffer) rivals[kept++] = rivals[i];
        rivals[kept] = other;
        count = kept + 1;
    }
    return rivals[count - 1 - memory_choose(running, count)];
}

static void commit(Thread *running, Write *write) {
    Vm *vm = running->vm;
    Location *location = write->location;
    Write *replaced = location->newest;
    while (replaced->buffer) replaced = replaced->older;
    g_queue_unlink(g_steal_pointer(&write->buffer), &write->in_buffer);
    location_drop_write(vm, replaced);
    if (!write->site.is_in_library) {
        ActionSite now = {.step = MAX(vm->tracer.step_count, 1) - 1, .thread = write->site.thread};
        describe_action(vm, &(ActionEvent){now, SYNC_DRAIN, ORDER_PLAIN, location->object, location->offset,
                                           (uint8_t)location->type, write->value, .source_kind = SYNC_WRITE,
                                           .source = write->site});
    }
    told_update(vm, location);
    const MemoryControl *control = vm->memory.control;
    if (control)
        control->store_drained(running, location->object, location->offset, access_size(location->type));
}

static void drain_through(Thread *running, MemoryThread *owner, uint64_t time) {
    uint64_t held_from = owner->held_from;
    owner->held_from = 0;
    for (Write *write; (write = g_queue_peek_head(&owner->buffer)) && write->epoch.time <= time;) {
        Write *next = choose_next(running, write);
        if (next == write)
            commit(running, write);
        else
            drain_through(running, owner_of(running->vm, next), next->epoch.time);
    }
    owner->held_from = held_from;
}

static void drain(Thread *running, MemoryThread *owner) {
    drain_through(running, owner, UINT64_MAX);
}

static bool is_due(const Vm *vm, const Write *write) {
    if (((const Thread *)vm->scheduler.by_id->pdata[write->site.thread])->awaited.kind != AWAITS_NOTHING)
        return true;
    uint64_t draw = scramble(scramble(vm->options.seed) + write->epoch.time) % (3 * LEAST_ACTIONS_BUFFERED);
    return vm->memory.state->time > write->epoch.time + LEAST_ACTIONS_BUFFERED + draw ||
           vm->scheduler.slice_end > write->slice_end + MOST_INSTRUCTIONS_BUFFERED;
}

static void drain_what_is_due(Thread *running, MemoryThread *owner) {
    if (running->vm->memory.control) return;
    for (Write *write; (write = g_queue_peek_head(&owner->buffer)) && is_due(running->vm, write);)
        drain_through(running, owner, write->epoch.time);
}

/* ---- Reads ---- */

/* Those that take less draining come first. */
static uint32_t list_readable(const Action *read, Location *location, Write *readable[MOST_VERSIONS]) {
    ThreadId writers[MOST_VERSIONS];
    uint32_t count = 0;
    for (const Write *write = location->newest; write; write = write->older)
        if (write->buffer) writers[count++] = write->site.thread;
    while (count > 0) drain_what_is_due(read->thread, memory_thread_by_id(read->vm, writers[--count]));

    readable[count++] = in_sight(read->self, location);
    for (Write *write = location->newest; write; write = write->older) {
        if (!write->buffer || write->buffer == &read->self->buffer) continue;
        for (uint32_t i = count++; i > 1; i--) readable[i] = readable[i - 1];
        readable[1] = write;
    }
    return count;
}

static Write *pick(G_GNUC_UNUSED const Action *read, G_GNUC_UNUSED Location *location, Write *const *readable,
                   G_GNUC_UNUSED uint32_t count) {
    return readable[0];
}

/* To see another thread's write, the reader's own must have drained before it. */
static void fetch(const Action *read, Write *write) {
    if (!write->buffer || write->buffer == &read->self->buffer) return;
    MemoryThread *owner = owner_of(read->vm, write);
    const Write *own = in_sight(read->self, write->location);
    uint64_t time = owner->held_from = write->epoch.time;
    if (own->buffer) drain_through(read->thread, read->self, own->epoch.time);
    owner->held_from = UINT64_MAX;
    drain_through(read->thread, owner, time);
}

/* ---- Writes ---- */

/* HotSpot gives it the `lock` prefix. */
static bool is_locked(const Action *action) {
    return action->order == ORDER_VOLATILE || action->is_update;
}

static bool has_rival(const MemoryThread *self, const Location *location) {
    for (const Write *write = location->newest; write; write = write->older)
        if (write->buffer && write->buffer != &self->buffer) return true;
    return false;
}

static void drain_oldest(Thread *running, const Write *write) {
    running->vm->memory.state->has_cut_corners = true;
    drain_through(running, owner_of(running->vm, write), write->epoch.time);
}

static bool prepare_write(const Action *action, Location *location) {
    MemoryThread *self = action->self;
    if (action->author == BY_JDK) return false;
    drain_what_is_due(action->thread, self);
    if (!action->vm->memory.control && self->buffer.length >= BUFFER_SIZE)
        drain_oldest(action->thread, self->buffer.head->data);
    while (location->write_count >= MOST_VERSIONS) {
        const Write *oldest = location->newest;
        for (const Write *write = oldest->older; write; write = write->older)
            if (write->buffer) oldest = write;
        drain_oldest(action->thread, oldest);
    }
    return !is_locked(action) || has_rival(self, location);
}

static void add(const Action *action, Write *write) {
    Location *location = write->location;
    if (!location->holder.object && has_rival(action->self, location))
        rooted_set(action->vm, &location->holder, action->object);
    write->slice_end = action->vm->scheduler.slice_end;
    write->buffer = &action->self->buffer;
    g_queue_push_tail_link(write->buffer, &write->in_buffer);
    if (action->is_update)
        commit(action->thread, write);
    else if (is_locked(action))
        drain(action->thread, action->self);
}

static void before_collection(Thread *thread, bool is_full) {
    if (is_full) memory_drain_all(thread);
}

const MemoryModel x86_model = {list_readable,     pick,  is_in_sight, prepare_write, add,
                               before_collection, fetch, drain};
