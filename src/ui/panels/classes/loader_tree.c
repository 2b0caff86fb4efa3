/* The loaders as a tree with the bootstrap loader on top. An only child stands straight below its parent, and
 * siblings are indented. The links that a request has taken light up, and point the way that it goes. */
#include "ui/panels/classes/classes.h"
#include "ui/panels/classes/loader_box.h"
#include "ui/panels/landmarks.h"

#define LINK_HEIGHT 24.0F
#define LINK_INSET 40.0F
#define SIBLING_GAP 7.0F
#define INDENT 22.0F

enum { MOST_IN_FULL = 4 };

typedef struct {
    LoaderLook look; /* its loader is NULL if there is none of this id */
    LoaderId parent, first_child, next_sibling;
    bool has_siblings;
    Rect rect; /* within the content */
} Node;

typedef struct {
    Scene *scene;
    const Topic *topic;
    Node *nodes; /* by id. Number 0 stands above the root. */
    size_t count;
    float height;
} Tree;

static Node *parent_of(const Tree *tree, const Node *node) {
    return &tree->nodes[node->parent];
}

static void link_nodes(Tree *tree) {
    for (LoaderId id = 0; id < tree->count; id++)
        tree->nodes[id].look.loader = model_loader(tree->scene->model, id);
    for (LoaderId id = (LoaderId)tree->count; id-- > 0;) {
        Node *node = &tree->nodes[id];
        if (!node->look.loader) continue;
        if (model_loader(tree->scene->model, node->look.loader->parent))
            node->parent = node->look.loader->parent;
        Node *parent = parent_of(tree, node);
        node->next_sibling = parent->first_child;
        parent->first_child = id;
        if (node->next_sibling) node->has_siblings = tree->nodes[node->next_sibling].has_siblings = true;
    }
}

static void mark_request(Tree *tree) {
    const ClassRequest *request = &tree->topic->request;
    if (!request->name) return;
    for (const GSList *passer = request->passers; passer; passer = passer->next)
        tree->nodes[((const ModelLoader *)passer->data)->id].look.has_asked = true;
    for (Node *node = parent_of(tree, &tree->nodes[request->holder->id]);
         request->have_parents_missed && node != tree->nodes; node = parent_of(tree, node))
        node->look.has_missed = true;
}

/* The loader that must be in sight. */
static const ModelLoader *loader_of_interest(const Tree *tree) {
    const Model *model = tree->scene->model;
    const Topic *topic = tree->topic;
    if (model_is_at(model, EVENT_GC_UNLOAD)) return model_loader(model, model->current.gc_unload.loader);
    if (topic->request.name && !model_class(model, tree->scene->view->opened_class))
        return topic->request.holder;
    return topic->class ? topic->class->loader : NULL;
}

/* Of many loaders only those that matter now show their classes. */
static void choose_detail(Tree *tree, float height) {
    const ModelLoader *interesting = loader_of_interest(tree);
    size_t with_classes = 0;
    for (Node *node = tree->nodes; node < tree->nodes + tree->count; node++)
        with_classes += node->look.loader && node->look.loader->kind >= LOADER_APP;
    for (Node *node = tree->nodes; node < tree->nodes + tree->count; node++) {
        const ModelLoader *loader = node->look.loader;
        if (!loader) continue;
        bool is_needed = loader == interesting || loader->kind == LOADER_APP;
        node->look.is_brief = loader->kind < LOADER_APP || (with_classes > MOST_IN_FULL && !is_needed);
        node->look.most_rows = with_classes > 1 ? 2 : (size_t)MAX(2, (height - 200) / 27);
    }
}

/* Parents before children, without recursion: a chain of loaders can be of any length. */
static Node *next_in_order(const Tree *tree, Node *node) {
    if (node->first_child) return &tree->nodes[node->first_child];
    while (node != tree->nodes && !node->next_sibling) node = parent_of(tree, node);
    return node->next_sibling ? &tree->nodes[node->next_sibling] : NULL;
}

static void place_nodes(Tree *tree, float width) {
    for (Node *node = next_in_order(tree, tree->nodes); node; node = next_in_order(tree, node)) {
        const Node *parent = parent_of(tree, node);
        float x = MIN(parent->rect.x + (node->has_siblings ? INDENT : 0),
                      MAX(1, floorf(width / 5 / INDENT)) * INDENT);
        float y = parent == tree->nodes && tree->height == 0
                      ? 1
                      : tree->height + (node->has_siblings ? SIBLING_GAP : LINK_HEIGHT);
        if (node->has_siblings && &tree->nodes[parent->first_child] == node) y += SIBLING_GAP;
        node->rect =
            (Rect){x, y, width - x, loader_box_height(tree->scene, tree->topic, node->look, width - x)};
        tree->height = rect_bottom(node->rect);
    }
}

static Rect within(Rect content, Rect rect) {
    return (Rect){content.x + rect.x, content.y + rect.y, rect.width, rect.height};
}

typedef enum { WAY_NONE, WAY_UP, WAY_DOWN } Way;

/* How the request crosses the link from a loader to its parent. */
static Way way_above(const Tree *tree, const Node *node) {
    const ClassRequest *request = &tree->topic->request;
    const Node *parent = parent_of(tree, node);
    bool is_turning = parent->look.loader == request->holder && request->state != REQUEST_ASKED &&
                      request->state != REQUEST_SEARCHING;
    bool is_parent_asked = parent->look.has_asked || parent->look.loader == request->holder;
    if (node->look.has_asked && is_parent_asked) return is_turning ? WAY_DOWN : WAY_UP;
    bool is_on_path = node->look.has_missed || node->look.loader == request->holder;
    return is_on_path && parent->look.has_missed ? WAY_DOWN : WAY_NONE;
}

/* From the child to its parent, cut off just outside what is in sight. Returns how many points it has. */
static size_t route_link(Rect child, Rect parent, bool has_siblings, Rect sight, Position points[4]) {
    float top = sight.y - LINK_HEIGHT,
          y = MIN(child.y + LOADER_TITLE_HEIGHT / 2, rect_bottom(sight) + LINK_HEIGHT);
    float below_parent = MAX(rect_bottom(parent) + 2, top), gutter = child.x - INDENT / 2 - 2;
    if (!has_siblings) {
        points[0] = (Position){child.x + LINK_INSET, child.y - 2};
        points[1] = (Position){child.x + LINK_INSET, below_parent};
        return 2;
    }
    points[0] = (Position){child.x - 2, y};
    points[1] = (Position){gutter, y};
    points[2] = (Position){gutter, below_parent};
    if (child.x > parent.x) return 3;
    points[2].y = MAX(rect_bottom(parent) - 7, top); /* there was no room left to indent the child */
    points[3] = (Position){parent.x - 2, points[2].y};
    return 4;
}

/* At rest a link points to the parent, as the loader's field does. */
static void draw_link(const Tree *tree, Rect content, const Node *node, Way way) {
    Scene *scene = tree->scene;
    const Theme *theme = scene->theme;
    Rect child = within(content, node->rect), parent = within(content, parent_of(tree, node)->rect);
    Rect sight = scene->list->clip;
    if (rect_bottom(parent) > rect_bottom(sight) || child.y + LOADER_TITLE_HEIGHT < sight.y) return;
    Position up[4], down[4];
    size_t count = route_link(child, parent, node->has_siblings, sight, up);
    for (size_t i = 0; i < count; i++) down[i] = up[count - 1 - i];
    Style style = {.stroke = way ? theme->touch.ink : color_mix(theme->metaspace.ink, theme->panel, 0.35F),
                   .stroke_width = way ? 2 : 1.4F};
    Key key = key_with(key_of("link", (uint64_t)(node - tree->nodes)), way);
    draw_begin(scene->list, (Group){.key = key, .rect = child});
    draw_arrow(scene->list, way == WAY_DOWN ? down : up, count, style, key);
    draw_end(scene->list);
    if (node->has_siblings) return;

    static const char *const labels[] = {N_("parent"), N_("asks"), N_("answers")};
    Rect label = {up[0].x + 12, child.y - LINK_HEIGHT, MIN(70, child.width - LINK_INSET - 12), LINK_HEIGHT};
    scene_help(scene, label, _("Parent"),
               _("The loader that this one usually asks first. It is a field, and not a superclass."));
    put_text(scene, label, ALIGN_LEFT, sans(12), way ? theme->touch.ink : theme->muted, _(labels[way]));
}

static void draw_tree(Tree *tree, Rect area) {
    Scene *scene = tree->scene;
    const ModelLoader *interesting = loader_of_interest(tree);
    Rect focus = interesting ? tree->nodes[interesting->id].rect : (Rect){0};
    Rect content = scroll_begin(
        scene, area,
        (Scrolling){
            PANE_LOADERS, tree->height + 1, 0, {MAX(0, focus.y - LINK_HEIGHT), rect_bottom(focus) + 1}, 0});
    for (int is_lit = 0; is_lit <= 1; is_lit++) { /* the lit ones last, since siblings share a line */
        for (Node *node = next_in_order(tree, tree->nodes); node; node = next_in_order(tree, node)) {
            Way way = way_above(tree, node);
            if (parent_of(tree, node) != tree->nodes && (way != WAY_NONE) == is_lit)
                draw_link(tree, content, node, way);
        }
    }
    for (Node *node = next_in_order(tree, tree->nodes); node; node = next_in_order(tree, node)) {
        Rect rect = within(content, node->rect);
        if (scene_shows(scene, rect)) draw_loader_box(scene, tree->topic, node->look, rect);
    }
    scroll_end(scene);
}

void loaders_panel(Scene *scene, const Topic *topic, Rect area) {
    const ModelMetaspace *metaspace = &scene->model->metaspace;
    const char *used = keep(scene, spell_size(metaspace->used));
    Rect inside = panel_begin_noted(
        scene, area, _("Class loaders"),
        _("Each loader but the top one has a parent, which it usually asks first. A class is known by its "
          "name together with the loader that defined it. Of the JDK's classes only those made at run time "
          "count towards metaspace here: HotSpot maps the common ones from a shared archive."),
        area.width >= 290 ? format(scene, _("%s of metaspace"), used) : used);
    name_panel(scene, "loaders");
    g_autofree Node *nodes = g_new0(Node, metaspace->loaders->len + 1);
    Tree tree = {scene, topic, nodes, metaspace->loaders->len, 0};
    link_nodes(&tree);
    mark_request(&tree);
    choose_detail(&tree, inside.height);
    place_nodes(&tree, inside.width);
    if (tree.height > 0) {
        draw_tree(&tree, inside);
    } else {
        put_hint(scene, inside, _("The loaders appear here, each with its classes."));
    }
    draw_end(scene->list);
}
