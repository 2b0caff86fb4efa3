/* A lane for each worker: its latest steps as chips, with those that were taken at the same time one above
 * the other. On the right are its stack, its PLABs and how long it has been busy. */
#include "model/heap/cost.h"
#include "ui/panels/why/why.h"
#include "ui/panels/workers/workers.h"
#include "ui/widgets/value_cell.h"

#define LANE_HEIGHT 27.0F
#define LEAST_LANE_HEIGHT 17.0F
#define MOST_LANE_HEIGHT 44.0F
#define CHIP_GAP 5.0F
#define STACK_WIDTH 68.0F
#define PLAB_WIDTH 52.0F
#define BUSY_WIDTH 80.0F

enum { USUAL_LANES = 4, MOST_TICKS = 6 };

typedef struct {
    Scene *scene;
    const ModelWorkers *workers;
    Rect area;
    uint32_t first, count; /* of the lanes that have room */
    float name_width, plab_width;
    Rect tracks;
    float pitch; /* of the columns */
    uint64_t first_column, end_column;
    uint64_t longest_time;
} Lanes;

float workers_panel_height(const Scene *scene) {
    return PANEL_TITLE_HEIGHT + (float)CLAMP(scene->model->workers.list->len, 1, USUAL_LANES) * LANE_HEIGHT +
           PANEL_PADDING;
}

static Rect row_of(const Lanes *lanes, Rect area, uint32_t index) {
    return row_at(area, MIN(area.height / (float)lanes->count, MOST_LANE_HEIGHT), index - lanes->first);
}

static float text_size(Rect row) {
    return clamp(row.height * 0.5F, 11, 14);
}

static bool is_acting(const Lanes *lanes, uint32_t index) {
    const Model *model = lanes->scene->model;
    return model->collecting.is_active && event_is_act(model->current.type) &&
           lanes->workers->pause.acting == index && !lanes->scene->is_question_open;
}

/* ---- Chips ---- */

static const char *label_of(Scene *scene, const Act *act) {
    return act->type == EVENT_GC_CARDS ? format(scene, _("card %u"), act->subject)
                                       : format_id(scene, act->subject);
}

/* That of the space to which the object has gone. */
static Tone tone_of(const Scene *scene, const Act *act) {
    if (act->step == scene->model->step) return scene->theme->touch;
    return act->type == EVENT_GC_MOVE    ? space_tone(scene, act->to)
           : act->type == EVENT_GC_CARDS ? scene->theme->old
                                         : (Tone){scene->theme->text, scene->theme->panel};
}

/* From the victim's lane, through the gap before the chip. */
static void draw_theft(const Lanes *lanes, Rect chip, uint32_t victim) {
    Scene *scene = lanes->scene;
    Color ink = scene->theme->accent.ink;
    float x = chip.x - CHIP_GAP / 2, y = rect_center(chip).y;
    float from = rect_center(row_of(lanes, lanes->tracks,
                                    CLAMP(victim, lanes->first, lanes->first + lanes->count - 1)))
                     .y;
    draw_line(scene->list, (Position[]){{x, from}, {x, y}}, 2, (Style){.stroke = ink, .stroke_width = 1.5F});
    draw_box(scene->list, rect_around((Position){x, from}, 5, 5), filled(ink, 2.5F));
    draw_polygon(scene->list, (Position[]){{x - 1, y - 4.5F}, {x + 6, y}, {x - 1, y + 4.5F}}, 3, ink);
    scene_help(scene, (Rect){x - 3, MIN(from, y), 6, fabsf(from - y)},
               format(scene, _("Stolen from worker %u"), victim),
               _("A worker whose stack is empty takes the oldest task of another, which is likely to lead to "
                 "the most work."));
}

static void draw_chip(const Lanes *lanes, Rect track, const Act *act) {
    Scene *scene = lanes->scene;
    Rect chip = rect_inset(track, 0, 2);
    chip.x += (float)(act->column - lanes->first_column) * lanes->pitch + CHIP_GAP;
    chip.width = lanes->pitch - CHIP_GAP;
    Tone tone = tone_of(scene, act);
    draw_begin(scene->list, (Group){.key = key_of("act", act->step), .rect = chip, .entrance = {-10, 0}});
    draw_box(scene->list, chip,
             bordered(tone.wash, color_fade(tone.ink, act->step == scene->model->step ? 1 : 0.4F), 5));
    put_fitted(scene, rect_inset(chip, 2, 0), ALIGN_CENTER, mono_bold(text_size(track) - 1), 8, tone.ink,
               label_of(scene, act));
    const ModelObject *object = act->type == EVENT_GC_CARDS ? NULL : model_object(scene->model, act->subject);
    if (object) {
        object_tooltip(scene, chip, object);
        scene_on_click(scene, chip, ask_action(ASK_OBJECT, object->id));
    }
    if (act->is_stolen) draw_theft(lanes, chip, act->victim);
    draw_end(scene->list);
}

static void draw_chips(const Lanes *lanes, uint32_t index) {
    const Scene *scene = lanes->scene;
    const ModelWorker *worker = model_worker(lanes->workers, index);
    const Act *act;
    for (uint64_t age = 0; (act = worker_act(worker, age)) && act->column >= lanes->first_column; age++)
        if (act->column < lanes->end_column && !(scene->is_question_open && act->step == scene->model->step))
            draw_chip(lanes, row_of(lanes, lanes->tracks, index), act);
}

/* The columns end with the latest, unless that would hide the step at hand. */
static void choose_columns(Lanes *lanes) {
    const SharedPause *pause = &lanes->workers->pause;
    const Act *latest = worker_act(model_worker(lanes->workers, pause->acting), 0);
    Font font = mono_bold(text_size(row_of(lanes, lanes->tracks, lanes->first)) - 1);
    const char *widest = format_id(lanes->scene, MAX(lanes->scene->model->heap.next_object, 100));
    uint64_t count = (uint64_t)clamp((lanes->tracks.width - CHIP_GAP) /
                                         (measure(lanes->scene, font, widest) + 12 + CHIP_GAP),
                                     1, REMEMBERED_ACTS);
    lanes->pitch = (lanes->tracks.width - CHIP_GAP) / (float)count;
    lanes->first_column = pause->end_column - MIN(pause->end_column, count);
    if (latest && is_acting(lanes, pause->acting))
        lanes->first_column = MIN(lanes->first_column, latest->column);
    lanes->end_column = lanes->first_column + count;
}

/* ---- Figures ---- */

static const char *stack_help(void) {
    return _("The tasks that wait on this worker's stack: references to follow, or objects to scan.");
}

static const char *plab_help(void) {
    return _("A promotion-local allocation buffer is a piece of To or of Old that one worker has to itself, "
             "so that it can copy without a lock. "
             "What it leaves unused is wasted.");
}

static const char *busy_help(void) {
    return _("How long it has worked in this pause, on the JDK's own objects too. The pause lasts until the "
             "last worker is done.");
}

static void draw_stack(Scene *scene, Rect cell, uint64_t count) {
    scene_help(scene, cell, format(scene, _("Tasks: %s"), format_count(scene, count)), stack_help());
    Rect pile = rect_inset(cut_left(&cell, 14), 0, 2);
    float pitch = pile.height / MOST_TICKS;
    for (uint64_t i = 0; i < MOST_TICKS; i++)
        draw_box(scene->list, rect_inset(cut_bottom(&pile, pitch), 0, pitch / 6),
                 filled(i < count ? scene->theme->muted : scene->theme->inset, 1));
    put_fitted(scene, rect_inset(cell, 4, 0), ALIGN_LEFT, medium(text_size(cell)), 9,
               count ? scene->theme->text : scene->theme->comment, format_count(scene, count));
}

static void draw_plabs(Scene *scene, Rect cell, const Plab *plabs) {
    Rect bars = rect_around(rect_center(cell), cell.width - 12, 14);
    bars.x = cell.x;
    for (size_t i = 0; i < PLAB_COUNT; i++) {
        Rect bar = cut_top(&bars, 7);
        Tone tone = i == PLAB_OF_TO ? scene->theme->survivor : scene->theme->old;
        draw_usage_bar(scene, rect_inset(bar, 0, 1), (Usage){plabs[i].used, MAX(plabs[i].size, 1)}, tone.ink,
                       plabs[i].size ? color_fade(tone.ink, 0.25F) : scene->theme->inset);
        scene_help(scene, bar,
                   format(scene, i == PLAB_OF_TO ? _("PLAB in To: %s") : _("PLAB in Old: %s"),
                          plabs[i].size ? format_usage(scene, plabs[i].used, plabs[i].size) : _("none")),
                   plab_help());
    }
}

static void draw_busy(const Lanes *lanes, Rect cell, uint64_t time) {
    Scene *scene = lanes->scene;
    const char *text = keep(scene, spell_duration(time));
    scene_help(scene, cell, format(scene, _("Busy for %s"), text), busy_help());
    Rect bar = rect_inset(cell, 0, 2);
    draw_box(scene->list, bar, filled(scene->theme->inset, 4));
    draw_box(scene->list, cut_left(&bar, bar.width * (float)time / (float)lanes->longest_time),
             filled(scene->theme->accent.wash, 4));
    put_fitted(scene, rect_inset(cell, 5, 0), ALIGN_RIGHT, sans(MIN(text_size(cell), 12.5F)), 9,
               scene->theme->text, text);
}

static void draw_lane(const Lanes *lanes, uint32_t index) {
    Scene *scene = lanes->scene;
    const ModelWorker *worker = model_worker(lanes->workers, index);
    Rect row = row_of(lanes, lanes->area, index);
    draw_begin(scene->list, (Group){.key = key_of("worker", index), .rect = row});
    draw_box(scene->list, rect_inset(row_of(lanes, lanes->tracks, index), 0, 1),
             filled(scene->theme->inset, 5));
    /* The JDK's own objects take no steps. */
    if (worker->state.task_count &&
        (!worker->act_count || worker_act(worker, 0)->column < lanes->first_column))
        put_text(scene, rect_inset(row_of(lanes, lanes->tracks, index), 8, 0), ALIGN_LEFT,
                 sans(text_size(row)), scene->theme->muted, _("at work"));
    Rect name = cut_left(&row, lanes->name_width);
    const char *title = format(scene, _("Worker %u"), index);
    put_text(scene, name, ALIGN_LEFT, (is_acting(lanes, index) ? bold : medium)(text_size(row)),
             is_acting(lanes, index) ? scene->theme->touch.ink : scene->theme->text,
             name.width > 40 ? title : format_count(scene, index));
    scene_help(scene, name, title,
               format(scene, _("Steps taken in this pause: %s. Tasks stolen: %s."),
                      format_count(scene, worker->act_count),
                      format_count(scene, worker->state.steal_count)));
    draw_busy(lanes, cut_right(&row, BUSY_WIDTH), worker->state.busy_time);
    if (lanes->plab_width > 0) draw_plabs(scene, cut_right(&row, lanes->plab_width), worker->state.plabs);
    draw_stack(scene, cut_right(&row, STACK_WIDTH - 10), worker->state.task_count);
    draw_end(scene->list);
}

static void draw_heading(Scene *scene, Rect cell, Align align, const char *text, const char *help) {
    put_text(scene, cell, align, sans(12), scene->theme->muted, text);
    scene_help(scene, cell, text, help);
}

static void draw_headings(const Lanes *lanes, Rect header) {
    Scene *scene = lanes->scene;
    header.width = rect_right(lanes->area) - header.x;
    draw_heading(scene, cut_right(&header, BUSY_WIDTH), ALIGN_RIGHT, _("busy"), busy_help());
    if (lanes->plab_width > 0)
        draw_heading(scene, cut_right(&header, lanes->plab_width), ALIGN_LEFT, "PLAB", plab_help());
    draw_heading(scene, cut_right(&header, STACK_WIDTH - 10), ALIGN_LEFT, _("tasks"), stack_help());
    if (lanes->count < lanes->workers->list->len)
        put_text(scene, header, ALIGN_LEFT, sans(12), scene->theme->muted,
                 format(scene, _("%u of %u"), lanes->count, lanes->workers->list->len));
}

/* Of too many lanes, it shows the page that has the acting worker's. */
static void draw_lanes(Scene *scene, Panel panel) {
    const Model *model = scene->model;
    const ModelWorkers *workers = &model->workers;
    uint32_t all = workers->list->len,
             count = (uint32_t)clamp(panel.inside.height / LEAST_LANE_HEIGHT, 1, (float)all);
    bool has_plabs = model->collecting.collection.kind == COLLECTION_YOUNG &&
                     (model->heap.limits.to_plab_size || model->heap.limits.old_plab_size);
    Lanes lanes = {scene,
                   workers,
                   panel.inside,
                   MIN(workers->pause.acting / count * count, all - count),
                   count,
                   .name_width = panel.inside.width >= 480 ? 76 : 22,
                   .plab_width = has_plabs ? PLAB_WIDTH : 0,
                   .tracks = panel.inside,
                   .longest_time = 1};
    cut_left(&lanes.tracks, lanes.name_width);
    cut_right(&lanes.tracks, STACK_WIDTH + lanes.plab_width + BUSY_WIDTH);
    for (uint32_t i = 0; i < all; i++)
        lanes.longest_time = MAX(lanes.longest_time, model_worker(workers, i)->state.busy_time);
    choose_columns(&lanes);
    draw_headings(&lanes, panel.header);
    for (uint32_t i = lanes.first; i < lanes.first + count; i++) draw_lane(&lanes, i);
    for (uint32_t i = lanes.first; i < lanes.first + count; i++) draw_chips(&lanes, i);
}

void workers_panel(Scene *scene, Rect area) {
    Panel panel =
        panel_begin(scene, area, "workers", _("Workers"),
                    _("The threads that share this pause. Each chip is an object that one has copied or "
                      "marked, and those that stand one "
                      "above the other were dealt with at the same time. An arrow is a stolen task."));
    if (scene_shows_pause(scene) && scene->model->workers.list->len)
        draw_lanes(scene, panel);
    else
        put_hint(scene, panel.inside,
                 has_workers(scene) ? _("The program runs, and the workers wait.")
                                    : _("Only the Parallel collector has this."));
    draw_end(scene->list);
}
