/* What the collector of a heap of regions is doing, and what it goes by: the phases of its cycle, and
 * the numbers that decide the next pause. */
#include "ui/panels/regions/region.h"
#include "ui/widgets/rows.h"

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
    if (model->heap.cycle.is_running && !scene->view->slide && !scene->view->is_film) {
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
