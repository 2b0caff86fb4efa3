/* The source of the current frame, in colour. The panel is narrow, so wide indentation is halved and long
 * lines are wrapped. Only the lines around the current one are laid out, however long the file is. */
#include "classfile/modified_utf8.h"
#include "ui/panels/code/code.h"
#include "ui/widgets/breakpoints.h"
#include "ui/widgets/syntax.h"

#define ROW_HEIGHT 20.0F

enum { MAX_ROWS_PER_LINE = 4, MAX_INDENT = 10, HANGING_INDENT = 2, LINES_AROUND = 500, MAX_LINE_BYTES = 600 };

/* One row on screen: a line, or a part of one. */
typedef struct {
    int line;
    const char *text; /* of the whole line, without its indentation */
    size_t start, end;
    int indent;
    SyntaxState state; /* at the start of the line */
} Row;

typedef struct {
    GArray *rows;
    Font font;
    float digit_width, gutter_width, text_width;
    int spaces_per_indent;
} Listing;

static void add_line(Scene *scene, Listing *listing, int line, SyntaxState state) {
    const char *raw = scene->subject->source[line - 1];
    const char *text = text_printable(raw, strnlen(raw, MAX_LINE_BYTES), &scene->list->arena);
    size_t spaces = strspn(text, " ");
    int indent = MIN((int)spaces / listing->spaces_per_indent,
                     MIN(MAX_INDENT, (int)(listing->text_width / listing->digit_width / 5)));
    Row row = {line, text + spaces, 0, 0, indent, state};
    for (int count = 1; count == 1 || row.text[row.start]; count++) {
        float width = listing->text_width - (float)row.indent * listing->digit_width;
        const char *end = text_line_end(scene->ruler, listing->font, row.text + row.start, width);
        row.end = count == MAX_ROWS_PER_LINE ? strlen(row.text) : (size_t)(end - row.text);
        g_array_append_val(listing->rows, row);
        row.start = row.end + strspn(row.text + row.end, " ");
        row.indent = indent + HANGING_INDENT;
    }
}

static bool is_indented_by_two(const char *const *lines) {
    for (; *lines; lines++)
        if (strspn(*lines, " ") == 2 && (*lines)[2]) return true;
    return false;
}

static Listing lay_out(Scene *scene, float width, int current_line) {
    const char *const *lines = scene->subject->source;
    Font font = mono(width < 300 ? 12 : 13.5F);
    int count = (int)g_strv_length((char **)lines);
    float digit = measure(scene, font, "0"), gutter = digit * (float)strlen(format(scene, "%2d", count)) + 12;
    Listing listing = {g_array_new(false, false, sizeof(Row)), font, digit, gutter, width - gutter - 2,
                       is_indented_by_two(lines) ? 1 : 2};
    SyntaxState state = SYNTAX_IN_CODE;
    for (int line = 1; line <= MIN(count, current_line + LINES_AROUND); line++) {
        /* A question may be about any part of the file, so blank lines give up their room. */
        bool is_left_out = scene->is_question_open && !lines[line - 1][0] && line != current_line;
        if (line >= current_line - LINES_AROUND && !is_left_out) add_line(scene, &listing, line, state);
        state = syntax_scan_line(lines[line - 1], state, NULL);
    }
    return listing;
}

static Span span_of_line(const Listing *listing, int line) {
    Span span = {0, 0};
    for (size_t i = 0; i < listing->rows->len; i++) {
        int here = g_array_index(listing->rows, Row, i).line;
        if (here < line) span.top += ROW_HEIGHT;
        if (here <= line) span.bottom += ROW_HEIGHT;
    }
    return span;
}

static void draw_tokens(Scene *scene, const Listing *listing, const Row *row, Rect rect) {
    const Theme *theme = scene->theme;
    const Color colors[] = {theme->text, theme->keyword, theme->literal, theme->string, theme->comment};
    Arena *arena = &scene->list->arena;
    g_autofree uint8_t *kinds = g_malloc0(strlen(row->text) + 1);
    syntax_scan_line(row->text, row->state, kinds);
    const char *whole = arena_copy(arena, row->text + row->start, row->end - row->start);
    const char *shown = text_shorten(scene->ruler, listing->font, whole, rect.width, arena);
    if (strcmp(shown, whole) != 0 && scene_is_pointed_at(scene, rect)) scene->uncut_text = row->text;

    const uint8_t *kind = kinds + row->start;
    size_t last = row->end - row->start;
    for (const char *start = shown, *end = shown; *start; start = end) {
        uint8_t current = kind[MIN((size_t)(start - shown), last)];
        while (*end && kind[MIN((size_t)(end - shown), last)] == current) end = g_utf8_next_char(end);
        const char *token = arena_copy(arena, start, (size_t)(end - start));
        cut_left(&rect, put_text(scene, rect, ALIGN_LEFT, listing->font, colors[current], token).width);
    }
}

static void draw_row(Scene *scene, const Listing *listing, const Row *row, Rect rect, Key file) {
    draw_begin(scene->list,
               (Group){.key = key_with(key_with(file, (uint64_t)row->line), row->start), .rect = rect});
    Rect gutter = cut_left(&rect, listing->gutter_width);
    cut_right(&gutter, 10);
    if (row->start == 0)
        put_text(scene, gutter, ALIGN_RIGHT, mono(listing->font.size - 1),
                 offer_line_breakpoint(scene, gutter, (uint32_t)row->line), format(scene, "%d", row->line));
    cut_left(&rect, (float)row->indent * listing->digit_width);
    draw_tokens(scene, listing, row, rect);
    draw_end(scene->list);
}

static int first_line_of(const Code *code) {
    int first = INT32_MAX;
    for (size_t i = 0; i < code->line_count; i++) first = MIN(first, code->lines[i].line);
    return first;
}

static void draw_listing(Scene *scene, Rect area, Key file) {
    int line = model_frame_line(scene->frame);
    Listing listing = lay_out(scene, area.width, MAX(line, 1));
    Span focus = span_of_line(&listing, line);
    size_t count = listing.rows->len;
    /* The method's header stands on the line before its first statement. */
    float context = MIN(span_of_line(&listing, first_line_of(scene->code) - 1).top, focus.top);
    Rect content = scroll_begin(
        scene, area, (Scrolling){PANE_SOURCE, (float)count * ROW_HEIGHT, ROW_HEIGHT, focus, context});
    highlight_row(scene, (Rect){content.x, content.y + focus.top, content.width, focus.bottom - focus.top},
                  key_of("current line", 0), current_tone(scene).wash);
    RowRange rows = rows_in_sight(scene, content, ROW_HEIGHT, count);
    for (size_t i = rows.first; i < rows.end; i++)
        draw_row(scene, &listing, &g_array_index(listing.rows, Row, i), row_at(content, ROW_HEIGHT, i), file);
    scroll_end(scene);
    g_array_unref(listing.rows);
}

float source_panel_height(const Scene *scene) {
    enum { ROWS_FOR_WRAPPING = 2 };
    size_t lines = scene->subject->source ? g_strv_length((char **)scene->subject->source) : 0;
    return PANEL_TITLE_HEIGHT + PANEL_PADDING + ROW_HEIGHT * (float)(lines + ROWS_FOR_WRAPPING);
}

void source_panel(Scene *scene, Rect area) {
    const ModelClass *class = scene->code ? scene->frame->method->owner : NULL;
    const char *name =
        class && class->file->source_file ? keep(scene, modified_utf8_to_utf8(class->file->source_file)) : "";
    Rect inside = panel_begin_noted(scene, area, "source", _("Source"),
                                    _("The JVM never sees this text. A table in the class file tells which "
                                      "line each instruction came from."),
                                    name);
    if (!class)
        put_hint(scene, inside, _("The source of the running method appears here."));
    else if (scene->subject->source)
        draw_listing(scene, inside, key_of(name, 0));
    else
        put_hint(scene, inside, format(scene, _("There is no source file for %s."), class->short_name));
    draw_end(scene->list);
}
