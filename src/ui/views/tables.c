#include "ui/views/tables.h"

#include "ui/panels/code/code.h"
#include "ui/panels/heap/heap.h"
#include "ui/panels/lines/lines.h"
#include "ui/panels/regions/regions.h"
#include "ui/panels/tracing/tracing.h"
#include "ui/panels/why/why.h"
#include "ui/panels/workers/workers.h"
#include "ui/views/classes/classes_view.h"
#include "ui/views/compiler/compiler_view.h"
#include "ui/views/heap/heap_view.h"
#include "ui/views/objects/objects_view.h"
#include "ui/views/threads/threads_view.h"

#define CAPTION_HEIGHT 68.0F

#define AS_DECLARATION(CONSTANT, name, ...) extern const ViewType name##_view;
#define AS_ADDRESS(CONSTANT, name, ...) &name##_view,
VIEWS(AS_DECLARATION)

const ViewType *view_type(ViewKind kind) {
    static const ViewType *const types[] = {VIEWS(AS_ADDRESS)};
    return types[kind];
}

/* ---- Panels that need more than an area ---- */

static void draw_bytecode(Scene *scene, Rect area) {
    bytecode_panel(scene, area, scene->view->kind == VIEW_BYTECODE);
}

static void draw_thread(Scene *scene, Rect area) {
    thread_panel(scene, area, !scene->view->slide && area.height >= 480);
}

static void draw_heap(Scene *scene, Rect area) {
    heap_panel(scene, area, area.height < 440);
}

static void draw_explanation(Scene *scene, Rect area) {
    explanation_panel(scene, area);
    name_part(scene, "explanation", area);
}

static void draw_phases(Scene *scene, Rect area) {
    if (scene_shows_pause(scene)) {
        phases_panel(scene, area);
        return;
    }
    Rect inside = panel_begin_noted(scene, area, "phases", _("Collection"),
                                    _("The phases of a collection, while one is running."), "");
    put_hint(scene, inside, _("The program runs, and the collector waits."));
    draw_end(scene->list);
}

static void draw_threads(Scene *scene, Rect area) {
    g_auto(ThreadList) list = list_threads(scene);
    threads_panel(scene, area, &list);
}

static void draw_slices(Scene *scene, Rect area) {
    g_auto(ThreadList) list = list_threads(scene);
    lanes_panel(scene, area, &list);
}

static void draw_locks(Scene *scene, Rect area) {
    g_auto(ThreadList) list = list_threads(scene);
    locks_panel(scene, area, &list);
}

static void draw_deadlock(Scene *scene, Rect area) {
    g_auto(ThreadList) list = list_threads(scene);
    (list.deadlocks->len ? deadlock_panel : locks_panel)(scene, area, &list);
    name_part(scene, "deadlock", area);
}

static void draw_memory(Scene *scene, Rect area) {
    g_auto(ThreadList) list = list_threads(scene);
    memory_panel(scene, area, &list);
}

static void draw_happens_before(Scene *scene, Rect area) {
    g_auto(ThreadList) list = list_threads(scene);
    happens_before_panel(scene, area, &list);
}

/* ---- The list ---- */

static const LonePanel panels[] = {
    {"source", source_panel, 400, 220, .least_width = 382, .stretches = true},
    {"bytecode", draw_bytecode, 330, 220, .least_width = 315, .stretches = true},
    {"original", original_panel, 340, 300, .stretches = true},
    {"optimised", optimised_panel, 340, 300, .stretches = true},
    {"code-cache", code_cache_panel, 280, 160, .stretches = false},
    {"machine-code", machine_code_panel, 380, 260, .stretches = true},
    {"listings", listings_panel, 960, 300, .stretches = true},
    {"compiled-frame", compiled_frame_panel, 440, 230, .stretches = true},
    {"inlining", inlining_panel, 300, 160, .stretches = false},
    {"speed", speed_panel, 320, 160, .stretches = false},
    {"constants", constants_panel, 400, 200, .stretches = true},
    {"exceptions", handlers_panel, 330, 110, .least_width = 324, .stretches = false},
    {"thread", draw_thread, 380, 530, .least_width = 290, .stretches = true},
    {"heap", draw_heap, 580, 470, .least_width = 320, .stretches = true},
    {"metaspace", metaspace_panel, 560, 210, .least_width = 300, .stretches = true},
    {"console", console_panel, 260, 125, .stretches = false},
    {"explanation", draw_explanation, 400, 64, .stretches = false},
    {"timeline", timeline_panel, 400, 70, .stretches = false},
    {"roots", roots_panel, 250, 260, .stretches = true},
    {"phases", draw_phases, 260, 225, .stretches = false},
    {"ages", ages_panel, 230, 220, .least_width = 220, .stretches = true},
    {"textbook", textbook_panel, 250, 260, .stretches = false},
    {"free", free_memory_panel, 250, 200, .stretches = true},
    {"regions", policy_panel, 230, 220, .stretches = false},
    {"cycle", cycle_panel, 260, 215, .stretches = false},
    {"tracing", tracing_panel, 460, 400, .stretches = true},
    {"work", work_panel, 260, 130, .stretches = false},
    {"workers", workers_panel, 520, 165, .stretches = false},
    {"sizing", sizing_panel, 230, 160, .stretches = false},
    {"chart", chart_panel, 400, 150, .stretches = true},
    {"comparison", comparison_panel, 760, COMPARISON_HEIGHT, .stretches = true, .is_shared = true},
    {"log", gc_log_panel, 510, 140, .least_width = 500, .stretches = false},
    {"strings", string_pool_panel, 220, 130, .stretches = false},
    {"direct", direct_memory_panel, 260, 170, .stretches = false},
    {"metaspace-use", metaspace_use_panel, 260, 170, .stretches = false},
    {"command", command_panel, 260, 200, .stretches = false},
    {"life", life_panel, 320, 470, .stretches = true},
    {"live", census_panel, 340, 300, .stretches = true},
    {"loaders", loaders_panel, 400, 330, .stretches = true},
    {"stages", stages_panel, 520, 92, .stretches = false},
    {"class", class_panel, 600, 400, .least_width = 580, .stretches = true},
    {"statics", statics_panel, 380, 180, .stretches = false},
    {"object", object_panel, 420, 420, .stretches = true},
    {"threads", draw_threads, 700, 430, .least_width = 585, .stretches = true},
    {"shared", shared_data_panel, 270, 150, .stretches = true},
    {"locks", draw_locks, 270, 170, .stretches = true},
    {"deadlock", draw_deadlock, 320, 320, .stretches = true},
    {"slices", draw_slices, 500, 135, .stretches = false},
    {"memory", draw_memory, 660, 230, .least_width = 590, .stretches = true},
    {"happens-before", draw_happens_before, 660, 165, .stretches = false},
    {"races", races_panel, 300, 205, .stretches = false},
    {"frames", frames_panel, 330, 220, .stretches = true, .follows_lines = true},
    {"calls", calls_panel, 600, 320, .stretches = true, .follows_lines = true},
    {"values", values_panel, 400, 110, .follows_lines = true},
    {"objects", objects_panel, 680, 290, .stretches = true, .follows_lines = true},
    {"insides", insides_panel, 680, 290, .stretches = true, .follows_lines = true},
    {"sharing", sharing_panel, 680, 290, .stretches = true, .follows_lines = true},
};

const LonePanel *lone_panel_named(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(panels); i++)
        if (g_str_equal(panels[i].name, name)) return &panels[i];
    return NULL;
}

Key lone_panel_key(const LonePanel *panel) {
    return panel ? landmark_key(panel->name) : 0;
}

const LonePanel *lone_panel_with_key(Key key) {
    for (size_t i = 0; i < G_N_ELEMENTS(panels); i++)
        if (lone_panel_key(&panels[i]) == key) return &panels[i];
    return NULL;
}

Key lone_panel_pointed_at(const Picture *picture, const View *view) {
    const LonePanel *largest = NULL;
    float largest_area = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(panels); i++) {
        const Group *group = draw_list_find(picture->list, landmark_key(panels[i].name));
        if (!group) continue;
        if (view->pointer.is_present && rect_contains(group->rect, view->pointer.position))
            return lone_panel_key(&panels[i]);
        if (group->rect.width * group->rect.height <= largest_area) continue;
        largest = &panels[i];
        largest_area = group->rect.width * group->rect.height;
    }
    return lone_panel_key(largest);
}

char *lone_panel_names(void) {
    const char *names[G_N_ELEMENTS(panels) + 1] = {NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(panels); i++) names[i] = panels[i].name;
    return g_strjoinv(", ", (char **)names);
}

/* ---- Several at once ---- */

/* The key of a list has a byte for each panel, from the lowest: its place in the table, counted from 1. */
static size_t unpack(Key key, const LonePanel *listed[MOST_LONE_PANELS]) {
    size_t count = 0;
    listed[0] = lone_panel_with_key(key);
    if (listed[0]) return 1;
    for (; count < MOST_LONE_PANELS && (uint8_t)(key - 1) < G_N_ELEMENTS(panels); key >>= 8)
        listed[count++] = &panels[(uint8_t)key - 1];
    return count;
}

bool lone_panels_parse(const char *list, Key *key, Error *error) {
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    guint count = g_strv_length(names);
    if (count > MOST_LONE_PANELS)
        return error_set_usage(error,
                               _("--panel takes %d panels at most. Leave some out, or show a whole view."),
                               MOST_LONE_PANELS);
    *key = 0;
    for (guint i = 0; i < MAX(count, 1); i++) {
        const char *name = count ? g_strstrip(names[i]) : "";
        const LonePanel *panel = lone_panel_named(name);
        g_autofree char *known = lone_panel_names();
        if (!panel)
            return error_set_usage(error, _("There is no panel '%s'. --panel takes one of: %s."), name,
                                   known);
        for (guint j = 0; j < i; j++)
            if (g_str_equal(names[j], name))
                return error_set_usage(error, _("--panel names '%s' twice. Name it once."), name);
        *key |= count == 1 ? lone_panel_key(panel) : (Key)(panel - panels + 1) << 8 * i;
    }
    return true;
}

bool lone_panels_follow_lines(Key key) {
    const LonePanel *listed[MOST_LONE_PANELS];
    for (size_t i = unpack(key, listed); i-- > 0;)
        if (listed[i]->follows_lines) return true;
    return false;
}

/* A panel that has no use for height goes below the one before it, and so does the frames' after the source.
 */
static bool goes_below(const LonePanel *panel, const LonePanel *before) {
    return before->stretches &&
           (!panel->stretches || (before->draw == source_panel && g_str_equal(panel->name, "frames")));
}

void lone_panels_draw(Key key, Scene *scene, Rect area) {
    const LonePanel *listed[MOST_LONE_PANELS], *lower[MOST_LONE_PANELS] = {NULL};
    size_t count = unpack(key, listed), columns = 0;
    bool needs_caption = !scene->view->hides_caption;
    float width = 0;
    for (size_t i = 0; i < count; i++) {
        needs_caption &= listed[i]->draw != draw_explanation;
        if (columns && !lower[columns - 1] && goes_below(listed[i], listed[columns - 1]))
            lower[columns - 1] = listed[i];
        else
            width += (listed[columns++] = listed[i])->width;
    }
    if (needs_caption) explanation_panel(scene, share_bottom(&area, CAPTION_HEIGHT));
    Rect rest = area;
    for (size_t i = 0; i < columns; i++) {
        Rect column = i + 1 == columns ? rest
                                       : share_left(&rest, (area.width - PANEL_GAP * (float)(columns - 1)) *
                                                               listed[i]->width / width);
        if (lower[i]) lower[i]->draw(scene, share_bottom(&column, MIN(lower[i]->height, column.height / 2)));
        listed[i]->draw(scene, column);
    }
    draw_arrows(scene, area);
}
