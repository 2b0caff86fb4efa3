/* A few objects are cards, with the names of their fields. Where an array or a collection holds many of one
 * plain class, each is a line of values instead, and the names stand once above them all. */
#include "ui/views/objects/diagram.h"

enum { LEAST_LINES = 4 };

static bool is_record_of(const Figure *figure, const ModelClass *class) {
    return figure->form == FORM_RECORD && figure->object->class == class && !figure->merged_into;
}

/* The one class of the program's that all its objects have; or NULL. */
static const ModelClass *listed_class(const Figure *container) {
    const ModelClass *class = NULL;
    FOR_EACH_ENTRY(entry, container) {
        if (!entry->target) continue;
        if (!class) class = entry->target->object->class;
        if (!class->is_user || !is_record_of(entry->target, class)) return NULL;
    }
    return class;
}

static bool is_plain(const Diagram *diagram, const ModelClass *class) {
    FOR_EACH_FIGURE(record, diagram) {
        if (!is_record_of(record, class) || !record->is_explored) continue;
        if (!record->entry_count || record->entry_count > MOST_VALUES_ACROSS) return false;
        FOR_EACH_ENTRY(entry, record)
            if (entry->kind == ENTRY_PART && !entry_has_few_values(entry)) return false;
    }
    return true;
}

static void make_table(Diagram *diagram, const ModelClass *class) {
    Family *family = ARENA_NEW(&diagram->arena, Family, 1);
    family->is_table = true;
    g_ptr_array_add(diagram->families, family);
    FOR_EACH_FIGURE(record, diagram) {
        if (!is_record_of(record, class)) continue;
        if (!family->first) family->first = record;
        record->family = family;
        record->form = FORM_NODE;
        FOR_EACH_ENTRY(entry, record)
            if (entry->kind == ENTRY_PART) entry_merge_values(record, entry);
    }
}

void diagram_find_tables(Diagram *diagram) {
    FOR_EACH_FIGURE(figure, diagram) {
        bool is_long =
            figure_is_container(figure) && !figure->merged_into && figure->entry_count >= LEAST_LINES;
        const ModelClass *class = is_long ? listed_class(figure) : NULL;
        if (class && is_plain(diagram, class)) make_table(diagram, class);
    }
}
