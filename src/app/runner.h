/* The thread that prepares a program and runs the VM on it, and the pipe that feeds its System.in. */
#pragma once

#include "app/program/program.h"

typedef struct {
    const Options *options;
    Channel *channel;
    GThread *thread;

    /* The thread sets these; read the program once any event has come, and the error once `end` has. */
    Program program;
    Error error;

    int pipe[2];    /* -1 where closed, and both if the run is not interactive */
    GString *typed; /* what the pipe has had no room for yet */
    bool is_input_over;
} Runner;

Runner *runner_start(const Options *options, size_t ring_size, bool is_interactive);

/* Stops the VM, wherever it is. */
void runner_free(Runner *runner);

/* Passes on as much of what has been typed as the pipe takes without waiting. */
void runner_feed_input(Runner *runner);

/* Waits for the thread, whose `end` event has come. */
void runner_join(Runner *runner);
