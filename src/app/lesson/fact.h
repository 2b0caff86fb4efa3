/* What must be true at a stop. Facts are a JSON object: each name is a probe, and each value what it must
 * find, as text, a number, or { "contains", "least", "most" }. NULL stands for no facts. */
#pragma once

#include "app/lesson/discrepancy.h"
#include "app/lesson/json_file.h"

/* Whether they are written properly. */
MUST_CHECK bool facts_check(const JsonFile *file, const cJSON *facts, Error *error);

bool facts_hold(const cJSON *facts, Models models);

/* The same, but says which one does not, and what is true instead. */
MUST_CHECK bool facts_require(const JsonFile *file, const cJSON *facts, Models models, Error *error);

/* Adds a Discrepancy for each that does not hold. */
void facts_compare(const cJSON *facts, Models models, GArray *discrepancies);
