/* Finds all that a threaded program can print, and each way in which it can fail. docs/outcomes.md says how.
 */
#pragma once

#include "debug/outcomes.h"
#include "vm/vm.h"

typedef struct {
    double most_seconds;

    /* Asked every millisecond or so, with what has been found so far. False ends the search. */
    bool (*may_go_on)(void *context, const Outcomes *outcomes);

    /* All of System.in. It is asked once, if the program reads that. */
    GBytes *(*read_input)(void *context);
    void *context;
} SearchSetup;

/* Works on the calling task. NULL if the program cannot start. */
MUST_CHECK Outcomes *outcomes_search(const VmOptions *options, const SearchSetup *setup, Error *error);
