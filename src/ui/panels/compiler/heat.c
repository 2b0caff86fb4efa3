#include "ui/panels/compiler/heat.h"

#include "ui/panels/compiler/compiler.h"
#include "ui/panels/compiler/marks.h"

#define SMALL_BAR_WIDTH 30.0F

static Usage usage_of(const Scene *scene, const ModelMethod *method) {
    HeatEvent heat = model_heat(&scene->model->compiler, method->id);
    return (Usage){(uint64_t)heat.calls + heat.loops, scene->model->compiler.cache.threshold};
}

const char *format_heat(Scene *scene, const ModelMethod *method) {
    Usage usage = usage_of(scene, method);
    return usage.used > usage.capacity
               ? _("hot")
               : format(scene, "%s/%s", format_count(scene, usage.used), format_count(scene, usage.capacity));
}

void draw_heat_bar(Scene *scene, Rect bar, const ModelMethod *method) {
    Usage usage = usage_of(scene, method);
    usage.capacity++; /* the threshold must be passed */
    draw_usage_bar(scene, bar, usage, scene->theme->touch.ink, scene->theme->border);
}

void offer_heat_help(Scene *scene, Rect rect, const ModelMethod *method) {
    if (!scene_is_pointed_at(scene, rect)) return;
    HeatEvent heat = model_heat(&scene->model->compiler, method->id);
    scene_help(scene, rect, format(scene, _("Heat of %s"), keep(scene, spell_method(method))),
               format(scene,
                      _("Calls: %u. Loop rounds: %u. A call that brings their sum past %u has the method "
                        "optimised, and so do loop rounds that pass it alone."),
                      heat.calls, heat.loops, scene->model->compiler.cache.threshold));
}

void take_heat(Scene *scene, Rect *row, const ModelMethod *method, float spare) {
    if (method->compiled) {
        if (tag_width(scene, _("optimised")) > spare) return;
        scene_help(scene, take_tag(scene, row, scene->theme->ready, _("optimised")), _("Optimised code"),
                   optimised_code_help());
    } else if (model_heat(&scene->model->compiler, method->id).method && SMALL_BAR_WIDTH + 8 <= spare) {
        Rect room = rect_inset(cut_right(row, SMALL_BAR_WIDTH + 8), 4, 0);
        draw_heat_bar(scene, rect_around(rect_center(room), room.width, 6), method);
        offer_heat_help(scene, room, method);
    }
}
