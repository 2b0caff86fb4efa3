/* What has happened so far, in bounded memory: the longer the run, the more of its marks are merged. */
#pragma once

#include "events/events.h"

enum { TIMELINE_MARK_LIMIT = 2048, TIMELINE_COLLECTION_LIMIT = 1024 };

typedef enum { MARK_CLASS_LOAD, MARK_COLLECTION, MARK_EXCEPTION, MARK_OUTPUT, MARK_KIND_COUNT } MarkKind;

typedef struct {
    uint64_t step;  /* of the first thing that it stands for */
    uint64_t count; /* how many things it stands for */
} Mark;

typedef struct {
    GArray *marks[MARK_KIND_COUNT];  /* of Mark, in order */
    uint64_t grain[MARK_KIND_COUNT]; /* marks this many steps apart, or fewer, are merged */
    GArray *collections;             /* the latest CollectedEvents, in order */
    uint64_t collector_steps;        /* that all of them have taken */
    uint32_t collection_count;       /* of all that have finished */
} Timeline;

void timeline_init(Timeline *timeline);
void timeline_clear(Timeline *timeline);
void timeline_copy(Timeline *timeline, const Timeline *original);
void timeline_mark(Timeline *timeline, MarkKind kind, uint64_t step);
void timeline_add_collection(Timeline *timeline, const CollectedEvent *collected);
