/* The heap: Eden, the two survivor spaces side by side, Old, and in a scale model a line for the runtime
 * region. The three bands share the height by what their objects need, and the hungriest gives up detail
 * until all fit. */
#include "model/heap/roots.h"
#include "ui/panels/heap/heap.h"
#include "ui/panels/heap/space_contents.h"
#include "ui/panels/heap/tlabs.h"
#include "ui/panels/panels.h"
#include "ui/panels/why/why.h"
#include "ui/widgets/scene.h"
#include "ui/widgets/tile.h"
#include "ui/widgets/widgets.h"

#define GAP 7.0F
#define PADDING 19.0F /* room for arrows beside the cards */
#define TILE_PADDING 12.0F
#define TITLE_HEIGHT 37.0F
#define LOW_TITLE_HEIGHT 25.0F /* with the bar beside the title */
#define MARGIN 9.0F            /* above and below the objects */
#define RUNTIME_HEIGHT 22.0F

typedef enum { BAND_EDEN, BAND_SURVIVORS, BAND_OLD, BAND_COUNT } Band;

static const Band band_of[SPACE_RUNTIME] = {BAND_EDEN, BAND_SURVIVORS, BAND_SURVIVORS, BAND_OLD};

/* Of the height, while no band needs more. */
static const float card_shares[BAND_COUNT] = {0.56F, 0.22F, 0.22F},
                   tile_shares[BAND_COUNT] = {0.42F, 0.27F, 0.31F};

typedef struct {
    SpaceContents *contents;
    float title_height, foot_height;
    Detail detail;
    float need;
} Region;

/* ---- Sharing the height ---- */

static void set_detail(Region *region, Detail detail) {
    float height = space_contents_height(region->contents, detail);
    region->detail = detail;
    region->need = region->title_height + region->foot_height + (height > 0 ? height + 2 * MARGIN : 2);
}

static float total_need(const Region *regions, float needs[BAND_COUNT]) {
    memset(needs, 0, BAND_COUNT * sizeof *needs);
    for (SpaceId space = 0; space < SPACE_RUNTIME; space++)
        needs[band_of[space]] = MAX(needs[band_of[space]], regions[space].need);
    return needs[BAND_EDEN] + needs[BAND_SURVIVORS] + needs[BAND_OLD];
}

/* The next detail that really saves room, if there is one. */
static bool simplify(Region *region) {
    Region simpler = *region;
    while (simpler.detail < DETAIL_MAP && simpler.need >= region->need)
        set_detail(&simpler, simpler.detail + 1);
    if (simpler.need >= region->need) return false;
    *region = simpler;
    return true;
}

/* What a later simplification has freed may let an earlier one be undone. */
static void restore_details(Region *regions, float room) {
    float needs[BAND_COUNT];
    for (Region *region = regions; region < regions + SPACE_RUNTIME; region++) {
        Region settled = *region;
        for (Detail detail = DETAIL_CARDS; detail < settled.detail; detail++) {
            set_detail(region, detail);
            if (total_need(regions, needs) <= room) break;
            *region = settled;
        }
    }
}

static void choose_details(Region *regions, float room) {
    float needs[BAND_COUNT];
    bool is_simplest[SPACE_RUNTIME] = {0};
    if (total_need(regions, needs) <= room) return;
    for (SpaceId space = 0; space < SPACE_RUNTIME; space++) set_detail(&regions[space], DETAIL_CARDS);
    while (total_need(regions, needs) > room) {
        int hungriest = -1;
        for (int space = 0; space < SPACE_RUNTIME; space++)
            if (!is_simplest[space] && (hungriest < 0 || regions[space].need > regions[hungriest].need))
                hungriest = space;
        if (hungriest < 0) break;
        is_simplest[hungriest] = !simplify(&regions[hungriest]);
    }
    restore_details(regions, room);
}

/* Each band gets its need or its share, whichever is more, with the shares shrunk until the sum is right. */
static void share_height(const Region *regions, const float usual_shares[BAND_COUNT], float room,
                         float heights[BAND_COUNT]) {
    float shares[BAND_COUNT], needs[BAND_COUNT], low = 0, high = room;
    total_need(regions, needs);
    memcpy(shares, usual_shares, sizeof shares);
    for (SpaceId space = 0; space < SPACE_RUNTIME; space++)
        if (regions[space].detail >= DETAIL_BLOCKS) shares[band_of[space]] = space == SPACE_EDEN ? 2 : 1.5F;
    for (int halvings = 0; halvings < FLT_MANT_DIG; halvings++) {
        float middle = (low + high) / 2, sum = 0;
        for (Band band = 0; band < BAND_COUNT; band++) sum += MAX(needs[band], shares[band] * middle);
        if (sum > room)
            high = middle;
        else
            low = middle;
    }
    for (Band band = 0; band < BAND_COUNT; band++) heights[band] = MAX(needs[band], shares[band] * low);
}

/* ---- Drawing ---- */

static const char *help_on(SpaceId space) {
    switch (space) {
    case SPACE_EDEN:
        return _("New objects are born here, each just after the last. When Eden is full, a young collection "
                 "copies the live ones out and empties it.");
    case SPACE_OLD:
        return _("Objects that have survived enough collections, or found no room in a survivor space. Only "
                 "a full collection frees room here.");
    default:
        return _("A young collection copies the survivors of Eden and of \"from\" into \"to\", one year "
                 "older. Then the two swap roles, so \"to\" is empty between collections.");
    }
}

static const char *hint_for(SpaceId space, bool is_from) {
    if (space == SPACE_EDEN) return _("New objects appear here.");
    if (space == SPACE_OLD) return _("Objects that live long are promoted here.");
    return is_from ? _("Survivors wait here.") : _("The next survivors go here.");
}

static const char *title_of(Scene *scene, SpaceId space, float width) {
    if (band_of[space] != BAND_SURVIVORS) return spell_space(space);
    bool is_from = scene->model->heap.spaces[space].is_from;
    const char *name = width < 280 ? spell_space(space) : format(scene, _("Survivor %s"), spell_space(space));
    return format(scene, is_from ? _("%s · from") : _("%s · to"), name);
}

static void draw_region_title(Scene *scene, Rect row, SpaceId id) {
    const ModelSpace *space = &scene->model->heap.spaces[id];
    Color ink = space_tone(scene->theme, id).ink;
    const char *title = title_of(scene, id, row.width), *used = keep(scene, spell_size(space->used));
    const char *usage = format_usage(scene, space->used, space->capacity);
    bool is_low = row.height < TITLE_HEIGHT;
    float width = row.width;
    scene_help(scene, row, format(scene, "%s · %s", title, usage),
               space->max_capacity > space->capacity ? format(scene, _("%s It can grow to %s."), help_on(id),
                                                              keep(scene, spell_size(space->max_capacity)))
                                                     : help_on(id));
    Rect bar = cut_bottom(&row, is_low ? 0 : 8);
    cut_top(&row, 3);
    take_left(scene, &row, bold(is_low ? 13 : 14), ink, title);
    if (width < (is_low ? 290 : 215)) usage = used;
    /* The figures get more room than they need, so that the bar keeps its length as they change. */
    Rect figures = is_low ? cut_right(&row, width < 150 ? 0 : usage == used ? 52 : 116) : row;
    put_note(scene, figures, fitting(scene, sans(12.5F), 11, usage, figures.width), scene->theme->muted,
             usage);
    if (is_low) bar = rect_inset(row, 2, 0);
    bar = rect_around(rect_center(bar), bar.width, 6);
    draw_usage_bar(scene, bar, (Usage){space->used, space->capacity}, ink, scene->theme->panel);
    g_array_append_val(scene->obstacles.rails, bar);
    cut_right(&row, is_low ? row.width : 130);
    if (id == SPACE_EDEN) draw_tlabs(scene, bar, row);
}

static float padding_of(const Scene *scene) {
    return shows_tiles(scene) ? TILE_PADDING : PADDING;
}

static bool is_bare(const Scene *scene, SpaceId id) {
    const ModelHeap *heap = &scene->model->heap;
    return space_is_empty(&heap->spaces[id]) && !flight_into(scene, id) &&
           !(id == SPACE_EDEN && heap->tlabs->len && shows_tiles(scene));
}

static void draw_region(Scene *scene, Rect rect, SpaceId id, const Region *region) {
    const ModelSpace *space = &scene->model->heap.spaces[id];
    draw_begin(scene->list, (Group){.key = key_of("space", id), .rect = rect});
    draw_box(scene->list, rect, filled(space_tone(scene->theme, id).wash, 9));
    draw_region_title(scene, rect_inset(cut_top(&rect, region->title_height), 12, 0), id);
    if (region->foot_height > 0) {
        Rect foot = rect_inset(cut_bottom(&rect, region->foot_height), 12, 0);
        draw_card_table(scene, (Rect){foot.x, foot.y - 5, foot.width, CARD_TABLE_HEIGHT});
    }
    if (!is_bare(scene, id))
        space_contents_draw(region->contents, rect_inset(rect, padding_of(scene), MARGIN), region->detail);
    else
        put_hint(scene, rect, hint_for(id, space->is_from));
    draw_end(scene->list);
}

/* A heap of real size has only its OutOfMemoryErrors there. */
static bool keeps_runtime_aside(const Model *model) {
    for (SpaceId space = 0; space < SPACE_RUNTIME; space++)
        if (model->heap.spaces[space].runtime.count) return false;
    return true;
}

static void draw_runtime_line(Scene *scene, Rect rect) {
    const ModelSpace *space = &scene->model->heap.spaces[SPACE_RUNTIME];
    Tone tone = scene->theme->runtime;
    draw_begin(scene->list, (Group){.key = key_of("space", SPACE_RUNTIME), .rect = rect});
    draw_box(scene->list, rect, filled(tone.wash, 7));
    scene_help(
        scene, rect, _("Runtime region"),
        _("What the JDK allocates for its own housekeeping, such as System.out. HotSpot keeps these objects "
          "in the same heap. In a scale model they are set aside, so that Eden holds only what the program "
          "asked for."));
    Rect row = rect_inset(rect, 12, 0);
    take_left(scene, &row, bold(12.5F), tone.ink, _("Runtime"));
    put_note(scene, row, sans(12.5F), scene->theme->muted,
             format(scene, _("%s objects of the JDK · %s"), format_count(scene, space->runtime.count),
                    keep(scene, spell_size(space->used))));
    draw_end(scene->list);
}

static void draw_heap_title(Scene *scene, Rect row) {
    if (scene_has_buttons(scene)) {
        button(scene, rect_inset(cut_right(&row, 64), 0, (row.height - 22) / 2),
               _(action_info(ACTION_HEAP_FORM)->label), BUTTON_PLAIN, (Action){.kind = ACTION_HEAP_FORM});
        cut_right(&row, 6);
        const char *label = _(action_info(ACTION_CENSUS)->label);
        button(
            scene,
            rect_inset(cut_right(&row, measure(scene, medium(12.5F), label) + 18), 0, (row.height - 22) / 2),
            label, scene->view->questions.shows_census ? BUTTON_CHOSEN : BUTTON_PLAIN,
            (Action){.kind = ACTION_CENSUS});
        cut_right(&row, 12);
    }
    put_note(scene, row, sans(13), scene->theme->muted,
             scene->model->heap.is_summarised ? _("too many objects to show all, or to tell garbage")
             : scene->view->is_marking        ? _("looking for garbage…")
             : shows_tiles(scene)             ? _("objects lie in address order")
                                              : _("shared by all threads"));
}

/* Where the panel is too low for all the bands, it scrolls to the one that the step is concerned with. */
static Span band_in_focus(const Scene *scene, const float heights[BAND_COUNT]) {
    Band band = BAND_EDEN;
    for (size_t i = 0; i < scene->explanation->touched->len; i++) {
        const ModelObject *object =
            model_object(scene->model, g_array_index(scene->explanation->touched, Location, i).object);
        if (object && !object_id_is_runtime(object->id)) band = band_of[object->space];
    }
    float top = 0;
    for (Band above = 0; above < band; above++) top += heights[above] + GAP;
    return (Span){top, top + heights[band]};
}

void heap_panel(Scene *scene, Rect area, bool is_low) {
    Rect title_rest;
    Rect inside = panel_begin(scene, area, _("Heap"),
                              _("Every object and array lives here, until the collector frees it. -Xms and "
                                "-Xmx set its size. These are the spaces of the Serial collector: plain java "
                                "uses G1, unless the machine has one processor or less than about 2 GB."),
                              &title_rest);
    name_panel(scene, "heap");
    draw_heap_title(scene, title_rest);

    g_auto(Relevance) relevance = relevance_find(scene);
    Region regions[SPACE_RUNTIME];
    bool has_runtime_line = keeps_runtime_aside(scene->model) && (!is_low || !shows_tiles(scene));
    float half = (inside.width - GAP) / 2, fixed = 2 * GAP + (has_runtime_line ? GAP + RUNTIME_HEIGHT : 0),
          heights[BAND_COUNT];
    for (SpaceId space = 0; space < SPACE_RUNTIME; space++) {
        float width = band_of[space] == BAND_SURVIVORS ? half : inside.width;
        regions[space].contents = space_contents_new(scene, &relevance, space, width - 2 * padding_of(scene));
        regions[space].foot_height = space == SPACE_OLD && shows_tiles(scene) ? CARD_TABLE_HEIGHT : 0;
        regions[space].title_height = is_low ? LOW_TITLE_HEIGHT : TITLE_HEIGHT;
        set_detail(&regions[space], DETAIL_SPACIOUS);
    }
    float room = MAX(inside.height - fixed, 0);
    choose_details(regions, room);
    share_height(regions, shows_tiles(scene) ? tile_shares : card_shares, room, heights);

    float height = heights[BAND_EDEN] + heights[BAND_SURVIVORS] + heights[BAND_OLD] + fixed;
    Rect rest = scroll_begin(
        scene, inside,
        (Scrolling){.pane = PANE_HEAP, .height = height, .focus = band_in_focus(scene, heights)});
    Rect bands[BAND_COUNT];
    for (Band band = 0; band < BAND_COUNT; band++) {
        bands[band] = cut_top(&rest, heights[band]);
        cut_top(&rest, GAP);
    }
    const Rect rects[] = {
        bands[BAND_EDEN], cut_left(&bands[BAND_SURVIVORS], half),
        (Rect){inside.x + half + GAP, bands[BAND_SURVIVORS].y, half, heights[BAND_SURVIVORS]},
        bands[BAND_OLD]};
    for (SpaceId space = 0; space < SPACE_RUNTIME; space++) {
        draw_region(scene, rects[space], space, &regions[space]);
        space_contents_free(regions[space].contents);
    }
    if (has_runtime_line) draw_runtime_line(scene, rest);
    draw_flight(scene);
    scroll_end(scene);
    draw_end(scene->list);
}

/* ---- The card table ---- */

/* The card table under Old: a row of cells for the cards of its used part, several to a cell if need be. */

#define PITCH 15.0F

static size_t cards_for(uint64_t bytes) {
    return align_up(bytes, CARD_SIZE) / CARD_SIZE;
}

static bool is_being_scanned(const Scene *scene, size_t first, size_t count) {
    const GcCardsEvent *run = &scene->model->current.gc_cards;
    return model_is_at(scene->model, EVENT_GC_CARDS) && run->first < first + count &&
           first < run->first + run->count;
}

static void draw_cell(Scene *scene, Rect cell, size_t first, size_t count) {
    const Theme *theme = scene->theme;
    size_t dirty = model_dirty_cards(scene->model, first, count);
    bool is_used = first < cards_for(scene->model->heap.spaces[SPACE_OLD].used);
    Color color = is_being_scanned(scene, first, count) ? theme->touch.ink
                  : dirty                               ? theme->old.ink
                                                        : color_fade(theme->panel, is_used ? 1 : 0.5F);
    draw_box(scene->list, rect_inset(cell, 1, 1),
             bordered(color, color_fade(theme->old.ink, is_used ? 0.35F : 0), 2));
    if (!scene_is_pointed_at(scene, cell)) return;
    const char *title = count > 1
                            ? format(scene, _("Cards %zu to %zu: %zu dirty"), first, first + count - 1, dirty)
                            : format(scene, dirty ? _("Card %zu is dirty") : _("Card %zu is clean"), first);
    scene_help(scene, cell, title, card_table_help());
}

const char *card_table_help(void) {
    return _("The card table has a byte for every 512 bytes of Old. Storing a reference makes its card "
             "dirty, and a young collection reads only the dirty cards to find what Old keeps alive.");
}

void draw_card_table(Scene *scene, Rect row) {
    const ModelSpace *old = &scene->model->heap.spaces[SPACE_OLD];
    size_t all = cards_for(old->capacity), dirty = model_dirty_cards(scene->model, 0, all);
    draw_begin(scene->list, (Group){.key = key_of("card table", 0), .rect = row});
    scene_help(scene, row, _("Card table"), card_table_help());
    take_left(scene, &row, medium(12.5F), scene->theme->old.ink, _("card table"));
    Rect note = cut_right(&row, row.width > 560 ? 200 : 76);
    size_t cells = MAX((size_t)(row.width / PITCH), 1), per_cell = 1;
    while (cells * per_cell < cards_for(old->used)) per_cell *= 2;
    const char *text = format(scene, _("%s dirty"), format_count(scene, dirty));
    if (note.width > 100 && per_cell > 1)
        text = format(scene, _("%s dirty · %s cards to a cell"), format_count(scene, dirty),
                      format_count(scene, per_cell));
    put_text(scene, note, ALIGN_RIGHT, fitting(scene, sans(12.5F), 10.5F, text, note.width),
             scene->theme->muted, text);
    for (size_t cell = 0; cell < cells && cell * per_cell < all; cell++)
        draw_cell(scene, rect_around(rect_center(cut_left(&row, PITCH)), PITCH, PITCH), cell * per_cell,
                  per_cell);
    draw_end(scene->list);
}
