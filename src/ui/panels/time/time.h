/* What moves the viewer through time: the timeline, breakpoints, and the form for a point. */
#pragma once

#include "ui/panels/widgets.h"

static inline bool is_at_start(const Scene *scene) {
    const Horizon *horizon = scene->subject->horizon;
    return !horizon->has_begun || scene->subject->failure ||
           (scene->model->phase == PHASE_AT_STEP && scene->model->step == horizon->first_step);
}

/* ---- The track ---- */

/* The run with its marks, and a handle at the present step. It is centred in the area. */
void draw_track(Scene *scene, Rect area);
uint64_t track_step_at(const Track *track, float x);

void draw_mark(Scene *scene, Position at, MarkKind kind);
const char *mark_name(MarkKind kind);

/* The track without a panel, for a view that has no room for one. */
void timeline_strip(Scene *scene, Rect area);

/* ---- Breakpoints ---- */

/* For the place of a line's number, or of a pc, in the current frame. They give the colour to write it in. */
Color offer_line_breakpoint(Scene *scene, Rect rect, uint32_t line);
Color offer_instruction_breakpoint(Scene *scene, Rect rect, const ModelMethod *method, uint32_t pc);

/* For where a value is shown. It does nothing unless the place can be watched. */
void offer_watch(Scene *scene, Rect rect, Place place);
Place place_of_watch(Action action);

/* Lists them from the left of a row, with the buttons that run to them. */
void take_breakpoints(Scene *scene, Rect *row);

/* ---- Overlays ---- */

void jump_overlay(Scene *scene, Rect window);
void trip_overlay(Scene *scene, Rect window);
