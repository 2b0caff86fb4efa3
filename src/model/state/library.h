/* Folds the library's objects into what they mean: a String into its text, an ArrayList into its elements. */
#pragma once

#include "model/state/values.h"

/* The first `max_characters` of a String, a StringBuilder or a StringBuffer. NULL for any other object, and
 * for one whose constructor has not run yet. Free it with g_free. */
char *library_text(const Model *model, const ModelObject *object, size_t max_characters);

/* A few words that stand for the object: quoted text, a box's value, an enum constant's name, "Main.class",
 * a Throwable's quoted message. NULL if there are none. Free it with g_free. */
char *library_summary(const Model *model, const ModelObject *object, size_t max_characters);

/* False if no object of its class has one. */
bool library_may_have_summary(const ModelObject *object);

typedef struct {
    Value key; /* unset unless the collection is a map */
    Value value;
} LibraryItem;

/* The size of one of the common lists, queues, sets and maps; -1 for any other object. */
int32_t library_item_count(const Model *model, const ModelObject *object);

/* Its first `limit` LibraryItems, in the order of its iterator. Free them with g_array_unref. */
GArray *library_items(const Model *model, const ModelObject *object, size_t limit);

/* False if no object of its class has any. */
bool library_may_have_parts(const ModelObject *object);

/* Appends to `parts` the ModelObjects that exist only to implement this one: its array, its nodes. */
void library_find_parts(const Model *model, const ModelObject *object, GPtrArray *parts);
