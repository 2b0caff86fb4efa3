/* The table of all that the program can do. The viewer does the searching, and puts here what it has found.
 */
#pragma once

#include "debug/outcomes.h"
#include "ui/state/feature.h"

typedef struct {
    bool is_open;
    Outcomes *outcomes; /* NULL before the first search of this program */
    char *schedule;     /* that the run on show follows, or NULL */
    size_t chosen;      /* the row that the keys have come to */
} OutcomeTable;

extern const ViewFeature outcome_table_feature;

/* Failures come first, and the outputs last. */
size_t outcome_table_length(const OutcomeTable *table);
const SearchFinding *outcome_table_row(const OutcomeTable *table, size_t row); /* NULL beyond the last */

/* What a key means while it is open. False if it has its usual meaning. */
bool outcome_table_press(View *view, uint32_t key, Action *action);
