/* Who holds what, who waits for whom, and the cycles in that. Monitors are told by the VM. A lock of
 * java.util.concurrent is an ordinary object, so it is read from the heap. */
#pragma once

#include "model/state/values.h"

typedef enum {
    WAIT_NONE,
    WAIT_MONITOR,
    WAIT_NOTIFY,
    WAIT_JOIN,
    WAIT_LOCK,   /* of java.util.concurrent */
    WAIT_SIGNAL, /* of a Condition */
    WAIT_PARK,   /* on anything else: a latch, a future, a queue */
    WAIT_SLEEP,
    WAIT_INPUT,
    WAIT_RESUME,
    WAIT_CLASS,
    WAIT_COLLECTION,
} WaitKind;

typedef struct {
    WaitKind kind;
    const ModelObject *object; /* for a lock and its conditions, the synchronizer; may be NULL */
    const ModelThread *holder; /* the one thread that can end the wait, if there is such a one */
} Wait;

Wait model_wait_of(const Model *model, const ModelThread *thread);

typedef struct {
    const ModelObject *object; /* of a lock of java.util.concurrent, the synchronizer */
    bool is_monitor;
    const ModelThread *owner; /* NULL if it is free, or if its owner is long gone */
    uint32_t entry_count;     /* 0 if it is free */
    GPtrArray *entering;      /* the ModelThreads that want it */
    GPtrArray *waiting;       /* those in wait() or await() */
} Lock;

/* The Locks that the program's threads hold or wait at, by their objects' numbers. Free the array. */
GPtrArray *model_locks(const Model *model);

/* The object that the program knows as the lock: the ReentrantLock and not its synchronizer. */
const ModelObject *model_lock_facade(const Model *model, const ModelObject *object);

/* A deadlock is an array of ModelThreads, of which each waits with no time limit for the next, and the last
 * for the first. This gives an array of them all, which the caller frees. */
GPtrArray *model_deadlocks(const Model *model);

/* The one of those that the thread is part of, or NULL. */
const GPtrArray *deadlock_of(const GPtrArray *deadlocks, const ModelThread *thread);

/* ---- In words. Free each result with g_free. ---- */

/* "fork (#3)" if one of the program's static fields holds it, and otherwise "#3 (Object)" or "Main.class". */
char *spell_lock(const Model *model, const ModelObject *object);

/* "left waits for the monitor of fork (#3), which right holds." For a thread that does wait. */
char *spell_wait(const Model *model, const ModelThread *thread);

/* The sentences that go round a cycle of model_deadlocks. */
char *spell_deadlock(const Model *model, const GPtrArray *cycle);
