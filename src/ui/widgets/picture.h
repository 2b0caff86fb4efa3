/* A picture: what to draw, and what a click would do. */
#pragma once

#include "model/state/horizon.h"
#include "ui/draw/theme.h"
#include "ui/state/view.h"

/* What is being shown. */
typedef struct {
    const Model *model;
    const Model *versus; /* of a second run, for the panel that both share; otherwise NULL */
    const char *title;
    const char *flags;
    const char *failure;       /* why the program could not start, or NULL */
    const char *const *source; /* the lines of the current frame's file, ended by NULL; or NULL */
    const char *const *(*find_source)(void *sources, const ModelClass *class); /* likewise; may be NULL */
    void *sources;
    const char *java_command;
    bool is_scale_model; /* its heap is smaller than any of HotSpot's */
    bool is_recording;
    const Horizon *horizon;
    bool is_seeking; /* the goal is being searched for, or run to again */
    double seek_progress;
} Subject;

typedef struct {
    Rect rect;
    Action action;
    const char *label; /* of a button or a panel; otherwise NULL */
} Zone;

/* Something that the wheel moves: a pane, or the cards of a space that is zoomed in. */
typedef struct {
    Rect rect; /* empty if it is not shown */
    float offset, limit;
    float row; /* how far it moves at the least */
} Extent;

typedef struct {
    DrawList *list;
    GArray *zones;        /* later ones lie on top */
    GArray *second_zones; /* for the right button */
    Track track;
    Extent panes[PANE_COUNT];
    Extent spaces[SPACE_COUNT]; /* counted in objects */
    Viewport viewport;
    Proportions proportions;
    Rect caret; /* where an input method should put its window */
} Picture;

void picture_free(Picture *picture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Picture, picture_free)

/* The values that are about to travel are those of one step. Call this if the next picture is of another. */
void picture_cancel_travels(Picture *picture);

Action picture_action_at(const Picture *picture, Position position);
Action picture_second_action_at(const Picture *picture, Position position);

/* A moment of the way from one picture to the next: see motion.h. */
DrawList *picture_between(const Picture *before, const Picture *after, float time, const Theme *theme,
                          const Ruler *ruler);
