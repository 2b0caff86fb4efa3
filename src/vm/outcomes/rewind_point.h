/* A booted VM in which no thread of the program is alive, to come back to after each run.
 *
 * Everything is put back at the address that it had, so no pointer needs to change. The JDK's part of
 * metaspace is large, and is left as it is after a run that has only decoded and linked its code. */
#pragma once

#include "vm/types.h"

typedef struct RewindPoint RewindPoint;

RewindPoint *rewind_point_new(Vm *vm);
void rewind_point_free(RewindPoint *point);

/* Whether the run since has loaded a class, or has added to what the JDK's classes keep in the heap. */
bool rewind_point_is_outgrown(const RewindPoint *point);

/* False, and nothing happens, after a run that has done what cannot be taken back: it has used a file or
 * native memory, has made a class loader, or has let one of the JDK's own threads run. */
MUST_CHECK bool rewind_point_restore(RewindPoint *point);
