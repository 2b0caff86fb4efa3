#include "ui/views/objects/labeller.h"

#include "classfile/modified_utf8.h"

#define PILL_PADDING 7.0F

enum { COST_OF_COVERING = 10 /* an arrow, in places further down the list */, LONGEST_NAME = 16 };

static void take(Labeller *labeller, Rect rect, const Figure *owner) {
    Taken taken = {rect, owner};
    g_array_append_val(labeller->taken, taken);
}

static bool is_free(const Labeller *labeller, Rect rect, const Figure *owner) {
    for (size_t i = 0; i < labeller->taken->len; i++) {
        const Taken *taken = &g_array_index(labeller->taken, Taken, i);
        if ((!taken->owner || taken->owner != owner) && rect_overlaps(taken->rect, rect)) return false;
    }
    return rect.x >= -LABEL_MARGIN && rect.y >= -LABEL_MARGIN &&
           rect_right(rect) <= labeller->width + LABEL_MARGIN;
}

int labeller_choose_place(const Labeller *labeller, const Rect *places, int count, const Figure *owner) {
    const GArray *arrows = labeller->diagram->arrows;
    int best = -1, least = INT_MAX;
    for (int i = 0; i < count && i < least; i++) {
        if (rect_is_empty(places[i]) || !is_free(labeller, places[i], owner)) continue;
        int cost = i;
        for (size_t j = 0; labeller->is_detailed && j < arrows->len; j++)
            cost += COST_OF_COVERING *
                    curve_hits(&g_array_index(arrows, Arrow, j).curve, rect_inset(places[i], -2, -2));
        if (cost < least) best = i;
        least = MIN(least, cost);
    }
    return best;
}

void labeller_add(Labeller *labeller, Label label) {
    Layout *layout = &labeller->diagram->layout;
    layout->width = MAX(layout->width, rect_right(label.rect) - LABEL_MARGIN);
    take(labeller, label.rect, NULL);
    g_array_append_val(labeller->diagram->labels, label);
}

bool labeller_place(Labeller *labeller, Label label, const Rect *places, int count) {
    int best = labeller_choose_place(labeller, places, count, label.figure);
    if (best >= 0) label.rect = places[best];
    if (best >= 0) labeller_add(labeller, label);
    return best >= 0;
}

float pill_width(const Labeller *labeller, const char *text) {
    return diagram_measure(labeller->diagram, LABEL_FONT, text) + 2 * PILL_PADDING;
}

Rect figure_tag_room(const Figure *figure) {
    Rect frame = figure_rect(figure, figure->frame);
    if (figure_has_tags_beside(figure))
        return (Rect){rect_right(frame) + POINTER_LENGTH, frame.y + figure->place->axis - TAG_HEIGHT / 2,
                      ROOM_FOR_TAGS - POINTER_LENGTH, TAG_HEIGHT};
    return (Rect){frame.x, figure->place->rect.y - POINTER_LENGTH - TAG_HEIGHT, frame.width, TAG_HEIGHT};
}

void labeller_avoid(Labeller *labeller, const Figure *figure) {
    Rect frame = figure_rect(figure, figure->frame);
    g_array_append_val(labeller->frames, frame);

    if (figure->form == FORM_ROW && figure->has_indexes && figure->entry_count) {
        FOR_EACH_ENTRY(entry, figure)
            take(labeller,
                 rect_union(figure_rect(figure, entry->rect),
                            figure_rect(figure, rect_moved(entry->rect, (Position){0, -INDEX_ROOM}))),
                 NULL);
    } else {
        take(labeller, figure_extent(figure), NULL);
    }
    if (figure->is_held) take(labeller, figure_tag_room(figure), figure);
}

const char *variable_text(Scene *scene, const char *name) {
    char *text = modified_utf8_to_utf8(name);
    bool is_long = g_utf8_strlen(text, -1) > LONGEST_NAME;
    if (is_long) *g_utf8_offset_to_pointer(text, LONGEST_NAME - 1) = 0;
    return format(scene, "%s%s", keep(scene, text), is_long ? "…" : "");
}

const Entry *grid_row_of(const Figure *grid, ObjectId id) {
    FOR_EACH_ENTRY(entry, grid)
        if (entry->kind == ENTRY_ROW && value_object(entry->value) == id) return entry;
    return NULL;
}
