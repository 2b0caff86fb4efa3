/* The life story as a line with a stop for each chapter. What lies ahead of the picture is pale. */
#include "ui/panels/why/sheet.h"

#define RAIL_WIDTH 22.0F
#define TITLE_HEIGHT 21.0F
#define CAUSE_HEIGHT 17.0F
#define PADDING 4.0F
#define REASON_FONT sans(12.5F)

enum { FIRST_CHAPTERS = 40, LAST_CHAPTERS = 20 };

static Tone tone_of(const Theme *theme, const Chapter *chapter) {
    bool has_place = chapter->kind == CHAPTER_ALLOCATED || chapter->kind == CHAPTER_MOVED;
    return has_place ? space_tone(theme, chapter->to.space) : theme->garbage;
}

static void draw_stop(Scene *scene, Rect rail, const Story *story, size_t index, bool is_past) {
    const Theme *theme = scene->theme;
    Position stop = {rail.x + 9, rail.y + PADDING + TITLE_HEIGHT / 2};
    float top = index > 0 ? rail.y : stop.y,
          bottom = index + 1 < story->chapters->len ? rect_bottom(rail) : stop.y;
    draw_box(scene->list, (Rect){stop.x - 1, top, 2, bottom - top}, filled(theme->border, 0));
    Color ink = tone_of(theme, story_chapter(story, index)).ink;
    draw_box(scene->list, rect_around(stop, 11, 11),
             outlined((Tone){ink, is_past ? ink : theme->panel}, 5.5F));
}

static void add_chapter(Sheet *sheet, const Story *story, size_t index) {
    Scene *scene = sheet->scene;
    const Theme *theme = scene->theme;
    const Chapter *chapter = story_chapter(story, index);
    const char *cause = keep(scene, chapter_cause(chapter)),
               *reason = keep(scene, chapter_explanation(story, chapter));
    float reason_height =
        reason ? paragraph_height(scene, REASON_FONT, reason, sheet->content.width - RAIL_WIDTH - 4) : 0;
    float height = TITLE_HEIGHT + CAUSE_HEIGHT + reason_height + 2 * PADDING;
    bool is_past = chapter->step < scene->model->step || chapter->precedes_run;
    bool is_next = !is_past && chapter->step == scene->model->step;
    if (is_next) sheet->focus = (Span){sheet->used, sheet->used + height};
    Rect row;
    if (!sheet_take(sheet, height, &row)) return;

    draw_begin(scene->list,
               (Group){.key = key_with(key_of("chapter", chapter->kind), chapter->step), .rect = row});
    if (is_next || scene_is_pointed_at(scene, row))
        draw_box(scene->list, rect_inset(row, -3, 0), filled(is_next ? theme->touch.wash : theme->inset, 6));
    scene_on_click(scene, row, (Action){.kind = ACTION_GO_TO_STEP, .subject = chapter->step});
    draw_stop(scene, cut_left(&row, RAIL_WIDTH), story, index, is_past);
    cut_right(&row, 4);
    cut_top(&row, PADDING);
    const char *title = keep(scene, chapter_title(chapter));
    put_text(scene, cut_top(&row, TITLE_HEIGHT), ALIGN_LEFT, fitting(scene, medium(14), 12, title, row.width),
             is_next   ? theme->touch.ink
             : is_past ? theme->text
                       : theme->comment,
             title);
    Rect line = cut_top(&row, CAUSE_HEIGHT);
    Color quiet = is_past || is_next ? theme->muted : theme->comment;
    take_right(scene, &line, medium(12), theme->accent.ink,
               format(scene, _("step %s"), format_count(scene, chapter->step)));
    if (cause)
        put_text(scene, line, ALIGN_LEFT, fitting(scene, mono(12), 10, cause, line.width), quiet, cause);
    if (reason)
        put_paragraph(scene, cut_top(&row, reason_height + 1), ALIGN_LEFT, REASON_FONT, quiet, reason);
    draw_end(scene->list);
}

/* Only an object that full collections slide down again and again has more chapters than can be read. */
void add_story(Sheet *sheet, const Story *story) {
    Scene *scene = sheet->scene;
    size_t count = story->chapters->len;
    for (size_t i = 0; i < count; i++) {
        if (i == FIRST_CHAPTERS && count > FIRST_CHAPTERS + LAST_CHAPTERS) {
            i = count - LAST_CHAPTERS;
            sheet_paragraph(sheet, scene->theme->comment,
                            format(scene, _("… %s more"), format_count(scene, i - FIRST_CHAPTERS)));
        }
        add_chapter(sheet, story, i);
    }
    if (!story->is_begun) sheet_paragraph(sheet, scene->theme->muted, _("Looking back…"));
}
