/* The lines of -Xlog:gc*, word for word as JDK 17 writes them, so that tools made for its logs read these. */
#pragma once

#include "vm/heap/heap.h"
#include "vm/loading/metaspace.h"

/* A young collection that runs on into a full one logs no spaces, and the full one logs the change over both.
 */
typedef struct {
    bool runs_on;
    HeapUsage before;
    MetaspaceUsage metaspace_before;
} PauseLog;

void gc_log_start(Vm *vm);
void gc_log_begin(Vm *vm, PauseLog *log, const CollectedEvent *pause);
void gc_log_ages(Vm *vm, const size_t bytes_by_age[MAX_AGE + 1]);
void gc_log_phase(Vm *vm, GcPhase phase); /* as it begins */
void gc_log_end(Vm *vm, PauseLog *log, const CollectedEvent *pause, bool runs_on);
void gc_log_exit(Vm *vm);
