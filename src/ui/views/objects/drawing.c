/* Draws the diagram through the camera. Each figure, entry, arrow and label is a group with a lasting key, so
 * that a tag glides from node to node, and an arrow swings from its old target to its new one. */
#include "ui/views/objects/diagram.h"
#include "ui/widgets/breakpoints.h"
#include "ui/widgets/tile.h"
#include "ui/widgets/value_cell.h"

#define RADIUS 7.0F
#define OUTLINE 1.5F
#define DOT_SIZE 7.0F
#define TEXT_MARGIN 9.0F
#define SMALLEST_TEXT 4.5F /* on the screen; below that only the shapes are drawn */
#define GHOST_OPACITY 0.55F

typedef struct {
    const Diagram *diagram;
    Scene *scene;
    const Theme *theme;
    float scale;
    Position origin;
} Painter;

/* ---- Through the camera ---- */

static Position seen_at(const Painter *painter, Position at) {
    return (Position){painter->origin.x + at.x * painter->scale, painter->origin.y + at.y * painter->scale};
}

static Rect seen(const Painter *painter, Rect rect) {
    return rect_moved(rect_scale(rect, painter->scale), painter->origin);
}

static bool shows_details(const Painter *painter) {
    return diagram_font(painter->diagram, NOTE_FONT).size * painter->scale >= SMALLEST_TEXT;
}

static float line_width(const Painter *painter, float width) {
    return MAX(width * painter->scale, MIN(width, 0.9F));
}

static void paint_box(const Painter *painter, Rect rect, Style style) {
    style.radius *= painter->scale;
    style.stroke_width = line_width(painter, style.stroke_width);
    draw_box(painter->scene->list, seen(painter, rect), style);
}

/* A rule is one unit thick at any scale, so that all look alike. Its width or its height is 0. */
static void paint_rule(const Painter *painter, Rect rule, Color color) {
    Rect rect = seen(painter, rule);
    draw_box(painter->scene->list, rect_inset(rect, rule.width > 0 ? 0 : -0.5F, rule.height > 0 ? 0 : -0.5F),
             filled(color, 0));
}

static void paint_segment(const Painter *painter, Position from, Position to, Color color, float width) {
    Position ends[] = {seen_at(painter, from), seen_at(painter, to)};
    draw_line(painter->scene->list, ends, 2,
              (Style){.stroke = color, .stroke_width = line_width(painter, width)});
}

static void paint_text_as_it_is(const Painter *painter, Rect area, Align align, Font font, Color color,
                                const char *text) {
    if (!text || !shows_details(painter)) return;
    float width = measure(painter->scene, font, text);
    Rect rect = {area.x + (area.width - width) * (float)align / 2, rect_center(area).y - font.size / 2, width,
                 font.size};
    font.size *= painter->scale;
    draw_text(painter->scene->list, seen(painter, rect), text, font, color);
}

/* It has been measured to fit. */
static void paint_text(const Painter *painter, Rect area, Align align, Font font, Color color,
                       const char *text) {
    paint_text_as_it_is(painter, area, align, diagram_font(painter->diagram, font), color, text);
}

/* A triangle with its tip at `tip`, pointing away from `behind`. */
static void paint_head(const Painter *painter, Position behind, Position tip, float length, float half_width,
                       Color color) {
    float distance = MAX(position_distance(behind, tip), 0.01F);
    Position along = {(tip.x - behind.x) / distance, (tip.y - behind.y) / distance};
    Position base = position_mix(tip, behind, length / distance);
    Position corners[] = {
        seen_at(painter, tip),
        seen_at(painter, (Position){base.x - along.y * half_width, base.y + along.x * half_width}),
        seen_at(painter, (Position){base.x + along.y * half_width, base.y - along.x * half_width})};
    draw_polygon(painter->scene->list, corners, G_N_ELEMENTS(corners), color);
}

/* False, and nothing is begun, if it is out of sight. */
static bool begin(const Painter *painter, Key key, Rect rect, Layer layer) {
    if (!scene_shows(painter->scene, rect_inset(seen(painter, rect), -2, -2))) return false;
    draw_begin(painter->scene->list, (Group){.key = key, .rect = seen(painter, rect), .layer = layer});
    return true;
}

/* ---- Colours ---- */

static Color faded(const Figure *figure, Color color) {
    return figure->is_ghost ? color_fade(color, GHOST_OPACITY) : color;
}

static Color ink_of(const Painter *painter, const Figure *figure) {
    return figure->form == FORM_FOLD ? painter->theme->muted
                                     : object_tone(painter->scene, figure->object).ink;
}

static bool is_read(const Painter *painter, const Entry *entry) {
    const GArray *reads = painter->diagram->reads;
    for (size_t i = 0; reads && i < reads->len; i++) {
        Location read = g_array_index(reads, Location, i);
        if (read.kind == entry->place.kind && read.object == entry->place.object &&
            read.index == entry->place.index)
            return true;
    }
    return false;
}

static Color wash_of(const Painter *painter, const Entry *entry) {
    Color wash = painter->theme->touch.wash;
    return entry_is_written(painter->diagram, entry) ? wash
           : is_read(painter, entry)                 ? color_mix(painter->theme->panel, wash, 0.5F)
                                                     : (Color){0};
}

/* ---- Entries ---- */

static void explain_entry(const Painter *painter, const Figure *figure, const Entry *entry, Rect rect) {
    Scene *scene = painter->scene;
    const ModelObject *target = model_object(scene->model, value_object(entry->value));
    if (entry->gap_length) {
        scene_on_click(scene, rect, (Action){.kind = ACTION_UNFOLD, .subject = entry->gap_key});
        scene_help(scene, rect, _("Folded"), _("Click to see more of it. Esc folds it again."));
        return;
    }
    if (figure->object->class->is_user) offer_watch(scene, rect, entry->place);
    if (!scene_is_pointed_at(scene, rect)) return;
    const char *holder =
        format_id(scene, figure->form == FORM_GRID ? entry->place.object : figure->object->id);
    const char *name = entry->index < 0  ? format(scene, "%s.%s", holder, entry->field->name)
                       : entry->key_text ? entry->key_text
                                         : format(scene, "%s%s%s[%d]", holder, entry->field ? "." : "",
                                                  entry->field ? entry->field->name : "", entry->index);
    const char *title =
        format(scene, "%s = %s", name, keep(scene, spell_value_fully(scene->model, entry->value)));
    if (target) object_tooltip(scene, rect, target);
    if (entry->kind == ENTRY_SPARE)
        scene_help(
            scene, rect, _("Spare capacity"),
            _("The collection keeps more room than it needs, so that it seldom has to copy its array."));
    else if (entry->kind == ENTRY_SENTINEL)
        scene_help(scene, rect, title, _("A sentinel: one node that stands in for every null."));
    else if (target && library_is_value(target))
        scene_help(scene, rect, title,
                   format(scene, "%s %s", sharing_help(target), _("Press E to see what is shared.")));
    else
        scene->help_title = title;
}

static void paint_null(const Painter *painter, Rect rect, Color color) {
    Rect slash = rect_around(rect_center(rect), MIN(rect.width * 0.42F, 14), MIN(rect.height * 0.55F, 20));
    paint_segment(painter, (Position){slash.x, rect_bottom(slash)}, (Position){rect_right(slash), slash.y},
                  color, 1.3F);
}

static Color text_color(const Painter *painter, const Figure *figure, const Entry *entry) {
    const Theme *theme = painter->theme;
    if (entry_is_written(painter->diagram, entry)) return theme->touch.ink;
    if (entry->gap_length) return theme->accent.ink;
    if (entry->kind == ENTRY_NAMED && entry->target) return faded(figure, ink_of(painter, entry->target));
    bool is_flag = figure->form == FORM_NODE && !figure->has_rows && entry->value.letter == 'Z';
    if (is_flag && g_str_equal(entry->text, _("red"))) return faded(figure, theme->error.ink);
    bool is_minor = is_flag ? *entry->text == '!'
                            : entry->font.size < 13 || (entry->value.type == SLOT_REF && !entry->value.bits);
    return faded(figure, is_minor ? (is_flag ? color_fade(theme->muted, 0.6F) : theme->muted) : theme->text);
}

static void paint_contents(const Painter *painter, const Figure *figure, const Entry *entry, Rect rect) {
    Color muted = faded(figure, painter->theme->muted);
    bool is_line = figure->has_rows && !entry_is_link(entry) && !entry->gap_length;
    Rect inside = is_line ? rect_inset(rect, TEXT_MARGIN, 0) : rect;
    if (is_line) paint_text(painter, inside, ALIGN_LEFT, entry->font, muted, entry->key_text);
    if (entry->text)
        paint_text(painter, inside, is_line ? ALIGN_RIGHT : ALIGN_CENTER, entry->font,
                   text_color(painter, figure, entry), entry->text);
    else if (entry->kind == ENTRY_SENTINEL)
        paint_box(painter, rect_around(rect_center(rect), DOT_SIZE, DOT_SIZE), filled(muted, 1));
    else if (!entry->value.bits && entry->kind != ENTRY_SPARE)
        paint_null(painter, rect,
                   entry_is_written(painter->diagram, entry) ? painter->theme->touch.ink : muted);
}

/* ---- Objects and nodes ---- */

/* What parts an entry from its neighbour, or from the body. */
static void paint_divider(const Painter *painter, const Figure *figure, const Entry *entry, Color ink) {
    Rect rect = figure_rect(figure, entry->rect), own = entry->rect;
    if (figure->has_rows && !entry_is_link(entry)) return;
    Color color = entry_is_link(entry) ? ink : color_fade(ink, 0.35F);
    float y = own.y >= rect_bottom(figure->body) ? rect.y : rect_bottom(rect);
    if (own.y >= rect_bottom(figure->body) || rect_bottom(own) <= figure->body.y + 0.1F)
        paint_rule(painter, (Rect){rect.x, y, rect.width, 0}, color);
    float x = entry->facing == FACING_LEFT ? rect_right(rect) : rect.x;
    if (own.x > figure->body.x || entry->facing == FACING_LEFT)
        paint_rule(painter, (Rect){x, rect.y, 0, rect.height}, color);
}

static void paint_heading(const Painter *painter, const Figure *figure, Tone tone) {
    Rect body = figure_rect(figure, figure->body), row = cut_top(&body, TITLE_ROW);
    if (body.height > 0)
        paint_rule(painter, (Rect){row.x, body.y - 1, row.width, 0}, color_fade(tone.ink, 0.35F));
    row = rect_inset(row, TEXT_MARGIN, 0);
    paint_text(painter, row, ALIGN_LEFT, TITLE_FONT, faded(figure, painter->theme->text), figure->title);
    paint_text(painter, row, ALIGN_RIGHT, NOTE_FONT, tone.ink, figure->note);
    paint_text(painter, cut_top(&body, 32), ALIGN_CENTER, VALUE_FONT, faded(figure, painter->theme->text),
               figure->summary);
}

static void paint_value(const Painter *painter, const Figure *figure, Tone tone) {
    Rect frame = figure_rect(figure, figure->frame), rest = rect_inset(frame, 0, 3);
    paint_text(painter, cut_bottom(&rest, 15), ALIGN_CENTER, NOTE_FONT, tone.ink, figure->note);
    paint_text(painter, rest, ALIGN_CENTER, VALUE_FONT, faded(figure, painter->theme->text), figure->summary);
    scene_help(painter->scene, seen(painter, frame),
               format(painter->scene, "%s %s", figure->title, figure->note), sharing_help(figure->object));
}

static void paint_object(const Painter *painter, const Figure *figure) {
    Tone tone = object_tone(painter->scene, figure->object);
    tone.ink = faded(figure, tone.ink);
    Rect frame = figure_rect(figure, figure->frame);
    float radius =
        figure->form == FORM_NODE && figure->family->style == NODES_PLAIN && !figure->has_rows ? 15 : RADIUS;
    bool is_garbage = scene_reach(painter->scene, figure->object) == REACH_GARBAGE;
    paint_box(painter, frame,
              filled(is_garbage || !shows_details(painter) ? tone.wash : painter->theme->panel, radius));
    bool has_values = figure->has_rows;
    FOR_EACH_ENTRY(entry, figure) {
        Rect rect = figure_rect(figure, entry->rect);
        has_values |= !entry_is_link(entry);
        if (rect_is_empty(rect) || !shows_details(painter) ||
            !begin(painter, key_with(location_key(painter->scene, entry->place), 0), rect, LAYER_CARDS))
            continue;
        paint_box(painter, rect_inset(rect, 1, 1), filled(wash_of(painter, entry), radius - 2));
        paint_divider(painter, figure, entry, tone.ink);
        paint_contents(painter, figure, entry, rect);
        explain_entry(painter, figure, entry, seen(painter, rect));
        draw_end(painter->scene->list);
    }
    if (figure->has_rows) paint_heading(painter, figure, tone);
    if (figure->form == FORM_VALUE)
        paint_value(painter, figure, tone);
    else if (!has_values)
        paint_text(painter, figure_rect(figure, figure->body), ALIGN_CENTER, LABEL_FONT, tone.ink,
                   figure->note);
    paint_box(
        painter, frame,
        (Style){.stroke = tone.ink, .stroke_width = OUTLINE, .radius = radius, .is_dashed = is_garbage});
}

static void paint_fold(const Painter *painter, const Figure *fold) {
    Rect frame = figure_rect(fold, fold->frame);
    paint_box(painter, frame, dashed(painter->theme->inset, faded(fold, painter->theme->muted), RADIUS));
    paint_text(painter, frame, ALIGN_CENTER, LABEL_FONT, faded(fold, painter->theme->accent.ink),
               figure_title(painter->diagram, fold));
    scene_on_click(painter->scene, seen(painter, frame),
                   (Action){.kind = ACTION_UNFOLD, .subject = fold_key(fold->object->id)});
    scene_help(painter->scene, seen(painter, frame), _("Folded"),
               _("Click to see more of it. Esc folds it again."));
}

/* ---- Arrays and collections ---- */

static void paint_index(const Painter *painter, const Figure *figure, const Entry *entry, Rect cell,
                        bool is_above) {
    Rect room = is_above ? (Rect){cell.x + 3, cell.y - INDEX_ROOM, cell.width - 6, INDEX_ROOM}
                         : (Rect){figure_rect(figure, figure->frame).x - figure->index_width, cell.y,
                                  figure->index_width - 5, cell.height};
    const char *text = format(painter->scene, "%d", entry->index);
    paint_text_as_it_is(
        painter, room, is_above ? ALIGN_CENTER : ALIGN_RIGHT,
        fitting(painter->scene, diagram_font(painter->diagram, INDEX_FONT), 4, text, room.width),
        faded(figure, painter->theme->comment), text);
}

/* Neighbouring cells share the line between them. */
static void paint_cell_box(const Painter *painter, Rect rect, Style style) {
    Rect box = seen(painter, rect);
    style.stroke_width = 1;
    draw_box(painter->scene->list, (Rect){box.x, box.y, box.width + 1, box.height + 1}, style);
}

static void paint_cell(const Painter *painter, const Figure *figure, const Entry *entry, Color ink) {
    const Theme *theme = painter->theme;
    Rect rect = figure_rect(figure, entry->rect), key = figure_rect(figure, entry->key_rect);
    bool is_unused = entry->kind == ENTRY_SPARE || entry->kind == ENTRY_ROW || entry->gap_length;
    Color wash = wash_of(painter, entry);
    paint_cell_box(painter, rect,
                   (Style){wash.alpha  ? wash
                           : is_unused ? theme->inset
                                       : theme->panel,
                           is_unused ? color_mix(theme->panel, ink, 0.4F) : ink,
                           .is_dashed = figure->is_ghost});
    if (entry->key_text)
        paint_cell_box(painter, key, (Style){theme->inset, ink, .is_dashed = figure->is_ghost});
    paint_text(painter, key, ALIGN_CENTER, entry->font, faded(figure, theme->text), entry->key_text);
    if (shows_details(painter)) paint_contents(painter, figure, entry, rect);
    explain_entry(painter, figure, entry, seen(painter, rect));
}

static void paint_cells(const Painter *painter, const Figure *figure) {
    Color ink = faded(figure, ink_of(painter, figure));
    Rect frame = figure_rect(figure, figure->frame);
    if (!figure->entry_count) {
        paint_box(painter, frame, dashed(painter->theme->panel, ink, 0));
        paint_text(painter, frame, ALIGN_CENTER, LABEL_FONT, faded(figure, painter->theme->muted),
                   _("empty"));
    }
    float numbered = -INFINITY; /* how far a grid's columns have been */
    FOR_EACH_ENTRY(entry, figure) {
        Rect rect = figure_rect(figure, entry->rect);
        bool is_head = entry->kind == ENTRY_ROW, is_grid = figure->form == FORM_GRID;
        const ModelObject *row =
            is_head ? model_object(painter->scene->model, value_object(entry->value)) : NULL;
        if (is_head) ink = faded(figure, object_tone(painter->scene, row ? row : figure->object).ink);
        if (figure->has_indexes && !entry->gap_length && (is_head || !is_grid || rect.x > numbered))
            paint_index(painter, figure, entry,
                        is_grid && !is_head ? (Rect){rect.x, frame.y, rect.width, 0} : rect,
                        !is_head && figure->form != FORM_COLUMN);
        if (!is_head) numbered = MAX(numbered, rect.x);
        Key key =
            entry->gap_length ? entry->gap_key : key_with(location_key(painter->scene, entry->place), 0);
        if ((row && row->length) ||
            !begin(painter, key, rect_union(rect, figure_rect(figure, entry->key_rect)), LAYER_CARDS))
            continue;
        paint_cell(painter, figure, entry, ink);
        draw_end(painter->scene->list);
    }
}

static void paint_figure(const Painter *painter, Figure *figure) {
    ObjectId id = figure->object->id;
    Rect frame = figure_rect(figure, figure->frame), on_screen = seen(painter, frame);
    if (!begin(painter, figure->form == FORM_FOLD ? fold_key(id) : object_key(id), figure_extent(figure),
               LAYER_CARDS))
        return;
    figure->group = painter->scene->list->group;
    if (figure->form == FORM_FOLD) {
        paint_fold(painter, figure);
    } else {
        object_tooltip(painter->scene, on_screen, figure->object);
        scene_on_click(painter->scene, on_screen,
                       ask_action(ASK_OBJECT, id == painter->scene->view->selected ? 0 : id));
        (figure->form <= FORM_NODE ? paint_object : paint_cells)(painter, figure);
        if (shows_details(painter) && !figure->is_ghost)
            draw_reference_count(painter->scene, on_screen, figure->object);
    }
    draw_end(painter->scene->list);
}

static void paint_ring(const Painter *painter, ObjectId id, Color color) {
    const Figure *figure = diagram_find(painter->diagram, id);
    if (!figure || !figure->place) return;
    Rect ring = rect_inset(figure_rect(figure, figure->frame), -3, -3);
    if (!begin(painter, key_of("ring", id), ring, LAYER_CARDS)) return;
    paint_box(painter, ring, (Style){.stroke = color, .stroke_width = 2, .radius = RADIUS + 3});
    draw_end(painter->scene->list);
}

/* ---- Arrows ---- */

static Style arrow_style(const Painter *painter, const Arrow *arrow) {
    const Entry *entry = arrow->entry;
    if (arrow->is_former)
        return (Style){
            .stroke = color_fade(painter->theme->muted, 0.7F), .stroke_width = 1.3F, .is_dashed = true};
    if (entry_is_written(painter->diagram, entry) ||
        (arrow->answer && entry_is_written(painter->diagram, arrow->answer)))
        return (Style){.stroke = painter->theme->touch.ink, .stroke_width = 2.3F};
    Color ink = faded(arrow->from, ink_of(painter, arrow->from->is_ghost ? arrow->from : arrow->to));
    bool is_minor = entry->kind == ENTRY_BACK && entry->facing == FACING_ANY;
    return (Style){.stroke = color_fade(ink, is_minor ? 0.4F : 1), .stroke_width = is_minor ? 1.1F : 1.6F};
}

static void paint_arrow(const Painter *painter, const Arrow *arrow) {
    const float head_length = 9, head_width = 4.4F;
    const Position *way = arrow->curve.points, *end = way + CURVE_POINTS - 1;
    Rect bounds = {0};
    for (size_t i = 0; i < CURVE_POINTS; i++)
        bounds = rect_union(bounds, rect_around(way[i], head_length, head_length));
    Key key = arrow->from->form == FORM_FOLD
                  ? key_with(fold_key(arrow->from->object->id), arrow->to->object->id)
                  : key_with(location_key(painter->scene, arrow->entry->place), 1 + arrow->is_former);
    if (!begin(painter, key, bounds, LAYER_ARROWS)) return;

    /* The line ends within the head, whose tip would otherwise be blunt. */
    Position points[CURVE_POINTS], behind = *way;
    for (size_t i = 0; i < CURVE_POINTS; i++) {
        bool is_in_head = i > CURVE_POINTS / 2 && position_distance(way[i], *end) < head_length - 2;
        if (!is_in_head) behind = way[i];
        points[i] = seen_at(
            painter,
            is_in_head ? position_mix(*end, behind, 4 / MAX(position_distance(behind, *end), 4)) : way[i]);
    }
    Style style = arrow_style(painter, arrow);
    float size = style.stroke_width < OUTLINE ? 0.75F : 1;
    style.stroke_width = line_width(painter, style.stroke_width);
    draw_line(painter->scene->list, points, CURVE_POINTS, style);
    paint_head(painter, behind, *end, head_length * size, head_width * size, style.stroke);
    if (arrow->answer) paint_head(painter, way[2], *way, head_length, head_width, style.stroke);
    if (arrow->entry->facing != FACING_ANY && !arrow->is_former)
        paint_box(painter, rect_around(*way, DOT_SIZE, DOT_SIZE), filled(style.stroke, DOT_SIZE));
    draw_end(painter->scene->list);
}

/* ---- Labels ---- */

static void paint_pointer(const Painter *painter, const Label *label, Color color) {
    Rect rect = label->rect;
    Position tip = rect_center(rect), behind;
    if (label->facing == FACING_UP || label->facing == FACING_DOWN) {
        float low = MAX(rect.x, label->aim.x) + 8, high = MIN(rect_right(rect), rect_right(label->aim)) - 8;
        if (low > high + 6) return;
        tip.x = clamp(tip.x, low, high);
        behind = tip;
        tip.y =
            label->facing == FACING_UP ? rect.y - POINTER_LENGTH + 1 : rect_bottom(rect) + POINTER_LENGTH - 1;
    } else {
        behind = tip;
        tip.x = label->facing == FACING_LEFT ? rect.x - POINTER_LENGTH + 1
                                             : rect_right(rect) + POINTER_LENGTH - 1;
    }
    paint_head(painter, behind, tip, POINTER_LENGTH - 1, 4.5F, color);
}

static void explain_label(const Painter *painter, const Label *label, Rect rect) {
    Scene *scene = painter->scene;
    if (label->kind == LABEL_SWITCH)
        scene_on_click(scene, rect, (Action){.kind = ACTION_UNFOLD, .subject = label->key});
    if (!scene_is_pointed_at(scene, rect)) return;
    if (label->kind == LABEL_TITLE) object_tooltip(scene, rect, label->figure->object);
    if (label->kind == LABEL_LEGEND)
        scene_help(scene, rect, label->text,
                   _("The class of these nodes, and their fields in the order in which they are drawn."));
    if (label->kind == LABEL_MARKER || label->kind == LABEL_BOUND)
        scene_help(scene, rect, label->text, _("An int that the code uses as a position here."));
    if (label->kind == LABEL_SWITCH)
        scene_help(
            scene, rect, label->text,
            _("Switch between what this collection holds and how it is built. Key I does so for all."));
    if (label->held)
        scene_help(
            scene, rect, label->text,
            label->held->frame
                ? format(
                      scene,
                      _("A variable of %s. It holds a reference to this object, and not the object itself."),
                      keep(scene, spell_method(label->held->frame->method)))
                : _("A static field. It holds a reference to this object."));
}

static void paint_label(const Painter *painter, const Label *label) {
    const Theme *theme = painter->theme;
    const struct {
        Style pill;
        Color ink;
    } looks[] = {
        [LABEL_TAG] = {filled(theme->accent.wash, TAG_HEIGHT), theme->accent.ink},
        [LABEL_WAITING_TAG] = {bordered(theme->inset, theme->border, TAG_HEIGHT), theme->muted},
        [LABEL_STATIC_TAG] = {bordered(theme->panel, theme->accent.ink, TAG_HEIGHT), theme->accent.ink},
        [LABEL_MARKER] = {filled(theme->accent.ink, 5), theme->on_accent},
        [LABEL_BOUND] = {filled(theme->accent.wash, 5), theme->accent.ink},
        [LABEL_NOTE] = {.ink = theme->muted},
        [LABEL_WEIGHT] = {.ink = theme->text},
        [LABEL_TITLE] = {.ink = theme->muted},
        [LABEL_LEGEND] = {.ink = theme->muted},
        [LABEL_SWITCH] = {bordered(theme->panel, theme->border, 5), theme->muted},
    };
    Style pill = looks[label->kind].pill;
    if (!begin(painter, label->key, label->rect, LAYER_ARROWS)) return;
    if (pill.fill.alpha) paint_box(painter, label->rect, pill);
    if (label->facing != FACING_ANY)
        paint_pointer(painter, label, label->kind == LABEL_MARKER ? pill.fill : looks[label->kind].ink);
    bool is_small = label->kind == LABEL_NOTE || label->kind == LABEL_WEIGHT || label->kind == LABEL_SWITCH;
    paint_text(painter, label->rect, ALIGN_CENTER, is_small ? NOTE_FONT : LABEL_FONT,
               label->is_faded ? color_fade(looks[label->kind].ink, GHOST_OPACITY) : looks[label->kind].ink,
               label->text);
    explain_label(painter, label, seen(painter, label->rect));
    draw_end(painter->scene->list);
}

void diagram_draw(const Diagram *diagram, const Viewport *viewport) {
    Scene *scene = diagram->scene;
    Camera camera = viewport->camera;
    Painter painter = {diagram,
                       scene,
                       scene->theme,
                       camera.scale,
                       {viewport->area.x + camera.origin.x, viewport->area.y + camera.origin.y}};
    FOR_EACH_FIGURE(figure, diagram)
        if (figure->place) paint_figure(&painter, figure);
    /* An arrow that comes or goes rides on its figure. */
    uint32_t panel = scene->list->group;
    for (size_t i = 0; i < diagram->arrows->len; i++) {
        const Arrow *arrow = &g_array_index(diagram->arrows, Arrow, i);
        scene->list->group = arrow->from->group ? arrow->from->group : panel;
        paint_arrow(&painter, arrow);
    }
    scene->list->group = panel;
    for (size_t i = 0; i < diagram->labels->len; i++)
        paint_label(&painter, &g_array_index(diagram->labels, Label, i));
    paint_ring(&painter, scene->view->selected, scene->theme->text);
    if (scene->hovered != scene->view->selected)
        paint_ring(&painter, scene->hovered, color_fade(scene->theme->accent.ink, 0.6F));
}
