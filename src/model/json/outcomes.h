/* What a search of all runs has found, as docs/outcomes.md describes it. */
#pragma once

#include "debug/outcomes.h"
#include "model/json/json.h"

cJSON *json_of_outcomes(const Outcomes *outcomes);
