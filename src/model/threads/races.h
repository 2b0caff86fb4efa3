/* Data races (JLS 17.4.5) as the program's author would count them, and what would end each. Free each `char
 * *` with g_free. */
#pragma once

#include "model/threads/memory_phrases.h"

/* The ModelRaces, one for each field and pair of lines, in the order in which they were found. All the fields
 * of the library's objects count as one. Free the array. */
GPtrArray *model_distinct_races(const Model *model);

/* The first of those that has been found from that step on, or NULL. */
const ModelRace *model_race_since(const Model *model, uint64_t step);

/* "count", "int[]", or for an object of the library's, "ArrayList". */
char *spell_race_subject(const Model *model, const ModelRace *race);

/* "A data race on count: nothing orders Ann's write at line 9 and Bob's read at line 9." */
char *spell_race(const Model *model, const ModelRace *race);

/* What would order the two accesses. */
char *spell_race_remedy(const Model *model, const ModelRace *race);
