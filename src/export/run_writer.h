/* A session's events on their way into a .jvms file, with the source of each class that passes. */
#pragma once

#include "export/output_file.h"
#include "replay/session.h"

typedef struct RunWriter RunWriter;

/* It borrows both. The session's program must have started. */
RunWriter *run_writer_new(Session *session, OutputFile *file);
void run_writer_free(RunWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunWriter, run_writer_free)

/* Leaves out what only concerns a live VM, and what tells of the author. For `model`, see redaction_add. */
void run_writer_add(RunWriter *writer, const Model *model, const Event *event);

/* The file can take no more: it is full, or cannot be written. */
bool run_writer_has_stopped(const RunWriter *writer);
bool run_writer_is_full(const RunWriter *writer);

/* Whether it has come as far as a step, without which it would not open. */
bool run_writer_has_begun(const RunWriter *writer);

/* The number of the step at which the recording ends so far. */
uint64_t run_writer_last_step(const RunWriter *writer);

/* Puts the file in its place. */
bool run_writer_finish(RunWriter *writer, Error *error);
