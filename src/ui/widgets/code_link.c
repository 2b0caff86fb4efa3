#include "ui/widgets/code_link.h"

#include "model/code/versions.h"

void link_offer_line(Scene *scene, Rect row, int line) {
    if (scene->link.is_wanted && scene_is_pointed_at(scene, row)) scene->link.line = line;
}

void link_offer_instruction(Scene *scene, Rect row, const ModelMethod *method, uint32_t pc) {
    if (scene->link.is_wanted && scene_is_pointed_at(scene, row))
        scene->link = (CodeLink){true, MAX(method_innermost_line(method, pc), 0), method, pc};
}

static uint32_t original_pc(const ModelMethod *method, uint32_t pc) {
    return method->compiled ? version_original_pc(method, pc) : pc;
}

bool link_covers(const Scene *scene, const ModelMethod *method, uint32_t pc) {
    const CodeLink *link = &scene->link;
    if (!link->method) return link->line && method_is_on_line(method, pc, link->line);
    return link->method == method ? link->pc == pc
                                  : original_pc(link->method, link->pc) == original_pc(method, pc);
}

void draw_link_band(Scene *scene, Rect row) {
    draw_box(scene->list, rect_inset(row, -3, 0), filled(color_fade(scene->theme->marker, 0.3F), 2));
}
