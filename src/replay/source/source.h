/* One pass over a run, from its start or a checkpoint: a VM, or a reader of a recording. Every pass tells the
 * same story, and nothing here makes a window wait. Each kind has a Source as the first member of its own
 * struct. */
#pragma once

#include "model/state/model.h"
#include "replay/source/debuggee.h"

typedef struct Source Source;

/* For the functions below. One that has no hops leaves those two out. */
struct SourceType {
    Source *(*open)(Debuggee *debuggee);
    void (*free)(Source *source);
    bool (*next)(Source *source, const Model *model, Event *event, int64_t timeout_microseconds);
    const Hop *(*peek_hops)(Source *source, uint64_t *most); /* as the channel's */
    const Stride *(*take_stride)(Source *source, uint64_t most);
    bool (*skip)(Source *source, SkipTarget target); /* false if it knows at once that it will not */
    bool (*end_skip)(Source *source);                /* false if it has not come to a gap */
};

extern const SourceType live_source, recorded_source;

struct Source {
    Debuggee *debuggee;
    const SourceType *type;

    /* A gap opens with a `skipping` event, and closes with the next step. */
    bool is_skip_requested, is_gap_ahead, is_in_gap;
    uint64_t skip_step;

    /* The VM is waiting to change something outside itself. This is set with each event, so it lies apart
     * from the flags above: they are read as one word, which would have to wait for that store. */
    bool is_at_gate;
};

Source *source_new(Debuggee *debuggee);

/* A VM that goes on from the checkpoint. `model`, unless it is NULL, is made ready to fold its events. NULL
 * if the checkpoint has been killed. */
Source *source_resume(Debuggee *debuggee, const Checkpoint *checkpoint, Model *model);

/* Stops the VM, wherever it is. Takes NULL too. */
void source_free(Source *source);

/* The next event, or false if none comes within the timeout. Asking for the one that follows a `gate` is what
 * opens it. A recording's are checked against `model`, which must have folded all so far. */
MUST_CHECK bool source_next(Source *source, const Model *model, Event *event, int64_t timeout_microseconds);

/* For somebody who has to know of every step, and can take some of them in strides. */
typedef struct {
    /* How many of the `most` records, which start with a hop, it can take in one; perhaps none. */
    uint64_t (*longest)(void *context, const Hop *hops, uint64_t most);
    void (*see)(void *context, const Stride *stride); /* before the model folds it */
    void *context;
} StrideObserver;

/* In place of events, the hops that it has at hand, or NULL. The observer may be all zero. */
const Stride *source_next_stride(Source *source, const Model *model, uint64_t most,
                                 const StrideObserver *observer);

/* Lets it leave out steps, until it has come back with a keyframe or the request is withdrawn. False if it is
 * certain to leave out none. */
bool source_skip(Source *source, SkipTarget target);
void source_withdraw_skip(Source *source);

/* Whether there is a gap in its steps now, or may yet be. Nobody can rest before or in one. */
bool source_is_skipping(const Source *source);

/* ---- Reruns ---- */

/* Sees each event just before `model` folds it. */
typedef void (*Observer)(void *context, const Model *model, const Event *event);

typedef struct {
    Observer observer;
    void (*on_end)(void *context, bool is_whole); /* not if it was stopped, or the run has changed */
    void *context;
    StrideObserver strides; /* without one, `observer` is given each hop's events */
} Listener;

/* Every event of a run from its start, in a pass of its own that leaves the viewer free to move. */
typedef struct Rerun Rerun;

/* It ends with the event of that step, or with `end`. */
Rerun *rerun_new(Debuggee *debuggee, uint64_t last_step, Listener listener);

/* Tells the listener that it is over. Takes NULL too. */
void rerun_free(Rerun *rerun);

/* Goes on until about that time. True if it is whole. */
bool rerun_work(Rerun *rerun, int64_t deadline);
