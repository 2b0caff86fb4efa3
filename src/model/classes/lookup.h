/* Finds things in the model by the names that the program's source gives them. */
#pragma once

#include "model/state/values.h"

/* What a name such as list.next, table[3], Main.count or #12 stands for. */
typedef struct {
    Value value;
    Location place;            /* LOCATION_NONE for an object's number */
    const ModelThread *thread; /* if the place is a slot */
} Variable;

/* A local variable is looked for in the current thread first, and from the top of each stack. */
bool model_find_variable(const Model *model, const char *name, Variable *variable);

/* Of several with one name, these give the newest; or NULL. */
const ModelClass *model_find_class(const Model *model, const char *name);
const ModelThread *model_find_thread(const Model *model, const char *name);
const ModelLoader *model_find_loader(const Model *model, const char *name);

/* "app", "platform", "bootstrap", or the short name of a custom loader's class. Free it with g_free. */
char *model_loader_name(const ModelLoader *loader);

/* Its name in JSON and in lessons: "eden", "s0", "runtime". Free it with g_free. */
char *model_space_key(const Model *model, SpaceId space);

/* By that name, or as "from" or "to"; SPACE_COUNT for any other word. */
SpaceId model_find_space(const Model *model, const char *name);
