/* A session's events on their way into a .jvms file, with the source of each class that passes. */
#pragma once

#include "events/recording/writer.h"
#include "export/output_file.h"
#include "export/redaction.h"
#include "replay/session.h"

typedef struct {
    Session *session;
    OutputFile *file;
    Redaction *redaction;
    RecordingWriter *events; /* ask it how far the file has come, and whether it can take more */
    GHashTable *sources;     /* the set of paths that have been looked for */
    Model *as_read; /* what a reader has by now. Keyframes tell this one, and so give nothing away. */
    bool is_at_users_class;
    bool has_begun; /* it has come as far as a step, without which it would not open */
} RunWriter;

/* It borrows both. The session's program must have started. */
RunWriter *run_writer_new(Session *session, OutputFile *file);
void run_writer_free(RunWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunWriter, run_writer_free)

/* Leaves out what only concerns a live VM, and what tells of the author. For `model`, see redaction_add. */
void run_writer_add(RunWriter *writer, const Model *model, const Event *event);

/* For the source of those events. The file is the same with or without. */
StrideObserver run_writer_stride_observer(RunWriter *writer);

/* Puts the file in its place. */
bool run_writer_finish(RunWriter *writer, Error *error);
