/* The clocks and the console. Files are reached through outside/outside.h.
 *
 * Time is virtual. It passes as instructions run and jumps when every thread sleeps, so a program does the
 * same however fast it is stepped. Only the date at which it starts is real. */
#pragma once

#include "platform/files.h"
#include "vm/outside/journal.h"
#include "vm/types.h"

#define NANOSECONDS_PER_MILLISECOND INT64_C(1000000)
#define NANOSECONDS_PER_SECOND INT64_C(1000000000)

typedef struct {
    int64_t start_date;    /* nanoseconds since 1970 */
    int64_t idle_time;     /* nanoseconds in which no thread ran */
    GQueue readers;        /* threads that wait for input */
    InputCursor input;     /* in the journal */
    int seen_signal;       /* the latest; a program may handle one and go on */
    GHashTable *resources; /* see os_own */
} Os;

void os_init(Vm *vm);
void os_clear(Os *os);

/* In nanoseconds: since the VM started, and since 1970. */
int64_t os_uptime(const Vm *vm);
int64_t os_date(const Vm *vm);

/* Lets up to `nanoseconds` pass while no thread can run, or WAIT_FOREVER. Input ends the wait. */
void os_idle(Vm *vm, int64_t nanoseconds);

/* Wakes the threads that wait for input, if there is some. */
void os_poll_input(Vm *vm);

/* Starts the shutdown, if the process has been told to end. */
void os_poll_signal(Vm *vm);

/* Like read(2) on System.in, but only the calling thread waits. */
ssize_t os_read_input(Thread *thread, uint8_t *buffer, size_t size);

/* How much of it can be read without waiting; negative if that is not known. */
int64_t os_available_input(Vm *vm);

/* These give false, with errno, if the bytes cannot be written. */
bool os_write_console(Vm *vm, Stream stream, Bytes bytes); /* for the VM itself */
bool os_write_output(Vm *vm, Stream stream, Bytes bytes);  /* for Java code */

/* What C code holds across a call into Java is released with the VM, if the VM stops before it is let go. */
void os_own(Vm *vm, void *resource, GDestroyNotify release);
void os_release(Vm *vm, void *resource);
