/* What the collector has cost so far, as a table of small charts: a row for each run, and a column each for
 * pauses, work and footprint. A column has one scale, and all have the program's own steps for their time, in
 * which both runs are equally far. The larger the area, the larger the type. */
#include "model/explain/collector.h"
#include "model/heap/cost.h"
#include "ui/views/heap/heap_view.h"

#define USUAL_COLUMN_WIDTH 340.0F
#define TALL_COLUMN_WIDTH 270.0F
#define LARGEST_SIZE 1.7F

enum { MOST_RUNS = 2, SHORTEST_SCALE = 32 };

typedef struct {
    const Model *model;
    const CollectedEvent *pauses, *end;
    int side;
    const char *name;
    Tone tone;
} Run;

typedef struct {
    Scene *scene;
    Run runs[MOST_RUNS];
    size_t run_count;
    bool is_tall;                    /* then a figure stands above its chart, and not beside it */
    float size;                      /* of type and lines; 1 in the window */
    uint64_t first_step, step_count; /* that the width stands for */
    /* Of the cell that is being drawn: */
    Rect plot;
    uint64_t top;
} Comparison;

static Position position_of(const Comparison *comparison, uint64_t step, uint64_t value) {
    Rect plot = comparison->plot;
    double across = (double)(step - MIN(step, comparison->first_step)) / (double)comparison->step_count;
    double up = (double)value / (double)comparison->top;
    return (Position){plot.x + plot.width * (float)MIN(across, 1),
                      rect_bottom(plot) - plot.height * (float)MIN(up, 1)};
}

/* What lies under a straight line. It reaches a little to the left, so that neighbours leave no seam. */
static void fill_under(const Comparison *comparison, Position left, Position right, Color color) {
    float bottom = rect_bottom(comparison->plot), from = MAX(left.x - 1, comparison->plot.x);
    const Position corners[] = {{from, bottom},
                                {from, MIN(left.y, bottom - 0.1F)},
                                {right.x, MIN(right.y, bottom - 0.1F)},
                                {right.x, bottom}};
    if (right.x > left.x) draw_polygon(comparison->scene->list, corners, G_N_ELEMENTS(corners), color);
}

static Color layer_color(const Comparison *comparison, const Run *run, bool is_strong) {
    return color_mix(run->tone.ink, comparison->scene->theme->panel, is_strong ? 0 : 0.72F);
}

static void put_remark(const Comparison *comparison, const char *text) {
    put_fitted(comparison->scene, comparison->plot, ALIGN_CENTER, sans(12 * comparison->size), 9,
               comparison->scene->theme->muted, text);
}

/* ---- Pauses ---- */

static uint64_t longest_pause(const Model *model) {
    return model_collector_cost(model).longest_pause;
}

static void offer_pause(Scene *scene, Rect rect, const Run *run, const CollectedEvent *pause) {
    if (!scene->view->slide)
        scene_on_click(scene, rect,
                       (Action){.kind = ACTION_GO_TO_STEP, .subject = pause->first_step, .index = run->side});
}

/* The pointer picks the longest pause near it. */
static void draw_pauses(const Comparison *comparison, const Run *run) {
    Scene *scene = comparison->scene;
    float width = 2.4F * comparison->size, bottom = rect_bottom(comparison->plot);
    const CollectedEvent *pointed = NULL;
    if (run->pauses == run->end) put_remark(comparison, _("Each pause adds a bar here."));
    for (const CollectedEvent *pause = run->pauses; pause < run->end; pause++) {
        if (pause->program_steps < comparison->first_step) continue;
        Position tip = position_of(comparison, pause->program_steps, pause->duration);
        float height = MAX(bottom - tip.y, 1.5F);
        Rect bar = {tip.x - width / 2, bottom - height, width, height};
        draw_box(scene->list, bar, filled(run->tone.ink, 0));
        Rect near = {bar.x - 2, comparison->plot.y, bar.width + 4, comparison->plot.height};
        offer_pause(scene, near, run, pause);
        if (scene_is_pointed_at(scene, near) && (!pointed || pause->duration > pointed->duration))
            pointed = pause;
    }
    if (!pointed) return;
    offer_pause(scene, rect_around(scene->view->pointer.position, 2, 2), run, pointed);
    scene_help(
        scene, comparison->plot, keep(scene, spell_log_line(pointed)),
        format(scene, _("The program stood still for %s."), keep(scene, spell_duration(pointed->duration))));
}

/* ---- Work ---- */

static uint64_t all_work(const Model *model) {
    return model_collector_cost(model).work;
}

static uint64_t work_after(const CollectedEvent *pause, bool only_paused) {
    return only_paused ? pause->cost.paused : pause->cost.work;
}

/* A staircase, in which steps that are too low to be seen make one slope. */
static void draw_work_layer(const Comparison *comparison, const Run *run, bool is_strong) {
    const float least_rise = 2.5F;
    for (const CollectedEvent *pause = run->pauses; pause < run->end;) {
        Position left = position_of(comparison, pause->program_steps, work_after(pause, is_strong)), right;
        do {
            uint64_t until = pause + 1 < run->end ? pause[1].program_steps : model_program_steps(run->model);
            right = position_of(comparison, until, work_after(pause++, is_strong));
        } while (pause < run->end &&
                 left.y - position_of(comparison, 0, work_after(pause, is_strong)).y < least_rise);
        fill_under(comparison, left, right, layer_color(comparison, run, is_strong));
    }
}

static void draw_work(const Comparison *comparison, const Run *run) {
    Scene *scene = comparison->scene;
    draw_work_layer(comparison, run, false);
    draw_work_layer(comparison, run, true);
    CollectorCost cost = model_collector_cost(run->model);
    bool counts = collector_texts(run->model)->counts_references;
    if (counts && !cost.work) put_remark(comparison, _("Counting is not measured."));
    scene_help(scene, comparison->plot,
               format(scene, _("%s of work, and %s in pauses"), keep(scene, spell_duration(cost.work)),
                      keep(scene, spell_duration(cost.paused))),
               counts ? _("Counting works a little at every assignment, which is not measured here. Only the "
                          "pauses of its backup are.")
                      : _("The strong part is the time for which the program stood still. The pale part was "
                          "done on other processors."));
}

/* ---- Footprint ---- */

/* As in the timeline, a straight line joins the end of one pause to the start of the next. */
static void draw_footprint_layer(const Comparison *comparison, const Run *run, bool is_strong) {
    const Model *model = run->model;
    Color color = layer_color(comparison, run, is_strong);
    HeapUsage usage = model_present_usage(model);
    uint64_t present = is_strong ? heap_usage_total(&usage).used : model_footprint(model), first = 0;
    for (SpaceRole role = 0; role < ROLE_RUNTIME; role++) first += model->heap.limits.used_after_boot[role];
    if (!is_strong) first = run->pauses < run->end ? run->pauses->footprint_before : present;
    Position start = position_of(comparison, 0, first);
    for (const CollectedEvent *pause = run->pauses; pause < run->end; pause++) {
        uint64_t before = is_strong ? heap_usage_total(&pause->before).used : pause->footprint_before,
                 after = is_strong ? heap_usage_total(&pause->after).used : pause->footprint_after;
        fill_under(comparison, start, position_of(comparison, pause->program_steps, before), color);
        start = position_of(comparison, pause->program_steps, after);
    }
    fill_under(comparison, start, position_of(comparison, model_program_steps(model), present), color);
}

static void draw_footprint(const Comparison *comparison, const Run *run) {
    Scene *scene = comparison->scene;
    const Model *model = run->model;
    HeapUsage present = model_present_usage(model);
    draw_footprint_layer(comparison, run, false);
    draw_footprint_layer(comparison, run, true);
    scene_help(scene, comparison->plot,
               format_usage(scene, heap_usage_total(&present).used, model_footprint(model)),
               _("The strong part is in use, by live objects and by garbage. The pale part is free."));
}

/* ---- The table ---- */

typedef struct {
    const char *name; /* by which a lesson points at it */
    const char *title, *note, *help;
    uint64_t (*figure)(const Model *model); /* which nothing in the chart exceeds */
    char *(*spell)(uint64_t figure);
    void (*draw)(const Comparison *comparison, const Run *run);
} Measure;

static const Measure measures[] = {
    {"pauses", N_("Pauses"), N_("the longest"),
     N_("A bar for each time that the program stood still. The times are those of the log: not measured, but "
        "worked out from the objects and bytes that were handled. From left to right go the program's "
        "steps."),
     longest_pause, spell_duration, draw_pauses},
    {"work-done", N_("Work done"), N_("processor time"),
     N_("The time of all the collector's threads, added up until the latest pause. What its barriers cost "
        "the program is left out."),
     all_work, spell_duration, draw_work},
    {"footprint", N_("Footprint"), N_("the largest heap"),
     N_("The memory that the heap has taken from the system. The collector's own tables come on top of that, "
        "and G1 has the largest."),
     model_peak_footprint, spell_size, draw_footprint},
};

enum { MEASURE_COUNT = G_N_ELEMENTS(measures) };

static void draw_cell(Comparison *comparison, const Measure *measure, const Run *run, Rect area) {
    Scene *scene = comparison->scene;
    float size = comparison->size;
    draw_begin(scene->list, (Group){.key = key_of(measure->name, (uint64_t)run->side), .rect = area});
    uint64_t figure = measure->figure(run->model);
    const char *text = figure ? keep(scene, measure->spell(figure)) : "—";
    if (comparison->is_tall) {
        Rect words = cut_top(&area, 24 * size);
        take_left(scene, &words, bold(17 * size), scene->theme->text, text);
        put_text(scene, words, ALIGN_LEFT, medium(14 * size), run->tone.ink, run->name);
    } else {
        Rect words = cut_left(&area, 78 * size);
        cut_left(&area, 6 * size);
        put_fitted(scene, cut_bottom(&words, 21 * size), ALIGN_LEFT, bold(16 * size), 11, scene->theme->text,
                   text);
        put_fitted(scene, cut_bottom(&words, 16 * size), ALIGN_LEFT, medium(12.5F * size), 9, run->tone.ink,
                   run->name);
    }
    comparison->plot = area;
    draw_box(scene->list, (Rect){area.x, rect_bottom(area), area.width, 1}, filled(scene->theme->border, 0));
    measure->draw(comparison, run);
    float now = position_of(comparison, model_program_steps(run->model), 0).x;
    draw_box(scene->list, (Rect){now, area.y, 1, area.height}, filled(scene->theme->border, 0));
    draw_end(scene->list);
}

static void draw_column(Comparison *comparison, const Measure *measure, Rect area) {
    Scene *scene = comparison->scene;
    float size = comparison->size;
    draw_begin(scene->list, (Group){.key = key_of(measure->name, MOST_RUNS), .rect = area});
    draw_box(scene->list, area, bordered(scene->theme->panel, scene->theme->border, 10));
    name_part(scene, measure->name, area);
    area = rect_inset(area, (PANEL_PADDING + 2) * size, 0);
    Rect header = cut_top(&area, 32 * size);
    cut_bottom(&area, PANEL_PADDING * size);
    scene_help(scene, header, _(measure->title), _(measure->help));
    if (!scene->view->slide)
        scene_on_click(scene, header,
                       (Action){.kind = ACTION_ENLARGE, .subject = landmark_key("comparison")});
    take_left(scene, &header, bold(14.5F * size), scene->theme->text, _(measure->title));
    put_note(scene, header, sans(13 * size), scene->theme->muted, _(measure->note));

    comparison->top = 1;
    for (size_t i = 0; i < comparison->run_count; i++)
        comparison->top = MAX(comparison->top, measure->figure(comparison->runs[i].model));
    float gap = 8 * size, height = (area.height + gap) / (float)comparison->run_count - gap;
    for (size_t i = 0; i < comparison->run_count; i++) {
        draw_cell(comparison, measure, &comparison->runs[i], cut_top(&area, height));
        cut_top(&area, gap);
    }
    draw_end(scene->list);
}

/* By its collector, unless both have the same. */
static const char *name_of(Scene *scene, const Model *model, const Model *other, int side) {
    const CollectorTexts *texts = collector_texts(model);
    if (other && collector_texts(other) == texts) return side ? _("Second run") : _("First run");
    return texts->title ? _(texts->title)
                        : format(scene, "%c%s", g_ascii_toupper(*texts->name), texts->name + 1);
}

/* The charts begin where both timelines still list every pause. */
static Comparison comparison_of(Scene *scene) {
    const Model *models[MOST_RUNS] = {scene->model, scene->subject->versus};
    Comparison comparison = {scene, .run_count = models[1] ? 2 : 1};
    uint64_t last_step = 0;
    bool has_ended = true;
    for (int side = 0; side < (int)comparison.run_count; side++) {
        const Model *model = models[side];
        const CollectedEvent *pauses = (const CollectedEvent *)model->timeline.collections->data;
        guint count = model->timeline.collections->len;
        comparison.runs[side] = (Run){model,
                                      pauses,
                                      count ? pauses + count : pauses,
                                      side,
                                      name_of(scene, model, models[!side], side),
                                      side ? scene->theme->runtime : scene->theme->accent};
        if (count && pauses->collection.number >= TIMELINE_COLLECTION_LIMIT / 2)
            comparison.first_step = MAX(comparison.first_step, pauses->program_steps);
        last_step = MAX(last_step, model_program_steps(model));
        has_ended &= model->phase == MODEL_ENDED;
    }
    uint64_t steps = last_step - MIN(comparison.first_step, last_step);
    comparison.step_count =
        has_ended ? MAX(steps, 1) : (uint64_t)chart_scale_for((double)steps, SHORTEST_SCALE);
    return comparison;
}

void comparison_panel(Scene *scene, Rect area) {
    Comparison comparison = comparison_of(scene);
    bool is_stacked = area.height > 0.62F * area.width;
    float gaps = PANEL_GAP * (MEASURE_COUNT - 1);
    float width = is_stacked ? area.width : (area.width - gaps) / MEASURE_COUNT,
          height = is_stacked ? (area.height - gaps) / MEASURE_COUNT : area.height;
    comparison.is_tall = height > 0.8F * width;
    float least_width = comparison.is_tall ? TALL_COLUMN_WIDTH : USUAL_COLUMN_WIDTH;
    comparison.size = clamp(MIN(width / least_width, height / COMPARISON_HEIGHT), 0.85F, LARGEST_SIZE);
    name_part(scene, "comparison", area);
    for (size_t i = 0; i < MEASURE_COUNT; i++)
        draw_column(&comparison, &measures[i],
                    is_stacked ? share_top(&area, height) : share_left(&area, width));
}
