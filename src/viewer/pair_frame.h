/* What two runs side by side have in common, in the window and in a film: their options, how they keep
 * together, and what surrounds their pictures. Side 0 is the left one. */
#pragma once

#include "viewer/screen.h"

enum { SIDES = 2 };

/* The second run has the `versus` flags too, and only the first writes the real files. Clear both, even after
 * a failure. */
MUST_CHECK bool pair_options(RunOptions sides[SIDES], const RunOptions *run, TwinRuns *twins, Error *error);

/* The runs' steps differ, since a collector's acts are steps too, so they are kept together by the count of
 * the program's own. How many of the collector's lie on the way is known only on arrival, so it may take a
 * few moves. */
typedef struct {
    enum { MOVE_NOWHERE, MOVE_TO_STEP, MOVE_PAST_COLLECTION } kind;
    uint64_t step;
} FollowingMove;

FollowingMove pair_following_move(const Model *follower, const Model *leader);

/* In the layout units of the whole screen. It has no height if the comparison fills the screen. */
Rect pair_sides_area(const Screen *whole, const View *view);

/* The leader's header and each run's flags above that area, and in the Heap view the comparison below it. */
Picture *pair_frame_picture(const Screen *whole, const View *view, Session *const sessions[SIDES],
                            size_t leader);
