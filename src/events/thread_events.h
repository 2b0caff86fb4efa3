/* The events of threads: their steps, stacks, turns and monitors. */
#pragma once

#include "events/event_parts.h"

/* The instruction at the pc of the thread's top frame. */
typedef struct {
    Step step;
    bool offers_choice; /* another of the program's threads could take this step instead */
} InstructionEvent;

/* A call from stepped code into code that is not, or into a native. Its new frame is on top. */
typedef struct {
    Step step;
} CallEvent;

/* What the VM foresees at the step where an exception of the program sets out, from the least grave on. */
typedef enum {
    THROW_GOES_ON, /* it has been thrown before, and at most passed through a `finally` or the like since */
    THROW_NEW,
    THROW_OUT_OF_MEMORY, /* an OutOfMemoryError, though it may be caught */
    THROW_LEAVES_TEST,   /* nothing catches it before JUnit does */
    THROW_UNCAUGHT,
} ThrowKind;

/* A debugger stops there. */
static inline bool throw_is_failure(ThrowKind kind) {
    return kind >= THROW_OUT_OF_MEMORY;
}

/* The top frame's exception table is searched. The frame then goes to the handler, or is popped. */
typedef struct {
    Step step;
    ObjectId exception;
    int32_t handler; /* the row of the table that matches, or -1 */
    ThrowKind kind;
} UnwindEvent;

typedef enum {
    THREAD_RUNNABLE,
    THREAD_BLOCKED,
    THREAD_WAITING,
    THREAD_TIMED_WAITING,
    THREAD_TERMINATED,
} ThreadState;

/* What a thread that cannot run is waiting for. */
typedef enum {
    AWAITS_NOTHING,
    AWAITS_MONITOR,    /* to enter that of `object` */
    AWAITS_NOTIFY,     /* in `object`.wait(), which is also how join() waits */
    AWAITS_TIME,       /* in sleep() */
    AWAITS_UNPARK,     /* `object` is the blocker, such as a lock's synchronizer, or 0 */
    AWAITS_INPUT,      /* from here on, Java still calls the thread RUNNABLE */
    AWAITS_RESUME,     /* after Thread.suspend() */
    AWAITS_CLASS,      /* `object` is the mirror of a class that thread `initializer` is initialising */
    AWAITS_COLLECTION, /* the Reference Handler, for references to queue */
} AwaitedKind;

typedef struct {
    AwaitedKind kind;
    ObjectId object;
    ThreadId initializer;
} Awaited;

/* A thread is new, or has changed. Tail: its name. */
typedef struct {
    ThreadId id;
    ObjectId object;
    ThreadState state;
    bool is_daemon;
    bool is_system; /* started by the JDK for its own housekeeping */
    Awaited awaited;
} ThreadEvent;

typedef enum { TURN_USED_UP, TURN_WAITS, TURN_THREAD_ENDED, TURN_CHOSEN, TURN_YIELDS } TurnReason;

/* From this step on another thread runs. It may take no step, and it is described only before the next one.
 * Tail: its name. */
typedef struct {
    uint64_t step;
    ThreadId thread;
    TurnReason reason; /* why the thread before it has stopped */
    bool is_system;
} TurnEvent;

/* One of the program's threads starts to wait; or, with AWAITS_NOTHING, it is new or has been woken. */
typedef struct {
    uint64_t step;
    ThreadId thread;
    AwaitedKind kind;
} WaitEvent;

/* The object's monitor has a new owner, 0 for none, or has been entered once more or once less. */
typedef struct {
    ObjectId object;
    ThreadId owner;
    uint32_t entry_count;
} MonitorEvent;

/* Frame number `depth`, counted from 0 at the bottom, is now this one, and is the top of its stack.
 * Tail: a uint64_t for each slot, locals first, then one byte for each with its SlotType. A long or a double
 * is followed by an unset slot, on the operand stack too. An int or a float is the low 32 bits, and a
 * reference is an ObjectId. A frame that waits for a call has given up the arguments. A native's locals are
 * its arguments. */
typedef struct {
    ThreadId thread;
    uint32_t depth;
    MethodId method;
    uint16_t pc, local_count, operand_count;
    bool is_stepped; /* false for the library's frames, which are shown folded */
} FrameEvent;

/* The thread has only `depth` frames left. Sent when no `frame` event says so. */
typedef struct {
    ThreadId thread;
    uint32_t depth;
} StackEvent;

/* Tail: the ObjectIds that the VM now holds for the thread: its Thread, its exception, natives' handles. */
typedef struct {
    ThreadId thread;
} HeldEvent;

/* ---- Their fields: see event_parts.h ---- */

/* clang-format off */
#define FIELDS_OF_INSTRUCTION(F) STEP_FIELDS(F) F(offers_choice, true)
#define FIELDS_OF_CALL(F) STEP_FIELDS(F)
#define FIELDS_OF_UNWIND(F) STEP_FIELDS(F) F(exception, ANY_VALUE) F(handler, ANY_VALUE) F(kind, THROW_UNCAUGHT)
#define FIELDS_OF_THREAD(F) \
    F(id, ANY_VALUE) F(object, ANY_VALUE) F(state, THREAD_TERMINATED) F(is_daemon, true) F(is_system, true) \
    F(awaited.kind, AWAITS_COLLECTION) F(awaited.object, ANY_VALUE) F(awaited.initializer, ANY_VALUE)
#define FIELDS_OF_TURN(F) F(step, MOST_STEPS) F(thread, ANY_VALUE) F(reason, TURN_YIELDS) F(is_system, true)
#define FIELDS_OF_WAIT(F) F(step, MOST_STEPS) F(thread, ANY_VALUE) F(kind, AWAITS_COLLECTION)
#define FIELDS_OF_MONITOR(F) F(object, ANY_VALUE) F(owner, ANY_VALUE) F(entry_count, ANY_VALUE)
#define FIELDS_OF_FRAME(F) \
    F(thread, ANY_VALUE) F(depth, INT32_MAX) F(method, ANY_VALUE) F(pc, ANY_VALUE) \
    F(local_count, ANY_VALUE) F(operand_count, ANY_VALUE) F(is_stepped, true)
#define FIELDS_OF_STACK(F) F(thread, ANY_VALUE) F(depth, INT32_MAX)
#define FIELDS_OF_HELD(F) F(thread, ANY_VALUE)
/* clang-format on */
