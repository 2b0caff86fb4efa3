#include "ui/panels/space_contents.h"

#include "model/reachability.h"
#include "ui/panels/object_card.h"
#include "ui/panels/space_map.h"

#define COLUMN_GAP 24.0F /* room for arrows */
#define ROW_GAP 12.0F
#define LEAST_CARD_WIDTH 142.0F
#define PAGER_HEIGHT 28.0F
#define MAP_HEIGHT 34.0F

enum { MOST_SCANNED = 20000, MOST_TILES = 240, MOST_CARDS = 80, MOST_COLUMNS = 32 };

/* An object that may get a tile. */
typedef struct {
    const ModelObject *object;
    size_t index; /* in the space */
    bool is_garbage, is_in_focus;
    float card_height; /* 0 until it is needed */
} Occupant;

struct SpaceContents {
    Scene *scene;
    SpaceId space;
    const GPtrArray *objects;
    float width;
    bool is_crowded;   /* there are more than `occupants` holds */
    GArray *occupants; /* all but the garbage beyond MOST_TILES, in address order */
    GArray *in_focus;  /* the occupants that are shown beside a map */
    size_t garbage_count, first_garbage;
    uint64_t garbage_bytes;
    bool has_unlisted_garbage;
};

/* Each tile goes under the shortest column, so a new object never moves an older one. */
typedef struct {
    Rect area;
    size_t count;
    float width, gap, row_gap;
    float heights[MOST_COLUMNS];
} Columns;

static Columns columns_in(Rect area, Shape shape) {
    float least = shape == SHAPE_CHIP ? 84 : LEAST_CARD_WIDTH, gap = shape == SHAPE_CHIP ? 8 : COLUMN_GAP;
    float count = clamp(floorf((area.width + gap) / (least + gap)), 1, MOST_COLUMNS);
    return (Columns){area,
                     (size_t)count,
                     floorf((area.width + gap) / count - gap),
                     gap,
                     shape == SHAPE_CHIP ? 10 : ROW_GAP,
                     {0}};
}

static Rect columns_place(Columns *columns, float height) {
    size_t shortest = 0;
    for (size_t i = 1; i < columns->count; i++)
        if (columns->heights[i] < columns->heights[shortest]) shortest = i;
    Rect rect = {columns->area.x + (float)shortest * (columns->width + columns->gap),
                 columns->area.y + columns->heights[shortest], columns->width, height};
    columns->heights[shortest] += height + columns->row_gap;
    return rect;
}

/* ---- Which objects ---- */

/* The objects that the user or the step is concerned with, the most important first. */
static GArray *list_focus(const Scene *scene) {
    GArray *ids = g_array_new(false, false, sizeof(ObjectId));
    const GArray *touched = scene->explanation->touched;
    const ModelFrame *frame = scene->frame;
    g_array_append_val(ids, scene->view->selected);
    for (size_t i = 0; i < touched->len; i++)
        g_array_append_val(ids, g_array_index(touched, Place, i).object);
    for (uint32_t i = 0; frame && i < MIN(frame->local_count + frame->operand_count, MOST_CARDS); i++) {
        ObjectId id = value_object(i < frame->local_count ? model_local(frame, i)
                                                          : model_operand(frame, i - frame->local_count));
        g_array_append_val(ids, id);
    }
    return ids;
}

static bool is_listed(const GArray *ids, size_t count, ObjectId id) {
    for (size_t i = 0; i < count; i++)
        if (g_array_index(ids, ObjectId, i) == id) return true;
    return false;
}

/* A part hides in its owner, except from a collection, which moves each on its own. */
static bool is_folded_away(const Scene *scene, const ModelObject *object, bool is_garbage) {
    const ModelObject *owner = model_object(scene->model, model_owner(scene->model, object));
    if (!owner || owner->space != object->space || object_is_open(scene, owner)) return false;
    return is_garbage || !scene->model->collecting.is_active;
}

static void scan_objects(SpaceContents *contents, const GArray *focus) {
    const Scene *scene = contents->scene;
    size_t listed_garbage = 0;
    for (size_t i = 0; i < contents->objects->len && !contents->is_crowded; i++) {
        const ModelObject *object = contents->objects->pdata[i];
        Occupant occupant = {object, i, model_reach(scene->model, object) == REACH_GARBAGE, false, 0};
        if (occupant.is_garbage) {
            if (contents->garbage_count++ == 0) contents->first_garbage = i;
            contents->garbage_bytes += object->size;
            contents->has_unlisted_garbage = listed_garbage >= MOST_TILES;
            if (contents->has_unlisted_garbage) continue;
        }
        occupant.is_in_focus = is_listed(focus, focus->len, object->id) || object_is_open(scene, object);
        if (!occupant.is_in_focus && is_folded_away(scene, object, occupant.is_garbage)) continue;
        listed_garbage += occupant.is_garbage;
        g_array_append_val(contents->occupants, occupant);
        contents->is_crowded = contents->occupants->len - listed_garbage > MOST_TILES;
    }
}

SpaceContents *space_contents_new(Scene *scene, SpaceId space, float width) {
    const GPtrArray *objects = scene->model->heap.spaces[space].objects;
    SpaceContents *contents = g_new(SpaceContents, 1);
    *contents = (SpaceContents){.scene = scene,
                                .space = space,
                                .objects = objects,
                                .width = width,
                                .is_crowded = objects->len > MOST_SCANNED,
                                .occupants = g_array_new(false, false, sizeof(Occupant)),
                                .in_focus = g_array_new(false, false, sizeof(Occupant))};
    g_autoptr(GArray) focus = list_focus(scene);
    scan_objects(contents, focus);
    size_t most = columns_in((Rect){.width = width}, SHAPE_CARD).count;
    for (size_t i = 0; i < focus->len && contents->in_focus->len < most; i++) {
        Occupant occupant = {.object = model_object(scene->model, g_array_index(focus, ObjectId, i)),
                             .is_in_focus = true};
        if (occupant.object && occupant.object->space == space && !is_listed(focus, i, occupant.object->id))
            g_array_append_val(contents->in_focus, occupant);
    }
    return contents;
}

void space_contents_free(SpaceContents *contents) {
    g_array_unref(contents->occupants);
    g_array_unref(contents->in_focus);
    g_free(contents);
}

/* ---- Tiles ---- */

static Action zoom_action(const SpaceContents *contents, int64_t first) {
    return (Action){ACTION_ZOOM_SPACE, contents->space, first};
}

static void draw_pile(const SpaceContents *contents, Rect rect) {
    Scene *scene = contents->scene;
    Tone tone = scene->theme->garbage;
    const char *count = format_count(scene, contents->garbage_count),
               *size = keep(scene, spell_size(contents->garbage_bytes));
    const char *text = format(scene, _("%s garbage · %s"), count, size);
    if (measure(scene, medium(12), text) > rect.width - 8) text = format(scene, _("%s garbage"), count);
    draw_begin(scene->list, (Group){.key = key_of("garbage", contents->space), .rect = rect});
    draw_box(scene->list, rect, dashed(tone.wash, tone.ink, 7));
    put_text(scene, rect_inset(rect, 4, 0), ALIGN_CENTER, medium(12), tone.ink, text);
    draw_end(scene->list);
    scene_add_card(scene, rect);
    scene_on_click(scene, rect, zoom_action(contents, (int64_t)contents->first_garbage));
    scene_help(scene, rect, text,
               _("Objects that nothing reaches any more. They keep their room until a collection frees it. "
                 "Click to see them."));
}

static Shape shape_of(const Occupant *occupant, Detail detail) {
    if (detail == DETAIL_CHIPS) return SHAPE_CHIP;
    if (detail == DETAIL_CARDS || occupant->is_in_focus) return SHAPE_CARD;
    return occupant->is_garbage || detail == DETAIL_BLOCKS ? SHAPE_BLOCK : SHAPE_CARD;
}

static float height_of(const SpaceContents *contents, Occupant *occupant, Shape shape, float width) {
    if (shape != SHAPE_CARD) return shape == SHAPE_CHIP ? 21 : BLOCK_HEIGHT;
    if (occupant->card_height == 0)
        occupant->card_height = object_card_height(contents->scene, occupant->object, width);
    return occupant->card_height;
}

/* Lays the tiles out, and draws them if asked to. Returns the height that they take. */
static float arrange(SpaceContents *contents, Rect area, Detail detail, bool draws) {
    Columns columns = columns_in(area, detail == DETAIL_CHIPS ? SHAPE_CHIP : SHAPE_CARD);
    bool piles = detail >= DETAIL_PILED_GARBAGE && contents->garbage_count > 1;
    float bottom = area.y;
    if (piles) {
        Rect rect = columns_place(&columns, detail == DETAIL_CHIPS ? 21 : BLOCK_HEIGHT);
        if (draws) draw_pile(contents, rect);
        bottom = rect_bottom(rect);
    }
    for (size_t i = 0; i < contents->occupants->len; i++) {
        Occupant *occupant = &g_array_index(contents->occupants, Occupant, i);
        if (piles && occupant->is_garbage && !occupant->is_in_focus) continue;
        Shape shape = shape_of(occupant, detail);
        Rect rect = columns_place(&columns, height_of(contents, occupant, shape, columns.width));
        bottom = MAX(bottom, rect_bottom(rect));
        if (!draws) continue;
        draw_object(contents->scene, rect, occupant->object, contents->space, shape);
        if (shape == SHAPE_CHIP)
            scene_on_click(contents->scene, rect, zoom_action(contents, (int64_t)occupant->index));
    }
    return bottom - area.y;
}

/* ---- The map, and zooming into it ---- */

static void draw_map_with_focus(SpaceContents *contents, Rect area) {
    Columns columns = columns_in(area, SHAPE_CARD);
    float taken = 0;
    for (size_t i = 0; i < contents->in_focus->len; i++) {
        Occupant *occupant = &g_array_index(contents->in_focus, Occupant, i);
        bool has_room = height_of(contents, occupant, SHAPE_CARD, columns.width) + MAP_HEIGHT <= area.height;
        Shape shape = has_room ? SHAPE_CARD : SHAPE_BLOCK;
        Rect rect = columns_place(&columns, height_of(contents, occupant, shape, columns.width));
        draw_object(contents->scene, rect, occupant->object, contents->space, shape);
        taken = MAX(taken, rect.height + 8);
    }
    cut_top(&area, taken);
    draw_space_map(contents->scene, area, contents->space);
}

static void draw_pager(SpaceContents *contents, Rect row, size_t first, size_t end) {
    Scene *scene = contents->scene;
    size_t count = contents->objects->len, page = MAX(end - first, 1);
    const struct {
        const char *label;
        int64_t first;
        bool is_possible;
    } buttons[] = {{_("Zoom out"), -1, true},
                   {"›", (int64_t)end, end < count},
                   {"‹", (int64_t)(first - MIN(first, page)), first > 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(buttons); i++) {
        button(scene, cut_right(&row, measure(scene, medium(12.5F), buttons[i].label) + 18), buttons[i].label,
               buttons[i].is_possible ? BUTTON_PLAIN : BUTTON_DISABLED,
               zoom_action(contents, buttons[i].first));
        cut_right(&row, 4);
    }
    put_text(scene, row, ALIGN_LEFT, sans(12.5F), scene->theme->muted,
             format(scene, _("objects %s to %s of %s"), format_count(scene, first + 1),
                    format_count(scene, end), format_count(scene, count)));
}

/* A page of cards with nothing folded away, from the object that was zoomed in on. */
static void draw_zoomed(SpaceContents *contents, Rect area) {
    Scene *scene = contents->scene;
    Rect pager = cut_bottom(&area, PAGER_HEIGHT);
    Columns columns = columns_in(area, SHAPE_CARD);
    size_t count = contents->objects->len,
           first = MIN(scene->view->space_zooms[contents->space].first, count - 1), end = first;
    for (; end < count; end++) {
        const ModelObject *object = contents->objects->pdata[end];
        float height = object_card_height(scene, object, columns.width);
        Shape shape = height <= area.height ? SHAPE_CARD : SHAPE_BLOCK;
        Rect rect = columns_place(&columns, shape == SHAPE_CARD ? height : BLOCK_HEIGHT);
        if (rect_bottom(rect) > rect_bottom(area)) break;
        draw_object(scene, rect, object, contents->space, shape);
    }
    cut_top(&pager, 6);
    draw_pager(contents, pager, first, end);
    scene->picture->spaces[contents->space] = (Extent){rect_intersect(area, scene->list->clip), (float)first,
                                                       (float)(count - 1), (float)columns.count};
}

static bool is_zoomed(const SpaceContents *contents) {
    return contents->objects->len > 0 && contents->scene->view->space_zooms[contents->space].is_zoomed;
}

float space_contents_height(SpaceContents *contents, Detail detail) {
    if (contents->objects->len == 0) return 0;
    if (is_zoomed(contents)) return PAGER_HEIGHT + (detail == DETAIL_MAP ? 110 : 240);
    if (detail == DETAIL_MAP) return contents->in_focus->len ? MAP_HEIGHT + BLOCK_HEIGHT : MAP_HEIGHT - 8;
    bool is_too_many = detail < DETAIL_PILED_GARBAGE &&
                       (contents->has_unlisted_garbage || contents->occupants->len > MOST_CARDS);
    if (contents->is_crowded || is_too_many) return INFINITY;
    return arrange(contents, (Rect){.width = contents->width}, detail, false);
}

void space_contents_draw(SpaceContents *contents, Rect area, Detail detail) {
    if (is_zoomed(contents))
        draw_zoomed(contents, area);
    else if (detail == DETAIL_MAP)
        draw_map_with_focus(contents, area);
    else
        arrange(contents, area, detail, true);
}
