/* A point names a moment of a run: 120, end, Main.java:8, Main.compute@9, gc:0:end, exception#2. */
#pragma once

#include "debug/stop_request.h"
#include "model/state/model.h"

typedef enum {
    POINT_NONE,
    POINT_STEP,
    POINT_END,
    POINT_LINE,
    POINT_METHOD,
    POINT_COLLECTION,
    POINT_COLLECTION_END,
    POINT_EXCEPTION,
    POINT_UNCAUGHT,
} PointKind;

typedef struct {
    PointKind kind;
    char *text; /* as it was written */
    char *name; /* of the source file or the class */
    char *method;
    uint64_t number;     /* the step, line, pc or collection */
    bool has_pc;         /* without one, a method's point is reached once for each call */
    uint64_t occurrence; /* from 1 */
} Point;

MUST_CHECK bool point_parse(const char *text, Point *point, Error *error);
void point_clear(Point *point);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Point, point_clear)

/* Whether only running the code tells where it lies. */
static inline bool point_is_in_code(const Point *point) {
    return point->kind == POINT_LINE || point->kind == POINT_METHOD || point->kind >= POINT_EXCEPTION;
}

static inline bool point_is_of_collection(const Point *point) {
    return point->kind == POINT_COLLECTION || point->kind == POINT_COLLECTION_END;
}

/* For such a point, these give the `number` of a Collection: that of its first pause, or UINT32_MAX unless
 * the timeline lists it; and the lowest that its next pause can have. */
uint32_t point_known_pause(const Point *point, const Timeline *timeline);
uint32_t point_earliest_pause(const Point *point, const Model *model);

/* Whether the run has gone beyond a step or a collection. For other points it cannot tell, and says no. */
bool point_is_past(const Point *point, const Model *model);

/* Watches a run for a point, which it borrows. */
typedef struct PointWatch PointWatch;

/* `name` stands for the point's own, since a file may have been compiled under another. */
PointWatch *point_watch_new(const Point *point, const char *name);
void point_watch_free(PointWatch *watch);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PointWatch, point_watch_free)

/* Whether the model stands at the point. Ask before each step and at the end, as often as you like. */
bool point_watch_is_reached(PointWatch *watch, const Model *model);

/* Its point, or NULL once that has been reached. */
const Point *point_watch_awaited(const PointWatch *watch);

/* How often it has seen the run come to its point, without the time that it waits for. */
uint64_t point_watch_hits(const PointWatch *watch);

/* Has the VM go on counting a point in code in the steps that it skips. */
void point_watch_add_stops(const PointWatch *watch, StopRequest *request);

/* Says that the run has ended without reaching the point, and what did happen. Returns false. */
bool point_watch_report_missed(const PointWatch *watch, const Model *model, Error *error);
