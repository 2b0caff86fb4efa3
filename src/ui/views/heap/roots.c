/* The GC roots, under a heading for each frame and each other kind. */
#include "model/heap/roots.h"

#include "model/state/library.h"
#include "ui/panels/heap/heap.h"
#include "ui/panels/tracing/tracing.h"
#include "ui/views/heap/heap_view.h"
#include "ui/widgets/tile.h"
#include "ui/widgets/value_cell.h"

#define ROW_HEIGHT 28.0F

enum { MOST_OF_A_KIND = 120, SUMMARY_LENGTH = 24 };

static const ModelFrame *shown_frame(const Root *root) {
    return root->frame ? model_folded_base(root->thread, root->frame) : NULL;
}

static bool needs_heading(const GArray *roots, size_t index) {
    const Root *root = &g_array_index(roots, Root, index);
    return index == 0 || root[-1].kind != root->kind || shown_frame(root - 1) != shown_frame(root);
}

static void draw_heading(Scene *scene, Rect row, const Root *root) {
    const char *const texts[][2] = {
        [ROOT_SLOT] = {NULL, _("Every local variable and operand that holds a reference is a root, in every "
                               "frame of every thread. In the interpreter a slot can stay one until it is "
                               "overwritten, even when its variable is out of scope.")},
        [ROOT_STATIC] = {_("Static fields"),
                         _("A static field keeps its object alive for as long as its class stays loaded.")},
        [ROOT_VM] = {_("Held by the JVM"), _("The JVM itself holds on to some objects: string literals that "
                                             "have been used, running threads, an exception in flight.")},
        [ROOT_CARD] = {scene->model->heap.region_size ? _("Dirty cards") : _("Dirty cards (old → young)"),
                       card_table_help()},
    };
    const char *title = texts[root->kind][0];
    if (!title) {
        const char *method = keep(scene, spell_frame(root->thread, shown_frame(root)));
        title = format(scene, _("Thread %s · %s"), root->thread->name, method);
        if (measure(scene, medium(12.5F), title) > row.width) title = method;
    }
    cut_top(&row, 5);
    put_text(scene, rect_inset(row, 2, 0), ALIGN_LEFT, medium(12.5F), scene->theme->muted, title);
    scene_help(scene, row, title, texts[root->kind][1]);
}

static const char *name_of(Scene *scene, const Root *root, const ModelObject *target) {
    if (root->kind == ROOT_SLOT) return name_of_slot(scene, root);
    if (root->kind == ROOT_STATIC)
        return format(scene, "%s.%s", root->field->owner->short_name, root->field->name);
    if (root->kind == ROOT_VM) {
        const char *summary =
            target ? keep(scene, library_summary(scene->model, target, SUMMARY_LENGTH)) : NULL;
        return summary ? summary : target ? keep(scene, spell_object_type(target)) : "";
    }
    const char *holder = format_id(scene, root->place.object);
    return root->field ? format(scene, "%s.%s", holder, root->field->name)
                       : format(scene, "%s[%u]", holder, root->place.index);
}

/* Whether the step reads or writes it. The collector's steps name the object, and its referrer. */
static bool is_touched(const Scene *scene, const Root *root, const ModelObject *target) {
    const Model *model = scene->model;
    if (model->collecting.is_active && !scene_foretells(scene)) return false;
    if (model_is_at(model, EVENT_GC_ADJUST))
        return !model->current.gc_adjust.object && target && target->is_forwarded;
    if (root->kind == ROOT_VM || (root->kind == ROOT_CARD && model->collecting.is_active)) {
        bool is_move =
            model_is_at(model, EVENT_GC_MOVE) && !collection_compacts(&model->collecting.collection);
        if (!is_move && !model_is_at(model, EVENT_GC_MARK)) return false;
        ObjectId referrer = is_move ? model->current.gc_move.referrer : model->current.gc_mark.referrer;
        bool has_other_root = root->kind == ROOT_VM && scene->explanation->touched->len > 1;
        return root->target == flight_subject(scene) && referrer == root->place.object && !has_other_root;
    }
    return (root->kind != ROOT_SLOT || root->thread == scene->thread) && scene_touches(scene, root->place);
}

static bool begins_path(const Scene *scene, const Root *root) {
    const Hold *hold = shown_path(scene);
    if (root->kind != ROOT_VM) return path_begins_at(scene, root->thread, root->place);
    const Link *first = hold ? hold_link(hold, 0) : NULL;
    return first && (first->kind == LINK_JVM || first->kind == LINK_THREAD) && first->target == root->target;
}

static void draw_root(Scene *scene, Rect row, const Root *root) {
    const Theme *theme = scene->theme;
    const ModelObject *target = model_object(scene->model, root->target);
    bool is_lit = is_touched(scene, root, target);
    Key key = key_with(
        key_with(key_of("root", root->kind), root->thread ? root->thread->id : root->place.class_id),
        root->kind == ROOT_VM ? root->target
                              : (uint64_t)(root->place.depth + root->place.object) << 32 |
                                    (2 * root->place.index + (root->place.kind == LOCATION_OPERAND)));
    Rect box = rect_inset(row, 0, 1.5F), inside = rect_inset(box, 9, 0);
    draw_begin(scene->list, (Group){.key = key, .rect = row});
    draw_box(scene->list, box, is_lit ? outlined(theme->touch, 6) : bordered(theme->inset, theme->border, 6));
    take_right(scene, &inside, mono_bold(13), target ? object_tone(scene, target).ink : theme->muted,
               format_id(scene, root->target));
    const char *name = name_of(scene, root, target);
    put_text(scene, inside, ALIGN_LEFT, fitting(scene, mono(13), 11, name, inside.width), theme->text, name);
    draw_end(scene->list);
    scene_add_card(scene, box);
    if (!target) return;
    object_tooltip(scene, box, target);
    scene_on_click(scene, box, ask_action(ASK_OBJECT, target->id));
    Port port = {{rect_right(box), rect_center(box).y}, {rect_right(box) + 6, rect_center(box).y}};
    ArrowSource source = {
        .ports = {port, port}, .group = key, .is_minor = true, .target = target->id, .is_prominent = is_lit};
    source.is_on_path = begins_path(scene, root);
    g_array_append_val(scene->sources, source);
}

static size_t count_rows(const GArray *roots, size_t end) {
    size_t rows = end;
    for (size_t i = 0; i < end; i++) rows += needs_heading(roots, i);
    return rows;
}

static Span find_focus(const Scene *scene, const GArray *roots) {
    for (size_t i = 0; i < roots->len; i++) {
        const Root *root = &g_array_index(roots, Root, i);
        bool is_next = root->kind == ROOT_CARD && scene->model->collecting.is_active &&
                       scene->model->collecting.phase == GC_PHASE_CARDS && !flight_subject(scene);
        if (is_next || is_touched(scene, root, model_object(scene->model, root->target)))
            return row_span(ROW_HEIGHT, count_rows(roots, i + 1) - 1);
    }
    for (size_t i = 0; i < roots->len; i++)
        if (begins_path(scene, &g_array_index(roots, Root, i)))
            return row_span(ROW_HEIGHT, count_rows(roots, i + 1) - 1);
    return (Span){0, 0};
}

float roots_panel_height(Scene *scene) {
    g_autoptr(GArray) roots = model_roots(scene->model, MOST_OF_A_KIND);
    return PANEL_TITLE_HEIGHT + PANEL_PADDING + (float)count_rows(roots, roots->len) * ROW_HEIGHT;
}

void roots_panel(Scene *scene, Rect area) {
    Rect inside = panel_begin_noted(scene, area, "roots", _("GC roots"),
                                    _("The references from which a collection starts. What no chain of "
                                      "references leads to from one of them is garbage."),
                                    "");
    g_autoptr(GArray) roots = model_roots(scene->model, MOST_OF_A_KIND);
    if (roots->len == 0)
        put_hint(scene, inside, _("Variables and static fields that hold an object appear here."));
    Rect rest = scroll_begin(scene, inside,
                             (Scrolling){PANE_ROOTS, (float)count_rows(roots, roots->len) * ROW_HEIGHT,
                                         ROW_HEIGHT, find_focus(scene, roots), 0});
    for (size_t i = 0; i < roots->len; i++) {
        const Root *root = &g_array_index(roots, Root, i);
        Rect heading = cut_top(&rest, needs_heading(roots, i) ? ROW_HEIGHT : 0),
             row = cut_top(&rest, ROW_HEIGHT);
        if (scene_shows(scene, heading)) draw_heading(scene, heading, root);
        if (scene_shows(scene, row)) draw_root(scene, row, root);
    }
    scroll_end(scene);
    draw_end(scene->list);
}
