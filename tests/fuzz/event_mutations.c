/* Decodes a run of events, changes a few, asks for a look soon after, and encodes the run again. */
#include "base/arena.h"
#include "classfile/descriptor.h"
#include "events/codec.h"
#include "events/codec/fields.h"
#include "fuzz/fuzz.h"

enum { MOST_CHANGES = 40, MOST_SLOTS = 300, TAIL_GROWTH = 64, SLOT_SIZE = sizeof(uint64_t) + 1 };

typedef struct {
    GRand *random;
    GArray *events;
    Arena arena; /* holds their tails */
} Mutation;

static uint32_t below(const Mutation *mutation, size_t limit) {
    return (uint32_t)g_rand_int_range(mutation->random, 0, (int32_t)limit);
}

static Event *event_at(const Mutation *mutation, size_t index) {
    return &g_array_index(mutation->events, Event, index);
}

/* The first of that type from a random place on; or, if there is none, any event. */
static uint32_t pick_of_type(const Mutation *mutation, EventType type) {
    uint32_t count = mutation->events->len, start = below(mutation, count);
    for (uint32_t i = 0; i < count; i++) {
        if (event_at(mutation, (start + i) % count)->type == type) return (start + i) % count;
    }
    return start;
}

static ObjectId pick_object(const Mutation *mutation) {
    const Event *event = event_at(mutation, pick_of_type(mutation, EVENT_ALLOCATE));
    return event->type == EVENT_ALLOCATE ? event->allocate.id : 0;
}

static uint64_t pick_number(const Mutation *mutation, uint64_t old, uint64_t other) {
    switch (below(mutation, 7)) {
    case 0: return 0;
    case 1: return old + below(mutation, 9) - 4;
    case 2: return below(mutation, 16);
    case 3: return (UINT64_C(1) << below(mutation, 41)) - below(mutation, 2);
    case 4: return pick_object(mutation);
    case 5: return -(uint64_t)below(mutation, 3);
    default: return other;
    }
}

/* Gives the event a tail of its own, which starts as the old one does. */
static uint8_t *resize_tail(Mutation *mutation, Event *event, size_t size) {
    uint8_t *tail = arena_alloc(&mutation->arena, size);
    if (event->tail.size) memcpy(tail, event->tail.data, MIN(size, event->tail.size));
    event->tail = (Bytes){tail, size};
    return tail;
}

/* The encoder takes only frames whose tail fits their counts. */
static void mend_frame(Mutation *mutation, Event *event) {
    event->frame.local_count %= MOST_SLOTS;
    event->frame.operand_count %= MOST_SLOTS;
    size_t count = event->frame.local_count + event->frame.operand_count;
    uint8_t *types = resize_tail(mutation, event, count * SLOT_SIZE) + count * sizeof(uint64_t);
    for (size_t i = 0; i < count; i++) types[i] %= SLOT_RETURN_ADDRESS + 1;
}

/* ---- Changes to one event ---- */

static void read_fields(const Event *event, uint64_t values[MOST_FIELDS]) {
    fields_subtract(event, &(Event){.type = event->type}, values);
}

static void change_field(Mutation *mutation, Event *event) {
    uint64_t values[MOST_FIELDS] = {0}, others[MOST_FIELDS] = {0};
    read_fields(event, values);
    read_fields(event_at(mutation, pick_of_type(mutation, event->type)), others);
    uint32_t field = below(mutation, fields_count(event->type));
    values[field] = pick_number(mutation, values[field], others[field]);
    Event changed = {.type = event->type, .tail = event->tail};
    if (fields_add(&changed, values)) *event = changed;
}

static void change_word(Mutation *mutation, Event *event) {
    size_t count = event->tail.size / sizeof(uint32_t);
    if (count == 0) return;
    uint32_t *word = (uint32_t *)resize_tail(mutation, event, event->tail.size) + below(mutation, count);
    *word = (uint32_t)pick_number(mutation, *word, pick_object(mutation));
}

static void change_bytes(Mutation *mutation, Event *event) {
    size_t size = event->tail.size, room = size + (size && below(mutation, 2) ? 0 : TAIL_GROWTH);
    event->tail.size = LLVMFuzzerMutate(resize_tail(mutation, event, room), size, room);
}

static void change_type(Mutation *mutation, Event *event) {
    uint64_t values[MOST_FIELDS] = {0};
    read_fields(event, values);
    Event changed = {.type = below(mutation, EVENT_TYPE_LIMIT), .tail = event->tail};
    if (fields_count(changed.type) && fields_add(&changed, values)) *event = changed;
}

/* ---- Changes to the run ---- */

/* Gives the place of the change. */
static uint32_t change_run(Mutation *mutation) {
    static void (*const changes[])(Mutation *, Event *) = {change_field, change_field, change_field,
                                                           change_word,  change_bytes, change_type};
    GArray *events = mutation->events;
    uint32_t index = pick_of_type(mutation, below(mutation, EVENT_TYPE_LIMIT)), way = below(mutation, 24);
    if (way == 0) {
        uint32_t count = below(mutation, 2) ? 1 : below(mutation, 40);
        g_array_remove_range(events, index, MIN(count, events->len - 1 - index));
        return index;
    }
    Event event = *event_at(mutation, index);
    if (way > 1) changes[below(mutation, G_N_ELEMENTS(changes))](mutation, &event);
    if (event.type == EVENT_FRAME) mend_frame(mutation, &event);
    if (way > 5) {
        g_array_insert_vals(events, index, (Event[]){event, {.type = EVENT_INPUT}}, 2); /* see events.c */
    } else {
        index = below(mutation, 2) ? below(mutation, events->len) : index + 1;
        g_array_insert_val(events, index, event);
    }
    return index;
}

/* Mostly at one of the next steps, and sometimes right in the middle of one. */
static void ask_for_look(Mutation *mutation, uint32_t index) {
    uint32_t steps = below(mutation, 2) ? 1 : below(mutation, 2) ? below(mutation, 3) : below(mutation, 100);
    for (; index < mutation->events->len && steps > 0; index++)
        steps -= event_is_step(event_at(mutation, index)->type);
    Event gate = {EVENT_GATE, .gate = {g_rand_int(mutation->random)}};
    g_array_insert_val(mutation->events, MIN(index + below(mutation, 8) / 7, mutation->events->len), gate);
}

static void read_events(Mutation *mutation, Bytes bytes) {
    g_autoptr(Decoder) decoder = decoder_new();
    for (Event event; decoder_next(decoder, bytes, &event) == DECODED_EVENT;) {
        if (event.type == EVENT_GATE && below(mutation, 2)) continue;
        resize_tail(mutation, &event, event.tail.size);
        g_array_append_val(mutation->events, event);
    }
}

size_t mutate_events(uint8_t *data, size_t size, size_t room, unsigned seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GArray) events = g_array_new(false, false, sizeof(Event));
    Mutation mutation = {.random = random, .events = events};
    read_events(&mutation, (Bytes){data, size});
    g_autoptr(Encoder) encoder = encoder_new();
    if (events->len && below(&mutation, 50)) {
        uint32_t last = 0;
        for (uint32_t count = 1 + below(&mutation, MOST_CHANGES); count > 0; count--)
            last = change_run(&mutation);
        ask_for_look(&mutation, last);
        ask_for_look(&mutation, pick_of_type(&mutation, below(&mutation, EVENT_KEYFRAME / 2)));
        for (uint32_t i = 0; i < events->len; i++) encoder_add(encoder, event_at(&mutation, i));
    }
    arena_clear(&mutation.arena);
    Bytes bytes = encoder_bytes(encoder);
    if (bytes.size == 0 || bytes.size > room)
        return LLVMFuzzerMutate(data, size, room); /* tries the decoder */
    memcpy(data, bytes.data, bytes.size);
    return bytes.size;
}
