#include "ui/panels/heap/space_scale.h"

#include "model/explain/textbook.h"
#include "ui/widgets/tile.h"

#define RULER_WIDTH 42.0F
#define TILE_GAP 3.0F
#define LEAST_NAMED_WIDTH 30.0F
#define MOST_BYTE_WIDTH 7.0F

enum { MOST_OBJECTS = 500, LEAST_ROW_BYTES = 32, MOST_ROWS = 256 };

typedef struct {
    Scene *scene;
    SpaceId id;
    Rect area; /* of the tiles */
    TileSize size;
    float pitch;
    uint64_t row_bytes, rows, end;
    uint64_t starts[MOST_ROWS + 1]; /* of each row, and of what follows the last */
} Strip;

/* ---- Where rows end ---- */

static bool keeps_tiles_whole(const Scene *scene) {
    return scene->view->is_film && !collector_texts(scene->model)->has_free_list;
}

static uint64_t end_before(const Strip *strip, uint64_t end, uint64_t offset, uint64_t size) {
    return offset < end && end < offset + size && size <= strip->row_bytes ? offset : end;
}

/* For the objects where the collection has found them; or with `is_after`, where it has put them. */
static void break_rows(Strip *strip, SpaceId id, bool is_after) {
    const Model *model = strip->scene->model;
    const ModelSpace *space = &model->heap.spaces[id];
    const GPtrArray *objects = is_after ? space->objects : model_space_residents(space);
    const GcMoveEvent *move = is_after ? flight_into(strip->scene, id) : NULL;
    for (uint64_t row = 0; row < strip->rows; row++) {
        uint64_t full = strip->starts[row] + strip->row_bytes, end = full;
        for (guint i = 0; i < objects->len && keeps_tiles_whole(strip->scene); i++) {
            const ModelObject *object = objects->pdata[i];
            if (!is_after || (!object->is_freed && object->space == id))
                end =
                    MIN(end, end_before(strip, full, is_after ? object->offset : object_origin(object).offset,
                                        object->size));
        }
        if (move && keeps_tiles_whole(strip->scene))
            end = MIN(end, end_before(strip, full, move->offset, model_object(model, move->object)->size));
        strip->starts[row + 1] = end;
    }
    strip->end = MIN(strip->starts[strip->rows], space->capacity);
}

static uint64_t row_of(const Strip *strip, uint64_t offset) {
    uint64_t row = 0;
    while (row + 1 < strip->rows && strip->starts[row + 1] <= offset) row++;
    return row;
}

/* ---- The scale ---- */

/* How far up the heap has been used. It does not shrink with a collection, or the scale would change then. */
static uint64_t extent_of(const Model *model, const GPtrArray *objects) {
    const ModelObject *last = objects->len ? objects->pdata[objects->len - 1] : NULL;
    uint64_t extent = last ? object_origin(last).offset + last->size : 0;
    extent = MAX(extent, ranges_top(model->heap.spaces[0].runtime_ranges, (Range){0, UINT64_MAX}));
    for (guint i = 0; i < model->timeline.collections->len; i++)
        extent =
            MAX(extent,
                heap_usage_total(&g_array_index(model->timeline.collections, CollectedEvent, i).before).used);
    return extent;
}

static float width_of(const Strip *strip, uint64_t bytes) {
    return strip->area.width * (float)bytes / (float)strip->row_bytes;
}

static bool can_name_most(const Strip *strip, const GPtrArray *objects) {
    size_t named = 0;
    for (guint i = 0; i < objects->len; i++)
        named += width_of(strip, ((const ModelObject *)objects->pdata[i])->size) >= LEAST_NAMED_WIDTH;
    return 2 * named + 1 >= objects->len;
}

static bool holds_all(Strip *strip, SpaceId id, uint64_t extent) {
    const GPtrArray *objects = model_space_residents(&strip->scene->model->heap.spaces[id]);
    for (guint i = 0; i < objects->len && keeps_tiles_whole(strip->scene); i++)
        if (3 * (uint64_t)((const ModelObject *)objects->pdata[i])->size > 2 * strip->row_bytes) return false;
    if (strip->rows * strip->row_bytes < extent || width_of(strip, 1) > MOST_BYTE_WIDTH) return false;
    break_rows(strip, id, false);
    return strip->starts[strip->rows] >= extent;
}

/* Both semispaces get the scale of the one that is in use. A row has a round number of bytes. */
static bool choose_scale(Strip *strip, TileSize size) {
    const Model *model = strip->scene->model;
    SpaceId id = shape_has(&model->heap.shape, ROLE_SEMISPACE) ? model_from_space(&model->heap) : 0;
    const ModelSpace *space = &model->heap.spaces[id];
    const GPtrArray *objects = model_space_residents(space);
    float gap = size == TILE_FULL ? 12 : 4;
    uint64_t extent = extent_of(model, objects);
    strip->rows = MIN((uint64_t)((strip->area.height + gap) / (tile_height(size) + gap)), MOST_ROWS);
    bool has_moving_runtime =
        space->runtime.count + space->runtime_before.count && !collector_texts(model)->has_free_list;
    if (strip->rows == 0 || objects->len > MOST_OBJECTS || model->heap.is_summarised || has_moving_runtime)
        return false;
    const Proportions *kept = scene_kept_proportions(strip->scene);
    strip->row_bytes = LEAST_ROW_BYTES;
    for (bool is_power = true; !holds_all(strip, id, extent); is_power = !is_power)
        strip->row_bytes += strip->row_bytes / (is_power ? 2 : 3);
    if (kept && kept->row_bytes) strip->row_bytes = kept->row_bytes;
    uint64_t needed = (space->capacity + strip->row_bytes - 1) / strip->row_bytes;
    strip->rows = MIN(strip->rows, keeps_tiles_whole(strip->scene) ? needed + needed / 2 + 1 : needed);
    strip->size = size;
    strip->pitch =
        floorf(MIN((strip->area.height + gap) / (float)MAX(strip->rows, 1), tile_height(size) + 2 * gap));
    return can_name_most(strip, objects) || (kept && kept->row_bytes);
}

/* ---- Pieces: the parts of a range that lie in one row each ---- */

static Range piece_at(const Strip *strip, Range range, uint64_t start) {
    return (Range){start, MIN(MIN(range.end, strip->end), strip->starts[row_of(strip, start) + 1])};
}

/* It is the one with the words. */
static Range widest_piece(const Strip *strip, Range range) {
    Range first = piece_at(strip, range, range.start), second = piece_at(strip, range, first.end);
    return second.end > second.start && second.end - second.start > first.end - first.start ? second : first;
}

static Rect rect_of(const Strip *strip, Range piece) {
    uint64_t row = row_of(strip, piece.start);
    return (Rect){strip->area.x + width_of(strip, piece.start - strip->starts[row]),
                  strip->area.y + (float)row * strip->pitch,
                  MAX(width_of(strip, piece.end - piece.start) - TILE_GAP, 2), tile_height(strip->size)};
}

#define FOR_EACH_PIECE(piece, strip, range)                                                \
    for (Range piece = piece_at(strip, range, (range).start); (piece).start < (piece).end; \
         (piece) = piece_at(strip, range, (piece).end))

/* ---- Drawing ---- */

/* A row that objects have moved into begins where they say. */
static void draw_rows(const Strip *before, const Strip *after) {
    Scene *scene = before->scene;
    const GPtrArray *settled = scene->model->heap.spaces[before->id].settled;
    const ModelObject *last = settled && settled->len ? settled->pdata[settled->len - 1] : NULL;
    for (uint64_t row = 0; row < before->rows; row++) {
        const Strip *strip = last && after->starts[row] <= last->offset ? after : before;
        uint64_t start = strip->starts[row];
        if (start >= strip->end) break;
        Rect label = rect_of(strip, piece_at(strip, (Range){0, strip->end}, start));
        draw_box(scene->list, label,
                 filled(color_fade(space_tone(scene, strip->id).ink, 0.04F), TILE_RADIUS));
        label = (Rect){label.x - RULER_WIDTH, label.y, RULER_WIDTH - 7, label.height};
        const char *text = strip->end < 64 * KB   ? format(scene, "%" PRIu64, start)
                           : strip->end < 64 * MB ? format(scene, "%" PRIu64 "K", start / KB)
                                                  : format(scene, "%" PRIu64 "M", start / MB);
        put_fitted(scene, label, ALIGN_RIGHT, mono(11), 9, scene->theme->muted, text);
        scene_help(scene, label, keep(scene, spell_address(scene->model, (Address){strip->id, start})),
                   _("The address at which this row begins. Everything in it is drawn to scale."));
    }
}

static void draw_free_block(const Strip *strip, Range block) {
    if (width_of(strip, block.end - block.start) < 2 * TILE_GAP) return;
    FOR_EACH_PIECE(piece, strip, block) {
        draw_free_tile(strip->scene, rect_of(strip, piece), key_with(key_of("free", strip->id), piece.end),
                       piece.start == widest_piece(strip, block).start ? _("free") : NULL,
                       block.end - block.start);
    }
}

static void draw_free_blocks(const Strip *strip) {
    const ModelSpace *space = &strip->scene->model->heap.spaces[strip->id];
    g_auto(FreeMemory) memory = model_free_memory(strip->scene->model);
    if (memory.space != strip->id) draw_free_block(strip, (Range){space->used, space->capacity});
    for (guint i = 0; memory.space == strip->id && i < memory.blocks->len; i++)
        draw_free_block(strip, free_block_at(&memory, i));
}

/* Gaps that are too narrow to be seen are passed over. */
static void draw_runtime_objects(const Strip *strip) {
    Scene *scene = strip->scene;
    const GArray *ranges = scene->model->heap.spaces[strip->id].runtime_ranges;
    FoldedBlock block;
    for (guint i = 0; i < ranges->len && folded_block_find(scene, strip->id, FOLDED_RUNTIME, &block);) {
        Range run = g_array_index(ranges, Range, i++);
        while (i < ranges->len &&
               width_of(strip, g_array_index(ranges, Range, i).start - run.end) < 2 * TILE_GAP)
            run.end = g_array_index(ranges, Range, i++).end;
        FOR_EACH_PIECE(piece, strip, run) {
            Rect rect = rect_of(strip, piece);
            bool has_room = rect.width > measure(scene, medium(13), block.title) + 20;
            draw_plain_tile(scene, rect, key_of("runtime run", piece.start),
                            bordered(block.tone.wash, color_fade(block.tone.ink, 0.55F), TILE_RADIUS),
                            has_room ? block.title : "", "");
            folded_block_help(scene, rect, &block);
        }
    }
}

/* One that has been copied away leaves a forwarding pointer. */
static void draw_resident(const Strip *strip, const ModelObject *object) {
    bool is_here = object->space == strip->id;
    uint64_t start = is_here ? object->offset : object->other.offset;
    Range range = {start, start + object->size}, widest = widest_piece(strip, range);
    FOR_EACH_PIECE(piece, strip, range) {
        if (piece.start != widest.start)
            draw_tile_part(strip->scene, rect_of(strip, piece), object, object->space != strip->id,
                           piece.start);
    }
    (is_here ? draw_tile : draw_forwarding_pointer)(strip->scene, rect_of(strip, widest), object,
                                                    strip->size);
}

bool draw_space_to_scale(Scene *scene, SpaceId id, Rect area) {
    cut_left(&area, RULER_WIDTH - 8);
    cut_top(&area, 4);
    area.width += TILE_GAP;
    Strip strip = {scene, id, .area = area};
    if (!choose_scale(&strip, TILE_FULL) && !choose_scale(&strip, TILE_LINE)) return false;
    scene->picture->proportions.row_bytes = strip.row_bytes;
    break_rows(&strip, id, false);
    Strip after = strip;
    break_rows(&after, id, true);
    const Strip *ground = model_space_residents(&scene->model->heap.spaces[id])->len ? &strip : &after;
    draw_rows(ground, &after);
    draw_free_blocks(ground);
    draw_runtime_objects(&strip);
    const GPtrArray *objects = scene->model->heap.spaces[id].objects;
    for (guint i = 0; i < objects->len; i++) {
        const ModelObject *object = objects->pdata[i];
        if (!object->is_freed)
            draw_resident(object->has_moved && object->space == id ? &after : &strip, object);
    }
    const GcMoveEvent *move = flight_into(scene, id);
    if (!move) return true;
    Range destination = {move->offset, move->offset + model_object(scene->model, move->object)->size};
    flight_arrive(scene, rect_of(&after, widest_piece(&after, destination)));
    return true;
}
