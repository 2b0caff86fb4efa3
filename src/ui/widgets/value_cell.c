#include "ui/widgets/value_cell.h"

#include "model/debugger/origin.h"
#include "model/state/library.h"
#include "ui/widgets/breakpoints.h"
#include "ui/widgets/tricolour.h"

#define HANDLE_SIZE 15.0F

enum { SUMMARY_LENGTH = 24, HELP_SUMMARY_LENGTH = 200 };

Tone object_tone(const Scene *scene, const ModelObject *object) {
    bool is_garbage = scene_reach(scene, object) == REACH_GARBAGE;
    return is_garbage ? scene->theme->garbage : space_tone(scene, object->space);
}

void begin_object(Scene *scene, Rect rect, ObjectId id, bool is_raised) {
    Layer layer = is_raised ? LAYER_RAISED : LAYER_CARDS;
    draw_begin(scene->list,
               (Group){object_key(id), rect_inset(rect, 0, -9), .entrance = {0, 10}, .layer = layer});
}

void draw_edge_tag(Scene *scene, Rect area, Color fill, const char *text) {
    Rect edge = cut_top(&area, 14), tag = cut_right(&edge, measure(scene, bold(10.5F), text) + 12);
    if (is_projected(scene)) tag = rect_inset(tag, 0, -0.5F);
    draw_box(scene->list, tag, filled(fill, tag.height / 2));
    put_text(scene, tag, ALIGN_CENTER, bold(10.5F), scene->theme->panel, text);
}

const char *garbage_help(void) {
    return _("Objects that nothing reaches any more. They keep their room until a collection frees it. Click "
             "to see them.");
}

const char *sharing_help(const ModelObject *object) {
    if (object->is_pooled)
        return _("This String is in the pool. Every literal with this text is this very object, so == is "
                 "true for them.");
    if (library_is_cached_box(object))
        return _("Boxing a small value gives the same object from a cache each time, so == is true for such "
                 "boxes.");
    return _("An object of its own. An equal one may be another object, and then == is false. Use equals().");
}

static const char *describe_placement(const ModelObject *object) {
    if (library_is_cached_box(object)) return sharing_help(object);
    switch ((Placement)object->placement) {
    case PLACED_OLD_ENOUGH: return _("It was promoted when its age had reached the tenuring threshold.");
    case PLACED_EARLY:
        return _("It was promoted early, because many survivors had lowered the tenuring threshold.");
    case PLACED_OVERFLOW: return _("It was promoted because the survivor space had no room for it.");
    case PLACED_COMPACTED: return _("A full collection moved it here, whatever its age.");
    case PLACED_PRETENURED:
        return _("It was allocated in Old, because its size reaches PretenureSizeThreshold.");
    case PLACED_TOO_BIG: return _("It was allocated in Old, because it is bigger than all of Eden.");
    case PLACED_HALF_EDEN:
        return _("It was allocated in Old, because it takes at least half of Eden, and so much was not free "
                 "there.");
    case PLACED_EDEN_FULL:
        return _("It was allocated in Old, because no collection could make room in Eden.");
    case PLACED_HUMONGOUS: return _("It has regions to itself, because it takes more than half of one.");
    case PLACED_EVACUATED: return _("A mixed pause copied it here, to free the old region in which it lay.");
    case PLACED_STRANDED: return _("No region was free to copy it to, so its own region became old.");
    default: return "";
    }
}

static const char *describe_reach(const Scene *scene, const ModelObject *object) {
    if (tricolour_of(scene, object) != COLOUR_NONE) return tricolour_help(scene, tricolour_of(scene, object));
    if (scene->model->heap.is_summarised) return "";
    switch (scene_reach(scene, object)) {
    case REACH_GARBAGE:
        if (object->reference_count)
            return _("No root leads to it, but other garbage refers to it, so its count is not 0.");
        return _("Nothing reaches it any more, but it keeps its room until a collection frees it.");
    case REACH_WEAK: return _("Only a soft, weak or phantom reference reaches it.");
    default: return _("It can be reached from a GC root, so it is alive.");
    }
}

void object_tooltip(Scene *scene, Rect rect, const ModelObject *object) {
    if (!scene_is_pointed_at(scene, rect)) return;
    const char *summary = format_summary(scene, object, HELP_SUMMARY_LENGTH);
    const char *size = format_size(scene, object->size);
    const ModelRegion *region =
        model_region_at(&scene->model->heap, (Address){object->space, object->offset});
    const char *where =
        object->space == SPACE_RUNTIME
            ? format(scene, _("%s in the runtime region, among the JDK's own objects."), size)
        : region ? format(scene, _("%s in region %u, of %s, aged %u."), size, region->state.index,
                          spell_space(scene->model, object->space), object->age)
        : !shape_has(&scene->model->heap.shape, ROLE_SURVIVOR)
            ? format(scene, _("%s at offset %s of %s."), size, format_count(scene, object->offset),
                     spell_space(scene->model, object->space))
            : format(scene, _("%s at offset %s of %s, aged %u."), size, format_count(scene, object->offset),
                     spell_space(scene->model, object->space), object->age);
    scene->hovered = object->id;
    scene_help(scene, rect,
               format(scene, "%s %s %s", format_id(scene, object->id), keep(scene, spell_object_type(object)),
                      summary ? summary : ""),
               format(scene, "%s %s %s", where, describe_reach(scene, object), describe_placement(object)));
}

/* A cell, worked out. */
typedef struct {
    Cell cell;
    Key key;
    const char *text;
    const ModelObject *target;
    bool is_touched;
    Color color;
} Shown;

static Shown begin_cell(Scene *scene, Rect rect, Cell cell) {
    const Theme *theme = scene->theme;
    Shown shown = {cell,
                   location_key(scene, cell.place),
                   keep(scene, spell_value(cell.value)),
                   model_object(scene->model, value_object(cell.value)),
                   cell.place.kind != LOCATION_NONE && scene_touches(scene, cell.place),
                   theme->text};
    /* It has no card, so its number alone would say nothing. */
    if (shown.target && library_is_cached_box(shown.target))
        shown.text = format(scene, "→%s", format_summary(scene, shown.target, SUMMARY_LENGTH));
    if (shown.is_touched) shown.color = theme->touch.ink;
    if (shown.target) shown.color = object_tone(scene, shown.target).ink;
    if (cell.is_faded) shown.color = theme->garbage.ink;
    draw_begin(scene->list,
               (Group){.key = shown.key, .rect = rect, .value = *shown.text ? shown.text : NULL});
    return shown;
}

static void offer_arrow(Scene *scene, const Shown *shown, Rect rect, Ports ports) {
    if (!shown->target) return;
    object_tooltip(scene, rect, shown->target);
    ArrowSource source = {ports,
                          shown->key,
                          shown->cell.is_minor,
                          shown->cell.holder,
                          shown->target->id,
                          shown->cell.is_in_top_frame,
                          shown->is_touched || scene_is_pointed_at(scene, rect),
                          path_begins_at(scene, scene->thread, shown->cell.place)};
    Rect clip = scene->list->clip;
    float y = ports.right.edge.y;
    if (y >= clip.y && y <= rect_bottom(clip)) g_array_append_val(scene->sources, source);
}

/* A reference has a dot as well, which selects its target instead. */
static void offer_clicks(Scene *scene, const Shown *shown, Rect rect, Position dot) {
    Location place = shown->cell.place;
    bool is_pointed_at = scene_is_pointed_at(scene, rect);
    if (place.kind != LOCATION_NONE && shown->cell.value.type != SLOT_UNSET) {
        scene_on_click(scene, rect, ask_origin((Spot){place, scene->thread ? scene->thread->id : 0}));
        if (is_pointed_at)
            draw_box(scene->list, rect,
                     (Style){.stroke = scene->theme->accent.ink, .stroke_width = 1, .radius = 5});
        if (is_pointed_at && !shown->target && place.kind != LOCATION_ELEMENT)
            scene_help(scene, rect, shown->text,
                       place_can_be_watched(place)
                           ? _("Click to go to the step that put this value here. Right-click to watch it.")
                           : _("Click to go to the step that put this value here."));
    }
    offer_watch(scene, rect, place);
    Rect handle = rect_around(dot, HANDLE_SIZE, HANDLE_SIZE);
    if (!shown->target) return;
    scene_on_click(scene, handle, ask_action(ASK_OBJECT, shown->target->id));
    if (!is_pointed_at && !scene_is_pointed_at(scene, handle)) return;
    object_tooltip(scene, handle, shown->target);
    float size = scene_is_pointed_at(scene, handle) ? 12 : 9;
    draw_box(scene->list, rect_around(dot, size, size), filled(shown->color, size / 2));
}

static Ports side_ports(Rect rect) {
    float y = rect_center(rect).y, right = rect_right(rect);
    return (Ports){{{rect.x, y}, {rect.x - 5.5F, y}}, {{right, y}, {right + 5.5F, y}}};
}

static const char *words_for(Scene *scene, const ModelObject *target) {
    return target && library_is_cached_box(target) ? _("cached")
                                                   : format_summary(scene, target, SUMMARY_LENGTH);
}

/* Where no arrow can tell what a reference leads to, a few words do. */
static const char *with_target(Scene *scene, const Shown *shown, Font font, float width) {
    if (!shown->target) return shown->text;
    const char *words = words_for(scene, shown->target);
    bool has_card =
        view_heap_look(scene->view->kind) == HEAP_AS_CARDS && !object_id_is_runtime(shown->target->id);
    if (!words && !has_card) words = keep(scene, spell_object_type(shown->target));
    const char *both = words ? format(scene, "%s %s", shown->text, words) : shown->text;
    font.size -= 2;
    return measure(scene, font, both) <= width ? both : shown->text;
}

void draw_slot(Scene *scene, Rect rect, Cell cell, float font_size, bool opens_right) {
    const Theme *theme = scene->theme;
    Shown shown = begin_cell(scene, rect, cell);
    Style style = cell.value.type == SLOT_UNSET
                      ? dashed((Color){0}, color_mix(theme->border, theme->muted, 0.2F), 6)
                      : bordered(theme->panel, theme->border, 6);
    draw_box(scene->list, rect, shown.is_touched ? outlined(theme->touch, 6) : style);
    Rect inside = rect_inset(rect, 4, 0);
    const char *text = with_target(scene, &shown, mono(font_size), inside.width - 4);
    put_fitted(scene, inside, ALIGN_CENTER, mono(font_size), 10.5F, shown.color, text);
    float x = rect_right(rect) - 11;
    Port port = opens_right ? side_ports(rect).right : (Port){{x, rect.y}, {x, rect.y - 5.5F}};
    offer_arrow(scene, &shown, rect, (Ports){port, port});
    offer_clicks(scene, &shown, rect, (Position){rect_right(rect) - 3, rect_center(rect).y});
    scene_add_card(scene, rect);
    draw_end(scene->list);
}

void draw_field(Scene *scene, Rect row, const char *name, Cell cell, float margin) {
    const Theme *theme = scene->theme;
    Font font = mono(row_text_size(row));
    Shown shown = begin_cell(scene, row, cell);
    if (shown.is_touched) draw_box(scene->list, rect_inset(row, -4, 0), filled(theme->touch.wash, 4));
    Rect rest = row;
    /* A long value may take room from the name, but not all of it. */
    cut_left(&rest, MIN(measure(scene, font, name) + 8, row.width * 0.35F));
    Rect value = put_fitted(scene, rest, ALIGN_RIGHT, font, 10.5F, shown.color, shown.text);
    rest = (Rect){row.x, row.y, MAX(0, value.x - row.x - 6), row.height};
    take_left(scene, &rest, font, cell.is_faded ? theme->garbage.ink : theme->muted, name);
    const char *summary = words_for(scene, shown.target);
    if (summary && rest.width >= MIN(is_projected(scene) ? INFINITY : 45, measure(scene, font, summary)))
        put_text(scene, rest, ALIGN_RIGHT, font, cell.is_faded ? theme->garbage.ink : theme->text, summary);
    offer_arrow(scene, &shown, rect_inset(value, -4, 0), side_ports(rect_inset(row, -margin, 0)));
    offer_clicks(scene, &shown, rect_inset(value, -4, 0),
                 (Position){rect_right(row) + MAX(margin, 6), rect_center(row).y});
    draw_end(scene->list);
}

void draw_element(Scene *scene, Rect rect, Cell cell) {
    Shown shown = begin_cell(scene, rect, cell);
    draw_box(scene->list, rect_inset(rect, 1, 1),
             filled(shown.is_touched ? scene->theme->touch.wash : scene->theme->inset, 3));
    put_text(scene, rect, ALIGN_CENTER, mono(FIELD_FONT_SIZE), shown.color, shown.text);
    scene_help(scene, rect, format(scene, "[%u] = %s", cell.place.index, shown.text),
               _("An array's elements lie side by side, after its header and its length."));
    offer_clicks(scene, &shown, rect, rect_center(rect));
    draw_end(scene->list);
}

/* ---- The path from a root ---- */

enum { DRAWN_AT_EACH_END = 8 };

const Hold *shown_path(const Scene *scene) {
    const Hold *hold = scene->view->selected && !scene->view->is_finding_path
                           ? model_hold(scene->model, scene->view->selected)
                           : NULL;
    return hold && hold->path->len ? hold : NULL;
}

size_t path_next(const Hold *hold, size_t index) {
    return index + 1 == DRAWN_AT_EACH_END ? MAX(hold->path->len, 2 * DRAWN_AT_EACH_END) - DRAWN_AT_EACH_END
                                          : index + 1;
}

bool is_on_path(const Scene *scene, ObjectId id) {
    const Hold *hold = shown_path(scene);
    for (size_t i = 0; hold && i < hold->path->len; i = path_next(hold, i))
        if (hold_link(hold, i)->target == id) return true;
    return false;
}

bool path_begins_at(const Scene *scene, const ModelThread *thread, Location place) {
    const Hold *hold = shown_path(scene);
    const Link *root = hold ? hold_link(hold, 0) : NULL;
    if (!root) return false;
    if (root->kind == LINK_STATIC)
        return place.kind == LOCATION_STATIC && place.class_id == root->field->owner->id &&
               place.index == root->field->offset;
    if (root->kind > LINK_LIBRARY_FRAME || !thread || thread->id != root->thread ||
        place.depth != root->depth)
        return false;
    return place.kind == (root->kind == LINK_OPERAND ? LOCATION_OPERAND : LOCATION_LOCAL) &&
           place.index == root->index;
}

void draw_path_ring(Scene *scene, Rect rect, ObjectId id, float radius) {
    bool is_selected = id == scene->view->selected;
    if (!is_selected && !is_on_path(scene, id)) return;
    Style ring = {.stroke = scene->theme->text, .stroke_width = is_selected ? 3 : 1.8F, .radius = radius};
    draw_begin(scene->list, (Group){.key = key_of("ring", id), .rect = rect_inset(rect, -2, -2)});
    draw_box(scene->list, rect_inset(rect, -0.5F, -0.5F), ring);
    draw_end(scene->list);
}
