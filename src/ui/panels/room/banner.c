#include "ui/panels/room/banner.h"

#define BANNER_PADDING 20.0F

/* Returns the room inside. */
static Rect begin_banner(Scene *scene, Rect window, float width, float height, Color border) {
    Rect rect = rect_around(rect_center(window), roundf(width + 2 * BANNER_PADDING), height + 24);
    begin_sheet(scene, "banner", rect);
    draw_box(scene->list, rect, outlined((Tone){.ink = border}, 10));
    return rect_inset(rect, BANNER_PADDING, 12);
}

void banner_of_first_keys(Scene *scene, Rect window) {
    const KeyHint hints[] = {{_("Space"), _("plays")},
                             {"← →", _("one step")},
                             {"?", _("all keys")},
                             {action_info(ACTION_GALLERY)->key_names, _("the gallery")},
                             {action_info(ACTION_COLLECTION)->key_names, _("next collection")}};
    float width =
        MIN(key_hints_width(scene, hints, G_N_ELEMENTS(hints)) + 1, window.width - 4 * BANNER_PADDING);
    Rect rest = begin_banner(scene, window, width, 68, scene->theme->accent.ink);
    put_text(scene, cut_top(&rest, 30), ALIGN_CENTER, bold(16), scene->theme->text,
             _("The program is paused before its first step."));
    draw_key_hints(scene, rest, hints, G_N_ELEMENTS(hints));
    draw_end(scene->list);
}

void banner_of_problem(Scene *scene, Rect window, const char *problem) {
    const char *text = text_printable(problem, strlen(problem), &scene->list->arena);
    float width = MIN(measure(scene, medium(15), text) + 1, MIN(860, window.width - 4 * BANNER_PADDING));
    float height = MIN(paragraph_height(scene, medium(15), text, width), window.height / 2) + 4;
    Rect inside = begin_banner(scene, window, width, height, scene->theme->error.ink);
    put_paragraph(scene, inside, ALIGN_LEFT, medium(15), scene->theme->text, text);
    draw_end(scene->list);
}
