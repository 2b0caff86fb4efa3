#include "ui/panels/outcomes.h"

#include "model/explain/outcomes.h"

#define DIALOG_WIDTH 980.0F
#define NARROW_WIDTH 520.0F
#define PADDING 18.0F
#define TITLE_HEIGHT 34.0F
#define SUMMARY_HEIGHT 44.0F
#define ROW_HEIGHT 50.0F
#define BUTTON_HEIGHT 32.0F
#define GAP 8.0F

enum { FEWEST_ROWS = 5, LONGEST_LINE = 400, SEARCH_LONGER = 5 };

static Tone tone_of(const Theme *theme, FindingKind kind) {
    return kind == FINDING_OUTPUT ? theme->accent : kind == FINDING_RACE ? theme->blocked : theme->error;
}

static void take_button(Scene *scene, Rect *row, const char *label, ButtonLook look, Action action,
                        const char *help) {
    Rect rect = cut_right(row, measure(scene, medium(14), label) + 24);
    cut_right(row, GAP / 2);
    button(scene, rect, label, look, action);
    if (help) scene_help(scene, rect, label, help);
}

/* ---- Above the rows ---- */

/* Where it is narrow, the models have a row of their own. */
static void draw_title(Scene *scene, Rect area, const Outcomes *outcomes) {
    static const char *const helps[MEMORY_MODEL_COUNT] = {
        [MEMORY_SEQUENTIAL] =
            N_("Searches every order of the threads. Each sees the others' writes at once."),
        [MEMORY_X86] = N_("Searches also what store buffers add: a write may reach the other threads late."),
        [MEMORY_JAVA] =
            N_("Searches also what the language allows: a read may return any write that is not hidden."),
    };
    Rect row = cut_top(&area, TITLE_HEIGHT);
    take_left(scene, &row, bold(18), scene->theme->text, _("All that can happen"));
    if (area.height > 0) row = area;
    for (MemoryModelId model = MEMORY_MODEL_COUNT; model-- > 0;)
        take_button(scene, &row, memory_model_name(model),
                    model == outcomes->memory_model ? BUTTON_CHOSEN : BUTTON_QUIET,
                    (Action){.kind = ACTION_SEARCH_OUTCOMES, .subject = model}, _(helps[model]));
    cut_right(&row, GAP / 2);
    put_note(scene, row, sans(13), scene->theme->muted, _("memory model"));
}

static const char *format_counts(Scene *scene, const Outcomes *outcomes) {
    const char *counts = NULL;
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        if (!outcomes->findings[kind]->len) continue;
        const char *count = keep(scene, finding_count_text(kind, outcomes->findings[kind]->len));
        counts = counts ? format(scene, "%s · %s", counts, count) : count;
    }
    return counts ? counts : "";
}

static void draw_summary(Scene *scene, Rect area, const Outcomes *outcomes) {
    const Theme *theme = scene->theme;
    Tone tone = !outcomes->is_over                ? theme->accent
                : outcomes_are_complete(outcomes) ? theme->ready
                                                  : theme->blocked;
    Rect bar = cut_bottom(&area, 4);
    take_left(scene, &area, medium(14.5F), tone.ink, keep(scene, outcomes_verdict(outcomes)));
    put_note(scene, area, sans(13.5F), theme->muted, format_counts(scene, outcomes));
    draw_box(scene->list, bar, filled(tone.wash, 2));
    if (!outcomes->is_over) bar.width *= clamp((float)(outcomes->seconds / outcomes->most_seconds), 0.01F, 1);
    draw_box(scene->list, bar, filled(tone.ink, 2));
}

/* ---- A row ---- */

/* The whole lines that all outputs begin with, which would hide how they differ. */
static size_t common_start(const GPtrArray *outputs) {
    if (outputs->len < 2) return 0;
    const char *first = ((const SearchFinding *)outputs->pdata[0])->output;
    size_t length = strlen(first);
    for (guint i = 1; i < outputs->len && length; i++) {
        const char *other = ((const SearchFinding *)outputs->pdata[i])->output;
        size_t same = 0;
        while (same < length && first[same] == other[same]) same++;
        length = same;
    }
    while (length && first[length - 1] != '\n') length--;
    return length;
}

static const char *format_in_one_line(Scene *scene, const char *text, bool is_rest) {
    GString *line = g_string_new(is_rest ? "… " : NULL);
    while (*text && line->len < LONGEST_LINE) {
        size_t length = strcspn(text, "\n");
        size_t shown =
            (size_t)(g_utf8_offset_to_pointer(text, MIN(g_utf8_strlen(text, (gssize)length), LONGEST_LINE)) -
                     text);
        g_string_append(line, text_printable(text, shown, &scene->list->arena));
        text += length + (text[length] == '\n');
        if (*text) g_string_append(line, "  ¦  ");
    }
    return keep(scene, g_string_free(line, false));
}

static const char *format_threads(Scene *scene, const SearchFinding *finding, guint first, guint end) {
    GString *text = g_string_new(NULL);
    for (guint i = first; i < MIN(end, finding->threads->len); i++) {
        g_autofree char *note = thread_note_text(&g_array_index(finding->threads, ThreadNote, i));
        g_string_append_printf(text, "%s%s", text->len ? " · " : "", note);
    }
    return format_in_one_line(scene, keep(scene, g_string_free(text, false)), false);
}

static const char *format_way(Scene *scene, const SearchFinding *finding) {
    unsigned count = finding->decision_count;
    const char *way =
        count ? format(scene, ngettext("after %u switch or choice", "after %u switches or choices", count),
                       count)
              : _("if no thread is held up");
    const char *remark = keep(scene, finding_remark(finding));
    return remark ? format(scene, "%s · %s", way, remark) : way;
}

/* Those that only join the others say least, and main, which comes first, is often one. */
static guint first_telling_thread(const SearchFinding *finding) {
    guint first = 0;
    while (first + 1 < finding->threads->len &&
           g_array_index(finding->threads, ThreadNote, first).doing == DOES_JOIN)
        first++;
    return first;
}

static void draw_texts(Scene *scene, Rect area, const SearchFinding *finding, size_t skipped) {
    const Theme *theme = scene->theme;
    Rect first = cut_top(&area, area.height * 0.54F);
    const char *subject = keep(scene, finding_subject(finding)), *detail;
    if (finding->kind == FINDING_OUTPUT) {
        const char *line = format_in_one_line(scene, finding->output + skipped, skipped > 0);
        put_text(scene, first, ALIGN_LEFT, *line ? mono(15) : sans(14.5F), theme->text,
                 *line ? line : _("(nothing)"));
        detail = format_way(scene, finding);
    } else if (subject) {
        put_text(scene, first, ALIGN_LEFT, mono(15), theme->text, format_in_one_line(scene, subject, false));
        detail = format_threads(scene, finding, 0, UINT_MAX);
    } else {
        guint lead = first_telling_thread(finding);
        put_text(scene, first, ALIGN_LEFT, medium(14.5F), theme->text,
                 format_threads(scene, finding, lead, lead + 1));
        detail = lead + 1 < finding->threads->len ? format_threads(scene, finding, lead + 1, UINT_MAX)
                                                  : format_way(scene, finding);
    }
    put_text(scene, area, ALIGN_LEFT, sans(13), theme->muted, detail);
}

static void draw_row(Scene *scene, Rect row, size_t index, size_t skipped) {
    const Theme *theme = scene->theme;
    const OutcomeTable *table = &scene->view->outcome_table;
    const SearchFinding *finding = outcome_table_row(table, index);
    const char *kind = finding_kind_name(finding->kind);
    Tone tone = tone_of(theme, finding->kind);
    row = rect_inset(row, 0, 1);
    draw_begin(scene->list, (Group){.key = key_of("outcome", index), .rect = row});
    if (index == table->chosen || scene_is_pointed_at(scene, row))
        draw_box(scene->list, row,
                 bordered(theme->inset, index == table->chosen ? theme->border : theme->inset, 8));
    const char *subject =
        finding->kind == FINDING_OUTPUT ? finding->output + skipped : keep(scene, finding_subject(finding));
    on_labelled_click(scene, row, (Action){.kind = ACTION_OPEN_OUTCOME, .subject = index},
                      subject ? format(scene, "%s: %s", kind, format_in_one_line(scene, subject, false))
                              : kind);
    scene_help(scene, row, kind,
               format(scene, _("%s Click to open that run."), finding_kind_help(finding->kind)));

    /* What was found needs the whole of a narrow row, so its kind and its schedule stand above it. */
    Rect rest = rect_inset(row, 10, 4), above = cut_top(&rest, row.height + 2 - ROW_HEIGHT);
    Rect *sides = above.height > 1 ? &above : &rest;
    Rect chip = cut_left(sides, 88);
    chip = rect_around(rect_center(chip), chip.width, MIN(chip.height, 26));
    cut_left(sides, 14);
    draw_box(scene->list, chip, filled(tone.wash, 7));
    put_fitted(scene, rect_inset(chip, 4, 0), ALIGN_CENTER, medium(13), 11, tone.ink, kind);
    bool is_shown = g_strcmp0(finding->schedule, table->schedule) == 0;
    const char *schedule = is_shown ? _("on show") : finding->schedule;
    Font font = is_shown ? medium(13) : mono(12.5F);
    Rect room = cut_right(
        sides, MIN(measure(scene, font, schedule) + 1, sides->width * (sides == &rest ? 0.28F : 1)));
    cut_right(sides, 14);
    put_text(scene, room, ALIGN_RIGHT, font, is_shown ? theme->accent.ink : theme->muted, schedule);
    scene_help(scene, room, _("Schedule"),
               _("Where this run departs from the usual order of the threads. --schedule takes this text."));
    draw_texts(scene, rest, finding, skipped);
    draw_end(scene->list);
}

static void draw_rows(Scene *scene, Rect area, float row_height, const OutcomeTable *table) {
    size_t count = outcome_table_length(table),
           skipped = common_start(table->outcomes->findings[FINDING_OUTPUT]);
    if (!count) put_hint(scene, area, _("Each output, exception, deadlock and data race will appear here."));
    RowRange rows = rows_begin(scene, area, PANE_OUTCOMES, row_height, count, table->chosen);
    for (size_t i = rows.first; i < rows.end; i++)
        draw_row(scene, row_at(rows.content, row_height, i), i, skipped);
    scroll_end(scene);
}

/* ---- Below the rows ---- */

static void draw_buttons(Scene *scene, Rect row, const OutcomeTable *table) {
    const Outcomes *outcomes = table->outcomes;
    take_button(scene, &row, _("Close"), BUTTON_PLAIN, (Action){.kind = ACTION_CLOSE}, NULL);
    if (!outcomes->is_over)
        take_button(scene, &row, _("Stop"), BUTTON_PLAIN, (Action){.kind = ACTION_STOP_OUTCOMES},
                    _("Ends the search, and keeps what it has found."));
    else if (outcomes->meets[BOUND_TIME] || outcomes->meets[BOUND_USER])
        take_button(scene, &row, _("Search longer"), BUTTON_PLAIN,
                    (Action){.kind = ACTION_SEARCH_OUTCOMES,
                             outcomes->memory_model,
                             (int64_t)MAX(outcomes->seconds * SEARCH_LONGER, outcomes->most_seconds)},
                    _("Searches again, with more time."));
    if (table->schedule)
        take_button(scene, &row, _("No schedule"), BUTTON_PLAIN,
                    (Action){.kind = ACTION_OPEN_OUTCOME, .index = -1},
                    _("Runs the program again with turns drawn from the seed."));
    put_text(scene, row, ALIGN_LEFT, sans(13), scene->theme->muted,
             _("Click a row to step through that run."));
}

void outcomes_overlay(Scene *scene, Rect window) {
    const OutcomeTable *table = &scene->view->outcome_table;
    if (!table->is_open || !table->outcomes) return;
    g_auto(GStrv) sentences = outcomes_caveats(table->outcomes);
    const char *caveats = keep(scene, g_strjoinv(" ", sentences));
    float width = MIN(DIALOG_WIDTH, window.width - 24);
    float caveats_height =
        *caveats ? paragraph_height(scene, sans(13), caveats, width - 2 * PADDING) + GAP : 0;
    bool is_narrow = width < NARROW_WIDTH;
    float title_height = (is_narrow ? 2 : 1) * TITLE_HEIGHT, row_height = ROW_HEIGHT + (is_narrow ? 22 : 0);
    float frame = 2 * PADDING + title_height + SUMMARY_HEIGHT + 2 * GAP + caveats_height + BUTTON_HEIGHT;
    float margin = clamp((window.height - 560) / 2.5F, 8, 96);
    float most_rows = floorf((window.height - 2 * margin - frame) / row_height);
    float rows = MAX(MIN((float)MAX(outcome_table_length(table), FEWEST_ROWS), most_rows), 1);
    /* Its top stays where it is while rows come in. */
    Rect rect = rect_around(rect_center(window), width, frame + rows * row_height + 1);
    rect.y = window.y + margin;

    begin_dialog(scene, "outcomes", rect, window);
    scene_on_click(scene, rect, (Action){.kind = ACTION_NONE});
    Rect rest = rect_inset(rect, PADDING, PADDING);
    draw_title(scene, cut_top(&rest, title_height), table->outcomes);
    draw_summary(scene, cut_top(&rest, SUMMARY_HEIGHT), table->outcomes);
    draw_buttons(scene, cut_bottom(&rest, BUTTON_HEIGHT), table);
    if (*caveats)
        put_paragraph(scene, cut_bottom(&rest, caveats_height), ALIGN_LEFT, sans(13), scene->theme->muted,
                      caveats);
    draw_rows(scene, rect_inset(rest, 0, GAP), row_height, table);
    draw_end(scene->list);
}
