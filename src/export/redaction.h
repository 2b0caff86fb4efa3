/* Stands between a run and its recording, and withholds what the program has not itself asked for. */
#pragma once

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
