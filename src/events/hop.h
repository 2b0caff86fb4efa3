/* Most instructions change one slot of their frame at most. For those, the ring carries one small record in
 * place of two events: a Hop stands for the `frame` event that follows the instruction, and for the next
 * `instruction` event. The channel spells them out again, so only those in a hurry need know of hops. */
#pragma once

#include "classfile/descriptor.h"
#include "events/events.h"

enum { HOP_TAG = EVENT_TYPE_LIMIT };

typedef struct {
    uint8_t tag;  /* HOP_TAG, where an event has its type */
    uint8_t type; /* the SlotType of `value`; a wide one also unsets the next slot */
    uint16_t pc, operand_count;
    uint16_t slot; /* if none has changed, the one above the top operand */
    uint64_t value;
} Hop;

/* Hops in a row, and the two events that the last of them stands for. */
typedef struct {
    const Hop *hops;
    uint32_t count;
    Event frame, instruction;
} Stride;

/* An Event has room for the largest, which the two that make up most steps are far from. */
static inline void event_copy(Event *copy, const Event *event) {
    copy->type = event->type;
    copy->tail = event->tail;
    if (event->type == EVENT_INSTRUCTION)
        copy->instruction = event->instruction;
    else if (event->type == EVENT_FRAME)
        copy->frame = event->frame;
    else
        memcpy(&copy->step, &event->step, event_size(event->type));
}
