/* One pass over a run, from its start: a VM on a thread of its own, or a reader of a recording. Every pass
 * tells the same story. Compiling and booting happen on that thread too, so nothing here makes a window wait.
 */
#pragma once

#include "app/time/origin.h"
#include "model/state/model.h"

typedef struct Source Source;

Source *source_new(Origin *origin);

/* Stops the VM, wherever it is. Takes NULL too. */
void source_free(Source *source);

/* The next event, or false if none comes within the timeout. Asking for the one that follows a `gate` is what
 * opens it. A recording's are checked against `model`, which must have folded all so far. */
MUST_CHECK bool source_next(Source *source, const Model *model, Event *event, int64_t timeout_microseconds);

/* In place of events, the hops that it has at hand, or NULL. */
const Stride *source_next_stride(Source *source, uint64_t most);

/* The VM is waiting to change something outside itself. */
bool source_is_at_gate(const Source *source);

/* Lets a VM run untraced, until it has come back with a keyframe or the request is withdrawn. */
void source_skip(Source *source, SkipTarget target);
void source_withdraw_skip(Source *source);

/* Whether there is a gap in its steps now, or may yet be. Nobody can rest before or in one. */
bool source_is_skipping(const Source *source);
