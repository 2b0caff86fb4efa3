/* Tells the viewer of all this, in the events of memory_events.h. What is kept for it, the latest actions and
 * the choice of locations, is kept whether or not the run is traced, so a keyframe is the same however it is
 * reached. */
#include "vm/memory_model/state.h"
#include "vm/trace/describe.h"

enum { READER_BITS = 64 };

/* Its method may have been unloaded. */
static void describe_site(Vm *vm, ActionSite *site) {
    Method *method = vm->metaspace.methods->pdata[site->method];
    if (method)
        describe_method(vm, method);
    else
        site->method = 0;
}

void describe_search(Vm *vm) {
    const MemoryState *state = vm->memory.state;
    RaceSearch search = !state             ? RACES_NOT_SOUGHT_YET
                        : state->last_step ? RACES_SOUGHT_NO_MORE
                                           : RACES_SOUGHT;
    if (vm->tracer.is_on && (state || vm->options.memory_model != MEMORY_SEQUENTIAL))
        describe_send(vm, (Event){EVENT_MEMORY, .memory = {vm->options.memory_model, search,
                                                           state ? state->last_step : 0}});
}

static void send_action(Vm *vm, ActionEvent action) {
    describe_site(vm, &action.site);
    describe_site(vm, &action.source);
    describe_send(vm, (Event){EVENT_ACTION, .action = action});
}

void describe_action(Vm *vm, const ActionEvent *action) {
    MemoryState *state = vm->memory.state;
    const Thread *thread = vm->scheduler.by_id->pdata[action->site.thread];
    if (thread->is_system && !action->site.method) return;
    state->actions[state->action_count++ % KEPT_ACTIONS] = *action;
    if (vm->tracer.is_on) send_action(vm, *action);
}

void describe_race(Vm *vm, const Race *race) {
    RaceEvent event = race->event;
    describe_site(vm, &event.first);
    describe_site(vm, &event.second);
    const char *texts[] = {race->class_name, race->field_name, race->thread_names[0], race->thread_names[1]};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) tail_add(vm, texts[i], strlen(texts[i]) + 1);
    describe_send(vm, (Event){EVENT_RACE, .race = event});
}

/* ---- Versions ---- */

static uint64_t readers_of(Vm *vm, const Write *write) {
    uint64_t readers = 0;
    for (const GList *link = vm->scheduler.threads.head; link; link = link->next) {
        Thread *thread = link->data;
        if (thread->id >= READER_BITS) break;
        Action read = {vm, thread, .self = memory_thread_by_id(vm, thread->id)};
        if (!read.self || thread->is_system) continue;
        bool reads_newest = false;
        read.guarantee = finals_guarantee(&read, write->location, &reads_newest);
        if (vm->memory.state->model->is_in_sight(&read, write)) readers |= UINT64_C(1) << thread->id;
    }
    return readers;
}

static Version version_of(Vm *vm, const Write *write) {
    return (Version){write->value, readers_of(vm, write), write->site, write->buffer ? write->epoch.time : 0};
}

void describe_choice(const Action *read, const Location *location, Write *const *writes, uint32_t count,
                     uint32_t chosen) {
    Vm *vm = read->vm;
    if (step_passes(&vm->tracer)) return;
    Version versions[MOST_VERSIONS];
    for (uint32_t i = 0; i < count; i++) versions[i] = version_of(vm, writes[i]);
    ReadEvent event = {.object = location->object, location->offset, (uint8_t)location->type, chosen};
    step_take_for_read(read->thread, event, read->object, versions, count);
}

void memory_describe_versions(Vm *vm, Version *versions, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) describe_site(vm, &versions[i].site);
    tail_add(vm, versions, count * sizeof *versions);
}

static void send_versions(Vm *vm, ToldLocation *told, Version *versions, uint32_t count) {
    GArray *known = told->versions;
    if (count == known->len && (count == 0 || memcmp(versions, known->data, count * sizeof *versions) == 0))
        return;
    g_array_append_vals(g_array_set_size(known, 0), versions, count);
    memory_describe_versions(vm, versions, count);
    const Location *location = told->location;
    describe_send(vm, (Event){EVENT_VERSIONS,
                              .versions = {location->object, location->offset, (uint8_t)location->type}});
}

void told_update(Vm *vm, const Location *location) {
    if (!vm->tracer.is_on || !location->told_slot) return;
    const MemoryModel *model = vm->memory.state->model;
    Version versions[MOST_VERSIONS];
    uint32_t count = 0;
    for (const Write *write = location->newest; write; write = write->older) {
        versions[count] = version_of(vm, write);
        count += versions[count].readers || write == location->newest || model->drain;
    }
    send_versions(vm, &vm->memory.state->told[location->told_slot - 1], versions, count > 1 ? count : 0);
}

void told_update_all(Vm *vm) {
    const ToldLocation *told = vm->memory.state->told;
    for (uint32_t i = 0; vm->tracer.is_on && i < MOST_TOLD_LOCATIONS; i++)
        if (told[i].location) told_update(vm, told[i].location);
}

void told_remove(Vm *vm, Location *location) {
    if (!location->told_slot) return;
    ToldLocation *told = &vm->memory.state->told[location->told_slot - 1];
    if (vm->tracer.is_on) send_versions(vm, told, NULL, 0);
    g_clear_pointer(&told->versions, g_array_unref);
    told->location = NULL;
    location->told_slot = 0;
}

/* The fields of objects that one thread makes for itself must not drive out those that threads share. */
static bool is_worth_keeping(const Location *location) {
    return location && (location->is_shared || location->is_static);
}

void told_add(Vm *vm, Location *location) {
    MemoryState *state = vm->memory.state;
    if (location->told_slot) return;
    uint32_t slot = state->next_told;
    for (uint32_t i = 0; i < MOST_TOLD_LOCATIONS && is_worth_keeping(state->told[slot].location); i++)
        slot = (slot + 1) % MOST_TOLD_LOCATIONS;
    state->next_told = (slot + 1) % MOST_TOLD_LOCATIONS;
    if (state->told[slot].location) told_remove(vm, state->told[slot].location);
    state->told[slot] = (ToldLocation){location, g_array_new(false, false, sizeof(Version))};
    location->told_slot = (uint8_t)(slot + 1);
}

/* ---- Keyframes ---- */

void memory_describe(Vm *vm) {
    MemoryState *state = vm->memory.state;
    bool was_on = vm->tracer.is_on;
    vm->tracer.is_on = true; /* the keyframe at the end of a run may come in a skip */
    describe_search(vm);
    if (state) {
        for (uint32_t i = 0; i < MOST_TOLD_LOCATIONS; i++)
            if (state->told[i].location) g_array_set_size(state->told[i].versions, 0);
        told_update_all(vm);
        for (uint64_t i = state->action_count - MIN(state->action_count, KEPT_ACTIONS);
             i < state->action_count; i++)
            send_action(vm, state->actions[i % KEPT_ACTIONS]);
        for (guint i = 0; i < state->races->len; i++)
            describe_race(vm, &g_array_index(state->races, Race, i));
    }
    vm->tracer.is_on = was_on;
}
