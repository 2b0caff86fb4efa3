/* The controlled scheduler, for --schedule and for the search of all outcomes.
 *
 * The usual scheduler ends a turn after some number of instructions. This one switches threads only at a
 * *scheduling point*: just before an operation that another thread could notice, such as a load, a store or
 * the entering of a monitor. What a thread does from one point to its next is a *transition*. A Strategy is
 * asked at each point who goes on, and is told what each transition touches.
 *
 * The hooks do nothing for a thread that is not under control. Those that may switch threads say so; objects
 * may then move. */
#pragma once

#include "vm/threads/thread.h"

typedef struct Strategy Strategy;

/* From here on the thread, and all that it starts, run as the strategy says. Without one they follow the
 * schedule of the VM's options. */
void control_start(Thread *main_thread, Strategy *strategy);
void control_free(Control *control);

/* ---- For the scheduler (control.c) ---- */

/* The ready thread that runs next. NULL if the VM has ended, or has idled. */
Thread *control_next(Vm *vm);

/* Hands the threads back to the usual scheduler, for good. */
void control_release(Vm *vm);

/* The clock under control. The count of instructions would differ between two orders that are otherwise the
 * same, and the pauses between a warm VM and a cold one. */
int64_t control_busy_time(const Control *control);
int64_t control_idle_time(const Control *control);

/* Between two instructions. May switch. */
void control_attend(Thread *thread);

/* A point at which the others get their turn. May switch. */
void control_yield(Thread *thread);

void control_note_start(Thread *thread);
void control_note_wait(Thread *thread, int64_t nanoseconds);
void control_note_finish(Thread *thread);

/* Which of several things happens, counted from 0, which is the usual one. */
uint32_t control_choose(Thread *thread, uint32_t count);

/* ---- Operations (operations.c) ---- */

/* Starts the memory model afresh, and has it tell of each load and store. */
void control_watch_memory(Vm *vm);

/* Before it enters the monitor of its `contested`. May switch. */
void control_before_lock(Thread *thread);
void control_note_lock(Thread *thread, ObjectId object);
void control_note_unlock(Thread *thread, ObjectId object);

/* The waiter that notify() wakes, or NULL if there is none. With `wakes_all`, the first. */
Thread *control_pick_waiter(Thread *thread, ObjectId object, GQueue *waiting, bool wakes_all);

/* Before it takes its own permit, or gives one to another. May switch. */
void control_before_permit(Thread *thread);
void control_note_permit(Thread *thread, Thread *owner);

void control_note_interrupt(Thread *thread, Thread *target);
void control_note_interrupt_check(Thread *thread);

/* Before it enters its own monitor, to tell those that have joined it; and once it has. May switch. */
void control_before_end(Thread *thread);
void control_note_end(Thread *thread);
void control_note_uncaught(Thread *thread, Ref exception);

/* Before the VM exits. May switch. */
void control_before_exit(Thread *thread);

/* Before each use of a class that needs it to be initialised. May switch. */
void control_before_class_use(Thread *thread, const Class *class);
void control_note_class_use(Thread *thread, const Class *class);
void control_note_initialized(Thread *thread, const Class *class);

void control_note_output(Thread *thread, Stream stream, Bytes bytes);

/* In a search, System.in is the strategy's. This takes up to `most` bytes, and gives all that were left. */
Bytes control_take_input(Thread *thread, size_t most);

void control_note_clock_read(Thread *thread);

/* It has changed something outside the heap, so it is not merely spinning. */
void control_note_effect(Thread *thread);
