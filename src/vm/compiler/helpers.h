/* The C functions that machine code calls in the middle of a block. None collects, throws or waits, and none
 * looks at a frame, so the values may stay in their registers. */
#pragma once

#include "vm/compiler/machine_state.h"

typedef uint64_t Helper(Vm *vm, Slot *arguments);

/* What machine code asks about a class or a method, whose id is the key. No answer ever changes, so they are
 * kept in a small table, where the code looks first. The class of null has the id 0. */
typedef enum {
    ASK_CLASS = 1, /* its Class */
    ASK_METHOD,    /* its Method */
    ASK_INSTANCE,  /* whether it is an instance of the question's class */
    ASK_CAST,      /* the same, or null */
    ASK_STORE,     /* whether it can go into an array of that class */
    ASK_DISPATCH,  /* the Method that it has for the question's; NULL if the interpreter has to find out */
    ASK_FRAMELESS, /* whether it is a native that needs no frame */
} QuestionKind;

enum { QUESTION_SHIFT = 3, QUESTION_SPREAD = 1237 };

static inline uint32_t lookup_index(uint32_t key, uint32_t question) {
    return (key + question * QUESTION_SPREAD) % LOOKUP_COUNT;
}

uint64_t machine_ask(Vm *vm, uint32_t key, uint32_t question);

/* By the table of intrinsics, in ssa/calls.c. */
bool native_needs_no_frame(const Method *method);

/* The method must be such a one. */
Slot machine_run_frameless(Vm *vm, const Method *method, Slot *arguments);

/* The arguments are in brackets. Those that may give 0 have then done nothing. */
Helper machine_look_up;      /* [key, question] */
Helper machine_barrier;      /* [object, offset], before a reference there is overwritten */
Helper machine_keep_alive;   /* [object] */
Helper machine_new;          /* [class, length, site], or 0 */
Helper machine_new_instance; /* [its mirror, nothing, site], or 0 */
Helper machine_new_array;    /* [the mirror of its elements, length, site], or 0 */
Helper machine_clone;        /* [the original, nothing, site], or 0 */
Helper machine_lock;         /* [object], or 0 */
Helper machine_unlock;       /* [object], or 0 */
Helper machine_remainder;    /* [double, double] */
Helper machine_saturate;     /* [a double that the processor could not convert, the size of the integer] */
Helper machine_arraycopy;    /* as System's, or 0 */
Helper machine_run_native;   /* the native's own arguments, and in the last of all its Method */
