#include "model/threads/variables.h"

#include "model/heap/graph.h"
#include "model/state/spelling.h"

enum { MOST_READERS = 64, MOST_NAMING_FRAMES = 16, FEW_VARIABLES = 8, LATEST_ACTIONS = 4 };

SharedVariable shared_variable_at(const Model *model, VersionsEvent location) {
    SharedVariable variable = {location, .holder = model_object(model, location.object)};
    if (!variable.holder) return variable;
    const ModelClass *class = variable.holder->class;
    char letter = class->element;
    if (letter) {
        uint64_t index = (location.offset - model_element_offset(class, 0)) / model_size_in(class, letter);
        if (index >= (uint64_t)variable.holder->length) return variable;
        variable.place =
            (Location){.kind = LOCATION_ELEMENT, .object = location.object, .index = (uint32_t)index};
    } else {
        variable.field = field_at(model, variable.holder, location.offset);
        if (!variable.field) return variable;
        variable.place = location_of_field(location.object, variable.field);
        letter = *variable.field->descriptor;
    }
    variable.location.type = descriptor_is_reference(letter) ? 'L' : (uint8_t)letter;
    return variable;
}

SharedVariable shared_variable_of(const Model *model, Location place) {
    VersionsEvent location = {place.object, place.index, 'I'};
    const ModelObject *object = model_object(model, place.object);
    if (place.kind == LOCATION_STATIC) location.object = model_class(model, place.class_id)->mirror;
    if (place.kind == LOCATION_ELEMENT && object)
        location.offset = (uint32_t)model_element_offset(object->class, place.index);
    return shared_variable_at(model, location);
}

bool variable_is_atomic(const SharedVariable *variable) {
    return variable->field && g_str_equal(variable->field->name, "value") &&
           g_str_has_prefix(variable->field->owner->name, "java.util.concurrent.atomic.Atomic");
}

Value variable_value(const SharedVariable *variable, uint64_t bits) {
    char letter = (char)variable->location.type;
    Value value = {descriptor_slot_type(letter), letter, bits};
    if (!value_is_wide(value)) value.bits = (uint32_t)bits;
    return value;
}

/* ---- Its values ---- */

Versions variable_versions(const Model *model, const SharedVariable *variable) {
    const WriteHistory *history =
        memory_find_history(&model->memory, variable->location.object, variable->location.offset);
    if (history) return history->versions;
    Value value = variable->field        ? model_field(variable->holder, variable->field)
                  : variable->place.kind ? model_element(variable->holder, (int32_t)variable->place.index)
                                         : (Value){0};
    return (Versions){1, {{.value = value.bits, .readers = UINT64_MAX}}};
}

Version variable_in_memory(const Model *model, const SharedVariable *variable) {
    Versions all = variable_versions(model, variable);
    uint32_t index = 0;
    while (index + 1 < all.count && all.items[index].buffer_position) index++;
    return all.items[index];
}

/* The VM says nothing of threads with higher numbers, so these may read anything. */
static bool may_read(const Version *version, ThreadId thread) {
    return thread >= MOST_READERS || version->readers >> thread & 1;
}

static void add_if_new(Versions *versions, const Version *version) {
    for (uint32_t i = 0; i < versions->count; i++)
        if (versions->items[i].value == version->value) return;
    versions->items[versions->count++] = *version;
}

Versions variable_seen_by(const Model *model, const SharedVariable *variable, ThreadId thread) {
    Versions all = variable_versions(model, variable), seen = {0};
    for (const Version *version = all.items; version < all.items + all.count; version++) {
        if (version->buffer_position && version->site.thread == thread) return (Versions){1, {*version}};
        if (model->memory.state.model == MEMORY_JAVA && may_read(version, thread)) add_if_new(&seen, version);
    }
    return seen.count ? seen : (Versions){1, {variable_in_memory(model, variable)}};
}

bool model_read_is_in_doubt(const Model *model, Location place) {
    if (model->memory.histories->len == 0) return false;
    SharedVariable variable = shared_variable_of(model, place);
    Versions all = variable_versions(model, &variable);
    for (uint32_t i = 1; i < all.count && !variable_is(&variable, ACC_VOLATILE); i++)
        if (all.items[i].value != all.items[0].value && may_read(&all.items[i], model->current.step.thread))
            return true;
    return false;
}

static int compare_stores(const void *left, const void *right) {
    const BufferedStore *one = left, *other = right;
    return one->version.buffer_position < other->version.buffer_position ? -1 : 1;
}

GArray *model_store_buffer(const Model *model, ThreadId thread) {
    GArray *stores = g_array_new(false, false, sizeof(BufferedStore));
    for (uint32_t i = 0; i < model->memory.histories->len; i++) {
        const WriteHistory *history = memory_history_at(&model->memory, i);
        for (uint32_t j = 0; j < history->versions.count; j++) {
            const Version *version = &history->versions.items[j];
            if (version->buffer_position && version->site.thread == thread)
                g_array_append_vals(
                    stores, &(BufferedStore){shared_variable_at(model, history->location), *version}, 1);
        }
    }
    g_array_sort(stores, compare_stores);
    return stores;
}

/* ---- Which are worth showing ---- */

typedef struct {
    SharedVariable variable;
    ThreadId thread;   /* the first that has touched it, or 0 */
    bool is_important; /* it stays even where there are many */
} Candidate;

/* Of the library's variables only those count that the program works itself, or has made threads race for. */
static bool is_of_program(const Model *model, const SharedVariable *variable) {
    if (!variable->place.kind || variable_is(variable, ACC_SYNTHETIC)) return false;
    if (variable_is(variable, ACC_STATIC) && variable_is(variable, ACC_FINAL)) return false;
    if (variable_is_atomic(variable) || (variable->field && variable->field->owner->is_user)) return true;
    for (uint32_t i = 0; i < model->memory.races->len; i++)
        if (memory_race(&model->memory, i)->event.object == variable->location.object) return true;
    return false;
}

static void offer(GArray *candidates, Candidate candidate) {
    if (!candidate.variable.place.kind) return;
    for (uint32_t i = 0; i < candidates->len; i++) {
        Candidate *known = &g_array_index(candidates, Candidate, i);
        if (!variable_is_same(&known->variable, &candidate.variable)) continue;
        known->is_important |= candidate.is_important || (known->thread && known->thread != candidate.thread);
        known->thread = candidate.thread;
        return;
    }
    g_array_append_val(candidates, candidate);
}

static void offer_statics(const Model *model, GArray *candidates) {
    for (ClassId id = 0; id < model->metaspace.classes->len; id++) {
        const ModelClass *class = model_class(model, id);
        for (uint32_t i = 0;
             class && class->is_user && class->state >= CLASS_LINKED && i < class->statics->len; i++) {
            SharedVariable variable =
                shared_variable_of(model, location_of_field(0, class->statics->pdata[i]));
            if (is_of_program(model, &variable)) offer(candidates, (Candidate){.variable = variable});
            if (variable.location.type != 'L') continue;
            const ModelObject *held =
                model_object(model, value_object(model_field(variable.holder, variable.field)));
            const ModelField *inner = held ? model_field_named(held->class, "value") : NULL;
            if (inner) variable = shared_variable_of(model, location_of_field(held->id, inner));
            if (variable_is_atomic(&variable)) offer(candidates, (Candidate){.variable = variable});
        }
    }
}

static void offer_touched(const Model *model, GArray *candidates) {
    const ModelMemory *memory = &model->memory;
    for (uint32_t i = 0; i < memory->actions->len; i++) {
        const ActionEvent *action = memory_action(memory, i);
        if (!sync_is_access(action->kind)) continue;
        SharedVariable variable = shared_variable_of_action(model, action);
        if (is_of_program(model, &variable) || (!variable.field && !action->site.is_in_library))
            offer(candidates,
                  (Candidate){variable, action->site.thread, i + LATEST_ACTIONS >= memory->actions->len});
    }
    for (uint32_t i = 0; i < memory->histories->len; i++) {
        const WriteHistory *history = memory_history_at(memory, i);
        SharedVariable variable = shared_variable_at(model, history->location);
        if (is_of_program(model, &variable) ||
            (!variable.field && !history->versions.items[0].site.is_in_library))
            offer(candidates, (Candidate){variable, .thread = history->versions.items[0].site.thread});
    }
    for (uint32_t i = 0; i < memory->races->len; i++) {
        const RaceEvent *race = &memory_race(memory, i)->event;
        offer(candidates,
              (Candidate){shared_variable_at(model, (VersionsEvent){race->object, race->offset, 'I'}),
                          .is_important = true});
    }
    if (model_is_at(model, EVENT_READ))
        offer(candidates, (Candidate){shared_variable_being_read(model), .is_important = true});
}

static uint32_t declared_index(const SharedVariable *variable) {
    unsigned index = variable->place.index;
    const ModelClass *class = variable_is(variable, ACC_STATIC) ? variable->field->owner : NULL;
    if (variable->field)
        g_ptr_array_find(class ? class->statics : variable->holder->class->fields, variable->field, &index);
    return index;
}

/* The statics first, and then object by object, each as its class declares them. */
static int compare_variables(const void *left, const void *right) {
    const SharedVariable *one = left, *other = right;
    if (one->place.object != other->place.object) return one->place.object < other->place.object ? -1 : 1;
    if (one->place.class_id != other->place.class_id)
        return one->place.class_id < other->place.class_id ? -1 : 1;
    return declared_index(one) < declared_index(other) ? -1 : 1;
}

GArray *model_shared_variables(const Model *model) {
    g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(Candidate));
    offer_statics(model, candidates);
    offer_touched(model, candidates);
    GArray *variables = g_array_new(false, false, sizeof(SharedVariable));
    for (uint32_t i = 0; i < candidates->len; i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        if (candidates->len <= FEW_VARIABLES || candidate->is_important ||
            variable_is(&candidate->variable, ACC_STATIC))
            g_array_append_val(variables, candidate->variable);
    }
    g_array_sort(variables, compare_variables);
    return variables;
}

/* ---- Names ---- */

/* Gives the name of a variable with this value if it leads to the object, which it does itself or by a field.
 */
static char *name_by_way_of(const Model *model, const char *name, Value value, ObjectId id,
                            bool is_by_field) {
    if (!is_by_field) return value_object(value) == id ? g_strdup(name) : NULL;
    const ModelObject *object = model_object(model, value_object(value));
    for (uint32_t i = 0; object && i < object->class->fields->len; i++) {
        const ModelField *field = object->class->fields->pdata[i];
        if (value_object(model_field(object, field)) == id)
            return g_strdup_printf("%s.%s", name, field->name);
    }
    return NULL;
}

static char *name_in_frame(const Model *model, const ModelFrame *frame, ObjectId id, bool is_by_field) {
    char *found = NULL;
    for (uint32_t slot = 0; slot < frame->local_count && frame->method->owner->is_user && !found; slot++) {
        bool is_in_scope = false;
        g_autofree char *name = model_local_name(frame, slot, &is_in_scope);
        if (is_in_scope && !g_str_equal(name, "this"))
            found = name_by_way_of(model, name, model_local(frame, slot), id, is_by_field);
    }
    return found;
}

/* The statics and the lowest frames come first, since their names last longest. */
static char *find_name(const Model *model, ObjectId id, bool is_by_field) {
    char *found = NULL;
    for (ClassId class_id = 0; class_id < model->metaspace.classes->len && !found; class_id++) {
        const ModelClass *class = model_class(model, class_id);
        for (uint32_t i = 0; class && class->is_user && i < class->statics->len && !found; i++) {
            const ModelField *field = class->statics->pdata[i];
            found = name_by_way_of(model, field->name, model_static(model, field), id, is_by_field);
        }
    }
    for (ThreadId thread_id = 0; thread_id < model->threads->len && !found; thread_id++) {
        const ModelThread *thread = model_thread(model, thread_id);
        for (uint32_t depth = 0; thread && depth < MIN(thread->depth, MOST_NAMING_FRAMES) && !found; depth++)
            found = name_in_frame(model, &thread->frames[depth], id, is_by_field);
    }
    return found;
}

char *spell_holder(const Model *model, ObjectId id) {
    const ModelObject *object = model_object(model, id);
    const ModelClass *mirrored = object ? model_mirrored_class(model, object) : NULL;
    if (mirrored) return g_strdup_printf("%s.class", mirrored->short_name);
    char *name = object ? find_name(model, id, false) : NULL;
    if (object && !name) name = find_name(model, id, true);
    return name ? name : spell_object_id(id);
}

char *spell_variable(const Model *model, const SharedVariable *variable) {
    if (variable_is(variable, ACC_STATIC)) return g_strdup(variable->field->name);
    g_autofree char *holder = spell_holder(model, variable->location.object);
    if (variable_is_atomic(variable)) return g_steal_pointer(&holder);
    if (variable->place.kind == LOCATION_ELEMENT)
        return g_strdup_printf("%s[%u]", holder, variable->place.index);
    return g_strdup_printf("%s.%s", holder, variable->field ? variable->field->name : "?");
}
