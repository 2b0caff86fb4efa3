/* It reads as the eye does: boxes nest, and the things in one are read row by row, each of them whole. */
#include "ui/lesson/transcript.h"

#include "model/state/library.h"
#include "model/state/spelling.h"
#include "ui/state/view.h"

enum { MOST_JOINED_LINES = 2 }; /* of a box that is read as one phrase */

/* A text, or a filled box. */
typedef struct Node Node;
struct Node {
    const Item *item;
    const Item *label; /* the text below it that names it, or NULL */
    Node *parent;
    bool has_text;
    GPtrArray *lines; /* once it has been read */
};

/* ---- The tree ---- */

static bool is_readable(const Item *item) {
    return item->kind == ITEM_TEXT && item->text[strspn(item->text, " ")] &&
           rect_contains(item->clip, rect_center(item->rect));
}

/* As the name of a slot stands under its value: centred, and in smaller type. */
static bool is_label_of(const Item *label, const Item *value) {
    Position upper = rect_center(value->rect), lower = rect_center(label->rect);
    return label->group != value->group && label->font.size < value->font.size &&
           fabsf(lower.x - upper.x) < 0.1F * value->font.size && lower.y > upper.y &&
           lower.y - upper.y < 2.5F * value->font.size;
}

/* The first is the background. */
static GArray *nodes_of(const DrawList *list) {
    GArray *nodes = g_array_new(false, false, sizeof(Node));
    for (size_t i = 0, last_text = 0; i < list->items->len; i++) {
        const Item *item = draw_list_item(list, i);
        Node *last = last_text ? &g_array_index(nodes, Node, last_text) : NULL;
        if (is_readable(item) && last && !last->label && is_label_of(item, last->item)) {
            last->label = item;
        } else if (is_readable(item) || (item->kind == ITEM_BOX && item->style.fill.alpha)) {
            if (item->kind == ITEM_TEXT) last_text = nodes->len;
            g_array_append_vals(nodes, &(Node){.item = item}, 1);
        }
    }
    return nodes;
}

static bool encloses(const Item *box, const Item *item) {
    Rect inner = item->kind == ITEM_TEXT ? rect_around(rect_center(item->rect), 0.9F * item->rect.width, 1)
                                         : item->rect;
    Rect outer = rect_inset(box->rect, -0.5F, -0.5F);
    return box->kind == ITEM_BOX && rect_contains(outer, (Position){inner.x, inner.y}) &&
           rect_contains(outer, (Position){rect_right(inner), rect_bottom(inner)});
}

/* A thing lies on the last box that was drawn around it. Boxes without text stay out of the tree. */
static void plant(Node *nodes, Node *node) {
    while (node > nodes && !node->has_text) {
        node->has_text = true;
        node->parent = node - 1;
        while (node->parent > nodes && !encloses(node->parent->item, node->item)) node->parent--;
        node = node->parent;
    }
}

/* ---- Reading ---- */

static const char *item_whole_text(const Item *item) {
    return item->uncut_text ? item->uncut_text : item->text;
}

static Rect rect_at(const GPtrArray *nodes, size_t index) {
    return ((const Node *)nodes->pdata[index])->item->rect;
}

static int compare_tops(const void *a, const void *b) {
    float upper = (*(Node *const *)a)->item->rect.y, lower = (*(Node *const *)b)->item->rect.y;
    return (upper > lower) - (upper < lower);
}

static int compare_lefts(const void *a, const void *b) {
    float left = (*(Node *const *)a)->item->rect.x, right = (*(Node *const *)b)->item->rect.x;
    return (left > right) - (left < right);
}

static bool are_in_one_row(Rect first, Rect other) {
    float tolerance = MIN(first.height, other.height) / 2;
    return other.y - first.y < MIN(tolerance, 8) ||
           fabsf(rect_center(first).y - rect_center(other).y) < tolerance;
}

static const char *separator(const Node *left, const Node *right) {
    if (left->item->kind == ITEM_BOX && right->item->kind == ITEM_BOX) return "; ";
    return right->item->rect.x - rect_right(left->item->rect) > 0.15F * right->item->font.size ? " " : "";
}

static void add_row(GPtrArray *lines, Node **row, size_t count) {
    qsort((void *)row, count, sizeof(Node *), compare_lefts);
    for (size_t i = 0; i < count; i++) {
        GPtrArray *own = row[i]->lines;
        if (i && own->len == 1 && row[i - 1]->lines->len == 1) {
            g_autofree char *start = g_ptr_array_steal_index(lines, lines->len - 1);
            g_ptr_array_add(lines, g_strconcat(start, separator(row[i - 1], row[i]), own->pdata[0], NULL));
            continue;
        }
        for (size_t line = 0; line < own->len; line++) g_ptr_array_add(lines, g_strdup(own->pdata[line]));
    }
}

static bool is_current(const DrawList *list, Rect rect) {
    const Group *line = draw_list_find(list, key_of("current line", 0));
    const Group *row = line ? line : draw_list_find(list, key_of("current instruction", 0));
    return row && fabsf(rect_center(row->rect).y - rect_center(rect).y) < 1 &&
           fabsf(row->rect.height - rect.height) < 1;
}

/* Its children, which come after it, have been read. */
static void read_box(const DrawList *list, Node *box, Node *end) {
    g_autoptr(GPtrArray) children = g_ptr_array_new();
    for (Node *node = box + 1; node < end; node++)
        if (node->parent == box) g_ptr_array_add(children, node);
    g_ptr_array_sort(children, compare_tops);
    for (size_t first = 0, next = 0; first < children->len; first = next) {
        do next++;
        while (next < children->len && are_in_one_row(rect_at(children, first), rect_at(children, next)));
        add_row(box->lines, (Node **)&children->pdata[first], next - first);
    }
    bool is_row = is_current(list, box->item->rect);
    if (!is_row && (box->lines->len > MOST_JOINED_LINES || !box->parent || !box->parent->parent)) return;
    g_ptr_array_add(box->lines, NULL);
    g_autofree char *phrase = g_strjoinv(is_row ? " " : ", ", (char **)box->lines->pdata);
    g_ptr_array_set_size(box->lines, 0);
    g_ptr_array_add(box->lines, g_strconcat(is_row ? "▶ " : "", phrase, NULL));
}

static void read_node(const DrawList *list, Node *node, Node *end) {
    node->lines = g_ptr_array_new_with_free_func(g_free);
    if (node->item->kind == ITEM_BOX)
        read_box(list, node, end);
    else
        g_ptr_array_add(node->lines, node->label ? g_strconcat(item_whole_text(node->label), ": ",
                                                               item_whole_text(node->item), NULL)
                                                 : g_strdup(item_whole_text(node->item)));
}

Transcript transcript_of(const DrawList *list) {
    g_autoptr(GArray) array = nodes_of(list);
    Node *nodes = &g_array_index(array, Node, 0), *end = nodes + array->len;
    char *title = NULL;
    for (Node *node = nodes; node < end; node++) {
        if (node->item->kind != ITEM_TEXT) continue;
        if (title)
            plant(nodes, node);
        else
            title = g_strdup(item_whole_text(node->item));
    }
    for (size_t i = array->len; i-- > 0;)
        if (nodes[i].has_text || i == 0) read_node(list, &nodes[i], end);
    for (Node *node = nodes + 1; node < end; node++) g_clear_pointer(&node->lines, g_ptr_array_unref);
    g_ptr_array_add(nodes->lines, NULL);
    return (Transcript){title, (char **)g_ptr_array_free(nodes->lines, false)};
}

/* ---- A diagram ---- */

enum { MOST_VALUES = 24, SUMMARY_LENGTH = 200 };

static void append_value(GString *line, size_t index, const char *name, Value value) {
    g_autofree char *text = spell_value(value);
    g_string_append_printf(line, "%s%s%s%s", index ? ", " : ": ", name, *name ? " = " : "", text);
}

static char *describe_object(const Model *model, const ModelObject *object) {
    g_autofree char *id = spell_object_id(object->id), *type = spell_object_type(object),
                    *summary = library_summary(model, object, SUMMARY_LENGTH);
    GString *line = g_string_new(NULL);
    g_string_printf(line, "%s %s%s%s", id, type, summary ? ": " : "", summary ? summary : "");
    size_t count = summary               ? 0
                   : object->length >= 0 ? (size_t)model_known_length(object)
                                         : object->class->fields->len;
    for (size_t i = 0; i < MIN(count, MOST_VALUES); i++) {
        const ModelField *field = object->length < 0 ? object->class->fields->pdata[i] : NULL;
        append_value(line, i, field ? field->name : "",
                     field ? model_field(object, field) : model_element(object, (int32_t)i));
    }
    if (count > MOST_VALUES) g_string_append(line, ", …");
    return g_string_free(line, false);
}

void transcript_tell_objects(Transcript *transcript, const DrawList *list, const Model *model) {
    g_autoptr(GHashTable) shown = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (size_t i = 0; i < list->groups->len; i++) g_hash_table_add(shown, &draw_list_group(list, i)->key);
    GPtrArray *lines = g_ptr_array_new();
    const ModelFrame *frame = model_current_frame(model);
    for (uint32_t slot = 0; frame && slot < frame->local_count; slot++) {
        bool is_in_scope = false;
        g_autofree char *name = model_local_name(frame, slot, &is_in_scope);
        ObjectId target = value_object(model_local(frame, slot));
        if (!name || !is_in_scope || !g_hash_table_contains(shown, &(Key){object_key(target)})) continue;
        g_autofree char *id = spell_object_id(target);
        g_ptr_array_add(lines, g_strconcat(name, " → ", id, NULL));
    }
    for (SpaceId space = 0; space < model->heap.shape.space_count; space++) {
        const GPtrArray *objects = model->heap.spaces[space].objects;
        for (size_t i = 0; i < objects->len; i++) {
            const ModelObject *object = objects->pdata[i];
            if (object->space == space && g_hash_table_contains(shown, &(Key){object_key(object->id)}))
                g_ptr_array_add(lines, describe_object(model, object));
        }
    }
    g_ptr_array_add(lines, NULL);
    g_strfreev(transcript->lines);
    transcript->lines = (char **)g_ptr_array_free(lines, false);
}

void transcript_clear(Transcript *transcript) {
    g_free(transcript->title);
    g_strfreev(transcript->lines);
}
