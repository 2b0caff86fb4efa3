/* Divides the window for the Heap view: where the collector starts on the left, the heap in the middle, the
 * numbers that it goes by on the right, and its history below. */
#include "ui/panels/collector/collector.h"
#include "ui/panels/panels.h"
#include "ui/panels/why/why.h"

#define LEAST_PANEL_HEIGHT 110.0F
#define LEAST_AGES_HEIGHT 170.0F
#define ROOTS_LEAP 56.0F

static bool needs_console(const Scene *scene) {
    return scene->model->console.text->len > 0 || scene->view->is_typing ||
           scene->model->phase == PHASE_AWAITING_INPUT;
}

static void draw_history(Scene *scene, Rect rest) {
    bool has_log = scene->model->timeline.collections->len > 0, has_console = needs_console(scene);
    float width = rest.width;
    Rect chart = share_left(&rest, width * (has_log && has_console   ? 0.44F
                                            : has_log || has_console ? 0.62F
                                                                     : 1));
    chart_panel(scene, chart);
    if (has_log) gc_log_panel(scene, share_left(&rest, has_console ? rest.width * 0.58F : rest.width));
    if (has_console) console_panel(scene, rest);
}

/* Below the roots stands what is running: the program, and the collector that has stopped it. */
static void draw_left_column(Scene *scene, Rect rest) {
    bool is_collecting = scene->model->collecting.is_active;
    if (is_collecting)
        phases_panel(scene, share_bottom(&rest, MIN(phases_panel_height(scene), rest.height * 0.68F)));
    /* The roots get their room in leaps, so that the source does not shift with every operand. */
    float spared = rest.height - ceilf(roots_panel_height(scene) / ROOTS_LEAP) * ROOTS_LEAP - PANEL_GAP;
    if (scene->code && !is_collecting)
        source_panel(scene, share_bottom(&rest, clamp(spared, rest.height * 0.42F, rest.height * 0.6F)));
    else if (scene->code && spared >= LEAST_PANEL_HEIGHT)
        source_panel(scene, share_bottom(&rest, spared));
    roots_panel(scene, rest);
}

/* The java command is shown if the others leave room for it, and the histogram gets what is then left. */
static void draw_right_column(Scene *scene, Rect rest) {
    struct {
        float height;
        void (*draw)(Scene *scene, Rect area);
    } panels[] = {{LEAST_AGES_HEIGHT, ages_panel},
                  {direct_memory_panel_height(scene), direct_memory_panel},
                  {string_pool_panel_height(scene), string_pool_panel},
                  {metaspace_use_panel_height(scene), metaspace_use_panel}};
    float wanted = 0, gaps = -PANEL_GAP;
    for (size_t i = 0; i < G_N_ELEMENTS(panels); i++) {
        wanted += panels[i].height;
        gaps += panels[i].height > 0 ? PANEL_GAP : 0;
    }
    float command = ceilf(command_panel_height(scene, rest.width)) + 1;
    if (rest.height - wanted - gaps - PANEL_GAP >= command)
        command_panel(scene, share_bottom(&rest, command));
    panels[0].height += MAX(rest.height - gaps - wanted, 0);
    float squeeze = MIN((rest.height - gaps) / wanted, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(panels); i++)
        if (panels[i].height > 0) panels[i].draw(scene, share_top(&rest, panels[i].height * squeeze));
}

Rect draw_heap_view(Scene *scene, Rect area) {
    bool is_low = area.height < 600;
    draw_history(scene, share_bottom(&area, is_low ? 92 : clamp(area.height * 0.4F - 170, 108, 200)));
    explanation_panel(scene, share_bottom(&area, is_low ? 50 : 60));
    Rect rest = area;
    draw_left_column(scene,
                     share_left(&rest, clamp(area.width * (area.width > 1400 ? 0.22F : 0.2F), 212, 400)));
    if (why_is_open(scene))
        why_panel(scene, share_right(&rest, clamp(area.width * 0.27F, 220, 340)));
    else if (area.width >= 860)
        draw_right_column(scene, share_right(&rest, clamp(area.width * 0.155F, 185, 300)));
    heap_panel(scene, rest, rest.height < 540);
    draw_arrows(scene, (Rect){area.x, area.y, rect_right(rest) - area.x, area.height});
    return area;
}
