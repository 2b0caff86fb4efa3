/* Keeps what the runs of a search show: each thing once, with the shortest schedule that has shown it. */
#pragma once

#include "vm/outcomes/runner.h"

typedef struct {
    Outcomes *outcomes;
    GHashTable *by_key[FINDING_KIND_COUNT]; /* what tells one from another -> its index */
    size_t size;                            /* of all their text */
} Findings;

/* It borrows the outcomes. */
Findings findings_new(Outcomes *outcomes);
void findings_clear(Findings *findings);

/* True if the run has shown something new. One that was cut off counts as endless only if it `is_telling`. */
bool findings_add_run(Findings *findings, const Run *run, bool is_telling);

SearchFinding *finding_of_exception(Thread *thread, Ref exception);
