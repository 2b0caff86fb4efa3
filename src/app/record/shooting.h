/* Runs the program once, and films the part of the run that the options name on a clock of its own. */
#pragma once

#include "app/record/film.h"
#include "app/record/progress.h"

/* `patience` is for how many seconds of processor time the run and its pictures may take outside collections.
 * Beyond that, or once the film is full, it is taken to be endless. A still is a film of one shot. */
MUST_CHECK Film *shoot(Screen *screen, Progress *progress, double patience, Error *error);
