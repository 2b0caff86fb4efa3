#include "ui/lesson/slide.h"

#include "ui/lesson/controls.h"
#include "ui/lesson/prose.h"
#include "ui/lesson/stage.h"
#include "ui/lesson/text_slide.h"
#include "ui/lesson/words.h"
#include "ui/widgets/syntax.h"

#define CORRECTED_GROWTH 1.4F /* of the room for a stop's words */
#define MOST_WORDS_SHARE 0.5F /* of the height */
#define CROWDED_SIZE 18.0F    /* words that need smaller type than this get more room instead */

/* Sizes are given for a window of 1600x900. A smaller one keeps them as large as it can afford. */
static float proportion(Rect window) {
    return clamp(MIN(window.width / 1300, window.height / 860), 0.6F, 1);
}

const char *const *source_without_comments(const char *const *source, Arena *arena) {
    size_t count = g_strv_length((char **)source);
    const char **lines = ARENA_NEW(arena, const char *, count + 1);
    SyntaxState state = SYNTAX_IN_CODE;
    for (size_t i = 0; i < count; i++) {
        char *line = arena_strdup(arena, source[i]);
        g_autofree uint8_t *kinds = g_malloc0(strlen(line) + 1);
        state = syntax_scan_line(line, state, kinds);
        for (size_t at = 0; line[at]; at++)
            if (kinds[at] == TOKEN_COMMENT) line[at] = ' ';
        lines[i] = g_strchomp(line);
    }
    return lines;
}

static void draw_stop(const Slide *slide, Scene *scene, Rect area, float scale) {
    Rect rest = rect_inset(area, STAGE_MARGIN, STAGE_MARGIN);
    float height = roundf(MAX(144 * scale, 124) / MAX(scene->view->zoom, 1) *
                          (slide->correction ? CORRECTED_GROWTH : 1));
    height = MAX(height,
                 MIN(words_height(slide, scene, rest.width, CROWDED_SIZE), MOST_WORDS_SHARE * rest.height));
    Rect words = slide->is_bare ? (Rect){0} : share_bottom(&rest, height);
    stage_draw(slide, scene, rest);
    if (!slide->is_bare && slide->side == SIDE_OWN) words_draw(slide, scene, words, 29 * scale);
}

/* ---- The opening and the closing ---- */

/* The colours of the regions, as the course's emblem. */
static void take_emblem(Scene *scene, Rect *rest, float scale) {
    const Theme *theme = scene->theme;
    const struct {
        Color color;
        float width;
    } bars[] = {{theme->eden.ink, 130},
                {theme->survivor.ink, 30},
                {theme->survivor.ink, 30},
                {theme->old.ink, 200},
                {theme->metaspace.ink, 70}};
    Rect row = cut_top(rest, 12 * scale);
    for (size_t i = 0; i < G_N_ELEMENTS(bars); i++) {
        draw_box(scene->list, cut_left(&row, bars[i].width * scale), filled(bars[i].color, 6 * scale));
        cut_left(&row, 8 * scale);
    }
    cut_top(rest, 34 * scale);
}

static void draw_opening(const Slide *slide, Scene *scene, Rect rest, float scale) {
    const Theme *theme = scene->theme;
    cut_top(&rest, slide->failure ? 0 : rest.height * 0.18F);
    take_emblem(scene, &rest, scale);
    if (slide->chapter) take_prose(scene, &rest, bold(28 * scale), theme->muted, slide->chapter);
    take_prose(scene, &rest, bold(64 * scale), theme->text, slide->title);
    if (slide->failure) {
        const char *text = text_printable(slide->failure, strlen(slide->failure), &scene->list->arena);
        Font font = fitting_paragraph(scene, mono(22 * scale), LEAST_TEXT_SIZE, text, rest);
        put_paragraph(scene, rest, ALIGN_LEFT, font, theme->error.ink, text);
    } else if (slide->caption) {
        take_prose(scene, &rest, sans(32 * scale), theme->text, slide->caption);
    }
}

static float points_height(Scene *scene, char **points, Font font, float width) {
    float height = 0;
    for (; *points; points++)
        height += prose_height(scene, font, *points, width - POINT_INDENT * font.size) + font.size * 0.8F;
    return height;
}

static void draw_closing(const Slide *slide, Scene *scene, Rect rest, float scale) {
    const Theme *theme = scene->theme;
    cut_top(&rest, rest.height * 0.06F);
    take_emblem(scene, &rest, scale);
    take_prose(scene, &rest, bold(48 * scale), theme->text,
               slide->correction ? _("What the lesson says")
               : slide->caption  ? _("What we saw")
                                 : _("The end"));
    if (slide->correction) take_prose(scene, &rest, medium(26 * scale), theme->error.ink, slide->correction);
    g_auto(GStrv) points = g_strsplit(slide->caption ? slide->caption : "", "\n", -1);
    Font font = medium(32 * scale);
    while (font.size > LEAST_TEXT_SIZE && points_height(scene, points, font, rest.width) > rest.height)
        font.size -= 1;
    for (char **point = points; *point; point++) {
        cut_top(&rest, font.size * 0.35F);
        take_point(scene, &rest, font, *point);
    }
}

static void draw_page(const Slide *slide, Scene *scene, Rect area, float scale) {
    draw_begin(scene->list, (Group){.key = key_of("page", slide->number), .rect = area});
    draw_box(scene->list, area, filled(scene->theme->panel, 0));
    Rect rest = rect_inset(area, area.width * 0.09F, 44 * scale), foot = cut_bottom(&rest, 96 * scale);
    (slide->kind == SLIDE_OPENING ? draw_opening : draw_closing)(slide, scene, rest, scale);
    if (slide->note) {
        Font font = fitting_paragraph(scene, sans(22 * scale), LEAST_TEXT_SIZE, slide->note, foot);
        put_paragraph(scene, foot, ALIGN_LEFT, font, scene->theme->muted, slide->note);
    }
    draw_end(scene->list);
}

void slide_draw(const Slide *slide, Scene *scene, Rect bounds) {
    Rect rest = bounds, bar = cut_top(&rest, slide->is_bare ? 0 : CONTROLS_HEIGHT);
    if (slide->has_controls) scene_on_click(scene, rest, presenting(PRESENT_NEXT));
    if (slide->kind == SLIDE_STOP)
        draw_stop(slide, scene, rest, proportion(bounds));
    else if (slide->kind == SLIDE_TEXT)
        text_slide_draw(slide, scene, rest, proportion(bounds));
    else if (slide->kind != SLIDE_ASIDE)
        draw_page(slide, scene, rest, proportion(bounds));
    if (slide->side != SIDE_OWN) return;
    if (!slide->is_bare) controls_draw(slide, scene, bar);
    if (slide->shows_notes) notes_draw(slide, scene, rest);
    if (slide->shows_keys) controls_draw_keys(slide, scene, bounds);
}
