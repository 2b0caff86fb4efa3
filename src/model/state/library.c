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
    bool has_chars = array->class->element == 'C'; /* in a heap dump of Java 8 */
    bool is_utf16 = has_chars || model_field_value(object, "coder").bits != 0;
    size_t length = (size_t)array->length / (is_utf16 && !has_chars ? 2 : 1);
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

bool library_is_value(const ModelObject *object) {
    return is_string(object) || is_box(object->class) ||
           model_class_extends(object->class, "java.lang.Enum") ||
           g_str_equal(object->class->name, "java.lang.Class");
}

bool library_is_cached_box(const ModelObject *object) {
    return object_id_is_runtime(object->id) && is_box(object->class);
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

enum { MOST_WRAPPERS = 4, MOST_COUNTED = 10000 };

/* A walk over one collection gathers its items, or its parts, or both. */
typedef struct {
    const Model *model;
    size_t skipped; /* how many items are still to be passed over */
    size_t left;    /* how many more may be visited, those included */
    bool is_set;    /* the map that is walked stands behind a set, so only its keys count */
    GArray *items;
    GPtrArray *parts;
} Walk;

typedef struct Shape Shape;
struct Shape {
    const char *class_name; /* within java.util */
    LibraryKind kind;
    void (*walk)(Walk *walk, const Shape *shape,
                 const ModelObject *collection); /* NULL if it wraps another */
    const char *start;                           /* the field that leads to the items */
    const char *size;                            /* the field that counts them, if there is one */
    const char *next; /* the field that leads from node to node, or that says where in the array they begin */
};

static const ModelObject *follow_part(Walk *walk, const ModelObject *object, const char *name) {
    const ModelObject *part = model_follow(walk->model, object, name);
    if (part && walk->parts) g_ptr_array_add(walk->parts, (void *)part);
    return part;
}

static void visit(Walk *walk, LibraryItem item) {
    if (!walk->left) return;
    walk->left--;
    if (walk->skipped)
        walk->skipped--;
    else if (walk->items)
        g_array_append_val(walk->items, item);
}

/* Its value is unset if there is no such field. */
static LibraryItem item_in_field(const ModelObject *object, const char *name) {
    const ModelField *field = model_field_named(object->class, name);
    if (!field) return (LibraryItem){0};
    return (LibraryItem){.value = model_field(object, field), .place = location_of_field(object->id, field)};
}

static LibraryItem item_in_array(const ModelObject *array, int32_t index) {
    return (LibraryItem){.value = model_element(array, index),
                         .place = {.kind = LOCATION_ELEMENT, .index = (uint32_t)index, .object = array->id}};
}

static void visit_node(Walk *walk, const ModelObject *node) {
    static const char *const names[] = {"item", "value", "val"};
    LibraryItem item = walk->is_set ? item_in_field(node, "key") : (LibraryItem){0};
    for (size_t i = 0; i < G_N_ELEMENTS(names) && !item.value.type; i++) item = item_in_field(node, names[i]);
    if (!walk->is_set) item.key = model_field_value(node, "key");
    visit(walk, item);
    if (walk->parts) g_ptr_array_add(walk->parts, (void *)node);
}

/* A queue's items wrap around the end of its array. */
static void walk_array(Walk *walk, const Shape *shape, const ModelObject *collection) {
    const ModelObject *array = follow_part(walk, collection, shape->start);
    int64_t head = shape->next ? value_int(model_field_value(collection, shape->next)) : 0;
    int64_t first = (int64_t)MIN(walk->skipped, walk->left);
    walk->left -= (size_t)first;
    walk->skipped = 0;
    for (int64_t i = first; walk->items && array && i < array->length && walk->left; i++) {
        LibraryItem item = item_in_array(array, (int32_t)((head + i) % array->length));
        if (!item.value.type) return;
        visit(walk, item);
    }
}

/* What Set.of and Map.of make: a table with gaps, in which a value follows its key. */
static void walk_probed(Walk *walk, const Shape *shape, const ModelObject *collection) {
    const ModelObject *table = follow_part(walk, collection, shape->start);
    bool is_map = shape->kind == LIBRARY_MAP;
    for (int32_t i = 0; table && i < model_known_length(table) && walk->left; i += 1 + is_map) {
        LibraryItem item = item_in_array(table, i + is_map);
        if (is_map) item.key = model_element(table, i);
        if (value_object(model_element(table, i))) visit(walk, item);
    }
}

static void walk_enum_map(Walk *walk, const Shape *shape, const ModelObject *collection) {
    const ModelObject *values = follow_part(walk, collection, shape->start);
    const ModelObject *keys = model_follow(walk->model, collection, shape->next);
    for (int32_t i = 0; values && keys && i < model_known_length(values) && walk->left; i++) {
        LibraryItem item = item_in_array(values, i);
        item.key = model_element(keys, i);
        if (value_object(item.value)) visit(walk, item);
    }
}

/* A missing second element is marked with a plain Object of the JDK's. */
static void walk_pair(Walk *walk, const Shape *shape, const ModelObject *collection) {
    LibraryItem first = item_in_field(collection, shape->start),
                second = item_in_field(collection, shape->next);
    const ModelObject *object = model_object(walk->model, value_object(second.value));
    if (shape->kind == LIBRARY_MAP)
        second.key = first.value;
    else
        visit(walk, first);
    if (object && !library_is_placeholder(object)) visit(walk, second);
}

static void walk_nodes(Walk *walk, const ModelObject *node, const char *next) {
    for (; node && walk->left; node = model_follow(walk->model, node, next)) visit_node(walk, node);
}

static void walk_chain(Walk *walk, const Shape *shape, const ModelObject *collection) {
    follow_part(walk, collection, "table");
    walk_nodes(walk, model_follow(walk->model, collection, shape->start), shape->next);
}

/* A concurrent queue keeps nodes whose items have been taken. */
static void walk_queue(Walk *walk, const Shape *shape, const ModelObject *collection) {
    const ModelObject *node = model_follow(walk->model, collection, shape->start);
    for (size_t spent = 0; node && walk->left && spent < MOST_COUNTED;
         node = model_follow(walk->model, node, shape->next)) {
        if (model_follow(walk->model, node, "item"))
            visit_node(walk, node);
        else
            spent++;
    }
}

/* A crowded bucket of a ConcurrentHashMap holds a tree, whose nodes are also listed from `first`. */
static void walk_table(Walk *walk, const Shape *shape, const ModelObject *collection) {
    const ModelObject *table = follow_part(walk, collection, shape->start);
    for (int32_t i = 0; table && i < model_known_length(table) && walk->left; i++) {
        const ModelObject *bucket = model_object(walk->model, value_object(model_element(table, i)));
        const ModelObject *first = model_follow(walk->model, bucket, "first");
        walk_nodes(walk, first ? first : bucket, shape->next);
    }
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

/* A subclass comes before its superclass. */
static const Shape shapes[] = {
    {"ArrayList", LIBRARY_LIST, walk_array, "elementData", "size", NULL},
    {"Vector", LIBRARY_LIST, walk_array, "elementData", "elementCount", NULL},
    {"PriorityQueue", LIBRARY_LIST, walk_array, "queue", "size", NULL},
    {"ArrayDeque", LIBRARY_LIST, walk_array, "elements", NULL, "head"},
    {"Arrays$ArrayList", LIBRARY_LIST, walk_array, "a", NULL, NULL},
    {"LinkedList", LIBRARY_LIST, walk_chain, "first", "size", "next"},
    {"LinkedHashMap", LIBRARY_MAP, walk_chain, "head", "size", "after"},
    {"HashMap", LIBRARY_MAP, walk_table, "table", "size", "next"},
    {"Hashtable", LIBRARY_MAP, walk_table, "table", "count", "next"},
    {"TreeMap", LIBRARY_MAP, walk_tree, "root", "size", NULL},
    {"EnumMap", LIBRARY_MAP, walk_enum_map, "vals", "size", "keyUniverse"},
    {"HashSet", LIBRARY_SET, NULL, "map", NULL, NULL},
    {"TreeSet", LIBRARY_SET, NULL, "m", NULL, NULL},
    {"ImmutableCollections$ListN", LIBRARY_LIST, walk_array, "elements", NULL, NULL},
    {"ImmutableCollections$List12", LIBRARY_LIST, walk_pair, "e0", NULL, "e1"},
    {"ImmutableCollections$SetN", LIBRARY_SET, walk_probed, "elements", "size", NULL},
    {"ImmutableCollections$Set12", LIBRARY_SET, walk_pair, "e0", NULL, "e1"},
    {"ImmutableCollections$MapN", LIBRARY_MAP, walk_probed, "table", "size", NULL},
    {"ImmutableCollections$Map1", LIBRARY_MAP, walk_pair, "k0", NULL, "v0"},
    {"Collections$UnmodifiableSet", LIBRARY_SET, NULL, "c", NULL, NULL},
    {"Collections$UnmodifiableCollection", LIBRARY_LIST, NULL, "c", NULL, NULL},
    {"Collections$UnmodifiableMap", LIBRARY_MAP, NULL, "m", NULL, NULL},
    {"Collections$SynchronizedSet", LIBRARY_SET, NULL, "c", NULL, NULL},
    {"Collections$SynchronizedCollection", LIBRARY_LIST, NULL, "c", NULL, NULL},
    {"Collections$SynchronizedMap", LIBRARY_MAP, NULL, "m", NULL, NULL},
    {"concurrent.CopyOnWriteArrayList", LIBRARY_LIST, walk_array, "array", NULL, NULL},
    {"concurrent.ArrayBlockingQueue", LIBRARY_LIST, walk_array, "items", "count", "takeIndex"},
    {"concurrent.PriorityBlockingQueue", LIBRARY_LIST, walk_array, "queue", "size", NULL},
    {"concurrent.LinkedBlockingDeque", LIBRARY_LIST, walk_chain, "first", "count", "next"},
    {"concurrent.LinkedBlockingQueue", LIBRARY_LIST, walk_queue, "head", "count", "next"},
    {"concurrent.ConcurrentLinkedQueue", LIBRARY_LIST, walk_queue, "head", NULL, "next"},
    {"concurrent.ConcurrentLinkedDeque", LIBRARY_LIST, walk_queue, "head", NULL, "next"},
    {"concurrent.ConcurrentHashMap", LIBRARY_MAP, walk_table, "table", "baseCount", "next"},
};

static const Shape *shape_of(const ModelObject *object) {
    for (const ModelClass *class = object ? object->class : NULL; class; class = class->super) {
        if (class->is_user || !g_str_has_prefix(class->name, "java.util.")) continue;
        for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
            if (g_str_equal(class->name + strlen("java.util."), shapes[i].class_name)) return &shapes[i];
    }
    return NULL;
}

LibraryKind library_kind(const ModelObject *object) {
    const Shape *shape = shape_of(object);
    return shape ? shape->kind : LIBRARY_OTHER;
}

const ModelObject *library_unwrapped(const Model *model, const ModelObject *object) {
    const Shape *shape = shape_of(object);
    for (int i = 0; shape && !shape->walk && i < MOST_WRAPPERS; i++) {
        object = model_follow(model, object, shape->start);
        shape = shape_of(object);
    }
    return shape && shape->walk ? object : NULL;
}

const ModelObject *library_array(const Model *model, const ModelObject *object) {
    const ModelObject *collection = library_unwrapped(model, object);
    if (!collection) return NULL;
    const ModelObject *table = model_follow(model, collection, "table");
    const ModelObject *array = table ? table : model_follow(model, collection, shape_of(collection)->start);
    return array && array->length >= 0 && shape_of(collection)->walk != walk_pair ? array : NULL;
}

/* Threads that contend for a ConcurrentHashMap's count add to cells instead. */
static uint64_t count_in_cells(const Model *model, const ModelObject *map) {
    const ModelObject *cells = model_follow(model, map, "counterCells");
    uint64_t sum = 0;
    for (int32_t i = 0; cells && i < MIN(cells->length, MOST_COUNTED); i++)
        sum += model_field_value(model_object(model, value_object(model_element(cells, i))), "value").bits;
    return sum;
}

int32_t library_item_count(const Model *model, const ModelObject *object) {
    const ModelObject *collection = library_unwrapped(model, object);
    const Shape *shape = shape_of(collection ? collection : object);
    if (!collection) return shape && !model_follow(model, object, shape->start) ? 0 : -1;
    if (shape->size) {
        const ModelObject *atomic = model_follow(model, collection, shape->size);
        uint64_t size =
            (atomic ? model_field_value(atomic, "value") : model_field_value(collection, shape->size)).bits;
        return MAX(0, (int32_t)(size + count_in_cells(model, collection)));
    }
    if (shape->walk != walk_array) {
        Walk walk = {.model = model, .left = MOST_COUNTED};
        shape->walk(&walk, shape, collection);
        return (int32_t)(MOST_COUNTED - walk.left);
    }
    const ModelObject *array = model_follow(model, collection, shape->start);
    if (!array || !shape->next) return array ? MAX(array->length, 0) : 0;
    int64_t count = (int64_t)value_int(model_field_value(collection, "tail")) -
                    value_int(model_field_value(collection, shape->next));
    return (int32_t)(count + (count < 0 ? array->length : 0));
}

static void walk_collection(Walk *walk, const ModelObject *object) {
    const ModelObject *collection = library_unwrapped(walk->model, object);
    if (!collection) return;
    const Shape *shape = shape_of(collection);
    if (collection != object && walk->parts) g_ptr_array_add(walk->parts, (void *)collection);
    walk->is_set = library_kind(object) != LIBRARY_MAP && shape->kind == LIBRARY_MAP;
    walk->left = MIN(walk->left, (size_t)library_item_count(walk->model, collection));
    bool has_nodes = shape->walk != walk_array && shape->walk != walk_pair;
    if (has_nodes && !model_is_dump(walk->model)) /* they may form a cycle */
        walk->left = MIN(walk->left, walk->model->heap.objects.count);
    shape->walk(walk, shape, collection);
}

GArray *library_items_from(const Model *model, const ModelObject *object, size_t first, size_t limit) {
    Walk walk = {.model = model,
                 .skipped = first,
                 .left = first + limit,
                 .items = g_array_new(false, false, sizeof(LibraryItem))};
    walk_collection(&walk, object);
    return walk.items;
}

bool library_has_random_access(const Model *model, const ModelObject *object) {
    const ModelObject *collection = library_unwrapped(model, object);
    return collection && shape_of(collection)->walk == walk_array;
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

/* Of an array or a collection that is the program's own. */
static bool is_view(const ModelObject *object) {
    const char *name = object->class->name;
    return g_str_equal(name, "java.util.Arrays$ArrayList") ||
           g_str_has_prefix(name, "java.util.Collections$");
}

void library_find_parts(const Model *model, const ModelObject *object, GPtrArray *parts) {
    Walk walk = {.model = model, .left = SIZE_MAX, .parts = parts};
    if (holds_text(object)) {
        follow_part(&walk, object, "value");
    } else if (model_class_extends(object->class, "java.lang.Throwable")) {
        find_backtrace(&walk, object);
    } else if (!is_view(object)) {
        walk_collection(&walk, object);
    }
}
