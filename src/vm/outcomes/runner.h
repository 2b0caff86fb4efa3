/* Runs a program again and again in one VM, each time from the start of main and as a strategy says.
 *
 * The program's files are not changed: it writes to memory, and a run that has used any gets a new VM. */
#pragma once

#include "debug/outcomes.h"
#include "vm/schedule/strategy.h"

typedef struct Runner Runner;

typedef struct {
    bool (*may_go_on)(void *context);     /* asked every millisecond or so; false cuts the run off */
    GBytes *(*read_input)(void *context); /* all of System.in; asked once, if the program reads it */
    void *context;
} RunnerHost;

/* It borrows what the options do. */
Runner *runner_new(const VmOptions *options, RunnerHost host);
void runner_free(Runner *runner);

typedef enum { RUN_ENDED, RUN_STUCK, RUN_CUT_OFF, RUN_ABANDONED /* by its strategy */ } RunEnd;

/* All of it lasts until the next run. */
typedef struct {
    RunEnd end;
    Vm *vm;
    const Control *control;
    const GString *output;
    const GPtrArray *uncaught; /* of SearchFinding, with only what tells of the exception */
} Run;

/* Gets a VM ready for the next run. Fails if the program cannot start. */
MUST_CHECK bool runner_prepare(Runner *runner, Error *error);

/* Objects have the same numbers in two runs that begin alike, as long as this is the same. */
uint32_t runner_epoch(const Runner *runner);

/* Only the strategy's `pick`, `choose` and `touch` are used. */
Run runner_run(Runner *runner, Strategy *strategy, uint64_t most_transitions);
