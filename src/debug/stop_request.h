/* What a viewer asks the VM to stop at while it skips, as a debugger would. The VM may stop too early, since
 * the viewer judges that step by itself, but never too late.
 *
 * The viewer makes it at the very step where the gap opens, and leaves it alone until the gap has closed. */
#pragma once

#include "compiler/provenance.h"
#include "debug/break_filter.h"
#include "events/events.h"

struct Message; /* see base/remote.h */

/* ---- Counting hits ---- */

/* Counts how often a run comes to a location in its code, such as a line. The viewer counts the steps that it
 * sees and the VM those that it skips, with the same counter, so both find the same step.
 *
 * Whether an instruction is a hit may depend on the one before it: a line is reached by a jump back within
 * it, but not by running on. A method's *plan* says what each instruction usually counts for, and lists the
 * few edges of the flow graph that count otherwise. Only the instructions that it marks need be reported. */

/* A method as its class file has it. All is NULL if the viewer is not given that file. */
typedef struct {
    MethodId id;
    const char *class_name; /* as Class.getName() gives it */
    const ClassFile *file;
    const Member *member;
} SourceMethod;

/* What a frame runs. */
typedef struct {
    MethodId id;
    const Code *code;
    const Provenance *provenance; /* NULL unless it is optimised */
    const SourceMethod *scopes;   /* the method itself, and those that are inlined in it */
} FrameCode;

typedef struct {
    /* Whether coming to `pc` from `previous` is a hit. It is asked on either thread. */
    bool (*is_hit)(const void *data, const SourceMethod *method, int32_t previous, uint32_t pc);
    bool ignores_path; /* it never looks at `previous` */
    void *data;
    GDestroyNotify free_data;
    void *(*copy_data)(struct Message *message, void *data); /* writes it; or given NULL, reads a new one */
} CodeLocation;

typedef struct {
    MethodId from_method; /* the plan's own, or the one whose frame it replaces */
    uint16_t from, to, hits;
} PlanEdge;

typedef struct {
    uint16_t hits;  /* more than 1 only for calls that the optimiser has left nothing of */
    bool is_marked; /* it has to be reported */
    bool is_noted;  /* one of the plan's edges starts here */
} PlanEntry;

typedef struct {
    PlanEntry *entries; /* by pc; NULL if none is marked */
    GArray *edges;      /* NULL if there are none */
} HitPlan;

/* An instruction that a frame is about to run. */
typedef struct {
    ThreadId thread;
    uint32_t depth; /* from 0 */
    MethodId method;
    uint16_t pc;
} CodePosition;

typedef struct {
    CodeLocation location;
    uint64_t count, wanted;
    GPtrArray *plans; /* by MethodId */
    GPtrArray
        *notes; /* by ThreadId, a GArray by depth of each frame's latest instruction, if that is noted */
} HitCounter;

/* It is shared by counting references, but only one thread may use it at a time. */
HitCounter *hit_counter_new(CodeLocation location, uint64_t wanted);
HitCounter *hit_counter_ref(HitCounter *counter);
void hit_counter_unref(void *counter);

/* NULL until the method has been planned. */
static inline const HitPlan *hit_counter_find_plan(const HitCounter *counter, MethodId method) {
    return method < counter->plans->len ? counter->plans->pdata[method] : NULL;
}

const HitPlan *hit_counter_plan(HitCounter *counter, const FrameCode *method);

static inline bool hit_plan_marks(const HitPlan *plan, uint32_t pc) {
    return plan->entries && plan->entries[pc].is_marked;
}

/* ---- For an instruction of a method that has been planned. These run in the VM's hottest loops. ---- */

typedef struct {
    MethodId method; /* 0 for no note */
    uint16_t pc;
} FrameNote;

FrameNote *hit_counter_add_note(HitCounter *counter, ThreadId thread, uint32_t depth);

static ALWAYS_INLINE FrameNote *hit_counter_note(HitCounter *counter, CodePosition at) {
    GArray *notes = at.thread < counter->notes->len ? counter->notes->pdata[at.thread] : NULL;
    return G_LIKELY(notes && at.depth < notes->len) ? &g_array_index(notes, FrameNote, at.depth)
                                                    : hit_counter_add_note(counter, at.thread, at.depth);
}

/* Whether the instruction brings the wanted hit. If it does not, and `counts` is set, it is counted. */
static ALWAYS_INLINE bool hit_counter_stops(HitCounter *counter, CodePosition at, bool counts) {
    const HitPlan *plan = counter->plans->pdata[at.method];
    if (!hit_plan_marks(plan, at.pc)) return false;
    PlanEntry entry = plan->entries[at.pc];
    FrameNote *note = plan->edges ? hit_counter_note(counter, at) : NULL;
    for (guint i = 0; note && note->method && i < plan->edges->len; i++) {
        PlanEdge edge = g_array_index(plan->edges, PlanEdge, i);
        if (edge.to == at.pc && edge.from == note->pc && edge.from_method == note->method)
            entry.hits = edge.hits;
    }
    if (counter->count + entry.hits >= counter->wanted) return true;
    if (!counts) return false;
    counter->count += entry.hits;
    if (note) *note = (FrameNote){entry.is_noted ? at.method : 0, at.pc};
    return false;
}

/* ---- Requests ---- */

/* A field, a static field or an array's element. */
typedef struct {
    ObjectId object;  /* 0 for a static field, */
    ClassId class_id; /* which has this instead */
    uint32_t index;   /* of the element, or the field's offset */
    char *field;      /* its name; NULL for an element */
} Watchpoint;

typedef struct {
    enum { FRAME_IGNORED, FRAME_RESUMES, FRAME_EXITS } event;
    ThreadId thread;
    uint32_t depth; /* from 0 */
} FrameWatch;

#define NO_STEP UINT64_MAX

/* A breakpoint on a line or an instruction. */
typedef struct {
    HitCounter *places;  /* only for its plans */
    BreakFilter *filter; /* or NULL */
    bool counts;         /* it stops at the filter's wanted hit only, and not at each */
    uint64_t hits;       /* so far, if it counts */
    uint64_t due_step;   /* of the wanted hit, once a survey has found that; or NO_STEP */
    bool is_hit;         /* by the instruction that was asked about last */
    ThreadId thread;     /* if not 0, it holds only for that thread's frames */
    uint32_t depth;      /* at this depth */
} CodeStop;

/* It stops before the wanted one of the exceptions that are at least that grave. It is shared as a HitCounter
 * is, with g_atomic_rc_box. */
typedef struct {
    ThrowKind least;
    uint64_t count, wanted;
} ThrowCounter;

ThrowCounter *throw_counter_new(ThrowKind least, uint64_t wanted);

/* Whether the step brings the wanted exception. If it does not, and `counts` is set, it is counted. */
static inline bool throw_counter_stops(ThrowCounter *counter, const Event *step, bool counts) {
    if (step->type != EVENT_UNWIND || step->unwind.kind < counter->least) return false;
    if (counter->count + 1 >= counter->wanted) return true;
    counter->count += counts;
    return false;
}

#define STEP_BIT(type) (UINT32_C(1) << (type))

typedef struct StopRequest {
    GArray *breakpoints; /* of CodeStop */
    GPtrArray *throw_counters;
    GPtrArray *counters; /* of HitCounter: before the wanted hit of any */
    GArray *watchpoints; /* before an instruction that writes one, or at the step after any other write */
    FrameWatch frame;    /* at its next step, or at its last one */
    ThreadId thread;     /* if not 0, as soon as it runs; a survey notes when it last stops running */
    uint32_t
        step_types; /* before any such step outside a pause. Instructions and calls cannot be among them. */
    uint64_t last_step; /* at which it stops in any case; or NO_STEP */
    bool is_survey;     /* it notes the step in place of stopping at a breakpoint or a watchpoint */

    /* The VM's answers. */
    uint64_t latest_stop; /* that a survey has noted; or NO_STEP */
    bool is_noted;        /* and its instruction has yet to run */
    bool has_seen_write;
    bool needs_no_lead_in; /* the step before the stop has done nothing that a keyframe leaves out */
} StopRequest;

StopRequest *stop_request_new(void);
StopRequest *stop_request_ref(StopRequest *request);
void stop_request_unref(StopRequest *request);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(StopRequest, stop_request_unref)

/* For a VM in another process, which gets a request of its own and hands back what it has counted. The first
 * writes a request; or given NULL, reads a new one. The second copies only what a VM changes. */
StopRequest *stop_request_copy(struct Message *message, StopRequest *request);
void stop_request_copy_progress(struct Message *message, StopRequest *request);

static inline CodeStop *stop_request_breakpoint(const StopRequest *request, guint index) {
    return &g_array_index(request->breakpoints, CodeStop, index);
}
