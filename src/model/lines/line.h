/* What the last pass over a line of the source has done (see line_stops.h), in that source's own terms. The
 * model remembers none of it, so a Narrator is shown those steps once more. */
#pragma once

#include "model/explain/explanation.h"

typedef struct Changes Changes;

/* A subexpression, and what it was worth. */
typedef struct {
    char *expression, *value;
} LineValue;

typedef struct {
    uint64_t first_step, step; /* it ran from the first up to the second, where the viewer stands */
    uint32_t run;              /* see session_run_number */
    Language language;
    bool is_complete;
    bool ends_at_stop; /* so the next line begins at `step` */

    ThreadId thread;
    char *file; /* as in its class file; or NULL */
    int number; /* 0 if no line has run yet, and -1 if the class file has no line numbers */
    char *sentence;
    bool throws;
    GArray *values;         /* of LineValue, in the order in which they were worked out */
    GArray *reads, *writes; /* of Location */
    Changes *changes;       /* to the heap, in this line and before it; or NULL */
} Line;

/* Both count references. The second takes NULL too. */
Line *line_keep(Line *line);
void line_release(Line *line);

/* It has no values yet, and no sentence. */
Line *line_new(uint64_t step, uint32_t run);

typedef struct Narrator Narrator;

/* It writes into the line, which it borrows. */
Narrator *narrator_new(Line *line);
void narrator_free(Narrator *narrator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Narrator, narrator_free)

/* Show it each step from the line's first, and finish with the line's `step`. */
void narrator_see(Narrator *narrator, const Model *model);
void narrator_finish(Narrator *narrator, const Model *model);

/* The line as the explanation of the model's step. `line` is NULL while it is not known. */
Explanation *line_explanation(const Line *line, const Model *model);
