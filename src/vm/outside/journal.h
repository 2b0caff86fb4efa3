/* All that a run has been told by the world outside, and the threads that its viewer has chosen. A VM is
 * deterministic otherwise, so with the same options and the same journal it repeats the run exactly.
 *
 * Any number of VMs may share a journal at once, each on its own thread. Each reads it from the start. The
 * one that comes to its end goes on for real and adds to it, so nothing is asked for or written twice. They
 * must all have the same descriptor for `input`, and the journal must outlive them. */
#pragma once

#include "events/events.h"
#include "vm/outside/file_access.h"

typedef struct Journal Journal;

Journal *journal_new(void);
Journal *journal_new_with(const FileAccess *access);
void journal_free(Journal *journal);

/* Lets a run that is confined to a folder read this file or folder too. One that is trusted may hold devices,
 * and links to anywhere. */
void journal_expose(Journal *journal, const char *path, bool is_trusted);

/* The memory that it takes, which is bounded: what does not fit goes to a temporary file. */
size_t journal_size(Journal *journal);

/* Has that thread take the step, if the step offers a choice and the thread is ready then. Choices at later
 * steps are dropped, and those at the same step come first. No VM may be beyond that step, or skipping beyond
 * it. */
void journal_choose(Journal *journal, uint64_t step, ThreadId thread);
