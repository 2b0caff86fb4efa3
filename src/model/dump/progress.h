/* How far a dump has been read. The reader tells it, and another task may watch it, or cancel. */
#pragma once

#include "base/common.h"

typedef enum {
    DUMP_UNPACKING,
    DUMP_LISTING,
    DUMP_INDEXING,
    DUMP_LINKING,
    DUMP_NUMBERING,
    DUMP_REVERSING,
    DUMP_DOMINATING,
    DUMP_SUMMING,
    DUMP_FINDING_PATHS,
    DUMP_STAGE_COUNT
} DumpStage;

typedef struct {
    _Atomic int stage, percent; /* the latter of the whole work */
    _Atomic uint32_t reports;
    _Atomic bool is_cancelled;
    uint32_t steps_left; /* until the next report */
} DumpProgress;

/* Gives other tasks a turn. False once it is cancelled: the reader's loops then end early, and what they have
 * made is good only for freeing. */
bool dump_report(DumpProgress *progress, DumpStage stage, uint64_t done, uint64_t total);

/* The same for a small step, of which only some are reported. */
static inline bool dump_step(DumpProgress *progress, DumpStage stage, uint64_t done, uint64_t total) {
    return progress->steps_left-- > 0 || dump_report(progress, stage, done, total);
}

/* What the reader is doing, as a sentence. */
const char *dump_activity(const DumpProgress *progress);
