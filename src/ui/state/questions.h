/* What the user has asked about objects, values and lines, and the answers so far. Those that need other
 * steps of the run are found by viewer/why.c. */
#pragma once

#include "model/lines/calls.h"
#include "model/lines/line.h"
#include "model/lines/printed_trace.h"
#include "ui/state/feature.h"

typedef struct Spot Spot;
typedef struct Story Story;
typedef struct Trail Trail;

typedef struct {
    bool shows_census;
    uint32_t census_kind; /* a CensusKind */
    uint64_t opened_row;  /* a census_row_key, or 0 */
    uint32_t tool;        /* the JdkTool whose output is shown */
    ThreadId thread;      /* one of whose lines there has been clicked, or 0 */
    Story *story;         /* of the object that is selected or was last; or NULL */
    Trail *trail;         /* of the value that was last clicked, or NULL; counted by g_rc_box */
    PrintedTrace *trace;  /* of which a line has been clicked, or NULL */
    bool shows_values, shows_calls;
    Line *line;        /* the last one that was found, or NULL; see view_line */
    Line *line_search; /* the one that is being looked for, or NULL */
    CallLog *calls;    /* likewise; see view_calls */
    uint64_t digest;   /* of the answers, when they were last looked at */
} Questions;

typedef enum {
    ASK_NOTHING,   /* a click that should not fall through */
    ASK_OBJECT,    /* selects one, or with 0 none */
    ASK_CENSUS,    /* opens the table of that CensusKind, in place of the object */
    ASK_ROW,       /* opens or folds a row of it */
    ASK_CLASS_ROW, /* opens the table by class at that row */
    ASK_TOOL,      /* shows the output of that JdkTool, or hides it again */
    ASK_THREAD,    /* gives it a column in the Threads view */
    ASK_CLOSE,
    ASK_ORIGIN,
    ASK_TRACE, /* goes to what the line of a stack trace at that position of the console stands for */
} Asking;

/* Both are of the kind ACTION_ASK. */
Action ask_action(Asking asking, uint64_t subject);
Action ask_origin(Spot spot);
bool asks_for_origin(Action action);

void questions_drop_trail(Questions *questions);

/* Back to all zero. */
void questions_clear(Questions *questions);

/* The line that has just run, if the view steps by lines and that is known; otherwise NULL. */
const Line *view_line(const View *view, const Model *model);

/* The calls up to the model's step, or NULL while they are not known. */
const CallLog *view_calls(const View *view, const Model *model);

/* What the view says about the model's step. */
Explanation *view_explanation(const View *view, const Model *model);

extern const ViewFeature questions_feature;
