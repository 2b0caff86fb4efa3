/* A variable is a tag at what it refers to. */
#include "ui/views/objects/labeller.h"

#define LINE_GAP 2.0F
#define OVERHANG 34.0F /* how much wider than their figure lines of tags may be */

enum { MOST_TAGS = 4 };

static Label tag_for(const Diagram *diagram, const HeldReference *held, const Figure *figure) {
    Key key = key_with(key_of(held->name, held->thread ? held->thread->id : 0),
                       held->frame ? held->frame->depth : held->place.class_id);
    LabelKind kind = !held->frame                           ? LABEL_STATIC_TAG
                     : held->frame == diagram->scene->frame ? LABEL_TAG
                                                            : LABEL_WAITING_TAG;
    return (Label){kind, key_with(key, g_str_hash("tag")), variable_text(diagram->scene, held->name),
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

typedef enum { ABOVE, ABOVE_LEFT, ABOVE_RIGHT, AT_LEFT, AT_RIGHT, BELOW, TAG_SIDES } TagSide;

/* A tag right above or below another figure would seem to be that one's, if it has no pointer. */
static bool is_at_other_figure(const Labeller *labeller, Rect place, Rect own) {
    for (size_t i = 0; labeller->is_detailed && i < labeller->frames->len; i++) {
        Rect frame = g_array_index(labeller->frames, Rect, i);
        bool is_level = frame.y < rect_bottom(own) && rect_bottom(frame) > own.y;
        Rect reach = {frame.x + 2, frame.y - TAG_HEIGHT, frame.width - 4,
                      frame.height + (is_level ? 2 : 1) * TAG_HEIGHT};
        if (!rect_overlaps(frame, own) && rect_overlaps(place, reach)) return true;
    }
    return false;
}

/* Sets them in lines from the origin, and gives the room that they take. */
static Rect set_in_lines(Label *tags, size_t count, float line_width) {
    Rect all = {0};
    Position at = {0};
    for (Label *tag = tags; tag < tags + count; tag++) {
        if (at.x > 0 && at.x + tag->rect.width > line_width) at = (Position){0, at.y + TAG_HEIGHT + LINE_GAP};
        tag->rect = (Rect){at.x, at.y, tag->rect.width, TAG_HEIGHT};
        all = rect_union(all, tag->rect);
        at.x += tag->rect.width + LABEL_GAP;
    }
    return all;
}

/* The first tag is the nearest to what they point at. Those behind another have no pointer. */
static void add_tags_at(Labeller *labeller, Label *tags, size_t count, Rect place, TagSide side, Rect aim) {
    static const Facing facings[] = {FACING_DOWN,  FACING_DOWN, FACING_DOWN,
                                     FACING_RIGHT, FACING_LEFT, FACING_UP};
    Facing facing = facings[side];
    set_in_lines(tags, count, place.width + 0.1F);
    for (Label *tag = tags; tag < tags + count; tag++) {
        Rect own = tag->rect;
        tag->rect.x =
            side == AT_LEFT || side == ABOVE_LEFT ? rect_right(place) - rect_right(own) : place.x + own.x;
        tag->rect.y = facing == FACING_DOWN ? rect_bottom(place) - rect_bottom(own) : place.y + own.y;
        tag->facing = (side == AT_LEFT || side == AT_RIGHT ? own.x : own.y) == 0 ? facing : FACING_ANY;
        tag->aim = aim;
        labeller_add(labeller, *tag);
    }
}

/* False if there is no room. They point at `aim`; if that is only a part of a figure, from its sides. */
static bool place_tags(Labeller *labeller, Label *tags, size_t count, Rect aim, bool is_part) {
    const Figure *figure = tags->figure;
    for (size_t i = 0; i < count; i++) tags[i].rect.width = pill_width(labeller, tags[i].text);
    bool is_beside = !is_part && figure_has_tags_beside(figure);
    Rect stack = set_in_lines(tags, count, is_beside ? INFINITY : 0), places[2 * TAG_SIDES] = {0};
    stack.y = aim.y + (MIN(aim.height, 32) - stack.height) / 2;
    places[AT_LEFT] = rect_moved(stack, (Position){aim.x - POINTER_LENGTH - stack.width, 0});
    places[AT_RIGHT] = rect_moved(stack, (Position){rect_right(aim) + POINTER_LENGTH, 0});
    if (is_beside) places[AT_LEFT].width = 0;

    /* In one line, or else in several. */
    for (size_t first = 0; first <= TAG_SIDES && !is_part && !is_beside; first += TAG_SIDES) {
        Rect lines = set_in_lines(tags, count, first ? aim.width + OVERHANG : INFINITY),
             strip = figure_tag_room(figure);
        bool is_centred =
            (figure->form == FORM_NODE || lines.width > strip.width) && !figure_is_container(figure);
        float x =
            MAX(is_centred ? rect_center(figure_rect(figure, figure->body)).x - lines.width / 2 : strip.x,
                -LABEL_MARGIN);
        float y = rect_bottom(strip) - lines.height, centre = rect_center(aim).x;
        places[first + ABOVE] = rect_moved(lines, (Position){x, y});
        if (is_centred)
            places[first + ABOVE_LEFT] = rect_moved(lines, (Position){centre - lines.width - 12, y});
        if (is_centred) places[first + ABOVE_RIGHT] = rect_moved(lines, (Position){centre + 12, y});
        if (first)
            places[first + BELOW] = rect_moved(lines, (Position){x, rect_bottom(aim) + POINTER_LENGTH});
    }
    for (size_t i = 0; i < G_N_ELEMENTS(places) && count > 1 && figure->form == FORM_NODE; i++)
        if (is_at_other_figure(labeller, places[i], aim)) places[i].width = 0;
    int best = labeller_choose_place(labeller, places, G_N_ELEMENTS(places), figure);
    if (best >= 0) add_tags_at(labeller, tags, count, places[best], (TagSide)(best % TAG_SIDES), aim);
    return best >= 0;
}

/* Where there is no room for each, they share one tag. As a last resort that is cut to the room that the
 * figure has kept. */
static void join_tags(Labeller *labeller, const Label *tags, size_t count, Rect aim) {
    Scene *scene = labeller->diagram->scene;
    Label tag = *tags;
    for (size_t i = 1; i < count; i++) tag.text = format(scene, "%s, %s", tag.text, tags[i].text);
    if (place_tags(labeller, &tag, 1, aim, false)) return;
    tag.aim = tag.rect = figure_tag_room(tag.figure);
    tag.text = text_shorten(scene->ruler, diagram_font(labeller->diagram, LABEL_FONT), tag.text,
                            tag.rect.width - 4, &scene->list->arena);
    tag.facing = figure_has_tags_beside(tag.figure) ? FACING_LEFT : FACING_DOWN;
    labeller_add(labeller, tag);
}

/* Where something that has been merged into another figure is shown: a row of a grid, the middle of an edge
 * object's arrow, or the node that owns a list. */
static Rect place_of_merged(const Diagram *diagram, const Figure *figure) {
    const Figure *owner = figure->merged_into;
    const Entry *row = grid_row_of(owner, figure->object->id);
    if (row)
        return figure_rect(owner, (Rect){owner->frame.x, row->rect.y, owner->frame.width, row->rect.height});
    for (size_t i = 0; figure->form == FORM_RECORD && i < diagram->arrows->len; i++) {
        const Arrow *arrow = &g_array_index(diagram->arrows, Arrow, i);
        if (arrow->entry->via == figure || (arrow->answer && arrow->answer->via == figure))
            return rect_around(arrow->curve.points[CURVE_POINTS / 2], 2, 2);
    }
    return figure_rect(owner, owner->frame);
}

void labeller_add_tags(Labeller *labeller, const Figure *figure) {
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
        join_tags(labeller, tags, count, figure_rect(figure, figure->frame));
    }
}
