/* Hands the figures and their links to the layout, and has them measured for each scale that it tries. */
#include "ui/views/objects/diagram.h"

#define LEAST_SCALE 0.55F
#define LEAST_SCALE_ON_PHONE 0.8F /* where panning is easier than reading small text */
#define PHONE_WIDTH 480.0F
#define LEAST_SCALE_ON_SLIDE 0.99F
#define PAGE_SLACK 12.0F /* of the margin around the page */
#define LEAST_UNFOLDED_SCALE 0.05F
#define WRAPPING_SHARE 0.63F
#define TIGHT_SCALE 0.9F
#define TIGHTEST_SPACING 0.66F
#define LEAST_TEXT_SIZE 10.6F /* on the screen, as long as that fits the boxes */

/* The legend goes with the oldest node that is no stray, and strays and other chains go below that. */
static void add_legends(Diagram *diagram) {
    for (uint32_t i = 0; i < diagram->families->len; i++)
        ((Family *)diagram->families->pdata[i])->oldest = NULL;
    FOR_EACH_FIGURE(node, diagram) {
        Family *family = node->form == FORM_NODE && figure_is_shown(node) ? node->family : NULL;
        if (!family) continue;
        node->place->is_stray =
            (family->has_links || family->is_table) && !node->referrer_count && !figure_has_parts(node);
        const LayoutNode *oldest = family->oldest ? family->oldest->place : NULL;
        if (!oldest ||
            (oldest->is_stray != node->place->is_stray ? oldest->is_stray : node->place->rank < oldest->rank))
            family->oldest = node;
    }
    FOR_EACH_FIGURE(node, diagram)
        if (node->form == FORM_NODE && node->place &&
            (node->place->is_stray || node->family->style == NODES_CHAINED))
            node->place->near = node->family->oldest->place;
    for (uint32_t i = 0; i < diagram->families->len; i++) {
        Family *family = diagram->families->pdata[i];
        if (!family->oldest || family->has_several_classes) continue;
        if (!family->legend) family->legend = family_legend(diagram, family);
        family->oldest->place->heading_width = diagram_measure(diagram, LABEL_FONT, family->legend);
    }
}

static void add_links(Diagram *diagram, const Figure *figure) {
    Layout *layout = &diagram->layout;
    uint32_t slot = 0;
    FOR_EACH_ENTRY(entry, figure) {
        const Figure *target = entry_gives_shape(entry) ? entry->laid_target : NULL;
        if (target && target->merged_into) target = target->merged_into;
        if (target && figure_is_shown(target))
            diagram->links[layout->link_count++] = (LayoutLink){
                (uint32_t)(figure->place - layout->nodes), (uint32_t)(target->place - layout->nodes), slot,
                entry->kind != ENTRY_FORWARD, entry->port};
        slot += entry->kind == ENTRY_FORWARD || entry->kind == ENTRY_SENTINEL;
    }
}

/* For the scale that the layout is trying. What is drawn small gives up its gaps sooner than its text. */
static void measure_all(void *context) {
    Diagram *diagram = context;
    Layout *layout = &diagram->layout;
    diagram->is_tight = layout->scale < TIGHT_SCALE;
    diagram->least_text_size = MIN(LEAST_TEXT_SIZE / layout->scale, VALUE_FONT.size);
    layout->spacing = diagram->is_tight ? MAX(layout->scale * layout->scale, TIGHTEST_SPACING) : 1;
    diagram_measure_figures(diagram);
    add_legends(diagram);
    layout->link_count = 0;
    FOR_EACH_FIGURE(figure, diagram)
        if (figure->place) add_links(diagram, figure);
}

/* False if it would not all show. A slide cannot be panned, so it had then better be small. */
static bool lay_out_legibly(Diagram *diagram) {
    Layout *layout = &diagram->layout;
    float zoom = MAX(diagram->scene->view->zoom, 1);
    layout->least_scale = LEAST_SCALE_ON_SLIDE / zoom;
    layout_run(layout);
    bool fits = layout->width * layout->scale <= layout->page_width + PAGE_SLACK &&
                layout->height * layout->scale <= layout->page_height + PAGE_SLACK;
    return fits || zoom > 1; /* zooming in must not make it smaller */
}

/* It is 1 in a window of 1024 pixels and 1.3 in one of 1600. A larger picture would only have to shrink more
 * often. */
static float easy_scale_for(float page_width) {
    return MAX(1, 0.55F + page_width / 1300);
}

void diagram_lay_out(Diagram *diagram) {
    Layout *layout = &diagram->layout;
    layout->nodes = ARENA_NEW(&diagram->arena, LayoutNode, diagram->figures->len + 1);
    size_t most_links = 1;
    FOR_EACH_FIGURE(figure, diagram) {
        if (!figure_is_shown(figure)) continue;
        figure->place = &layout->nodes[layout->node_count++];
        figure_find_words(diagram, figure);
        FOR_EACH_ENTRY(entry, figure) most_links += entry_gives_shape(entry);
    }
    layout->links = diagram->links = ARENA_NEW(&diagram->arena, LayoutLink, most_links);
    layout->remeasure = measure_all;
    layout->context = diagram;
    layout->scale = 1;
    float easy_scale = easy_scale_for(layout->page_width);
    layout->most_scale = is_projected(diagram->scene) ? INFINITY : easy_scale;
    layout->wrapping_scale = WRAPPING_SHARE * MIN(easy_scale, 1.5F);
    layout->wrap_width = INFINITY;
    measure_all(diagram);
    if (is_projected(diagram->scene) && lay_out_legibly(diagram)) return;

    const View *view = diagram->scene->view;
    bool is_on_phone =
        view->hides_header && view->lone_panel && !view->slide && layout->page_width < PHONE_WIDTH;
    layout->least_scale = diagram->state.shows_all ? LEAST_UNFOLDED_SCALE
                          : is_on_phone            ? LEAST_SCALE_ON_PHONE
                                                   : LEAST_SCALE;
    layout_run(layout);
}
