/* The state of a run, folded from its events and from nothing else. Everyone but model_fold only reads it.
 *
 * A pointer into the model is good until the next event is folded; an id is good for the whole run. All text
 * is valid UTF-8. Lookups give NULL for 0 and for an id that names nothing, such as that of a freed object.
 */
#pragma once

#include "events/hop.h"
#include "model/collecting.h"
#include "model/compiler.h"
#include "model/console.h"
#include "model/heap.h"
#include "model/metaspace.h"
#include "model/schedule.h"
#include "model/threads.h"
#include "model/timeline.h"

typedef enum {
    PHASE_STARTING, /* nothing has been described yet */
    PHASE_AT_STEP,  /* before `current` runs */
    PHASE_IN_STEP,  /* some effects of `current` are in, so the state is safe to read but may be incomplete */
    PHASE_AWAITING_INPUT,
    PHASE_SKIPPING, /* the VM runs untraced; only `step`, the console and the timeline keep up with it */
    PHASE_KEYFRAME, /* the state is being described afresh, and is not worth drawing yet */
    PHASE_ENDED,
} Phase;

typedef struct Analysis Analysis;
typedef struct Sharing Sharing;
typedef struct Snapshot Snapshot;

typedef struct {
    Phase phase;
    bool is_skipping;      /* which it may also be while it awaits input */
    uint64_t step;         /* the number of the current step; after the end, how many there were */
    uint64_t settled_from; /* see model_is_settled */
    uint64_t revision;     /* grows with every event, so an equal one means an equal model */
    Event current;         /* the latest step event, without its tail */
    char *stage_class;     /* the name of the class that the latest class_stage step is about */
    ObjectId born_old;     /* what the step before this one has allocated straight in Old, or 0 */
    EndEvent end;          /* in PHASE_ENDED */
    char *failure;         /* why the program could not start, or NULL */

    MarkLayout mark_layout;
    ModelMetaspace metaspace;
    ModelCompiler compiler;
    ModelHeap heap;
    GPtrArray *threads;   /* ModelThread by id, with gaps of NULL */
    GHashTable *monitors; /* see model_monitors_fold, and locks.h */
    Schedule schedule;
    Sharing *sharing; /* see sharing.h */
    ModelCollection collecting;
    Console console;
    Timeline timeline;
    Analysis *analysis; /* what reachability.h has worked out so far */
    Snapshot *base;     /* the last one that it was saved as or restored from, or NULL */
} Model;

Model *model_new(void);
void model_free(Model *model);
void model_fold(Model *model, const Event *event);

/* Has the effect of folding the events of each hop. With several threads, each step must be watched singly.
 */
void model_fold_stride(Model *model, const Stride *stride);
static inline bool model_can_stride(const Model *model) {
    return !model->schedule.has_company;
}

/* Exchanges all that they hold. */
void model_swap(Model *model, Model *other);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_free)

const ModelLoader *model_loader(const Model *model, LoaderId id);
const ModelClass *model_class(const Model *model, ClassId id);
const ModelObject *model_object(const Model *model, ObjectId id);
const ModelThread *model_thread(const Model *model, ThreadId id);

/* Also for a thread that has ended, as long as the schedule remembers it. */
const char *model_name_of_thread(const Model *model, ThreadId id);

/* The thread of the current step. NULL before the first, and after the end unless some thread is still alive.
 */
const ModelThread *model_current_thread(const Model *model);

/* Its model_stepped_frame. May be NULL. */
const ModelFrame *model_current_frame(const Model *model);

/* Whether the model stands before a step of this type. */
static inline bool model_is_at(const Model *model, EventType type) {
    return model->phase == PHASE_AT_STEP && model->current.type == type;
}

/* The last step that has begun. While the VM skips, `step` is that of the next. */
static inline uint64_t model_last_step(const Model *model) {
    return model->step - (model->step > 0 && (model->is_skipping || model->phase == PHASE_KEYFRAME));
}

/* How many steps so far were not the collector's. Runs that differ only in their heaps agree on it. */
static inline uint64_t model_program_steps(const Model *model) {
    return (model->collecting.is_active ? model->collecting.first_step : model->step) -
           model->timeline.collector_steps;
}

/* A little of the model comes from watching the latest steps, which no keyframe can tell. Once it is settled,
 * that has been made up for, and the model is the same as if every step had been traced. */
static inline bool model_is_settled(const Model *model) {
    return model->phase == PHASE_ENDED ||
           (model->phase == PHASE_AT_STEP && model->step >= model->settled_from);
}

/* The last step at which a keyframe leaves time to settle by `step`. */
uint64_t model_last_keyframe_for(uint64_t step);

/* Whether the viewer may have this thread, which may be NULL, run instead of the current one. */
bool model_can_choose(const Model *model, const ModelThread *thread);

/* The first such thread after the current one, in a ring; or 0. */
ThreadId model_next_choice(const Model *model);
