/* What G1's two files of sentences share: g1.c has its evacuations and its table, and g1_cycle.c its marking.
 */
#pragma once

#include "model/explain/collector.h"
#include "model/heap/regions.h"

/* A step between the program's. */
void g1_explain_concurrent(Draft *draft);

/* Of the Remark and Cleanup pauses. */
void g1_say_why_cycle_pauses(Draft *draft, const Collection *collection);
void g1_explain_cycle_pause(Draft *draft, const Event *step);

/* A `gc_region` step of any pause. */
void g1_explain_region(Draft *draft, const GcRegionEvent *step);
