#include "ui/pages/page_parts.h"

#define HINT_GAP 26.0F
#define CAP_PADDING 9.0F

Scene page_begin(const View *view, const Theme *theme, const Ruler *ruler, Rect bounds) {
    Picture *picture = g_new0(Picture, 1);
    picture->list = draw_list_new(bounds);
    picture->zones = g_array_new(false, false, sizeof(Zone));
    picture->second_zones = g_array_new(false, false, sizeof(Zone));
    return (Scene){.view = view, .theme = theme, .ruler = ruler, .picture = picture, .list = picture->list};
}

Picture *page_end(Scene *scene) {
    if (scene->view->pointer.has_rested) help_overlay(scene, draw_list_group(scene->list, 0)->rect);
    return scene->picture;
}

static void take_tool(Scene *scene, Rect *row, ActionKind kind) {
    const char *label =
        kind == ACTION_THEME && scene->view->is_dark ? _("Light") : _(action_info(kind)->label);
    button(scene, cut_right(row, roundf(measure(scene, medium(14), label)) + 18), label, BUTTON_QUIET,
           (Action){.kind = kind});
    cut_right(row, 4);
}

void take_page_header(Scene *scene, Rect *rest, const char *title) {
    static const ActionKind tools[] = {ACTION_FULL_SCREEN, ACTION_ZOOM_IN, ACTION_ZOOM_OUT, ACTION_THEME,
                                       ACTION_LANGUAGE};
    const Theme *theme = scene->theme;
    draw_box(scene->list, *rest, filled(theme->background, 0));
    Rect area = cut_top(rest, rest->height < 640 ? 42 : 52);
    draw_box(scene->list, area, filled(theme->panel, 0));
    draw_box(scene->list, cut_bottom(&area, 1), filled(theme->border, 0));
    Rect row = rect_inset(area, 10, (area.height - 31) / 2);
    for (size_t i = 0; i < G_N_ELEMENTS(tools); i++) take_tool(scene, &row, tools[i]);
    cut_left(&row, 6);
    take_left(scene, &row, bold(17), theme->accent.ink, "jvmscope");
    cut_left(&row, 6);
    take_left(scene, &row, medium(14.5F), theme->text, title);
}

Rect take_page_sidebar(Scene *scene, Rect *rest) {
    Rect area = cut_left(rest, roundf(clamp(rest->width * 0.21F, 190, 280)));
    draw_box(scene->list, area, filled(scene->theme->panel, 0));
    draw_box(scene->list, cut_right(&area, 1), filled(scene->theme->border, 0));
    return rect_inset(area, 14, 14);
}

static float cap_width(const Scene *scene, KeyHint hint) {
    return roundf(MAX(measure(scene, medium(13), hint.keys), 10) + 2 * CAP_PADDING);
}

static float key_hints_width(const Scene *scene, const KeyHint *hints, size_t count) {
    float width = -HINT_GAP;
    for (size_t i = 0; i < count; i++)
        width += cap_width(scene, hints[i]) + 8 + measure(scene, sans(14), hints[i].meaning) + HINT_GAP;
    return width;
}

static void draw_key_hints(Scene *scene, Rect row, const KeyHint *hints, size_t count) {
    const Theme *theme = scene->theme;
    while (count > 1 && key_hints_width(scene, hints, count) > row.width) count--;
    row = rect_around(rect_center(row), key_hints_width(scene, hints, count) + 1, 26);
    for (size_t i = 0; i < count; i++) {
        Rect cap = cut_left(&row, cap_width(scene, hints[i]));
        draw_box(scene->list, cap, bordered(theme->inset, theme->border, 6));
        put_text(scene, cap, ALIGN_CENTER, medium(13), theme->text, hints[i].keys);
        cut_left(&row, 8);
        cut_left(&row,
                 put_text(scene, row, ALIGN_LEFT, sans(14), theme->muted, hints[i].meaning).width + HINT_GAP);
    }
}

void take_page_footer(Scene *scene, Rect *rest, const KeyHint *hints, size_t count) {
    Rect area = cut_bottom(rest, 46);
    draw_box(scene->list, area, filled(scene->theme->panel, 0));
    draw_box(scene->list, cut_top(&area, 1), filled(scene->theme->border, 0));
    draw_key_hints(scene, rect_inset(area, 12, 0), hints, count);
}

void take_sidebar_heading(Scene *scene, Rect *rest, const char *text) {
    cut_top(rest, 12);
    put_text(scene, rect_inset(cut_top(rest, 26), 10, 0), ALIGN_LEFT, bold(13), scene->theme->muted, text);
}

void draw_page_strip(Scene *scene, Rect area, const char *badge, Tone tone, const char *sentence,
                     float size) {
    const Theme *theme = scene->theme;
    draw_box(scene->list, area, bordered(theme->panel, theme->border, 10));
    Rect rest = rect_inset(area, 12, 3);
    if (area.width > 500) {
        Font font = fitting(scene, mono_bold(15), 11, badge, rest.width / 4 - 22);
        Rect column = cut_left(&rest, MIN(measure(scene, font, badge) + 22, rest.width / 4));
        Rect chip = rect_around(rect_center(column), column.width, 28);
        draw_box(scene->list, chip, filled(tone.wash, 7));
        put_text(scene, rect_inset(chip, 6, 0), ALIGN_CENTER, font, tone.ink, badge);
        cut_left(&rest, 14);
    }
    sentence = text_printable(sentence, strlen(sentence), &scene->list->arena);
    put_paragraph(scene, rest, ALIGN_LEFT, fitting_paragraph(scene, medium(size), 11, sentence, rest),
                  area.width > 500 ? theme->text : tone.ink, sentence);
}

Rect draw_choice_row(Scene *scene, Rect row, bool is_chosen, Action action) {
    const Theme *theme = scene->theme;
    if (is_chosen || scene_is_pointed_at(scene, row))
        draw_box(scene->list, row, filled(is_chosen ? theme->accent.wash : theme->inset, 7));
    scene_on_click(scene, row, action);
    return rect_inset(row, 10, 0);
}

/* ---- A banner ---- */

#define BANNER_PADDING 20.0F

/* Returns the room inside. */
static Rect begin_banner(Scene *scene, Rect window, float width, float height, Color border) {
    Rect rect = rect_around(rect_center(window), roundf(width + 2 * BANNER_PADDING), height + 24);
    begin_sheet(scene, "banner", rect);
    draw_box(scene->list, rect, outlined((Tone){.ink = border}, 10));
    return rect_inset(rect, BANNER_PADDING, 12);
}

void banner_of_first_keys(Scene *scene, Rect window) {
    const KeyHint hints[] = {{_("Space"), _("plays")},
                             {"← →", _("one step")},
                             {"?", _("all keys")},
                             {action_info(ACTION_GALLERY)->key_names, _("the gallery")},
                             {action_info(ACTION_COLLECTION)->key_names, _("next collection")}};
    float width =
        MIN(key_hints_width(scene, hints, G_N_ELEMENTS(hints)) + 1, window.width - 4 * BANNER_PADDING);
    Rect rest = begin_banner(scene, window, width, 68, scene->theme->accent.ink);
    put_text(scene, cut_top(&rest, 30), ALIGN_CENTER, bold(16), scene->theme->text,
             _("The program is paused before its first step."));
    draw_key_hints(scene, rest, hints, G_N_ELEMENTS(hints));
    draw_end(scene->list);
}

void banner_of_problem(Scene *scene, Rect window, const char *problem) {
    const char *text = text_printable(problem, strlen(problem), &scene->list->arena);
    float width = MIN(measure(scene, medium(15), text) + 1, MIN(860, window.width - 4 * BANNER_PADDING));
    float height = MIN(paragraph_height(scene, medium(15), text, width), window.height / 2) + 4;
    Rect inside = begin_banner(scene, window, width, height, scene->theme->error.ink);
    put_paragraph(scene, inside, ALIGN_LEFT, medium(15), scene->theme->text, text);
    draw_end(scene->list);
}

/* ---- Above two runs ---- */

#define HEADER_HEIGHT 52.0F
#define RUN_HEIGHT 34.0F

float pair_bar_height(const View *view) {
    return (view->hides_header ? 0 : HEADER_HEIGHT) + PANEL_GAP + RUN_HEIGHT;
}

/* All that comes before the value: -Xmx, -XX:NewRatio=, or a switch without its sign. */
static char *flag_name(const char *flag) {
    if (!g_str_has_prefix(flag, "-XX:")) return g_strndup(flag, strlen("-Xmx"));
    flag += strlen("-XX:");
    return g_strndup(flag + strspn(flag, "+-"), strcspn(flag + strspn(flag, "+-"), "="));
}

/* The last of a name is the one that counts. */
static GPtrArray *flags_in_effect(const char *text) {
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GPtrArray *flags = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = g_strv_length(words); i-- > 0;)
        if (g_hash_table_add(names, flag_name(words[i]))) g_ptr_array_insert(flags, 0, g_strdup(words[i]));
    return flags;
}

/* Those that the other run lacks come first, since they are what the comparison is about. */
static void draw_flags(Scene *scene, Rect row, const char *own_text, const char *other_text) {
    const Theme *theme = scene->theme;
    g_autoptr(GPtrArray) own = flags_in_effect(own_text), other = flags_in_effect(other_text);
    g_autoptr(GString) shared = g_string_new(NULL);
    for (size_t i = 0; i < own->len; i++) {
        const char *flag = own->pdata[i];
        if (g_ptr_array_find_with_equal_func(other, flag, g_str_equal, NULL)) {
            g_string_append_printf(shared, "%s ", flag);
            continue;
        }
        Rect chip = rect_inset(cut_left(&row, measure(scene, mono_bold(15), flag) + 21), 2, 4);
        if (chip.width < 30) return;
        draw_box(scene->list, chip, filled(theme->accent.wash, 6));
        put_text(scene, rect_inset(chip, 8, 0), ALIGN_LEFT, mono_bold(15), theme->accent.ink, flag);
    }
    put_text(scene, rect_inset(row, 6, 0), ALIGN_LEFT, mono(13), theme->muted,
             own->len ? g_strchomp(shared->str) : _("the default heap"));
}

static void take_side_buttons(Scene *scene, Rect *row, size_t shown) {
    for (size_t side = 0; side < 2; side++) {
        Rect rect = cut_left(row, 36);
        button(scene, rect_inset(rect, 1, 3), side ? "2" : "1", side == shown ? BUTTON_PRIMARY : BUTTON_PLAIN,
               page_action(PAIR_SHOW, side));
        on_labelled_click(scene, rect, page_action(PAIR_SHOW, side), side ? _("Second run") : _("First run"));
    }
    cut_left(row, 4);
}

static void draw_run(Scene *scene, Rect area, const PairBar *bar, size_t side) {
    const Theme *theme = scene->theme;
    const Model *model = bar->models[side], *other = bar->models[!side];
    draw_box(scene->list, area, bordered(theme->panel, theme->border, 10));
    scene_on_click(scene, area, page_action(PAIR_CHANGE_FLAGS, side));
    Rect row = rect_inset(area, 5, 0);
    bool is_alone = bar->shown != BOTH_SIDES;
    if (is_alone) take_side_buttons(scene, &row, side);
    if (side == 1 || is_alone)
        button(scene, rect_inset(cut_right(&row, 29), 2, 5), "×", BUTTON_QUIET,
               (Action){.kind = ACTION_SIDE_BY_SIDE});
    const char *label = _(action_info(ACTION_HEAP_FORM)->label);
    button(scene, rect_inset(share_right(&row, measure(scene, medium(12.5F), label) + 18), 0, 5), label,
           BUTTON_PLAIN, page_action(PAIR_CHANGE_FLAGS, side));
    unsigned count = model->timeline.collection_count;
    bool waits = other->collecting.is_active && !model->collecting.is_active && model->phase != MODEL_ENDED;
    if (!is_alone)
        take_right(scene, &row, medium(13), waits ? theme->touch.ink : theme->muted,
                   waits
                       ? _("waits for the other run")
                       : format(scene,
                                model->heap.region_size ? ngettext("%u pause", "%u pauses", count)
                                                        : ngettext("%u collection", "%u collections", count),
                                count));
    draw_flags(scene, row, bar->flags[side], bar->flags[!side]);
}

void pair_bar_draw(Scene *scene, Rect area, const PairBar *bar) {
    draw_box(scene->list, area, filled(scene->theme->background, 0));
    if (!scene->view->hides_header) header_panel(scene, cut_top(&area, HEADER_HEIGHT));
    cut_top(&area, PANEL_GAP);
    float width = bar->shown == BOTH_SIDES ? area.width / 2 : area.width;
    for (int side = 0; side < 2; side++)
        if (bar->shown != !side)
            draw_run(scene, rect_inset(cut_left(&area, width), PANEL_GAP, 0), bar, (size_t)side);
}
