/* Stack traces. A backtrace is an int[] that holds a method's id and a pc for each frame, from the top. If
 * some of those methods could be unloaded, it is an Object[] of that int[] and of their loaders, which keeps
 * them loaded. */
#pragma once

#include "vm/interpreter/activation.h"

typedef struct {
    Method *method;
    uint16_t pc;
} BacktraceFrame;

/* Of `top` and the frames beneath it, without the hidden ones. 0 with an exception. */
MUST_CHECK Ref backtrace_new(Thread *thread, Activation top);

int32_t backtrace_depth(const Vm *vm, Ref backtrace);
BacktraceFrame backtrace_frame(const Vm *vm, Ref backtrace, int32_t index);

/* Whether its first frame really was the top one. */
bool backtrace_starts_at_top(const Vm *vm, Ref backtrace);

/* Fills in a StackTraceElement, or each of an array of them. */
MUST_CHECK bool backtrace_describe_frame(Thread *thread, BacktraceFrame frame, Handle element);
MUST_CHECK bool backtrace_describe(Thread *thread, Handle backtrace, Handle elements);

/* The StackTraceElement[] of any thread. That class must have been initialised, since doing so could let the
 * thread run on and end. */
MUST_CHECK Ref stack_trace_new(Thread *thread, const Thread *target, int32_t max_depth);
