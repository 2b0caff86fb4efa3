/* Finds the ways of the arrows, and then room for what is written beside the figures. A label takes the first
 * of a few places that is free, so it never moves a figure and never covers anything. */
#include "classfile/modified_utf8.h"
#include "ui/views/objects/diagram.h"

#define GAP 3.0F
#define PILL_PADDING 7.0F
#define COST_OF_COVERING 10 /* an arrow, in places further down the list */
#define MARGIN 9.0F         /* how far a label may reach beyond the diagram's upper left corner */

enum { MOST_FOR_DETAIL = 200, MOST_TAGS = 4, LONGEST_NAME = 16 };

typedef struct {
    Rect rect;
    const Figure *owner; /* whose tags may stand there; NULL if nothing may */
} Taken;

typedef struct {
    Diagram *diagram;
    GArray *frames, *taken;
    bool is_detailed; /* there are few enough figures to take care */
} Labeller;

/* ---- Arrows ---- */

/* The head of the row of a grid that an object is; otherwise NULL. */
static const Entry *row_of(const Figure *grid, ObjectId id) {
    FOR_EACH_ENTRY(entry, grid)
        if (entry->kind == ENTRY_ROW && value_object(entry->value) == id) return entry;
    return NULL;
}

static const Entry *link_between(const Figure *from, const Figure *to) {
    FOR_EACH_ENTRY(entry, from)
        if (entry->kind == ENTRY_FORWARD && entry->target == to && entry->facing == FACING_ANY) return entry;
    return NULL;
}

static void add_arrow(Labeller *labeller, const Figure *from, const Entry *entry, const Figure *target,
                      bool is_former) {
    const Figure *to = target->merged_into ? target->merged_into : target;
    const Entry *row = to == target ? NULL : row_of(to, target->object->id);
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
                      (answer && !is_mutual) || entry->kind == ENTRY_BACK ? 24.0F : 0};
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

/* ---- Room ---- */

static void take(Labeller *labeller, Rect rect, const Figure *owner) {
    Taken taken = {rect, owner};
    g_array_append_val(labeller->taken, taken);
}

static bool is_free(const Labeller *labeller, Rect rect, const Figure *owner) {
    for (size_t i = 0; i < labeller->taken->len; i++) {
        const Taken *taken = &g_array_index(labeller->taken, Taken, i);
        if ((!taken->owner || taken->owner != owner) && rect_overlaps(taken->rect, rect)) return false;
    }
    return rect.x >= -MARGIN && rect.y >= -MARGIN;
}

/* The index of the best place that is free, or -1. */
static int choose_place(const Labeller *labeller, const Rect *places, int count, const Figure *owner) {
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

static void add_label(Labeller *labeller, Label label) {
    Layout *layout = &labeller->diagram->layout;
    layout->width = MAX(layout->width, rect_right(label.rect) - MARGIN);
    take(labeller, label.rect, NULL);
    g_array_append_val(labeller->diagram->labels, label);
}

/* It is left out if none is free. */
static bool place_label(Labeller *labeller, Label label, const Rect *places, int count) {
    int best = choose_place(labeller, places, count, label.figure);
    if (best >= 0) label.rect = places[best];
    if (best >= 0) add_label(labeller, label);
    return best >= 0;
}

static float pill_width(const Labeller *labeller, const char *text) {
    return measure(labeller->diagram->scene, LABEL_FONT, text) + 2 * PILL_PADDING;
}

/* The line above a figure that its tags stand on. */
static Rect strip_of(const Figure *figure) {
    Rect frame = figure_rect(figure, figure->frame);
    return (Rect){frame.x, figure->place->rect.y - POINTER_LENGTH - TAG_HEIGHT, frame.width, TAG_HEIGHT};
}

static void take_figure(Labeller *labeller, const Figure *figure) {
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
    if (figure->is_held) take(labeller, strip_of(figure), figure);
    if (figure->place->heading_width > 0) take(labeller, figure->place->heading, NULL);
}

/* ---- Tags ---- */

static const char *name_text(Scene *scene, const char *name) {
    char *text = modified_utf8_to_utf8(name);
    bool is_long = g_utf8_strlen(text, -1) > LONGEST_NAME;
    if (is_long) *g_utf8_offset_to_pointer(text, LONGEST_NAME - 1) = 0;
    return format(scene, "%s%s", keep(scene, text), is_long ? "…" : "");
}

static Label tag_for(const Diagram *diagram, const HeldReference *held, const Figure *figure) {
    Key key = key_with(key_of(held->name, held->thread ? held->thread->id : 0),
                       held->frame ? held->frame->depth : held->place.class_id);
    LabelKind kind = !held->frame                           ? LABEL_STATIC_TAG
                     : held->frame == diagram->scene->frame ? LABEL_TAG
                                                            : LABEL_WAITING_TAG;
    return (Label){kind, key_with(key, g_str_hash("tag")), name_text(diagram->scene, held->name),
                   .figure = figure, .held = held};
}

/* The highest frames come first, and a name that several have comes once. Gives how many there are. */
static size_t list_tags(const Diagram *diagram, const Figure *figure, Label tags[MOST_TAGS]) {
    size_t count = 0, hidden = 0;
    for (size_t i = diagram->held->len; i-- > 0;) {
        const HeldReference *held = &g_array_index(diagram->held, HeldReference, i);
        if (held->target != figure->object->id || !held->name) continue;
        bool is_repeated = false;
        for (size_t j = 0; j < count; j++) is_repeated |= g_str_equal(tags[j].held->name, held->name);
        if (!is_repeated && count < MOST_TAGS)
            tags[count++] = tag_for(diagram, held, figure);
        else
            hidden += !is_repeated;
    }
    if (hidden) tags[count - 1].text = format(diagram->scene, "+%zu", hidden + 1);
    return count;
}

typedef enum { ABOVE, ABOVE_LEFT, ABOVE_RIGHT, AT_LEFT, AT_RIGHT, STACKED, BELOW } TagSide;

/* False if there is no room. They point at `beside`; if that is only a part of a figure, from its sides. */
static bool place_tags(Labeller *labeller, Label *tags, size_t count, Rect beside, bool is_part) {
    const Figure *figure = tags->figure;
    float width = -GAP, widest = 0, stack = (float)count * (TAG_HEIGHT + GAP) - GAP;
    for (size_t i = 0; i < count; i++) {
        width += (tags[i].rect.width = pill_width(labeller, tags[i].text)) + GAP;
        widest = MAX(widest, tags[i].rect.width);
    }
    Rect strip = is_part ? (Rect){0} : strip_of(figure);
    bool is_centred =
        !is_part && (figure->form == FORM_NODE || width > strip.width) && !figure_is_container(figure);
    float middle = is_centred ? rect_center(figure_rect(figure, figure->body)).x : strip.x + width / 2,
          level = beside.y + MIN(beside.height, 32) / 2;
    float x = MAX(middle - width / 2, -MARGIN), centre = rect_center(beside).x;
    Rect places[] = {
        [ABOVE] = {x, strip.y, width, strip.height},
        [ABOVE_LEFT] = {centre - width - 12, strip.y, is_centred ? width : 0, strip.height},
        [ABOVE_RIGHT] = {centre + 12, strip.y, is_centred ? width : 0, strip.height},
        [AT_LEFT] = {beside.x - POINTER_LENGTH - widest, level - stack / 2, widest, stack},
        [AT_RIGHT] = {rect_right(beside) + POINTER_LENGTH, level - stack / 2, widest, stack},
        [STACKED] = {MAX(middle - width / 2, middle - widest / 2), rect_bottom(strip) - stack,
                     is_part ? 0 : widest, stack},
        [BELOW] = {x, rect_bottom(beside) + POINTER_LENGTH, width, strip.height},
    };
    int side = choose_place(labeller, places, G_N_ELEMENTS(places), figure);
    if (side < 0) return false;
    Rect rest = places[side];
    for (size_t i = 0; i < count; i++) {
        Label *tag = &tags[i];
        bool is_stacked = side == AT_LEFT || side == AT_RIGHT || side == STACKED;
        Rect room = is_stacked ? cut_top(&rest, TAG_HEIGHT + GAP)
                               : (side == ABOVE_LEFT ? cut_right : cut_left)(&rest, tag->rect.width + GAP);
        tag->rect =
            (Rect){side == AT_LEFT || side == ABOVE_LEFT ? rect_right(room) - tag->rect.width : room.x,
                   room.y, tag->rect.width, TAG_HEIGHT};
        tag->facing = side == AT_LEFT    ? FACING_RIGHT
                      : side == AT_RIGHT ? FACING_LEFT
                      : side == BELOW    ? FACING_UP
                                         : FACING_DOWN;
        tag->aim = beside;
        if (side == STACKED && i + 1 < count) tag->facing = FACING_ANY;
        add_label(labeller, *tag);
    }
    return true;
}

/* As a last resort they share one tag, which is no wider than the room that the figure has kept. */
static void squeeze_tags(Labeller *labeller, const Label *tags, size_t count) {
    Scene *scene = labeller->diagram->scene;
    Label tag = *tags;
    for (size_t i = 1; i < count; i++) tag.text = format(scene, "%s,%s", tag.text, tags[i].text);
    tag.aim = tag.rect = strip_of(tag.figure);
    tag.text = text_shorten(scene->ruler, legible(scene, LABEL_FONT), tag.text, tag.rect.width - 4,
                            &scene->list->arena);
    tag.facing = FACING_DOWN;
    add_label(labeller, tag);
}

/* Where something that has been merged into another figure is shown: a row of a grid, the middle of an edge
 * object's arrow, or the node that owns a list. */
static Rect place_of_merged(const Diagram *diagram, const Figure *figure) {
    const Figure *owner = figure->merged_into;
    const Entry *row = row_of(owner, figure->object->id);
    if (row)
        return figure_rect(owner, (Rect){owner->frame.x, row->rect.y, owner->frame.width, row->rect.height});
    for (size_t i = 0; figure->form == FORM_RECORD && i < diagram->arrows->len; i++) {
        const Arrow *arrow = &g_array_index(diagram->arrows, Arrow, i);
        if (arrow->entry->via == figure || (arrow->answer && arrow->answer->via == figure))
            return rect_around(arrow->curve.points[CURVE_POINTS / 2], 2, 2);
    }
    return figure_rect(owner, owner->frame);
}

static void add_tags(Labeller *labeller, const Figure *figure) {
    Label tags[MOST_TAGS];
    const Figure *owner = figure->merged_into ? figure->merged_into : figure;
    size_t count = owner->place ? list_tags(labeller->diagram, figure, tags) : 0;
    if (!count) return;
    if (owner != figure) {
        bool is_list = figure->form != FORM_RECORD && owner->form == FORM_NODE;
        for (size_t i = 0; is_list && i < count; i++)
            tags[i].text = format(labeller->diagram->scene, "%s[]", tags[i].text);
        place_tags(labeller, tags, count, place_of_merged(labeller->diagram, figure), true);
    } else if (!place_tags(labeller, tags, count, figure_rect(figure, figure->frame), false)) {
        squeeze_tags(labeller, tags, count);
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

    Label marker = {index->is_bound ? LABEL_BOUND : LABEL_MARKER, key, name_text(diagram->scene, index->name),
                    .facing = is_across ? FACING_UP : FACING_RIGHT, .aim = cell};
    float width = pill_width(labeller, marker.text), step = width / 2 + 10;
    Rect first = rect_around(rect_center(cell), width, TAG_HEIGHT), places[6] = {0};
    if (is_across)
        first = (Rect){MAX(first.x, -MARGIN), rect_bottom(cell) + POINTER_LENGTH, width, TAG_HEIGHT};
    else
        first.x = figure_rect(figure, figure->frame).x - INDEX_WIDTH - POINTER_LENGTH - width;
    for (size_t i = 0; i < 4; i++)
        places[i] = rect_moved(
            first, is_across ? (Position){0, (float)i * (TAG_HEIGHT + 2)}
                             : (Position){0, (float)(i % 2 ? (int)i + 1 : -(int)i) * (TAG_HEIGHT + 1) / 2});
    places[4] = rect_moved(first, (Position){is_across ? step : -2 * step, 0});
    places[5] = rect_moved(
        first,
        (Position){is_across ? -step : INDEX_WIDTH + POINTER_LENGTH + width + figure->frame.width + GAP, 0});
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        if (i && i != 4) marker.facing = FACING_ANY;
        if (place_label(labeller, marker, &places[i], 1)) return;
    }
}

/* ---- Titles and notes ---- */

static void add_title(Labeller *labeller, const Figure *figure) {
    const Diagram *diagram = labeller->diagram;
    bool has_switch = library_unwrapped(diagram->model, figure->object) && !figure->is_in_column &&
                      scene_has_buttons(diagram->scene);
    const char *other = figure->is_opened ? _("contents") : _("insides");
    float width = figure->has_rows ? 0 : measure(diagram->scene, LABEL_FONT, figure->title) + 2 * GAP;
    float both = width + (has_switch ? pill_width(labeller, other) + GAP : 0);
    Rect strip = strip_of(figure), frame = figure_rect(figure, figure->frame);
    float x = strip.x;
    for (size_t i = 0; i < diagram->labels->len; i++) {
        const Label *tag = &g_array_index(diagram->labels, Label, i);
        if (tag->figure == figure && tag->facing == FACING_DOWN) x = MAX(x, rect_right(tag->rect) + GAP);
    }
    Rect beside = {rect_right(frame) + 2 * GAP, frame.y + 6, both, TAG_HEIGHT},
         above = {x, strip.y, both, TAG_HEIGHT};
    Rect places[] = {figure->is_in_column ? beside : above,
                     above,
                     rect_moved(above, (Position){frame.width / 2 + 10, 0}),
                     {strip.x, strip.y - TAG_HEIGHT - 1, both, TAG_HEIGHT},
                     beside,
                     {strip.x, rect_bottom(frame) + GAP, both, TAG_HEIGHT}};
    int best = choose_place(labeller, places, G_N_ELEMENTS(places), figure);
    if (best < 0) return;
    Rect rest = places[best];
    if (width > 0)
        add_label(labeller, (Label){LABEL_TITLE, key_of("title", figure->object->id), figure->title,
                                    cut_left(&rest, width), FACING_ANY, .figure = figure});
    cut_left(&rest, GAP);
    if (has_switch)
        add_label(labeller, (Label){LABEL_SWITCH, insides_key(figure->object->id), other, rest, FACING_ANY,
                                    .figure = figure});
}

static void add_number(Labeller *labeller, const Figure *node) {
    Rect frame = figure_rect(node, node->frame);
    Rect place = {frame.x + 2, rect_bottom(frame) + GAP,
                  measure(labeller->diagram->scene, NOTE_FONT, node->note), 13};
    Rect places[] = {place, rect_moved(place, (Position){frame.width - place.width, 0}),
                     rect_moved(place, (Position){-place.width, 0})};
    place_label(labeller,
                (Label){LABEL_NOTE, key_of("number", node->object->id), node->note, .facing = FACING_ANY},
                places, G_N_ELEMENTS(places));
}

/* Beside the middle of its arrow. */
static void add_arrow_label(Labeller *labeller, const Arrow *arrow) {
    static const int stations[] = {12, 15, 9, 18, 6};
    const Entry *entry = arrow->entry;
    const Family *family = arrow->from->family;
    const char *text = arrow->is_former ? _("was") : entry->label;
    if (!text && entry_is_link(entry) && entry->index < 0 && entry->field &&
        (family->has_several_classes || family->has_lists) && entry->kind != ENTRY_BACK)
        text = entry->field->name;
    if (!text || (!arrow->is_former && family && family->style == NODES_TOWERED)) return;
    float width = measure(labeller->diagram->scene, NOTE_FONT, text) + 4, height = 14;
    Rect places[2 * G_N_ELEMENTS(stations)];
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        const Position *at = &arrow->curve.points[stations[i / 2]];
        float length = MAX(position_distance(at[-1], at[1]), 0.1F) * (i % 2 ? -1.0F : 1.0F);
        Position left = {(at[1].y - at[-1].y) / length, (at[-1].x - at[1].x) / length};
        float reach = fabsf(left.x) * width / 2 + fabsf(left.y) * height / 2 + GAP;
        places[i] = rect_around((Position){at->x + left.x * reach, at->y + left.y * reach}, width, height);
    }
    Key key = key_with(key_with(location_key(labeller->diagram->scene, entry->place), arrow->is_former),
                       g_str_hash("label"));
    place_label(labeller,
                (Label){arrow->is_former ? LABEL_NOTE : LABEL_WEIGHT, key, text, .facing = FACING_ANY},
                places, G_N_ELEMENTS(places));
}

void diagram_label(Diagram *diagram) {
    g_autoptr(GArray) frames = g_array_new(false, false, sizeof(Rect)),
                      taken = g_array_new(false, false, sizeof(Taken));
    Labeller labeller = {diagram, frames, taken, diagram->layout.node_count <= MOST_FOR_DETAIL};
    FOR_EACH_FIGURE(figure, diagram)
        if (figure->place) take_figure(&labeller, figure);
    add_arrows(&labeller);
    FOR_EACH_FIGURE(figure, diagram)
        if (figure->is_held) add_tags(&labeller, figure);
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < diagram->indexes->len; i++) {
            const IndexVariable *index = &g_array_index(diagram->indexes, IndexVariable, i);
            if (index->is_bound == pass) add_marker(&labeller, index);
        }
    }
    FOR_EACH_FIGURE(figure, diagram) {
        if (figure->place &&
            (figure->form == FORM_RECORD || figure_is_container(figure) || figure->form == FORM_GRID))
            add_title(&labeller, figure);
    }
    for (size_t i = 0; labeller.is_detailed && i < diagram->arrows->len; i++)
        add_arrow_label(&labeller, &g_array_index(diagram->arrows, Arrow, i));
    FOR_EACH_FIGURE(figure, diagram) {
        bool has_number =
            figure->form == FORM_NODE && !figure->has_rows && figure->place && figure->place->below > 0;
        if (has_number && labeller.is_detailed) add_number(&labeller, figure);
    }
}
