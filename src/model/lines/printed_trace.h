/* A stack trace that the program has printed, as the way back to the steps that its lines stand for. */
#pragma once

#include "model/state/model.h"

typedef struct {
    uint64_t position; /* in all the output, of the line that was clicked */

    /* Once it has been read: */
    char *heading;       /* the exception and its message */
    GPtrArray *elements; /* "Main.run(Main.java:8)", from the top of the stack */
    uint32_t chosen;     /* the one that was clicked */
    uint64_t printed_at;

    bool is_found;
    uint64_t step; /* to go to */
} PrintedTrace;

/* These count references. The last takes NULL too. */
PrintedTrace *printed_trace_new(uint64_t position);
PrintedTrace *printed_trace_keep(PrintedTrace *trace);
void printed_trace_release(PrintedTrace *trace);

/* Whether the line that begins at `line` is an element of one, or its heading. */
bool is_in_stack_trace(const char *line);

/* False if the console has no such line. */
bool printed_trace_read(PrintedTrace *trace, const Console *console);

/* If the current thread's stack is that of the trace: the frame of the chosen element or, for one of the
 * library's, of the program's that has called it. Otherwise NULL. */
const ModelFrame *printed_trace_match(const PrintedTrace *trace, const Model *model);

/* Whether the current step unwinds an exception like that of the heading. */
bool printed_trace_is_thrown(const PrintedTrace *trace, const Model *model);
