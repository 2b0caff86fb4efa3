/* An access is worked out before its step, when its operands are on the stack, but it counts only once the
 * step has been taken. */
#include "model/threads/sharing.h"

#include "model/code/access.h"
#include "model/threads/variables.h"

Sharing *sharing_new(void) {
    Sharing *sharing = g_new0(Sharing, 1);
    sharing->places = g_array_new(false, false, sizeof(Shared));
    return sharing;
}

void sharing_free(Sharing *sharing) {
    g_array_unref(sharing->places);
    g_free(sharing);
}

static Shared *shared_at(const Sharing *sharing, size_t index) {
    return &g_array_index(sharing->places, Shared, index);
}

Shared *sharing_find(const Sharing *sharing, Location place) {
    for (size_t i = 0; i < sharing->places->len; i++) {
        Shared *shared = shared_at(sharing, i);
        if (shared->place.index == place.index && memcmp(&shared->place, &place, sizeof place) == 0)
            return shared;
    }
    return NULL;
}

bool sharing_is_in_use(const Model *model, const Reading *reading) {
    const ModelThread *thread = model_thread(model, reading->thread);
    if (!thread || thread->depth <= reading->depth) return false;
    const ModelFrame *frame = &thread->frames[reading->depth];
    return reading->is_kept || (frame->operand_count > 0 && model_frame_line(frame) == reading->line);
}

static const Reading *stale_reading(const Shared *shared, const SharedAccess *store) {
    for (size_t i = 0; i < SHARING_READING_LIMIT; i++) {
        const Reading *reading = &shared->readings[i];
        if (reading->thread == store->by.thread && reading->is_stale && reading->depth == store->by.depth &&
            (reading->is_kept || reading->line == store->by.line))
            return reading;
    }
    return NULL;
}

const Reading *sharing_loss(const Sharing *sharing) {
    const Shared *shared = sharing->next.writes ? sharing_find(sharing, sharing->next.place) : NULL;
    return shared ? stale_reading(shared, &sharing->next) : NULL;
}

/* ---- Working out the next access ---- */

static bool is_of_concern(Opcode opcode) {
    return (opcode >= OP_iaload && opcode <= OP_saload) || opcode_is_array_store(opcode) ||
           (opcode >= OP_getstatic && opcode <= OP_putfield) || opcode_is_return(opcode);
}

uint64_t sharing_longest_stride(const Model *model, const Hop *hops, uint64_t most) {
    const Code *code = model_method_code(model_top_frame(model_current_thread(model))->method);
    most = MIN(most, align_up(model->step + 1, SHARING_ERA) - model->step);
    uint64_t count = 1;
    while (count < most && hops[count].tag == HOP_TAG && !is_of_concern(code->bytes.data[hops[count - 1].pc]))
        count++;
    return count;
}

static void forget_frame(Sharing *sharing, ThreadId thread, uint32_t depth) {
    for (size_t i = 0; i < sharing->places->len; i++) {
        Reading *readings = shared_at(sharing, i)->readings;
        for (size_t j = 0; j < SHARING_READING_LIMIT; j++)
            if (readings[j].thread == thread && readings[j].depth >= depth) readings[j].thread = 0;
    }
}

/* A field that only a constructor writes cannot be fought over. */
static bool may_be_shared(const Access *access, const ModelFrame *frame) {
    const ModelField *field = access->field;
    if (!field) return access->place.kind != LOCATION_NONE;
    return field->owner->is_user && !(field->access & ACC_FINAL) &&
           strcmp(frame->method->name, "<init>") != 0;
}

static void foresee(Sharing *sharing, const Model *model) {
    const ModelThread *thread = model_current_thread(model);
    const ModelFrame *frame = model_top_frame(thread);
    const Code *code = model_method_code(frame->method);
    if (!frame->method->owner->is_user || !is_of_concern(code->bytes.data[frame->pc])) return;
    if (opcode_is_return(code->bytes.data[frame->pc])) forget_frame(sharing, thread->id, frame->depth);
    Access access = model_next_access(model);
    if (!may_be_shared(&access, frame)) return;

    uint32_t next_pc = frame->pc + bytecode_length(code, frame->pc);
    Reading by = {.thread = thread->id,
                  .value = access.value,
                  .depth = frame->depth,
                  .line = model_frame_line(frame),
                  .is_kept = !access.writes && opcode_is_store(bytecode_at(code, next_pc).general)};
    sharing->next = (SharedAccess){access.place, access.writes, model->step, by};
}

/* ---- Counting it ---- */

/* What only one thread has touched goes first, and then what has been left alone longest. The newest places
 * stay, since they have had no chance to be shared yet. */
static void make_room(Sharing *sharing) {
    size_t victim = 0;
    for (size_t i = 1; i < SHARING_PLACE_LIMIT * 3 / 4; i++) {
        const Shared *this = shared_at(sharing, i), *best = shared_at(sharing, victim);
        if (this->is_shared != best->is_shared ? best->is_shared : this->last_step < best->last_step)
            victim = i;
    }
    g_array_remove_index(sharing->places, victim);
}

static Shared *find_or_add(Sharing *sharing, const SharedAccess *access) {
    Shared *shared = sharing_find(sharing, access->place);
    if (shared) return shared;
    if (sharing->places->len == SHARING_PLACE_LIMIT) make_room(sharing);
    g_array_append_vals(sharing->places, &(Shared){.place = access->place, .last_thread = access->by.thread},
                        1);
    return shared_at(sharing, sharing->places->len - 1);
}

/* The readings are kept newest first, with at most one for each thread. */
static void count_read(Shared *shared, Reading reading) {
    size_t last = 0;
    while (last < SHARING_READING_LIMIT - 1 && shared->readings[last].thread != reading.thread) last++;
    memmove(shared->readings + 1, shared->readings, last * sizeof reading);
    shared->readings[0] = reading;
}

static void count_write(Shared *shared, ThreadId writer) {
    shared->writer = writer;
    for (size_t i = 0; i < SHARING_READING_LIMIT; i++) {
        shared->readings[i].is_stale = true;
        if (shared->readings[i].thread == writer) shared->readings[i].thread = 0;
    }
}

static void count_access(Sharing *sharing) {
    const SharedAccess *access = &sharing->next;
    if (access->place.kind == LOCATION_NONE) return;
    Shared *shared = find_or_add(sharing, access);
    shared->is_shared |= shared->last_thread != access->by.thread;
    shared->last_thread = access->by.thread;
    shared->was_written = access->writes;
    shared->last_step = access->step;
    if (access->writes && stale_reading(shared, access)) shared->lost_at = access->step;
    if (access->writes)
        count_write(shared, access->by.thread);
    else
        count_read(shared, access->by);
    sharing->next = (SharedAccess){0};
}

/* The instruction before has been counted with the heap's value, but the memory model may give it another. */
static void note_choice(Sharing *sharing, const Model *model) {
    const ModelFrame *frame = model_top_frame(model_current_thread(model));
    Shared *shared = sharing_find(sharing, shared_variable_being_read(model).place);
    Reading *reading = shared ? shared->readings : NULL;
    if (!reading || reading->thread != model->current.step.thread || reading->depth != frame->depth) return;
    reading->value.bits = memory_choice(&model->memory, model->current.read.chosen)->value;
    reading->is_stale = model->current.read.chosen > 0 && shared->writer != reading->thread;
}

static bool forgets_at(const Event *event) {
    if (event->type == EVENT_END) return event->end.step_count >= SHARING_ERA;
    return event->type == EVENT_GC_BEGIN || event->step.number % SHARING_ERA == 0;
}

void sharing_fold(Sharing *sharing, const Model *model, const Event *event) {
    if (!model->schedule.has_company) return;
    if (event->type == EVENT_SKIPPING) {
        sharing->next = (SharedAccess){0};
    } else if (event_is_step(event->type) || event->type == EVENT_END) {
        count_access(sharing);
        if (forgets_at(event)) g_array_set_size(sharing->places, 0);
        if (event->type == EVENT_INSTRUCTION) foresee(sharing, model);
        if (event->type == EVENT_READ) note_choice(sharing, model);
    }
}
