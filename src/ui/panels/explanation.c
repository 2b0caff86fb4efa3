/* The sentence about the next step, as large as it fits. */
#include "model/glossary.h"
#include "ui/panels/panels.h"

#define LARGEST_SIZE 19.0F
#define SMALLEST_SIZE 12.0F

static void take_badge(Scene *scene, Rect *rest) {
    const Explanation *explanation = scene->explanation;
    Tone tone = explanation->throws                    ? scene->theme->error
                : scene->model->phase == PHASE_AT_STEP ? scene->theme->touch
                                                       : scene->theme->accent;
    Font font = mono_bold(rest->width < 700 ? 13 : 15);
    Rect column = cut_left(rest, MIN(measure(scene, font, explanation->badge) + 22, rest->width / 4));
    Rect badge = rect_around(rect_center(column), column.width, 30);
    cut_left(rest, 14);
    draw_box(scene->list, badge, filled(tone.wash, 7));
    put_text(scene, rect_inset(badge, 6, 0), ALIGN_CENTER, font, tone.ink, explanation->badge);
    if (model_is_at(scene->model, EVENT_INSTRUCTION) && scene->code)
        scene_help(scene, badge, explanation->badge,
                   glossary_opcode(bytecode_at(scene->code, scene->frame->pc).opcode));
}

void explanation_panel(Scene *scene, Rect area) {
    const Theme *theme = scene->theme;
    const Explanation *explanation = scene->explanation;
    draw_begin(scene->list, (Group){.key = key_of("explanation", 0), .rect = area});
    draw_box(scene->list, area, bordered(theme->panel, theme->border, 10));
    Rect rest = rect_inset(area, 12, 4);
    take_badge(scene, &rest);
    float caption_width = measure(scene, sans(13), explanation->caption) + 16;
    if (measure(scene, medium(LARGEST_SIZE), explanation->sentence) + caption_width <= rest.width)
        take_right(scene, &rest, sans(13), theme->muted, explanation->caption);
    put_paragraph(scene, rest, ALIGN_LEFT,
                  fitting_paragraph(scene, medium(LARGEST_SIZE), SMALLEST_SIZE, explanation->sentence, rest),
                  theme->text, explanation->sentence);
    draw_end(scene->list);
}
