/* The whole state of one VM. Only one of its green threads runs at a time, so nothing in it needs a lock. */
#pragma once

#include "vm/compiler/compiler.h"
#include "vm/flags/flags.h"
#include "vm/memory_model/memory.h"
#include "vm/natives/management.h"
#include "vm/outside/outside.h"
#include "vm/runtime/identity.h"
#include "vm/runtime/jdk_versions.h"
#include "vm/runtime/known.h"
#include "vm/runtime/log.h"
#include "vm/runtime/os.h"
#include "vm/runtime/string_pool.h"
#include "vm/threads/scheduler.h"
#include "vm/threads/signals.h"
#include "vm/trace/tracer.h"

typedef enum {
    PHASE_BOOT,   /* the class library is being started */
    PHASE_LAUNCH, /* the main class is being looked for */
    PHASE_PROGRAM,
    PHASE_SHUTDOWN, /* the last thread that is no daemon has ended */
} VmPhase;

struct Vm {
    Heap heap;
    Tracer tracer;
    Metaspace metaspace;
    Scheduler scheduler;
    Memory memory;
    Compiler compiler;
    StringPool string_pool;
    Identities identities;
    Known known;
    const JdkVersion *jdk;
    NativeMemory native_memory;
    Outside outside;
    Os os;
    Log log;
    Management management;
    Signals signals;
    VmOptions options;
    Flags *flags;
    VmPhase phase;
    bool has_ended;
    EndEvent end;
    GString *failure; /* why the program could not be started */
};

/* Ends the run, and tells the viewer, unless that has been done. The running thread has yet to stop. */
void vm_end(Vm *vm, EndReason reason, int32_t exit_status);

/* Ends the run there and then. The calling thread is never resumed. */
G_GNUC_NORETURN void vm_halt(Thread *thread, EndReason reason, int32_t exit_status);
