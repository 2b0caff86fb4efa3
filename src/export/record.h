/* A part of a run as a file: a still or a film of the window, or the run itself. It needs no display. */
#pragma once

#include "export/film.h"
#include "export/progress.h"

typedef struct {
    const char *output; /* NULL if not given */
    FileFormat format;
    Point at, from, to; /* POINT_NONE if not given */
    bool has_object;
    int64_t object; /* as JSON numbers it: negative for a runtime object */
    bool only_collections;
    bool is_of_pair; /* the run has `versus` flags */
} RecordOptions;

/* Once all are read: takes the format from the name, refuses what does not suit it, and fills in defaults. */
MUST_CHECK bool record_options_settle(RecordOptions *options, PictureOptions *picture, Error *error);

/* Runs the program once, and writes the file that the settled options name. */
MUST_CHECK bool record(const RunOptions *run, const PictureOptions *picture, const RecordOptions *options,
                       Error *error);

/* Its filming, on a clock of its own. The program may take `time_limit` seconds of processor time; a film
 * that gets full fails too. */
MUST_CHECK Film *record_film(const RunOptions *run, Screen *screen, const RecordOptions *options,
                             Progress *progress, double time_limit, Error *error);
