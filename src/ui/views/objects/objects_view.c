/* The Objects view: the program's structures beside its source and its frames. A collector at work takes the
 * place of the structures, or while it runs beside the program, of half of them. */
#include "ui/views/objects/objects_view.h"

#include "ui/panels/code/code.h"
#include "ui/panels/heap/heap.h"
#include "ui/panels/lines/lines.h"
#include "ui/panels/tracing/tracing.h"
#include "ui/panels/why/why.h"

static void draw_code_column(Scene *scene, Rect rest) {
    Rect lower = share_bottom(&rest, rest.height * (why_is_open(scene) ? 0.6F : 0.42F));
    source_panel(scene, rest);
    (why_is_open(scene) ? why_panel : scene_shows_pause(scene) ? phases_panel : frames_panel)(scene, lower);
}

static bool shows_only_collector(const Scene *scene) {
    const Model *model = scene->model;
    const Aftermath *aftermath = scene->view->aftermath;
    bool is_at_work = aftermath ? aftermath->is_of_collector : model_is_at_collector(model);
    return scene_shows_pause(scene) || (is_at_work && !model->heap.cycle.is_running);
}

static Rect draw(Scene *scene, Rect rest) {
    take_bottom_bars(scene, &rest, true);
    Rect diagram = rest;
    draw_code_column(scene,
                     share_left(&diagram, clamp(rest.width * 0.32F, MIN(350, rest.width * 0.42F), 600)));
    if (shows_only_collector(scene)) {
        tracing_panel(scene, diagram);
        return rest;
    }
    if (calls_panel_is_open(scene))
        calls_panel(scene, share_bottom(&diagram, diagram.height * 0.62F));
    else if (model_cycle_is_marking(&scene->model->heap))
        tracing_panel(scene, share_bottom(&diagram, diagram.height * 0.55F));
    objects_panel(scene, diagram);
    return rest;
}

const ViewType objects_view = {draw, {{"source", "frames"}, {"objects"}}};
