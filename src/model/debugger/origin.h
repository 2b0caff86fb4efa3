/* Which steps put a value into a slot of a frame. Events say only what a frame holds before each step, and a
 * store may leave that as it was, so it is the instructions that tell. */
#pragma once

#include "model/explain/explanation.h"

/* A place, and for a slot the thread that it belongs to. */
typedef struct Spot {
    Location place;
    ThreadId thread;
} Spot;

/* The object that it lies in, which for a static is the Class object; NULL for a slot. */
const ModelObject *spot_holder(const Model *model, Spot spot);

/* Unset if the model has no such spot. */
Value spot_value(const Model *model, Spot spot);

/* Each of these is about the step that the model stands before. */

/* Whether it is an instruction of that frame, or the call into the library that one makes. */
bool step_is_of_frame(const Model *model, ThreadId thread, uint32_t depth);

bool step_stores_local(const Model *model, Spot local);

/* Whether it shows that the spot's frame is not on the stack, or is about to leave it. */
bool step_lies_outside_frame(const Model *model, Spot slot);

/* A value that is returned counts as pushed by the return, or by the call into the library. */
bool step_pushes_operand(const Model *model, Spot operand);

/* Whether the instruction, or any of the method, stores into that slot. */
bool stores_into(const Bytecode *instruction, uint32_t slot);
bool code_stores_local(const Code *code, uint32_t slot);

/* ---- Trails ---- */

/* One step along the way from a value back to its source. */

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
