#include "ui/panels/lines/lines.h"
#include "ui/views/objects/diagram.h"
#include "ui/views/objects/objects_view.h"

#define MARGIN 18.0F
#define BUTTON_HEIGHT 24.0F
#define FOLLOWING_STEP                                                                  \
    0.4F /* of the panel; the camera moves by whole steps, so most lines leave it alone \
          */

/* ---- The diagram ---- */

static void diagram_build(Diagram *diagram, Scene *scene, DiagramState state, GArray *held, Rect page) {
    const Line *line = scene_line(scene);
    *diagram = (Diagram){scene,
                         scene->model,
                         state,
                         line ? line->changes : NULL,
                         line ? line->reads : NULL,
                         .figures = g_ptr_array_new(),
                         .by_id = g_hash_table_new(NULL, NULL),
                         .grids = g_hash_table_new(NULL, NULL),
                         .held = held ? g_array_ref(held) : model_held_references(scene->model),
                         .indexes = g_array_new(false, false, sizeof(IndexVariable)),
                         .rewirings = g_array_new(false, false, sizeof(Rewiring)),
                         .arrows = g_array_new(false, false, sizeof(Arrow)),
                         .labels = g_array_new(false, false, sizeof(Label)),
                         .families = g_ptr_array_new(),
                         .layout = {.page_width = page.width, .page_height = page.height}};
    diagram_explore(diagram);
    diagram_find_families(diagram);
    diagram_find_tables(diagram);
    diagram_find_rewirings(diagram);
    diagram_find_roles(diagram);
    diagram_steady(diagram);
    diagram_fold(diagram);
    diagram_lay_out(diagram);
    diagram_label(diagram);
}

static void diagram_clear(Diagram *diagram) {
    GArray *arrays[] = {diagram->held, diagram->indexes, diagram->rewirings, diagram->arrows,
                        diagram->labels};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) g_array_unref(arrays[i]);
    g_ptr_array_unref(diagram->figures);
    g_ptr_array_unref(diagram->families);
    g_hash_table_unref(diagram->by_id);
    g_hash_table_unref(diagram->grids);
    arena_clear(&diagram->arena);
}

/* ---- The camera ---- */

/* What the line has written, or else the last marker or tag of the current frame. */
static Rect find_action(const Diagram *diagram) {
    FOR_EACH_FIGURE(figure, diagram) {
        FOR_EACH_ENTRY(entry, figure) {
            if (figure->place && entry_is_written(diagram, entry)) return figure_rect(figure, entry->rect);
        }
    }
    for (size_t i = diagram->labels->len; i-- > 0;) {
        const Label *label = &g_array_index(diagram->labels, Label, i);
        if (label->kind == LABEL_TAG || label->kind == LABEL_MARKER) return label->rect;
    }
    return (Rect){0};
}

static float following_offset(float action, float size, float room) {
    float step = MAX(room * FOLLOWING_STEP, 1);
    return clamp(ceilf((action - room * 0.8F) / step) * step, 0, MAX(0, size - room));
}

static Camera following_camera(const Diagram *diagram, Rect page) {
    const Layout *layout = &diagram->layout;
    /* A dump has no action to follow, and what is too long for the panel anyway may as well fill its width.
     */
    if (model_is_dump(diagram->model) && layout->height * layout->scale > page.height)
        return (Camera){MAX(layout->scale, MIN(page.width / layout->width, 1)), {MARGIN, MARGIN / 3}};
    Position action = position_scale(rect_center(find_action(diagram)), layout->scale);
    return (Camera){layout->scale,
                    {MARGIN - following_offset(action.x, layout->width * layout->scale - MARGIN, page.width),
                     MARGIN / 3 - following_offset(action.y, layout->height * layout->scale, page.height)}};
}

/* Thin bars along the edges say how much lies out of sight. */
static void draw_extent(Scene *scene, const Viewport *viewport) {
    Rect area = viewport->area;
    Rect all = rect_moved(rect_scale((Rect){0, 0, viewport->width, viewport->height}, viewport->camera.scale),
                          viewport->camera.origin);
    Rect whole = rect_union(all, (Rect){0, 0, area.width, area.height});
    Style style = filled(color_fade(scene->theme->muted, 0.45F), 2);
    float across = area.width / whole.width, down = area.height / whole.height;
    draw_begin(scene->list, (Group){.key = key_of("extent", 0), .rect = area, .layer = LAYER_ARROWS});
    if (across < 0.98F)
        draw_box(scene->list,
                 (Rect){area.x - whole.x * across, rect_bottom(area) - 6, area.width * across, 4}, style);
    if (down < 0.98F)
        draw_box(scene->list, (Rect){rect_right(area) - 6, area.y - whole.y * down, 4, area.height * down},
                 style);
    draw_end(scene->list);
}

/* ---- The panel ---- */

static void take_button(Scene *scene, Rect *row, ActionKind kind, bool is_on) {
    const char *label = _(action_info(kind)->label);
    float width = MAX(measure(scene, medium(12.5F), label) + 18, BUTTON_HEIGHT + 2);
    if (width > row->width) return;
    button(scene, rect_around(rect_center(cut_right(row, width)), width, BUTTON_HEIGHT), label,
           is_on ? BUTTON_CHOSEN : BUTTON_PLAIN, (Action){.kind = kind});
    cut_right(row, 4);
}

static void draw_header(Scene *scene, Rect row, DiagramState state) {
    const View *view = scene->view;
    if (!view->slide && (scene_has_buttons(scene) || view->pointer.is_present || view->hides_header)) {
        take_button(scene, &row, ACTION_NEARER, false);
        take_button(scene, &row, ACTION_FURTHER, false);
        take_button(scene, &row, ACTION_FIT, !state.is_held);
        cut_right(&row, 8);
        take_button(scene, &row, ACTION_SHOW_ALL, state.shows_all);
        take_button(scene, &row, ACTION_SHARING, state.shows_sharing);
        take_button(scene, &row, ACTION_INSIDES, state.shows_insides);
        cut_right(&row, 8);
    }
    const char *note = _("colour is the space that holds them");
    if (!model_is_dump(scene->model) && measure(scene, sans(13), note) <= row.width)
        put_note(scene, row, sans(13), scene->theme->muted, note);
}

/* It starts from what is `held` or, with NULL, from the program's variables. */
static void fill_panel(Scene *scene, Panel panel, DiagramState state, GArray *held) {
    draw_header(scene, panel.header, state);
    Rect inside = rect_inset(panel.inside, 2 - PANEL_PADDING, 0), outer_clip = scene->list->clip;
    inside.height += PANEL_PADDING - 3;
    Rect page = rect_inset(inside, MARGIN, MARGIN / 2);

    Diagram diagram;
    diagram_build(&diagram, scene, state, held, page);
    Viewport viewport = {
        inside, state.is_held && !scene->view->slide ? state.camera : following_camera(&diagram, page),
        diagram.layout.width, diagram.layout.height};
    scene->list->clip = rect_intersect(inside, outer_clip);
    scene_on_click(scene, inside, ask_action(held ? ASK_NOTHING : ASK_OBJECT, 0));
    if (diagram.layout.node_count) {
        diagram_draw(&diagram, &viewport);
        draw_extent(scene, &viewport);
        scene->picture->viewport = viewport;
    } else {
        put_hint(scene, inside, _("Objects and arrays appear here while a variable leads to them."));
    }
    scene->list->clip = outer_clip;
    diagram_clear(&diagram);
    draw_end(scene->list);
}

static void draw_panel(Scene *scene, Rect area, const char *name, DiagramState state) {
    const char *help = _("The objects that the program's variables lead to, laid out by their "
                         "references. Eden's are green, a survivor "
                         "space's amber and Old's blue. Drag to pan, and turn the wheel to zoom.");
    fill_panel(scene, panel_begin(scene, area, name, _("Objects"), help), state, NULL);
}

void dumped_objects_panel(Scene *scene, Rect area, GArray *held) {
    const char *help = _("The selected object and what it leads to, laid out by their references. Drag to "
                         "pan, and turn the wheel to zoom.");
    fill_panel(scene, panel_begin(scene, area, NULL, _("Objects"), help), scene->view->diagram, held);
}

void objects_panel(Scene *scene, Rect area) {
    draw_panel(scene, area, "objects", scene->view->diagram);
}

void insides_panel(Scene *scene, Rect area) {
    DiagramState state = scene->view->diagram;
    state.shows_insides = true;
    draw_panel(scene, area, "insides", state);
}

void sharing_panel(Scene *scene, Rect area) {
    DiagramState state = scene->view->diagram;
    state.shows_sharing = true;
    draw_panel(scene, area, "sharing", state);
}
