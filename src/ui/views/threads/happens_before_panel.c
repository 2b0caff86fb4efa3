/* A lane for each thread with its latest actions from left to right, and the happens-before edges between the
 * lanes. An edge runs between the lanes and down a gap that is kept free for it, so it crosses no action. */
#include "model/threads/races.h"
#include "ui/views/threads/threads_view.h"

#define LEAST_LANE_HEIGHT 21.0F
#define MOST_LANE_HEIGHT 72.0F
#define MOST_CHIP_WIDTH 210.0F
#define DOT_SIZE 10.0F
#define CHIP_GAP 7.0F
#define ARROW_LENGTH 15.0F
#define LEAST_FONT_SIZE 12.5F

enum { MOST_NODES = 64, FEW_LANES = 4 };

typedef struct {
    const char *text; /* NULL for a dot */
    uint32_t lane;
    float x, width;
    float port;     /* where edges leave it, */
    float gap;      /* and where the one that it takes crosses the lanes */
    bool is_merged; /* into the chip before it */
} Chip;

typedef struct {
    Scene *scene;
    GArray *graph;
    int first;     /* the nodes before it are left out */
    Chip *chips;   /* by node */
    GArray *lanes; /* of ThreadId, in rising order */
    Font font;
    Rect track; /* all the lanes, without their names */
    float lane_height;
    bool *is_before; /* the node that is pointed at; NULL if none is */
    int pointed_at;
} Diagram;

static ThreadId thread_of(const Diagram *diagram, int node) {
    return graph_node(diagram->graph, node)->action.site.thread;
}

static int end_of(const Diagram *diagram) {
    return (int)diagram->graph->len;
}

/* ---- Layout ---- */

static uint32_t add_lane(GArray *lanes, ThreadId thread) {
    uint32_t index = 0;
    while (index < lanes->len && g_array_index(lanes, ThreadId, index) < thread) index++;
    if (index == lanes->len || g_array_index(lanes, ThreadId, index) != thread)
        g_array_insert_val(lanes, index, thread);
    return index;
}

static void list_lanes(Diagram *diagram, const ThreadList *list) {
    g_array_set_size(diagram->lanes, 0);
    for (uint32_t i = 0; i < list->threads->len && list->threads->len <= FEW_LANES; i++)
        add_lane(diagram->lanes, ((const ModelThread *)list->threads->pdata[i])->id);
    for (int i = diagram->first; i < end_of(diagram); i++) add_lane(diagram->lanes, thread_of(diagram, i));
    for (int i = diagram->first; i < end_of(diagram); i++)
        diagram->chips[i].lane = add_lane(diagram->lanes, thread_of(diagram, i));
}

static int source_of(const Diagram *diagram, int node) {
    int source = graph_node(diagram->graph, node)->source;
    return source >= diagram->first ? source : NO_NODE;
}

/* `ends` has how far each lane is taken. */
static void make_way_for_edge(Chip *chip, const Chip *source, float *ends) {
    uint32_t low = MIN(chip->lane, source->lane), high = MAX(chip->lane, source->lane);
    chip->gap = MAX(source->port, chip->x - ARROW_LENGTH);
    for (uint32_t lane = low; lane <= high; lane++)
        if (lane != source->lane) chip->gap = MAX(chip->gap, ends[lane] + CHIP_GAP);
    for (uint32_t lane = low + 1; lane < high; lane++) ends[lane] = chip->gap;
    chip->x = chip->gap + ARROW_LENGTH;
}

/* Time runs from left to right within a lane, and among the accesses to one variable. */
static float earliest_x(const Diagram *diagram, int node) {
    const ActionEvent *action = &graph_node(diagram->graph, node)->action;
    for (int i = node; i-- > diagram->first;) {
        const ActionEvent *earlier = &graph_node(diagram->graph, i)->action;
        if (earlier->object == action->object && earlier->offset == action->offset && action->type &&
            thread_of(diagram, i) != thread_of(diagram, node))
            return diagram->chips[i].x + MIN(diagram->chips[i].width * 0.6F, 48);
    }
    return 0;
}

/* Several actions of one call into the library share a chip, unless an edge arrives between them. */
static bool continues_call(const Diagram *diagram, int node) {
    if (node == diagram->first || source_of(diagram, node) != NO_NODE) return false;
    const ActionSite *site = &graph_node(diagram->graph, node)->action.site;
    return site->is_in_library && site->thread == thread_of(diagram, node - 1) &&
           site->pc == graph_node(diagram->graph, node - 1)->action.site.pc &&
           g_strcmp0(diagram->chips[node].text, diagram->chips[node - 1].text) == 0;
}

/* Returns the width of all the actions. */
static float lay_out(Diagram *diagram) {
    g_autofree float *ends = g_new0(float, diagram->lanes->len + 1);
    float width = 0;
    for (int i = diagram->first; i < end_of(diagram); i++) {
        Chip *chip = &diagram->chips[i];
        chip->is_merged = false;
        if (continues_call(diagram, i)) {
            *chip = chip[-1];
            chip->is_merged = true;
            continue;
        }
        chip->width =
            chip->text ? MIN(MOST_CHIP_WIDTH, ceilf(measure(diagram->scene, diagram->font, chip->text)) + 14)
                       : DOT_SIZE;
        chip->x = MAX(earliest_x(diagram, i), ends[chip->lane] + CHIP_GAP);
        if (source_of(diagram, i) != NO_NODE)
            make_way_for_edge(chip, &diagram->chips[source_of(diagram, i)], ends);
        chip->port = chip->x + MAX(chip->width - 14, chip->width / 2);
        ends[chip->lane] = chip->x + chip->width;
        width = MAX(width, ends[chip->lane] + 4);
    }
    return width;
}

/* The type gets a little smaller before the oldest actions go. */
static void fit(Diagram *diagram, const ThreadList *list, Rect track) {
    list_lanes(diagram, list);
    float height = track.height / (float)MAX(diagram->lanes->len, 1);
    diagram->font = mono(height < 28 ? LEAST_FONT_SIZE : height < 40 ? 14.5F : 17);
    while (diagram->font.size > LEAST_FONT_SIZE && lay_out(diagram) > track.width) diagram->font.size -= 0.5F;
    while (diagram->first + 1 < end_of(diagram) && lay_out(diagram) > track.width) diagram->first++;
    list_lanes(diagram, list);
    lay_out(diagram);
    diagram->lane_height =
        clamp(floorf(track.height / (float)MAX(diagram->lanes->len, 1)), LEAST_LANE_HEIGHT, MOST_LANE_HEIGHT);
}

static Rect rect_of(const Diagram *diagram, int node) {
    const Chip *chip = &diagram->chips[node];
    float height = chip->text ? MIN(diagram->font.size + 12, MAX(17, diagram->lane_height - 11)) : DOT_SIZE;
    float y = diagram->track.y + ((float)chip->lane + 0.5F) * diagram->lane_height;
    return (Rect){diagram->track.x + chip->x, y - height / 2, chip->width, height};
}

/* ---- Actions ---- */

static bool is_pending(const Diagram *diagram, int node) {
    return model_is_at(diagram->scene->model, EVENT_READ) && node + 1 == end_of(diagram);
}

static bool synchronizes(const ActionEvent *action) {
    return action->kind != SYNC_DRAIN &&
           (action->order > ORDER_OPAQUE || !sync_is_access(action->kind) || action->has_edge);
}

static const char *describe_kind(const ActionEvent *action) {
    switch (action->has_edge && action->source_kind == SYNC_END ? SYNC_END : action->kind) {
    case SYNC_LOCK:
    case SYNC_UNLOCK: return _("An unlock happens-before every later lock of the same monitor.");
    case SYNC_START:
    case SYNC_BEGIN: return _("A call of start() happens-before all that the new thread does.");
    case SYNC_END: return _("All that a thread has done happens-before the return of a join() on it.");
    case SYNC_UPDATE: return _("Compare-and-swap reads, compares and writes in one indivisible action.");
    case SYNC_FAILED_UPDATE:
        return _("It has not found the value that it expected, so it has written nothing.");
    case SYNC_INITIALIZED:
    case SYNC_CLASS_USE:
        return _("The initialization of a class happens-before every other thread's use of it.");
    case SYNC_FREEZE:
        return _("The constructor has ended, so its final fields are fixed for every thread that gets the "
                 "object from now on.");
    case SYNC_DRAIN: return _("The store has left the buffer, and is now in main memory.");
    case SYNC_UNPARK:
    case SYNC_PARK: return _("Waking a parked thread happens-before its return from park().");
    case SYNC_FENCE: return _("Accesses may not be moved across a fence.");
    default: break;
    }
    if (action->is_stale) return _("A stale read: a newer value had been written already.");
    if (!synchronizes(action)) return _("This access makes no edge.");
    if (action->order != ORDER_VOLATILE)
        return _("A write with release mode happens-before the read with acquire mode that sees it.");
    return action->site.is_in_library ? _("Inside this call a volatile access makes the edge.")
                                      : _("A volatile write happens-before every later read of that field.");
}

static void offer_help(const Diagram *diagram, int node) {
    Scene *scene = diagram->scene;
    const ActionNode *shown = graph_node(diagram->graph, node);
    GString *text = g_string_new(NULL);
    spell_sentence(text, describe_kind(&shown->action));
    if (shown->is_repeated)
        spell_sentence(text, _("It also stands for earlier actions at this place in the code."));
    spell_sentence(text, _("All that happens-before it stays lit. Click to go to this step."));
    scene_help(scene, rect_inset(rect_of(diagram, node), -3, -3),
               format(scene, "%s   %s", keep(scene, spell_action(scene->model, shown)),
                      keep(scene, spell_action_site(scene->model, &shown->action.site))),
               keep(scene, g_string_free(text, false)));
}

static float opacity_of(const Diagram *diagram, int node) {
    return !diagram->is_before || diagram->is_before[node] || node == diagram->pointed_at ? 1 : 0.25F;
}

static Tone tone_of(const Diagram *diagram, int node) {
    const Theme *theme = diagram->scene->theme;
    const ActionEvent *action = &graph_node(diagram->graph, node)->action;
    if (is_pending(diagram, node)) return theme->touch;
    if (action->is_stale) return theme->error;
    if (action->kind == SYNC_DRAIN) return buffer_tone(theme);
    return synchronizes(action) ? synchronization_tone(theme) : (Tone){theme->text, theme->inset};
}

static Key key_of_node(const Diagram *diagram, const char *what, int node) {
    const ActionEvent *action = &graph_node(diagram->graph, node)->action;
    Key key = key_with(key_with(key_of(what, action->site.step), action->site.thread), action->kind);
    return key_with(key_with(key, action->object), action->offset);
}

static void draw_node(const Diagram *diagram, int node) {
    Scene *scene = diagram->scene;
    const ActionNode *shown = graph_node(diagram->graph, node);
    const char *text = diagram->chips[node].text;
    Rect rect = rect_of(diagram, node);
    Tone tone = tone_of(diagram, node);
    float opacity = opacity_of(diagram, node);
    Color ink = color_mix(scene->theme->panel, tone.ink, opacity),
          wash = color_mix(scene->theme->panel, tone.wash, opacity);
    Style style = bordered(
        text ? wash : ink,
        color_fade(ink, synchronizes(&shown->action) || shown->action.is_stale ? 1 : 0.45F), text ? 6 : 5);
    if (is_pending(diagram, node)) style = outlined((Tone){ink, wash}, 6);
    draw_begin(scene->list,
               (Group){.key = key_of_node(diagram, "action", node), .rect = rect_inset(rect, -4, -4)});
    if (shown->is_repeated && text) draw_box(scene->list, rect_moved(rect, (Position){-3, -3}), style);
    draw_box(scene->list, rect, style);
    if (text) put_text(scene, rect_inset(rect, 6, 0), ALIGN_CENTER, diagram->font, ink, text);
    draw_end(scene->list);
    scene_on_click(scene, rect_inset(rect, -3, -3),
                   (Action){.kind = ACTION_GO_TO_STEP, .subject = shown->action.site.step});
    if (node == diagram->pointed_at) offer_help(diagram, node);
}

/* ---- Edges ---- */

static Style edge_style(const Theme *theme, float opacity) {
    return (Style){.stroke = color_fade(synchronization_tone(theme).ink, opacity), .stroke_width = 2.2F};
}

static Style unordered_style(const Theme *theme) {
    return (Style){.stroke = theme->error.ink, .stroke_width = 2.2F, .is_dashed = true};
}

static void draw_edge(const Diagram *diagram, int node) {
    Scene *scene = diagram->scene;
    int source = source_of(diagram, node);
    if (source == NO_NODE || diagram->chips[source].lane == diagram->chips[node].lane) return;
    Rect from = rect_of(diagram, source), to = rect_of(diagram, node);
    float direction = to.y > from.y ? 1 : -1, port = diagram->track.x + diagram->chips[source].port;
    float gap = diagram->track.x + diagram->chips[node].gap, y = rect_center(to).y;
    float between = rect_center(from).y + direction * diagram->lane_height / 2;
    Position points[5] = {{port, rect_center(from).y + direction * from.height / 2}};
    size_t count = 1;
    if (gap > port + 0.5F) {
        points[count++] = (Position){port, between};
        points[count++] = (Position){gap, between};
    }
    points[count++] = (Position){gap, y};
    points[count++] = (Position){to.x - 1, y};
    draw_begin(scene->list, (Group){.key = key_of_node(diagram, "edge", node), .rect = rect_union(from, to)});
    draw_arrow(scene->list, points, count, edge_style(scene->theme, opacity_of(diagram, node)),
               key_of_node(diagram, "action", node));
    draw_end(scene->list);
}

static void draw_lack_of_order(const Diagram *diagram, int one, int other) {
    if (MIN(one, other) < diagram->first || diagram->chips[one].lane == diagram->chips[other].lane) return;
    Rect from = rect_of(diagram, one), to = rect_of(diagram, other);
    float direction = to.y > from.y ? 1 : -1;
    Position start = {rect_center(from).x, rect_center(from).y + direction * from.height / 2};
    Position end = {rect_center(to).x, rect_center(to).y - direction * to.height / 2};
    Position curve[] = {start, {start.x, mix(start.y, end.y, 0.8F)}, {end.x, mix(start.y, end.y, 0.2F)}, end},
             points[17];
    for (size_t i = 0; i < G_N_ELEMENTS(points); i++)
        points[i] = position_on_curve(curve, (float)i / (G_N_ELEMENTS(points) - 1));
    DrawList *list = diagram->scene->list;
    draw_begin(
        list, (Group){.key = key_with(key_of_node(diagram, "race", one), key_of_node(diagram, "race", other)),
                      .rect = rect_union(from, to)});
    draw_line(list, points, G_N_ELEMENTS(points), unordered_style(diagram->scene->theme));
    draw_end(list);
}

static void draw_races(const Diagram *diagram) {
    const Model *model = diagram->scene->model;
    g_autoptr(GPtrArray) races = model_distinct_races(model);
    for (uint32_t i = 0; i < races->len; i++) {
        const RaceEvent *race = &((const ModelRace *)races->pdata[i])->event;
        draw_lack_of_order(diagram, graph_find(diagram->graph, &race->first, race->object, race->offset),
                           graph_find(diagram->graph, &race->second, race->object, race->offset));
    }
    if (!model_is_at(model, EVENT_READ)) return;
    const ReadEvent *read = &model->current.read;
    draw_lack_of_order(
        diagram,
        graph_find(diagram->graph, &memory_choice(&model->memory, 0)->site, read->object, read->offset),
        end_of(diagram) - 1);
}

/* ---- The panel ---- */

static void draw_lane(const Diagram *diagram, Rect row, ThreadId thread) {
    Scene *scene = diagram->scene;
    const Theme *theme = scene->theme;
    bool is_running = scene->thread && thread == scene->thread->id && scene->model->phase != MODEL_ENDED;
    const char *name = model_name_of_thread(scene->model, thread);
    float y = rect_center(row).y, width = diagram->track.x - row.x - 6;
    draw_begin(scene->list, (Group){.key = key_of("lane of actions", thread), .rect = row});
    put_thread_name(scene, cut_left(&row, width), ALIGN_LEFT,
                    fitting(scene, bold(row.height < 28 ? 12.5F : 14.5F), 11.5F, name, width),
                    is_running ? theme->accent.ink : theme->text, name);
    draw_line(scene->list, (Position[]){{diagram->track.x, y}, {rect_right(diagram->track), y}}, 2,
              (Style){.stroke = is_running ? color_fade(theme->accent.ink, 0.5F) : theme->border,
                      .stroke_width = 2});
    draw_end(scene->list);
}

static void take_legend(Scene *scene, Rect *row, const char *label, bool is_edge, const char *help) {
    if (row->width < measure(scene, sans(12.5F), label) + 42) return;
    Rect text = take_right(scene, row, sans(12.5F), scene->theme->muted, label), sample = cut_right(row, 26);
    Position points[] = {{sample.x, rect_center(sample).y}, {rect_right(sample), rect_center(sample).y}};
    draw_line(scene->list, points, 2, is_edge ? edge_style(scene->theme, 1) : unordered_style(scene->theme));
    scene_help(scene, rect_union(sample, text), label, help);
    cut_right(row, 12);
}

static float names_width(const Diagram *diagram, float most) {
    float width = 40;
    for (uint32_t i = 0; i < diagram->lanes->len; i++)
        width = MAX(width, measure(diagram->scene, bold(14.5F),
                                   model_name_of_thread(diagram->scene->model,
                                                        g_array_index(diagram->lanes, ThreadId, i))) +
                               10);
    return MIN(ceilf(width), most);
}

static void draw_diagram(Diagram *diagram, Rect area, const ThreadList *list) {
    Scene *scene = diagram->scene;
    for (int i = diagram->first; i < end_of(diagram); i++) {
        const ActionNode *node = graph_node(diagram->graph, i);
        bool is_dot = node->action.kind == SYNC_BEGIN || node->action.kind == SYNC_END;
        diagram->chips[i].text = is_dot ? NULL : keep(scene, spell_action(scene->model, node));
    }
    list_lanes(diagram, list);
    Rect track = area;
    float indent = cut_left(&track, names_width(diagram, area.width * 0.16F)).width;
    fit(diagram, list, track);
    area = rect_around(rect_center(area), area.width,
                       MIN(area.height, diagram->lane_height * (float)diagram->lanes->len));
    RowRange rows = rows_begin(scene, area, PANE_ACTIONS, diagram->lane_height, diagram->lanes->len,
                               diagram->chips[end_of(diagram) - 1].lane);
    diagram->track = rows.content;
    cut_left(&diagram->track, indent);
    for (int i = diagram->first; i < end_of(diagram); i++)
        if (!diagram->chips[i].is_merged &&
            scene_is_pointed_at(scene, rect_inset(rect_of(diagram, i), -3, -3)))
            diagram->pointed_at = i;
    g_autofree bool *is_before =
        diagram->pointed_at == NO_NODE ? NULL : graph_nodes_before(diagram->graph, diagram->pointed_at);
    diagram->is_before = is_before;
    for (size_t i = rows.first; i < rows.end; i++)
        draw_lane(diagram, row_at(rows.content, diagram->lane_height, i),
                  g_array_index(diagram->lanes, ThreadId, i));
    draw_races(diagram);
    for (int i = diagram->first; i < end_of(diagram); i++) draw_edge(diagram, i);
    for (int i = diagram->first; i < end_of(diagram); i++)
        if (!diagram->chips[i].is_merged && diagram->chips[i].lane >= rows.first &&
            diagram->chips[i].lane < rows.end)
            draw_node(diagram, i);
    scroll_end(scene);
}

void happens_before_panel(Scene *scene, Rect area, const ThreadList *list) {
    Panel panel = panel_begin(scene, area, "happens-before", _("Happens-before"),
                              _("The latest actions of each thread. One happens-before another if the lanes "
                                "and the arrows lead from it to the other. Only then is its write sure to be "
                                "seen there. Point at an action to see all that happens-before it."));
    take_legend(scene, &panel.header, _("not ordered"), false,
                _("No path leads from one of these accesses to the other, and one is a write: a data race."));
    take_legend(scene, &panel.header, _("edge"), true,
                _("Synchronization makes an edge: a volatile write and its read, an unlock and the next "
                  "lock, start() and join(). Edges that tell a thread nothing new are left out."));
    g_autoptr(GArray) graph = model_action_graph(scene->model),
                      lanes = g_array_new(false, false, sizeof(ThreadId));
    g_autofree Chip *chips = g_new0(Chip, graph->len);
    Diagram diagram = {scene, graph, MAX(0, (int)graph->len - MOST_NODES),
                       chips, lanes, .pointed_at = NO_NODE};
    if (graph->len)
        draw_diagram(&diagram, panel.inside, list);
    else
        put_hint(scene, panel.inside,
                 _("Reads, writes and synchronization appear here, once the program starts a thread."));
    draw_end(scene->list);
}
