#include "ui/lesson/controls.h"

#define BUTTON_GAP 5.0F
#define ROW_HEIGHT 30.0F
#define MOST_DOT_PITCH 18.0F

enum { OWN_ROWS = PRESENT_GO - PRESENT_EXPLORE };

/* Clickers send Page Down and Page Up or the arrows, a full stop or B, and F5. */
static const struct {
    uint32_t keys[5];
    const char *key_names, *help;
} commands[PRESENT_GO] = {
    [PRESENT_NEXT] = {{KEY_PAGE_DOWN, KEY_RIGHT, KEY_DOWN, ' ', KEY_ENTER},
                      N_("→, PgDn or Space"),
                      N_("Go to the next stop")},
    [PRESENT_PREVIOUS] = {{KEY_PAGE_UP, KEY_LEFT, KEY_UP, KEY_BACKSPACE},
                          N_("← or PgUp"),
                          N_("Go to the stop before")},
    [PRESENT_FIRST] = {{KEY_HOME}, N_("Home"), N_("Go to the start of the lesson")},
    [PRESENT_LAST] = {{KEY_END}, N_("End"), N_("Go to the end of the lesson")},
    [PRESENT_ENLARGE] = {{'z'}, "Z", N_("Let each panel in turn fill the window")},
    [PRESENT_NOTES] = {{'n'}, "N", N_("Show the speaker's notes, until the next slide")},
    [PRESENT_BLANK] = {{'.', 'b'}, N_(". or B"), N_("Blank the screen")},
    [PRESENT_EXPLORE] = {{'e'}, "E", N_("Explore the program from here, or come back")},
    [PRESENT_KEYS] = {{'?', '/', KEY_F1, KEY_F5, KEY_F5 | KEY_SHIFT},
                      N_("?, F1 or F5"),
                      N_("List all keys and commands")},
};

/* What works in a lesson as it does everywhere. */
static const ActionKind common_actions[] = {ACTION_FULL_SCREEN, ACTION_THEME,   ACTION_LANGUAGE,
                                            ACTION_LESSON,      ACTION_GALLERY, ACTION_QUIT};

Action controls_action_for_key(uint32_t key) {
    if (key >= '1' && key < '1' + MOST_CHOICES) return picking(key - '1');
    for (Presenting what = PRESENT_EXPLORE; key && what < PRESENT_GO; what++)
        for (size_t i = 0; i < G_N_ELEMENTS(commands[what].keys); i++)
            if (commands[what].keys[i] == key) return presenting(what);
    return (Action){.kind = action_for_key(key)};
}

/* ---- The bar ---- */

static void take_button(Scene *scene, Rect *row, const char *label, ButtonLook look, Action action) {
    Rect rect = cut_right(row, roundf(measure(scene, medium(14), label) + 20));
    cut_right(row, BUTTON_GAP);
    button(scene, rect, label, look, action);
    if (action.kind != ACTION_PRESENT) return;
    scene_help(scene, rect, _(commands[action.subject].help),
               format(scene, _("Key: %s"), _(commands[action.subject].key_names)));
}

static void take_buttons(const Slide *slide, Scene *scene, Rect *row) {
    bool is_wide = row->width >= 1200, is_stop = slide->kind == SLIDE_STOP;
    take_button(scene, row, "?", BUTTON_PLAIN, presenting(PRESENT_KEYS));
    if (is_wide) {
        take_button(scene, row, _("Edit"), BUTTON_QUIET, (Action){.kind = ACTION_LESSON});
        take_button(scene, row, _(action_info(ACTION_LANGUAGE)->label), BUTTON_QUIET,
                    (Action){.kind = ACTION_LANGUAGE});
        take_button(scene, row, _(action_info(ACTION_GALLERY)->label), BUTTON_QUIET,
                    (Action){.kind = ACTION_GALLERY});
    }
    if (slide->has_any_notes)
        take_button(scene, row, _("Notes"),
                    slide->shows_notes ? BUTTON_CHOSEN
                    : slide->notes     ? BUTTON_PLAIN
                                       : BUTTON_DISABLED,
                    presenting(PRESENT_NOTES));
    take_button(scene, row, _("Explore"), is_stop ? BUTTON_PLAIN : BUTTON_DISABLED,
                presenting(PRESENT_EXPLORE));
    take_button(scene, row, "→", BUTTON_PRIMARY, presenting(PRESENT_NEXT));
    take_button(scene, row, "←", slide->number ? BUTTON_PLAIN : BUTTON_DISABLED,
                presenting(PRESENT_PREVIOUS));
    cut_right(row, 8);
}

/* A dot for each stop. Where they would be too close, only the count is left. */
static void take_progress(const Slide *slide, Scene *scene, Rect *row) {
    const Theme *theme = scene->theme;
    const char *count = format(scene, "%zu / %zu", MIN(slide->number, slide->stop_count), slide->stop_count);
    put_text(scene, cut_right(row, MAX(62, ceilf(measure(scene, medium(16), count)) + 8)), ALIGN_RIGHT,
             medium(16), theme->muted, count);
    float pitch = floorf(MIN(MOST_DOT_PITCH, row->width * 0.35F / (float)slide->stop_count));
    for (size_t number = slide->stop_count; number > 0 && pitch >= 8; number--) {
        Rect cell = cut_right(row, pitch);
        float size = 2 * roundf(pitch * (number == slide->number ? 0.35F : 0.22F));
        draw_begin(scene->list, (Group){.key = key_of("stop", number), .rect = cell});
        Color color = number <= slide->number ? theme->accent.ink : theme->border;
        if (slide->is_corrected[number - 1])
            color = number <= slide->number ? theme->error.ink : color_mix(color, theme->error.ink, 0.35F);
        draw_box(scene->list, rect_around(rect_center(cell), size, size), filled(color, size / 2));
        draw_end(scene->list);
        scene_on_click(scene, cell, (Action){ACTION_PRESENT, PRESENT_GO, (int64_t)number});
    }
    cut_right(row, 12);
}

static void draw_names(const Slide *slide, Scene *scene, Rect row) {
    const Theme *theme = scene->theme;
    if (slide->kind == SLIDE_OPENING) {
        take_left(scene, &row, bold(17), theme->accent.ink, "jvmscope");
        return;
    }
    take_left(scene, &row, bold(17), theme->text, slide->title);
    cut_left(&row, 10);
    const char *flags = scene->subject->flags;
    if (slide->kind == SLIDE_STOP && row.width > 90)
        put_paragraph(scene, rect_around(rect_center(row), row.width, CONTROLS_HEIGHT - 1), ALIGN_LEFT,
                      mono(16), theme->muted, flags);
}

void controls_draw(const Slide *slide, Scene *scene, Rect bar) {
    bool is_aside = slide->kind == SLIDE_ASIDE;
    draw_begin(scene->list, (Group){.key = key_of("controls", 0), .rect = bar});
    draw_box(scene->list, bar, filled(is_aside ? scene->theme->accent.wash : scene->theme->panel, 0));
    draw_box(scene->list, cut_bottom(&bar, 1), filled(scene->theme->border, 0));
    Rect row = rect_inset(bar, 14, 7);
    if (is_aside)
        take_button(scene, &row, _("Back to the lesson (E)"), BUTTON_PRIMARY, presenting(PRESENT_EXPLORE));
    else if (slide->has_controls)
        take_buttons(slide, scene, &row);
    take_progress(slide, scene, &row);
    draw_names(slide, scene, row);
    draw_end(scene->list);
}

/* ---- The list of keys ---- */

size_t controls_key_count(size_t choice_count) {
    return choice_count + OWN_ROWS + G_N_ELEMENTS(common_actions);
}

Action controls_key_action(size_t choice_count, size_t row) {
    if (row < choice_count) return picking(row);
    row -= choice_count;
    return row < OWN_ROWS ? presenting((Presenting)(PRESENT_EXPLORE + row))
                          : (Action){.kind = common_actions[row - OWN_ROWS]};
}

typedef struct {
    const char *keys, *help;
} KeyRow;

static KeyRow key_row_of(const Slide *slide, Scene *scene, Action action) {
    if (action.kind != ACTION_PRESENT)
        return (KeyRow){_(action_info(action.kind)->key_names), _(action_info(action.kind)->help)};
    if (action.subject != PRESENT_PICK)
        return (KeyRow){_(commands[action.subject].key_names), _(commands[action.subject].help)};
    return (KeyRow){format(scene, "%d", (int)action.index + 1),
                    format(scene, _("Pick “%s”"), slide->choices[action.index].text)};
}

static void draw_key_row(const Slide *slide, Scene *scene, Rect row, size_t index) {
    const Theme *theme = scene->theme;
    Action action = controls_key_action(slide->choice_count, index);
    KeyRow texts = key_row_of(slide, scene, action);
    bool is_chosen = index == slide->chosen_key;
    if (is_chosen || scene_is_pointed_at(scene, row))
        highlight_row(scene, row, key_of("key row", is_chosen),
                      is_chosen ? theme->accent.wash : theme->inset);
    scene_on_click(scene, row, action);
    put_text(scene, cut_left(&row, 170), ALIGN_LEFT, bold(14), theme->accent.ink, texts.keys);
    put_text(scene, row, ALIGN_LEFT, sans(14), theme->text, texts.help);
}

void controls_draw_keys(const Slide *slide, Scene *scene, Rect window) {
    size_t rows = controls_key_count(slide->choice_count);
    float height = MIN(ROW_HEIGHT, floorf((window.height - 70) / (float)(rows + 1)));
    Rect sheet = rect_around(rect_center(window), 560, (float)(rows + 1) * height + 60);
    begin_dialog(scene, "keys of a lesson", sheet, window);
    Rect rest = rect_inset(sheet, 20, 11);
    put_text(scene, cut_top(&rest, 38), ALIGN_LEFT, bold(17), scene->theme->text, _("Keys in a lesson"));
    for (size_t row = 0; row < rows; row++) draw_key_row(slide, scene, cut_top(&rest, height), row);
    put_text(scene, rest, ALIGN_LEFT, sans(13), scene->theme->muted,
             _("With a clicker: forwards and back choose a row, and blanking picks it."));
    draw_end(scene->list);
}
