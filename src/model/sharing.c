/* An access is worked out before its step, when its operands are on the stack, but it counts only once the
 * step has been taken: the user may yet pick another thread. */
#include "model/sharing.h"

#include "classfile/bytecode.h"
#include "classfile/modified_utf8.h"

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

static Shared *find(const Sharing *sharing, Place place) {
    for (size_t i = 0; i < sharing->places->len; i++)
        if (memcmp(&shared_at(sharing, i)->place, &place, sizeof place) == 0) return shared_at(sharing, i);
    return NULL;
}

const Shared *sharing_find(const Sharing *sharing, Place place) {
    return find(sharing, place);
}

bool sharing_is_in_use(const Model *model, const Reading *reading) {
    const ModelThread *thread = model_thread(model, reading->thread);
    if (!thread || thread->depth <= reading->depth) return false;
    const ModelFrame *frame = &thread->frames[reading->depth];
    return reading->is_kept || (frame->operand_count > 0 && model_frame_line(frame) == reading->line);
}

const Reading *sharing_loss(const Sharing *sharing) {
    const SharedAccess *store = &sharing->next;
    const Shared *shared = store->writes ? find(sharing, store->place) : NULL;
    for (size_t i = 0; shared && i < SHARING_READING_LIMIT; i++) {
        const Reading *reading = &shared->readings[i];
        if (reading->thread == store->by.thread && reading->is_stale && reading->depth == store->by.depth &&
            (reading->is_kept || reading->line == store->by.line))
            return reading;
    }
    return NULL;
}

/* ---- Working out the next access ---- */

/* The operand that lies under `above` slots. */
static Value operand_under(const ModelFrame *frame, uint32_t above) {
    return model_operand(frame, frame->operand_count - above - 1);
}

static void foresee_field(SharedAccess *access, const Model *model, const ModelFrame *frame,
                          const Bytecode *instruction) {
    const ModelClass *from = frame->method->owner;
    MemberRef member = classfile_member_ref(from->file, instruction->index);
    const ModelClass *class = model_class_named(&model->metaspace, from, member.class_name);
    g_autofree char *name = modified_utf8_to_utf8(member.name);
    const ModelField *field = class && class->is_user ? model_field_named(class, name) : NULL;
    if (!field || field->access & ACC_FINAL || strcmp(frame->method->name, "<init>") == 0) return;

    access->writes = instruction->opcode == OP_putstatic || instruction->opcode == OP_putfield;
    if (field->access & ACC_STATIC) {
        access->place = place_of_field(0, field);
        access->by.value = model_static(model, field);
        return;
    }
    uint32_t above = access->writes ? (uint32_t)descriptor_slots(*member.descriptor) : 0;
    const ModelObject *object = model_object(model, value_object(operand_under(frame, above)));
    if (!object) return;
    access->place = place_of_field(object->id, field);
    access->by.value = model_field(object, field);
}

static void foresee_element(SharedAccess *access, const Model *model, const ModelFrame *frame,
                            Opcode opcode) {
    access->writes = opcode >= OP_iastore;
    uint32_t above = !access->writes ? 0 : opcode == OP_lastore || opcode == OP_dastore ? 2 : 1;
    const ModelObject *array = model_object(model, value_object(operand_under(frame, above + 1)));
    int32_t index = value_int(operand_under(frame, above));
    if (!array || index < 0 || index >= array->length) return;
    access->place = (Place){.kind = PLACE_ELEMENT, .object = array->id, .index = (uint32_t)index};
    access->by.value = model_element(array, index);
}

static void forget_frame(Sharing *sharing, ThreadId thread, uint32_t depth) {
    for (size_t i = 0; i < sharing->places->len; i++) {
        Reading *readings = shared_at(sharing, i)->readings;
        for (size_t j = 0; j < SHARING_READING_LIMIT; j++)
            if (readings[j].thread == thread && readings[j].depth >= depth) readings[j].thread = 0;
    }
}

static void foresee(Sharing *sharing, const Model *model) {
    const ModelThread *thread = model_current_thread(model);
    const ModelFrame *frame = model_top_frame(thread);
    if (!frame->method->owner->is_user) return;
    const Code *code = model_method_code(frame->method);
    Bytecode instruction = bytecode_at(code, frame->pc);
    Opcode opcode = instruction.opcode;
    SharedAccess *access = &sharing->next;
    if (opcode >= OP_getstatic && opcode <= OP_putfield)
        foresee_field(access, model, frame, &instruction);
    else if ((opcode >= OP_iaload && opcode <= OP_saload) || (opcode >= OP_iastore && opcode <= OP_sastore))
        foresee_element(access, model, frame, opcode);
    else if (opcode_is_return(opcode))
        forget_frame(sharing, thread->id, frame->depth);
    if (access->place.kind == PLACE_NONE) return;

    access->step = model->step;
    access->by.thread = thread->id;
    access->by.depth = frame->depth;
    access->by.line = model_frame_line(frame);
    access->by.is_kept = opcode_is_store(bytecode_at(code, frame->pc + instruction.length).general);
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
    Shared *shared = find(sharing, access->place);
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
    if (access->place.kind != PLACE_NONE) {
        Shared *shared = find_or_add(sharing, access);
        shared->is_shared |= shared->last_thread != access->by.thread;
        shared->last_thread = access->by.thread;
        shared->was_written = access->writes;
        shared->last_step = access->step;
        if (sharing_loss(sharing)) shared->lost_at = access->step;
        if (access->writes)
            count_write(shared, access->by.thread);
        else
            count_read(shared, access->by);
    }
    sharing->next = (SharedAccess){0};
}

static bool forgets_at(const Event *event) {
    if (event->type == EVENT_END) return event->end.step_count >= SHARING_ERA;
    return event->type == EVENT_GC_BEGIN || event->step.number % SHARING_ERA == 0;
}

void sharing_fold(Sharing *sharing, const Model *model, const Event *event) {
    if (!model->schedule.has_company) return;
    if (event->type == EVENT_SKIPPING || (event->type == EVENT_TURN && event->turn.reason == TURN_CHOSEN)) {
        sharing->next = (SharedAccess){0};
    } else if (event_is_step(event->type) || event->type == EVENT_END) {
        count_access(sharing);
        if (forgets_at(event)) g_array_set_size(sharing->places, 0);
        if (event->type == EVENT_INSTRUCTION) foresee(sharing, model);
    }
}
