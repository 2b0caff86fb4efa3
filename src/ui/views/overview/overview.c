/* The Overview: all the run-time data areas at once. */
#include "ui/panels/code/code.h"
#include "ui/panels/heap/heap.h"
#include "ui/panels/panels.h"
#include "ui/panels/why/why.h"

#define COLUMN_WIDTH 340.0F
#define LEAST_WINDOW_FOR_COLUMN 1400.0F
#define SOURCE_HEIGHT 112.0F
#define LEAST_PANEL_HEIGHT 380.0F

/* In the Overview the panel that answers "why" gets a column of its own if the window is wide. Otherwise it
 * shares the code's column with the source. The second of these is false if it draws nothing. */
static bool has_room_for_column(const Scene *scene) {
    return draw_list_group(scene->list, 0)->rect.width >= LEAST_WINDOW_FOR_COLUMN;
}

static void why_take_column(Scene *scene, Rect *rest) {
    if (why_is_open(scene) && has_room_for_column(scene)) why_panel(scene, share_right(rest, COLUMN_WIDTH));
}

static bool why_share_column(Scene *scene, Rect column) {
    if (!why_is_open(scene) || has_room_for_column(scene)) return false;
    if (scene->code && column.height >= SOURCE_HEIGHT + LEAST_PANEL_HEIGHT)
        source_panel(scene,
                     share_top(&column, MAX(SOURCE_HEIGHT, column.height - 1.3F * LEAST_PANEL_HEIGHT)));
    why_panel(scene, column);
    return true;
}

static void draw_code_column(Scene *scene, Rect rest) {
    if (scene->model->collecting.is_active) {
        phases_panel(scene, share_bottom(&rest, MIN(phases_panel_height(scene), rest.height * 0.7F)));
        source_panel(scene, rest);
        return;
    }
    float spared = scene->code ? rest.height - source_panel_height(scene) - PANEL_GAP : 0;
    float wanted = bytecode_panel_height(scene, clamp(spared, rest.height * 0.48F, rest.height * 0.75F));
    Rect bytecode = share_bottom(&rest, MAX(wanted, rest.height * 0.33F));
    if (scene->code && model_is_at(scene->model, EVENT_UNWIND))
        handlers_panel(scene, share_bottom(&rest, MIN(handlers_panel_height(scene), rest.height * 0.5F)));
    source_panel(scene, rest);
    bytecode_panel(scene, bytecode, false);
}

static void draw_areas(Scene *scene, Rect rest) {
    why_take_column(scene, &rest);
    float width = rest.width;
    Rect code = share_left(&rest, MIN(width * 0.265F, 560));
    Rect thread = share_left(&rest, clamp(width * 0.265F, MIN(290, width * 0.32F), 520));
    bool is_code_covered = why_share_column(scene, code);
    if (has_large_console(scene)) {
        console_panel(scene, is_code_covered
                                 ? thread
                                 : (Rect){code.x, code.y, rect_right(thread) - code.x, code.height});
    } else {
        if (!is_code_covered) draw_code_column(scene, code);
        thread_panel(scene, thread, false);
    }
    float cache_width = scene->model->compiler.is_on ? clamp(rest.width * 0.3F, 170, 320) : 0;
    Rect column = {rest.x, rest.y, rest.width - cache_width, rest.height};
    Rect metaspace = share_bottom(&rest, metaspace_panel_height(scene, column));
    heap_panel(scene, rest, thread.height < 620);
    if (cache_width > 0) code_cache_panel(scene, share_right(&metaspace, cache_width - PANEL_GAP));
    metaspace_panel(scene, metaspace);
    draw_arrows(scene, (Rect){thread.x, thread.y, rect_right(rest) - thread.x, thread.height});
}

static Rect draw(Scene *scene, Rect rest) {
    take_bottom_bars(scene, &rest, !has_large_console(scene));
    draw_areas(scene, rest);
    return rest;
}

const ViewType overview_view = {draw, {{"source", "bytecode"}, {"thread"}, {"heap", "metaspace"}}};
