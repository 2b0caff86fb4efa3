/* The program's speed over the run. A clock would measure the stepping and not the program, so the chart is
 * worked out from samples of which code has run. */
#include "ui/views/compiler/compiler_view.h"

#define MARK_HEIGHT 9.0F

/* How many compiled steps take as long as an interpreted one: see docs/compiler-view.md. */
enum { SPEED_UP = 4 };

static float speed_of(SampledStretch stretch) {
    float share = MIN((float)stretch.compiled_samples / (float)stretch.samples, 1);
    return 1 / (1 - share + share / SPEED_UP);
}

static void offer_help(Scene *scene, Rect column, const ModelSamples *samples, uint32_t index) {
    if (!scene_is_pointed_at(scene, column)) return;
    SampledStretch stretch = samples->stretches[index];
    draw_box(scene->list, column, filled(color_fade(scene->theme->marker, 0.3F), 0));
    scene_help(scene, column,
               format(scene, _("Steps %s to %s"), format_count(scene, index * samples->stretch_steps),
                      format_count(scene, (index + 1) * samples->stretch_steps - 1)),
               format(scene, _("Samples in compiled code: %u of %u. Compilations: %u. Deoptimisations: %u."),
                      stretch.compiled_samples, stretch.samples, stretch.compilations,
                      stretch.deoptimisations));
}

/* Upwards for a compilation, and downwards for a deoptimisation. */
static void draw_mark(Scene *scene, Rect column, SampledStretch stretch) {
    if (!stretch.compilations && !stretch.deoptimisations) return;
    float x = rect_center(column).x, y = column.y + MARK_HEIGHT / 2 - 1,
          way = stretch.deoptimisations ? 3 : -3;
    draw_polygon(scene->list, (Position[]){{x - 3.5F, y - way}, {x + 3.5F, y - way}, {x, y + way}}, 3,
                 (stretch.deoptimisations ? scene->theme->error : scene->theme->touch).ink);
}

static void draw_stretch(Scene *scene, Rect column, const ModelSamples *samples, uint32_t index) {
    const Theme *theme = scene->theme;
    SampledStretch stretch = samples->stretches[index];
    draw_begin(scene->list,
               (Group){.key = key_with(key_of("stretch", samples->stretch_steps), index), .rect = column});
    offer_help(scene, column, samples, index);
    scene_on_click(scene, column,
                   (Action){.kind = ACTION_GO_TO_STEP, .subject = index * samples->stretch_steps});
    draw_mark(scene, column, stretch);
    cut_top(&column, MARK_HEIGHT);
    if (stretch.samples) {
        Rect bar = cut_bottom(&column, column.height * speed_of(stretch) / SPEED_UP);
        float share = MIN((float)stretch.compiled_samples / (float)stretch.samples, 1);
        draw_box(scene->list, rect_inset(bar, bar.width > 3 ? 0.5F : 0, 0),
                 filled(color_mix(color_mix(theme->border, theme->muted, 0.4F), theme->ready.ink, share), 0));
    }
    draw_end(scene->list);
}

static void draw_level(Scene *scene, Rect plot, float labels, int speed) {
    float y = rect_bottom(plot) - (plot.height - MARK_HEIGHT) * (float)speed / SPEED_UP;
    draw_box(scene->list, (Rect){plot.x, y - 0.5F, plot.width, 1}, filled(scene->theme->border, 0));
    put_text(scene, (Rect){plot.x - labels, y - 6, labels - 4, 12}, ALIGN_RIGHT, sans(11.5F),
             scene->theme->muted, format(scene, "%d×", speed));
}

static void draw_chart(Scene *scene, Rect plot, const ModelSamples *samples) {
    const float labels = 22;
    cut_left(&plot, labels);
    if (plot.height >= 70) {
        Rect axis = cut_bottom(&plot, 16);
        take_right(
            scene, &axis, sans(11.5F), scene->theme->muted,
            format(scene, _("step %s"), format_count(scene, SAMPLED_STRETCHES * samples->stretch_steps)));
        put_text(scene, axis, ALIGN_LEFT, sans(11.5F), scene->theme->muted, "0");
    }
    draw_level(scene, plot, labels, 1);
    draw_level(scene, plot, labels, SPEED_UP);
    float width = plot.width / SAMPLED_STRETCHES;
    for (uint32_t i = 0; i < samples->count; i++) draw_stretch(scene, cut_left(&plot, width), samples, i);
}

void speed_panel(Scene *scene, Rect area) {
    const char *help = format(scene,
                              _("An estimate, not a timing. Samples tell how many of the program's steps ran "
                                "in compiled code, and each of "
                                "those counts as %d times as fast as an interpreted one. The time in the "
                                "library, the collector and the "
                                "compiler is left out. ▲ marks a compilation, and ▼ a deoptimisation."),
                              SPEED_UP);
    Rect inside = panel_begin_noted(scene, area, "speed", _("Speed"), help, _("estimated from samples"));
    if (require_compiler(scene, inside) && inside.height >= 36)
        draw_chart(scene, inside, &scene->model->compiler.samples);
    draw_end(scene->list);
}
