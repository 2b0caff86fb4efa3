/* What the collector of a heap of regions is doing, and what it goes by: the phases of its cycle, the work
 * that marking has left, and the numbers that decide the next pause. */
#include "ui/panels/regions/region.h"
#include "ui/widgets/rows.h"
#include "ui/widgets/tricolour.h"
#include "ui/widgets/value_cell.h"

#define STAGE_HEIGHT 27.0F
#define BUTTONS_HEIGHT 34.0F

/* ---- The phases ---- */

enum { STAGE_MIXED = CYCLE_CLEANUP + 1, STAGE_COUNT, NO_STAGE = -1 };

static const struct {
    const char *title, *note, *help;
} stage_texts[STAGE_COUNT] = {
    {N_("Concurrent Start"), N_("pause"),
     N_("A young pause that also marks the old objects that the roots refer to. What is reachable at this "
        "moment is the snapshot, and all of it will be marked.")},
    {N_("Scan root regions"), NULL,
     N_("The marking thread marks the old objects that the survivors of that pause refer to.")},
    {N_("Mark, beside the program"), NULL,
     N_("The marking thread follows the references of grey objects while the program runs, and changes those "
        "very references.")},
    {N_("Remark"), N_("pause"),
     N_("The program stops, and what waits in the SATB queue is marked. Then all that is white is garbage, "
        "and regions that hold nothing else are freed.")},
    {N_("Rebuild remembered sets"), NULL,
     N_("Beside the program, the marking thread finds the references into the old regions that are worth "
        "evacuating.")},
    {N_("Cleanup"), N_("pause"),
     N_("The old regions are ranked by what evacuating them would win. The best become candidates.")},
    {N_("Mixed collections"), N_("pauses"),
     N_("Each of the next pauses evacuates some candidates along with the young regions, until none is "
        "left.")},
};

static int running_stage(const Model *model) {
    if (model->heap.cycle.is_running) return (int)model->heap.cycle.phase;
    CollectionKind kind = model->collecting.is_active ? model->collecting.collection.kind : COLLECTION_NORMAL;
    if (kind == COLLECTION_CONCURRENT_START) return CYCLE_START;
    return kind == COLLECTION_MIXED || model_region_counts(&model->heap).candidates ? STAGE_MIXED : NO_STAGE;
}

static const char *cycle_title(Scene *scene) {
    const CycleEvent *cycle = &scene->model->heap.cycle;
    return cycle->is_running ? format(scene, _("GC(%u) · concurrent cycle"), cycle->id)
                             : _("Concurrent cycle");
}

static const char *cycle_help(void) {
    return _("Once Old passes the marking threshold, a thread of the collector finds out what is alive in "
             "each old region, mostly while the program runs.");
}

float cycle_panel_height(void) {
    return PANEL_TITLE_HEIGHT + STAGE_COUNT * STAGE_HEIGHT + BUTTONS_HEIGHT + PANEL_PADDING;
}

void cycle_panel(Scene *scene, Rect area) {
    const Model *model = scene->model;
    Rect rest = panel_begin(scene, area, "cycle", cycle_title(scene), cycle_help()).inside;
    if (refuse_without_regions(scene, rest)) return;
    if (model->heap.cycle.is_running && !scene->view->slide) {
        bool is_paused = model->collecting.is_active;
        draw_button_pair(scene, cut_bottom(&rest, BUTTONS_HEIGHT - 6),
                         is_paused ? ACTION_FINISH_PHASE : ACTION_STEP_COLLECTOR,
                         is_paused ? ACTION_FINISH_COLLECTION : ACTION_STEP_PROGRAM);
        cut_bottom(&rest, 6);
    }
    int running = running_stage(model);
    Stage stages[STAGE_COUNT];
    for (int i = 0; i < STAGE_COUNT; i++)
        stages[i] = (Stage){_(stage_texts[i].title), _(stage_texts[i].help),
                            i < running    ? STAGE_DONE
                            : i == running ? STAGE_RUNNING
                                           : STAGE_AHEAD,
                            stage_texts[i].note ? _(stage_texts[i].note) : NULL};
    draw_stages(scene, rest, stages, STAGE_COUNT);
    draw_end(scene->list);
}

void draw_cycle_line(Scene *scene, Rect row) {
    CyclePhase phase = scene->model->heap.cycle.phase;
    draw_begin(scene->list, (Group){.key = key_of("cycle line", 0), .rect = row});
    if (row.width >= 330 && !scene->view->slide)
        draw_button_pair(scene, cut_right(&row, 200), ACTION_STEP_COLLECTOR, ACTION_STEP_PROGRAM);
    if (row.width >= 350)
        scene_help(scene, take_left(scene, &row, medium(13), scene->theme->muted, cycle_title(scene)),
                   cycle_title(scene), cycle_help());
    const char *title = _(stage_texts[phase].title);
    scene_help(scene, put_fitted(scene, row, ALIGN_LEFT, bold(13), 10.5F, scene->theme->touch.ink, title),
               title, _(stage_texts[phase].help));
    draw_end(scene->list);
}

/* ---- The work that is left ---- */

/* A chip glides from the queue to the grey ones. */
static void draw_chip(Scene *scene, Rect rect, const ModelObject *object) {
    Tone tone = object->is_queued ? scene->theme->touch : tricolour_tone(scene, COLOUR_GREY, object->space);
    draw_begin(scene->list,
               (Group){.key = key_of("work chip", object->id), .rect = rect, .entrance = {12, 0}});
    draw_box(scene->list, rect, bordered(tone.wash, object->is_queued ? tone.ink : tone.wash, 7));
    put_text(scene, rect, ALIGN_CENTER, mono_bold(13), tone.ink, format_id(scene, object->id));
    draw_end(scene->list);
    object_tooltip(scene, rect, object);
    scene_on_click(scene, rect, ask_action(ASK_OBJECT, object->id));
}

static void draw_chips(Scene *scene, Rect row, const GPtrArray *objects) {
    if (objects->len == 0) put_text(scene, row, ALIGN_LEFT, sans(13), scene->theme->comment, _("none"));
    for (guint i = 0; i < objects->len; i++) {
        const ModelObject *object = objects->pdata[i];
        float width = MAX(measure(scene, mono_bold(13), format_id(scene, object->id)) + 14, 38);
        if (width + (i + 1 < objects->len ? 34.0F : 0) > row.width) {
            put_fitted(scene, row, ALIGN_LEFT, medium(12.5F), 10, scene->theme->muted,
                       format(scene, "+%s", format_count(scene, objects->len - i)));
            return;
        }
        draw_chip(scene, rect_inset(cut_left(&row, width), 0, MAX((row.height - 28) / 2, 1)), object);
        cut_left(&row, 4);
    }
}

static void take_label(Scene *scene, Rect *row, const char *label, const char *help) {
    Rect rect = cut_left(row, clamp(row->width * 0.36F, 80, 120));
    put_fitted(scene, rect_inset(rect, 2, 0), ALIGN_LEFT, sans(13.5F), 10.5F, scene->theme->muted, label);
    scene_help(scene, rect, label, help);
    cut_left(row, 5);
}

void work_panel(Scene *scene, Rect area) {
    const ModelHeap *heap = &scene->model->heap;
    Rect rest = panel_begin(scene, area, "work", _("Work left"),
                            _("Marking is over when no object is grey and the SATB queue is empty."))
                    .inside;
    if (refuse_without_regions(scene, rest)) return;
    const GPtrArray *old = model_space_with(heap, ROLE_OLD)->objects;
    g_autoptr(GPtrArray) grey = g_ptr_array_new(), queued = g_ptr_array_new();
    for (guint i = 0; heap->cycle.is_running && i < old->len; i++) {
        const ModelObject *object = old->pdata[i];
        if (object->is_grey || object->is_queued)
            g_ptr_array_add(object->is_grey ? grey : queued, old->pdata[i]);
    }
    RegionCounts counts = model_region_counts(heap);
    if (heap->cycle.is_running && rest.height >= 62)
        draw_figure(scene, rect_inset(cut_bottom(&rest, FIGURE_HEIGHT), 2, 0), _("marked so far"),
                    scene->theme->text, format_usage(scene, counts.marked, counts.markable),
                    _("Of all that lay in Old when marking began. What is left over in the end is garbage."));
    Rect row = cut_top(&rest, MIN(rest.height / 2, 44)), next = cut_top(&rest, row.height);
    take_label(scene, &row, _("grey objects"), tricolour_help(COLOUR_GREY));
    draw_chips(scene, row, grey);
    take_label(scene, &next, _("SATB queue"),
               _("Before the program overwrites a reference, the write barrier puts its old target here. So "
                 "all that was reachable in the snapshot at the beginning (SATB) gets marked."));
    if (heap->cycle.lacks_barrier)
        put_fitted(scene, next, ALIGN_LEFT, bold(13), 10.5F, scene->theme->error.ink,
                   _("the barrier is off"));
    else
        draw_chips(scene, next, queued);
    draw_end(scene->list);
}

/* ---- The policy ---- */

#define RULE_HEIGHT 7.0F

enum { POLICY_ROWS = 9 };

float policy_panel_height(void) {
    return PANEL_TITLE_HEIGHT + POLICY_ROWS * FIGURE_HEIGHT + RULE_HEIGHT + PANEL_PADDING;
}

void policy_panel(Scene *scene, Rect area) {
    const Theme *theme = scene->theme;
    const ModelHeap *heap = &scene->model->heap;
    const LimitsEvent *limits = &heap->limits;
    Rect rest = rect_inset(
        panel_begin(
            scene, area, "regions", _("Regions"),
            _("How many regions there are of each kind, and the numbers by which the next pause is decided."))
            .inside,
        2, 0);
    if (refuse_without_regions(scene, rest)) return;
    RegionCounts counts = model_region_counts(heap);
    uint32_t *by_kind = counts.by_kind;
    by_kind[REGION_HUMONGOUS] += by_kind[REGION_CONTINUED];
    float height = MIN((rest.height - RULE_HEIGHT) / POLICY_ROWS, 26);
    for (RegionKind kind = REGION_FREE; kind <= REGION_HUMONGOUS; kind++)
        draw_figure(scene, cut_top(&rest, height), _(region_kind_name(kind)), region_tone(theme, kind).ink,
                    format_count(scene, by_kind[kind]), region_kind_help(kind));
    draw_box(scene->list, rect_inset(cut_top(&rest, RULE_HEIGHT), 0, (RULE_HEIGHT - 1) / 2),
             filled(theme->border, 0));
    draw_figure(
        scene, cut_top(&rest, height), _("young regions"), theme->text,
        format(scene, _("%u of %u"), by_kind[REGION_EDEN] + by_kind[REGION_SURVIVOR], limits->young_regions),
        _("A young pause starts when Eden needs a region beyond this number, which includes the survivor "
          "regions. Unless -Xmn fixes it, it is chosen anew after each pause."));
    draw_figure(scene, cut_top(&rest, height), _("pause goal"), theme->text,
                format(scene, _("%u ms"), limits->pause_goal_milliseconds),
                _("A pause takes as many regions as are predicted to fit into this time."));
    bool is_over =
        (by_kind[REGION_OLD] + by_kind[REGION_HUMONGOUS]) * heap->region_size > limits->marking_threshold;
    draw_figure(scene, cut_top(&rest, height), _("marking threshold"),
                is_over ? theme->touch.ink : theme->text, format_size(scene, limits->marking_threshold),
                _("Concurrent marking starts once the old and humongous regions take more than this."));
    draw_figure(scene, cut_top(&rest, height), _("candidates"), theme->text,
                format_count(scene, counts.candidates), _(stage_texts[STAGE_MIXED].help));
    draw_end(scene->list);
}
