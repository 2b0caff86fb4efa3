/* Final fields (JLS 17.5). When a constructor ends, it *freezes* those that it has set. A thread that has
 * come by the object in no way but a race still sees them as they were then, and so all that it reaches
 * through them. It gets no such promise for the object's other fields, nor if the reference to the object was
 * written before the freeze. */
#include "vm/interpreter/activation.h"
#include "vm/memory_model/state.h"

/* Of one object. */
typedef struct {
    bool is_constructing;
    Clock *frozen;
    uint64_t frozen_at;
    uint64_t escaped_to; /* a set of lanes */

    /* Once a thread has reached it through a final field. That one may pass it on, so this holds for all. */
    Clock *guarantee;
} Finals;

/* One that has set a final field, and may not have ended yet. */
typedef struct {
    ObjectId object;
    const Method *method;
    uint32_t depth;
    ActionSite site;
} Constructor;

static void free_finals(void *item) {
    Finals *finals = item;
    g_free(finals->frozen);
    g_free(finals->guarantee);
    g_free(finals);
}

void finals_init(MemoryState *state) {
    state->finals = g_hash_table_new_full(NULL, NULL, NULL, free_finals);
}

static Finals *find(const Vm *vm, ObjectId object) {
    return g_hash_table_lookup(vm->memory.state->finals, GUINT_TO_POINTER(object));
}

static Finals *get(const Vm *vm, ObjectId object) {
    Finals *finals = find(vm, object);
    if (!finals)
        g_hash_table_insert(vm->memory.state->finals, GUINT_TO_POINTER(object), finals = g_new0(Finals, 1));
    return finals;
}

static uint64_t lane_bit(const MemoryThread *self) {
    return UINT64_C(1) << self->lane;
}

/* ---- Freezing ---- */

void finals_note_write(const Action *action, Location *location) {
    MemoryThread *self = action->self;
    const Frame *frame = action->thread->frame;
    location->is_final = true;
    if (location->is_static) return; /* the class's initialisation orders it */
    Finals *finals = get(action->vm, location->object);
    finals->is_constructing = true;
    if (finals->frozen) told_update_all(action->vm);
    if (!self->constructors) self->constructors = g_array_new(false, false, sizeof(Constructor));
    GArray *open = self->constructors;
    Constructor new = {location->object, activation_of(frame).method, frame->depth, action->site};
    if (open->len > 0 && g_array_index(open, Constructor, open->len - 1).object == new.object) open->len--;
    g_array_append_val(open, new);
}

static bool is_running(const Thread *thread, const Constructor *constructor) {
    const Frame *frame = thread->frame;
    while (frame->depth > constructor->depth) frame = frame->caller;
    if (frame->depth < constructor->depth) return false;
    if (frame->method == constructor->method)
        return frame_map(frame).slots[0].type != SLOT_REF ||
               object_number(thread->vm, frame->locals[0].ref) == constructor->object;
    for (Activation call = activation_of(frame); call.frame == frame; call = activation_caller(call))
        if (call.method == constructor->method) return true;
    return false;
}

void finals_freeze(Thread *thread, MemoryThread *self) {
    Vm *vm = thread->vm;
    for (GArray *open = self->constructors; open && open->len > 0; open->len--) {
        const Constructor *constructor = &g_array_index(open, Constructor, open->len - 1);
        if (is_running(thread, constructor)) return;
        Finals *finals = get(vm, constructor->object);
        finals->is_constructing = false;
        finals->frozen_at = vm->memory.state->time;
        clock_join(&finals->frozen, self->clock);
        if (finals->guarantee) clock_join(&finals->guarantee, self->clock);
        ActionSite site = constructor->site;
        site.step = MAX(vm->tracer.step_count, 1) - 1;
        if (!site.is_in_library)
            describe_action(vm, &(ActionEvent){site, SYNC_FREEZE, .object = constructor->object});
        told_update_all(vm);
    }
}

/* ---- Reading ---- */

const Clock *finals_guarantee(const Action *read, const Location *location, bool *reads_newest) {
    if (!location->is_final && !read->vm->memory.state->has_guarantees) return NULL;
    const Finals *finals = find(read->vm, location->object);
    uint64_t bit = lane_bit(read->self);
    if (finals && finals->guarantee) return finals->guarantee;
    if (!location->is_final || location->is_static || (finals && finals->escaped_to & bit)) return NULL;
    if (finals && !finals->is_constructing) return finals->frozen;
    *reads_newest = true;
    return NULL;
}

void finals_follow(const Action *read, const Write *write) {
    Vm *vm = read->vm;
    ObjectId target = (ObjectId)write->value;
    uint64_t bit = lane_bit(read->self);
    if (!target) return;
    bool is_ordered = action_knows(read, write->epoch);
    if (!clock_covers(read->self->clock, read->guarantee)) {
        Finals *finals = get(vm, target);
        vm->memory.state->has_guarantees = true;
        if (clock_join(&finals->guarantee, read->guarantee)) {
            clock_join(&finals->guarantee, finals->frozen);
            told_update_all(vm);
        }
    }
    Finals *finals = is_ordered ? NULL : find(vm, target);
    if (!finals) return;
    bool has_escaped = finals->is_constructing || write->epoch.time <= finals->frozen_at;
    if (has_escaped == ((finals->escaped_to & bit) != 0)) return;
    finals->escaped_to ^= bit;
    told_update_all(vm);
}
