/* A VM on a thread of its own and a model of it, with no session in between: for tests of the journal. */
#pragma once

#include "model/state/model.h"
#include "vm/vm.h"

typedef struct {
    VmOptions options;
    Channel *channel;
    GThread *thread;
    Model *model;
    GString *output;
    uint32_t counts[EVENT_TYPE_LIMIT];
    bool is_at_gate;
} BareRun;

/* It skips to `first_step`, unless that is near. */
BareRun *bare_run_start(VmOptions options, uint64_t first_step);
void bare_run_free(BareRun *run);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BareRun, bare_run_free)

/* Folds one event. A gate stays shut until the next call. */
EventType bare_run_advance(BareRun *run);

/* These give false if the program ends first. */
bool bare_run_until(BareRun *run, EventType type);
bool bare_run_to_step(BareRun *run, uint64_t step);

/* NULL if the two models and their JSON agree. Free it with g_free. */
char *bare_runs_difference(const BareRun *a, const BareRun *b);
