/* What the sentences of the textbook collectors share. */
#pragma once

#include "model/explain/collector.h"
#include "model/heap/free_blocks.h"

#define TEXTBOOK_CHART_HELP                                                                                \
    N_("The bytes in use as the program runs. Each collection leaves only what is alive. Only the values " \
       "at the "                                                                                           \
       "collections and at present are measured.")
#define TEXTBOOK_HEAP_HELP \
    N_("Every object and array lives here, until the collector frees it. -Xms and -Xmx set its size.")
#define TEXTBOOK_MARK_HELP \
    N_("Everything that the roots lead to gets a mark. A class loader that gets none is unloaded.")
#define TEXTBOOK_SWEEP_HELP                                                                               \
    N_("The collector walks through the whole heap from its bottom. It puts each unmarked object on the " \
       "free "                                                                                            \
       "list, and takes the mark off each of the others.")

static inline FreeMemory model_free_memory(const Model *model) {
    return free_memory_find(model, collector_texts(model)->has_free_list);
}

/* "Heap+128" */
const char *draft_address(Draft *draft, SpaceId space, uint64_t offset);

/* Which free block a new object will get, if the collector has a free list. */
void draft_say_where_allocated(Draft *draft, uint64_t size);

/* Why there is no room for the object that the collection has been started for, if it has. */
void draft_say_why_no_room(Draft *draft, const Collection *collection);

void explain_mark_phase(Draft *draft);

/* In mark_sweep.c, for the steps of a pause that marks and sweeps. */
void explain_sweeping_step(Draft *draft, const Event *step);
