#include "model/dump/progress.h"

#include "platform/task.h"

enum { STEPS_PER_REPORT = 4096 };

/* About where each stage begins, in percent of the time. */
static const int starts[DUMP_STAGE_COUNT + 1] = {0, 10, 25, 30, 60, 68, 76, 82, 92, 100};

bool dump_report(DumpProgress *progress, DumpStage stage, uint64_t done, uint64_t total) {
    uint64_t share = (uint64_t)(starts[stage + 1] - starts[stage]);
    progress->stage = (int)stage;
    progress->percent = starts[stage] + (int)(share * MIN(done, total) / MAX(total, 1));
    progress->reports++;
    task_yield();
    bool goes_on = !progress->is_cancelled;
    progress->steps_left = goes_on ? STEPS_PER_REPORT : 0;
    return goes_on;
}

const char *dump_activity(const DumpProgress *progress) {
    int stage = progress->stage;
    return stage == DUMP_UNPACKING ? _("Unpacking the heap dump…")
           : stage == DUMP_LISTING ? _("Reading the classes and objects…")
           : stage <= DUMP_LINKING ? _("Reading the references…")
           : stage <= DUMP_SUMMING ? _("Working out what each object retains…")
                                   : _("Finding the paths from the GC roots…");
}
