#include "ui/panels/room/pair_bar.h"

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

static void draw_run(Scene *scene, Rect area, const PairBar *bar, size_t side) {
    const Theme *theme = scene->theme;
    const Model *model = bar->models[side], *other = bar->models[!side];
    draw_box(scene->list, area, bordered(theme->panel, theme->border, 10));
    scene_on_click(scene, area, page_action(0, side));
    Rect row = rect_inset(area, 5, 0);
    if (side == 1)
        button(scene, rect_inset(cut_right(&row, 29), 2, 5), "×", BUTTON_QUIET,
               (Action){.kind = ACTION_SIDE_BY_SIDE});
    const char *label = _(action_info(ACTION_HEAP_FORM)->label);
    button(scene, rect_inset(share_right(&row, measure(scene, medium(12.5F), label) + 18), 0, 5), label,
           BUTTON_PLAIN, page_action(0, side));
    unsigned count = model->timeline.collection_count;
    bool waits = other->collecting.is_active && !model->collecting.is_active && model->phase != PHASE_ENDED;
    take_right(scene, &row, medium(13), waits ? theme->touch.ink : theme->muted,
               waits ? _("waits for the other run")
                     : format(scene, ngettext("%u collection", "%u collections", count), count));
    draw_flags(scene, row, bar->flags[side], bar->flags[!side]);
}

void pair_bar_draw(Scene *scene, Rect area, const PairBar *bar) {
    draw_box(scene->list, area, filled(scene->theme->background, 0));
    header_panel(scene, cut_top(&area, 52));
    cut_top(&area, PANEL_GAP);
    float half = area.width / 2;
    for (size_t side = 0; side < 2; side++)
        draw_run(scene, rect_inset(cut_left(&area, half), PANEL_GAP, 0), bar, side);
}
