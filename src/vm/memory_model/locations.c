/* The locations that threads have touched, each with the writes to it that still matter.
 *
 * They are known by the numbers of their objects, so a collection does not concern them, and those of dead
 * objects stay until there are too many. */
#include "vm/heap/roots.h"
#include "vm/memory_model/state.h"

enum { MOST_LOCATIONS = 128 * 1024 };

/* ---- Writes ---- */

void rooted_set(Vm *vm, Rooted *rooted, Ref object) {
    if (rooted->object) roots_remove(vm, rooted->index);
    rooted->object = 0;
    if (object) rooted->index = roots_add(vm, NULL, &rooted->object, object);
}

static void set_root(Vm *vm, Write *write, Ref object) {
    GQueue *rooted = &vm->memory.state->rooted;
    if (write->root.object) g_queue_unlink(rooted, &write->among_rooted);
    rooted_set(vm, &write->root, object);
    if (object) g_queue_push_tail_link(rooted, &write->among_rooted);
    write->rooted_in = vm->heap.collection_count;
}

Slot write_value(const Write *write) {
    return write->location->type == 'L' ? slot_ref(write->root.object) : (Slot){.bits = write->value};
}

uint64_t location_bits(const Vm *vm, const Location *location, Slot value) {
    if (location->type == 'L') return object_number(vm, value.ref);
    return value_load(&value, location->type).bits;
}

static void unlink_write(Vm *vm, Write **link) {
    Write *write = *link;
    *link = write->older;
    write->location->write_count--;
    set_root(vm, write, 0);
    if (write->buffer) g_queue_unlink(write->buffer, &write->in_buffer);
    release_free(write->release);
    g_free(write);
}

static void drop_all_writes(Vm *vm, Location *location) {
    while (location->newest) unlink_write(vm, &location->newest);
    rooted_set(vm, &location->holder, 0);
}

static void restore_newest(Vm *vm, Location *location, uint64_t dropped_value) {
    Ref holder = location->holder.object;
    Slot present = access_load(vm, holder, location->offset, location->type);
    if (location_bits(vm, location, present) == dropped_value)
        object_store(vm, holder, location->offset, location->type, write_value(location->newest));
    set_root(vm, location->newest, 0);
}

void location_drop_write(Vm *vm, Write *write) {
    Location *location = write->location;
    uint64_t value = write->value;
    Write **link = &location->newest;
    while (*link != write) link = &(*link)->older;
    unlink_write(vm, link);
    if (link == &location->newest) restore_newest(vm, location, value);
    if (location->write_count == 1) rooted_set(vm, &location->holder, 0);
}

Write *location_add_write(Vm *vm, Location *location, Slot old_value, bool keeps_older) {
    Write *older = location->newest;
    if (keeps_older) {
        if (location->type == 'L') set_root(vm, older, old_value.ref);
        release_merge(&older->release, location->release);
    } else if (older && !older->older && !older->buffer && !older->release) {
        older->overwriter_count = 0;
        return older;
    } else {
        drop_all_writes(vm, location);
    }
    Write *write = g_new(Write, 1);
    *write = (Write){location->newest, location, .among_rooted.data = write, .in_buffer.data = write};
    location->write_count++;
    return location->newest = write;
}

void location_catch_up(Vm *vm, Location *location, Slot value) {
    uint64_t bits = location_bits(vm, location, value);
    if (location->newest && location->newest->value == bits) return;
    Write *write = location_add_write(vm, location, value, false);
    write->value = bits;
    write->epoch = (Epoch){0};
    write->site = (ActionSite){0};
    told_update(vm, location);
}

/* ---- The table ---- */

static guint hash_location(const void *key) {
    const Location *location = key;
    return location->object * 0x9E3779B1U + location->offset;
}

static gboolean is_same_location(const void *a, const void *b) {
    const Location *x = a, *y = b;
    return x->object == y->object && x->offset == y->offset;
}

void locations_init(MemoryState *state) {
    state->locations = g_hash_table_new(hash_location, is_same_location);
}

Location *location_find(MemoryState *state, ObjectId object, uint32_t offset) {
    Location key;
    key.object = object;
    key.offset = offset;
    return g_hash_table_lookup(state->locations, &key);
}

Location *location_get(MemoryState *state, ObjectId object, uint32_t offset) {
    Location *location = location_find(state, object, offset);
    if (location) return location;
    location = g_new(Location, 1);
    *location = (Location){.object = object, .offset = offset};
    g_hash_table_add(state->locations, location);
    return location;
}

/* Forgets all but so many of those that races are most likely on. */
static void forget(Vm *vm, uint32_t most_kept) {
    MemoryState *state = vm->memory.state;
    uint32_t wanted = 0;
    GHashTableIter locations;
    g_hash_table_iter_init(&locations, state->locations);
    for (void *key; g_hash_table_iter_next(&locations, &key, NULL);) wanted += ((Location *)key)->is_shared;
    g_hash_table_iter_init(&locations, state->locations);
    for (void *key; g_hash_table_iter_next(&locations, &key, NULL);) {
        Location *location = key;
        if (most_kept && (location->is_static || (location->is_shared && wanted <= most_kept))) continue;
        g_hash_table_iter_remove(&locations);
        told_remove(vm, location);
        drop_all_writes(vm, location);
        if (location->release) clock_join(&state->floor, location->release->clock);
        release_free(location->release);
        g_free(location->accesses);
        g_free(location);
    }
    g_hash_table_remove_all(state->finals);
    state->has_guarantees = false;
}

void locations_clear(Vm *vm) {
    forget(vm, 0);
}

/* Every thread takes the edges that could otherwise be missed, so no race is made up. */
void locations_make_room(Thread *thread) {
    Vm *vm = thread->vm;
    MemoryState *state = vm->memory.state;
    if (g_hash_table_size(state->locations) < MOST_LOCATIONS) return;
    memory_drain_all(thread);
    forget(vm, MOST_LOCATIONS / 4);
    if (g_hash_table_size(state->locations) > MOST_LOCATIONS / 2) forget(vm, 0);
    for (const GList *link = vm->scheduler.threads.head; link; link = link->next) {
        MemoryThread *other = memory_thread_by_id(vm, ((Thread *)link->data)->id);
        if (other) clock_join(&other->clock, state->floor);
    }
    state->has_cut_corners |= state->model->list_readable != NULL;
    told_update_all(vm);
}
