/* Of a big structure only its start and the neighbourhood of the action are shown. Each connected stretch of
 * the rest becomes one figure with a count, which a click opens. */
#include "ui/views/objects/diagram.h"

#define WIDTH_PER_FIGURE 22.0F /* of the page, if a structure is to be shown whole */

enum {
    MOST_WHEN_UNFOLDED = 1024,
    LEAST_WHOLE = 24,
    NEAR = 3, /* links */
    MOST_NEAR = 7,
    MOST_SHOWN = 20, /* of one structure, before the user opens anything */
    MOST_OPENED = 16,
    MOST_FROM_FOLD = 16,
};

typedef struct Piece Piece;

/* One for each figure. The counts are kept for the one that represents a connected set. */
struct Piece {
    Piece *representative;
    uint32_t size, shown;
    bool is_open_ended;
    Figure *fold;
};

typedef struct {
    Diagram *diagram;
    uint32_t count;  /* of the figures, without the folds */
    uint32_t *first; /* a figure's neighbours are from this up to that of the next */
    Figure **neighbours;
    Piece *pieces;
    uint32_t *visits, visit; /* the search that has last come to each */
} Folding;

static Figure *owner_of(Figure *figure) {
    return figure && figure->merged_into ? figure->merged_into : figure;
}

static void list_neighbours(Folding *folding) {
    Arena *arena = &folding->diagram->arena;
    uint32_t *ends = folding->first = ARENA_NEW(arena, uint32_t, folding->count + 1);
    for (int pass = 0; pass < 2; pass++) {
        FOR_EACH_FIGURE(figure, folding->diagram) {
            FOR_EACH_ENTRY(entry, figure) {
                Figure *target =
                    !figure->merged_into && entry_gives_shape(entry) ? owner_of(entry->laid_target) : NULL;
                if (target && pass == 0) {
                    ends[figure->number]++;
                    ends[target->number]++;
                } else if (target) {
                    folding->neighbours[--ends[figure->number]] = target;
                    folding->neighbours[--ends[target->number]] = figure;
                }
            }
        }
        for (uint32_t i = 0; pass == 0 && i < folding->count; i++) ends[i + 1] += ends[i];
        if (pass == 0) folding->neighbours = ARENA_NEW(arena, Figure *, ends[folding->count] + 1);
    }
}

static Piece *piece_of(const Folding *folding, const Figure *figure) {
    Piece *piece = &folding->pieces[figure->number];
    while (piece->representative != piece)
        piece = piece->representative = piece->representative->representative;
    return piece;
}

/* Among the figures that are hidden. */
static void find_pieces(Folding *folding) {
    FOR_EACH_FIGURE(figure, folding->diagram) {
        Piece *piece = &folding->pieces[figure->number];
        *piece = (Piece){piece, figure->is_explored,
                         .is_open_ended = figure->is_open_ended || !figure->is_explored};
    }
    FOR_EACH_FIGURE(figure, folding->diagram) {
        for (uint32_t i = folding->first[figure->number]; i < folding->first[figure->number + 1]; i++) {
            Piece *piece = piece_of(folding, figure), *other = piece_of(folding, folding->neighbours[i]);
            if (piece == other || !figure->is_hidden || !folding->neighbours[i]->is_hidden) continue;
            other->representative = piece;
            piece->size += other->size;
            piece->is_open_ended |= other->is_open_ended;
        }
    }
}

/* ---- What is shown ---- */

/* The nearest figures first, no more than `most` of them and no further than `reach` links away. */
static void reveal(Folding *folding, Figure *start, uint32_t reach, uint32_t most) {
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, start);
    folding->visits[start->number] = ++folding->visit;
    for (uint32_t i = 0, level_end = 1; i < queue->len && i < most; i++) {
        if (i == level_end && !reach--) return;
        if (i == level_end) level_end = queue->len;
        Figure *figure = queue->pdata[i];
        if (!figure->is_explored) continue;
        piece_of(folding, figure)->shown += figure->is_hidden;
        figure->is_hidden = false;
        for (uint32_t j = folding->first[figure->number + 1]; j-- > folding->first[figure->number];) {
            Figure *next = folding->neighbours[j];
            if (folding->visits[next->number] != folding->visit) g_ptr_array_add(queue, next);
            folding->visits[next->number] = folding->visit;
        }
    }
}

static void reveal_if_room(Folding *folding, Figure *figure, uint32_t reach) {
    if (piece_of(folding, figure)->shown < MOST_SHOWN) reveal(folding, figure, reach, MOST_NEAR);
}

static void choose_shown(Folding *folding) {
    const Diagram *diagram = folding->diagram;
    uint32_t most_whole = MAX(LEAST_WHOLE, (uint32_t)(diagram->layout.page_width / WIDTH_PER_FIGURE));
    FOR_EACH_FIGURE(figure, diagram) {
        const Piece *piece = piece_of(folding, figure);
        if (piece->shown || figure->merged_into) continue;
        if (diagram->state.shows_all || (piece->size <= most_whole && !piece->is_open_ended))
            reveal(folding, figure, UINT32_MAX, MOST_WHEN_UNFOLDED);
        else
            reveal(folding, figure, NEAR, MOST_NEAR);
    }
    FOR_EACH_FIGURE(figure, diagram)
        if (figure->is_in_focus) reveal_if_room(folding, owner_of(figure), NEAR - 1);
    for (size_t i = diagram->held->len; i-- > 0;) {
        Figure *figure = diagram_find(diagram, g_array_index(diagram->held, HeldReference, i).target);
        if (figure) reveal_if_room(folding, owner_of(figure), 0);
    }
    FOR_EACH_FIGURE(figure, diagram) {
        if (!figure->merged_into && view_is_unfolded(diagram->scene->view, fold_key(figure->object->id))) {
            uint32_t wanted = piece_of(folding, figure)->shown + MOST_OPENED;
            for (uint32_t most = MOST_OPENED;
                 most <= MOST_WHEN_UNFOLDED && piece_of(folding, figure)->shown < wanted;
                 most += MOST_OPENED / 2)
                reveal(folding, figure, UINT32_MAX, most);
        }
    }
}

/* An object that a grid names, and that has nothing more to show, is said all about there. */
static void hide_named_by_grids(const Folding *folding) {
    FOR_EACH_FIGURE(grid, folding->diagram) {
        FOR_EACH_ENTRY(entry, grid) {
            Figure *target = grid->form == FORM_GRID && grid->entry_count > MOST_NEAR ? entry->target : NULL;
            if (target && !target->is_held &&
                folding->first[target->number] == folding->first[target->number + 1])
                target->is_hidden = true;
        }
    }
}

/* ---- Folds ---- */

static Figure *fold_of(const Folding *folding, Figure *figure) {
    return figure && figure->is_hidden && piece_of(folding, figure)->fold ? piece_of(folding, figure)->fold
                                                                          : figure;
}

static void make_folds(Folding *folding) {
    Diagram *diagram = folding->diagram;
    find_pieces(folding);
    for (uint32_t i = 0; i < folding->count; i++) {
        Figure *figure = diagram_figure(diagram, i);
        Piece *piece = piece_of(folding, figure);
        if (!figure->is_hidden || piece->fold) continue;
        figure->is_hidden = piece->size > 1 || piece->is_open_ended;
        if (!figure->is_hidden) continue;
        Figure *fold = piece->fold = diagram_add_figure(diagram, figure->object);
        *fold = (Figure){figure->object,
                         fold->number,
                         FORM_FOLD,
                         figure->family,
                         ARENA_NEW(&diagram->arena, Entry, MOST_FROM_FOLD),
                         .hidden_count = piece->size,
                         .is_open_ended = piece->is_open_ended,
                         .is_ghost = figure->is_ghost};
    }
}

static void lead_to_folds(const Folding *folding, Figure *figure) {
    Figure *fold = figure->is_hidden ? piece_of(folding, figure)->fold : NULL;
    FOR_EACH_ENTRY(entry, figure) {
        if (entry->kind == ENTRY_NAMED) continue;
        bool leaves = entry_gives_shape(entry) && figure_is_shown(entry->laid_target);
        if (fold && leaves && fold->entry_count < MOST_FROM_FOLD)
            fold->entries[fold->entry_count++] =
                (Entry){entry->kind, .index = -1, .target = fold_of(folding, entry->target),
                        .laid_target = entry->laid_target, .facing = FACING_ANY};
        if (figure->is_hidden) continue;
        entry->target = fold_of(folding, entry->target);
        entry->laid_target = fold_of(folding, entry->laid_target);
    }
}

void diagram_fold(Diagram *diagram) {
    uint32_t count = diagram->figures->len;
    Folding folding = {diagram, count, .pieces = ARENA_NEW(&diagram->arena, Piece, count + 1),
                       .visits = ARENA_NEW(&diagram->arena, uint32_t, count + 1)};
    list_neighbours(&folding);
    FOR_EACH_FIGURE(figure, diagram) figure->is_hidden = !figure->merged_into;
    find_pieces(&folding);
    choose_shown(&folding);
    make_folds(&folding);
    for (uint32_t i = 0; i < count; i++)
        if (!diagram_figure(diagram, i)->merged_into) lead_to_folds(&folding, diagram_figure(diagram, i));
    hide_named_by_grids(&folding);
}
