/* The Objects view: the program's structures beside its source and its frames. */
#include "ui/views/objects/objects_view.h"

#include "ui/panels/code/code.h"
#include "ui/panels/why/why.h"

static void draw_code_column(Scene *scene, Rect rest) {
    if (has_large_console(scene)) {
        console_panel(scene, rest);
        return;
    }
    Rect lower = share_bottom(&rest, rest.height * (why_is_open(scene) ? 0.6F : 0.42F));
    source_panel(scene, rest);
    if (why_is_open(scene))
        why_panel(scene, lower);
    else
        thread_panel(scene, lower, false);
}

static Rect draw(Scene *scene, Rect rest) {
    take_bottom_bars(scene, &rest, !has_large_console(scene));
    Rect diagram = rest;
    draw_code_column(scene,
                     share_left(&diagram, clamp(rest.width * 0.32F, MIN(350, rest.width * 0.42F), 600)));
    objects_panel(scene, diagram);
    return rest;
}

const ViewType objects_view = {draw, {{"source"}, {"objects"}}};
