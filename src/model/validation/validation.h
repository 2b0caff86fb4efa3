/* The model, the explanations and the panels trust their events, as they may when a VM sends them. Events
 * from a file are judged here first, each against the model that is about to fold it.
 *
 * The rules ask whether an event could have happened as far as the viewer relies on it: that what it names
 * exists, that it stays within bounds, that a frame fits its code. They do not run the program, so a file may
 * still claim that 1 + 1 gave 3. */
#pragma once

#include "model/state/model.h"

typedef struct Validator Validator;

/* `memory_limit` is about how many bytes the model may come to take. */
Validator *validator_new(size_t memory_limit);
void validator_free(Validator *validator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Validator, validator_free)

typedef enum { VERDICT_SOUND, VERDICT_UNSOUND, VERDICT_TOO_LARGE } Verdict;

/* The event has come through the decoder, so each field is in its range. `model` has folded the events that
 * were found sound so far, and no others. */
Verdict validator_judge(Validator *validator, const Model *model, const Event *event);

/* The number that the next step must have, which is also the count of steps if the run ends now. */
uint64_t validator_next_step(const Validator *validator);

/* The model is about to fold a `skipping` event, outside any collection. It must then be told what has
 * happened up to that step, and a keyframe there. False if the run is beyond it. */
MUST_CHECK bool validator_skip_to(Validator *validator, uint64_t step);
