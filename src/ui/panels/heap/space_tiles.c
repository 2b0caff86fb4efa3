/* Two passes lay the tiles out: one for what the space began the collection with, and one for what has
 * settled there since. The second starts after the last object that stays. A tile keeps its width, so one
 * that slides down never lands on one that has yet to move. */
#include "ui/panels/heap/space_tiles.h"

#include "model/explain/collector.h"
#include "ui/widgets/tlabs.h"
#include "ui/widgets/value_cell.h"

#define COLUMN_GAP 4.0F
#define ROW_GAP 11.0F /* room for arrows */

enum { MOST_TILES = 500 };

typedef struct {
    Scene *scene;
    SpaceId id;
    const ModelSpace *space;
    Tiling tiling;
    Rect area;
    bool draws;
    Position pen;
    float bottom;
    size_t count;
} Flow;

static Rect place(Flow *flow, float least_width, uint64_t bytes) {
    float share = flow->tiling.byte_width * (float)bytes - COLUMN_GAP;
    float width = MIN(MAX(least_width, floorf(share)), flow->area.width),
          height = tile_height(flow->tiling.size);
    if (flow->pen.x + width > rect_right(flow->area) + 0.5F)
        flow->pen =
            (Position){flow->area.x, flow->pen.y + height +
                                         (has_arrows(flow->scene, flow->tiling.size) ? ROW_GAP : COLUMN_GAP)};
    Rect rect = {flow->pen.x, flow->pen.y, width, height};
    flow->pen.x += width + COLUMN_GAP;
    flow->bottom = MAX(flow->bottom, rect_bottom(rect));
    flow->count++;
    return rect;
}

static Rect place_object(Flow *flow, const ModelObject *object) {
    const Scene *scene = flow->scene;
    const Group *before = scene_kept_proportions(scene)
                              ? draw_list_find(scene->view->aftermath->list, object_key(object->id))
                              : NULL;
    if (before && before->rect.height > tile_height(flow->tiling.size))
        return place(flow, before->rect.width, 0);
    return place(flow, tile_least_width(flow->scene, object, flow->tiling.size), object->size);
}

static Rect place_words(Flow *flow, const char *title, const char *note, uint64_t bytes) {
    float width = measure(flow->scene, medium(11.5F), title) + 13;
    if (flow->tiling.size == TILE_FULL)
        width = MAX(measure(flow->scene, medium(13), title), measure(flow->scene, sans(12.5F), note)) + 19;
    return place(flow, ceilf(width), bytes);
}

static Style dead_style(const Theme *theme) {
    return dashed(theme->garbage.wash, color_fade(theme->garbage.ink, 0.55F), TILE_RADIUS);
}

static void zoom_on_click(const Flow *flow, Rect rect, size_t index) {
    scene_on_click(flow->scene, rect, (Action){ACTION_ZOOM_SPACE, flow->id, (int64_t)index});
}

/* ---- Tiles that are no objects ---- */

/* The words are measured with the widest figure, so that the tiles after it stay put while it changes. */
static void add_folded_block(Flow *flow, FoldedKind kind) {
    FoldedBlock block;
    if (!folded_block_find(flow->scene, flow->id, kind, &block)) return;
    bool shows_size = kind == FOLDED_RUNTIME && flow->tiling.size != TILE_FULL;
    Rect rect =
        place_words(flow, shows_size ? "JDK · 8.88 MB" : block.title, "8.88 MB", block.bytes_for_width);
    if (flow->draws) draw_folded_block(flow->scene, rect, &block);
}

static void add_dead_space(Flow *flow, Range gap, uint64_t bytes) {
    Scene *scene = flow->scene;
    const char *help = collector_texts(scene->model)->dead_space_help;
    const char *title = _("dead space"), *size = format_size(scene, bytes);
    Rect rect = place_words(flow, title, size, bytes);
    if (!flow->draws) return;
    draw_plain_tile(scene, rect, key_of("dead space", gap.start), dead_style(scene->theme), title, size);
    scene_help(scene, rect, format(scene, "%s · %s", title, size),
               help ? _(help)
                    : _("A full collection may leave garbage at the bottom of Old, up to 5 percent of it, to "
                        "save moving "
                        "all that lies above. It counts as used. Every fourth full collection leaves none."));
}

/* What the JDK's own objects do not fill of a gap between the program's. */
static void add_gap(Flow *flow, Range gap) {
    Scene *scene = flow->scene;
    bool is_free = collector_texts(scene->model)->has_free_list;
    if (gap.end <= gap.start || scene->model->heap.is_summarised ||
        (!is_free && scene_role(scene, flow->id) != ROLE_OLD))
        return;
    uint64_t runtime = ranges_overlap(flow->space->runtime_ranges, gap),
             bytes = gap.end - gap.start - runtime;
    if (bytes == 0) return;
    if (!is_free) {
        add_dead_space(flow, gap, bytes);
        return;
    }
    const char *title = runtime ? _("free, in pieces") : _("free"), *size = format_size(scene, bytes);
    Rect rect = place_words(flow, flow->tiling.size == TILE_FULL ? title : size, size, bytes);
    if (flow->draws) draw_free_tile(scene, rect, key_with(key_of("free", flow->id), gap.end), title, bytes);
}

static void add_tlab_rest(Flow *flow, const TlabEvent *tlab) {
    Scene *scene = flow->scene;
    uint64_t bytes = tlab->size - tlab_used(scene->model, tlab);
    const char *title = tlab_title(scene, tlab),
               *note = format(scene, _("%s free"), format_size(scene, bytes));
    Rect rect = place_words(flow, title, note, bytes);
    if (!flow->draws) return;
    draw_plain_tile(scene, rect, key_of("TLAB", tlab->thread),
                    dashed((Color){0}, scene->theme->eden.ink, TILE_RADIUS), title, note);
    tlab_help(scene, rect, tlab);
}

/* Adds the free ends of the TLABs from number `next` on that end by `offset`, and returns the next one. */
static size_t add_tlabs_below(Flow *flow, size_t next, uint64_t offset) {
    const GArray *tlabs = flow->scene->model->heap.tlabs;
    for (; scene_role(flow->scene, flow->id) == ROLE_EDEN && next < tlabs->len; next++) {
        const TlabEvent *tlab = &g_array_index(tlabs, TlabEvent, next);
        if (tlab->offset + tlab->size > offset) break;
        add_tlab_rest(flow, tlab);
    }
    return next;
}

/* ---- What the space began with ---- */

/* The end of the run of garbage that begins at `first`, which may be empty. */
static size_t end_of_garbage(const Flow *flow, const GPtrArray *objects, size_t first) {
    size_t end = first;
    while (flow->tiling.merges_garbage && end < objects->len &&
           scene_reach(flow->scene, objects->pdata[end]) == REACH_GARBAGE)
        end++;
    return end;
}

/* It keeps its room until the collection is over. */
static void draw_swept(const Flow *flow, Rect rect, const ModelObject *lowest, uint64_t bytes) {
    if (collector_texts(flow->scene->model)->has_free_list)
        draw_free_tile(flow->scene, rect, key_of("swept", lowest->id), _("freed"), bytes);
}

static void add_garbage(Flow *flow, const GPtrArray *objects, size_t first, size_t end) {
    Scene *scene = flow->scene;
    uint64_t bytes = 0;
    for (size_t i = first; i < end; i++) bytes += ((const ModelObject *)objects->pdata[i])->size;
    const char *count = format_count(scene, end - first), *size = format_size(scene, bytes);
    const char *title = format(scene, _("%s garbage"), count);
    const char *shown = flow->tiling.size == TILE_NUMBER ? format(scene, "%s×", count) : title;
    Rect rect = place_words(flow, shown, size, bytes);
    const ModelObject *lowest = objects->pdata[first];
    if (flow->draws && lowest->is_freed) draw_swept(flow, rect, lowest, bytes);
    if (!flow->draws || lowest->is_freed) return;
    const ModelObject *subject = model_object(scene->model, flight_subject(scene));
    size_t index = subject && subject->space == flow->id && !subject->has_moved
                       ? objects_search(objects, subject->offset, true)
                       : end;
    bool holds_subject = index >= first && index < end,
         is_swept_next = model_is_at(scene->model, EVENT_GC_SWEEP) && is_subject(scene, lowest);
    draw_plain_tile(scene, rect, key_of("garbage", lowest->id),
                    holds_subject || is_swept_next ? outlined(scene->theme->touch, TILE_RADIUS)
                                                   : dead_style(scene->theme),
                    shown, size);
    if (holds_subject) flight_depart(scene, rect, subject);
    zoom_on_click(flow, rect, first);
    scene_help(scene, rect, format(scene, "%s · %s", title, size), garbage_help());
}

static void add_resident(Flow *flow, const ModelObject *object, size_t index) {
    Scene *scene = flow->scene;
    Rect rect = place_object(flow, object);
    if (flow->draws && object->is_freed) draw_swept(flow, rect, object, object->size);
    if (!flow->draws || object->is_freed) return;
    if (scene_role(flow->scene, flow->id) == ROLE_EDEN &&
        tlab_holding(scene->model, object_origin(object).offset))
        draw_tlab_band(scene, rect, object->id);
    if (!object->has_moved) {
        draw_tile(scene, rect, object, flow->tiling.size);
        if (object->id == scene->view->selected) zoom_on_click(flow, rect, index);
    } else if (!collection_compacts(&scene->model->collecting.collection)) {
        draw_forwarding_pointer(scene, rect, object, flow->tiling.size);
    }
}

static bool stays(const Flow *flow, const ModelObject *object) {
    return !collection_compacts(&flow->scene->model->collecting.collection) ||
           !(object->is_freed || object->is_forwarded || object->has_moved);
}

/* Returns where the pen stood after the last object that stays. */
static Position add_residents(Flow *flow) {
    const GPtrArray *objects = model_space_residents(flow->space);
    Position after_staying = flow->pen;
    uint64_t top = 0;
    size_t tlab = 0;
    for (size_t i = 0; i < objects->len && flow->count <= MOST_TILES;) {
        const ModelObject *object = objects->pdata[i];
        uint64_t offset = object_origin(object).offset;
        add_gap(flow, (Range){top, offset});
        tlab = add_tlabs_below(flow, tlab, offset);
        size_t end = end_of_garbage(flow, objects, i);
        end = MAX(end, i + 1);
        if (end > i + 1)
            add_garbage(flow, objects, i, end);
        else
            add_resident(flow, object, i);
        const ModelObject *last = objects->pdata[end - 1];
        top = object_origin(last).offset + last->size;
        if (stays(flow, last)) after_staying = flow->pen;
        i = end;
    }
    uint64_t runtime_top = ranges_top(flow->space->runtime_ranges, (Range){top, UINT64_MAX});
    if (flow->count <= MOST_TILES) add_gap(flow, (Range){top, runtime_top});
    if (flow->count <= MOST_TILES && collector_texts(flow->scene->model)->has_free_list)
        add_gap(flow, (Range){runtime_top, flow->space->capacity});
    add_tlabs_below(flow, tlab, UINT64_MAX);
    return after_staying;
}

/* ---- What the collection brings ---- */

static void add_destination(Flow *flow, const GcMoveEvent *move) {
    Rect rect = place_object(flow, model_object(flow->scene->model, move->object));
    if (flow->draws) flight_arrive(flow->scene, rect);
}

static void add_settled(Flow *flow) {
    const GPtrArray *settled = flow->space->settled;
    const GcMoveEvent *move = flight_into(flow->scene, flow->id);
    for (size_t i = 0; settled && i < settled->len && flow->count <= MOST_TILES; i++) {
        /* A worker's PLAB may lie below another's. */
        if (move && !flow->scene->model->heap.region_size &&
            move->offset < ((const ModelObject *)settled->pdata[i])->offset)
            add_destination(flow, g_steal_pointer(&move));
        Rect rect = place_object(flow, settled->pdata[i]);
        if (flow->draws) draw_tile(flow->scene, rect, settled->pdata[i], flow->tiling.size);
    }
    if (move) add_destination(flow, move);
}

/* ---- What it is likely to bring ---- */

static bool is_likely_to_survive(const Model *model, const ModelObject *object) {
    return object->has_moved || object->is_marked || model_reach(model, object) != REACH_GARBAGE;
}

/* `room` is what the objects before it have left of To. */
static SpaceId likely_space(const Model *model, const ModelObject *object, uint64_t room) {
    const ModelHeap *heap = &model->heap;
    SpaceId old = shape_find(&heap->shape, ROLE_OLD);
    if (old == SPACE_RUNTIME) return model_to_space(heap);
    if (collection_compacts(&model->collecting.collection)) return old;
    if (object->has_moved) return object->space;
    return object->age < heap->limits.tenuring_threshold && object->size <= room ? model_to_space(heap) : old;
}

GPtrArray *tiles_expected(const Scene *scene, SpaceId space) {
    const Model *model = scene->model;
    const ModelHeap *heap = &model->heap;
    GPtrArray *expected = g_ptr_array_new();
    SpaceId to = model_to_space(heap);
    if (!model_pause_has_colours(model) || scene->view->is_marking ||
        (space != to && scene_role(scene, space) != ROLE_OLD))
        return expected;
    uint64_t room = heap->spaces[to].capacity - MIN(heap->spaces[to].used, heap->spaces[to].capacity);
    for (SpaceId from = 0; from < heap->shape.space_count; from++) {
        const GPtrArray *objects = model_space_residents(&heap->spaces[from]);
        for (guint i = 0; i < MIN(objects->len, MOST_OBJECTS_WITH_CARDS) && expected->len <= MOST_TILES;
             i++) {
            const ModelObject *object = objects->pdata[i];
            if (model_colour(model, object) == COLOUR_EXEMPT || !is_likely_to_survive(model, object))
                continue;
            SpaceId likely = likely_space(model, object, room);
            if (likely == to && !object->has_moved) room -= MIN(room, object->size);
            if (likely == space) g_ptr_array_add(expected, objects->pdata[i]);
        }
    }
    return expected;
}

/* ---- The whole ---- */

/* Where Old is far larger than Eden, its tiles must not take many rows. */
float tiles_byte_width(const Scene *scene, float width) {
    const ModelCollection *collecting = &scene->model->collecting;
    HeapUsage usage = scene_shows_pause(scene) ? collecting->before : model_heap_usage(&scene->model->heap);
    return width /
           (float)MAX(MAX(usage.by_role[scene_role(scene, 0)].capacity, usage.by_role[ROLE_OLD].capacity / 2),
                      1);
}

/* Counting is much cheaper than measuring. */
static bool has_too_many_tiles(const Flow *flow) {
    const GPtrArray *objects = model_space_residents(flow->space);
    size_t count = flow->space->settled ? flow->space->settled->len : 0;
    if (objects->len > MOST_OBJECTS_WITH_CARDS) return true;
    for (size_t i = 0; i < objects->len && count <= MOST_TILES; count++) {
        size_t end = end_of_garbage(flow, objects, i);
        i = MAX(end, i + 1);
    }
    return count > MOST_TILES;
}

static float lay_out(Scene *scene, SpaceId id, Tiling tiling, Rect area, bool draws) {
    Flow flow = {scene,
                 id,
                 &scene->model->heap.spaces[id],
                 tiling,
                 area,
                 draws,
                 {area.x, area.y},
                 area.y + tile_height(tiling.size),
                 0};
    if (!draws && has_too_many_tiles(&flow)) return INFINITY;
    for (FoldedKind kind = 0; kind < FOLDED_KIND_COUNT; kind++) add_folded_block(&flow, kind);
    Position start = flow.pen;
    flow.pen = add_residents(&flow);
    Flow likely = flow;
    add_settled(&flow);
    if (collection_compacts(&scene->model->collecting.collection)) {
        likely.pen = start;
        likely.count = 0;
    }
    for (guint i = 0; !draws && i < tiling.expected->len; i++)
        place_object(&likely, tiling.expected->pdata[i]);
    return MAX(flow.count, likely.count) > MOST_TILES ? INFINITY : MAX(flow.bottom, likely.bottom) - area.y;
}

float space_tiles_height(Scene *scene, SpaceId space, Tiling tiling, float width) {
    return lay_out(scene, space, tiling, (Rect){.width = width}, false);
}

void draw_space_tiles(Scene *scene, SpaceId space, Tiling tiling, Rect area) {
    lay_out(scene, space, tiling, area, true);
}
