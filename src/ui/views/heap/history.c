/* The collections so far, as a chart and as HotSpot's log. The chart joins what was in use after one
 * collection to what was in use before the next, so it is the same whether the steps between were watched or
 * skipped. Its time is the program's own steps: a collection takes none, however many it has. */
#include "model/explain/collector.h"
#include "model/heap/cost.h"
#include "ui/panels/panels.h"
#include "ui/views/heap/heap_view.h"

#define AXIS_HEIGHT 16.0F
#define LOG_ROW_HEIGHT 19.0F

enum { MOST_TEETH = 60, SHORTEST_SCALE = 32, LEAST_BYTES = 256 };

/* The program's run up to a collection, or up to the present. */
typedef struct {
    double start, end;
    HeapUsage first, last;
    const Collection *collection; /* the one that ends it, or NULL */
    uint64_t first_step, end_step;
} Tooth;

typedef struct {
    Scene *scene;
    Rect plot;
    double duration, top;
} Chart;

/* ---- The chart ---- */

static GArray *find_teeth(const Model *model) {
    const GArray *collections = model->timeline.collections;
    GArray *teeth = g_array_new(false, false, sizeof(Tooth));
    Tooth tooth = {0};
    for (SpaceRole role = 0; role < ROLE_RUNTIME; role++)
        tooth.first.by_role[role].used = model->heap.limits.used_after_boot[role];
    uint64_t step = 0;
    for (size_t i = collections->len - MIN(collections->len, MOST_TEETH + 1); i < collections->len; i++) {
        const CollectedEvent *collected = &g_array_index(collections, CollectedEvent, i);
        if (teeth->len || step || collections->len <= MOST_TEETH) {
            tooth = (Tooth){tooth.end,
                            tooth.end + (double)(collected->first_step - step),
                            tooth.first,
                            collected->before,
                            &collected->collection,
                            step,
                            collected->first_step};
            g_array_append_val(teeth, tooth);
        }
        tooth.first = collected->after;
        step = collected->next_step;
    }
    const ModelCollection *collecting = &model->collecting;
    uint64_t now = collecting->is_active ? collecting->first_step : MAX(model->step, step);
    tooth = (Tooth){tooth.end,
                    tooth.end + (double)(now - step),
                    tooth.first,
                    model_present_usage(model),
                    collecting->is_active ? &collecting->collection : NULL,
                    step,
                    now};
    return g_array_append_val(teeth, tooth);
}

double chart_scale_for(double value, double least) {
    double leap = exp2(floor(log2(MAX(value, least))) - 2);
    return ceil(MAX(value, least) / leap) * leap;
}

static Color layer_color(const Theme *theme, SpaceRole role) {
    Tone tone = role_tone(theme, role);
    return color_mix(tone.ink, tone.wash, role == ROLE_SURVIVOR ? 0.1F : 0.25F);
}

static float x_of(const Chart *chart, double time) {
    return roundf(chart->plot.x + chart->plot.width * (float)(time / chart->duration));
}

static float y_of(const Chart *chart, uint64_t bytes) {
    return rect_bottom(chart->plot) - MAX(chart->plot.height * (float)((double)bytes / chart->top), 0.1F);
}

/* Each layer reaches down to the axis, and the next one covers its lower part. */
static void draw_tooth(const Chart *chart, const Tooth *tooth, uint32_t number) {
    const Theme *theme = chart->scene->theme;
    uint64_t first = heap_usage_total(&tooth->first).used, last = heap_usage_total(&tooth->last).used;
    float left = x_of(chart, tooth->start), right = MAX(x_of(chart, tooth->end), left + 1),
          bottom = rect_bottom(chart->plot);
    draw_begin(chart->scene->list, (Group){.key = key_of("tooth", number), .rect = chart->plot});
    for (SpaceRole role = 0; role < ROLE_RUNTIME; role++) {
        const Position corners[] = {
            {left, bottom}, {left, y_of(chart, first)}, {right, y_of(chart, last)}, {right, bottom}};
        if ((first || last) && shape_has(&chart->scene->model->heap.shape, role))
            draw_polygon(chart->scene->list, corners, G_N_ELEMENTS(corners), layer_color(theme, role));
        first -= tooth->first.by_role[role].used;
        last -= tooth->last.by_role[role].used;
    }
    draw_end(chart->scene->list);
    Rect column = {left, chart->plot.y, right - left, chart->plot.height};
    if (!scene_is_pointed_at(chart->scene, column)) return;
    double part = (chart->scene->view->pointer.position.x - left) / column.width;
    uint64_t step = tooth->first_step + (uint64_t)(part * (double)(tooth->end_step - tooth->first_step));
    scene_on_click(chart->scene, column, (Action){.kind = ACTION_GO_TO_STEP, .subject = step});
    scene_help(chart->scene, column, format(chart->scene, _("step %s"), format_count(chart->scene, step)),
               _("Click to go there."));
}

/* From the latest back, as many as have room. A full collection's label is bold. */
static void draw_labels(const Chart *chart, const GArray *teeth, Rect axis) {
    Scene *scene = chart->scene;
    float limit = rect_right(axis);
    for (size_t i = teeth->len; i-- > 0;) {
        const Tooth *tooth = &g_array_index(teeth, Tooth, i);
        if (!tooth->collection) continue;
        bool is_full =
            tooth->collection->kind == COLLECTION_FULL && shape_has(&scene->model->heap.shape, ROLE_OLD);
        const char *text = tooth->collection->cause == CAUSE_NONE
                               ? collection_kind_name(tooth->collection->kind)
                               : format(scene,
                                        is_full                                       ? _("full GC(%u)")
                                        : tooth->collection->kind == COLLECTION_MIXED ? _("mixed GC(%u)")
                                                                                      : "GC(%u)",
                                        tooth->collection->id);
        Font font = (is_full ? bold : medium)(11.5F);
        float width = measure(scene, font, text) + 1;
        Rect rect = {clamp(x_of(chart, tooth->end) - width / 2, axis.x, rect_right(axis) - width), axis.y,
                     width, axis.height};
        if (rect_right(rect) > limit) continue;
        put_text(scene, rect, ALIGN_CENTER, font,
                 i + 1 == teeth->len ? scene->theme->touch.ink : scene->theme->muted, text);
        scene_on_click(scene, rect, (Action){.kind = ACTION_GO_TO_STEP, .subject = tooth->end_step});
        limit = rect.x - 10;
    }
}

static void draw_chart(Scene *scene, Rect area) {
    const Theme *theme = scene->theme;
    g_autoptr(GArray) teeth = find_teeth(scene->model);
    const Tooth *present = &g_array_index(teeth, Tooth, teeth->len - 1);
    uint64_t peak = 0;
    for (const Tooth *tooth = (Tooth *)teeth->data; tooth <= present; tooth++)
        peak = MAX(peak, MAX(heap_usage_total(&tooth->first).used, heap_usage_total(&tooth->last).used));
    Rect axis = cut_bottom(&area, AXIS_HEIGHT), scale = cut_left(&area, 54);
    Chart chart = {scene, area,
                   scene->model->phase == MODEL_ENDED ? MAX(present->end, 1)
                                                      : chart_scale_for(present->end, SHORTEST_SCALE),
                   chart_scale_for((double)peak, LEAST_BYTES)};
    put_text(scene, cut_top(&scale, 12), ALIGN_LEFT, sans(11.5F), theme->muted,
             format_size(scene, (uint64_t)chart.top));
    draw_box(scene->list, (Rect){area.x, area.y, area.width, 1}, filled(color_fade(theme->border, 0.6F), 0));
    for (uint32_t i = 0; i < teeth->len; i++)
        draw_tooth(&chart, &g_array_index(teeth, Tooth, i),
                   scene->model->timeline.collection_count + 1 + i - teeth->len);
    draw_box(scene->list, (Rect){area.x, rect_bottom(area), area.width, 1}, filled(theme->border, 0));
    float x = x_of(&chart, present->end);
    draw_box(scene->list, (Rect){x - 1, area.y, 2, area.height}, filled(theme->text, 0));
    draw_box(scene->list, rect_around((Position){x, area.y}, 8, 8), filled(theme->text, 4));
    cut_top(&axis, 3);
    draw_labels(&chart, teeth, axis);
}

static void draw_legend(Scene *scene, Rect row) {
    if (row.width <= 190) return;
    for (SpaceRole role = 0; role < ROLE_RUNTIME; role++) {
        if (!shape_has(&scene->model->heap.shape, role)) continue;
        draw_box(scene->list, rect_around(rect_center(cut_left(&row, 18)), 9, 9),
                 filled(layer_color(scene->theme, role), 2));
        take_left(scene, &row, sans(12), scene->theme->muted, spell_role(role));
    }
}

void chart_panel(Scene *scene, Rect area) {
    Panel panel =
        panel_begin(scene, area, "chart", _("Timeline"), _(collector_texts(scene->model)->chart_help));
    take_step_and_speed(scene, &panel.header);
    draw_legend(scene, panel.header);
    panel.inside.height += 5;
    draw_chart(scene, rect_inset(panel.inside, 2, 0));
    draw_end(scene->list);
}

/* ---- The log ---- */

void gc_log_panel(Scene *scene, Rect area) {
    const GArray *collections = scene->model->timeline.collections;
    Rect inside =
        panel_begin_noted(scene, area, "log", _("GC log"),
                          _("What java -Xlog:gc prints for each collection: its number, kind and cause, the "
                            "bytes in use before and after it, and the heap's capacity."),
                          "-Xlog:gc");
    if (collections->len == 0) put_hint(scene, inside, _("Each collection adds a line here."));
    float height = (float)collections->len * LOG_ROW_HEIGHT;
    Rect content =
        scroll_begin(scene, inside, (Scrolling){PANE_GC_LOG, height, LOG_ROW_HEIGHT, {height, height}, 0});
    RowRange rows = rows_in_sight(scene, content, LOG_ROW_HEIGHT, collections->len);
    Font font = fitting(scene, mono(12.5F), scene->view->hides_caption ? 12 : 10,
                        "GC(10) Pause Young (Allocation Failure) 1000B->1000B(1000B)", inside.width);
    for (size_t i = rows.first; i < rows.end; i++) {
        const CollectedEvent *collected = &g_array_index(collections, CollectedEvent, i);
        const char *line = keep(scene, spell_log_line(collected));
        /* Where the line is too long, its cause matters less than its figures. */
        if (measure(scene, font, line) > inside.width - 4)
            line = format(scene, "GC(%u) %s …%s", collected->collection.id,
                          collection_kind_name(collected->collection.kind), strrchr(line, ' '));
        if (measure(scene, font, line) > inside.width - 4)
            line = format(scene, "GC(%u)%s", collected->collection.id, strrchr(line, ' '));
        if (!strstr(line, " Pause ")) draw_note_cut(scene->list, line);
        Rect row = rect_inset(row_at(content, LOG_ROW_HEIGHT, i), 2, 0);
        put_text(scene, row, ALIGN_LEFT, font,
                 collected->collection.kind == COLLECTION_FULL ? scene->theme->text : scene->theme->muted,
                 line);
        scene_on_click(scene, row, (Action){.kind = ACTION_GO_TO_STEP, .subject = collected->first_step});
        if (scene_is_pointed_at(scene, row))
            scene_help(scene, row, keep(scene, spell_log_line(collected)),
                       format(scene, _("It began at step %s. Click to go there."),
                              format_count(scene, collected->first_step)));
    }
    scroll_end(scene);
    draw_end(scene->list);
}
