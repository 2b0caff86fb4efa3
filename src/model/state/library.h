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

/* A String, a box, an enum constant or a Class: one that its summary says all about. */
bool library_is_value(const ModelObject *object);

/* One that valueOf hands out again and again, and so is the JDK's own. */
bool library_is_cached_box(const ModelObject *object);

/* The plain Object with which the JDK fills a place that must not be null, such as a value in a set's map. */
static inline bool library_is_placeholder(const ModelObject *object) {
    return (object_id_is_runtime(object->id) || object->space == SPACE_RUNTIME) && !object->class->super;
}

/* Queues count as lists. */
typedef enum { LIBRARY_OTHER, LIBRARY_LIST, LIBRARY_SET, LIBRARY_MAP } LibraryKind;

LibraryKind library_kind(const ModelObject *object);

/* The collection that does the work: itself, a set's map, or what a view wraps. NULL if that is unknown. */
const ModelObject *library_unwrapped(const Model *model, const ModelObject *object);

/* The array or the table of buckets in which that one keeps its items, or NULL. */
const ModelObject *library_array(const Model *model, const ModelObject *object);

typedef struct {
    Value key; /* unset unless the collection is a map */
    Value value;
    Location place; /* of the value */
} LibraryItem;

/* The size of one of the common lists, queues, sets and maps; -1 for any other object. */
int32_t library_item_count(const Model *model, const ModelObject *object);

/* At most `limit` of its LibraryItems, in the order of its iterator; for Set.of and Map.of, in that of their
 * tables. Free them with g_array_unref. Without random access, the items before the first are walked too. */
GArray *library_items_from(const Model *model, const ModelObject *object, size_t first, size_t limit);
bool library_has_random_access(const Model *model, const ModelObject *object);

static inline GArray *library_items(const Model *model, const ModelObject *object, size_t limit) {
    return library_items_from(model, object, 0, limit);
}

/* False if no object of its class has any. */
bool library_may_have_parts(const ModelObject *object);

/* Appends to `parts` the ModelObjects that exist only to implement this one: its array, its nodes. */
void library_find_parts(const Model *model, const ModelObject *object, GPtrArray *parts);
