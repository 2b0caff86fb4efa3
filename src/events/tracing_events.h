/* The work list of a pause that traces. An object enters it with its `gc_mark` or `gc_move` step. */
#pragma once

#include "events/event_parts.h"

typedef enum {
    WORK_UNTOLD, /* in a recording of version 1, which has neither of these events */
    WORK_STACK,  /* the newest is scanned first */
    WORK_QUEUE,  /* and the oldest */
} WorkOrder;

/* Comes before the pause reaches its first object. */
typedef struct {
    WorkOrder order;
} WorkListEvent;

/* All references of one of the program's objects have been followed, so it leaves the list. */
typedef struct {
    ObjectId object;
} ScannedEvent;

/* ---- Their fields: see event_parts.h ---- */

#define FIELDS_OF_WORK_LIST(F) F(order, WORK_QUEUE)
#define FIELDS_OF_SCANNED(F) F(object, ANY_VALUE)
