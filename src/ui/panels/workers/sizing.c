#include "ui/panels/workers/workers.h"
#include "ui/widgets/rows.h"

static size_t row_count(const LimitsEvent *limits) {
    return limits->is_adaptive ? 4 + (limits->pause_goal_milliseconds > 0) : 2;
}

float sizing_panel_height(const Scene *scene) {
    return has_workers(scene)
               ? PANEL_TITLE_HEIGHT + (float)row_count(&scene->model->heap.limits) * FIGURE_HEIGHT +
                     PANEL_PADDING
               : 0;
}

static void draw_goals(Scene *scene, Rect rest, float height) {
    const Theme *theme = scene->theme;
    const LimitsEvent *limits = &scene->model->heap.limits;
    if (limits->pause_goal_milliseconds)
        draw_figure(scene, cut_top(&rest, height), _("pause goal"), theme->text,
                    format(scene, _("%u ms"), limits->pause_goal_milliseconds),
                    _("MaxGCPauseMillis. While pauses are longer, the generation with the longer ones "
                      "shrinks. This goal comes first."));
    draw_figure(scene, cut_top(&rest, height), _("time in pauses"),
                limits->time_share > limits->time_share_goal ? theme->touch.ink : theme->text,
                keep(scene, spell_share(limits->time_share)),
                _("The share of the time that collections have taken of late. Those that System.gc() asks "
                  "for do not count."));
    draw_figure(scene, cut_top(&rest, height), _("goal for that"), theme->text,
                keep(scene, spell_share(limits->time_share_goal)),
                _("It is 1 / (1 + GCTimeRatio). Above it the generations grow, so that collections are "
                  "rarer. Below it they shrink, to save memory."));
    draw_figure(scene, cut_top(&rest, height), _("overhead limit"),
                limits->overhead_count ? theme->error.ink : theme->text,
                format(scene, _("%u of %u"), limits->overhead_count, (unsigned)OVERHEAD_LIMIT),
                _("The full collections in a row after which collecting has taken over 98 percent of the "
                  "time, and under 2 percent of the heap was free. "
                  "The fifth ends in OutOfMemoryError: GC overhead limit exceeded."));
}

void sizing_panel(Scene *scene, Rect area) {
    const LimitsEvent *limits = &scene->model->heap.limits;
    Rect rest = rect_inset(panel_begin(scene, area, "sizing", _("Ergonomics"),
                                       _("After each collection, Parallel changes the sizes of the "
                                         "generations to meet its goals for time."))
                               .inside,
                           2, 0);
    float height = MIN(rest.height / (float)row_count(limits), 26);
    if (!has_workers(scene)) {
        put_hint(scene, rest, _("Only the Parallel collector has this."));
        draw_end(scene->list);
        return;
    }
    draw_figure(scene, cut_top(&rest, height), _("workers"), scene->theme->text,
                format_count(scene, limits->worker_count),
                _("ParallelGCThreads. Unless that flag is given, a pause takes only two for each thread of "
                  "the program, or more for a large heap."));
    if (limits->is_adaptive)
        draw_goals(scene, rest, height);
    else
        draw_figure(scene, cut_top(&rest, height), _("adaptive sizing"), scene->theme->text, _("off"),
                    _("With -XX:-UseAdaptiveSizePolicy the young generation and the tenuring threshold stay "
                      "as they are, and Old only grows."));
    draw_end(scene->list);
}
