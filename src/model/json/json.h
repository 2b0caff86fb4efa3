/* The model and its events as JSON, in the form that docs/commands.md describes. Free with cJSON_Delete. */
#pragma once

#include "model/heap/story.h"
#include "model/lines/calls.h"
#include "model/lines/line.h"

#include <cJSON.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

/* Takes over the item. Free the text with g_free. */
char *json_print(cJSON *item);

/* As one line. It takes over `members`, an object of further ones, which may be NULL. */
void json_write_state(FILE *file, const Model *model, cJSON *members);

/* The same as one raw item, for comparing. */
cJSON *json_of_state(const Model *model);

/* The object must be in the model, or have a story. Only what happened before the model's step is told. */
cJSON *json_of_life(const Model *model, ObjectId id, const Story *story);

/* The line that has just run, and the calls that are open. `calls` may be NULL. */
cJSON *json_of_line(const Model *model, const Line *line, const CallLog *calls);

/* One line of a trace. A step event must have been folded already, since its line gives the state before the
 * step; any other must not. NULL for the events that a trace leaves out. */
cJSON *json_of_event(const Model *model, const Event *event);
