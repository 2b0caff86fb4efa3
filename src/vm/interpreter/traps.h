/* A debugger's breakpoints. While the VM skips with a StopRequest, the instructions at which it may have to
 * stop lead to a handler of their own, in both forms of their method. All other code runs as ever. */
#pragma once

#include "debug/stop_request.h"
#include "vm/types.h"

/* For all the methods that have run so far, and back. The request is the tracer's. */
void traps_set(Vm *vm);
void traps_remove(Vm *vm);

/* For a method that has just been decoded. */
void traps_set_in(Vm *vm, Method *method);

/* The top frame is about to run this instruction of its exact form, and is as the bytecode says. False if it
 * has to stop first. Otherwise the instruction has been counted, so ask once. */
bool traps_let_pass(Thread *thread, const Instruction *instruction);

/* In a survey, in place of the stop that traps_let_pass has just asked for. False if nothing is left to find.
 */
bool traps_note_stop(StopRequest *request, uint64_t step);

/* Whether to stop at a step that is no instruction. One that is skipped after all has to be counted. */
bool traps_catch_step(const Thread *thread, const Event *step);
void traps_count_step(const StopRequest *request, const Event *step);

bool traps_catch_write(const Vm *vm, Ref ref, size_t offset, size_t size);
