/* The pieces of JSON that a state and a trace have in common. */
#pragma once

#include "model/classes/lookup.h"
#include "model/heap/reaches.h"
#include "model/json/json.h"

/* cJSON's own numbers are doubles, which it prints with an exponent once they are large. */
void json_add_count(cJSON *parent, const char *key, uint64_t count);
void json_add_index(cJSON *parent, const char *key, int index); /* null if it is negative */

cJSON *json_append_object(cJSON *array);
void json_print_onto(GString *out, const char *before, cJSON *item); /* takes over the item */

/* An object's number: negative for a runtime object, and null for 0. */
static inline int64_t json_object_number(ObjectId id) {
    return object_id_is_runtime(id) ? -(int64_t)(id & ~RUNTIME_OBJECT_BIT) : id;
}

cJSON *json_of_object_id(ObjectId id);

cJSON *json_of_value(Value value);

/* {"name", "type", "value"}, without the name if that is NULL; null for an unset value. */
cJSON *json_of_slot(Value value, const char *name);

void json_add_space(cJSON *parent, const char *key, const Model *model, SpaceId space);
void json_add_object(cJSON *parent, const Model *model, ObjectId id);
void json_add_frame(cJSON *parent, const ModelFrame *frame);
const char *json_placement_name(Placement placement);
const char *json_phase_name(GcPhase phase);
void json_add_collection(cJSON *parent, const Collection *collection);
void json_add_end(cJSON *parent, const EndEvent *end);
void json_add_explanation(cJSON *parent, const Model *model);

void json_add_version(cJSON *parent, const ModelMethod *version);
void json_add_invalidation(cJSON *parent, const char *name, Invalidation reason);
void json_add_heat(cJSON *parent, const Model *model, HeatEvent heat);
void json_add_cache_totals(cJSON *parent, const CodeCacheEvent *cache);
void json_add_code_cache(cJSON *parent, const Model *model);

/* objects.c: the array of the program's objects in a space. */
void json_write_objects(FILE *file, const Model *model, const Reaches *reaches, SpaceId space);

/* workers.c. These add nothing if the collector has no workers. */
void json_add_sizing_policy(cJSON *parent, const Model *model);
void json_add_workers(cJSON *parent, const Model *model);
void json_add_acting_worker(cJSON *parent, const Model *model);

/* regions.c. The first adds nothing if the heap has none. */
void json_add_regions(cJSON *parent, const Model *model);
void json_add_region_step(cJSON *parent, const GcRegionEvent *step);

/* memory.c. The first adds nothing to a sequential run with one thread; the second is for a `read` step. */
void json_add_memory(cJSON *parent, const Model *model);
void json_add_read(cJSON *parent, const Model *model);
