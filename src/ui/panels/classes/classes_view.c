/* From left to right: who loads a class, what it becomes in metaspace, and what lies in the heap. */
#include "ui/panels/classes/classes.h"
#include "ui/panels/panels.h"

#define STAGES_HEIGHT 92.0F
#define LOW_STAGES_HEIGHT 64.0F

enum { USUAL_LOADERS = 5 };

void take_number(Scene *scene, Rect *row, uint64_t number, uint64_t highest) {
    Font font = mono(row_text_size(*row) - 0.5F);
    float width = measure(scene, font, format(scene, "%zu", (size_t)MAX(highest, 10)));
    put_text(scene, cut_left(row, width + 1), ALIGN_RIGHT, font, scene->theme->comment,
             format(scene, "%zu", (size_t)number));
    cut_left(row, 8);
}

void take_follow_button(Scene *scene, Rect *row, Action action) {
    Rect rect = cut_right(row, 58);
    cut_right(row, 6);
    rect = rect_around(rect_center(rect), rect.width, 22);
    button(scene, rect, _("Follow"), BUTTON_PLAIN, action);
    scene_help(scene, rect, _("Follow the program"), _("Shows again whatever each step concerns. Key: Esc"));
}

static void draw_left_column(Scene *scene, const Topic *topic, Rect column) {
    bool is_crowded = scene->model->metaspace.loaders->len > USUAL_LOADERS;
    bool has_code = column.height >= 480;
    Rect code = has_code ? share_bottom(&column, column.height * (is_crowded ? 0.3F : 0.42F)) : (Rect){0};
    loaders_panel(scene, topic, column);
    if (has_code && scene->code && !scene->subject->source) {
        bytecode_panel(scene, code, false);
    } else if (has_code) {
        source_panel(scene, code);
    }
}

void classes_view(Scene *scene, Rect area) {
    g_auto(Topic) topic = topic_find(scene);
    float width = area.width;
    draw_left_column(scene, &topic, share_left(&area, MIN(width * 0.27F, 520)));

    Rect middle = share_left(&area, area.width - MIN(width * 0.29F, 280 + width * 0.09F));
    float stages = middle.height >= 420 ? STAGES_HEIGHT : LOW_STAGES_HEIGHT;
    class_panel(scene, &topic, share_bottom(&middle, middle.height - stages - PANEL_GAP));
    stages_panel(scene, &topic, middle);

    float statics = MIN(statics_panel_height(scene, &topic), area.height * 0.38F);
    object_panel(scene, &topic, share_bottom(&area, area.height - statics - PANEL_GAP));
    statics_panel(scene, &topic, area);
}

static void draw_alone(Scene *scene, Rect area, void (*panel)(Scene *, const Topic *, Rect)) {
    g_auto(Topic) topic = topic_find(scene);
    panel(scene, &topic, area);
}

void lone_loaders_panel(Scene *scene, Rect area) {
    draw_alone(scene, area, loaders_panel);
}

void lone_class_panel(Scene *scene, Rect area) {
    draw_alone(scene, area, class_panel);
}

void lone_object_panel(Scene *scene, Rect area) {
    draw_alone(scene, area, object_panel);
}
