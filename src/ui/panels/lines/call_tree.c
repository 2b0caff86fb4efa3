/* The calls so far as a tree, each under its caller. It is as wide as the panel and no wider: the calls
 * nearest to the latest one are shown, and the earlier calls of a caller are folded into a count. */
#include "ui/panels/lines/lines.h"

#define NODE_HEIGHT 42.0F
#define LEVEL_HEIGHT 58.0F
#define NODE_GAP 6.0F
#define NODE_PADDING 7.0F
#define WIDEST_NODE 220.0F
#define FOLD_WIDTH 40.0F
#define CALL_FONT mono_bold(13)
#define RESULT_FONT mono(12.5F)

enum { MOST_LEVELS = 48, MOST_NODES = 400, NO_NODE = -1 };

typedef struct {
    const Call *call;
    const char *title, *result;
    int parent, first_child, next; /* indexes of nodes, or NO_NODE */
    uint32_t level;
    uint32_t hidden;   /* the latest of its calls that is not shown, or NO_CALL */
    float own, width;  /* of its box, and of all that hangs from it */
    float children;    /* the room of those that are shown */
    Position top_left; /* of that width */
} Node;

typedef struct {
    Scene *scene;
    const CallLog *log;
    Node nodes[MOST_NODES];
    int count;
    int running; /* the node of the innermost call that has not ended, or NO_NODE */
    uint32_t levels;
    Position corner;
    float squeeze;
} Tree;

/* ---- Choosing the calls ---- */

static bool has_ended(const Tree *tree, const Call *call) {
    return call->last_step < tree->scene->model->step;
}

static const char *result_of(const Tree *tree, const Call *call) {
    if (!has_ended(tree, call)) return "…";
    if (call->throws) return format(tree->scene, _("throws %s"), call->result);
    return call->result ? format(tree->scene, "= %s", call->result) : _("done");
}

static float hanging_width(const Node *node) {
    return node->children + (node->hidden == NO_CALL ? 0 : FOLD_WIDTH + NODE_GAP);
}

static void measure_upwards(Tree *tree, int index) {
    for (; index != NO_NODE; index = tree->nodes[index].parent) {
        Node *node = &tree->nodes[index];
        node->children = 0;
        for (int child = node->first_child; child != NO_NODE; child = tree->nodes[child].next)
            node->children += tree->nodes[child].width;
        node->width = MAX(node->own + NODE_GAP, hanging_width(node));
    }
}

/* It goes before the calls of that parent that are shown already. */
static int add_node(Tree *tree, int parent, const Call *call) {
    Scene *scene = tree->scene;
    int index = tree->count++;
    Node *node = &tree->nodes[index];
    *node = (Node){call,
                   format(scene, "%s(%s)", call->name, call->labels),
                   result_of(tree, call),
                   parent,
                   NO_NODE,
                   NO_NODE,
                   .hidden = has_ended(tree, call) ? call->last_child : NO_CALL};
    node->own =
        MIN(ceilf(MAX(measure(scene, CALL_FONT, node->title), measure(scene, RESULT_FONT, node->result))) +
                2 * NODE_PADDING,
            WIDEST_NODE);
    if (parent != NO_NODE) {
        Node *above = &tree->nodes[parent];
        node->level = above->level + 1;
        node->next = above->first_child;
        above->first_child = index;
        above->hidden = call->previous;
    }
    measure_upwards(tree, index);
    return index;
}

static void drop_last_node(Tree *tree) {
    const Node *node = &tree->nodes[--tree->count];
    Node *above = &tree->nodes[node->parent];
    above->first_child = node->next;
    above->hidden = (uint32_t)(node->call - call_at(tree->log, 0));
    measure_upwards(tree, node->parent);
}

/* From the caller of them all, or as many levels up as are shown, down to the latest call. */
static void add_path(Tree *tree, uint32_t latest) {
    const Call *path[MOST_LEVELS];
    int length = 0;
    while (call_at(tree->log, latest)->parent != NO_CALL &&
           has_ended(tree, call_at(tree->log, call_at(tree->log, latest)->parent)))
        latest = call_at(tree->log, latest)->parent;
    for (; latest != NO_CALL && length < MOST_LEVELS; latest = path[length++]->parent)
        path[length] = call_at(tree->log, latest);
    for (int parent = NO_NODE; length > 0;) {
        parent = add_node(tree, parent, path[--length]);
        if (!has_ended(tree, path[length])) tree->running = parent;
    }
}

/* Each node in turn gets one more of its calls, for as long as any fits. */
static void add_calls(Tree *tree, float width) {
    g_auto(GQueue) waiting = G_QUEUE_INIT;
    width = MAX(width, tree->nodes[0].width);
    for (int index = 0; index < tree->count; index++) g_queue_push_head(&waiting, &tree->nodes[index]);
    for (Node *node; tree->count < MOST_NODES && (node = g_queue_pop_head(&waiting));) {
        if (node->hidden == NO_CALL || node->level + 1 >= MOST_LEVELS) continue;
        int added = add_node(tree, (int)(node - tree->nodes), call_at(tree->log, node->hidden));
        if (tree->nodes[0].width > width) {
            drop_last_node(tree);
            continue;
        }
        g_queue_push_tail(&waiting, node);
        g_queue_push_tail(&waiting, &tree->nodes[added]);
    }
}

/* ---- Drawing ---- */

/* Parents come before their children. A path that is too wide even by itself is squeezed. */
static void place_nodes(Tree *tree, float width) {
    tree->squeeze = MIN(1, width / tree->nodes[0].width);
    for (int index = 0; index < tree->count; index++) {
        Node *node = &tree->nodes[index];
        float x = node->top_left.x + (node->width + hanging_width(node)) / 2 - node->children;
        for (int child = node->first_child; child != NO_NODE; child = tree->nodes[child].next) {
            tree->nodes[child].top_left = (Position){x, node->top_left.y + LEVEL_HEIGHT};
            x += tree->nodes[child].width;
        }
        tree->levels = MAX(tree->levels, node->level + 1 + (node->hidden != NO_CALL));
    }
}

static Rect on_screen(const Tree *tree, Rect rect) {
    return (Rect){tree->corner.x + rect.x * tree->squeeze, tree->corner.y + rect.y,
                  rect.width * tree->squeeze, rect.height};
}

static Rect box_of(const Tree *tree, const Node *node) {
    return on_screen(tree, (Rect){node->top_left.x + (node->width - node->own) / 2, node->top_left.y,
                                  node->own, NODE_HEIGHT});
}

static Key key_of_call(const Call *call) {
    return key_with(key_of("call", call->first_step), call->depth);
}

static void draw_branch(Scene *scene, Rect above, Rect below, Color color) {
    float x = rect_center(below).x, middle = (rect_bottom(above) + below.y) / 2;
    Position points[] = {{rect_center(above).x, rect_bottom(above)},
                         {rect_center(above).x, middle},
                         {x, middle},
                         {x, below.y}};
    draw_line(scene->list, points, G_N_ELEMENTS(points), (Style){.stroke = color, .stroke_width = 1.4F});
}

static void offer_step(Scene *scene, Rect rect, uint64_t step, const char *title, const char *help) {
    scene_on_click(scene, rect, (Action){.kind = ACTION_GO_TO_STEP, .subject = step});
    scene_help(scene, rect, title, help);
}

static void draw_fold(const Tree *tree, const Node *node) {
    Scene *scene = tree->scene;
    const Call *last = call_at(tree->log, node->hidden);
    uint32_t count = last->position + 1;
    Rect rect = on_screen(tree, (Rect){node->top_left.x + (node->width - hanging_width(node) + NODE_GAP) / 2,
                                       node->top_left.y + LEVEL_HEIGHT, FOLD_WIDTH, 24});
    draw_begin(scene->list, (Group){.key = key_with(key_of_call(node->call), 1), .rect = rect});
    draw_branch(scene, box_of(tree, node), rect, scene->theme->garbage.ink);
    draw_box(scene->list, rect, dashed((Color){0}, scene->theme->garbage.ink, 7));
    put_fitted(scene, rect_inset(rect, 2, 0), ALIGN_CENTER, medium(12.5F), 9, scene->theme->muted,
               format(scene, "+%u", count));
    offer_step(
        scene, rect, last->last_step,
        format(scene, ngettext("%s earlier call", "%s earlier calls", count), format_count(scene, count)),
        _("Click to go to the end of the last one, where they are unfolded."));
    draw_end(scene->list);
}

static Color result_color(const Tree *tree, const Call *call) {
    const Theme *theme = tree->scene->theme;
    const Line *line = scene_line(tree->scene);
    if (!has_ended(tree, call) || !call->result) return theme->muted;
    return call->throws                                  ? theme->error.ink
           : line && call->last_step >= line->first_step ? theme->touch.ink
                                                         : theme->text;
}

static void draw_node(const Tree *tree, int index) {
    Scene *scene = tree->scene;
    const Theme *theme = scene->theme;
    const Node *node = &tree->nodes[index];
    const Call *call = node->call;
    bool is_open = !has_ended(tree, call);
    Rect rect = box_of(tree, node), rest = rect_inset(rect, 3, 3);
    draw_begin(scene->list, (Group){.key = key_of_call(call), .rect = rect, .entrance = {0, -10}});
    if (node->parent != NO_NODE)
        draw_branch(scene, box_of(tree, &tree->nodes[node->parent]), rect,
                    is_open ? theme->accent.ink : theme->garbage.ink);
    draw_box(scene->list, rect,
             index == tree->running ? outlined(theme->accent, 8)
                                    : bordered(is_open ? theme->panel : theme->inset,
                                               is_open ? theme->accent.ink : theme->border, 8));
    offer_step(scene, rect, call->first_step, node->title,
               call->is_older ? _("This call began too long ago. Click to go back as far as the tree does.")
                              : _("Click to go to the start of this call."));
    put_fitted(scene, cut_top(&rest, rest.height / 2), ALIGN_CENTER, CALL_FONT, 10.5F, theme->text,
               node->title);
    put_fitted(scene, rest, ALIGN_CENTER, RESULT_FONT, 10.5F, result_color(tree, call), node->result);
    if (!is_open)
        offer_step(scene, rest, call->last_step, format(scene, "%s %s", node->title, node->result),
                   _("Click to go to the end of this call."));
    draw_end(scene->list);
}

static void draw_tree(Scene *scene, Rect area, const CallLog *log, uint32_t latest) {
    g_autofree Tree *tree = g_new0(Tree, 1);
    tree->scene = scene;
    tree->log = log;
    tree->running = NO_NODE;
    add_path(tree, latest);
    add_calls(tree, area.width);
    place_nodes(tree, area.width);
    float top = tree->running == NO_NODE ? 0 : tree->nodes[tree->running].top_left.y,
          height = (float)(tree->levels - 1) * LEVEL_HEIGHT + NODE_HEIGHT + 2;
    Rect content = scroll_begin(
        scene, area,
        (Scrolling){PANE_CALLS, height, .focus = {top, MIN(top + LEVEL_HEIGHT + NODE_HEIGHT, height)}});
    tree->corner =
        (Position){content.x + (content.width - tree->nodes[0].width * tree->squeeze) / 2, content.y + 1};
    for (int index = tree->count; index-- > 0;) {
        const Node *node = &tree->nodes[index];
        if (!scene_shows(scene, rect_inset(box_of(tree, node), 0, -LEVEL_HEIGHT))) continue;
        if (node->hidden != NO_CALL) draw_fold(tree, node);
        draw_node(tree, index);
    }
    scroll_end(scene);
}

void calls_panel(Scene *scene, Rect area) {
    const Model *model = scene->model;
    const CallLog *log = view_calls(scene->view, model);
    uint32_t latest =
        log ? call_log_latest(log, model->phase == MODEL_ENDED ? 0 : model->current.step.thread, model->step)
            : NO_CALL;
    Rect inside = panel_begin_noted(
        scene, area, "calls", _("Calls"),
        _("The calls so far, each under its caller, with its arguments and its result. A click goes to that "
          "call."),
        log && log->first_step ? format(scene, _("since step %s"), format_count(scene, log->first_step))
                               : "");
    if (latest != NO_CALL)
        draw_tree(scene, inside, log, latest);
    else
        put_hint(scene, inside, _("The program's calls appear here."));
    draw_end(scene->list);
}
