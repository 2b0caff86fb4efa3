/* Stands between a run and its recording, and withholds what the program has not itself asked for. */
#pragma once

#include "events/hop.h"
#include "export/secrets.h"
#include "model/state/model.h"

typedef struct Redaction Redaction;

/* It takes over the secrets. */
Redaction *redaction_new(Secrets *secrets, void (*listener)(void *context, const Event *event),
                         void *context);
void redaction_free(Redaction *redaction);

/* `model` has folded all the events before this one, and is no further than the next step. The listener may
 * have to wait for an event until that step. */
void redaction_add(Redaction *redaction, const Model *model, const Event *event);

/* How many of the `most` records that come next are hops which bring nothing into sight. A stride of those is
 * not given to the listener, but may be written as it is. */
uint64_t redaction_longest_stride(const Redaction *redaction, const Hop *hops, uint64_t most);
void redaction_pass_stride(Redaction *redaction, const Stride *stride);
