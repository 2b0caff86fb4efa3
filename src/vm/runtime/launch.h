/* What the main thread does: it starts the JDK's class library, as HotSpot would, and then the program. */
#pragma once

#include "vm/types.h"

/* The body of the main thread. */
void launch_program(Thread *thread);

/* Its two halves. The first gives the main class, or halts the VM. */
Class *launch_prepare(Thread *thread);
void launch_main(Thread *thread, Class *class);

/* NULL if there is no room for it. The VM has then ended. */
MUST_CHECK Thread *launch_new_main_thread(Vm *vm, void (*body)(Thread *thread));

/* The version that HotSpot has in this JDK, such as 17.0.15+6. Free it with g_free. */
char *launch_vm_version(const Vm *vm);
