/* The table of models, and when the VM watches. */
#include "vm/interpreter/watched_access.h"
#include "vm/memory_model/state.h"

/* Unless --races asks for more, a sequential run looks for races in this many actions, and then is fast
 * again. */
enum { MOST_SEQUENTIAL_ACTIONS = 1000 * 1000 };

/* Switching the instructions takes about as long as this many. */
enum { ACTIONS_BETWEEN_REVIEWS = 20 * 1000 };

static const MemoryModel sequential_model = {0};

static const MemoryModel *const models[MEMORY_MODEL_COUNT] = {
    [MEMORY_SEQUENTIAL] = &sequential_model,
    [MEMORY_X86] = &x86_model,
    [MEMORY_JAVA] = &java_model,
};

/* ---- Threads ---- */

static void clear_thread(MemoryThread *self) {
    g_clear_pointer(&self->clock, g_free);
    g_clear_pointer(&self->start, release_free);
    g_clear_pointer(&self->fenced, release_free);
    g_clear_pointer(&self->unfenced, release_free);
    g_clear_pointer(&self->monitors, g_array_unref);
    g_clear_pointer(&self->constructors, g_array_unref);
}

static void free_thread(void *item) {
    MemoryThread *self = item;
    if (!self) return;
    clear_thread(self);
    g_free(self->name);
    g_free(self);
}

MemoryThread *memory_thread_by_id(const Vm *vm, ThreadId id) {
    const GPtrArray *threads = vm->memory.state->threads;
    MemoryThread *self = id < threads->len ? threads->pdata[id] : NULL;
    return self && self->clock ? self : NULL;
}

/* The first thread keeps a lane to itself. */
MemoryThread *memory_thread(Thread *thread) {
    Vm *vm = thread->vm;
    MemoryState *state = vm->memory.state;
    if (thread->id >= state->threads->len) g_ptr_array_set_size(state->threads, (gint)thread->id + 1);
    if (state->threads->pdata[thread->id]) return state->threads->pdata[thread->id];
    MemoryThread *self = state->threads->pdata[thread->id] = g_new(MemoryThread, 1);
    uint32_t count = state->thread_count++;
    *self =
        (MemoryThread){thread->id, count < MOST_LANES ? count : 1 + count % (MOST_LANES - 1),
                       .monitors = g_array_new(false, false, sizeof(HeldMonitor)), .held_from = UINT64_MAX};
    clock_widen(&self->clock, self->lane + 1);
    clock_join(&self->clock, state->floor);
    if (vm->phase == PHASE_SHUTDOWN) clock_join(&self->clock, state->ended);
    return self;
}

void memory_end_thread(Thread *thread) {
    MemoryThread *self = memory_thread(thread);
    clock_join(&thread->vm->memory.state->ended, self->clock);
    self->name = thread_name(thread);
    clear_thread(self);
}

uint32_t memory_choose(Thread *thread, uint32_t count) {
    const Memory *memory = &thread->vm->memory;
    return count > 1 && memory->control && !memory->state->is_settling
               ? memory->control->choose(thread, count)
               : 0;
}

void memory_drain_all(Thread *running) {
    const Vm *vm = running->vm;
    MemoryState *state = vm->memory.state;
    state->is_settling = true;
    for (const GList *link = vm->scheduler.threads.head; link && state->model->drain; link = link->next) {
        MemoryThread *owner = memory_thread_by_id(vm, ((const Thread *)link->data)->id);
        if (owner) state->model->drain(running, owner);
    }
    state->is_settling = false;
}

/* ---- Starting and stopping ---- */

static bool watches_to_end(const Vm *vm) {
    return vm->options.memory_model != MEMORY_SEQUENTIAL || vm->options.seeks_races || vm->memory.control;
}

static void set_watching(Vm *vm, bool is_watching) {
    if (vm->memory.is_watching == is_watching) return;
    vm->memory.is_watching = is_watching;
    access_watch(&vm->heap, WATCHER_MEMORY, is_watching);
    watched_access_switch(vm);
}

void memory_clear(Vm *vm) {
    MemoryState *state = vm->memory.state;
    if (!state) return;
    locations_clear(vm);
    g_hash_table_unref(state->locations);
    g_hash_table_unref(state->finals);
    g_hash_table_unref(state->race_keys);
    g_array_unref(state->races);
    g_ptr_array_unref(state->threads);
    g_ptr_array_unref(state->initialized);
    g_byte_array_unref(state->roles);
    release_free(state->full_fences);
    g_free(state->ended);
    g_free(state->floor);
    g_clear_pointer(&vm->memory.state, g_free);
}

void memory_start(Vm *vm, const MemoryControl *control) {
    GByteArray *roles = vm->memory.state ? g_byte_array_ref(vm->memory.state->roles) : g_byte_array_new();
    memory_clear(vm);
    MemoryState *state = vm->memory.state = g_new0(MemoryState, 1);
    state->model = models[vm->options.memory_model];
    state->threads = g_ptr_array_new_with_free_func(free_thread);
    state->initialized = g_ptr_array_new_with_free_func(release_free);
    state->roles = roles;
    locations_init(state);
    finals_init(state);
    races_init(state);
    vm->memory.control = control;
    set_watching(vm, true);
    describe_search(vm);
}

void memory_start_if_wanted(Vm *vm) {
    const MemoryState *state = vm->memory.state;
    if (!state && (watches_to_end(vm) || vm->tracer.channel)) memory_start(vm, NULL);
    if (state && !state->last_step) set_watching(vm, true);
}

/* The program's only thread, if that has joined all the others. */
static Thread *last_thread(const Vm *vm) {
    Thread *last = NULL;
    for (const GList *link = vm->scheduler.threads.head; link; link = link->next) {
        if (((const Thread *)link->data)->is_system) continue;
        if (last) return NULL;
        last = link->data;
    }
    const MemoryThread *self = last ? memory_thread_by_id(vm, last->id) : NULL;
    return self && clock_covers(self->clock, vm->memory.state->ended) ? last : NULL;
}

void memory_stop_if_spent(Vm *vm) {
    MemoryState *state = vm->memory.state;
    if (!vm->memory.is_watching || state->time < state->reviewed_at + ACTIONS_BETWEEN_REVIEWS ||
        vm->memory.control)
        return;
    state->reviewed_at = state->time;
    Thread *last = last_thread(vm);
    if (last) {
        memory_drain_all(last);
        g_array_set_size(memory_thread(last)->monitors, 0);
    } else if (state->time >= MOST_SEQUENTIAL_ACTIONS && !watches_to_end(vm)) {
        state->last_step = vm->tracer.step_count;
        describe_search(vm);
    } else {
        return;
    }
    locations_clear(vm);
    set_watching(vm, false);
}

bool memory_has_cut_corners(const Vm *vm) {
    return vm->memory.state && vm->memory.state->has_cut_corners;
}
