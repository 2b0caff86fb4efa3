/* Thread.stop, suspend and resume, which work until JDK 19. A thread obeys before its next instruction. */
#pragma once

#include "vm/interpreter/frame.h"

void thread_order_stop(Thread *target, Ref error);
void thread_order_suspend(Thread *target);
void thread_order_resume(Thread *target);

/* Orders wait while the thread loads or links, which must not be left half done. */
static inline bool thread_has_orders(const Thread *thread) {
    return (thread->is_suspended || thread->stop_error) && thread->frame->mode != MODE_HOUSEKEEPING;
}

/* Waits while the thread is suspended, and throws if it has been stopped. */
MUST_CHECK bool thread_obey(Thread *thread);
