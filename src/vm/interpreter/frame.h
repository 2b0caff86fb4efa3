/* A frame lies on its thread's stack as HotSpot's does, and is as big, so that -Xss allows as many:
 *
 *     ... caller's operands | local slots | Frame, padded to 88 bytes | operands ...
 *
 * The arguments are not copied. The caller's top operands simply become the callee's first local slots. */
#pragma once

#include "vm/interpreter/instruction.h"
#include "vm/threads/thread.h"

/* What leaving a frame takes. */
typedef enum {
    EXIT_PLAIN,  /* nothing but a pop */
    EXIT_ACROSS, /* and counting the instructions, as its caller may be in another mode */
    EXIT_LOCKED, /* and unlocking what a synchronized method has locked */
    EXIT_SLOW,   /* frame_leave */
} Exit;

struct Frame {
    Frame *caller;
    Method *method;
    Instruction *ip; /* the instruction that runs, or that waits for a call; NULL in a native */
    Slot *locals;
    Slot *top; /* just above the top operand */
    Frame *next_locking;
    Method *callee; /* of a call that is on its way to the slow path */
    Ref lock;       /* what a synchronized method has locked */
    uint32_t depth; /* 1 for the lowest */
    SiteIndex site; /* unless it is stepped: the call that the highest stepped frame waits for */
    uint8_t mode;   /* a Mode, which the VM may change for a while: see BEGIN_MODE */
    bool is_stepped;
    bool is_entry;      /* called from C, which is where it returns to */
    uint8_t exit;       /* an Exit */
    bool is_described;  /* the viewer knows it as it is, waiting for the frame above */
    bool is_counted;    /* and so does a collector that counts references */
    bool has_had_point; /* see schedule/operations.c */
};

enum { FRAME_SLOTS = 11 };
static_assert(sizeof(Frame) <= FRAME_SLOTS * sizeof(Slot), "a frame's fixed part fits in HotSpot's 88 bytes");

/* Tells what jsr pushes from any int or reference. The low bits are the pc to return to. */
#define RETURN_ADDRESS_TAG (UINT64_C(0x6A737221) << 32)

static inline Slot *frame_operands(const Frame *frame) {
    return (Slot *)frame + FRAME_SLOTS;
}

static inline SlotOffset local_place(const Method *method, uint32_t index) {
    return ((SlotOffset)index - method->local_count) * (SlotOffset)sizeof(Slot);
}

static inline SlotOffset operand_place(uint32_t index) {
    return (SlotOffset)((FRAME_SLOTS + index) * sizeof(Slot));
}

static inline uint32_t operand_index(SlotOffset place) {
    return (uint32_t)place / sizeof(Slot) - FRAME_SLOTS;
}

/* Counts the locals first, then the operands. */
static inline uint32_t place_index(const Method *method, SlotOffset place) {
    return method->local_count +
           (place < 0 ? (uint32_t)(place / (SlotOffset)sizeof(Slot)) : operand_index(place));
}

static ALWAYS_INLINE Slot *frame_place(const Frame *frame, SlotOffset place) {
    return (Slot *)((char *)frame + place);
}

static inline bool frame_fits(const Thread *thread, const Method *method, const Slot *arguments) {
    return arguments + method->local_count + FRAME_SLOTS + method->max_stack <= thread->stack_limit;
}

static ALWAYS_INLINE Frame *frame_push(Thread *thread, Frame *caller, Method *method, Slot *arguments,
                                       Exit exit) {
    Frame *frame = (Frame *)(arguments + method->local_count);
    uint8_t mode = method->modes[caller->mode];
    frame->caller = caller;
    frame->method = method;
    frame->locals = arguments;
    frame->depth = caller->depth + 1;
    frame->site = caller->site;
    frame->mode = mode;
    frame->is_stepped = mode == MODE_STEPPED;
    frame->is_entry = frame->is_described = frame->is_counted = frame->has_had_point = false;
    frame->exit = (uint8_t)exit;
    return thread->frame = frame;
}

static ALWAYS_INLINE Frame *frame_pop(Thread *thread, const Frame *frame) {
    Frame *caller = frame->caller;
    caller->is_described = caller->is_counted = false;
    return thread->frame = caller;
}

/* Works out what entering the method means, before its first call. */
void method_prepare(Vm *vm, Method *method);

/* Sets its `plain_start`, if it can have one. */
void method_allow_plain_calls(Method *method);

/* Everything that a call can involve, up to the point where the new frame is ready to run. The arguments must
 * be just above the top frame's operands. */
MUST_CHECK bool frame_enter(Thread *thread, Method *method, Slot *arguments, bool is_entry);

/* Pops the top frame, and unlocks what it locked. That can fail, but the frame is gone either way. */
MUST_CHECK bool frame_leave(Thread *thread);

/* For EXIT_LOCKED. False, and nothing happens, if that is a case for frame_leave. */
bool frame_unlock_quietly(Thread *thread, const Frame *frame);

/* What kind of value each of a frame's slots holds now: the locals, then the operands. */
typedef struct {
    const FlowSlot *slots;
    uint32_t local_count, operand_count;
} FrameMap;

FrameMap frame_map(const Frame *frame);
FlowState **method_flow(Method *method);

static inline Slot *frame_slot(const Frame *frame, const FrameMap *map, uint32_t index) {
    return index < map->local_count ? &frame->locals[index]
                                    : &frame_operands(frame)[index - map->local_count];
}

/* ---- Changing the mode for the rest of a block, for what it allocates and for what it calls ---- */

typedef struct {
    Frame *frame;
    uint8_t before;
} ModeChange;

static inline ModeChange mode_change(Thread *thread, Mode mode) {
    ModeChange change = {thread->frame, thread->frame->mode};
    thread->frame->mode = (uint8_t)mode;
    return change;
}

static inline void mode_restore(const ModeChange *change) {
    change->frame->mode = change->before;
}

#define BEGIN_MODE(thread, mode) \
    __attribute__((cleanup(mode_restore), unused)) const ModeChange mode_changed = mode_change(thread, mode)
#define BEGIN_HOUSEKEEPING(thread) BEGIN_MODE(thread, MODE_HOUSEKEEPING)
