/* A file system that lies over another. It shows the lower one's files, and keeps every change in memory: the
 * lower one gets no call that changes anything. What is written to a device or a pipe is dropped. */
#pragma once

#include "platform/files.h"
#include "vm/outside/journal.h"

typedef struct Overlay Overlay;

Overlay *overlay_new(FileSystem *lower, const FileAccess *access);

/* Freeing this frees the overlay. */
FileSystem *overlay_files(Overlay *overlay);

/* See journal_expose. */
void overlay_expose(Overlay *overlay, const char *path, bool is_trusted);

/* Whether it has run out of room. Every call then fails with ENOSPC. */
bool overlay_has_overflowed(Overlay *overlay);

/* For the twin that writes to `lower`. Before it changes a file, the other twin's overlay takes a copy. */
FileSystem *twin_runs_real_files(TwinRuns *twins, FileSystem *lower);
