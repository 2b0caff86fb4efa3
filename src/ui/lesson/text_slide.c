#include "ui/lesson/text_slide.h"

#include "ui/lesson/blocks.h"
#include "ui/lesson/prose.h"
#include "ui/lesson/words.h"
#include "ui/render/image.h"
#include "ui/widgets/syntax.h"

#define TEXT_SHARE 0.42F       /* of the width beside a picture, or at most of the height below one */
#define MOST_ENLARGEMENT 2.0F  /* of a picture's pixels */
#define MOST_WORDS_SHARE 0.45F /* of the height */

/* In sizes of the text's font. */
#define CODE_SIZE 0.85F
#define CODE_PADDING 0.5F
#define BLOCK_GAP 0.2F

/* ---- Code ---- */

static Font code_font(float size) {
    return mono(roundf(CODE_SIZE * size));
}

static Rect code_extent(Scene *scene, const char *code, float size) {
    g_auto(GStrv) lines = g_strsplit(code, "\n", -1);
    Rect extent = {0};
    for (char **line = lines; *line; line++) {
        extent.width = MAX(extent.width, measure(scene, code_font(size), *line));
        extent.height += code_font(size).size * LINE_SPACING;
    }
    return rect_inset(extent, -CODE_PADDING * size - 1, -CODE_PADDING * size);
}

static SyntaxState put_code_line(Scene *scene, Rect row, Font font, const char *line, SyntaxState state) {
    const Theme *theme = scene->theme;
    const Color colors[] = {theme->text, theme->keyword, theme->literal, theme->string, theme->comment};
    g_autofree uint8_t *kinds = g_malloc0(strlen(line) + 1);
    state = syntax_scan_line(line, state, kinds);
    for (const char *start = line, *end = line; *start; start = end) {
        uint8_t kind = kinds[start - line];
        while (*end && kinds[end - line] == kind) end = g_utf8_next_char(end);
        const char *token = arena_copy(&scene->list->arena, start, (size_t)(end - start));
        cut_left(&row, put_text(scene, row, ALIGN_LEFT, font, colors[kind], token).width);
    }
    return state;
}

static void take_code(Scene *scene, Rect *rest, const char *code, float size) {
    Rect box = cut_top(rest, code_extent(scene, code, size).height);
    draw_box(scene->list, box, bordered(scene->theme->inset, scene->theme->border, 10));
    Rect rows = rect_inset(box, CODE_PADDING * size, CODE_PADDING * size);
    g_auto(GStrv) lines = g_strsplit(code, "\n", -1);
    SyntaxState state = SYNTAX_IN_CODE;
    for (char **line = lines; *line; line++)
        state = put_code_line(scene, cut_top(&rows, code_font(size).size * LINE_SPACING), code_font(size),
                              *line, state);
    cut_top(rest, PARAGRAPH_GAP * size);
}

/* ---- Text ---- */

/* Code is not wrapped, so if it is too wide this is infinite. */
static float blocks_height(Scene *scene, const TextBlock *blocks, float size, float width) {
    float height = -(PARAGRAPH_GAP + BLOCK_GAP) * size;
    for (const TextBlock *block = blocks; block->text; block++) {
        height += (PARAGRAPH_GAP + BLOCK_GAP) * size;
        if (block->kind == TEXT_CODE) {
            Rect extent = code_extent(scene, block->text, size);
            height += extent.width > width ? INFINITY : extent.height;
        } else {
            float indent = block->kind == TEXT_POINT ? POINT_INDENT * size : 0;
            height += prose_height(scene, sans(size), block->text, width - indent);
        }
    }
    return height;
}

static float size_that_fits(Scene *scene, const TextBlock *blocks, float size, Rect area) {
    while (size > LEAST_TEXT_SIZE && blocks_height(scene, blocks, size, area.width) > area.height) size -= 1;
    return size;
}

static void draw_blocks(Scene *scene, const TextBlock *blocks, Rect rest, float size) {
    for (const TextBlock *block = blocks; block->text; block++) {
        switch (block->kind) {
        case TEXT_PARAGRAPH: take_prose(scene, &rest, sans(size), scene->theme->text, block->text); break;
        case TEXT_POINT: take_point(scene, &rest, sans(size), block->text); break;
        case TEXT_CODE: take_code(scene, &rest, block->text, size); break;
        }
        cut_top(&rest, BLOCK_GAP * size);
    }
}

/* ---- The slide ---- */

static void draw_picture(const Slide *slide, Scene *scene, Rect area) {
    float width = (float)slide->image->width, height = (float)slide->image->height;
    float factor = MIN(MOST_ENLARGEMENT, MIN(area.width / width, area.height / height));
    if (factor <= 0) return;
    Rect place = rect_around(rect_center(area), factor * width, factor * height);
    draw_image(scene->list, place, slide->image);
    if (slide->alt) scene_help(scene, place, _("Picture"), slide->alt);
}

static void draw_content(const Slide *slide, Scene *scene, Rect rest, float scale) {
    const TextBlock *blocks = blocks_parse(slide->text ? slide->text : "", &scene->list->arena);
    const Image *image = slide->image;
    float size = roundf(34 * scale), gap = 32 * scale;
    Rect area = rest;
    if (image && blocks->text) {
        bool is_wide = image_is_wide(image);
        area = is_wide ? (Rect){.width = rest.width, .height = TEXT_SHARE * rest.height}
                       : cut_left(&rest, TEXT_SHARE * rest.width);
        size = size_that_fits(scene, blocks, roundf(30 * scale), area);
        float height = MIN(area.height, blocks_height(scene, blocks, size, area.width));
        area = is_wide ? cut_bottom(&rest, height + 1) : rect_inset(area, 0, (area.height - height) / 2 - 1);
        (is_wide ? cut_bottom : cut_left)(&rest, gap);
    }
    draw_blocks(scene, blocks, area, size_that_fits(scene, blocks, size, area));
    if (image) draw_picture(slide, scene, rest);
}

/* By itself it opens a part of the lesson, and stands in the middle. */
static void take_heading(const Slide *slide, Scene *scene, Rect *rest, float scale, bool is_alone) {
    Font font = bold(roundf((is_alone ? 64 : 46) * scale));
    float room = rest->height * (is_alone ? 0.8F : 0.3F);
    while (font.size > LEAST_TEXT_SIZE && prose_height(scene, font, slide->heading, rest->width) > room)
        font.size -= 1;
    if (is_alone)
        cut_top(rest, (rest->height - prose_height(scene, font, slide->heading, rest->width)) * 0.45F);
    take_prose(scene, rest, font, scene->theme->text, slide->heading);
}

void text_slide_draw(const Slide *slide, Scene *scene, Rect area, float scale) {
    draw_begin(scene->list, (Group){.key = key_of("page", slide->number), .rect = area});
    draw_box(scene->list, area, filled(scene->theme->panel, 0));
    Rect rest = rect_inset(area, area.width * 0.06F, 32 * scale);
    bool has_content = slide->text || slide->image, has_words = slide_has_words(slide);
    if (slide->heading) take_heading(slide, scene, &rest, scale, !has_content && !has_words);
    if (has_words) {
        Slide alone = *slide;
        alone.stacks_choices = !has_content;
        float size = roundf((has_content ? 29 : 36) * scale),
              height = words_height(&alone, scene, rest.width, size) + size;
        Rect box = has_content ? cut_bottom(&rest, MIN(height, MOST_WORDS_SHARE * rest.height)) : rest;
        words_draw(&alone, scene, box, size);
        cut_bottom(&rest, 20 * scale);
    }
    if (has_content) draw_content(slide, scene, rest, scale);
    draw_end(scene->list);
}
