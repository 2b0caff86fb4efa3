/* Housekeeping that is done once before the checkpoint, so that no run has to: loading classes, initialising
 * the JDK's, and linking call sites. It takes a hundred times as long as a small program does.
 *
 * What is needed is learnt from the runs. None of it is a scheduling point, so a schedule fits a cold VM too.
 */
#pragma once

#include "vm/types.h"

typedef struct WarmUp WarmUp;

WarmUp *warm_up_new(void);
void warm_up_free(WarmUp *warm_up);

/* Adds what a VM has been through. Before its first run it only takes note, since each boot does that much.
 * True if there is anything new. */
bool warm_up_learn(WarmUp *warm_up, const Vm *vm, bool is_from_boot);

/* Does all that the thread's VM still lacks. False if something fails, or turns out to have an effect that a
 * program can see. */
MUST_CHECK bool warm_up_perform(WarmUp *warm_up, Thread *thread);

/* Leaves that out from now on. False if the last try did not end in the middle of anything. */
bool warm_up_refuse_latest(WarmUp *warm_up);
