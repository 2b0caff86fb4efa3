/* Every object keeps its place, its size and its references, so the heap looks and is collected as it was.
 * Only numbers and text are withheld, by two rules:
 *
 * - Those of the JDK's own objects, until the object is *seen*: in a stepped frame, or one reference away
 * from the program's data. That covers whatever the JDK knows of the machine, in any form.
 * - Text that has a secret in it, whoever has made it, until the program's own code holds or prints that
 *   secret. That covers the copies which the library makes while it works for the program.
 *
 * A step's events wait until it is over, since only then is it known what has become of its objects. What
 * comes into sight later is made up for by a `write`. */
#include "export/redaction.h"

#include "events/packed_objects.h"
#include "model/heap/graph.h"
#include "model/state/library.h"

#define MOST_WAITING_BYTES (16 * MB)
#define LONGEST_WRITE (16 * KB)
#define KEY(id) GUINT_TO_POINTER(id)

enum { MOST_ITEMS = 10 * 1000, WITHHELD_LETTER = '*' };

struct Redaction {
    Secrets *secrets;
    void (*listener)(void *context, const Event *event);
    void *context;
    const Model *model;

    GArray *waiting; /* of Event; their tails are in the arena */
    Arena arena;
    size_t waiting_bytes;
    GHashTable *written; /* the Range of each array of text that these write to */

    /* Sets of ObjectIds. The program's objects are all seen and open, without being listed. */
    GHashTable *seen;
    GHashTable *open;   /* all that they refer to is seen */
    GHashTable *secret; /* arrays of text, and their Strings */
    GHashTable *due;    /* to be written whole before the next step */

    bool has_new_secret, has_released;
    bool is_own_store; /* the next write is that of the program's bastore or castore */
};

static bool has(GHashTable *set, ObjectId id) {
    return g_hash_table_size(set) && g_hash_table_contains(set, KEY(id));
}

static bool is_seen(const Redaction *redaction, ObjectId id) {
    return !object_id_is_runtime(id) || has(redaction->seen, id);
}

static bool is_write(const Event *event) {
    return event->type == EVENT_WRITE || event->type == EVENT_REVEALED;
}

static WriteEvent place_of(const Event *write) {
    return write->type == EVENT_WRITE ? write->write
                                      : (WriteEvent){write->revealed.object.id, write->revealed.offset};
}

/* ---- Text ---- */

static bool is_text(const ModelObject *object) {
    return object && (object->class->element == 'B' || object->class->element == 'C');
}

/* The object itself, or the array of a String or a StringBuilder; otherwise NULL. */
static const ModelObject *text_of(const Redaction *redaction, const ModelObject *object) {
    if (is_text(object)) return object;
    const ModelObject *value = model_follow(redaction->model, object, "value");
    return is_text(value) ? value : NULL;
}

static Bytes elements_of(const ModelObject *array) {
    size_t size = (size_t)array->length * (size_t)descriptor_size(array->class->element);
    return (Bytes){array->bytes + ARRAY_HEADER_SIZE, size};
}

static bool has_secret(const Redaction *redaction, const ModelObject *text) {
    return secrets_are_in(redaction->secrets, elements_of(text)) ||
           (object_id_is_runtime(text->id) && secrets_are_exactly(redaction->secrets, elements_of(text)));
}

static void keep_secret(Redaction *redaction, ObjectId id) {
    redaction->has_new_secret |= g_hash_table_add(redaction->secret, KEY(id));
}

/* ---- What is seen ---- */

static void see_alone(Redaction *redaction, const ModelObject *object) {
    if (!object || is_seen(redaction, object->id)) return;
    g_hash_table_add(redaction->seen, KEY(object->id));
    g_hash_table_add(redaction->due, KEY(object->id));
    if (is_text(object) && has_secret(redaction, object)) keep_secret(redaction, object->id);
}

static void see_with_text(Redaction *redaction, const ModelObject *object) {
    see_alone(redaction, object);
    see_alone(redaction, text_of(redaction, object));
}

/* With it comes all that its summary is made of. */
static void see(Redaction *redaction, const ModelObject *object) {
    if (!object || is_seen(redaction, object->id)) return;
    see_with_text(redaction, object);
    if (library_may_have_summary(object) || model_class_extends(object->class, "java.lang.Thread")) {
        see_with_text(redaction, model_follow(redaction->model, object, "name"));
        see_with_text(redaction, model_follow(redaction->model, object, "detailMessage"));
    }
}

static void see_target(void *context, Reference reference) {
    Redaction *redaction = context;
    if (!is_seen(redaction, reference.target))
        see(redaction, model_object(redaction->model, reference.target));
}

static void see_targets(Redaction *redaction, const ModelObject *object, uint64_t offset, uint64_t size) {
    scan_bytes(&(Scanner){.model = redaction->model}, object, offset, size, see_target, redaction);
}

/* The explanation of a step tells what it is about to read, so that must be seen beforehand. The static
 * fields of the JDK's classes are too many for that: see look_at_instruction. */
static void open_object(Redaction *redaction, ObjectId id) {
    if (!object_id_is_runtime(id) || has(redaction->open, id)) return;
    const ModelObject *object = model_object(redaction->model, id);
    if (!object) return;
    see(redaction, object);
    const ModelClass *mirrored = model_mirrored_class(redaction->model, object);
    if (mirrored && !mirrored->is_user) return;
    g_hash_table_add(redaction->open, KEY(id));
    see_targets(redaction, object, 0, object->size);
}

/* ---- What the program's own code holds ---- */

static void release(Redaction *redaction, Bytes bytes) {
    redaction->has_released |= secrets_release(redaction->secrets, bytes);
}

static void hold_text(Redaction *redaction, const ModelObject *object) {
    const ModelObject *text = text_of(redaction, object);
    if (!text || !has(redaction->secret, text->id)) return;
    release(redaction, elements_of(text));
    redaction->has_released = true; /* also if the secret has been overwritten since */
}

/* A Path is held with its bytes. But an entry of the JDK's properties is not yet a wish for its value. */
static void hold_part(void *context, Reference reference) {
    Redaction *redaction = context;
    if (!object_id_is_runtime(reference.target))
        hold_text(redaction, model_object(redaction->model, reference.target));
}

static void hold_contents(Redaction *redaction, const ModelObject *object) {
    const Model *model = redaction->model;
    if (object_id_is_runtime(object->id)) return;
    scan_bytes(&(Scanner){.model = model}, object, 0, MIN(object->size, MOST_ITEMS * sizeof(ObjectId)),
               hold_part, redaction);
    g_autoptr(GArray) items = library_items(model, object, MOST_ITEMS);
    for (guint i = 0; i < items->len; i++) {
        const LibraryItem *item = &g_array_index(items, LibraryItem, i);
        hold_text(redaction, model_object(model, value_object(item->key)));
        hold_text(redaction, model_object(model, value_object(item->value)));
    }
}

/* Looking inside at every step would be slow, so that is left to the step after a secret has turned up. */
static void hold(Redaction *redaction, ObjectId id) {
    const ModelObject *object =
        g_hash_table_size(redaction->secret) ? model_object(redaction->model, id) : NULL;
    if (!object) return;
    hold_text(redaction, object);
    if (redaction->has_new_secret) hold_contents(redaction, object);
}

static void hold_target(void *redaction, Reference reference) {
    hold(redaction, reference.target);
}

/* A recording may begin when the frames that a text has passed through are long gone. */
static void hold_fields(Redaction *redaction, const Event *write) {
    const Model *model = redaction->model;
    const ModelObject *object = redaction->has_new_secret ? model_object(model, place_of(write).id) : NULL;
    if (!object) return;
    const ModelClass *mirrored = model_mirrored_class(model, object);
    if ((mirrored ? mirrored : object->class)->is_user)
        scan_bytes(&(Scanner){.model = model}, object, place_of(write).offset, write->tail.size, hold_target,
                   redaction);
}

static gboolean has_lost_secret(void *id, G_GNUC_UNUSED void *same, void *context) {
    Redaction *redaction = context;
    const ModelObject *text = text_of(redaction, model_object(redaction->model, GPOINTER_TO_UINT(id)));
    if (text && has_secret(redaction, text)) return false;
    g_hash_table_add(redaction->due, id);
    return true;
}

/* ---- Looking at events ---- */

static void note_text(Redaction *redaction, const Event *event) {
    ObjectId id = place_of(event).id;
    if (secrets_are_in(redaction->secrets, event->tail)) keep_secret(redaction, id);
    Range *range = g_hash_table_lookup(redaction->written, KEY(id));
    if (!range) {
        range = arena_copy(&redaction->arena, &(Range){.start = UINT64_MAX}, sizeof(Range));
        g_hash_table_insert(redaction->written, KEY(id), range);
    }
    *range = (Range){MIN(range->start, place_of(event).offset),
                     MAX(range->end, place_of(event).offset + event->tail.size)};
}

/* A secret may have been put together from many writes, of this step and of earlier ones. */
static gboolean search_written(void *id, void *value, void *context) {
    Redaction *redaction = context;
    const Range *range = value;
    const ModelObject *array = model_object(redaction->model, GPOINTER_TO_UINT(id));
    uint64_t start = range->start - MIN(range->start, LONGEST_SECRET),
             end = MIN(range->end + LONGEST_SECRET, array->size);
    if (secrets_are_in(redaction->secrets, (Bytes){array->bytes + start, end - start}))
        keep_secret(redaction, array->id);
    return true;
}

static void look_at_write(Redaction *redaction, const Event *event) {
    ObjectId id = place_of(event).id;
    bool is_own_store = redaction->is_own_store && event->tail.size <= sizeof(uint16_t);
    redaction->is_own_store = false;
    const ModelObject *object = is_seen(redaction, id) ? model_object(redaction->model, id) : NULL;
    if (!object || is_own_store) return;
    if (is_text(object))
        note_text(redaction, event);
    else if (!object_id_is_runtime(id) || has(redaction->open, id))
        see_targets(redaction, object, place_of(event).offset, event->tail.size);
}

/* Of the folded frames, only a class loader's are read: they tell which class is asked for. */
static void look_at_frame(Redaction *redaction, const Event *event) {
    const ModelMethod *method = id_list_get(redaction->model->metaspace.methods, event->frame.method);
    if (!method || (!event->frame.is_stepped && !model_class_extends(method->owner, "java.lang.ClassLoader")))
        return;
    const ModelFrame frame = {.local_count = event->frame.local_count,
                              .operand_count = event->frame.operand_count,
                              .slots = (uint64_t *)event->tail.data};
    for (uint32_t slot = 0; slot < frame_slot_count(&frame); slot++) {
        ObjectId id = frame_reference(&frame, slot);
        if (!id) continue;
        if (event->frame.is_stepped)
            open_object(redaction, id);
        else
            see(redaction, model_object(redaction->model, id));
        if (method->owner->is_user) hold(redaction, id);
    }
}

static void note_opcode(Redaction *redaction, const ModelClass *owner, Opcode opcode) {
    redaction->is_own_store = owner->is_user && (opcode == OP_bastore || opcode == OP_castore);
    redaction->has_new_secret &= !owner->is_user;
}

static void look_at_instruction(Redaction *redaction, const Step *step) {
    const Model *model = redaction->model;
    const ModelFrame *frame = model_top_frame(model_thread(model, step->thread));
    const ModelClass *owner = frame->method->owner;
    const Code *code = model_method_code(frame->method);
    Opcode opcode = code->bytes.data[frame->pc];
    note_opcode(redaction, owner, opcode);
    if (opcode != OP_getstatic) return;
    MemberRef member = classfile_member_ref(owner->file, bytecode_at(code, frame->pc).index);
    const ModelClass *class = descriptor_is_reference(*member.descriptor)
                                  ? model_class_named(&model->metaspace, owner, member.class_name)
                                  : NULL;
    const ModelField *field = class ? model_field_named(class, member.name) : NULL;
    if (field && field->access & ACC_STATIC)
        see(redaction, model_object(model, value_object(model_static(model, field))));
}

static bool is_users(const Redaction *redaction, ClassId id) {
    const ModelClass *class = model_class(redaction->model, id);
    return class && class->is_user;
}

static void look_at(Redaction *redaction, const Event *event) {
    switch (event->type) {
    case EVENT_FRAME: look_at_frame(redaction, event); break;
    case EVENT_WRITE:
    case EVENT_REVEALED: hold_fields(redaction, event); break;
    case EVENT_OUTPUT: release(redaction, event->tail); break;
    case EVENT_THREAD:
        see(redaction, model_object(redaction->model, event->thread.object));
        see(redaction, model_object(redaction->model, event->thread.awaited.object));
        break;
    case EVENT_MONITOR: see(redaction, model_object(redaction->model, event->monitor.object)); break;
    case EVENT_CLASS_FILE:
        if (is_users(redaction, event->class_file.class_id)) release(redaction, event->tail);
        break;
    case EVENT_CLASS_STATE:
        if (is_users(redaction, event->class_state.class_id))
            open_object(redaction, event->class_state.mirror);
        break;
    case EVENT_RESOLVED:
        see(redaction, model_object(redaction->model, event->resolved.object));
        if (is_users(redaction, event->resolved.class_id)) hold(redaction, event->resolved.object);
        break;
    default: break;
    }
}

/* ---- Looking at hops ---- */

static const ModelMethod *running_method(const Redaction *redaction) {
    return model_top_frame(model_current_thread(redaction->model))->method;
}

static bool may_show_more(const Redaction *redaction, const Code *code, const Hop *hop) {
    ObjectId id = hop->type == SLOT_REF ? (ObjectId)hop->value : 0;
    return code->bytes.data[hop->pc] == OP_getstatic ||
           (object_id_is_runtime(id) && !has(redaction->open, id));
}

uint64_t redaction_longest_stride(const Redaction *redaction, const Hop *hops, uint64_t most) {
    if (redaction->waiting->len || g_hash_table_size(redaction->secret)) return 0;
    const Code *code = model_method_code(running_method(redaction));
    uint64_t count = 0;
    while (count < most && hops[count].tag == HOP_TAG && !may_show_more(redaction, code, &hops[count]))
        count++;
    return count;
}

void redaction_pass_stride(Redaction *redaction, const Stride *stride) {
    const ModelMethod *method = running_method(redaction);
    note_opcode(redaction, method->owner, model_method_code(method)->bytes.data[stride->frame.frame.pc]);
}

/* ---- Passing events on ---- */

/* A String's hash would give its text away. */
static bool may_tell(Redaction *redaction, const ModelObject *object) {
    if (!is_seen(redaction, object->id) || has(redaction->due, object->id)) return false;
    if (!g_hash_table_size(redaction->secret)) return true;
    const ModelObject *text =
        g_str_equal(object->class->name, "java.lang.String") ? text_of(redaction, object) : NULL;
    if (text && has(redaction->secret, text->id)) g_hash_table_add(redaction->secret, KEY(object->id));
    return !has(redaction->secret, object->id);
}

static void blank_out(const ModelObject *object, uint64_t start, uint8_t *bytes, size_t size) {
    const ModelClass *class = object->class;
    uint64_t end = start + size;
    for (guint i = 0; i < class->fields->len; i++) {
        const ModelField *field = class->fields->pdata[i];
        if (descriptor_is_reference(*field->descriptor)) continue;
        uint64_t field_end = field->offset + (uint64_t)descriptor_size(*field->descriptor);
        for (uint64_t at = MAX(start, field->offset); at < MIN(end, field_end); at++) bytes[at - start] = 0;
    }
    if (!class->element || descriptor_is_reference(class->element)) return;
    memset(bytes, 0, size);
    if (!is_text(object)) return;
    end = MIN(end, ARRAY_HEADER_SIZE + elements_of(object).size);
    for (uint64_t at = MAX(start, ARRAY_HEADER_SIZE); at < end; at++)
        if (class->element == 'B' || at % 2 == 0) bytes[at - start] = WITHHELD_LETTER;
}

static void pass_write(Redaction *redaction, const Event *event) {
    const ModelObject *object = model_object(redaction->model, place_of(event).id);
    if (!object) return; /* it has not outlived its step */
    Event told = *event;
    if (!may_tell(redaction, object)) {
        uint8_t *bytes = arena_copy(&redaction->arena, event->tail.data, event->tail.size);
        blank_out(object, place_of(event).offset, bytes, event->tail.size);
        told.tail.data = bytes;
    }
    redaction->listener(redaction->context, &told);
}

static void forget(Redaction *redaction, Bytes freed) {
    const ObjectId *ids = (const ObjectId *)freed.data;
    for (size_t i = 0; i < freed.size / sizeof *ids; i++) {
        if (has(redaction->secret, ids[i])) g_hash_table_remove(redaction->secret, KEY(ids[i]));
        if (object_id_is_runtime(ids[i]) && g_hash_table_remove(redaction->seen, KEY(ids[i])))
            g_hash_table_remove(redaction->open, KEY(ids[i]));
    }
}

static void pass_waiting(Redaction *redaction) {
    const Event *first = (const Event *)redaction->waiting->data, *end = first + redaction->waiting->len;
    for (const Event *event = first; event < end; event++)
        if (is_write(event)) look_at_write(redaction, event);
    g_hash_table_foreach_remove(redaction->written, search_written, redaction);
    for (const Event *event = first; event < end; event++) look_at(redaction, event);

    for (const Event *event = first; event < end; event++) {
        if (event->type == EVENT_FREED) forget(redaction, event->tail);
        if (is_write(event))
            pass_write(redaction, event);
        else
            redaction->listener(redaction->context, event);
    }
    g_array_set_size(redaction->waiting, 0);
    redaction->waiting_bytes = 0;
    arena_clear(&redaction->arena);
}

static void pass_due(Redaction *redaction) {
    if (redaction->has_released) g_hash_table_foreach_remove(redaction->secret, has_lost_secret, redaction);
    redaction->has_released = false;
    if (!g_hash_table_size(redaction->due)) return;
    g_autoptr(GList) ids = g_hash_table_get_keys(redaction->due);
    g_hash_table_remove_all(redaction->due);
    for (const GList *link = ids; link; link = link->next) {
        const ModelObject *object = model_object(redaction->model, GPOINTER_TO_UINT(link->data));
        uint64_t size = object ? object_known_size(object) : 0;
        for (uint64_t at = OBJECT_HEADER_SIZE; at < size; at += LONGEST_WRITE) {
            Bytes bytes = {object->bytes + at, MIN(size - at, LONGEST_WRITE)};
            pass_write(redaction, &(Event){EVENT_WRITE, bytes, .write = {object->id, at}});
        }
    }
}

/* A keyframe writes everything again. What the program has asked for by then stays released. */
static void start_afresh(Redaction *redaction) {
    GHashTable *const sets[] = {redaction->seen, redaction->open, redaction->secret, redaction->due};
    for (size_t i = 0; i < G_N_ELEMENTS(sets); i++) g_hash_table_remove_all(sets[i]);
}

static void hold_back(Redaction *redaction, const Event *event) {
    Event copy = *event;
    if (copy.tail.size) copy.tail.data = arena_copy(&redaction->arena, event->tail.data, event->tail.size);
    g_array_append_val(redaction->waiting, copy);
    redaction->waiting_bytes += sizeof copy + copy.tail.size;
}

/* Each object is judged by itself, so packed ones go on as the events that they stand for. */
static void hold_back_each(Redaction *redaction, const Event *event) {
    static const uint8_t zeros[LARGEST_PACKED];
    for (ObjectUnpacker each = unpacker_of(event); unpacker_next(&each);) {
        hold_back(redaction, &(Event){EVENT_ALLOCATE, .allocate = each.object});
        if (memcmp(each.contents.data, zeros, each.contents.size) != 0)
            hold_back(redaction,
                      &(Event){EVENT_WRITE, each.contents, .write = {each.object.id, OBJECT_HEADER_SIZE}});
    }
}

/* Most steps change nothing but a frame, and that need not wait. */
void redaction_add(Redaction *redaction, const Model *model, const Event *event) {
    redaction->model = model;
    bool ends_step = event_is_step(event->type) || event->type == EVENT_END;
    bool is_overdue = event->type == EVENT_KEYFRAME || redaction->waiting_bytes > MOST_WAITING_BYTES;
    if (redaction->waiting->len && (ends_step || is_overdue)) pass_waiting(redaction);
    if (event->type == EVENT_KEYFRAME) start_afresh(redaction);
    if (ends_step) {
        redaction->is_own_store = false;
        if (event->type == EVENT_INSTRUCTION) look_at_instruction(redaction, &event->step);
        if (event->type == EVENT_UNWIND) open_object(redaction, event->unwind.exception);
        pass_due(redaction);
    } else if (event->type == EVENT_FRAME && !redaction->waiting->len) {
        look_at_frame(redaction, event);
    } else {
        (event->type == EVENT_OBJECTS ? hold_back_each : hold_back)(redaction, event);
        return;
    }
    redaction->listener(redaction->context, event);
}

Redaction *redaction_new(Secrets *secrets, void (*listener)(void *context, const Event *event),
                         void *context) {
    Redaction *redaction = g_new(Redaction, 1);
    *redaction = (Redaction){secrets,
                             listener,
                             context,
                             .waiting = g_array_new(false, false, sizeof(Event)),
                             .written = g_hash_table_new(NULL, NULL),
                             .seen = g_hash_table_new(NULL, NULL),
                             .open = g_hash_table_new(NULL, NULL),
                             .secret = g_hash_table_new(NULL, NULL),
                             .due = g_hash_table_new(NULL, NULL)};
    return redaction;
}

void redaction_free(Redaction *redaction) {
    GHashTable *const tables[] = {redaction->written, redaction->seen, redaction->open, redaction->secret,
                                  redaction->due};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) g_hash_table_unref(tables[i]);
    g_array_unref(redaction->waiting);
    arena_clear(&redaction->arena);
    secrets_free(redaction->secrets);
    g_free(redaction);
}
