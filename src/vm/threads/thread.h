/* A Java thread. It is a green thread: it has a C stack of its own as well as its JVM stack, so it can wait
 * anywhere, even deep inside class loading, while the others run. */
#pragma once

#include "platform/fiber.h"
#include "vm/heap/tlab.h"
#include "vm/machine.h"
#include "vm/trace/throws.h"

typedef void ThreadBody(Thread *thread);

/* How often a thread has been in some state, and for how many nanoseconds while contention was monitored. */
typedef struct {
    int64_t count, time;
} Delays;

struct Thread {
    Vm *vm;
    Frame *frame; /* the top one; beneath the lowest is one with no method */
    Slot *stack_limit;
    Ref object;        /* its java.lang.Thread */
    Ref exception;     /* the pending one, or 0 */
    Ref scoped_values; /* the JDK's cache of them */
    Ref contested;     /* the object whose monitor it waits for, or waits in */
    Ref stop_error;    /* see lifecycle.h */
    Ref *handles;      /* see handle_new */
    uint32_t handle_count;
    GPtrArray *scratch;   /* see scope_keep */
    Frame *locking_frame; /* the highest frame of a synchronized method */
    const struct Defining *defining;
    bool is_in_reserve, is_out_of_memory;

    Space *allocation_space; /* its TLAB, or Eden */
    Tlab tlab;

    ThreadId id;
    ThreadState state;
    bool is_daemon, is_system, is_suspended;
    Awaited awaited;
    bool has_permit; /* from unpark */
    GList among_all, in_queue;
    GQueue *queue;        /* the one it waits in, if any */
    GSequenceIter *timer; /* set while it waits for `wake_time` */
    int64_t wake_time;
    int64_t run_time; /* in all its turns; during one, less the uptime */
    Delays blocked, waited;
    int64_t state_since; /* the uptime */

    uint64_t turn_count;
    Participant *participant; /* NULL unless it is under control: see schedule/control.h */

    ThreadBody *body;
    void *context; /* for that */
    Fiber *fiber;
    void *memory;
    size_t memory_size;

    bool is_stale;     /* it has changed since the viewer was last told */
    GArray *held_told; /* of ObjectId */
    Unwinding unwinding;
};

/* A thread that is ready to run `body`, and that ends when it returns. NULL if there is no memory for it. */
MUST_CHECK Thread *thread_new(Vm *vm, size_t stack_size, bool is_daemon, bool is_system, ThreadBody *body);
void thread_free(Thread *thread);

/* The running thread behind a java.lang.Thread; NULL before it starts and after it ends. */
Thread *thread_of(const Vm *vm, Ref object);

/* The object that has a java.lang.Thread's priority, status and so on. It may be null before construction. */
Ref thread_settings(const Vm *vm, Ref object);

/* In UTF-8, and empty while it has no java.lang.Thread. Free it with g_free. */
char *thread_name(const Thread *thread);

/* Ties a thread to its java.lang.Thread. */
void thread_bind(Thread *thread, Ref object);

void thread_set_state(Thread *thread, ThreadState state);

/* Brings the time in `blocked` or `waited` up to now. */
void thread_count_delay(Thread *thread);

/* Whether it only waits for a task of its pool or its timer. */
bool thread_is_idle(const Thread *thread);

void thread_use_reserve(Thread *thread, bool is_open);

/* ---- Scopes. What C code holds on to is let go when the block that opened the scope is left. ---- */

typedef struct {
    Thread *thread;
    uint32_t handle_count, scratch_count;
} HandleScope;

static inline void scope_close(const HandleScope *scope) {
    scope->thread->handle_count = scope->handle_count;
    if (scope->thread->scratch->len > scope->scratch_count)
        g_ptr_array_set_size(scope->thread->scratch, (gint)scope->scratch_count);
}

#define OPEN_SCOPE(thread)                        \
    __attribute__((cleanup(scope_close), unused)) \
    const HandleScope scope = {thread, (thread)->handle_count, (thread)->scratch->len}

static inline Handle handle_new(Thread *thread, Ref ref) {
    thread->handles[thread->handle_count] = ref;
    return &thread->handles[thread->handle_count++];
}

/* Frees `memory` when the scope closes, or with the thread if the VM stops before that. */
static inline void *scope_keep(Thread *thread, void *memory) {
    g_ptr_array_add(thread->scratch, memory);
    return memory;
}
