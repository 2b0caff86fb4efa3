#include "ui/panels/heap/space_contents.h"

#include "model/heap/graph.h"
#include "model/state/library.h"
#include "ui/panels/heap/space_map.h"
#include "ui/panels/heap/space_tiles.h"
#include "ui/widgets/object_card.h"
#include "ui/widgets/value_cell.h"

#define COLUMN_GAP 24.0F /* room for arrows */
#define ROW_GAP 12.0F
#define LEAST_CARD_WIDTH 142.0F
#define CHIP_HEIGHT 21.0F
#define CHIP_GAP 6.0F
#define PAGER_HEIGHT 28.0F
#define MAP_HEIGHT 28.0F

enum { MOST_TILES = 240, MOST_CARDS = 120, FEW_INCIDENTAL = 8, FEWEST_IN_MAP = 24, MOST_COLUMNS = 32 };

/* Objects of these kinds can be shown together, as one pile. */
typedef enum { PILE_GARBAGE, PILE_LIBRARY, PILE_NONE } PileKind;

typedef struct {
    size_t count, first;
    uint64_t bytes;
} Pile;

/* An object that may get a tile. */
typedef struct {
    const ModelObject *object;
    size_t index; /* in the space */
    PileKind pile;
    bool is_in_focus; /* and so never in a pile */
    bool keeps_card;  /* when the others become blocks */

} Occupant;

struct SpaceContents {
    Scene *scene;
    SpaceId space;
    const GPtrArray *objects;
    float width, byte_width;
    GPtrArray *expected; /* see Tiling */
    GArray *occupants;   /* in address order, with at most MOST_TILES of each pile */
    GArray *featured;    /* the row of Occupants above the chips or the map */
    Pile piles[PILE_NONE + 1];
    float heights[DETAIL_MAP + 1]; /* as far as they have been asked for; otherwise 0 */
    bool is_crowded;               /* even without the piles, there are too many for tiles */
};

/* Each tile goes under the shortest column, so a new object never moves an older one. */
typedef struct {
    Rect area;
    size_t count;
    float width, gap, row_gap;
    float heights[MOST_COLUMNS];
} Columns;

static Columns columns_in(const Scene *scene, Rect area, Detail detail) {
    float least = detail == DETAIL_CHIPS                          ? (is_projected(scene) ? 120.0F : 92)
                  : detail == DETAIL_SPACIOUS && area.width > 500 ? 180
                                                                  : LEAST_CARD_WIDTH;
    float gap = detail == DETAIL_CHIPS ? CHIP_GAP : COLUMN_GAP;
    float count = clamp(floorf((area.width + gap) / (least + gap)), 1, MOST_COLUMNS);
    float row_gap = detail == DETAIL_SPACIOUS ? 2 * ROW_GAP : ROW_GAP;
    area.y += (row_gap - ROW_GAP) / 2;
    return (Columns){area, (size_t)count, floorf((area.width + gap) / count - gap), gap, row_gap, {0}};
}

/* No arrow leads to a chip, so it needs less room below it. */
static Rect columns_place(Columns *columns, float height) {
    size_t shortest = 0;
    for (size_t i = 1; i < columns->count; i++)
        if (columns->heights[i] < columns->heights[shortest]) shortest = i;
    Rect rect = {columns->area.x + (float)shortest * (columns->width + columns->gap),
                 columns->area.y + columns->heights[shortest], columns->width, height};
    columns->heights[shortest] += height + (height <= CHIP_HEIGHT ? CHIP_GAP : columns->row_gap);
    return rect;
}

/* ---- Which objects matter ---- */

enum { MOST_IN_FOCUS = 64, MOST_KNOWN = 600, MOST_FRAMES = 64 };

static bool relevance_is_in_focus(const Relevance *relevance, ObjectId id) {
    for (size_t i = 0; i < relevance->focus->len; i++)
        if (g_array_index(relevance->focus, ObjectId, i) == id) return true;
    return false;
}

/* Whether little is lost without its card: it is a string or a box, whose value shows wherever it is used,
 * or only the library knows of it, as of the caches that printf leaves behind. */
static bool relevance_is_incidental(const Relevance *relevance, const ModelObject *object) {
    return relevance->known && !object->class->is_user &&
           !g_hash_table_contains(relevance->known, GUINT_TO_POINTER(object->id));
}

static void add_to_focus(Relevance *relevance, ObjectId id) {
    if (id && relevance->focus->len < MOST_IN_FOCUS && !relevance_is_in_focus(relevance, id))
        g_array_append_val(relevance->focus, id);
}

static void find_focus(const Scene *scene, Relevance *relevance) {
    const GArray *touched = scene->explanation->touched;
    const ModelFrame *frame = scene->frame;
    add_to_focus(relevance, scene->view->selected);
    for (size_t i = 0; i < touched->len; i++)
        add_to_focus(relevance, g_array_index(touched, Location, i).object);
    const Hold *hold = shown_path(scene);
    for (size_t i = 0; hold && i < hold->path->len; i = path_next(hold, i))
        add_to_focus(relevance, hold_link(hold, i)->target);
    for (uint32_t slot = frame ? frame->local_count + frame->operand_count : 0; slot-- > 0;)
        add_to_focus(relevance, frame_reference(frame, slot));
}

/* A walk over the heap that sees what the source code sees: it does not look inside the library's objects. */
typedef struct {
    const Model *model;
    GHashTable *seen;
    GPtrArray *found;
} Search;

static void visit(Search *search, ObjectId id) {
    const ModelObject *object = search->found->len <= MOST_KNOWN ? model_object(search->model, id) : NULL;
    g_autofree char *summary =
        object && !object->class->is_user ? library_summary(search->model, object, 1) : NULL;
    if (object && !summary && g_hash_table_add(search->seen, GUINT_TO_POINTER(id)))
        g_ptr_array_add(search->found, (void *)object);
}

static void visit_variables(Search *search, const ModelThread *thread) {
    for (uint32_t i = 1; thread && i <= MIN(thread->depth, MOST_FRAMES); i++) {
        const ModelFrame *frame = &thread->frames[thread->depth - i];
        for (uint32_t slot = 0;
             frame->is_stepped && slot < (uint32_t)frame->local_count + frame->operand_count; slot++)
            visit(search, frame_reference(frame, slot));
    }
    const GPtrArray *classes = search->model->metaspace.classes;
    for (size_t i = 0; i < classes->len; i++) {
        const ModelClass *class = classes->pdata[i];
        for (size_t j = 0; class && class->is_user && j < class->statics->len; j++)
            visit(search, value_object(model_static(search->model, class->statics->pdata[j])));
    }
}

static void visit_contents(Search *search, const ModelObject *object) {
    for (size_t i = 0; i < object->class->fields->len; i++) {
        const ModelField *field = object->class->fields->pdata[i];
        if (field->owner->is_user || field->owner->is_hidden)
            visit(search, value_object(model_field(object, field)));
    }
    for (int32_t i = 0;
         descriptor_is_reference(object->class->element) && i < MIN(object->length, MOST_KNOWN); i++)
        visit(search, value_object(model_element(object, i)));
    if (library_item_count(search->model, object) <= 0) return;
    g_autoptr(GArray) items = library_items(search->model, object, MOST_KNOWN);
    for (size_t i = 0; i < items->len; i++) {
        visit(search, value_object(g_array_index(items, LibraryItem, i).key));
        visit(search, value_object(g_array_index(items, LibraryItem, i).value));
    }
}

Relevance relevance_find(const Scene *scene) {
    Relevance relevance = {g_array_new(false, false, sizeof(ObjectId)), g_hash_table_new(NULL, NULL)};
    find_focus(scene, &relevance);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    Search search = {scene->model, relevance.known, found};
    visit_variables(&search, scene->thread);
    for (size_t i = 0; i < found->len && found->len <= MOST_KNOWN; i++)
        visit_contents(&search, found->pdata[i]);
    if (found->len > MOST_KNOWN) g_clear_pointer(&relevance.known, g_hash_table_unref);
    return relevance;
}

void relevance_clear(Relevance *relevance) {
    g_array_unref(relevance->focus);
    g_clear_pointer(&relevance->known, g_hash_table_unref);
}

/* ---- Which objects ---- */

/* A part hides in its owner. */
static bool is_folded_away(const Scene *scene, const ModelObject *object) {
    const ModelObject *owner = model_object(scene->model, model_owner(scene->model, object));
    return owner && owner->space == object->space && !object_is_open(scene, owner);
}

static bool has_featured_row(Detail detail) {
    return detail >= DETAIL_CHIPS;
}

static PileKind pile_for(const Scene *scene, const Relevance *relevance, const ModelObject *object) {
    if (scene_reach(scene, object) == REACH_GARBAGE) return PILE_GARBAGE;
    bool is_incidental = relevance_is_incidental(relevance, object);
    return is_incidental && !model_owner(scene->model, object) ? PILE_LIBRARY : PILE_NONE;
}

static void weigh(const SpaceContents *contents, const Relevance *relevance, Occupant *occupant) {
    const Scene *scene = contents->scene;
    ObjectId id = occupant->object->id;
    bool is_in_focus = relevance_is_in_focus(relevance, id);
    occupant->keeps_card =
        scene_wants(scene, object_key(id)) || object_is_open(scene, occupant->object) ||
        object_is_paged(scene, occupant->object) ||
        (is_in_focus && scene_touches(scene, (Location){.kind = LOCATION_OBJECT, .object = id}));
    occupant->is_in_focus = is_in_focus || occupant->keeps_card;
}

static void scan_objects(SpaceContents *contents, const Relevance *relevance) {
    const Scene *scene = contents->scene;
    for (size_t i = 0; i < contents->objects->len && !contents->is_crowded; i++) {
        const ModelObject *object = contents->objects->pdata[i];
        Occupant occupant = {.object = object, .index = i, .pile = pile_for(scene, relevance, object)};
        Pile *pile = &contents->piles[occupant.pile];
        if (occupant.pile != PILE_GARBAGE || pile->count < MOST_TILES || object->id == scene->view->selected)
            weigh(contents, relevance, &occupant);
        bool may_get_tile = occupant.pile == PILE_NONE || pile->count < MOST_TILES;
        bool is_hidden = may_get_tile && !occupant.is_in_focus && is_folded_away(scene, object);
        if (!is_hidden && (pile->count < MOST_TILES || occupant.is_in_focus))
            g_array_append_val(contents->occupants, occupant);
        if (is_hidden && occupant.pile == PILE_NONE) continue;
        if (pile->count++ == 0) pile->first = i;
        pile->bytes += object->size;
        contents->is_crowded = contents->piles[PILE_NONE].count > MOST_TILES;
    }
}

static int compare_addresses(const void *first, const void *second) {
    const ModelObject *a = ((const Occupant *)first)->object, *b = ((const Occupant *)second)->object;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static void choose_featured(SpaceContents *contents, const GArray *focus) {
    size_t most = columns_in(contents->scene, (Rect){.width = contents->width}, DETAIL_CARDS).count;
    for (size_t i = 0; i < focus->len && contents->featured->len < most; i++) {
        Occupant occupant = {.object =
                                 model_object(contents->scene->model, g_array_index(focus, ObjectId, i))};
        if (occupant.object && occupant.object->space == contents->space)
            g_array_append_val(contents->featured, occupant);
    }
    g_array_sort(contents->featured, compare_addresses);
}

static bool is_featured(const SpaceContents *contents, const ModelObject *object) {
    for (size_t i = 0; i < contents->featured->len; i++)
        if (g_array_index(contents->featured, Occupant, i).object == object) return true;
    return false;
}

SpaceContents *space_contents_new(Scene *scene, const Relevance *relevance, SpaceId space, float width,
                                  float byte_width) {
    const GPtrArray *objects = scene->model->heap.spaces[space].objects;
    SpaceContents *contents = g_new(SpaceContents, 1);
    *contents = (SpaceContents){.scene = scene,
                                .space = space,
                                .objects = objects,
                                .width = width,
                                .byte_width = byte_width,
                                .expected = tiles_expected(scene, space),
                                .occupants = g_array_new(false, false, sizeof(Occupant)),
                                .featured = g_array_new(false, false, sizeof(Occupant)),
                                .is_crowded = objects->len > MOST_OBJECTS_WITH_CARDS};
    if (shows_tiles(scene)) return contents;
    scan_objects(contents, relevance);
    choose_featured(contents, relevance->focus);
    return contents;
}

void space_contents_free(SpaceContents *contents) {
    g_ptr_array_unref(contents->expected);
    g_array_unref(contents->occupants);
    g_array_unref(contents->featured);
    g_free(contents);
}

/* ---- Tiles ---- */

static Action zoom_action(const SpaceContents *contents, int64_t first) {
    return (Action){ACTION_ZOOM_SPACE, contents->space, first};
}

static void draw_pile(const SpaceContents *contents, Rect rect, PileKind kind) {
    Scene *scene = contents->scene;
    const Pile *pile = &contents->piles[kind];
    bool is_garbage = kind == PILE_GARBAGE;
    Tone tone = is_garbage ? scene->theme->garbage : space_tone(scene, contents->space);
    const char *name =
        format(scene, is_garbage ? _("%s garbage") : _("%s folded"), format_count(scene, pile->count));
    const char *text = format(scene, "%s · %s", name, format_size(scene, pile->bytes));
    draw_begin(scene->list, (Group){.key = key_with(key_of("pile", kind), contents->space), .rect = rect});
    draw_box(scene->list, rect, (is_garbage ? dashed : bordered)(tone.wash, tone.ink, 7));
    Rect inside = rect_inset(rect, 4, 0);
    put_text(scene, inside, ALIGN_CENTER, medium(12), tone.ink,
             measure(scene, medium(12), text) <= inside.width ? text : name);
    draw_end(scene->list);
    scene_add_card(scene, rect);
    scene_on_click(scene, rect, zoom_action(contents, (int64_t)pile->first));
    scene_help(
        scene, rect, text,
        is_garbage
            ? garbage_help()
            : _("Live objects that were folded away to save room: strings and boxed numbers, whose values "
                "show wherever they are used, and what only the library knows of. Click to see them."));
}

static bool is_piled(const SpaceContents *contents, PileKind kind, Detail detail) {
    if (kind == PILE_NONE || contents->piles[kind].count < 2) return false;
    bool goes_early = kind == PILE_GARBAGE || contents->piles[kind].count > FEW_INCIDENTAL;
    return detail >= (goes_early ? DETAIL_PILED_GARBAGE : DETAIL_PILED_LIBRARY);
}

static Shape shape_of(const Occupant *occupant, Detail detail) {
    if (detail == DETAIL_CHIPS) return SHAPE_CHIP;
    if (detail <= DETAIL_CARDS || occupant->keeps_card) return SHAPE_CARD;
    if (occupant->pile == PILE_GARBAGE) return SHAPE_CHIP;
    return detail == DETAIL_BLOCKS ? SHAPE_BLOCK : SHAPE_CARD;
}

static float height_of(const SpaceContents *contents, const Occupant *occupant, Shape shape, float width) {
    if (shape != SHAPE_CARD) return shape == SHAPE_CHIP ? CHIP_HEIGHT : BLOCK_HEIGHT;
    return object_card_height(contents->scene, occupant->object, width);
}

/* Lays the tiles out, and draws them if asked to. Returns the height that they take. */
static float arrange(SpaceContents *contents, Rect area, Detail detail, bool draws) {
    Columns columns = columns_in(contents->scene, area, detail);
    float bottom = area.y;
    for (FoldedKind kind = 0; kind < FOLDED_KIND_COUNT; kind++) {
        FoldedBlock block;
        if (!folded_block_find(contents->scene, contents->space, kind, &block)) continue;
        Rect rect = columns_place(&columns, CHIP_HEIGHT);
        if (draws) draw_folded_block(contents->scene, rect, &block);
        bottom = MAX(bottom, rect_bottom(rect));
    }
    for (size_t i = 0; i < contents->occupants->len; i++) {
        Occupant *occupant = &g_array_index(contents->occupants, Occupant, i);
        if (is_piled(contents, occupant->pile, detail) && !occupant->is_in_focus) continue;
        if (has_featured_row(detail) && is_featured(contents, occupant->object)) continue;
        Shape shape = shape_of(occupant, detail);
        Rect rect = columns_place(&columns, height_of(contents, occupant, shape, columns.width));
        bottom = MAX(bottom, rect_bottom(rect));
        if (!draws) continue;
        draw_object(contents->scene, rect, occupant->object, contents->space, shape);
        if (shape == SHAPE_CHIP && occupant->object->id == contents->scene->view->selected)
            scene_on_click(contents->scene, rect, zoom_action(contents, (int64_t)occupant->index));
    }
    for (PileKind kind = 0; kind < PILE_NONE; kind++) {
        if (!is_piled(contents, kind, detail)) continue;
        Rect rect = columns_place(&columns, detail == DETAIL_CHIPS ? CHIP_HEIGHT : BLOCK_HEIGHT);
        if (draws) draw_pile(contents, rect, kind);
        bottom = MAX(bottom, rect_bottom(rect));
    }
    return bottom - area.y;
}

/* Turns blocks back into cards for as long as they fit: those in focus, or else the others. */
static void restore_cards(SpaceContents *contents, Rect area, bool in_focus) {
    for (size_t i = 0; i < contents->occupants->len; i++) {
        Occupant *occupant = &g_array_index(contents->occupants, Occupant, i);
        if (occupant->keeps_card || occupant->is_in_focus != in_focus) continue;
        if (!in_focus && occupant->pile != PILE_NONE) continue;
        occupant->keeps_card = true;
        occupant->keeps_card = arrange(contents, area, DETAIL_BLOCKS, false) <= area.height;
        if (!occupant->keeps_card && !in_focus) return;
    }
}

/* A card that is taller than the area becomes a block. Returns the height taken, with a gap below. */
static float arrange_featured(SpaceContents *contents, Rect area, bool draws) {
    Columns columns = columns_in(contents->scene, area, DETAIL_CARDS);
    float taken = 0;
    for (size_t i = 0; i < contents->featured->len; i++) {
        Occupant *occupant = &g_array_index(contents->featured, Occupant, i);
        bool has_room =
            height_of(contents, occupant, SHAPE_CARD, columns.width) + ROW_GAP <= area.height + 0.5F;
        Shape shape = has_room ? SHAPE_CARD : SHAPE_BLOCK;
        Rect rect = columns_place(&columns, height_of(contents, occupant, shape, columns.width));
        if (draws) draw_object(contents->scene, rect, occupant->object, contents->space, shape);
        taken = MAX(taken, rect.height + ROW_GAP);
    }
    return taken;
}

/* ---- Zooming in ---- */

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
    Columns columns = columns_in(contents->scene, area, DETAIL_CARDS);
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

/* ---- The whole ---- */

bool space_is_empty(const ModelSpace *space) {
    return !space->objects->len && !space->runtime.count && !space->runtime_before.count &&
           !space->summarised.count;
}

static bool is_possible(const SpaceContents *contents, Detail detail) {
    size_t count = 0;
    for (PileKind kind = 0; kind <= PILE_NONE; kind++)
        if (!is_piled(contents, kind, detail)) count += contents->piles[kind].count;
    return !contents->is_crowded && count <= (detail == DETAIL_CHIPS ? MOST_TILES : MOST_CARDS);
}

/* In a pause, garbage that merged would give itself away, and shift the rest. */
static Tiling tiling_for(const SpaceContents *contents, Detail detail) {
    return (Tiling){detail == DETAIL_CHIPS           ? TILE_NUMBER
                    : detail >= DETAIL_PILED_LIBRARY ? TILE_LINE
                                                     : TILE_FULL,
                    detail >= DETAIL_PILED_GARBAGE && !(model_has_colours(contents->scene->model) ||
                                                        scene_kept_proportions(contents->scene)),
                    contents->byte_width, contents->expected};
}

/* Without the featured row. */
static float body_height(SpaceContents *contents, Detail detail) {
    const ModelSpace *space = &contents->scene->model->heap.spaces[contents->space];
    if (detail == DETAIL_MAP)
        return MAX(contents->objects->len, model_space_residents(space)->len + contents->expected->len) >=
                       FEWEST_IN_MAP
                   ? MAP_HEIGHT
                   : INFINITY;
    if (shows_tiles(contents->scene))
        return space_tiles_height(contents->scene, contents->space, tiling_for(contents, detail),
                                  contents->width);
    return is_possible(contents, detail) ? arrange(contents, (Rect){.width = contents->width}, detail, false)
                                         : INFINITY;
}

float space_contents_height(SpaceContents *contents, Detail detail) {
    if (space_is_empty(&contents->scene->model->heap.spaces[contents->space]) &&
        !shows_tiles(contents->scene))
        return 0;
    if (is_zoomed(contents)) return PAGER_HEIGHT + (detail == DETAIL_MAP ? 110 : 240);
    if (contents->heights[detail] > 0) return contents->heights[detail];
    float featured =
        has_featured_row(detail) ? arrange_featured(contents, (Rect){.width = contents->width}, false) : 0;
    return contents->heights[detail] = featured + body_height(contents, detail);
}

void space_contents_draw(SpaceContents *contents, Rect area, Detail detail) {
    if (is_zoomed(contents)) {
        draw_zoomed(contents, area);
        return;
    }
    if (shows_tiles(contents->scene) && detail != DETAIL_MAP) {
        draw_space_tiles(contents->scene, contents->space, tiling_for(contents, detail), area);
        return;
    }
    Rect above = {area.x, area.y, area.width, area.height - body_height(contents, detail)};
    if (has_featured_row(detail)) cut_top(&area, arrange_featured(contents, above, true));
    if (detail == DETAIL_BLOCKS) {
        restore_cards(contents, area, true);
        restore_cards(contents, area, false);
    }
    if (detail == DETAIL_MAP)
        draw_space_map(contents->scene, area, contents->space);
    else
        arrange(contents, area, detail, true);
}
