/* The stops of a draft, each by itself. In a file a stop leans on the one before it: for its run, its way and
 * its panels. Here it has all of those, so stops can be added, moved and dropped, and then be put back. */
#pragma once

#include "lessons/editor/draft.h"

typedef struct {
    cJSON *node;
    StopPlace moment;

    /* These are NULL for a slide of text. */
    cJSON *run;      /* its "program", "flags", "arguments", "input" and "versus" */
    cJSON *look;     /* its "view", "panels" and "zoom" */
    GArray *choices; /* the ThreadChoices on the way from the run's start */

    /* What its way has been written for: */
    const cJSON *leader; /* the node of the stop before, or NULL */
    uint64_t from;       /* that stop's step, or 0 where the run starts anew */
    bool starts_run, has_way;
} Entry;

/* Of Entries, which it frees. */
typedef GPtrArray Sequence;

/* The draft must be located. */
Sequence *sequence_of(const Draft *draft);

static inline Entry *sequence_entry(const Sequence *sequence, size_t index) {
    return sequence->pdata[index];
}

/* A stop at that step. It takes over the node, and copies the rest; without a run it is a slide of text. */
Entry *entry_new(cJSON *node, const cJSON *run, const cJSON *look, const GArray *choices, uint64_t step);

void entry_free(void *pointer);

/* Inserts it where its run comes to it, but after `near` if that is at the same step, and gives its index.
 * Only a stop can make a choice, so it gets one before it for each that has none. */
size_t sequence_insert(Sequence *sequence, Entry *entry, size_t near);

/* Makes them the draft's stops, between draft_begin and draft_end. Fails if one loses a choice that it needs.
 */
MUST_CHECK bool sequence_put(Sequence *sequence, Draft *draft, Error *error);

/* The members of the run that holds at a stop. */
cJSON *draft_run_at(const Draft *draft, size_t stop);

/* Whether they are one run, of which one has perhaps been given more input. */
bool runs_agree(const cJSON *run, const cJSON *other);

bool choices_are_equal(const GArray *choices, const GArray *others);

/* Replaces what leads to a stop. `at` may be NULL. */
void stop_set_way(cJSON *node, const char *at, uint64_t steps);

void json_set_first(cJSON *object, const char *name, cJSON *item);
