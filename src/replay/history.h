/* The parts of a run that can be visited again without running it, in bounded memory.
 *
 *   stretch:  [snapshot|events][events][snapshot|events][events...] <- a source that can go on
 *
 * A stretch is what one source has traced without a gap, cut into chunks. A VM describes some things only
 * once after a keyframe, so one stretch's events fit only its own snapshots, even where two overlap. */
#pragma once

#include "replay/source/source.h"

/* ---- Moments ---- */

/* Where a model stands in its run, on three scales that only ever rise. A target is a reading on one of them.
 *
 * Each scale counts in halves, so that standing before a thing differs from being past it. */

typedef enum { SCALE_STEPS, SCALE_COLLECTIONS, SCALE_OBJECTS, SCALE_COUNT } Scale;

typedef struct {
    uint64_t readings[SCALE_COUNT];
} Moment;

typedef struct {
    Scale scale;
    uint64_t reading;
    bool is_onward; /* it is of use only if the run can be followed on from there */
} Target;

static inline Moment moment_of(const Model *model) {
    bool is_in_step = model->phase != MODEL_AT_STEP && model->phase != MODEL_ENDED;
    uint64_t begun = model_collections_begun(model);
    return (Moment){{[SCALE_STEPS] = 2 * model->step + is_in_step,
                     [SCALE_COLLECTIONS] = 2 * begun - model_is_at(model, EVENT_GC_BEGIN),
                     [SCALE_OBJECTS] = 2 * (uint64_t)model->heap.next_object}};
}

static inline uint64_t moment_step(Moment moment) {
    return moment.readings[SCALE_STEPS] / 2;
}

static inline Target target_of_step(uint64_t step) {
    return (Target){SCALE_STEPS, 2 * MIN(step, UINT64_MAX / 2), false};
}

/* No step before this one can reach the target. */
static inline uint64_t target_earliest_step(Target target) {
    return target.scale == SCALE_STEPS ? target.reading / 2 : 0;
}

/* Its first step. */
static inline Target target_of_collection(uint32_t number) {
    return (Target){SCALE_COLLECTIONS, 2 * (uint64_t)number + 1, false};
}

/* A step soon after the one that allocates it. */
static inline Target target_of_object(ObjectId object) {
    return (Target){SCALE_OBJECTS, 2 * (uint64_t)object + 1, false};
}

static inline bool moment_reaches(Moment moment, Target target) {
    return moment.readings[target.scale] >= target.reading;
}

static inline bool moment_is_past(Moment moment, Target target) {
    return moment.readings[target.scale] > target.reading;
}

/* ---- History ---- */

typedef struct Chunk Chunk;
struct Chunk {
    Moment start;       /* the step that its first event follows */
    Snapshot *snapshot; /* of that step; the first of a stretch always has one */
    Bytes events;       /* the last chunk's are still in the encoder */
    uint32_t event_count;
    size_t weight; /* how much work they are to fold, counted in small events */
    Chunk *next;
};

typedef struct {
    Chunk *first, *last;
    Moment end; /* its last step, or the end of the run */
    bool has_ended;
    Encoder *encoder;
    Source *source; /* or NULL */
} Stretch;

/* Where a model stands in the history. The history empties it when it evicts that chunk. */
typedef struct {
    Stretch *stretch;
    Chunk *chunk;
    uint32_t events_read;
} Bookmark;

/* A snapshot within a chunk, shortly before the viewer's step. Going back from there undoes next to nothing,
 * whatever the chunk has done to the heap before. */
typedef struct {
    Bookmark place;
    Moment moment;
    Snapshot *snapshot; /* NULL if there is none */
} NearSnapshot;

typedef struct {
    size_t limit; /* 0 keeps nothing */
    size_t event_bytes, snapshot_bytes;
    GPtrArray *stretches;
    GPtrArray *bookmarks; /* the viewer's first; what lies near that is evicted last */
    NearSnapshot near;
} History;

History *history_new(size_t limit);

/* The models that have been in it must go first. */
void history_free(History *history);

size_t history_size(const History *history);

/* Whether the model is small enough to be kept. */
bool history_has_room_for(const History *history, const Model *model);

/* ---- Writing. The model has just come to a step or to the end. ---- */

/* Takes over the source. */
void history_begin_stretch(History *history, Bookmark *bookmark, Model *model, Source *source);

/* For a bookmark at the end of its stretch. The event has not been folded yet. */
void history_add_stride(Bookmark *bookmark, const Stride *stride); /* not at the first step of a chunk */
void history_add_event(Bookmark *bookmark, const Event *event);
void history_add_step(History *history, Bookmark *bookmark, const Model *model, bool ends_chunk);

/* For a bookmark at the start of a chunk. */
void history_add_snapshot(History *history, Bookmark *bookmark, Model *model);

/* For a bookmark at any step. It replaces the last one. */
void history_set_near_snapshot(History *history, Bookmark *bookmark, Model *model);

/* Takes the source off the bookmark's stretch, and empties the bookmark. */
Source *history_leave(History *history, Bookmark *bookmark);

/* Evicts the oldest stretches that no bookmark is in, until there are no more than so many. */
void history_keep_latest(History *history, uint32_t count);

/* Stops every source, and forgets that step and all later ones. */
void history_truncate(History *history, uint64_t step);

/* ---- Reading ---- */

static inline Bytes history_events(const Bookmark *bookmark) {
    return bookmark->chunk->next ? bookmark->chunk->events : encoder_bytes(bookmark->stretch->encoder);
}

/* For a bookmark that one of the functions below has given. */
static inline const Snapshot *history_snapshot_at(const History *history, Bookmark found) {
    return found.events_read ? history->near.snapshot : found.chunk->snapshot;
}

static inline uint64_t history_step_at(const History *history, Bookmark found) {
    return moment_step(found.events_read ? history->near.moment : found.chunk->start);
}

/* The last snapshot from which the target can be reached without a source. Empty if there is none. */
Bookmark history_find(const History *history, Target target);
Stretch *history_find_stretch(const History *history, Target target); /* only its stretch, which is quick */

/* The last snapshot of the stretch whose source is nearest before the target. Empty if there is none. */
Bookmark history_find_source(const History *history, Target target);
