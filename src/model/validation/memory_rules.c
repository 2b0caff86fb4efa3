/* The events of the memory model. They may name threads, methods and objects that are gone, so whoever reads
 * them looks each of those up with care, and these rules only bound them. */
#include "model/validation/rules.h"

static bool is_type(uint8_t letter) {
    return letter && strchr("ZBCSIJFDL", letter);
}

static bool holds_versions(Bytes tail) {
    return tail.size % sizeof(Version) == 0 && tail.size <= MOST_VERSIONS * sizeof(Version);
}

static bool versions_are_sound(const ModelMemory *memory, const VersionsEvent *location, Bytes tail) {
    bool is_new = tail.size && !memory_find_history(memory, location->object, location->offset);
    return holds_versions(tail) && (!tail.size || is_type(location->type)) &&
           memory->histories->len + is_new <= MOST_TOLD_LOCATIONS;
}

static bool action_is_sound(const ActionEvent *action) {
    return action->kind != SYNC_NONE &&
           (is_type(action->type) || (!action->type && !sync_is_access(action->kind)));
}

static bool race_is_sound(Validator *validator, Bytes names) {
    if (validator->model->memory.races->len == MOST_RACES || !validator_charge(validator, names.size))
        return false;
    for (RaceName name = 0; name < RACE_NAME_COUNT; name++)
        if (!tail_take_text(&names)) return false;
    return names.size == 0;
}

bool memory_event_is_sound(Validator *validator, const Event *event) {
    size_t count = event->tail.size / sizeof(Version);
    switch (event->type) {
    case EVENT_MEMORY: return true;
    case EVENT_VERSIONS: return versions_are_sound(&validator->model->memory, &event->versions, event->tail);
    case EVENT_ACTION: return action_is_sound(&event->action);
    case EVENT_RACE: return race_is_sound(validator, event->tail);
    case EVENT_READ:
        return holds_versions(event->tail) && is_type(event->read.type) && count > 1 &&
               event->read.chosen < count;
    default: return false;
    }
}
