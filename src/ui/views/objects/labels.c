/* Finds the ways of the arrows, and then room for what is written beside the figures, the most needed first.
 */
#include "ui/views/objects/labeller.h"

#define LEGEND_STEP 24.0F

enum { MOST_FOR_DETAIL = 200 };

/* ---- Arrows ---- */

static const Entry *link_between(const Figure *from, const Figure *to) {
    FOR_EACH_ENTRY(entry, from)
        if (entry->kind == ENTRY_FORWARD && entry->target == to && entry->facing == FACING_ANY) return entry;
    return NULL;
}

static void add_arrow(Labeller *labeller, const Figure *from, const Entry *entry, const Figure *target,
                      bool is_former) {
    const Figure *to = target->merged_into ? target->merged_into : target;
    const Entry *row = to == target ? NULL : grid_row_of(to, target->object->id);
    if (!to->place || (to != target && !row)) return;
    const Entry *answer =
        entry->facing == FACING_ANY && from != to && !is_former ? link_between(to, from) : NULL;
    bool is_mutual = answer && entry->kind == ENTRY_FORWARD && g_strcmp0(answer->label, entry->label) == 0;
    if (is_mutual && to->object->id < from->object->id) return;
    Arrow arrow = {from, target, entry, .is_former = is_former, .answer = is_mutual ? answer : NULL};

    CurveEnds ends = {figure_rect(from, from->frame),
                      figure_rect(to, row ? row->rect : to->frame),
                      {from->place->rect.x + entry->port.x, from->place->rect.y + entry->port.y},
                      entry->facing,
                      to->place->rect.y + (row ? rect_center(row->rect).y : to->place->axis),
                      (answer && !is_mutual) || entry->kind == ENTRY_BACK ? 24.0F : 0,
                      entry_is_link(entry) &&
                          (entry->facing == FACING_LEFT || entry->facing == FACING_RIGHT)};
    arrow.curve = curve_between(ends, (const Rect *)labeller->frames->data,
                                labeller->is_detailed ? labeller->frames->len : 0);
    g_array_append_val(labeller->diagram->arrows, arrow);
}

static bool is_first_of_line(const Diagram *diagram, size_t index) {
    for (size_t i = index;
         i-- > 0 && diagram_rewiring(diagram, i)->relink->step >= diagram->changes->line_start;)
        if (diagram_rewiring(diagram, i)->entry == diagram_rewiring(diagram, index)->entry) return false;
    return true;
}

static bool has_arrow(const Entry *entry) {
    return entry->kind <= ENTRY_BACK;
}

static void add_arrows(Labeller *labeller) {
    const Diagram *diagram = labeller->diagram;
    for (size_t i = diagram->rewirings->len; i-- > 0;) {
        const Rewiring *rewiring = diagram_rewiring(diagram, i);
        if (rewiring->relink->step < diagram->changes->line_start) break;
        if (rewiring->holder->place && rewiring->from && rewiring->from != rewiring->entry->target &&
            has_arrow(rewiring->entry) && is_first_of_line(diagram, i))
            add_arrow(labeller, rewiring->holder, rewiring->entry, rewiring->from, true);
    }
    FOR_EACH_FIGURE(figure, diagram) {
        FOR_EACH_ENTRY(entry, figure)
            if (figure->place && entry->target && has_arrow(entry))
                add_arrow(labeller, figure, entry, entry->target, false);
    }
}

/* ---- Markers ---- */

/* The cell of that index. One just beyond either end has a place too, where the cell would be. */
static Rect cell_at(const Figure *figure, ObjectId array, int32_t index, bool is_across) {
    Rect found = {0};
    FOR_EACH_ENTRY(entry, figure) {
        if (figure->form == FORM_GRID && entry->place.object != array) continue;
        if (entry->index == index && !entry->gap_length) return entry->rect;
        bool is_next = index == -1 ? entry->index == 0
                                   : entry + 1 == figure_end(figure) && (int64_t)entry->index + 1 == index;
        float way = index < 0 ? -0.7F : 0.8F;
        if (is_next)
            found = rect_moved(entry->rect, is_across ? (Position){way * entry->rect.width, 0}
                                                      : (Position){0, way * entry->rect.height});
    }
    return found;
}

static bool has_label(const Diagram *diagram, Key key) {
    for (size_t i = 0; i < diagram->labels->len; i++)
        if (g_array_index(diagram->labels, Label, i).key == key) return true;
    return false;
}

static void add_marker(Labeller *labeller, const IndexVariable *index) {
    const Diagram *diagram = labeller->diagram;
    const Figure *grid = g_hash_table_lookup(diagram->grids, GUINT_TO_POINTER(index->indexed));
    const Figure *figure = grid ? grid : diagram_find(diagram, index->indexed);
    if (!figure || !figure->place || figure->has_rows) return;
    bool is_across = grid || figure->form == FORM_ROW;
    Key key = key_with(key_with(key_of(index->name, figure->object->id), is_across), g_str_hash("marker"));
    Rect cell = cell_at(figure, index->indexed, index->value, is_across);
    if (rect_is_empty(cell) || has_label(diagram, key)) return;
    if (grid) cell.y = rect_bottom(grid->frame) - cell.height;
    cell = figure_rect(figure, cell);

    Label marker = {index->is_bound ? LABEL_BOUND : LABEL_MARKER, key,
                    variable_text(diagram->scene, index->name),
                    .facing = is_across ? FACING_UP : FACING_RIGHT, .aim = cell};
    float width = pill_width(labeller, marker.text), step = width / 2 + 10;
    Rect first = rect_around(rect_center(cell), width, TAG_HEIGHT), places[6] = {0};
    if (is_across)
        first = (Rect){MAX(first.x, -LABEL_MARGIN), rect_bottom(cell) + POINTER_LENGTH, width, TAG_HEIGHT};
    else
        first.x = figure_rect(figure, figure->frame).x - figure->index_width - POINTER_LENGTH - width;
    for (size_t i = 0; i < 4; i++)
        places[i] = rect_moved(
            first, is_across ? (Position){0, (float)i * (TAG_HEIGHT + 2)}
                             : (Position){0, (float)(i % 2 ? (int)i + 1 : -(int)i) * (TAG_HEIGHT + 1) / 2});
    places[4] = rect_moved(first, (Position){is_across ? step : -2 * step, 0});
    places[5] = rect_moved(
        first,
        (Position){is_across ? -step : figure->index_width + 2 * POINTER_LENGTH + width + figure->frame.width,
                   0});
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        if (i) marker.facing = i == 5 && !is_across ? FACING_LEFT : FACING_ANY;
        if (labeller_place(labeller, marker, &places[i], 1)) return;
    }
}

/* ---- Titles and notes ---- */

/* Where the figure's tags and its title end, in the line that they begin in. */
static float end_of_labels(const Diagram *diagram, const Figure *figure, Rect line) {
    for (size_t i = 0; i < diagram->labels->len; i++) {
        const Label *label = &g_array_index(diagram->labels, Label, i);
        if (label->figure == figure && fabsf(label->rect.y - line.y) < 1)
            line.x = MAX(line.x, rect_right(label->rect) + LABEL_GAP);
    }
    return line.x;
}

static bool has_switch(const Diagram *diagram, const Figure *figure) {
    return library_unwrapped(diagram->model, figure->object) && !figure->is_in_column && !figure->is_ghost &&
           scene_has_buttons(diagram->scene);
}

/* After the tags, or else at another side. */
static void place_caption(Labeller *labeller, Label label, float width, int choices) {
    const Figure *figure = label.figure;
    Rect strip = figure_tag_room(figure), frame = figure_rect(figure, figure->frame);
    Rect after = {end_of_labels(labeller->diagram, figure, strip), strip.y, width, TAG_HEIGHT},
         beside = {rect_right(frame) + 2 * LABEL_GAP, frame.y + 6, width, TAG_HEIGHT};
    Rect places[] = {figure->is_in_column && !figure_has_tags_beside(figure) ? beside : after,
                     after,
                     rect_moved(after, (Position){frame.width / 2 + 10, 0}),
                     beside,
                     {strip.x, strip.y - TAG_HEIGHT - 1, width, TAG_HEIGHT},
                     {frame.x, rect_bottom(frame) + LABEL_GAP, width, TAG_HEIGHT}};
    labeller_place(labeller, label, places, MIN(choices, (int)G_N_ELEMENTS(places)));
}

static void add_title(Labeller *labeller, const Figure *figure) {
    const char *title = figure_title(labeller->diagram, figure);
    place_caption(labeller,
                  (Label){LABEL_TITLE, key_of("title", figure->object->id), title, .facing = FACING_ANY,
                          .is_faded = figure->is_ghost, .figure = figure},
                  diagram_measure(labeller->diagram, LABEL_FONT, title) + 2 * LABEL_GAP, INT_MAX);
}

/* A tight diagram has kept no room for it, and shows it only where it happens to fit. */
static void add_switch(Labeller *labeller, const Figure *figure) {
    const char *other = figure->is_opened ? _("contents") : _("insides");
    place_caption(
        labeller,
        (Label){LABEL_SWITCH, insides_key(figure->object->id), other, .facing = FACING_ANY, .figure = figure},
        pill_width(labeller, other), labeller->diagram->is_tight && !figure->is_opened ? 1 : INT_MAX);
}

/* It gives way to a second line of tags. */
static void add_legend(Labeller *labeller, const Family *family) {
    Label legend = {LABEL_LEGEND, key_of("legend", family->first->object->class->id), family->legend,
                    .facing = FACING_ANY};
    for (Rect place = family->oldest->place->heading; place.x < labeller->width; place.x += LEGEND_STEP)
        if (labeller_place(labeller, legend, &place, 1)) return;
}

static void add_number(Labeller *labeller, const Figure *node) {
    Rect frame = figure_rect(node, node->frame);
    Rect place = {frame.x + 2, rect_bottom(frame) + LABEL_GAP,
                  diagram_measure(labeller->diagram, NOTE_FONT, node->note),
                  diagram_font(labeller->diagram, NOTE_FONT).size + 1.5F};
    Rect places[] = {place, rect_moved(place, (Position){frame.width - place.width, 0}),
                     rect_moved(place, (Position){-place.width, 0})};
    labeller_place(labeller,
                   (Label){LABEL_NOTE, key_of("number", node->object->id), node->note, .facing = FACING_ANY,
                           .is_faded = node->is_ghost},
                   places, G_N_ELEMENTS(places));
}

/* Beside the middle of its arrow, and rather above it, which in a tree is away from its siblings. */
static void add_arrow_label(Labeller *labeller, const Arrow *arrow) {
    static const int stations[] = {12, 15, 9, 18, 6};
    const Entry *entry = arrow->entry;
    const Family *family = arrow->from->family;
    const char *text = arrow->is_former ? _("was") : entry->label;
    if (!text && entry_is_link(entry) && entry->index < 0 && entry->field &&
        (family->has_several_classes || family->has_lists) && entry->kind != ENTRY_BACK)
        text = entry->field->name;
    if (!text || (!arrow->is_former && family && family->style == NODES_TOWERED)) return;
    float width = diagram_measure(labeller->diagram, NOTE_FONT, text) + 4,
          height = diagram_font(labeller->diagram, NOTE_FONT).size + 2.5F;
    Rect places[2 * G_N_ELEMENTS(stations)];
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        const Position *at = &arrow->curve.points[stations[i / 2]];
        bool is_upper_side = i % 2 == 0, leads_right = at[1].x > at[-1].x - 0.1F;
        float length =
            MAX(position_distance(at[-1], at[1]), 0.1F) * (is_upper_side == leads_right ? 1.0F : -1.0F);
        Position left = {(at[1].y - at[-1].y) / length, (at[-1].x - at[1].x) / length};
        float reach = fabsf(left.x) * width / 2 + fabsf(left.y) * height / 2 + LABEL_GAP;
        places[i] = rect_around((Position){at->x + left.x * reach, at->y + left.y * reach}, width, height);
    }
    Key key = key_with(key_with(location_key(labeller->diagram->scene, entry->place), arrow->is_former),
                       g_str_hash("label"));
    labeller_place(labeller,
                   (Label){arrow->is_former ? LABEL_NOTE : LABEL_WEIGHT, key, text, .facing = FACING_ANY,
                           .is_faded = arrow->from->is_ghost},
                   places, G_N_ELEMENTS(places));
}

void diagram_label(Diagram *diagram) {
    g_autoptr(GArray) frames = g_array_new(false, false, sizeof(Rect)),
                      taken = g_array_new(false, false, sizeof(Taken));
    const Layout *layout = &diagram->layout;
    Labeller labeller = {diagram, frames, taken, layout->node_count <= MOST_FOR_DETAIL,
                         MAX(layout->width, layout->page_width / layout->scale)};
    FOR_EACH_FIGURE(figure, diagram)
        if (figure->place) labeller_avoid(&labeller, figure);
    add_arrows(&labeller);
    FOR_EACH_FIGURE(figure, diagram)
        if (figure->is_held) labeller_add_tags(&labeller, figure);
    for (uint32_t i = 0; i < diagram->families->len; i++) {
        const Family *family = diagram->families->pdata[i];
        if (family->legend) add_legend(&labeller, family);
    }
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < diagram->indexes->len; i++) {
            const IndexVariable *index = &g_array_index(diagram->indexes, IndexVariable, i);
            if (index->is_bound == pass) add_marker(&labeller, index);
        }
    }
    FOR_EACH_FIGURE(figure, diagram)
        if (figure->place && (figure_is_container(figure) || figure->form == FORM_GRID))
            add_title(&labeller, figure);
    FOR_EACH_FIGURE(figure, diagram)
        if (figure->place && figure->form != FORM_FOLD && has_switch(diagram, figure))
            add_switch(&labeller, figure);
    for (size_t i = 0; labeller.is_detailed && i < diagram->arrows->len; i++)
        add_arrow_label(&labeller, &g_array_index(diagram->arrows, Arrow, i));
    FOR_EACH_FIGURE(figure, diagram) {
        bool has_number =
            figure->form == FORM_NODE && !figure->has_rows && figure->place && figure->place->below > 0;
        if (has_number && labeller.is_detailed) add_number(&labeller, figure);
    }
}
