/* The editor's picture: a list of stops, of which the selected one is open. */
#include "lessons/editor/editor_state.h"

#include "ui/pages/page_parts.h"
#include "ui/widgets/text_area.h"
#include "viewer/pair_frame.h"

#define MARGIN 12.0F
#define GAP 6.0F
#define BUTTON_HEIGHT 31.0F
#define CHIP_HEIGHT 24.0F
#define STOP_HEIGHT 30.0F
#define ENDLESS 1e6F

/* What is being drawn, from the top of `rest` down. */
typedef struct {
    const Editor *editor;
    Scene *scene;
    Rect rest;
    Rect row;   /* what is left of a row of chips */
    Span focus; /* what should be in sight */
} Column;

/* ---- Parts ---- */

static void command_button(const Editor *editor, Scene *scene, Rect rect, const char *label, ButtonLook look,
                           Action action) {
    const EditInfo *info = edit_info((EditorCommand)action.subject);
    guint zones = scene->picture->zones->len;
    button(scene, rect, label,
           edit_is_possible(editor, (EditorCommand)action.subject) ? look : BUTTON_DISABLED, action);
    if (scene->picture->zones->len > zones && g_utf8_strlen(label, -1) == 1)
        g_array_index(scene->picture->zones, Zone, zones).label = _(info->help);
    scene_help(scene, rect, _(info->help),
               info->key_name ? format(scene, _("Key: %s"), info->key_name) : label);
    if (!info->key_name && scene_is_pointed_at(scene, rect)) scene->help_text = NULL;
}

static void take_button(const Editor *editor, Scene *scene, Rect *row, EditorCommand command,
                        ButtonLook look) {
    const char *label = _(edit_info(command)->label);
    float width =
        MAX(row->height, roundf(measure(scene, medium(14), label)) + (row->height > CHIP_HEIGHT ? 20 : 8));
    command_button(editor, scene, cut_right(row, width), label, look, page_action(command, 0));
    cut_right(row, GAP - 2);
}

static void end_chips(Column *column) {
    if (column->row.height > 0) cut_top(&column->rest, GAP - 4);
    column->row = (Rect){0};
}

static Rect take_chip_room(Column *column, float width) {
    if (width > column->row.width) {
        column->row = cut_top(&column->rest, CHIP_HEIGHT);
        cut_top(&column->rest, 4);
    }
    Rect rect = cut_left(&column->row, width);
    cut_left(&column->row, 4);
    return rect;
}

/* With no label, it has the command's. */
static void add_chip(Column *column, const char *label, ButtonLook look, EditorCommand command,
                     size_t index) {
    if (!label) label = _(edit_info(command)->label);
    Rect rect = take_chip_room(column, ceilf(measure(column->scene, medium(12.5F), label)) + 14);
    command_button(column->editor, column->scene, rect, label, look, page_action(command, index));
}

static void add_label(Column *column, const char *text) {
    end_chips(column);
    put_text(column->scene, cut_top(&column->rest, 20), ALIGN_LEFT, medium(12.5F),
             column->scene->theme->muted, text);
}

/* Without its backticks. */
static const char *plain(Scene *scene, const char *text) {
    g_autoptr(GString) copy = g_string_new(text);
    g_string_replace(copy, "`", "", 0);
    return text_printable(copy->str, copy->len, &scene->list->arena);
}

static void add_note(Column *column, const char *text, Color color) {
    end_chips(column);
    text = plain(column->scene, text);
    float height = paragraph_height(column->scene, sans(13), text, column->rest.width);
    put_paragraph(column->scene, cut_top(&column->rest, height + GAP), ALIGN_LEFT, sans(13), color, text);
}

static void add_text(Column *column, TextPlace place) {
    const Editor *editor = column->editor;
    const TextInfo *info = text_info(place.kind);
    bool has_focus = text_places_are_equal(place, editor->focus);
    if (place.kind != TEXT_TITLE) add_label(column, _(info->label));
    g_autofree char *text = draft_text(editor->draft, selected_stop(editor), place);
    Rect rect = take_text_area(column->scene, &column->rest,
                               &(TextArea){text, _(info->hint), has_focus ? &editor->box : NULL,
                                           text_action(place), _(info->label)});
    if (!editor->focus.kind)
        scene_help(column->scene, rect, _(info->label),
                   info->has_probes
                       ? _("Backticks mark code, and {value x} shows what x holds. Tab goes to the next box.")
                       : _(info->hint));
    Rect caret = column->scene->picture->caret;
    if (has_focus) column->focus = (Span){caret.y - 30, rect_bottom(caret) + 12};
    cut_top(&column->rest, GAP);
}

/* ---- A stop ---- */

static const char *place_of_stop(const Editor *editor, Scene *scene, size_t index) {
    const Stop *stop = &editor->draft->lesson->stops[index];
    const StopPlace *moment = draft_moment(editor->draft, index);
    if (stop->is_text) return _("Text slide");
    if (stop->at.kind == POINT_STEP || (!stop->at.text && editor->draft->now.is_located))
        return format(scene, _("step %s"),
                      format_count(scene, stop->at.text ? stop->at.number + stop->steps : moment->step));
    if (!stop->at.text) return "";
    return stop->steps ? format(scene, "%s +%" PRIu64, stop->at.text, stop->steps) : stop->at.text;
}

static const char *gist_of_stop(const Editor *editor, Scene *scene, size_t index) {
    static const TextKind kinds[] = {TEXT_HEADING, TEXT_BODY, TEXT_CAPTION, TEXT_QUESTION};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_autofree char *text = draft_text(editor->draft, index, (TextPlace){.kind = kinds[i]});
        if (*text) return plain(scene, g_strdelimit(text, "\n", ' '));
    }
    return UNWRITTEN;
}

static const Script *script_of(const Editor *editor) {
    return rehearsal_script(editor->dry_run, editor->draft);
}

static void draw_number(const Editor *editor, Scene *scene, Rect *row, size_t index) {
    const Theme *theme = scene->theme;
    bool differs = script_of(editor) && script_of(editor)->results[index].discrepancies->len;
    Tone tone = differs ? theme->error : theme->accent;
    bool is_selected = index == selected_stop(editor);
    Rect badge = rect_around(rect_center(cut_left(row, 26)), 26, 22);
    draw_box(scene->list, badge, filled(is_selected ? tone.ink : tone.wash, 6));
    put_text(scene, badge, ALIGN_CENTER, bold(12.5F), is_selected ? theme->on_accent : tone.ink,
             format(scene, "%zu", index + 1));
    cut_left(row, 8);
}

static void add_closed_stop(Column *column, size_t index) {
    Scene *scene = column->scene;
    Rect rect = cut_top(&column->rest, STOP_HEIGHT + 14), inside = rect_inset(rect, GAP, 4);
    if (!scene_shows(scene, rect)) return;
    const char *gist = gist_of_stop(column->editor, scene, index);
    if (scene_is_pointed_at(scene, rect)) draw_box(scene->list, rect, filled(scene->theme->inset, 8));
    on_labelled_click(scene, rect, page_action(EDIT_SELECT, index),
                      format(scene, "%zu. %s", index + 1, gist));
    scene_help(scene, rect, _("Go to this stop, and edit it"), format(scene, _("Key: %s"), "Ctrl+↑, Ctrl+↓"));
    draw_number(column->editor, scene, &inside, index);
    put_text(scene, cut_top(&inside, 20), ALIGN_LEFT, sans(14), scene->theme->text, gist);
    put_text(scene, inside, ALIGN_LEFT, mono(11.5F), scene->theme->muted,
             place_of_stop(column->editor, scene, index));
}

/* Its title, if the run's picture has it. */
static const char *name_of_panel(const Editor *editor, const LonePanel *panel) {
    const GArray *zones = player_picture(editor_player(editor, 0))->zones;
    for (guint i = 0; i < zones->len; i++) {
        const Zone *zone = &g_array_index(zones, Zone, i);
        if (zone->label && zone->action.kind == ACTION_ENLARGE &&
            zone->action.subject == lone_panel_key(panel))
            return zone->label;
    }
    return panel->name;
}

static void add_picture_chips(Column *column, const Stop *stop) {
    const Editor *editor = column->editor;
    add_label(column, _("Rings"));
    const cJSON *rings = json_member(stop->node, "highlight");
    size_t index = 0;
    for (const cJSON *ring = json_first(rings); ring; ring = json_next(rings, ring))
        add_chip(column, format(column->scene, "%s ×", ring->valuestring), BUTTON_CHOSEN, EDIT_DROP_RING,
                 index++);
    add_chip(column, NULL, editor->is_ringing ? BUTTON_PRIMARY : BUTTON_PLAIN, EDIT_RING, 0);
    if (editor->is_ringing) add_note(column, _(edit_info(EDIT_RING)->help), column->scene->theme->accent.ink);
    add_label(column, _("Panels"));
    for (size_t i = 0; arrangement_panel(&stop->arrangement, i); i++)
        add_chip(
            column,
            format(column->scene, "%s ×", name_of_panel(editor, arrangement_panel(&stop->arrangement, i))),
            BUTTON_CHOSEN, EDIT_DROP_PANEL, i);
    add_chip(column, NULL, BUTTON_PLAIN, EDIT_RETAKE, 0);
}

static void add_vm_answer(Column *column, size_t index, const char *probe) {
    Scene *scene = column->scene;
    const Script *script = script_of(column->editor);
    const cJSON *tried = script ? json_member(script->lesson->stops[index].node, "answer") : NULL;
    const Finding *found =
        g_strcmp0(cJSON_GetStringValue(tried), probe) == 0 ? script_answer_to(script, index) : NULL;
    add_label(column, _(text_info(TEXT_ANSWER)->label));
    add_note(column,
             format(scene, _("%s: %s"), keep(scene, probe_noun(probe)), found ? finding_text(found) : "?"),
             scene->theme->text);
}

static void add_answer_chips(Column *column, size_t index) {
    const Editor *editor = column->editor;
    const char *probe = cJSON_GetStringValue(json_member(draft_node(editor->draft, index), "answer"));
    size_t answering = draft_answering_stop(editor->draft, index);
    if (probe) add_vm_answer(column, index, probe);
    add_chip(column, NULL, editor->probes ? BUTTON_PRIMARY : BUTTON_PLAIN, EDIT_ASK_VM, 0);
    if (probe) add_chip(column, NULL, BUTTON_PLAIN, EDIT_TYPE_ANSWER, 0);
    if (answering < draft_count(editor->draft))
        add_chip(column, format(column->scene, _("Shown at stop %zu"), answering + 1), BUTTON_PLAIN,
                 EDIT_DELAY_ANSWER, 0);
    else
        add_note(column, _("The answer is shown at the next stop. Step on, and add one."),
                 column->scene->theme->muted);
    end_chips(column);
    for (size_t i = 0; editor->probes && editor->probes[i]; i++)
        add_chip(column, plain(column->scene, keep(column->scene, probe_noun(editor->probes[i]))),
                 BUTTON_CHOSEN, EDIT_PICK_PROBE, i);
}

static void add_stop_heading(Column *column, size_t index) {
    const Editor *editor = column->editor;
    Rect row = rect_inset(cut_top(&column->rest, STOP_HEIGHT), 0, (STOP_HEIGHT - CHIP_HEIGHT) / 2);
    on_labelled_click(column->scene, row, page_action(EDIT_SELECT, index), _("Go to this stop, and edit it"));
    draw_number(editor, column->scene, &row, index);
    take_button(editor, column->scene, &row, EDIT_DELETE, BUTTON_PLAIN);
    take_button(editor, column->scene, &row, EDIT_MOVE_DOWN, BUTTON_PLAIN);
    take_button(editor, column->scene, &row, EDIT_MOVE_UP, BUTTON_PLAIN);
    put_text(column->scene, row, ALIGN_LEFT, mono(12.5F), column->scene->theme->text,
             place_of_stop(editor, column->scene, index));
    if (!script_of(editor)) return;
    g_auto(Words) words = script_words(script_of(editor), index);
    if (words.correction) add_note(column, words.correction, column->scene->theme->error.ink);
}

static void add_open_stop(Column *column, size_t index) {
    const Draft *draft = column->editor->draft;
    Rect card = column->rest;
    column->rest = rect_inset(card, GAP + 2, 4);
    add_stop_heading(column, index);
    g_autoptr(GArray) places = draft_text_places(draft);
    for (guint i = 0; i < places->len; i++) {
        TextPlace place = g_array_index(places, TextPlace, i);
        if (place.kind < TEXT_HEADING) continue;
        if (place.kind == TEXT_WRONG_ANSWER && place.index == 0) add_answer_chips(column, index);
        add_text(column, place);
        if (place.kind == TEXT_CAPTION && !draft->lesson->stops[index].is_text)
            add_picture_chips(column, &draft->lesson->stops[index]);
    }
    float height = column->rest.y + 4 - card.y;
    column->rest = card;
    card = cut_top(&column->rest, height);
    draw_box(column->scene->list, card,
             (Style){.stroke = column->scene->theme->accent.ink, .stroke_width = 1, .radius = 9});
    if (!column->editor->focus.kind) column->focus = (Span){card.y, rect_bottom(card)};
    cut_top(&column->rest, GAP);
}

/* ---- The list ---- */

static void add_stops(Column *column) {
    const Editor *editor = column->editor;
    if (!draft_count(editor->draft)) {
        add_note(column,
                 _("Step to a moment that the class should see, choose its view, and add a stop. Then type "
                   "its caption."),
                 column->scene->theme->muted);
        return;
    }
    add_text(column, (TextPlace){.kind = TEXT_SUMMARY});
    cut_top(&column->rest, 2);
    for (size_t i = 0; i < draft_count(editor->draft); i++)
        (i == selected_stop(editor) ? add_open_stop : add_closed_stop)(column, i);
    add_text(column, (TextPlace){.kind = TEXT_RECAP});
}

/* It is drawn once on trial, to learn its height and what should be in sight. */
static void draw_list_of_stops(const Editor *editor, Scene *scene, Rect area) {
    Scene sketch = screen_scene(editor->screen);
    g_autoptr(Picture) trial = sketch.picture;
    Column column = {editor, &sketch, .rest = {0, 0, area.width, ENDLESS}};
    add_stops(&column);
    float context = MAX(0, MIN(column.focus.top, column.focus.bottom - area.height));
    Rect content = scroll_begin(scene, area, (Scrolling){PANE_PAGE, column.rest.y, 0, column.focus, context});
    content.height = ENDLESS;
    add_stops(&(Column){editor, scene, .rest = content});
    scroll_end(scene);
}

static void take_notice(const Editor *editor, Scene *scene, Rect *rest) {
    const Recording *told = &editor_view(editor)->recording;
    const char *text = editor->will_save ? _("Saving…") : told->notice;
    if (!text) return;
    text = text_printable(text, strlen(text), &scene->list->arena);
    Tone tone = told->has_failed && !editor->will_save ? scene->theme->error : scene->theme->accent;
    Rect rect = cut_bottom(rest, MIN(paragraph_height(scene, sans(13), text, rest->width - 16), 120) + 12);
    draw_box(scene->list, rect, filled(tone.wash, 7));
    put_paragraph(scene, rect_inset(rect, 8, 5), ALIGN_LEFT, sans(13), scene->theme->text, text);
    cut_bottom(rest, GAP);
}

static void draw_sidebar(const Editor *editor, Scene *scene, Rect area) {
    const Theme *theme = scene->theme;
    draw_box(scene->list, rect_inset(area, -0.5F, 0), filled(theme->panel, 0));
    draw_box(scene->list, cut_left(&area, 1), filled(theme->border, 0));
    Column column = {editor, scene, .rest = rect_inset(area, MARGIN, 10)};
    Rect row = share_top(&column.rest, BUTTON_HEIGHT);
    take_button(editor, scene, &row, EDIT_CLOSE, BUTTON_QUIET);
    take_button(editor, scene, &row, EDIT_REDO, BUTTON_PLAIN);
    take_button(editor, scene, &row, EDIT_UNDO, BUTTON_PLAIN);
    take_left(scene, &row, bold(17), theme->text, _("Lesson"));
    if (editor_is_unsaved(&editor->perspective))
        put_text(scene, row, ALIGN_LEFT, sans(12.5F), theme->muted, _("not saved"));
    add_text(&column, (TextPlace){.kind = TEXT_TITLE});

    row = cut_top(&column.rest, BUTTON_HEIGHT);
    take_button(editor, scene, &row, EDIT_ADD_SLIDE, BUTTON_PLAIN);
    command_button(editor, scene, row, _(edit_info(EDIT_ADD_STOP)->label), BUTTON_PRIMARY,
                   page_action(EDIT_ADD_STOP, 0));
    cut_top(&column.rest, GAP);

    row = share_bottom(&column.rest, BUTTON_HEIGHT);
    take_button(editor, scene, &row, EDIT_SAVE,
                editor_is_unsaved(&editor->perspective) ? BUTTON_PRIMARY : BUTTON_PLAIN);
    if (editor->path) take_button(editor, scene, &row, EDIT_SAVE_AS, BUTTON_PLAIN);
    command_button(editor, scene, cut_left(&row, 96), _(edit_info(EDIT_PRESENT)->label), BUTTON_PLAIN,
                   page_action(EDIT_PRESENT, 0));
    if (!editor->sheet) take_notice(editor, scene, &column.rest);
    draw_list_of_stops(editor, scene, column.rest);
}

/* ---- Over the run ---- */

/* In pixels. */
static float top_of_first_player(const Editor *editor) {
    const Screen *screen = player_screen(editor_player(editor, 0));
    return screen->whole
               ? roundf(pair_sides_area(screen->whole, &screen->view).y * screen_scale(screen->whole))
               : 0;
}

Position editor_position_in_run(const Editor *editor, Position position) {
    position.y -= top_of_first_player(editor);
    return position_scale(position, 1 / screen_scale(player_screen(editor_player(editor, 0))));
}

static Rect draw_ring(const Editor *editor, Scene *scene, Rect place, bool is_proposed) {
    if (rect_is_empty(place)) return place;
    float scale = screen_scale(editor->screen);
    Rect rect = rect_scale(place, screen_scale(player_screen(editor_player(editor, 0))) / scale);
    rect.y += top_of_first_player(editor) / scale;
    Color marker = scene->theme->marker;
    draw_box(scene->list, rect_inset(rect, -3, -2),
             (Style){color_fade(marker, is_proposed ? 0.2F : 0), color_mix(marker, scene->theme->text, 0.15F),
                     3, 7, is_proposed});
    return rect;
}

static void draw_rings(const Editor *editor, Scene *scene) {
    const cJSON *rings = json_member(draft_node(editor->draft, selected_stop(editor)), "highlight");
    for (const cJSON *ring = json_first(rings); ring; ring = json_next(rings, ring))
        draw_ring(editor, scene, capture_ring_place(editor_player(editor, 0), ring->valuestring), false);
    Position pointer = position_scale(scene->view->pointer.position, screen_scale(editor->screen));
    const RingTarget *target =
        editor->is_ringing && editor->ring_targets
            ? ring_target_at(editor->ring_targets, editor_position_in_run(editor, pointer))
            : NULL;
    if (target)
        scene_help(scene, draw_ring(editor, scene, target->rect, true), target->highlight,
                   _("Click to ring it."));
}

static void draw_sheet(const Editor *editor, Scene *scene, Rect window) {
    const Recording *told = &editor_view(editor)->recording;
    bool asks_where = editor->sheet == SHEET_FOLDER, has_failed = told->notice && told->has_failed;
    Rect rect = rect_around(rect_center(window), MIN(560, window.width - 24), asks_where ? 226 : 170);
    scene->help_title = scene->help_text = NULL;
    begin_dialog(scene, "lesson", rect, window);
    scene_on_click(scene, rect, (Action){.kind = ACTION_NONE});
    Rect rest = rect_inset(rect, 18, 16), row = share_bottom(&rest, BUTTON_HEIGHT);
    put_text(scene, share_top(&rest, 26), ALIGN_LEFT, bold(18), scene->theme->text,
             asks_where ? _("Save the lesson in this folder") : _("Save the lesson first?"));
    if (asks_where)
        take_text_area(scene, &rest,
                       &(TextArea){"", _("Folder"), &editor->box, text_action((TextPlace){0}), _("Folder")});
    const char *text =
        has_failed   ? text_printable(told->notice, strlen(told->notice), &scene->list->arena)
        : asks_where ? _("The folder gets the lesson and a copy of its program, so it can be handed on.")
                     : _("It has changes that have not been saved.");
    put_paragraph(scene, rest, ALIGN_LEFT, fitting_paragraph(scene, sans(14), 11, text, rest),
                  has_failed ? scene->theme->error.ink : scene->theme->muted, text);
    take_button(editor, scene, &row, EDIT_CONFIRM, BUTTON_PRIMARY);
    take_button(editor, scene, &row, EDIT_CANCEL, BUTTON_PLAIN);
    if (editor->leaving) take_button(editor, scene, &row, EDIT_DISCARD, BUTTON_PLAIN);
    draw_end(scene->list);
}

Picture *editor_picture(const Editor *editor) {
    Scene scene = screen_scene(editor->screen);
    Rect window = screen_bounds(editor->screen), rest = window;
    if (editor_is_at_stop(editor)) draw_rings(editor, &scene);
    draw_sidebar(editor, &scene, cut_right(&rest, SIDEBAR_WIDTH));
    if (editor->sheet) draw_sheet(editor, &scene, window);
    return page_end(&scene);
}
