/* Between a run and the members of a request that opens it. A link holds the same members, so what is read
 * here can also be written. */
#pragma once

#include "app/page/content.h"

/* The program is among the files of the current folder. Clear the options even after a failure. */
MUST_CHECK bool request_read_options(const cJSON *request, RunOptions *options, Error *error);

/* "view" and "panel". */
MUST_CHECK bool request_read_looks(const cJSON *request, PictureOptions *picture, Error *error);

/* Gives a new session the "input" and the "threads" of the run that the request was made from. */
void request_prime(const cJSON *request, Session *session);

/* What would open this run at this step, where `request` has opened it. All members are strings. The step is
 * the `leader`'s, which may be a second run. */
cJSON *request_of_place(const cJSON *request, Session *session, Session *leader, const View *view);

/* The "versus" that gives the second of two runs. Free it with g_free. */
char *request_of_versus(const cJSON *request, const RunOptions *first, const RunOptions *second);
