/* What one of the JDK's tools would print now. A click on a line shows what it is about. */
#include "model/heap/census.h"
#include "model/tools/tools.h"
#include "ui/panels/why/why.h"

#define LINE_HEIGHT 19.0F
#define LEAST_VIEW_HEIGHT 520.0F

static const char *help_for(JdkTool tool) {
    return tool == TOOL_JSTACK ? _("Each thread's state, stack and locks, as jstack prints them. Objects "
                                   "have numbers in place of addresses.")
           : tool == TOOL_JMAP ? _("The objects of each class, garbage and the JDK's own included, as jmap "
                                   "-histo prints them.")
                               : _("How full the survivor spaces, Eden, Old and metaspace are, in percent; "
                                   "then the number and the "
                                   "seconds of young, full and concurrent pauses, and the seconds of all.");
}

void tool_buttons(Scene *scene, Rect row) {
    float width = (row.width + 5) / (TOOL_COUNT - 1) - 5;
    for (JdkTool tool = TOOL_NONE + 1; tool < TOOL_COUNT; tool++) {
        Rect rect = cut_left(&row, width);
        cut_left(&row, 5);
        button(scene, rect, tool_name(tool),
               scene->view->questions.tool == tool ? BUTTON_CHOSEN : BUTTON_PLAIN,
               ask_action(ASK_TOOL, tool));
        scene_help(scene, rect, tool_command(tool), help_for(tool));
    }
}

static Action link_of(const ToolLine *line) {
    if (line->object) return ask_action(ASK_OBJECT, line->object);
    if (line->class) return ask_action(ASK_CLASS_ROW, census_row_key(&(CensusRow){.class = line->class}));
    return line->thread ? ask_action(ASK_THREAD, line->thread->id) : (Action){.kind = ACTION_HEAP};
}

/* ---- Fitting lines to a narrow panel ---- */

/* Of char *, which are the picture's. */
static GPtrArray *words_of(Scene *scene, const char *text) {
    GPtrArray *words = g_ptr_array_new();
    for (size_t length = 0; *(text += strspn(text, " ")); text += length) {
        length = strcspn(text, " ");
        g_ptr_array_add(words, arena_copy(&scene->list->arena, text, length));
    }
    return words;
}

/* jstat's two rows would break at the same column, far from each other. So each figure follows its heading.
 */
static GArray *transposed(Scene *scene, const ToolLine rows[2]) {
    g_autoptr(GPtrArray) headings = words_of(scene, rows[0].text), figures = words_of(scene, rows[1].text);
    GArray *lines = g_array_new(false, false, sizeof(ToolLine));
    for (guint i = 0; i < MIN(headings->len, figures->len); i++) {
        const char *text = format(scene, "%-5s %8s", (char *)headings->pdata[i], (char *)figures->pdata[i]);
        g_array_append_vals(lines, &(ToolLine){.text = (char *)text}, 1);
    }
    return lines;
}

/* Of ToolLine, whose texts are the picture's. */
static GArray *wrapped(Scene *scene, const GArray *whole, float width) {
    GArray *lines = g_array_new(false, false, sizeof(ToolLine));
    for (guint i = 0; i < whole->len; i++) {
        ToolLine line = g_array_index(whole, ToolLine, i);
        g_autoptr(GPtrArray) words =
            words_of(scene, text_printable(line.text, strlen(line.text), &scene->list->arena));
        g_ptr_array_add(words, NULL);
        g_autofree char *close = g_strjoinv(" ", (char **)words->pdata);
        g_autoptr(GPtrArray) parts =
            text_wrap(scene->ruler, mono(13), *close ? close : " ", width - 3 * measure(scene, mono(13), " "),
                      &scene->list->arena);
        for (guint j = 0; j < parts->len; j++) {
            line.text = (char *)format(scene, "%s%s", j ? "  " : "", (char *)parts->pdata[j]);
            g_array_append_val(lines, line);
        }
    }
    return lines;
}

static GArray *lines_for_phone(Scene *scene, GArray *whole, float width) {
    bool is_table = scene->view->questions.tool == TOOL_JSTAT && whole->len == 2;
    return is_table ? transposed(scene, (const ToolLine *)whole->data) : wrapped(scene, whole, width);
}

/* ---- The panel ---- */

static void draw_line_of_tool(Scene *scene, Rect row, const ToolLine *line) {
    const Theme *theme = scene->theme;
    if (!*line->text) return;
    bool is_pointed_at = scene_is_pointed_at(scene, row);
    if (is_pointed_at) draw_box(scene->list, row, filled(theme->inset, 4));
    if (is_pointed_at && line->object) scene->hovered = line->object;
    scene_on_click(scene, row, link_of(line));
    put_text(scene, rect_inset(row, 4, 0), ALIGN_LEFT, mono(13),
             line->object ? theme->accent.ink : theme->text,
             text_printable(line->text, strlen(line->text), &scene->list->arena));
}

void take_tools_panel(Scene *scene, Rect *rest) {
    JdkTool tool = scene->view->questions.tool;
    /* On a phone it takes the place of the panel that has its button. */
    bool is_alone = scene->view->hides_caption && scene->view->lone_panel == landmark_key("live");
    if (tool == TOOL_NONE || (scene->view->lone_panel && !is_alone)) return;
    g_autoptr(GArray) whole = tool_output(scene->model, tool);
    float spare = MIN(rest->height - LEAST_VIEW_HEIGHT, rest->height * 0.36F);
    float least = PANEL_TITLE_HEIGHT + (tool == TOOL_JSTAT ? 2 : 5) * LINE_HEIGHT + PANEL_PADDING + 4;
    float height = is_alone ? rest->height : tool == TOOL_JSTAT ? least : MAX(least, spare);
    Panel panel = panel_begin(scene, share_bottom(rest, height), NULL, tool_command(tool), help_for(tool));
    if (scene_has_buttons(scene)) {
        Rect row = rect_inset(panel.header, 0, (panel.header.height - 24) / 2);
        button(scene, cut_right(&row, 24), "×", BUTTON_PLAIN, ask_action(ASK_TOOL, TOOL_NONE));
        cut_right(&row, 10);
        tool_buttons(scene, cut_right(&row, MIN(row.width, 210)));
    }
    g_autoptr(GArray) lines =
        is_alone ? lines_for_phone(scene, whole, panel.inside.width) : g_array_ref(whole);
    RowRange range = rows_begin(scene, panel.inside, PANE_TOOL, LINE_HEIGHT, lines->len, 0);
    for (size_t i = range.first; i < range.end; i++)
        draw_line_of_tool(scene, row_at(range.content, LINE_HEIGHT, i), &g_array_index(lines, ToolLine, i));
    scroll_end(scene);
    draw_end(scene->list);
}
