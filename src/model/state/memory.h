/* What the VM has told of the memory model: see events/memory_events.h. model/threads/ makes sense of it. */
#pragma once

#include "events/events.h"

/* From the newest to the oldest. */
typedef struct {
    uint32_t count;
    Version items[MOST_VERSIONS];
} Versions;

/* A location that has several values. */
typedef struct {
    VersionsEvent location;
    Versions versions;
} WriteHistory;

typedef enum { RACE_CLASS, RACE_FIELD, RACE_FIRST_THREAD, RACE_SECOND_THREAD, RACE_NAME_COUNT } RaceName;

typedef struct {
    RaceEvent event;
    uint32_t names; /* where its tail starts in `race_names` */
} ModelRace;

typedef struct {
    MemoryEvent state;
    GArray *histories;     /* of WriteHistory, by object and offset */
    GArray *actions;       /* a ring of the latest ActionEvents; read it with memory_action */
    uint32_t first_action; /* the index of the oldest */
    GArray *races;         /* of ModelRace, in the order in which they were found */
    GString *race_names;
    GArray *choices; /* the Versions of the latest `read` step */
} ModelMemory;

void model_memory_init(ModelMemory *memory);
void model_memory_clear(ModelMemory *memory);
void model_memory_fold(ModelMemory *memory, const Event *event);

static inline const WriteHistory *memory_history_at(const ModelMemory *memory, uint32_t index) {
    return &g_array_index(memory->histories, WriteHistory, index);
}

/* NULL if the heap's value is the only one. */
const WriteHistory *memory_find_history(const ModelMemory *memory, ObjectId object, uint32_t offset);

/* Counted from the oldest. */
static inline const ActionEvent *memory_action(const ModelMemory *memory, uint32_t index) {
    return &g_array_index(memory->actions, ActionEvent, (memory->first_action + index) % KEPT_ACTIONS);
}

static inline const ModelRace *memory_race(const ModelMemory *memory, uint32_t index) {
    return &g_array_index(memory->races, ModelRace, index);
}

const char *memory_race_name(const ModelMemory *memory, const ModelRace *race, RaceName name);

/* The tail of its event. */
Bytes memory_race_names(const ModelMemory *memory, const ModelRace *race);

static inline const Version *memory_choice(const ModelMemory *memory, uint32_t index) {
    return &g_array_index(memory->choices, Version, index);
}

static inline bool sync_is_access(SyncKind kind) {
    return kind >= SYNC_READ && kind <= SYNC_FAILED_UPDATE;
}

static inline bool sync_writes(SyncKind kind) {
    return kind == SYNC_WRITE || kind == SYNC_UPDATE;
}
