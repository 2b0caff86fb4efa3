/* A model that can be moved to any step of a run. It reads the history where that has the events, and
 * otherwise a source, whose events it then adds to the history. */
#pragma once

#include "model/folding/snapshot.h"
#include "replay/history.h"

typedef struct {
    Debuggee *debuggee;
    History *history;
    Model *model; /* always the same pointer */

    Bookmark bookmark;
    Source *source; /* its own, in place of a bookmark: while it skips, or the model is too large to keep */
    Decoder *decoder;
    const Chunk *decoded_chunk;
    uint32_t decoded_count;
    size_t work;           /* the weight of the chunks since its last snapshot */
    uint64_t next_keeping; /* the step at which to ask the history for room again */
    uint64_t gave_way_at;
    uint64_t near_step; /* at which it is to take the near snapshot, or 0 */
    bool has_collected; /* a collection has ended since the last step that it kept */
    bool wants_skip;
    SkipTarget skip;

    Snapshot *original; /* that it is yet to become a copy of, or NULL */
    Yield yield;
    Observer observer;
    void *context;
    StrideObserver strides;
} Playhead;

typedef enum {
    ADVANCED,
    ARRIVED,  /* at a step, or at the end */
    WAITING,  /* the source has said nothing in time */
    STRANDED, /* it cannot go on from here: head for this step again, onward */
} Advance;

/* It starts nowhere, with an empty model. It must not be moved in memory. */
void playhead_init(Playhead *playhead, Debuggee *debuggee, History *history);
void playhead_clear(Playhead *playhead);

/* Folds one event, or else some instructions and calls up to `wanted_step` at most. Those may come in
 * strides, which only a StrideObserver sees; so to see all events, want step 0. */
Advance playhead_advance(Playhead *playhead, uint64_t wanted_step, int64_t timeout_microseconds);

/* Goes to the best place from which to advance to the target, which is the start of a new pass if need be. */
void playhead_head_for(Playhead *playhead, Target target);

/* For a viewer that is to rest at the target which it is heading for. */
void playhead_prepare_steps_back(Playhead *playhead, Target target);

/* Whether that needs no source. */
bool playhead_is_near(const Playhead *playhead, Target target);

/* Lets its source skip once the history has no more, and withdraws that wish. */
void playhead_skip(Playhead *playhead, SkipTarget target);
void playhead_stop_skipping(Playhead *playhead);

/* Whether it stands at a step that is fit to be shown, with no gap on its way that it would have to leap. */
bool playhead_can_rest(const Playhead *playhead);

/* The source that its next event comes from, or NULL if the history has that. */
Source *playhead_source(const Playhead *playhead);

/* The first notes where the original stands, and the second, which may take long, goes there. */
void playhead_begin_copy(Playhead *playhead, Playhead *original);
void playhead_finish_copy(Playhead *playhead);

void playhead_swap(Playhead *playhead, Playhead *other);

/* Gives up its bookmark and its source. The model stays as it is. */
void playhead_let_go(Playhead *playhead);
