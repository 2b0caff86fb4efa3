/* The panels that a textbook collector has in place of the ages. */
#include "model/explain/textbook.h"

#include "ui/views/heap/heap_view.h"
#include "ui/widgets/tile.h"

#define NAME_HEIGHT 22.0F
#define BLOCK_ROW_HEIGHT 21.0F
#define NOTE_FONT sans(12.5F)

enum { TRAIT_COUNT = 5 };

static bool refuse_hotspots(Scene *scene, Rect area) {
    if (collector_texts(scene->model)->textbook_note) return false;
    put_hint(scene, area, _("This is for the textbook collectors: see --collector."));
    draw_end(scene->list);
    return true;
}

/* ---- The model ---- */

/* The same for each, so that two runs side by side can be compared. */
static void draw_traits(Scene *scene, Rect area) {
    const CollectorTexts *texts = collector_texts(scene->model);
    const char *yes = _("yes"), *no = _("no");
    bool is_halved = shape_has(&scene->model->heap.shape, ROLE_SEMISPACE);
    const struct {
        const char *name;
        bool is_so, is_good;
        const char *help;
    } traits[TRAIT_COUNT] = {
        {_("frees cycles"), !texts->counts_references, true,
         _("A collector that starts from the roots never comes to a cycle of garbage. One that counts finds "
           "that "
           "each object in it is still referred to.")},
        {_("stops the world"), !texts->counts_references, false,
         _("A collector that traces does its work in pauses. One that counts does a little at every "
           "assignment.")},
        {_("moves objects"), !texts->has_free_list, false,
         _("Moving takes time, and every reference to the object has to change.")},
        {_("fragments the heap"), texts->has_free_list, false,
         _("Where objects stay in place, the free memory ends up in pieces, and none may be large enough.")},
        {_("uses the whole heap"), !is_halved, true, _("To copy, half of the heap has to stand empty.")}};
    for (size_t i = 0; i < TRAIT_COUNT; i++)
        draw_figure(scene, row_at(area, MIN(area.height / TRAIT_COUNT, 24), i), traits[i].name,
                    traits[i].is_so == traits[i].is_good ? scene->theme->text : scene->theme->error.ink,
                    traits[i].is_so ? yes : no, traits[i].help);
}

static float note_height(Scene *scene, float width) {
    return paragraph_height(scene, NOTE_FONT, _(collector_texts(scene->model)->textbook_note), width) + 8;
}

float textbook_panel_height(Scene *scene, float width, float most) {
    float least = PANEL_TITLE_HEIGHT + NAME_HEIGHT + TRAIT_COUNT * FIGURE_HEIGHT + PANEL_PADDING;
    float whole = least + ceilf(note_height(scene, width - 2 * PANEL_PADDING - 4)) + 1;
    return whole <= most ? whole : least;
}

void textbook_panel(Scene *scene, Rect area) {
    const CollectorTexts *texts = collector_texts(scene->model);
    const char *note = texts->textbook_note ? _(texts->textbook_note) : "";
    Rect rest =
        rect_inset(panel_begin_noted(scene, area, "textbook", _("Textbook model"),
                                     format(scene, "%s %s", _("HotSpot has no such collector."), note), ""),
                   2, 0);
    if (refuse_hotspots(scene, rest)) return;
    Rect name = cut_top(&rest, NAME_HEIGHT);
    name.y -= 4;
    put_fitted(scene, name, ALIGN_LEFT, bold(16), 12, space_tone(scene, 0).ink, _(texts->title));
    float height = note_height(scene, rest.width);
    if (rest.height >= height + TRAIT_COUNT * FIGURE_HEIGHT) {
        put_paragraph(scene, cut_top(&rest, height - 8), ALIGN_LEFT, NOTE_FONT, scene->theme->text, note);
        cut_top(&rest, 8);
    }
    draw_traits(scene, rest);
    draw_end(scene->list);
}

/* ---- The free memory ---- */

/* Of the allocation that has started the collection, or 0. */
static uint64_t needed_size(const Model *model) {
    const Collection *collection = &model->collecting.collection;
    return model->collecting.is_active && collection->cause == CAUSE_ALLOCATION_FAILURE
               ? collection->requested
               : 0;
}

/* `scale` is the size of the longest bar. */
static void draw_block(Scene *scene, Rect row, const char *name, uint64_t size, uint64_t scale, Tone tone) {
    put_fitted(scene, cut_left(&row, 52), ALIGN_LEFT, mono(11.5F), 9, tone.ink, name);
    put_fitted(scene, cut_right(&row, 50), ALIGN_RIGHT, medium(12), 10, tone.ink, format_size(scene, size));
    Rect bar = rect_inset(row, 3, 5);
    bar.width = MAX(bar.width * (float)size / (float)scale, 2);
    draw_box(scene->list, bar, bordered(tone.wash, tone.ink, 2));
}

static int compare_starts(const void *left, const void *right) {
    const Range *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

static int compare_sizes(const void *left, const void *right) {
    const Range *a = left, *b = right;
    return (a->end - a->start < b->end - b->start) - (a->end - a->start > b->end - b->start);
}

/* If not all have room, it keeps the largest. */
static void draw_blocks(Scene *scene, Rect area, FreeMemory *memory) {
    uint64_t needed = needed_size(scene->model), scale = MAX(memory->largest, needed);
    if (needed && area.height >= BLOCK_ROW_HEIGHT)
        draw_block(scene, cut_top(&area, BLOCK_ROW_HEIGHT), _("needed"), needed, scale, scene->theme->touch);
    size_t room = (size_t)(area.height / BLOCK_ROW_HEIGHT), count = memory->blocks->len;
    size_t shown = count <= room ? count : MAX(room, 1) - 1;
    g_array_sort(memory->blocks, compare_sizes);
    g_array_sort(g_array_set_size(memory->blocks, (guint)shown), compare_starts);
    for (size_t i = 0; i < shown; i++) {
        Range block = free_block_at(memory, i);
        Rect row = row_at(area, BLOCK_ROW_HEIGHT, i);
        draw_begin(scene->list, (Group){.key = key_of("free block", block.end), .rect = row});
        draw_block(scene, row, format(scene, "+%" PRIu64, block.start), block.end - block.start, scale,
                   (Tone){scene->theme->muted, scene->theme->inset});
        draw_end(scene->list);
    }
    if (shown < count && room > 0)
        put_text(scene, row_at(area, BLOCK_ROW_HEIGHT, shown), ALIGN_CENTER, sans(12), scene->theme->muted,
                 format(scene, _("… %s more"), format_count(scene, count - shown)));
}

static void draw_leak(Scene *scene, Rect *rest) {
    const Model *model = scene->model;
    if (!collector_texts(model)->counts_references || model->heap.is_summarised) return;
    bool is_known = !model_is_freeing(model) && !scene->view->is_marking && !scene->hides_garbage;
    uint64_t bytes = is_known ? model_garbage_bytes(model, 0) : 0;
    draw_figure(scene, cut_top(rest, FIGURE_HEIGHT), _("leaked"),
                bytes ? scene->theme->error.ink : scene->theme->text,
                is_known ? format_size(scene, bytes) : "…",
                _("Garbage whose counts are not 0, because it lies in a cycle or hangs from one."));
}

void free_memory_panel(Scene *scene, Rect area) {
    g_auto(FreeMemory) memory = model_free_memory(scene->model);
    bool has_list = collector_texts(scene->model)->has_free_list;
    uint32_t count = memory.blocks ? memory.blocks->len : 0;
    const char *help = free_memory_help(scene);
    Rect rest = rect_inset(
        panel_begin_noted(scene, area, "free", has_list ? _("Free list") : _("Free memory"), help,
                          memory.blocks && has_list ? format(scene, ngettext("%s block", "%s blocks", count),
                                                             format_count(scene, count))
                                                    : ""),
        2, 0);
    if (refuse_hotspots(scene, rest)) return;
    draw_leak(scene, &rest);
    draw_figure(scene, cut_top(&rest, FIGURE_HEIGHT), _("free in all"), scene->theme->text,
                format_size(scene, memory.total), help);
    if (memory.blocks) {
        uint64_t needed = needed_size(scene->model);
        draw_figure(scene, cut_top(&rest, FIGURE_HEIGHT), _("largest block"),
                    memory.largest < needed ? scene->theme->error.ink : scene->theme->text,
                    format_size(scene, memory.largest), help);
        cut_top(&rest, 5);
        draw_blocks(scene, rest, &memory);
    } else {
        put_hint(scene, rest, _("There are too many objects to list the gaps between them."));
    }
    draw_end(scene->list);
}
