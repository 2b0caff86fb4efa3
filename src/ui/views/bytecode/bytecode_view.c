/* The Bytecode view: the running method with all its class file says of it, and the frames drawn large. */
#include "ui/panels/code/code.h"
#include "ui/panels/panels.h"

static void draw_interpreted(Scene *scene, Rect rest) {
    float width = rest.width;
    Rect first = share_left(&rest, width * 0.32F), second = share_left(&rest, width * 0.32F);
    constants_panel(scene, share_bottom(&first, first.height * 0.44F));
    source_panel(scene, first);
    handlers_panel(scene, share_bottom(&second, MIN(handlers_panel_height(scene), second.height * 0.36F)));
    bytecode_panel(scene, second, true);
    thread_panel(scene, rest, rest.width >= 400 && rest.height >= 560);
}

/* With -Xmixed there are two listings. Where four columns would be too narrow, the source goes below them. */
static void draw_mixed(Scene *scene, Rect rest) {
    float width = rest.width;
    Rect thread = share_right(&rest, width * (width >= 1300 ? 0.26F : 0.31F));
    if (width >= 1300) {
        Rect first = share_left(&rest, width * 0.23F);
        code_cache_panel(scene, share_bottom(&first, first.height * 0.3F));
        source_panel(scene, first);
    } else {
        Rect below = share_bottom(&rest, rest.height * 0.28F);
        source_panel(scene, share_left(&below, below.width * 0.6F));
        code_cache_panel(scene, below);
    }
    Rect original = share_left(&rest, (rest.width - PANEL_GAP) / 2);
    if (scene->code && (scene->code->handler_count || model_is_at(scene->model, EVENT_UNWIND))) {
        Rect *running = scene->frame->method->compiled ? &rest : &original;
        handlers_panel(scene,
                       share_bottom(running, MIN(handlers_panel_height(scene), running->height * 0.3F)));
    }
    original_panel(scene, original);
    optimised_panel(scene, rest);
    thread_panel(scene, thread, false);
}

static Rect draw(Scene *scene, Rect rest) {
    take_bottom_bars(scene, &rest, !has_large_console(scene));
    (has_large_console(scene)       ? console_panel
     : scene->model->compiler.is_on ? draw_mixed
                                    : draw_interpreted)(scene, rest);
    return rest;
}

const ViewType bytecode_view = {draw, {{"source"}, {"bytecode"}, {"thread"}}};
