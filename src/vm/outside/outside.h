/* The one door through which the VM reaches files, and learns about the machine. Without a journal a call is
 * simply made. With one it is noted, or answered from the notes.
 *
 * The VM may be ahead of its viewer, and waits for it before it really changes anything, or reads anything
 * for the program. */
#pragma once

#include "vm/outside/mappings.h"

typedef struct {
    Descriptors descriptors; /* without a journal */
    uint64_t cursor;         /* in the journal */
    uint64_t shown_step;     /* the count of steps when it last waited for the viewer */
    const char *failure;     /* why the journal can serve this VM no longer */
    bool is_shut;            /* the run is over, though a collection may yet be finished unseen */
    Mappings mappings;
} Outside;

void outside_init(Outside *outside, int input);
void outside_clear(Outside *outside);

/* For the VM itself. Gives -1 with errno for a failure. Every call fails once there is a `failure`, or the
 * viewer has gone. CALL_WRITE writes all or fails. */
int64_t outside_call(Vm *vm, SystemCall call);

/* The same for Java code, whose reads wait for their step, and whose mappings see what it writes. */
int64_t outside_call_for(Thread *thread, SystemCall call);

/* Either of these as a FileSystem. */
typedef struct {
    FileSystem system;
    Vm *vm;
    Thread *thread; /* NULL for the VM itself */
} OutsideFiles;

FileSystem *outside_files(OutsideFiles *files);

/* Whether the viewer may still be resting before the current step. One that skips is where the VM is. */
bool outside_is_ahead(const Vm *vm);

/* False if the viewer has gone. */
MUST_CHECK bool outside_await_viewer(Vm *vm);

/* These give back what they are given, or what they were given when the run was here for the first time. */
int64_t outside_figure(Vm *vm, const char *name, int64_t figure);
char *outside_text(Vm *vm, const char *name, const char *text);

/* The run is over. If the program has ended and another future has gone further, what that did is undone. */
void outside_finish(Vm *vm);
