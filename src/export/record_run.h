/* A run, or a part of it, as a .jvms file. */
#pragma once

#include "export/output_file.h"
#include "export/progress.h"
#include "model/debugger/point.h"

/* Either point may be POINT_NONE. Once it has begun, neither Ctrl+C nor the format's limit is a failure: the
 * file ends there, which is told on stderr under that name. */
MUST_CHECK bool record_run(const RunOptions *run, const Point *from, const Point *to, OutputFile *file,
                           const char *name, Progress *progress, Error *error);

/* Some steps of a run whose course is known. */
typedef struct {
    const char *input;     /* all of it, or NULL */
    const GArray *choices; /* of ThreadChoice */
    uint64_t first_step;   /* if a collection is under way there, it is moved on to the end of that */
    uint64_t last_step;
    uint64_t spare_steps; /* these follow, as far as they come quickly */
} Excerpt;

MUST_CHECK bool record_excerpt(const RunOptions *run, Excerpt *excerpt, OutputFile *file, Error *error);
