/* This knows the private fields of a few JDK classes. A step may stand in the middle of their code, so
 * nothing here trusts an invariant: a missing object or field gives nothing, and every walk is bounded. */
#include "model/state/library.h"

#include "classfile/modified_utf8.h"
#include "model/state/spelling.h"

/* ---- Text and summaries ---- */

static bool is_string(const ModelObject *object) {
    return g_str_equal(object->class->name, "java.lang.String");
}

static bool holds_text(const ModelObject *object) {
    return is_string(object) || model_class_extends(object->class, "java.lang.AbstractStringBuilder");
}

char *library_text(const Model *model, const ModelObject *object, size_t max_characters) {
    const ModelObject *array = object && holds_text(object) ? model_follow(model, object, "value") : NULL;
    if (!array || array->length < 0) return NULL;
    bool is_utf16 = model_field_value(object, "coder").bits != 0;
    size_t length = (size_t)array->length / (is_utf16 ? 2 : 1);
    if (!is_string(object)) length = MIN(length, model_field_value(object, "count").bits);
    if (max_characters < length / 2) length = 2 * max_characters; /* a character takes two units at most */

    g_autofree uint16_t *units = g_new(uint16_t, length + 1);
    const uint8_t *bytes = array->bytes + ARRAY_HEADER_SIZE;
    for (size_t i = 0; i < length; i++) units[i] = is_utf16 ? bytes[2 * i] | bytes[2 * i + 1] << 8 : bytes[i];
    char *text = utf16_to_utf8(units, length);
    if ((size_t)g_utf8_strlen(text, -1) > max_characters)
        *g_utf8_offset_to_pointer(text, (long)max_characters) = 0;
    return text;
}

static char *quoted_text(const Model *model, const ModelObject *object, size_t max_characters) {
    g_autofree char *text = library_text(model, object, max_characters + (max_characters < SIZE_MAX));
    return text ? spell_quoted(text, max_characters) : NULL;
}

static bool is_box(const ModelClass *class) {
    static const char *const boxes[] = {"java.lang.Integer", "java.lang.Long",      "java.lang.Double",
                                        "java.lang.Float",   "java.lang.Short",     "java.lang.Byte",
                                        "java.lang.Boolean", "java.lang.Character", NULL};
    return g_strv_contains(boxes, class->name);
}

bool library_may_have_summary(const ModelObject *object) {
    const ModelClass *class = object->class;
    return g_str_equal(class->name, "java.lang.Class") || is_box(class) || holds_text(object) ||
           model_class_extends(class, "java.lang.Enum") || model_class_extends(class, "java.lang.Throwable");
}

char *library_summary(const Model *model, const ModelObject *object, size_t max_characters) {
    const ModelClass *mirrored = model_mirrored_class(model, object);
    if (mirrored) return g_strconcat(mirrored->short_name, ".class", NULL);
    if (is_box(object->class)) return spell_value(model_field_value(object, "value"));
    if (model_class_extends(object->class, "java.lang.Enum"))
        return library_text(model, model_follow(model, object, "name"), max_characters);
    if (model_class_extends(object->class, "java.lang.Throwable"))
        return quoted_text(model, model_follow(model, object, "detailMessage"), max_characters);
    return quoted_text(model, object, max_characters);
}

/* ---- Collections ---- */

/* A walk over one collection gathers its items, or its parts, or both. */
typedef struct {
    const Model *model;
    size_t left; /* how many more items may be visited */
    bool is_set; /* the map that is walked stands behind a set, so only its keys count */
    GArray *items;
    GPtrArray *parts;
} Walk;

typedef struct Shape Shape;
struct Shape {
    const char *class_name;
    void (*walk)(Walk *walk, const Shape *shape, const ModelObject *collection);
    const char *start; /* the field that leads to the items */
    const char *size;  /* the field that counts them, if there is one */
    const char *next;  /* the field that leads from node to node */
};

static const ModelObject *follow_part(Walk *walk, const ModelObject *object, const char *name) {
    const ModelObject *part = model_follow(walk->model, object, name);
    if (part && walk->parts) g_ptr_array_add(walk->parts, (void *)part);
    return part;
}

static void visit_item(Walk *walk, Value key, Value value) {
    LibraryItem item = walk->is_set ? (LibraryItem){.value = key} : (LibraryItem){key, value};
    if (walk->items) g_array_append_val(walk->items, item);
    walk->left--;
}

static void visit_node(Walk *walk, const ModelObject *node) {
    Value item = model_field_value(node, "item");
    visit_item(walk, model_field_value(node, "key"), item.type ? item : model_field_value(node, "value"));
    if (walk->parts) g_ptr_array_add(walk->parts, (void *)node);
}

/* Only a deque has a head; its items wrap around the end of the array. */
static void walk_array(Walk *walk, const Shape *shape, const ModelObject *collection) {
    const ModelObject *array = follow_part(walk, collection, shape->start);
    int64_t head = value_int(model_field_value(collection, "head"));
    for (int32_t i = 0; walk->items && array && i < array->length && walk->left; i++) {
        Value item = model_element(array, (int32_t)((head + i) % array->length));
        if (!item.type) return;
        visit_item(walk, (Value){0}, item);
    }
}

static void walk_pair(Walk *walk, const Shape *shape, const ModelObject *collection) {
    if (walk->left) visit_item(walk, (Value){0}, model_field_value(collection, shape->start));
    if (walk->left) visit_item(walk, (Value){0}, model_field_value(collection, shape->next));
}

static void walk_nodes(Walk *walk, const ModelObject *node, const char *next) {
    for (; node && walk->left; node = model_follow(walk->model, node, next)) visit_node(walk, node);
}

static void walk_chain(Walk *walk, const Shape *shape, const ModelObject *collection) {
    follow_part(walk, collection, "table");
    walk_nodes(walk, model_follow(walk->model, collection, shape->start), shape->next);
}

static void walk_table(Walk *walk, const Shape *shape, const ModelObject *collection) {
    const ModelObject *table = follow_part(walk, collection, shape->start);
    for (int32_t i = 0; table && i < model_known_length(table) && walk->left; i++)
        walk_nodes(walk, model_object(walk->model, value_object(model_element(table, i))), shape->next);
}

static void walk_subtree(Walk *walk, const ModelObject *node, int levels_left) {
    if (!node || !walk->left || !levels_left) return;
    walk_subtree(walk, model_follow(walk->model, node, "left"), levels_left - 1);
    if (walk->left) visit_node(walk, node);
    walk_subtree(walk, model_follow(walk->model, node, "right"), levels_left - 1);
}

static void walk_tree(Walk *walk, const Shape *shape, const ModelObject *collection) {
    enum { MAX_RED_BLACK_HEIGHT = 64 };
    walk_subtree(walk, model_follow(walk->model, collection, shape->start), MAX_RED_BLACK_HEIGHT);
}

static void walk_set(Walk *walk, const Shape *shape, const ModelObject *collection);

/* A subclass comes before its superclass. */
static const Shape shapes[] = {
    {"java.util.ArrayList", walk_array, "elementData", "size", NULL},
    {"java.util.Vector", walk_array, "elementData", "elementCount", NULL},
    {"java.util.PriorityQueue", walk_array, "queue", "size", NULL},
    {"java.util.ArrayDeque", walk_array, "elements", NULL, NULL},
    {"java.util.Arrays$ArrayList", walk_array, "a", NULL, NULL},
    {"java.util.ImmutableCollections$ListN", walk_array, "elements", NULL, NULL},
    {"java.util.ImmutableCollections$List12", walk_pair, "e0", NULL, "e1"},
    {"java.util.LinkedList", walk_chain, "first", "size", "next"},
    {"java.util.LinkedHashMap", walk_chain, "head", "size", "after"},
    {"java.util.HashMap", walk_table, "table", "size", "next"},
    {"java.util.TreeMap", walk_tree, "root", "size", NULL},
    {"java.util.HashSet", walk_set, "map", NULL, NULL},
    {"java.util.TreeSet", walk_set, "m", NULL, NULL},
};

static const Shape *shape_of(const ModelObject *object) {
    for (const ModelClass *class = object ? object->class : NULL; class; class = class->super) {
        if (class->is_user || !g_str_has_prefix(class->name, "java.util.")) continue;
        for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
            if (g_str_equal(class->name, shapes[i].class_name)) return &shapes[i];
        }
    }
    return NULL;
}

static bool is_set(const ModelObject *object) {
    return shape_of(object) && shape_of(object)->walk == walk_set;
}

static void walk_set(Walk *walk, const Shape *shape, const ModelObject *collection) {
    const ModelObject *map = follow_part(walk, collection, shape->start);
    const Shape *map_shape = shape_of(map);
    walk->is_set = true;
    if (map_shape && !is_set(map)) map_shape->walk(walk, map_shape, map);
}

/* List12 marks a missing second element with a plain Object of the JDK's. */
static int32_t count_pair(const Model *model, const Shape *shape, const ModelObject *list) {
    const ModelObject *second = model_follow(model, list, shape->next);
    bool is_missing = !second || (object_id_is_runtime(second->id) && !second->class->super);
    return is_missing ? 1 : 2;
}

int32_t library_item_count(const Model *model, const ModelObject *object) {
    const Shape *shape = shape_of(object);
    if (!shape) return -1;
    if (shape->size) return MAX(0, value_int(model_field_value(object, shape->size)));
    if (shape->walk == walk_pair) return count_pair(model, shape, object);

    const ModelObject *start = model_follow(model, object, shape->start);
    if (!start) return 0;
    if (shape->walk == walk_set) return is_set(start) ? -1 : library_item_count(model, start);
    Value head = model_field_value(object, "head"), tail = model_field_value(object, "tail");
    if (!head.type) return start->length;
    int64_t count = (int64_t)value_int(tail) - value_int(head);
    return (int32_t)(count + (count < 0 ? start->length : 0));
}

static void walk_collection(Walk *walk, const ModelObject *object) {
    const Shape *shape = shape_of(object);
    if (!shape) return;
    int32_t count = library_item_count(walk->model, object);
    if (count < 0) return;
    walk->left = MIN(walk->left, (size_t)count);
    if (shape->walk != walk_array && shape->walk != walk_pair) /* nodes may form a cycle */
        walk->left = MIN(walk->left, walk->model->heap.objects.count);
    shape->walk(walk, shape, object);
}

GArray *library_items(const Model *model, const ModelObject *object, size_t limit) {
    Walk walk = {.model = model, .left = limit, .items = g_array_new(false, false, sizeof(LibraryItem))};
    walk_collection(&walk, object);
    return walk.items;
}

/* A Throwable's stack trace is kept in arrays of arrays, in a form that only the VM reads. */
static void find_backtrace(Walk *walk, const ModelObject *throwable) {
    const ModelObject *backtrace = follow_part(walk, throwable, "backtrace");
    for (int32_t i = 0; backtrace && i < backtrace->length; i++) {
        const ModelObject *part = model_object(walk->model, value_object(model_element(backtrace, i)));
        if (part && part->length >= 0) g_ptr_array_add(walk->parts, (void *)part);
    }
}

bool library_may_have_parts(const ModelObject *object) {
    return holds_text(object) || model_class_extends(object->class, "java.lang.Throwable") ||
           shape_of(object);
}

void library_find_parts(const Model *model, const ModelObject *object, GPtrArray *parts) {
    Walk walk = {.model = model, .left = SIZE_MAX, .parts = parts};
    if (holds_text(object)) {
        follow_part(&walk, object, "value");
    } else if (model_class_extends(object->class, "java.lang.Throwable")) {
        find_backtrace(&walk, object);
    } else if (!g_str_equal(object->class->name,
                            "java.util.Arrays$ArrayList")) { /* a view of the user's array */
        walk_collection(&walk, object);
    }
}
