#include "ui/lesson/prose.h"

#define SHORT_LINE 0.14F /* of the width */

char *prose_plain(const char *text) {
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

float prose_height(Scene *scene, Font font, const char *text, float width) {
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

void put_prose(Scene *scene, Rect area, Font font, Color color, const char *text) {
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

void take_prose(Scene *scene, Rect *rest, Font font, Color color, const char *text) {
    float height = prose_height(scene, font, text, rest->width);
    put_prose(scene, cut_top(rest, height), font, color, text);
    cut_top(rest, font.size * PARAGRAPH_GAP);
}

void take_point(Scene *scene, Rect *rest, Font font, const char *text) {
    Rect bullet = cut_left(rest, POINT_INDENT * font.size);
    Position center = {bullet.x + 0.3F * font.size, bullet.y + font.size * LINE_SPACING / 2};
    draw_box(scene->list, rect_around(center, 0.4F * font.size, 0.4F * font.size),
             filled(scene->theme->accent.ink, font.size));
    take_prose(scene, rest, font, scene->theme->text, text);
    rest->x -= bullet.width;
    rest->width += bullet.width;
}
