#include "ui/panels/regions/grid.h"

#include "ui/layout/curve.h"
#include "ui/widgets/tile.h"

#define WIDEST_GAP 6.0F
#define PADDING 7.0F
#define TITLE_HEIGHT 23.0F
#define STATUS_HEIGHT 16.0F
#define LEGEND_HEIGHT 22.0F
#define TALLEST_BAR_CELL 80.0F
#define LEAST_NAMED_WIDTH 76.0F
#define LEAST_LETTERED_SIZE 26.0F
#define LEAST_PITCH 6.0F
#define LEAST_TILE_PITCH 19.0F
#define MOST_TILE_PITCH 50.0F

/* In units for a byte. The first leaves a small object room for its number, and the second for its type. */
#define LEAST_SCALE 0.9F
#define AMPLE_SCALE 3.0F

enum { MOST_WITH_UNCOMMITTED = 64, MOST_CELLS = 2048, MOST_COLUMNS = 256, LEAST_BYTES_IN_ROW = 64 };

/* ---- Laying out ---- */

/* A small heap shows what it may grow into, so that its grid holds still when it does. */
static uint32_t regions_shown(const ModelHeap *heap) {
    uint64_t most = model_space_with(heap, ROLE_OLD)->max_capacity / heap->region_size;
    return MAX(MAX(most <= MOST_WITH_UNCOMMITTED ? (uint32_t)most : 0, heap->regions->len), 1);
}

static uint32_t rows_of(const Grid *grid) {
    return (grid->count + grid->columns - 1) / grid->columns;
}

static Grid grid_in_columns(Rect area, uint32_t regions, uint32_t per_cell, uint32_t columns) {
    Grid grid = {area, (regions + per_cell - 1) / per_cell, per_cell, .columns = columns};
    float across = area.width / (float)columns, down = area.height / (float)rows_of(&grid);
    grid.gap = clamp(floorf(MIN(across, down) / 9), 1, WIDEST_GAP);
    grid.width = MAX((area.width + grid.gap) / (float)columns - grid.gap, 1);
    grid.height = MAX((area.height + grid.gap) / (float)rows_of(&grid) - grid.gap, 1);
    return grid;
}

/* Full rows, or rows of a round length, are easier to read. */
static float neatness_of(const Grid *grid) {
    return grid->count % grid->columns == 0 ? 1 : grid->columns % 8 == 0 ? 0.95F : 0.75F;
}

static void limit_height(Grid *grid, float most) {
    grid->height = MIN(grid->height, most);
    grid->area.height = (grid->height + grid->gap) * (float)rows_of(grid) - grid->gap;
}

/* The rows are a power of two, like the region's size. Gives the scale. */
static float fit_tiles(Grid *grid, uint64_t region_size) {
    float room = grid->height - TITLE_HEIGHT - STATUS_HEIGHT,
          scale = (grid->width - PADDING) / (float)region_size;
    if (room < LEAST_TILE_PITCH || grid->width < LEAST_NAMED_WIDTH) return 0;
    float most_rows = MIN(room / LEAST_TILE_PITCH, (float)region_size / LEAST_BYTES_IN_ROW);
    for (grid->tile_rows = 1; scale < AMPLE_SCALE && 2 * (float)grid->tile_rows <= most_rows; scale *= 2)
        grid->tile_rows *= 2;
    limit_height(grid, TITLE_HEIGHT + STATUS_HEIGHT + (float)grid->tile_rows * MOST_TILE_PITCH);
    return scale;
}

bool grid_with_objects(const Scene *scene, Rect area, Grid *grid) {
    const ModelHeap *heap = &scene->model->heap;
    uint32_t regions = regions_shown(heap);
    float best = 0;
    for (uint32_t columns = 1; columns <= MIN(regions, MOST_COLUMNS); columns++) {
        Grid trial = grid_in_columns(area, regions, 1, columns);
        float scale = fit_tiles(&trial, heap->region_size);
        float squareness = MIN(trial.width / trial.height, 2 * trial.height / trial.width);
        float worth = MIN(scale, AMPLE_SCALE) * neatness_of(&trial) * MIN(squareness, 1);
        if (scale < LEAST_SCALE || worth <= best) continue;
        best = worth;
        *grid = trial;
    }
    return best > 0 && !heap->is_summarised;
}

static bool has_names(const Grid *grid) {
    return grid->width >= LEAST_NAMED_WIDTH && grid->height >= LEAST_LETTERED_SIZE;
}

static Grid largest_cells(Rect area, uint32_t regions) {
    uint32_t per_cell = 1,
             most = (uint32_t)clamp(area.width * area.height / (LEAST_PITCH * LEAST_PITCH), 1, MOST_CELLS);
    while (regions > most * per_cell) per_cell *= 2;
    float best = -1, aspect = regions <= MOST_WITH_UNCOMMITTED ? 1.7F : 1;
    Grid grid = grid_in_columns(area, regions, per_cell, 1);
    for (uint32_t columns = 1; columns <= MIN(grid.count, MOST_COLUMNS); columns++) {
        Grid trial = grid_in_columns(area, regions, per_cell, columns);
        float worth = MIN(trial.width / aspect, trial.height) * neatness_of(&trial);
        if (worth <= best) continue;
        best = worth;
        grid = trial;
    }
    limit_height(&grid, MIN(grid.width, TALLEST_BAR_CELL));
    return grid;
}

Grid grid_of_bars(const Scene *scene, Rect area) {
    uint32_t regions = regions_shown(&scene->model->heap);
    Grid grid = largest_cells(area, regions);
    if (has_names(&grid)) return grid;
    cut_bottom(&area, LEGEND_HEIGHT);
    grid = largest_cells(area, regions);
    grid.area.height += has_names(&grid) ? 0 : LEGEND_HEIGHT;
    return grid;
}

static Rect cell_of(const Grid *grid, uint32_t region) {
    uint32_t cell = MIN(region / grid->per_cell, grid->count - 1), row = cell / grid->columns;
    return (Rect){grid->area.x + (float)(cell % grid->columns) * (grid->width + grid->gap),
                  grid->area.y + (float)row * (grid->height + grid->gap), grid->width, grid->height};
}

static bool has_letters(const Grid *grid) {
    return MIN(grid->width, grid->height) >= LEAST_LETTERED_SIZE;
}

static bool has_status(const Grid *grid) {
    return grid->tile_rows || (has_names(grid) && grid->height >= 56);
}

/* The room of the bar or of the objects. */
static Rect body_of(const Grid *grid, Rect cell) {
    Rect rest = rect_inset(cell, has_names(grid) && !grid->tile_rows ? PADDING + 2 : PADDING / 2, 0);
    cut_bottom(&rest, has_status(grid) ? STATUS_HEIGHT + (grid->tile_rows ? 0 : 3) : cell.height / 8);
    return cut_bottom(&rest, grid->tile_rows ? rest.height - TITLE_HEIGHT : clamp(cell.height / 5, 5, 15));
}

Rect grid_spot(const Scene *scene, const Grid *grid, uint64_t offset) {
    uint64_t size = scene->model->heap.region_size;
    Rect cell = cell_of(grid, region_holding(scene, offset));
    if (!has_letters(grid)) return cell;
    Rect bar = rect_inset(body_of(grid, cell), 5, 0);
    return rect_around(
        (Position){bar.x + bar.width * (float)(offset % size) / (float)size, rect_center(bar).y}, 11,
        bar.height + 4);
}

/* ---- A cell ---- */

/* Several regions as one: their average, in the kind of the fullest. */
static RegionEvent state_of_cell(const Scene *scene, const Grid *grid, uint32_t first) {
    RegionEvent sum = region_state(scene, first), fullest = sum;
    for (uint32_t i = 1; i < grid->per_cell; i++) {
        RegionEvent region = region_state(scene, first + i);
        if (region.used > fullest.used) fullest = region;
        sum.used += region.used;
        sum.marked += region.marked;
        sum.is_chosen |= region.is_chosen;
        sum.is_candidate |= region.is_candidate;
    }
    sum.index = fullest.index;
    sum.kind = fullest.kind;
    sum.used /= grid->per_cell;
    sum.marked /= grid->per_cell;
    return sum;
}

static Style ground_of(const Scene *scene, const Grid *grid, const RegionEvent *region) {
    const Theme *theme = scene->theme;
    Tone tone = region_tone(theme, region->kind);
    float radius = MIN(grid->height / 6, 8);
    Style style = region->is_chosen      ? outlined((Tone){theme->text, tone.wash}, radius)
                  : region->is_candidate ? dashed(tone.wash, tone.ink, radius)
                  : region->kind == REGION_FREE
                      ? (has_letters(grid) ? dashed : bordered)(tone.wash, theme->border, radius)
                      : bordered(tone.wash, tone.wash, radius);
    style.stroke_width = MIN(style.stroke_width, has_letters(grid) ? 2 : 1);
    return style;
}

/* It fills up from the bottom. */
static void draw_level(Scene *scene, Rect cell, const RegionEvent *region) {
    Tone tone = region_tone(scene->theme, region->kind);
    const uint64_t levels[] = {region->used, region->marked};
    for (size_t i = 0; i < G_N_ELEMENTS(levels); i++) {
        Rect rest = region->is_chosen || region->is_candidate ? rect_inset(cell, 1, 1) : cell;
        float height = MAX(rest.height * (float)levels[i] / (float)scene->model->heap.region_size, 1);
        Color color = color_mix(tone.wash, tone.ink, i ? 1 : region->kind >= REGION_OLD ? 0.45F : 0.6F);
        draw_box(scene->list, cut_bottom(&rest, height),
                 filled(color_fade(color, levels[i] ? 1 : 0), MIN(cell.height / 6, 3)));
    }
}

static const char *letter_of(RegionKind kind) {
    static const char *const letters[REGION_KIND_COUNT] = {"", "", "E", "S", "O", "H", "H"};
    return letters[kind];
}

static void draw_title(Scene *scene, const Grid *grid, Rect cell, const RegionEvent *region) {
    Rect row = rect_inset(cell, has_names(grid) ? PADDING + 2 : 4, 0);
    row = cut_top(&row, MIN(body_of(grid, cell).y - cell.y, TITLE_HEIGHT + 8));
    const char *number = format(scene, "%u", region->index), *name = _(region_kind_name(region->kind));
    Font small = mono(has_names(grid) ? 12 : 10.5F),
         font = (region->kind > REGION_FREE ? bold : medium)(has_names(grid) ? 13.5F : 12);
    if (measure(scene, small, number) + 12 <= row.width)
        cut_right(&row, put_text(scene, row, ALIGN_RIGHT, small, scene->theme->muted, number).width + 2);
    font = fitting(scene, font, 10.5F, name, row.width);
    if (!has_names(grid) || measure(scene, font, name) > row.width) name = letter_of(region->kind);
    put_text(scene, row, ALIGN_LEFT, font, region_tone(scene->theme, region->kind).ink, name);
}

static void draw_inside(Scene *scene, const Grid *grid, Rect cell, const RegionEvent *region) {
    bool is_in_use = region->kind > REGION_FREE;
    if (!has_letters(grid)) {
        if (is_in_use) draw_level(scene, cell, region);
        return;
    }
    draw_title(scene, grid, cell, region);
    if (grid->tile_rows)
        draw_region_to_scale(scene, body_of(grid, cell), region,
                             region->kind >= REGION_HUMONGOUS ? 1 : grid->tile_rows);
    else if (is_in_use)
        draw_region_bar(scene, body_of(grid, cell), region);
    Rect rest = rect_inset(cell, PADDING + 2, is_projected(scene) ? 2.5F : 1);
    if (has_status(grid) && is_in_use)
        draw_region_status(scene, cut_bottom(&rest, STATUS_HEIGHT - 1), region);
}

/* Between two regions of one humongous object. */
static void draw_joint(Scene *scene, const Grid *grid, Rect cell, uint32_t index) {
    Rect joint =
        rect_inset((Rect){cell.x - grid->gap - 1, cell.y, grid->gap + 2, cell.height}, 0, cell.height / 6);
    draw_begin(scene->list, (Group){.key = key_of("joint", index), .rect = joint});
    draw_box(scene->list, joint, filled(region_tone(scene->theme, REGION_CONTINUED).wash, 0));
    draw_end(scene->list);
}

static void draw_cell(Scene *scene, const Grid *grid, uint32_t first) {
    const OpenedRegion *opened = &scene->view->opened_region;
    RegionEvent region = state_of_cell(scene, grid, first), own = region_state(scene, region.index);
    Rect cell = cell_of(grid, first);
    if (region.kind == REGION_CONTINUED && cell.x > grid->area.x) draw_joint(scene, grid, cell, first);
    draw_begin(scene->list, (Group){.key = region_key(first), .rect = cell});
    draw_box(scene->list, cell, ground_of(scene, grid, &region));
    region_help(scene, cell, &own);
    bool is_open = opened->is_open && opened->index == region.index;
    if (region.kind > REGION_FREE || is_open)
        scene_on_click(scene, cell, open_region_action(region.index, is_open ? -1 : 0));
    draw_inside(scene, grid, cell, &region);
    draw_end(scene->list);
}

/* ---- Above and below the cells ---- */

static void draw_ring(Scene *scene, const Grid *grid, const char *kind, uint32_t region, Color color) {
    Rect ring = rect_inset(cell_of(grid, region), -1, -1);
    draw_begin(scene->list, (Group){.key = key_with(key_of("ring", region), g_str_hash(kind)), .rect = ring});
    draw_box(scene->list, ring,
             (Style){.stroke = color, .stroke_width = 2.4F, .radius = MIN(ring.height / 6, 9)});
    draw_end(scene->list);
}

static void draw_remembering(Scene *scene, const Grid *grid, uint32_t from, uint32_t to) {
    Rect start = cell_of(grid, from), end = cell_of(grid, to);
    Key key = key_with(key_of("remembered", to), from);
    if (rect_overlaps(start, end) || draw_list_find(scene->list, key)) return;
    CurveEnds ends = {rect_inset(start, start.width / 4, start.height / 3),
                      rect_inset(end, end.width / 4, end.height / 3), .exit = FACING_ANY, .bow = 18};
    Curve curve = curve_between(ends, NULL, 0);
    draw_begin(scene->list, (Group){.key = key, .rect = grid->area, .layer = LAYER_ARROWS});
    draw_box(scene->list, rect_around(curve.points[0], 7, 7), filled(scene->theme->text, 3.5F));
    draw_arrow(scene->list, curve.points, CURVE_POINTS,
               (Style){.stroke = scene->theme->text, .stroke_width = 1.8F}, region_key(to));
    draw_end(scene->list);
}

/* An arrow from each old region that has a card in the set. Tiny regions share a card. */
static void draw_remembered_set(Scene *scene, const Grid *grid, uint32_t index) {
    const ModelHeap *heap = &scene->model->heap;
    const ModelRegion *region = model_region(heap, index);
    for (uint32_t i = 0; region && i < region_listed_cards(&region->state); i++) {
        for (uint64_t offset = 0; offset < CARD_SIZE; offset += heap->region_size) {
            uint32_t from = region_holding(scene, (uint64_t)region->cards[i] * CARD_SIZE + offset);
            if (region_state(scene, from).kind >= REGION_OLD) draw_remembering(scene, grid, from, index);
        }
    }
}

static void draw_legend(Scene *scene, const Grid *grid) {
    Rect rest = grid->area, row = cut_bottom(&rest, LEGEND_HEIGHT - 4);
    RegionCounts counts = model_region_counts(&scene->model->heap);
    counts.by_kind[REGION_HUMONGOUS] += counts.by_kind[REGION_CONTINUED];
    counts.by_kind[REGION_UNCOMMITTED] = regions_shown(&scene->model->heap) - counts.committed;
    for (RegionKind kind = REGION_UNCOMMITTED; kind <= REGION_HUMONGOUS; kind++) {
        Tone tone = region_tone(scene->theme, kind);
        const char *text =
            format(scene, "%s %s", _(region_kind_name(kind)), format_count(scene, counts.by_kind[kind]));
        if (!counts.by_kind[kind] || measure(scene, sans(12), text) + 15 > row.width) continue;
        draw_begin(scene->list, (Group){.key = key_of("region legend", kind), .rect = row});
        draw_box(scene->list, rect_inset(cut_left(&row, 10), 0, 4),
                 bordered(kind <= REGION_FREE ? tone.wash : tone.ink, tone.ink, 2));
        cut_left(&row, 5);
        scene_help(scene, take_left(scene, &row, sans(12), scene->theme->muted, text), text,
                   region_kind_help(kind));
        draw_end(scene->list);
    }
    if (grid->per_cell > 1)
        put_note(scene, row, sans(12), scene->theme->muted,
                 format(scene, _("%u regions to a cell"), grid->per_cell));
}

void draw_grid(Scene *scene, const Grid *grid) {
    const OpenedRegion *opened = &scene->view->opened_region;
    const GcMoveEvent *move = flight_next(scene);
    uint32_t focus = region_in_focus(scene), remembering = opened->is_open ? opened->index : NO_REGION;
    bool is_about_region = !scene->is_question_open && model_is_at(scene->model, EVENT_GC_REGION);
    if (is_about_region && scene->model->current.gc_region.fate == REGION_IS_MERGED) remembering = focus;
    for (uint32_t first = 0; first < grid->count * grid->per_cell; first += grid->per_cell) {
        draw_cell(scene, grid, first);
        if (scene_is_pointed_at(scene, cell_of(grid, first))) remembering = first;
    }
    if (opened->is_open) draw_ring(scene, grid, "opened", opened->index, scene->theme->accent.ink);
    /* Where the objects are on show, the step marks one of those instead. */
    if (focus != NO_REGION &&
        (!grid->tile_rows || is_about_region || model_is_at(scene->model, EVENT_GC_CARDS)))
        draw_ring(scene, grid, "focus", focus, scene->theme->touch.ink);
    if (move && !grid->tile_rows)
        draw_ring(scene, grid, "destination", region_holding(scene, move->offset), scene->theme->touch.ink);
    draw_remembered_set(scene, grid, remembering);
    if (!has_names(grid)) draw_legend(scene, grid);
}
