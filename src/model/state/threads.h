/* Threads and their stacks of frames. */
#pragma once

#include "classfile/bytecode.h"
#include "model/state/metaspace.h"

typedef struct {
    const ModelMethod *method;
    uint32_t depth; /* from 0 at the bottom of the stack */
    uint16_t pc;    /* of the instruction that is next, or that waits for a call; meaningless in a native */
    uint16_t local_count, operand_count; /* in slots, so a long or a double counts twice */
    bool is_stepped;                     /* false for the library's frames, which are shown folded */
    uint64_t *slots;                     /* as in FrameEvent; read them with values.h */
    size_t slot_capacity;
} ModelFrame;

typedef struct {
    ThreadId id;
    ObjectId object;
    char *name;
    ThreadState state;
    Awaited awaited;
    bool is_daemon, is_system;
    uint32_t depth;     /* how many frames it has */
    ModelFrame *frames; /* from the bottom */
    uint32_t frame_capacity;
    GArray *held; /* the ObjectIds that the VM holds for it */
} ModelThread;

/* The thread of that id, which is made if there is none yet. */
ModelThread *model_thread_for(GPtrArray *threads, ThreadId id);
void model_thread_free(void *item);

/* These make room for so many frames, and for so many bytes of slots. */
void model_thread_reserve(ModelThread *thread, uint32_t depth);
void model_frame_reserve(ModelFrame *frame, size_t size);

void model_threads_fold(GPtrArray *threads, const ModelMetaspace *metaspace, const Event *event);

/* `monitors` holds the MonitorEvents of those that have an owner, by ObjectId. */
void model_monitors_fold(GHashTable *monitors, const MonitorEvent *event);

/* Whether it is alive, and not one of the JDK's own. `thread` may be NULL. */
static inline bool model_thread_is_listed(const ModelThread *thread) {
    return thread && !thread->is_system && thread->state != THREAD_TERMINATED;
}

/* NULL if the stack is empty. */
static inline const ModelFrame *model_top_frame(const ModelThread *thread) {
    return thread->depth ? &thread->frames[thread->depth - 1] : NULL;
}

static inline bool model_frame_is_native(const ModelFrame *frame) {
    return frame->method->access & ACC_NATIVE;
}

/* `slot` counts the locals first, then the operands. */
static inline SlotType model_slot_type(const ModelFrame *frame, uint32_t slot) {
    return ((const uint8_t *)(frame->slots + frame->local_count + frame->operand_count))[slot];
}

/* The highest frame that is stepped: the one whose source and bytecode are of interest. May be NULL. */
const ModelFrame *model_stepped_frame(const ModelThread *thread);

/* The one at the frame's pc. Its code must be known. */
Bytecode model_frame_instruction(const ModelFrame *frame);

/* The source line of the frame's pc, or -1 if that is not known. */
int model_frame_line(const ModelFrame *frame);

/* A run of library frames is shown as one, named after its lowest. This is the lowest frame of the run that
 * holds `frame`; a stepped frame is a run of its own. */
const ModelFrame *model_folded_base(const ModelThread *thread, const ModelFrame *frame);

/* The pc at which a frame goes on when the call that it waits for returns, or -1 if its code is not known. */
int model_frame_resume_pc(const ModelFrame *frame);

/* ---- The schedule ---- */

/* Which thread has run when, and what the others did meanwhile. Only the latest time slices are kept, so its
 * memory is bounded. It keeps up while the VM runs untraced. */

enum { SCHEDULE_SLICE_LIMIT = 128 };

/* What a thread does while it does not run. */
typedef enum { ACTIVITY_READY, ACTIVITY_BLOCKED, ACTIVITY_WAITING, ACTIVITY_ENDED } Activity;

typedef struct {
    uint64_t step;
    Activity activity;
} ActivityChange;

typedef struct {
    ThreadId thread;
    char *name;      /* NULL until it has had a turn */
    GArray *changes; /* of ActivityChange, in order */
} Lane;

/* A turn in which a thread has taken steps. */
typedef struct {
    ThreadId thread;
    uint64_t start, end; /* the last slice has no end yet, and no reason */
    TurnReason reason;   /* why it has ended */
} Slice;

typedef struct {
    GArray *slices;       /* the latest ones, in order; the last is the running one, and may be empty */
    uint64_t slice_count; /* of all so far */
    uint64_t turn_count;
    GHashTable *lanes; /* Lane by ThreadId, for the threads that are alive or have one of the slices */
    bool is_system_running;
    bool has_company; /* the program has started a thread */

    /* The last of the program's threads to have stopped, at `end`. It may have taken no step. */
    Slice handover;
} Schedule;

void schedule_init(Schedule *schedule);
void schedule_clear(Schedule *schedule);
void schedule_fold_turn(Schedule *schedule, const TurnEvent *turn, const char *name);
void schedule_fold_wait(Schedule *schedule, const WaitEvent *wait);

/* A lane is made the first time that it is asked for, with its thread ready from `step` on. */
Lane *schedule_lane_for(Schedule *schedule, ThreadId thread, uint64_t step);

Activity activity_of(AwaitedKind kind);

static inline Slice *schedule_slice(const Schedule *schedule, size_t index) {
    return &g_array_index(schedule->slices, Slice, index);
}

static inline Lane *schedule_lane(const Schedule *schedule, ThreadId thread) {
    return g_hash_table_lookup(schedule->lanes, GUINT_TO_POINTER(thread));
}

static inline ActivityChange *lane_change(const Lane *lane, size_t index) {
    return &g_array_index(lane->changes, ActivityChange, index);
}
