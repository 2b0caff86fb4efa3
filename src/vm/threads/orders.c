#include "vm/threads/orders.h"

void thread_order_stop(Thread *target, Ref error) {
    target->stop_error = error;
    thread_order_resume(target);
    scheduler_interrupt(target);
}

void thread_order_suspend(Thread *target) {
    target->is_suspended = true;
}

void thread_order_resume(Thread *target) {
    target->is_suspended = false;
    if (target->awaited.kind == AWAITS_RESUME) scheduler_wake(target);
}

bool thread_obey(Thread *thread) {
    if (!thread_has_orders(thread)) return true;
    while (thread->is_suspended) scheduler_wait(thread, (Awaited){.kind = AWAITS_RESUME}, NULL, WAIT_FOREVER);
    thread->exception = thread->stop_error;
    thread->stop_error = 0;
    return !thread->exception;
}
