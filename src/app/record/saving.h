/* A session's events on their way into a .jvms file, with the source of each class that passes. */
#pragma once

#include "app/record/output_file.h"
#include "app/session.h"

typedef struct Saving Saving;

/* It borrows both. The session's program must have started. */
Saving *saving_new(Session *session, OutputFile *file);
void saving_free(Saving *saving);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Saving, saving_free)

/* It leaves out what only concerns a live VM, and what tells of the author. For `model`, see redaction_add.
 */
void saving_add(Saving *saving, const Model *model, const Event *event);

/* The file can take no more: it is full, or cannot be written. */
bool saving_has_stopped(const Saving *saving);
bool saving_is_full(const Saving *saving);

/* Whether it has come as far as a step, without which it would not open. */
bool saving_has_begun(const Saving *saving);

/* The number of the step at which the recording ends so far. */
uint64_t saving_last_step(const Saving *saving);

/* Puts the file in its place. */
bool saving_finish(Saving *saving, Error *error);
