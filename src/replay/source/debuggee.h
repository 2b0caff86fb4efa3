/* What every pass over a run starts from: a program with its journal and its keyboard, or a recording. */
#pragma once

#include "events/recording/file.h"
#include "replay/program/program.h"
#include "replay/source/checkpoints.h"

typedef struct SourceType SourceType;

typedef struct {
    const RunOptions *options;
    const SourceType *source_type;
    size_t ring_size;
    bool has_keyboard; /* so its viewer is a person, who may pause */

    /* The first VM's thread sets these. Read the program after any event, and the error after `end`. */
    bool is_prepared;
    Program program;
    Error error;
    Journal *journal;

    Checkpoints checkpoints;
    RecordingFile *recording; /* in place of the program */
    GArray *failures;         /* the steps of those that any pass has come to, in order */

    int pipe[2];             /* behind System.in; -1 where closed, and both if that is the process's own */
    GString *typed;          /* what the pipe has had no room for yet */
    size_t redirected_count; /* of the bytes that it has taken from the options' input */
    bool is_input_over;
} Debuggee;

Debuggee *debuggee_new(const RunOptions *options, size_t ring_size, bool has_keyboard);
void debuggee_free(Debuggee *debuggee);

/* Compiles the program, the first time. On failure the debuggee has the error. */
MUST_CHECK bool debuggee_prepare(Debuggee *debuggee, Cancellable cancellable, VmOptions *options);

/* Passes on as much of what is typed or redirected as the pipe takes without waiting. True if there was any.
 */
bool debuggee_feed_input(Debuggee *debuggee);

/* See throw_is_failure. Passes tell of them in order. */
void debuggee_note_failure(Debuggee *debuggee, uint64_t step);
uint64_t debuggee_next_failure(const Debuggee *debuggee, uint64_t after); /* UINT64_MAX if none is known */
void debuggee_forget_failures(Debuggee *debuggee, uint64_t from);
