/* The live objects of the program, counted by class or by the instruction that allocated them. */
#pragma once

#include "model/state/model.h"

typedef enum { CENSUS_BY_CLASS, CENSUS_BY_SITE } CensusKind;

enum { CENSUS_EXAMPLES = 5 };

typedef struct {
    const ModelClass *class;
    Site site; /* all 0 in a census by class */
    uint64_t count, bytes;
    uint64_t bytes_by_space[SPACE_RUNTIME];
    uint64_t example_count;           /* how many of them the model has: all, unless the heap is summarised */
    ObjectId oldest[CENSUS_EXAMPLES]; /* the first to be allocated, in order; then 0 */
    ObjectId newest;
} CensusRow;

typedef struct {
    CensusKind kind;
    GArray *rows; /* of CensusRow, the most bytes first */
    uint64_t count, bytes;
} HeapCensus;

/* It lasts until the next call, or until the model changes. */
const HeapCensus *model_census(const Model *model, CensusKind kind);
void census_free(HeapCensus *census);

/* The same for a row at every step. */
uint64_t census_row_key(const CensusRow *row);

/* "Leak.java:12", or "Leak.add@7" without debug information; NULL for no site. Free it with g_free. */
char *spell_site(const Model *model, Site site);
