/* Runs the program once, and films the part of the run that the options name on a clock of its own. */
#pragma once

#include "app/record/film.h"
#include "app/record/progress.h"

/* The program may take `time_limit` seconds of processor time; a film that gets full fails too. */
MUST_CHECK Film *shoot(Screen *screen, Progress *progress, double time_limit, Error *error);
