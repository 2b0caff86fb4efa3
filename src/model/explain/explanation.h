/* What the current step is about to do, with its real values: in words, and as places to mark and to move
 * values between. There is one for every phase of the model. */
#pragma once

#include "model/state/values.h"

/* `from` is a place before the step, and `to` a place after it. */
typedef struct {
    Location from, to;
    Value value; /* unset if it cannot be foretold, like the number of a new object */
} Transfer;

typedef struct {
    char *badge; /* "imul", "copy #34" */
    char *sentence;
    char *formula;       /* "3 × 10 = 30", or NULL */
    const char *caption; /* what kind of step it is: "next instruction" */
    uint32_t popped;     /* how many slots it takes from the top of the operand stack */
    int32_t jump;        /* the pc that it jumps to, or -1 */
    bool throws;         /* it is about to throw, or an exception is on its way */
    GArray *touched;     /* the Locations that it reads or writes, as they are before the step */
    GArray *transfers;   /* of Transfer */
} Explanation;

Explanation *explanation_new(const Model *model);
void explanation_free(Explanation *explanation);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Explanation, explanation_free)

bool explanation_touches(const Explanation *explanation, Location place);
