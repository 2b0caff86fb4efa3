/* The class loaders, each with its classes. */
#include "ui/panels/panels.h"
#include "ui/views/classes/classes_view.h"

#define LOADER_TITLE_HEIGHT 32.0F

typedef struct {
    const ModelLoader *loader;
    const ModelClass *open_class;
    const ClassRequest *request; /* if this loader has it now */
    bool is_brief;               /* only its title */
    bool has_asked;              /* the request has passed through it, and waits for its parent */
    bool has_missed;             /* the request has been to it in vain */
    size_t most_rows;            /* of classes */
} LoaderLook;

/* ---- One loader ---- */

/* One class loader in the tree, with its share of metaspace and the classes that it has defined. */

#define PADDING 10.0F
#define BAR_HEIGHT 12.0F
#define CHIP_HEIGHT 23.0F
#define CHIP_GAP 4.0F
#define CHIP_FONT mono(13)
#define FOOT_HEIGHT 5.0F

static Key key_of_loader(const ModelLoader *loader) {
    return key_of("loader", loader->id);
}

/* ---- Its classes ---- */

typedef struct {
    const ModelClass *class;
    float x, width;
    size_t row;
} Chip;

/* The chips of all its classes, and the rows of them that are shown: those up to the open class. */
typedef struct {
    GArray *chips;
    size_t first_row, row_count;
    bool has_fold_row;
} Flow;

static Flow flow_classes(Scene *scene, LoaderLook look, float width) {
    Flow flow = {.chips = g_array_new(false, false, sizeof(Chip))};
    const GPtrArray *classes = look.loader->classes;
    Chip chip = {0};
    size_t open_row = 0;
    for (size_t i = 0; !look.is_brief && i < classes->len; i++) {
        chip.class = classes->pdata[i];
        if (chip.class->element) continue;
        chip.width = MIN(width, ceilf(measure(scene, CHIP_FONT, chip.class->short_name)) + 14);
        if (chip.x + chip.width > width) {
            chip.x = 0;
            chip.row++;
        }
        if (chip.class == look.open_class) open_row = chip.row;
        g_array_append_val(flow.chips, chip);
        chip.x += chip.width + CHIP_GAP;
    }
    flow.row_count = flow.chips->len ? chip.row + 1 : 0;
    flow.has_fold_row = flow.row_count > look.most_rows + 1;
    if (flow.has_fold_row && !view_is_unfolded(scene->view, key_of_loader(look.loader))) {
        flow.first_row = MIN(open_row - open_row % look.most_rows, flow.row_count - look.most_rows);
        flow.row_count = look.most_rows;
    }
    return flow;
}

static const char *help_on_state(ClassState state) {
    static const char *const texts[] = {
        N_("It is loaded, but not linked or initialized yet. Click to open it."),
        N_("It is loaded and linked, but not initialized yet. Click to open it."),
        N_("Its static initializer is running. Click to open it."),
        N_("It is initialized, and ready for use. Click to open it."),
        N_("Its static initializer has thrown, so it can never be used. Click to open it.")};
    return _(texts[state]);
}

static void draw_chip(Scene *scene, Rect rect, const ModelClass *class, bool is_open) {
    const Theme *theme = scene->theme;
    Location place = {.kind = LOCATION_CLASS, .class_id = class->id};
    Color ink = class->state == CLASS_FAILED                  ? theme->error.ink
                : scene_touches(scene, place)                 ? theme->touch.ink
                : loader_is_unreachable(scene, class->loader) ? theme->garbage.ink
                                                              : theme->metaspace.ink;
    bool is_ready = class->state >= CLASS_INITIALIZING;
    draw_begin(scene->list, (Group){.key = location_key(scene, place), .rect = rect, .entrance = {0, -10}});
    draw_box(
        scene->list, rect,
        is_open ? filled(ink, 6)
                : bordered(is_ready ? theme->panel : (Color){0}, color_fade(ink, is_ready ? 0.7F : 0.3F), 6));
    put_text(scene, rect_inset(rect, 4, 0), ALIGN_CENTER, CHIP_FONT,
             is_open    ? theme->on_accent
             : is_ready ? theme->text
                        : theme->muted,
             class->short_name);
    draw_end(scene->list);
    scene_help(scene, rect, class->name, help_on_state(class->state));
    scene_on_click(scene, rect, open_class(class));
}

static void draw_classes(Scene *scene, LoaderLook look, Rect area) {
    Flow flow = flow_classes(scene, look, area.width);
    size_t hidden = flow.chips->len;
    for (size_t i = 0; i < flow.chips->len; i++) {
        Chip chip = g_array_index(flow.chips, Chip, i);
        if (chip.row < flow.first_row || chip.row >= flow.first_row + flow.row_count) continue;
        Rect row = row_at(area, CHIP_HEIGHT + CHIP_GAP, chip.row - flow.first_row);
        Rect rect = {row.x + chip.x, row.y, chip.width, CHIP_HEIGHT};
        if (scene_shows(scene, rect)) draw_chip(scene, rect, chip.class, chip.class == look.open_class);
        hidden--;
    }
    g_array_unref(flow.chips);
    if (!flow.has_fold_row) return;
    Rect row = row_at(area, CHIP_HEIGHT + CHIP_GAP, flow.row_count);
    put_text(scene, row, ALIGN_LEFT, medium(13), scene->theme->accent.ink,
             hidden ? format(scene, ngettext("%s more class", "%s more classes", hidden),
                             format_count(scene, hidden))
                    : _("Show fewer"));
    scene_on_click(scene, row, (Action){.kind = ACTION_UNFOLD, .subject = key_of_loader(look.loader)});
}

/* ---- The box ---- */

/* It is one thing that moves from loader to loader. */
static void take_request(Scene *scene, Rect *row, const ClassRequest *request) {
    static const char *const patterns[] = {[REQUEST_ASKED] = N_("%s?"),
                                           [REQUEST_MISSED] = N_("no %s"),
                                           [REQUEST_SEARCHING] = N_("seeks %s"),
                                           [REQUEST_FOUND] = N_("has %s")};
    const char *text =
        format(scene, _(patterns[request->state]), keep(scene, model_short_name(request->name)));
    Rect pill =
        rect_inset(cut_right(row, MIN(measure(scene, bold(13), text) + 17, row->width * 0.55F)), 0, 4.5F);
    cut_right(row, 2);
    pill.x += 5;
    draw_begin(scene->list, (Group){.key = key_of("request", 0), .rect = pill, .layer = LAYER_RAISED});
    draw_box(scene->list, pill, filled(scene->theme->touch.ink, pill.height / 2));
    put_text(scene, rect_inset(pill, 6, 0), ALIGN_CENTER, bold(13), scene->theme->on_accent, text);
    draw_end(scene->list);
    scene_help(scene, pill, format(scene, _("A request for %s"), request->name),
               _("It goes up from parent to parent, and then down again until a loader finds the class. But "
                 "if the package belongs to one of the JDK's modules, a built-in loader hands it straight to "
                 "that module's loader."));
}

static void take_note(Scene *scene, Rect *row, LoaderLook look, float title_width) {
    const ModelLoader *loader = look.loader;
    const char *size = format_size(scene, loader->metaspace_used), *note = size, *longer = NULL;
    size_t count = loader->classes->len;
    bool is_active = look.has_missed || look.has_asked || loader_is_unloading(scene->model, loader);
    if (look.has_missed) {
        note = _("not found");
    } else if (look.has_asked) {
        note = _("waits");
    } else if (loader_is_unloading(scene->model, loader)) {
        note = format(scene, _("frees %s"), size);
    } else if (loader->kind < LOADER_APP || !count) {
        note = count ? format(scene, ngettext("%s class", "%s classes", count), format_count(scene, count))
                     : _("no classes");
        if (loader->metaspace_used) longer = format(scene, "%s · %s", note, size);
    } else if (loader_is_unreachable(scene, loader)) {
        longer = format(scene, _("unreachable · %s"), size);
    }
    if (measure(scene, sans(13), note) + MIN(title_width, 70) > row->width) return;
    if (longer && measure(scene, sans(13), longer) + title_width + 8 <= row->width) note = longer;
    take_right(scene, row, is_active ? medium(13) : sans(13),
               is_active ? scene->theme->touch.ink : scene->theme->muted, note);
}

static void draw_title(Scene *scene, LoaderLook look, Rect row, Color ink) {
    static const char *const names[] = {N_("Bootstrap"), N_("Platform"), N_("Application")};
    const ModelLoader *loader = look.loader;
    const char *full = keep(scene, spell_loader(loader));
    const char *title = loader->kind == LOADER_CUSTOM ? full : _(names[loader->kind]);
    scene_help(scene, row, full, loader_help(loader->kind));
    if (look.request)
        take_request(scene, &row, look.request);
    else
        take_note(scene, &row, look, measure(scene, bold(14), title));
    put_fitted(scene, row, ALIGN_LEFT, bold(14), 11, ink, title);
}

static void draw_share(Scene *scene, Rect row, const ModelLoader *loader, Color ink) {
    uint64_t all = scene->model->metaspace.used;
    Rect bar = {row.x, row.y, row.width, 6};
    scene_help(scene, row,
               format(scene, _("%s of the %s of metaspace in use"),
                      format_size(scene, loader->metaspace_used), format_size(scene, all)),
               _("Each loader has a part of metaspace to itself. No ordinary class is freed alone: a full "
                 "collection or G1's Remark frees the whole part, once nothing leads to the loader, its "
                 "classes or their instances."));
    draw_usage_bar(scene, bar, (Usage){loader->metaspace_used, all}, ink, scene->theme->panel);
}

static bool has_body(LoaderLook look) {
    return !look.is_brief && look.loader->classes->len > 0;
}

static float loader_box_height(Scene *scene, LoaderLook look, float width) {
    if (!has_body(look)) return LOADER_TITLE_HEIGHT;
    Flow flow = flow_classes(scene, look, width - 2 * PADDING);
    g_array_unref(flow.chips);
    return LOADER_TITLE_HEIGHT + BAR_HEIGHT +
           (float)(flow.row_count + flow.has_fold_row) * (CHIP_HEIGHT + CHIP_GAP) + FOOT_HEIGHT;
}

static void draw_loader_box(Scene *scene, LoaderLook look, Rect rect) {
    const Theme *theme = scene->theme;
    const ModelLoader *loader = look.loader;
    bool is_dead = loader_is_unreachable(scene, loader);
    Tone tone = is_dead ? theme->garbage : theme->metaspace;
    Style style = is_dead ? dashed(tone.wash, tone.ink, 8) : filled(tone.wash, 8);
    if (look.request || loader_is_unloading(scene->model, loader)) {
        style.stroke = theme->touch.ink;
        style.stroke_width = 1.6F;
    }
    draw_begin(scene->list, (Group){.key = key_of_loader(loader), .rect = rect, .entrance = {24, 0}});
    draw_box(scene->list, rect, style);
    Rect rest = rect_inset(rect, PADDING, 0), title = cut_top(&rest, LOADER_TITLE_HEIGHT);
    if (loader->kind == LOADER_CUSTOM && loader->classes->len)
        scene_on_click(scene, title, open_class(loader->classes->pdata[0]));
    draw_title(scene, look, title, tone.ink);
    if (has_body(look)) {
        draw_share(scene, cut_top(&rest, BAR_HEIGHT), loader, tone.ink);
        draw_classes(scene, look, rest);
    }
    draw_end(scene->list);
}

/* ---- The tree ---- */

/* The loaders as a tree with the bootstrap loader on top. An only child stands straight below its parent, and
 * siblings are indented. The links that a request has taken light up, and point the way that it goes. */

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
    const ModelClass *class; /* that is open */
    const ClassRequest *request;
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
    const ClassRequest *request = tree->request;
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
    if (model_is_at(model, EVENT_GC_UNLOAD)) return model_loader(model, model->current.gc_unload.loader);
    if (tree->request->name && !model_class(model, tree->scene->view->opened_class))
        return tree->request->holder;
    return tree->class ? tree->class->loader : NULL;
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
        node->look.open_class = tree->class;
        if (loader == tree->request->holder) node->look.request = tree->request;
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
        node->rect = (Rect){x, y, width - x, loader_box_height(tree->scene, node->look, width - x)};
        tree->height = rect_bottom(node->rect);
    }
}

static Rect within(Rect content, Rect rect) {
    return (Rect){content.x + rect.x, content.y + rect.y, rect.width, rect.height};
}

typedef enum { WAY_NONE, WAY_UP, WAY_DOWN } Way;

/* How the request crosses the link from a loader to its parent. */
static Way way_above(const Tree *tree, const Node *node) {
    const ClassRequest *request = tree->request;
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
        if (scene_shows(scene, rect)) draw_loader_box(scene, node->look, rect);
    }
    scroll_end(scene);
}

void loaders_panel(Scene *scene, Rect area) {
    const ModelMetaspace *metaspace = &scene->model->metaspace;
    const char *used = format_size(scene, metaspace->used);
    Rect inside = panel_begin_noted(
        scene, area, "loaders", _("Class loaders"),
        _("Each loader but the top one has a parent, which it usually asks first. A class is known by its "
          "name together with the loader that defined it. Of the JDK's classes only those made at run time "
          "count towards metaspace here: HotSpot maps the common ones from a shared archive."),
        area.width >= 290 ? format(scene, _("%s of metaspace"), used) : used);
    g_autofree Node *nodes = g_new0(Node, metaspace->loaders->len + 1);
    g_auto(ClassRequest) request = class_request_find(scene->model);
    Tree tree = {scene, topic_class(scene), &request, nodes, metaspace->loaders->len, 0};
    link_nodes(&tree);
    mark_request(&tree);
    choose_detail(&tree, inside.height);
    place_nodes(&tree, inside.width);
    if (tree.height > 0)
        draw_tree(&tree, inside);
    else
        put_hint(scene, inside, _("The loaders appear here, each with its classes."));
    draw_end(scene->list);
}
