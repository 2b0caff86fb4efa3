/* How a thread begins and ends on the Java side, and how the VM ends with the last of them. */
#pragma once

#include "vm/types.h"

/* Thread.start() */
MUST_CHECK bool thread_start(Thread *starter, Ref object);

/* Makes the java.lang.Thread for a thread that the VM itself has started. */
MUST_CHECK bool thread_attach(Thread *thread, Handle group, const char *name);

/* The same for a daemon in the system group. */
MUST_CHECK bool thread_attach_to_system(Thread *thread, const char *name);

/* Delivers the signal in the VM's options. */
void thread_start_signal_handler(Vm *vm);

/* Reports a pending exception, and wakes those that joined the thread. */
void thread_end(Thread *thread);
