/* Divides the window for the Heap view: where the collector starts on the left, the heap in the middle, the
 * numbers that it goes by on the right, and its history below. While it traces, the object graph is on the
 * left too. */
#include "ui/views/heap/heap_view.h"

#include "model/explain/collector.h"
#include "ui/panels/code/code.h"
#include "ui/panels/heap/heap.h"
#include "ui/panels/panels.h"
#include "ui/panels/regions/regions.h"
#include "ui/panels/tracing/tracing.h"
#include "ui/panels/why/why.h"
#include "ui/panels/workers/workers.h"

#define LEAST_PANEL_HEIGHT 110.0F
#define LEAST_AGES_HEIGHT 170.0F
#define ROOTS_LEAP 56.0F
#define LEAST_COLUMN_WIDTH 180.0F
#define CAPTION_HEIGHT 68.0F /* in a film */
#define WIDTH_FOR_ALL 1400.0F
#define HEIGHT_FOR_ALL 640.0F

static bool needs_console(const Scene *scene) {
    return scene->model->console.text->len > 0 || scene->view->input.is_typing ||
           scene->model->phase == MODEL_AWAITING_INPUT;
}

static void draw_history(Scene *scene, Rect rest) {
    bool has_log = scene->model->timeline.collections->len > 0, has_console = needs_console(scene);
    float width = rest.width;
    Rect chart = share_left(&rest, width * (has_log && has_console   ? 0.44F
                                            : has_log || has_console ? 0.62F
                                                                     : 1));
    chart_panel(scene, chart);
    if (has_log) gc_log_panel(scene, share_left(&rest, has_console ? rest.width * 0.58F : rest.width));
    if (has_console) console_panel(scene, rest);
}

/* The roots get their room in leaps, so that the source does not shift with every operand. */
static void draw_left_column(Scene *scene, Rect rest) {
    float spared = rest.height - ceilf(roots_panel_height(scene) / ROOTS_LEAP) * ROOTS_LEAP - PANEL_GAP;
    if (scene->code)
        source_panel(scene, share_bottom(&rest, clamp(spared, rest.height * 0.42F, rest.height * 0.6F)));
    roots_panel(scene, rest);
}

/* Below the graph stands what is running, and the roots, which are next to the heap that they point into. Its
 * height does not follow the list of phases, which may grow. */
static void draw_tracing_column(Scene *scene, Rect rest) {
    Rect lower = share_bottom(&rest, MIN(scene->view->is_film ? 190 : 230, rest.height * 0.5F));
    Rect running = lower.width >= 2 * LEAST_COLUMN_WIDTH ? share_left(&lower, lower.width * 0.54F)
                                                         : cut_left(&lower, lower.width);
    tracing_panel(scene, rest);
    (scene_shows_pause(scene) ? phases_panel : source_panel)(scene, running);
    if (lower.width > 0) roots_panel(scene, lower);
}

/* The java command is shown if the others leave room for it, and the histogram gets what is then left. */
static void draw_right_column(Scene *scene, Rect rest) {
    bool is_textbook = collector_texts(scene->model)->textbook_note; /* with no ages, and no such command */
    if (is_textbook)
        textbook_panel(
            scene, share_top(&rest, textbook_panel_height(
                                        scene, rest.width,
                                        rest.height *
                                            (collector_texts(scene->model)->has_free_list ? 0.45F : 0.58F))));
    /* Until the mixed pauses are over, the cycle matters more than the ages. */
    bool has_cycle = has_regions(scene) && (scene->model->heap.cycle.is_running ||
                                            model_region_counts(&scene->model->heap).candidates);
    if (has_regions(scene))
        policy_panel(scene, share_top(&rest, MIN(policy_panel_height(), rest.height * 0.48F)));
    if (has_cycle) {
        cycle_panel(scene, rest);
        return;
    }
    struct {
        float height;
        void (*draw)(Scene *scene, Rect area);
    } panels[] = {
        {is_textbook ? LEAST_PANEL_HEIGHT : LEAST_AGES_HEIGHT, is_textbook ? free_memory_panel : ages_panel},
        {sizing_panel_height(scene), sizing_panel},
        {direct_memory_panel_height(scene), direct_memory_panel},
        {string_pool_panel_height(scene), string_pool_panel},
        {metaspace_use_panel_height(scene), metaspace_use_panel}};
    float wanted = 0, gaps = -PANEL_GAP;
    for (size_t i = 0; i < G_N_ELEMENTS(panels); i++) {
        wanted += panels[i].height;
        gaps += panels[i].height > 0 ? PANEL_GAP : 0;
    }
    float command = ceilf(command_panel_height(scene, rest.width)) + 1;
    if (!is_textbook && rest.height - wanted - gaps - PANEL_GAP >= command)
        command_panel(scene, share_bottom(&rest, command));
    panels[0].height += MAX(rest.height - gaps - wanted, 0);
    float squeeze = MIN((rest.height - gaps) / wanted, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(panels); i++)
        if (panels[i].height > 0) panels[i].draw(scene, share_top(&rest, panels[i].height * squeeze));
}

static void take_why_column(Scene *scene, Rect *rest, float width) {
    why_panel(scene, share_right(rest, clamp(width * 0.27F, 220, 340)));
}

static float left_column_width(Rect area) {
    return clamp(area.width * (area.width > 1400 ? 0.22F : 0.2F), 212, 400);
}

/* An evacuation in the middle of a cycle is shown like any other, and so is the pause that starts one. */
static bool shows_cycle(const Scene *scene) {
    const Model *model = scene->model;
    return scene_shows_pause(scene) ? model->collecting.collection.cause == CAUSE_NONE
                                    : model->heap.cycle.is_running;
}

/* The marking takes the room of the roots, the numbers and the history. */
static Rect draw_cycle(Scene *scene, Rect area) {
    if (scene->view->is_film)
        explanation_panel(scene, share_bottom(&area, CAPTION_HEIGHT));
    else
        take_bottom_bars(scene, &area, needs_console(scene));
    Rect rest = area, left = share_left(&rest, left_column_width(area));
    cycle_panel(scene, share_top(&left, MIN(cycle_panel_height(),
                                            left.height * (left.height < 450 ? 0.64F : 0.44F))));
    bool has_source = scene->code && left.height >= 2 * LEAST_PANEL_HEIGHT;
    work_panel(scene, share_bottom(&left, has_source ? clamp(left.height * 0.4F, LEAST_PANEL_HEIGHT, 150)
                                                     : left.height));
    if (has_source) source_panel(scene, left);
    if (why_is_open(scene)) take_why_column(scene, &rest, area.width);
    Rect heap = share_top(&rest, rest.height * (scene->view->opened_region.is_open ? 0.6F : 0.44F));
    heap_panel(scene, heap, true);
    tracing_panel(scene, rest);
    draw_arrows(scene, heap);
    return area;
}

static float history_height(Rect area) {
    return area.height < 600 ? 92 : clamp(area.height * 0.4F - 170, 108, 200);
}

static void take_right_column(Scene *scene, Rect *rest, float width, float least_width) {
    if (why_is_open(scene))
        take_why_column(scene, rest, width);
    else if (width >= least_width)
        draw_right_column(scene, share_right(rest, clamp(width * 0.155F, 185, 300)));
}

/* The numbers and the history are shown as far as the graph leaves room for them. A film has neither. */
static Rect draw_tracing(Scene *scene, Rect area) {
    bool is_film = scene->view->is_film;
    if (!is_film) {
        area.height += PANEL_GAP;
        timeline_strip(scene, cut_bottom(&area, 30));
    }
    explanation_panel(scene, share_bottom(&area, is_film ? CAPTION_HEIGHT : area.height < 600 ? 50 : 60));
    Rect rest = area;
    draw_tracing_column(
        scene,
        share_left(&rest, area.width * (area.width >= WIDTH_FOR_ALL || why_is_open(scene) ? 0.33F : 0.41F)));
    if (has_workers(scene))
        workers_panel(scene, share_bottom(&rest, MIN(workers_panel_height(scene), rest.height * 0.32F)));
    else if (!is_film && area.height >= HEIGHT_FOR_ALL)
        draw_history(scene, share_bottom(&rest, history_height(area)));
    take_right_column(scene, &rest, area.width, is_film ? INFINITY : WIDTH_FOR_ALL);
    heap_panel(scene, rest, rest.height < 640);
    draw_arrows(scene, (Rect){area.x, area.y, rect_right(rest) - area.x, area.height});
    return area;
}

static Rect draw(Scene *scene, Rect area) {
    if (has_regions(scene) && shows_cycle(scene)) return draw_cycle(scene, area);
    if (scene_shows_pause(scene) || collector_texts(scene->model)->counts_references)
        return draw_tracing(scene, area);
    area.height += PANEL_GAP;
    timeline_strip(scene, cut_bottom(&area, 30));
    bool is_low = area.height < 600;
    draw_history(scene, share_bottom(&area, history_height(area)));
    explanation_panel(scene, share_bottom(&area, is_low ? 50 : 60));
    Rect rest = area;
    draw_left_column(scene, share_left(&rest, left_column_width(area)));
    take_right_column(scene, &rest, area.width, 860);
    heap_panel(scene, rest, rest.height < 540);
    draw_arrows(scene, (Rect){area.x, area.y, rect_right(rest) - area.x, area.height});
    return area;
}

const ViewType heap_view = {draw, {{"source", "roots"}, {"heap"}}};

/* ---- Ages ---- */

/* The survivors' bytes by age. Each bar stands on the sum of the younger ones, because that sum decides the
 * tenuring threshold: it is the first age at which the sum passes the desired survivor size. */

#define AXIS_HEIGHT 17.0F

enum { COLUMNS_AT_A_TIME = 5, MOST_MAGNIFIED = 64 };

typedef struct {
    Scene *scene;
    const uint64_t *bytes;
    Rect plot;
    uint32_t columns;
    uint64_t top;
} Histogram;

static const char *threshold_help(const Scene *scene) {
    const char *own = collector_texts(scene->model)->threshold_help;
    return own ? _(own)
               : _("A young collection promotes every survivor of this age or more. The threshold starts at "
                   "MaxTenuringThreshold, and is worked out anew after each young collection.");
}

static const char *desired_help(const Scene *scene) {
    const char *own = collector_texts(scene->model)->survivor_size_help;
    return own ? _(own)
               : _("TargetSurvivorRatio percent of a survivor space. The survivors are added up from age 1, "
                   "and "
                   "the age at which they pass this size becomes the tenuring threshold.");
}

static float y_of(const Histogram *histogram, uint64_t bytes) {
    return rect_bottom(histogram->plot) - histogram->plot.height * (float)bytes / (float)histogram->top;
}

static Rect column_of(const Histogram *histogram, uint32_t age) {
    float pitch = histogram->plot.width / (float)histogram->columns;
    return (Rect){histogram->plot.x + (float)(age - 1) * pitch, histogram->plot.y, pitch,
                  histogram->plot.height};
}

static void draw_age(const Histogram *histogram, uint32_t age, uint64_t younger) {
    Scene *scene = histogram->scene;
    const Theme *theme = scene->theme;
    uint64_t bytes = histogram->bytes[age];
    Rect column = column_of(histogram, age), bar = rect_inset(column, column.width * 0.14F, 0);
    cut_top(&bar, MIN(y_of(histogram, younger + bytes) - bar.y, bar.height - 2));
    Rect axis = {column.x - 4, rect_bottom(column) + 2, column.width + 8, AXIS_HEIGHT - 2};
    draw_begin(scene->list, (Group){.key = key_of("age", age), .rect = rect_inset(column, -4, -AXIS_HEIGHT)});
    draw_box(scene->list, bar, filled(color_fade(theme->survivor.ink, bytes ? 0.2F : 0), 2));
    bar.height = MAX(y_of(histogram, younger) - bar.y, 2);
    draw_box(scene->list, bar, filled(color_fade(theme->survivor.ink, bytes ? 1 : 0), 2));
    const char *size = format_size(scene, bytes);
    Rect above = {column.x, bar.y - 15, column.width, 14};
    float desired = y_of(histogram, scene->model->heap.limits.desired_survivor_size);
    if (desired > above.y && desired < bar.y) above.y = desired - 15; /* clear of the dashed line */
    if (bytes && above.y > column.y + 18 && measure(scene, medium(11), size) <= column.width)
        put_text(scene, above, ALIGN_CENTER, medium(11), theme->survivor.ink, size);
    if (column.width >= 17 || age % 2)
        put_text(scene, axis, ALIGN_CENTER, sans(11.5F), theme->muted, format(scene, "%u", age));
    draw_end(scene->list);
    if (scene_is_pointed_at(scene, column))
        scene_help(scene, column, format(scene, _("Age %u: %s"), age, format_size(scene, bytes)),
                   format(scene,
                          _("With the younger survivors, which are the pale part of the bar, that makes %s."),
                          format_size(scene, younger + bytes)));
}

/* The ages that the next collection promotes have Old's colour behind them. */
static void draw_promoted_ages(const Histogram *histogram, uint32_t threshold) {
    Scene *scene = histogram->scene;
    if (threshold > histogram->columns || scene->is_question_open) return;
    Rect zone = histogram->plot;
    cut_left(&zone, column_of(histogram, MAX(threshold, 1)).x - zone.x);
    draw_begin(scene->list, (Group){.key = key_of("threshold", 0), .rect = histogram->plot});
    draw_box(scene->list, zone, filled(scene->theme->old.wash, 3));
    draw_box(scene->list, cut_left(&zone, 2), filled(scene->theme->old.ink, 0));
    if (zone.width > 90)
        put_text(scene, rect_inset(cut_top(&zone, 18), 4, 0), ALIGN_RIGHT, medium(11), scene->theme->old.ink,
                 _("promoted next"));
    draw_end(scene->list);
}

static void draw_histogram(Scene *scene, Rect area, const ModelSpace *space) {
    const LimitsEvent *limits = &scene->model->heap.limits;
    uint64_t total = 0;
    uint32_t oldest = 1;
    for (uint32_t age = 1; age <= MAX_AGE; age++) {
        total += space->bytes_by_age[age];
        if (space->bytes_by_age[age]) oldest = age;
    }
    cut_bottom(&area, AXIS_HEIGHT);
    Rect above = cut_top(&area, area.height > 60 ? 15 : 0);
    Histogram histogram = {scene, space->bytes_by_age, area, (uint32_t)align_up(oldest, COLUMNS_AT_A_TIME),
                           MAX(MAX(space->capacity, limits->desired_survivor_size), 1)};
    /* A few survivors in a large space would not be seen, so they get a scale of their own. */
    while (total && total * MOST_MAGNIFIED < histogram.top) histogram.top /= MOST_MAGNIFIED / 4;
    draw_box(scene->list, area, filled(scene->theme->inset, 3));
    draw_promoted_ages(&histogram, limits->tenuring_threshold);
    uint64_t younger = 0;
    for (uint32_t age = 1; age <= histogram.columns; younger += space->bytes_by_age[age++])
        draw_age(&histogram, age, younger);
    put_text(scene, above, ALIGN_LEFT, sans(11), scene->theme->muted, format_size(scene, histogram.top));
    if (limits->desired_survivor_size > histogram.top) return;
    float y = y_of(&histogram, limits->desired_survivor_size);
    Rect label = {area.x, y + 1, area.width - 4, 15};
    if (y > area.y + 18 && rect_bottom(label) < rect_bottom(area) && oldest < COLUMNS_AT_A_TIME - 1)
        put_text(scene, label, ALIGN_RIGHT, sans(11), scene->theme->text, _("desired"));
    draw_line(scene->list, (Position[]){{area.x, y}, {rect_right(area), y}}, 2,
              dashed((Color){0}, scene->theme->text, 0));
}

void ages_panel(Scene *scene, Rect area) {
    const Model *model = scene->model;
    const LimitsEvent *limits = &model->heap.limits;
    /* It shows the survivors that set the threshold: the old while it is applied, and at last the new. */
    bool is_copied =
        model_is_at(model, EVENT_GC_FINISH) && model->collecting.collection.kind == COLLECTION_YOUNG;
    SpaceId space = is_copied ? model_to_space(&model->heap) : model_from_space(&model->heap);
    Rect rest =
        rect_inset(panel_begin_noted(scene, area, "ages", _("Ages"),
                                     _("An object's age is the number of young collections that it has "
                                       "survived. It is kept in four bits of its header, so it ends at 15."),
                                     format(scene, _("bytes in %s"), spell_space(scene->model, space))),
                   2, 0);
    draw_figure(scene, cut_bottom(&rest, FIGURE_HEIGHT), _("desired survivor size"), scene->theme->text,
                format_size(scene, limits->desired_survivor_size), desired_help(scene));
    draw_figure(
        scene, cut_bottom(&rest, FIGURE_HEIGHT), _("tenuring threshold"), scene->theme->old.ink,
        limits->tenuring_threshold == limits->max_tenuring_threshold
            ? format(scene, "%u", limits->tenuring_threshold)
            : format(scene, _("%u of %u"), limits->tenuring_threshold, limits->max_tenuring_threshold),
        threshold_help(scene));
    cut_bottom(&rest, 3);
    if (rest.height > 2 * AXIS_HEIGHT) draw_histogram(scene, rest, &model->heap.spaces[space]);
    draw_end(scene->list);
}
