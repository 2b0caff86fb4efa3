/* What the editor finds out by running its lesson in the background: a name for the moment of a new stop, or
 * else where all stops are and what the VM says there. */
#pragma once

#include "lessons/editor/draft.h"
#include "lessons/script.h"

typedef struct Rehearsal Rehearsal;

/* Whether any stop has only a bare step, for which a point may be found. */
bool draft_needs_naming(const Draft *draft);

/* The draft must have stops. It borrows `jdk`. */
MUST_CHECK Rehearsal *rehearsal_start(const Draft *draft, const char *jdk, Error *error);

/* It gives up once the draft has become another, or when it is freed. */
bool rehearsal_is_over(Rehearsal *rehearsal, const Draft *draft);
void rehearsal_free(Rehearsal *rehearsal);

/* Tells the draft what has been found, unless it has become another. True if that was a whole dry run. */
bool rehearsal_report(Rehearsal *rehearsal, Draft *draft);

/* Of such a dry run. Its script is NULL if the draft has become another, or if it has failed. */
const Script *rehearsal_script(const Rehearsal *rehearsal, const Draft *draft);
const char *rehearsal_failure(const Rehearsal *rehearsal);
