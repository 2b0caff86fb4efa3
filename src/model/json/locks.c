/* The part of a state that tells who waits for whom. */
#include "model/json/parts.h"
#include "model/lock_spelling.h"

static void add_name(cJSON *parent, const char *key, const ModelThread *thread) {
    cJSON_AddItemToObject(parent, key, thread ? cJSON_CreateString(thread->name) : cJSON_CreateNull());
}

static void add_names(cJSON *parent, const char *key, const GPtrArray *threads) {
    cJSON *names = cJSON_AddArrayToObject(parent, key);
    for (uint32_t i = 0; i < threads->len; i++)
        cJSON_AddItemToArray(names, cJSON_CreateString(((const ModelThread *)threads->pdata[i])->name));
}

static void add_lock_object(cJSON *parent, const Model *model, const ModelObject *object) {
    const ModelObject *facade = model_lock_facade(model, object);
    cJSON_AddItemToObject(parent, "object", json_of_object_id(facade->id));
    cJSON_AddStringToObject(parent, "class", facade->class->name);
}

void json_add_awaited(cJSON *parent, const Model *model, const ModelThread *thread) {
    static const char *const kinds[] = {
        [WAIT_MONITOR] = "monitor", [WAIT_NOTIFY] = "notify",        [WAIT_JOIN] = "join",
        [WAIT_LOCK] = "lock",       [WAIT_SIGNAL] = "signal",        [WAIT_PARK] = "park",
        [WAIT_SLEEP] = "sleep",     [WAIT_INPUT] = "input",          [WAIT_RESUME] = "resume",
        [WAIT_CLASS] = "class",     [WAIT_COLLECTION] = "collection"};
    Wait wait = model_wait_of(model, thread);
    if (wait.kind == WAIT_NONE) return;
    cJSON *item = cJSON_AddObjectToObject(parent, "waits_for");
    cJSON_AddStringToObject(item, "kind", kinds[wait.kind]);
    if (wait.object) add_lock_object(item, model, wait.object);
    if (wait.holder) add_name(item, "thread", wait.holder);
}

static cJSON *json_of_lock(const Model *model, const Lock *lock) {
    cJSON *item = cJSON_CreateObject();
    cJSON_AddStringToObject(item, "kind", lock->is_monitor ? "monitor" : "lock");
    add_lock_object(item, model, lock->object);
    add_name(item, "owner", lock->owner);
    json_add_count(item, "entries", lock->entry_count);
    add_names(item, "entering", lock->entering);
    add_names(item, "waiting", lock->waiting);
    return item;
}

static cJSON *json_of_deadlock(const Model *model, const GPtrArray *cycle) {
    cJSON *item = cJSON_CreateObject();
    g_autofree char *explanation = spell_deadlock(model, cycle);
    add_names(item, "threads", cycle);
    cJSON_AddStringToObject(item, "explanation", explanation);
    return item;
}

void json_add_locks(cJSON *parent, const Model *model) {
    g_autoptr(GPtrArray) locks = model_locks(model), deadlocks = model_deadlocks(model);
    cJSON *array = cJSON_AddArrayToObject(parent, "locks");
    for (uint32_t i = 0; i < locks->len; i++)
        cJSON_AddItemToArray(array, json_of_lock(model, locks->pdata[i]));
    array = cJSON_AddArrayToObject(parent, "deadlocks");
    for (uint32_t i = 0; i < deadlocks->len; i++)
        cJSON_AddItemToArray(array, json_of_deadlock(model, deadlocks->pdata[i]));
}
