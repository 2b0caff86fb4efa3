/* The order of events, and the rules for those about the run as a whole. */
#include "model/folding/keyframe.h"
#include "model/validation/rules.h"

Validator *validator_new(size_t memory_limit) {
    Validator *validator = g_new(Validator, 1);
    *validator = (Validator){.hash_factor = (uint64_t)g_random_int() << 32 | g_random_int() | 1,
                             .memory_limit = memory_limit,
                             .flows = g_ptr_array_new()};
    return validator;
}

void validator_free(Validator *validator) {
    g_ptr_array_unref(validator->flows);
    arena_clear(&validator->arena);
    g_free(validator);
}

uint64_t validator_next_step(const Validator *validator) {
    return validator->next_step;
}

bool validator_skip_to(Validator *validator, uint64_t step) {
    if (step < validator->next_step || step < validator->last_mention) return false;
    validator->has_keyframe = true;
    validator->next_step = step;
    return true;
}

/* ---- For all rules ---- */

bool validator_can_afford(Validator *validator, uint64_t bytes) {
    enum { LISTING_SIZE = 48 }; /* of an object, in its page and its space */
    const Model *model = validator->model;
    const ObjectTable *objects = &model->heap.objects;
    size_t taken = validator->memory + objects->bytes + objects->memory.spare_bytes +
                   objects->count * LISTING_SIZE + encoder_bytes(model->metaspace.story).size;
    validator->is_out_of_memory = taken + bytes > validator->memory_limit;
    return !validator->is_out_of_memory;
}

bool validator_charge(Validator *validator, uint64_t bytes) {
    if (!validator_can_afford(validator, bytes)) return false;
    validator->memory += bytes;
    return true;
}

bool validator_make_room(Validator *validator, const GPtrArray *list, uint32_t id) {
    return id > 0 && id < MOST_IDS &&
           (id < list->len || validator_charge(validator, (id + 1 - list->len) * sizeof(void *)));
}

const char *tail_take_text(Bytes *tail) {
    const char *text = (const char *)tail->data, *end = tail->size ? memchr(text, 0, tail->size) : NULL;
    if (!end || !g_utf8_validate_len(text, (size_t)(end - text), NULL)) return NULL;
    *tail = (Bytes){(const uint8_t *)end + 1, tail->size - (size_t)(end + 1 - text)};
    return text;
}

bool tail_is_text(Bytes tail) {
    return tail_take_text(&tail) && tail.size == 0;
}

/* ---- What has happened, which may also be told of the time before the first keyframe ---- */

static bool is_in_order(Validator *validator, uint64_t step) {
    if (step < validator->last_mention || (validator->has_keyframe && step > validator->next_step))
        return false;
    validator->last_mention = step;
    return true;
}

/* The schedule keeps a lane for each thread that it hears of. */
static bool has_room_for_lane(Validator *validator, ThreadId thread, size_t name_size) {
    return thread > 0 && thread < MOST_IDS &&
           (schedule_lane(&validator->model->schedule, thread) ||
            validator_charge(validator, sizeof(Lane) + name_size));
}

static bool collected_is_sound(Validator *validator, const CollectedEvent *event) {
    const Model *model = validator->model;
    const ModelCollection *collecting = &model->collecting;
    bool has_begun = collecting->is_active && event->collection.number == collecting->collection.number &&
                     event->first_step == collecting->first_step;
    const GArray *earlier = model->timeline.collections;
    return (has_begun || !validator->has_keyframe || model->is_skipping) &&
           event->first_step < event->next_step &&
           event->collection.number >= model->timeline.collection_count &&
           (!earlier->len ||
            event->first_step >= g_array_index(earlier, CollectedEvent, earlier->len - 1).next_step) &&
           is_in_order(validator, event->next_step);
}

/* ---- The run ---- */

static bool keyframe_is_sound(Validator *validator, const KeyframeEvent *event) {
    bool is_in_place = validator->has_keyframe ? event->step == validator->next_step
                                               : event->step >= validator->last_mention;
    if (!is_in_place || validator->model->collecting.is_active) return false;
    validator->has_keyframe = true;
    validator->next_step = event->step;
    validator->memory = 0;
    g_ptr_array_set_size(validator->flows, 0);
    arena_clear(&validator->arena);
    return true;
}

static bool state_event_is_sound(Validator *validator, const Event *event) {
    switch (event->type) {
    case EVENT_END: return event->end.step_count == validator->next_step && event->end.reason != END_FAILED;
    case EVENT_LOADER:
    case EVENT_CLASS:
    case EVENT_FIELD:
    case EVENT_CLASS_FILE:
    case EVENT_CLASS_STATE:
    case EVENT_METHOD:
    case EVENT_VTABLE:
    case EVENT_METASPACE:
    case EVENT_UNLOADED:
    case EVENT_RESOLVED: return metaspace_event_is_sound(validator, event);
    case EVENT_COMPILED:
    case EVENT_HEAT:
    case EVENT_MACHINE_CODE:
    case EVENT_SAMPLES:
    case EVENT_CODE_CACHE: return compiler_event_is_sound(validator, event);
    case EVENT_THREAD:
    case EVENT_FRAME:
    case EVENT_STACK:
    case EVENT_HELD:
    case EVENT_MONITOR: return thread_event_is_sound(validator, event);
    case EVENT_MEMORY:
    case EVENT_VERSIONS:
    case EVENT_ACTION:
    case EVENT_RACE: return memory_event_is_sound(validator, event);
    default: return heap_event_is_sound(validator, event); /* which refuses what it does not know */
    }
}

static bool is_sound(Validator *validator, const Event *event) {
    if (validator->model->is_skipping && event->type != EVENT_KEYFRAME &&
        !event_outlasts_keyframes(event->type))
        return false;
    if (validator->has_unloaded && event->type != EVENT_UNLOADED && event->type != EVENT_METASPACE) {
        if (!unloading_is_complete(validator->model)) return false;
        validator->has_unloaded = false;
    }
    if (event_is_step(event->type)) {
        if (event->step.number != validator->next_step || !step_is_sound(validator, event)) return false;
        validator->next_step++;
        return true;
    }
    switch (event->type) {
    case EVENT_KEYFRAME: return keyframe_is_sound(validator, &event->keyframe);
    case EVENT_OUTPUT: return is_in_order(validator, event->output.step);
    case EVENT_LANDMARK: return is_in_order(validator, event->landmark.step);
    case EVENT_COLLECTED: return collected_is_sound(validator, &event->collected);
    case EVENT_WAIT:
        return has_room_for_lane(validator, event->wait.thread, 0) &&
               is_in_order(validator, event->wait.step);
    case EVENT_TURN:
        return tail_is_text(event->tail) &&
               has_room_for_lane(validator, event->turn.thread, event->tail.size) &&
               is_in_order(validator, event->turn.step);
    default: return validator->has_keyframe && state_event_is_sound(validator, event);
    }
}

Verdict validator_judge(Validator *validator, const Model *model, const Event *event) {
    validator->model = model;
    validator->is_out_of_memory = false;
    if (is_sound(validator, event)) return VERDICT_SOUND;
    return validator->is_out_of_memory ? VERDICT_TOO_LARGE : VERDICT_UNSOUND;
}
