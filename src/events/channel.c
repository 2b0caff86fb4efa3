/* In the ring, an event is a Header, its struct and its tail, each padded to 8 bytes. A Hop is itself. */
#include "events/channel.h"

#include "events/ring.h"
#include "platform/task.h"

#include <stdalign.h>
#include <stdatomic.h>

/* ---- Expanding hops into events ---- */

typedef struct {
    Stride stride;    /* its events are the latest of their kinds */
    uint64_t *values; /* that frame's tail */
    uint8_t *types;   /* a copy of that tail's end, which stays put as the operands come and go */
} HopExpander;

/* Of locals and of operands. Pages that are never touched take no memory. */
enum { MOST_SLOTS = 2 * (UINT16_MAX + 1) };

static void expander_init(HopExpander *expander) {
    *expander = (HopExpander){.stride.frame.type = EVENT_FRAME,
                              .stride.instruction.type = EVENT_INSTRUCTION,
                              .values = g_malloc_n(MOST_SLOTS, sizeof(uint64_t) + 1),
                              .types = g_malloc(MOST_SLOTS)};
    expander->stride.frame.tail.data = (const uint8_t *)expander->values;
}

static void expander_clear(HopExpander *expander) {
    g_free(expander->values);
    g_free(expander->types);
}

/* Must see each `frame` event. */
static void expander_note_frame(HopExpander *expander, const Event *frame) {
    size_t count = frame->frame.local_count + frame->frame.operand_count;
    expander->stride.frame.frame = frame->frame;
    memcpy(expander->values, frame->tail.data, count * sizeof(uint64_t));
    memcpy(expander->types, frame->tail.data + count * sizeof(uint64_t), count);
}

/* Makes these the stride. */
static void expander_apply(HopExpander *expander, const Hop *hops, uint32_t count) {
    uint64_t *values = expander->values;
    uint8_t *types = expander->types;
    for (const Hop *hop = hops; hop < hops + count; hop++) {
        size_t second_half = hop->slot + slot_type_is_wide(hop->type);
        values[second_half] = types[second_half] = SLOT_UNSET;
        values[hop->slot] = hop->value;
        types[hop->slot] = hop->type;
    }
    expander->stride.hops = hops;
    expander->stride.count = count;
    FrameEvent *frame = &expander->stride.frame.frame;
    frame->pc = hops[count - 1].pc;
    frame->operand_count = hops[count - 1].operand_count;
    size_t slot_count = frame->local_count + frame->operand_count;
    memcpy(values + slot_count, types, slot_count);
    expander->stride.frame.tail.size = slot_count * (sizeof(uint64_t) + 1);
    expander->stride.instruction.step.number += count;
}

/* ---- The channel ---- */

#define BATCH_SIZE (32 * KB)

/* The usual events have no bigger struct, and copying a fixed number of bytes takes no call. */
enum { SMALL_STRUCT = 32, CACHE_LINE = 128 };

typedef struct {
    uint8_t type; /* lies where a Hop has its tag */
    uint16_t tail_offset;
    uint32_t tail_size;
} Header;

typedef struct {
    uint8_t *bytes;
    size_t start, end, capacity;
} Buffer;

/* In place of an event's type: the VM waits here for the viewer's stops, or to hold it. */
enum { OFFER_TAG = HOP_TAG + 1, HOLD_TAG };

struct Channel {
    Ring *ring;
    Checkpointer *checkpointer;
    const ViewerProxy *proxy; /* with one, neither the ring nor the lock is used */
    void *proxy_context;
    /* A cache line that both threads wrote to would travel between their cores with every event. */
    alignas(CACHE_LINE) Buffer outgoing; /* the VM's */
    alignas(CACHE_LINE) Buffer incoming; /* the viewer's */
    HopExpander expander;
    bool is_instruction_due; /* the second of a hop's two events */
    /* It guards the commands below; the atomic ones can be glanced at without it. */
    alignas(CACHE_LINE) GMutex lock;
    GCond changed;
    bool is_gate_open;
    atomic_bool is_closed;
    atomic_int skip_state;
    SkipTarget skip_target;
    bool is_viewer_held;
    bool is_offer_open;
    SkipTarget taken_target; /* what the VM has offered to skip to */
    StopRequest *stops;      /* the answer */
};

Channel *channel_new(size_t ring_size) {
    Channel *channel = g_aligned_alloc0(1, sizeof(Channel), alignof(Channel));
    channel->ring = ring_new(ring_size);
    channel->outgoing = (Buffer){.bytes = g_malloc0(BATCH_SIZE + SMALL_STRUCT), .capacity = BATCH_SIZE};
    channel->incoming = (Buffer){.bytes = g_malloc0(BATCH_SIZE + SMALL_STRUCT), .capacity = BATCH_SIZE};
    expander_init(&channel->expander);
    g_mutex_init(&channel->lock);
    g_cond_init(&channel->changed);
    return channel;
}

void channel_free(Channel *channel) {
    ring_free(channel->ring);
    g_free(channel->outgoing.bytes);
    g_free(channel->incoming.bytes);
    expander_clear(&channel->expander);
    g_mutex_clear(&channel->lock);
    g_cond_clear(&channel->changed);
    g_aligned_free(channel);
}

static size_t encoded_size(Header header) {
    return header.tail_offset + align_up(header.tail_size, 8);
}

static void reserve(Buffer *buffer, size_t capacity) {
    if (capacity <= buffer->capacity) return;
    buffer->bytes = g_realloc(buffer->bytes, capacity + SMALL_STRUCT);
    buffer->capacity = capacity;
}

void channel_write(Channel *channel, Bytes events) {
    if (channel->proxy)
        channel->proxy->write(channel->proxy_context, events);
    else
        ring_write(channel->ring, events.data, events.size);
}

void channel_flush(Channel *channel) {
    channel_write(channel, (Bytes){channel->outgoing.bytes, channel->outgoing.end});
    channel->outgoing.end = 0;
    task_yield();
}

EventRoom channel_add(Channel *channel, EventType type, size_t struct_size, size_t tail_size) {
    Buffer *out = &channel->outgoing;
    Header header = {type, (uint16_t)(sizeof header + align_up(struct_size, 8)), (uint32_t)tail_size};
    size_t size = encoded_size(header);
    if (G_UNLIKELY(out->end + size > BATCH_SIZE)) {
        channel_flush(channel);
        reserve(out, size);
    }
    uint8_t *at = out->bytes + out->end;
    out->end += size;
    *(Header *)at = header;
    return (EventRoom){at + sizeof header, at + header.tail_offset};
}

Hop *channel_add_hop(Channel *channel) {
    Buffer *out = &channel->outgoing;
    if (G_UNLIKELY(out->end + sizeof(Hop) > BATCH_SIZE)) channel_flush(channel);
    Hop *hop = (Hop *)(out->bytes + out->end);
    out->end += sizeof(Hop);
    return hop;
}

void channel_send(Channel *channel, const Event *event) {
    size_t size = event_size(event->type);
    EventRoom room = channel_add(channel, event->type, size, event->tail.size);
    memcpy(room.fields, &event->step, size);
    if (event->tail.size) memcpy(room.tail, event->tail.data, event->tail.size);
}

/* Reads from the ring until `size` bytes are at hand. What came by the timeout is kept for the next try. */
static bool refill(Channel *channel, size_t size, int64_t timeout_microseconds) {
    Buffer *in = &channel->incoming;
    memmove(in->bytes, in->bytes + in->start, in->end - in->start);
    in->end -= in->start;
    in->start = 0;
    reserve(in, size);
    while (in->end < size) {
        size_t count =
            ring_read(channel->ring, in->bytes + in->end, in->capacity - in->end, timeout_microseconds);
        if (count == 0) return false;
        in->end += count;
    }
    return true;
}

static inline bool fill(Channel *channel, size_t size, int64_t timeout_microseconds) {
    return channel->incoming.end - channel->incoming.start >= size ||
           refill(channel, size, timeout_microseconds);
}

const Hop *channel_peek_hops(const Channel *channel, uint64_t *most) {
    const Buffer *in = &channel->incoming;
    const Hop *hops = (const Hop *)(in->bytes + in->start);
    *most = MIN(*most, (in->end - in->start) / sizeof(Hop));
    return !channel->is_instruction_due && *most && hops->tag == HOP_TAG ? hops : NULL;
}

const Stride *channel_receive_stride(Channel *channel, uint64_t most) {
    Buffer *in = &channel->incoming;
    const Hop *hops = channel_peek_hops(channel, &most);
    if (!hops) return NULL;
    uint32_t count = 1;
    while (count < most && hops[count].tag == HOP_TAG) count++;
    in->start += count * sizeof(Hop);
    expander_apply(&channel->expander, hops, count);
    return &channel->expander.stride;
}

static bool receive_hop(Channel *channel, Event *event, int64_t timeout_microseconds) {
    if (!fill(channel, sizeof(Hop), timeout_microseconds)) return false;
    event_copy(event, &channel_receive_stride(channel, 1)->frame);
    channel->is_instruction_due = true;
    return true;
}

/* By now the request may have been withdrawn, or be another, whose target the VM has not looked at. */
static void answer_offer(Channel *channel) {
    SkipTarget target = channel->skip_target;
    bool is_wanted = channel->skip_state == SKIP_REQUESTED && target.make_stops &&
                     target.step == channel->taken_target.step &&
                     target.collection == channel->taken_target.collection;
    StopRequest *stops = is_wanted ? target.make_stops(target.context) : NULL;
    g_mutex_lock(&channel->lock);
    if (is_wanted) channel->skip_state = stops ? SKIP_TAKEN : SKIP_NONE;
    channel->stops = stops;
    channel->is_offer_open = false;
    task_notify(&channel->changed);
    g_mutex_unlock(&channel->lock);
}

static void be_held(Channel *channel) {
    g_mutex_lock(&channel->lock);
    channel->is_viewer_held = true;
    task_notify(&channel->changed);
    while (channel->is_viewer_held) task_wait(&channel->changed, &channel->lock, NO_DEADLINE);
    g_mutex_unlock(&channel->lock);
}

bool channel_receive(Channel *channel, Event *event, int64_t timeout_microseconds) {
    if (channel->is_instruction_due) {
        event_copy(event, &channel->expander.stride.instruction);
        channel->is_instruction_due = false;
        return true;
    }
    Buffer *in = &channel->incoming;
    Header header;
    if (!fill(channel, sizeof header, timeout_microseconds)) return false;
    memcpy(&header, in->bytes + in->start, sizeof header);
    if (header.type == HOP_TAG) return receive_hop(channel, event, timeout_microseconds);
    if (header.type > HOP_TAG) {
        in->start += encoded_size(header);
        (header.type == OFFER_TAG ? answer_offer : be_held)(channel);
        return false;
    }
    if (!fill(channel, encoded_size(header), timeout_microseconds)) return false;
    const uint8_t *at = in->bytes + in->start;
    event->type = header.type;
    event->tail = (Bytes){at + header.tail_offset, header.tail_size};
    memcpy(&event->step, at + sizeof header, SMALL_STRUCT);
    if (header.tail_offset > sizeof header + SMALL_STRUCT)
        memcpy(&event->step, at + sizeof header, event_size(event->type));
    in->start += encoded_size(header);
    if (event->type == EVENT_FRAME) expander_note_frame(&channel->expander, event);
    if (event->type == EVENT_INSTRUCTION)
        channel->expander.stride.instruction.instruction = event->instruction;
    return true;
}

void channel_open_gate(Channel *channel) {
    g_mutex_lock(&channel->lock);
    channel->is_gate_open = true;
    task_notify(&channel->changed);
    g_mutex_unlock(&channel->lock);
}

void channel_await_gate(Channel *channel) {
    channel_flush(channel);
    if (channel->proxy) {
        channel->proxy->await_gate(channel->proxy_context);
        return;
    }
    g_mutex_lock(&channel->lock);
    while (!channel->is_gate_open && !channel->is_closed)
        task_wait(&channel->changed, &channel->lock, NO_DEADLINE);
    channel->is_gate_open = false;
    g_mutex_unlock(&channel->lock);
}

void channel_skip(Channel *channel, SkipTarget target) {
    g_mutex_lock(&channel->lock);
    channel->skip_target = target;
    channel->skip_state = SKIP_REQUESTED;
    g_mutex_unlock(&channel->lock);
}

bool channel_end_skip(Channel *channel) {
    g_mutex_lock(&channel->lock);
    bool was_taken = channel->skip_state == SKIP_TAKEN;
    channel->skip_state = SKIP_NONE;
    g_mutex_unlock(&channel->lock);
    return was_taken;
}

static StopRequest *await_stops(Channel *channel) {
    channel_add(channel, (EventType)OFFER_TAG, 0, 0);
    channel_flush(channel);
    g_mutex_lock(&channel->lock);
    while (channel->is_offer_open && !channel->is_closed)
        task_wait(&channel->changed, &channel->lock, NO_DEADLINE);
    StopRequest *stops = g_steal_pointer(&channel->stops);
    g_mutex_unlock(&channel->lock);
    return stops;
}

static bool can_take_skip(const Channel *channel, SkipTarget earliest) {
    const SkipTarget *target = &channel->skip_target;
    return channel->skip_state == SKIP_REQUESTED && target->step >= earliest.step &&
           target->collection >= earliest.collection &&
           (!target->object || target->object >= earliest.object);
}

bool channel_is_skip_requested(const Channel *channel) {
    return channel->skip_state == SKIP_REQUESTED && !channel->is_closed;
}

bool channel_take_skip(Channel *channel, SkipTarget earliest, SkipTarget *target, StopRequest **stops) {
    if (!channel_is_skip_requested(channel)) return false;
    if (channel->proxy) {
        if (!can_take_skip(channel, earliest)) return false;
        channel_flush(channel);
        return channel->proxy->take_skip(channel->proxy_context, earliest, target, stops);
    }
    g_mutex_lock(&channel->lock);
    bool is_taken = can_take_skip(channel, earliest);
    bool offers = channel->is_offer_open = is_taken && channel->skip_target.make_stops;
    if (is_taken) *target = channel->taken_target = channel->skip_target;
    if (is_taken && !offers) channel->skip_state = SKIP_TAKEN;
    g_mutex_unlock(&channel->lock);
    return offers ? (*stops = await_stops(channel)) != NULL : is_taken;
}

bool channel_is_skipping(Channel *channel) {
    return channel->skip_state == SKIP_TAKEN;
}

void channel_close(Channel *channel) {
    g_mutex_lock(&channel->lock);
    channel->is_closed = true;
    task_notify(&channel->changed);
    g_mutex_unlock(&channel->lock);
    ring_close(channel->ring);
}

bool channel_is_closed(Channel *channel) {
    return channel->is_closed;
}

void channel_return_stops(Channel *channel, StopRequest *stops) {
    if (channel->proxy) channel->proxy->return_stops(channel->proxy_context, stops);
}

/* ---- Checkpoints ---- */

void channel_set_checkpointer(Channel *channel, Checkpointer *checkpointer) {
    channel->checkpointer = checkpointer;
}

Checkpointer *channel_checkpointer(const Channel *channel) {
    return channel->checkpointer;
}

bool channel_hold_viewer(Channel *channel) {
    channel_add(channel, (EventType)HOLD_TAG, 0, 0);
    channel_flush(channel);
    g_mutex_lock(&channel->lock);
    while (!channel->is_viewer_held && !channel->is_closed)
        task_wait(&channel->changed, &channel->lock, NO_DEADLINE);
    bool is_held = channel->is_viewer_held;
    g_mutex_unlock(&channel->lock);
    return is_held;
}

void channel_release_viewer(Channel *channel) {
    g_mutex_lock(&channel->lock);
    channel->is_viewer_held = false;
    task_notify(&channel->changed);
    g_mutex_unlock(&channel->lock);
}

void channel_set_proxy(Channel *channel, const ViewerProxy *proxy, void *context) {
    channel->proxy = proxy;
    channel->proxy_context = context;
}

void channel_set_commands(Channel *channel, ViewerCommands commands) {
    channel->skip_state = commands.skip_state;
    channel->skip_target = commands.skip_target;
    channel->is_closed = commands.is_closed;
}

ViewerCommands channel_commands(Channel *channel) {
    g_mutex_lock(&channel->lock);
    ViewerCommands commands = {channel->skip_state, channel->skip_target, channel->is_closed};
    g_mutex_unlock(&channel->lock);
    return commands;
}
