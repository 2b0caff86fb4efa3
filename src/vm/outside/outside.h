/* The one door through which the VM reaches files, and learns about the machine. Without a journal a call is
 * simply made. With one it is noted, or answered from the notes.
 *
 * The VM may be ahead of its viewer, and waits for it before it really changes anything. */
#pragma once

#include "vm/outside/system_call.h"
#include "vm/types.h"

typedef struct {
    Descriptors descriptors; /* without a journal */
    uint64_t cursor;         /* in the journal */
    const char *trouble;     /* why the journal can serve this VM no longer */
    bool is_shut;            /* the run is over, though a collection may yet be finished unseen */
    GPtrArray *mappings;     /* see mappings.h */
} Outside;

void outside_init(Outside *outside, int input);
void outside_clear(Outside *outside);

/* Gives -1 with errno for a failure. Every call fails once there is trouble, or the viewer has gone. */
int64_t outside_call(Vm *vm, SystemCall call);

/* The same for an answer of any size, which is followed by a NUL. Free it with g_free. NULL for a failure. */
char *outside_ask(Vm *vm, SystemCall call, size_t *size);

/* These give back what they are given, or what they were given when the run was here for the first time. */
int64_t outside_figure(Vm *vm, const char *name, int64_t figure);
char *outside_text(Vm *vm, const char *name, const char *text);

/* The run is over. If the program has ended and another future has gone further, what that has done is taken
 * back. */
void outside_finish(Vm *vm);
