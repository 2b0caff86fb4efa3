/* What a figure lists of its object. Of many entries it takes the first, the last, and those round the
 * action. */
#include "ui/views/objects/diagram.h"

enum {
    BLOCK =
        4, /* entries are left out in whole blocks, so that a marker can move some way before the rest does */
    BLOCKS_PER_UNFOLDING = 8,
    MOST_IN_ROW = 64,
    MOST_IN_COLUMN = 32,
    MOST_IN_GRID = 20,
    MOST_FIELDS = 16,
    UNFOLDED_TIMES = 16,
    UNFOLDED_GRID_TIMES = 3,
    MOST_FILLED_BLOCKS = 8,
    MOST_SEARCHED = 4096, /* elements for one that is not null, and nodes for an item */
    MOST_PLAIN_FIELDS = 3,
};

typedef struct {
    int32_t start, end;
    bool is_gap;
} Stretch;

typedef struct {
    Diagram *diagram;
    Figure *figure;
    GArray *entries;
    GArray *wanted; /* indexes that must be shown */
} Listing;

uint64_t place_offset(const Model *model, Location place) {
    const ModelObject *array = place.kind == LOCATION_ELEMENT ? model_object(model, place.object) : NULL;
    return array ? model_element_offset(array->class, place.index) : place.index;
}

bool entry_is_written(const Diagram *diagram, const Entry *entry) {
    if (!diagram->changes || entry->place.kind == LOCATION_NONE) return false;
    if (entry->via)
        FOR_EACH_ENTRY(inner, entry->via)
            if (entry_is_written(diagram, inner)) return true;
    return changes_have_written(diagram->changes, entry->place.object,
                                place_offset(diagram->model, entry->place));
}

/* ---- Which entries ---- */

static void want(Listing *listing, int64_t index) {
    int32_t wanted = (int32_t)CLAMP(index, 0, INT32_MAX);
    g_array_append_val(listing->wanted, wanted);
}

/* What the markers point at, and what the line that has just run has touched. */
static void want_action(Listing *listing, const ModelObject *object) {
    enum { MOST_OF_LINE = 4 };
    const Diagram *diagram = listing->diagram;
    for (size_t i = 0; i < diagram->indexes->len; i++) {
        IndexVariable index = g_array_index(diagram->indexes, IndexVariable, i);
        for (int side = -1; index.indexed == object->id && side <= 1; side += 2)
            want(listing, (int64_t)index.value + side);
    }
    size_t most = listing->wanted->len + MOST_OF_LINE;
    const GArray *overwrites = diagram->changes && object->length >= 0 ? diagram->changes->overwrites : NULL;
    for (size_t i = 0; overwrites && i < overwrites->len && listing->wanted->len < most; i++) {
        Overwrite overwrite = g_array_index(overwrites, Overwrite, i);
        if (overwrite.object == object->id)
            want(listing, ((int64_t)overwrite.offset - ARRAY_HEADER_SIZE) /
                              model_size_in(object->class, object->class->element));
    }
    for (size_t i = 0; diagram->reads && i < diagram->reads->len && listing->wanted->len < most; i++) {
        Location read = g_array_index(diagram->reads, Location, i);
        if (read.kind == LOCATION_ELEMENT && read.object == object->id) want(listing, read.index);
    }
}

static void want_filled(Listing *listing, const ModelObject *array) {
    for (int32_t i = 0, blocks = 0; i < MIN(array->length, MOST_SEARCHED) && blocks < MOST_FILLED_BLOCKS;
         i++) {
        if (!value_object(model_element(array, i))) continue;
        want(listing, i);
        blocks++;
        i |= BLOCK - 1;
    }
}

static Key gap_key(Key owner, int32_t start) {
    return key_with(key_with(owner, g_str_hash("gap")), (uint64_t)start);
}

/* The Stretches that make up `total` entries, of which the first `length` can be read. It uses up what is
 * wanted. */
static GArray *choose(Listing *listing, Key owner, int32_t length, int32_t total, int32_t most) {
    GArray *stretches = g_array_new(false, false, sizeof(Stretch));
    int64_t open_until = length <= most ? length : listing->diagram->state.shows_all ? most : BLOCK;
    if (length == total) want(listing, length - 1);
    for (int64_t start = 0, end; start < length; start = end) {
        if (view_is_unfolded(listing->diagram->scene->view, gap_key(owner, (int32_t)start)))
            open_until = MAX(open_until, start + BLOCKS_PER_UNFOLDING * BLOCK);
        end = length;
        for (size_t i = 0; i < listing->wanted->len; i++) {
            int64_t block = g_array_index(listing->wanted, int32_t, i) / BLOCK * BLOCK;
            if (block >= start) end = MIN(end, block);
        }
        bool is_gap = start >= open_until && end > start;
        if (!is_gap) end = MIN(start + BLOCK, length);
        Stretch stretch = {(int32_t)start, is_gap && end == length ? total : (int32_t)end, is_gap};
        g_array_append_val(stretches, stretch);
        if (!is_gap && end == length && length < total)
            g_array_append_vals(stretches, &(Stretch){length, total, true}, 1);
    }
    g_array_set_size(listing->wanted, 0);
    return stretches;
}

static int32_t most_of(const Listing *listing, int32_t usual, int32_t times) {
    return listing->diagram->state.shows_all ? usual * times : usual;
}

static void add(Listing *listing, Entry entry) {
    entry.facing = FACING_ANY;
    g_array_append_val(listing->entries, entry);
}

static void add_gap(Listing *listing, Key owner, Stretch gap) {
    add(listing, (Entry){ENTRY_GAP, .index = gap.start, .gap_length = gap.end - gap.start,
                         .gap_key = gap_key(owner, gap.start)});
}

/* ---- Arrays ---- */

static Entry element_of(const ModelObject *array, int32_t index) {
    return (Entry){.index = index,
                   .value = model_element(array, index),
                   .place = {.kind = LOCATION_ELEMENT, .index = (uint32_t)index, .object = array->id}};
}

static void add_elements(Listing *listing, const ModelObject *array, Key owner, const GArray *stretches) {
    for (size_t i = 0; i < stretches->len; i++) {
        Stretch stretch = g_array_index(stretches, Stretch, i);
        stretch.end = MIN(stretch.end, array->length);
        if (stretch.is_gap && stretch.start < stretch.end) add_gap(listing, owner, stretch);
        for (int32_t index = stretch.start; !stretch.is_gap && index < stretch.end; index++)
            add(listing, element_of(array, index));
    }
}

static void list_elements(Listing *listing, const ModelObject *array) {
    bool has_references = descriptor_is_reference(array->class->element);
    want_action(listing, array);
    if (has_references) want_filled(listing, array);
    g_autoptr(GArray) stretches =
        choose(listing, object_key(array->id), model_known_length(array), array->length,
               most_of(listing, has_references ? MOST_IN_COLUMN : MOST_IN_ROW, UNFOLDED_TIMES));
    add_elements(listing, array, object_key(array->id), stretches);
}

static const ModelObject *target_of(const Listing *listing, const Entry *entry) {
    return model_object(listing->diagram->model, value_object(entry->value));
}

/* A row that is shared must be seen to be, so that takes arrows. Gives the longest row's length, or -1. */
static int32_t claim_rows(Listing *listing, const GArray *rows) {
    GHashTable *grids = listing->diagram->grids;
    int32_t longest = 0;
    for (size_t i = 0; i < rows->len; i++) {
        const ModelObject *row = target_of(listing, &g_array_index(rows, Entry, i));
        if (row && (row->length < 0 || g_hash_table_contains(grids, GUINT_TO_POINTER(row->id)))) {
            while (i-- > 0)
                g_hash_table_remove(grids,
                                    GUINT_TO_POINTER(value_object(g_array_index(rows, Entry, i).value)));
            return -1;
        }
        if (row) g_hash_table_insert(grids, GUINT_TO_POINTER(row->id), listing->figure);
        if (row) longest = MAX(longest, row->length);
    }
    return longest;
}

static bool list_grid(Listing *listing, const ModelObject *grid) {
    Key across = key_with(object_key(grid->id), 1);
    int32_t most = most_of(listing, MOST_IN_GRID, UNFOLDED_GRID_TIMES);
    want_action(listing, grid);
    g_autoptr(GArray) down =
        choose(listing, object_key(grid->id), model_known_length(grid), grid->length, most);
    add_elements(listing, grid, object_key(grid->id), down);
    g_autoptr(GArray) rows = g_array_copy(listing->entries);
    g_array_set_size(listing->entries, 0);
    int32_t longest = claim_rows(listing, rows);
    if (longest < 0) return false;

    int32_t known = longest;
    for (size_t i = 0; i < rows->len; i++) {
        const ModelObject *row = target_of(listing, &g_array_index(rows, Entry, i));
        if (row) want_action(listing, row);
        if (row && row->is_abridged) known = MIN(known, model_known_length(row));
    }
    g_autoptr(GArray) columns = choose(listing, across, known, longest, most);
    for (size_t i = 0; i < rows->len; i++) {
        Entry head = g_array_index(rows, Entry, i);
        head.kind = ENTRY_ROW;
        add(listing, head);
        if (target_of(listing, &head)) add_elements(listing, target_of(listing, &head), across, columns);
    }
    return true;
}

static bool is_chained(const Model *model, const ModelClass *class) {
    for (uint32_t i = 0; class && i < class->fields->len; i++)
        if (field_is_recursive(model, class, class->fields->pdata[i])) return true;
    return false;
}

/* Wide things, such as chains and other rows, go beside a column. */
static bool holds_wide_things(const Listing *listing) {
    for (size_t i = 0; i < listing->entries->len; i++) {
        const ModelObject *object = target_of(listing, &g_array_index(listing->entries, Entry, i));
        if (object) return object->length >= 0 || library_kind(object) != LIBRARY_OTHER;
    }
    return false;
}

static Form list_array(Listing *listing, const ModelObject *array) {
    const ModelClass *component = array->class->component;
    bool has_rows = component && component->element;
    if (has_rows && !(component->component && component->component->element) && array->length &&
        list_grid(listing, array))
        return FORM_GRID;
    list_elements(listing, array);
    return has_rows || is_chained(listing->diagram->model, component) || holds_wide_things(listing)
               ? FORM_COLUMN
               : FORM_ROW;
}

/* ---- Fields ---- */

static bool is_collection_node(const char *descriptor) {
    return g_str_has_suffix(descriptor, "$Node;") || g_str_has_suffix(descriptor, "$Entry;");
}

/* Such as an Optional, an AtomicInteger or a LocalDate. */
static bool is_plain_holder(const ModelClass *class) {
    bool has_references = false;
    for (uint32_t i = 0; i < class->fields->len; i++)
        has_references |= descriptor_is_reference(*((const ModelField *)class->fields->pdata[i])->descriptor);
    return class->fields->len <= (has_references ? 1 : MOST_PLAIN_FIELDS);
}

/* Of the JDK's objects, only what explains them. */
static bool shows_field(const Listing *listing, const ModelObject *object, const ModelField *field) {
    static const char *const contents[] = {"key", "value", "val", "item", NULL};
    static const char *const bookkeeping[] = {"hash", "before", "after", NULL};
    const ModelClass *class = object->class;
    if (field->owner->is_user || field->owner->is_hidden) return !g_str_has_prefix(field->name, "this$");
    if (model_is_dump(listing->diagram->model) && object->id == listing->diagram->scene->view->selected &&
        library_kind(object) == LIBRARY_OTHER)
        return !field->is_weak;
    if (class->is_user || object_id_is_runtime(object->id) || library_may_have_summary(object) ||
        field->is_weak)
        return false;
    if (library_kind(object) != LIBRARY_OTHER)
        return g_str_equal(field->name, "size") || is_collection_node(field->descriptor);
    const ModelObject *target =
        model_object(listing->diagram->model, value_object(model_field(object, field)));
    if (target && library_is_placeholder(target)) return false;
    if (listing->figure->is_opened)
        return !g_strv_contains(bookkeeping, field->name) &&
               !g_str_has_suffix(field->owner->name, "$TreeNode");
    return strchr(class->name, '$') ? g_strv_contains(contents, field->name) : is_plain_holder(class);
}

static void list_fields(Listing *listing, const ModelObject *object) {
    const GPtrArray *fields = object->class->fields;
    Key owner = object_key(object->id);
    int32_t hidden = 0;
    for (uint32_t i = 0; i < fields->len; i++) {
        const ModelField *field = fields->pdata[i];
        if (!shows_field(listing, object, field)) continue;
        if (listing->entries->len >= MOST_FIELDS &&
            !view_is_unfolded(listing->diagram->scene->view, gap_key(owner, 0)))
            hidden++;
        else
            add(listing, (Entry){.field = field,
                                 .index = -1,
                                 .value = model_field(object, field),
                                 .place = location_of_field(object->id, field)});
    }
    if (hidden) add_gap(listing, owner, (Stretch){0, hidden, true});
}

/* ---- Collections ---- */

static Form list_items(Listing *listing, const ModelObject *collection) {
    const Model *model = listing->diagram->model;
    bool is_map = library_kind(collection) == LIBRARY_MAP,
         is_direct = library_has_random_access(model, collection);
    int32_t count = MAX(0, library_item_count(model, collection)),
            reached = is_direct ? count : MIN(count, MOST_SEARCHED);
    Key owner = object_key(collection->id);
    want_action(listing, collection);
    g_autoptr(GArray) stretches =
        choose(listing, owner, reached, count,
               most_of(listing, is_map ? MOST_IN_GRID : MOST_IN_COLUMN, UNFOLDED_TIMES));
    g_autoptr(GArray) all = is_direct ? NULL : library_items(model, collection, (size_t)reached);
    for (size_t i = 0; i < stretches->len; i++) {
        Stretch stretch = g_array_index(stretches, Stretch, i);
        if (stretch.is_gap) {
            add_gap(listing, owner, stretch);
            continue;
        }
        g_autoptr(GArray) items =
            all ? g_array_ref(all) : library_items_from(model, collection, (size_t)stretch.start, BLOCK);
        for (int32_t index = stretch.start, at = all ? index : 0;
             index < stretch.end && (guint)at < items->len; index++, at++) {
            LibraryItem item = g_array_index(items, LibraryItem, at);
            add(listing, (Entry){.index = index, .key = item.key, .value = item.value, .place = item.place});
        }
    }
    return is_map || holds_wide_things(listing) ? FORM_COLUMN : FORM_ROW;
}

static Form list_insides(Listing *listing, const ModelObject *collection) {
    static const char *const positions[] = {"size", "head", "tail", "elementCount", "takeIndex", "putIndex"};
    Diagram *diagram = listing->diagram;
    const ModelObject *array = library_array(diagram->model, collection);
    const ModelObject *inner = library_unwrapped(diagram->model, collection);
    if (!array) {
        list_fields(listing, inner);
        return FORM_RECORD;
    }
    bool is_list = library_kind(inner) == LIBRARY_LIST;
    for (size_t i = 0; is_list && i < G_N_ELEMENTS(positions); i++) {
        Value value = model_field_value(inner, positions[i]);
        IndexVariable index = {positions[i], value_int(value), collection->id, true};
        if (value.type == SLOT_INT) g_array_append_val(diagram->indexes, index);
    }
    want_action(listing, collection);
    list_elements(listing, array);
    for (size_t i = 0; is_list && i < listing->entries->len; i++) {
        Entry *entry = &g_array_index(listing->entries, Entry, i);
        if (entry->kind == ENTRY_VALUE && !entry->value.bits) entry->kind = ENTRY_SPARE;
    }
    return !is_list || holds_wide_things(listing) ? FORM_COLUMN : FORM_ROW;
}

static Form list_object(Listing *listing, const ModelObject *object) {
    const Diagram *diagram = listing->diagram;
    Figure *figure = listing->figure;
    if (library_is_value(object)) return FORM_VALUE;
    if (library_unwrapped(diagram->model, object)) {
        figure->is_opened =
            diagram->state.shows_insides != view_is_unfolded(diagram->scene->view, insides_key(object->id));
        return (figure->is_opened ? list_insides : list_items)(listing, object);
    }
    figure->is_opened = figure->is_opened && strchr(object->class->name, '$');
    if (object->length >= 0) return list_array(listing, object);
    list_fields(listing, object);
    return FORM_RECORD;
}

void figure_list_contents(Diagram *diagram, Figure *figure) {
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(Entry)),
                      wanted = g_array_new(false, false, sizeof(int32_t));
    figure->form = list_object(&(Listing){diagram, figure, entries, wanted}, figure->object);
    figure->entry_count = entries->len;
    if (entries->len)
        figure->entries = arena_copy(&diagram->arena, entries->data, entries->len * sizeof(Entry));
}
