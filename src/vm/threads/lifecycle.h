/* How a thread begins and ends on the Java side, and how the VM ends with the last of them. */
#pragma once

#include "vm/interpreter/frame.h"

/* Thread.start() */
MUST_CHECK bool thread_start(Thread *starter, Ref object);

/* Makes the java.lang.Thread for a thread that the VM itself has started. */
MUST_CHECK bool thread_attach(Thread *thread, Handle group, const char *name);

/* The same for a daemon in the system group. */
MUST_CHECK bool thread_attach_to_system(Thread *thread, const char *name);

/* Reports a pending exception, and wakes those that joined the thread. */
void thread_end(Thread *thread);

/* ---- Stopping and suspending ---- */

/* Thread.stop, suspend and resume, which work until JDK 19. A thread obeys before its next instruction. */

void thread_order_stop(Thread *target, Ref error);
void thread_order_suspend(Thread *target);
void thread_order_resume(Thread *target);

/* Orders wait while the thread loads or links, which must not be left half done. */
static inline bool thread_has_orders(const Thread *thread) {
    return (thread->is_suspended || thread->stop_error) && thread->frame->mode != MODE_HOUSEKEEPING;
}

/* Waits while the thread is suspended, and throws if it has been stopped. */
MUST_CHECK bool thread_obey(Thread *thread);
