/* The threads side by side. If they are too many, those of most interest keep their columns, and a roster
 * lists them all. */
#include "ui/panels/landmarks.h"
#include "ui/panels/threads/threads_view.h"

#define COLUMN_GAP 8.0F
#define LEAST_COLUMN_WIDTH 180.0F
#define MOST_COLUMN_WIDTH 410.0F
#define ROSTER_WIDTH 172.0F
#define ROSTER_ROW_HEIGHT 24.0F

/* While the view has this key unfolded, the thread keeps a column. */
static Key pin_key(const ModelThread *thread) {
    return key_of("pinned thread", thread->id);
}

/* ---- Choosing the columns ---- */

typedef struct {
    const Census *census;
    GPtrArray *threads;
    uint32_t limit;
} Columns;

static void offer(Columns *columns, const ModelThread *thread) {
    if (columns->threads->len < columns->limit && g_ptr_array_find(columns->census->threads, thread, NULL) &&
        !g_ptr_array_find(columns->threads, thread, NULL))
        g_ptr_array_add(columns->threads, (void *)thread);
}

static int compare_ids(const void *left, const void *right) {
    return (*(ModelThread *const *)left)->id < (*(ModelThread *const *)right)->id ? -1 : 1;
}

/* The running thread, the pinned, the deadlocked, those that have run lately, and then the oldest. */
static void choose_columns(const Scene *scene, Columns *columns) {
    const Census *census = columns->census;
    const Schedule *schedule = &scene->model->schedule;
    const ModelThread *const *all = (const ModelThread *const *)census->threads->pdata;
    offer(columns, scene->thread);
    for (uint32_t i = 0; i < census->threads->len; i++)
        if (view_is_unfolded(scene->view, pin_key(all[i]))) offer(columns, all[i]);
    for (uint32_t i = 0; i < census->threads->len; i++)
        if (census->standings[all[i]->id] == STANDING_DEADLOCKED) offer(columns, all[i]);
    for (uint32_t i = schedule->slices->len; i > 0; i--)
        offer(columns, model_thread(scene->model, schedule_slice(schedule, i - 1)->thread));
    for (uint32_t i = 0; i < census->threads->len; i++) offer(columns, all[i]);
    g_ptr_array_sort(columns->threads, compare_ids);
}

/* ---- The roster ---- */

static void draw_roster_row(Scene *scene, Rect row, const Columns *columns, const ModelThread *thread) {
    const Theme *theme = scene->theme;
    Standing standing = columns->census->standings[thread->id];
    Tone tone = standing_tone(theme, standing);
    bool is_pinned = view_is_unfolded(scene->view, pin_key(thread));
    draw_begin(scene->list, (Group){.key = key_of("roster", thread->id), .rect = row});
    if (g_ptr_array_find(columns->threads, thread, NULL))
        draw_box(scene->list, rect_inset(row, 0, 1), is_pinned ? outlined(tone, 6) : filled(tone.wash, 6));
    scene_on_click(scene, row, (Action){.kind = ACTION_UNFOLD, .subject = pin_key(thread)});
    if (scene_is_pointed_at(scene, row))
        scene_help(
            scene, row, thread->name,
            format(scene, "%s %s", describe_standing(scene, columns->census, thread),
                   is_pinned ? _("Click to let it lose its column.") : _("Click to keep it in a column.")));
    draw_box(scene->list, rect_around(rect_center(cut_left(&row, 18)), 8, 8), filled(tone.ink, 4));
    if (model_can_choose(scene->model, thread)) {
        take_choice_button(scene, &row, thread, _("Run"));
    } else {
        cut_right(&row, 5);
        take_right(scene, &row, sans(11.5F), tone.ink, standing_name(standing));
    }
    put_thread_name(scene, row, ALIGN_LEFT, medium(12.5F), theme->text, thread->name);
    draw_end(scene->list);
}

static void draw_roster(Scene *scene, Rect area, const Columns *columns) {
    const GPtrArray *threads = columns->census->threads;
    unsigned running = 0;
    g_ptr_array_find((GPtrArray *)threads, scene->thread, &running);
    Rect content = scroll_begin(scene, area,
                                (Scrolling){PANE_THREADS, (float)threads->len * ROSTER_ROW_HEIGHT,
                                            ROSTER_ROW_HEIGHT, row_span(ROSTER_ROW_HEIGHT, running), 0});
    RowRange rows = rows_in_sight(scene, content, ROSTER_ROW_HEIGHT, threads->len);
    for (size_t i = rows.first; i < rows.end; i++)
        draw_roster_row(scene, row_at(content, ROSTER_ROW_HEIGHT, i), columns, threads->pdata[i]);
    scroll_end(scene);
}

/* ---- The panel ---- */

static void take_system_switch(Scene *scene, Rect *row, const Census *census) {
    if (census->system_count == 0) return;
    const char *label = view_is_unfolded(scene->view, SYSTEM_THREADS_KEY)
                            ? _("fold the JDK's own")
                            : format(scene, _("+ %u of the JDK's own"), census->system_count);
    Rect rect = take_right(scene, row, medium(12.5F), scene->theme->accent.ink, label);
    scene_on_click(scene, rect, (Action){.kind = ACTION_UNFOLD, .subject = SYSTEM_THREADS_KEY});
    scene_help(
        scene, rect, _("The JDK's own threads"),
        _("Daemon threads that queue references, run finalizers and clean up. They wait nearly all the "
          "time. Click to show or fold them."));
}

static void draw_counts(Scene *scene, Rect row, const Census *census) {
    uint32_t counts[STANDING_COUNT] = {0};
    for (uint32_t i = 0; i < census->threads->len; i++)
        counts[census->standings[((const ModelThread *)census->threads->pdata[i])->id]]++;
    for (Standing standing = 0; standing < STANDING_COUNT; standing++) {
        const char *text =
            format(scene, "%s %s", format_count(scene, counts[standing]), standing_name(standing));
        if (counts[standing] == 0 || row.width < measure(scene, sans(12.5F), text) + 20) continue;
        draw_box(scene->list, rect_around(rect_center(cut_left(&row, 18)), 8, 8),
                 filled(standing_tone(scene->theme, standing).ink, 4));
        take_left(scene, &row, sans(12.5F), scene->theme->muted, text);
    }
}

static uint32_t columns_within(float width) {
    return MAX(1, (uint32_t)((width + COLUMN_GAP) / (LEAST_COLUMN_WIDTH + COLUMN_GAP)));
}

static void draw_columns(Scene *scene, Rect rest, const Census *census) {
    bool has_roster = census->threads->len > columns_within(rest.width);
    Rect roster = has_roster ? cut_right(&rest, MIN(ROSTER_WIDTH, rest.width * 0.45F)) : (Rect){0};
    if (has_roster) cut_right(&rest, COLUMN_GAP);
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    Columns columns = {census, threads, columns_within(rest.width)};
    choose_columns(scene, &columns);
    if (has_roster) draw_roster(scene, roster, &columns);

    float width =
        MIN(MOST_COLUMN_WIDTH, floorf((rest.width + COLUMN_GAP) / (float)threads->len - COLUMN_GAP));
    for (uint32_t i = 0; i < threads->len; i++) {
        draw_thread_column(scene, cut_left(&rest, width), census, threads->pdata[i]);
        cut_left(&rest, COLUMN_GAP);
    }
    if (threads->len == 1 && rest.width > LEAST_COLUMN_WIDTH && scene->model->phase != PHASE_ENDED)
        put_hint(scene, rest, _("Each thread that the program starts appears here."));
}

void threads_panel(Scene *scene, Rect area, const Census *census) {
    Rect row;
    Rect inside =
        panel_begin(scene, area, _("Threads"),
                    _("Each thread has its own program counter and stacks, and shares the heap. Here "
                      "they take turns, as they would on a single core."),
                    &row);
    name_panel(scene, "threads");
    take_system_switch(scene, &row, census);
    draw_counts(scene, row, census);
    if (census->threads->len)
        draw_columns(scene, inside, census);
    else
        put_hint(scene, inside,
                 scene->model->phase == PHASE_ENDED ? _("All of the program's threads have ended.")
                                                    : _("The program's threads appear here."));
    draw_end(scene->list);
}
