/* The source of the current frame, or of a file that the user is looking through, in colour. The panel is
 * narrow, so wide indentation is halved and long lines are wrapped. Only the lines around the current one are
 * laid out, however long the file is. */
#include "model/code/versions.h"
#include "ui/panels/code/code.h"
#include "ui/panels/lines/lines.h"
#include "ui/widgets/breakpoints.h"
#include "ui/widgets/code_link.h"
#include "ui/widgets/syntax.h"
#include "ui/widgets/text_field.h"

#define ROW_HEIGHT 20.0F
#define LEAST_ROW_HEIGHT 16.5F /* on a slide */
#define ROOMY_ROW_HEIGHT 18.0F
#define LEAST_COLUMN_WIDTH 400.0F
#define GUTTER_MARGIN 12.0F
#define MOST_GROWTH 1.45F /* of a short file that has a slide to itself */
#define COLUMN_GAP 20.0F
#define FINDER_HEIGHT 26.0F
#define CLASS_FILES_BEFORE_JAVA 44 /* JDK 17 writes version 61 */

enum { MAX_ROWS_PER_LINE = 8, MAX_INDENT = 10, HANGING_INDENT = 2, LINES_AROUND = 500, MAX_LINE_BYTES = 600 };

typedef struct {
    const char *path, *name;
    const char *const *lines; /* may be NULL */
    uint64_t subject;         /* for actions on its lines */
    int current;              /* the line that runs next; or 0, like the next */
    int just_run;
    int inlined_at;  /* the call in which the current line is inlined */
    int first, last; /* the lines to keep in sight, and if possible those from `context` on */
    int context;
} ShownFile;

/* One row on screen: a line, or a part of one. */
typedef struct {
    int line;
    const char *text; /* of the whole line, without its indentation */
    size_t start, end;
    int indent;
    SyntaxState state; /* at the start of the line */
} Row;

/* What a slide does to get more of a file in sight, each in addition to the one before. */
typedef enum { KEEP_ALL, DROP_REPEATED_BLANKS, DROP_BLANK_LINES, JOIN_CLOSING_BRACES } Thrift;

typedef struct {
    const ShownFile *file;
    GArray *rows;
    float row_height;
    Font font;
    float digit_width, gutter_width, text_width;
    int spaces_per_indent;
} Listing;

static void add_line(Scene *scene, Listing *listing, int line, SyntaxState state) {
    const char *raw = listing->file->lines[line - 1];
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

/* A hidden comment leaves blank lines. With the last of those goes what is said of the file as a whole. */
static bool gives_way(const char *const *lines, int line, Thrift thrift) {
    const char *text = lines[line - 1];
    if (thrift >= DROP_BLANK_LINES) return !*text || g_str_has_prefix(text, "//");
    return thrift == DROP_REPEATED_BLANKS && !*text && (line == 1 || !*lines[line - 2]);
}

static bool is_closing_brace(const char *line) {
    return g_str_equal(line + strspn(line, " \t"), "}");
}

/* False if the row before has no room for it, or ends in a comment. */
static bool join_closing_brace(Scene *scene, Listing *listing) {
    Row *last = listing->rows->len ? &g_array_index(listing->rows, Row, listing->rows->len - 1) : NULL;
    if (!last || strstr(last->text, "//")) return false;
    const char *text = format(scene, "%s }", last->text);
    if (measure(scene, listing->font, text + last->start) + (float)last->indent * listing->digit_width >
        listing->text_width)
        return false;
    last->text = text;
    last->end = strlen(text);
    return true;
}

static Listing lay_out(Scene *scene, const ShownFile *file, float width, Thrift thrift, float size) {
    const char *const *lines = file->lines;
    int current_line = MAX(file->last, 1);
    Font font = mono(size * (is_projected(scene) ? scene->least_text_size : width < 300 ? 12 : 13.5F));
    int count = (int)g_strv_length((char **)lines);
    float digit = measure(scene, font, "0"),
          gutter = digit * (float)strlen(format(scene, "%2d", count)) + GUTTER_MARGIN;
    Listing listing = {file,
                       g_array_new(false, false, sizeof(Row)),
                       ROW_HEIGHT,
                       font,
                       digit,
                       gutter,
                       width - gutter - 2,
                       is_indented_by_two(lines) ? 1 : 2};
    SyntaxState state = SYNTAX_IN_CODE;
    for (int line = 1; line <= MIN(count, current_line + LINES_AROUND); line++) {
        bool is_left_out =
            line != current_line && (gives_way(lines, line, thrift) ||
                                     (thrift >= JOIN_CLOSING_BRACES && is_closing_brace(lines[line - 1]) &&
                                      join_closing_brace(scene, &listing)));
        if (line >= current_line - LINES_AROUND && !is_left_out) add_line(scene, &listing, line, state);
        state = syntax_scan_line(lines[line - 1], state, NULL);
    }
    return listing;
}

static Span span_of_line(const Listing *listing, int line) {
    Span span = {0, 0};
    for (size_t i = 0; i < listing->rows->len; i++) {
        int here = g_array_index(listing->rows, Row, i).line;
        if (here < line) span.top += listing->row_height;
        if (here <= line) span.bottom += listing->row_height;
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
    if (strcmp(shown, whole) != 0) draw_note_cut(scene->list, row->text);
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

static float width_up_to(Scene *scene, const Listing *listing, const Row *row, size_t end) {
    size_t length = CLAMP(end, row->start, row->end) - row->start;
    return measure(scene, listing->font, arena_copy(&scene->list->arena, row->text + row->start, length));
}

static void draw_matches(Scene *scene, const Listing *listing, const Row *row, Rect rect) {
    const Debugging *debugging = &scene->view->debugging;
    const GString *sought = debugging->finder.text;
    if (!debugging->finder.is_open && !debugging->browsed.ordinal) return;
    int ordinal = 1;
    for (const char *at = row->text; (at = text_search(at, sought->str)); at += sought->len, ordinal++) {
        size_t start = (size_t)(at - row->text);
        float left = width_up_to(scene, listing, row, start);
        float right = MIN(width_up_to(scene, listing, row, start + sought->len), rect.width);
        bool is_current = row->line == debugging->browsed.line && ordinal == debugging->browsed.ordinal;
        Tone tone = scene->theme->survivor;
        if (right > left)
            draw_box(scene->list, (Rect){rect.x + left - 1, rect.y + 1, right - left + 2, rect.height - 2},
                     is_current ? outlined(tone, 3) : filled(color_mix(tone.wash, tone.ink, 0.15F), 3));
    }
}

/* In the Objects view, where a step is a line. */
static void draw_line_note(Scene *scene, const Listing *listing, const Row *row, Rect rect) {
    const ShownFile *file = listing->file;
    bool is_next = row->line == file->current;
    if (!file->just_run || row->text[row->end] || (!is_next && row->line != file->just_run)) return;
    const char *note = is_next ? _("next") : _("just ran");
    if (width_up_to(scene, listing, row, row->end) + measure(scene, sans(12), note) + 12 <= rect.width)
        put_text(scene, rect, ALIGN_RIGHT, sans(12),
                 (is_next ? scene->theme->accent : scene->theme->touch).ink, note);
}

static void draw_row(Scene *scene, const Listing *listing, const Row *row, Rect rect) {
    const ShownFile *file = listing->file;
    Key key = key_with(key_with(key_of(file->name, 0), (uint64_t)row->line), row->start);
    Rect whole = rect;
    const Row *end = (const Row *)listing->rows->data + listing->rows->len;
    for (const Row *next = row + 1; next < end && next->line == row->line; next++)
        whole.height += rect.height;
    draw_begin(scene->list, (Group){.key = key, .rect = whole});
    if (row->line == scene->link.line && file->subject != BROWSED_FILE) draw_link_band(scene, rect);
    Rect gutter = cut_left(&rect, listing->gutter_width);
    cut_right(&gutter, 10);
    scene_on_second_click(scene, rect, (Action){ACTION_COPY, COPY_LINE, row->line});
    if (selection_has(scene->view->debugging.selection, row->line))
        draw_box(scene->list, rect, filled(color_fade(scene->theme->accent.ink, 0.22F), 0));
    if (row->start == 0)
        put_text(scene, gutter, ALIGN_RIGHT, mono(listing->font.size - 1),
                 offer_line_breakpoint(scene, gutter, file->subject, file->path, (uint32_t)row->line),
                 format(scene, "%d", row->line));
    cut_left(&rect, (float)row->indent * listing->digit_width);
    draw_matches(scene, listing, row, rect);
    draw_tokens(scene, listing, row, rect);
    draw_line_note(scene, listing, row, rect);
    offer_variable_value(scene, rect, listing->font, file->name, row->line, row->text, row->start, row->end);
    draw_end(scene->list);
}

static void draw_band(Scene *scene, const Listing *listing, Rect content, int line, Key key, Color color) {
    Span span = span_of_line(listing, line);
    Rect band = {content.x, content.y + span.top, content.width, span.bottom - span.top};
    if (band.height > 0) highlight_row(scene, band, key, color);
}

static void draw_rows(Scene *scene, const Listing *listing, Rect content) {
    const ShownFile *file = listing->file;
    float height = listing->row_height;
    if (file->just_run != file->current)
        draw_band(scene, listing, content, file->just_run, key_of("line just run", 0),
                  scene->theme->touch.wash);
    draw_band(scene, listing, content, file->current, key_of("current line", 0), current_tone(scene).wash);
    draw_band(scene, listing, content, file->inlined_at, key_of("inlining line", 0),
              scene->theme->ready.wash);
    RowRange rows = rows_in_sight(scene, content, height, listing->rows->len);
    for (size_t i = rows.first; i < rows.end && file->subject != BROWSED_FILE; i++)
        link_offer_line(scene, row_at(content, height, i), g_array_index(listing->rows, Row, i).line);
    for (size_t i = rows.first; i < rows.end; i++)
        draw_row(scene, listing, &g_array_index(listing->rows, Row, i), row_at(content, height, i));
}

static void draw_scrolling(Scene *scene, const Listing *listing, Rect area) {
    const ShownFile *file = listing->file;
    float row = listing->row_height;
    Span focus = span_of_line(listing, file->last), other = span_of_line(listing, file->first);
    Span both = {MIN(focus.top, other.top), MAX(focus.bottom, other.bottom)};
    if (other.bottom > other.top && both.bottom - both.top <= area.height - row) focus = both;
    float context = MIN(span_of_line(listing, file->context).top, focus.top);
    draw_rows(scene, listing,
              scroll_begin(scene, area,
                           (Scrolling){PANE_SOURCE, (float)listing->rows->len * row, row, focus, context}));
    scroll_end(scene);
}

/* ---- On a slide ---- */

/* Its text cannot get smaller, so the rows move closer, and then lines give up their room. */

static float row_height_for(size_t count, Rect area) {
    return clamp(floorf(2 * area.height / (float)MAX(count, 1)) / 2, LEAST_ROW_HEIGHT, ROW_HEIGHT);
}

static bool fits(size_t count, Rect area) {
    return (float)count * LEAST_ROW_HEIGHT <= area.height;
}

/* Where a second column would begin: at the least indented line that leaves neither too long or too short; or
 * 0. */
static guint find_break(const Listing *listing, Rect area) {
    const Row *rows = (const Row *)listing->rows->data;
    guint best = 0, count = listing->rows->len;
    for (guint i = MAX(count / 5, 1); i <= count * 4 / 5 && fits(i, area); i++) {
        bool may_begin =
            rows[i].start == 0 && rows[i].text[0] && rows[i].text[0] != '}' && fits(count - i, area);
        if (may_begin && (!best || rows[i].indent < rows[best].indent ||
                          (rows[i].indent == rows[best].indent && 2 * i <= count)))
            best = i;
    }
    return best;
}

/* False, and nothing is drawn, unless all of the file then shows. */
static bool draw_in_two_columns(Scene *scene, const ShownFile *file, Rect area) {
    float width = (area.width - COLUMN_GAP) / 2;
    if (width < LEAST_COLUMN_WIDTH) return false;
    Listing left = lay_out(scene, file, width, DROP_BLANK_LINES, 1), right = left;
    g_autoptr(GArray) all = left.rows, rest = g_array_copy(all);
    guint count = fits(all->len, area) ? 0 : find_break(&left, area);
    if (count == 0) return false;
    g_array_set_size(all, count);
    right.rows = g_array_remove_range(rest, 0, count);
    left.row_height = right.row_height = row_height_for(MAX(count, rest->len), area);
    draw_rows(scene, &left, cut_left(&area, width));
    draw_rows(scene, &right, cut_right(&area, width));
    return true;
}

static guint count_rows(Scene *scene, const ShownFile *file, float width, Thrift thrift) {
    g_autoptr(GArray) rows = lay_out(scene, file, width, thrift, 1).rows;
    return rows->len;
}

/* A question may be about any part of the file, so it goes furthest. */
static Thrift choose_thrift(Scene *scene, const ShownFile *file, Rect area) {
    if (scene->is_question_open)
        return fits(count_rows(scene, file, area.width, DROP_BLANK_LINES), area) ? DROP_BLANK_LINES
                                                                                 : JOIN_CLOSING_BRACES;
    float height = row_height_for(count_rows(scene, file, area.width, DROP_REPEATED_BLANKS), area);
    return height >= ROOMY_ROW_HEIGHT ? DROP_REPEATED_BLANKS : DROP_BLANK_LINES;
}

static Listing lay_out_for_slide(Scene *scene, const ShownFile *file, Rect area) {
    Thrift thrift = choose_thrift(scene, file, area);
    float by_height =
        area.height / (ROOMY_ROW_HEIGHT * (float)MAX(count_rows(scene, file, area.width, thrift), 1));
    float size = area.width < 2 * LEAST_COLUMN_WIDTH
                     ? 1
                     : clamp(MIN(by_height, area.width / source_panel_width(scene)), 1, MOST_GROWTH);
    Listing listing = lay_out(scene, file, area.width, thrift, size);
    listing.row_height = size * row_height_for(listing.rows->len, rect_scale(area, 1 / size));
    return listing;
}

static void draw_listing(Scene *scene, const ShownFile *file, Rect area) {
    if (is_projected(scene) && draw_in_two_columns(scene, file, area)) return;
    Listing listing = is_projected(scene) ? lay_out_for_slide(scene, file, area)
                                          : lay_out(scene, file, area.width,
                                                    scene->is_question_open ? DROP_BLANK_LINES : KEEP_ALL, 1);
    draw_scrolling(scene, &listing, area);
    g_array_unref(listing.rows);
}

/* ---- Which file ---- */

/* The method's header stands on the line before its first statement. */
static int header_line_of(const Code *code) {
    int first = INT32_MAX;
    for (size_t i = 0; code && i < code->line_count; i++) first = MIN(first, code->lines[i].line);
    return first == INT32_MAX ? 0 : first - 1;
}

static const Code *main_code_of(const ClassFile *file) {
    for (size_t i = 0; i < file->method_count; i++)
        if (g_str_equal(file->methods[i].name, "main")) return file->methods[i].code;
    return NULL;
}

/* The catalogue has the comments of the demos, under their files' names. Any other line stays as it is. */
static const char *const *with_translated_comments(Scene *scene, const char *name, const char *const *lines) {
    if (!lines || language_current() == LANGUAGE_ENGLISH || scene->view->debugging.finder.is_open)
        return lines;
    const char **copy =
        arena_copy(&scene->list->arena, lines, (g_strv_length((char **)lines) + 1) * sizeof *lines);
    for (const char **line = copy; *line; line++) {
        const char *slashes = strstr(*line, "// ");
        if (!slashes) continue;
        const char *comment = slashes + strlen("// "),
                   *translated = translate(format(scene, "%s\004%s", name, comment), comment);
        if (translated != comment) *line = format(scene, "%.*s%s", (int)(comment - *line), *line, translated);
    }
    return copy;
}

/* Beside compiled code, the line of an inlined instruction is its own and not its call's. */
static void follow_link(const Scene *scene, ShownFile *file) {
    int line = method_innermost_line(scene->frame->method, scene->frame->pc);
    if (line > 0 && line != file->current) {
        file->first = file->inlined_at = file->current;
        file->last = file->current = line;
        file->context = MIN(file->context, line - 2);
    }
    if (!scene->link.line) return;
    file->first = file->current;
    file->last = scene->link.line;
}

static ShownFile shown_file(Scene *scene, const ModelClass *class) {
    const BrowsedFile *browsed = &scene->view->debugging.browsed;
    ShownFile file = {.path = "", .lines = scene->subject->source};
    if (class) {
        file.path = keep(scene, source_path_of(class->name, class->file));
        file.subject = class->id;
        file.current = scene->code ? MAX(model_frame_line(scene->frame), 0) : 0;
        file.context = header_line_of(scene->code ? scene->code : main_code_of(class->file));
        file.last = scene->code ? file.current : file.context;
    }
    if (browsed->path) {
        file = (ShownFile){
            browsed->path,           .lines = (const char *const *)browsed->lines,
            .subject = BROWSED_FILE, .current = g_str_equal(browsed->path, file.path) ? file.current : 0,
            .last = browsed->line,   .context = browsed->line - 3};
    }
    file.name = strrchr(file.path, '/') ? strrchr(file.path, '/') + 1 : file.path;
    file.lines = with_translated_comments(scene, file.name, file.lines);
    file.just_run = scene_line_just_run(scene, file.name);
    file.first = browsed->path ? 0 : file.just_run;
    if (!scene->code && file.first) file.last = file.first;
    if (scene->link.is_wanted && scene->code && !browsed->path) follow_link(scene, &file);
    return file;
}

static const char *why_no_source(Scene *scene, const ModelClass *class) {
    if (class->is_user) return format(scene, _("There is no source file for %s."), class->short_name);
    if (scene->subject->is_recording) return _("A recording holds no source of the JDK's or of a library's.");
    if (class->loader->kind == LOADER_APP)
        return format(scene, _("There is no source for %s: its jar has no -sources.jar beside it."),
                      class->short_name);
    return format(scene,
                  _("There is no source for %s: this JDK lacks it in lib/src.zip. On Debian, install "
                    "openjdk-%d-source."),
                  class->short_name, class->file->major_version - CLASS_FILES_BEFORE_JAVA);
}

/* ---- The panel ---- */

static void take_tool(Scene *scene, Rect *row, const char *label, float width, Action action) {
    button(scene, rect_inset(cut_right(row, width), 0, (row->height - 20) / 2), label, BUTTON_PLAIN, action);
    cut_right(row, 5);
}

static void draw_header(Scene *scene, Rect row, const char *name) {
    const Debugging *debugging = &scene->view->debugging;
    const ActionKind tools[] = {ACTION_ENTRIES, ACTION_FIND};
    float name_width = measure(scene, sans(13), name);
    for (size_t i = !debugging->has_entries; i < G_N_ELEMENTS(tools); i++) {
        const char *label = _(action_info(tools[i])->label);
        float width = measure(scene, medium(12.5F), label) + 16;
        if (width + (tools[i] == ACTION_FIND ? name_width + 8 : 0) <= row.width && scene_has_buttons(scene))
            take_tool(scene, &row, label, width, (Action){.kind = tools[i]});
    }
    Rect note = put_note(scene, row, sans(13),
                         debugging->browsed.path ? scene->theme->accent.ink : scene->theme->muted, name);
    if (!debugging->knows_run) return;
    scene_on_click(scene, note, (Action){.kind = ACTION_SOURCES});
    scene_help(scene, note, name,
               _("Click for the program's other files. Drag over lines and press Ctrl+C to copy them."));
}

static void take_finder(Scene *scene, Rect *rest) {
    const Finder *finder = &scene->view->debugging.finder;
    Rect row = cut_top(rest, FINDER_HEIGHT);
    cut_top(rest, 6);
    take_tool(scene, &row, "×", 22, (Action){.kind = ACTION_CLOSE});
    if (row.width > 220) {
        take_tool(scene, &row, "↓", 22, (Action){ACTION_FIND_NEXT, 0, 1});
        take_tool(scene, &row, "↑", 22, (Action){ACTION_FIND_NEXT, 1, -1});
    }
    if (finder->text->len)
        take_right(scene, &row, sans(12.5F), finder->count ? scene->theme->muted : scene->theme->error.ink,
                   format(scene, "%u/%u", finder->count ? finder->position : 0, finder->count));
    text_field(scene, row, finder->text, _("find in all files"), true);
}

float source_panel_height(const Scene *scene) {
    enum { ROWS_FOR_WRAPPING = 2 };
    const Debugging *debugging = &scene->view->debugging;
    char **lines = debugging->browsed.path ? debugging->browsed.lines : (char **)scene->subject->source;
    return PANEL_TITLE_HEIGHT + PANEL_PADDING + (debugging->finder.is_open ? FINDER_HEIGHT + 6 : 0) +
           ROW_HEIGHT * (float)((lines ? g_strv_length(lines) : 0) + ROWS_FOR_WRAPPING);
}

float source_panel_width(const Scene *scene) {
    const char *const *lines = scene->subject->source;
    size_t count = 0, longest = 0, saved = lines && !is_indented_by_two(lines);
    for (; lines && lines[count] && count < LINES_AROUND; count++) {
        const char *line = lines[count], *comment = strstr(line, " //");
        longest = MAX(longest, (size_t)g_utf8_strlen(line, comment ? comment - line : -1) -
                                   saved * strspn(line, " ") / 2);
    }
    return 2 * PANEL_PADDING + GUTTER_MARGIN + 3 +
           measure(scene, mono(12), "0") * (float)(longest + (count < 100 ? 2 : 3));
}

void source_panel(Scene *scene, Rect area) {
    const ModelClass *class = model_source_class(scene->model);
    if (class && !class->file) class = NULL;
    ShownFile file = shown_file(scene, class);
    Panel panel = panel_begin(scene, area, "source", _("Source"),
                              _("The JVM never sees this text. A table in the class file tells which "
                                "line each instruction came from."));
    draw_header(scene, panel.header, file.name);
    if (scene->view->debugging.finder.is_open) take_finder(scene, &panel.inside);
    if (file.lines && *file.path)
        draw_listing(scene, &file, panel.inside);
    else
        put_hint(scene, panel.inside,
                 class ? why_no_source(scene, class) : _("The source of the running method appears here."));
    draw_end(scene->list);
}
