#include "ui/widgets/tile.h"

#include "model/explain/collector.h"
#include "ui/widgets/tricolour.h"
#include "ui/widgets/value_cell.h"

#define LEAST_WIDTH 106.0F
#define NARROW_WIDTH 64.0F /* a tile that is drawn to scale may be narrower than its words */
#define TINY_WIDTH 29.0F
#define TALLEST_WORDS 50.0F
#define WIDEST_TITLE 175.0F
#define WIDEST_TITLE_ON_SLIDE 260.0F
#define LEAST_NOTE_ON_SLIDE 96.0F /* for a new address */
#define NOTE_FONT sans(12.5F)

enum { SUMMARY_LENGTH = 14, MOST_ARROW_SOURCES = 16, MOST_ELEMENTS_READ = 1024, FEW_OBJECTS = 8 };

float tile_height(TileSize size) {
    return size == TILE_FULL ? 44 : size == TILE_LINE ? 24 : 20;
}

static float padding_of(TileSize size) {
    return size == TILE_FULL ? 9 : size == TILE_LINE ? 6 : 4;
}

static Rect inside_of(Rect rect, TileSize size) {
    rect = rect_around(rect_center(rect), rect.width, MIN(rect.height, TALLEST_WORDS));
    if (size == TILE_NUMBER && rect.width < TINY_WIDTH) return rect_inset(rect, 2, 0);
    return rect_inset(rect, padding_of(rect.width < NARROW_WIDTH && size == TILE_FULL ? TILE_NUMBER : size),
                      size == TILE_FULL ? 4 : 0);
}

static Font title_font(TileSize size) {
    return mono_bold(size == TILE_FULL ? 13 : 11.5F);
}

static const char *title_of(Scene *scene, const ModelObject *object, TileSize size) {
    const char *number = format_id(scene, object->id);
    if (size == TILE_NUMBER) return number;
    const char *type = keep(scene, spell_object_type(object)), *nested = strrchr(type, '$');
    const char *title = format(scene, "%s %s", number, type);
    bool is_too_long = is_projected(scene) && measure(scene, title_font(size), title) > WIDEST_TITLE_ON_SLIDE;
    return is_too_long && nested ? format(scene, "%s %s", number, nested + 1) : title;
}

static float title_width(const Scene *scene, TileSize size, const char *title) {
    return MIN(measure(scene, title_font(size), title),
               is_projected(scene) ? WIDEST_TITLE_ON_SLIDE : WIDEST_TITLE);
}

float tile_least_width(Scene *scene, const ModelObject *object, TileSize size) {
    float width = title_width(scene, size, title_of(scene, object, size));
    const char *reason = size == TILE_FULL && scene_role(scene, object_origin(object).space) == ROLE_OLD
                             ? keep(scene, spell_placement(object))
                             : NULL;
    if (size == TILE_FULL && is_projected(scene) && model_pause_has_colours(scene->model))
        width = MAX(width, LEAST_NOTE_ON_SLIDE);
    if (reason) width = MAX(width, measure(scene, NOTE_FONT, reason));
    return ceilf(MAX(width + 2 * padding_of(size) + 1, size == TILE_FULL ? LEAST_WIDTH : 0));
}

/* ---- What it says ---- */

/* Within one pause. A concurrent cycle has marks of its own. */
static bool is_marking(const Scene *scene) {
    return model_pause_has_colours(scene->model) &&
           !(scene->model->collecting.collection.phases & PHASE_BIT(COPIES));
}

bool is_leaked(const Scene *scene, const ModelObject *object) {
    return object->reference_count && scene_reach(scene, object) == REACH_GARBAGE;
}

static const char *brief_address(Scene *scene, Address address) {
    bool is_only_space = scene_role(scene, address.space) == ROLE_WHOLE;
    return is_only_space ? format(scene, "%" PRIu64, address.offset)
                         : keep(scene, spell_address(scene->model, address));
}

static const char *note_on_marking(Scene *scene, const ModelObject *object) {
    if (object->is_forwarded) return format(scene, "→ %s", brief_address(scene, object->other));
    if (object->has_moved)
        return format(scene, _("at %s"), brief_address(scene, (Address){object->space, object->offset}));
    if (!object->is_marked) return tricolour_of(scene, object) == COLOUR_WHITE ? _("unmarked") : NULL;
    GcPhase phase = scene->model->collecting.phase;
    return phase == GC_PHASE_ADJUST || phase == GC_PHASE_MOVE ? _("stays") : _("marked");
}

static const char *note_on_copying(Scene *scene, const ModelObject *object) {
    const char *formula = scene->explanation->formula;
    if (flight_subject(scene) == object->id && formula) return formula;
    if (object->is_marked) return _("fits nowhere");
    bool has_aged = object->has_moved && object->placement == PLACED_SURVIVED && object->age < MAX_AGE;
    return has_aged ? format(scene, _("age %u → %u"), object->age - 1, object->age) : NULL;
}

/* What is special about its contents, if anything. */
static const char *note_on_contents(Scene *scene, const ModelObject *object) {
    if (model_class_extends(object->class, "java.lang.ref.Reference")) {
        ObjectId referent = value_object(model_field_value(object, "referent"));
        return referent ? format(scene, _("refers to %s"), format_id(scene, referent)) : _("cleared");
    }
    return format_summary(scene, object, SUMMARY_LENGTH);
}

/* What has only just come to Old has no room for the whole reason yet. */
static const char *note_on_placement(Scene *scene, const ModelObject *object, float width) {
    const char *reason = keep(scene, spell_placement(object));
    if (!reason || measure(scene, sans(10.5F), reason) <= width || !scene_shows_pause(scene)) return reason;
    return object->placement >= PLACED_OLD_ENOUGH && object->placement <= PLACED_OVERFLOW ? _("promoted")
                                                                                          : NULL;
}

static const char *note_on(Scene *scene, const ModelObject *object, float width) {
    bool is_in_pause = model_pause_has_colours(scene->model);
    const char *note = is_marking(scene) ? note_on_marking(scene, object)
                       : is_in_pause     ? note_on_copying(scene, object)
                                         : tricolour_name(scene, object);
    if (note) return note;
    Reach reach = scene_reach(scene, object);
    if (is_leaked(scene, object)) return _("leaked");
    if (reach != REACH_STRONG) return reach == REACH_WEAK ? _("weakly held") : _("garbage");
    SpaceRole role = scene_role(scene, object->space);
    if (role == ROLE_OLD) return note_on_placement(scene, object, width);
    return role == ROLE_SURVIVOR ? format(scene, _("age %u"), object->age) : NULL;
}

/* The most that fits of the note, the contents and the size, in that order. */
static const char *second_line(Scene *scene, const ModelObject *object, float width) {
    const char *parts[] = {note_on(scene, object, width), note_on_contents(scene, object),
                           format_size(scene, object->size)};
    const char *line = NULL;
    if (parts[0] && parts[0] == scene->explanation->formula) return parts[0];
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        const char *longer = line && parts[i] ? format(scene, "%s · %s", line, parts[i]) : parts[i];
        if (longer && (!line || measure(scene, NOTE_FONT, longer) <= width)) line = longer;
    }
    return line;
}

/* ---- Arrows ---- */

bool is_followed(const Scene *scene, ObjectId holder, const ModelObject *target) {
    const Event *step = &scene->model->current;
    Followed followed = model_followed(scene->model);
    if (!scene_foretells(scene)) return false;
    switch (step->type) {
    case EVENT_GC_ADJUST: return step->gc_adjust.object == holder && target->is_forwarded;
    case EVENT_GC_RELEASE: return step->gc_release.object == holder;
    case EVENT_GC_REFERENCE:
        return step->gc_reference.reference == holder && step->gc_reference.referent == target->id;
    default: return followed.holder == holder && followed.target == target->id;
    }
}

/* Where references are counted, they are what there is to see, as long as the objects are few. */
static bool shows_all_references(const Scene *scene, const ModelObject *holder) {
    return collector_texts(scene->model)->counts_references && !scene_shows_pause(scene) &&
           scene->model->heap.spaces[holder->space].objects->len <= FEW_OBJECTS;
}

static void offer_reference(Scene *scene, Rect rect, const ModelObject *holder, Value value) {
    const ModelObject *target = model_object(scene->model, value_object(value));
    if (!target) return;
    ArrowSource source = {.ports = ports_above_and_below(rect, rect_right(rect) - 14),
                          .group = object_key(holder->id),
                          .is_minor = true,
                          .holder = holder->id,
                          .target = target->id,
                          .is_prominent =
                              is_followed(scene, holder->id, target) || shows_all_references(scene, holder)};
    g_array_append_val(scene->sources, source);
}

static void offer_arrows(Scene *scene, Rect rect, const ModelObject *object) {
    if (rect.y < scene->list->clip.y || rect_bottom(rect) > rect_bottom(scene->list->clip)) return;
    ArrowTarget target = {ports_above_and_below(rect_inset(rect, 0, -2), rect.x + 16), object->id};
    g_array_append_val(scene->targets, target);
    for (uint32_t i = 0; i < object->class->fields->len; i++)
        offer_reference(scene, rect, object, model_field(object, object->class->fields->pdata[i]));
    int32_t elements = descriptor_is_reference(object->class->element) ? object->length : 0;
    guint most = scene->sources->len + MOST_ARROW_SOURCES;
    for (int32_t i = 0; i < MIN(elements, MOST_ELEMENTS_READ) && scene->sources->len < most; i++)
        offer_reference(scene, rect, object, model_element(object, i));
}

/* ---- Drawing ---- */

static void put_lines(Scene *scene, Rect rect, TileSize size, Color color, const char *title,
                      Color note_color, const char *note) {
    Rect inside = inside_of(rect, size),
         lower = cut_bottom(&inside, size == TILE_FULL ? inside.height / 2 : 0);
    bool is_cramped = rect.width < LEAST_WIDTH;
    if (size == TILE_FULL && (!is_cramped || measure(scene, sans(10.5F), note) <= lower.width))
        put_fitted(scene, lower, ALIGN_LEFT, NOTE_FONT, 10.5F, note_color, note);
    Font font =
        fitting(scene, title_font(size), is_cramped ? 10.5F : title_font(size).size, title, inside.width);
    if (!is_cramped || measure(scene, font, title) <= inside.width)
        put_text(scene, inside, ALIGN_LEFT, font, color, title);
}

/* In a part of something whose words stand in another row. */
static void put_continued(Scene *scene, Rect rect, Font font, Color color, const char *name) {
    const char *text = format(scene, "(%s)", name);
    if (measure(scene, font, text) + 4 <= rect.width) put_text(scene, rect, ALIGN_CENTER, font, color, text);
}

static const char *title_within(Scene *scene, const ModelObject *object, TileSize size, Rect rect) {
    const char *title = title_of(scene, object, size);
    bool fits = title_width(scene, size, title) <= inside_of(rect, size).width;
    return fits ? title : title_of(scene, object, TILE_NUMBER);
}

void draw_reference_count(Scene *scene, Rect rect, const ModelObject *object) {
    if (!collector_texts(scene->model)->counts_references || object_id_is_runtime(object->id)) return;
    const Theme *theme = scene->theme;
    const char *text =
        format(scene, rect.width < LEAST_WIDTH - 20 ? "%u" : _("count %u"), object->reference_count);
    Color fill = !object->reference_count   ? theme->touch.ink
                 : is_leaked(scene, object) ? theme->error.ink
                                            : space_tone(scene, object->space).ink;
    Rect edge = rect_inset(rect, rect.width < NARROW_WIDTH ? 1 : 6, -8);
    if (edge.width < measure(scene, bold(10.5F), text) && is_projected(scene)) return;
    draw_edge_tag(scene, edge, fill, text);
    scene_help(
        scene, cut_top(&edge, 14), format(scene, _("Reference count: %u"), object->reference_count),
        _("How many variables, operands, fields and elements refer to the object. What the JVM itself holds "
          "counts too, and a weak reference does not. At 0 the object is freed."));
}

/* What a pause does not collect keeps its usual look. */
static bool has_colour(const Scene *scene, const ModelObject *object) {
    MarkingColour colour = tricolour_of(scene, object);
    return colour != COLOUR_NONE && (colour != COLOUR_EXEMPT || !model_pause_has_colours(scene->model));
}

Style tile_style(const Scene *scene, const ModelObject *object, bool is_touched) {
    if (has_colour(scene, object)) return tricolour_style(scene, object, is_touched, TILE_RADIUS);
    const Theme *theme = scene->theme;
    Reach reach = scene_reach(scene, object);
    Tone tone = space_tone(scene, object->space);
    Style style = outlined((Tone){tone.ink, model_pause_has_colours(scene->model) ? tone.wash : theme->panel},
                           TILE_RADIUS);
    style.stroke_width = 1.3F;
    if (is_touched) {
        style = outlined(theme->touch, TILE_RADIUS);
        style.stroke_width = 2;
    } else if (reach == REACH_GARBAGE) {
        style = dashed(theme->garbage.wash, color_fade(theme->garbage.ink, 0.55F), TILE_RADIUS);
    } else if (reach == REACH_WEAK) {
        style = dashed(theme->panel, tone.ink, TILE_RADIUS);
    }
    return style;
}

bool is_subject(const Scene *scene, const ModelObject *object) {
    const GcSweepEvent *run = &scene->model->current.gc_sweep;
    if (model_is_at(scene->model, EVENT_GC_SWEEP))
        return scene_foretells(scene) && object->offset - run->offset < run->size;
    return scene->model->collecting.is_active ? flight_subject(scene) == object->id
                                              : scene_touches_object(scene, object->id);
}

Color tile_ink(const Scene *scene, const ModelObject *object, bool is_touched) {
    if (has_colour(scene, object))
        return tricolour_tone(scene, tricolour_of(scene, object), object->space).ink;
    return is_touched ? scene->theme->touch.ink : object_tone(scene, object).ink;
}

void draw_tile_part(Scene *scene, Rect rect, const ModelObject *object, bool is_left_behind, uint64_t part) {
    SpaceId space = is_left_behind ? object_origin(object).space : object->space;
    bool is_touched = is_subject(scene, object);
    Color ink = is_left_behind ? space_tone(scene, space).ink : tile_ink(scene, object, is_touched);
    draw_begin(scene->list, (Group){.key = key_with(key_with(key_of("tile part", object->id), space), part),
                                    .rect = rect});
    draw_box(scene->list, rect,
             is_left_behind ? dashed((Color){0}, ink, TILE_RADIUS) : tile_style(scene, object, is_touched));
    put_continued(scene, rect, mono(12), ink, format_id(scene, object->id));
    draw_end(scene->list);
    object_tooltip(scene, rect, object);
    scene_on_click(scene, rect, ask_action(ASK_OBJECT, object->id));
}

void draw_tile(Scene *scene, Rect rect, const ModelObject *object, TileSize size) {
    if (!scene_shows(scene, rect)) return;
    const Theme *theme = scene->theme;
    bool is_touched = is_subject(scene, object);
    Color ink = tile_ink(scene, object, is_touched);
    Color note_color = has_colour(scene, object)                     ? ink
                       : is_touched                                  ? theme->text
                       : scene_reach(scene, object) == REACH_GARBAGE ? ink
                                                                     : theme->muted;
    begin_object(scene, rect, object->id, is_touched);
    draw_box(scene->list, rect, tile_style(scene, object, is_touched));
    put_lines(scene, rect, size, ink, title_within(scene, object, size, rect), note_color,
              size == TILE_FULL ? second_line(scene, object, inside_of(rect, size).width) : NULL);
    if (size == TILE_FULL && rect.width >= NARROW_WIDTH && object->is_adjusted && !object->has_moved)
        draw_edge_tag(scene, rect_inset(rect, 5, -7), theme->text, _("adjusted"));
    draw_path_ring(scene, rect, object->id, TILE_RADIUS);
    object_tooltip(scene, rect, object);
    if (size == TILE_FULL) draw_reference_count(scene, rect, object);
    scene_on_click(scene, rect, ask_action(ASK_OBJECT, object->id));
    if (has_arrows(scene, size)) scene_add_card(scene, rect);
    if (has_arrows(scene, size) || is_on_path(scene, object->id)) offer_arrows(scene, rect, object);
    draw_end(scene->list);
    flight_depart(scene, rect, object);
}

void draw_forwarding_pointer(Scene *scene, Rect rect, const ModelObject *object, TileSize size) {
    Color ink = space_tone(scene, object->space).ink;
    const ModelRegion *region =
        model_region_at(&scene->model->heap, (Address){object->space, object->offset});
    const char *space = region ? format(scene, _("region %u"), region->state.index)
                               : spell_space(scene->model, object->space);
    const char *note = format(scene, _("forwarded to %s"), space);
    if (measure(scene, sans(10.5F), note) > rect.width - 2 * padding_of(size))
        note = format(scene, "→ %s", space);
    draw_begin(scene->list, (Group){.key = key_of("forwarding pointer", object->id), .rect = rect});
    draw_box(scene->list, rect, dashed((Color){0}, ink, TILE_RADIUS));
    const char *title = size == TILE_LINE
                            ? format(scene, "%s→%s", title_of(scene, object, TILE_NUMBER), space)
                            : title_within(scene, object, size, rect);
    put_lines(scene, rect, size, ink, title, scene->theme->muted, note);
    draw_end(scene->list);
    if (has_arrows(scene, size)) scene_add_card(scene, rect);
    scene_help(scene, rect, _("Forwarding pointer"),
               format(scene,
                      _("The object has been copied to %s. Its old header now holds that address, so that "
                        "other references to it can be corrected."),
                      keep(scene, spell_address(scene->model, (Address){object->space, object->offset}))));
}

void draw_plain_tile(Scene *scene, Rect rect, Key key, Style style, const char *title, const char *note) {
    bool is_full = rect.height >= tile_height(TILE_FULL);
    Rect inside = rect_inset(rect, padding_of(is_full ? TILE_FULL : TILE_LINE), is_full ? 4 : 0);
    Color ink = style.stroke;
    ink.alpha = UINT8_MAX;
    draw_begin(scene->list, (Group){.key = key, .rect = rect});
    draw_box(scene->list, rect, style);
    if (is_full) put_text(scene, cut_bottom(&inside, inside.height / 2), ALIGN_LEFT, NOTE_FONT, ink, note);
    put_text(scene, inside, ALIGN_LEFT, medium(is_full ? 13 : 11.5F), ink, title);
    draw_end(scene->list);
    if (is_full) scene_add_card(scene, rect);
}

void draw_free_tile(Scene *scene, Rect rect, Key key, const char *title, uint64_t size) {
    Color ink = scene->theme->muted;
    const char *bytes = format_size(scene, size);
    bool is_full = rect.height >= tile_height(TILE_FULL);
    draw_begin(scene->list, (Group){.key = key, .rect = rect});
    draw_box(scene->list, rect, filled(color_fade(space_tone(scene, 0).ink, 0.1F), TILE_RADIUS));
    if (!title && rect.width < 2 * WIDEST_TITLE) put_continued(scene, rect, sans(12), ink, _("free"));
    Rect inside = inside_of(rect, is_full ? TILE_FULL : TILE_LINE);
    const char *lines[] = {is_full ? title : bytes, is_full ? bytes : NULL};
    for (size_t i = 0; title && i < G_N_ELEMENTS(lines) && lines[i]; i++) {
        Rect row = row_at(inside, is_full ? inside.height / 2 : inside.height, i);
        Font font = fitting(scene, i ? NOTE_FONT : medium(12.5F), 10.5F, lines[i], row.width);
        if (measure(scene, font, lines[i]) <= row.width)
            put_text(scene, row, ALIGN_LEFT, font, ink, lines[i]);
    }
    draw_end(scene->list);
    scene_help(scene, rect, format(scene, _("%s free"), bytes), free_memory_help(scene));
}

const char *free_memory_help(const Scene *scene) {
    if (!collector_texts(scene->model)->has_free_list)
        return _("The free memory is one block, so to allocate is only to move a pointer up.");
    return _("An object has to fit into one free block, and gets the first that it fits. It must fill that "
             "exactly "
             "or leave 16 bytes, the size of a header. Blocks that touch become one.");
}

/* ---- The object that moves ---- */

#define HOP_HEIGHT 74.0F /* of the controls, for a way along one row */

enum { SAMPLES = 64 };

static Key destination_key(const Scene *scene) {
    return key_of("destination", flight_subject(scene));
}

ObjectId step_subject(const Model *model) {
    const Event *step = &model->current;
    if (model->phase != MODEL_AT_STEP) return 0;
    switch (step->type) {
    case EVENT_GC_MOVE: return step->gc_move.object;
    case EVENT_GC_MARK: return step->gc_mark.object;
    case EVENT_GC_FORWARD: return step->gc_forward.object;
    case EVENT_GC_ADJUST: return step->gc_adjust.object;
    case EVENT_GC_REFERENCE: return step->gc_reference.reference;
    case EVENT_GC_UNLOAD: return model_loader(model, step->gc_unload.loader)->object;
    default: return 0;
    }
}

ObjectId flight_subject(const Scene *scene) {
    return scene_foretells(scene) ? step_subject(scene->model) : 0;
}

const GcMoveEvent *flight_next(const Scene *scene) {
    const GcMoveEvent *move = &scene->model->current.gc_move;
    if (!scene_foretells(scene)) return NULL;
    return model_is_at(scene->model, EVENT_GC_MOVE) && move->reason != PLACED_STRANDED ? move : NULL;
}

const GcMoveEvent *flight_into(const Scene *scene, SpaceId space) {
    const GcMoveEvent *move = flight_next(scene);
    return move && move->to == space ? move : NULL;
}

void flight_depart(Scene *scene, Rect rect, const ModelObject *object) {
    if (object->id == flight_subject(scene)) scene->departure = rect;
}

void flight_arrive(Scene *scene, Rect rect) {
    scene->arrival = rect;
    scene_add_card(scene, rect);
    draw_begin(scene->list, (Group){.key = destination_key(scene), .rect = rect, .lingers = true});
    draw_box(scene->list, rect, dashed((Color){0}, scene->theme->touch.ink, MIN(6, rect.height / 4)));
    draw_end(scene->list);
}

/* It leaves and arrives upright, and hops if it stays in its row. */
static void plan_curve(Rect from, Rect to, Position curve[4]) {
    Position start = rect_center(from), end = rect_center(to);
    float drop = end.y - start.y;
    bool hops = fabsf(drop) < from.height;
    curve[0] = start;
    curve[1] = (Position){start.x, start.y + (hops ? -HOP_HEIGHT : drop * 0.8F)};
    curve[2] = (Position){end.x, end.y - (hops ? HOP_HEIGHT : drop * 0.8F)};
    curve[3] = end;
}

static void bend_way(Scene *scene, const Position curve[4]) {
    Group *group = (Group *)draw_list_find(scene->list, object_key(flight_subject(scene)));
    for (int i = 0; group && i < 2; i++) {
        Position straight = position_mix(curve[0], curve[3], (float)(i + 1) / 3);
        group->bends[i] = (Position){curve[i + 1].x - straight.x, curve[i + 1].y - straight.y};
    }
}

void draw_flight(Scene *scene) {
    Rect from = scene->departure, to = scene->arrival;
    /* What moves by less than its own width simply slides. */
    if (rect_is_empty(from) || rect_is_empty(to) || rect_overlaps(from, to)) return;
    Position curve[4], points[SAMPLES];
    plan_curve(from, to, curve);
    bend_way(scene, curve);
    size_t count = 0;
    for (int i = 0; i < SAMPLES; i++) {
        Position point = position_on_curve(curve, (float)i / (SAMPLES - 1));
        if (!rect_contains(from, point) && !rect_contains(rect_inset(to, -1, -1), point))
            points[count++] = point;
    }
    if (count < 2) return;
    Key key = key_of("path", flight_subject(scene));
    draw_begin(scene->list,
               (Group){.key = key, .rect = scene->list->clip, .lingers = true, .layer = LAYER_CARDS});
    draw_arrow(scene->list, points, count,
               (Style){.stroke = scene->theme->touch.ink, .stroke_width = 1.8F, .is_dashed = true},
               destination_key(scene));
    draw_end(scene->list);
}

/* ---- Folded blocks ---- */

bool folded_block_find(Scene *scene, SpaceId id, FoldedKind kind, FoldedBlock *block) {
    const ModelSpace *space = &scene->model->heap.spaces[id];
    bool is_runtime = kind == FOLDED_RUNTIME;
    Tally now = is_runtime ? space->runtime : space->summarised;
    uint64_t bytes = MAX(now.bytes, (is_runtime ? space->runtime_before : space->summarised_before).bytes);
    if (bytes == 0) return false;
    const char *size = format_size(scene, now.bytes);
    const char *title =
        is_runtime ? _("the JDK's own") : format(scene, _("%s more objects"), format_count(scene, now.count));
    *block = (FoldedBlock){.kind = kind,
                           .space = id,
                           .tally = now,
                           .bytes_for_width = bytes,
                           .tone = is_runtime ? scene->theme->runtime : space_tone(scene, id),
                           .title = title,
                           .size = size,
                           .brief = is_runtime ? format(scene, "JDK · %s", size) : title};
    return true;
}

void folded_block_help(Scene *scene, Rect rect, const FoldedBlock *block) {
    if (!scene_is_pointed_at(scene, rect)) return;
    if (block->kind == FOLDED_SUMMARISED) {
        scene_help(scene, rect, format(scene, "%s · %s", block->title, block->size),
                   _("The heap has more objects than --max-objects, so only those near the roots and those "
                     "that the program "
                     "comes to are shown. The table of live objects counts all of them."));
        return;
    }
    scene_help(
        scene, rect,
        format(scene, _("%s objects of the JDK · %s"), format_count(scene, block->tally.count), block->size),
        _("What the JDK has made for its own housekeeping, such as System.out, the Class objects and its "
          "caches. They take room, "
          "age and are promoted like the program's objects, among which they lie, but take no steps "
          "here."));
}

void draw_folded_block(Scene *scene, Rect rect, const FoldedBlock *block) {
    if (block->tally.count == 0) return;
    bool is_full = rect.height >= tile_height(TILE_FULL);
    draw_plain_tile(scene, rect, key_with(key_of("folded block", block->kind), block->space),
                    bordered(block->tone.wash, color_fade(block->tone.ink, 0.55F), TILE_RADIUS),
                    is_full ? block->title : block->brief, block->size);
    folded_block_help(scene, rect, block);
}
