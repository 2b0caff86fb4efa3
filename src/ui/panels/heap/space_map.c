#include "ui/panels/heap/space_map.h"

#include "ui/widgets/tile.h"
#include "ui/widgets/tlabs.h"
#include "ui/widgets/tricolour.h"
#include "ui/widgets/value_cell.h"

#define LARGEST_PITCH 18.0F
#define SMALLEST_PITCH 9.0F
#define LEGEND_HEIGHT 18.0F

enum { MOST_CELLS = 1600, SAMPLES_PER_CELL = 3, LEAST_CELL_BYTES = 8 };

/* Goes up through a list of objects in address order. */
typedef struct {
    const GPtrArray *objects; /* may be NULL */
    bool by_origin;
    size_t index, stride; /* of the first object that ends above the last offset; and how far that was from
                             the one before */
} Reader;

typedef struct {
    Scene *scene;
    SpaceId id;
    const ModelSpace *space;
    Rect area;
    float pitch;
    size_t columns, cells;
    uint64_t cell_bytes;
    Reader residents, settled;
} Map;

static Rect cell_at(const Map *map, uint64_t offset) {
    size_t cell = MIN(offset / map->cell_bytes, map->cells - 1), row = cell / map->columns;
    return (Rect){map->area.x + (float)(cell % map->columns) * map->pitch,
                  map->area.y + (float)row * map->pitch, map->pitch, map->pitch};
}

static uint64_t offset_of(const Reader *reader, size_t index) {
    const ModelObject *object = reader->objects->pdata[index];
    return reader->by_origin ? object_origin(object).offset : object->offset;
}

static bool ends_by(const Reader *reader, size_t index, uint64_t offset) {
    return offset_of(reader, index) + ((const ModelObject *)reader->objects->pdata[index])->size <= offset;
}

/* The object that covers the offset, or NULL. The samples are evenly spaced, so the search starts one more
 * stride on, and mostly ends there however long the list is. */
static const ModelObject *read_at(Reader *reader, uint64_t offset) {
    size_t count = reader->objects ? reader->objects->len : 0;
    size_t low = MIN(reader->index + reader->stride, count), high = low;
    for (size_t leap = 1; high < count && ends_by(reader, high, offset); leap *= 2) {
        low = high + 1;
        high = MIN(high + leap, count);
    }
    for (size_t leap = 1; low > reader->index && !ends_by(reader, low - 1, offset); leap *= 2) {
        high = low - 1;
        low -= MIN(leap, low - reader->index);
    }
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (ends_by(reader, middle, offset))
            low = middle + 1;
        else
            high = middle;
    }
    reader->stride = low - reader->index;
    reader->index = low;
    return low < count && offset_of(reader, low) <= offset ? reader->objects->pdata[low] : NULL;
}

static bool holds_runtime_object(const Map *map, uint64_t offset) {
    return map->space->runtime.count &&
           ranges_overlap(map->space->runtime_ranges, (Range){offset, offset + 1});
}

static Color color_at(Map *map, uint64_t offset) {
    const Model *model = map->scene->model;
    const Theme *theme = map->scene->theme;
    Tone tone = space_tone(map->scene, map->id);
    Color empty = color_mix(tone.wash, theme->panel, 0.7F);
    const ModelObject *object = read_at(&map->residents, offset);
    if (read_at(&map->settled, offset)) return tone.ink;
    if (!object && holds_runtime_object(map, offset)) return theme->runtime.ink;
    if (!object && map->space->summarised.count && offset < map->space->used)
        return color_mix(empty, tone.ink, 0.55F);
    bool is_compacting = model->collecting.is_active && collection_compacts(&model->collecting.collection);
    if (!object || object->is_freed || (is_compacting && object->has_moved)) return empty;
    if (object->has_moved) return color_mix(empty, space_tone(map->scene, object->space).ink, 0.45F);
    if (object->is_forwarded)
        return color_mix(empty, space_tone(map->scene, object->other.space).ink,
                         object->is_adjusted ? 0.8F : 0.6F);
    if (object->is_marked) return tone.ink;
    if (model_is_at(model, EVENT_GC_SWEEP) && is_subject(map->scene, object)) return theme->touch.ink;
    if (scene_reach(map->scene, object) == REACH_GARBAGE) return color_mix(empty, theme->garbage.ink, 0.4F);
    return tricolour_of(map->scene, object) == COLOUR_WHITE ? color_mix(empty, tone.ink, 0.35F) : tone.ink;
}

/* Judged by a few of its addresses, so that the cost does not grow with the number of objects. */
static Color cell_color(Map *map, uint64_t start, size_t *first_object) {
    Color color = color_at(map, start);
    *first_object = map->residents.index;
    for (int i = 1; i < SAMPLES_PER_CELL; i++)
        color = color_mix(color, color_at(map, start + map->cell_bytes * (uint64_t)i / SAMPLES_PER_CELL),
                          1.0F / (float)(i + 1));
    return color;
}

static void draw_cell(Map *map, uint64_t start) {
    Scene *scene = map->scene;
    const GPtrArray *objects = model_space_residents(map->space);
    Rect cell = cell_at(map, start);
    size_t first;
    const TlabEvent *tlab =
        scene_role(map->scene, map->id) == ROLE_EDEN ? tlab_holding(scene->model, start) : NULL;
    draw_box(
        scene->list, rect_inset(cell, 1, 1),
        bordered(cell_color(map, start, &first), color_fade(scene->theme->eden.ink, tlab ? 0.45F : 0), 2));
    if (first < objects->len)
        scene_on_click(scene, cell, (Action){ACTION_ZOOM_SPACE, map->id, (int64_t)first});
    if (!scene_is_pointed_at(scene, cell)) return;
    if (tlab) tlab_help(scene, cell, tlab);
    if (first == objects->len) return;
    draw_box(scene->list, rect_inset(cell, -1, -1), outlined((Tone){.ink = scene->theme->text}, 3));
    scene_help(scene, cell, keep(scene, spell_address(scene->model, (Address){map->id, start})),
               _("The stronger the colour, the more of what lies here is alive. Click to see it as cards."));
}

static void draw_marker(const Map *map, const ModelObject *object, bool is_next) {
    Scene *scene = map->scene;
    Rect rect = rect_inset(cell_at(map, object->offset), -1, -1);
    draw_begin(scene->list, (Group){.key = object_key(object->id), .rect = rect, .layer = LAYER_RAISED});
    draw_box(scene->list, rect, filled(color_fade(scene->theme->touch.ink, is_next ? 1 : 0), 3));
    draw_end(scene->list);
    flight_depart(scene, rect, object);
}

/* The object that moved last has an invisible marker, which is where the one before this step flies to. */
static void draw_markers(const Map *map) {
    const GPtrArray *settled = map->space->settled;
    const ModelObject *subject = model_object(map->scene->model, flight_subject(map->scene));
    const GcMoveEvent *move = flight_into(map->scene, map->id);
    if (subject && subject->space == map->id) draw_marker(map, subject, true);
    if (settled && settled->len && settled->pdata[settled->len - 1] != subject)
        draw_marker(map, settled->pdata[settled->len - 1], false);
    if (move) flight_arrive(map->scene, rect_inset(cell_at(map, move->offset), -1, -1));
}

/* Objects of the path that have no card get their ring and their arrows here. */
static void draw_path_marker(const Map *map, const ModelObject *object) {
    Scene *scene = map->scene;
    if (!object || object->space != map->id || draw_list_find(scene->list, key_of("ring", object->id)))
        return;
    Rect cell = rect_inset(cell_at(map, object->offset), 1, 1);
    draw_path_ring(scene, rect_inset(cell, -1.5F, -1.5F), object->id, 2);
    ArrowTarget target = {ports_above_and_below(rect_inset(cell, 0, -4), rect_center(cell).x), object->id};
    if (scene_shows(scene, cell)) g_array_append_val(scene->targets, target);
}

static void draw_path_markers(const Map *map) {
    const Model *model = map->scene->model;
    const Hold *hold = shown_path(map->scene);
    draw_path_marker(map, model_object(model, map->scene->view->selected));
    for (size_t i = 0; hold && i < hold->path->len; i = path_next(hold, i))
        draw_path_marker(map, model_object(model, hold_link(hold, i)->target));
}

/* A full collection empties the space as it goes, and the scale must not follow that. */
static uint64_t extent_of(const ModelSpace *space) {
    const GPtrArray *objects = model_space_residents(space);
    const ModelObject *last = objects->len ? objects->pdata[objects->len - 1] : NULL;
    return MAX(space->used, last ? object_origin(last).offset + last->size : 0);
}

static const char *describe(const Map *map) {
    Scene *scene = map->scene;
    const char *size = format_size(scene, map->cell_bytes);
    if (scene->model->heap.is_summarised)
        return format(scene, _("%s objects, %s to a cell"),
                      format_count(scene, map->space->objects->len + map->space->summarised.count), size);
    if (scene->hides_garbage && model_has_colours(scene->model))
        return format(scene, _("%s to a cell; pale is not reached"), size);
    if (scene->model->collecting.is_active) return format(scene, _("%s to a cell; grey is garbage"), size);
    return format(scene, _("%s objects, %s to a cell; grey is garbage"),
                  format_count(scene, map->space->objects->len), size);
}

void draw_space_map(Scene *scene, Rect area, SpaceId id) {
    const ModelSpace *space = &scene->model->heap.spaces[id];
    Rect legend = cut_bottom(&area, area.height >= LEGEND_HEIGHT + SMALLEST_PITCH ? LEGEND_HEIGHT : 0);
    float pitch = floorf(
        MIN(clamp(sqrtf(area.width * area.height / MOST_CELLS), SMALLEST_PITCH, LARGEST_PITCH), area.height));
    if (pitch < 1 || area.width < pitch) return;
    Map map = {scene,
               id,
               space,
               area,
               pitch,
               (size_t)(area.width / pitch),
               .cell_bytes = LEAST_CELL_BYTES,
               .residents = {model_space_residents(space), true, 0, 0},
               .settled = {space->settled, false, 0, 0}};
    map.cells = map.columns * (size_t)(area.height / pitch);
    uint64_t extent = extent_of(space);
    while (map.cells * map.cell_bytes < extent) map.cell_bytes *= 2;
    map.cell_bytes =
        MIN(map.cell_bytes, align_up(MAX(space->capacity, extent) / map.cells + 1, LEAST_CELL_BYTES));

    draw_begin(scene->list, (Group){.key = key_of("map", id), .rect = area});
    for (uint64_t start = 0; start < MIN(map.cells * map.cell_bytes, space->capacity);
         start += map.cell_bytes)
        draw_cell(&map, start);
    draw_end(scene->list);
    draw_markers(&map);
    draw_path_markers(&map);
    FoldedBlock block;
    if (legend.height > 0 && folded_block_find(scene, id, FOLDED_RUNTIME, &block)) {
        Rect label = take_right(scene, &legend, medium(12), scene->theme->runtime.ink, block.brief);
        draw_box(scene->list, rect_around(rect_center(cut_right(&legend, 6)), 9, 9),
                 filled(scene->theme->runtime.ink, 2));
        cut_right(&legend, 8);
        folded_block_help(scene, label, &block);
    }
    put_text(scene, legend, ALIGN_LEFT, sans(12), scene->theme->muted, describe(&map));
    g_array_append_val(scene->obstacles.labels, area);
}

/* ---- The same in one row ---- */

void draw_address_bar(Scene *scene, Rect bar, SpaceId id) {
    const ModelSpace *space = &scene->model->heap.spaces[id];
    Map map = {scene, id, space, .residents = {model_space_residents(space), true, 0, 0},
               .settled = {space->settled, false, 0, 0}};
    size_t count = (size_t)MAX(bar.width / 2, 1), first = 0;
    float pitch = bar.width / (float)count;
    draw_begin(scene->list, (Group){.key = key_of("address bar", id), .rect = bar});
    Color color = color_at(&map, space->capacity / (2 * count));
    for (size_t i = 1; i <= count; i++) {
        Color next = i < count ? color_at(&map, space->capacity * (2 * i + 1) / (2 * count)) : (Color){0};
        if (memcmp(&next, &color, sizeof color) == 0) continue;
        draw_box(scene->list,
                 (Rect){bar.x + (float)first * pitch, bar.y, (float)(i - first) * pitch, bar.height},
                 filled(color, 0));
        first = i;
        color = next;
    }
    draw_box(scene->list, rect_inset(bar, -1, -1),
             bordered((Color){0}, color_fade(space_tone(scene, id).ink, 0.45F), 2));
    draw_end(scene->list);
    scene_help(scene, bar, _("The whole space, to scale"),
               _("What is alive is strong in colour, garbage is grey, and what is free is pale."));
}
