/* What `jvmscope check` notes of a run, on either VM. */
#pragma once

#include "app/program/program.h"

typedef struct {
    char title[64];  /* such as "Young (Allocation Failure)" */
    bool has_spaces; /* a young collection that runs on into a full one logs none */
    HeapUsage after;
} Pause;

typedef struct {
    GString *streams[STREAM_ERR + 1];
    int status;
    GArray *pauses;
    uint64_t runtime_bytes; /* on jvmscope: what the JDK has allocated for itself, outside the heap */
} Observation;

Observation observation_new(void);
void observation_clear(Observation *observation);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Observation, observation_clear)

/* The program reads the process's standard input, and leaves its files as they are for the run on `java`. */
MUST_CHECK bool observe_jvmscope(const Options *options, Observation *ours, Error *error);

/* It is given the input that it read on jvmscope. */
MUST_CHECK bool observe_java(const Options *options, const Program *program, const GString *input,
                             Observation *theirs, Error *error);
