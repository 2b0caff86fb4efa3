/* The card table under Old: a row of cells for the cards of its used part, several to a cell if need be. */
#include "model/roots.h"
#include "ui/panels/collector/collector.h"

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
