/* The heap's flags as a form, with the regions and the `java` command that they make. */
#include "model/explain/collector.h"
#include "ui/panels/panels.h"
#include "ui/views/heap/heap_view.h"

#define WIDTH 700.0F
#define ROW_HEIGHT 31.0F
#define TITLE_HEIGHT 34.0F
#define REGIONS_HEIGHT 44.0F
#define COMMAND_HEIGHT 72.0F
#define BUTTONS_HEIGHT 40.0F
#define PADDING 14.0F
#define MOST_ROWS ((float)SETTING_COUNT - 4) /* no collector has all */

static const char *scale_model_remark(void) {
    return _("HotSpot has no heap this small, so the command leaves the sizes out.");
}

static void copy_button(Scene *scene, Rect rect, bool is_possible) {
    button(scene, rect, scene->view->has_copied ? _("Copied") : _("Copy"),
           is_possible ? BUTTON_PLAIN : BUTTON_DISABLED, (Action){.kind = ACTION_COPY_COMMAND});
}

/* ---- The command alone ---- */

static float remark_height(Scene *scene, float width) {
    return scene->subject->is_scale_model
               ? paragraph_height(scene, sans(11.5F), scale_model_remark(), width) + 6
               : 0;
}

float command_panel_height(Scene *scene, float width) {
    width -= 2 * PANEL_PADDING + 4;
    return PANEL_TITLE_HEIGHT + paragraph_height(scene, mono(11.5F), scene->subject->java_command, width) +
           remark_height(scene, width) + PANEL_PADDING;
}

void command_panel(Scene *scene, Rect area) {
    const char *command = scene->subject->java_command;
    Panel panel = panel_begin(
        scene, area, "command", _("On your JVM"),
        _("This command runs the program on HotSpot with the same collector and flags, and prints its "
          "log of collections. Without -XX:+UseSerialGC, java uses G1 on all but the smallest machines."));
    Rect rest = rect_inset(panel.inside, 2, 0);
    copy_button(scene, rect_inset(cut_right(&panel.header, 52), 0, (panel.header.height - 22) / 2), true);
    put_paragraph(scene, cut_top(&rest, paragraph_height(scene, mono(11.5F), command, rest.width)),
                  ALIGN_LEFT, mono(11.5F), scene->theme->text, command);
    put_paragraph(scene, cut_top(&rest, remark_height(scene, rest.width)), ALIGN_LEFT, sans(11.5F),
                  scene->theme->muted, scale_model_remark());
    draw_end(scene->list);
}

/* ---- The form ---- */

static const char *default_of(Scene *scene, const HeapForm *form, Setting setting) {
    uint64_t value = form->in_effect[setting];
    if (setting == SETTING_COLLECTOR) return form->collectors[form->collector];
    if (setting == SETTING_MEMORY_MODEL) return memory_model_name(form->memory_model);
    if (setting == SETTING_ADAPTIVE) return value ? _("on") : _("off");
    if (setting_info(setting)->stride && value >= setting_info(setting)->least)
        return format_count(scene, value);
    return value ? keep(scene, spell_flag_size(value)) : _("not set");
}

static void draw_setting(Scene *scene, Rect row, const HeapForm *form, Setting setting) {
    const Theme *theme = scene->theme;
    const SettingInfo *info = setting_info(setting);
    bool is_chosen = setting == form->chosen, is_model = setting == SETTING_MEMORY_MODEL;
    bool is_given = is_model                       ? form->memory_model != MEMORY_SEQUENTIAL
                    : setting == SETTING_COLLECTOR ? form->collector > 0
                                                   : *form->values[setting];
    if (is_chosen) highlight_row(scene, row, key_of("chosen setting", 0), theme->accent.wash);
    scene_on_click(scene, row, (Action){ACTION_ADJUST_SETTING, setting, 0});
    scene_help(scene, row, _(info->label),
               is_model ? format(scene, "%s %s", _(info->help), memory_model_help(form->memory_model))
                        : _(info->help));
    row = rect_inset(row, 6, 2);
    bool is_narrow = row.width < 480;
    button(scene, cut_right(&row, 28), "+", BUTTON_PLAIN, (Action){ACTION_ADJUST_SETTING, setting, 1});
    Rect field = rect_inset(cut_right(&row, is_narrow ? 84 : 150), 4, 0);
    button(scene, cut_right(&row, 28), "−", BUTTON_PLAIN, (Action){ACTION_ADJUST_SETTING, setting, -1});
    draw_box(scene->list, field, bordered(theme->panel, is_chosen ? theme->accent.ink : theme->border, 6));
    put_fitted(scene, rect_inset(field, 4, 0), ALIGN_CENTER, is_given ? mono_bold(14) : mono(14), 11,
               is_given ? theme->text : theme->comment,
               *form->values[setting] && setting != SETTING_ADAPTIVE ? form->values[setting]
                                                                     : default_of(scene, form, setting));
    cut_right(&row, 10);
    if (!is_narrow) take_right(scene, &row, mono(12.5F), theme->muted, info->flag);
    put_fitted(scene, row, ALIGN_LEFT, medium(14), 11.5F, theme->text, _(info->label));
}

/* The bar is to scale, and the names stand below it. */
static void draw_spaces(Scene *scene, Rect area, const HeapForm *form) {
    const uint64_t *sizes = form->space_sizes;
    float total = (float)MAX(form->initial_size, 1), width = area.width;
    cut_top(&area, 8);
    Rect bar = cut_top(&area, 11);
    for (SpaceId space = 0; space < form->shape.space_count; space++) {
        Color ink = role_tone(scene->theme, shape_role(&form->shape, space)).ink;
        draw_box(scene->list, rect_inset(cut_left(&bar, width * (float)sizes[space] / total), 1, 0),
                 filled(ink, 3));
        take_left(
            scene, &area, medium(13), ink,
            format(scene, "%s %s", _(form->shape.spaces[space].name), format_size(scene, sizes[space])));
        cut_left(&area, 10);
    }
    uint64_t region_size = form->in_effect[SETTING_REGION_SIZE];
    put_note(scene, area, sans(12.5F), scene->theme->muted,
             region_size ? format(scene, _("%s regions at the start"),
                                  format_count(scene, form->initial_size / region_size))
                         : _("at the start"));
}

static void draw_outcome(Scene *scene, Rect area, const HeapForm *form) {
    const Theme *theme = scene->theme;
    if (form->problem) {
        draw_box(scene->list, rect_inset(area, 0, 8), filled(theme->error.wash, 7));
        put_paragraph(scene, rect_inset(area, 14, 10), ALIGN_LEFT, medium(15), theme->error.ink,
                      form->problem);
        return;
    }
    draw_spaces(scene, cut_top(&area, REGIONS_HEIGHT), form);
    draw_box(scene->list, area, bordered(theme->inset, theme->border, 7));
    put_paragraph(scene, rect_inset(area, 10, 3), ALIGN_LEFT, mono(12.5F), theme->text, form->command);
}

static void draw_form_buttons(Scene *scene, Rect row, const HeapForm *form) {
    cut_top(&row, 9);
    button(scene, cut_right(&row, 150), _("Apply and restart"),
           form->problem ? BUTTON_DISABLED : BUTTON_PRIMARY, (Action){.kind = ACTION_APPLY_FORM});
    cut_right(&row, 6);
    button(scene, cut_right(&row, 74), _("Cancel"), BUTTON_PLAIN, (Action){.kind = ACTION_CLOSE});
    cut_right(&row, 10);
    copy_button(scene, cut_left(&row, 80), !form->problem);
    cut_left(&row, 10);
    const char *remark = collector_texts_find(form->collectors[form->collector])->textbook_note
                             ? _("HotSpot has no such collector, so the command uses Serial.")
                         : form->is_scale_model ? scale_model_remark()
                                                : NULL;
    if (remark && !form->problem)
        put_paragraph(scene, row, ALIGN_LEFT, sans(11.5F), scene->theme->muted, remark);
}

/* Rows come and go with the collector. The bottom stays put, so that its buttons stay under the pointer. */
void heap_form_overlay(Scene *scene, Rect window) {
    const HeapForm *form = &scene->view->heap_form;
    float fixed = TITLE_HEIGHT + REGIONS_HEIGHT + COMMAND_HEIGHT + BUTTONS_HEIGHT + 2 * PADDING;
    float rows = 0;
    for (Setting setting = 0; setting < SETTING_COUNT; setting++)
        rows += heap_form_offers(form, setting) ? 1 : 0;
    float row_height = MIN(ROW_HEIGHT, (window.height - 16 - fixed) / MOST_ROWS);
    Rect rect =
        rect_around(rect_center(window), MIN(WIDTH, window.width - 24), fixed + row_height * MOST_ROWS);
    cut_top(&rect, row_height * (MOST_ROWS - rows));
    begin_dialog(scene, "heap form", rect, window);
    scene_on_click(scene, rect, (Action){.kind = ACTION_NONE});
    Rect rest = rect_inset(rect, 18, PADDING), title = cut_top(&rest, TITLE_HEIGHT);
    cut_bottom(&title, 6);
    take_left(scene, &title, bold(18), scene->theme->text, _("Flags"));
    put_note(scene, title, sans(13), scene->theme->muted,
             _("Use the arrow keys, or type a value. Backspace restores the default."));
    for (Setting setting = 0; setting < SETTING_COUNT; setting++)
        if (heap_form_offers(form, setting)) draw_setting(scene, cut_top(&rest, row_height), form, setting);
    draw_form_buttons(scene, cut_bottom(&rest, BUTTONS_HEIGHT), form);
    draw_outcome(scene, rest, form);
    draw_end(scene->list);
}
