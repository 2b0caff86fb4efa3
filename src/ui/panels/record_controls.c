#include "ui/panels/record_controls.h"

#include "ui/file_format.h"
#include "ui/panels/panels.h"

#define PADDING 12.0F
#define MENU_WIDTH 390.0F
#define HEADING_HEIGHT 30.0F
#define ROW_HEIGHT 32.0F
#define NOTICE_WIDTH 480.0F

/* ---- The button ---- */

static const char *button_label(Scene *scene) {
    const Recording *recording = &scene->view->recording;
    switch (recording->state) {
    case RECORDING_FILMING: return _("Stop");
    case RECORDING_SAVING: return format(scene, "%d%%", recording->percent);
    default: return _(action_info(ACTION_RECORD)->label);
    }
}

void take_record_button(Scene *scene, Rect *row, bool has_label) {
    const Theme *theme = scene->theme;
    RecordingState state = scene->view->recording.state;
    float label_width = measure(scene, medium(14), _(action_info(ACTION_RECORD)->label));
    Rect rect = cut_right(row, has_label ? roundf(label_width) + 38 : 30), rest = rect;
    cut_right(row, 5);
    bool is_busy = state == RECORDING_SAVING && !scene->view->recording.can_stop;
    button(scene, rect, "", is_busy ? BUTTON_DISABLED : BUTTON_PLAIN, (Action){.kind = ACTION_RECORD});

    bool is_filming = state == RECORDING_FILMING;
    Color red = theme->error.ink;
    draw_begin(scene->list, (Group){.key = key_of("record light", 0), .rect = rect});
    if (is_filming) draw_box(scene->list, rect, outlined(theme->error, 7));
    draw_box(scene->list, rect_around(rect_center(cut_left(&rest, 30)), 10, 10),
             filled(state == RECORDING_SAVING ? theme->muted : red, is_filming ? 2 : 5));
    rest.x -= 3;
    if (has_label)
        put_text(scene, rest, ALIGN_LEFT, medium(14), is_filming ? red : theme->text, button_label(scene));
    draw_end(scene->list);
}

/* ---- What hangs below it ---- */

static Rect below_button(const Scene *scene, Rect window, float width, float height) {
    const Group *button = draw_list_find(scene->list, key_of("record light", 0));
    Rect anchor = button ? button->rect : (Rect){rect_right(window) - PADDING, window.y, 0, 0};
    width = MIN(width, rect_right(anchor) - window.x - PADDING);
    return (Rect){rect_right(anchor) - width, rect_bottom(anchor) + 8, width, height};
}

static void draw_format_row(Scene *scene, Rect row, FileFormat choice) {
    const Theme *theme = scene->theme;
    const FormatInfo *info = format_info(choice);
    if (scene_is_pointed_at(scene, row))
        highlight_row(scene, row, key_of("pointed format", 0), theme->accent.wash);
    scene_on_click(scene, row, (Action){.kind = ACTION_RECORD_AS, .subject = choice});
    draw_begin(scene->list, (Group){.key = key_of("format", choice), .rect = row});
    Rect cap = rect_inset(cut_left(&row, 32), 4, 4);
    draw_box(scene->list, cap, bordered(theme->inset, theme->border, 6));
    put_text(scene, cap, ALIGN_CENTER, medium(13), theme->muted, format(scene, "%d", choice + 1));
    cut_left(&row, 6);
    put_text(scene, cut_left(&row, 58), ALIGN_LEFT, bold(14.5F), theme->text, info->name);
    put_text(scene, row, ALIGN_LEFT, sans(14), theme->muted, _(info->purpose));
    draw_end(scene->list);
}

static void draw_menu(Scene *scene, Rect window) {
    static const char *const headings[] = {[CONTENT_FILM] = N_("Record what you step or play next"),
                                           [CONTENT_STILL] = N_("Save a still"),
                                           [CONTENT_RUN] = N_("Save the run so far (Ctrl+S)")};
    Rect rect = below_button(scene, window, MENU_WIDTH,
                             G_N_ELEMENTS(headings) * HEADING_HEIGHT + FORMAT_COUNT * ROW_HEIGHT + 16);
    scene_on_click(scene, window, (Action){.kind = ACTION_CLOSE});
    begin_sheet(scene, "formats", rect);
    Rect rest = rect_inset(rect, PADDING, 8);
    for (FileFormat choice = 0; choice < FORMAT_COUNT; choice++) {
        FileContent content = format_info(choice)->content;
        if (choice == 0 || content != format_info(choice - 1)->content)
            put_text(scene, rect_inset(cut_top(&rest, HEADING_HEIGHT), 4, 0), ALIGN_LEFT, medium(13),
                     scene->theme->accent.ink, _(headings[content]));
        draw_format_row(scene, cut_top(&rest, ROW_HEIGHT), choice);
    }
    draw_end(scene->list);
}

static void draw_notice(Scene *scene, Rect window) {
    const Theme *theme = scene->theme;
    const Recording *recording = &scene->view->recording;
    const char *text = text_printable(recording->notice, strlen(recording->notice), &scene->list->arena);
    Font font = medium(14);
    float margins = 2 * PADDING + 26;
    Rect rect = below_button(scene, window, MIN(measure(scene, font, text) + margins + 2, NOTICE_WIDTH), 0);
    rect.height =
        MIN(paragraph_height(scene, font, text, rect.width - margins), window.height / 2) + 2 * PADDING;
    scene_on_click(scene, rect, (Action){.kind = ACTION_CLOSE});
    begin_sheet(scene, "notice", rect);
    draw_box(scene->list, rect, outlined(recording->has_failed ? theme->error : theme->accent, 10));
    Rect rest = rect_inset(rect, PADDING, PADDING - 1);
    put_text(scene, cut_right(&rest, 26), ALIGN_RIGHT, sans(16), theme->muted, "×");
    put_paragraph(scene, rest, ALIGN_LEFT, font, theme->text, text);
    draw_end(scene->list);
}

void record_overlay(Scene *scene, Rect window) {
    const Recording *recording = &scene->view->recording;
    scene->list->layer = LAYER_OVERLAY;
    if (recording->state == RECORDING_CHOOSING)
        draw_menu(scene, window);
    else if (recording->notice)
        draw_notice(scene, window);
}
