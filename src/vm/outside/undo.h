/* Takes system calls back, so that a run that has branched finds its files as they were at that point.
 *
 * Before each call, notes are made of what it is about to change. A note is acted on only if the file is
 * still as the call left it, so what someone else has written meanwhile is never lost. Owners and dates are
 * not put back, nor are contents of more than UNDO_MOST_BYTES. */
#pragma once

#include "platform/files.h"
#include "vm/outside/spill_buffer.h"

#define UNDO_MOST_BYTES (256 * MB)

void undo_prepare(SpillBuffer *buffer, const SystemCall *call, const Descriptors *descriptors);

/* Acts on the notes beyond `size`, latest first, and drops them. */
void undo_back_to(SpillBuffer *buffer, uint64_t size, Descriptors *descriptors);
