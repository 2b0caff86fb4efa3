/* The search of all of a program's runs, on a task of its own, for a window that must go on answering. */
#pragma once

#include "debug/outcomes.h"
#include "replay/program/program.h"

typedef struct OutcomeSearch OutcomeSearch;

/* It borrows the program, and copies the rest. `input` is all of System.in. */
OutcomeSearch *outcome_search_start(const Program *program, const RunOptions *options,
                                    MemoryModelId memory_model, double most_seconds, const char *input);

/* It then ends soon, with what it has. */
void outcome_search_stop(OutcomeSearch *search);

/* These stop it, and wait for that. */
void outcome_search_finish(OutcomeSearch *search);
void outcome_search_free(OutcomeSearch *search);

/* Where tasks take turns, lets it work for so long. False once it is over. */
bool outcome_search_work(OutcomeSearch *search, int64_t microseconds);

/* What it has found, if that is newer than at the last call; otherwise NULL. The caller frees it. The last
 * news comes only once it is known to be over. */
Outcomes *outcome_search_take_news(OutcomeSearch *search);

/* Once it is over: why it has failed, or NULL. */
const char *outcome_search_failure(const OutcomeSearch *search);
