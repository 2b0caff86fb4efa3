/* The object that the collector is about to move: the place that it will take, and a dashed path there, which
 * it follows during the step. The spaces say where both ends lie as they are drawn. */
#pragma once

#include "ui/panels/widgets.h"

/* The object that the collector's next step is about, or 0. */
ObjectId flight_subject(const Scene *scene);

/* The next step, if it moves an object into `space`; otherwise NULL. */
const GcMoveEvent *flight_into(const Scene *scene, SpaceId space);

/* The object is shown in `rect`. Nothing happens unless it is the one that will move. */
void flight_depart(Scene *scene, Rect rect, const ModelObject *object);

/* Draws the place that it will take. */
void flight_arrive(Scene *scene, Rect rect);

/* Comes after the spaces. */
void draw_flight(Scene *scene);
