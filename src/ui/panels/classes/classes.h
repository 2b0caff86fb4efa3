/* The panels of the Classes view. */
#pragma once

#include "ui/panels/classes/topic.h"

/* Rows are higher, and their text is larger, in a large window. */
static inline float member_height(const Scene *scene) {
    Rect window = draw_list_group(scene->list, 0)->rect;
    return window.width >= 1400 && window.height >= 800 ? 24 : 20;
}

static inline Font code_font(Rect row) {
    return mono(row_text_size(row));
}

static inline Font note_font(Rect row) {
    return sans(row_text_size(row) - 0.5F);
}

void loaders_panel(Scene *scene, const Topic *topic, Rect area);
void stages_panel(Scene *scene, const Topic *topic, Rect area);
void class_panel(Scene *scene, const Topic *topic, Rect area);

void statics_panel(Scene *scene, const Topic *topic, Rect area);
float statics_panel_height(const Scene *scene, const Topic *topic);

void object_panel(Scene *scene, const Topic *topic, Rect area);

/* ---- Parts that they share ---- */

/* A static field with its value, wherever the switch has put it. */
void draw_static(Scene *scene, Rect row, const ModelField *field);

/* Cuts a column for an offset or an index off the row. */
void take_number(Scene *scene, Rect *row, uint64_t number, uint64_t highest);

/* In a panel's title row, while a click holds the panel to one thing: the button that lets it go. */
void take_follow_button(Scene *scene, Rect *row, Action action);

const char *padding_help(void);
