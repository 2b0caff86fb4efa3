/* One step along the way from a value back to its source. */
#pragma once

#include "model/why/origin.h"

typedef enum {
    ORIGIN_UNKNOWN,  /* it is still being looked for */
    ORIGIN_STEP,     /* the step put it there */
    ORIGIN_LIBRARY,  /* the JDK's code did, during the call that the step makes */
    ORIGIN_ZERO,     /* nothing has been stored since the step allocated the object */
    ORIGIN_START,    /* it was there before the first step */
    ORIGIN_LAUNCHER, /* it is an argument of the first method that the thread has stepped */
} OriginKind;

typedef struct Trail {
    Spot spot;
    Value value;
    uint64_t asked_at; /* the step at which the spot held it */
    uint64_t start;    /* where the first of several clicks in a row was made */
    OriginKind kind;
    uint64_t step;        /* to go to; `asked_at` if there is none */
    uint64_t searched_to; /* how far back the search has come */
    bool is_sent, is_followed;
} Trail;
