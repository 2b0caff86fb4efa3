/* What a collector has yet to do, as a row of chips. One glides along as those before it are taken. */
#include "model/explain/collector.h"
#include "ui/panels/tracing/tracing.h"
#include "ui/widgets/rows.h"
#include "ui/widgets/tricolour.h"
#include "ui/widgets/value_cell.h"

enum { MOST_CHIPS = 32 };

typedef struct {
    const char *label, *help;
    GreyObjects listed;
} Work;

static void work_clear(Work *work) {
    grey_objects_clear(&work->listed);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Work, work_clear)

/* ---- What there is to do ---- */

static GreyObjects list_those(const Model *model, SpaceRole role, bool (*is_it)(const ModelObject *object)) {
    const GPtrArray *objects = model_space_with(&model->heap, role)->objects;
    GreyObjects listed = {g_ptr_array_new(), 0};
    for (guint i = 0; i < objects->len; i++)
        if (is_it(objects->pdata[i]) && listed.count++ < MOST_CHIPS)
            g_ptr_array_add(listed.objects, objects->pdata[i]);
    return listed;
}

static bool is_queued(const ModelObject *object) {
    return object->is_queued;
}

static bool is_uncounted(const ModelObject *object) {
    return !object->reference_count && !object->is_freed;
}

static Work main_work(const Scene *scene) {
    const Model *model = scene->model;
    if (collector_texts(model)->counts_references && !model_has_colours(model))
        return (Work){_("to be freed"),
                      _("The objects whose count is 0. Each is freed before the program goes on."),
                      list_those(model, model_is_freeing(model) ? ROLE_WHOLE : ROLE_RUNTIME, is_uncounted)};
    GreyObjects grey = model_grey_objects(model, MOST_CHIPS);
    if (model_has_colours(model) && !model_pause_has_colours(model))
        return (Work){_("grey objects"), tricolour_help(scene, COLOUR_GREY), grey};
    return (Work){_("work list"),
                  model->collecting.work.order == WORK_QUEUE
                      ? _("The grey objects, as a queue: the oldest is scanned first, so tracing goes "
                          "breadth first. It ends when none is left.")
                  : model->collecting.work.order == WORK_STACK
                      ? _("The grey objects, as a stack: the newest are scanned first, so tracing goes depth "
                          "first. It ends when none is left.")
                      : tricolour_help(scene, COLOUR_GREY),
                  grey};
}

static Work queued_work(const Scene *scene) {
    return (Work){
        _("SATB queue"),
        _("Before the program overwrites a reference, the write barrier puts its old target here. So "
          "all that was reachable in the snapshot at the beginning (SATB) gets marked."),
        list_those(scene->model, ROLE_OLD, is_queued)};
}

/* ---- Drawing ---- */

/* The one whose reference is being followed has a ring. */
static void draw_chip(Scene *scene, Rect rect, const ModelObject *object) {
    bool is_grey = model_colour(scene->model, object) == COLOUR_GREY;
    bool is_scanned = scene_foretells(scene) && model_followed(scene->model).holder == object->id;
    Tone tone = is_grey ? tricolour_tone(scene, COLOUR_GREY, object->space) : scene->theme->touch;
    Style style = bordered(tone.wash, is_grey && !is_scanned ? tone.wash : scene->theme->touch.ink, 7);
    if (is_scanned) style.stroke_width = 2;
    draw_begin(scene->list,
               (Group){.key = key_of("work chip", object->id), .rect = rect, .entrance = {0, -14}});
    draw_box(scene->list, rect, style);
    put_text(scene, rect, ALIGN_CENTER, mono_bold(13), tone.ink, format_id(scene, object->id));
    draw_end(scene->list);
    object_tooltip(scene, rect, object);
    scene_on_click(scene, rect, ask_action(ASK_OBJECT, object->id));
}

static void draw_chips(Scene *scene, Rect row, const GreyObjects *listed) {
    uint64_t shown = 0;
    for (; shown < listed->objects->len; shown++) {
        const ModelObject *object = listed->objects->pdata[shown];
        float width = MAX(measure(scene, mono_bold(13), format_id(scene, object->id)) + 14, 38);
        if (width + (shown + 1 < listed->count ? 44.0F : 0) > row.width) break;
        draw_chip(scene, rect_inset(cut_left(&row, width), 0, MAX((row.height - 26) / 2, 1)), object);
        cut_left(&row, 4);
    }
    if (listed->count == 0)
        put_text(scene, row, ALIGN_LEFT, sans(13), scene->theme->comment, _("none"));
    else if (shown < listed->count)
        put_fitted(scene, row, ALIGN_LEFT, medium(12.5F), 10, scene->theme->muted,
                   format(scene, "+%s", format_count(scene, listed->count - shown)));
}

static void take_label(Scene *scene, Rect *row, float width, const Work *work) {
    Rect rect = cut_left(row, width);
    put_fitted(scene, rect_inset(rect, 2, 0), ALIGN_LEFT, sans(13.5F), 10.5F, scene->theme->muted,
               work->label);
    scene_help(scene, rect, work->label, work->help);
    cut_left(row, 5);
}

static void draw_queue(Scene *scene, Rect row, float label_width) {
    g_auto(Work) queued = queued_work(scene);
    take_label(scene, &row, label_width, &queued);
    if (scene->model->heap.cycle.lacks_barrier)
        put_fitted(scene, row, ALIGN_LEFT, bold(13), 10.5F, scene->theme->error.ink, _("the barrier is off"));
    else
        draw_chips(scene, row, &queued.listed);
}

void draw_work_line(Scene *scene, Rect row) {
    g_auto(Work) work = main_work(scene);
    draw_begin(scene->list, (Group){.key = key_of("work line", 0), .rect = row});
    if (model_cycle_is_marking(&scene->model->heap) && !model_pause_has_colours(scene->model) &&
        row.width > 420)
        draw_queue(scene, cut_right(&row, row.width * 0.45F), 88);
    take_label(scene, &row, measure(scene, sans(13.5F), work.label) + 8, &work);
    draw_chips(scene, row, &work.listed);
    draw_end(scene->list);
}

void work_panel(Scene *scene, Rect area) {
    const ModelHeap *heap = &scene->model->heap;
    g_auto(Work) work = main_work(scene);
    Rect rest = panel_begin(scene, area, "work", _("Work left"),
                            heap->cycle.is_running
                                ? _("Marking is over when no object is grey and the SATB queue is empty.")
                                : work.help)
                    .inside;
    float label_width = clamp(rest.width * 0.36F, is_projected(scene) ? 92 : 80, 120);
    if (heap->cycle.is_running && rest.height >= 62) {
        RegionCounts counts = model_region_counts(heap);
        draw_figure(scene, rect_inset(cut_bottom(&rest, FIGURE_HEIGHT), 2, 0), _("marked so far"),
                    scene->theme->text, format_usage(scene, counts.marked, counts.markable),
                    _("Of all that lay in Old when marking began. What is left over in the end is garbage."));
    }
    Rect row = cut_top(&rest, MIN(rest.height / 2, 44));
    if (heap->cycle.is_running) draw_queue(scene, cut_top(&rest, row.height), label_width);
    take_label(scene, &row, label_width, &work);
    draw_chips(scene, row, &work.listed);
    draw_end(scene->list);
}
