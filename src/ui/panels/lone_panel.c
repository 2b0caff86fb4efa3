#include "ui/panels/lone_panel.h"

#include "ui/panels/collector/collector.h"
#include "ui/panels/panels.h"

#define CAPTION_GAP 10.0F
#define CAPTION_HEIGHT 68.0F

static void draw_bytecode(Scene *scene, Rect area) {
    bytecode_panel(scene, area, scene->view->kind == VIEW_BYTECODE);
}

static void draw_thread(Scene *scene, Rect area) {
    thread_panel(scene, area, area.height >= 480);
}

static void draw_heap(Scene *scene, Rect area) {
    heap_panel(scene, area, area.height < 400);
    draw_arrows(scene, area);
}

struct LonePanel {
    const char *name;
    void (*draw)(Scene *scene, Rect area);
};

static const LonePanel panels[] = {
    {"source", source_panel},        {"bytecode", draw_bytecode},
    {"constants", constants_panel},  {"exceptions", handlers_panel},
    {"thread", draw_thread},         {"heap", draw_heap},
    {"metaspace", metaspace_panel},  {"console", console_panel},
    {"roots", roots_panel},          {"ages", ages_panel},
    {"chart", chart_panel},          {"log", gc_log_panel},
    {"loaders", lone_loaders_panel}, {"class", lone_class_panel},
    {"object", lone_object_panel},
};

const LonePanel *lone_panel_named(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(panels); i++)
        if (g_str_equal(panels[i].name, name)) return &panels[i];
    return NULL;
}

char *lone_panel_names(void) {
    const char *names[G_N_ELEMENTS(panels) + 1] = {NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(panels); i++) names[i] = panels[i].name;
    return g_strjoinv(", ", (char **)names);
}

void lone_panel_draw(const LonePanel *panel, Scene *scene, Rect area) {
    explanation_panel(scene, cut_bottom(&area, CAPTION_HEIGHT));
    cut_bottom(&area, CAPTION_GAP);
    panel->draw(scene, area);
}
