/* A green thread of the VM's own, for a collector that works while the program runs.
 *
 * It stands for another processor: it takes no turn and no time from the program's threads, so their schedule
 * is the same without it. It does some work in no time, and then sleeps for as long as that would have taken.
 * Java cannot see it, and its steps bear the id of one of the program's threads. */
#pragma once

#include "events/events.h"
#include "vm/types.h"

typedef struct {
    Thread *thread;     /* NULL if there is none */
    uint64_t due;       /* the instruction count at which it wakes; UINT64_MAX if there is none */
    uint64_t owed_step; /* the viewer has chosen it, so it does not sleep until the steps have come to this */
    bool is_alone;      /* no other thread can run */
    bool is_done;
} Background;

/* There must be none yet. False if there is no memory for it. It ends when `body` returns. */
MUST_CHECK bool background_start(Vm *vm, void (*body)(Thread *thread));

/* Ends it, in the middle of whatever it does. Not from the thread itself. */
void background_stop(Background *background);

/* Lets it run until it sleeps, while `thread` stands still. */
void background_run(Thread *thread);

/* The same at the viewer's wish, and for one step at least. False if there is none. */
bool background_run_as_chosen(Thread *thread);

/* While every thread waits: runs it and gives true, if it wakes within so many nanoseconds. */
bool background_run_while_idle(Vm *vm, int64_t nanoseconds);

/* ---- For the thread itself ---- */

/* Objects may move meanwhile. */
void background_sleep(Vm *vm, uint64_t instructions);

/* Whether the viewer has chosen that the program is to take the next step. */
bool background_is_overruled(Vm *vm);
