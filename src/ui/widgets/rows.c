#include "ui/widgets/rows.h"

static void draw_stage(Scene *scene, Rect row, const Stage *stage, float font_size) {
    const Theme *theme = scene->theme;
    const Color dots[] = {theme->border, theme->touch.ink, theme->accent.ink},
                inks[] = {theme->muted, theme->touch.ink, theme->text};
    draw_begin(scene->list, (Group){.key = key_of(stage->title, 0), .rect = row});
    scene_help(scene, row, stage->title, stage->help);
    draw_box(scene->list, rect_around(rect_center(cut_left(&row, 14)), 10, 10),
             filled(dots[stage->progress], 5));
    cut_left(&row, 6);
    Font font = (stage->progress == STAGE_RUNNING ? bold : sans)(MIN(font_size, row.height - 2));
    take_left(scene, &row, font, inks[stage->progress], stage->title);
    if (stage->note && measure(scene, sans(12.5F), stage->note) <= row.width)
        put_text(scene, row, ALIGN_RIGHT, sans(12.5F), theme->muted, stage->note);
    draw_end(scene->list);
}

void draw_stages(Scene *scene, Rect area, const Stage *stages, size_t count) {
    Font font = bold(13.5F);
    for (size_t i = 0; i < count; i++) font = fitting(scene, font, 10.5F, stages[i].title, area.width - 20);
    for (size_t i = 0; i < count; i++)
        draw_stage(scene, row_at(area, MIN(area.height / (float)count, 30), i), &stages[i], font.size);
}

void draw_button_pair(Scene *scene, Rect row, ActionKind left, ActionKind right) {
    float width = (row.width - 6) / 2;
    button(scene, cut_left(&row, width), _(action_info(left)->label), BUTTON_PLAIN, (Action){.kind = left});
    button(scene, cut_right(&row, width), _(action_info(right)->label), BUTTON_PLAIN,
           (Action){.kind = right});
}

void draw_figure(Scene *scene, Rect row, const char *name, Color color, const char *figure,
                 const char *help) {
    scene_help(scene, row, name, help);
    take_right(scene, &row, bold(12.5F), color, figure);
    put_text(scene, row, ALIGN_LEFT, fitting(scene, sans(12.5F), 10.5F, name, row.width), scene->theme->muted,
             name);
}
