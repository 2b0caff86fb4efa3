/* The texts of the diagram. */
#include "ui/views/objects/diagram.h"

enum { TEXT_LENGTH = 16, LONE_TEXT_LENGTH = 40, MOST_NAMING_VALUES = 2, MOST_DECIMALS = 4 };

/* ---- Values ---- */

/* NULL unless it is a number, or an object with a summary. */
static const char *plain_text(const Diagram *diagram, Value value) {
    if (value.type != SLOT_REF) {
        const char *text = keep(diagram->scene, spell_value(value)), *point = strchr(text, '.');
        bool is_long = point && !strchr(point, 'E') && strlen(point) > MOST_DECIMALS + 2;
        return is_long ? format(diagram->scene, "%.*s…", (int)(point - text) + 1 + MOST_DECIMALS, text)
                       : text;
    }
    return format_summary(diagram->scene, model_object(diagram->model, value_object(value)), TEXT_LENGTH);
}

/* A node goes by its first value, and a pair of numbers by both. */
static const char *name_of(const Diagram *diagram, const ModelObject *object) {
    const GPtrArray *fields = object->class->fields;
    const Figure *figure = diagram_find(diagram, object->id);
    const char *name = NULL;
    for (uint32_t i = 0, count = 0; i < fields->len && count < MOST_NAMING_VALUES; i++) {
        const ModelField *field = fields->pdata[i];
        const char *text = field->owner->is_user && *field->descriptor != 'Z'
                               ? plain_text(diagram, model_field(object, field))
                               : NULL;
        if (!text) continue;
        name = count++ ? format(diagram->scene, "%s, %s", name, text) : text;
        if (figure && figure->family) break;
    }
    return name ? name : format_id(diagram->scene, object->id);
}

const char *value_text(const Diagram *diagram, Value value) {
    const ModelObject *object = model_object(diagram->model, value_object(value));
    const char *text = plain_text(diagram, value);
    return text ? text : object ? name_of(diagram, object) : format_id(diagram->scene, value_object(value));
}

/* Why it may be the same object as an equal one; NULL if there is no such reason. */
static const char *sharing_note(const ModelObject *object) {
    return object->is_pooled ? _("pooled") : library_is_cached_box(object) ? _("cached") : NULL;
}

/* ---- Entries ---- */

/* Without a line of its own, a flag is its name. */
static const char *flag_text(const Diagram *diagram, const Entry *entry) {
    bool is_set = value_int(entry->value);
    if (g_str_equal(entry->field->owner->name, "java.util.TreeMap$Entry"))
        return is_set ? _("black") : _("red");
    return format(diagram->scene, "%s%s", is_set ? "" : "!", entry->field->name);
}

static const char *list_text(const Diagram *diagram, const Figure *list) {
    const char *text = "";
    FOR_EACH_ENTRY(element, list)
        text = format(diagram->scene, "%s%s%s", text, *text ? " " : "", value_text(diagram, element->value));
    return format(diagram->scene, "[%s]", text);
}

static const char *entry_text(const Diagram *diagram, const Figure *figure, const Entry *entry) {
    Scene *scene = diagram->scene;
    if (entry->kind == ENTRY_GAP)
        return figure->form == FORM_GRID
                   ? "…"
                   : format(scene, _("… %s more"), format_count(scene, (uint64_t)entry->gap_length));
    if (entry->kind == ENTRY_ROW && entry->gap_length)
        return format(scene, _("… %s more"), format_count(scene, (uint64_t)entry->gap_length));
    bool is_null = entry->value.type == SLOT_REF && !entry->value.bits;
    if ((entry->kind != ENTRY_VALUE && entry->kind != ENTRY_NAMED) || (is_null && !figure->has_rows))
        return NULL;
    if (entry->via) return list_text(diagram, entry->via);
    if (figure->form == FORM_NODE && !figure->has_rows && entry->value.letter == 'Z')
        return flag_text(diagram, entry);
    return format(scene, "%s%s", entry->kind == ENTRY_NAMED && !is_null ? "→" : "",
                  value_text(diagram, entry->value));
}

static const char *key_text(const Diagram *diagram, const Figure *figure, const Entry *entry) {
    if (figure->has_rows)
        return entry->field && !entry_is_link(entry) ? format(diagram->scene, "%s", entry->field->name)
                                                     : NULL;
    if (entry->key.type == SLOT_UNSET || entry_is_link(entry)) return NULL;
    const char *text = value_text(diagram, entry->key);
    return diagram->state.shows_sharing && *text != '#' && entry->key.bits
               ? format(diagram->scene, "%s %s", format_id(diagram->scene, value_object(entry->key)), text)
               : text;
}

/* ---- Titles ---- */

/* "int[3][4]", if all the rows that are shown are as long. */
static const char *grid_type(const Diagram *diagram, const Figure *grid, const char *type) {
    int32_t length = -1;
    FOR_EACH_ENTRY(entry, grid) {
        if (entry->kind != ENTRY_ROW || entry->gap_length) continue;
        const ModelObject *row = model_object(diagram->model, value_object(entry->value));
        if (!row || (length >= 0 && row->length != length)) return type;
        length = row->length;
    }
    return format(diagram->scene, "%.*s%d]", (int)strlen(type) - 1, type, length);
}

static const char *title_of(const Diagram *diagram, const Figure *figure, bool is_brief) {
    Scene *scene = diagram->scene;
    const ModelObject *object = figure->object;
    if (figure->form == FORM_FOLD) {
        const char *count = format(scene, "%s%s", format_count(scene, figure->hidden_count),
                                   figure->is_open_ended ? "+" : "");
        is_brief &= figure->family && figure->family->style == NODES_FORKED; /* many stand side by side */
        return !figure->hidden_count ? "…" : format(scene, is_brief ? "… %s" : _("… %s more"), count);
    }
    const char *type = keep(scene, spell_object_type(object));
    if (figure->form == FORM_GRID) type = grid_type(diagram, figure, type);
    if (figure->form <= FORM_NODE) return type;

    int32_t size = library_item_count(diagram->model, object);
    if (g_str_has_prefix(type, "ImmutableCollections$"))
        type = (const char *[]){"", "List.of", "Set.of", "Map.of"}[library_kind(object)];
    FOR_EACH_ENTRY(entry, figure) is_brief &= !entry->gap_length;
    if (size >= 0 && (!is_brief || figure->is_opened))
        type = format(scene, _("%s · size %s"), type, format_count(scene, (uint64_t)size));
    return format(scene, "%s %s", format_id(scene, object->id), type);
}

static bool needs_rows(const Figure *figure) {
    uint32_t values = 0;
    FOR_EACH_ENTRY(entry, figure) values += !entry_is_link(entry);
    if (figure->form != FORM_NODE) return figure->form == FORM_RECORD;
    /* A tree's parts hang to the right, so their arrows need lines to start from. */
    const Family *family = figure->family;
    bool has_parts_beside =
        family->has_parts && (family->style == NODES_FORKED || family->style == NODES_PLAIN);
    return family->has_several_classes || has_parts_beside ||
           values > (family->is_table ? MOST_VALUES_ACROSS : MOST_VALUES_IN_NODE);
}

void figure_find_words(const Diagram *diagram, Figure *figure) {
    const ModelObject *object = figure->object;
    figure->has_rows = needs_rows(figure);
    figure->title = title_of(diagram, figure, false);
    figure->brief_title = figure->form > FORM_NODE ? title_of(diagram, figure, true) : figure->title;
    if (figure->form == FORM_FOLD) return;
    figure->note = format_id(diagram->scene, object->id);
    if (figure->form == FORM_VALUE)
        figure->note = format(diagram->scene, "%s %s", figure->note,
                              sharing_note(object) ? sharing_note(object) : figure->title);
    if (figure->form <= FORM_VALUE)
        figure->summary = format_summary(diagram->scene, object, LONE_TEXT_LENGTH);
    FOR_EACH_ENTRY(entry, figure) {
        entry->text = entry_text(diagram, figure, entry);
        entry->key_text = key_text(diagram, figure, entry);
    }
}

/* ---- Legends ---- */

static void append_names(GString *legend, const Figure *node, bool are_links) {
    const ModelField *last = NULL;
    FOR_EACH_ENTRY(entry, node) {
        if (entry_is_link(entry) != are_links || !entry->field || entry->field == last ||
            (node->has_rows && !are_links))
            continue;
        bool is_left = entry->kind == ENTRY_BACK && node->family->style == NODES_CHAINED;
        g_autofree char *name = g_strconcat(entry->field->name, entry->index >= 0 ? "[]" : "", " | ", NULL);
        g_string_insert(legend, is_left ? 0 : -1, name);
        last = entry->field;
    }
}

const char *family_legend(const Diagram *diagram, const Family *family) {
    const Figure *node = family->first;
    FOR_EACH_FIGURE(other, diagram)
        if (other->family == family && other->form == FORM_NODE && other->entry_count > node->entry_count)
            node = other;
    Figure described = *node;
    described.has_rows = needs_rows(node);
    g_autoptr(GString) legend = g_string_new(NULL);
    append_names(legend, &described, false);
    append_names(legend, &described, true);
    return format(diagram->scene, "%s  %.*s", node->object->class->short_name, (int)MAX(legend->len, 3) - 3,
                  legend->str);
}
