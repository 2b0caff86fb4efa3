#include "vm/threads/signals.h"

#include "vm/interpreter/call.h"
#include "vm/runtime/exceptions.h"
#include "vm/threads/lifecycle.h"

enum { SIGNAL_STATUS = 128 };

/* Java starts a thread for each handler, so this one is soon done. */
static void run_dispatcher(Thread *thread) {
    Signals *signals = &thread->vm->signals;
    BEGIN_HOUSEKEEPING(thread);
    int number = g_bit_nth_lsf(signals->pending, -1);
    signals->pending &= ~(1U << number);
    if (signals->actions[number] == SIGNAL_DEFAULT || !thread_attach_to_system(thread, "Signal Dispatcher") ||
        !call_static(thread, NULL, "jdk/internal/misc/Signal", "dispatch", "(I)V", number))
        vm_halt(thread, END_EXITED, SIGNAL_STATUS + number);
    thread_end(thread);
}

void signal_deliver(Vm *vm, int number) {
    Signals *signals = &vm->signals;
    if (signals->actions[number] == SIGNAL_IGNORED || signals->pending & 1U << number) return;
    if (thread_new(vm, vm->options.stack_size, true, true, run_dispatcher))
        signals->pending |= 1U << number;
    else
        vm_end(vm, END_EXITED, SIGNAL_STATUS + number);
}
