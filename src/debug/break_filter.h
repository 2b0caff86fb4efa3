/* Which of the times that a run comes to a breakpoint it stops there. */
#pragma once

#include "debug/expression.h"

/* It never changes, and is shared by counting references. */
typedef struct {
    const char *condition_text, *count_text; /* as they were written; either may be empty */
    const Expr *condition; /* or NULL. A hit is a time when it is not false, so one that fails is a hit. */
    uint64_t wanted_hit;   /* from 1, and from the start of the run; 0 to stop at each */
    bool goes_on;          /* and at each later one */
    Arena arena;
} BreakFilter;

/* The count is "5" for the fifth hit only, or ">=5" or ">4" for the later ones too. */
MUST_CHECK BreakFilter *break_filter_new(const char *condition, const char *count, Error *error);

/* Both take NULL too. */
BreakFilter *break_filter_ref(BreakFilter *filter);
void break_filter_unref(void *filter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BreakFilter, break_filter_unref)
