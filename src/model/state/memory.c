#include "model/state/memory.h"

void model_memory_init(ModelMemory *memory) {
    *memory = (ModelMemory){.histories = g_array_new(false, false, sizeof(WriteHistory)),
                            .actions = g_array_new(false, false, sizeof(ActionEvent)),
                            .races = g_array_new(false, false, sizeof(ModelRace)),
                            .race_names = g_string_new(NULL),
                            .choices = g_array_new(false, false, sizeof(Version))};
}

void model_memory_clear(ModelMemory *memory) {
    g_array_unref(memory->histories);
    g_array_unref(memory->actions);
    g_array_unref(memory->races);
    g_string_free(memory->race_names, true);
    g_array_unref(memory->choices);
}

static uint64_t rank_of(ObjectId object, uint32_t offset) {
    return (uint64_t)object << 32 | offset;
}

/* Where the location's history is, or belongs. */
static uint32_t index_of(const ModelMemory *memory, ObjectId object, uint32_t offset) {
    uint32_t index = 0;
    for (; index < memory->histories->len; index++) {
        const VersionsEvent *location = &memory_history_at(memory, index)->location;
        if (rank_of(location->object, location->offset) >= rank_of(object, offset)) break;
    }
    return index;
}

const WriteHistory *memory_find_history(const ModelMemory *memory, ObjectId object, uint32_t offset) {
    uint32_t index = index_of(memory, object, offset);
    const WriteHistory *history = index < memory->histories->len ? memory_history_at(memory, index) : NULL;
    return history && history->location.object == object && history->location.offset == offset ? history
                                                                                               : NULL;
}

static void fold_versions(ModelMemory *memory, const VersionsEvent *location, Bytes tail) {
    uint32_t index = index_of(memory, location->object, location->offset);
    if (memory_find_history(memory, location->object, location->offset))
        g_array_remove_index(memory->histories, index);
    if (tail.size == 0) return;
    WriteHistory history = {*location, {.count = (uint32_t)(tail.size / sizeof(Version))}};
    memcpy(history.versions.items, tail.data, tail.size);
    g_array_insert_val(memory->histories, index, history);
}

static void fold_action(ModelMemory *memory, const ActionEvent *action) {
    if (memory->actions->len < KEPT_ACTIONS) {
        g_array_append_val(memory->actions, *action);
    } else {
        g_array_index(memory->actions, ActionEvent, memory->first_action) = *action;
        memory->first_action = (memory->first_action + 1) % KEPT_ACTIONS;
    }
}

static void fold_race(ModelMemory *memory, const RaceEvent *race, Bytes names) {
    g_array_append_vals(memory->races, &(ModelRace){*race, (uint32_t)memory->race_names->len}, 1);
    g_string_append_len(memory->race_names, (const char *)names.data, (gssize)names.size);
}

void model_memory_fold(ModelMemory *memory, const Event *event) {
    switch (event->type) {
    case EVENT_MEMORY: memory->state = event->memory; break;
    case EVENT_VERSIONS: fold_versions(memory, &event->versions, event->tail); break;
    case EVENT_ACTION: fold_action(memory, &event->action); break;
    case EVENT_RACE: fold_race(memory, &event->race, event->tail); break;
    case EVENT_READ:
        g_array_append_vals(g_array_set_size(memory->choices, 0), event->tail.data,
                            (guint)(event->tail.size / sizeof(Version)));
        break;
    default: break;
    }
}

const char *memory_race_name(const ModelMemory *memory, const ModelRace *race, RaceName name) {
    const char *text = memory->race_names->str + race->names;
    for (RaceName passed = 0; passed < name; passed++) text += strlen(text) + 1;
    return text;
}

Bytes memory_race_names(const ModelMemory *memory, const ModelRace *race) {
    const char *first = memory_race_name(memory, race, RACE_CLASS);
    return (Bytes){(const uint8_t *)first, (size_t)(memory_race_name(memory, race, RACE_NAME_COUNT) - first)};
}
