/* Gives each figure its size and each entry its room in it. */
#include "ui/views/objects/diagram.h"

#define MINOR_FONT mono(12.5F)
#define FIELD_FONT mono(14)
#define PADDING 9.0F
#define WIDTH_STEP 8.0F /* so that a digit more seldom moves anything */
#define LEAST_CELL 40.0F
#define CELL_HEIGHT 32.0F
#define EMPTY_BUCKET_HEIGHT 18.0F
#define TALLEST_BUCKET 220.0F
#define WIDEST_CELL 170.0F
#define PART_GAP 16.0F
#define LINE_HEIGHT 23.0F
#define NODE_HEIGHT 38.0F
#define VALUE_HEIGHT 44.0F
#define PORT_WIDTH 26.0F
#define PORT_HEIGHT 17.0F
#define TAG_ROOM (TAG_HEIGHT + POINTER_LENGTH + 2)
#define ABOVE_FIRST_INDEX 5.0F /* where an arrow to a column passes */
#define LEAST_INDEX_WIDTH 26.0F
#define MARKER_WIDTH 52.0F
#define ARC_ROOM 34.0F
#define ROOM_FOR_SWITCH 70.0F
#define TIGHT_PORT_WIDTH 20.0F
#define ROOM_FOR_OWNER 150.0F /* in the line of a row that is a part */
#define ROW_IN_COLUMN_GAP 3.0F

enum { CELLS_PER_WRAP = 4 };

static float width_for(const Diagram *diagram, Font font, const char *text, float least) {
    float width = text ? diagram_measure(diagram, font, text) + 2 * PADDING - 4 : 0;
    return MAX(least, ceilf(width / WIDTH_STEP) * WIDTH_STEP);
}

static void put(Entry *entry, Rect rect, Font font, Facing facing) {
    entry->rect = rect;
    entry->font = font;
    entry->port = rect_center(rect);
    entry->facing = facing;
}

/* ---- Objects and nodes ---- */

/* A title, and a line for each value. Gives the room that they take. */
static Rect measure_lines(const Diagram *diagram, Figure *figure, float x, float least_width) {
    float width = diagram_measure(diagram, TITLE_FONT, figure->title) +
                  diagram_measure(diagram, NOTE_FONT, figure->note) + 3 * PADDING;
    width = MAX(width, width_for(diagram, VALUE_FONT, figure->summary, least_width) + 4);
    FOR_EACH_ENTRY(entry, figure) {
        if (!entry_is_link(entry))
            width = MAX(width, width_for(diagram, FIELD_FONT, entry->key_text, 0) +
                                   width_for(diagram, FIELD_FONT, entry->text, 20) + 6);
    }
    Rect body = {x, 0, ceilf(width / WIDTH_STEP) * WIDTH_STEP,
                 TITLE_ROW + (figure->summary ? CELL_HEIGHT : 0)};
    FOR_EACH_ENTRY(entry, figure) {
        if (entry_is_link(entry)) continue;
        put(entry, (Rect){x, body.height, body.width, LINE_HEIGHT}, FIELD_FONT, FACING_RIGHT);
        entry->port.x = rect_right(body) - PADDING - 4;
        body.height += LINE_HEIGHT;
    }
    if (body.height > TITLE_ROW && !figure->summary) body.height += 3;
    return body;
}

static Font font_of_value(size_t position) {
    return position ? MINOR_FONT : VALUE_FONT;
}

static void widen(const Diagram *diagram, const Figure *node, float widths[MOST_VALUES_ACROSS]) {
    size_t position = 0;
    FOR_EACH_ENTRY(entry, node) {
        if (entry_is_link(entry)) continue;
        widths[position] = width_for(diagram, font_of_value(position), entry->text,
                                     MAX(widths[position], position ? 24 : LEAST_CELL));
        position++;
    }
}

/* It may not have its values yet, and must not move anything. */
static bool is_being_built(const Figure *figure) {
    return figure->is_held && !figure->is_built && !figure->referrer_count;
}

/* The values side by side, the first of them large. */
static Rect measure_values(const Diagram *diagram, Figure *node, float x, float height, float least_width) {
    float widths[MOST_VALUES_ACROSS], width = 0;
    memcpy(widths, node->family->widths, sizeof widths);
    if (is_being_built(node)) widen(diagram, node, widths);
    for (size_t i = 0; i < MOST_VALUES_ACROSS; i++) width += widths[i];
    if (width == 0) width = width_for(diagram, MINOR_FONT, node->note, LEAST_CELL);
    Rect body = {x, 0, MAX(width, least_width), height}, rest = body;
    size_t position = 0;
    FOR_EACH_ENTRY(entry, node) {
        if (entry_is_link(entry)) continue;
        put(entry, cut_left(&rest, widths[position] + (position ? 0 : body.width - width)),
            font_of_value(position), FACING_DOWN);
        position++;
    }
    return body;
}

static Rect measure_body(const Diagram *diagram, Figure *node, float x, float height, float least_width) {
    return node->has_rows ? measure_lines(diagram, node, x, least_width)
                          : measure_values(diagram, node, x, height, least_width);
}

static uint32_t count_ports(const Figure *node, bool are_back) {
    uint32_t count = 0;
    FOR_EACH_ENTRY(entry, node) count += entry_is_link(entry) && (entry->kind == ENTRY_BACK) == are_back;
    return count;
}

static void measure_chained(const Diagram *diagram, Figure *node) {
    float port = diagram->is_tight ? TIGHT_PORT_WIDTH : PORT_WIDTH;
    float left = count_ports(node, true) ? port : 0, right = count_ports(node, false) ? port : 0;
    node->body =
        measure_body(diagram, node, left, node->family->is_in_buckets ? CELL_HEIGHT : NODE_HEIGHT, 0);
    node->frame = (Rect){0, 0, rect_right(node->body) + right, node->body.height};
    node->place->axis = MIN(node->body.height, NODE_HEIGHT) / 2;
    FOR_EACH_ENTRY(entry, node) {
        if (!entry_is_link(entry)) continue;
        bool is_back = entry->kind == ENTRY_BACK;
        put(entry, (Rect){is_back ? 0 : rect_right(node->body), 0, port, node->body.height}, MINOR_FONT,
            is_back ? FACING_LEFT : FACING_RIGHT);
        entry->port.y = node->place->axis + (!node->family->back ? 0.0F : is_back ? 7.0F : -7.0F);
    }
    node->place->fan = right > 0;
    node->place->below = node->family->is_in_buckets ? 0 : ARC_ROOM;
    node->place->hangs_below = !node->has_rows;
}

static void measure_forked(const Diagram *diagram, Figure *node) {
    uint32_t fan = node->place->fan = count_ports(node, false);
    node->frame = node->body = measure_body(diagram, node, 0, CELL_HEIGHT - 2, (float)fan * PORT_WIDTH);
    Rect ports = {0, node->body.height, node->body.width, PORT_HEIGHT};
    FOR_EACH_ENTRY(entry, node)
        if (entry_is_link(entry) && entry->kind != ENTRY_BACK)
            put(entry, cut_left(&ports, node->body.width / (float)fan), MINOR_FONT, FACING_DOWN);
    if (fan) node->frame.height += PORT_HEIGHT;
    node->place->axis = TITLE_ROW / 2;
}

static void measure_towered(const Diagram *diagram, Figure *node) {
    float top = 0;
    FOR_EACH_ENTRY(entry, node) top += entry->index >= 0 ? LINE_HEIGHT : 0;
    node->body = rect_moved(measure_body(diagram, node, 0, CELL_HEIGHT, 0), (Position){0, top});
    FOR_EACH_ENTRY(entry, node) {
        if (entry->index >= 0) {
            put(entry,
                (Rect){0, top - (float)(entry->index + 1) * LINE_HEIGHT, node->body.width, LINE_HEIGHT},
                MINOR_FONT, FACING_RIGHT);
        } else if (!entry_is_link(entry)) {
            entry->rect.y += top;
            entry->port.y += top;
        }
    }
    node->frame = (Rect){0, 0, node->body.width, rect_bottom(node->body)};
    node->place->axis = top + CELL_HEIGHT / 2;
    node->place->fan = 1;
    node->place->hangs_below = true;
}

static void measure_plain(const Diagram *diagram, Figure *node) {
    node->frame = node->body = measure_body(diagram, node, 0, CELL_HEIGHT + 2, 0);
    node->place->axis = MIN(node->body.height, NODE_HEIGHT) / 2;
    node->place->fan = ANY_NUMBER;
}

/* ---- Arrays and collections ---- */

static float widest_cell(const Diagram *diagram, const Figure *figure, bool with_gaps) {
    float width = LEAST_CELL;
    FOR_EACH_ENTRY(entry, figure)
        if (entry->kind != ENTRY_ROW && (with_gaps || entry->kind != ENTRY_GAP))
            width =
                width_for(diagram, entry->kind == ENTRY_GAP ? MINOR_FONT : VALUE_FONT, entry->text, width);
    return width;
}

/* NULL unless it has been measured. Containers come last, from the latest that was found. */
static const Figure *part_at(const Figure *owner, const Entry *entry) {
    const Figure *part =
        entry_gives_shape(entry) && figure_is_shown(entry->laid_target) ? entry->laid_target : NULL;
    return part && (!figure_is_container(part) || part->number > owner->number) ? part : NULL;
}

static float title_width(const Diagram *diagram, const Figure *figure) {
    bool has_switch =
        library_kind(figure->object) != LIBRARY_OTHER && !figure->is_in_column && !diagram->is_tight;
    return diagram_measure(diagram, LABEL_FONT, figure_title(diagram, figure)) + PADDING +
           (has_switch ? ROOM_FOR_SWITCH : 0);
}

static Rect empty_cell(const Diagram *diagram, Position corner) {
    return (Rect){corner.x, corner.y, width_for(diagram, MINOR_FONT, _("empty"), LEAST_CELL), CELL_HEIGHT};
}

static void measure_row(const Diagram *diagram, Figure *row) {
    float top = row->has_indexes ? INDEX_ROOM : 0, width = widest_cell(diagram, row, false);
    const Layout *layout = &diagram->layout;
    float indent = row->referrer_count ? ROOM_FOR_OWNER : 0, most = layout->wrap_width - indent;
    float room = layout->page_width / MIN(layout->scale, layout->wrapping_scale * GAIN_OF_WRAPPING);
    bool is_crowded = (float)row->entry_count * width + indent > room,
         is_even = !is_crowded || width <= 1.5F * LEAST_CELL;
    most = !is_crowded ? INFINITY
           : is_even   ? MAX(1, floorf(most / width / CELLS_PER_WRAP)) * CELLS_PER_WRAP * width
                       : most - width;
    Position at = {0, top};
    row->frame = row->entry_count ? (Rect){0} : empty_cell(diagram, at);
    bool may_wrap = !figure_has_parts(row);
    FOR_EACH_ENTRY(entry, row) {
        bool is_gap = entry->kind == ENTRY_GAP;
        if (may_wrap && at.x >= most)
            at = (Position){0, at.y + CELL_HEIGHT + (top > 0 ? top + TAG_ROOM : PADDING)};
        Font font = is_gap ? MINOR_FONT : VALUE_FONT;
        /* It is as wide as what hangs below it, so that the arrow between them is upright. */
        const Figure *part = part_at(row, entry);
        float least = part ? MIN(part->place->width + PART_GAP * layout->spacing, WIDEST_CELL) : 0;
        put(entry,
            (Rect){at.x, at.y,
                   width_for(diagram, font, entry->text, MAX(least, is_even ? width : LEAST_CELL)),
                   CELL_HEIGHT},
            font, FACING_DOWN);
        row->frame = rect_union(row->frame, entry->rect);
        at.x += entry->rect.width;
    }
    row->place->axis = top + CELL_HEIGHT / 2;
    row->place->below = row->has_indexes ? TAG_ROOM + (may_wrap && !diagram->is_tight ? PADDING : 0) : 0;
    row->place->hangs_below = true;
    row->place->width =
        ROOM_FOR_TAGS + title_width(diagram, row) + (row->is_in_column ? row->frame.width : 0);
}

/* With its labels, and with the parts that hang beside it and from nothing else. */
static float full_height(const Figure *column, const Figure *figure) {
    const LayoutNode *place = figure->place;
    float bottom = -place->above;
    FOR_EACH_ENTRY(entry, figure) {
        const Figure *part = entry->kind == ENTRY_PART && !place->hangs_below ? part_at(column, entry) : NULL;
        if (part && part->referrer_count == 1 && part->number > figure->number)
            bottom = MAX(bottom, entry->port.y - part->place->axis - part->place->above) +
                     full_height(column, part);
    }
    return place->above + MAX(bottom, place->height + place->below) + 2;
}

/* A cell is as high as what stands beside it, so that the arrow between them is level. */
static float bucket_height(const Figure *column, const Entry *entry) {
    const Figure *part = part_at(column, entry);
    bool is_table = column->has_indexes && column->entry_count > 8 && entry != column->entries;
    if (part) return clamp(full_height(column, part), CELL_HEIGHT, TALLEST_BUCKET);
    return is_table && !entry->text && !entry->target ? EMPTY_BUCKET_HEIGHT : CELL_HEIGHT;
}

static float index_width(const Diagram *diagram, const Figure *figure) {
    int32_t last = 0;
    FOR_EACH_ENTRY(entry, figure)
        if (figure->form != FORM_GRID || entry->kind == ENTRY_ROW) last = entry->index;
    return MAX(LEAST_INDEX_WIDTH,
               diagram_measure(diagram, INDEX_FONT, format(diagram->scene, "%d", last)) + 6);
}

static void measure_column(const Diagram *diagram, Figure *column) {
    float key_width = 0;
    FOR_EACH_ENTRY(entry, column)
        if (entry->key_text)
            key_width = width_for(diagram, VALUE_FONT, entry->key_text, MAX(key_width, LEAST_CELL));
    float width = MAX(widest_cell(diagram, column, false), widest_cell(diagram, column, true) - key_width);
    if (column->has_indexes) column->index_width = index_width(diagram, column);
    Position at = {column->has_indexes ? MARKER_WIDTH + column->index_width : 0, 0};
    column->frame = column->entry_count ? (Rect){0} : empty_cell(diagram, at);
    FOR_EACH_ENTRY(entry, column) {
        bool is_gap = entry->kind == ENTRY_GAP;
        Rect rest = {at.x, at.y, key_width + width, bucket_height(column, entry)};
        column->frame = rect_union(column->frame, rest);
        entry->key_rect = cut_left(&rest, is_gap ? 0 : key_width);
        put(entry, rest, is_gap ? MINOR_FONT : VALUE_FONT, FACING_RIGHT);
        at.y += rest.height;
    }
    column->place->axis = column->has_indexes ? ABOVE_FIRST_INDEX : CELL_HEIGHT / 2;
    column->place->above += PADDING;
    if (!figure_has_parts(column)) column->place->width = at.x + ROOM_FOR_TAGS + title_width(diagram, column);
}

static void measure_grid(const Diagram *diagram, Figure *grid) {
    grid->index_width = index_width(diagram, grid);
    float width = widest_cell(diagram, grid, false), left = MARKER_WIDTH + grid->index_width,
          y = INDEX_ROOM - CELL_HEIGHT;
    Entry *head = grid->entries;
    FOR_EACH_ENTRY(entry, grid) {
        if (entry->kind == ENTRY_ROW) {
            head = entry;
            put(head, (Rect){left, y += CELL_HEIGHT, 0, CELL_HEIGHT}, MINOR_FONT, FACING_ANY);
            if (entry + 1 == figure_end(grid) || entry[1].kind == ENTRY_ROW)
                head->rect.width = width_for(diagram, MINOR_FONT, head->text, width);
        } else {
            put(entry, (Rect){rect_right(head->rect), y, width, CELL_HEIGHT}, VALUE_FONT, FACING_ANY);
            head->rect.width += width;
        }
        grid->frame = rect_union(grid->frame, head->rect);
    }
    grid->place->axis = INDEX_ROOM + CELL_HEIGHT / 2;
    grid->place->below = TAG_ROOM;
    grid->place->width = left + ROOM_FOR_TAGS + title_width(diagram, grid);
}

/* ---- All of them ---- */

/* A variable's string comes last, so that it pushes nothing about. */
static void measure_value(const Diagram *diagram, Figure *value) {
    float width = width_for(diagram, VALUE_FONT, value->summary,
                            width_for(diagram, NOTE_FONT, value->note, LEAST_CELL));
    value->frame = value->body = (Rect){0, 0, width, VALUE_HEIGHT};
    value->place->axis = VALUE_HEIGHT / 2;
    value->place->rank += UINT32_MAX;
    value->place->is_stray = true;
}

static void measure_fold(const Diagram *diagram, Figure *fold) {
    fold->frame =
        (Rect){0, 0, width_for(diagram, MINOR_FONT, figure_title(diagram, fold), LEAST_CELL), CELL_HEIGHT};
    fold->place->axis = CELL_HEIGHT / 2;
    fold->place->fan =
        !fold->family || (fold->entry_count <= 1 && fold->family->style != NODES_PLAIN) ? 0 : ANY_NUMBER;
}

static void measure_figure(const Diagram *diagram, Figure *figure) {
    static void (*const nodes[])(const Diagram *, Figure *) = {measure_chained, measure_forked,
                                                               measure_towered, measure_plain};
    LayoutNode *place = figure->place;
    const ModelObject *object = figure->object;
    *place = (LayoutNode){.rank = object->id, .above = TAG_ROOM};
    figure->has_indexes = (!figure->is_in_column || figure->form == FORM_GRID) &&
                          (object->length >= 0 || figure->is_opened || library_kind(object) == LIBRARY_LIST);
    switch (figure->form) {
    case FORM_RECORD:
        figure->frame = figure->body = measure_lines(diagram, figure, 0, 0);
        place->axis = (figure->is_in_column ? figure->frame.height : TITLE_ROW) / 2;
        place->is_stray = is_being_built(figure);
        break;
    case FORM_VALUE: measure_value(diagram, figure); break;
    case FORM_NODE: nodes[figure->family->style](diagram, figure); break;
    case FORM_ROW: measure_row(diagram, figure); break;
    case FORM_COLUMN: measure_column(diagram, figure); break;
    case FORM_GRID: measure_grid(diagram, figure); break;
    case FORM_FOLD: measure_fold(diagram, figure); break;
    }
    bool is_line = figure->form == FORM_ROW || (figure->form == FORM_NODE && figure->family->is_table);
    if (is_line && figure->is_in_column && !figure_has_parts(figure)) {
        place->above = ROW_IN_COLUMN_GAP;
        place->width = MAX(place->width, rect_right(figure->frame) + ROOM_FOR_TAGS);
    }
    place->width = MAX(place->width, rect_right(figure->frame));
    place->height = rect_bottom(figure->frame);
}

void diagram_measure_figures(Diagram *diagram) {
    for (uint32_t i = 0; i < diagram->families->len; i++) {
        Family *family = diagram->families->pdata[i];
        memset(family->widths, 0, sizeof family->widths);
    }
    FOR_EACH_FIGURE(figure, diagram)
        if (figure->place && figure->form == FORM_NODE && !figure->has_rows && !is_being_built(figure))
            widen(diagram, figure, figure->family->widths);
    FOR_EACH_FIGURE(figure, diagram)
        if (figure->place && !figure_is_container(figure)) measure_figure(diagram, figure);
    for (uint32_t i = diagram->figures->len; i-- > 0;) { /* a container's parts were found after it */
        Figure *figure = diagram_figure(diagram, i);
        if (figure->place && figure_is_container(figure)) measure_figure(diagram, figure);
    }
}
