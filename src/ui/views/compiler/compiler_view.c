/* The Compiler view: what the JIT compiler makes of the running method, and what that does for the run. */
#include "ui/views/compiler/compiler_view.h"

#include "model/code/versions.h"
#include "ui/panels/code/code.h"
#include "ui/panels/panels.h"

bool require_compiler(Scene *scene, Rect inside) {
    if (!scene->model->compiler.is_on) put_hint(scene, inside, _("Nothing is optimised without -Xmixed."));
    return scene->model->compiler.is_on;
}

static void draw_bytecode(Scene *scene, Rect area) {
    bytecode_panel(scene, area, false);
}

void listings_panel(Scene *scene, Rect area) {
    void (*const columns[])(Scene * scene, Rect area) = {source_panel, draw_bytecode, machine_code_panel};
    Rect rest = area;
    Rect source = share_left(&rest, area.width * (is_projected(scene) ? 0.35F : 0.29F));
    Rect bytecode = share_left(&rest, area.width * (is_projected(scene) ? 0.265F : 0.3F));
    const Rect areas[] = {source, bytecode, rest};
    size_t first = scene_is_pointed_at(scene, rest) ? 2 : scene_is_pointed_at(scene, bytecode);
    scene->link = (CodeLink){.is_wanted = true};
    for (size_t i = first; i < first + G_N_ELEMENTS(columns); i++)
        columns[i % G_N_ELEMENTS(columns)](scene, areas[i % G_N_ELEMENTS(columns)]);
    scene->link = (CodeLink){0};
    name_part(scene, "listings", area);
}

static void draw_state(Scene *scene, Rect rest) {
    float width = rest.width;
    if (width >= 1200) {
        speed_panel(scene, share_right(&rest, width * 0.21F));
        code_cache_panel(scene, share_right(&rest, width * 0.2F));
        inlining_panel(scene, share_right(&rest, width * 0.21F));
    } else if (width >= 900 && rest.height >= 200) {
        Rect right = share_right(&rest, width * 0.28F);
        code_cache_panel(scene, share_right(&rest, width * 0.25F));
        speed_panel(scene, share_bottom(&right, (right.height - PANEL_GAP) / 2));
        inlining_panel(scene, right);
    } else {
        code_cache_panel(scene, share_right(&rest, width * 0.33F));
    }
    compiled_frame_panel(scene, rest);
}

static Rect draw(Scene *scene, Rect rest) {
    take_bottom_bars(scene, &rest, !has_large_console(scene));
    Rect whole = rest, above = share_top(&rest, rest.height * (rest.width >= 1200 ? 0.6F : 0.54F));
    (has_large_console(scene) ? console_panel : listings_panel)(scene, above);
    draw_state(scene, rest);
    return whole;
}

const ViewType compiler_view = {draw, {{"listings"}}};
