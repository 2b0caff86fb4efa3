/* The command's link with whoever waits for it: a line of progress on a terminal, and Ctrl+C. */
#pragma once

#include "model/state/model.h"

typedef struct {
    bool is_shown; /* stderr is a terminal */
    bool has_line, has_asked_for_input;
    int64_t next_time;
} Progress;

/* From here on Ctrl+C and its like wait for progress_check. Call it before any thread is started. */
Progress progress_start(void);

/* Wipes the line. */
void progress_clear(Progress *progress);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Progress, progress_clear)

/* Fails if the user has asked to stop. */
MUST_CHECK bool progress_check(Error *error);
MUST_CHECK bool progress_may_go_on(void *context, Error *error); /* the same, for a SessionSetup */

/* These replace the line, a few times a second at most. */
bool progress_is_due(const Progress *progress);
void progress_say(Progress *progress, const char *format, ...) G_GNUC_PRINTF(2, 3);
void progress_show_bar(Progress *progress, size_t done, size_t total);
void progress_show_run(Progress *progress, const Model *model);

/* Says once that the program waits for it. */
void progress_ask_for_input(Progress *progress);
