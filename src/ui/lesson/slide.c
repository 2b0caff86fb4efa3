#include "ui/lesson/slide.h"

#include "ui/lesson/controls.h"
#include "ui/lesson/stage.h"
#include "ui/widgets/syntax.h"

#define TEXT_GAP 8.0F
#define LEAST_TEXT_SIZE 11.0F
#define CORRECTED_GROWTH 1.4F /* of the room for a stop's words */

/* Sizes are given for a window of 1600x900. A smaller one keeps them as large as it can afford. */
static float proportion(Rect window) {
    return clamp(MIN(window.width / 1300, window.height / 860), 0.6F, 1);
}

/* ---- Prose ---- */

/* What stands between backticks is code, and is set in the colour of the program. */

#define LINE_SPACING 1.32F
#define SHORT_LINE 0.14F /* of the width */

/* The text without its backticks. Free it with g_free. */
static char *prose_plain(const char *text) {
    g_auto(GStrv) pieces = g_strsplit(text, "`", -1);
    return g_strjoinv("", pieces);
}

/* A last line of a word or two gets some more from the line above. */
static GPtrArray *wrap(Scene *scene, Font font, const char *text, float width) {
    g_autofree char *plain = prose_plain(text);
    Arena *arena = &scene->list->arena;
    g_autoptr(GPtrArray) lines = text_wrap(scene->ruler, font, plain, width, arena);
    if (lines->len < 2 || measure(scene, font, lines->pdata[lines->len - 1]) > SHORT_LINE * width)
        return g_steal_pointer(&lines);
    g_autoptr(GPtrArray) narrower = text_wrap(scene->ruler, font, plain, (1 - SHORT_LINE) * width, arena);
    return narrower->len == lines->len ? g_steal_pointer(&narrower) : g_steal_pointer(&lines);
}

static float prose_height(Scene *scene, Font font, const char *text, float width) {
    g_autoptr(GPtrArray) lines = wrap(scene, font, text, width);
    return (float)lines->len * font.size * LINE_SPACING;
}

/* Walks through the marked text in step with its wrapped lines. */
typedef struct {
    const char *at;
    bool is_code;
} Marks;

/* The next stretch of the line that is all code or all words. */
static size_t next_stretch(Marks *marks, const char *line) {
    for (; *marks->at && *marks->at != *line; marks->at++) marks->is_code ^= *marks->at == '`';
    size_t length = 0;
    while (line[length] && marks->at[length] == line[length]) length++;
    marks->at += length;
    return length ? length : strlen(line);
}

/* Wrapped, from the top of the area. */
static void put_prose(Scene *scene, Rect area, Font font, Color color, const char *text) {
    g_autoptr(GPtrArray) lines = wrap(scene, font, text, area.width);
    Marks marks = {text, false};
    for (size_t i = 0; i < lines->len; i++) {
        Rect row = cut_top(&area, font.size * LINE_SPACING);
        row.width += 1; /* so that rounding cannot cut the last stretch short */
        for (const char *line = lines->pdata[i]; *line;) {
            size_t length = next_stretch(&marks, line);
            const char *stretch = arena_copy(&scene->list->arena, line, length);
            Color ink = marks.is_code ? scene->theme->accent.ink : color;
            cut_left(&row, put_text(scene, row, ALIGN_LEFT, font, ink, stretch).width);
            line += length;
        }
    }
}

/* ---- A stop's words ---- */

/* The answer stands above the caption, and a question below it. A correction takes the caption's place, which
 * is then only quoted, small and pale. */
typedef struct {
    const char *label, *text;
    Tone tone;
    Face face;
    bool is_quoted;
} Passage;

enum { PASSAGE_COUNT = 4 };

static Font font_of(const Passage *passage, float size) {
    return (Font){passage->face, passage->is_quoted ? MAX(roundf(size * 0.8F), LEAST_TEXT_SIZE) : size};
}

static float label_width(const Scene *scene, const Passage *passage, float size) {
    return passage->label ? measure(scene, bold(size * 0.72F), passage->label) + 1.3F * size : 0;
}

static float passage_height(Scene *scene, const Passage *passage, float size, float width) {
    if (!passage->text) return 0;
    Font font = font_of(passage, size);
    width -= label_width(scene, passage, font.size);
    return prose_height(scene, font, passage->text, width) + TEXT_GAP;
}

static float passages_height(Scene *scene, const Passage *passages, float size, float width) {
    float height = -TEXT_GAP;
    for (size_t i = 0; i < PASSAGE_COUNT; i++) height += passage_height(scene, &passages[i], size, width);
    return height;
}

static void draw_passage(Scene *scene, Rect area, const Passage *passage, Font font) {
    const Theme *theme = scene->theme;
    float size = font.size;
    Rect label = cut_left(&area, label_width(scene, passage, size));
    if (passage->label) {
        label = (Rect){label.x, label.y + 0.04F * size, label.width - 0.5F * size, 1.24F * size};
        draw_box(scene->list, label,
                 passage->is_quoted ? bordered(theme->inset, theme->border, 8)
                                    : filled(passage->tone.ink, 8));
        put_text(scene, label, ALIGN_CENTER, bold(size * 0.72F),
                 passage->is_quoted ? theme->muted : theme->on_accent, passage->label);
    }
    g_autofree char *plain = passage->is_quoted ? prose_plain(passage->text) : NULL;
    put_prose(scene, area, font, plain ? theme->muted : theme->text, plain ? plain : passage->text);
}

static void draw_words(const Slide *slide, Scene *scene, Rect area, float size) {
    const Theme *theme = scene->theme;
    const Passage passages[PASSAGE_COUNT] = {
        {_("Answer"), slide->answer, theme->touch, .face = FACE_SANS_BOLD},
        {_("In this run"), slide->correction, theme->error, .face = FACE_SANS_MEDIUM},
        {slide->correction ? _("As written") : NULL, slide->caption,
         .face = slide->correction ? FACE_SANS : FACE_SANS_MEDIUM, .is_quoted = slide->correction != NULL},
        {_("Question"), slide->question, theme->accent, .face = FACE_SANS_BOLD},
    };
    draw_box(scene->list, area,
             bordered(theme->panel, slide->correction ? theme->error.ink : theme->border, 12));
    Rect rest = rect_inset(area, size * 0.9F, 7);
    while (size > LEAST_TEXT_SIZE && passages_height(scene, passages, size, rest.width) > rest.height)
        size -= 1;
    cut_top(&rest, (rest.height - passages_height(scene, passages, size, rest.width)) / 2);
    draw_begin(scene->list,
               (Group){.key = key_of(slide->caption ? slide->caption : "words", 0), .rect = area});
    for (size_t i = 0; i < PASSAGE_COUNT; i++) {
        Rect row = cut_top(&rest, passage_height(scene, &passages[i], size, rest.width));
        if (passages[i].text) draw_passage(scene, row, &passages[i], font_of(&passages[i], size));
    }
    draw_end(scene->list);
}

/* ---- A stop ---- */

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
    float height = roundf(MAX(144 * scale, 124) * (slide->correction ? CORRECTED_GROWTH : 1));
    Rect words = slide->is_bare ? (Rect){0} : share_bottom(&rest, height);
    stage_draw(slide, scene, rest);
    if (!slide->is_bare && slide->side == SIDE_OWN) draw_words(slide, scene, words, 29 * scale);
}

/* ---- The opening and the closing ---- */

static void take_prose(Scene *scene, Rect *rest, Font font, Color color, const char *text) {
    put_prose(scene, cut_top(rest, prose_height(scene, font, text, rest->width)), font, color, text);
    cut_top(rest, font.size * 0.45F);
}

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
    for (; *points; points++) height += prose_height(scene, font, *points, width) + font.size * 0.8F;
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
    Rect bullets = cut_left(&rest, 44 * scale);
    Font font = medium(32 * scale);
    while (font.size > LEAST_TEXT_SIZE && points_height(scene, points, font, rest.width) > rest.height)
        font.size -= 1;
    for (char **point = points; *point; point++) {
        cut_top(&rest, font.size * 0.35F);
        Position center = {bullets.x + 10 * scale, rest.y + font.size * 0.66F};
        draw_box(scene->list, rect_around(center, 13 * scale, 13 * scale), filled(theme->accent.ink, 7));
        take_prose(scene, &rest, font, theme->text, *point);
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
    else if (slide->kind != SLIDE_ASIDE)
        draw_page(slide, scene, rest, proportion(bounds));
    if (slide->side != SIDE_OWN) return;
    if (!slide->is_bare) controls_draw(slide, scene, bar);
    if (slide->shows_keys) controls_draw_keys(scene, bounds, slide->chosen_key);
}
