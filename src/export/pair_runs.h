/* Two runs side by side without a window, for a still or a film. A point is one of the first run's. */
#pragma once

#include "viewer/pair_frame.h"

typedef struct PairRuns PairRuns;

/* From now on the screen has the scale at which half of it holds a run. */
MUST_CHECK PairRuns *pair_runs_new(const RunOptions *run, SessionSetup setup, Screen *screen, Error *error);
void pair_runs_free(PairRuns *runs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PairRuns, pair_runs_free)

/* The one whose step comes next: a collector's goes before the program's. */
Session *pair_runs_leader(const PairRuns *runs);

/* The second run goes to the same place in the program. Playing will end at `to`, which may be POINT_NONE. */
MUST_CHECK bool pair_runs_go_to(PairRuns *runs, const Point *point, const Point *to, Error *error);
bool pair_runs_are_through(const PairRuns *runs);

/* The leader's step; and the other's too, if it is the program's. */
MUST_CHECK bool pair_runs_step(PairRuns *runs, Error *error);

/* To whichever run's collection comes first, or until they are through. */
MUST_CHECK bool pair_runs_go_to_collection(PairRuns *runs, Error *error);

/* As film_note_step, for the next step of each. */
void pair_runs_note_step(PairRuns *runs, bool is_noted);

/* The first draws both runs as they stand, and the second puts those together: see pair_shots_picture. */
MUST_CHECK bool pair_runs_draw(PairRuns *runs, Error *error);
Picture *pair_runs_picture(const PairRuns *runs, bool is_aftermath);
