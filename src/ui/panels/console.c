/* What the program has printed, and the line that the user is typing for it. Also the page that shows why a
 * program cannot start, which is text of the same kind. */
#include "model/code/glossary.h"
#include "ui/panels/lines/lines.h"
#include "ui/panels/panels.h"

#define ROW_HEIGHT 18.5F

/* Only so much of the end of the output is laid out. */
enum { SHOWN_BYTES = 32 * 1024 };

/* Text of one colour within one row. */
typedef struct {
    const char *text;
    Color color;
    size_t row;
    float x;
    uint64_t position; /* in all the output, which makes it recognisable in the next picture */
    uint64_t step;     /* that printed it, plus one; or 0 */
    const char *line;  /* where its line begins in the console's text, if it has a step */
} Piece;

/* Fills rows as a terminal does. */
typedef struct {
    Scene *scene;
    Font font;
    float width;
    GArray *pieces;
    size_t row;
    float x;
    uint64_t step; /* for the pieces to come */
    const char *line;
} Flow;

static void flow_text(Flow *flow, const char *bytes, size_t size, Color color, uint64_t position) {
    Scene *scene = flow->scene;
    const char *start = text_printable(bytes, size, &scene->list->arena);
    for (const char *text = start; *text;) {
        const char *end =
            text_line_end(scene->ruler, legible(scene, flow->font), text, flow->width - flow->x);
        Piece piece = {arena_copy(&scene->list->arena, text, (size_t)(end - text)),
                       color,
                       flow->row,
                       flow->x,
                       position + (uint64_t)(text - start),
                       flow->step,
                       flow->line};
        float width = measure(scene, flow->font, piece.text);
        if (flow->x > 0 && flow->x + width > flow->width)
            end = text;
        else
            g_array_append_val(flow->pieces, piece);
        flow->x = *end ? 0 : flow->x + width;
        flow->row += *end != '\0';
        text = end + (*end == '\n');
        if (*end == '\n' && flow->step) flow->line += strcspn(flow->line, "\n") + 1;
    }
}

static void offer_step(Scene *scene, Rect rect, Font font, const Piece *piece) {
    rect.width = MIN(rect.width, measure(scene, font, piece->text));
    const Console *console = &scene->model->console;
    bool is_trace = is_in_stack_trace(piece->line);
    scene_on_click(scene, rect,
                   is_trace
                       ? ask_action(ASK_TRACE, console->dropped + (size_t)(piece->line - console->text->str))
                       : (Action){.kind = ACTION_GO_TO_STEP, .subject = piece->step - 1});
    if (!scene_is_pointed_at(scene, rect)) return;
    draw_box(scene->list, rect_inset(rect, -2, 0), filled(scene->theme->accent.wash, 4));
    if (is_trace)
        scene_help(scene, rect, _("Stack trace"),
                   _("Click to go to the throw, or to the call that this line names."));
    else
        scene_help(scene, rect, format(scene, _("From step %s"), format_count(scene, piece->step - 1)),
                   _("Click to go back to that step."));
}

/* Returns where the content lies. Close it with scroll_end. */
static Rect draw_flow(const Flow *flow, Rect area, Pane pane, size_t row_count, size_t focus_row) {
    Scene *scene = flow->scene;
    Span focus = row_span(ROW_HEIGHT, focus_row);
    Rect content = scroll_begin(
        scene, area, (Scrolling){pane, (float)row_count * ROW_HEIGHT, ROW_HEIGHT, focus, focus.top});
    RowRange rows = rows_in_sight(scene, content, ROW_HEIGHT, row_count);
    for (size_t i = 0; i < flow->pieces->len; i++) {
        const Piece *piece = &g_array_index(flow->pieces, Piece, i);
        if (piece->row < rows.first || piece->row >= rows.end) continue;
        Rect rect = row_at(content, ROW_HEIGHT, piece->row);
        cut_left(&rect, piece->x);
        draw_begin(scene->list, (Group){.key = key_of("output", piece->position), .rect = rect});
        if (piece->step) offer_step(scene, rect, flow->font, piece);
        put_text(scene, rect, ALIGN_LEFT, flow->font, piece->color, piece->text);
        draw_end(scene->list);
    }
    return content;
}

static void flow_output(Flow *flow) {
    const Theme *theme = flow->scene->theme;
    const Console *console = &flow->scene->model->console;
    const Color colors[] = {
        [STREAM_IN] = theme->accent.ink, [STREAM_OUT] = theme->text, [STREAM_ERR] = theme->error.ink};
    const char *text = console->text->str;
    size_t from = console->text->len - MIN(console->text->len, SHOWN_BYTES);
    if (from > 0) {
        const char *newline = strchr(text + from, '\n');
        from =
            (size_t)((newline && newline[1] ? newline + 1 : g_utf8_find_next_char(text + from, NULL)) - text);
        flow_text(flow, "…\n", strlen("…\n"), theme->muted, UINT64_MAX);
    }
    flow->line = text + from;
    size_t run = console->runs->len;
    while (run > 0 && console_run_end(console, run - 1) > from) run--;
    for (; run < console->runs->len; run++) {
        const ConsoleRun *entry = &g_array_index(console->runs, ConsoleRun, run);
        size_t start = MAX(entry->start, from);
        flow->step = entry->step;
        flow_text(flow, text + start, console_run_end(console, run) - start, colors[entry->stream],
                  console->dropped + start);
    }
    flow->step = 0;
}

static void draw_input_state(Scene *scene, Rect row) {
    const Theme *theme = scene->theme;
    const View *view = scene->view;
    bool is_awaited = scene->model->phase == MODEL_AWAITING_INPUT;
    if (view->input.is_closed) {
        put_note(scene, row, sans(13), theme->muted, _("input closed"));
    } else if (view->input.is_typing || is_awaited) {
        const char *label = _(action_info(ACTION_END_INPUT)->label);
        Rect room = cut_right(&row, measure(scene, medium(12.5F), label) + 18);
        button(scene, rect_inset(room, 0, (room.height - 20) / 2), label, BUTTON_PLAIN,
               (Action){.kind = ACTION_END_INPUT});
        cut_right(&row, 10);
        put_note(scene, row, medium(13), theme->accent.ink,
                 view->input.is_typing ? _("type, then press Enter") : _("click to type"));
    }
}

void console_panel(Scene *scene, Rect area) {
    const Theme *theme = scene->theme;
    const View *view = scene->view;
    Panel panel = panel_begin(
        scene, area, "console", _("Console"),
        _("System.out, System.err in red, and System.in in blue. Click here or press Enter to type."));
    panel.inside = rect_inset(panel.inside, 2, 0);
    if (view->input.is_typing) draw_box(scene->list, area, outlined((Tone){.ink = theme->accent.ink}, 10));
    if (!view->input.is_closed && scene->model->phase != MODEL_ENDED && !scene->subject->is_recording)
        scene_on_click(scene, area, (Action){.kind = ACTION_TYPE});
    draw_input_state(scene, panel.header);

    g_autoptr(GArray) pieces = g_array_new(false, false, sizeof(Piece));
    Flow flow = {scene, mono(13), panel.inside.width, .pieces = pieces};
    flow_output(&flow);
    const GString *typed = view->input.typed;
    size_t caret = console_input_caret(&view->input);
    flow_text(&flow, typed->str, caret, theme->accent.ink, UINT64_MAX / 2);
    flow_text(&flow, view->input.composed->str, view->input.composed->len, theme->muted, UINT64_MAX / 4);
    Flow at_caret = flow;
    flow_text(&flow, typed->str + caret, typed->len - caret, theme->accent.ink, UINT64_MAX / 8);
    size_t row_count = flow.row + (flow.x > 0 || view->input.is_typing);
    if (row_count) {
        Rect line = row_at(draw_flow(&flow, panel.inside, PANE_CONSOLE, row_count, row_count - 1), ROW_HEIGHT,
                           at_caret.row);
        scene->picture->caret = (Rect){line.x + at_caret.x, line.y + 1, 2, ROW_HEIGHT - 2};
        if (view->input.is_typing) draw_box(scene->list, scene->picture->caret, filled(theme->accent.ink, 0));
        scroll_end(scene);
    } else {
        put_hint(scene, panel.inside, _("What the program prints appears here."));
    }
    draw_end(scene->list);
}

void failure_panel(Scene *scene, Rect area) {
    const Theme *theme = scene->theme;
    const char *failure = scene->subject->failure;
    draw_begin(scene->list, (Group){.key = key_of("failure", 0), .rect = area});
    draw_box(scene->list, area, bordered(theme->panel, theme->border, 10));
    Rect rest = rect_inset(area, 18, 18), banner = cut_top(&rest, 66);
    draw_box(scene->list, banner, filled(theme->error.wash, 9));
    banner = rect_inset(banner, 16, 9);
    button(scene, rect_inset(cut_right(&banner, 96), 0, 8), _(action_info(ACTION_RESTART)->label),
           BUTTON_PRIMARY, (Action){.kind = ACTION_RESTART});
    put_text(scene, cut_top(&banner, 26), ALIGN_LEFT, bold(18), theme->error.ink,
             _("The program cannot start"));
    put_text(scene, banner, ALIGN_LEFT, sans(14), theme->text,
             _("Mend the cause, save the file, and press Restart or Home."));
    cut_top(&rest, 16);
    rest = rect_inset(rest, 16, 0);

    g_autoptr(GArray) pieces = g_array_new(false, false, sizeof(Piece));
    Flow flow = {scene, mono(14.5F), rest.width, .pieces = pieces};
    flow_text(&flow, failure, strlen(failure), theme->text, 0);
    draw_flow(&flow, rest, PANE_FAILURE, flow.row + 1, 0);
    scroll_end(scene);
    draw_end(scene->list);
}

/* ---- The explanation, and the bars at the bottom ---- */

/* The sentence about the next step, as large as it fits. */

#define LARGEST_SIZE 19.0F
#define SMALLEST_SIZE 12.0F

static void take_badge(Scene *scene, Rect *rest) {
    const Explanation *explanation = scene->explanation;
    Tone tone = explanation->throws                    ? scene->theme->error
                : scene->model->phase == MODEL_AT_STEP ? scene->theme->touch
                                                       : scene->theme->accent;
    Font font = mono_bold(rest->width < 700 ? 13 : 15);
    Rect column = cut_left(rest, MIN(measure(scene, font, explanation->badge) + 22, rest->width / 4));
    Rect badge = rect_around(rect_center(column), column.width, 30);
    cut_left(rest, 14);
    draw_box(scene->list, badge, filled(tone.wash, 7));
    put_text(scene, rect_inset(badge, 6, 0), ALIGN_CENTER, font, tone.ink, explanation->badge);
    if (view_steps_by_lines(scene->view))
        scene_help(scene, badge, explanation->badge,
                   _("In this view a step is a line, and the sentence says what the last one has done."));
    else if (model_is_at(scene->model, EVENT_INSTRUCTION) && scene->code)
        scene_help(scene, badge, explanation->badge,
                   glossary_opcode(bytecode_at(scene->code, scene->frame->pc).opcode));
}

void explanation_panel(Scene *scene, Rect area) {
    const Theme *theme = scene->theme;
    const Explanation *explanation = scene->explanation;
    draw_begin(scene->list, (Group){.key = key_of("explanation", 0), .rect = area});
    draw_box(scene->list, area, bordered(theme->panel, theme->border, 10));
    Rect rest = rect_inset(area, 12, 4);
    take_badge(scene, &rest);
    if (view_steps_by_lines(scene->view))
        take_toggle(scene, &rest, ACTION_VALUES, scene->view->questions.shows_values);
    float caption_width = measure(scene, sans(13), explanation->caption) + 16;
    if (measure(scene, medium(LARGEST_SIZE), explanation->sentence) + caption_width <= rest.width)
        take_right(scene, &rest, sans(13), theme->muted, explanation->caption);
    put_paragraph(scene, rest, ALIGN_LEFT,
                  fitting_paragraph(scene, medium(LARGEST_SIZE), SMALLEST_SIZE, explanation->sentence, rest),
                  theme->text, explanation->sentence);
    draw_end(scene->list);
}

bool has_large_console(const Scene *scene) {
    return scene->model->phase == MODEL_ENDED && !scene->frame && scene->model->console.text->len > 0 &&
           !scene->view->transport.is_scrubbing;
}

/* Where there is width for it, the console stands beside both bars and so gets more lines. */
void take_bottom_bars(Scene *scene, Rect *rest, bool has_console) {
    const Transport *transport = &scene->view->transport;
    bool is_low = rest->height < 600;
    /* The timeline keeps its width while it is dragged to the end of the run, or away from there. */
    if (transport->is_scrubbing) has_console = transport->scrubbed_track.width < 0.75F * rest->width;
    if (rest->width >= 1000 && rest->width > 1.5F * rest->height) {
        Rect bottom = share_bottom(rest, is_low ? 120 : 140);
        Rect bars = share_left(&bottom, bottom.width * (has_console ? 0.68F : 1));
        timeline_panel(scene, share_bottom(&bars, is_low ? 58 : 66));
        explanation_panel(scene, bars);
        if (has_console) console_panel(scene, bottom);
    } else {
        Rect bottom = share_bottom(rest, is_low ? 58 : 92);
        timeline_panel(scene, share_left(&bottom, bottom.width * (has_console ? 0.5F : 1)));
        if (has_console) console_panel(scene, bottom);
        explanation_panel(scene, share_bottom(rest, is_low ? 50 : 58));
    }
    if (view_steps_by_lines(scene->view) && scene->view->questions.shows_values)
        values_panel(scene, share_bottom(rest, rest->height < 620 ? 68 : 98));
}
