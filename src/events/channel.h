/* The one link between the VM's task and its viewer: events flow out through a ring, and a few commands
 * flow back. The VM waits for the viewer, and the viewer waits only as long as it chooses to. */
#pragma once

#include "events/hop.h"

typedef struct Channel Channel;

/* Any ring size works, even one smaller than an event. */
Channel *channel_new(size_t ring_size);
void channel_free(Channel *channel);

typedef struct StopRequest StopRequest; /* see debug/stop_request.h */

/* Where tracing is to be taken up again. The VM may do so a little earlier, but never later. */
typedef struct {
    uint64_t step;        /* before this step, */
    uint32_t collection;  /* or before this collection, whichever comes first; at the end in any case */
    ObjectId object;      /* if not 0, also within a turn after the program's object of this number is made */
    bool ends_at_failure; /* for a recording, which cannot be given stops */

    /* If set, the VM waits where the gap would open, and channel_receive calls this once all before that has
     * been received. It gives the VM a reference to what else to stop at; or NULL, and there is no gap. */
    StopRequest *(*make_stops)(void *context);
    void *context;
} SkipTarget;

#define SKIP_TO_END ((SkipTarget){.step = UINT64_MAX, .collection = UINT32_MAX})

/* ---- For the viewer ---- */

/* The next event, or false if none comes within the timeout. Its tail is valid until the next call. */
MUST_CHECK bool channel_receive(Channel *channel, Event *event, int64_t timeout_microseconds);

/* In place of their events, the hops that are next and at hand, but no more than `most`. NULL if none are. */
const Stride *channel_receive_stride(Channel *channel, uint64_t most);

/* The first of those, or NULL. `most` is lowered to how many can be at hand; other records may be among them.
 */
const Hop *channel_peek_hops(const Channel *channel, uint64_t *most);

/* Answers a `gate` event. */
void channel_open_gate(Channel *channel);

/* Lets the VM run at full speed, and say so with a `skipping` event, unless it is past the target already. It
 * may be asked before the VM starts.
 */
void channel_skip(Channel *channel, SkipTarget target);

/* Withdraws that request; call it once for each channel_skip, however the skip ended. True if the VM had
 * acted on it: the stream then has a gap, which a keyframe closes, and the viewer must not rest in it. */
bool channel_end_skip(Channel *channel);

/* Tells the VM to stop, and wakes it if it waits. */
void channel_close(Channel *channel);

/* ---- For the VM ---- */

/* Waits while the ring is full. Events are handed over in batches: flush before waiting for anything else. */
void channel_send(Channel *channel, const Event *event);
void channel_flush(Channel *channel);

/* Sends an event that the caller then fills in where it lies. Those of every step are worth that trouble. */
typedef struct {
    void *fields, *tail;
} EventRoom;

EventRoom channel_add(Channel *channel, EventType type, size_t struct_size, size_t tail_size);

/* The same for a hop, which goes on from the last `frame` and `instruction` events. */
Hop *channel_add_hop(Channel *channel);

/* Waits until the viewer has answered the `gate` event just sent, or has closed the channel. */
void channel_await_gate(Channel *channel);

/* A glance that spares most steps the call below. */
bool channel_is_skip_requested(const Channel *channel);

/* Takes on a request to skip, if there is one whose target lies at or beyond `earliest` in every respect. It
 * may have to wait for the viewer's stops. */
bool channel_take_skip(Channel *channel, SkipTarget earliest, SkipTarget *target, StopRequest **stops);

/* Whether the request that was taken on still stands. */
bool channel_is_skipping(Channel *channel);

bool channel_is_closed(Channel *channel);

/* The VM is through with the stops that it was given. Call it before the keyframe that closes the gap. */
void channel_return_stops(Channel *channel, StopRequest *stops);

/* ---- Checkpoints: see replay/source/relay.h ---- */

/* A VM that skips offers itself, just after a `skipping` event, once it has run so many instructions. */
typedef struct Checkpointer Checkpointer;
struct Checkpointer {
    uint64_t due_instruction;

    /* Returns false; and then true each time that the checkpoint is resumed, in a process of its own. The
     * skip and its stops then hold no longer, and other threads may have been chosen for later steps. */
    bool (*take)(Checkpointer *checkpointer, uint64_t instruction_count);
};

void channel_set_checkpointer(Channel *channel, Checkpointer *checkpointer);
Checkpointer *channel_checkpointer(const Channel *channel); /* may be NULL */

/* Waits until the viewer has received all so far, and keeps it within channel_receive until it is released.
 * What is the viewer's may be used meanwhile. False if it has gone. */
MUST_CHECK bool channel_hold_viewer(Channel *channel);
void channel_release_viewer(Channel *channel);

/* What a VM glances at. */
typedef struct {
    enum { SKIP_NONE, SKIP_REQUESTED, SKIP_TAKEN } skip_state;
    SkipTarget skip_target;
    bool is_closed;
} ViewerCommands;

/* In a copy of the process, this stands in for the viewer. It does the same to the channel that the viewer
 * reads, and keeps the copy's commands up with that one's. */
typedef struct {
    void (*write)(void *context, Bytes events);
    void (*await_gate)(void *context);
    bool (*take_skip)(void *context, SkipTarget earliest, SkipTarget *target, StopRequest **stops);
    void (*return_stops)(void *context, StopRequest *stops);
} ViewerProxy;

void channel_set_proxy(Channel *channel, const ViewerProxy *proxy, void *context);
void channel_set_commands(Channel *channel, ViewerCommands commands);

ViewerCommands channel_commands(Channel *channel);
void channel_write(Channel *channel, Bytes events); /* as a proxy was given them */
