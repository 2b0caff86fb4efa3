/* What has been worked out about a model's heap. Each part is made on the first question that needs it. */
#pragma once

#include "model/heap/census.h"
#include "model/heap/hold.h"
#include "model/heap/marking.h"

#define NEVER UINT64_MAX

struct Analysis {
    Graph *graph; /* NULL, with the two markings, once it can no longer follow the events */
    Marking *strong, *any;
    bool is_marked;    /* all three are complete */
    uint64_t revision; /* of the model, when they last caught up */

    GHashTable *owners; /* ObjectIds by those of their parts */
    uint64_t owners_graph_revision;

    /* The latest answers, and the revisions of the model that they were for. */
    Hold *hold;
    HeapCensus *census;
    uint64_t hold_revision, census_revision;
};

/* Its graph is that of the model as it now stands. */
Analysis *analysis_of(const Model *model);
