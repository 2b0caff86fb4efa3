/* The program's signal handlers. They are the VM's own affair: the process's dispositions never change. */
#pragma once

#include "vm/types.h"

enum { SIGNAL_COUNT = 32 };

/* By the numbers that jdk.internal.misc.Signal gives them. */
typedef enum { SIGNAL_DEFAULT, SIGNAL_IGNORED, SIGNAL_HANDLED } SignalAction;

typedef struct {
    SignalAction actions[SIGNAL_COUNT];
    uint32_t pending; /* a bit for each */
} Signals;

/* Does what the program has asked for. Unless it says otherwise, the JDK's own handler shuts the VM down. */
void signal_deliver(Vm *vm, int number);
