/* The panel of an object is laid out twice from the top down: once to learn its height, and once to draw it.
 */
#pragma once

#include "model/why/story.h"
#include "ui/panels/widgets.h"

typedef struct {
    Scene *scene;
    Rect content;
    float used; /* of its height */
    bool draws;
    Span focus; /* what should be in sight */
} Sheet;

/* The next strip. False if it is not to be drawn. */
static inline bool sheet_take(Sheet *sheet, float height, Rect *strip) {
    *strip = (Rect){sheet->content.x, sheet->content.y + sheet->used, sheet->content.width, height};
    sheet->used += height;
    return sheet->draws && scene_shows(sheet->scene, *strip);
}

void sheet_heading(Sheet *sheet, const char *title, const char *note, const char *help);
void sheet_paragraph(Sheet *sheet, Color color, const char *text);

void add_path(Sheet *sheet, const Hold *hold);
void add_story(Sheet *sheet, const Story *story);
