/* The table of live objects. A leak is the row at the top whose bar grows and turns the colour of Old. */
#include "model/heap/census.h"
#include "ui/panels/why/why.h"

#define ROW_HEIGHT 44.0F
#define EXAMPLE_HEIGHT 27.0F
#define LEGEND_HEIGHT 24.0F

static void draw_switch(Scene *scene, Rect row) {
    const char *const labels[] = {
        [CENSUS_BY_CLASS] = _("By class"), [CENSUS_BY_SITE] = _("By allocation site")};
    float first = measure(scene, medium(12.5F), labels[0]) + 24,
          second = measure(scene, medium(12.5F), labels[1]) + 24;
    Rect left = cut_left(&row, MIN(row.width, 1.3F * (first + second)) * first / (first + second));
    cut_left(&row, 5);
    const Rect rects[] = {left, cut_left(&row, 1.3F * second)};
    for (CensusKind kind = 0; kind < G_N_ELEMENTS(labels); kind++)
        button(scene, rects[kind], labels[kind],
               scene->view->questions.census_kind == kind ? BUTTON_CHOSEN : BUTTON_PLAIN,
               ask_action(ASK_CENSUS, kind));
}

static void draw_legend(Scene *scene, Rect row, const HeapCensus *census) {
    for (SpaceRole role = 0; role < ROLE_RUNTIME; role++) {
        if (!shape_has(&scene->model->heap.shape, role)) continue;
        Color ink = role_tone(scene->theme, role).ink;
        draw_box(scene->list, rect_around(rect_center(cut_left(&row, 14)), 8, 8), filled(ink, 2));
        take_left(scene, &row, sans(12), scene->theme->muted, spell_role(role));
    }
    put_note(scene, row, medium(12.5F), scene->theme->text, format_size(scene, census->bytes));
}

/* The oldest generation comes first. */
static void draw_bar(Scene *scene, Rect bar, const CensusRow *row, uint64_t total) {
    draw_box(scene->list, bar, filled(color_fade(scene->theme->border, 0.55F), 3));
    float scale = MAX(bar.width / (float)total, 3 / (float)row->bytes);
    uint64_t bytes = row->bytes;
    for (SpaceId space = 0; space < SPACE_RUNTIME; bytes -= row->bytes_by_space[space++]) {
        bar.width = scale * (float)bytes;
        if (row->bytes_by_space[space]) draw_box(scene->list, bar, filled(space_tone(scene, space).ink, 3));
    }
}

static bool is_opened(const Scene *scene, const CensusRow *row) {
    return scene->view->questions.opened_row == census_row_key(row);
}

static void draw_row(Scene *scene, Rect rect, const CensusRow *row, const HeapCensus *census) {
    const Theme *theme = scene->theme;
    const char *name = row->class->short_name, *site = keep(scene, spell_site(scene->model, row->site));
    draw_begin(scene->list, (Group){.key = key_of("census row", census_row_key(row)), .rect = rect});
    if (is_opened(scene, row) || scene_is_pointed_at(scene, rect))
        draw_box(scene->list, rect_inset(rect, -3, 1), filled(theme->inset, 6));
    scene_on_click(scene, rect,
                   row->count == 1 && row->newest ? ask_action(ASK_OBJECT, row->newest)
                                                  : ask_action(ASK_ROW, census_row_key(row)));
    scene_help(scene, rect, row->class->name,
               _("Click to see the oldest of these objects, and why they are alive."));
    Rect lower = rect_inset(rect, 3, 4), upper = cut_top(&lower, 20);
    take_right(scene, &upper, bold(13.5F), theme->text, format_size(scene, row->bytes));
    if (census->kind == CENSUS_BY_SITE) {
        site = site ? site : "JVM";
        Rect room = {upper.x, upper.y, upper.width * 0.62F, upper.height};
        cut_left(&upper, put_fitted(scene, room, ALIGN_LEFT, mono_bold(13), 11, theme->text, site).width + 8);
        put_fitted(scene, upper, ALIGN_LEFT, mono(12.5F), 10.5F, theme->muted, name);
    } else {
        put_fitted(scene, upper, ALIGN_LEFT, mono_bold(13), 11, theme->text, name);
    }
    Rect bar = cut_left(&lower, lower.width - MIN(112, lower.width / 2));
    draw_bar(scene, rect_around(rect_center(bar), bar.width, 6), row, census->bytes);
    put_text(scene, lower, ALIGN_RIGHT, sans(12), theme->muted,
             format(scene, ngettext("%s object", "%s objects", row->count), format_count(scene, row->count)));
    draw_end(scene->list);
}

static size_t count_examples(const CensusRow *row) {
    return MIN(row->example_count, CENSUS_EXAMPLES + 1);
}

static void draw_examples(Scene *scene, Rect area, const CensusRow *row) {
    float label_width =
        MAX(measure(scene, sans(12), _("oldest")), measure(scene, sans(12), _("newest"))) + 12;
    for (size_t i = 0, count = count_examples(row); i < count; i++) {
        ObjectId id = i + 1 < count ? row->oldest[i] : row->newest;
        Rect line = row_at(area, EXAMPLE_HEIGHT, i);
        draw_begin(scene->list, (Group){.key = key_of("example", id), .rect = line});
        put_text(scene, rect_inset(cut_left(&line, label_width), 3, 0), ALIGN_LEFT, sans(12),
                 scene->theme->muted,
                 scene->model->heap.is_summarised ? ""
                 : i == 0                         ? _("oldest")
                 : i + 1 == count                 ? _("newest")
                                                  : "");
        draw_object_link(scene, rect_inset(line, 1, 2), model_object(scene->model, id));
        draw_end(scene->list);
    }
}

static float examples_height(const Scene *scene, const CensusRow *row) {
    return is_opened(scene, row) ? (float)count_examples(row) * EXAMPLE_HEIGHT + 4 : 0;
}

static void draw_rows(Scene *scene, Rect area, const HeapCensus *census) {
    const CensusRow *rows = (const CensusRow *)census->rows->data;
    Scrolling scrolling = {.pane = PANE_WHY};
    for (size_t i = 0; i < census->rows->len; i++) {
        float top = scrolling.height;
        scrolling.height += ROW_HEIGHT + examples_height(scene, &rows[i]);
        if (is_opened(scene, &rows[i])) scrolling.focus = (Span){top, scrolling.height};
    }
    Rect rest = scroll_begin(scene, area, scrolling);
    for (size_t i = 0; i < census->rows->len; i++) {
        Rect rect = cut_top(&rest, ROW_HEIGHT), examples = cut_top(&rest, examples_height(scene, &rows[i]));
        if (scene_shows(scene, rect)) draw_row(scene, rect, &rows[i], census);
        if (scene_shows(scene, examples)) draw_examples(scene, examples, &rows[i]);
    }
    scroll_end(scene);
}

static void draw_census(Scene *scene, Rect title_rest, Rect rest) {
    const HeapCensus *census = model_census(scene->model, scene->view->questions.census_kind);
    put_note(scene, title_rest, sans(13), scene->theme->muted,
             format(scene, ngettext("%s object", "%s objects", census->count),
                    format_count(scene, census->count)));
    draw_switch(scene, cut_top(&rest, 25));
    cut_top(&rest, 4);
    draw_legend(scene, rect_inset(cut_top(&rest, LEGEND_HEIGHT), 2, 0), census);
    const GArray *counted = scene->model->heap.census;
    if (counted->len)
        put_text(scene, rect_inset(cut_top(&rest, 18), 3, 0), ALIGN_LEFT, sans(12), scene->theme->muted,
                 format(scene, _("as counted at step %s"),
                        format_count(scene, g_array_index(counted, CensusEvent, 0).step)));
    if (census->count)
        draw_rows(scene, rest, census);
    else
        put_hint(scene, rest, _("No object of the program is alive."));
}

void census_panel(Scene *scene, Rect area) {
    Panel panel =
        panel_begin(scene, area, "live", _("Live objects"),
                    _("The objects that can be reached from a GC root, the most bytes first. A leak is a row "
                      "that keeps growing and ends up in Old."));
    take_close_button(scene, &panel.header);
    if (scene_has_buttons(scene) && !scene->view->questions.tool)
        tool_buttons(scene, share_bottom(&panel.inside, 24));
    if (scene->view->is_marking)
        put_hint(scene, panel.inside, _("looking for garbage…"));
    else
        draw_census(scene, panel.header, panel.inside);
    draw_end(scene->list);
}
