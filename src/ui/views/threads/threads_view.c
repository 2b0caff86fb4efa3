/* Divides the room among the panels. One page has the stacks, where a deadlock is drawn in place of the
 * locks, and the other has memory. Data races are on both. */
#include "ui/views/threads/threads_view.h"

#include "ui/panels/code/code.h"
#include "ui/panels/panels.h"

#define WIDE 1300.0F
#define ROOM_FOR_OUTCOMES 300.0F

static void draw_locks_or_deadlock(Scene *scene, Rect area, const ThreadList *list) {
    (list->deadlocks->len ? deadlock_panel : locks_panel)(scene, area, list);
}

/* Cuts the races off the bottom of a column, if there are any. */
static bool take_races(Scene *scene, Rect *column, float most_height) {
    float height = races_panel_height(scene, column->width);
    if (height > 0) races_panel(scene, share_bottom(column, MIN(height, most_height)));
    return height > 0;
}

static void draw_source_or_console(Scene *scene, Rect area) {
    (has_large_console(scene) ? console_panel : source_panel)(scene, area);
}

/* A large console takes the place of the code, of which there is none left to show. */
static void draw_wide(Scene *scene, Rect rest, const ThreadList *list) {
    float width = rest.width, height = rest.height;
    Rect code = share_left(&rest, width * 0.235F);
    if (has_large_console(scene)) {
        console_panel(scene, code);
    } else {
        bytecode_panel(scene, share_bottom(&code, height * 0.36F), false);
        source_panel(scene, code);
    }
    Rect middle = share_left(&rest, width * 0.52F);
    float most_for_lanes = height * (list->threads->len ? 0.32F : 0.8F);
    lanes_panel(scene, share_bottom(&middle, clamp(lanes_panel_height(scene, list), 124, most_for_lanes)),
                list);
    threads_panel(scene, middle, list);
    float wanted = list->deadlocks->len ? deadlock_panel_height(list) : 0;
    bool has_races = !list->deadlocks->len && take_races(scene, &rest, height * 0.42F);
    draw_locks_or_deadlock(
        scene, share_bottom(&rest, clamp(wanted, rest.height * (has_races ? 0.45F : 0.52F), height * 0.8F)),
        list);
    shared_data_panel(scene, rest);
}

static void draw_narrow(Scene *scene, Rect rest, const ThreadList *list) {
    float height = rest.height;
    Rect left = share_left(&rest, rest.width * 0.28F);
    float bottom_height = height * (list->deadlocks->len ? 0.38F : 0.32F);
    Rect bottom = share_bottom(&rest, bottom_height);
    bool has_races = !list->deadlocks->len && take_races(scene, &left, height * 0.5F);
    shared_data_panel(scene, has_races ? share_left(&bottom, bottom.width * 0.33F)
                                       : share_bottom(&left, bottom_height));
    draw_locks_or_deadlock(scene, share_left(&bottom, bottom.width * (list->deadlocks->len ? 0.55F : 0.42F)),
                           list);
    lanes_panel(scene, bottom, list);
    draw_source_or_console(scene, left);
    threads_panel(scene, rest, list);
}

/* The lanes have the whole width until a race needs a part of it. */
static void draw_memory_page(Scene *scene, Rect rest, const ThreadList *list) {
    Rect right = rest, left = share_left(&right, clamp(rest.width * 0.28F, 0, 420));
    Rect lanes = share_bottom(&right, rest.height * 0.38F);
    if (!take_races(scene, &left, rest.height * 0.52F))
        lanes = rect_union(lanes, share_bottom(&left, lanes.height));
    draw_source_or_console(scene, left);
    memory_panel(scene, right, list);
    happens_before_panel(scene, lanes, list);
}

static bool shows_memory(const Scene *scene) {
    return (scene->model->memory.state.model != MEMORY_SEQUENTIAL) != scene->view->turns_threads_page;
}

static void take_button(Scene *scene, Rect *row, const char *label, ActionKind kind) {
    Rect room = cut_right(row, measure(scene, medium(12.5F), label) + 20);
    button(scene, rect_around(rect_center(room), room.width, 24), label, BUTTON_PLAIN,
           (Action){.kind = kind});
    cut_right(row, 5);
}

void take_view_buttons(Scene *scene, Rect *row) {
    if (!scene_has_buttons(scene) || scene->view->is_film) return;
    take_button(scene, row, shows_memory(scene) ? _("Stacks") : _("Memory"), ACTION_THREADS_PAGE);
    if (!scene->subject->is_recording && row->width > ROOM_FOR_OUTCOMES)
        take_button(scene, row, _(action_info(ACTION_OUTCOMES)->label), ACTION_OUTCOMES);
    cut_right(row, 7);
}

static Rect draw(Scene *scene, Rect rest) {
    take_bottom_bars(scene, &rest, !has_large_console(scene));
    g_auto(ThreadList) list = list_threads(scene);
    (shows_memory(scene)  ? draw_memory_page
     : rest.width >= WIDE ? draw_wide
                          : draw_narrow)(scene, rest, &list);
    return rest;
}

const ViewType threads_view = {draw, {{"source", "shared"}, {"threads", "slices"}}};

/* ---- Which threads there are ---- */

static Standing standing_of(const Scene *scene, const ModelThread *thread) {
    switch (activity_of(thread->awaited.kind)) {
    case ACTIVITY_BLOCKED: return STANDING_BLOCKED;
    case ACTIVITY_WAITING: return STANDING_WAITING;
    default: return thread == scene->thread ? STANDING_RUNNING : STANDING_READY;
    }
}

ThreadList list_threads(const Scene *scene) {
    const Model *model = scene->model;
    ThreadList list = {g_ptr_array_new(), 0, model_deadlocks(model),
                       g_new0(Standing, model->threads->len + 1)};
    bool shows_system = view_is_unfolded(scene->view, SYSTEM_THREADS_KEY);
    for (ThreadId id = 0; id < model->threads->len; id++) {
        const ModelThread *thread = model_thread(model, id);
        if (!thread) continue;
        list.standings[id] = standing_of(scene, thread);
        if (thread->state == THREAD_TERMINATED) continue;
        list.system_count += thread->is_system;
        if (!thread->is_system || shows_system || thread == scene->thread)
            g_ptr_array_add(list.threads, (void *)thread);
    }
    for (uint32_t i = 0; i < list.deadlocks->len; i++) {
        const GPtrArray *cycle = list.deadlocks->pdata[i];
        for (uint32_t j = 0; j < cycle->len; j++)
            list.standings[((const ModelThread *)cycle->pdata[j])->id] = STANDING_DEADLOCKED;
    }
    return list;
}

void thread_list_clear(ThreadList *list) {
    g_ptr_array_unref(list->threads);
    g_ptr_array_unref(list->deadlocks);
    g_free(list->standings);
}

Tone standing_tone(const Theme *theme, Standing standing) {
    const Tone tones[] = {[STANDING_RUNNING] = theme->accent,
                          [STANDING_READY] = theme->ready,
                          [STANDING_BLOCKED] = theme->blocked,
                          [STANDING_WAITING] = {theme->muted, color_fade(theme->border, 0.6F)},
                          [STANDING_DEADLOCKED] = theme->error};
    return tones[standing];
}

const char *standing_name(Standing standing) {
    static const char *const names[] = {N_("running"), N_("ready"), N_("blocked"), N_("waiting"),
                                        N_("deadlocked")};
    return _(names[standing]);
}

const char *describe_standing(Scene *scene, const ThreadList *list, const ModelThread *thread) {
    if (thread->awaited.kind != AWAITS_NOTHING) return keep(scene, spell_wait(scene->model, thread));
    if (scene->model->phase == MODEL_ENDED) return _("Stopped, since the run is over.");
    if (scene->model->collecting.is_active) return _("Stopped for the collection.");
    return list->standings[thread->id] == STANDING_RUNNING ? _("Running.") : _("Ready for its turn.");
}

void take_choice_button(Scene *scene, Rect *row, const ModelThread *thread, const char *label) {
    if (!model_can_choose(scene->model, thread)) return;
    Rect room = cut_right(row, measure(scene, medium(12.5F), label) + 18);
    Rect rect = rect_around(rect_center(room), room.width, MIN(25, room.height - 3));
    cut_right(row, 4);
    button(scene, rect, label, BUTTON_PLAIN, (Action){.kind = ACTION_CHOOSE, .subject = thread->id});
    scene_help(
        scene, rect, format(scene, _("Let %s run now"), thread->name),
        _("A scheduler may switch threads between any two instructions. Here you decide, and the key N "
          "picks the next thread that is ready."));
}

Rect put_thread_name(Scene *scene, Rect area, Align align, Font font, Color color, const char *name) {
    if (measure(scene, font, name) <= area.width) return put_text(scene, area, align, font, color, name);
    if (scene_is_pointed_at(scene, area)) scene->uncut_text = format(scene, "%s", name);
    const char *end = name + strlen(name);
    for (const char *longer; (longer = g_utf8_find_prev_char(name, end)); end = longer)
        if (measure(scene, font, "…") + measure(scene, font, longer) > area.width - 0.5F) break;
    return put_text(scene, area, align, font, color, format(scene, "…%s", end));
}
