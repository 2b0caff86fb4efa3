/* The state of a run, folded from its events and from nothing else. Everyone but model_fold only reads it.
 *
 * A pointer into the model is good until the next event is folded; an id is good for the whole run. All text
 * is valid UTF-8. Lookups give NULL for 0 and for an id that names nothing, such as a freed object's. */
#pragma once

#include "model/state/collecting.h"
#include "model/state/compiler.h"
#include "model/state/memory.h"
#include "model/state/threads.h"
#include "model/state/timeline.h"
#include "model/state/workers.h"

typedef enum {
    MODEL_STARTING, /* nothing has been described yet */
    MODEL_AT_STEP,  /* before `current` runs */
    MODEL_IN_STEP,  /* some effects of `current` are in, so the state is safe to read but may be incomplete */
    MODEL_AWAITING_INPUT,
    MODEL_SKIPPING, /* the VM runs untraced; only `step`, the console and the timeline keep up with it */
    MODEL_KEYFRAME, /* the state is being described afresh, and is not worth drawing yet */
    MODEL_ENDED,
} ModelPhase;

typedef struct Analysis Analysis;
typedef struct Sharing Sharing;
typedef struct Snapshot Snapshot;

typedef struct {
    ModelPhase phase;
    bool is_skipping;      /* which it may also be while it awaits input */
    uint64_t step;         /* the number of the current step; after the end, how many there were */
    uint64_t settled_from; /* see model_is_settled */
    uint64_t revision;     /* grows with every event, so an equal one means an equal model */
    Event current;         /* the latest step event, without its tail */
    char *stage_class;     /* the name of the class that the latest class_stage step is about */
    ObjectId born_old;     /* what the step before this one has allocated straight in Old, or 0 */
    EndEvent end;          /* in MODEL_ENDED */
    char *failure;         /* why the program could not start, or NULL */

    MarkLayout mark_layout;
    ModelMetaspace metaspace;
    ModelCompiler compiler;
    ModelHeap heap;
    GPtrArray *threads;   /* ModelThread by id, with gaps of NULL */
    GHashTable *monitors; /* see model_monitors_fold, and locks.h */
    Schedule schedule;
    Sharing *sharing; /* see sharing.h */
    ModelMemory memory;
    ModelCollection collecting;
    ModelWorkers workers;
    Console console;
    Timeline timeline;
    Analysis *analysis; /* what reachability.h has worked out so far */
    Snapshot *base;     /* the last one that it was saved as or restored from, or NULL */

    /* Only for a heap dump, whose objects are brought in when they are looked up; otherwise NULL. */
    const ModelObject *(*fetch)(void *context, ObjectId id);
    void *fetch_context;
} Model;

static inline bool model_is_dump(const Model *model) {
    return model->fetch;
}

const ModelLoader *model_loader(const Model *model, LoaderId id);
const ModelClass *model_class(const Model *model, ClassId id);
const ModelObject *model_object(const Model *model, ObjectId id);
const ModelThread *model_thread(const Model *model, ThreadId id);

/* Also for a thread that has ended, as long as the schedule remembers it. */
const char *model_name_of_thread(const Model *model, ThreadId id);

/* The first class of the program's that has a main method, or else its first of all. NULL if it has none. */
const ModelClass *model_main_class(const Model *model);

/* The thread of the current step. NULL before the first, and after the end unless a thread is still alive. */
const ModelThread *model_current_thread(const Model *model);

/* Its model_stepped_frame. May be NULL. */
const ModelFrame *model_current_frame(const Model *model);

/* Whether the model stands before a step of this type. */
static inline bool model_is_at(const Model *model, EventType type) {
    return model->phase == MODEL_AT_STEP && model->current.type == type;
}

/* The last step that has begun. While the VM skips, `step` is that of the next. */
static inline uint64_t model_last_step(const Model *model) {
    return model->step - (model->step > 0 && (model->is_skipping || model->phase == MODEL_KEYFRAME));
}

static inline uint32_t model_collections_begun(const Model *model) {
    return model->timeline.collection_count + model->collecting.is_active;
}

/* How many steps so far were not the collector's. Runs that differ only in their heaps agree on it. */
static inline uint64_t model_program_steps(const Model *model) {
    return (model->collecting.is_active ? model->collecting.first_step : model->step) -
           model->timeline.collector_steps;
}

/* A little of the model comes from watching the latest steps, which no keyframe can tell. Once it is settled,
 * that has been made up for, and the model is the same as if every step had been traced. */
static inline bool model_is_settled(const Model *model) {
    return model->phase == MODEL_ENDED ||
           (model->phase == MODEL_AT_STEP && model->step >= model->settled_from);
}

/* Whether the viewer may have this thread, which may be NULL, run instead of the current one. */
bool model_can_choose(const Model *model, const ModelThread *thread);

/* A *choice* is such a thread's id or, at a `read` step, the number of another value, counted from 1. */
bool model_offers_choice(const Model *model, uint32_t choice);

/* The first one after that which stands, in a ring; or 0. */
uint32_t model_next_choice(const Model *model);
