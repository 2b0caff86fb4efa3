#include "ui/views/tables.h"

#include "ui/panels/code/code.h"
#include "ui/panels/heap/heap.h"
#include "ui/panels/why/why.h"
#include "ui/views/classes/classes_view.h"
#include "ui/views/heap/heap_view.h"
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
    if (scene->model->collecting.is_active) {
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

/* ---- The list ---- */

static const LonePanel panels[] = {
    {"source", source_panel, 400, 220, true},
    {"bytecode", draw_bytecode, 300, 220, true},
    {"original", original_panel, 340, 300, true},
    {"optimised", optimised_panel, 340, 300, true},
    {"code-cache", code_cache_panel, 280, 160, false},
    {"constants", constants_panel, 400, 200, true},
    {"exceptions", handlers_panel, 320, 110, false},
    {"thread", draw_thread, 380, 530, true},
    {"heap", draw_heap, 580, 470, true},
    {"metaspace", metaspace_panel, 560, 210, true},
    {"console", console_panel, 260, 125, false},
    {"explanation", draw_explanation, 400, 64, false},
    {"timeline", timeline_panel, 400, 70, false},
    {"roots", roots_panel, 250, 260, true},
    {"phases", draw_phases, 260, 225, false},
    {"ages", ages_panel, 230, 220, true},
    {"chart", chart_panel, 400, 150, true},
    {"log", gc_log_panel, 480, 140, false},
    {"strings", string_pool_panel, 220, 130, false},
    {"direct", direct_memory_panel, 260, 170, false},
    {"metaspace-use", metaspace_use_panel, 260, 170, false},
    {"command", command_panel, 260, 200, false},
    {"life", life_panel, 320, 470, true},
    {"live", census_panel, 340, 300, true},
    {"loaders", loaders_panel, 400, 330, true},
    {"stages", stages_panel, 520, 92, false},
    {"class", class_panel, 600, 400, true},
    {"statics", statics_panel, 380, 180, false},
    {"object", object_panel, 420, 420, true},
    {"threads", draw_threads, 700, 430, true},
    {"shared", shared_data_panel, 270, 150, true},
    {"locks", draw_locks, 270, 170, true},
    {"deadlock", draw_deadlock, 320, 320, true},
    {"slices", draw_slices, 500, 135, false},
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

void lone_panel_draw(const LonePanel *panel, Scene *scene, Rect area) {
    if (panel->draw != draw_explanation) explanation_panel(scene, share_bottom(&area, CAPTION_HEIGHT));
    panel->draw(scene, area);
    draw_arrows(scene, area);
}
