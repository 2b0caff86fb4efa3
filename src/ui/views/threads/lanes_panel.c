/* A lane for each thread, with its latest time slices. Each slice has a least width on top of its share, so
 * one of two steps can be seen beside one of twenty thousand. */
#include "ui/views/threads/threads_view.h"

#define LANE_HEIGHT 26.0F
#define LOW_LANE_HEIGHT 17.0F
#define LEAST_SLICE_WIDTH 12.0F

enum { SHORTEST_SCALE = 64, MOST_IDLE_LANES = 16 };

typedef struct {
    Slice slices[SCHEDULE_SLICE_LIMIT];    /* those on show, each with its end */
    float edges[SCHEDULE_SLICE_LIMIT + 1]; /* where each starts, and the last ends */
    uint32_t count;
} Axis;

/* The scale halves whenever the slices outgrow it, so that most steps move nothing. */
static void lay_out_axis(Axis *axis, const Model *model, Rect track) {
    const Schedule *schedule = &model->schedule;
    uint32_t total = schedule->slices->len;
    axis->count = MIN(total, MAX(1, (uint32_t)(track.width * 0.6F / LEAST_SLICE_WIDTH)));
    assert(axis->count > 0);
    for (uint32_t i = 0; i < axis->count; i++)
        axis->slices[i] = *schedule_slice(schedule, total - axis->count + i);
    Slice *last = &axis->slices[axis->count - 1];
    last->end = MAX(last->start, model->step);
    uint64_t steps = last->end - axis->slices[0].start, scale = SHORTEST_SCALE;
    if (last->end == last->start && model->phase != MODEL_AT_STEP && axis->count > 1) axis->count--;
    while (scale < steps) scale *= 2;
    if (model->phase == MODEL_ENDED) scale = MAX(steps, 1);

    float shared = MAX(0, track.width - (float)axis->count * LEAST_SLICE_WIDTH);
    for (uint32_t i = 0; i <= axis->count; i++) {
        uint64_t step = i < axis->count ? axis->slices[i].start : axis->slices[i - 1].end;
        axis->edges[i] = track.x + (float)i * LEAST_SLICE_WIDTH +
                         shared * (float)((double)(step - axis->slices[0].start) / (double)scale);
    }
}

static float x_of(const Axis *axis, uint64_t step) {
    for (uint32_t i = 0; i < axis->count; i++) {
        const Slice *slice = &axis->slices[i];
        if (step <= slice->start) return axis->edges[i];
        if (step < slice->end)
            return mix(axis->edges[i], axis->edges[i + 1],
                       (float)((double)(step - slice->start) / (double)(slice->end - slice->start)));
    }
    return axis->edges[axis->count];
}

/* ---- One lane ---- */

static Standing standing_for(Activity activity) {
    return activity == ACTIVITY_READY     ? STANDING_READY
           : activity == ACTIVITY_BLOCKED ? STANDING_BLOCKED
                                          : STANDING_WAITING;
}

/* The standings differ in shape as well as in colour. */
static void draw_stretch(Scene *scene, float left, float right, float y, Standing standing) {
    Color ink = standing_tone(scene->theme, standing).ink;
    float height = standing == STANDING_RUNNING ? 10 : standing == STANDING_BLOCKED ? 6 : 2;
    if (right - left < 0.5F) return;
    if (standing == STANDING_WAITING)
        draw_line(scene->list, (Position[]){{left, y}, {right, y}}, 2,
                  (Style){.stroke = ink, .stroke_width = 1.3F, .is_dashed = true});
    else
        draw_box(scene->list, (Rect){left, y - height / 2, right - left, height}, filled(ink, 1));
}

static const char *describe_slice(Scene *scene, const Slice *slice, bool is_last) {
    static const char *const endings[] = {[TURN_USED_UP] = N_("Then its time was up."),
                                          [TURN_YIELDS] = N_("Then it yielded."),
                                          [TURN_WAITS] = N_("Then it had to wait."),
                                          [TURN_THREAD_ENDED] = N_("Then it ended."),
                                          [TURN_CHOSEN] = N_("Then you picked another thread.")};
    const char *steps = format(scene, _("Steps %s to %s."), format_count(scene, slice->start),
                               format_count(scene, MAX(slice->end, slice->start + 1) - 1));
    return is_last ? steps : format(scene, "%s %s", steps, _(endings[slice->reason]));
}

static void draw_slice(Scene *scene, Rect row, const Axis *axis, uint32_t index) {
    const Theme *theme = scene->theme;
    const Slice *slice = &axis->slices[index];
    Rect rect =
        rect_inset((Rect){axis->edges[index], row.y, axis->edges[index + 1] - axis->edges[index], row.height},
                   0, row.height < LANE_HEIGHT ? 1.5F : 3);
    const char *count = format_count(scene, slice->end - slice->start);
    draw_begin(scene->list, (Group){.key = key_of("slice", slice->start), .rect = rect});
    draw_box(scene->list, rect, filled(theme->accent.ink, 4));
    if (slice->end > slice->start && measure(scene, medium(11), count) + 4 <= rect.width)
        put_text(scene, rect, ALIGN_CENTER, medium(11), theme->on_accent, count);
    draw_end(scene->list);
    if (scene_is_pointed_at(scene, rect))
        scene_help(scene, rect,
                   format(scene, _("A time slice of %s"), model_name_of_thread(scene->model, slice->thread)),
                   describe_slice(scene, slice, index + 1 == axis->count));
}

static void draw_lane(Scene *scene, Rect row, float label_width, const Axis *axis, const Lane *lane) {
    const Theme *theme = scene->theme;
    bool is_running = lane->thread == scene->model->current.step.thread && scene->model->phase != MODEL_ENDED;
    float y = rect_center(row).y;
    draw_begin(scene->list, (Group){.key = key_of("lane", lane->thread), .rect = row});
    put_thread_name(scene, cut_left(&row, label_width - 8), ALIGN_LEFT, medium(12.5F),
                    is_running ? theme->accent.ink : theme->text,
                    model_name_of_thread(scene->model, lane->thread));
    for (uint32_t i = 0; i < lane->changes->len; i++) {
        const ActivityChange *change = lane_change(lane, i);
        uint64_t end = i + 1 < lane->changes->len ? change[1].step : UINT64_MAX;
        if (change->activity != ACTIVITY_ENDED)
            draw_stretch(scene, x_of(axis, change->step), x_of(axis, end), y, standing_for(change->activity));
    }
    for (uint32_t i = 0; i < axis->count; i++)
        if (axis->slices[i].thread == lane->thread) draw_slice(scene, row, axis, i);
    draw_end(scene->list);
}

/* ---- The panel ---- */

static int compare_lanes(const void *left, const void *right) {
    return (*(Lane *const *)left)->thread < (*(Lane *const *)right)->thread ? -1 : 1;
}

static void add_lane(GPtrArray *lanes, const Lane *lane) {
    if (lane && !g_ptr_array_find(lanes, lane, NULL)) g_ptr_array_add(lanes, (void *)lane);
}

/* Those that have a slice from `first_step` on; and all the others too, if they are few. */
static GPtrArray *list_lanes(const Schedule *schedule, const ThreadList *list, uint64_t first_step) {
    GPtrArray *lanes = g_ptr_array_new();
    for (uint32_t i = 0; i < schedule->slices->len; i++) {
        const Slice *slice = schedule_slice(schedule, i);
        bool is_idle_system = i + 1 == schedule->slices->len && schedule->is_system_running;
        if (slice->start >= first_step && !is_idle_system)
            add_lane(lanes, schedule_lane(schedule, slice->thread));
    }
    for (uint32_t i = 0; i < list->threads->len && list->threads->len <= MOST_IDLE_LANES; i++) {
        const ModelThread *thread = list->threads->pdata[i];
        if (!thread->is_system) add_lane(lanes, schedule_lane(schedule, thread->id));
    }
    g_ptr_array_sort(lanes, compare_lanes);
    return lanes;
}

static void draw_legend(Scene *scene, Rect row) {
    for (Standing standing = STANDING_RUNNING; standing <= STANDING_WAITING; standing++) {
        if (row.width < measure(scene, sans(12), standing_name(standing)) + 26) return;
        Rect sample = rect_inset(cut_left(&row, 24), 4, 0);
        draw_stretch(scene, sample.x, rect_right(sample), rect_center(row).y, standing);
        take_left(scene, &row, sans(12), scene->theme->muted, standing_name(standing));
    }
}

float lanes_panel_height(const Scene *scene, const ThreadList *list) {
    g_autoptr(GPtrArray) lanes = list_lanes(&scene->model->schedule, list, 0);
    return PANEL_TITLE_HEIGHT + PANEL_PADDING + LANE_HEIGHT * (float)lanes->len;
}

void lanes_panel(Scene *scene, Rect area, const ThreadList *list) {
    const Schedule *schedule = &scene->model->schedule;
    Panel panel =
        panel_begin(scene, area, "slices", _("Time slices"),
                    _("Which thread has run when, with the number of steps in each turn. Short turns are "
                      "drawn wider than their share. --seed gives another schedule."));
    float label_width = clamp(panel.inside.width * 0.22F, 70, 130);
    Rect track = panel.inside;
    cut_left(&track, label_width);
    Axis axis;
    lay_out_axis(&axis, scene->model, track);
    if (axis.slices[0].start > 0)
        take_right(scene, &panel.header, sans(12), scene->theme->muted,
                   format(scene, _("from step %s"), format_count(scene, axis.slices[0].start)));
    draw_legend(scene, panel.header);

    g_autoptr(GPtrArray) lanes = list_lanes(schedule, list, axis.slices[0].start);
    float height =
        clamp(floorf(panel.inside.height / (float)MAX(lanes->len, 1)), LOW_LANE_HEIGHT, LANE_HEIGHT);
    unsigned running = 0;
    g_ptr_array_find(lanes, schedule_lane(schedule, axis.slices[axis.count - 1].thread), &running);
    RowRange rows = rows_begin(scene, panel.inside, PANE_LANES, height, lanes->len, running);
    for (size_t i = rows.first; i < rows.end; i++)
        draw_lane(scene, row_at(rows.content, height, i), label_width, &axis, lanes->pdata[i]);
    scroll_end(scene);
    draw_end(scene->list);
}
