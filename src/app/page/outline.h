/* The frames and objects of a step as text, for those who cannot see its picture. */
#pragma once

#include "model/json/json.h"

/* An array of {"text", "items"}, where the items are the same again. However large the run, it is short.
 * `source` has the lines of the current frame's file, or is NULL. */
cJSON *outline_new(const Model *model, const char *const *source);

/* Adds a line to such an array, and gives the array of the lines below it. */
cJSON *outline_add_line(cJSON *list, const char *format, ...) G_GNUC_PRINTF(2, 3);
