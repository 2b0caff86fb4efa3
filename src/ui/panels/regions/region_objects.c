/* The objects of one region. During a pause they lie where they lay when it began, and copies join them. */
#include "ui/panels/regions/region.h"
#include "ui/widgets/object_card.h"
#include "ui/widgets/tile.h"

#define TILE_GAP 2.0F
#define TITLE_HEIGHT 30.0F

enum { ENTRIES_MEASURED = 64 };

typedef enum { ENTRY_OBJECT, ENTRY_LEFT_BEHIND, ENTRY_DESTINATION } EntryKind;

typedef struct {
    EntryKind kind;
    const ModelObject *object;
    uint64_t offset; /* in the heap */
} Entry;

static void add_entry(GArray *entries, EntryKind kind, const ModelObject *object, uint64_t offset) {
    Entry entry = {kind, object, offset};
    g_array_append_val(entries, entry);
}

static GArray *entries_of(const Scene *scene, uint32_t index) {
    const ModelHeap *heap = &scene->model->heap;
    GArray *entries = g_array_new(false, false, sizeof(Entry));
    g_autoptr(GPtrArray) residents = model_region_residents(heap, region_run_start(scene, index)),
                         arrivals = model_region_arrivals(heap, index);
    for (guint i = 0; i < residents->len; i++) {
        const ModelObject *object = residents->pdata[i];
        if (object->is_freed ||
            (object->has_moved && collection_compacts(&scene->model->collecting.collection)))
            continue;
        add_entry(entries, object->has_moved ? ENTRY_LEFT_BEHIND : ENTRY_OBJECT, object,
                  object_origin(object).offset);
    }
    for (guint i = 0; i < arrivals->len; i++) {
        const ModelObject *object = arrivals->pdata[i];
        add_entry(entries, ENTRY_OBJECT, object, object->offset);
    }
    const GcMoveEvent *move = flight_next(scene);
    if (move && region_holding(scene, move->offset) == index)
        add_entry(entries, ENTRY_DESTINATION, model_object(scene->model, move->object), move->offset);
    return entries;
}

static void draw_entry(Scene *scene, Rect rect, const Entry *entry, TileSize size) {
    if (entry->kind == ENTRY_DESTINATION)
        flight_arrive(scene, rect);
    else if (entry->kind == ENTRY_LEFT_BEHIND)
        draw_forwarding_pointer(scene, rect, entry->object, size == TILE_LINE ? TILE_NUMBER : size);
    else
        draw_tile(scene, rect, entry->object, size);
}

/* ---- To scale ---- */

typedef struct {
    Rect area;
    uint64_t start, row_bytes;
    uint32_t rows;
    uint64_t overhang; /* see overhang_in_film */
} Strip;

/* A film does not cut a tile, which would change its shape as it lands. There a region has two rows, and an
 * object that lies in both juts out of the one that has most of it: by half of the largest at most. */
static uint64_t overhang_in_film(const Scene *scene) {
    const ModelHeap *heap = &scene->model->heap;
    const Proportions *kept = scene_kept_proportions(scene);
    uint64_t *overhang = &scene->picture->proportions.overhang;
    if (!*overhang && kept) *overhang = kept->overhang;
    if (*overhang) return *overhang;
    for (SpaceId space = 0; space < heap->shape.space_count; space++) {
        const GPtrArray *objects = model_space_residents(&heap->spaces[space]);
        for (guint i = 0; i < objects->len; i++) {
            uint64_t size = ((const ModelObject *)objects->pdata[i])->size;
            if (size <= heap->region_size / 2) *overhang = MAX(*overhang, size / 2);
        }
    }
    return *overhang;
}

static Rect place_in_row(const Strip *strip, Range range, uint32_t row) {
    float scale = strip->area.width / (float)(strip->row_bytes + strip->overhang);
    uint64_t left = strip->start + row * (strip->row_bytes - strip->overhang);
    Rect rect = row_at(strip->area, strip->area.height / (float)strip->rows, row);
    return (Rect){rect.x + (float)(int64_t)(range.start - left) * scale, rect.y,
                  (float)(range.end - range.start) * scale, rect.height};
}

/* What a row has of these offsets of the heap. It may be empty. */
static Rect part_in_row(const Strip *strip, Range range, uint32_t row) {
    uint64_t low = strip->start + row * strip->row_bytes, high = low + strip->row_bytes;
    return place_in_row(strip, (Range){CLAMP(range.start, low, high), CLAMP(range.end, low, high)}, row);
}

static Rect tile_in(Rect part) {
    return rect_inset(part, MIN(TILE_GAP / 2, part.width / 4), TILE_GAP / 2);
}

/* The widest part has the words. */
static void draw_in_strip(Scene *scene, const Strip *strip, const Entry *entry) {
    Range range = {entry->offset, entry->offset + entry->object->size};
    uint32_t widest = 0;
    for (uint32_t row = 1; row < strip->rows; row++)
        if (part_in_row(strip, range, row).width > part_in_row(strip, range, widest).width) widest = row;
    for (uint32_t row = 0; row < strip->rows; row++) {
        Rect rect = tile_in((strip->overhang ? place_in_row : part_in_row)(strip, range, row));
        if (rect_is_empty(rect) || (strip->overhang && row != widest)) continue;
        if (row == widest && entry->offset >= strip->start)
            draw_entry(scene, rect, entry,
                       rect.width < 48    ? TILE_NUMBER
                       : rect.height < 38 ? TILE_LINE
                                          : TILE_FULL);
        else if (entry->kind != ENTRY_DESTINATION)
            draw_tile_part(scene, rect, entry->object, entry->kind == ENTRY_LEFT_BEHIND, strip->start + row);
    }
}

static void draw_mark_top(Scene *scene, const Strip *strip, const RegionEvent *region) {
    Range below = {strip->start, strip->start + region->mark_top};
    Rect part = part_in_row(strip, below, (uint32_t)((region->mark_top - 1) / strip->row_bytes));
    Rect line = {rect_right(part) - 1, part.y - 2, 2.5F, part.height + 4};
    draw_begin(scene->list,
               (Group){.key = key_of("TAMS", region->index), .rect = line, .layer = LAYER_RAISED});
    draw_box(scene->list, line, filled(scene->theme->text, 1));
    draw_end(scene->list);
    region_help(scene, rect_inset(line, -3, 0), region);
}

/* Where the ground shows between the tiles, garbage has been found and its room is not yet won back. */
void draw_region_to_scale(Scene *scene, Rect area, const RegionEvent *region, uint32_t rows) {
    uint64_t size = scene->model->heap.region_size;
    bool juts = scene->view->is_film && rows > 1;
    if (juts) rows = 2;
    Strip strip = {area, region->index * size, size / rows, rows, juts ? overhang_in_film(scene) : 0};
    Color ground = color_fade(region_tone(scene->theme, region->kind).ink, 0.13F);
    for (uint32_t row = 0; row < rows; row++) {
        Rect used = part_in_row(&strip, (Range){strip.start, strip.start + region->used}, row);
        draw_box(scene->list, tile_in(used), filled(used.width > 0 ? ground : (Color){0}, TILE_RADIUS));
    }
    g_autoptr(GArray) entries = entries_of(scene, region->index);
    for (guint i = 0; i < entries->len; i++) draw_in_strip(scene, &strip, &g_array_index(entries, Entry, i));
    if (region->mark_top) draw_mark_top(scene, &strip, region);
}

/* ---- Opened ---- */

/* Equal places, so that an object that comes moves no other. */
typedef struct {
    Rect area;
    TileSize size;
    float height, gap;
    size_t columns, count;
} Places;

static Places places_in(Rect area, TileSize size, float width, float height, float gap) {
    size_t columns = (size_t)MAX((area.width + gap) / (width + gap), 1);
    return (Places){area, size,    height,
                    gap,  columns, columns * (size_t)MAX((area.height + gap) / (height + gap), 1)};
}

static Rect place_at(const Places *places, size_t index) {
    float pitch = (places->area.width + places->gap) / (float)places->columns;
    size_t row = index / places->columns;
    return (Rect){places->area.x + (float)(index % places->columns) * pitch,
                  places->area.y + (float)row * (places->height + places->gap), pitch - places->gap,
                  places->height};
}

/* The largest tiles of which all fit. If none do, there are pages. */
static Places places_for_tiles(Scene *scene, Rect area, const GArray *entries) {
    Places places[TILE_NUMBER + 1];
    for (TileSize size = TILE_FULL; size <= TILE_NUMBER; size++) {
        float width = 0;
        for (guint i = 0; i < MIN(entries->len, ENTRIES_MEASURED); i++) {
            const ModelObject *object = g_array_index(entries, Entry, i).object;
            width = MAX(width, tile_least_width(scene, object, size) + 6);
        }
        places[size] = places_in(area, size, width, tile_height(size), size == TILE_FULL ? 8 : 4);
        if (entries->len <= places[size].count && tile_height(size) <= area.height) return places[size];
    }
    return places[TILE_LINE];
}

static Places places_for_cards(Scene *scene, Rect area, const GArray *entries) {
    Places places = places_in(rect_inset(area, 7, 3), TILE_FULL, 142, BLOCK_HEIGHT, 20);
    float width = place_at(&places, 0).width, tallest = BLOCK_HEIGHT;
    for (guint i = 0; i < MIN(entries->len, ENTRIES_MEASURED); i++) {
        float height = object_card_height(scene, g_array_index(entries, Entry, i).object, width);
        if (height <= places.area.height) tallest = MAX(tallest, height);
    }
    return places_in(places.area, TILE_FULL, 142, tallest, places.gap);
}

static void draw_card(Scene *scene, Rect place, const ModelObject *object) {
    float height = object_card_height(scene, object, place.width);
    Shape shape = height <= place.height ? SHAPE_CARD : SHAPE_BLOCK;
    draw_object(scene, cut_top(&place, shape == SHAPE_CARD ? height : BLOCK_HEIGHT), object, object->space,
                shape);
}

/* The entry that the step is about, or else the selected one, or else the last. */
static size_t entry_in_focus(const Scene *scene, const GArray *entries) {
    size_t focus = entries->len - 1;
    for (guint i = 0; i < entries->len; i++) {
        const ModelObject *object = g_array_index(entries, Entry, i).object;
        if (is_subject(scene, object)) return i;
        if (object->id == scene->view->selected) focus = i;
    }
    return focus;
}

static void take_button(Scene *scene, Rect *row, const char *label, bool is_possible, Action action) {
    if (scene->view->slide) return;
    button(scene, rect_inset(cut_right(row, 24), 0, (row->height - 20) / 2), label,
           is_possible ? BUTTON_PLAIN : BUTTON_DISABLED, action);
    cut_right(row, 4);
}

static void take_pager(Scene *scene, Rect *row, uint32_t index, size_t page, size_t pages) {
    if (pages < 2 || row->width < 130) return;
    take_button(scene, row, "›", page + 1 < pages, open_region_action(index, (int64_t)page + 2));
    take_button(scene, row, "‹", page > 0, open_region_action(index, (int64_t)page));
    take_right(scene, row, sans(12), scene->theme->muted,
               format(scene, "%s/%s", format_count(scene, page + 1), format_count(scene, pages)));
}

static void draw_page(Scene *scene, Rect area, Rect *title, uint32_t index, const GArray *entries) {
    const OpenedRegion *opened = &scene->view->opened_region;
    Places places =
        shows_tiles(scene) ? places_for_tiles(scene, area, entries) : places_for_cards(scene, area, entries);
    size_t pages = (entries->len + places.count - 1) / places.count;
    size_t page = opened->is_open && opened->page ? MIN(opened->page, pages) - 1
                                                  : entry_in_focus(scene, entries) / places.count;
    take_pager(scene, title, index, page, pages);
    for (size_t i = 0;
         places.height <= area.height && i < MIN(places.count, entries->len - page * places.count); i++) {
        const Entry *entry = &g_array_index(entries, Entry, page * places.count + i);
        if (shows_tiles(scene))
            draw_entry(scene, place_at(&places, i), entry, places.size);
        else
            draw_card(scene, place_at(&places, i), entry->object);
    }
}

static const char *why_bare(const Scene *scene, const RegionEvent *region) {
    if (region->used == 0) return _("This region is empty.");
    return scene->model->heap.is_summarised ? _("The objects here are summarised.")
                                            : _("None of the program's objects lies here.");
}

static uint64_t runtime_bytes_in(const ModelHeap *heap, uint32_t index) {
    uint64_t bytes = 0, start = index * heap->region_size;
    for (SpaceId space = 0; space < heap->shape.space_count; space++)
        bytes +=
            ranges_overlap(heap->spaces[space].runtime_ranges, (Range){start, start + heap->region_size});
    return bytes;
}

static void draw_figures(Scene *scene, Rect row, const RegionEvent *region) {
    const ModelHeap *heap = &scene->model->heap;
    uint64_t runtime = runtime_bytes_in(heap, region->index);
    const char *usage = format_usage(scene, region->used, heap->region_size);
    if (runtime && row.width > 420)
        usage = format(scene, _("%s, of which the JDK's own are %s"), usage, format_size(scene, runtime));
    if (measure(scene, sans(12.5F), usage) <= row.width)
        take_right(scene, &row, sans(12.5F), scene->theme->muted, usage);
    draw_region_status(scene, row, region);
}

void draw_opened_region(Scene *scene, Rect box, uint32_t index) {
    RegionEvent region = region_state(scene, index);
    Tone tone = region_tone(scene->theme, region.kind);
    bool is_users = scene->view->opened_region.is_open;
    draw_begin(scene->list, (Group){.key = key_of("opened region", index), .rect = box});
    draw_box(scene->list, box,
             bordered(tone.wash, region.kind > REGION_FREE ? tone.wash : scene->theme->border, 9));
    Rect rest = rect_inset(box, 10, 0), title = cut_top(&rest, TITLE_HEIGHT);
    cut_bottom(&rest, 7);
    if (is_users) take_button(scene, &title, "×", true, open_region_action(index, -1));
    Rect name = take_left(scene, &title, bold(13.5F), tone.ink,
                          format(scene, _("Region %u · %s"), index, _(region_kind_name(region.kind))));
    region_help(scene, name, &region);
    scene_on_click(scene, name, open_region_action(index, is_users ? -1 : 0));
    g_autoptr(GArray) entries = entries_of(scene, index);
    if (entries->len)
        draw_page(scene, rest, &title, index, entries);
    else
        put_hint(scene, rest, why_bare(scene, &region));
    draw_figures(scene, title, &region);
    draw_end(scene->list);
}
