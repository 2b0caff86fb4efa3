/* What a viewer asks the VM to stop at while it skips, as a debugger would. The VM may stop too early, since
 * the viewer judges that step by itself, but never too late.
 *
 * The viewer makes it at the very step where the gap opens, and leaves it alone until the gap has closed. */
#pragma once

#include "debug/hit_counter.h"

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

typedef struct StopRequest {
    GPtrArray *counters; /* of HitCounter: before the wanted hit of any */
    GArray *watchpoints; /* before an instruction that writes one, or at the step after any other write */
    FrameWatch frame;    /* at its next step, or at its last one */

    /* The VM's answers. */
    bool has_seen_write;
    bool needs_no_lead_in; /* the step before the stop has done nothing that a keyframe leaves out */
} StopRequest;

StopRequest *stop_request_new(void);
StopRequest *stop_request_ref(StopRequest *request);
void stop_request_unref(StopRequest *request);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(StopRequest, stop_request_unref)
