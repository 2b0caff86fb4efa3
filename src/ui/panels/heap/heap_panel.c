/* The heap: a band for each role that its spaces have, with the spaces of one role side by side, and in a
 * scale model a line for the runtime region. The bands share the height by what their objects need, and the
 * hungriest gives up detail until all fit. */
#include "model/explain/collector.h"
#include "model/heap/roots.h"
#include "ui/panels/heap/heap.h"
#include "ui/panels/heap/space_contents.h"
#include "ui/panels/heap/space_map.h"
#include "ui/panels/heap/space_scale.h"
#include "ui/panels/heap/space_tiles.h"
#include "ui/panels/panels.h"
#include "ui/panels/regions/regions.h"
#include "ui/panels/why/why.h"
#include "ui/widgets/tile.h"
#include "ui/widgets/tlabs.h"

#define GAP 7.0F
#define PADDING 19.0F /* room for arrows beside the cards */
#define TILE_PADDING 12.0F
#define TITLE_HEIGHT 37.0F
#define LOW_TITLE_HEIGHT 25.0F /* with the bar beside the title */
#define MARGIN 9.0F            /* above and below the objects */
#define RUNTIME_HEIGHT 22.0F

typedef SpaceRole Band;
enum { BAND_COUNT = ROLE_RUNTIME, MOST_IN_BANDS_OF_REGIONS = 200 };

/* Of the height, while no band needs more. */
static const float card_shares[BAND_COUNT] = {0.56F, 0.22F, 0.22F, 1, 1},
                   tile_shares[BAND_COUNT] = {0.42F, 0.27F, 0.31F, 1, 1};

typedef struct {
    SpaceContents *contents; /* NULL ends a list of them */
    Band band;
    float title_height, foot_height;
    Detail detail, least_detail;
    float need;
} Region;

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
    bool is_used = first < cards_for(model_space_with(&scene->model->heap, ROLE_OLD)->used);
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
             "dirty, and a young collection reads only the dirty cards to find what Old keeps alive. G1 also "
             "reads the cards in the remembered sets of the regions that it collects.");
}

static void draw_card_table(Scene *scene, Rect row) {
    const ModelSpace *old = model_space_with(&scene->model->heap, ROLE_OLD);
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
    put_fitted(scene, note, ALIGN_RIGHT, sans(12.5F), 10.5F, scene->theme->muted, text);
    for (size_t cell = 0; cell < cells && cell * per_cell < all; cell++)
        draw_cell(scene, rect_around(rect_center(cut_left(&row, PITCH)), PITCH, PITCH), cell * per_cell,
                  per_cell);
    draw_end(scene->list);
}

/* ---- Sharing the height ---- */

static void set_detail(Region *region, Detail detail) {
    float height = space_contents_height(region->contents, detail);
    region->detail = detail;
    region->need = region->title_height + region->foot_height + (height > 0 ? height + 2 * MARGIN : 2);
}

static float total_need(const Region *regions, float needs[BAND_COUNT]) {
    memset(needs, 0, BAND_COUNT * sizeof *needs);
    for (SpaceId space = 0; regions[space].contents; space++)
        needs[regions[space].band] = MAX(needs[regions[space].band], regions[space].need);
    float total = 0;
    for (size_t band = 0; band < BAND_COUNT; band++) total += needs[band];
    return total;
}

/* The next detail that really saves room, if there is one. */
static bool simplify(Region *region) {
    Region simpler = *region;
    while (simpler.detail < simpler.least_detail && simpler.need >= region->need)
        set_detail(&simpler, simpler.detail + 1);
    if (simpler.need >= region->need) return false;
    *region = simpler;
    return true;
}

/* What a later simplification has freed may let an earlier one be undone. */
static void restore_details(Region *regions, float room) {
    float needs[BAND_COUNT];
    for (Region *region = regions; region->contents; region++) {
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
    for (SpaceId space = 0; regions[space].contents; space++) set_detail(&regions[space], DETAIL_CARDS);
    while (total_need(regions, needs) > room) {
        int hungriest = -1;
        for (int space = 0; regions[space].contents; space++)
            if (!is_simplest[space] && (hungriest < 0 || regions[space].need > regions[hungriest].need))
                hungriest = space;
        if (hungriest < 0) break;
        is_simplest[hungriest] = !simplify(&regions[hungriest]);
    }
    restore_details(regions, room);
}

/* In a pause, tiles go from space to space, so all have one size. The hungriest spaces become maps if need
 * be. */
static void choose_one_detail(Region *regions, float room) {
    static const Detail sizes[] = {DETAIL_CARDS, DETAIL_PILED_LIBRARY, DETAIL_CHIPS};
    float needs[BAND_COUNT];
    for (;;) {
        for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
            for (Region *region = regions; region->contents; region++)
                if (region->detail != DETAIL_MAP) set_detail(region, sizes[i]);
            if (total_need(regions, needs) <= room) return;
        }
        Region *hungriest = NULL;
        for (Region *region = regions; region->contents; region++)
            if ((!hungriest || region->need > hungriest->need) && simplify(&(Region[]){*region}[0]))
                hungriest = region;
        if (!hungriest) return;
        simplify(hungriest);
    }
}

/* Each band gets its need or its share, whichever is more, with the shares shrunk until the sum is right. */
static void share_height(const Region *regions, const float usual_shares[BAND_COUNT], float room,
                         float heights[BAND_COUNT]) {
    float shares[BAND_COUNT], needs[BAND_COUNT], low = 0, high = room;
    total_need(regions, needs);
    for (Band band = 0; band < ROLE_RUNTIME; band++) shares[band] = needs[band] > 0 ? usual_shares[band] : 0;
    for (SpaceId space = 0; regions[space].contents; space++)
        if (regions[space].detail >= DETAIL_BLOCKS)
            shares[regions[space].band] = regions[space].band == ROLE_EDEN ? 2 : 1.5F;
    for (int halvings = 0; halvings < FLT_MANT_DIG; halvings++) {
        float middle = (low + high) / 2, sum = 0;
        for (Band band = 0; band < ROLE_RUNTIME; band++) sum += MAX(needs[band], shares[band] * middle);
        if (sum > room)
            high = middle;
        else
            low = middle;
    }
    for (Band band = 0; band < ROLE_RUNTIME; band++) heights[band] = MAX(needs[band], shares[band] * low);
}

static void divide_height(Scene *scene, Region *regions, float room, float heights[BAND_COUNT]) {
    const Proportions *kept = scene_kept_proportions(scene);
    if (kept) {
        for (SpaceId space = 0; regions[space].contents; space++)
            regions[space].detail = kept->details[space];
        memcpy(heights, kept->band_heights, sizeof kept->band_heights);
        return;
    }
    (scene->model->collecting.is_active ? choose_one_detail : choose_details)(regions, room);
    share_height(regions, shows_tiles(scene) ? tile_shares : card_shares, room, heights);
    Proportions *chosen = &scene->picture->proportions;
    for (SpaceId space = 0; regions[space].contents; space++)
        chosen->details[space] = (uint8_t)regions[space].detail;
    memcpy(chosen->band_heights, heights, sizeof chosen->band_heights);
}

/* ---- Drawing ---- */

static const char *help_on(const Scene *scene, SpaceId space) {
    SpaceRole role = scene_role(scene, space);
    if (has_regions(scene))
        return region_kind_help(role == ROLE_EDEN  ? REGION_EDEN
                                : role == ROLE_OLD ? REGION_OLD
                                                   : REGION_SURVIVOR);
    switch (role) {
    case ROLE_SEMISPACE:
        return _("New objects are born in \"from\", each just after the last. When it is full, the live ones "
                 "are copied into \"to\", and the two swap roles.");
    case ROLE_WHOLE: return _("All objects lie in this one space, whatever their age.");
    case ROLE_EDEN:
        return _("New objects are born here, each just after the last. When Eden is full, a young collection "
                 "copies the live ones out and empties it.");
    case ROLE_OLD:
        return _("Objects that have survived enough collections, or found no room in a survivor space. Only "
                 "a full collection frees room here.");
    default:
        return _("A young collection copies the survivors of Eden and of \"from\" into \"to\", one year "
                 "older. Then the two swap roles, so \"to\" is empty between collections.");
    }
}

static const char *hint_for(SpaceRole role, bool is_from) {
    if (role == ROLE_SEMISPACE && !is_from) return _("This half stays empty until the next collection.");
    if (role != ROLE_SURVIVOR && role != ROLE_OLD) return _("New objects appear here.");
    if (role == ROLE_OLD) return _("Objects that live long are promoted here.");
    return is_from ? _("Survivors wait here.") : _("The next survivors go here.");
}

static const char *title_of(Scene *scene, SpaceId space, float width) {
    SpaceRole role = scene_role(scene, space);
    const char *name = spell_space(scene->model, space);
    if (!role_is_paired(role) || has_regions(scene)) return name;
    bool is_from = scene->model->heap.spaces[space].is_from;
    if (width >= 280)
        name = format(scene, role == ROLE_SURVIVOR ? _("Survivor %s") : _("Semispace %s"), name);
    return format(scene, is_from ? _("%s · from") : _("%s · to"), name);
}

static void draw_region_title(Scene *scene, Rect row, SpaceId id) {
    const ModelSpace *space = &scene->model->heap.spaces[id];
    Color ink = space_tone(scene, id).ink;
    const char *title = title_of(scene, id, row.width), *used = format_size(scene, space->used);
    const char *usage = format_usage(scene, space->used, space->capacity);
    bool is_low = row.height < TITLE_HEIGHT;
    float width = row.width;
    scene_help(scene, row, format(scene, "%s · %s", title, usage),
               space->max_capacity > space->capacity
                   ? format(scene, _("%s It can grow to %s."), help_on(scene, id),
                            format_size(scene, space->max_capacity))
                   : help_on(scene, id));
    Rect bar = cut_bottom(&row, is_low ? 0 : 8);
    cut_top(&row, 3);
    take_left(scene, &row, bold(is_low ? 13 : 14), ink, title);
    if (width < (is_low ? 290 : 215)) usage = used;
    /* The figures get more room than they need, so that the bar keeps its length as they change. */
    Rect figures = is_low ? cut_right(&row, width < 150           ? 0
                                            : usage == used       ? 52
                                            : is_projected(scene) ? 128
                                                                  : 116)
                          : row;
    put_note(scene, figures, fitting(scene, sans(12.5F), 11, usage, figures.width), scene->theme->muted,
             usage);
    if (is_low) bar = rect_inset(row, 2, 0);
    bool shows_addresses = scene_role(scene, id) == ROLE_WHOLE && !scene->model->heap.is_summarised;
    bar = rect_around(rect_center(bar), bar.width, shows_addresses ? 9 : 6);
    if (shows_addresses)
        draw_address_bar(scene, bar, id);
    else
        draw_usage_bar(scene, bar, (Usage){space->used, space->capacity}, ink, scene->theme->panel);
    g_array_append_val(scene->obstacles.rails, bar);
    cut_right(&row, is_low ? row.width : 130);
    if (scene_role(scene, id) == ROLE_EDEN && !has_regions(scene)) draw_tlabs(scene, bar, row);
}

static float padding_of(const Scene *scene) {
    return shows_tiles(scene) ? TILE_PADDING : PADDING;
}

static bool is_bare(const Scene *scene, SpaceId id) {
    const ModelHeap *heap = &scene->model->heap;
    return space_is_empty(&heap->spaces[id]) && !flight_into(scene, id) &&
           !(scene_role(scene, id) == ROLE_EDEN && heap->tlabs->len && shows_tiles(scene));
}

static void draw_contents(Scene *scene, Rect area, SpaceId id, const Region *region) {
    bool may_be_to_scale = shows_tiles(scene) && collector_texts(scene->model)->textbook_note &&
                           !scene->view->space_zooms[id].is_zoomed;
    if (!may_be_to_scale || !draw_space_to_scale(scene, id, area))
        space_contents_draw(region->contents, area, region->detail);
}

static void draw_region(Scene *scene, Rect rect, SpaceId id, const Region *region) {
    const ModelSpace *space = &scene->model->heap.spaces[id];
    draw_begin(scene->list, (Group){.key = key_of("space", id), .rect = rect});
    draw_box(scene->list, rect, filled(space_tone(scene, id).wash, 9));
    draw_region_title(scene, rect_inset(cut_top(&rect, region->title_height), 12, 0), id);
    if (region->foot_height > 0) {
        Rect foot = rect_inset(cut_bottom(&rect, region->foot_height), 12, 0);
        draw_card_table(scene, (Rect){foot.x, foot.y - 5, foot.width, CARD_TABLE_HEIGHT});
    }
    if (!is_bare(scene, id))
        draw_contents(scene, rect_inset(rect, padding_of(scene), MARGIN), id, region);
    else if (!scene->is_question_open)
        put_hint(scene, rect, hint_for(scene_role(scene, id), space->is_from));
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
          "in the same heap. In a scale model they are set aside, so that the heap holds only what the "
          "program "
          "asked for."));
    Rect row = rect_inset(rect, 12, 0);
    take_left(scene, &row, bold(12.5F), tone.ink, _("Runtime"));
    put_note(scene, row, sans(12.5F), scene->theme->muted,
             format(scene, _("%s objects of the JDK · %s"), format_count(scene, space->runtime.count),
                    format_size(scene, space->used)));
    draw_end(scene->list);
}

static const char *textbook_label(Scene *scene, float width) {
    const char *label =
        format(scene, _("%s: a textbook model, not HotSpot's"), _(collector_texts(scene->model)->title));
    return measure(scene, sans(13), label) <= width ? label : _("textbook model");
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
             has_regions(scene)                 ? regions_note(scene, row.width)
             : scene->model->heap.is_summarised ? _("too many objects to show all, or to tell garbage")
             : scene->view->is_marking          ? _("looking for garbage…")
             : collector_texts(scene->model)->textbook_note ? textbook_label(scene, row.width)
             : shows_tiles(scene)                           ? _("objects lie in address order")
                                                            : _("shared by all threads"));
}

/* Where the panel is too low for all the bands, it scrolls to the one that the step is concerned with. */
static Span band_in_focus(const Scene *scene, const float heights[BAND_COUNT]) {
    Band band = scene_role(scene, 0);
    for (size_t i = 0; i < scene->explanation->touched->len; i++) {
        const ModelObject *object =
            model_object(scene->model, g_array_index(scene->explanation->touched, Location, i).object);
        if (object && !object_id_is_runtime(object->id)) band = scene_role(scene, object->space);
    }
    float top = 0;
    for (Band above = 0; above < band; above++) top += heights[above] > 0 ? heights[above] + GAP : 0;
    return (Span){top, top + (band < ROLE_RUNTIME ? heights[band] : 0)};
}

static void draw_spaces(Scene *scene, Rect inside, bool is_low) {
    g_auto(Relevance) relevance = relevance_find(scene);
    const HeapShape *shape = &scene->model->heap.shape;
    Region regions[MOST_SPACES + 1] = {0};
    bool has_runtime_line =
        keeps_runtime_aside(scene->model) &&
        (is_projected(scene) ? scene_wants(scene, landmark_key("runtime")) : !is_low || !shows_tiles(scene));
    float fixed = has_runtime_line ? RUNTIME_HEIGHT : -GAP, heights[BAND_COUNT], counts[BAND_COUNT] = {0},
          widths[BAND_COUNT];
    for (SpaceId space = 0; space < shape->space_count; space++) counts[shape_role(shape, space)]++;
    for (Band band = 0; band < ROLE_RUNTIME; band++) {
        widths[band] = (inside.width - (counts[band] - 1) * GAP) / MAX(counts[band], 1);
        fixed += counts[band] > 0 ? GAP : 0;
    }
    float byte_width = tiles_byte_width(scene, widths[shape_role(shape, 0)] - 2 * padding_of(scene));
    for (SpaceId space = 0; space < shape->space_count; space++) {
        Band band = regions[space].band = shape_role(shape, space);
        regions[space].contents =
            space_contents_new(scene, &relevance, space, widths[band] - 2 * padding_of(scene), byte_width);
        regions[space].foot_height = band == ROLE_OLD && shows_tiles(scene) ? CARD_TABLE_HEIGHT : 0;
        regions[space].title_height = is_low ? LOW_TITLE_HEIGHT : TITLE_HEIGHT;
        regions[space].least_detail = has_regions(scene) ? DETAIL_CHIPS : DETAIL_MAP;
        set_detail(&regions[space], DETAIL_SPACIOUS);
    }
    divide_height(scene, regions, MAX(inside.height - fixed, 0), heights);

    float height = 0;
    for (Band band = 0; band < ROLE_RUNTIME; band++) height += heights[band];
    Rect rest = scroll_begin(
        scene, inside,
        (Scrolling){.pane = PANE_HEAP, .height = height + fixed, .focus = band_in_focus(scene, heights)});
    Rect bands[BAND_COUNT];
    for (Band band = 0; band < ROLE_RUNTIME; band++) {
        bands[band] = cut_top(&rest, heights[band]);
        cut_top(&rest, counts[band] > 0 ? GAP : 0);
    }
    for (SpaceId space = 0; regions[space].contents; space++) {
        Band band = regions[space].band;
        draw_region(scene, cut_left(&bands[band], widths[band]), space, &regions[space]);
        cut_left(&bands[band], GAP);
        space_contents_free(regions[space].contents);
    }
    if (has_runtime_line) draw_runtime_line(scene, rest);
    draw_flight(scene);
    scroll_end(scene);
}

/* Cards with their fields lie in the bands of their spaces, below a low grid. A space of regions has no map,
 * so that serves only while they are few. */
static bool has_bands(const Scene *scene) {
    size_t count = 0;
    for (SpaceId space = 0; space < SPACE_RUNTIME; space++)
        count += scene->model->heap.spaces[space].objects->len;
    return !shows_tiles(scene) && !scene->view->opened_region.is_open && count <= MOST_IN_BANDS_OF_REGIONS;
}

static void draw_heap_of_regions(Scene *scene, Rect inside) {
    if (has_bands(scene)) {
        take_region_strip(scene, &inside);
        draw_spaces(scene, inside, inside.height < 440);
    } else {
        draw_regions(scene, inside);
    }
}

void heap_panel(Scene *scene, Rect area, bool is_low) {
    Panel panel = panel_begin(scene, area, "heap", _("Heap"), _(collector_texts(scene->model)->heap_help));
    draw_heap_title(scene, panel.header);
    if (has_regions(scene))
        draw_heap_of_regions(scene, panel.inside);
    else if (scene->model->heap.shape.space_count)
        draw_spaces(scene, panel.inside, is_low);
    else
        put_hint(scene, panel.inside, _("New objects appear here."));
    draw_end(scene->list);
}
