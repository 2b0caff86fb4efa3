#include "ui/widgets/text_field.h"

void text_field(Scene *scene, Rect box, const GString *text, const char *hint, bool has_focus) {
    const Theme *theme = scene->theme;
    bool is_small = box.height < 30;
    Font font = mono(is_small ? 13 : 16);
    draw_box(scene->list, box,
             has_focus ? outlined((Tone){theme->accent.ink, theme->inset}, 7)
                       : bordered(theme->inset, theme->border, 7));
    Rect inside = rect_inset(box, is_small ? 7 : 11, 0);
    const char *typed = format(scene, "%s%s", text->str, has_focus ? scene->view->input.composed->str : "");
    const char *shown = text_printable(typed, strlen(typed), &scene->list->arena);
    while (*shown && measure(scene, font, shown) > inside.width - 4) shown = g_utf8_next_char(shown);
    float end = inside.x + put_text(scene, inside, ALIGN_LEFT, font, theme->text, shown).width;
    if (!*shown && hint)
        put_text(scene, rect_inset(inside, 5, 0), ALIGN_LEFT, sans(font.size - 1), theme->comment, hint);
    if (!has_focus) return;
    scene->picture->caret = (Rect){end + 1, rect_center(box).y - font.size * 0.7F, 2, font.size * 1.4F};
    draw_box(scene->list, scene->picture->caret, filled(theme->accent.ink, 0));
}
