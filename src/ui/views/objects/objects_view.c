/* The Objects view: the program's structures beside its source and its frames. */
#include "ui/views/objects/objects_view.h"

#include "ui/panels/code/code.h"
#include "ui/panels/lines/lines.h"
#include "ui/panels/why/why.h"

static void draw_code_column(Scene *scene, Rect rest) {
    Rect lower = share_bottom(&rest, rest.height * (why_is_open(scene) ? 0.6F : 0.42F));
    source_panel(scene, rest);
    (why_is_open(scene) ? why_panel : frames_panel)(scene, lower);
}

static Rect draw(Scene *scene, Rect rest) {
    take_bottom_bars(scene, &rest, true);
    Rect diagram = rest;
    draw_code_column(scene,
                     share_left(&diagram, clamp(rest.width * 0.32F, MIN(350, rest.width * 0.42F), 600)));
    if (calls_panel_is_open(scene)) calls_panel(scene, share_bottom(&diagram, diagram.height * 0.62F));
    objects_panel(scene, diagram);
    return rest;
}

const ViewType objects_view = {draw, {{"source", "frames"}, {"objects"}}};
